package main

// Reading another program's transcript. Its boards are known by their shape;
// words come second, for the step numbers, the claim and the answers.
//
// A false verdict is the worst outcome, so whatever might be a board that was
// not understood ends the reading with an error, or leaves a doubt.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const maxTranscriptBytes = 256 << 20

// hints is what the grader says about a transcript.
type hints struct {
	given  settings
	script []string // the lines that were piped in, or nil
	marks  marks
	enough int // the steps after which to read no further, or 0
}

// A transcript is the first run in a file.
type transcript struct {
	settings
	echoed   bool                     // it shows what was typed
	asked    [questionCount]*exchange // nil where the question was not asked
	foreign  bool                     // it is not the course's program, so its questions may mean anything
	unasked  string                   // an echoed answer that the script does not have
	lastLine string                   // unless that is a row or a pause

	shown       stack // the steps as they are printed, and then the final state if there is one
	boards      int   // how many, the final state aside
	firstStep   int   // the number of the first
	numbered    bool  // the last step has a heading
	marks       marks
	guessed     bool   // the size is known only from the boards
	views       []view // the ways to find the cells in those boards
	likeliest   view
	startsTwice bool  // the first board, which has no number, comes again before any change
	endsTwice   bool  // the last board comes again, under a new number but with closing words
	doubt       error // why a wrong board might be a misreading

	claim   *claim // the first one
	enters  []byte // a line for each Enter taken
	partial bool   // the text ends within a board
}

// dropFirst forgets the first board.
func (t *transcript) dropFirst() {
	t.shown.cells, t.boards = t.shown.cells[t.shown.boardBytes():], t.boards-1
	if _, t.enters, _ = bytes.Cut(t.enters, []byte("\n")); t.numbered {
		t.firstStep++
	}
	if t.claim != nil {
		t.claim.after = max(0, t.claim.after-1)
	}
}

// A claim says that the board has stabilized.
type claim struct {
	after                 int // the last board shown by then
	step, earlier, period int // from "Step 7 repeats step 5 (period 2)", or all 0
}

// A stack is boards of one size, eight cells to a byte: a tiny board would waste most of a patch.
type stack struct {
	width, height int
	cells         []byte
}

func (s stack) boardBytes() int     { return ceilDiv(s.width, 8) * s.height }
func (s stack) count() int          { return len(s.cells) / max(1, s.boardBytes()) }
func (s stack) packed(i int) []byte { return s.cells[i*s.boardBytes():][:s.boardBytes()] }
func (s stack) same(i, j int) bool  { return bytes.Equal(s.packed(i), s.packed(j)) }

// row appends a 1 or a 0 for each cell in row y of board i.
func (s stack) row(to []byte, i, y int) []byte {
	packed := s.packed(i)[y*ceilDiv(s.width, 8):]
	for x := range s.width {
		to = append(to, packed[x>>3]>>(x&7)&1)
	}
	return to
}

func (s *stack) addRow(cells []byte) {
	start := len(s.cells)
	s.cells = append(s.cells, make([]byte, ceilDiv(s.width, 8))...)
	for x, cell := range cells[:min(len(cells), s.width)] {
		s.cells[start+x/8] |= cell << (x % 8)
	}
}

// board returns a new copy of board i.
func (s stack) board(i int) *board {
	b, cells, stride := newBoard(s.width, s.height), s.packed(i), ceilDiv(s.width, 8)
	for y := range s.height {
		for x := 0; x < stride; x += 8 {
			var word [8]byte
			copy(word[:], cells[y*stride+x:(y+1)*stride])
			b.add(8*x, y, binary.LittleEndian.Uint64(word[:]))
		}
	}
	return b
}

// readTranscript returns the run in text, which may have no boards at all.
func readTranscript(text string, told hints) (*transcript, error) {
	texts := asShown(text)
	// The answers stand above the boards, yet it may take their size to find those.
	guess := sync.OnceValue(func() printing { return findBoards(texts, settings{}, told.marks, false) })
	t := &transcript{settings: told.given}
	var err error
	if !t.knows(sizeTopic) {
		t = new(transcript)
		head := texts[0][:firstHeading(texts[0])]
		if len(head) == len(texts[0]) {
			head = guess().text[:guess().first]
		}
		_, err = t.readAnswers(head, told)
	}
	size := t.settings
	p := findBoards(texts, size, told.marks, true)
	if p.boards < 2 && t.foreign && t.knows(sizeTopic) && !told.given.knows(sizeTopic) {
		size = settings{} // that was no answer to our question, then
		p = findBoards(texts, size, told.marks, true)
	}
	var start int
	if p.boards > 0 {
		t = new(transcript)
		start, err = t.readAnswers(p.text[:min(p.first, firstHeading(p.text))], told)
		t.width, t.height, t.known = size.width, size.height, t.known&^sizeTopic|size.known&sizeTopic
	}
	t.lastLine, t.guessed, t.marks = lastLine(texts[0]), p.guessed, p.marks
	r := &runReader{transcript: t, printing: p, enough: told.enough}
	switch unread := r.collect(); {
	case len(r.spans) < 2 && unread >= max(16, t.width*t.height) && t.knows(sizeTopic) && guess().boards > 1:
		return nil, fmt.Errorf("its boards seem to be %dx%d characters, and not %dx%d cells; if that is right, pass -size", guess().width, guess().height, t.width, t.height)
	case len(r.spans) < 2 && unread >= max(16, t.width*t.height):
		return nil, errUnreadable
	case len(r.spans) == 0:
		return t, nil
	case err != nil:
		return nil, err
	default:
		if err := r.findCells(unread, colorCode().MatchString(text)); err != nil {
			return nil, err
		}
	}
	if err := r.readRun(start); err != nil {
		return nil, err
	}
	if _, isRow := p.readLine(nil, t.lastLine); isRow || isPause(t.lastLine) || t.claim != nil && t.shown.count() == t.boards {
		t.lastLine = ""
	}
	return t, nil
}

var errUnreadable = errors.New("it has grids that cannot be read as boards of one size in two marks; -size or -marks may settle it")

// readText joins chunks at the end, so that an endless input costs no more than
// its limit before it is refused.
func readText(r io.Reader) (string, error) {
	var chunks []string
	for in, buffer := cleanText(r), make([]byte, 1<<16); ; {
		n, err := io.ReadFull(in, buffer)
		chunks = append(chunks, string(buffer[:n]))
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return strings.Join(chunks, ""), nil
		} else if err != nil {
			return "", err
		}
	}
}

// In what follows, a \r is a line break that the file does not have, and that
// line numbers do not count. Those that it had are all \n by now.

// parting is a line that is neither a row nor empty, to keep two boards apart.
const parting = "\r\x7f\r"

// eachLine visits each line with its offset.
func eachLine(text string, visit func(line string, offset int)) {
	for offset := 0; offset < len(text); {
		whole, _, _ := strings.Cut(text[offset:], "\n")
		for more := true; more; {
			var line string
			line, whole, more = strings.Cut(whole, "\r")
			visit(line, offset)
			offset += len(line) + 1
		}
	}
}

func atOffset(text string, offset int, err error) error {
	return atLine(1+strings.Count(text[:offset], "\n"), err)
}

func lastLine(text string) string {
	_, last := cutAtLast(strings.TrimSpace(text), "\n\r")
	return strings.ToValidUTF8(strings.TrimSpace(last[max(0, len(last)-200):]), "")
}

// cutAtLast splits text after the last of the given characters, or else at its start.
func cutAtLast(text, chars string) (before, after string) {
	i := strings.LastIndexAny(text, chars) + 1
	return text[:i], text[i:]
}

var (
	clearCode   = lazy(`\x1b(?:\[(?:[01]?(?:;[01]?)?[Hf]|[23]J|\d*[AF])|c)`)
	newLineCode = lazy(`\x1b\[(?:\d+(?:;[01]?)?[Hf]|1?E)`)
	escapeCode  = lazy(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])?`)

	flatHeading = lazy(`(?i)\b(?:` + stepWords + `) *#? *\d+(?: repeats step \d+ \(period \d+\)\.?| ?:)?`)
	flatRefusal = lazy(`(?i)error`)
	flatAnswer  = lazy(`[:?>] *(?:[-+\[("']*\d[-\d ,\])"']*(?:[xX] ?\d+)?|(?i:none|quit|q)\b)`)
)

