package main

// The second stage of reading a transcript: finding the boards by their shape alone.
// Nothing here knows a word or a rule. transcript.go explains the terms.
//
// A program prints every row from one template, and only the cells differ. So the marks are two
// characters that often take each other's place, and the rows are the lines that become equal once both
// marks are masked. Frames, row numbers and padding are whatever else those lines share:
//
//	Step 1:                          aaaa 9:
//	 1 | # . # |    masked, is        9 | _ _ _ |
//	 2 | . . # |                      9 | _ _ _ |
//
// findBoards tries a few pairs of marks, for each a few templates, and for each a few heights. Of
// all the boards that those give, it takes the ones that change, and then those that cover the most.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A screen is a transcript's text as a terminal would show it. Where that needs
// a line break that the file does not have, the screen has an addedBreak, which
// line numbers do not count.
const (
	addedBreak = "\r\n"
	cleared    = "\x7f" // A line of this stands where the screen was cleared.
)

// maxHead is how much text may stand above the first board. It bounds the time that a search takes.
const maxHead = 4 << 20

// A lineScanner goes through the lines of a screen.
type lineScanner struct {
	screen     string
	line       string
	start, end int // The line starts here, and the next one there.
}

func scanLines(screen string) *lineScanner { return &lineScanner{screen: screen} }

func (s *lineScanner) next() bool {
	if s.end >= len(s.screen) {
		return false
	}
	s.start = s.end
	line, _, _ := strings.Cut(s.screen[s.start:], "\n")
	s.end = s.start + len(line) + len("\n")
	s.line = strings.TrimSuffix(line, "\r")
	return true
}

// isUnfinished reports whether the screen ends within the line.
func (s *lineScanner) isUnfinished() bool { return s.end > len(s.screen) }

// packedBoards is boards of one size, eight cells to a byte. A long run of tiny ones would waste most of each patch.
type packedBoards struct {
	width, height int
	cells         []byte
}

func (s packedBoards) rowBytes() int { return ceilDiv(s.width, 8) }

func (s packedBoards) boardBytes() int { return s.rowBytes() * s.height }

func (s packedBoards) count() int { return len(s.cells) / max(1, s.boardBytes()) }

func (s packedBoards) packed(i int) []byte { return s.cells[i*s.boardBytes():][:s.boardBytes()] }

func (s packedBoards) packedRow(i, y int) []byte { return s.packed(i)[y*s.rowBytes():][:s.rowBytes()] }

func (s packedBoards) same(i, j int) bool { return bytes.Equal(s.packed(i), s.packed(j)) }

func (s packedBoards) isEmpty(i int) bool { return len(bytes.TrimLeft(s.packed(i), "\x00")) == 0 }

// row appends a 1 or a 0 for each cell in row y of board i.
func (s packedBoards) row(to []byte, i, y int) []byte {
	packed := s.packedRow(i, y)
	for x := range s.width {
		to = append(to, packed[x>>3]>>(x&7)&1)
	}
	return to
}

// addRow appends a row made of some columns of cells, each a 1 or a 0.
func (s *packedBoards) addRow(cells []byte, columns []int) {
	for ; len(columns) > 0; columns = columns[min(8, len(columns)):] {
		var eight byte
		for x, column := range columns[:min(8, len(columns))] {
			eight |= cells[column] << (x & 7)
		}
		s.cells = append(s.cells, eight)
	}
}

// board returns a new copy of board i.
func (s packedBoards) board(i int) *board {
	b := newBoard(s.width, s.height)
	for y := range s.height {
		row := s.packedRow(i, y)
		for x := 0; x < len(row); x += 8 {
			var word [8]byte
			copy(word[:], row[x:])
			b.add(8*x, y, binary.LittleEndian.Uint64(word[:]))
		}
	}
	return b
}

// The marks.

// swappedMarks returns the pairs of characters that most often take each
// other's place in lines of one length.
func swappedMarks(screen string) []marks {
	const enoughCompared, mostPairs = 1 << 17, 4
	swaps := map[string]int{}
	lastOfLength := map[int]string{}
	seen := map[string]bool{}
	compared := 0
	// The top of a long screen is sample enough, and stopping there saves time.
	for lines := scanLines(screen); lines.next() && compared < enoughCompared; {
		if seen[lines.line] {
			continue // Or a divider between the rows would be all that they are compared with.
		}
		seen[lines.line] = true
		length := utf8.RuneCountInString(lines.line)
		compared += length
		for _, m := range swapsBetween(lastOfLength[length], lines.line) {
			swaps[string(m.live)+string(m.dead)]++
		}
		lastOfLength[length] = lines.line
	}
	var pairs []marks
	for _, text := range commonest(swaps, mostPairs) {
		live, dead := pair([]rune(text))
		pairs = append(pairs, marks{live, dead})
	}
	return pairs
}

// swapsBetween returns the pairs in which two lines of one length differ. Rows differ in their marks and
// perhaps their numbers, as "2 *." and "3 .*" do. With more pairs they are words, and it returns none.
func swapsBetween(first, second string) []marks {
	const mostInRows = 3
	var swaps []marks
	for _, a := range first {
		b, size := utf8.DecodeRuneInString(second)
		second = second[size:]
		isCounting := unicode.IsDigit(a) && unicode.IsDigit(b) && max(a, b) != '1'
		if a == b || isCounting {
			continue
		}
		if m := marksOf(a, b); !slices.Contains(swaps, m) {
			swaps = append(swaps, m)
		}
		if len(swaps) > mostInRows {
			return nil
		}
	}
	return swaps
}

