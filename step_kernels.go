package main

// The engine's kernels: arithmetic that applies a rule to many cells at once.
// There is one for distance 1, one for small distances, and one for the rest.
// Their inner loops are written for the compiler, and tested against life.go.

import (
	"encoding/binary"
	"image"
	"math"
	"math/bits"
)

// At distance 1, 64 cells are counted at once. A count is kept as binary digits
// in separate words: bit x of ones, twos, fours and eights together are the
// count for the cell in column x. A few bitwise operations then do the adding
// for all 64 columns, as a circuit would.

// A nearKernel is a rule at distance 1.
type nearKernel struct {
	rule   rule
	conway bool // Conway's own rule has a shorter circuit.
	terms  []term

	above, below corners
}

// corners says which of the two corners in a row are neighbors. Each field is 0
// or all ones, so that it acts on 64 cells alike.
type corners struct{ left, right uint64 }

// A term is the rule for two counts that differ only in their ones digit: 0 and
// 1, 2 and 3, and so on. No rule needs more than five. Each field is 0 or all ones.
type term struct {
	// These say which of the higher digits of the two counts are 0.
	noTwos, noFours, noEights uint64

	// Whether the cell lives is a sum modulo 2: base, plus ifAlive if it is
	// alive, plus ifOdd if its count is odd, plus ifBoth if both are so.
	base, ifAlive, ifOdd, ifBoth uint64
}

// allOnesIf turns a truth into a word that says the same of 64 cells.
func allOnesIf(set bool) uint64 {
	if set {
		return lowBits(64)
	}
	return 0
}

func newNearKernel(r rule) *nearKernel {
	cornersAt := func(dy int) corners {
		left, right := r.shape.row(r.distance, dy)
		return corners{left: allOnesIf(left < 0), right: allOnesIf(right > 0)}
	}
	k := &nearKernel{rule: r, conway: actsAsConway(r), above: cornersAt(-1), below: cornersAt(1)}
	for even := 0; even <= r.shape.size(r.distance); even += 2 {
		bornEven := allOnesIf(r.lives(false, even))
		survivesEven := allOnesIf(r.lives(true, even))
		bornOdd := allOnesIf(r.lives(false, even+1))
		survivesOdd := allOnesIf(r.lives(true, even+1))
		if bornEven|survivesEven|bornOdd|survivesOdd == 0 {
			continue
		}
		k.terms = append(k.terms, term{
			noTwos:   allOnesIf(even&2 == 0),
			noFours:  allOnesIf(even&4 == 0),
			noEights: allOnesIf(even&8 == 0),
			base:     bornEven,
			ifAlive:  bornEven ^ survivesEven,
			ifOdd:    bornEven ^ bornOdd,
			ifBoth:   bornEven ^ survivesEven ^ bornOdd ^ survivesOdd,
		})
	}
	return k
}

// actsAsConway reports whether a rule at distance 1 is the one that scratch.conway computes.
func actsAsConway(r rule) bool {
	for neighbors := range 9 {
		born := neighbors == 3
		survives := neighbors == 2 || neighbors == 3
		if r.lives(false, neighbors) != born || r.lives(true, neighbors) != survives {
			return false
		}
	}
	return r.shape == square
}

// addBits adds three one-bit numbers in each of 64 columns.
func addBits(a, b, c uint64) (sum, carry uint64) {
	sum = a ^ b ^ c
	mixed := (a ^ b) | (b ^ c) // The total is then 1 or 2, whose two digits differ.
	return sum, sum ^ mixed
}

// A scratch is the room that one core needs to step some rows of a patch at distance 1.
type scratch struct {
	// The caller provides the patch, those beside it, and the rows next to the ones to compute.
	west, middle, east *patch
	above, below       wideRow

	fresh patch // The result goes here.

	seamWest, seamMiddle       patch // These stand in for west and middle after closeSeam,
	mirroredWest, mirroredEast patch // and these for what lies beyond twisted sides.

	// Each row adds to its own counts, and to those of the rows below and above it.
	sides, across, acrossUp rowSums

	ones, twos, fours, eights patch // the digits of each cell's count
}

