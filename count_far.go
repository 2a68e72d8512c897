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

// farOutcomes tabulates a rule: entry 2*total+alive is 1 if a cell lives on.
// A live cell is part of its own total, and twice in a cross, once for each bar.
func farOutcomes(r rule) []uint8 {
	most, itself := r.neighborhood(), 1
	if r.shape == cross {
		itself = 2
	}
	outcomes := make([]uint8, 2*(most+itself+1))
	for alive, list := range []counts{r.birth, r.survive} {
		for _, s := range list.upTo(most) {
			for n := s.low; n <= s.high; n++ {
				outcomes[2*(n+alive*itself)+alive] = 1
			}
		}
	}
	return outcomes
}

// stepFar computes a box of patches of the next generation.
func (s *stepper) stepFar(from, to *board, box image.Rectangle) {
	d := s.rule.distance
	left, right := box.Min.X*patchWidth, min(box.Max.X*patchWidth, from.width)
	top, bottom := box.Min.Y*patchHeight, min(box.Max.Y*patchHeight, from.height)
	families, gained, lost := rims(s.rule.shape, d)

	addRow := func(l *lineSums, y int, sign int32) {
		from.eachWord(left-d, right+d, y, s.rule.wrap, func(x int, cells uint64) {
			for sums := l.from(x, y); cells != 0; cells &= cells - 1 {
				sums[bits.TrailingZeros64(cells)] += sign
			}
		})
	}
	for i := range families {
		l := &families[i]
		margin := 3*d + 1 + bottom - top // room to slide in from the left, and to lean
		l.sums = make([]int32, box.Dx()*patchWidth+2*margin)
		l.origin = margin - left + l.lean*top
		for y := top + l.top; y < top+l.bottom; y++ {
			addRow(l, y, 1)
		}
	}

	totals := make([]int32, 2*d+box.Dx()*patchWidth)
	fresh := make([]patch, box.Dx())
	for y := top; y < bottom; y++ {
		for i := range families {
			addRow(&families[i], y+families[i].bottom, 1)
		}
		// Start so far to the left that the neighborhood holds no cells yet.
		sums := func(r rim) []int32 { return families[r.family].from(left-2*d+r.dx, y) }
		slide(totals[:2*d+right-left], sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1]))
		for x := left; x < right; x += patchWidth {
			word := decide(s.outcomes, totals[2*d+x-left:2*d+min(x+patchWidth, right)-left], *from.word(x, y))
			fresh[(x-left)/patchWidth][y%patchHeight] = word
		}
		for i := range families {
			addRow(&families[i], y+families[i].top, -1)
		}
		if (y+1)%patchHeight == 0 || y+1 == bottom {
			for i := range fresh {
				s.store(to, y/patchHeight*to.across+box.Min.X+i, &fresh[i])
			}
			clear(fresh)
		}
	}
}

// slide moves a neighborhood along a row, and notes its total at each column.
//
//go:noinline
func slide(totals, gainA, gainB, lossA, lossB []int32) {
	n := len(totals)
	gainA, gainB, lossA, lossB = gainA[:n], gainB[:n], lossA[:n], lossB[:n] // one bounds check each
	var total int32
	for x := range totals {
		total += gainA[x] + gainB[x] - lossA[x] - lossB[x]
		totals[x] = total
	}
}

// decide looks up the next state of up to 64 cells.
//
//go:noinline
func decide(outcomes []uint8, totals []int32, cells uint64) (next uint64) {
	cells <<= patchWidth - len(totals)
	for x := len(totals) - 1; x >= 0; x-- {
		next = 2*next + uint64(outcomes[2*int(totals[x])+int(cells>>63)])
		cells <<= 1
	}
	return next
}

// eachWord visits the cells of row y from column x up to end, as many at a time
// as share a word. The row and the columns may lie beyond the edges.
func (b *board) eachWord(x, end, y int, wrap bool, visit func(x int, cells uint64)) {
	if !wrap {
		if y < 0 || y >= b.height {
			return
		}
		x, end = max(x, 0), min(end, b.width)
	}
	y = wrapped(y, b.height)
	for x < end {
		column, n := wrapped(x, b.width), min(end-x, toNextPatch(x, b.width, patchWidth))
		visit(x, *b.word(column, y)>>(column%patchWidth)&lowBits(n))
		x += n
	}
}
