package main

// The same generation, fast.

import (
	"context"
	"encoding/binary"
	"image"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
)

// A stepper computes each generation of one game.
//
// It writes over the board from two steps ago. If nothing within the rule's
// distance of a patch differs from two steps ago, the patch will come out as it
// did then, and that is already in place. So empty space, still lifes and
// blinkers sleep, and cost nothing until a change nearby wakes them.
type stepper struct {
	rule       rule
	terms      []term                                   // the rule for stepNear, at distance 1
	newCounter func(*board, image.Rectangle) rowCounter // and for stepFar, at any other

	steps  int64
	states []patchState // one for each patch
	all    []int        // every patch's number
	awake  []int        // the patches that the next step must compute
	woken  []int        // room for the list that follows awake
	hashes [2]uint64    // of the board at even and at odd steps: the sum over its patches
}

type patchState struct {
	changed image.Rectangle // holds the cells that differ from two steps ago
	hashes  [2]uint64       // at even and at odd steps
	rehash  uint64          // what the last step added to its hash
	wokenAt int64
}

// Below this much work, starting goroutines costs more than it saves.
const nearPatchesPerCore, farPatchesPerCore = 128, 16

func newStepper(b *board, r rule) *stepper {
	s := &stepper{rule: r, states: make([]patchState, len(b.patches)), all: make([]int, len(b.patches))}
	switch {
	case r.distance == 1:
		s.terms = nearTerms(r)
	case fitsBytes(r):
		s.newCounter = byteCounters(r)
	default:
		s.newCounter = farCounters(r)
	}
	for i := range b.patches {
		s.all[i] = i
		s.states[i].hashes[0] = hashPatch(i, &b.patches[i])
		s.hashes[0] += s.states[i].hashes[0]
	}
	s.awake = s.all
	return s
}

// hash is the same for equal boards, and almost never for different ones.
func (s *stepper) hash() uint64 { return s.hashes[s.steps&1] }

// advance writes the generation after from over to, which holds the one before.
func (s *stepper) advance(from, to *board) {
	s.steps++
	switch shares := len(s.awake) / nearPatchesPerCore; {
	case s.rule.distance > 1:
		s.advanceFar(from, to)
	case shares < 2:
		s.stepNear(from, to, s.awake)
	default: // many small shares, so that one slow core holds nobody up
		forEach(context.Background(), int64(shares), func(i int64) {
			s.stepNear(from, to, s.awake[len(s.awake)*int(i)/shares:len(s.awake)*int(i+1)/shares])
		})
	}
	changed := 0
	for _, i := range s.awake {
		state := &s.states[i]
		s.hashes[s.steps&1] += state.rehash
		if !state.changed.Empty() {
			changed++
		}
	}
	// The first step had no real board to compare with; and on a busy board
	// it is quicker to wake everything than to look for the exceptions.
	if s.steps == 1 || changed > len(s.all)/2 {
		s.awake = s.all
	} else {
		s.wakeAroundChanges(to)
	}
}