// asShown returns the text as a terminal would have shown it, in one or more ways.
func asShown(text string) (texts []string) {
	if !utf8.ValidString(text) { // perhaps marks from an old code page
		var runes strings.Builder
		for len(text) > 0 {
			r, size := utf8.DecodeRuneInString(text)
			if size == 1 && text[0] >= utf8.RuneSelf {
				r = rune(text[0])
			}
			runes.WriteRune(r)
			text = text[size:]
		}
		text = runes.String()
	}
	nul := " "
	if start := text[:min(len(text), 200)]; !hasWord(start) && hasWord(strings.ReplaceAll(start, "\x00", "")) { // UTF-16 without its mark
		nul = ""
	}
	text = withoutVariants(strings.ReplaceAll(strings.ReplaceAll(text, bom, ""), "\x00", nul))
	replace := func(text, sign string, code func() *regexp.Regexp, with string) string {
		if !strings.ContainsAny(text, sign) {
			return text
		}
		return code().ReplaceAllString(text, with)
	}
	// A cleared screen may be all that parts two boards. But where output is
	// buffered, the clearing lands anywhere, even within a row.
	text = replace(text, "\x1b", clearCode, "\f")
	for _, cleared := range []string{"", parting} {
		if cleared != "" && !strings.Contains(text, "\f") {
			break
		}
		shown := replace(replace(strings.ReplaceAll(text, "\f", cleared), "\x1b", newLineCode, "\r"), "\x1b", escapeCode, "")
		shown = rubOut(strings.ReplaceAll(shown, "\a", ""))
		if flat := !strings.Contains(strings.TrimSpace(shown), "\n"); flat && len(shown) < maxSample { // give its prompts their lines back
			shown = replace(replace(replace(shown, "0123456789", flatHeading, "\r$0\r"), "rR", flatRefusal, "\r$0"), separators, flatAnswer, "$0\r")
		}
		texts = append(texts, shown)
	}
	if containsAny(text, "[[", "((") { // a whole board on a line, as a list of lists
		texts = append(texts, strings.NewReplacer("], [", "]\r[", "],[", "]\r[", ") (", ")\r(", "[[", parting+"[", "((", parting+"(").Replace(texts[0]))
	}
	return texts
}

// rubOut takes away each backspace, and the character before it on its line.
func rubOut(text string) string {
	if !strings.Contains(text, "\b") {
		return text
	}
	var shown []byte
	for more := true; more; {
		var piece string
		piece, text, more = strings.Cut(text, "\b")
		shown = append(shown, piece...)
		if last, size := utf8.DecodeLastRune(shown); more && last != '\n' {
			shown = shown[:len(shown)-size]
		}
	}
	return string(shown)
}

// Finding the boards.

// maxSample is how far into a text the questions and the first board must begin.
const maxSample = 4 << 20

// A printing is a way in which a text may print its boards, and how well that fits.
type printing struct {
	layout
	text          string
	double        bool // a line without cells follows each row
	trimmed       bool // rows have lost their trailing blanks, and so differ in width
	width, height int  // as printed, with any gaps that are blanks and any border
	guessed       bool

	boards, first int  // how many it finds, and the offset of the first
	score         int  // the bytes in their rows, less for what is unlikely
	alive         bool // any cell in them is
	usualWidth    int  // of its rows, whether or not they make boards
}

// findBoards returns the printing that accounts for the most text, with boards of
// the known size if there is one. It looks at no more text than it needs.
func findBoards(texts []string, known settings, m marks, mayUnfold bool) (best printing) {
	for sample := 1<<13 + 5*known.width*known.height; ; sample = min(sample, maxTranscriptBytes/2) * 8 {
		var all []printing
		settled, chosen := sample > maxSample && best.boards > 0, best.layout // only its size is still open
		best = printing{text: texts[0], first: len(texts[0])}
		whole := true
		try := func(p printing, text string) printing {
			p = p.fit(text[:min(len(text), sample)], known)
			if p.score > best.score || best.boards == 0 && p.boards > 0 {
				best = p
			}
			return p
		}
		for _, text := range texts {
			start := text[:min(len(text), sample)]
			whole = whole && len(start) == len(text)
			layouts := []layout{chosen}
			if !settled {
				layouts = layoutsIn(start[:min(len(start), maxSample)], m)
			}
			for _, l := range layouts {
				p := try(printing{layout: l, text: text}, text)
				if all = append(all, p); p.usualWidth > 0 {
					try(printing{layout: l, text: text, double: true}, text)
				}
				// Untrimmed, some row would end in a blank.
				if live := string(l.live); !l.gaps && known.knows(sizeTopic) && strings.Contains(start, live+"\n") && !containsAny(start, live+" \n", "  \n") {
					try(printing{layout: l, text: text, trimmed: true}, text)
				}
			}
		}
		// Some rows may share their line with a prompt, or with each other.
		var unfolding image.Point
		for found := best; mayUnfold && len(all) > 0; all = all[1:] {
			p := all[0]
			if found.boards >= 2 && (found.trimmed || p.layout != found.layout || len(p.text) != len(found.text) || found.width < 3) {
				continue
			}
			width := known.width
			if !p.gaps && !strings.Contains(p.text, string(p.live)+string(p.live)) {
				width *= 2
			}
			widths := slices.Compact([]int{p.usualWidth, width, known.width})
			height := known.height
			if found.boards >= 2 { // then only first rows are missing
				widths, height = []int{found.width}, 0
			}
			for _, width := range widths {
				if score := best.score; width > 0 && (known.knows(sizeTopic) || width >= 4) {
					start := p.text[:min(len(p.text), sample)]
					if unfolded := p.unfold(start, width, height); len(unfolded) > len(start) && try(p, unfolded).score > score {
						unfolding = image.Pt(width, height)
					}
				}
			}
		}
		hopeless := best.boards == 0 && sample >= maxSample
		// In a small sample, the dead rows above and below a few live cells may pass for boards.
		convincing := best.boards >= 3 && best.height > 1 && best.alive && best.score > sample/8
		if whole || hopeless || best.boards >= 1000 || convincing {
			if unfolding.X > 0 {
				best.text = best.unfold(best.text, unfolding.X, unfolding.Y)
			}
			return best
		}
	}
}

