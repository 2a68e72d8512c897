package main

// The generation of life.go, fast. In order: a game and its sleeping tiles,
// the kernel for distance 1, the kernels for any distance, noticing a repeat,
// and boards read and written a word at a time.

import (
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// The limits of the endless plane. The first keeps a column within 32 bits.
const (
	maxPatches = 100_000
)

var (
	errTooFar  = errors.New("the live cells reach more than 1,000,000,000 cells from the middle of the plane")
	errTooMany = errors.New("the live cells reach into more than 100,000 blocks of 64x64")
)

// A game is a board on its way through the generations.
//
// It writes each step over the one two steps ago. If nothing near a row differs
// from two steps ago, the row will come out as it did then, and that is already
// in place. So empty space, still lifes and blinkers sleep, and cost nothing
// until a change nearby wakes them.
type engine struct {
	rule   rule
	played int64 // steps

	// Layers 0 and 1 are the live cells at even and at odd steps. With two
	// colors, layers 2 and 3 are those of them that are B.
	layers []*board

	tiles        map[place]*tile
	all          []*tile // the same
	awake, woken []*tile // for this step, and for the next
	busy         bool    // all rows of all tiles are awake, whatever the tiles say
	void, wall   *tile   // the neighbor that is not made yet, and the one beyond a dead edge
	spare        []*tile // freed, and empty
	sweepAt      int     // the number of tiles at which empty ones are freed
	outgrown     error   // why the plane has no room for another step

	near, votes *nearKernel // at distance 1: for the live cells, and for their color
	newCounter  func(*board, image.Rectangle) rowCounter
	workers     []*worker // one for each core that has helped
	shift       atomic.Pointer[shift]

	counting    bool      // populations are kept up to date only once they are asked for
	populations [4]int    // by layer
	hashes      [2]uint64 // at even and at odd steps
}

// A tile is all that a game keeps for one place.
type tile struct {
	// What its neighbors need comes first, in one line of the processor's cache.
	cells         [4]*patch // by layer
	dirty         uint64    // a bit for each row that the next step must compute
	columns, rows uint8     // that are on the board
	special       bool      // it lies on a twisted edge, or at the end of the plane
	at            place

	seed    uint64           // of its hashes
	near    [9]*tile         // in reading order, with itself in the middle
	changed change           // in the last step
	hashes  [4][bands]uint64 // by layer
}

const (
	west, itself, east = 3, 4, 5 // in tile.near
	up, down           = -3, 3
)

// A change says where a tile differs from two steps ago. It has a bit for each
// such row and column, and for the bands of rows that differ at either side.
type change struct{ rows, columns, west, east uint64 }

func (c change) with(d change) change {
	return change{c.rows | d.rows, c.columns | d.columns, c.west | d.west, c.east | d.east}
}

// A tally is what some tiles have added to a game's totals in one step.
type tally struct {
	changed     int
	hash        uint64
	populations [2]int // of the live cells, and of color B
}

// newGame starts from the live cells and, with two colors, those that are B
// (or nil). It takes over their patches.
func newEngine(live, colorB *board, r rule) *engine {
	g := &engine{rule: r, tiles: make(map[place]*tile, len(live.patches))}
	g.layers = []*board{live, newBoard(live.width, live.height)}
	if r.twoColors {
		g.layers = append(g.layers, cmp.Or(colorB, newBoard(live.width, live.height)), newBoard(live.width, live.height))
		most := counts{{2, 3}} // of three parents
		g.votes = newNearKernel(rule{survive: most, birth: most, distance: 1, edges: r.edges})
	}
	switch {
	case r.distance == 1:
		g.near = newNearKernel(r)
	case fitsBytes(r):
		g.newCounter = byteCounters(r)
	default:
		g.newCounter = farCounters(r)
	}
	empty := new(patch)
	g.void = &tile{cells: [4]*patch{empty, empty, empty, empty}, columns: patchSide, rows: patchSide, dirty: 1}
	g.wall = &tile{cells: g.void.cells, columns: patchSide, rows: patchSide, dirty: 1} // dirty, so never listed as woken

	places := live.places()
	if r.birth.has(0) { // then no space stays empty
		places = placesIn(live.area())
	}
	// Side by side in memory, the patches are fetched before they are needed.
	for _, b := range g.layers[1:] {
		slab := make([]patch, len(places))
		for i, at := range places {
			b.patches[at] = cmp.Or(b.patches[at], &slab[i])
		}
	}
	for _, at := range places {
		t := g.newTile(at)
		t.changed = g.start(t)
		for layer := 0; layer < len(g.layers); layer += 2 {
			g.hashes[0] += t.cells[layer].replace(t.cells[layer], 0, bands-1, t.key(layer), &t.hashes[layer], new([bands]uint64))
		}
	}
	g.wakeAroundChanges(g.all[:len(places):len(places)])
	return g
}

// start is where a tile's step 0 differs from the empty boards before it.
func (g *engine) start(t *tile) change {
	rows, columns := t.cells[0].extent()
	if g.rule.birth.has(0) {
		rows, columns = lowBits(int(t.rows)), lowBits(int(t.columns))
	}
	return change{rows, columns, rows * (columns & 1), rows * (columns >> (t.columns - 1))}
}

// board returns the live cells. It belongs to the game, and the next step but one overwrites it.
func (g *engine) board() *board { return g.layers[g.played&1] }

// colorB returns the live cells that are B, or nil if the rule has one color.
func (g *engine) colorB() *board {
	if !g.rule.twoColors {
		return nil
	}
	return g.layers[2+g.played&1]
}

// population counts the live cells, and those of them that are B.
func (g *engine) population() (live, colorB int) {
	if !g.counting {
		g.counting = true
		for i, b := range g.layers {
			g.populations[i] = b.population()
		}
	}
	return g.populations[g.played&1], g.populations[2+g.played&1]
}

// A worker is what one core needs for its share of a step.
type worker struct {
	scratch
	tally
	helping atomic.Bool
}

// Below this many tiles for each core, sharing a step costs more than it saves.
const tilesPerCore = 16

// advance takes the game one generation on. It fails, and changes nothing, only
// if the endless plane has no room for that.
func (g *engine) advance() error {
	if g.outgrown != nil {
		return g.outgrown
	}
	g.played++
	changed := 0
	g.stepInShares()
	for _, w := range g.workers {
		changed += w.changed
		g.hashes[g.played&1] += w.hash
		g.populations[g.played&1] += w.populations[0]
		g.populations[2+g.played&1] += w.populations[1]
		w.tally = tally{}
	}
	if g.played == 1 { // step 0 did not follow from an empty board, so it is news for one more step
		for _, t := range g.awake {
			t.changed = t.changed.with(g.start(t))
		}
	}
	// On a large, busy board it is quicker to wake everything than to look for the exceptions.
	g.busy = changed > max(len(g.all)/2, tilesPerCore) && g.rule.edges != noEdges &&
		len(g.all) == ceilDiv(g.board().width, patchSide)*ceilDiv(g.board().height, patchSide)
	if g.busy {
		g.awake = append(g.awake[:0], g.all...)
	} else {
		g.wakeAroundChanges(g.awake)
	}
	return nil
}

// stepInShares splits a step into many small jobs, so that one slow core holds nobody up.
func (g *engine) stepInShares() {
	n, cores := len(g.awake), 1
	if n >= 2*tilesPerCore {
		cores = min(runtime.GOMAXPROCS(0), n/tilesPerCore)
	}
	for len(g.workers) < cores {
		g.workers = append(g.workers, new(worker))
	}
	if w := g.workers[0]; cores == 1 && g.near != nil {
		g.stepNear(g.awake, &w.scratch, &w.tally)
		return
	}
	shares := min(n/4, 16*cores)
	do := func(w *worker, i int) { g.stepNear(g.awake[n*i/shares:n*(i+1)/shares], &w.scratch, &w.tally) }
	if g.near == nil {
		boxes := boxesAround(g.awake, ceilDiv(n, cores))
		shares, do = len(boxes), func(w *worker, i int) { g.stepFar(boxes[i], &w.tally) }
	}
	s := &shift{taken: make([]atomic.Bool, shares), do: do}
	g.shift.Store(s)
	for i, w := range g.workers[1:cores] {
		if !w.helping.Swap(true) {
			go g.help(w, float64(i+1)/float64(cores))
		}
	}
	s.work(g.workers[0], 0)
	for spins := 0; int(s.done.Load()) < shares; spins++ {
		if spins > 1<<14 {
			runtime.Gosched()
		}
	}
}

// A shift is the jobs of one step.
type shift struct {
	taken []atomic.Bool
	done  atomic.Int64
	do    func(w *worker, job int)
}

// work does the jobs that nobody has taken. Each core starts some way along
// them, always the same, and so finds most of its tiles still in its cache.
func (s *shift) work(w *worker, along float64) {
	for n := range s.taken {
		if i := (n + int(along*float64(len(s.taken)))) % len(s.taken); !s.taken[i].Load() && !s.taken[i].Swap(true) {
			s.do(w, i)
			s.done.Add(1)
		}
	}
}

// help works on each step as it comes, until none has come for a moment. Waking a
// core that has gone to sleep can take longer than a whole step.
func (g *engine) help(w *worker, along float64) {
	const moment = 200 * time.Microsecond
	defer w.helping.Store(false)
	var last *shift
	for since := time.Now(); time.Since(since) < moment; {
		if s := g.shift.Load(); s != last {
			s.work(w, along)
			last, since = s, time.Now()
		}
	}
}

// A tile is compared and hashed in bands of rows. With fewer rows to a band a
// busy board is slower, and with more a lone glider is.
const bandRows, bands = 8, patchSide / 8

type band [bandRows]uint64

func (p *patch) band(i uint) *band { return (*band)(p[i%bands*bandRows:]) }

// store puts some fresh rows in place in one layer of a tile, and returns what
// changed. The other fresh rows in their bands must be as the tile has them.
func (g *engine) store(t *tile, layer int, fresh *patch, top, bottom int, total *tally) change {
	old := t.cells[layer&3]
	_, _ = old[0], fresh[0]
	first, end := uint(top), min(uint(bottom), patchSide)
	for first < end && fresh[first] == old[first] {
		first++
	}
	if first >= end {
		return change{}
	}
	last := (end - 1) % patchSide
	for fresh[last] == old[last] {
		last = (last - 1) % patchSide
	}
	if g.counting {
		total.populations[layer/2] += liveIn(fresh[first:last+1]) - liveIn(old[first:last+1])
	}
	var changed [bands]uint64
	total.hash += old.replace(fresh, first/bandRows, last/bandRows, t.key(layer), &t.hashes[layer&3], &changed)

	c := change{rows: 2<<last - 1<<first}
	c.columns = changed[0] | changed[1] | changed[2] | changed[3] | changed[4] | changed[5] | changed[6] | changed[7]
	if edge := uint64(1) << ((t.columns - 1) & 63); c.columns&(1|edge) != 0 {
		c.west, c.east = c.rows&rowsWith(1, &changed), c.rows&rowsWith(edge, &changed)
	}
	return c
}

// rowsWith returns the rows of the bands in which a column has changed.
func rowsWith(column uint64, changed *[bands]uint64) (rows uint64) {
	for i := bands - 1; i >= 0; i-- {
		if rows <<= bandRows; changed[i]&column != 0 {
			rows |= 1<<bandRows - 1
		}
	}
	return rows
}

// replace copies some bands into p. For each it notes the columns that changed,
// and its hash, and it returns what the hashes have gained.
//
// A board's hash is the sum over its bands, each with a key of its own. That of
// an empty band is 0, so empty tiles can come and go.
func (p *patch) replace(with *patch, first, last uint, key uint64, hashes, changed *[bands]uint64) (gain uint64) {
	_, _, _, _ = p[0], with[0], hashes[0], changed[0]
	for i := first; i <= last && i < bands; i++ {
		var columns, hash uint64
		old, fresh, key := p.band(i), with.band(i), key+uint64(i)*keyStep
		row := func(y int) {
			cells := fresh[y]
			columns |= old[y] ^ cells
			old[y] = cells
			hash = mix(hash^cells, key)
		}
		row(0)
		row(1)
		row(2)
		row(3)
		row(4)
		row(5)
		row(6)
		row(7)
		hash = mix(hash, key)
		gain += hash - hashes[i]
		hashes[i], changed[i] = hash, columns
	}
	return gain
}

// Keys are odd, and made from unrelated constants: the golden ratio and two square roots.
const golden, root2, keyStep = 0x9e3779b97f4a7c15, 0x6a09e667f3bcc909, 0xbb67ae8584caa73a

func (t *tile) key(layer int) uint64 { return t.seed + uint64(layer)/2*bands*keyStep }

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// finish ends a tile's step.
func (t *tile) finish(c change, total *tally) {
	t.dirty, t.changed = 0, c
	if c.rows != 0 {
		total.changed++
	}
}

// wakeAroundChanges lists the tiles within the rule's distance of a change.
func (g *engine) wakeAroundChanges(tiles []*tile) {
	for _, t := range tiles {
		c := &t.changed
		if c.rows == 0 {
			continue
		}
		if g.near == nil || t.special {
			g.wakeArea(t.at.box(c.rows, c.columns).Inset(-g.rule.distance))
			continue
		}
		g.wakeColumn(t, itself, c.rows)
		if c.west != 0 {
			g.wakeColumn(t, west, c.west)
		}
		if c.east != 0 {
			g.wakeColumn(t, east, c.east)
		}
	}
	g.awake, g.woken = g.woken, g.awake[:0]
	// Not too often, or the tiles beside a stream of gliders would be made again and again.
	if g.rule.edges == noEdges && len(g.all) >= g.sweepAt && (g.played%256 == 0 || len(g.all) > maxPatches) {
		g.sweep()
	}
}

// wakeColumn wakes the rows next to changed ones, in a tile or on one side of it.
func (g *engine) wakeColumn(t *tile, side int, rows uint64) {
	g.wake(g.neighbor(t, side), rows|rows<<1|rows>>1)
	if rows&1 != 0 {
		above := g.neighbor(t, side+up)
		g.wake(above, 1<<((above.rows-1)&63))
	}
	if rows>>((t.rows-1)&63) != 0 {
		g.wake(g.neighbor(t, side+down), 1)
	}
}

func (g *engine) wake(t *tile, rows uint64) {
	if t.dirty == 0 {
		g.woken = append(g.woken, t)
	}
	t.dirty |= rows
}

// wakeArea wakes any cells, which may lie beyond the edges.
func (g *engine) wakeArea(area image.Rectangle) {
	b, e := g.board(), g.rule.edges
	switch {
	case e == deadEdges:
		area = area.Intersect(b.area())
	case e == noEdges && !area.In(b.plane()):
		g.outgrown = errTooFar
		return
	case e == torus: // once round is enough
		area.Max = image.Pt(min(area.Max.X, area.Min.X+b.width), min(area.Max.Y, area.Min.Y+b.height))
	}
	// Each piece lies within one patch, and so do the cells that it stands for.
	piece := func(n, end, side int) int {
		if e.twisted() {
			return 1
		} else if e == torus {
			end, n = min(end-n+wrapped(n, side), side), wrapped(n, side)
		}
		return min(end-n, patchSide-n&63)
	}
	for y, rows := area.Min.Y, 0; y < area.Max.Y; y += rows {
		rows = piece(y, area.Max.Y, b.height)
		for x := area.Min.X; x < area.Max.X; x += piece(x, area.Max.X, b.width) {
			onX, onY := e.locate(b, x, y)
			g.wake(g.tileAt(placeOf(onX, onY)), lowBits(rows)<<(onY&63))
		}
	}
}

func (g *engine) neighbor(t *tile, side int) *tile {
	if n := t.near[side]; n != g.void {
		return n
	}
	return g.makeNeighbor(t, side)
}

func (g *engine) makeNeighbor(t *tile, side int) *tile {
	at, _ := g.beside(t.at, side)
	return g.tileAt(at)
}

// beside returns the place on one side of another, as on a torus if the edges
// are joined, or false if that is beyond a dead edge.
func (g *engine) beside(at place, side int) (place, bool) {
	x, y := int(at.x)+side%3-1, int(at.y)+side/3-1
	onX, onY := wrapped(x, ceilDiv(g.board().width, patchSide)), wrapped(y, ceilDiv(g.board().height, patchSide))
	if g.rule.edges.joined() {
		x, y = onX, onY
	}
	return place{int32(x), int32(y)}, g.rule.edges != deadEdges || x == onX && y == onY
}

func (g *engine) tileAt(at place) *tile {
	if t := g.tiles[at]; t != nil {
		return t
	}
	if len(g.all) >= maxPatches*5/4 { // the rest is room for those that the next sweep would free
		g.outgrown = errTooMany
		return g.wall
	}
	return g.newTile(at)
}

func (g *engine) newTile(at place) *tile {
	var t *tile
	if n := len(g.spare) - 1; n >= 0 {
		t, g.spare = g.spare[n], g.spare[:n]
	} else {
		t = new(tile)
	}
	*t = tile{cells: t.cells, at: at, columns: patchSide, rows: patchSide}
	area := at.area()
	t.seed = seedOf(at)
	if b := g.board(); g.rule.edges == noEdges {
		t.special = !area.Inset(-1).In(b.plane())
	} else {
		t.special = g.rule.edges.twisted() && !area.Inset(-1).In(b.area())
		area = area.Intersect(b.area())
		t.columns, t.rows = uint8(area.Dx()), uint8(area.Dy())
	}
	for layer, b := range g.layers {
		if t.cells[layer] = cmp.Or(b.patches[at], t.cells[layer]); t.cells[layer] == nil {
			t.cells[layer] = new(patch)
		}
		b.patches[at] = t.cells[layer]
	}
	g.tiles[at], g.all = t, append(g.all, t)
	for side := range t.near {
		there, exists := g.beside(at, side)
		if t.near[side] = g.wall; exists {
			t.near[side] = cmp.Or(g.tiles[there], g.void)
		}
		if n := t.near[side]; n != g.wall && n != g.void {
			n.near[len(n.near)-1-side] = t
		}
	}
	return t
}

// sweep frees the tiles that spaceships have left behind.
func (g *engine) sweep() {
	g.all = slices.DeleteFunc(g.all, func(t *tile) bool {
		if t.dirty != 0 || *t.cells[0] != (patch{}) || *t.cells[1] != (patch{}) {
			return false
		}
		for side, n := range t.near {
			n.near[len(n.near)-1-side] = g.void
		}
		for _, b := range g.layers {
			delete(b.patches, t.at)
		}
		delete(g.tiles, t.at)
		g.spare = append(g.spare, t)
		return true
	})
	if len(g.all) > maxPatches {
		g.outgrown = errTooMany
	}
	g.sweepAt = min(len(g.all)*3/2+16, maxPatches*9/8)
}

// At distance 1, 64 cells are counted at once. A count is kept as binary digits
// in separate words: bit x of ones, twos, fours and eights together are the
// count for the cell in column x. A few bitwise operations then do the adding
// for all 64 columns, as a circuit would.

// A nearKernel is a rule at distance 1.
type nearKernel struct {
	rule    rule
	conway  bool
	terms   []term
	corners [2][2]uint64 // all ones for a neighbor: above or below, left or right
}

// A term is the rule for two counts that differ only in their ones digit: 0 and
// 1, 2 and 3, and so on. No rule needs more than five. Each field is 0 or all
// ones, so that it acts on 64 cells alike.
type term struct {
	noTwos, noFours, noEights uint64 // which higher digits of the two counts are 0

	// Whether the cell lives, as a sum modulo 2: base, plus ifAlive if it is
	// alive, plus ifOdd if its count is odd, plus ifBoth if both are so.
	base, ifAlive, ifOdd, ifBoth uint64
}

func newNearKernel(r rule) *nearKernel {
	all := func(set bool) uint64 {
		if set {
			return lowBits(64)
		}
		return 0
	}
	k := &nearKernel{rule: r, conway: r.shape == square}
	for i, dy := range [...]int{-1, 1} {
		left, right := r.row(dy)
		k.corners[i] = [2]uint64{all(left < 0), all(right > 0)}
	}
	for n := 0; n <= r.neighborhood(); n += 2 {
		deadEven, liveEven := all(r.lives(false, n)), all(r.lives(true, n))
		deadOdd, liveOdd := all(r.lives(false, n+1)), all(r.lives(true, n+1))
		if deadEven|liveEven|deadOdd|liveOdd != 0 {
			k.terms = append(k.terms, term{
				noTwos: all(n&2 == 0), noFours: all(n&4 == 0), noEights: all(n&8 == 0),
				base: deadEven, ifAlive: deadEven ^ liveEven, ifOdd: deadEven ^ deadOdd,
				ifBoth: deadEven ^ liveEven ^ deadOdd ^ liveOdd,
			})
			k.conway = k.conway && n == 2 && deadEven == 0 && liveEven&deadOdd&liveOdd != 0
		}
	}
	k.conway = k.conway && len(k.terms) == 1
	return k
}

// addBits adds three one-bit numbers in each of 64 columns.
func addBits(a, b, c uint64) (sum, carry uint64) {
	sum = a ^ b ^ c
	mixed := (a ^ b) | (b ^ c) // 1 and 2 are the mixed cases: there the two digits differ
	return sum, sum ^ mixed
}

// A scratch is the room that one core needs to step a tile at distance 1.
type scratch struct {
	west, middle, east *patch // the tile, and those beside it
	above, below       line   // the rows around those to compute
	seam               [2]patch
	fresh              patch

	// Row y is at y+1, so that there is room for one above the tile and one below.
	sides, across, acrossUp   rowSums // what a row adds to its own counts, and to those below and above
	ones, twos, fours, eights patch   // the count of each cell
}

// A line is one row of a tile and of those beside it.
type line struct{ west, middle, east uint64 }

// shifted returns what each cell has on its left and on its right.
func (l line) shifted() (left, right uint64) {
	return 2*l.middle + l.west>>63, l.middle>>1 | l.east<<63
}

type rowSums struct{ ones, twos [patchSide + 2]uint64 }

// stepNear computes the awake rows of some tiles.
func (g *engine) stepNear(tiles []*tile, s *scratch, total *tally) {
	to := int(g.played & 1)
	for _, t := range tiles {
		top, bottom := 0, int(t.rows)
		if !g.busy {
			top, bottom = bits.TrailingZeros64(t.dirty), min(bottom, bits.Len64(t.dirty))
		}
		if g.votes != nil {
			t.finish(g.stepColors(t, top, bottom, s, total), total)
			continue
		}
		g.compute(g.near, t, 1-to, top, bottom, s)
		t.finish(g.store(t, to, &s.fresh, top, bottom, total), total)
	}
}

// stepColors steps the live cells, and with one more generation those that are
// B: a survivor keeps its color, and a newborn goes by its B neighbors' votes.
func (g *engine) stepColors(t *tile, top, bottom int, s *scratch, total *tally) change {
	to := int(g.played & 1)
	g.compute(g.votes, t, 3-to, top, bottom, s)
	votes, colorB := s.fresh, *t.cells[2+to]
	g.compute(g.near, t, 1-to, top, bottom, s)
	for y := top; y < bottom; y++ {
		colorB[y] = s.fresh[y] & (t.cells[3-to][y] | votes[y]&^t.cells[1-to][y])
	}
	return g.store(t, to, &s.fresh, top, bottom, total).with(g.store(t, 2+to, &colorB, top, bottom, total))
}

// compute puts the generation after some rows of one layer of a tile in s.fresh.
func (g *engine) compute(k *nearKernel, t *tile, layer, top, bottom int, s *scratch) {
	layer &= 3
	// Store takes whole bands, so the rows beside those to compute must be there too.
	if old, first, last := t.cells[layer^1], uint(top)/bandRows, uint(bottom-1)/bandRows; (top|bottom)%bandRows != 0 {
		rows := *old.band(first) // by way of a variable, the copy needs no call
		if *s.fresh.band(first) = rows; last != first {
			rows = *old.band(last)
			*s.fresh.band(last) = rows
		}
	}
	s.west, s.middle, s.east = t.near[west].cells[layer], t.cells[layer], t.near[east].cells[layer]
	if top > 0 {
		s.above = s.line(top - 1)
	} else {
		s.above = t.line(up, layer, t.near[itself+up].rows-1)
	}
	if bottom < int(t.rows) {
		s.below = s.line(bottom)
	} else {
		s.below = t.line(down, layer, 0)
	}
	if k.rule.edges.joined() && t.columns&t.near[west].columns != patchSide {
		s.closeSeam(t.near[west].columns, t.columns, top, bottom)
	}
	switch {
	case k.conway:
		s.conway(uint(top), uint(bottom))
	case k.corners[0] == k.corners[1] && k.corners[0][0] == k.corners[0][1]: // all four, or none
		if s.sumSquare(uint(top), uint(bottom)); k.corners[0][0] == 0 {
			s.across.ones[top], s.across.ones[bottom+1] = s.above.middle, s.below.middle
			copy(s.across.ones[top+1:], s.middle[top:bottom])
			clear(s.across.twos[top : bottom+2])
		}
		s.applyTerms(k, &s.across, uint(top), uint(bottom))
	default:
		s.sumAnyShape(k, uint(top), uint(bottom))
		s.applyTerms(k, &s.acrossUp, uint(top), uint(bottom))
	}
	for y := top; y < bottom && t.columns < patchSide; y++ { // nothing lives beyond the edges
		s.fresh[y&63] &= 1<<(t.columns&63) - 1
	}
	if t.special && k.rule.edges.twisted() {
		redoRim(k.rule, g.layers[layer], t.at, &s.fresh, top, bottom)
	}
}

// redoRim takes the plain step on the outermost cells of a twisted board, which
// the kernel has taken for a torus.
func redoRim(r rule, now *board, at place, fresh *patch, top, bottom int) {
	rows := at.area()
	rows.Min.Y, rows.Max.Y = rows.Min.Y+top, rows.Min.Y+bottom
	w, h := now.width, now.height
	for _, side := range [...]image.Rectangle{image.Rect(0, 0, w, 1), image.Rect(0, h-1, w, h), image.Rect(0, 0, 1, h), image.Rect(w-1, 0, w, h)} {
		side = side.Intersect(rows)
		for y := side.Min.Y; y < side.Max.Y; y++ {
			for x := side.Min.X; x < side.Max.X; x++ {
				fresh[inPatch(y)] &^= 1 << inPatch(x)
				if r.lives(now.alive(x, y), r.neighbors(now, x, y)) {
					fresh[inPatch(y)] |= 1 << inPatch(x)
				}
			}
		}
	}
}

func (s *scratch) line(y int) line { return line{s.west[y&63], s.middle[y&63], s.east[y&63]} }

// line is row y of the tiles above t, or below it.
func (t *tile) line(vertical, layer int, y uint8) line {
	return line{t.near[west+vertical].cells[layer][y&63], t.near[itself+vertical].cells[layer][y&63], t.near[east+vertical].cells[layer][y&63]}
}

// closeSeam moves the cells from the far side of a torus next to the tile's own,
// where the board's last patch has fewer than 64 columns.
func (s *scratch) closeSeam(westColumns, columns uint8, top, bottom int) {
	closed := func(l line) line {
		return line{l.west << ((patchSide - westColumns) & 63), l.middle | l.east<<1<<((columns-1)&63), l.east}
	}
	for y := top; y < bottom; y++ {
		l := closed(s.line(y))
		s.seam[0][y&63], s.seam[1][y&63] = l.west, l.middle
	}
	s.west, s.middle, s.above, s.below = &s.seam[0], &s.seam[1], closed(s.above), closed(s.below)
}

// The loops below are short, so that all their values fit in registers. Reading
// an array's first element beforehand moves its nil check out of the loop, and
// a bound of 64 on the row does away with the bounds checks.

// sumSquare adds sideways, once for each row, though three rows will use the sum.
func (s *scratch) sumSquare(top, bottom uint) {
	sum := func(n uint, l line) {
		left, right := l.shifted()
		either := left ^ right
		both := left & right
		s.sides.ones[n], s.sides.twos[n] = either, both
		s.across.ones[n] = either ^ l.middle
		s.across.twos[n] = either&l.middle | both
	}
	sum(top, s.above)
	sum(bottom+1, s.below)
	w, m, e := s.west, s.middle, s.east
	_, _, _ = w[0], m[0], e[0]
	for y, end := top, min(bottom, patchSide); y < end; y++ {
		sum(y+1, line{w[y], m[y], e[y]})
	}
}

// sumAnyShape is sumSquare for a shape that leaves out some corners.
func (s *scratch) sumAnyShape(k *nearKernel, top, bottom uint) {
	sum := func(n uint, l line) {
		left, right := l.shifted()
		s.sides.ones[n], s.sides.twos[n] = left^right, left&right
		s.across.ones[n], s.across.twos[n] = addBits(left&k.corners[0][0], right&k.corners[0][1], l.middle)
		s.acrossUp.ones[n], s.acrossUp.twos[n] = addBits(left&k.corners[1][0], right&k.corners[1][1], l.middle)
	}
	sum(top, s.above)
	sum(bottom+1, s.below)
	w, m, e := s.west, s.middle, s.east
	_, _, _ = w[0], m[0], e[0]
	for y, end := top, min(bottom, patchSide); y < end; y++ {
		sum(y+1, line{w[y], m[y], e[y]})
	}
}

// applyTerms adds the sums from above, beside and below each cell, and applies the rule.
func (s *scratch) applyTerms(k *nearKernel, below *rowSums, top, bottom uint) {
	cells, end := s.middle, min(bottom, patchSide)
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
	_, _, _ = s.fresh[0], t.base, cells[0]
	for y, end := top, min(bottom, patchSide); y < end; y++ {
		rightCount := (s.twos[y] ^ t.noTwos) & (s.fours[y] ^ t.noFours) & (s.eights[y] ^ t.noEights)
		s.fresh[y] |= rightCount & (cells[y]&t.ifAlive ^ t.base ^ (cells[y]&t.ifBoth^t.ifOdd)&s.ones[y])
	}
}

// conway is sumSquare and applyTerms for Conway's rule alone, in one pass and fewer operations.
func (s *scratch) conway(top, bottom uint) {
	w, m, e := s.west, s.middle, s.east
	_, _, _ = w[0], m[0], e[0]
	left, right := s.above.shifted()
	above1, above2 := addBits(left, right, s.above.middle)
	left, right = s.line(int(top)).shifted()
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
		alive := m[y]
		above1, above2, sides1, sides2 = sides1^alive, sides1&alive|sides2, next1, next2
	}
	left, right = s.below.shifted()
	below1, below2 := addBits(left, right, s.below.middle)
	ones, carry := addBits(above1, below1, sides1)
	s.fresh[y%patchSide] = conwayLives(m[y%patchSide], ones, carry, above2, sides2, below2)
}