// commonMarks are tried where no marks swap: the boards may be all dead, or have no line breaks.
// After those that most programs use come the commonest characters of the text itself.
func commonMarks(screen string) []marks {
	pairs := []marks{{'A', 'd'}, {'A', 'D'}, {'1', '0'}, {'*', '.'}, {'*', ' '}}
	const sampleSize = 1 << 16
	times := map[rune]int{}
	for _, r := range screen[max(0, len(screen)-sampleSize):] {
		times[r]++
	}
	delete(times, ' ')
	delete(times, '\n')
	first, second := pair(commonest(times, 2))
	if strings.ContainsRune(deadMarks, first) {
		return append(pairs, marks{'*', first}, marksOf(first, second))
	}
	return append(pairs, marks{first, ' '}, marksOf(first, second))
}

// Templates.

// A masked line has a byte for each of its characters: one of these, or else the character itself.
// So rows that begin with other numbers or letters are still equal.
const (
	markSign   = "\x00"
	letterSign = "a"
	digitSign  = "9"
)

// A masker masks one line after another.
type masker struct {
	marks
	liveText, deadText     string
	asciiSigns, asciiCells [utf8.RuneSelf]byte

	// These are of the last line. The cells have a 1 for each live mark, and a 0 for anything else.
	masked, cells []byte
}

func newMasker(m marks) *masker {
	k := &masker{marks: m, liveText: string(m.live), deadText: string(m.dead)}
	for c := range rune(utf8.RuneSelf) {
		k.asciiSigns[c] = k.signOf(c)
		k.asciiCells[c] = bit(c == m.live)
	}
	return k
}

func (k *masker) signOf(r rune) byte {
	switch {
	case r == k.live || r == k.dead:
		return markSign[0]
	case unicode.IsLetter(r):
		return letterSign[0]
	case unicode.IsDigit(r):
		return digitSign[0]
	case r >= utf8.RuneSelf:
		return byte(r) | utf8.RuneSelf // That is enough to tell the parts of a frame apart.
	}
	return byte(r)
}

// countMarks counts the marks in a line, which is much quicker than masking it.
func (k *masker) countMarks(line string) int {
	return strings.Count(line, k.liveText) + strings.Count(line, k.deadText)
}

// mask leaves its results in k.
func (k *masker) mask(line string) {
	masked := slices.Grow(k.masked[:0], len(line))[:len(line)]
	cells := slices.Grow(k.cells[:0], len(line))[:len(line)]
	n := 0
	for _, r := range line {
		if r < utf8.RuneSelf { // Tables spare a branch, which in a random board would be a coin toss.
			masked[n] = k.asciiSigns[r]
			cells[n] = k.asciiCells[r]
		} else {
			masked[n] = k.signOf(r)
			cells[n] = bit(r == k.live)
		}
		n++
	}
	k.masked = masked[:n]
	k.cells = cells[:n]
}

// bodyOf finds the part of a masked line that could hold cells: the longest without a letter or a digit,
// from its first mark to its last. In "Wait... row 2: #.#.." that is "#.#..", and not the dots before.
func bodyOf(masked []byte) (start, end int) {
	for from := 0; from < len(masked); {
		length := bytes.IndexAny(masked[from:], letterSign+digitSign)
		if length < 0 {
			length = len(masked) - from
		}
		part := masked[from : from+length]
		first := bytes.IndexByte(part, markSign[0])
		last := bytes.LastIndexByte(part, markSign[0])
		if first >= 0 && last+1-first > end-start {
			start = from + first
			end = from + last + 1
		}
		from += length + 1
	}
	return start, end
}

// A template is a masked row, in three parts. For "12 [0, 1, 0]" the
// body is that of "0, 1, 0", with "12 [" before it and "]" after it.
type template struct {
	marks
	before, body, after string
	slots               []int // the columns of the body that hold a mark
}

// isMostOf reports whether a body is at least half of its line, and holds nearly all of its marks. Otherwise
// the dots of "Press enter to continue..." would be a row, and so would half of a row with a third mark in it.
func isMostOf(masked, body []byte) bool {
	inside := bytes.Count(body, []byte(markSign))
	outside := bytes.Count(masked, []byte(markSign)) - inside
	return 2*len(body) >= len(bytes.TrimSpace(masked)) && outside <= max(mostMarksInAPrompt, inside/4)
}

// longestLoneRow is the most marks that a row by itself plausibly has. More may be whole boards.
const longestLoneRow = 30

// templatesIn returns the templates that account for the most text near the top of a screen.
func templatesIn(screen string, m marks) []template {
	const enoughCovered, mostBytesToAMark, mostTemplates = 1 << 18, 16, 3
	k := newMasker(m)
	coverOf := map[string]int{}
	covered := 0
	// Both limits only save time on a long screen.
	for lines := scanLines(screen); lines.next() && lines.start <= maxHead && covered < enoughCovered; {
		if k.countMarks(lines.line) <= len(lines.line)/mostBytesToAMark {
			continue // Prose is spared the masking.
		}
		k.mask(lines.line)
		start, end := bodyOf(k.masked)
		if isMostOf(k.masked, k.masked[start:end]) {
			coverOf[string(k.masked)] += end - start
			covered += end - start
		}
	}
	// Lines may share a body and differ in their numbers. The commonest speaks for them all.
	bodies := map[string]int{}
	byBody := map[string]template{}
	for _, masked := range commonest(coverOf, len(coverOf)) {
		start, end := bodyOf([]byte(masked))
		body := masked[start:end]
		if bodies[body] == 0 {
			byBody[body] = template{marks: m, before: masked[:start], body: body, after: masked[end:]}
		}
		bodies[body] += coverOf[masked]
	}
	var templates []template
	for _, body := range commonest(bodies, mostTemplates) {
		t := byBody[body]
		isOnOneLine := bodies[body] == len(body)
		if isOnOneLine && len(body) < longestLoneRow {
			continue // One short line is no board. A long one may be a folded board, which checkBoards points out.
		}
		for column := range len(body) {
			if body[column] == markSign[0] {
				t.slots = append(t.slots, column)
			}
		}
		templates = append(templates, t)
	}
	return templates
}