// layoutsIn lists the usual layouts, and those of the lines that hold only one or two marks.
func layoutsIn(text string, m marks) []layout {
	votes := map[layout]int{}
	vote := func(l layout, row string) bool {
		found := marksIn(row, 3)
		if (len(found) == 1 || len(found) == 2) && !slices.ContainsFunc(found, unicode.IsControl) {
			l.marks = marksOf(pair(found))
			if len(found) == 1 {
				l.marks = marks{live: found[0]}
			}
			votes[l] += len(row)
		}
		return len(found) < 3
	}
	eachLine(text, func(line string, _ int) {
		row := bare(line)
		first, _ := utf8.DecodeRuneInString(strings.TrimSpace(row))
		if inside, ok := (layout{frame: first}).inside(row); ok && !strings.ContainsRune(inside, first) {
			vote(layout{frame: first}, inside)
		}
		if vote(layout{}, row) {
			return
		}
		if inside, ok := (layout{labelled: true}).inside(row); ok && len(inside) > 4 {
			vote(layout{labelled: true}, inside)
		}
		for ; len(row) > 64; row = row[32:] { // rows may have been run together
			vote(layout{}, strings.ToValidUTF8(row[:32], ""))
		}
	})
	var voted []layout
	for l := range votes {
		voted = append(voted, l)
	}
	slices.SortFunc(voted, func(a, b layout) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	// Of two layouts that fit as well the first is taken, so pairs go before single marks.
	pairs, singles := []layout{layoutOf(marks{'A', 'd'}), layoutOf(marks{'1', '0'}), layoutOf(marks{'*', '.'})}, []layout{layoutOf(marks{'*', ' '})}
	if m != (marks{}) {
		pairs, singles = []layout{layoutOf(m)}, nil
	}
	var alone rune // the commonest mark with lines to itself
	for _, v := range voted[:min(len(voted), 6)] {
		add := func(list *[]layout, m marks, wide bool) {
			l := layoutOf(m)
			if l.frame, l.labelled, l.wide = v.frame, v.labelled, wide; (l.frame == 0 || l.frame != m.live && l.frame != m.dead) && !slices.Contains(pairs, l) && !slices.Contains(singles, l) {
				*list = append(*list, l)
			}
		}
		if m != (marks{}) || v.dead != 0 {
			v.marks = cmp.Or(m, v.marks)
			add(&pairs, v.marks, false)
		} else {
			if alone = cmp.Or(alone, v.live); alone != v.live {
				add(&pairs, marksOf(alone, v.live), false)
			}
			add(&singles, marksOf(v.live, 0), false)
			v.dead = ' '
			add(&singles, v.marks, false)
		}
		if v.dead == ' ' && isWide(v.live) {
			add(&singles, v.marks, true)
		}
	}
	return append(pairs, singles...)
}

// A block is rows of one width, one under another.
type block struct {
	start, end    int // offsets
	width, height int
	bytes         int
	alive         bool // any cell is
}

// eachBlock visits the blocks in text and, before each of them, its rows.
func (p printing) eachBlock(text string, visitRow func(cells []byte, start, end int), visit func(block)) {
	var (
		b     block
		cells []byte
		empty int // lines since the last row
	)
	finish := func() {
		if b.height > 0 {
			visit(b)
		}
		b = block{}
	}
	if p.trimmed { // the rest of a last line without its end is unknown, not blank
		text, _ = cutAtLast(text, "\n")
	}
	eachLine(text, func(line string, offset int) {
		var isRow bool
		if cells, isRow = p.readLine(cells[:0], line); !isRow || len(cells) == 0 && !p.trimmed {
			if empty++; !p.double || empty > 1 || line == parting[1:2] || strings.ContainsFunc(line, isWordy) {
				finish()
			}
			return
		}
		if len(cells) != b.width && !p.trimmed || p.double && empty == 0 {
			finish()
		}
		if b.height == 0 {
			b.start = offset
		}
		empty, b.end, b.width, b.height, b.bytes = 0, offset+len(line), max(b.width, len(cells)), b.height+1, b.bytes+max(1, len(line))
		if b.alive = b.alive || bytes.IndexByte(cells, 1) >= 0; visitRow != nil {
			visitRow(cells, offset, b.end)
		}
	})
	finish()
}

// boardsIn says how many boards of some height a block is. Only where the size
// is known may they stand back to back, and the last of those be cut off.
func (p printing) boardsIn(b block, height int, text string) int {
	switch {
	case b.height == height:
		return 1
	case p.guessed || p.trimmed || b.height < 2*height:
		return 0
	case b.height%height != 0:
		if _, rest := p.readRow(nil, strings.TrimSpace(text[b.end:])); rest != "" {
			return 0
		}
	}
	return b.height / height
}

// fit returns p with the size of board that accounts for the most of text.
func (p printing) fit(text string, known settings) printing {
	p.guessed, p.score, p.boards, p.first = !known.knows(sizeTopic), 0, 0, len(text)
	tallies, widths, best := map[image.Point]printing{}, map[int]int{}, p
	p.eachBlock(text, nil, func(b block) {
		if widths[b.width] += b.bytes; widths[b.width] > widths[best.usualWidth] {
			best.usualWidth = b.width
		}
		size := image.Pt(b.width, b.height)
		if !p.guessed {
			border := 0
			if b.height == known.height+2 && b.width >= known.width+2 && !p.trimmed {
				border = 2
			}
			if size.Y = known.height + border; p.trimmed {
				size.X = 3*known.width + maxMargin
			}
			if w := known.width + border; b.width > 3*w+maxMargin || b.width < w && !p.trimmed || p.gaps && b.width != w && b.width != 2*w {
				return
			}
		}
		n := p.boardsIn(b, size.Y, text)
		if n == 0 || max(size.X/3, size.Y) > maxSide || p.double && size.Y == 1 {
			return
		}
		t, seen := tallies[size]
		if !seen {
			t = p
			t.width, t.height, t.first = size.X, size.Y, b.start
		}
		t.boards, t.score, t.alive = t.boards+n, t.score+b.bytes, t.alive || b.alive
		if p.frame != 0 && slices.Equal(marksIn(lastLine(text[:b.start]), 2), []rune{p.frame}) {
			t.score += 2*b.bytes/b.height + 1 // the frame accounts for a line above and one below too
		}
		tallies[size] = t
		// A lone block, ruled lines, tables of numbers and mere blanks are seldom the boards.
		if p.guessed && size.Y == 1 {
			t.score /= 8
		} else if p.guessed && t.boards == 1 {
			t.score /= 2
		}
		if p.digits() && p.frame == 0 {
			t.score /= 2
		}
		if !p.gaps && !t.alive {
			t.score /= 4
		}
		if strings.ContainsAny(string(p.live)+string(p.dead), "23456789") {
			t.score /= 2
		}
		if t.usualWidth = best.usualWidth; t.score >= best.score && !(p.guessed && p.digits() && size.X < 3) {
			best = t
		}
	})
	return best
}

// unfold gives each row of some width a line of its own, where it shares one
// with words or with other rows. With a height of 0, it takes only single rows.
func (l layout) unfold(text string, width, height int) string {
	isCell := func(r rune) bool { return r == l.live || r == l.dead }
	inStretch := func(r rune) bool { return isCell(r) || l.gaps && strings.ContainsRune(" \t,'])", r) }
	var out strings.Builder
	var cells []byte
	done := 0 // how much of text is in out
	eachLine(text, func(line string, offset int) {
		var isRow bool
		if cells, isRow = l.readLine(cells[:0], line); isRow && (height == 0 || len(cells) < 2*width) {
			return
		}
		for end := 0; len(line)-end >= width; {
			start := end + strings.IndexFunc(line[end:], isCell)
			if start < end {
				return
			}
			end = len(line) - len(strings.TrimLeftFunc(line[start:], inStretch))
			stretch := line[start:end]
			n := strings.Count(stretch, string(l.live)) + strings.Count(stretch, string(l.dead))
			// The cells left over belong to a prompt before the rows, as its last space or dots do.
			skip := 0
			if start > 0 && !isRow && (n < 2*width || (n-n%width)%(width*max(1, height)) == 0) {
				skip = n % width
			}
			if n < width || height == 0 && (n > width+3 || !strings.ContainsRune(stretch, l.dead)) {
				continue
			}
			if l.gaps && strings.Contains(stretch, "  ") && len(marksIn(stretch, 2)) < 2 && pitchOf(stretch) == 0 { // then the blanks are the other mark
				continue
			}
			seen := -skip
			for i, r := range stretch {
				if isCell(r) {
					if seen >= 0 && seen%width == 0 && start+i > 0 {
						out.WriteString(text[done:offset+start+i] + "\r")
						done = offset + start + i
					}
					seen++
				}
			}
			if end < len(line) {
				out.WriteString(text[done:offset+end] + "\r")
				done = offset + end
			}
		}
	})
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// gridText counts the bytes that look like rows in any number of marks: lines
// without words, each as long as the one above.
func gridText(text string) (bytes int) {
	length := 0
	eachLine(text, func(line string, _ int) {
		if n := utf8.RuneCountInString(line); n > 0 {
			if n == length && n >= 3 && !hasWord(line) {
				bytes += len(line)
			}
			length = n
		}
	})
	return bytes
}

// Finding the cells in the boards.

// A view says which of the characters in a printed board are its cells.
type view struct {
	left, top, pitch int
	width, height    int
	inverted         bool
	cropped          bool // it leaves out margins that are never alive, which may or may not be cells
}

// maxMargin is the most blanks that may stand beside a row without being cells.
const maxMargin = 8

func (v view) inset() view {
	v.left, v.top, v.width, v.height = v.left+v.pitch, v.top+1, v.width-2, v.height-2
	return v
}

// through returns the boards as a view sees them.
func (s stack) through(v view) stack {
	if v == (view{pitch: 1, width: s.width, height: s.height}) {
		return s
	}
	var printed []byte
	seen, row := stack{width: v.width, height: v.height}, make([]byte, v.width)
	for i := range s.count() {
		for y := range v.height {
			printed = s.row(printed[:0], i, v.top+y)
			for x := range row {
				if row[x] = printed[v.left+x*v.pitch]; v.inverted {
					row[x] ^= 1
				}
			}
			seen.addRow(row)
		}
	}
	return seen
}

// A runReader works through the boards that a printing finds.
type runReader struct {
	*transcript
	printing printing
	enough   int
	printed  stack
	spans    [][2]int32 // where each of those stands in the text

	word     string // that headings call a step
	below    bool   // they stand below their boards
	mentions bool   // the word counts within a sentence too
	usual    gap    // the least stray cells and repeats between two boards
}

// collect packs the boards, and returns how many more bytes look like rows.
func (r *runReader) collect() (unread int) {
	p, s := r.printing, &r.printed
	if unread = gridText(p.text); p.boards == 0 {
		return unread
	}
	*s = stack{width: p.width, height: p.height}
	kept, rows := 0, 0
	p.eachBlock(p.text, func(cells []byte, start, end int) {
		if len(cells) == p.width || p.trimmed && len(cells) < p.width {
			if s.addRow(cells); rows%p.height == 0 {
				r.spans = append(r.spans, [2]int32{int32(start)})
			}
			r.spans[len(r.spans)-1][1], rows = int32(end), rows+1
		}
	}, func(b block) {
		if n := p.boardsIn(b, p.height, p.text); rows == b.height && n > 0 {
			kept, unread = kept+n, unread-b.bytes
		}
		s.cells, r.spans, rows = s.cells[:kept*s.boardBytes()], r.spans[:kept], 0
	})
	return unread
}

// findCells refuses what only looks like boards, and works out the views of real ones.
func (r *runReader) findCells(unread int, colored bool) error {
	p, s := r.printing, r.printed
	ever, always := stack{s.width, s.height, slices.Clone(s.packed(0))}, stack{s.width, s.height, slices.Clone(s.packed(0))}
	doubled := s.width%2 == 0 // each cell is printed twice, to look square
	for i := range s.count() {
		for j, cells := range s.packed(i) {
			ever.cells[j], always.cells[j], doubled = ever.cells[j]|cells, always.cells[j]&cells, doubled && (cells^cells>>1)&0x55 == 0
		}
	}
	changes := !bytes.Equal(ever.cells, always.cells)
	switch {
	case p.guessed && unread > s.count()*s.width*s.height && (!changes || p.height <= 2): // decoration, or step numbers
		return errUnreadable
	case colored && !changes && s.count() > 1 && ever.board(0).population()%(s.width*s.height) == 0 && !p.standard() && p.dead != '.':
		return errors.New("its cells are all alike but for their colors, which cannot be read")
	case p.guessed && p.height == 1 && !p.standard() && p.live != '*':
		return errors.New("only single rows were found, and not boards; pass -size")
	case p.guessed && p.height == 1:
		r.doubt = errors.New("each board is a single line; if that is more than one row, pass -size")
	}
	if r.findViews(ever, always, doubled && anyAlive(ever.cells)); r.views == nil {
		return fmt.Errorf("its boards are %dx%d characters, which do not hold %dx%d cells; if that is right, pass -size", p.width, p.height, r.width, r.height)
	}
	return nil
}

func anyAlive(cells []byte) bool { return len(bytes.Trim(cells, "\x00")) > 0 }

// findViews tries each pitch and offset at which no live cell would be left out.
func (r *runReader) findViews(ever, always stack, doubled bool) {
	p, columns := r.printing, stack{ever.width, 1, make([]byte, ceilDiv(ever.width, 8))}
	for i, cells := range ever.cells {
		columns.cells[i%len(columns.cells)] |= cells
	}
	var used []int // the columns that are ever alive
	for x, alive := range columns.row(nil, 0, 0) {
		if alive == 1 {
			used = append(used, x)
		}
	}
	holds := func(v view) bool {
		return v.left+(v.width-1)*v.pitch < p.width && (doubled && v == view{pitch: 2, width: p.width / 2, height: p.height} ||
			(v.pitch == 1 || !p.gaps) && !slices.ContainsFunc(used, func(x int) bool { return x < v.left || (x-v.left)%v.pitch != 0 || x >= v.left+v.width*v.pitch }))
	}
	// border returns how many of the outermost cells are alive in s, and how many there are.
	border := func(s stack, v view) (live, cells int) {
		if min(v.width, v.height) < 3 {
			return -1, 0
		}
		var row []byte
		for y := range v.height {
			row = s.row(row[:0], 0, v.top+y)
			for x, by := 0, 1+(v.width-2)*min(y%(v.height-1), 1); x < v.width; x += by {
				live, cells = live+int(row[v.left+x*v.pitch]), cells+1
			}
		}
		return live, cells
	}
	framed := func(v view) bool { live, cells := border(always, v); return live == cells }
	hollow := func(v view) bool { live, _ := border(ever, v); return live == 0 }

	if !p.guessed {
		width := r.width + p.height - r.height
		pitches := []int{1, 2, 3}
		if away := func(pitch int) int { return max(p.width-pitch*width, pitch*width-p.width) }; !p.trimmed {
			slices.SortStableFunc(pitches, func(a, b int) int { return away(a) - away(b) })
		}
		for _, pitch := range pitches {
			for left := range maxMargin {
				switch v := (view{left: left, pitch: pitch, width: width, height: p.height}); {
				case !holds(v) || p.gaps && pitch*width != p.width:
				case p.height == r.height:
					r.views = append(r.views, v)
				case framed(v) || hollow(v):
					r.views = append(r.views, v.inset())
				}
			}
		}
		if r.views != nil {
			r.likeliest = r.views[0]
		}
		return
	}
	// The cells may be right as they stand, but otherwise gaps are likelier than dead columns.
	plain := view{pitch: 1, width: p.width, height: p.height}
	r.likeliest = plain
	if padded := (view{pitch: 1, width: p.width - padding(p.text), height: p.height}); !p.gaps && padded.width > 0 && holds(padded) {
		r.likeliest = padded
	}
	r.views = slices.Compact([]view{r.likeliest, plain})
	for _, v := range []view{{pitch: 2}, {left: 1, pitch: 2}, {pitch: 3}, {left: 1, pitch: 3}, {left: 2, pitch: 3}} {
		if v.width, v.height = ceilDiv(r.views[0].width-v.left, v.pitch), p.height; len(used) > 1 && holds(v) {
			r.views, r.likeliest = append(r.views, v), v
			break
		}
	}
	v := r.likeliest
	if row, _, _ := strings.Cut(p.text[r.spans[0][0]:], "\n"); p.frame != 0 || strings.ContainsAny(row, bars) {
		return // a frame says where the board ends
	}
	if framed(v) {
		r.views, r.likeliest = append(r.views, v.inset()), v.inset()
	}
	if v.cropped = true; hollow(v) {
		r.views = append(r.views, v.inset())
	}
	if !p.gaps && len(used) > 0 {
		left, right := min(maxMargin, (used[0]-v.left)/v.pitch), min(maxMargin, v.width-1-(used[len(used)-1]-v.left)/v.pitch)
		v.left, v.width = v.left+left*v.pitch, v.width-left-right
		r.views = append(r.views, v)
	}
}

// padding is the blanks after the first heading, which every line then has.
func padding(text string) int {
	line, _, _ := strings.Cut(text[firstHeading(text):], "\n")
	return len(line) - len(strings.TrimRight(line, " "))
}

// Reading what stands between the boards.

// A gap is the text above a board, or below the last.
type gap struct {
	heading *heading
	words   string // its first, without the numbers
	paused  bool
	typed   string // at the pause
	repeats int    // how often the same pause or label stands in it

	claim      *claim
	closing    bool     // it has a claim, or words such as "final state"
	mayClaim   []string // the words of lines that are claims if the run ends with them
	askedAgain bool     // it has all the questions, as a second run does

	start, end int  // offsets
	stray      int  // cells in what may be rows
	strayAt    int  // the offset of the first of those, or of the first of another width
	goesOn     bool // a pause, a heading or a claim follows them
}

func (r *runReader) textOf(i, start int) (text string, offset int) {
	end := len(r.printing.text)
	if i > 0 {
		start = int(r.spans[i-1][1])
	}
	if i < len(r.spans) {
		end = int(r.spans[i][0])
	}
	return r.printing.text[min(start, end):end], min(start, end)
}

func (r *runReader) readGap(i, start int) (g gap) {
	p, seen, prompts := r.printing, map[string]int{}, r.prompts()
	text, base := r.textOf(i, start)
	g.start, g.end = base, base+len(text)
	if len(text) <= 1 {
		return g
	}
	var (
		cells             []byte
		afterRow, damaged bool
	)
	eachLine(text, func(line string, offset int) {
		var isRow bool
		cells, isRow = p.readLine(cells[:0], line)
		n := len(cells)
		ruled := !afterRow && !p.trimmed && n != p.width && (n < 2 || len(marksIn(line, 2)) == 1 && pitchOf(line) == 1 && !strings.ContainsFunc(line, isWordy))
		if isRow && (ruled || p.digits() && n < min(p.width, max(4, p.width/2))) {
			n = 0 // a ruled line, or a lone number
		} else if !isRow && utf8.RuneCountInString(line) >= p.width && !hasWord(line) && strings.ContainsAny(line, strings.TrimSpace(string(p.live)+string(p.dead))) {
			n = p.width // a row with a third mark
		} else if !isRow {
			n = 0
		}
		if afterRow = n > 0; n > 0 {
			g.goesOn = damaged // only the last row can be cut short
			if odd := !isRow || n != p.width && !p.trimmed; g.stray == 0 || odd && !damaged {
				g.strayAt, damaged = base+offset, odd
			}
			g.stray += n
		}
		if line = strings.TrimSpace(line); isRow && r.word != "" || n > 0 || !strings.ContainsFunc(line, isWordy) {
			return
		}
		for i > 0 && len(prompts) > 0 && strings.Contains(line, prompts[0]) {
			prompts, g.askedAgain = prompts[1:], len(prompts) == 1
		}
		c, sure, maybe := findClaim(line)
		if i > 0 && sure && g.claim == nil && !g.askedAgain {
			g.claim = &c
		} else if maybe && !g.askedAgain {
			g.mayClaim = append(g.mayClaim[:min(len(g.mayClaim), 9)], longestWords(line))
		}
		if g.heading != nil && !g.heading.alone && !r.mentions && strings.ContainsFunc(line, unicode.IsLetter) {
			g.heading = nil // a mere mention counts only right above its board
		}
		headed, paused := false, isPause(line)
		for _, h := range headingsIn(line) {
			if h.word == r.word && !sure && (h.alone || g.heading == nil || !g.heading.alone) {
				h.offset, h.afterPause, h.paused = base+offset, g.paused || paused, false
				g.heading, headed = &h, true
			}
		}
		if g.heading != nil && paused && !headed {
			g.heading.paused = true
		}
		g.closing = g.closing || i > 0 && (sure || isClosing(line))
		g.goesOn = g.goesOn || paused || sure || headed && g.heading.alone
		if paused && !g.askedAgain {
			if g.paused, g.typed = true, ""; !headed && !sure {
				g.typed = r.typedAt(line)
			}
		}
		if strings.ContainsFunc(line, unicode.IsLetter) && len(g.words) < 200 {
			g.words += longestWords(line)
		}
		if (paused || strings.HasSuffix(line, ":")) && len(seen) < 100 && !g.askedAgain {
			seen[line]++
			g.repeats = max(g.repeats, seen[line])
		}
	})
	return g
}

// longestWords is the longest part of a line without digits, which stays the same from step to step.
func longestWords(line string) string {
	return slices.MaxFunc(strings.FieldsFunc(line, unicode.IsDigit), func(a, b string) int { return len(a) - len(b) })
}

// learnHabits finds out from the first few gaps how the steps are numbered, and
// what usually stands between them.
func (r *runReader) learnHabits(start int) {
	last := min(len(r.spans), 20)
	rises, steps, order := map[string]int{}, map[string]int{}, []string{}
	for i := range last + 1 {
		text, _ := r.textOf(i, start)
		here := map[string]int{}
		eachLine(text, func(line string, _ int) {
			for _, h := range headingsIn(line) {
				if here[h.word] = h.step; !slices.Contains(order, h.word) && len(order) < 100 {
					order = append(order, h.word)
				}
			}
		})
		for word, step := range here {
			if before, ok := steps[word]; ok && (step == before+1 || step > before && isStepWord(word)) && (step <= i+1 || isStepWord(word)) {
				rises[word]++
			}
		}
		steps = here
	}
	// Any word will do, or none, if its number counts the boards without fail.
	r.word = "?"
	rank := func(word string) int {
		if isStepWord(word) {
			return last + 1 + rises[word]
		} else if rises[word] >= max(2, last-2) {
			return rises[word]
		}
		return 0
	}
	for _, word := range order {
		if rank(word) > rank(r.word) {
			r.word = word
		}
	}
	r.mentions = rises[r.word] > 0

	for i := 1; i < last; i++ {
		g := r.readGap(i, start)
		if i == 1 {
			r.usual = g
		}
		r.usual.stray, r.usual.repeats = min(r.usual.stray, g.stray), min(r.usual.repeats, g.repeats)
	}
	if last < 3 {
		r.usual.stray, r.usual.repeats = 0, 0
	}
	// With no heading above the first board, they may all stand below their boards.
	first, final := r.readGap(1, start).heading, r.readGap(len(r.spans), start).heading
	if first == nil && last > 2 && r.readGap(0, start).heading == nil { // and the start may have none
		second := r.readGap(2, start).heading
		r.below = second != nil && second.step == 1 && !second.leads && final != nil && final.step == len(r.spans)-1
	} else if first != nil && last > 1 && r.readGap(0, start).heading == nil {
		r.below = first.step == 0 && !r.printed.same(0, 1) ||
			(first.step == 0 || !first.afterPause) && !first.leads && final != nil && final.step == first.step+len(r.spans)-1
	}
}

// readRun takes each board as the next step or as the final state, until the run ends.
func (r *runReader) readRun(start int) error {
	r.learnHabits(start)
	r.shown = stack{width: r.printed.width, height: r.printed.height}
	var (
		hasFinal     bool // a board follows the last step
		everNumbered bool
		g, next      = gap{}, r.readGap(0, start)
		i            int
	)
	nextGap := func() {
		if g = next; i < len(r.spans) {
			next = r.readGap(i+1, start)
		}
	}
	for nextGap(); i < len(r.spans); nextGap() {
		h, step, last := g.heading, r.firstStep+r.shown.count(), i == len(r.spans)-1
		if r.below {
			h = next.heading
		}
		first, again := r.boards == 0, r.boards > 0 && bytes.Equal(r.printed.packed(i), r.shown.packed(r.shown.count()-1))
		startsAgain := r.boards == 1 && !r.numbered && again
		r.startsTwice = r.startsTwice || startsAgain && !last && !r.printed.same(i, i+1)
		// Where the numbers begin only now, the boards so far were part of setting up.
		begins := h != nil && !everNumbered && (startsAgain && h.step == 0 || r.foreign && !r.below && h.step <= 1 && r.boards > 1)
		if everNumbered = everNumbered || h != nil; begins || r.isBeingDrawn(i, everNumbered) {
			first, r.shown.cells, r.boards, r.enters, r.startsTwice = true, nil, 0, nil, false // the start once more
		}
		if first && h != nil && (h.step <= 1 || r.prompts() == nil && h.step < huge/2) {
			r.firstStep, step = h.step, h.step
		} else if first {
			step = 0
		}
		inOrder := h != nil && h.step == step
		if !first && !inOrder && (g.askedAgain || h != nil && h.step <= r.firstStep && (h.alone || r.below) && (r.prompts() == nil || r.claim != nil || g.claim != nil || isQuit(g.typed))) {
			g.heading, g.stray, g.repeats = nil, 0, 0 // a second run begins
			break
		}
		if last && !inOrder && !first {
			r.takeClosingLine(&g, next)
		}
		switch err := r.missedBoard(g, r.numbered || first); {
		case err == nil && again && !first && !g.closing && h != nil && h.step == step-1: // the same step once more
			i++
			continue
		case err != nil && (!inOrder || g.closing || first && step > 0):
			return err
		case h != nil && !inOrder && !(g.closing && h.step == step-1):
			return atOffset(r.printing.text, h.offset, fmt.Errorf("the board of step %d comes where step %d should", h.step, step))
		}
		r.takeClaim(g)
		if i++; h == nil && r.numbered && r.boards > 1 && !g.closing && !again && r.printing.digits() && !r.below {
			continue // a table of neighbor counts
		}
		if !first {
			r.enters = append(append(r.enters, g.typed...), '\n')
		}
		// The last step again is the final state in any wording, so long as that is new.
		r.shown.cells = append(r.shown.cells, r.printed.packed(i-1)...)
		hasFinal = !first && !inOrder && (g.closing || again && r.boards > 1 && (r.numbered || last && g.words != r.usual.words))
		r.endsTwice = inOrder && again && g.closing
		if r.boards = r.shown.count(); hasFinal {
			r.boards--
		} else {
			r.numbered = inOrder
		}
		if r.enough > 0 && r.boards > r.enough {
			return nil
		}
	}
	if !r.numbered && 2*r.usual.stray >= r.printed.width*r.printed.height {
		r.doubt = errors.New("there are rows between the boards that could not be read; -marks or -size may settle it")
	}
	r.takeClosingLine(&g, gap{})
	if r.takeClaim(g); hasFinal && g.heading == nil || r.enough > 0 && r.claim != nil {
		return nil // whatever follows is not this run
	}
	return r.finish(g)
}

// isBeingDrawn is true while a program without answers shows an empty board, and
// then that board again after each cell that the user adds.
func (r *runReader) isBeingDrawn(i int, numbered bool) bool {
	if r.boards != 1 || numbered || !r.foreign || r.knows(tilesTopic) || r.rule.birth.has(0) || anyAlive(r.printed.packed(0)) {
		return false
	}
	before, now := r.printed.board(i-1), r.printed.board(i)
	added := now.differences(before)
	return now.population() == before.population()+added && added > 0 && (added == 1 || i == 1)
}

// missedBoard returns an error if a gap seems to hold a board that was not understood.
func (r *runReader) missedBoard(g gap, numbered bool) error {
	switch p := r.printing; {
	case 2*(g.stray-r.usual.stray) >= r.likeliest.width*r.likeliest.height*r.likeliest.pitch:
		return atOffset(p.text, g.strayAt, fmt.Errorf("these rows do not make a board of %dx%d in the marks %q; -size or -marks may settle it",
			r.likeliest.width, r.likeliest.height, strings.Trim(string(p.live)+string(p.dead), "\x00")))
	case !numbered && !g.closing && g.repeats > max(1, r.usual.repeats):
		return atOffset(p.text, g.end, errors.New("a board is missing above this line"))
	}
	return nil
}

// takeClosingLine makes a claim of a line that the run ends with, and that stands nowhere else.
func (r *runReader) takeClosingLine(g *gap, below gap) {
	text := r.printing.text
	if g.claim == nil && slices.ContainsFunc(g.mayClaim, func(words string) bool {
		return !strings.Contains(text[:g.start], words) && !strings.Contains(text[below.start:below.end], words)
	}) {
		g.claim, g.closing = new(claim), true
	}
}

func (r *runReader) takeClaim(g gap) {
	if r.claim == nil && g.claim != nil && r.boards > 0 {
		r.claim, g.claim.after = g.claim, r.shown.count()-1
	}
}

// finish reads the text below the last board, which may be cut off anywhere.
func (r *runReader) finish(g gap) error {
	begun := !r.below && g.heading != nil && g.heading.step >= r.firstStep+r.shown.count()
	if r.numbered && !begun && !g.closing && !r.below { // then a table, at most
		g.stray = 0
	}
	if err := r.missedBoard(g, r.numbered); err != nil && (g.goesOn || g.stray == 0 || g.stray-r.usual.stray > 3*r.printed.width*r.printed.height/2) {
		return err
	} else if begun && g.heading.alone && g.heading.paused {
		return atOffset(r.printing.text, g.heading.offset, errors.New("no board follows this heading"))
	}
	r.partial = g.stray > r.usual.stray && !g.goesOn
	// Something after the last pause shows that its Enter was taken.
	if g.typed != "" || r.partial || g.closing || g.paused && begun {
		r.enters = append(append(r.enters, g.typed...), '\n')
	}
	return nil
}

// typedAt returns the echo in a line with a pause.
func (t *transcript) typedAt(line string) string {
	typed, own := strings.CutPrefix(line, strings.TrimSpace(pausePrompt))
	if !own {
		var prompt string
		if prompt, typed = cutAtLast(line, separators); prompt == "" {
			return ""
		}
	}
	if !t.echoed || strings.HasSuffix(typed, ":") {
		return ""
	}
	return strings.TrimSpace(typed)
}

// A heading is a number in a line, with the word before it.
type heading struct {
	word   string // such as "step", or "" for a number by itself
	step   int
	offset int
	alone  bool // no other words are with it, so it is not a mere mention
	leads  bool // its line ends in a colon

	afterPause, paused bool // a pause comes before it; after it
}

func isStepWord(word string) bool {
	return word != "" && strings.Contains("|"+stepWords+"|", "|"+word+"|")
}

func headingsIn(line string) (all []heading) {
	const digits = "0123456789"
	for end := 0; len(all) < 10; {
		start := end + strings.IndexAny(line[end:], digits)
		if start < end {
			break
		}
		end = len(line) - len(strings.TrimLeft(line[start:], digits))
		before, word := line[:start], "number"
		for n := 0; n < 2 && (word == "number" || word == "no"); n++ {
			before = strings.TrimRight(before, " \t#:=.")
			word = strings.ToLower(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):])
			before = strings.TrimRightFunc(before, unicode.IsLetter)
		}
		_, before = cutAtLast(before, separators+".")
		h := heading{word: word, offset: start, leads: strings.HasSuffix(strings.TrimSpace(line), ":")}
		h.step, _ = wholeNumber(line[start:end])
		h.alone = !strings.ContainsFunc(before, unicode.IsLetter) && !strings.ContainsFunc(line[end:], unicode.IsLetter)
		if after := strings.TrimLeft(line[end:], " "); after != "" && isDigits(after[:1]) {
			break // a row of numbers
		} else if word != "" || h.alone && len(all) == 0 && !strings.ContainsAny(after, digits) {
			all = append(all, h)
		}
	}
	return all
}

