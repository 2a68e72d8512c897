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

// A lineSums counts the live cells on each of a family of parallel lines.
type lineSums struct {
	top, bottom int     // the rows it covers, measured from the current one
	lean        int     // how far to the right a line moves with each row down
	sums        []int32 // one for each line, from left to right
	origin      int     // where in sums the line through column 0 of row 0 is
}

// from returns the sums from the line through x, y rightwards.
func (l *lineSums) from(x, y int) []int32 { return l.sums[l.origin+x-l.lean*y:] }

// A rim is the line that crosses a cell's own row dx columns from the cell.
type rim struct{ family, dx int }

// rims returns the line families that a shape needs, and which of their lines
// a neighborhood gains and loses as it slides onto a cell.
func rims(s shape, d int) (families []lineSums, gained, lost [2]rim) {
	upright := lineSums{top: -d, bottom: d}
	switch s {
	case square: // the second pair cancels out
		return []lineSums{upright}, [2]rim{{0, d}, {0, 0}}, [2]rim{{0, -d - 1}, {0, 0}}
	case cross:
		return []lineSums{upright, {}}, [2]rim{{0, 0}, {1, d}}, [2]rim{{0, -1}, {1, -d - 1}}
	default:
		return []lineSums{
			{top: -d, bottom: 0, lean: 1}, {top: 1, bottom: d, lean: -1},
			{top: -d, bottom: 0, lean: -1}, {top: 1, bottom: d, lean: 1},
		}, [2]rim{{0, d}, {1, d}}, [2]rim{{2, -d - 1}, {3, -d - 1}}
	}
}

// An entry of farOutcomes has these bits, 32 apart, so that shifting and adding
// collects both answers for 32 cells in one word.
const bornBit, survivesBit = 1 << 31, 1 << 63

// farOutcomes tabulates a rule for each total of a neighborhood. A live cell is
// part of its own total, and twice in a cross, once for each bar.
func farOutcomes(r rule) []uint64 {
	most, itself := r.neighborhood(), 1
	if r.shape == cross {
		itself = 2
	}
	outcomes := make([]uint64, most+itself+1)
	mark := func(list counts, offset int, bit uint64) {
		for _, s := range list.upTo(most) {
			for n := s.low; n <= s.high; n++ {
				outcomes[n+offset] |= bit
			}
		}
	}
	mark(r.birth, 0, bornBit)
	mark(r.survive, itself, survivesBit)
	return outcomes
}

// stepFar computes a box of patches of the next generation.
func (s *stepper) stepFar(from, to *board, box image.Rectangle) {
	d := s.rule.distance
	left, right := box.Min.X*patchSide, min(box.Max.X*patchSide, from.width)
	top, bottom := box.Min.Y*patchSide, min(box.Max.Y*patchSide, from.height)
	families, gained, lost := rims(s.rule.shape, d)

	addRow := func(l *lineSums, y int, sign int32) {
		line := l.from(left-d, y)
		from.eachWord(left-d, right+d, y, s.rule.wrap, func(x int, cells uint64) {
			for sums := (*[64]int32)(line[x-(left-d):]); cells != 0; cells &= cells - 1 {
				sums[bits.TrailingZeros64(cells)%64] += sign
			}
		})
	}
	for i := range families {
		l := &families[i]
		margin := 3*d + 1 + bottom - top // room to slide in from the left, and to lean
		l.sums = make([]int32, (box.Dx()+1)*patchSide+2*margin)
		l.origin = margin - left + l.lean*top
		for y := top + l.top; y < top+l.bottom; y++ {
			addRow(l, y, 1)
		}
	}

	fresh := make([]patch, box.Dx())
	for y := top; y < bottom; y++ {
		for i := range families {
			addRow(&families[i], y+families[i].bottom, 1)
		}
		// Start so far to the left that the neighborhood holds no cells yet.
		sums := func(r rim) []int32 { return families[r.family].from(left-2*d+r.dx, y) }
		row := slider{sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1]), 0, 0}
		row.skip(2 * d)
		for i := range fresh {
			x := left + i*patchSide
			first, second := row.next32(s.outcomes), row.next32(s.outcomes)
			born, survives := first&lowBits(32)|second<<32, first>>32|second&^lowBits(32)
			alive := *from.word(x, y)
			fresh[i][y%patchSide] = (born&^alive | survives&alive) & lowBits(right-x)
		}
		for i := range families {
			addRow(&families[i], y+families[i].top, -1)
		}
		if (y+1)%patchSide == 0 || y+1 == bottom {
			for i := range fresh {
				s.store(to, y/patchSide*to.across+box.Min.X+i, &fresh[i])
			}
			clear(fresh)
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