// conwayLives returns the cells that are alive or have an odd count, and have exactly
// one of four twos. Taken in pairs, exactly one pair has any, and exactly one differs.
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

// A family is parallel lines, one through each cell of the current row.
type family struct {
	top, bottom int // the rows they cover, measured from that one
	lean        int // how far to the right a line moves with each row down
}

// A rim is the line of a family that crosses a cell's row dx columns from it.
type rim struct{ family, dx int }

// rims returns the families that a rule needs, and which of their lines a
// neighborhood gains and loses as it slides onto a cell.
func rims(r rule) (families []family, gained, lost [2]rim) {
	d := r.distance
	upright, single := family{-d, d, 0}, family{0, 0, 0}
	switch r.shape {
	case square: // the second pair cancels out
		return []family{upright}, [2]rim{{0, d}, {0, 0}}, [2]rim{{0, -d - 1}, {0, 0}}
	case cross:
		return []family{upright, single}, [2]rim{{0, 0}, {1, d}}, [2]rim{{0, -1}, {1, -d - 1}}
	}
	// The other shapes have sides that bend only at the middle row.
	leftAbove, rightAbove := r.row(-1)
	leftBelow, rightBelow := r.row(1)
	return []family{{-d, 0, d - rightAbove}, {1, d, rightBelow - d}, {-d, 0, -d - leftAbove}, {1, d, leftBelow + d}},
		[2]rim{{0, d}, {1, d}}, [2]rim{{2, -d - 1}, {3, -d - 1}}
}