// firstHeading returns the offset of the first "Step 0" or "Step 1" with no other
// words after it, or else the end of text.
func firstHeading(text string) int {
	start := text[:min(len(text), 1<<21)]
	if !containsAny(start, "0", "1") {
		return len(text)
	} else if at := openingHeading().FindStringSubmatchIndex(start); at != nil {
		return at[2]
	}
	return len(text)
}

var (
	openingHeading = lazy(`(?im)(?:^|[\r:?>.])[^\pL\d\n\r]*?((?:` + stepWords + `)[ #]*[01])[^\pL\d\n\r]*(?:\r|$)`)

	repeatText = lazy(`step (\d+) repeats step (\d+) \(period (\d+)\)`)
	claimWords = lazy(`\b(?:stabili[sz]|stable\b|steady|equilibri|converge|settled|static\b|still life|unchang|identical|same as|` +
		`(?:no|nothing)(?: \w+)? chang|(?:not|longer|stopped) chang)|n['’]t chang`)
	sureClaim = lazy(`\b(?:has|have|is|now|became|become|board|grid|game|world|pattern|population) (?:now )?(?:stabili[sz]ed|converged)|` +
		`\b(?:is|now|became|become) stable\b|^\W*(?:stable|stabili[sz]ed|converged)\W*(?:true|yes)?\W*$|\b(?:stable|stabili[sz]ed|converged) (?:after|at|in)\b|` +
		`no (?:more|further) change|stopped changing|reached (?:an? )?(?:stable|steady|equilibrium)|(?:state|equilibrium) (?:reached|found|detected)`)
	deniedBefore = lazy(`\b(?:not|no|never|yet|until|unless|if|when|whether|once|without|before|or|will|may|stops?|ends?|(?:check|test|look|wait|search)\w*)\b|n['’]t`)
	deniedAfter  = lazy(`^\w*(?: \w+)?\s*(?:\?| or |\W*\b(?:false|no|not yet|nil|0)\W*$|[:=]\s*(?:false|no|nil|0)\b\s*(?:\W|\w+\s*[:=]))`)
	countAfter   = lazy(`^\w*(?: \w+)?\s*[:=]\s*\d`)
)

