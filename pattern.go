package main

// Starting from a pattern: finding it, unpacking it, and placing it on a board.

import (
	"bufio"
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
