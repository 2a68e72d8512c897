package main

// Pattern files, in and out. In order: starting a game from one, telling the
// formats apart, RLE, Life 1.05 and 1.06, drawings and grids, and writing.

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"embed"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxPatternBytes = 1 << 30
	maxHeadBytes    = 16 << 20  // what is held while the format is unknown
	maxIdleLines    = 1_000_000 // blank or comments, so that an endless supply of them ends soon
	defaultMargin   = 32        // added to a side of a pattern too large for the textbook's board
)

var (
	errPatternSize = fmt.Errorf("the pattern is larger than the largest board, %dx%d", maxSide, maxSide)
	errPlaneSize   = fmt.Errorf("%w, and than the endless plane: 100,000 blocks of 64x64, within 1,000,000,000 cells of the middle", errPatternSize)
)

// A pattern is what a file says.
type pattern struct {
	cells, colorB *board
	box           image.Rectangle // its extent, dead margins included

	rule     string // as written, or ""
	ruleLine int
	whole    bool         // the box is the board
	endless  bool         // it was saved from the endless plane
	corner   *image.Point // where it asks for its top left cell, measured from the board's middle

	oversize, colored error // where it outgrew the largest board, and where it has its first B
	note              string
}

func newPattern() *pattern { return &pattern{cells: newBoard(0, 0), colorB: newBoard(0, 0)} }

// cover grows the box to hold some cells of a row, before they are added.
func (p *pattern) cover(x, y int64, n, line int) error {
	left, top, right, bottom := x, y, x+int64(n), y+1
	if !p.box.Empty() {
		left, top = min(left, int64(p.box.Min.X)), min(top, int64(p.box.Min.Y))
		right, bottom = max(right, int64(p.box.Max.X)), max(bottom, int64(p.box.Max.Y))
	}
	side := max(right-left, bottom-top)
	if side > 2*maxReach+1 || max(-left, -top, right, bottom) > 2*maxReach+1 || len(p.cells.patches) > maxPatches {
		return errPlaneSize
	}
	if side > maxSide && p.oversize == nil {
		p.oversize = atLine(line, fmt.Errorf("%w; -edges none has room for it", errPatternSize))
	}
	p.box = image.Rect(int(left), int(top), int(right), int(bottom))
	return nil
}

// startPattern reads a file, a built-in pattern or, for "-", standard input.
// The console that it returns reads what follows the pattern.
func startPattern(c *console, name string, given settings, m marks) (*game, *console, error) {
	var (
		p   = newPattern()
		g   *game
		err error
	)
	start := func(failed error) (err error) {
		// A rule that is refused is the likely cause of any fault in the cells.
		s, err := p.settings(given)
		if err = cmp.Or(err, failed); err == nil {
			g, err = p.place(s)
		}
		return err
	}
	if name == "-" {
		name = "standard input"
		c, err = p.readTyped(c, m)
		err = start(err)
	} else {
		err = c.slowly("reading "+name, func() error { return start(p.load(name, m)) })
	}
	if err != nil {
		return nil, c, fmt.Errorf("%s: %w", name, err)
	}
	if p.note != "" {
		c.note("note: %s: %s", name, p.note)
	}
	noteOutOfReach(c, g.rule)
	return g, c, nil
}

func (p *pattern) readTyped(c *console, m marks) (*console, error) {
	if c.interactive {
		fmt.Fprintln(c.stderr, "Draw the pattern with * for a live cell and . or a space for a dead one, or")
		fmt.Fprintln(c.stderr, "paste a pattern file. Finish with a line that says end.")
	}
	source, err := unpacked(c.source)
	if err != nil {
		return c, err
	}
	in := cleanText(source)
	return c.readingFrom(in), p.read(atMost(untilEnd(in), maxPatternBytes), m)
}

// untilEnd reads up to a line "end", and never waits for more than the line at hand.
func untilEnd(in *bufio.Reader) io.Reader {
	var (
		pending []byte
		midLine bool
	)
	return untilError(readerFunc(func(p []byte) (int, error) {
		if len(pending) == 0 {
			// Lines that cannot be "end" pass in bulk.
			waiting, _ := in.Peek(min(in.Buffered(), 1<<12))
			if !midLine && bytes.IndexByte(waiting, 'n') < 0 && bytes.IndexByte(waiting, 'N') < 0 {
				pending = waiting[:bytes.LastIndexByte(waiting, '\n')+1]
				in.Discard(len(pending))
			}
		}
		if len(pending) == 0 {
			line, err := in.ReadSlice('\n')
			if len(line) == 0 {
				return 0, err
			} else if !midLine && bytes.EqualFold(bytes.TrimFunc(line, isBlank), []byte("end")) {
				return 0, io.EOF
			}
			pending, midLine = line, err == bufio.ErrBufferFull
		}
		n := copy(p, pending)
		pending = pending[n:]
		return n, nil
	}))
}

// load reads the file or, failing that, the built-in pattern of that name.
func (p *pattern) load(name string, m marks) error {
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		for _, b := range builtins() {
			if strings.EqualFold(b.name, name) {
				return p.read(strings.NewReader(b.text), marks{})
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return errors.New("no such file or built-in pattern (life -list names those)")
		}
	}
	return readFile(name, maxPatternBytes, func(r io.Reader) error {
		r, err := unpacked(r)
		if err != nil {
			return err
		}
		return p.read(cleanText(atMost(r, maxPatternBytes)), m)
	})
}

// ownPattern returns a pattern that this program wrote, on a board of just its box.
func ownPattern(text string) *board {
	p := newPattern()
	p.read(strings.NewReader(text), marks{})
	return p.cells.moved(p.box.Min.Mul(-1), p.box.Dx(), p.box.Dy())
}

// unpacked undoes gzip, if r has it.
func unpacked(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(untilError(r))
	if !hasPrefix(in, "\x1f\x8b") {
		return in, nil
	}
	damaged := func(err error) error {
		if err == nil || err == io.EOF {
			return err
		}
		return fmt.Errorf("unpacking: %w", err)
	}
	unzipped, err := gzip.NewReader(in)
	return readerFunc(func(p []byte) (int, error) {
		n, err := unzipped.Read(p)
		return n, damaged(err)
	}), damaged(err)
}