// findClaim tells "Board has stabilized", which is sure, from "No change", which
// may be a claim, and from "not stable yet" and "stable: false".
func findClaim(line string) (c claim, sure, maybe bool) {
	words := strings.ToLower(line[:min(len(line), 1000)])
	if !containsAny(words, "sta", "steady", "equilibri", "converge", "settled", "still", "chang", "identical", "same", "repeats") {
		return c, false, false
	}
	if m := repeatText().FindStringSubmatch(words); m != nil {
		c.step, _ = wholeNumber(m[1])
		c.earlier, _ = wholeNumber(m[2])
		c.period, _ = wholeNumber(m[3])
		return c, true, false
	}
	const stops = separators + ".,;!(-"
	for _, at := range claimWords().FindAllStringIndex(words, 10) {
		_, before := cutAtLast(words[:at[0]], stops)
		after := words[at[1]:]
		if !deniedBefore().MatchString(before) && !deniedAfter().MatchString(after) {
			sure = sure || sureClaim().MatchString(words[at[0]-len(before):])
			maybe = maybe || !countAfter().MatchString(after)
		}
	}
	return c, sure, maybe && !sure
}

// isClosing is true of a line over the board that a run ends with.
func isClosing(line string) bool {
	words := strings.ToLower(line)
	return strings.Contains(words, "game over") ||
		containsAny(words, "final", "last") && containsAny(words, "state", "board", "grid", "result", "generation", "configuration")
}