// lineSums counts the live cells on each line of a family.
type lineSums[T int32 | byte] struct {
	family
	sums   []T         // from left to right
	corner image.Point // of the area
	origin int         // where in sums the line through that corner is
}

// newLineSums covers an area, with a margin to slide in from and to lean into.
func newLineSums[T int32 | byte](families []family, area image.Rectangle, distance int) (lines []lineSums[T]) {
	margin := 3*distance + 2*patchSide + area.Dy()
	for _, f := range families {
		lines = append(lines, lineSums[T]{f, make([]T, area.Dx()+2*margin), area.Min, margin})
	}
	return lines
}

// from returns the sums from the line through x, y rightwards.
func (l *lineSums[T]) from(x, y int) []T {
	return l.sums[l.origin+x-l.corner.X-l.lean*(y-l.corner.Y):]
}

// totals returns the rule's counts as totals of a neighborhood. A live cell is
// part of its own total, and twice in a cross, once for each bar.
func (r rule) totals() (birth, survive counts) {
	own := 1
	if r.shape == cross {
		own = 2
	}
	for _, s := range r.survive.upTo(r.neighborhood()) {
		survive = append(survive, span{s.low + own, s.high + own})
	}
	return r.birth.upTo(r.neighborhood()), survive
}

// upTo returns the counts from 0 to most, in order and in as few spans as possible.
func (c counts) upTo(most int) counts {
	c = slices.Clone(c)
	slices.SortFunc(c, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	var merged counts
	for _, s := range c {
		s = span{max(s.low, 0), min(s.high, most)}
		if s.low > s.high {
			continue
		}
		if last := len(merged) - 1; last >= 0 && s.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, s.high)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// boxesAround covers tiles with boxes of places, because running sums cannot
// jump from one tile to another. It halves a box until most of it is tiles, and
// no more of them than most. The tiles change their order.
func boxesAround(tiles []*tile, most int) []image.Rectangle {
	var box image.Rectangle
	for _, t := range tiles {
		box = box.Union(image.Rect(int(t.at.x), int(t.at.y), int(t.at.x)+1, int(t.at.y)+1))
	}
	dense := int64(box.Dx())*int64(box.Dy()) <= int64(len(tiles))*3/2
	if len(tiles) == 0 {
		return nil
	} else if dense && (len(tiles) <= most*3/2 || box.Dy() == 1) {
		return []image.Rectangle{box}
	}
	first := box
	if dense || box.Dy() >= box.Dx() {
		first.Max.Y -= box.Dy() / 2
	} else {
		first.Max.X -= box.Dx() / 2
	}
	n := 0
	for i, t := range tiles {
		if image.Pt(int(t.at.x), int(t.at.y)).In(first) {
			tiles[i], tiles[n], n = tiles[n], t, n+1
		}
	}
	return append(boxesAround(tiles[:n], most), boxesAround(tiles[n:], most)...)
}

// A rowCounter is called for each row of an area from the top, and turns the
// row's cells into those of the next generation.
type rowCounter func(y int, cells []uint64)

// stepFar computes the tiles in a box of places.
func (g *engine) stepFar(box image.Rectangle, total *tally) {
	to := int(g.played & 1)
	area := image.Rectangle{box.Min.Mul(patchSide), box.Max.Mul(patchSide)}
	if g.rule.edges != noEdges {
		area = area.Intersect(g.board().area())
	}
	count := g.newCounter(g.layers[1-to], area)
	tiles, fresh := make([]*tile, box.Dx()), make([]patch, box.Dx())
	row := make([]uint64, box.Dx())
	for top := area.Min.Y; top < area.Max.Y; top += patchSide {
		for i := range tiles {
			tiles[i] = cmp.Or(g.tiles[placeOf(area.Min.X+i*patchSide, top)], g.void)
		}
		rows := min(patchSide, area.Max.Y-top)
		for y := range rows {
			for i, t := range tiles {
				row[i] = t.cells[1-to][y]
			}
			count(top+y, row)
			row[len(row)-1] &= lowBits(area.Dx() - (len(row)-1)*patchSide)
			for i, cells := range row {
				fresh[i][y] = cells
			}
		}
		for i, t := range tiles {
			clear(fresh[i][rows:])
			if t != g.void && (g.busy || t.dirty != 0) {
				t.finish(g.store(t, to, &fresh[i], 0, rows, total), total)
			}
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
	families, gained, lost := rims(r)

	return func(b *board, area image.Rectangle) rowCounter {
		left, lines := area.Min.X-d, newLineSums[int32](families, area, d)
		strips := make([][2]*strip, len(lines)) // for the rows that enter and leave
		addRow := func(l *lineSums[int32], s *strip, y int, sign int32) {
			line := l.from(left, y)
			s.eachWord(y, func(x int, cells uint64) {
				for sums := (*[64]int32)(line[x-left:]); cells != 0; cells &= cells - 1 {
					sums[bits.TrailingZeros64(cells)%64] += sign
				}
			})
		}
		for i, l := range lines {
			strips[i] = [2]*strip{newStrip(b, r.edges == torus, left, area.Max.X+d), newStrip(b, r.edges == torus, left, area.Max.X+d)}
			for dy := l.top - 1; dy < l.bottom; dy++ { // as they would be one row above the area
				addRow(&lines[i], strips[i][0], area.Min.Y+dy, 1)
			}
		}
		return func(y int, cells []uint64) {
			for i, l := range lines {
				addRow(&lines[i], strips[i][0], y+l.bottom, 1)
				addRow(&lines[i], strips[i][1], y+l.top-1, -1)
			}
			// Start so far to the left that the neighborhood holds no cells yet.
			sums := func(r rim) []int32 { return lines[r.family].from(left-d+r.dx, y) }
			row := slider{sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1]), 0, 0}
			row.skip(2 * d)
			for i, alive := range cells {
				first, second := row.next32(outcomes), row.next32(outcomes)
				born, survives := first&lowBits(32)|second<<32, first>>32|second&^lowBits(32)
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
	for x := 0; x < 32-1; x += 2 { // two at a time halves the loop's own cost
		total += gainA[x] + gainB[x] - lossA[x] - lossB[x]
		collected = collected>>1 + outcomes[uint32(total)]
		total += gainA[x+1] + gainB[x+1] - lossA[x+1] - lossB[x+1]
		collected = collected>>1 + outcomes[uint32(total)]
	}
	s.x, s.total = s.x+32, total
	return collected
}

// At a small distance every total fits in seven bits, so a word holds one in each
// of its bytes, and ordinary arithmetic on the word works on all eight.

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

// A byteTest is a span of totals for dead cells, and one for live cells. Adding
// 128-n to a byte sets its top bit if the byte is at least n.
type byteTest struct {
	low, past         uint64 // what to add for a dead cell, in every byte
	lowLive, pastLive uint64 // what a live cell adds besides
}

func byteTests(r rule) (tests []byteTest) {
	birth, survive := r.totals()
	for i := range max(len(birth), len(survive)) {
		dead, live := span{1, 0}, span{1, 0} // which hold nothing
		if i < len(birth) {
			dead = birth[i]
		}
		if i < len(survive) {
			live = survive[i]
		}
		tests = append(tests, byteTest{
			uint64(128-dead.low) * eachByte, uint64(127-dead.high) * eachByte,
			uint64(dead.low - live.low), uint64(dead.high - live.high),
		})
	}
	return tests
}

// byteCounters makes counters for a rule that fitsBytes.
func byteCounters(r rule) func(*board, image.Rectangle) rowCounter {
	const margin = 16 // columns on the left of the area: more than twice the distance
	d, tests, bornOfNothing := r.distance, byteTests(r), r.birth.has(0)
	families, gained, lost := rims(r)
	var spread [256]uint64 // eight cells, each in a byte of its own
	for cells := range spread {
		spread[cells] = spread[cells>>1]<<8 | uint64(cells&1)
	}

	return func(b *board, area image.Rectangle) rowCounter {
		left, lines := area.Min.X-margin, newLineSums[byte](families, area, d)
		length := ceilDiv(area.Dx()+2*margin, 64) * 64

		// The rows within the distance, a byte to a cell, with room to be read askew.
		const ringRows = 16
		ring, stride := make([]byte, ringRows*(length+128)), length+128
		bytesAt := func(x, y int) []byte { return ring[y&(ringRows-1)*stride+margin+x-left:] }
		source := newStrip(b, r.edges == torus, area.Min.X-d, area.Max.X+d)
		// Rows above those that the area needs stay empty, so the sums can start at 0.
		moveDown := func(y int) {
			row := bytesAt(left, y+d)
			clear(row[:length])
			source.eachWord(y+d, func(x int, cells uint64) {
				to := (*[64]byte)(row[x-left:])
				putFour(to, 0, spread[byte(cells)], spread[byte(cells>>8)], spread[byte(cells>>16)], spread[byte(cells>>24)])
				putFour(to, 4, spread[byte(cells>>32)], spread[byte(cells>>40)], spread[byte(cells>>48)], spread[cells>>56])
			})
			for i, l := range lines {
				addAndDrop(lines[i].from(left, y)[:length], bytesAt(left+l.lean*l.bottom, y+l.bottom), bytesAt(left+l.lean*(l.top-1), y+l.top-1))
			}
		}
		for y := area.Min.Y - 2*d; y < area.Min.Y; y++ {
			moveDown(y)
		}

		totals := make([][8]uint64, ceilDiv(area.Dx(), 64)+1) // from a word to the left, where the total starts at 0
		return func(y int, cells []uint64) {
			moveDown(y)
			sums := func(r rim) []byte { return lines[r.family].from(area.Min.X-64+r.dx, y) }
			slide(totals, sums(gained[0]), sums(gained[1]), sums(lost[0]), sums(lost[1]))
			alive := bytesAt(area.Min.X, y)
			for i := range cells {
				cells[i] = 0
				if t := &totals[i+1]; t[0]|t[1]|t[2]|t[3]|t[4]|t[5]|t[6]|t[7] != 0 || bornOfNothing {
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

func addAndDrop(sums, entering, leaving []byte) {
	for x := 0; x < len(sums); x += 64 {
		s, e, l := (*[64]byte)(sums[x:x+64]), (*[64]byte)(entering[x:x+64]), (*[64]byte)(leaving[x:x+64])
		sum := func(i int) uint64 { return eightAt(s, i) + eightAt(e, i) - eightAt(l, i) }
		putFour(s, 0, sum(0), sum(1), sum(2), sum(3))
		putFour(s, 4, sum(4), sum(5), sum(6), sum(7))
	}
}

// slide moves a neighborhood along a row, and writes down its totals.
func slide(totals [][8]uint64, gainA, gainB, lossA, lossB []byte) {
	var last uint64
	for n := range totals {
		x, to := 64*n, &totals[n]
		a, b, c, d := (*[64]byte)(gainA[x:x+64]), (*[64]byte)(gainB[x:x+64]), (*[64]byte)(lossA[x:x+64]), (*[64]byte)(lossB[x:x+64])
		next := func(i int) uint64 {
			// The product adds each byte to all those above it. A loss may borrow
			// from the next byte, but that evens out, as no total is below 0.
			last = (last>>56 + eightAt(a, i) + eightAt(b, i) - eightAt(c, i) - eightAt(d, i)) * eachByte
			return last
		}
		to[0], to[1], to[2], to[3] = next(0), next(1), next(2), next(3)
		to[4], to[5], to[6], to[7] = next(4), next(5), next(6), next(7)
	}
}

// passed returns a bit for each of 64 cells: whether its total is in its span.
func (t *byteTest) passed(totals *[8]uint64, alive *[64]byte) uint64 {
	const gather = 0x0002040810204081 // a product with it has the eight top bits in its top byte
	eight := func(i int) uint64 {
		live, total := eightAt(alive, i), totals[i]
		return ((total + t.low + live*t.lowLive) ^ (total + t.past + live*t.pastLive)) & topBits * gather >> 56 << (8 * i)
	}
	return eight(0) | eight(1) | eight(2) | eight(3) | eight(4) | eight(5) | eight(6) | eight(7)
}

func seedOf(at place) uint64 { return mix(uint64(at.x)<<32^uint64(uint32(at.y))^root2, golden) | 1 }

func hashOf(b *board) (hash uint64) {
	for at, p := range b.patches {
		hash += p.replace(p, 0, bands-1, seedOf(at), new([bands]uint64), new([bands]uint64))
	}
	return hash
}

func (g *engine) hash() uint64 { return g.hashes[g.played&1] }

func (g *engine) fork() stepper {
	var colorB *board
	if g.rule.twoColors {
		colorB = g.colorB().clone()
	}
	return newEngine(g.board().clone(), colorB, g.rule)
}
