package main

// The engine: life.go's generation, fast. It saves time in three ways. Its
// kernels, in step_kernels.go, work on many cells at once. Areas in which nothing
// happens sleep. And a large step is shared between the cores.

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// maxPatches bounds the memory that the endless plane takes.
const maxPatches = 100_000

var (
	errTooFar  = errors.New("the live cells reach more than 1,000,000,000 cells from the middle of the plane")
	errTooMany = errors.New("the live cells reach into more than 100,000 blocks of 64x64")
)

// An engine holds the cells of a large or long game, and takes them from one generation to the next.
//
// It writes each step over the one two steps ago. If nothing near a row differs
// from two steps ago, the row will come out as it did then, and that is already
// in place. So empty space, still lifes and blinkers sleep, and cost nothing
// until a change nearby wakes them.
type engine struct {
	rule   rule
	played int64    // how many steps have been taken
	layers []*board // There are two of these, or four with two colors.

	// A rule at distance 1 has a near kernel, and any other a far one.
	near  *nearKernel
	votes *nearKernel // With two colors, this finds the cells that have two or three B neighbors.
	far   farKernel

	sectorAt map[place]*sector
	sectors  []*sector // the same sectors, as a list
	awake    []*sector // The next step must compute these.
	woken    []*sector // becomes awake, once it is complete
	allAwake bool      // The next step computes every row, whatever the sectors say.

	// Two empty sectors stand in for missing neighbors.
	unmade *sector // No cell has come near this place yet.
	wall   *sector // beyond a dead edge

	// These matter only on the endless plane.
	freeAt   int   // With this many sectors, it is time to free the empty ones.
	outgrown error // why there is no room for another step

	everMade image.Rectangle // around all the sectors that there have been

	workers []*worker // There is one for each core that has helped.
	jobs    atomic.Pointer[jobList]

	mostCores int // No step is shared between more.
	trial     sharingTrial

	// Populations and hashes are kept up only once they have been asked for.
	counting, hashing bool
	totals            [layerCount]int // the populations of the layers
	hashes            [2]uint64       // of the latest even and odd step, colors included
}

// A layer is one of the boards that an engine keeps.
type layer uint

const (
	liveEven   layer = iota // the live cells at the latest even step
	liveOdd                 // and at the latest odd one
	colorBEven              // those of them that have the color B
	colorBOdd
	layerCount
)

// otherStep is the layer with the same kind of cells, one step earlier or later.
func (l layer) otherStep() layer { return l ^ 1 }

// colorB is the layer with the B cells among those of a live layer.
func (l layer) colorB() layer { return l + colorBEven }

// live is the layer with all the live cells of the same step.
func (l layer) live() layer { return l % colorBEven }

func (l layer) isColorB() bool { return l >= colorBEven }

// current is the layer of the live cells at the latest step.
func (e *engine) current() layer { return layer(e.played & 1) }

// A sector is all that an engine keeps for one place.
type sector struct {
	// What its neighbors need comes first, in one line of the processor's cache.
	patches       [layerCount]*patch
	dirty         uint64 // a bit for each row that the next step must compute
	columns, rows uint8  // how many are on the board, which is 64 except at its far edges
	atOddEdge     bool   // It lies on a twisted edge, or at the end of the plane.
	at            place

	seed    uint64                  // The keys of its hashes start from this.
	around  [directionCount]*sector // its neighbors, and itself
	changed change                  // what the latest step did
	hashes  [layerCount]bandWords   // Each band of each patch has one.
}

// patch returns one layer of a sector. The remainder spares a bounds check.
func (s *sector) patch(l layer) *patch { return s.patches[l%layerCount] }

func (s *sector) lastRow() int { return inPatch(int(s.rows) - 1) }

func (s *sector) lastColumn() int { return inPatch(int(s.columns) - 1) }

// A direction leads to one of the nine places around a sector, numbered in reading order.
// A corner is written as a sum, such as west+up.
type direction int

const (
	west, itself, east direction = 3, 4, 5
	up, down           direction = -3, 3
	directionCount               = 9
)

func (d direction) opposite() direction { return directionCount - 1 - d }

func (d direction) offset() (dx, dy int) { return int(d%3) - 1, int(d/3) - 1 }

// A change says where a sector differs from two steps ago.
type change struct {
	rows, columns uint64 // a bit for each row, and each column, that may differ
	west, east    uint64 // one for each row that may differ in its first, or last, column
}

func (c change) with(d change) change {
	return change{
		rows:    c.rows | d.rows,
		columns: c.columns | d.columns,
		west:    c.west | d.west,
		east:    c.east | d.east,
	}
}

// newEngine starts from the live cells and, with two colors, those of them that
// are B (or nil). It takes both boards over.
func newEngine(live, colorB *board, r rule) *engine {
	empty := func() *board { return newBoard(live.width, live.height) }
	e := &engine{
		rule:     r,
		layers:   []*board{live, empty()},
		sectorAt: make(map[place]*sector, len(live.patches)),
		unmade:   newStandIn(),
		wall:     newStandIn(),
	}
	if r.twoColors {
		e.layers = append(e.layers, cmp.Or(colorB, empty()), empty())
		twoOrThree := counts{{low: 2, high: 3}}
		e.votes = newNearKernel(rule{survive: twoOrThree, birth: twoOrThree, distance: 1, edges: r.edges})
	}
	if r.distance == 1 {
		e.near = newNearKernel(r)
	} else {
		e.far = newFarKernel(r)
	}
	e.makeFirstSectors()
	return e
}