// advanceFar steps a box around all the awake patches, in bands, because
// running sums cannot jump from one patch to another.
func (s *stepper) advanceFar(from, to *board) {
	var box image.Rectangle // measured in patches
	for _, i := range s.awake {
		x, y := i%from.across, i/from.across
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	inParallel(box.Dy(), box.Dx()*box.Dy()/farPatchesPerCore, func(first, end int) {
		s.stepFar(from, to, image.Rect(box.Min.X, box.Min.Y+first, box.Max.X, box.Min.Y+end))
	})
}

// store puts fresh in place as patch i of the new board, and notes what changed.
func (s *stepper) store(to *board, i int, fresh *patch) {
	state, old := &s.states[i], &to.patches[i]
	hash := hashPatch(i, fresh)
	state.rehash = hash - state.hashes[s.steps&1]
	state.hashes[s.steps&1] = hash

	var columns uint64
	for y := 0; y < patchSide-3; y += 4 {
		columns |= (fresh[y] ^ old[y]) | (fresh[y+1] ^ old[y+1]) | (fresh[y+2] ^ old[y+2]) | (fresh[y+3] ^ old[y+3])
	}
	if columns == 0 {
		state.changed = image.Rectangle{}
		return
	}
	top, bottom := 0, patchSide
	for fresh[top] == old[top] {
		top++
	}
	for fresh[bottom-1] == old[bottom-1] {
		bottom--
	}
	state.changed.Min = image.Pt(bits.TrailingZeros64(columns), top)
	state.changed.Max = image.Pt(bits.Len64(columns), bottom)
	*old = *fresh
}

// wakeAroundChanges lists the patches within the rule's distance of a change.
func (s *stepper) wakeAroundChanges(b *board) {
	start := len(s.woken)
	for _, i := range s.awake {
		changed := s.states[i].changed
		if changed.Empty() {
			continue
		}
		near := changed.Add(b.corner(i)).Inset(-s.rule.distance)
		if !s.rule.wrap {
			near = near.Intersect(image.Rect(0, 0, b.width, b.height))
		}
		for y := near.Min.Y; y < near.Max.Y; y += toNextPatch(y, b.height) {
			for x := near.Min.X; x < near.Max.X; x += toNextPatch(x, b.width) {
				j := wrapped(y, b.height)/patchSide*b.across + wrapped(x, b.width)/patchSide
				if s.states[j].wokenAt != s.steps {
					s.states[j].wokenAt = s.steps
					s.woken = append(s.woken, j)
				}
			}
		}
	}
	s.woken = append(s.woken[:0], s.woken[start:]...)
	s.awake = s.woken
}

// corner is the top left cell of patch i.
func (b *board) corner(i int) image.Point {
	return image.Pt(i%b.across*patchSide, i/b.across*patchSide)
}

// wrapped brings a row or column that may be off a torus back onto it.
func wrapped(n, side int) int {
	if 0 <= n && n < side {
		return n
	}
	return (n%side + side) % side
}

// toNextPatch is how far it is from row or column n to the next patch of a torus.
func toNextPatch(n, side int) int {
	n = wrapped(n, side)
	return min(patchSide-n%patchSide, side-n)
}

// hashPatch mixes a patch's number and its rows, two rows to a multiplication,
// in two chains that the processor can work on at once.
func hashPatch(i int, p *patch) uint64 {
	// Unrelated constants: with just one, swapping two rows would keep a product.
	const golden, root2, root3 = 0x9e3779b97f4a7c15, 0x6a09e667f3bcc909, 0xbb67ae8584caa73b
	mix := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return high ^ low
	}
	first, second := uint64(i+1)*golden, uint64(root3)
	for y := 0; y < patchSide-3; y += 4 {
		first, second = mix(p[y]^root2, p[y+1]^first), mix(p[y+2]^root2, p[y+3]^second)
	}
	return mix(first, second)
}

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

const (
	maxByteDistance = 5 // a square then has 121 cells
	maxByteSpans    = 8 // each costs a pass over the totals, so with more a table is quicker

	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

func fitsBytes(r rule) bool {
	birth, survive := r.totals()
	return r.distance <= maxByteDistance && len(birth)+len(survive) <= maxByteSpans
}

// byteCounters makes counters for a rule that fitsBytes.
func byteCounters(r rule) func(*board, image.Rectangle) rowCounter {
	const margin = 16 // columns on the left of the area: more than twice the distance
	birth, survive := r.totals()
	d, bornOfNothing := r.distance, birth.has(0)
	families, gained, lost := rims(r.shape, d)

	return func(b *board, area image.Rectangle) rowCounter {
		left, lines := area.Min.X-margin, newLineSums[byte](families, area, d)
		length := ceilDiv(area.Dx()+2*margin, 64) * 64

		// The rows within the distance, a byte to a cell, with room to be read askew.
		const ringRows = 16
		ring, stride := make([]byte, ringRows*(length+128)), length+128
		cells := func(x, y int) []byte { return ring[wrapped(y, ringRows)*stride+margin+x-left:] }
		unpack := func(y int) {
			row := cells(left, y)
			clear(row[:length])
			b.eachWord(area.Min.X-d, area.Max.X+d, y, r.wrap, func(x int, word uint64) {
				spread((*[64]byte)(row[x-left:]), word)
			})
		}
		// Rows above those that the area needs stay empty, so the sums can start at 0.
		moveDown := func(y int) {
			unpack(y + d)
			for i, l := range lines {
				entering, leaving := cells(left+l.lean*l.bottom, y+l.bottom), cells(left+l.lean*(l.top-1), y+l.top-1)
				for x, sums := 0, lines[i].from(left, y); x < length; x += 64 {
					addAndDrop((*[64]byte)(sums[x:]), (*[64]byte)(entering[x:]), (*[64]byte)(leaving[x:]))
				}
			}
		}
		for y := area.Min.Y - 2*d; y < area.Min.Y; y++ {
			moveDown(y)
		}

		return func(y int, born, survives []uint64) {
			moveDown(y)
			sums := func(r rim) []byte { return lines[r.family].from(area.Min.X-64+r.dx, y) }
			gainA, gainB, lossA, lossB := sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1])
			var totals [8]uint64
			for i := range len(born) + 1 { // from a word to the left, where the total starts at 0
				x := 64 * i
				empty := slide64(&totals, (*[64]byte)(gainA[x:]), (*[64]byte)(gainB[x:]), (*[64]byte)(lossA[x:]), (*[64]byte)(lossB[x:]))
				switch {
				case i == 0:
				case empty && !bornOfNothing:
					born[i-1], survives[i-1] = 0, 0
				default:
					born[i-1], survives[i-1] = among(&totals, birth), among(&totals, survive)
				}
			}
		}
	}
}