// A printedRow is a line that fits a template. It is small, as there may be many millions.
type printedRow struct {
	start, end int32 // offsets in the screen, without any text that shares the line
	linesApart int32 // It is this far below the row before it, or this is 0 if text parts them.
}

// A fit says how the text on one side of a body compares with the template's.
type fit int

const (
	misfit     fit = iota
	exactFit       // It is the same, but for blanks and the row's number.
	sharedLine     // It has more text.
)

// mostMarksInAPrompt is how many a prompt may end in, as "More..." does.
const mostMarksInAPrompt = 3

// fewestSlotsAmongText is how many slots a row needs to share its line. A shorter body is found in any sentence.
const fewestSlotsAmongText = 4

// match returns the column at which a line has the template's body, and leaves the line's cells in k.
// If the line is no row, before is a misfit.
func (t template) match(k *masker, line string) (column int, before, after fit) {
	longest := utf8.UTFMax * (len(t.before) + len(t.body) + len(t.after) + 1)
	if k.countMarks(line) < len(t.slots) || (len(t.slots) < fewestSlotsAmongText && len(line) > longest) {
		return 0, misfit, misfit // Most lines are spared the masking.
	}
	k.mask(line)
	masked := k.masked

	// Text on one side may hold marks itself, so the other side says where the body is.
	for _, column := range [...]int{len(masked) - len(t.after) - len(t.body), len(t.before)} {
		if before, after := t.matchAt(masked, column); before != misfit {
			return column, before, after
		}
	}
	column, _ = bodyOf(masked)
	before, after = t.matchAt(masked, column)
	return column, before, after
}

func (t template) matchAt(masked []byte, column int) (before, after fit) {
	end := column + len(t.body)
	if column < 0 || end > len(masked) || string(masked[column:end]) != t.body {
		return misfit, misfit
	}
	if string(masked[:column]) == t.before && string(masked[end:]) == t.after {
		return exactFit, exactFit // Most rows end here, which saves the time that fitOf takes.
	}
	after = t.fitOf(string(masked[end:]), t.after)
	if after == misfit {
		return misfit, misfit
	}
	return t.fitOf(backwards(string(masked[:column])), backwards(t.before)), after
}

func backwards(masked string) string {
	signs := []byte(masked)
	slices.Reverse(signs)
	return string(signs)
}

// fitOf compares what stands beside a body with what usually does. Both are read away from the body.
func (t template) fitOf(found, usual string) fit {
	ignored := " \t" + digitSign
	// Row 10's number is made of the marks 1 and 0, and where a blank is a mark it fills the padding of " 9".
	numberHasMarks := t.digits() || (t.hasBlank() && !strings.HasPrefix(found, markSign))
	if numberHasMarks && strings.Contains(usual, digitSign) && len(found) <= len(usual)+1 {
		ignored += markSign
	}
	text := without(found, ignored)
	usualText := without(usual, ignored)
	if text == usualText {
		return exactFit
	}

	// In "More... .#.." the dots belong to the prompt. But more marks than a prompt ends in, or
	// marks and nothing else, make a longer row, which must not be cut down to fit.
	strayMarks := len(text) - len(strings.TrimLeft(text, markSign))
	if len(t.slots) < fewestSlotsAmongText || strayMarks > mostMarksInAPrompt || strayMarks == len(text) {
		return misfit
	}
	// Where "-" is a mark, this keeps "+---+" from passing for a row such as "|-X-|".
	if usualText != "" && text[0] != usualText[0] {
		return misfit
	}
	return sharedLine
}

// without takes some signs out of a masked line.
func without(masked, signs string) string {
	kept := slices.DeleteFunc([]byte(masked), func(sign byte) bool { return strings.IndexByte(signs, sign) >= 0 })
	return string(kept)
}

// rowsIn returns the lines of a screen that fit, and their slots as boards of one row each.
func (t template) rowsIn(screen string) ([]printedRow, packedBoards) {
	k := newMasker(t.marks)
	slots := packedBoards{width: len(t.slots), height: 1}
	var rows []printedRow
	var linesSinceRow int32
	parted := true
	for lines := scanLines(screen); lines.next(); {
		linesSinceRow++
		column, before, after := t.match(k, lines.line)
		if before == misfit {
			parted = parted || lines.line == cleared || strings.ContainsFunc(lines.line, isWordy)
			continue
		}
		// A piped Enter is not echoed, so a prompt may stand before a board's first
		// row. And a program may forget the line end after its last.
		row := printedRow{start: int32(lines.start), end: int32(lines.start + len(lines.line))}
		if before == sharedLine {
			row.start += int32(offsetOfColumn(lines.line, column))
		} else if !parted {
			row.linesApart = linesSinceRow
		}
		if after == sharedLine {
			row.end = int32(lines.start + offsetOfColumn(lines.line, column+len(t.body)))
		}
		rows = append(rows, row)
		slots.addRow(k.cells[column:], t.slots)
		linesSinceRow = 0
		parted = after == sharedLine
	}
	return rows, slots
}

func offsetOfColumn(line string, column int) int {
	for offset := range line {
		if column == 0 {
			return offset
		}
		column--
	}
	return len(line)
}

// fits reports whether a line is a row.
func (t template) fits(k *masker, line string) bool {
	_, before, _ := t.match(k, line)
	return before != misfit
}

// resemblesRow reports whether a line could be a damaged row, or one of another board: it has a
// mark that can be seen, is at least half as long as a row, and is no words and no divider.
func (t template) resemblesRow(line string) bool {
	visibleMarks := strings.TrimSpace(string(t.live) + string(t.dead))
	if !strings.ContainsAny(line, visibleMarks) || 2*utf8.RuneCountInString(line) < len(t.body) {
		return false
	}
	// With the marks 1 and 0, a heading may be made of marks too.
	isStepNumber := len(line) <= len("10") && isDigits(line)
	return !hasWord(line) && !isDivider(line) && !isStepNumber
}