// settings lays the given ones over the file's. What they replace need not be
// supported, except that cells with more states would lose their meaning.
func (p *pattern) settings(given settings) (settings, error) {
	var (
		s   settings
		err error
	)
	if p.whole {
		s = settings{width: p.box.Dx(), height: p.box.Dy(), known: sizeTopic}
	}
	if p.rule != "" {
		name, grid, hasGrid := splitRule(p.rule)
		s.known |= ruleTopic | shapeTopic
		if s.rule, err = parseRuleName(name); given.knows(ruleTopic) && !errors.As(err, new(errStates)) {
			err = nil
		}
		if err == nil && hasGrid {
			if err = s.setGrid(grid); given.knows(sizeTopic|edgesTopic) || given.rule.edges == noEdges {
				err = nil
			}
		}
	}
	if err != nil {
		return s, atLine(p.ruleLine, fmt.Errorf("rule %q: %w", shorten(p.rule), err))
	}
	if p.endless && !s.knows(edgesTopic) {
		s.rule.edges, s.known = noEdges, s.known|edgesTopic
	}
	return given.over(s).over(textbook()), nil
}

// place starts a game with the pattern in the middle of the board, or where it asks to be.
func (p *pattern) place(s settings) (*game, error) {
	size, bounded := p.box.Size(), s.rule.edges != noEdges
	if !s.knows(sizeTopic) && bounded {
		roomy := func(usual, needed int) int {
			if needed <= usual {
				return usual
			}
			return min(needed, maxSide-defaultMargin) + defaultMargin
		}
		s.width, s.height = roomy(s.width, size.X), roomy(s.height, size.Y)
	}
	switch err := s.check(); {
	case p.colored != nil && !s.rule.twoColors:
		return nil, p.colored
	case bounded && p.oversize != nil:
		return nil, p.oversize
	case bounded && (size.X > s.width || size.Y > s.height):
		return nil, fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board", size.X, size.Y, s.width, s.height)
	case err != nil:
		return nil, err
	}
	b := newBoard(s.width, s.height)
	room, corner := b.area(), b.middle().Sub(size.Div(2))
	if !bounded {
		room = b.plane()
	}
	if p.corner != nil && !p.box.Empty() {
		room = room.Sub(b.middle())
		switch at := *p.corner; {
		case at.In(room) && size.X <= room.Max.X-at.X && size.Y <= room.Max.Y-at.Y:
			corner = at.Add(b.middle())
		case !bounded:
			return nil, fmt.Errorf("at Pos=%d,%d, %w", at.X, at.Y, errTooFar)
		case !p.endless: // whose position was never meant for a board
			return nil, fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board at Pos=%d,%d", size.X, size.Y, s.width, s.height, at.X, at.Y)
		}
	}
	by := corner.Sub(p.box.Min)
	return newGame(p.cells.moved(by, s.width, s.height), p.colorB.moved(by, s.width, s.height), s.rule), nil
}

//go:embed examples/patterns/*.cells
var builtinFiles embed.FS

type builtin struct{ name, text string }

func builtins() []builtin {
	const folder = "examples/patterns/"
	var all []builtin
	entries, _ := builtinFiles.ReadDir(strings.TrimSuffix(folder, "/")) // embedded, so they are there
	for _, entry := range entries {
		text, _ := builtinFiles.ReadFile(folder + entry.Name())
		all = append(all, builtin{strings.TrimSuffix(entry.Name(), ".cells"), string(text)})
	}
	return all
}

// listBuiltins prints each name with the second line of its file.
func listBuiltins(c *console) error {
	for _, b := range builtins() {
		fmt.Fprintf(c.out, "%-15s %s\n", b.name, strings.Trim(strings.Split(b.text, "\n")[1], "!\r"))
	}
	return nil
}

// Telling the formats apart.

var (
	headerStart = lazy(`^[xX][\s\xa0]*=`)
	rleHeader   = lazy(`^(?i)x[\s\xa0]*=[\s\xa0]*(\d+)[\s\xa0,]*y[\s\xa0]*=[\s\xa0]*(\d+)[\s\xa0,]*(?:rule[\s\xa0]*=(.*))?$`)
	rlePosition = lazy(`Pos\s*=\s*([-+]?\d+)\s*,\s*([-+]?\d+)(?:\s|$)`)
	lifeHeader  = lazy(`^#(?i:life)\s*(\d\.\d+)`)
	blockStart  = lazy(`^#[Pp]\s+[-+]?\d+\s+[-+]?\d+$`)
)

// A head is the start of a file, which is held until a header names the format,
// or else until it is clear that there is none.
type head struct {
	text      []byte
	cut       bool   // more follows
	textLines int    // that are neither blank nor comments
	bodyStart int    // the offset of the first of those
	blocks    bool   // it has a #P line
	position  string // Golly's #CXRLE comment
	badHeader error
}

// read fills in p from clean text in any format. After an error, p still holds the rule.
func (p *pattern) read(r io.Reader, m marks) error {
	var h head
	in := bufio.NewReaderSize(r, maxAnswer)
	for line, err := 1, error(nil); err != io.EOF && !h.cut; line++ {
		start := len(h.text)
		for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull && !h.cut; h.cut = len(h.text) > maxHeadBytes {
			var piece []byte
			piece, err = in.ReadSlice('\n')
			h.text = append(h.text, piece...)
		}
		if err != nil && err != io.EOF && err != bufio.ErrBufferFull {
			return err
		}
		text := bytes.TrimFunc(h.text[start:], isBlank)
		switch {
		case len(text) == 0:
		case text[0] == '#' && h.textLines == 0 && lifeHeader().Match(text):
			return p.readLifeFile(in, line, string(lifeHeader().FindSubmatch(text)[1]), false)
		case bytes.HasPrefix(text, []byte("[M2]")) && h.textLines == 0:
			return errors.New("the macrocell format is not supported; save the pattern as RLE")
		case bytes.HasPrefix(text, []byte("#MCell")) && h.textLines == 0:
			return errors.New("the MCell format is not supported; save the pattern as RLE")
		case bytes.HasPrefix(text, []byte("PK\x03\x04")) && h.textLines == 0:
			return errors.New("zip archives are not supported; unpack the pattern first")
		case isComment(text):
			p.readComment(&h, string(text), line)
		case text[0]|0x20 == 'x' && bytes.IndexByte(text, '=') > 0 && headerStart().Match(text):
			if header := rleHeader().FindStringSubmatch(string(text)); header != nil {
				return p.readRLE(in, line, header, h.position)
			} else if h.badHeader == nil { // unless a good one follows
				h.badHeader = atLine(line, fmt.Errorf("%q is not a header such as x = 3, y = 3, rule = B3/S23", shorten(string(text))))
			}
		default:
			if h.textLines++; h.textLines == 1 {
				h.bodyStart = start
			}
		}
	}
	if h.badHeader != nil {
		return h.badHeader
	}
	return p.readWithoutHeader(&h, in, m)
}