// The loops below work on arrays, which need no bounds checks, and are kept out
// of line, where all their values fit in registers. Reading an array's first
// element moves its nil check out of the loop.

func eightAt(b *[64]byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }

// spread gives each of 64 cells a byte of its own.
func spread(to *[64]byte, cells uint64) {
	for i := 0; i <= 56; i += 8 {
		// Copy the eight cells into every byte, keep bit k in byte k, and carry it to the top.
		own := cells & 0xff * eachByte & 0x8040201008040201
		binary.LittleEndian.PutUint64(to[i:i+8], (own+0x7f*eachByte)>>7&eachByte)
		cells >>= 8
	}
}

//go:noinline
func addAndDrop(sums, entering, leaving *[64]byte) {
	_, _, _ = sums[0], entering[0], leaving[0]
	for i := 0; i <= 56; i += 8 {
		binary.LittleEndian.PutUint64(sums[i:i+8], eightAt(sums, i)+eightAt(entering, i)-eightAt(leaving, i))
	}
}

// slide64 moves a neighborhood over the 64 columns after those in totals, and
// puts their totals there. It says whether all of them are 0.
//
//go:noinline
func slide64(totals *[8]uint64, gainA, gainB, lossA, lossB *[64]byte) (empty bool) {
	_, _, _, _ = gainA[0], gainB[0], lossA[0], lossB[0]
	last, all := totals[7], uint64(0)
	for i := range totals {
		// The product adds each byte to all those above it. A loss may borrow
		// from the next byte, but that evens out, as no total is below 0.
		change := eightAt(gainA, 8*i) + eightAt(gainB, 8*i) - eightAt(lossA, 8*i) - eightAt(lossB, 8*i)
		last = (last>>56 + change) * eachByte
		totals[i], all = last, all|last
	}
	return all == 0
}

// among returns a bit for each of 64 totals: whether it is in the list.
//
//go:noinline
func among(totals *[8]uint64, list counts) (found uint64) {
	const gather = 0x0002040810204081 // a product with it has the eight top bits in its top byte
	for _, s := range list {
		// Adding 128-n sets a byte's top bit if the byte is at least n.
		low, past := uint64(128-s.low)*eachByte, uint64(127-s.high)*eachByte
		var bits uint64
		for i := 7; i >= 0; i-- {
			bits = bits<<8 | ((totals[i]+low)^(totals[i]+past))&topBits*gather>>56
		}
		found |= bits
	}
	return found
}

// inParallel splits the numbers below n into at most parts ranges, one for each
// core, and waits for work to finish them all.
func inParallel(n, parts int, work func(first, end int)) {
	if parts > 1 {
		parts = min(parts, n, runtime.GOMAXPROCS(0))
	}
	if parts <= 1 {
		work(0, n)
		return
	}
	var running sync.WaitGroup
	for part := range parts {
		running.Add(1)
		go func() {
			defer running.Done()
			work(n*part/parts, n*(part+1)/parts)
		}()
	}
	running.Wait()
}

// forEach does n jobs of uneven length, each core taking the next when it is
// free, and starts no more once ctx has ended.
func forEach(ctx context.Context, n int64, job func(i int64)) {
	var taken atomic.Int64
	cores := int(min(n, int64(runtime.GOMAXPROCS(0))))
	inParallel(cores, cores, func(_, _ int) {
		for i := taken.Add(1) - 1; i < n && ctx.Err() == nil; i = taken.Add(1) - 1 {
			job(i)
		}
	})
}