// isDivider is true of a line such as "*****".
func isDivider(line string) bool {
	line = strings.TrimSpace(line)
	first, _ := utf8.DecodeRuneInString(line)
	return strings.Trim(line, string(first)) == ""
}

// Boards.

// A rowGroup is rows that stand one under another, from the first up to but not including the end.
type rowGroup struct{ first, end int }

func (b rowGroup) height() int { return b.end - b.first }

// groupRows joins rows that are the commonest number of lines apart, since some
// programs put a divider or an empty line under each.
func groupRows(rows []printedRow) []rowGroup {
	distances := map[int32]int{}
	for _, row := range rows {
		if row.linesApart > 0 {
			distances[row.linesApart]++
		}
	}
	usual := commonestOr(1, distances)
	var groups []rowGroup
	for i, row := range rows {
		if row.linesApart != usual {
			groups = append(groups, rowGroup{first: i})
		}
		groups[len(groups)-1].end = i + 1
	}
	return groups
}

// printedBoards is the boards of one size that a screen shows.
type printedBoards struct {
	template
	screen  string
	grids   packedBoards // the boards as printed, with any gaps that are blanks and any border
	places  []textRange  // where each stands in the screen
	layouts []layout     // the likeliest first

	sized bool // The size was known beforehand.

	// Finding them took a guess, such as where one board ends and the next
	// begins. If they seem to follow no rule, the guess may be why.
	uncertain bool

	// The rows have lost the blanks at their ends, and nothing says how many. The boards
	// are a cell wider than the longest, so what is right here is right at any width.
	isTrimmed bool
}

// A textRange is the text from one offset up to another.
type textRange struct{ start, end int }

func (p *printedBoards) count() int { return len(p.places) }

// textAbove returns what stands between board i and the one before it. For i one
// past the last board, that is the rest of the screen.
func (p *printedBoards) textAbove(i int) textRange {
	text := textRange{start: 0, end: len(p.screen)}
	if i > 0 {
		text.start = p.places[i-1].end
	}
	if i < p.count() {
		text.end = p.places[i].start
	}
	return text
}

// covered is how many cells the boards have in all, with any border rows.
func (p *printedBoards) covered() int { return p.count() * p.grids.height * p.size().X }

// size is that of the boards in cells, by the likeliest layout.
func (p *printedBoards) size() image.Point { return image.Pt(p.layouts[0].width, p.layouts[0].height) }

func (p *printedBoards) changes() bool {
	for i := 1; i < p.count(); i++ {
		if !p.grids.same(0, i) {
			return true
		}
	}
	return false
}

// repeatsAPicture is true of several boards with live and dead cells, and false of their empty rows alone.
func (p *printedBoards) repeatsAPicture() bool { return p.count() > 1 && p.showsBothMarks() }

func (p *printedBoards) showsBothMarks() bool {
	return len(p.grids.columnFacts(0, p.grids.height).varying()) > 0
}

// isSlight is true of one row, or of one or two columns. Those may well be a divider or a few numbers, and no board.
func (p *printedBoards) isSlight() bool {
	return !p.sized && (p.grids.height == 1 || p.grids.width < 3)
}

// printedBoardsOn returns the boards that the rows make, for each likely height. The size is zero if it is not known.
func (t template) printedBoardsOn(screen string, size image.Point) []*printedBoards {
	const mostHeights = 3
	rows, slots := t.rowsIn(screen)
	groups := groupRows(rows)
	sized := size != image.Point{}
	heights := []int{size.Y, size.Y + 2} // The second has a border, printed in the cells' own marks.
	if !sized {
		rowsAtHeight := map[int]int{}
		for _, b := range groups {
			rowsAtHeight[b.height()] += b.height()
		}
		heights = commonest(rowsAtHeight, mostHeights)
	}
	var found []*printedBoards
	for _, height := range heights {
		grids := packedBoards{width: slots.width, height: height}
		p := &printedBoards{template: t, screen: screen, sized: sized, grids: grids}
		// Twelve rows together are two boards of six only if that height is known, or most other boards show it.
		standAlone := 0
		for _, b := range groups {
			if b.height() == height {
				standAlone++
			}
		}
		mayTouch := height == size.Y || standAlone >= max(2, len(groups)/2)
		for i, b := range groups {
			end := b.first + height*b.boards(height, mayTouch, i == len(groups)-1)
			for first := b.first; first < end; first += height {
				p.places = append(p.places, textRange{int(rows[first].start), int(rows[first+height-1].end)})
				p.grids.cells = append(p.grids.cells, slots.cells[first*slots.rowBytes():][:p.grids.boardBytes()]...)
			}
		}
		p.uncertain = 2*standAlone < p.count() // Most of the boards come of cutting a group up.
		if p.count() == 0 {
			continue
		}
		p.layouts = p.findLayouts(size)
		// No game is larger than maxSide, which bounds the memory that judging takes.
		if len(p.layouts) > 0 && max(p.size().X, p.size().Y) <= maxSide {
			found = append(found, p)
		}
	}
	return found
}

// boards says how many boards of some height a group is. Of those that touch, the very last may be cut off.
func (b rowGroup) boards(height int, mayTouch, isLast bool) int {
	comesOut := b.height()%height == 0 || (isLast && b.height() >= 2*height)
	if b.height() == height || (mayTouch && comesOut) {
		return b.height() / height
	}
	return 0
}