// newStandIn returns an empty sector that is never computed. It passes for
// awake already, so that waking it does not put it on the list.
func newStandIn() *sector {
	empty := new(patch)
	return &sector{
		patches: [layerCount]*patch{empty, empty, empty, empty},
		columns: patchSide,
		rows:    patchSide,
		dirty:   1,
	}
}

func (e *engine) makeFirstSectors() {
	places := e.board().places()
	if e.rule.birth.has(0) { // Then no space stays empty.
		places = placesIn(e.board().area())
	}
	// Patches that lie side by side in memory are fetched before they are needed.
	for _, b := range e.layers[liveOdd:] {
		adjacent := make([]patch, len(places))
		for i, at := range places {
			b.patches[at] = cmp.Or(b.patches[at], &adjacent[i])
		}
	}
	for _, at := range places {
		s := e.newSector(at)
		s.changed = e.firstChange(s)
	}
	e.wakeAroundChanges(e.sectors)
}

// firstChange is where a sector's step 0 differs from the empty boards before it.
func (e *engine) firstChange(s *sector) change {
	var c change
	c.rows, c.columns = s.patch(liveEven).extent()
	if e.rule.birth.has(0) {
		c.rows = lowBits(int(s.rows))
		c.columns = lowBits(int(s.columns))
	}
	if c.columns&westmost != 0 {
		c.west = c.rows
	}
	if c.columns>>s.lastColumn() != 0 {
		c.east = c.rows
	}
	return c
}

// board returns the live cells, which still belong to the engine: later steps overwrite them.
func (e *engine) board() *board { return e.layers[e.current()] }

// colorB returns those of them that have Immigration's second color, or nil under any other rule.
func (e *engine) colorB() *board {
	if !e.rule.twoColors {
		return nil
	}
	return e.layers[e.current().colorB()]
}

func (e *engine) population() (live, colorB int) {
	if !e.counting {
		e.counting = true
		for l, b := range e.layers {
			e.totals[l] = b.population()
		}
	}
	return e.totals[e.current()], e.totals[e.current().colorB()]
}

func (e *engine) hash() uint64 {
	if !e.hashing {
		e.hashing = true
		for _, s := range e.sectors {
			for l := range layer(len(e.layers)) {
				e.hashes[l.live()] += s.firstHash(l)
			}
		}
	}
	return e.hashes[e.current()]
}

// fork returns an engine that goes on from the same cells, and shares nothing with this one.
func (e *engine) fork() *engine {
	var colorB *board
	if e.rule.twoColors {
		colorB = e.colorB().clone()
	}
	return newEngine(e.board().clone(), colorB, e.rule)
}

// advance fails, and changes nothing, only if the endless plane has no room for another step.
func (e *engine) advance() error {
	if e.outgrown != nil {
		return e.outgrown
	}
	e.played++
	e.stepAwakeSectors()
	changedSectors := e.collectTallies()
	if e.played == 1 {
		// There is no step before 0 to compare step 1 with, so all around step 0 stays awake.
		for _, s := range e.awake {
			s.changed = s.changed.with(e.firstChange(s))
		}
	}
	e.allAwake = e.isBusy(changedSectors)
	if e.allAwake {
		e.awake = append(e.awake[:0], e.sectors...)
	} else {
		e.wakeAroundChanges(e.awake)
	}
	return nil
}

// playOn takes some steps, and reports whether it could.
func (e *engine) playOn(ctx context.Context, steps int64) bool {
	for range steps {
		if ctx.Err() != nil || e.advance() != nil {
			return false
		}
	}
	return true
}

// A leg is enough steps for a glider to leave what an engine has explored, which
// is at most a patch beyond the live cells.
const legSteps = 512

// outrunRepeats returns a fork that has taken some steps without the cost of hashes, if it can show that none
// of them repeats an earlier board. Otherwise it returns nil. Once ctx has ended, it returns the fork as it is.
//
// After a repeat, every board is an old one. So if a later board has a live cell where none has
// ever been, there has been no repeat. On the endless plane, gliders soon see to that.
func (e *engine) outrunRepeats(ctx context.Context, steps int64, report func(taken int64)) *engine {
	runner := e.fork()
	explored := func() image.Rectangle { return runner.everMade.Union(e.everMade) }
	for runner.played < steps {
		exploredBefore := explored()
		// A fork counts its sectors at other moments, so it may run out of room where e would not.
		hasRoom := runner.playOn(ctx, min(legSteps, steps-runner.played))
		if ctx.Err() != nil {
			return runner
		}
		hasStalled := runner.played < steps && runner.board().bounds().In(exploredBefore)
		if !hasRoom || hasStalled {
			return nil
		}
		report(runner.played)
	}

	// Only a leg that starts at the last step speaks for all the steps up to it.
	scout := runner.fork()
	scout.playOn(ctx, legSteps)
	if ctx.Err() == nil && scout.board().bounds().In(explored()) {
		return nil
	}
	return runner
}