// Finding the five answers, whatever the wording of the prompts.

// separators are what a prompt ends in.
const separators = ":?>"

// maxTries bounds the prompts of a transcript and the lines of a script that are read.
const maxTries = 20 * maxRefusals

// An exchange is one question, with every try at it.
type exchange struct {
	prompt     string
	topic      question // what its words suggest, or questionCount
	answers    []string // the last one was accepted
	refusals   int
	start, end int // offsets

	refusing bool // an error has been shown, but no "re-enter" yet
	waiting  bool // it has prompted, and no answer has followed on that line
}

func (e *exchange) answer() string {
	if len(e.answers) == 0 {
		return ""
	}
	return e.answers[len(e.answers)-1]
}

// scriptLines returns the first lines of a script, as its answers.
func scriptLines(script []byte) []string {
	lines, in := []string{}, cleanText(bytes.NewReader(script))
	for line, err := readLine(in); err == nil && len(lines) < maxTries; line, err = readLine(in) {
		lines = append(lines, line)
	}
	return lines
}

// prompts returns those of the questions that were asked.
func (t *transcript) prompts() (all []string) {
	for _, e := range t.asked {
		if e != nil {
			all = append(all, e.prompt)
		}
	}
	return all
}

// readAnswers fills in the settings from the text above the boards, and returns
// the offset where the questions end.
func (t *transcript) readAnswers(head string, told hints) (end int, err error) {
	defer func() { t.settings = told.given.over(t.settings) }()
	// A script of bare Enters holds no answers.
	scripted, ruled := strings.Join(told.script, "") != "", told.given.knows(ruleTopic)
	head = head[:min(len(head), maxSample)]
	asked, echoed, err := findQuestions(head)
	if err != nil && !ruled {
		return 0, err
	}
	noQuestions := asked == [questionCount]*exchange{}
	t.echoed = echoed || noQuestions && told.script == nil
	tries := asked
	if !echoed && scripted {
		if tries, err = answerFrom(told.script, asked, told.given); err != nil && !ruled {
			return 0, err
		}
	}
	if s, b := tries[askSurvive], tries[askBirth]; s != nil && b != nil && s.topic == askBirth && b.topic == askSurvive {
		tries[askSurvive], tries[askBirth] = b, s
	}
	t.foreign = ruled && !slices.ContainsFunc(asked[:], func(e *exchange) bool { return e != nil && e.topic.isList() })
	for q := range questionCount {
		e := tries[q]
		stray := t.foreign && (asked[q] == nil || e.topic != q || q == askTiles && !strings.Contains(strings.ToLower(e.prompt), "tiles"))
		if asked[q] != nil && !stray {
			t.asked[q], end = e, max(end, e.end)
		}
		switch known := e != nil && (echoed || scripted); {
		case told.given.knows(q.topic()), stray:
		case known:
			if err := t.accept(q, e.answer()); err == nil {
				t.known |= q.topic()
			} else if !t.foreign && echoed {
				return 0, atOffset(head, e.start, fmt.Errorf("cannot use the answer %q: %w", shorten(e.answer()), err))
			} else if !t.foreign {
				return 0, fmt.Errorf("cannot use the answer %q from -answers: %w", shorten(e.answer()), err)
			}
		case q == askSize || q == askTiles: // the boards show those two
		case noQuestions:
			return 0, errors.New("it shows no questions; pass -rule, or -answers with the script that was piped in")
		default:
			return 0, errors.New("it does not show its answers; pass -answers with the script that was piped in, or -size, -rule and -tiles")
		}
	}
	if echoed && scripted && !t.foreign {
		t.unasked = notInScript(asked, told.script)
	}
	return end, nil
}

