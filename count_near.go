package main

// Counting neighbors at distance 1, for 64 cells at once.
//
// A count is kept as binary digits in separate words: bit x of ones, twos,
// fours and eights together are the count for the cell in column x. A few
// bitwise operations then do the adding for all 64 columns, as a circuit would.

// addBits adds three one-bit numbers in each of 64 columns.
func addBits(a, b, c uint64) (sum, carry uint64) {
	sum = a ^ b ^ c
	mixed := (a ^ b) | (b ^ c) // 1 and 2 are the mixed cases: there the two digits differ
	return sum, sum ^ mixed
}

// A term is the rule for two counts that differ only in their ones digit: 0 and
// 1, 2 and 3, and so on. Conway's rule needs one term, and no rule more than
// five. Each field is 0 or all ones, so that it acts on 64 cells alike.
type term struct {
	noTwos, noFours, noEights uint64 // which higher digits of the two counts are 0

	// Whether the cell lives, as a sum modulo 2: base, plus ifAlive if it is
	// alive, plus ifOdd if its count is odd, plus ifBoth if both are so.
	base, ifAlive, ifOdd, ifBoth uint64
}

func nearTerms(r rule) (terms []term) {
	all := func(set bool) uint64 {
		if set {
			return lowBits(64)
		}
		return 0
	}
	for n := 0; n <= r.neighborhood(); n += 2 {
		deadEven, liveEven := all(r.next(false, n)), all(r.next(true, n))
		deadOdd, liveOdd := all(r.next(false, n+1)), all(r.next(true, n+1))
		if deadEven|liveEven|deadOdd|liveOdd != 0 {
			terms = append(terms, term{
				noTwos: all(n&2 == 0), noFours: all(n&4 == 0), noEights: all(n&8 == 0),
				base: deadEven, ifAlive: deadEven ^ liveEven, ifOdd: deadEven ^ deadOdd,
				ifBoth: deadEven ^ liveEven ^ deadOdd ^ liveOdd,
			})
		}
	}
	if terms == nil {
		return []term{{}} // under which nothing lives
	}
	return terms
}

// lives returns the cells that this term makes or keeps alive.
func (t *term) lives(alive, ones, twos, fours, eights uint64) uint64 {
	rightCount := (twos ^ t.noTwos) & (fours ^ t.noFours) & (eights ^ t.noEights)
	return rightCount & (t.base ^ alive&t.ifAlive ^ ones&(t.ifOdd^alive&t.ifBoth))
}

// A nearCounter holds the sums for one patch. The first two kinds have an extra
// row above the patch and below it.
type nearCounter struct {
	sides                     rowSums // the cells to the left and right of each cell
	across                    rowSums // what a row adds to the counts in the rows above and below it
	ones, twos, fours, eights patch   // the count of each cell
	fresh                     patch
}

type rowSums struct{ ones, twos [patchSide + 2]uint64 }

// stepNear computes the listed patches of the next generation.
func (s *stepper) stepNear(from, to *board, patches []int) {
	var c nearCounter
	for _, i := range patches {
		corner, cells := from.corner(i), &from.patches[i]
		columns, rows := min(patchSide, from.width-corner.X), min(patchSide, from.height-corner.Y)
		c.sumRows(from, i, columns, rows, s.rule)
		c.sumColumns(cells, rows, &s.terms[0], len(s.terms) > 1)
		for t := 1; t < len(s.terms); t++ {
			c.applyTerm(cells, rows, &s.terms[t])
		}
		clear(c.fresh[rows:]) // nothing lives beyond the edges
		for y := 0; y < rows && columns < patchSide; y++ {
			c.fresh[y] &= lowBits(columns)
		}
		s.store(to, i, &c.fresh)
	}
}

// sumRows adds sideways, once for each row, though three rows will use the sum.
// It is the one place where the edges of the board matter at this distance.
func (c *nearCounter) sumRows(b *board, i, columns, rows int, r rule) {
	var dead patch
	at := func(column, row int) *patch { // counted in patches
		if down := ceilDiv(b.height, patchSide); r.wrap {
			column, row = wrapped(column, b.across), wrapped(row, down)
		} else if uint(column) >= uint(b.across) || uint(row) >= uint(down) {
			return &dead
		}
		return &b.patches[row*b.across+column]
	}
	column, row := i%b.across, i/b.across
	cells, west, east := &b.patches[i], at(column-1, row), at(column+1, row)

	// The column on the left is the last of its patch, wherever that ends.
	lastWest, last := patchSide-1, columns-1
	if column == 0 {
		lastWest = (b.width - 1) % patchSide
	}
	sumRow := func(n int, west, cells, east uint64) {
		c.sumRow(n, cells<<1|west>>(lastWest&63), cells, cells>>1|east<<(last&63))
	}
	if lastWest == patchSide-1 && last == patchSide-1 {
		c.sumFullRows(west, cells, east, rows)
	} else {
		for y := range rows {
			sumRow(y+1, west[y], cells[y], east[y])
		}
	}
	lastAbove := patchSide - 1
	if row == 0 {
		lastAbove = (b.height - 1) % patchSide
	}
	above, below := at(column, row-1)[lastAbove], at(column, row+1)[0]
	sumRow(0, at(column-1, row-1)[lastAbove], above, at(column+1, row-1)[lastAbove])
	sumRow(rows+1, at(column-1, row+1)[0], below, at(column+1, row+1)[0])

	if r.shape != square { // a cross or a diamond has one neighbor above, and one below
		c.across = rowSums{}
		copy(c.across.ones[1:], cells[:])
		c.across.ones[0], c.across.ones[rows+1] = above, below
	}
}

// sumFullRows is the usual case by itself, since a fixed shift is much cheaper.
func (c *nearCounter) sumFullRows(west, cells, east *patch, rows int) {
	_, _, _ = c.fresh[0], west[0], east[0] // checked for nil here, and not in the loop
	for y, middle := range cells[:rows] {
		c.sumRow(y+1, 2*middle+west[y]>>63, middle, middle>>1|east[y]<<63)
	}
}

func (c *nearCounter) sumRow(n int, left, middle, right uint64) {
	either, both := left^right, left&right
	c.sides.ones[n], c.sides.twos[n] = either, both
	c.across.ones[n], c.across.twos[n] = either^middle, both|either&middle
}

// sumColumns adds the sums from above, beside and below each cell. It applies
// the first term on the way, while the digits are at hand, and keeps them only
// if other terms will need them.
func (c *nearCounter) sumColumns(cells *patch, rows int, t *term, keep bool) {
	_, _ = c.fresh[0], t.base // checked for nil here, and not in the loop
	for y := range cells[:rows] {
		ones, carry := addBits(c.across.ones[y], c.sides.ones[y+1], c.across.ones[y+2])
		twos, fours := addBits(c.across.twos[y], c.sides.twos[y+1], c.across.twos[y+2])
		twos, carry = twos^carry, twos&carry
		fours, eights := fours^carry, fours&carry
		c.fresh[y] = t.lives(cells[y], ones, twos, fours, eights)
		if keep {
			c.ones[y], c.twos[y], c.fours[y], c.eights[y] = ones, twos, fours, eights
		}
	}
}

func (c *nearCounter) applyTerm(cells *patch, rows int, t *term) {
	for y, alive := range cells[:rows] {
		c.fresh[y] |= t.lives(alive, c.ones[y], c.twos[y], c.fours[y], c.eights[y])
	}
}