// rowSums holds the two digits of a sum for each cell. Row y is at y+1, so that
// there is room for one row above the patch and one below.
type rowSums struct{ ones, twos [patchSide + 2]uint64 }

// A wideRow is one row of a patch and of those beside it.
type wideRow struct{ west, middle, east uint64 }

// shifted returns what each cell has on its left and on its right.
func (r wideRow) shifted() (left, right uint64) {
	return 2*r.middle + r.west>>63, r.middle>>1 | r.east<<63
}

func (s *scratch) wideRow(y int) wideRow {
	return wideRow{s.west[inPatch(y)], s.middle[inPatch(y)], s.east[inPatch(y)]}
}

// closeSeam moves the cells from the far side of a torus next to the patch's own,
// where the last patch across the board has fewer than 64 columns.
func (s *scratch) closeSeam(westColumns, columns uint8, top, bottom int) {
	westShift := inPatch(patchSide - int(westColumns))
	lastColumn := inPatch(int(columns) - 1)
	closed := func(r wideRow) wideRow {
		r.west <<= westShift
		r.middle |= r.east << 1 << lastColumn
		return r
	}
	for y := top; y < bottom; y++ {
		r := closed(s.wideRow(y))
		s.seamWest[inPatch(y)] = r.west
		s.seamMiddle[inPatch(y)] = r.middle
	}
	s.west = &s.seamWest
	s.middle = &s.seamMiddle
	s.above = closed(s.above)
	s.below = closed(s.below)
}

// anyRule computes the rows from top up to bottom.
func (s *scratch) anyRule(k *nearKernel, top, bottom uint) {
	alike := k.above == k.below && k.above.left == k.above.right
	if !alike {
		s.sumAnyShape(k, top, bottom)
		s.applyTerms(k, &s.acrossUp, top, bottom)
		return
	}
	s.sumSquare(top, bottom)
	if k.above.left == 0 {
		// Without corners, a row adds only its middle cell to the counts above and below.
		s.across.ones[top] = s.above.middle
		copy(s.across.ones[top+1:], s.middle[top:bottom])
		s.across.ones[bottom+1] = s.below.middle
		clear(s.across.twos[top : bottom+2])
	}
	s.applyTerms(k, &s.across, top, bottom)
}

// The loops below are short, so that all their values fit in registers. Reading
// an array's first element beforehand moves its nil check out of the loop, and
// a bound of 64 on the row does away with the bounds checks.

// arrays returns the three patches, with their nil checks done.
func (s *scratch) arrays() (w, m, e *patch) {
	_ = s.west[0]
	_ = s.middle[0]
	_ = s.east[0]
	return s.west, s.middle, s.east
}

// sumSquare adds sideways, once for each row, though three rows will use the sum.
func (s *scratch) sumSquare(top, bottom uint) {
	sum := func(n uint, r wideRow) {
		left, right := r.shifted()
		either := left ^ right
		both := left & right
		s.sides.ones[n], s.sides.twos[n] = either, both
		s.across.ones[n] = either ^ r.middle
		s.across.twos[n] = either&r.middle | both
	}
	sum(top, s.above)
	sum(bottom+1, s.below)
	w, m, e := s.arrays()
	end := min(bottom, patchSide)
	for y := top; y < end; y++ {
		sum(y+1, wideRow{w[y], m[y], e[y]})
	}
}

// sumAnyShape is sumSquare for a shape that leaves out only some corners. To
// share the loop, the two would have to call sum through a value for each row.
func (s *scratch) sumAnyShape(k *nearKernel, top, bottom uint) {
	sum := func(n uint, r wideRow) {
		left, right := r.shifted()
		s.sides.ones[n], s.sides.twos[n] = left^right, left&right
		s.across.ones[n], s.across.twos[n] = addBits(left&k.above.left, right&k.above.right, r.middle)
		s.acrossUp.ones[n], s.acrossUp.twos[n] = addBits(left&k.below.left, right&k.below.right, r.middle)
	}
	sum(top, s.above)
	sum(bottom+1, s.below)
	w, m, e := s.arrays()
	end := min(bottom, patchSide)
	for y := top; y < end; y++ {
		sum(y+1, wideRow{w[y], m[y], e[y]})
	}
}