// notInScript returns the first accepted answer that the script does not have in its turn, or "".
func notInScript(asked [questionCount]*exchange, script []string) string {
	meaning := func(q question, answer string) string {
		s := settings{width: maxSide, height: maxSide}
		if s.set(q, answer) != nil {
			return answer
		}
		return s.answer(q)
	}
	for q, e := range asked {
		if e == nil {
			continue
		}
		i := slices.IndexFunc(script, func(line string) bool { return meaning(question(q), line) == meaning(question(q), e.answer()) })
		if i < 0 {
			return cmp.Or(e.answer(), "nothing")
		}
		script = script[i+1:]
	}
	return ""
}

// answer is what a person would type at q to get these settings.
func (s settings) answer(q question) string {
	switch q {
	case askSize:
		if s.width != s.height {
			return fmt.Sprintf("%dx%d", s.width, s.height)
		}
		return strconv.Itoa(s.width)
	case askSurvive:
		return s.rule.survive.spelled()
	case askBirth:
		return s.rule.birth.spelled()
	case askDistance:
		return strconv.Itoa(s.rule.distance)
	}
	return strconv.Itoa(s.tiles)
}

// accept takes an answer that another program accepted, under its own limits.
func (t *transcript) accept(q question, answer string) error {
	refusal := t.set(q, answer)
	_, isNumber := wholeNumber(answer)
	switch {
	case q.isList() && len(listItems(answer)) == 0,
		q == askDistance && 1 <= t.rule.distance && t.rule.distance <= maxDistance,
		q == askTiles && isNumber:
		return nil
	}
	return refusal
}

// answerFrom deals out the lines of a script: to each question one, and one more
// for each refusal that the transcript shows.
func answerFrom(script []string, asked [questionCount]*exchange, given settings) ([questionCount]*exchange, error) {
	for q := range questionCount {
		if asked[q] == nil && given.knows(q.topic()) {
			continue
		} else if asked[q] == nil {
			asked[q] = &exchange{topic: q}
		}
		e := asked[q]
		if len(script) <= e.refusals {
			return asked, fmt.Errorf("the script from -answers ends before an answer to %q", q)
		}
		e.answers, script = script[:e.refusals+1], script[e.refusals+1:]
	}
	return asked, nil
}

