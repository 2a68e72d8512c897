package main

// Pattern files, in and out. In order: starting a game from a pattern, where its
// text comes from, telling the formats apart, RLE, Life 1.05 and 1.06, drawings
// and grids, and writing.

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
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These limits see to it that any input, even an endless one, is soon read or refused.
const (
	maxPatternBytes = 1 << 30   // A file may be this long, both before and after unpacking.
	maxHeadBytes    = 16 << 20  // This much of it is held while its format is unknown.
	maxIdleLines    = 1_000_000 // This many lines in a row may hold no cells.

	// No pattern is wider or taller than the endless plane.
	maxPatternSide = 2*maxReach + 1
)

var (
	errPatternSize = fmt.Errorf("the pattern is larger than the largest board, %dx%d", maxSide, maxSide)
	errPlaneSize   = fmt.Errorf("%w, and than the endless plane: "+
		"100,000 blocks of 64x64, within 1,000,000,000 cells of the middle", errPatternSize)
)

// readBufferSize is how many bytes of a file are looked at in one go.
const readBufferSize = 64 << 10

// A pattern is what a file says.
type pattern struct {
	cells  *board          // These are the live cells, in the file's own columns and rows.
	colorB *board          // These of them have Immigration's second color.
	box    image.Rectangle // This area holds them, and any dead margins that the file spells out.
	whole  bool            // The box is a whole board, and so gives its size.

	rule     string // This is the rule as the file writes it, or "" if it has none.
	ruleLine int    // The rule stands on this line.
	endless  bool   // The file was saved from the endless plane.

	// corner is where the file wants the top left cell of the box, measured from
	// the middle of the board. It is nil if the file does not say.
	corner *image.Point

	// Some things are faults only in certain games, and the game is not settled
	// until the file has been read. So their refusals wait here, with their lines.
	oversize error // The pattern is too large for any board with edges.
	colored  error // It has a cell of the second color.

	note string // This is a warning about a file that was read all the same.
}

func newPattern() *pattern {
	return &pattern{cells: newBoard(0, 0), colorB: newBoard(0, 0)}
}

func (p *pattern) setRule(text string, line int) {
	p.rule = text
	p.ruleLine = line
}

// cover grows the box to hold n cells from x, y rightwards. It comes before they
// are added, so that a pattern is refused before it can use up the memory.
// Columns and rows are 64 bits wide until they have passed this check.
func (p *pattern) cover(x, y int64, n, line int) error {
	left, top := x, y
	right, bottom := x+int64(n), y+1
	if !p.box.Empty() {
		left = min(left, int64(p.box.Min.X))
		top = min(top, int64(p.box.Min.Y))
		right = max(right, int64(p.box.Max.X))
		bottom = max(bottom, int64(p.box.Max.Y))
	}
	longerSide := max(right-left, bottom-top)
	farthest := max(-left, -top, right, bottom)
	if max(longerSide, farthest) > maxPatternSide || len(p.cells.patches) > maxPatches {
		return errPlaneSize
	}
	if longerSide > maxSide && p.oversize == nil {
		p.oversize = atLine(line, fmt.Errorf("%w; -edges none has room for it", errPatternSize))
	}
	p.box = image.Rect(int(left), int(top), int(right), int(bottom))
	return nil
}

// coverUpTo grows the box to hold every cell from 0, 0 to x, y.
func (p *pattern) coverUpTo(x, y int64, line int) error {
	if err := p.cover(0, 0, 1, line); err != nil {
		return err
	}
	return p.cover(x, y, 1, line)
}

// addRow adds cells from x, y rightwards, each given as a 1 or a 0.
func (p *pattern) addRow(x, y int64, cells []byte, line int) error {
	if err := p.cover(x, y, len(cells), line); err != nil {
		return err
	}
	p.cells.addRow(int(x), int(y), cells)
	return nil
}

// Starting a game.

