package main

// Counting neighbors at any distance, at a cost that does not grow with it.
//
// When a neighborhood slides one column to the right, it gains the cells on its
// right rim and loses those just past its left rim. Every rim is made of
// straight lines, upright or diagonal:
//
//	square       diamond      cross
//	- . . +      . - + .      . - + .
//	- . . +      - . . +      - - + +
//	- . . +      . - + .      . - + .
//
// The live cells on such a line are a running sum too: one row further down, it
// gains a cell at the bottom and loses one at the top.

import (
	"image"
	"math/bits"
)

// A family is parallel lines, one through each cell of the current row.
type family struct {
	top, bottom int // the rows they cover, measured from that one
	lean        int // how far to the right a line moves with each row down
}

// A rim is the line of a family that crosses a cell's row dx columns from it.
type rim struct{ family, dx int }

// rims returns the families that a shape needs, and which of their lines a
// neighborhood gains and loses as it slides onto a cell.
func rims(s shape, d int) (families []family, gained, lost [2]rim) {
	upright, single := family{-d, d, 0}, family{0, 0, 0}
	switch s {
	case square: // the second pair cancels out
		return []family{upright}, [2]rim{{0, d}, {0, 0}}, [2]rim{{0, -d - 1}, {0, 0}}
	case cross:
		return []family{upright, single}, [2]rim{{0, 0}, {1, d}}, [2]rim{{0, -1}, {1, -d - 1}}
	}
	return []family{{-d, 0, 1}, {1, d, -1}, {-d, 0, -1}, {1, d, 1}},
		[2]rim{{0, d}, {1, d}}, [2]rim{{2, -d - 1}, {3, -d - 1}}
}

// lineSums counts the live cells on each line of a family.
type lineSums[T int32 | byte] struct {
	family
	sums   []T // from left to right
	origin int // where in sums the line through column 0 of row 0 is
}

// newLineSums covers an area, with a margin to slide in from and to lean into.
func newLineSums[T int32 | byte](families []family, area image.Rectangle, distance int) (lines []lineSums[T]) {
	margin := 3*distance + 2*patchSide + area.Dy()
	for _, f := range families {
		lines = append(lines, lineSums[T]{f, make([]T, area.Dx()+2*margin), margin - area.Min.X + f.lean*area.Min.Y})
	}
	return lines
}

// from returns the sums from the line through x, y rightwards.
func (l *lineSums[T]) from(x, y int) []T { return l.sums[l.origin+x-l.lean*y:] }

// totals returns the rule's counts as totals of a neighborhood. A live cell is
// part of its own total, and twice in a cross, once for each bar.
func (r rule) totals() (birth, survive counts) {
	itself := 1
	if r.shape == cross {
		itself = 2
	}
	for _, s := range r.survive.upTo(r.neighborhood()) {
		survive = append(survive, span{s.low + itself, s.high + itself})
	}
	return r.birth.upTo(r.neighborhood()), survive
}

// A rowCounter is called for each row of an area from the top. For each word of
// the row, it says which cells would be born if dead, and survive if alive.
type rowCounter func(y int, born, survives []uint64)

// stepFar computes a box of patches of the next generation.
func (s *stepper) stepFar(from, to *board, box image.Rectangle) {
	area := image.Rectangle{box.Min.Mul(patchSide), box.Max.Mul(patchSide)}.Intersect(image.Rect(0, 0, from.width, from.height))
	count := s.newCounter(from, area)
	fresh, born, survives := make([]patch, box.Dx()), make([]uint64, box.Dx()), make([]uint64, box.Dx())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		count(y, born, survives)
		first, row := y/patchSide*from.across+box.Min.X, uint(y)%patchSide
		for i := range fresh {
			alive := from.patches[first+i][row]
			fresh[i][row] = born[i]&^alive | survives[i]&alive
		}
		fresh[len(fresh)-1][row] &= lowBits(area.Dx() - (len(fresh)-1)*patchSide)
		if row == patchSide-1 || y == area.Max.Y-1 {
			for i := range fresh {
				s.store(to, first+i, &fresh[i])
			}
			clear(fresh)
		}
	}
}