// isBusy reports whether so much has changed that it is quicker to wake
// everything than to look for the exceptions. No sector may be missing then.
func (e *engine) isBusy(changedSectors int) bool {
	if changedSectors <= max(len(e.sectors)/2, sectorsPerCore) || e.rule.edges == noEdges {
		return false
	}
	across, down := e.sizeInPlaces()
	return len(e.sectors) == across*down
}

func (e *engine) sizeInPlaces() (across, down int) {
	b := e.board()
	return ceilDiv(b.width, patchSide), ceilDiv(b.height, patchSide)
}

// Sharing a step between the cores.

const (
	// With fewer awake sectors for each core, sharing costs more than it saves.
	sectorsPerCore = 16

	// A step is split into many small jobs, so that one slow core holds nobody up.
	jobsPerCore   = 16
	sectorsPerJob = 12

	// Waking a core that has gone to sleep can take longer than a whole step. So a
	// helper keeps looking this long for the next step, and the main core for the
	// helpers' last jobs, before either gives its core up.
	spinTime = 200 * time.Microsecond
)

// A sharingTrial finds out whether sharing pays, which it does not while other programs
// need the cores. Some steps are shared, and then a few are taken alone to compare.
// If sharing was slower, it rests before the next trial. One such result may
// be chance, so the first rest is short, and those that follow it are ever longer.
type sharingTrial struct {
	shared, alone timing
	failures      int // So many trials have failed since one paid.
}

// A timing is what some steps took.
type timing struct {
	steps, sectors int
	took           time.Duration
}

func (t *timing) add(step timing) {
	t.steps += step.steps
	t.sectors += step.sectors
	t.took += step.took
}

func (t timing) perSector() float64 { return float64(t.took) / float64(t.sectors) }

// isSharing is true for long enough to notice if the system takes a core away now and then.
func (t *sharingTrial) isSharing() bool {
	const fewestSteps, leastTime = 64, 15 * time.Millisecond
	return t.shared.steps < fewestSteps || t.shared.took < leastTime
}

// record takes the time of a step that was large enough to share.
func (t *sharingTrial) record(step timing) {
	const (
		stepToCompare = 2   // The one before it has to fetch its sectors from the other cores.
		leastGain     = 0.9 // under 1, since a single step is seldom interrupted and so looks quick
	)
	trialsToARest := [...]time.Duration{1, 4, 20}
	if t.isSharing() {
		t.shared.add(step)
		return
	}
	t.alone.add(step)
	rest := t.shared.took * trialsToARest[min(t.failures, len(trialsToARest)-1)]
	switch {
	case t.alone.steps == stepToCompare && step.perSector() > leastGain*t.shared.perSector():
		*t = sharingTrial{}
	case t.alone.took > rest:
		*t = sharingTrial{failures: t.failures + 1}
	}
}

// A worker is what one core needs for its share of a step.
type worker struct {
	scratch scratch
	tally   tally
	helping atomic.Bool // A goroutine of its own is running it.
}

// A tally is what some sectors have added to the engine's totals in one step.
type tally struct {
	changedSectors int
	hash           uint64
	live, colorB   int
}

// collectTallies adds up the workers' tallies, and returns how many sectors changed.
func (e *engine) collectTallies() (changedSectors int) {
	now := e.current()
	for _, w := range e.workers {
		changedSectors += w.tally.changedSectors
		e.hashes[now] += w.tally.hash
		e.totals[now] += w.tally.live
		e.totals[now.colorB()] += w.tally.colorB
		w.tally = tally{}
	}
	return changedSectors
}

// stepAwakeSectors shares the work if there is enough of it, and sharing pays.
func (e *engine) stepAwakeSectors() {
	cores := len(e.awake) / sectorsPerCore
	if cores < 2 {
		e.stepOn(1)
		return
	}
	if e.mostCores == 0 {
		e.mostCores = min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	}
	if !e.trial.isSharing() {
		cores = 1
	}
	began := time.Now()
	e.stepOn(min(cores, e.mostCores))
	e.trial.record(timing{steps: 1, sectors: len(e.awake), took: time.Since(began)})
}

func (e *engine) stepOn(cores int) {
	for len(e.workers) < cores {
		e.workers = append(e.workers, new(worker))
	}
	if cores == 1 && e.near != nil {
		e.stepNear(e.awake, e.workers[0])
		return
	}
	jobs := e.splitStep(cores)
	if cores > 1 {
		e.jobs.Store(jobs)
	}
	for core := 1; core < cores; core++ {
		if w := e.workers[core]; !w.helping.Swap(true) {
			go e.help(w, core, cores)
		}
	}
	jobs.work(e.workers[0], 0, cores)
	jobs.wait()
}

