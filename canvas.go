package main

// Collecting the cells of a pattern whose size and position are not yet known.

import (
	"fmt"
	"image"
)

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
			*b.word(x, y+shift.Y) = row[word]>>bit | row[(word+1)%uint(len(row))]<<(64-bit)
		}
	}
	return b
}

// trimmed is a board of just the box.
func (c *canvas) trimmed() *board { return c.toBoard(c.box.Dx(), c.box.Dy(), image.Point{}) }