// isComment takes a trimmed line. One that starts with #2A( is an array, as Lisp prints it.
func isComment[T string | []byte](text T) bool {
	return len(text) > 0 && (text[0] == '#' || text[0] == '!') && string(text[:min(len(text), 4)]) != "#2A("
}

// readComment takes note of the few comments that mean something.
func (p *pattern) readComment(h *head, text string, line int) {
	switch {
	case strings.HasPrefix(text, "#CXRLE") && strings.Contains(text, "Pos"):
		h.position = text
	case text == planeComment:
		p.endless = true
	case strings.HasPrefix(text, "#P") || strings.HasPrefix(text, "#p"):
		h.blocks = h.blocks || blockStart().MatchString(text)
	case (strings.HasPrefix(text, "#r") || strings.HasPrefix(text, "#R")) && looksLikeRule(text[2:]):
		p.rule, p.ruleLine = strings.TrimSpace(text[2:]), line
	}
}

// readWithoutHeader tries RLE first, then blocks, and then a drawing or a grid.
func (p *pattern) readWithoutHeader(h *head, in *bufio.Reader, m marks) error {
	body := h.text[h.bodyStart:]
	trial := *p
	trial.cells, trial.colorB = newBoard(0, 0), newBoard(0, 0)
	r := &rleReader{pattern: &trial, line: 1 + bytes.Count(h.text[:h.bodyStart], []byte("\n"))}
	err := r.read(body)
	// Rows of o and . are sound RLE too, so it takes a sign that RLE was meant.
	meant := h.textLines == 1 && (r.ended || r.counts) || (r.ended || r.y > 0) && r.counts
	if meant = meant && m == (marks{}); meant && err == nil && (r.ended || r.anyAlive()) {
		*p = trial
		r.pattern = p
		return r.finish(in)
	}
	if h.blocks {
		return p.readLifeFile(bufio.NewReaderSize(io.MultiReader(bytes.NewReader(h.text), in), maxAnswer), 0, "1.05", true)
	}
	failed := p.readGrid(h, in, m)
	if failed != nil && err != nil && h.textLines > 0 && bytes.ContainsRune(body, '$') && !errors.Is(failed, errPatternSize) {
		return err
	}
	return failed
}

// unexpected is the refusal of the character that text starts with.
func unexpected(text string, column int, where string) error {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size == 1 {
		return fmt.Errorf("unexpected byte %#x at column %d, %s", text[0], column+1, where)
	}
	return fmt.Errorf("unexpected %q at column %d, %s", r, column+1, where)
}

// Run-length encoding, the usual format for Life: in bo$2bo$3o! a b is a dead
// cell, o a live one, $ the end of a row, and a number repeats what follows it.

// An rleReader reads the body, in pieces of any length.
type rleReader struct {
	*pattern
	history bool // the rule is LifeHistory, which has more letters for dead and alive

	x, y     int64
	count    int64 // the digits read since the last letter
	counted  bool
	previous rune

	// The live cells of row y wait here, from the word at column left on.
	left  int64
	words [rleWords + 1]uint64

	line, column  int
	hasText       bool // this line has, besides blanks
	comment       bool // this line is one
	ended, counts bool // it has met the !; it has met a digit, b or $
}

const rleWords = 64

func (p *pattern) readRLE(in io.Reader, line int, header []string, position string) error {
	if rule := strings.TrimSpace(header[3]); rule != "" {
		p.rule, p.ruleLine = rule, line
	}
	name, _, hasGrid := splitRule(p.rule)
	if (hasGrid || p.endless) && position != "" {
		m := rlePosition().FindStringSubmatch(position)
		if m == nil {
			return atLine(line, fmt.Errorf("%q above this header has no position such as Pos=-3,5", shorten(position)))
		}
		left, _ := wholeNumber(m[1])
		top, _ := wholeNumber(m[2])
		p.corner = &image.Point{left, top}
	}
	width, _ := wholeNumber(header[1])
	height, _ := wholeNumber(header[2])
	if width > 0 && height > 0 {
		if err := cmp.Or(p.cover(0, 0, width, line), p.cover(0, int64(height)-1, width, line)); err != nil {
			return atLine(line, fmt.Errorf("x = %s, y = %s: %w", shorten(header[1]), shorten(header[2]), err))
		}
	}
	r := &rleReader{pattern: p, history: name == "LIFEHISTORY", line: line + 1}
	return r.finish(in)
}

// finish reads to the end of in, even past the !, so that a damaged archive shows.
func (r *rleReader) finish(in io.Reader) error {
	buffer, held := make([]byte, maxAnswer), 0
	for {
		n, failed := io.ReadAtLeast(in, buffer[held:], 1)
		whole := held + n
		for i := max(0, whole-utf8.UTFMax); i < whole && failed == nil; i++ { // keep half a character for later
			if utf8.RuneStart(buffer[i]) && !utf8.FullRune(buffer[i:whole]) {
				whole = i
			}
		}
		if err := r.read(buffer[:whole]); err != nil {
			return err
		}
		held = copy(buffer, buffer[whole:held+n])
		if failed == io.EOF {
			break
		} else if failed != nil {
			return failed
		}
	}
	if r.counted {
		return atLine(r.line, errors.New("the pattern ends in a count with nothing to repeat; is it cut off?"))
	} else if !r.ended {
		r.note = "the RLE has no ! at its end, so the file may be cut off"
	}
	return atLine(r.line, r.flush())
}