// A jobList is one step, in parts that any core may do.
type jobList struct {
	taken []atomic.Bool
	done  atomic.Int64
	all   sync.WaitGroup // counts the same jobs down, for a core that has tired of looking
	do    func(w *worker, job int)
}

func newJobList(jobs int, do func(w *worker, job int)) *jobList {
	l := &jobList{taken: make([]atomic.Bool, jobs), do: do}
	l.all.Add(jobs)
	return l
}

func (e *engine) splitStep(cores int) *jobList {
	awake := e.awake
	if e.near == nil {
		boxes := boxesAround(awake, ceilDiv(len(awake), cores))
		return newJobList(len(boxes), func(w *worker, job int) {
			e.stepFar(boxes[job], &w.tally)
		})
	}
	jobs := min(len(awake)/sectorsPerJob, jobsPerCore*cores)
	return newJobList(jobs, func(w *worker, job int) {
		first := len(awake) * job / jobs
		end := len(awake) * (job + 1) / jobs
		e.stepNear(awake[first:end], w)
	})
}

// work does the jobs that nobody has taken. Each core starts at its own part of
// the list, and so finds most of its sectors still in its cache. Two cores work
// towards each other, so that only the jobs where they meet ever change hands.
func (l *jobList) work(w *worker, core, cores int) {
	jobs := len(l.taken)
	start := jobs * core / cores
	stride := 1
	if core%2 == 1 {
		start = jobs*(core+1)/cores - 1
		stride = -1
	}
	done := 0
	for n := range jobs {
		job := wrapped(start+n*stride, jobs)
		// Looking first is much cheaper than swapping.
		if !l.taken[job].Load() && !l.taken[job].Swap(true) {
			l.do(w, job)
			done++
		}
	}
	if done > 0 {
		l.all.Add(-done)
		l.done.Add(int64(done))
	}
}

// wait returns once every job is done.
func (l *jobList) wait() {
	for began := time.Now(); int(l.done.Load()) < len(l.taken); {
		if time.Since(began) > spinTime {
			l.all.Wait()
			return
		}
	}
}

// help works on each step as it comes, until none has come for a moment.
func (e *engine) help(w *worker, core, cores int) {
	defer w.helping.Store(false)
	var finished *jobList
	idleSince := time.Now()
	for time.Since(idleSince) < spinTime {
		if jobs := e.jobs.Load(); jobs != finished {
			jobs.work(w, core, cores)
			finished = jobs
			idleSince = time.Now()
		}
	}
}

// Stepping sectors at distance 1.

// stepNear computes the awake rows of some sectors.
func (e *engine) stepNear(sectors []*sector, w *worker) {
	now := e.current()
	for _, s := range sectors {
		top := 0
		bottom := int(s.rows)
		if !e.allAwake {
			top = bits.TrailingZeros64(s.dirty)
			bottom = min(bottom, bits.Len64(s.dirty))
		}
		if e.rule.twoColors {
			s.finish(e.stepColors(s, top, bottom, w), &w.tally)
			continue
		}
		e.compute(e.near, s, now.otherStep(), top, bottom, &w.scratch)
		s.finish(e.store(s, now, &w.scratch.fresh, top, bottom, &w.tally), &w.tally)
	}
}

// stepColors steps the live cells, and those of them that are B. A survivor
// keeps its color, and a newborn is B if two or three of its three parents are.
func (e *engine) stepColors(s *sector, top, bottom int, w *worker) change {
	now := e.current()
	before := now.otherStep()
	e.compute(e.votes, s, before.colorB(), top, bottom, &w.scratch)
	votedB := w.scratch.fresh
	e.compute(e.near, s, before, top, bottom, &w.scratch)
	live := &w.scratch.fresh

	colorB := *s.patch(now.colorB())
	for y := top; y < bottom; y++ {
		wasAlive := s.patch(before)[y]
		wasB := s.patch(before.colorB())[y]
		colorB[y] = live[y] & (wasB | votedB[y]&^wasAlive)
	}
	liveChange := e.store(s, now, live, top, bottom, &w.tally)
	colorChange := e.store(s, now.colorB(), &colorB, top, bottom, &w.tally)
	return liveChange.with(colorChange)
}

// compute puts in room.fresh what follows one layer of a sector, from the top
// row up to but not including the bottom one.
func (e *engine) compute(k *nearKernel, s *sector, from layer, top, bottom int, room *scratch) {
	// A hash takes whole bands, so the other rows of the first and last band must be there too.
	if e.hashing && (top|bottom)%bandRows != 0 {
		overwritten := s.patch(from.otherStep())
		first := uint(top) / bandRows
		last := uint(bottom-1) / bandRows
		room.fresh.copyBand(overwritten, first)
		if last != first {
			room.fresh.copyBand(overwritten, last)
		}
	}

	room.west = s.around[west].patch(from)
	room.middle = s.patch(from)
	room.east = s.around[east].patch(from)
	if top > 0 {
		room.above = room.wideRow(top - 1)
	} else {
		room.above = s.wideRow(up, from, s.around[itself+up].lastRow())
	}
	if bottom < int(s.rows) {
		room.below = room.wideRow(bottom)
	} else {
		room.below = s.wideRow(down, from, 0)
	}
	westColumns := s.around[west].columns
	if s.atOddEdge && e.rule.edges.twisted() {
		e.closeTwistedSeams(s, from, top, bottom, room)
	} else if min(s.columns, westColumns) < patchSide && e.rule.edges.joined() {
		room.closeSeam(westColumns, s.columns, top, bottom)
	}

	if k.conway {
		room.conway(uint(top), uint(bottom))
	} else {
		room.anyRule(k, uint(top), uint(bottom))
	}

	if s.columns < patchSide { // Nothing lives beyond the edge.
		onBoard := lowBits(int(s.columns))
		for y := top; y < bottom; y++ {
			room.fresh[inPatch(y)] &= onBoard
		}
	}
}

