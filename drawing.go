package main

// The formats that spell out each cell: drawings and plaintext, boards as the
// dialogue prints them, Life 1.05 and Life 1.06.

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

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

// writePlaintext writes full rows, so that the margins come back too.
func writePlaintext(w io.Writer, b *board) {
	newPrinter(dotsStyle).display(writerFunc(func(rows []byte) (int, error) {
		return w.Write(bytes.ReplaceAll(rows, []byte("*"), []byte("O")))
	}), b)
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
	p.rule = conway()
	return &p.pattern, nil
}

// A lifeFile is Life 1.05, with blocks of . and * each placed by #P x y, or
// Life 1.06, with one x y for each live cell.
type lifeFile struct {
	pattern
	options options
	blocks  bool // it is Life 1.05
	comment bool

	origin *[2]int64   // the first position: only distances from it matter
	next   image.Point // where the block's next row starts
}

func newLifeFile(version string, o options) (*lifeFile, error) {
	if version != "1.05" && version != "1.06" {
		return nil, fmt.Errorf("the format Life %s is not supported, only 1.05 and 1.06", shorten(version))
	}
	return &lifeFile{pattern: pattern{settings: settings{rule: conway()}}, options: o, blocks: version == "1.05"}, nil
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