// applyTerms adds the sums from above, beside and below each cell, and applies the rule.
func (s *scratch) applyTerms(k *nearKernel, below *rowSums, top, bottom uint) {
	cells := s.middle
	end := min(bottom, patchSide)
	_, _ = cells[0], below.ones[0]
	for y := top; y < end; y++ {
		ones, carry := addBits(s.across.ones[y], s.sides.ones[y+1], below.ones[y+2])
		s.ones[y] = ones
		twos, fours := addBits(s.across.twos[y], s.sides.twos[y+1], below.twos[y+2])
		s.twos[y], carry = twos^carry, twos&carry
		s.fours[y], s.eights[y] = fours^carry, fours&carry
	}
	clear(s.fresh[top:end])
	for i := range k.terms {
		s.applyTerm(&k.terms[i], cells, top, end)
	}
}

func (s *scratch) applyTerm(t *term, cells *patch, top, bottom uint) {
	_, _ = s.fresh[0], cells[0]
	_ = t.base
	end := min(bottom, patchSide)
	for y := top; y < end; y++ {
		rightCount := (s.twos[y] ^ t.noTwos) & (s.fours[y] ^ t.noFours) & (s.eights[y] ^ t.noEights)
		s.fresh[y] |= rightCount & (cells[y]&t.ifAlive ^ t.base ^ (cells[y]&t.ifBoth^t.ifOdd)&s.ones[y])
	}
}

// conway is anyRule for Conway's rule alone, in one pass and fewer operations.
// A name that ends in 1 is the ones digit of a sum, and in 2 its twos digit.
func (s *scratch) conway(top, bottom uint) {
	w, m, e := s.arrays()
	left, right := s.above.shifted()
	above1, above2 := addBits(left, right, s.above.middle)
	left, right = s.wideRow(int(top)).shifted()
	sides1, sides2 := left^right, left&right
	y := top % patchSide
	for end := min(bottom-1, patchSide-1); y < end; y++ {
		next := m[y+1]
		left, right := 2*next+w[y+1]>>63, next>>1|e[y+1]<<63
		next1, next2 := left^right, left&right
		below1 := next1 ^ next
		below2 := next1&next | next2
		ones, carry := addBits(above1, below1, sides1)
		s.fresh[y] = conwayLives(m[y], ones, carry, above2, sides2, below2)

		// Move one row down.
		alive := m[y]
		above1, above2 = sides1^alive, sides1&alive|sides2
		sides1, sides2 = next1, next2
	}
	// The row under the last one may belong to another patch.
	left, right = s.below.shifted()
	below1, below2 := addBits(left, right, s.below.middle)
	ones, carry := addBits(above1, below1, sides1)
	s.fresh[y%patchSide] = conwayLives(m[y%patchSide], ones, carry, above2, sides2, below2)
}

// conwayLives returns the cells that have a count of 3, or of 2 and are alive. The
// count is 2 or 3 if exactly one of the four twos digits is set. To test that, they
// are taken in two pairs: just one pair has a digit set, and just one has unequal digits.
func conwayLives(alive, ones, carry, above, beside, below uint64) uint64 {
	first, second := above^below, beside^carry
	return (ones | alive) & ((first | below) ^ (second | carry)) & (first ^ second)
}

// Beyond distance 1, counting costs the same at any distance. When a
// neighborhood slides one column to the right, it gains the cells on its right
// rim and loses those just past its left rim. Every rim is made of straight
// lines, upright or diagonal:
//
//	square       diamond      cross
//	- . . +      . - + .      . - + .
//	- . . +      - . . +      - - + +
//	- . . +      . - + .      . - + .
//
// The live cells on such a line are a running sum too: one row further down, it
// gains a cell at the bottom and loses one at the top.