func (r *rleReader) read(text []byte) error {
	for len(text) > 0 && !r.ended {
		size := 1
		switch c := text[0]; {
		case c == '\n':
			r.line, r.column, r.hasText, r.comment, r.previous = r.line+1, -1, false, false, 0
		case c == ' ' || r.comment:
		case c == '#' && !r.hasText:
			r.comment = true
		default:
			if size = r.readShortRuns(text); size > 0 {
				break
			}
			var mark rune
			mark, size = utf8.DecodeRune(text)
			if err := r.readMark(mark, text[:size]); err != nil {
				return atLine(r.line, err)
			}
		}
		text, r.column = text[size:], r.column+size
	}
	return nil
}

// readShortRuns is readMark made quick, for what nearly all of a large file is:
// b and o with a count of one digit or none. It returns how much of text it read.
func (r *rleReader) readShortRuns(text []byte) int {
	if r.counted || !r.counts {
		return 0
	}
	x, i := uint64(r.x-r.left), 0
	for i+1 < len(text) && x < rleWords*64 {
		// In a soup, which mark comes next is a coin toss, so this computes
		// where it could branch: the processor would guess wrong half the time.
		more, digits := uint64(text[i]-'1'), 0 // than one cell
		if more < 9 {
			digits = 1
		}
		n, mark := 1+more*uint64(digits), text[i+digits]
		if (1|1<<('o'-'b'))>>(mark-'b')&1 == 0 {
			break
		}
		alive := uint64(mark & 1) // o is odd, and b even
		run := alive<<(n%64) - alive
		r.words[x/64] |= run << (x % 64)
		r.words[x/64+1] |= run >> 1 >> (63 - x%64)
		x, i = x+n, i+digits+1
	}
	if i > 0 {
		r.x, r.hasText, r.previous = r.left+int64(x), true, 'b'
	}
	return i
}

func (r *rleReader) readMark(mark rune, text []byte) error {
	refuse := func(why string) error { return unexpected(string(text), r.column, why) }
	previous := r.previous
	if r.previous = mark; isBlank(mark) {
		return nil
	}
	isDigit := '0' <= mark && mark <= '9'
	r.hasText, r.counts = true, r.counts || isDigit || mark == 'b' || mark == '$'
	switch {
	case isDigit:
		if r.count, r.counted = 10*r.count+int64(mark-'0'), true; r.count > 2*maxReach+1 {
			return errPlaneSize
		}
		return nil
	case r.counted && (r.count == 0 || mark == '!'):
		return refuse(fmt.Sprint("after the count ", r.count))
	}
	n := max(r.count, 1)
	r.count, r.counted = 0, false
	switch {
	case mark == '$':
		err := r.flush()
		r.x, r.left, r.y = 0, 0, min(r.y+n, huge) // empty rows at the end do no harm
		return err
	case mark == '!':
		r.ended = true
		return nil
	case 'A' <= mark && mark <= 'X' && 'p' <= previous && previous <= 'y':
		return refuse(fmt.Sprintf("as %c%c is a state beyond the two supported", previous, mark))
	case mark == 'b' || mark == '.' || r.history && (mark == 'B' || mark == 'D'):
		return r.addRun(n, false, false)
	case mark == 'o' || mark == 'A' || 'p' <= mark && mark <= 'y' || r.history && (mark == 'C' || mark == 'E'):
		return r.addRun(n, true, false)
	case mark == 'B':
		if r.colored == nil {
			r.colored = atLine(r.line, refuse("which only the rule Immigration has, as its second color"))
		}
		return r.addRun(n, true, true)
	case r.history && mark == 'F':
		return refuse("as LifeHistory's walls are not supported")
	}
	return refuse("where two-state RLE has b, o, $, ! or a count")
}

