package main

// Boards as text, in five styles, and the one-line summary of a run.

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
)

type style int

const (
	tilesStyle style = iota
	starsStyle
	dotsStyle
	bigStyle
	compactStyle
)

// marks returns how a style writes a cell, what it puts between two cells, and
// how many times it prints each row.
func (s style) marks() (live, dead, gap string, copies int) {
	switch s {
	case tilesStyle:
		return "A", "d", " ", 1
	case dotsStyle:
		return "*", ".", "", 1
	case bigStyle:
		return "***", "...", " ", 3
	}
	return "*", " ", "", 1
}

// cellsIn is the largest board that takes at most the given columns and lines.
func (s style) cellsIn(columns, lines int) (width, height int) {
	switch s {
	case tilesStyle:
		return (columns + 1) / 2, lines
	case bigStyle:
		return (columns + 1) / 4, (lines + 1) / 4
	case compactStyle:
		return columns, 2 * lines
	}
	return columns, lines
}

// A printer displays boards in one style.
type printer struct {
	style     style
	eights    [256][32]byte // the text for each value of eight cells, so a row takes few lookups
	cellWidth int           // in bytes, with the gap
	gap       int
	copies    int
	text      []byte // kept between boards, to save allocating it
}

func newPrinter(s style) *printer {
	live, dead, gap, copies := s.marks()
	p := &printer{style: s, cellWidth: len(live + gap), gap: len(gap), copies: copies}
	marks := [2]string{dead + gap, live + gap}
	for cells := range p.eights {
		for x := range 8 {
			copy(p.eights[cells][x*p.cellWidth:], marks[cells>>x&1])
		}
	}
	return p
}

// display prints a board.
func (p *printer) display(w io.Writer, b *board) error {
	text := p.text[:0]
	for y := range b.height {
		if p.style != compactStyle {
			text = p.appendRow(text, b, y)
		} else if y%2 == 0 {
			text = appendTwoRows(text, b, y)
		}
		if len(text) > 1<<16 || y == b.height-1 {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	p.text = text
	return nil
}

func (p *printer) appendRow(text []byte, b *board, y int) []byte {
	if p.copies > 1 && y > 0 {
		text = append(text, '\n')
	}
	start, length := len(text), b.width*p.cellWidth-p.gap
	// Each copy is of a whole entry, and the next one or the line's end trims it.
	text = slices.Grow(text, length+len(p.eights[0]))
	room := text[start:cap(text)]
	var cells uint64
	for x := 0; x < b.width; x += 8 {
		if x%patchSide == 0 {
			cells = *b.word(x, y)
		}
		*(*[32]byte)(room[x*p.cellWidth:]) = p.eights[byte(cells)]
		cells >>= 8
	}
	text = append(text[:start+length], '\n')
	for range p.copies - 1 {
		text = append(text, text[start:start+length+1]...)
	}
	return text
}

func appendTwoRows(text []byte, b *board, y int) []byte {
	for x := range b.width {
		switch upper, lower := b.alive(x, y), y+1 < b.height && b.alive(x, y+1); {
		case upper && lower:
			text = append(text, "█"...)
		case upper:
			text = append(text, "▀"...)
		case lower:
			text = append(text, "▄"...)
		default:
			text = append(text, ' ')
		}
	}
	return append(text, '\n')
}

// lines returns what display would print.
func (p *printer) lines(b *board) []string {
	var text strings.Builder
	p.display(&text, b)
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

// playQuietly prints nothing but the summary line and, with -final, the last board.
func playQuietly(c *console, g *game, o options) error {
	var step atomic.Int64
	stop := c.showProgress(func() string { return fmt.Sprint("step ", step.Load()) })
	period, err := play(c, g, o, func() error {
		step.Store(g.step)
		return nil
	})
	stop()
	if err != nil {
		return err
	}
	c.print(summary(g, period) + "\n")
	if o.final {
		return newPrinter(o.style).display(c.out, g.board)
	}
	return nil
}

func summary(g *game, period int) string {
	line := fmt.Sprintf("Step %d: population %d", g.step, g.board.population())
	if period > 0 {
		line += ", " + repeats(g, period)
	}
	return line
}