// A farKernel is a rule at a distance above 1. It starts on an area of a board,
// and returns a function to be called for each row of that area from the top.
type farKernel func(b *board, area image.Rectangle) rowStepper

// A rowStepper turns the cells of row y into those of the next generation.
type rowStepper func(y int, cells []uint64)

func newFarKernel(r rule) farKernel {
	if fitsBytes(r) {
		return newByteKernel(r)
	}
	return newTableKernel(r)
}

// A strip is eachWord for the same columns of many rows. It looks the patches
// up only once for 64 rows.
type strip struct {
	board     *board
	wraps     bool
	stretches []stretch
	patches   []*patch // one for each stretch, or nil where it is missing
	placeY    int      // the row of places that those patches are in
}

func newStrip(b *board, wraps bool, x, end int) *strip {
	const nowhere = math.MaxInt
	s := &strip{board: b, wraps: wraps, placeY: nowhere}
	s.stretches = make([]stretch, 0, (end-x)/patchSide+2)
	b.eachStretch(wraps, x, end, func(next stretch) {
		s.stretches = append(s.stretches, next)
	})
	s.patches = make([]*patch, len(s.stretches))
	return s
}

func (s *strip) eachWord(y int, visit func(x int, cells uint64)) {
	if s.wraps {
		y = wrapped(y, s.board.height)
	}
	if s.placeY != y>>patchShift {
		s.placeY = y >> patchShift
		for i, stretch := range s.stretches {
			s.patches[i] = s.board.patches[placeOf(stretch.column, y)]
		}
	}
	for i, p := range s.patches {
		if p == nil {
			continue
		}
		stretch := &s.stretches[i]
		if cells := stretch.cut(p[inPatch(y)]); cells != 0 {
			visit(stretch.x, cells)
		}
	}
}

// A family is parallel lines, one through each cell of the current row.
type family struct {
	top, bottom int // The lines cover these rows, measured from the current one.
	lean        int // With each row down, a line moves this far to the right.
}

// A rim is the line of a family that crosses a cell's row dx columns from it.
type rim struct{ family, dx int }

// An outline says how the total of a neighborhood changes as it slides onto a cell.
type outline struct {
	families     []family
	gained, lost [2]rim
}

func outlineOf(r rule) outline {
	d := r.distance
	upright := family{top: -d, bottom: d}
	switch r.shape {
	case square: // Its second rims cancel out.
		return outline{
			families: []family{upright},
			gained:   [2]rim{{dx: d}, {dx: 0}},
			lost:     [2]rim{{dx: -d - 1}, {dx: 0}},
		}
	case cross:
		oneCell := family{}
		return outline{
			families: []family{upright, oneCell},
			gained:   [2]rim{{family: 0, dx: 0}, {family: 1, dx: d}},
			lost:     [2]rim{{family: 0, dx: -1}, {family: 1, dx: -d - 1}},
		}
	}
	// The other shapes have sides that bend only at the middle row.
	leftAbove, rightAbove := r.shape.row(r.distance, -1)
	leftBelow, rightBelow := r.shape.row(r.distance, 1)
	return outline{
		families: []family{
			{top: -d, bottom: 0, lean: d - rightAbove},
			{top: 1, bottom: d, lean: rightBelow - d},
			{top: -d, bottom: 0, lean: -d - leftAbove},
			{top: 1, bottom: d, lean: leftBelow + d},
		},
		gained: [2]rim{{family: 0, dx: d}, {family: 1, dx: d}},
		lost:   [2]rim{{family: 2, dx: -d - 1}, {family: 3, dx: -d - 1}},
	}
}

// lineSums counts the live cells on each line of a family.
type lineSums[T int32 | byte] struct {
	family
	sums   []T         // go from left to right
	corner image.Point // the top left cell of the area
	origin int         // The line through that corner has this index in sums.
}