// startPattern reads a file, a built-in pattern or, for "-", standard input.
// The console that it returns reads what follows the pattern.
func startPattern(c *console, name string, given settings, m marks) (*game, *console, error) {
	p := newPattern()
	var g *game
	var err error
	if name == "-" {
		name = "standard input"
		var readErr error
		c, readErr = p.readTyped(c, m)
		g, err = p.start(given, readErr)
	} else {
		err = c.slowly("reading "+name, func() (err error) {
			readErr := p.load(name, m)
			g, err = p.start(given, readErr)
			return err
		})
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

// start makes a game of a pattern whose reading ended with readErr. It looks at
// the rule first, because one that is refused is the likely cause of any fault
// in the cells.
func (p *pattern) start(given settings, readErr error) (*game, error) {
	s, err := p.settings(given)
	if err != nil {
		return nil, err
	}
	if readErr != nil {
		return nil, readErr
	}
	if !s.knows(sizeTopic) && s.rule.edges != noEdges {
		s.width = roomySide(s.width, p.box.Dx())
		s.height = roomySide(s.height, p.box.Dy())
	}
	if err := p.checkSuits(s); err != nil {
		return nil, err
	}
	corner, err := p.cornerOnBoard(s)
	if err != nil {
		return nil, err
	}
	by := corner.Sub(p.box.Min)
	live := p.cells.moved(by, s.width, s.height)
	colorB := p.colorB.moved(by, s.width, s.height)
	return newGame(live, colorB, s.rule), nil
}

// settings lays the given settings over the file's, and those over the textbook's.
func (p *pattern) settings(given settings) (settings, error) {
	var own settings
	if p.whole {
		own = settings{width: p.box.Dx(), height: p.box.Dy(), known: sizeTopic}
	}
	if p.rule != "" {
		if err := own.setFileRule(p.rule, given); err != nil {
			return own, atLine(p.ruleLine, fmt.Errorf("rule %q: %w", shorten(p.rule), err))
		}
	}
	if p.endless && !own.knows(edgesTopic) {
		own.rule.edges = noEdges
		own.known |= edgesTopic
	}
	return given.over(own).over(textbook()), nil
}

// setFileRule takes in a file's rule and its grid suffix. Whichever of them the
// given settings replace need not be supported. The exception is a rule with
// more than two states, since the file's cells would lose their meaning.
func (s *settings) setFileRule(text string, given settings) error {
	name, grid, hasGrid := splitRule(text)
	r, err := parseRuleName(name)
	hasMoreStates := errors.As(err, new(errStates))
	if hasMoreStates || (err != nil && !given.knows(ruleTopic)) {
		return err
	}
	s.rule = r
	s.known |= ruleTopic | shapeTopic
	if !hasGrid {
		return nil
	}
	err = s.setGrid(grid)
	gridIsReplaced := given.knows(sizeTopic|edgesTopic) || given.rule.edges == noEdges
	if gridIsReplaced {
		return nil
	}
	return err
}

// roomySide chooses a side of the board when nobody has given one. It is the
// usual length if the pattern fits in that, and otherwise leaves it some room to grow.
func roomySide(usual, needed int) int {
	const margin = 32
	if needed <= usual {
		return usual
	}
	return min(needed, maxSide-margin) + margin
}

// checkSuits refuses settings under which the pattern cannot be played.
func (p *pattern) checkSuits(s settings) error {
	if p.colored != nil && !s.rule.twoColors {
		return p.colored
	}
	if s.rule.edges != noEdges {
		if p.oversize != nil {
			return p.oversize
		}
		if p.box.Dx() > s.width || p.box.Dy() > s.height {
			return p.errNoFit(s)
		}
	}
	return s.check()
}

func (p *pattern) errNoFit(s settings) error {
	return fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board", p.box.Dx(), p.box.Dy(), s.width, s.height)
}

// cornerOnBoard returns where the top left cell of the box goes. The pattern is
// centered, unless its file gives a position.
func (p *pattern) cornerOnBoard(s settings) (image.Point, error) {
	b := newBoard(s.width, s.height)
	size := p.box.Size()
	centered := b.middle().Sub(size.Div(2))
	if p.corner == nil || p.box.Empty() {
		return centered, nil
	}

	room := b.area()
	if s.rule.edges == noEdges {
		room = b.plane()
	}
	// The room is moved and not the position, which may be so large that it would overflow.
	room = room.Sub(b.middle())
	at := *p.corner
	fits := at.In(room) && size.X <= room.Max.X-at.X && size.Y <= room.Max.Y-at.Y
	switch {
	case fits:
		return at.Add(b.middle()), nil
	case s.rule.edges == noEdges:
		return image.Point{}, fmt.Errorf("at Pos=%d,%d, %w", at.X, at.Y, errTooFar)
	case p.endless:
		return centered, nil // A position on the endless plane was never meant for a board.
	default:
		return image.Point{}, fmt.Errorf("%w at Pos=%d,%d", p.errNoFit(s), at.X, at.Y)
	}
}

// Where the text comes from: a file, the program itself, or standard input.

// load reads the file of that name or, failing that, the built-in pattern.
func (p *pattern) load(name string, m marks) error {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		for _, b := range builtins() {
			if strings.EqualFold(b.name, name) {
				return p.read(strings.NewReader(b.text), marks{})
			}
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("no such file or built-in pattern (life -list names those)")
	}
	return readFile(name, maxPatternBytes, func(file io.Reader) error {
		text, err := unpacked(file)
		if err != nil {
			return err
		}
		// The limit applies once more, because a small archive can unpack to any length.
		return p.read(cleanText(atMost(text, maxPatternBytes)), m)
	})
}

// gzipSignature is how every file from gzip begins.
const gzipSignature = "\x1f\x8b"

// unpacked undoes gzip, if r has been through it.
func unpacked(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(untilError(r))
	if !hasPrefix(in, gzipSignature) {
		return in, nil
	}
	archive, err := gzip.NewReader(in)
	if err != nil {
		return nil, whileUnpacking(err)
	}
	return readerFunc(func(p []byte) (int, error) {
		n, err := archive.Read(p)
		return n, whileUnpacking(err)
	}), nil
}

// whileUnpacking says where an error comes from. The end of the text is no fault.
func whileUnpacking(err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return fmt.Errorf("unpacking: %w", err)
}

//go:embed examples/patterns/*.cells
var builtinFiles embed.FS

// A builtin is a pattern file that is compiled into the program.
type builtin struct {
	name string // This is the name of the file, without its ending.
	text string
}

// builtins lists the built-in patterns, in the order of their file names.
func builtins() []builtin {
	const folder = "examples/patterns"
	var all []builtin
	// The files are part of the program, so reading them cannot fail.
	entries, _ := builtinFiles.ReadDir(folder)
	for _, entry := range entries {
		text, _ := builtinFiles.ReadFile(path.Join(folder, entry.Name()))
		name := strings.TrimSuffix(entry.Name(), plaintextEnding)
		all = append(all, builtin{name: name, text: string(text)})
	}
	return all
}

// description is the comment on the second line of the file.
func (b builtin) description() string {
	lines := strings.Split(b.text, "\n")
	return strings.Trim(lines[1], "!\r")
}

func listBuiltins(c *console) error {
	for _, b := range builtins() {
		fmt.Fprintf(c.out, "%-15s %s\n", b.name, b.description())
	}
	return nil
}

// board returns a built-in pattern on a board of just its box. Its text is known to be sound.
func (b builtin) board() *board {
	p := newPattern()
	p.read(strings.NewReader(b.text), marks{})
	return p.cells.moved(p.box.Min.Mul(-1), p.box.Dx(), p.box.Dy())
}

// readTyped reads standard input up to a line that says "end". It returns a
// console whose prompts go on from there.
func (p *pattern) readTyped(c *console, m marks) (*console, error) {
	if c.interactive {
		fmt.Fprintln(c.stderr, "Draw the pattern with * for a live cell and . or a space for a dead one, or")
		fmt.Fprintln(c.stderr, "paste a pattern file. Finish with a line that says end.")
	}
	source, err := unpacked(c.source)
	if err != nil {
		return c, err
	}
	in := cleanLines(source)
	typed := untilError(&untilEndReader{in: in})
	err = p.read(atMost(typed, maxPatternBytes), m)
	return c.readingFrom(in), err
}

// An untilEndReader passes text on, and reports io.EOF at a line that says
// "end". It never waits for more than the line at hand, as a person may be typing.
type untilEndReader struct {
	in      *bufio.Reader
	pending []byte // This text has been taken from in, and not passed on yet.
	midLine bool   // It stops short of the end of a very long line.
}

func (r *untilEndReader) Read(p []byte) (int, error) {
	if len(r.pending) == 0 && !r.midLine {
		r.takeSafeLines()
	}
	if len(r.pending) == 0 {
		if err := r.takeLine(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// takeSafeLines takes many lines at once, if they have arrived already and none
// of them can be "end". That is certain where there is no n, which no usual
// format has among its cells.
func (r *untilEndReader) takeSafeLines() {
	const lookAhead = 4 << 10
	arrived, _ := r.in.Peek(min(r.in.Buffered(), lookAhead))
	if bytes.IndexByte(arrived, 'n') >= 0 || bytes.IndexByte(arrived, 'N') >= 0 {
		return
	}
	lastLineEnd := bytes.LastIndexByte(arrived, '\n')
	r.pending = arrived[:lastLineEnd+1]
	r.in.Discard(len(r.pending))
}

// takeLine takes one line, or as much of it as the buffer holds.
func (r *untilEndReader) takeLine() error {
	line, err := r.in.ReadSlice('\n')
	if len(line) == 0 {
		return err
	}
	if !r.midLine && bytes.EqualFold(bytes.TrimFunc(line, isBlank), []byte("end")) {
		return io.EOF
	}
	r.pending = line
	r.midLine = err == bufio.ErrBufferFull
	return nil
}

// Telling the formats apart. The content decides, and never the file's name.

// A head is the start of a file. It is held until a header names the format, or
// else until it is clear that there is no header.
type head struct {
	text []byte
	cut  bool // The text has reached maxHeadBytes, and more may follow.

	textLines int // This many of its lines are neither blank nor comments.
	bodyStart int // The first of those starts at this offset in the text.

	hasBlocks       bool   // It has a line such as "#P -1 2", which starts a block of Life 1.05.
	positionComment string // This is Golly's comment "#CXRLE Pos=-3,5", or "" if there is none.
}

// read fills in p from clean text in any format. After an error, p still holds
// the file's rule.
func (p *pattern) read(r io.Reader, m marks) error {
	in := bufio.NewReaderSize(r, readBufferSize)
	var h head
	var badHeader error // This is reported only if no good header follows.
	atEnd := false
	for line := 1; !atEnd && !h.cut; line++ {
		start := len(h.text)
		err := h.holdLine(in)
		atEnd = err == io.EOF
		if err != nil && !atEnd {
			return err
		}
		text := bytes.TrimFunc(h.text[start:], isBlank)
		if len(text) == 0 {
			continue
		}
		if h.textLines == 0 {
			if version := lifeFileVersion(text); version != "" {
				return p.readLifeFile(in, line, version)
			}
			if err := refuseOtherFormats(text); err != nil {
				return err
			}
		}
		switch {
		case isComment(text):
			p.readComment(&h, string(text), line)
		case startsLikeRLEHeader(text):
			header, err := parseRLEHeader(string(text), line)
			if err == nil {
				return p.readRLE(in, header, h.positionComment)
			}
			badHeader = cmp.Or(badHeader, err)
		default:
			h.countTextLine(start)
		}
	}
	if badHeader != nil {
		return badHeader
	}
	return p.readWithoutHeader(&h, in, m)
}

// holdLine adds the next line to the head, or as much of it as there is room
// for. With the last line of the file it returns io.EOF.
func (h *head) holdLine(in *bufio.Reader) error {
	for !h.cut {
		part, err := in.ReadSlice('\n')
		h.text = append(h.text, part...)
		h.cut = len(h.text) > maxHeadBytes
		if err != bufio.ErrBufferFull {
			return err
		}
	}
	return nil
}

// countTextLine takes note of a line, at an offset in the text, that may hold cells.
func (h *head) countTextLine(start int) {
	if h.textLines == 0 {
		h.bodyStart = start
	}
	h.textLines++
}

// followedBy reads the whole file again from its start, where rest is what the head left unread.
func (h *head) followedBy(rest io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(io.MultiReader(bytes.NewReader(h.text), rest), readBufferSize)
}

// refuseOtherFormats knows some formats by their first line, so that it can say what to do about them.
func refuseOtherFormats(text []byte) error {
	const zipSignature = "PK\x03\x04"
	switch {
	case bytes.HasPrefix(text, []byte("[M2]")):
		return errors.New("the macrocell format is not supported; save the pattern as RLE")
	case bytes.HasPrefix(text, []byte("#MCell")):
		return errors.New("the MCell format is not supported; save the pattern as RLE")
	case bytes.HasPrefix(text, []byte(zipSignature)):
		return errors.New("zip archives are not supported; unpack the pattern first")
	}
	return nil
}

// isComment reports whether a trimmed line is a comment. An array that Lisp has
// printed starts like one, but holds cells.
func isComment[T string | []byte](text T) bool {
	const lispArray = "#2A("
	if len(text) == 0 || (text[0] != '#' && text[0] != '!') {
		return false
	}
	start := text[:min(len(text), len(lispArray))]
	return string(start) != lispArray
}

// readComment takes note of the few comments that mean something.
func (p *pattern) readComment(h *head, text string, line int) {
	switch {
	case strings.HasPrefix(text, "#CXRLE") && strings.Contains(text, "Pos"):
		h.positionComment = text
	case text == planeComment:
		p.endless = true
	case strings.HasPrefix(text, "#P"), strings.HasPrefix(text, "#p"):
		h.hasBlocks = h.hasBlocks || blockStart().MatchString(text)
	case strings.HasPrefix(text, "#R"), strings.HasPrefix(text, "#r"):
		if rest := text[len("#R"):]; looksLikeRule(rest) {
			p.setRule(strings.TrimSpace(rest), line)
		}
	}
}

// readWithoutHeader tries RLE first, then the blocks of Life 1.05, and then a drawing or a grid.
func (p *pattern) readWithoutHeader(h *head, in io.Reader, m marks) error {
	// The attempt at RLE is made on a copy, so that it leaves no trace if the text is something else.
	attempt := *p
	attempt.cells = newBoard(0, 0)
	attempt.colorB = newBoard(0, 0)
	linesAbove := bytes.Count(h.text[:h.bodyStart], []byte("\n"))
	body := h.text[h.bodyStart:]
	r := &rleReader{pattern: &attempt, line: linesAbove + 1}
	rleErr := r.read(body)

	marksGiven := m != marks{} // Only a grid has marks to choose.
	if rleErr == nil && !marksGiven && r.wasMeantAsRLE(h.textLines) {
		*p = attempt
		r.pattern = p
		return r.readRest(in)
	}
	if h.hasBlocks {
		return p.readLooseBlocks(h.followedBy(in))
	}
	gridErr := p.readGrid(h, in, m)
	if gridErr == nil || errors.Is(gridErr, errPatternSize) {
		return gridErr
	}
	// Nothing could read the text. With a $ in it, it is more likely faulty RLE than a faulty grid.
	if rleErr != nil && h.textLines > 0 && bytes.ContainsRune(body, '$') {
		return rleErr
	}
	return gridErr
}

// wasMeantAsRLE judges text without a header, which r has read without a fault.
// That alone says little, since a drawing in o and . is sound RLE too.
func (r *rleReader) wasMeantAsRLE(textLines int) bool {
	if !r.ended && !r.anyAlive() {
		return false
	}
	// One sign is enough on a single line. Several lines need two, as they look more like rows.
	if textLines == 1 {
		return r.ended || r.sawRLEMark
	}
	endedARow := r.ended || r.y > 0
	return r.sawRLEMark && endedARow
}

// unexpected is the refusal of the character that text starts with. The column counts from 0.
func unexpected(text string, column int, where string) error {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size == 1 {
		return fmt.Errorf("unexpected byte %#x at column %d, %s", text[0], column+1, where)
	}
	return fmt.Errorf("unexpected %q at column %d, %s", r, column+1, where)
}

// Run-length encoding, or RLE, is the usual format for Life. This is a glider:
//
//	x = 3, y = 3, rule = B3/S23
//	bo$2bo$3o!
//
// Below the header, b is a dead cell, o is a live one, $ ends a row and ! ends
// the pattern. A count before a mark repeats it, and the two make a run.

// Text that was copied from a web page may have no-break spaces, which are \xa0.
const (
	rleEquals = `[\s\xa0]*=`
	rleNumber = `[\s\xa0]*(\d+)[\s\xa0,]*`
)

var (
	rleHeaderStart = lazy(`^[xX]` + rleEquals)
	rleHeaderLine  = lazy(`^(?i)x` + rleEquals + rleNumber + `y` + rleEquals + rleNumber +
		`(?:rule` + rleEquals + `(.*))?$`)
	rlePosition = lazy(`Pos\s*=\s*([-+]?\d+)\s*,\s*([-+]?\d+)(?:\s|$)`)
)

// An rleHeader is the line above the cells. Its numbers stay as they were
// written, so that a refusal can quote one of any length.
type rleHeader struct {
	width, height string
	rule          string // This is "" if the header has no rule.
	line          int
}

// startsLikeRLEHeader reports whether a trimmed line starts with "x =". Every
// row of a grid comes by here, so two quick tests go before the slow one.
func startsLikeRLEHeader(text []byte) bool {
	startsWithX := text[0] == 'x' || text[0] == 'X'
	return startsWithX && bytes.IndexByte(text, '=') > 0 && rleHeaderStart().Match(text)
}

func parseRLEHeader(text string, line int) (rleHeader, error) {
	const widthGroup, heightGroup, ruleGroup = 1, 2, 3
	groups := rleHeaderLine().FindStringSubmatch(text)
	if groups == nil {
		err := fmt.Errorf("%q is not a header such as x = 3, y = 3, rule = B3/S23", shorten(text))
		return rleHeader{}, atLine(line, err)
	}
	return rleHeader{
		width:  groups[widthGroup],
		height: groups[heightGroup],
		rule:   strings.TrimSpace(groups[ruleGroup]),
		line:   line,
	}, nil
}

// parseRLEPosition reads a comment such as "#CXRLE Pos=-3,5".
func parseRLEPosition(comment string) (image.Point, error) {
	const xGroup, yGroup = 1, 2
	groups := rlePosition().FindStringSubmatch(comment)
	if groups == nil {
		return image.Point{}, fmt.Errorf("%q above this header has no position such as Pos=-3,5", shorten(comment))
	}
	x, _ := wholeNumber(groups[xGroup])
	y, _ := wholeNumber(groups[yGroup])
	return image.Pt(x, y), nil
}

// readRLE takes in what a header says, and reads the cells below it.
func (p *pattern) readRLE(in io.Reader, header rleHeader, positionComment string) error {
	if header.rule != "" {
		p.setRule(header.rule, header.line)
	}
	ruleName, _, hasGrid := splitRule(p.rule)

	// A position means something only if the file also says what board it is on.
	namesItsBoard := hasGrid || p.endless
	if namesItsBoard && positionComment != "" {
		corner, err := parseRLEPosition(positionComment)
		if err != nil {
			return atLine(header.line, err)
		}
		p.corner = &corner
	}

	width, _ := wholeNumber(header.width)
	height, _ := wholeNumber(header.height)
	if width > 0 && height > 0 {
		if err := p.coverUpTo(int64(width)-1, int64(height)-1, header.line); err != nil {
			err = fmt.Errorf("x = %s, y = %s: %w", shorten(header.width), shorten(header.height), err)
			return atLine(header.line, err)
		}
	}
	r := &rleReader{pattern: p, lifeHistory: ruleName == "LIFEHISTORY", line: header.line + 1}
	return r.readRest(in)
}

// An rleReader reads the cells of RLE. The text may be divided between any two
// characters, so that a large file need never be held whole.
type rleReader struct {
	*pattern
	lifeHistory bool // The rule is LifeHistory, which has more letters for dead and alive.

	x, y     int64 // The next run starts at this cell.
	count    int64 // The digits since the last mark make this number.
	hasCount bool  // There have been such digits, if only a 0.
	previous rune  // This character came last, or it is 0 at the start of a line.

	// To look up a patch for every run would be slow, so the live cells of row y
	// wait in these words until flush adds them to the pattern. The first word
	// starts at column left. The last is a spare, for a short run to spill into.
	waiting [rleWaitingWords + 1]uint64
	left    int64

	line, column int  // A refusal points at this spot in the file.
	lineHasText  bool // The line has had something besides blanks.
	inComment    bool // The line is a comment.

	sawRLEMark bool // There has been a digit, a b or a $, which no drawing has.
	ended      bool // The closing ! has been read.
}

const (
	rleWaitingWords = 64
	rleWaitingCells = rleWaitingWords * patchSide
)

// readRest reads to the end of in, even past the !, because damage to an
// archive shows only at its end.
func (r *rleReader) readRest(in io.Reader) error {
	buffer := make([]byte, readBufferSize)
	held := 0 // The buffer starts with this many bytes of an unfinished character.
	for {
		n, readErr := io.ReadAtLeast(in, buffer[held:], 1)
		text := buffer[:held+n]
		ready := text
		if readErr == nil {
			ready = wholeCharacters(text)
		}
		if err := r.read(ready); err != nil {
			return err
		}
		if readErr == io.EOF {
			return r.finish()
		}
		if readErr != nil {
			return readErr
		}
		held = copy(buffer, text[len(ready):])
	}
}

// wholeCharacters returns text without any character that is cut off at its end.
func wholeCharacters(text []byte) []byte {
	for i := max(0, len(text)-utf8.UTFMax); i < len(text); i++ {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return text[:i]
		}
	}
	return text
}

// finish looks for signs that the file was cut off, and adds the last row.
func (r *rleReader) finish() error {
	if r.hasCount {
		return atLine(r.line, errors.New("the pattern ends in a count with nothing to repeat; is it cut off?"))
	}
	if !r.ended {
		r.note = "the RLE has no ! at its end, so the file may be cut off"
	}
	return atLine(r.line, r.flush())
}

// read takes in the next part of the text. Whatever follows the ! is ignored.
func (r *rleReader) read(text []byte) error {
	for len(text) > 0 && !r.ended {
		size := 1 // This many bytes are dealt with.
		switch next := text[0]; {
		case next == '\n':
			r.startLine()
			text = text[1:]
			continue
		case next == ' ' || r.inComment:
			// There is nothing to read here.
		case next == '#' && !r.lineHasText:
			r.inComment = true
		default:
			size = r.readShortRuns(text)
			if size == 0 {
				var mark rune
				mark, size = utf8.DecodeRune(text)
				if err := r.readMark(mark, text[:size]); err != nil {
					return atLine(r.line, err)
				}
			}
		}
		text = text[size:]
		r.column += size
	}
	return nil
}

func (r *rleReader) startLine() {
	r.line++
	r.column = 0
	r.lineHasText = false
	r.inComment = false
	r.previous = 0
}

// readMark takes in one character. Its bytes are in text, so that a refusal can
// name one that is not UTF-8.
func (r *rleReader) readMark(mark rune, text []byte) error {
	previous := r.previous
	r.previous = mark
	if isBlank(mark) {
		return nil
	}
	r.lineHasText = true
	if '0' <= mark && mark <= '9' {
		return r.readDigit(int64(mark - '0'))
	}
	if r.hasCount && (r.count == 0 || mark == '!') {
		return r.refuse(text, fmt.Sprint("after the count ", r.count))
	}
	if mark == 'b' || mark == '$' {
		r.sawRLEMark = true
	}

	n := r.takeCount()
	switch {
	case mark == '$':
		return r.endRows(n)
	case mark == '!':
		r.ended = true
		return nil
	case isStateLetter(mark) && isStatePrefix(previous):
		return r.refuse(text, fmt.Sprintf("as %c%c is a state beyond the two supported", previous, mark))
	case r.meansDead(mark):
		return r.addDead(n)
	case r.meansAlive(mark):
		return r.addLive(n, false)
	case mark == 'B':
		if r.colored == nil {
			r.colored = atLine(r.line, r.refuse(text, "which only the rule Immigration has, as its second color"))
		}
		return r.addLive(n, true)
	case mark == 'F' && r.lifeHistory:
		return r.refuse(text, "as LifeHistory's walls are not supported")
	default:
		return r.refuse(text, "where two-state RLE has b, o, $, ! or a count")
	}
}

func (r *rleReader) refuse(text []byte, why string) error {
	return unexpected(string(text), r.column, why)
}

// For rules with many states, RLE writes state 0 as a dot, the next ones as A
// to X, and those beyond as pA to yX. Old files use a lone p to y for a live cell.
func isStateLetter(mark rune) bool { return 'A' <= mark && mark <= 'X' }
func isStatePrefix(mark rune) bool { return 'p' <= mark && mark <= 'y' }

func (r *rleReader) meansDead(mark rune) bool {
	if mark == 'B' || mark == 'D' {
		return r.lifeHistory
	}
	return mark == 'b' || mark == '.'
}

func (r *rleReader) meansAlive(mark rune) bool {
	if mark == 'C' || mark == 'E' {
		return r.lifeHistory
	}
	return mark == 'o' || mark == 'A' || isStatePrefix(mark)
}

func (r *rleReader) readDigit(digit int64) error {
	r.sawRLEMark = true
	r.hasCount = true
	r.count = 10*r.count + digit
	if r.count > maxPatternSide {
		return errPlaneSize
	}
	return nil
}

// takeCount uses up the count before a mark. A mark without one stands once.
func (r *rleReader) takeCount() int64 {
	n := max(r.count, 1)
	r.count = 0
	r.hasCount = false
	return n
}

// endRows moves to the start of the row that is n further down.
func (r *rleReader) endRows(n int64) error {
	err := r.flush()
	r.x = 0
	r.left = 0
	// Empty rows at the end do no harm, so a row too far down is refused only once it has cells.
	r.y = min(r.y+n, huge)
	return err
}

func (r *rleReader) addDead(n int64) error {
	r.x += n
	return r.flushIfFull()
}

// addLive adds a run of n live cells, as many at a time as share a word.
func (r *rleReader) addLive(n int64, isColorB bool) error {
	// readShortRuns may have left no room.
	if err := r.flushIfFull(); err != nil {
		return err
	}
	for n > 0 {
		inWord := r.x % patchSide
		length := min(n, patchSide-inWord)
		cells := lowBits(int(length)) << inWord
		r.waiting[(r.x-r.left)/patchSide] |= cells
		// The second color does not wait for flush and its checks, so it needs one of its own.
		if isColorB && max(r.x, r.y) < 2*maxReach {
			r.colorB.add(int(r.x-inWord), int(r.y), cells)
		}
		r.x += length
		n -= length
		if err := r.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (r *rleReader) flushIfFull() error {
	if r.x-r.left < rleWaitingCells {
		return nil
	}
	return r.flush()
}

// flush moves the waiting cells to the pattern, and makes room for more of the row.
func (r *rleReader) flush() error {
	if r.x == 0 {
		return nil // An empty row does not grow the box.
	}
	if err := r.coverUpTo(r.x-1, r.y, r.line); err != nil {
		return err
	}
	wordsReached := (r.x - r.left + patchSide - 1) / patchSide
	for i := range min(wordsReached, int64(len(r.waiting))) {
		r.cells.add(int(r.left+i*patchSide), int(r.y), r.waiting[i])
		r.waiting[i] = 0
	}
	r.left = r.x - r.x%patchSide
	return nil
}

func (r *rleReader) anyAlive() bool {
	return len(r.cells.patches) > 0 || liveIn(r.waiting[:]) > 0
}

// readShortRuns is readMark made quick, for what nearly all of a large file is:
// b and o, with a count of one digit or none. It stops at anything else, and
// returns how many bytes it has read.
//
// In a random pattern it is a coin toss whether a digit comes next, and whether
// a run is alive. A processor guesses which way each if will go, and every wrong
// guess costs more than reading a run. So this loop computes those two answers
// as numbers, and branches only to stop.
func (r *rleReader) readShortRuns(text []byte) int {
	// It is left to readMark to finish a count, and to notice the first sign of RLE.
	if r.hasCount || !r.sawRLEMark {
		return 0
	}
	x := uint64(r.x - r.left)
	i := 0
	for i+1 < len(text) && x < rleWaitingCells {
		length, digits := shortCount(text[i])
		mark := text[i+digits]
		if !isShortRunMark(mark) {
			break
		}
		cells := shortRunCells(mark, length)
		word, inWord := x/patchSide, x%patchSide
		r.waiting[word] |= cells << inWord
		r.waiting[word+1] |= spilledCells(cells, inWord)
		x += length
		i += digits + 1
	}
	if i > 0 {
		r.x = r.left + int64(x)
		r.lineHasText = true
		r.previous = 'b' // It may have been o, but all that matters is that it was no state prefix.
	}
	return i
}

// shortCount returns the length of the run that starts with c, and how many digits
// its count has: 1 or 0. A byte below '1' wraps around to a large one, so a single
// comparison finds the digits from 1 to 9. The compiler needs no branch for an
// if that only picks 1 or 0.
func shortCount(c byte) (length uint64, digits int) {
	beyondOne := uint64(c - '1')
	if beyondOne < 9 {
		digits = 1
	}
	return 1 + beyondOne*uint64(digits), digits
}

// isShortRunMark is mark == 'b' || mark == 'o' in one test. It looks the mark up
// in a set that has a bit for each letter from b on.
func isShortRunMark(mark byte) bool {
	const set = 1 | 1<<('o'-'b')
	return set>>(mark-'b')&1 == 1
}

// shortRunCells returns lowBits(length) for the mark o, and 0 for b. The code of o
// is odd and that of b is even, so the lowest bit of the mark says if it is alive.
// The remainder changes nothing, but spares the compiler a test for a long shift.
func shortRunCells(mark byte, length uint64) uint64 {
	alive := uint64(mark & 1)
	return alive<<(length%patchSide) - alive
}

// spilledCells returns the cells that cells << shift pushes into the next word.
// It shifts twice because one shift might be by all 64 bits, which takes an extra test.
func spilledCells(cells, shift uint64) uint64 {
	return cells >> 1 >> (patchSide - 1 - shift)
}

// The other formats are read a line at a time.

var errLongRow = errors.New("the line is too long to be a row of any board")

// eachTextLine visits the lines of in that are not empty, numbered from the one
// after line. To an error from visit it adds that number.
func eachTextLine(in *bufio.Reader, line int, visit func(text string, line int) error) error {
	idle := 0 // This counts the lines from the last one that could hold cells.
	for idle <= maxIdleLines {
		text, readErr := readPatternLine(in)
		line++
		if readErr == errLongRow {
			return atLine(line, readErr)
		}
		if readErr != nil && readErr != io.EOF {
			return readErr
		}
		if trimmed := bytes.TrimSpace(text); len(trimmed) > 0 && !isComment(trimmed) {
			idle = 0
		}
		idle++
		text = bytes.TrimSuffix(text, []byte("\n"))
		if len(text) > 0 {
			if err := visit(string(text), line); err != nil {
				return atLine(line, err)
			}
		}
		if readErr == io.EOF {
			return nil
		}
	}
	return atLine(line, errors.New("over a million lines in a row hold no cells"))
}

// readPatternLine is ReadSlice for a line that may be longer than the buffer.
// Beyond maxLine, a comment is cut short and any other line is refused.
func readPatternLine(in *bufio.Reader) ([]byte, error) {
	part, err := in.ReadSlice('\n')
	if err != bufio.ErrBufferFull {
		return part, err
	}
	text := slices.Clone(part)
	for err == bufio.ErrBufferFull {
		part, err = in.ReadSlice('\n')
		if len(text) < maxLine {
			text = append(text, part...)
		} else if !isComment(bytes.TrimFunc(text, isBlank)) {
			return nil, errLongRow
		}
	}
	return text, err
}

// Life 1.05 draws blocks of cells, each under the position of its top left
// corner. Life 1.06 lists the x and y of each live cell. Here is a blinker in both:
//
//	#Life 1.05      #Life 1.06
//	#P -1 0         -1 0
//	***             0 0
//	                1 0

const (
	lifeBlocksVersion = "1.05"
	lifeListVersion   = "1.06"
)

var (
	lifeHeader = lazy(`^#(?i:life)\s*(\d\.\d+)`)
	blockStart = lazy(`^#[Pp]\s+[-+]?\d+\s+[-+]?\d+$`)
)

// lifeFileVersion returns the number in a line such as "#Life 1.05", or "" for any other line.
func lifeFileVersion(text []byte) string {
	const versionGroup = 1
	if text[0] != '#' {
		return "" // Most files are spared compiling the expression.
	}
	groups := lifeHeader().FindSubmatch(text)
	if groups == nil {
		return ""
	}
	return string(groups[versionGroup])
}

// A lifeFileReader reads Life 1.05 or 1.06.
type lifeFileReader struct {
	*pattern
	isList bool // The file is Life 1.06.

	// A loose file has blocks but no #Life line, so it may be a drawing that
	// someone has added positions to. It can have a drawing's marks and comments.
	loose bool

	// The first position in the file is the origin, from which all are measured.
	// So a small pattern can be read however far out it lies.
	hasOrigin        bool
	originX, originY int64

	x, y int64  // The next row starts at this cell.
	row  []byte // Every row is read into this buffer.
}

// readLifeFile reads what follows the line "#Life 1.05" or "#Life 1.06".
func (p *pattern) readLifeFile(in *bufio.Reader, headerLine int, version string) error {
	if version != lifeBlocksVersion && version != lifeListVersion {
		err := fmt.Errorf("the format Life %s is not supported, only 1.05 and 1.06", shorten(version))
		return atLine(headerLine, err)
	}
	r := &lifeFileReader{pattern: p, isList: version == lifeListVersion}
	return eachTextLine(in, headerLine, r.readLine)
}

// readLooseBlocks reads Life 1.05 that lacks its first line.
func (p *pattern) readLooseBlocks(in *bufio.Reader) error {
	r := &lifeFileReader{pattern: p, loose: true}
	return eachTextLine(in, 0, r.readLine)
}

func (r *lifeFileReader) readLine(raw string, line int) error {
	text := strings.TrimFunc(raw, isBlank)
	switch {
	case text == "":
		return nil
	case text[0] == '#':
		return r.readDirective(text, line)
	case text[0] == '!' && r.loose:
		return nil // This is a drawing's comment.
	case r.isList:
		return r.readListedCell(text, line)
	default:
		return r.readBlockRow(raw, text, line)
	}
}

// readDirective reads a line that starts with #. All but a few such lines are
// comments, and in a loose file so is any that only starts like one of those few.
func (r *lifeFileReader) readDirective(text string, line int) error {
	nameLength := min(len("#P"), len(text))
	name := strings.ToUpper(text[:nameLength])
	rest := strings.TrimSpace(text[nameLength:])
	switch name {
	case "#N":
		// Alone, this asks for the normal rule. With more, it gives the pattern's name.
		if rest == "" {
			r.setRule("Life", line)
		}
	case "#R":
		// A missing rule becomes "?", so that it is refused like any other that is unknown.
		if !r.loose || looksLikeRule(rest) {
			r.setRule(cmp.Or(rest, "?"), line)
		}
	case "#P":
		if r.isList {
			return errors.New("#P places a block of Life 1.05, but this file says it is Life 1.06")
		}
		if rest == "" && !r.hasOrigin {
			return r.moveTo("0 0") // The first block needs no position.
		}
		if !r.loose || blockStart().MatchString(text) {
			return r.moveTo(rest)
		}
	}
	return nil
}

// moveTo goes to a position such as "-3 5".
func (r *lifeFileReader) moveTo(text string) error {
	const positionBits = 62 // The difference of two such numbers cannot overflow.
	afterBlank := strings.IndexFunc(text, isBlank) + 1
	x, xErr := strconv.ParseInt(strings.TrimSpace(text[:afterBlank]), 10, positionBits)
	y, yErr := strconv.ParseInt(strings.TrimSpace(text[afterBlank:]), 10, positionBits)
	if xErr != nil || yErr != nil {
		return fmt.Errorf("%q is not a position such as -3 5", shorten(text))
	}
	if !r.hasOrigin {
		r.hasOrigin = true
		r.originX, r.originY = x, y
	}
	r.x = x - r.originX
	r.y = y - r.originY
	return nil
}

func (r *lifeFileReader) readListedCell(text string, line int) error {
	if err := r.moveTo(text); err != nil {
		return err
	}
	return r.addRow(r.x, r.y, []byte{1}, line)
}

// readBlockRow takes a line both as it stands and trimmed.
func (r *lifeFileReader) readBlockRow(raw, text string, line int) error {
	r.hasOrigin = true // Rows above the first position start at 0, 0.
	if r.loose && !strings.Contains(text, ".") {
		// Without dots, the dead cells are blanks, and so the indent counts.
		text = strings.TrimRightFunc(raw, isBlank)
	}
	rows := layout{marks: marks{live: '*', dead: '.'}, drawing: r.loose}
	var unread string
	r.row, unread = rows.readRow(r.row[:0], text)
	if !r.loose {
		// readRow takes a blank for a dead cell, but the strict format has none.
		if blank := strings.IndexAny(text, " \t"); blank >= 0 {
			unread = text[blank:]
		}
	}
	if unread != "" {
		return unexpected(unread, strings.LastIndex(raw, unread), "where Life 1.05 has only . and *")
	}
	err := r.addRow(r.x, r.y, r.row, line)
	r.y++
	return err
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
	return eachTextLine(bufio.NewReaderSize(in, readBufferSize), 0, func(raw string, number int) error {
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

// plaintextEnding ends the name of a file that draws its cells as O and dots.
const plaintextEnding = ".cells"

func isPlaintextName(name string) bool {
	return strings.EqualFold(filepath.Ext(name), plaintextEnding)
}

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

// writePlaintext writes full rows, so that the margins come back too. The
// format is the style dots, but with O for a live cell.
func writePlaintext(w io.Writer, b *board) {
	starsToLetters := writerFunc(func(rows []byte) (int, error) {
		return w.Write(bytes.ReplaceAll(rows, []byte("*"), []byte("O")))
	})
	newPrinter(dotsStyle).display(starsToLetters, b, nil)
}

// planeComment marks a file that was saved from the endless plane. Its rule has no
// grid, and without this comment it would be read onto a board with edges.
const planeComment = "#C edges: none"

// writeRLE writes the whole board as the box and its grid in the rule, so that
// reading the file brings back the size, the rule and the edges too. The endless
// plane has no size, so there the box is that of the live cells, with its position.
func writeRLE(w io.Writer, b, colorB *board, r rule) {
	box := b.area()
	if r.edges == noEdges {
		box = b.bounds()
		if box.Empty() {
			box = box.Add(b.middle())
		}
		at := box.Min.Sub(b.middle())
		fmt.Fprintf(w, "#CXRLE Pos=%d,%d\n", at.X, at.Y)
		fmt.Fprintln(w, planeComment)
	}
	fmt.Fprintf(w, "x = %d, y = %d, rule = %s\n", box.Dx(), box.Dy(), r.on(b))
	writeRLELines(w, b, colorB, box.Min)
}

// writeRLELines writes the cells from a corner on. A run that does not fit on a
// line goes whole to the next.
func writeRLELines(w io.Writer, b, colorB *board, corner image.Point) {
	const lineLength = 70
	var line []byte
	eachRun(b, colorB, corner, func(n int, mark byte) {
		runStart := len(line)
		line = appendRun(line, n, mark)
		if len(line) > lineLength {
			w.Write(line[:runStart])
			io.WriteString(w, "\n")
			line = append(line[:0], line[runStart:]...)
		}
	})
	w.Write(append(line, '\n'))
}

// rleBody is b in RLE, on one line and without a header.
func rleBody(b *board) string {
	var text []byte
	eachRun(b, nil, image.Point{}, func(n int, mark byte) {
		text = appendRun(text, n, mark)
	})
	return string(text)
}

// appendRun appends a mark and, if it stands more than once, its count before it.
func appendRun(text []byte, n int, mark byte) []byte {
	if n > 1 {
		text = strconv.AppendInt(text, int64(n), 10)
	}
	return append(text, mark)
}

// eachRun visits the runs of RLE for the cells from a corner on, down to the
// closing !. With two colors the marks are . A and B, and otherwise b and o.
func eachRun(b, colorB *board, corner image.Point, visit func(n int, mark byte)) {
	runs := rleEncoder{visit: visit, dead: 'b', live: 'o', left: corner.X, next: corner}
	if colorB != nil {
		runs.dead = '.'
		runs.live = 'A'
	}
	b.eachLiveWord(func(x, y int, cells uint64) {
		var cellsB uint64
		if colorB != nil {
			cellsB = colorB.wordAt(x, y)
		}
		runs.addWord(x, y, cells, cellsB)
	})
	runs.releaseHeld()
	visit(1, '!')
}

// An rleEncoder turns words of live cells, given in reading order, into runs.
type rleEncoder struct {
	visit      func(n int, mark byte)
	dead, live byte        // These are the marks, where live is for the first color.
	left       int         // Every row starts at this column.
	next       image.Point // This is the cell after the latest live one.

	// The latest live run is held back, because it may go on in the next word.
	heldLength int
	heldMark   byte
}

// addWord adds the live cells of a word that starts at left, y. Those that are
// also in cellsB have the second color.
func (e *rleEncoder) addWord(left, y int, cells, cellsB uint64) {
	for cells != 0 {
		start := bits.TrailingZeros64(cells)
		mark := e.live
		sameColor := cells &^ cellsB
		if cellsB>>start&1 == 1 {
			mark = 'B'
			sameColor = cellsB
		}
		// The run is the ones from start on, which are zeros once the word is inverted.
		length := bits.TrailingZeros64(^(sameColor >> start))
		at := image.Pt(left+start, y)
		if at != e.next || mark != e.heldMark {
			e.releaseHeld()
			e.skipTo(at)
		}
		e.heldMark = mark
		e.heldLength += length
		e.next = image.Pt(at.X+length, y)
		cells &^= lowBits(start + length)
	}
}

func (e *rleEncoder) releaseHeld() {
	if e.heldLength > 0 {
		e.visit(e.heldLength, e.heldMark)
	}
	e.heldLength = 0
}

// skipTo visits the ends of rows and the dead cells that come before a live cell.
func (e *rleEncoder) skipTo(at image.Point) {
	x := e.next.X
	if at.Y > e.next.Y {
		e.visit(at.Y-e.next.Y, '$')
		x = e.left
	}
	if at.X > x {
		e.visit(at.X-x, e.dead)
	}
}