// outranks orders boards by what tells them from a decoration. Indentation, banners and
// dividers fit a template perfectly too, and may cover more of the screen, but they never change.
func (p *printedBoards) outranks(other *printedBoards) bool {
	if other == nil {
		return true
	}
	tests := []func(*printedBoards) bool{
		func(p *printedBoards) bool { return !p.isSlight() },
		(*printedBoards).changes,
		(*printedBoards).repeatsAPicture,
	}
	for _, passes := range tests {
		if passes(p) != passes(other) {
			return passes(p)
		}
	}
	return p.covered() > other.covered()
}

func (p *printedBoards) isConvincing() bool { return p != nil && !p.isSlight() && p.changes() }

// hasTwoVisibleMarks is true of boards that cannot have lost any cells as blanks.
func (p *printedBoards) hasTwoVisibleMarks() bool {
	if p == nil || p.dead == ' ' {
		return false
	}
	return p.grids.height > 1 && p.repeatsAPicture()
}

// findBoards returns the boards of the first run on any of the screens, or nil.
// The size is zero and the marks are empty unless they are known.
func findBoards(screens []string, size image.Point, given marks) *printedBoards {
	s := boardSearch{size: size, given: given}
	for _, screen := range screens {
		s.try(screen, swappedMarks(screen))
	}
	for _, screen := range screens {
		if !s.best.isConvincing() {
			s.try(screen, commonMarks(screen))
		}
	}
	s.tryRepairs(screens[0])
	return firstRunAmong(s.all, s.best)
}

// A boardSearch collects all that the boards of a text may be.
type boardSearch struct {
	size  image.Point
	given marks

	all  []*printedBoards
	best *printedBoards
}

// try looks for boards in some marks, or else in those that are given.
func (s *boardSearch) try(screen string, pairs []marks) {
	if s.given != (marks{}) {
		pairs = []marks{s.given}
	}
	for _, m := range pairs {
		for _, t := range templatesIn(screen, m) {
			for _, p := range t.printedBoardsOn(screen, s.size) {
				s.all = append(s.all, p)
				if p.outranks(s.best) {
					s.best = p
				}
			}
		}
	}
}

// tryRepairs looks for boards that have lost their blanks or their line breaks.
// A repair invents text, so it waits for a sign that it is needed, and is uncertain.
func (s *boardSearch) tryRepairs(screen string) {
	sized := s.size != image.Point{}
	var repair blankRepair
	if !s.best.hasTwoVisibleMarks() {
		repair = restoreBlanks(screen, s.size.X)
	}
	if repair.lengthsDiffer {
		s.drop(repair.marks) // Those rows that happen to be of one length are no boards.
	}
	unrepaired := len(s.all)
	s.try(repair.screen, []marks{repair.marks})
	for _, p := range s.all[unrepaired:] {
		p.isTrimmed = repair.needsSize && !sized
	}
	// One row of our own style big, "*** ... *** ...", would pass for a whole board of 4x3.
	const smallestFoldedSide = 4
	if min(s.size.X, s.size.Y) >= smallestFoldedSide && (s.best == nil || s.best.count() < 2) {
		for _, m := range append(commonMarks(screen), marks{'.', ' '}, s.given) {
			if repaired, ok := unfolded(screen, m, s.size); ok {
				s.try(repaired, []marks{m})
			}
		}
	}
	for _, p := range s.all[unrepaired:] {
		p.uncertain = true
	}
}

// drop forgets the boards in some marks.
func (s *boardSearch) drop(m marks) {
	s.all = slices.DeleteFunc(s.all, func(p *printedBoards) bool { return p.marks == m })
	s.best = nil
	for _, p := range s.all {
		if p.outranks(s.best) {
			s.best = p
		}
	}
}

// firstRunAmong returns the best boards, with two exceptions:
//
//	[5x5] [5x5]  Play again?  [20x20] [20x20]     the small ones end before the best begin, and are the first run
//	Old: [1/0]  New: [1/0]  [A/d] [A/d] [A/d]     more boards of one size in other marks are the game, and not a dump
//
// The result is uncertain if other boards cover more, since it might be a menu of patterns.
func firstRunAmong(all []*printedBoards, best *printedBoards) *printedBoards {
	first := best
	for _, p := range all {
		alike := p.marks == best.marks && p.screen == best.screen
		isRun := !p.isSlight() && p.count() > 1
		isEarlierRun := alike && isRun && p.places[p.count()-1].end <= first.places[0].start
		isDisplay := p.marks != best.marks && p.size() == best.size() && p.count() > max(1, best.count())
		if isEarlierRun || isDisplay {
			first = p
		}
	}
	for _, p := range all {
		if !p.isSlight() && p.covered() > first.covered() {
			first.uncertain = true
		}
	}
	return first
}

// touchesDamagedRows reports whether most boards touch a line that resembles a row and is not always the same, as
// a frame would be. If a program prints its top rows too short, what was found is only the rest, and its
// first row would be judged without its neighbors.
func (p *printedBoards) touchesDamagedRows() bool {
	above, below := map[string]int{}, map[string]int{}
	for i := range p.count() + 1 {
		text := p.textAbove(i)
		// The first and the last of these lines are what a board's own lines have left over.
		lines := strings.Split(p.screen[text.start:text.end], "\n")
		if i == p.count() {
			lines = append(lines, "") // No board follows.
		}
		if len(lines) < 3 {
			continue
		}
		if i > 0 {
			below[lines[1]]++
		}
		if i < p.count() {
			above[lines[len(lines)-2]]++
		}
	}
	for _, touching := range []map[string]int{above, below} {
		boards, different := 0, 0
		for line, times := range touching {
			if p.resemblesRow(line) {
				boards += times
				different++
			}
		}
		if 2*boards > p.count() && different > 1 {
			return true
		}
	}
	return false
}