// newLineSums covers an area, with a margin to slide in from and to lean into.
func newLineSums[T int32 | byte](families []family, area image.Rectangle, distance int) []lineSums[T] {
	margin := 3*distance + 2*patchSide + area.Dy()
	lines := make([]lineSums[T], len(families))
	for i, f := range families {
		lines[i] = lineSums[T]{family: f, sums: make([]T, area.Dx()+2*margin), corner: area.Min, origin: margin}
	}
	return lines
}

// from returns the sums from the line through x, y rightwards.
func (l *lineSums[T]) from(x, y int) []T {
	return l.sums[l.origin+x-l.corner.X-l.lean*(y-l.corner.Y):]
}

// maxOwnCount is the most that a live cell adds to the total of its own
// neighborhood: it is in a cross twice, once for each bar.
const maxOwnCount = 2

// totals returns the rule's counts as totals of a neighborhood, middle cell included.
func (r rule) totals() (birth, survive counts) {
	own := 1
	if r.shape == cross {
		own = maxOwnCount
	}
	for _, s := range r.survive.upTo(r.shape.size(r.distance)) {
		survive = append(survive, span{s.low + own, s.high + own})
	}
	return r.birth.upTo(r.shape.size(r.distance)), survive
}

// outcomesOf returns a table that says for each total whether a dead cell is born
// and whether a live one survives. The two bits are 32 apart, so that shifting
// and adding collects both answers for 32 cells in one word.
func outcomesOf(r rule) []uint64 {
	const bornBit, survivesBit = 1 << 31, 1 << 63
	outcomes := make([]uint64, r.shape.size(r.distance)+maxOwnCount+1)
	note := func(totals counts, outcome uint64) {
		for _, s := range totals {
			for total := s.low; total <= s.high; total++ {
				outcomes[total] |= outcome
			}
		}
	}
	birth, survive := r.totals()
	note(birth, bornBit)
	note(survive, survivesBit)
	return outcomes
}