// findQuestions reads the text above the boards twice: as a prompt and its echo
// on each line, and as bare prompts, which may all share one line.
func findQuestions(head string) (asked [questionCount]*exchange, echoed bool, err error) {
	withEcho, err := readExchanges(head, func(line string) []string { return []string{line} })
	if err != nil {
		return asked, false, err
	}
	withEcho = slices.DeleteFunc(withEcho, func(e *exchange) bool {
		return !isAnswer(e.answer()) && !e.topic.isList() && (e.answer() == "" || e.topic == questionCount)
	})
	asked, hits := align(withEcho)
	if !slices.Contains(asked[:], nil) {
		return asked, true, nil
	}
	bare, err := readExchanges(head, splitPrompts)
	askedBare, bareHits := align(bare)
	if hits >= bareHits && slices.ContainsFunc(asked[:], func(e *exchange) bool { return e != nil && isAnswer(e.answer()) }) {
		return asked, true, err
	}
	for _, e := range bare {
		e.answers = nil // a blank for each prompt, and not what was typed
	}
	return askedBare, false, err
}

func isAnswer(text string) bool {
	_, isList := parseCounts(text)
	_, isNumber := wholeNumber(text)
	return isList || isNumber || new(settings).setSize(text) == nil
}

// splitPrompts cuts a line after each prompt in it.
func splitPrompts(line string) (pieces []string) {
	start, depth := 0, 0
	for i := 0; i < len(line) && len(pieces) <= maxTries; i++ {
		switch {
		case line[i] == '(' || line[i] == '[':
			depth++
		case line[i] == ')' || line[i] == ']':
			depth = max(0, depth-1)
		case depth == 0 && strings.IndexByte(separators, line[i]) >= 0 && !isErrorLabel(line[:i+1]) && !isComparison(line[i:]):
			pieces, start = append(pieces, line[start:i+1]), i+1
		}
	}
	return append(pieces, line[start:])
}

// isComparison is true of a > as in "size > 0:", which ends no prompt.
func isComparison(text string) bool {
	after := strings.TrimLeft(text, ">= ")
	return text[0] == '>' && (strings.HasPrefix(text, ">>") || after != "" && isDigits(after[:1]) && strings.ContainsAny(after[:min(len(after), 8)], ":?"))
}

// isErrorLabel is true if what follows text is a reason, and not an answer.
func isErrorLabel(text string) bool {
	return strings.EqualFold(text[max(0, len(text)-len("error:")):], "error:")
}

// cutPrompt parts a prompt from its answer. After one of our own prompts, the
// answer can hold any text at all.
func cutPrompt(text string) (prompt, answer string) {
	prompt, answer = cutAtLast(text, separators)
	for q := range questionCount {
		if own := strings.TrimSpace(q.prompt()); strings.HasPrefix(text, own) {
			prompt, answer = own, text[len(own):]
		}
	}
	if i := strings.Index(text, reenterPrompt); i >= 0 && strings.HasPrefix(text, "Error: ") {
		prompt, answer = text[:i+len(reenterPrompt)], text[i+len(reenterPrompt):]
	}
	return strings.TrimSpace(prompt), strings.TrimSpace(answer)
}

// readExchanges lists everything above the boards that might be a question.
func readExchanges(head string, split func(line string) []string) (all []*exchange, err error) {
	pieces := 0
	eachLine(head, func(line string, offset int) {
		for _, piece := range split(line) {
			if offset += len(piece); pieces > 5*maxTries {
				return
			} else if piece = strings.TrimSpace(piece); piece == "" {
				continue
			}
			if pieces++; len(all) == 0 || !all[len(all)-1].continueWith(piece, offset) {
				if e := newExchange(piece); e != nil {
					e.start, e.end = offset, offset
					all = append(all, e)
				}
			}
		}
	})
	if pieces > 5*maxTries {
		return nil, errors.New("too much text before the first board to find the questions in")
	}
	return all, nil
}

// newExchange returns nil if text is no question.
func newExchange(text string) *exchange {
	prompt, answer := cutPrompt(text)
	asks := prompt != ""
	if !asks {
		prompt, answer = text, ""
	}
	topic := topicOf(prompt)
	heading := slices.ContainsFunc(headingsIn(prompt), func(h heading) bool { return isStepWord(h.word) })
	if topic == questionCount && (!asks || heading || isPause(prompt)) {
		return nil
	}
	return &exchange{prompt: prompt, topic: topic, answers: []string{answer}, waiting: answer == ""}
}

// continueWith adds text to e if it is a refusal, a second prompt or a late answer.
func (e *exchange) continueWith(text string, end int) bool {
	prompt, answer := cutPrompt(text)
	asks := prompt != "" && !isErrorLabel(prompt)
	if !asks {
		prompt = text
	}
	words := strings.ToLower(prompt)
	errorCount, again := strings.Count(words, "error"), containsAny(words, "re-enter", "reenter", "re enter", "try again")
	switch {
	case errorCount > 0:
		e.refusals += errorCount
	case again || strings.Contains(words, "invalid") || prompt == e.prompt && (e.refusing || e.topic != questionCount):
		if again = again || prompt == e.prompt; !e.refusing {
			e.refusals++
		}
	case !asks && (e.waiting || e.refusing) && isAnswer(text):
		if e.waiting {
			e.answers = e.answers[:len(e.answers)-1]
		}
		e.answers, e.waiting, e.refusing, e.end = append(e.answers, text), false, false, end
		return true
	case !e.refusing || e.waiting:
		return false
	case !asks: // more about the error
		return true
	case topicOf(prompt) == e.topic || topicOf(prompt) == questionCount:
		again = true
	default:
		return false
	}
	e.refusing, e.waiting, e.end = !again, false, end
	if asks {
		e.answers, e.waiting = append(e.answers, answer), answer == ""
		e.refusing = e.refusing && e.waiting
	}
	return true
}

// topicOf guesses a question from its words, trying the most telling first.
func topicOf(prompt string) question {
	switch words := strings.ToLower(prompt); {
	case containsAny(words, "stay", "surviv", "remain", "keep"):
		return askSurvive
	case containsAny(words, "become", "born", "birth", "dead", "to life", "reviv"):
		return askBirth
	case containsAny(words, "distance", "radius", "how far", "neighborhood", "neighbourhood"):
		return askDistance
	case containsAny(words, "size", "dimension", "how big", "how large"):
		return askSize
	case containsAny(words, "tiles", "cells", "population"):
		return askTiles
	}
	return questionCount
}

// align picks the five questions out of the candidates, and counts those whose
// words agree with their place. Among equals it takes the last five, because
// titles stand above the questions. With fewer than five it trusts only words.
func align(candidates []*exchange) (best [questionCount]*exchange, bestHits int) {
	const lookAhead = 3 // past lines that confirm an answer
	for start := range candidates {
		var picked [questionCount]*exchange
		rest, hits := candidates[start:], 0
		for q := askSize; q < questionCount && len(rest) > 0; q++ {
			// Either list may come first.
			i := slices.IndexFunc(rest[:min(len(rest), lookAhead)], func(e *exchange) bool {
				return e.topic == q || q.isList() && e.topic.isList()
			})
			if i == 0 || i > 0 && q != askSize {
				rest, hits = rest[i:], hits+1
			}
			picked[q], rest = rest[0], rest[1:]
		}
		if picked[askTiles] != nil && hits >= bestHits {
			best, bestHits = picked, hits
		}
	}
	var named [questionCount]*exchange
	hits, next := 0, askSize
	for _, e := range candidates {
		if next <= e.topic && e.topic < questionCount {
			named[e.topic], next, hits = e, e.topic+1, hits+1
		}
	}
	if best[askTiles] == nil || hits > bestHits+1 {
		return named, hits
	}
	return best, bestHits
}