// gridRows counts the lines that look like rows in any marks at all: those without
// a word that are as long as the line above, and those made of just two words.
func gridRows(screen string) int {
	const fewestCells = 4
	rows := 0
	lengthAbove := 0
	for lines := scanLines(screen); lines.next(); {
		length := utf8.RuneCountInString(lines.line)
		if length < fewestCells {
			continue
		}
		if hasWord(lines.line) {
			words := strings.Fields(lines.line)
			slices.Sort(words)
			if len(words) >= fewestCells && len(slices.Compact(words)) <= 2 { // "alive dead dead alive"
				rows++
			}
		} else if length == lengthAbove {
			rows++
		}
		lengthAbove = length
	}
	return rows
}

// Layouts.

// A layout says which slots of a printed board are its cells. Where a blank is a mark, that takes a guess:
//
//	"* *   *"    7 cells, or 4 with a gap after each (pitch 2), or fewer within a margin
//	"████  ██"   4 cells, each printed twice to look square (pitch 2)
type layout struct {
	left, top     int
	pitch         int // The cells of a row are this many slots apart.
	width, height int
	inverted      bool // The mark that was taken for the dead one is alive.

	doubt error
}

const (
	maxPitch  = 8
	maxMargin = 8 // how many blanks may indent a row, or pad every line, without being cells
)

// cellsBy returns the cells of some of the boards, by a layout.
func (s packedBoards) cellsBy(l layout, boards []int) packedBoards {
	seen := packedBoards{width: l.width, height: l.height}
	seen.cells = make([]byte, 0, len(boards)*seen.boardBytes())
	columns := make([]int, l.width)
	for x := range columns {
		columns[x] = l.left + x*l.pitch
	}
	asPrinted := l.width == s.width && l.height == s.height && !l.inverted
	var row []byte
	for _, i := range boards {
		if asPrinted { // Copying is much quicker than going cell by cell.
			seen.cells = append(seen.cells, s.packed(i)...)
			continue
		}
		for y := range l.height {
			row = s.row(row[:0], i, l.top+y)
			for _, x := range columns {
				row[x] ^= bit(l.inverted)
			}
			seen.addRow(row, columns)
		}
	}
	return seen
}

// columnFacts says what each column of slots does, in some rows of all the boards.
type columnFacts struct {
	top, height int
	live, dead  []byte // A column has a 1 if it ever holds that mark.
	differs     []byte // It has a 1 if it is ever unlike the column on its left.
}

func (s packedBoards) columnFacts(top, height int) columnFacts {
	found := packedBoards{width: s.width, height: 3, cells: make([]byte, 3*s.rowBytes())}
	live := found.packedRow(0, 0)
	dead := found.packedRow(0, 1)
	differs := found.packedRow(0, 2)
	for i := range s.count() {
		for y := top; y < top+height; y++ {
			var carry byte
			for x, eight := range s.packedRow(i, y) {
				live[x] |= eight
				dead[x] |= ^eight
				differs[x] |= eight ^ (eight<<1 | carry)
				carry = eight >> 7
			}
		}
	}
	return columnFacts{
		top:     top,
		height:  height,
		live:    found.row(nil, 0, 0),
		dead:    found.row(nil, 0, 1),
		differs: found.row(nil, 0, 2),
	}
}

// varying lists the columns that hold both marks.
func (facts columnFacts) varying() []int {
	var columns []int
	for x := range facts.live {
		if facts.live[x]&facts.dead[x] == 1 {
			columns = append(columns, x)
		}
	}
	return columns
}

// rowIsFixed reports whether row y is the same on every board.
func (s packedBoards) rowIsFixed(y int) bool {
	for i := range s.count() {
		if !bytes.Equal(s.packedRow(i, y), s.packedRow(0, y)) {
			return false
		}
	}
	return true
}

func (m marks) hasBlank() bool { return m.live == ' ' || m.dead == ' ' }

// holds reports whether a layout leaves out nothing that varies. The slots between
// its cells must be blanks, or else all repeat their cells to make them look square.
func (p *printedBoards) holds(facts columnFacts, l layout) bool {
	last := l.left + (l.width-1)*l.pitch
	if last >= len(facts.live) {
		return false
	}
	visible := facts.live
	if p.live == ' ' {
		visible = facts.dead
	}
	spaced := p.hasBlank()
	repeated := true
	for x := range facts.live {
		inCell := l.left <= x && x < last+l.pitch
		switch {
		case !inCell && facts.live[x]&facts.dead[x] == 1:
			return false
		case inCell && (x-l.left)%l.pitch != 0:
			spaced = spaced && visible[x] == 0
			repeated = repeated && facts.differs[x] == 0
		case inCell && x >= l.left+2*l.pitch && !p.evenlySpaced(x-2*l.pitch, l.pitch):
			return false
		}
	}
	return spaced || repeated
}

// evenlySpaced reports whether three slots, from the first on, are evenly spaced in the line.
func (t template) evenlySpaced(first, pitch int) bool {
	return t.slots[first+pitch]-t.slots[first] == t.slots[first+2*pitch]-t.slots[first+pitch]
}

func (p *printedBoards) findLayouts(size image.Point) []layout {
	if p.sized {
		return p.layoutsOfSize(size)
	}
	return p.layoutsOfAnySize()
}

// layoutsOfSize tries every offset, and first the pitch that comes closest to filling the rows.
func (p *printedBoards) layoutsOfSize(size image.Point) []layout {
	top := (p.grids.height - size.Y) / 2
	bordered := top > 0
	if bordered && !(p.grids.rowIsFixed(0) && p.grids.rowIsFixed(size.Y+1)) {
		return nil
	}
	facts := p.grids.columnFacts(top, size.Y)
	spare := func(l layout) int { return p.grids.width - l.width*l.pitch }
	var layouts []layout
	for pitch := 1; pitch <= maxPitch; pitch++ {
		for left := range maxMargin + 1 {
			l := layout{left: left, top: top, pitch: pitch, width: size.X, height: size.Y}
			mayHaveMargins := p.hasBlank() || bordered
			if (spare(l) == 0 || mayHaveMargins) && p.holds(facts, l) {
				layouts = append(layouts, l)
			}
		}
	}
	// A border is as wide as it is high.
	distance := func(n int) int { return max(n, -n) }
	slices.SortStableFunc(layouts, func(a, b layout) int {
		return cmp.Or(
			cmp.Compare(distance(spare(a)), distance(spare(b))),
			cmp.Compare(distance(a.left-top*a.pitch), distance(b.left-top*b.pitch)),
		)
	})
	return layouts
}