// wideRow returns row y of the three sectors that are up from s, or down.
func (s *sector) wideRow(vertical direction, l layer, y int) wideRow {
	return wideRow{
		west:   s.around[west+vertical].patch(l)[inPatch(y)],
		middle: s.around[itself+vertical].patch(l)[inPatch(y)],
		east:   s.around[east+vertical].patch(l)[inPatch(y)],
	}
}

// closeTwistedSeams puts around a sector what lies beyond twisted edges, in place of what would on a torus.
func (e *engine) closeTwistedSeams(s *sector, from layer, top, bottom int, room *scratch) {
	b := e.layers[from]
	area := s.at.area()
	sidesAreMirrored := e.rule.edges != klein
	westColumns := patchSide
	if area.Min.X == 0 {
		westColumns = inPatch(b.width-1) + 1
		if sidesAreMirrored {
			room.west = room.mirroredWest.upsideDown(b, b.width-1, area.Min.Y+top, area.Min.Y+bottom)
		}
	}
	if area.Max.X >= b.width && sidesAreMirrored {
		room.east = room.mirroredEast.upsideDown(b, 0, area.Min.Y+top, area.Min.Y+bottom)
	}
	room.closeSeam(uint8(westColumns), s.columns, top, bottom)
	room.above = e.twistedRow(s, from, top-1)
	room.below = e.twistedRow(s, from, bottom)
}

// upsideDown fills in p's rows from top up to bottom with the words that hold
// column x of a board, if that board is turned upside down. It returns p.
func (p *patch) upsideDown(b *board, x, top, bottom int) *patch {
	var source *patch
	for y := top; y < bottom; y++ {
		row := b.height - 1 - y
		if entersAPatch := y == top || inPatch(row) == patchSide-1; entersAPatch {
			source = b.patches[placeOf(x, row)]
		}
		p[inPatch(y)] = 0
		if source != nil {
			p[inPatch(y)] = source[inPatch(row)]
		}
	}
	return p
}

// twistedRow returns row y of a sector as closeSeam would, with the cell on each side
// of it. The row may be beyond the top or the bottom of a twisted board.
func (e *engine) twistedRow(s *sector, from layer, y int) wideRow {
	b := e.layers[from]
	left := s.at.corner().X
	y += s.at.corner().Y
	cellAt := func(x int) uint64 { return uint64(bit(b.alive(e.rule.edges.locate(b, x, y)))) }
	r := wideRow{west: cellAt(left-1) << (patchSide - 1), east: cellAt(left + int(s.columns))}

	column, row := e.rule.edges.locate(b, left, y)
	if isMirrored := row != y && e.rule.edges != sidewaysKlein; isMirrored {
		r.middle = bits.Reverse64(b.wordFrom(column-(patchSide-1), row))
	} else {
		r.middle = b.wordAt(left, row)
	}
	r.middle |= r.east << 1 << s.lastColumn()
	return r
}

// Stepping sectors at a greater distance.