// newTableKernel makes a kernel for any rule. It keeps a number for each line,
// and looks each cell's total up in a table.
func newTableKernel(r rule) farKernel {
	d := r.distance
	outcomes := outcomesOf(r)
	o := outlineOf(r)

	return func(b *board, area image.Rectangle) rowStepper {
		left := area.Min.X - d
		lines := newLineSums[int32](o.families, area, d)
		addRow := func(l *lineSums[int32], s *strip, y int, sign int32) {
			line := l.from(left, y)
			s.eachWord(y, func(x int, cells uint64) {
				for sums := (*[64]int32)(line[x-left:]); cells != 0; cells &= cells - 1 {
					sums[bits.TrailingZeros64(cells)%64] += sign
				}
			})
		}
		// Each family reads the board at two heights, where rows enter its lines and where they leave.
		entering := make([]*strip, len(lines))
		leaving := make([]*strip, len(lines))
		for i, l := range lines {
			entering[i] = newStrip(b, r.edges == torus, left, area.Max.X+d)
			leaving[i] = newStrip(b, r.edges == torus, left, area.Max.X+d)
			// The sums start as they would be one row above the area.
			for dy := l.top - 1; dy < l.bottom; dy++ {
				addRow(&lines[i], entering[i], area.Min.Y+dy, 1)
			}
		}
		return func(y int, cells []uint64) {
			for i, l := range lines {
				addRow(&lines[i], entering[i], y+l.bottom, 1)
				addRow(&lines[i], leaving[i], y+l.top-1, -1)
			}
			// Start so far to the left that the neighborhood holds no cells yet.
			sums := func(r rim) []int32 { return lines[r.family].from(left-d+r.dx, y) }
			row := slider{
				gainA: sums(o.gained[0]),
				gainB: sums(o.gained[1]),
				lossA: sums(o.lost[0]),
				lossB: sums(o.lost[1]),
			}
			row.skip(2 * d)
			for i, alive := range cells {
				first, second := row.next32(outcomes), row.next32(outcomes)
				born := first&lowBits(32) | second<<32
				survives := first>>32 | second&^lowBits(32)
				cells[i] = born&^alive | survives&alive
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
	for x := 0; x < 32-1; x += 2 { // Two at a time halves the loop's own cost.
		total += gainA[x] + gainB[x] - lossA[x] - lossB[x]
		collected = collected>>1 + outcomes[uint32(total)]
		total += gainA[x+1] + gainB[x+1] - lossA[x+1] - lossB[x+1]
		collected = collected>>1 + outcomes[uint32(total)]
	}
	s.x += 32
	s.total = total
	return collected
}

// At a small distance every total fits in seven bits, so a word holds one in each
// of its bytes, and ordinary arithmetic on the word works on all eight.

const (
	maxByteDistance = 5 // A square then has 121 cells.
	maxByteSpans    = 8 // Each costs a pass over the totals, so with more a table is quicker.

	eachByte = 0x0101010101010101
	topBit   = 0x80
	topBits  = topBit * eachByte
)

func fitsBytes(r rule) bool {
	birth, survive := r.totals()
	return r.distance <= maxByteDistance && len(birth)+len(survive) <= maxByteSpans
}

// A byteTest is a span of totals for dead cells, and one for live cells. Adding
// 128-n to a byte sets its top bit if the byte is at least n. So a total is in a
// span if that happens for its lowest number, but not for the one past its highest.
type byteTest struct {
	low, past         uint64 // added for every cell, in every byte
	lowLive, pastLive uint64 // A live cell adds these besides.
}

func byteTests(r rule) []byteTest {
	spanAt := func(totals counts, i int) span {
		if i < len(totals) {
			return totals[i]
		}
		return span{low: 1, high: 0} // No number is in this.
	}
	birth, survive := r.totals()
	tests := make([]byteTest, max(len(birth), len(survive)))
	for i := range tests {
		dead, live := spanAt(birth, i), spanAt(survive, i)
		tests[i] = byteTest{
			low:      uint64(topBit-dead.low) * eachByte,
			past:     uint64(topBit-(dead.high+1)) * eachByte,
			lowLive:  uint64(dead.low - live.low),
			pastLive: uint64(dead.high - live.high),
		}
	}
	return tests
}

// newByteKernel makes a kernel for a rule that fitsBytes.
func newByteKernel(r rule) farKernel {
	// Both of these are more than twice the distance.
	const margin = 16   // columns on each side of the area
	const ringRows = 16 // rows that are kept

	d := r.distance
	tests := byteTests(r)
	bornOfNothing := r.birth.has(0)
	o := outlineOf(r)
	var spread [256]uint64 // gives each of eight cells a byte of its own
	for cells := range spread {
		spread[cells] = spread[cells>>1]<<8 | uint64(cells&1)
	}

	return func(b *board, area image.Rectangle) rowStepper {
		left := area.Min.X - margin
		lines := newLineSums[byte](o.families, area, d)
		length := ceilDiv(area.Dx()+2*margin, patchSide) * patchSide

		// The ring holds the rows within the distance, a byte to a cell, with room to be read askew.
		stride := length + 2*patchSide
		ring := make([]byte, ringRows*stride)
		bytesAt := func(x, y int) []byte { return ring[y&(ringRows-1)*stride+margin+x-left:] }

		source := newStrip(b, r.edges == torus, area.Min.X-d, area.Max.X+d)
		moveDownTo := func(y int) {
			row := bytesAt(left, y+d)
			clear(row[:length])
			source.eachWord(y+d, func(x int, c uint64) {
				to := (*[64]byte)(row[x-left:])
				putFour(to, 0, spread[byte(c)], spread[byte(c>>8)], spread[byte(c>>16)], spread[byte(c>>24)])
				putFour(to, 4, spread[byte(c>>32)], spread[byte(c>>40)], spread[byte(c>>48)], spread[c>>56])
			})
			for i, l := range lines {
				entering := bytesAt(left+l.lean*l.bottom, y+l.bottom)
				leaving := bytesAt(left+l.lean*(l.top-1), y+l.top-1)
				addAndDrop(lines[i].from(left, y)[:length], entering, leaving)
			}
		}
		// Rows above those that the area needs stay empty, so the sums can start at 0.
		for y := area.Min.Y - 2*d; y < area.Min.Y; y++ {
			moveDownTo(y)
		}

		// The totals begin one word to the left of the area, where they are still 0.
		totals := make([][8]uint64, ceilDiv(area.Dx(), patchSide)+1)
		return func(y int, cells []uint64) {
			moveDownTo(y)
			sums := func(r rim) []byte { return lines[r.family].from(area.Min.X-patchSide+r.dx, y) }
			slide(totals, sums(o.gained[0]), sums(o.gained[1]), sums(o.lost[0]), sums(o.lost[1]))
			alive := bytesAt(area.Min.X, y)
			for i := range cells {
				cells[i] = 0
				t := &totals[i+1]
				anyAlive := t[0]|t[1]|t[2]|t[3]|t[4]|t[5]|t[6]|t[7] != 0
				if anyAlive || bornOfNothing {
					for j := range tests {
						cells[i] |= tests[j].passed(t, (*[64]byte)(alive[64*i:]))
					}
				}
			}
		}
	}
}

// Each word's eight parts are written out, as a loop over them would cost half as much again.

func eightAt(b *[64]byte, i int) uint64 { return binary.LittleEndian.Uint64(b[8*i : 8*i+8]) }

func putFour(to *[64]byte, i int, a, b, c, d uint64) {
	binary.LittleEndian.PutUint64(to[8*i:], a)
	binary.LittleEndian.PutUint64(to[8*i+8:], b)
	binary.LittleEndian.PutUint64(to[8*i+16:], c)
	binary.LittleEndian.PutUint64(to[8*i+24:], d)
}

// addAndDrop moves the lines of a family one row down.
func addAndDrop(sums, entering, leaving []byte) {
	for x := 0; x < len(sums); x += 64 {
		s := (*[64]byte)(sums[x : x+64])
		e := (*[64]byte)(entering[x : x+64])
		l := (*[64]byte)(leaving[x : x+64])
		sum := func(i int) uint64 { return eightAt(s, i) + eightAt(e, i) - eightAt(l, i) }
		putFour(s, 0, sum(0), sum(1), sum(2), sum(3))
		putFour(s, 4, sum(4), sum(5), sum(6), sum(7))
	}
}

// slide moves a neighborhood along a row, and writes down its totals.
func slide(totals [][8]uint64, gainA, gainB, lossA, lossB []byte) {
	var last uint64
	for n := range totals {
		x := 64 * n
		a, b := (*[64]byte)(gainA[x:x+64]), (*[64]byte)(gainB[x:x+64])
		c, d := (*[64]byte)(lossA[x:x+64]), (*[64]byte)(lossB[x:x+64])
		next := func(i int) uint64 {
			// The product adds each byte to all those above it. A loss may borrow
			// from the next byte, but that evens out, as no total is below 0.
			last = (last>>56 + eightAt(a, i) + eightAt(b, i) - eightAt(c, i) - eightAt(d, i)) * eachByte
			return last
		}
		to := &totals[n]
		to[0], to[1] = next(0), next(1)
		to[2], to[3] = next(2), next(3)
		to[4], to[5] = next(4), next(5)
		to[6], to[7] = next(6), next(7)
	}
}

// passed returns a bit for each of 64 cells: whether its total is in its span.
func (t *byteTest) passed(totals *[8]uint64, alive *[64]byte) uint64 {
	const gather = 0x0002040810204081 // A product with this has the eight top bits in its top byte.
	eight := func(i int) uint64 {
		live := eightAt(alive, i)
		inSpan := (totals[i] + t.low + live*t.lowLive) ^ (totals[i] + t.past + live*t.pastLive)
		return inSpan & topBits * gather >> 56 << (8 * i)
	}
	return eight(0) | eight(1) | eight(2) | eight(3) | eight(4) | eight(5) | eight(6) | eight(7)
}