// layoutsOfAnySize takes the fullest stretch of evenly spaced slots that holds all that
// varies. Gaps are likelier than columns that never live, so wide pitches go first.
func (p *printedBoards) layoutsOfAnySize() []layout {
	facts := p.grids.columnFacts(0, p.grids.height)
	first := 0
	last := p.grids.width - 1
	if inner, left, right, ok := p.frameOfLiveMarks(); ok {
		facts = inner
		first = left + 1
		last = right - 1
	}
	varying := facts.varying()
	var layouts, unproven []layout
	for pitch := maxPitch; pitch > 1; pitch-- {
		l := p.fullestLayout(facts, pitch, first, last)
		if !p.holds(facts, l) {
			continue
		}
		if showsPitch(varying, pitch) {
			layouts = append(layouts, l)
			break
		}
		l.doubt = fmt.Errorf("too few cells live to show how wide one is; pass -size %dx%d if that is the size",
			l.width, l.height)
		unproven = append(unproven, l)
	}
	if l := p.fullestLayout(facts, 1, first, last); p.holds(facts, l) {
		layouts = append(layouts, l)
	}
	if len(layouts) == 0 {
		return nil
	}
	return slices.Concat(layouts, p.croppedLayouts(layouts[0], varying), unproven)
}

// showsPitch reports whether enough columns vary to tell that the cells are so far apart. A lone block
// "**" must not pass for one cell that is printed twice, which would die.
func showsPitch(varying []int, pitch int) bool {
	if len(varying) < 2 {
		return false
	}
	isPrintedTwice := varying[1] == varying[0]+1
	if isPrintedTwice {
		return len(varying) >= 3*pitch
	}
	return true
}

// frameOfLiveMarks finds a frame that is printed in the live mark, and would otherwise be cells that
// wrongly survive. It returns the facts of the rows inside, and the columns of the frame's two sides.
//
//	#####
//	#.#.#
//	#####
//
// A still life may look the same, so it takes boards that change inside it.
func (p *printedBoards) frameOfLiveMarks() (inner columnFacts, left, right int, ok bool) {
	bottom := p.grids.height - 1
	if !p.changes() {
		return columnFacts{}, 0, 0, false
	}
	inner = p.grids.columnFacts(1, bottom-1)
	left = bytes.IndexByte(inner.live, 1)
	right = bytes.LastIndexByte(inner.live, 1)
	hasSides := left < right && inner.dead[left] == 0 && inner.dead[right] == 0
	hasTopAndBottom := p.grids.rowIsFixed(0) && p.grids.rowIsFixed(bottom)
	return inner, left, right, hasSides && hasTopAndBottom
}

// fullestLayout grows a layout from the first column that varies, as far as the slots from first to last
// stay evenly spaced. So the sides of ".  # . .  ." are left out, which stand further off than cells do.
func (p *printedBoards) fullestLayout(facts columnFacts, pitch, first, last int) layout {
	left := first
	if varying := facts.varying(); len(varying) > 0 {
		left = varying[0]
	}
	right := left
	for right+pitch <= last && (right == left || p.evenlySpaced(right-pitch, pitch)) {
		right += pitch
	}
	for left-pitch >= first && (right == left || p.evenlySpaced(left-pitch, pitch)) {
		left -= pitch
	}
	return layout{left: left, top: facts.top, pitch: pitch, width: (right-left)/pitch + 1, height: facts.height}
}

// croppedLayouts leave out the outermost rows and columns that never change. They may be an indent, or a
// border of dead cells around the real board, where a birth would be due. But a program that wrongly skips its
// edge cells prints the same, so these layouts have a doubt.
func (p *printedBoards) croppedLayouts(whole layout, varying []int) []layout {
	if len(varying) == 0 {
		return nil
	}
	fixedLeft := (varying[0] - whole.left) / whole.pitch
	fixedRight := whole.width - 1 - (varying[len(varying)-1]-whole.left)/whole.pitch
	var above, below int
	if p.grids.rowIsFixed(whole.top) {
		above = 1
	}
	if p.grids.rowIsFixed(whole.top + whole.height - 1) {
		below = 1
	}
	widest := 1
	if p.hasBlank() {
		widest = whole.width // Lines may be padded to the width of a terminal.
	}
	var layouts []layout
	crop := func(left, right, above, below int) {
		l := whole
		l.left += left * l.pitch
		l.width -= left + right
		l.top += above
		l.height -= above + below
		if l == whole || l.height < 1 {
			return
		}
		l.doubt = fmt.Errorf("the outermost cells are never alive, or always, and without them the run is right; "+
			"pass -size %dx%d if they are a margin", l.width, l.height)
		layouts = append(layouts, l)
	}
	crop(min(fixedLeft, widest), min(fixedRight, widest), 0, 0)
	crop(0, 0, above, below)
	crop(min(fixedLeft, 1), min(fixedRight, 1), above, below)
	return layouts
}

// Repairs, for boards that have lost their blanks or their line breaks.

// rowsOfOneMark returns the character that most often has lines to itself among blanks.
func rowsOfOneMark(screen string) (live rune, ok bool) {
	times := map[rune]int{}
	// The limit only saves time on a long screen.
	for lines := scanLines(screen); lines.next() && lines.start <= maxHead; {
		if found := marksIn(lines.line, 2); len(found) == 1 && !isDividerAmongBlanks(lines.line) {
			times[found[0]]++
		}
	}
	live, _ = pair(commonest(times, 1))
	return live, live != 0
}