// boxesAround covers sectors with boxes of places, because a far kernel cannot
// jump from one sector to another. It halves a box until two thirds of it are
// sectors, and those are about one core's share. The sectors change their order.
func boxesAround(sectors []*sector, share int) []image.Rectangle {
	if len(sectors) == 0 {
		return nil
	}
	var box image.Rectangle
	for _, s := range sectors {
		x, y := int(s.at.x), int(s.at.y)
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	dense := int64(box.Dx())*int64(box.Dy()) <= int64(len(sectors))*3/2
	smallEnough := len(sectors) <= share*3/2 || box.Dy() == 1
	if dense && smallEnough {
		return []image.Rectangle{box}
	}

	// A kernel runs best along long rows, so a dense box is only cut across.
	firstHalf := box
	if dense || box.Dy() >= box.Dx() {
		firstHalf.Max.Y -= box.Dy() / 2
	} else {
		firstHalf.Max.X -= box.Dx() / 2
	}
	inFirst := 0
	for i, s := range sectors {
		if image.Pt(int(s.at.x), int(s.at.y)).In(firstHalf) {
			sectors[i], sectors[inFirst] = sectors[inFirst], sectors[i]
			inFirst++
		}
	}
	return append(boxesAround(sectors[:inFirst], share), boxesAround(sectors[inFirst:], share)...)
}

// stepFar computes the sectors in a box of places, one row of them at a time.
func (e *engine) stepFar(box image.Rectangle, total *tally) {
	now := e.current()
	before := now.otherStep()
	area := image.Rectangle{Min: box.Min.Mul(patchSide), Max: box.Max.Mul(patchSide)}
	if e.rule.edges != noEdges {
		area = area.Intersect(e.board().area())
	}
	stepRow := e.far(e.layers[before], area)

	abreast := make([]*sector, box.Dx())
	fresh := make([]patch, box.Dx())
	row := make([]uint64, box.Dx())
	lastWord := len(row) - 1
	onBoard := lowBits(area.Dx() - lastWord*patchSide)
	for top := area.Min.Y; top < area.Max.Y; top += patchSide {
		for i := range abreast {
			abreast[i] = cmp.Or(e.sectorAt[placeOf(area.Min.X+i*patchSide, top)], e.unmade)
		}
		rows := min(patchSide, area.Max.Y-top)
		for y := range rows {
			for i, s := range abreast {
				row[i] = s.patch(before)[y]
			}
			stepRow(top+y, row)
			row[lastWord] &= onBoard
			for i, cells := range row {
				fresh[i][y] = cells
			}
		}
		for i, s := range abreast {
			awake := e.allAwake || s.dirty != 0
			if awake && s != e.unmade {
				clear(fresh[i][rows:])
				s.finish(e.store(s, now, &fresh[i], 0, rows, total), total)
			}
		}
	}
}

// Storing what a kernel has computed, and hashing it on the way.

// A patch is compared and hashed in bands of rows. With fewer rows to a band a
// busy board is slower, and with more a lone glider is.
const (
	bandRows  = 8
	bandCount = patchSide / bandRows
)

type band [bandRows]uint64

// bandWords has a word for each band of a patch.
type bandWords [bandCount]uint64

func (p *patch) band(i uint) *band { return (*band)(p[i%bandCount*bandRows:]) }

func (p *patch) copyBand(from *patch, i uint) {
	rows := *from.band(i) // By way of a variable, the copy needs no call.
	*p.band(i) = rows
}

// westmost is the bit of a row's first column.
const westmost = 1

// store puts some fresh rows in place in one layer of a sector, and returns what
// changed. While hashing, the other fresh rows in their bands must be as the sector has them.
func (e *engine) store(s *sector, l layer, fresh *patch, top, bottom int, total *tally) change {
	old := s.patch(l)
	_, _ = old[0], fresh[0] // takes the nil checks out of the loops

	// Find the first row that differs, and the last.
	first := uint(top)
	end := min(uint(bottom), patchSide)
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

	if e.counting {
		gain := liveIn(fresh[first:last+1]) - liveIn(old[first:last+1])
		if l.isColorB() {
			total.colorB += gain
		} else {
			total.live += gain
		}
	}
	eastmost := uint64(1) << s.lastColumn()
	if !e.hashing {
		return old.replaceRows(fresh, first, last, eastmost)
	}
	var columns bandWords
	total.hash += old.replaceBands(fresh, first/bandRows, last/bandRows, s.key(l), &s.hashes[l%layerCount], &columns)

	c := change{rows: 2<<last - 1<<first}
	c.columns = columns[0] | columns[1] | columns[2] | columns[3] | columns[4] | columns[5] | columns[6] | columns[7]
	if c.columns&(westmost|eastmost) != 0 {
		c.west = c.rows & rowsWith(westmost, &columns)
		c.east = c.rows & rowsWith(eastmost, &columns)
	}
	return c
}

// replaceRows copies the rows from first to last into p, and returns what changed.
func (p *patch) replaceRows(with *patch, first, last uint, eastmost uint64) change {
	_, _ = p[0], with[0] // takes the nil checks out of the loop
	c := change{rows: 2<<last - 1<<first}
	sides := westmost | eastmost
	end := min(last+1, patchSide)
	for y := first; y < end; y++ {
		changed := p[y] ^ with[y]
		p[y] = with[y]
		c.columns |= changed
		if changed&sides != 0 {
			c.west |= (changed & westmost) << y
			c.east |= uint64(bit(changed&eastmost != 0)) << y
		}
	}
	return c
}

// rowsWith returns the rows of the bands in which a column has changed.
func rowsWith(column uint64, changedColumns *bandWords) uint64 {
	const wholeBand = 1<<bandRows - 1
	var rows uint64
	for i := bandCount - 1; i >= 0; i-- {
		rows <<= bandRows
		if changedColumns[i]&column != 0 {
			rows |= wholeBand
		}
	}
	return rows
}

// finish ends a sector's step.
func (s *sector) finish(c change, total *tally) {
	s.dirty = 0
	s.changed = c
	if c.rows != 0 {
		total.changedSectors++
	}
}

// replaceBands copies the bands from first to last into p. For each it notes its
// hash and the columns that changed, and it returns what the hashes have gained.
//
// A board's hash is what all its bands have gained since they were empty, so empty
// sectors can come and go. Each band has a key of its own.
func (p *patch) replaceBands(with *patch, first, last uint, key uint64, hashes, changed *bandWords) (gain uint64) {
	_, _ = p[0], with[0] // takes the nil checks out of the loop
	_, _ = hashes[0], changed[0]
	for i := first; i <= last && i < bandCount; i++ {
		old, fresh := p.band(i), with.band(i)
		bandKey := key + uint64(i)*keyStep
		var columns uint64
		hash := uint64(rootOfTwo)
		twoRows := func(y int) {
			upper, lower := fresh[y], fresh[y+1]
			columns |= (old[y] ^ upper) | (old[y+1] ^ lower)
			old[y], old[y+1] = upper, lower
			hash = mix(upper^bandKey, lower^hash)
		}
		// The compiler would not unroll a loop.
		twoRows(0)
		twoRows(2)
		twoRows(4)
		twoRows(6)
		gain += hash - hashes[i]
		hashes[i] = hash
		changed[i] = columns
	}
	return gain
}

// startHashes gives the bands of one layer of a new sector the hashes that they have when empty.
func (s *sector) startHashes(l layer) {
	var empty patch
	empty.replaceBands(&empty, 0, bandCount-1, s.key(l), &s.hashes[l], new(bandWords))
}

// firstHash hashes one layer of a sector for the first time, and returns what its cells add to their board's hash.
func (s *sector) firstHash(l layer) uint64 {
	s.startHashes(l)
	p := s.patch(l)
	return p.replaceBands(p, 0, bandCount-1, s.key(l), &s.hashes[l], new(bandWords))
}

// hashOf returns the hash that an engine would have for a board in one color.
func hashOf(b *board) uint64 {
	var hash uint64
	for at, p := range b.patches {
		s := sector{seed: seedOf(at)}
		s.patches[liveEven] = p
		hash += s.firstHash(liveEven)
	}
	return hash
}

// Keys are odd, and made from the digits of unrelated numbers.
const (
	goldenRatio = 0x9e3779b97f4a7c15
	rootOfTwo   = 0x6a09e667f3bcc909
	keyStep     = 0xbb67ae8584caa73a // from the root of three, and even
)

func hashOfPosition(x, y int32) uint64 {
	position := uint64(x)<<32 | uint64(uint32(y))
	return mix(mix(position^rootOfTwo, goldenRatio), rootOfTwo)
}

func seedOf(at place) uint64 { return hashOfPosition(at.x, at.y) | 1 }

// key is that of a layer's first band. Even and odd steps share their keys, so
// that their hashes can be compared.
func (s *sector) key(l layer) uint64 {
	bandsBefore := uint64(l/colorBEven) * bandCount
	return s.seed + bandsBefore*keyStep
}

// mix folds a product into one word. The high half is rotated first because, for a
// full row, it is the low half's opposite under every key, and they would cancel.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return bits.RotateLeft64(high, 29) ^ low
}

