package main

// Starting from a pattern: finding it, telling its format, and placing it.
// The formats themselves are in rle.go and drawing.go.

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
	"os"
	"strings"
)

const (
	maxPatternBytes             = 1 << 30
	defaultWidth, defaultHeight = 80, 22 // with its heading and pause, a step fills 80x24
	defaultMargin               = 32     // added to a side of a pattern too large for that
)

// A pattern is what a file holds.
type pattern struct {
	canvas
	settings              // its rule and, if it names them, the size and edges
	corner   *image.Point // where it asks for its top left cell, measured from the board's middle
}

func playPattern(c *console, o options) error {
	name := o.files[0]
	var (
		p   *pattern
		err error
	)
	if name == "-" {
		name = "standard input"
		p, err = readTypedPattern(c, o)
	} else {
		p, err = slowly(c, "reading "+name, func() (*pattern, error) { return loadPattern(name, o) })
	}
	var g *game
	if err == nil {
		g, err = p.place(o)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.noteOutOfReach(g.rule)
	if !o.given["style"] {
		o.style = starsStyle
	}
	return runGame(c, g, o)
}

func readTypedPattern(c *console, o options) (*pattern, error) {
	if c.interactive {
		fmt.Fprintln(c.stderr, "Draw the pattern with * for a live cell and . or a space for a dead one, or")
		fmt.Fprintln(c.stderr, "paste a pattern file. Finish with a line that says end.")
	}
	source, err := unpacked(c.source)
	if err != nil {
		return nil, err
	}
	c.in = cleanText(source)
	return readPattern(c.in, o, true)
}

// loadPattern reads the file or, failing that, the built-in pattern of that name.
func loadPattern(name string, o options) (*pattern, error) {
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		for _, b := range builtins() {
			if strings.EqualFold(b.name, name) {
				return decodePattern(strings.NewReader(b.text), o)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errors.New("no such file or built-in pattern (life -list names those)")
		}
	} else if info.Mode().IsRegular() { // a pipe can be read only once
		if err := checkUnpackedSize(name); err != nil {
			return nil, err
		}
	}
	return readFile(name, maxPatternBytes, func(r io.Reader) (*pattern, error) { return decodePattern(r, o) })
}

// checkUnpackedSize refuses a small gzip file that unpacks to too much, in a
// fraction of the time that reading it as a pattern would take.
func checkUnpackedSize(name string) error {
	_, err := readFile(name, maxPatternBytes, func(r io.Reader) (int64, error) {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return 0, err
		}
		return io.Copy(io.Discard, atMost(unzipped, maxPatternBytes))
	})
	if errors.As(err, new(errTooLarge)) {
		return err
	}
	return nil // the real reading will meet any other fault
}

func decodePattern(r io.Reader, o options) (*pattern, error) {
	r, err := unpacked(r)
	if err != nil {
		return nil, err
	}
	return readPattern(cleanText(atMost(r, maxPatternBytes)), o, false)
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
func (p *pattern) place(o options) (*game, error) {
	s, size := o.over(p.settings), p.box.Size()
	if !s.sized() {
		roomy := func(usual, needed int) int {
			if needed <= usual {
				return usual
			}
			return min(needed+defaultMargin, maxSide)
		}
		s.width, s.height = roomy(defaultWidth, size.X), roomy(defaultHeight, size.Y)
	}
	if size.X > s.width || size.Y > s.height {
		return nil, fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board", size.X, size.Y, s.width, s.height)
	}
	if err := s.checkFit(); err != nil {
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
	return newGame(p.toBoard(s.width, s.height, corner), s.rule), nil
}

// setRule takes a file's rule. What -rule replaces need not be supported,
// except that cells with more states would lose their meaning.
func (p *pattern) setRule(text string, o options) error {
	name, grid, hasGrid := splitRule(text)
	var err error
	if p.rule, err = parseRuleName(name); o.given["rule"] && !errors.As(err, new(errStates)) {
		err = nil
	}
	if err == nil && hasGrid && !o.rule.sized() {
		err = p.setGrid(grid)
	}
	if err != nil {
		return fmt.Errorf("rule %q: %w", shorten(text), err)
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
func readPattern(in *bufio.Reader, o options, typed bool) (*pattern, error) {
	d := newDetector(o)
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
	options  options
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

func newDetector(o options) *detector {
	body := newRLE()
	return &detector{options: o, body: body, guesses: [...]guess{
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

func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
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