// isDividerAmongBlanks is isDivider, but lets a few live marks pass for a row, such as a block's or a blinker's.
func isDividerAmongBlanks(line string) bool {
	const usualLiveMarks, mostInARow = "*#@OoXx█■", 4
	text := strings.TrimSpace(line)
	mayBeARow := strings.ContainsAny(text, usualLiveMarks) && utf8.RuneCountInString(text) <= mostInARow
	return isDivider(line) && !mayBeARow
}

// A blankRepair is a screen whose rows have been given back their dead cells.
type blankRepair struct {
	screen string
	marks  marks

	// If every row was trimmed, the longest may be short too, and only the size can say by how much.
	needsSize     bool
	lengthsDiffer bool // They were trimmed to different lengths.
}

// restoreBlanks repairs rows of a mark among blanks, which fit no template once their lengths differ:
//
//	"* *"   become   "* *  "
//	"*"              "*    "
//
// The width is 0 if it is not known. If there is nothing that it can repair, the screen it returns is empty.
func restoreBlanks(screen string, width int) blankRepair {
	live, ok := rowsOfOneMark(screen)
	if !ok {
		return blankRepair{}
	}
	lines := strings.Split(screen, "\n")
	whole := lines[:len(lines)-1] // What the last line lacks is cut off, and not blank.
	isRow := func(line string) bool { return strings.Trim(line, string(live)+" ") == "" }
	shortest := math.MaxInt
	longest := 0
	trimmed := true
	for _, line := range whole {
		if isRow(line) && !isDividerAmongBlanks(line) {
			shortest = min(shortest, utf8.RuneCountInString(line))
			longest = max(longest, utf8.RuneCountInString(line))
			trimmed = trimmed && !strings.HasSuffix(line, " ")
		}
	}
	switch pitch := pitchAmongBlanks(screen, live); {
	case trimmed && width == 0:
		padRows(whole, isRow, longest+pitch)
	case trimmed:
		padRows(whole, isRow, max(longest, width*pitch))
	case !padStrippedBoards(whole, isRow, longest):
		return blankRepair{}
	}
	return blankRepair{
		screen:        strings.Join(lines, "\n"),
		marks:         marks{live, ' '},
		needsSize:     trimmed,
		lengthsDiffer: trimmed && shortest < longest,
	}
}

// pitchAmongBlanks is 2 if a blank follows each cell, so that no two live marks touch.
func pitchAmongBlanks(screen string, live rune) int {
	if strings.Contains(screen, string(live)+string(live)) {
		return 1
	}
	return 2
}

func blanksFor(line string, width int) string {
	return strings.Repeat(" ", max(0, width-utf8.RuneCountInString(line)))
}

// padRows is for a program that trims each row.
func padRows(lines []string, isRow func(string) bool, width int) {
	for i, line := range lines {
		if isRow(line) {
			lines[i] += blanksFor(line, width)
		}
	}
}

// padStrippedBoards is for a program that trims each board as a whole, which
// shortens its first and last row. It fails if any board has a blank at either end.
func padStrippedBoards(lines []string, isRow func(string) bool, width int) bool {
	inBoard := func(i int) bool {
		exists := 0 <= i && i < len(lines)
		return exists && lines[i] != "" && isRow(lines[i])
	}
	for i, line := range lines {
		switch {
		case !inBoard(i) || inBoard(i-1) == inBoard(i+1):
		case inBoard(i+1) && !strings.HasPrefix(line, " "):
			lines[i] = blanksFor(line, width) + line
		case inBoard(i-1) && !strings.HasSuffix(line, " "):
			lines[i] = line + blanksFor(line, width)
		case i < len(lines)-1: // The last board may be cut off.
			return false
		}
	}
	return true
}

// unfolded gives each row a line of its own, where a program prints whole boards without a line
// break and leaves it to a terminal of 80 columns to fold them. It reports whether there were any.
func unfolded(screen string, m marks, size image.Point) (string, bool) {
	rowLength := size.X
	if m.dead == ' ' {
		rowLength *= pitchAmongBlanks(screen, m.live)
	}
	boardLength := rowLength * size.Y
	isMark := func(r rune) bool { return r == m.live || r == m.dead || r == ' ' }

	var repaired strings.Builder
	copied := 0
	for end := 0; end < len(screen); {
		skipped := strings.IndexFunc(screen[end:], isMark)
		if skipped < 0 {
			break
		}
		start := end + skipped
		end = len(screen) - len(strings.TrimLeftFunc(screen[start:], isMark))
		if end-start < boardLength {
			continue
		}
		cells := wholeBoards(screen[start:end], m, boardLength, end == len(screen))
		if len(cells) == 0 {
			continue
		}
		repaired.WriteString(screen[copied:start] + addedBreak)
		for ; len(cells) >= rowLength; cells = cells[rowLength:] {
			repaired.WriteString(string(cells[:rowLength]) + addedBreak)
		}
		copied = end
	}
	return repaired.String() + screen[copied:], copied > 0
}

// wholeBoards returns the cells in a stretch of marks and blanks, or nil if they do not come out
// as boards. A few marks too many at the start are the end of a prompt, such as "More...".
func wholeBoards(stretch string, m marks, boardLength int, mayBeCutOff bool) []rune {
	if !m.hasBlank() {
		stretch = strings.ReplaceAll(stretch, " ", "")
	}
	cells := []rune(stretch)
	if extra := len(cells) % boardLength; extra <= mostMarksInAPrompt && (len(cells) < 2*boardLength || !mayBeCutOff) {
		return cells[extra:]
	}
	if mayBeCutOff {
		return cells
	}
	return nil
}