// Waking the sectors that the next step must compute.

// wakeAroundChanges lists as awake whatever is within the rule's distance of a
// change in the given sectors.
func (e *engine) wakeAroundChanges(sectors []*sector) {
	for _, s := range sectors {
		c := &s.changed
		if c.rows == 0 {
			continue
		}
		if e.near == nil || s.atOddEdge {
			e.wakeArea(s.at.box(c.rows, c.columns).Inset(-e.rule.distance))
			continue
		}
		e.wakeBeside(s, itself, c.rows)
		if c.west != 0 {
			e.wakeBeside(s, west, c.west)
		}
		if c.east != 0 {
			e.wakeBeside(s, east, c.east)
		}
	}
	e.awake, e.woken = e.woken, e.awake
	e.woken = e.woken[:0]
	if e.rule.edges == noEdges && e.isTimeToFree() {
		e.freeEmptySectors()
	}
}

// wakeBeside wakes some rows and those next to them, in s or on one side of it.
// The rows next to its first and last are in other sectors.
func (e *engine) wakeBeside(s *sector, d direction, rows uint64) {
	e.wake(e.neighbor(s, d), rows|rows<<1|rows>>1)
	if rows&1 != 0 {
		above := e.neighbor(s, d+up)
		e.wake(above, 1<<above.lastRow())
	}
	if rows>>s.lastRow() != 0 {
		e.wake(e.neighbor(s, d+down), 1)
	}
}

func (e *engine) wake(s *sector, rows uint64) {
	if s.dirty == 0 {
		e.woken = append(e.woken, s)
	}
	s.dirty |= rows
}

// wakeArea wakes any cells, which may lie beyond the edges.
func (e *engine) wakeArea(area image.Rectangle) {
	b := e.board()
	switch e.rule.edges {
	case deadEdges:
		area = area.Intersect(b.area())
	case noEdges:
		if !area.In(b.plane()) {
			e.outgrown = errTooFar
			return
		}
	case torus: // Once round is enough.
		area.Max.X = min(area.Max.X, area.Min.X+b.width)
		area.Max.Y = min(area.Max.Y, area.Min.Y+b.height)
	}
	if !e.rule.edges.joined() {
		e.wakeOnBoard(area)
		return
	}
	// Beyond joined edges lie copies of the board, some mirrored. Each has a part of the area.
	for top := area.Min.Y; top < area.Max.Y; {
		bottom := min(area.Max.Y, top-wrapped(top, b.height)+b.height)
		for left := area.Min.X; left < area.Max.X; {
			right := min(area.Max.X, left-wrapped(left, b.width)+b.width)
			x0, y0 := e.rule.edges.locate(b, left, top)
			x1, y1 := e.rule.edges.locate(b, right-1, bottom-1)
			e.wakeOnBoard(image.Rect(min(x0, x1), min(y0, y1), max(x0, x1)+1, max(y0, y1)+1))
			left = right
		}
		top = bottom
	}
}

