package main

// Telling a pattern's format from its content, in one pass over the file.
// The formats themselves are in rle.go and drawing.go.

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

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

// unexpected is the refusal of the character that text starts with.
func unexpected(text []byte, column int, where string) error {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		return fmt.Errorf("unexpected byte %#x at column %d, %s", text[0], column+1, where)
	}
	return fmt.Errorf("unexpected %q at column %d, %s", r, column+1, where)
}