// farCounters makes counters that keep a number for each line, and look each
// cell's total up in a table.
func farCounters(r rule) func(*board, image.Rectangle) rowCounter {
	// These two bits are 32 apart, so that shifting and adding collects both
	// answers for 32 cells in one word.
	birth, survive := r.totals()
	outcomes := make([]uint64, r.neighborhood()+3)
	for bit, list := range map[uint64]counts{1 << 31: birth, 1 << 63: survive} {
		for _, s := range list {
			for n := s.low; n <= s.high; n++ {
				outcomes[n] |= bit
			}
		}
	}
	d := r.distance
	families, gained, lost := rims(r.shape, d)

	return func(b *board, area image.Rectangle) rowCounter {
		left, lines := area.Min.X-d, newLineSums[int32](families, area, d)
		addRow := func(l *lineSums[int32], y int, sign int32) {
			line := l.from(left, y)
			b.eachWord(left, area.Max.X+d, y, r.wrap, func(x int, cells uint64) {
				for sums := (*[64]int32)(line[x-left:]); cells != 0; cells &= cells - 1 {
					sums[bits.TrailingZeros64(cells)%64] += sign
				}
			})
		}
		for i, l := range lines {
			for dy := l.top - 1; dy < l.bottom; dy++ { // as they would be one row above the area
				addRow(&lines[i], area.Min.Y+dy, 1)
			}
		}
		return func(y int, born, survives []uint64) {
			for i, l := range lines {
				addRow(&lines[i], y+l.bottom, 1)
				addRow(&lines[i], y+l.top-1, -1)
			}
			// Start so far to the left that the neighborhood holds no cells yet.
			sums := func(r rim) []int32 { return lines[r.family].from(left-d+r.dx, y) }
			row := slider{sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1]), 0, 0}
			row.skip(2 * d)
			for i := range born {
				first, second := row.next32(outcomes), row.next32(outcomes)
				born[i], survives[i] = first&lowBits(32)|second<<32, first>>32|second&^lowBits(32)
			}
		}
	}
}

// A slider moves a neighborhood along a row.
type slider struct {
	gainA, gainB, lossA, lossB []int32
	x                          int
	total                      int32
}

func (s *slider) skip(columns int) {
	for ; s.x < columns; s.x++ {
		s.total += s.gainA[s.x] + s.gainB[s.x] - s.lossA[s.x] - s.lossB[s.x]
	}
}

// next32 returns the outcomes of the next 32 cells.
func (s *slider) next32(outcomes []uint64) (collected uint64) {
	// As arrays, they need no bounds check for each cell.
	gainA, gainB := (*[32]int32)(s.gainA[s.x:]), (*[32]int32)(s.gainB[s.x:])
	lossA, lossB := (*[32]int32)(s.lossA[s.x:]), (*[32]int32)(s.lossB[s.x:])
	total := s.total
	for x := 0; x < 32-1; x += 2 { // two at a time halves the loop's own cost
		total += gainA[x] + gainB[x] - lossA[x] - lossB[x]
		collected = collected>>1 + outcomes[uint32(total)]
		total += gainA[x+1] + gainB[x+1] - lossA[x+1] - lossB[x+1]
		collected = collected>>1 + outcomes[uint32(total)]
	}
	s.x, s.total = s.x+32, total
	return collected
}

// eachWord visits the live cells of row y from column x up to end, as many at a
// time as share a word. The row and the columns may lie beyond the edges.
func (b *board) eachWord(x, end, y int, wrap bool, visit func(x int, cells uint64)) {
	if !wrap {
		if y < 0 || y >= b.height {
			return
		}
		x, end = max(x, 0), min(end, b.width)
	}
	row, column := uint(wrapped(y, b.height)), uint(wrapped(x, b.width))
	patches := b.patches[int(row/patchSide)*b.across:]
	for x < end {
		n := min(uint(end-x), uint(b.width)-column, patchSide-column%patchSide)
		word := patches[column/patchSide][row%patchSide]
		if cells := word >> (column % patchSide) & (1<<n - 1); cells != 0 {
			visit(x, cells)
		}
		if x, column = x+int(n), column+n; column == uint(b.width) {
			column = 0
		}
	}
}