// wakeOnBoard wakes cells that lie within the edges.
func (e *engine) wakeOnBoard(area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; {
		rows := min(area.Max.Y-y, patchSide-inPatch(y))
		for x := area.Min.X; x < area.Max.X; x += patchSide - inPatch(x) {
			e.wake(e.sectorFor(placeOf(x, y)), lowBits(rows)<<inPatch(y))
		}
		y += rows
	}
}

// Making and freeing sectors.

// neighbor returns the sector on one side of s, and makes it if need be.
func (e *engine) neighbor(s *sector, d direction) *sector {
	if n := s.around[d]; n != e.unmade {
		return n
	}
	return e.makeNeighbor(s, d)
}

// makeNeighbor is apart from neighbor, so that the compiler inlines that.
func (e *engine) makeNeighbor(s *sector, d direction) *sector {
	at, _ := e.placeBeside(s.at, d)
	return e.sectorFor(at)
}

// placeBeside returns the place on one side of another, as on a torus if the
// edges are joined. It returns false for one beyond a dead edge.
func (e *engine) placeBeside(at place, d direction) (place, bool) {
	dx, dy := d.offset()
	x := int(at.x) + dx
	y := int(at.y) + dy
	across, down := e.sizeInPlaces()
	if e.rule.edges.joined() {
		x = wrapped(x, across)
		y = wrapped(y, down)
	}
	onBoard := image.Pt(x, y).In(image.Rect(0, 0, across, down))
	return place{int32(x), int32(y)}, onBoard || e.rule.edges == noEdges
}

// sectorFor returns the sector at a place, and makes it if need be.
func (e *engine) sectorFor(at place) *sector {
	if s := e.sectorAt[at]; s != nil {
		return s
	}
	// The quarter above the limit is room for sectors that are about to be freed.
	if len(e.sectors) >= maxPatches*5/4 {
		e.outgrown = errTooMany
		return e.wall
	}
	return e.newSector(at)
}

func (e *engine) newSector(at place) *sector {
	s := &sector{at: at, seed: seedOf(at)}

	area := at.area()
	reach := area.Inset(-1)
	if b := e.board(); e.rule.edges == noEdges {
		s.atOddEdge = !reach.In(b.plane())
	} else {
		s.atOddEdge = e.rule.edges.twisted() && !reach.In(b.area())
		area = area.Intersect(b.area())
	}
	e.everMade = e.everMade.Union(area)
	s.columns = uint8(area.Dx())
	s.rows = uint8(area.Dy())

	for l, b := range e.layers {
		p := b.patches[at]
		if p == nil {
			p = new(patch)
		}
		s.patches[l] = p
		b.patches[at] = p
		if e.hashing {
			s.startHashes(layer(l))
		}
	}
	e.sectorAt[at] = s
	e.sectors = append(e.sectors, s)
	e.link(s)
	return s
}

// link tells a new sector and its neighbors of each other.
func (e *engine) link(s *sector) {
	for d := range direction(directionCount) {
		at, exists := e.placeBeside(s.at, d)
		n := e.sectorAt[at]
		switch {
		case !exists:
			s.around[d] = e.wall
		case n == nil:
			s.around[d] = e.unmade
		default:
			s.around[d] = n
			n.around[d.opposite()] = s
		}
	}
}

// isTimeToFree is seldom true, or the sectors beside a stream of gliders would
// be made again and again.
func (e *engine) isTimeToFree() bool {
	const stepsBetween = 256
	if len(e.sectors) < e.freeAt {
		return false
	}
	return e.played%stepsBetween == 0 || len(e.sectors) > maxPatches
}

// freeEmptySectors frees those that spaceships have left behind.
func (e *engine) freeEmptySectors() {
	e.sectors = slices.DeleteFunc(e.sectors, func(s *sector) bool {
		unused := s.dirty == 0 && s.patch(liveEven).isEmpty() && s.patch(liveOdd).isEmpty()
		if unused {
			e.free(s)
		}
		return unused
	})
	if len(e.sectors) > maxPatches {
		e.outgrown = errTooMany
	}
	// Look again once there are half as many more, or soon after the limit is passed.
	const fewest = 16
	e.freeAt = min(len(e.sectors)*3/2+fewest, maxPatches*9/8)
}

func (e *engine) free(s *sector) {
	for d, n := range s.around {
		n.around[direction(d).opposite()] = e.unmade
	}
	for _, b := range e.layers {
		delete(b.patches, s.at)
	}
	delete(e.sectorAt, s.at)
}
