package main

// Pattern files, in and out, and the built-in patterns.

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
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxPatternBytes = 1 << 30
	defaultMargin   = 32 // added to a side of a pattern too large for the textbook's board
)

// A pattern is what a file holds.
type pattern struct {
	canvas
	settings              // its rule and, if it names them, the size and edges
	corner   *image.Point // where it asks for its top left cell, measured from the board's middle
}

// startPattern reads a file, a built-in pattern or, for "-", standard input.
// The console that it returns reads what follows the pattern.
func startPattern(c *console, name string, given settings) (*game, *console, error) {
	var (
		p   *pattern
		g   *game
		err error
	)
	if name == "-" {
		name = "standard input"
		p, c, err = readTypedPattern(c, given)
	} else {
		err = c.slowly("reading "+name, func() (err error) {
			p, err = loadPattern(name, given)
			return err
		})
	}
	if err == nil {
		g, err = p.place(given)
	}
	if err != nil {
		return nil, c, fmt.Errorf("%s: %w", name, err)
	}
	noteOutOfReach(c, g.rule)
	return g, c, nil
}

func readTypedPattern(c *console, given settings) (*pattern, *console, error) {
	if c.interactive {
		fmt.Fprintln(c.stderr, "Draw the pattern with * for a live cell and . or a space for a dead one, or")
		fmt.Fprintln(c.stderr, "paste a pattern file. Finish with a line that says end.")
	}
	source, err := unpacked(c.source)
	if err != nil {
		return nil, c, err
	}
	in := cleanText(source)
	p, err := readPattern(in, given, true)
	return p, c.readingFrom(in), err
}

// loadPattern reads the file or, failing that, the built-in pattern of that name.
func loadPattern(name string, given settings) (p *pattern, err error) {
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		for _, b := range builtins() {
			if strings.EqualFold(b.name, name) {
				return decodePattern(strings.NewReader(b.text), given)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errors.New("no such file or built-in pattern (life -list names those)")
		}
	}
	err = readFile(name, maxPatternBytes, func(r io.Reader) error {
		p, err = decodePattern(r, given)
		return err
	})
	return p, err
}

