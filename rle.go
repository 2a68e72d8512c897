package main

// Run-length encoding, the usual format for Life: in bo$2bo$3o! a b is a dead
// cell, o a live one, $ the end of a row, and a number repeats what follows it.

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
)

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

func newRLEWithHeader(x, y, ruleText string, position []byte, o options) (*rle, error) {
	r := newRLE()
	if ruleText = strings.TrimSpace(ruleText); ruleText != "" {
		if err := r.setRule(ruleText, o); err != nil {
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

// eachRun visits the tokens of b in RLE, down to the closing !.
func (b *board) eachRun(visit func(n int, mark byte)) {
	lastRow := 0
	for y := range b.height {
		for x := 0; ; {
			start := b.nextCell(x, y, true)
			if start == b.width {
				break
			}
			if y > lastRow {
				visit(y-lastRow, '$')
				lastRow = y
			}
			if start > x {
				visit(start-x, 'b')
			}
			x = b.nextCell(start, y, false)
			visit(x-start, 'o')
		}
	}
	visit(1, '!')
}

// nextCell finds the first live or dead cell in row y from x on, or else the width.
func (b *board) nextCell(x, y int, alive bool) int {
	for ; x < b.width; x += patchSide - x%patchSide {
		word := *b.word(x, y)
		if !alive {
			word = ^word
		}
		if word >>= x % patchSide; word != 0 {
			return x + bits.TrailingZeros64(word)
		}
	}
	return b.width
}

func appendRun(text []byte, n int, mark byte) []byte {
	if n > 1 {
		text = strconv.AppendInt(text, int64(n), 10)
	}
	return append(text, mark)
}

// rleBody is b in RLE, on one line and without a header.
func rleBody(b *board) string {
	var text []byte
	b.eachRun(func(n int, mark byte) { text = appendRun(text, n, mark) })
	return string(text)
}

// writeRLE writes the whole board as the box and its grid in the rule, so that
// reading the file brings back the size, the rule and the edges too.
func writeRLE(w io.Writer, b *board, r rule) {
	const lineLength = 70
	grid := 'P'
	if r.wrap {
		grid = 'T'
	}
	fmt.Fprintf(w, "x = %d, y = %d, rule = %v:%c%d,%d\n", b.width, b.height, r, grid, b.width, b.height)
	var line []byte
	b.eachRun(func(n int, mark byte) {
		fits := len(line)
		if line = appendRun(line, n, mark); len(line) > lineLength {
			w.Write(line[:fits])
			io.WriteString(w, "\n")
			line = append(line[:0], line[fits:]...)
		}
	})
	w.Write(append(line, '\n'))
}