func (r *rleReader) addRun(n int64, alive, colorB bool) error {
	end := r.x + n
	for r.x < end {
		part := end - r.x
		if alive {
			part = min(part, 64-r.x%64)
		}
		if cells := lowBits(int(part)) << (r.x % 64); alive && r.x-r.left < rleWords*64 {
			if r.words[(r.x-r.left)/64] |= cells; colorB && r.x < 2*maxReach && r.y < 2*maxReach {
				r.colorB.add(int(r.x&^63), int(r.y), cells)
			}
		} else if alive {
			part = 0
		}
		if r.x += part; r.x-r.left >= rleWords*64 {
			if err := r.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush moves the waiting cells to the pattern.
func (r *rleReader) flush() error {
	if r.x == 0 {
		return nil
	}
	if err := cmp.Or(r.cover(0, 0, 1, r.line), r.cover(r.x-1, r.y, 1, r.line)); err != nil {
		return err
	}
	for i := range min(int64(len(r.words)), (r.x-r.left+63)/64) {
		r.cells.add(int(r.left+64*i), int(r.y), r.words[i])
		r.words[i] = 0
	}
	r.left = r.x &^ 63
	return nil
}

func (r *rleReader) anyAlive() bool { return len(r.cells.patches) > 0 || liveIn(r.words[:]) > 0 }

// eachTextLine visits the lines of in that are not empty, numbered from the one
// after line. A comment may be of any length, and is then cut short.
func eachTextLine(in *bufio.Reader, line int, visit func(text string, line int) error) error {
	var long []byte
	for idle := 0; ; {
		if idle > maxIdleLines {
			return atLine(line, errors.New("over a million lines in a row hold no cells"))
		}
		piece, err := in.ReadSlice('\n')
		if err == bufio.ErrBufferFull || long != nil {
			if len(long) < maxLine {
				long = append(long, piece...)
			} else if !isComment(bytes.TrimFunc(long, isBlank)) {
				return atLine(line+1, errors.New("the line is too long to be a row of any board"))
			}
			if err == bufio.ErrBufferFull {
				continue
			}
			piece, long = long, nil
		}
		if err != nil && err != io.EOF {
			return err
		}
		if text := bytes.TrimSpace(piece); len(text) > 0 && !isComment(text) {
			idle = 0
		}
		if piece, line, idle = bytes.TrimSuffix(piece, []byte("\n")), line+1, idle+1; len(piece) > 0 {
			if err := visit(string(piece), line); err != nil {
				return atLine(line, err)
			}
		}
		if err == io.EOF {
			return nil
		}
	}
}

// readLifeFile reads Life 1.05, with blocks of . and * each placed by #P x y, or
// Life 1.06, with one x y for each live cell. Without its #Life line, the first
// may have a drawing's marks and comments.
func (p *pattern) readLifeFile(in *bufio.Reader, line int, version string, loose bool) error {
	if version != "1.05" && version != "1.06" {
		return atLine(line, fmt.Errorf("the format Life %s is not supported, only 1.05 and 1.06", shorten(version)))
	}
	var (
		origin *[2]int64 // the first position: only distances from it matter
		x, y   int64     // where the next row starts
		row    []byte
	)
	moveTo := func(text string) error {
		i := strings.IndexFunc(text, isBlank) + 1
		toX, badX := strconv.ParseInt(strings.TrimSpace(text[:i]), 10, 62) // so that differences cannot overflow
		toY, badY := strconv.ParseInt(strings.TrimSpace(text[i:]), 10, 62)
		if badX != nil || badY != nil {
			return fmt.Errorf("%q is not a position such as -3 5", shorten(text))
		} else if origin == nil {
			origin = &[2]int64{toX, toY}
		}
		x, y = toX-origin[0], toY-origin[1]
		return nil
	}
	return eachTextLine(in, line, func(whole string, line int) (err error) {
		text := strings.TrimFunc(whole, isBlank)
		directive, rest := strings.ToUpper(text[:min(2, len(text))]), strings.TrimSpace(text[min(2, len(text)):])
		switch {
		case directive == "#N" && rest == "": // with more, it is a name
			p.rule, p.ruleLine = "Life", line
		case directive == "#R" && (!loose || looksLikeRule(rest)):
			p.rule, p.ruleLine = cmp.Or(rest, "?"), line
		case directive == "#P" && version == "1.06":
			return errors.New("#P places a block of Life 1.05, but this file says it is Life 1.06")
		case directive == "#P" && rest == "" && origin == nil: // a first block needs no position
			return moveTo("0 0")
		case directive == "#P" && (!loose || blockStart().MatchString(text)):
			return moveTo(rest)
		case text == "" || text[0] == '#' || loose && text[0] == '!':
		case version == "1.06":
			if err = moveTo(text); err == nil {
				err = p.addRow(x, y, []byte{1}, line)
			}
		default:
			if origin == nil {
				origin = new([2]int64)
			}
			l := layout{marks: marks{'*', '.'}, drawing: loose}
			if row, rest = l.readRow(row[:0], text); !loose && strings.ContainsAny(text, " \t") {
				rest = text[strings.IndexAny(text, " \t"):]
			} else if loose && !strings.Contains(text, ".") { // blanks are its dead cells, so its indent counts
				row, rest = l.readRow(row[:0], strings.TrimRightFunc(whole, isBlank))
			}
			if rest != "" {
				return unexpected(rest, strings.LastIndex(whole, rest), "where Life 1.05 has only . and *")
			}
			err, y = p.addRow(x, y, row, line), y+1
		}
		return err
	})
}

func (p *pattern) addRow(x, y int64, cells []byte, line int) error {
	if err := p.cover(x, y, len(cells), line); err != nil {
		return err
	}
	p.cells.addRow(int(x), int(y), cells)
	return nil
}

// Drawings and grids. Their layout is settled from the head of the file, and
// the rest is then read a row at a time.

var (
	gridHeading = lazy(`^(?i)[\s=*-]*(?:(?:` + stepWords + `)\s*[#:]?\s*\d+(?:[\s=*:-]*|: population (\d+).*| repeats step .*)|board has stabilized, final state:)$`)
	sizeLine    = lazy(`^(\d+)(?:(?:\s*[,xX]\s*|\s+)(\d+))?$`)
	listsStart  = lazy(`^\s*\[(?:\s*\[|[^\]\n]*\n)`)
	pairLine    = lazy(`^[-+]?\d+[\s,]+[-+]?\d+$`)
)

// A gridLine is a line of a drawing or a grid that is not empty.
type gridLine struct {
	raw, text       string // as it stands, and as bare leaves it
	number          int
	comment, framed bool
}

func (l gridLine) blank() bool { return !l.framed && strings.TrimSpace(l.text) == "" }

// A gridReader holds what the head of a file has shown, and then reads its rows.
type gridReader struct {
	*pattern
	layout
	heading string
	size    []int // as a size line gives it, in either order
	top     int   // the line of row 0

	hashRows     string // the marks that make a line a row, though it starts with #
	hashComments bool   // some such lines are comments
	lists        bool   // it is JSON, where line breaks mean nothing
	framed       bool
	double       bool // an empty line follows each row
	ragged       bool // the rows may differ in length
	blanks       bool // it is a whole board whose dead cells are blanks, so margins count

	y, skipped int // of the last row; the comments among the rows
	width      int
	indent     string // the first row's blanks, up to their last tab
	ended      bool   // by a pause
	row        []byte
}

func (p *pattern) readGrid(h *head, in io.Reader, m marks) error {
	g := &gridReader{pattern: p, y: -1, lists: h.textLines > 0 && listsStart().Match(h.text[h.bodyStart:])}
	if g.lists {
		h.text = h.text[h.bodyStart:]
	}
	whole := h.text
	if h.cut {
		whole = whole[:bytes.LastIndexAny(whole, "\n]")+1]
	}
	// A # starts a row if nothing else could be the live mark.
	g.hashRows = "#," + deadMarks + string(m.live) + string(m.dead)
	rows, err := g.survey(whole, h.cut)
	if err != nil {
		return err
	}
	found := marksOfRows(slices.DeleteFunc(slices.Clone(rows), func(l gridLine) bool { return isComment(strings.TrimSpace(l.raw)) }))
	if others := strings.Trim(string(found), deadMarks); m.live != '#' && m.dead != '#' && !strings.Contains(others, "#") && (others != "" || m.live != 0) {
		g.hashRows = ""
		if rows, err = g.survey(whole, h.cut); err != nil {
			return err
		}
	}
	if err = g.chooseLayout(rows, m, bytes.Count(h.text[len(bytes.TrimRight(h.text, " \n")):], []byte("\n")) > 1); err == nil {
		err = g.eachLine(io.MultiReader(bytes.NewReader(h.text), in), g.add)
	}
	if err == nil {
		err = g.finish()
	}
	if len(rows) > 0 && (err != nil || !g.standard() && m.live == 0) &&
		!slices.ContainsFunc(rows, func(l gridLine) bool { return !l.blank() && !pairLine().MatchString(strings.TrimSpace(l.raw)) }) &&
		slices.ContainsFunc(rows, func(l gridLine) bool { return !l.blank() && strings.Trim(l.text, "01 ") != "" || pitchOf(l.text) == 0 }) {
		return errors.New("it is a list of pairs of numbers; if those are the x and y of live cells, put the line #Life 1.06 above them")
	}
	return err
}

func (g *gridReader) eachLine(r io.Reader, visit func(gridLine) error) error {
	in := r
	if g.lists { // then each list counts as a line
		in = readerFunc(func(p []byte) (int, error) {
			n, err := r.Read(p)
			for i, c := range p[:n] {
				if c == '\n' {
					p[i] = ' '
				} else if c == ']' {
					p[i] = '\n'
				}
			}
			return n, err
		})
	}
	return eachTextLine(bufio.NewReaderSize(in, maxAnswer), 0, func(raw string, number int) error {
		text := strings.TrimFunc(raw, isBlank)
		if g.lists && !isComment(text) {
			raw = "[" + strings.TrimLeft(raw, "[, \t") + "]"
		}
		l := gridLine{raw: raw, text: bare(raw), number: number}
		_, l.framed = between(text, bars)
		l.comment = isComment(text) && (text[0] == '!' || strings.Trim(text, g.hashRows) != "") || g.isFrame(l)
		return visit(l)
	})
}

// isFrame is true of the lines above, between and below rows that have bars at their sides.
func (g *gridReader) isFrame(l gridLine) bool {
	return g.framed && !l.framed && !l.blank() && !strings.ContainsFunc(l.raw, isWordy) && strings.ContainsAny(l.raw, "-=_─━═")
}

// survey returns the rows in the head of a file, and takes in what stands above them.
func (g *gridReader) survey(head []byte, cut bool) (rows []gridLine, err error) {
	g.heading, g.size, g.top, g.framed = "", nil, 0, false
	err = g.eachLine(bytes.NewReader(head), func(l gridLine) error {
		g.framed = g.framed || l.framed
		g.hashComments = g.hashComments || l.comment && strings.HasPrefix(strings.TrimSpace(l.raw), "#")
		if !l.comment && (!l.blank() || g.heading != "" || len(rows) > 0) {
			rows = append(rows, l)
		}
		for len(rows) == 1 && gridHeading().MatchString(strings.TrimFunc(rows[0].raw, isBlank)) {
			g.heading, g.top, rows = rows[0].raw, l.number+1, nil
		}
		if len(rows) > 4*maxSide {
			return errPatternSize
		}
		return nil
	})
	if cut && (err != nil || len(rows) == 0 && bytes.Count(head, []byte("\n")) > maxSide) {
		return nil, fmt.Errorf("no header in the first %d MiB, and they are no drawing that a board could hold", maxHeadBytes>>20)
	}
	rows = g.takeSize(slices.DeleteFunc(rows, g.isFrame))
	if i := slices.IndexFunc(rows, func(l gridLine) bool { return len(l.raw) < 200 && isPause(l.raw) }); i >= 0 {
		rows = rows[:i]
	}
	return rows, err
}

// takeSize takes one or two numbers off the top, unless they pass for rows, as 10 over 01 does.
func (g *gridReader) takeSize(rows []gridLine) []gridLine {
	var size []int
	rest, likeRows := rows, true
	for ; len(rest) > 1 && len(size) < 2; rest = rest[1:] {
		m := sizeLine().FindStringSubmatch(strings.TrimFunc(rest[0].raw, isBlank))
		if rest[0].blank() {
			continue
		} else if m == nil || len(m[1]) > len("16384") || m[2] != "" && size != nil {
			break
		}
		for _, digits := range m[1:] {
			if n, ok := wholeNumber(digits); ok {
				size = append(size, n)
			}
		}
		likeRows = likeRows && strings.Trim(rest[0].text, "01 ") == "" && pitchOf(rest[0].text) != 0
		if m[1][0] == '0' { // no size starts so
			return rows
		}
	}
	first := slices.IndexFunc(rows, func(l gridLine) bool { return !l.blank() })
	next := slices.IndexFunc(rest, func(l gridLine) bool { return !l.blank() })
	if size == nil || likeRows && (next < 0 || len(strings.TrimSpace(rows[first].text)) == len(strings.TrimSpace(rest[next].text))) {
		return rows
	}
	g.size, g.top = []int{size[0], size[len(size)-1]}, rows[len(rows)-len(rest)-1].number+1
	return rest
}

// marksOfRows returns the first few marks, in the order that they come in.
func marksOfRows(rows []gridLine) (found []rune) {
	const most = len(drawingMarks) + 2
	for _, l := range rows {
		found = marksIn(string(found)+string(marksIn(l.text, most)), most)
	}
	return slices.DeleteFunc(found, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) })
}

// shapeOf says what some rows have in common: the pitch of their marks (as from
// pitchOf), their margin on the left, and their length.
func shapeOf(rows []gridLine) (pitch int, aligned, rectangle bool) {
	margin := func(l gridLine) int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }
	length := func(l gridLine) int { return utf8.RuneCountInString(strings.TrimSpace(l.text)) }
	pitch, aligned, rectangle = -1, true, true
	for _, l := range rows {
		if p := pitchOf(l.text); pitch < 0 {
			pitch = p
		} else if p >= 0 && p != pitch {
			pitch = 0
		}
		aligned = aligned && margin(l) == margin(rows[0])
		rectangle = rectangle && length(l) == length(rows[0])
	}
	return pitch, aligned, rectangle
}