func decodePattern(r io.Reader, given settings) (*pattern, error) {
	r, err := unpacked(r)
	if err != nil {
		return nil, err
	}
	return readPattern(cleanText(atMost(r, maxPatternBytes)), given, false)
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

// place starts a game with the pattern on a board of the size it calls for.
func (p *pattern) place(given settings) (*game, error) {
	s, size := given.over(p.settings).over(textbook()), p.box.Size()
	if s.width == 0 || !s.knows(sizeTopic) {
		roomy := func(usual, needed int) int {
			if needed <= usual {
				return usual
			}
			return min(needed+defaultMargin, maxSide)
		}
		s.width, s.height = roomy(s.width, size.X), roomy(s.height, size.Y)
	}
	if size.X > s.width || size.Y > s.height {
		return nil, fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board", size.X, size.Y, s.width, s.height)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	middle := image.Pt(s.width/2, s.height/2)
	corner := middle.Sub(size.Div(2))
	if p.corner != nil && !p.box.Empty() {
		corner = middle.Add(*p.corner)
		if corner.X < 0 || corner.Y < 0 || corner.X > s.width-size.X || corner.Y > s.height-size.Y {
			return nil, fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board at Pos=%d,%d",
				size.X, size.Y, s.width, s.height, p.corner.X, p.corner.Y)
		}
	}
	return newGame(p.toBoard(s.width, s.height, corner), nil, s.rule), nil
}

// setRule takes a file's rule. What -rule replaces need not be supported,
// except that cells with more states would lose their meaning.
func (p *pattern) setRule(text string, given settings) error {
	name, grid, hasGrid := splitRule(text)
	var err error
	p.known |= ruleTopic | shapeTopic
	if p.rule, err = parseRuleName(name); given.knows(ruleTopic) && !errors.As(err, new(errStates)) {
		err = nil
	}
	if err == nil && hasGrid && !given.knows(sizeTopic|edgesTopic) {
		err = p.setGrid(grid)
	}
	if err != nil {
		return fmt.Errorf("rule %q: %w", shorten(text), err)
	}
	return nil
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

// A format reads one kind of file, a line at a time. A line too long to hold
// comes in pieces, and column is then where in the line the piece starts.
type format interface {
	read(line []byte, column int) error
	finish() (*pattern, error)
}

// readPattern reads to the end of in or, if typed, to a line "end".
func readPattern(in *bufio.Reader, given settings, typed bool) (*pattern, error) {
	d := newDetector(given)
	for column, total, empty := 0, 0, 0; ; {
		piece, err := in.ReadSlice('\n')
		if err != nil && err != io.EOF && err != bufio.ErrBufferFull {
			return nil, err
		}
		if total += len(piece); total > maxPatternBytes {
			return nil, errTooLarge(maxPatternBytes)
		}
		if len(piece) == 0 || typed && column == 0 && bytes.EqualFold(bytes.TrimFunc(piece, isBlank), []byte("end")) {
			return d.finish()
		}
		if err := d.read(bytes.TrimSuffix(piece, []byte("\n")), column); err != nil {
			return nil, err
		}
		if column += len(piece); err != bufio.ErrBufferFull {
			column = 0
		}
		// More empty lines than a board has rows all mean the same, so an
		// endless supply of them need not be read one by one.
		if empty++; string(piece) != "\n" {
			empty = 0
		} else if empty > maxSide {
			waiting, _ := in.Peek(in.Buffered())
			n, _ := in.Discard(len(waiting) - len(bytes.TrimLeft(waiting, "\n")))
			d.line, total = d.line+n, total+n
		}
	}
}

// A detector is the format of any file. Until a header names the real one,
// which may follow any amount of text, it tries each that needs no header.
type detector struct {
	options  settings
	line     int
	named    format
	guesses  [3]guess
	body     *rle   // the guess at RLE without a header
	position []byte // Golly's #CXRLE comment

	comment   bool // the line at hand is one
	textLines int  // neither blank nor comments
	firstText int  // the number of the first of those
	hasRLE    bool // one of those has a digit, b or $
	badHeader error
}

const guessBoard, guessRLE, guessDrawing = 0, 1, 2

type guess struct {
	format format
	err    error
	line   int // of err
}

func newDetector(given settings) *detector {
	body := newRLE()
	return &detector{options: given, body: body, guesses: [...]guess{
		guessBoard: {format: &printedBoard{}}, guessRLE: {format: body}, guessDrawing: {format: &drawing{}},
	}}
}

func (d *detector) read(line []byte, column int) error {
	if column == 0 {
		d.line++
	}
	if d.named != nil {
		return atLine(d.line, d.named.read(line, column))
	}
	text := bytes.TrimFunc(line, isBlank)
	if column == 0 {
		d.comment = isComment(text)
		if err := d.readHeader(text); err != nil || d.named != nil {
			return atLine(d.line, err)
		}
		if !d.comment && len(text) > 0 {
			d.textLines, d.firstText = d.textLines+1, cmp.Or(d.firstText, d.line)
		}
	}
	if !d.comment {
		d.hasRLE = d.hasRLE || bytes.ContainsAny(text, "0123456789b$")
	}
	for i := range d.guesses {
		// A ! starts a comment too, except where it ends an RLE body.
		if g := &d.guesses[i]; g.err == nil && !(d.comment && (column > 0 || i == guessRLE && d.textLines == 0)) {
			g.err, g.line = g.format.read(line, column), d.line
		}
	}
	return nil
}

func isComment(text []byte) bool { return len(text) > 0 && (text[0] == '#' || text[0] == '!') }

var (
	headerStart = lazy(`^[xX][\s\xa0]*=`)
	lifeHeader  = lazy(`^#(?i:life)\s*(\d\.\d+)`)
)

// readHeader names the format, if text does.
func (d *detector) readHeader(text []byte) (err error) {
	switch {
	case len(text) == 0:
	case (text[0] == 'x' || text[0] == 'X') && headerStart().Match(text):
		if m := rleHeader().FindSubmatch(text); m != nil {
			d.named, err = newRLEWithHeader(string(m[1]), string(m[2]), string(m[3]), d.position, d.options)
		} else if d.badHeader == nil { // unless a good one follows
			d.badHeader = atLine(d.line, fmt.Errorf("%q is not a header such as x = 3, y = 3, rule = B3/S23", shorten(string(text))))
		}
	case bytes.HasPrefix(text, []byte("#CXRLE")) && bytes.Contains(text, []byte("Pos")):
		d.position = bytes.Clone(text)
	case d.textLines > 0:
	case bytes.HasPrefix(text, []byte("[M2]")):
		return errors.New("the macrocell format is not supported; save the pattern as RLE")
	case bytes.HasPrefix(text, []byte("#MCell")):
		return errors.New("the MCell format is not supported; save the pattern as RLE")
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errors.New("zip archives are not supported; unpack the pattern first")
	case text[0] == '#':
		if m := lifeHeader().FindSubmatch(text); m != nil {
			d.named, err = newLifeFile(string(m[1]), d.options)
		}
	}
	return err
}

func (d *detector) finish() (*pattern, error) {
	switch {
	case d.named != nil:
		p, err := d.named.finish()
		return p, atLine(d.line, err)
	case d.badHeader != nil:
		return nil, d.badHeader
	case d.textLines == 0 && d.guesses[guessDrawing].err == nil:
		return nil, errors.New("no pattern in it: it is empty, or has only comments")
	}
	choice := guessDrawing
	switch {
	case d.textLines > 0 && d.guesses[guessBoard].err == nil:
		choice = guessBoard
	case d.hasRLE && (d.textLines == 1 || d.body.y > 0 || d.body.ended || d.guesses[guessRLE].err != nil):
		// Several lines with neither $ nor ! are a drawing with a typo, not one long row.
		choice = guessRLE
	case d.textLines == 1 && d.body.ended && d.guesses[guessDrawing].err != nil: // "o!"
		choice = guessRLE
	}
	chosen := d.guesses[choice]
	if chosen.err == nil {
		p, err := chosen.format.finish()
		return p, atLine(d.line, err)
	}
	// One stray digit makes a board or a drawing look like RLE. If either got
	// further, it is the likelier, and its complaint the more useful.
	for _, i := range []int{guessBoard, guessDrawing} {
		if g := d.guesses[i]; g.err != nil && g.line > max(chosen.line, d.firstText) {
			chosen = g
		}
	}
	return nil, atLine(chosen.line, chosen.err)
}

// unexpected is the refusal of the character that text starts with.
func unexpected(text []byte, column int, where string) error {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		return fmt.Errorf("unexpected byte %#x at column %d, %s", text[0], column+1, where)
	}
	return fmt.Errorf("unexpected %q at column %d, %s", r, column+1, where)
}

var (
	rleHeader   = lazy(`^(?i)x[\s\xa0]*=[\s\xa0]*(\d+)[\s\xa0,]*y[\s\xa0]*=[\s\xa0]*(\d+)[\s\xa0,]*(?:rule[\s\xa0]*=(.*))?$`)
	rlePosition = lazy(`Pos\s*=\s*([-+]?\d+)\s*,\s*([-+]?\d+)(?:\s|$)`)
)

// An rle reads the body of an RLE file.
type rle struct {
	pattern
	history bool // the rule is LifeHistory, which has more letters for dead and alive

	x, y           int
	count          int // the digits read since the last letter
	counted        bool
	cells          canvasRow // of row y
	comment, ended bool
}

func newRLE() *rle { return &rle{pattern: pattern{settings: settings{rule: conway()}}} }

func newRLEWithHeader(x, y, ruleText string, position []byte, given settings) (*rle, error) {
	r := newRLE()
	if ruleText = strings.TrimSpace(ruleText); ruleText != "" {
		if err := r.setRule(ruleText, given); err != nil {
			return nil, err
		}
	}
	name, _, hasGrid := splitRule(ruleText)
	r.history = name == "LIFEHISTORY"
	if hasGrid && position != nil {
		m := rlePosition().FindSubmatch(position)
		if m == nil {
			return nil, fmt.Errorf("%q above this header has no position such as Pos=-3,5", shorten(string(position)))
		}
		left, _ := wholeNumber(string(m[1]))
		top, _ := wholeNumber(string(m[2]))
		r.corner = &image.Point{left, top}
	}
	width, _ := wholeNumber(x)
	height, _ := wholeNumber(y)
	if max(width, height) > maxSide {
		return nil, fmt.Errorf("x = %s, y = %s: %w", shorten(x), shorten(y), errPatternSize)
	}
	r.box = image.Rect(0, 0, width, height)
	return r, nil
}

func (r *rle) read(line []byte, column int) error {
	if column == 0 {
		r.comment = bytes.HasPrefix(bytes.TrimLeftFunc(line, isBlank), []byte("#"))
	}
	for i := 0; i < len(line) && !r.comment && !r.ended; {
		if i += r.readShortRuns(line[i:]); i == len(line) {
			break
		}
		size, err := r.readMark(line, i, column+i)
		if err != nil {
			return err
		}
		i += size
	}
	return nil
}

// readShortRuns is readMark made quick, for what nearly all of a large file is:
// b and o with a count of one digit or none. It returns how much of text it read.
func (r *rle) readShortRuns(text []byte) int {
	if r.counted {
		return 0
	}
	x, i := uint(r.x), 0
	for i+1 < len(text) && x < maxSide-64 {
		// In a soup, which mark comes next is a coin toss, so this computes
		// where it could branch: the processor would guess wrong half the time.
		more, digits := uint(text[i]-'1'), 0 // than one cell
		if more < 9 {
			digits = 1
		}
		n, mark := 1+more*uint(digits), text[i+digits]
		if (1|1<<('o'-'b'))>>(mark-'b')&1 == 0 {
			break
		}
		alive := uint64(mark & 1) // o is odd, and b even
		run := alive<<(n%64) - alive
		r.cells[x/64] |= run << (x % 64)
		r.cells[x/64+1] |= run >> 1 >> (63 - x%64)
		x, i = x+n, i+digits+1
	}
	r.x = int(x)
	return i
}

// readMark reads the character at line[i], and returns its size.
func (r *rle) readMark(line []byte, i, column int) (size int, err error) {
	mark, size := utf8.DecodeRune(line[i:])
	switch {
	case isBlank(mark):
		return size, nil
	case '0' <= mark && mark <= '9':
		r.count, r.counted = 10*r.count+int(mark-'0'), true
		if r.count > maxSide {
			return size, errPatternSize
		}
		return size, nil
	case r.counted && (r.count == 0 || mark == '!'):
		return size, unexpected(line[i:], column, fmt.Sprint("after the count ", r.count))
	}
	n := max(r.count, 1)
	r.count, r.counted = 0, false
	switch {
	case mark == '$':
		err = r.endRow()
		r.y = min(r.y+n, maxSide) // empty rows at the end do no harm
	case mark == '!':
		r.ended = true
	case 'A' <= mark && mark <= 'X' && i > 0 && 'p' <= line[i-1] && line[i-1] <= 'y':
		err = unexpected(line[i:], column, fmt.Sprintf("as %s is a state beyond the two supported", line[i-1:i+1]))
	case mark == 'b' || mark == '.' || r.history && (mark == 'B' || mark == 'D'):
		err = r.addRun(n, false)
	case mark == 'o' || mark == 'A' || 'p' <= mark && mark <= 'y' || r.history && (mark == 'C' || mark == 'E'):
		err = r.addRun(n, true)
	case r.history && mark == 'F':
		err = unexpected(line[i:], column, "as LifeHistory's walls are not supported")
	default:
		err = unexpected(line[i:], column, "where two-state RLE has b, o, $, ! or a count")
	}
	return size, err
}

func (r *rle) addRun(n int, alive bool) error {
	end := r.x + n
	if end > maxSide {
		return errPatternSize
	}
	for x := r.x; alive && x < end; x += 64 - x%64 {
		r.cells[x/64] |= lowBits(end-x) << (x % 64)
	}
	r.x = end
	return nil
}

func (r *rle) endRow() error {
	if r.x == 0 {
		return nil
	}
	if err := r.cover(image.Rect(0, 0, r.x, r.y+1)); err != nil {
		return err
	}
	*r.row(r.y) = r.cells
	r.x, r.cells = 0, canvasRow{}
	return nil
}

func (r *rle) finish() (*pattern, error) {
	if r.counted {
		return nil, errors.New("the pattern ends in a count with nothing to repeat; is it cut off?")
	}
	return &r.pattern, r.endRow()
}

var errLongLine = errors.New("the line is too long to be a row of any board")

// A drawing is rows of live and dead marks. Blanks are dead cells too, but do
// not grow the box.
type drawing struct {
	pattern
	y      int
	indent []byte // the first row's blanks, up to their last tab
}

func (d *drawing) read(line []byte, column int) error {
	const live, where = "Oo*Xx", "where a drawing has * or O for a live cell, and . or a space for a dead one"
	if column > 0 {
		return errLongLine
	}
	line = bytes.TrimRightFunc(line, isBlank)
	text := bytes.TrimLeftFunc(line, isBlank)
	margin := len(line) - len(text)
	if isComment(text) {
		// Someone who draws with # must not see those rows vanish as comments.
		if text[0] == '#' && len(bytes.Trim(text, "#. "+live)) == 0 {
			return unexpected(text, margin, where)
		}
		return nil
	}
	d.y++
	// A tab has no width in cells, so it can only indent every row alike.
	indent := line[:bytes.LastIndexByte(line[:margin], '\t')+1]
	if d.box.Empty() {
		d.indent = bytes.Clone(indent)
	} else if len(text) > 0 && !bytes.Equal(indent, d.indent) {
		return errors.New("tabs indent this row and the first one differently; use spaces or dots")
	}
	for x, i := 0, len(indent); i < len(line); x++ {
		mark, size := utf8.DecodeRune(line[i:])
		switch {
		case mark == '\uFEFF':
			x--
		case mark == ' ' || mark == '\u00a0':
		case mark == '.' || strings.ContainsRune(live, mark):
			if err := d.put(x, d.y, mark != '.'); err != nil {
				return err
			}
		default:
			return unexpected(line[i:], len(indent)+x, where)
		}
		i += size
	}
	return nil
}

func (d *drawing) finish() (*pattern, error) {
	d.rule = conway()
	return &d.pattern, nil
}

// A printedBoard is rows of A and d, which give the size of the board as well.
type printedBoard struct {
	pattern
	headed, ended bool
}

var boardHeading = lazy(`^(?i:step)\s*\d+\s*:?$`)

func (p *printedBoard) read(line []byte, column int) error {
	text := bytes.TrimFunc(line, isBlank)
	switch {
	case column > 0:
		return errLongLine
	case isComment(text):
		return nil
	case len(text) == 0:
		p.ended = p.height > 0
		return nil
	case p.height == 0 && !p.headed && (text[0] == 'S' || text[0] == 's') && boardHeading().Match(text):
		p.headed = true
		return nil
	}
	x := 0
	for i, mark := range string(line) {
		if isBlank(mark) {
			continue
		}
		if mark != 'A' && mark != 'd' {
			return unexpected(line[i:], i, "where a printed board has only A and d")
		}
		if err := p.put(x, p.height, mark == 'A'); err != nil {
			return err
		}
		x++
	}
	switch {
	case p.ended:
		return errors.New("more rows after an empty line; a file holds one board")
	case p.height > 0 && x != p.width:
		return fmt.Errorf("this row has %d cells, but those above have %d", x, p.width)
	}
	p.width, p.height = x, p.height+1
	return nil
}

func (p *printedBoard) finish() (*pattern, error) {
	if p.height == 0 {
		return nil, errors.New("a heading with no board under it")
	}
	p.rule, p.known = conway(), sizeTopic
	return &p.pattern, nil
}

// A lifeFile is Life 1.05, with blocks of . and * each placed by #P x y, or
// Life 1.06, with one x y for each live cell.
type lifeFile struct {
	pattern
	options settings
	blocks  bool // it is Life 1.05
	comment bool

	origin *[2]int64   // the first position: only distances from it matter
	next   image.Point // where the block's next row starts
}

func newLifeFile(version string, given settings) (*lifeFile, error) {
	if version != "1.05" && version != "1.06" {
		return nil, fmt.Errorf("the format Life %s is not supported, only 1.05 and 1.06", shorten(version))
	}
	return &lifeFile{pattern: pattern{settings: settings{rule: conway()}}, options: given, blocks: version == "1.05"}, nil
}

func (f *lifeFile) read(line []byte, column int) (err error) {
	text := bytes.TrimFunc(line, isBlank)
	if column == 0 {
		f.comment = bytes.HasPrefix(text, []byte("#"))
	}
	switch {
	case column > 0 && !f.comment:
		return errLongLine
	case column > 0 || len(text) == 0:
		return nil
	case f.comment:
		return f.readDirective(string(text))
	case !f.blocks:
		at, err := f.position(string(text))
		if err != nil {
			return err
		}
		return f.put(at.X, at.Y, true)
	}
	if f.origin == nil {
		f.origin = new([2]int64)
	}
	for x, mark := range text {
		if mark != '.' && mark != '*' {
			return unexpected(text[x:], bytes.Index(line, text)+x, "where Life 1.05 has only . and *")
		}
		if err := f.put(f.next.X+x, f.next.Y, mark == '*'); err != nil {
			return err
		}
	}
	f.next.Y++
	return nil
}

func (f *lifeFile) readDirective(text string) (err error) {
	if len(text) < 2 {
		return nil
	}
	switch rest := strings.TrimSpace(text[2:]); strings.ToUpper(text[:2]) {
	case "#N":
		if rest == "" { // with more, it is a name
			err = f.setRule("Life", f.options)
		}
	case "#R":
		err = f.setRule(rest, f.options)
	case "#P":
		if !f.blocks {
			return errors.New("#P places a block of Life 1.05, but this file says it is Life 1.06")
		}
		if rest == "" && f.origin == nil { // a first block needs no position
			rest = "0 0"
		}
		f.next, err = f.position(rest)
	}
	return err
}

// position reads "x y".
func (f *lifeFile) position(text string) (image.Point, error) {
	var xy [2]int64
	fields := strings.Fields(text)
	for i := range xy {
		var err error
		if len(fields) == len(xy) {
			xy[i], err = strconv.ParseInt(fields[i], 10, 62) // so that differences cannot overflow
		}
		if err != nil || len(fields) != len(xy) {
			return image.Point{}, fmt.Errorf("%q is not a position such as -3 5", shorten(text))
		}
	}
	if f.origin == nil {
		f.origin = &[2]int64{xy[0], xy[1]}
	}
	x, y := xy[0]-f.origin[0], xy[1]-f.origin[1]
	if max(x, -x, y, -y) > huge/4 {
		return image.Point{}, errPatternSize
	}
	return image.Pt(int(x), int(y)), nil
}

func (f *lifeFile) finish() (*pattern, error) { return &f.pattern, nil }

// A canvas holds packed rows at any coordinates. No pattern is wider than
// maxSide, so column x can live at x modulo maxSide without meeting another.
type canvas struct {
	rows map[int]*canvasRow
	box  image.Rectangle // the pattern's extent, dead margins included
}

type canvasRow [maxSide / 64]uint64

var errPatternSize = fmt.Errorf("the pattern is larger than the largest board, %dx%d", maxSide, maxSide)

// cover grows the box to hold r.
func (c *canvas) cover(r image.Rectangle) error {
	c.box = c.box.Union(r)
	if c.box.Dx() > maxSide || c.box.Dy() > maxSide {
		return errPatternSize
	}
	return nil
}

// put adds one cell. A dead one only grows the box.
func (c *canvas) put(x, y int, alive bool) error {
	if err := c.cover(image.Rect(x, y, x+1, y+1)); err != nil || !alive {
		return err
	}
	column := uint(x) % maxSide
	c.row(y)[column/64] |= 1 << (column % 64)
	return nil
}

func (c *canvas) row(y int) *canvasRow {
	row := c.rows[y]
	if row == nil {
		if c.rows == nil {
			c.rows = map[int]*canvasRow{}
		}
		row = new(canvasRow)
		c.rows[y] = row
	}
	return row
}

// toBoard draws the box on a new board, on which it must fit at corner.
func (c *canvas) toBoard(width, height int, corner image.Point) *board {
	b, shift := newBoard(width, height), corner.Sub(c.box.Min)
	for y, row := range c.rows {
		for x := 0; x < width; x += patchSide {
			column := uint(x-shift.X) % maxSide
			word, bit := column/64, column%64
			b.add(x, y+shift.Y, row[word]>>bit|row[(word+1)%uint(len(row))]<<(64-bit))
		}
	}
	return b
}

// trimmed is a board of just the box.
func (c *canvas) trimmed() *board { return c.toBoard(c.box.Dx(), c.box.Dy(), image.Point{}) }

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
			colorB.eachWord(deadEdges, left, left+patchSide, y, func(_ int, cells uint64) { wordB = cells })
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
