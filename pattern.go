package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strings"
	"unicode/utf8"
)

// What a pattern file says, and reading one a line at a time. The formats build on this:
//
//	pattern_start.go    from a pattern to step 0
//	pattern_formats.go  where the text comes from, which format it is in, Life 1.05 and lists of cells
//	pattern_rle.go      RLE
//	pattern_grid.go     drawings and grids

// These limits see to it that any input, even an endless one, is soon read or refused.
const (
	maxPatternBytes = 1 << 30  // A file may be this long, both before and after unpacking.
	maxHeadBytes    = 16 << 20 // how much of it is held while its format is unknown

	// No pattern is wider or taller than the endless plane.
	maxPatternSide = 2*maxReach + 1
)

var errPatternSize = fmt.Errorf("the pattern is larger than the largest board, %dx%d", maxSide, maxSide)

var errPlaneSize = fmt.Errorf("%w, and than the endless plane: "+
	"100,000 blocks of 64x64, within 1,000,000,000 cells of the middle", errPatternSize)

// A pattern is what a file says.
type pattern struct {
	cells  *board          // the live cells, in the file's own columns and rows
	colorB *board          // those with Immigration's second color
	box    image.Rectangle // around them, and any dead margins that the file spells out
	whole  bool            // The box is a whole board, and so gives its size.
	isRLE  bool            // The box is from a header, which Golly says need not be accurate.
	sheet  image.Rectangle // A drawing's lines cover this, blanks and all. It may be empty.

	rule     string // the rule as the file writes it, or "" if it has none
	ruleLine int    // The rule stands on this line.
	endless  bool   // The file was saved from the endless plane.

	// corner is where the file wants the top left cell of the box, measured from
	// the middle of the board. It is nil if the file does not say.
	corner *image.Point

	// Some things are faults only in certain games, and the game is not settled
	// until the file has been read. So their refusals wait here, with their lines.
	oversize error // The pattern is too large for any board with edges.
	colored  error // It has a cell of the second color.
	damage   error // Reading stopped at this fault, unless a rule that is not supported explains it.

	notes []string // warnings about a file that was read all the same

	headLimit int // maxHeadBytes, unless a test has no time for that many
}

func newPattern() *pattern {
	return &pattern{cells: newBoard(0, 0), colorB: newBoard(0, 0), headLimit: maxHeadBytes}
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

// addRow adds cells from x, y rightwards, each given as a 1 or a 0. It reports whether any live one is new.
func (p *pattern) addRow(x, y int64, cells []byte, line int) (anyNew bool, err error) {
	if err := p.cover(x, y, len(cells), line); err != nil {
		return false, err
	}
	return p.cells.addRow(int(x), int(y), cells), nil
}

// Reading a pattern file a line at a time, in any format but RLE.

const (
	readBufferSize = 64 << 10  // So many bytes of a file are looked at in one go.
	maxLine        = 1 << 20   // No more of one line is held.
	maxIdleLines   = 1_000_000 // So many lines in a row may add no cell, which soon ends an endless input.
)

// eachTextLine visits the lines of r, numbered from the one after line. To an error from
// visit it adds that number. Beyond maxLine, a comment is cut short and any other line is refused.
func eachTextLine(r io.Reader, line int, visit func(text string, line int) (addsCells bool, err error)) error {
	in := bufio.NewReaderSize(r, readBufferSize)
	var text []byte
	for idle := 0; idle < maxIdleLines; idle++ {
		line++
		var readErr error
		text, readErr = appendLine(text[:0], in, maxLine)
		if readErr == bufio.ErrBufferFull {
			if !isComment(bytes.TrimFunc(text, isBlank)) {
				return atLine(line, errors.New("the line is too long to be a row of any board"))
			}
			readErr = skipLine(in, math.MaxInt64) // The file has a limit of its own.
		}
		switch {
		case readErr == io.EOF && len(text) == 0:
			return nil
		case readErr != nil && readErr != io.EOF:
			return readErr
		}
		addsCells, err := visit(strings.TrimSuffix(string(text), "\n"), line)
		if err != nil {
			return atLine(line, err)
		}
		if addsCells {
			idle = -1
		}
	}
	return atLine(line, errors.New("a million lines in a row add no cell"))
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

// unexpected is the refusal of the character that text starts with. The column counts from 0.
func unexpected(text string, column int, where string) error {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size == 1 {
		return fmt.Errorf("unexpected byte %#x at column %d, %s", text[0], column+1, where)
	}
	return fmt.Errorf("unexpected %q at column %d, %s", r, column+1, where)
}