// alternate is true of rows that stand on every other line.
func alternate(rows []gridLine) bool {
	for i, l := range rows {
		if l.number != rows[0].number+2*i {
			return false
		}
	}
	return len(rows) > 1
}

// pad is the blanks after the heading, which every line then has.
func (g *gridReader) pad() int { return len(g.heading) - len(strings.TrimRight(g.heading, " ")) }

func (g *gridReader) chooseLayout(rows []gridLine, m marks, endsEmpty bool) error {
	filled := slices.DeleteFunc(slices.Clone(rows), gridLine.blank)
	pitch, aligned, rectangle := shapeOf(filled)
	even, found := pitch != 0 && aligned, marksOfRows(filled)
	among := func(found []rune, set string) bool { return strings.Trim(string(found), set) == "" }
	if len(found) > 2 && !among(found, "."+drawingMarks) { // the third will be refused where it stands
		if among(found, "ABd") {
			return errColors
		} else if among(found, "▀▄█") {
			return errStyle(compactStyle)
		}
		if top := marksOfRows(filled[:1]); len(top) <= 2 {
			found = top
		}
		if found = found[:min(2, len(found))]; marksOf(pair(found)).inDoubt() {
			found = nil
		}
	}
	switch first, second := pair(found); {
	case m != marks{}:
		g.layout = layoutOf(m)
	case among(found, "▀▄█") && (strings.ContainsAny(string(found), "▀▄") || first != 0 && g.heading != ""):
		return errStyle(compactStyle)
	case among(found, "OoXx") && !among(found, "Oo") && !among(found, "Xx") && even && rectangle:
		return errInDoubt(marks{first, second})
	case among(found, "."+drawingMarks):
		g.layout = layout{marks: marks{'*', '.'}, drawing: true}
	case second == 0 && !among(found, "#█A1"+deadMarks) && even && rectangle && pitch <= 1 && !g.framed:
		return fmt.Errorf("it is not clear whether %q is alive; if it is, pass -marks %q", first, string(first)+" ")
	case second == 0 && !among(found, "Ad") && (!among(found, "1"+deadMarks) || !even || pitch > 1 && !rectangle || g.framed && first != '-'):
		g.layout = layoutOf(marks{first, ' '})
	case marksOf(first, second).inDoubt():
		return errInDoubt(marks{first, second})
	default:
		g.layout = layoutOf(marksOf(first, second))
	}
	// Among dots, a blank is one more dead cell, unless every cell is followed by some.
	dots := g.dead == '.' && (slices.Contains(found, '.') || m.dead == '.')
	if g.dead == '.' {
		g.gaps = dots && even && 1 < pitch && pitch <= 3
	}
	g.whole = g.standard() || g.heading != "" || g.size != nil
	g.blanks = g.whole && !g.gaps && !dots
	g.ragged = g.blanks || g.size == nil && (g.dead == '.' || !g.gaps)
	if g.heading != "" && dots && pitch == 0 && rectangle && len(filled)%3 == 0 {
		return errStyle(bigStyle)
	}

	// Where an empty line can be a dead row, it takes more to show that they are mere spacing.
	if g.blanks {
		filled = slices.DeleteFunc(slices.Clone(rows), func(l gridLine) bool { return l.blank() && len(l.text) <= g.pad() })
	}
	full := dots && rectangle
	g.double = alternate(filled) && (!g.ragged || endsEmpty && (full || g.blanks) || len(filled) > 2 && (endsEmpty || full))
	if len(filled) > 0 && (!g.blanks || g.double) {
		g.top = filled[0].number
	}
	if g.live == '#' && g.ragged && !rectangle && g.hashComments {
		g.ragged = false // or a line of # among the comments would pass for a row
	}
	return nil
}

