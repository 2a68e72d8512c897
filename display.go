package main

// Showing a game: its board in each style, and the line that sums it up.

import (
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"
)

type style int

const (
	tilesStyle style = iota
	starsStyle
	dotsStyle
	bigStyle
	compactStyle
)

func (s style) String() string { return [...]string{"tiles", "stars", "dots", "big", "compact"}[s] }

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
	colorB    string        // a live cell of Immigration's second color
	cellWidth int           // in bytes, with the gap
	gap       int
	copies    int // of each row

	// These are kept between boards, to save allocating them.
	text []byte
	band []*patch // that the row at hand runs through
}

func newPrinter(s style) *printer {
	live, colorB, dead, gap, copies := "*", "o", " ", "", 1
	switch s {
	case tilesStyle:
		live, colorB, dead, gap = "A", "B", "d", " "
	case dotsStyle:
		dead = "."
	case bigStyle:
		live, colorB, dead, gap, copies = "***", "ooo", "...", " ", 3
	}
	p := &printer{style: s, colorB: colorB, cellWidth: len(live + gap), gap: len(gap), copies: copies}
	marks := [2]string{dead + gap, live + gap}
	for cells := range p.eights {
		for x := range 8 {
			copy(p.eights[cells][x*p.cellWidth:], marks[cells>>x&1])
		}
	}
	return p
}

// display prints a board, of whose live cells colorB (which may be nil) holds some.
func (p *printer) display(w io.Writer, b, colorB *board) error {
	text := p.text[:0]
	for y := range b.height {
		if y%patchSide == 0 {
			p.band = p.band[:0]
			for x := 0; x < b.width; x += patchSide {
				p.band = append(p.band, b.patches[placeOf(x, y)])
			}
		}
		if p.style != compactStyle {
			text = p.appendRow(text, b.width, y, colorB)
		} else if y%2 == 0 {
			text = p.appendTwoRows(text, b.width, y, y+1 < b.height)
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

func (p *printer) word(x, y int) uint64 {
	if patch := p.band[x>>6]; patch != nil {
		return patch[y&63]
	}
	return 0
}

func (p *printer) appendRow(text []byte, width, y int, colorB *board) []byte {
	if p.copies > 1 && y > 0 {
		text = append(text, '\n')
	}
	start, length := len(text), width*p.cellWidth-p.gap
	// Each copy is of a whole entry, and the next one or the line's end trims it.
	text = slices.Grow(text, length+len(p.eights[0]))
	room := text[start:cap(text)]
	var cells uint64
	for x := 0; x < width; x += 8 {
		if x%patchSide == 0 {
			cells = p.word(x, y)
		}
		*(*[32]byte)(room[x*p.cellWidth:]) = p.eights[byte(cells)]
		cells >>= 8
	}
	if colorB != nil {
		colorB.eachWord(false, 0, width, y, func(x int, cells uint64) {
			for ; cells != 0; cells &= cells - 1 {
				copy(room[(x+bits.TrailingZeros64(cells))*p.cellWidth:], p.colorB)
			}
		})
	}
	text = append(text[:start+length], '\n')
	for range p.copies - 1 {
		text = append(text, text[start:start+length+1]...)
	}
	return text
}

func (p *printer) appendTwoRows(text []byte, width, y int, hasLower bool) []byte {
	halves := [...]string{" ", "▀", "▄", "█"}
	for x := range width {
		cells := p.word(x, y) >> (x & 63) & 1
		if hasLower {
			cells |= p.word(x, y+1) >> (x & 63) & 1 << 1
		}
		text = append(text, halves[cells]...)
	}
	return append(text, '\n')
}

// lines returns what display would print.
func (p *printer) lines(b, colorB *board) []string {
	var text strings.Builder
	p.display(&text, b, colorB)
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

// displayGame prints the board that a game has reached.
func (p *printer) displayGame(w io.Writer, g *game) error {
	return p.display(w, g.board(), g.colorB())
}

// summary is one line about the step that a game has reached.
func summary(g *game) string {
	live, colorB := g.population()
	line := fmt.Sprintf("Step %d: population %d", g.step, live)
	if g.rule.twoColors {
		line += fmt.Sprintf(" (%d A, %d B)", live-colorB, colorB)
	}
	if g.period > 0 {
		line += ", " + repeats(g)
	}
	return line
}

// repeats says which earlier step a game that has stabilized is back at.
func repeats(g *game) string {
	return fmt.Sprintf("repeats step %d (period %d)", g.step-int64(g.period), g.period)
}