var errColors = errors.New("a printed board in Immigration's two colors cannot be read back; -save keeps one as RLE")

func errStyle(s style) error {
	return fmt.Errorf("a board in the style %v cannot be read back; print it with -style dots, or use -save", s)
}

// add reads one line.
func (g *gridReader) add(l gridLine) error {
	text, indent := strings.TrimRight(l.text, " \t"), ""
	if g.blanks || g.live == ' ' {
		text = l.text
	}
	// A tab has no width in cells, so it can only indent every row alike.
	if margin := len(text) - len(strings.TrimLeft(text, " \t")); !g.gaps {
		indent = text[:strings.LastIndexByte(text[:margin], '\t')+1]
		text = text[len(indent):]
	}
	row, rest := g.readRow(g.row[:0], text)
	g.row = row
	switch {
	case l.comment:
		// Someone who draws with # as well must not see those rows vanish as comments.
		_, others := g.readRow(nil, strings.ReplaceAll(text, "#", ""))
		if strings.HasPrefix(rest, "#") && others == "" && strings.Trim(text, "# -_") != "" {
			return unexpected(rest, len(l.raw)-len(strings.TrimLeft(l.raw, " \t")), g.where())
		} else if l.number >= g.top {
			g.skipped++
		}
		return nil
	case l.number < g.top, l.blank() && (!g.blanks || g.ended || len(row) < g.width):
		return nil
	case rest != "" && !g.ended && isPause(l.raw):
		g.ended = true
		return nil
	case rest != "":
		return unexpected(rest, max(0, strings.Index(l.raw, rest[:1])), g.where())
	}
	y := l.number - g.top - g.skipped
	if g.double || g.lists {
		y = g.y + 1
	}
	switch first := g.y < 0; {
	case g.ended || y > g.y+1 && !g.ragged:
		return errors.New("more rows after the end of the board; a file holds one")
	case !first && !g.ragged && len(row) != g.width:
		return fmt.Errorf("this row has %d cells, but those above have %d", len(row), g.width)
	case g.gaps && (g.digits() || g.dead == '.') && pitchOf(text) == 0:
		return errors.New("the cells of this row are not evenly spaced")
	case g.framed && !l.framed:
		return errors.New("this row has no bars at its sides, though others have")
	case !first && !l.blank() && indent != g.indent:
		return errors.New("tabs indent this row and the first one differently; use spaces or dots")
	case y >= 4*maxSide:
		return errPatternSize
	}
	g.y, g.width, g.indent = y, max(g.width, len(row)), indent
	left := 0
	if !g.gaps && !g.blanks && g.live != ' ' { // blank margins are no part of the box
		left = len(text) - len(strings.TrimLeft(text, " "))
	}
	if left == len(row) {
		return nil
	}
	return g.addRow(int64(left), int64(y), row[left:], l.number)
}

func (g *gridReader) where() string {
	if g.drawing {
		return "where a drawing has * or O for a live cell, and . or a space for a dead one"
	}
	return fmt.Sprintf("where this grid has only %q for a live cell and %q for a dead one", cmp.Or(g.live, '*'), cmp.Or(g.dead, ' '))
}

// finish holds the grid against what its heading and its size line say.
func (g *gridReader) finish() error {
	if g.box.Empty() && g.heading != "" {
		return errors.New("a heading with no board under it")
	} else if g.y < 0 {
		return errors.New("no pattern in it: it is empty, or has only comments")
	}
	if g.blanks {
		g.box.Min = image.Point{}
		if !g.framed && g.width > g.pad() {
			g.box.Max.X = max(g.width-g.pad(), g.cells.bounds().Max.X)
		}
	}
	if m := gridHeading().FindStringSubmatch(strings.TrimFunc(g.heading, isBlank)); m != nil && m[1] != "" {
		switch said, _ := wholeNumber(m[1]); {
		case strings.Contains(m[0], " B)") && !strings.Contains(m[0], ", 0 B)"):
			return errColors
		case said > 0 && int64(g.cells.population()) == 9*int64(said):
			return errStyle(bigStyle)
		}
	}
	if g.size == nil {
		return nil
	}
	found := g.box.Size()
	for _, size := range []image.Point{{g.size[0], g.size[1]}, {g.size[1], g.size[0]}} {
		// Blanks at the end of a row are easily lost, or gained.
		if size == found || g.blanks && size.Y == found.Y && g.cells.bounds().Max.X <= size.X && 0 < size.X && size.X <= maxSide {
			g.box.Max = g.box.Min.Add(size)
			return nil
		}
	}
	return fmt.Errorf("the size above the grid is %d and %d, but the grid is %dx%d", g.size[0], g.size[1], found.X, found.Y)
}

// Writing.

func isPlaintextName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".cells") }

// savePattern writes the game's board in the format that the name's ending says.
func savePattern(name string, g *game) error {
	return replaceFile(name, func(w *bufio.Writer) {
		if isPlaintextName(name) {
			writePlaintext(w, g.board())
		} else {
			writeRLE(w, g.board(), g.colorB(), g.rule)
		}
	})
}

// writePlaintext writes full rows, so that the margins come back too.
func writePlaintext(w io.Writer, b *board) {
	newPrinter(dotsStyle).display(writerFunc(func(rows []byte) (int, error) {
		return w.Write(bytes.ReplaceAll(rows, []byte("*"), []byte("O")))
	}), b, nil)
}

// planeComment marks a saved endless plane, for which RLE has only the lack of a grid.
const planeComment = "#C edges: none"

// writeRLE writes the whole board as the box and its grid in the rule, so that
// reading the file brings back the size, the rule and the edges too.
func writeRLE(w io.Writer, b, colorB *board, r rule) {
	const lineLength = 70
	box := b.area()
	if r.edges == noEdges {
		if box = b.bounds(); box.Empty() {
			box = box.Add(b.middle())
		}
		at := box.Min.Sub(b.middle())
		fmt.Fprintf(w, "#CXRLE Pos=%d,%d\n%s\n", at.X, at.Y, planeComment)
	}
	fmt.Fprintf(w, "x = %d, y = %d, rule = %s\n", box.Dx(), box.Dy(), r.on(b))
	var line []byte
	eachRun(b, colorB, box.Min, func(n int, mark byte) {
		fits := len(line)
		if line = appendRun(line, n, mark); len(line) > lineLength {
			w.Write(line[:fits])
			io.WriteString(w, "\n")
			line = append(line[:0], line[fits:]...)
		}
	})
	w.Write(append(line, '\n'))
}

// rleBody is b in RLE, on one line and without a header.
func rleBody(b *board) string {
	var text []byte
	eachRun(b, nil, image.Point{}, func(n int, mark byte) { text = appendRun(text, n, mark) })
	return string(text)
}

func appendRun(text []byte, n int, mark byte) []byte {
	if n > 1 {
		text = strconv.AppendInt(text, int64(n), 10)
	}
	return append(text, mark)
}

// eachRun visits the tokens of RLE for the cells from a corner on, down to the closing !.
func eachRun(b, colorB *board, corner image.Point, visit func(n int, mark byte)) {
	dead, live := byte('b'), byte('o')
	if colorB != nil {
		dead, live = '.', 'A'
	}
	// The live run that ends at next is held back, as it may go on in the following word.
	next, held, heldMark := corner, 0, live
	flush := func() {
		if held > 0 {
			visit(held, heldMark)
		}
		held = 0
	}
	b.eachLiveWord(func(left, y int, cells uint64) {
		var wordB uint64
		if colorB != nil {
			colorB.eachWord(false, left, left+patchSide, y, func(_ int, cells uint64) { wordB = cells })
		}
		for cells != 0 {
			start, mark, alike := bits.TrailingZeros64(cells), live, cells&^wordB
			if wordB>>start&1 == 1 {
				mark, alike = 'B', wordB
			}
			x, n := left+start, bits.TrailingZeros64(^(alike >> start))
			if y != next.Y || x != next.X || mark != heldMark {
				flush()
			}
			if y > next.Y {
				visit(y-next.Y, '$')
				next = image.Pt(corner.X, y)
			}
			if x > next.X {
				visit(x-next.X, dead)
			}
			next.X, held, heldMark = x+n, held+n, mark
			cells &^= lowBits(start + n)
		}
	})
	flush()
	visit(1, '!')
}
