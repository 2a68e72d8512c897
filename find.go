package main

// Searching random boards for still lifes and oscillators, and saying what a
// given pattern is.
//
// In a search, each board is played until it repeats. What is left is split into
// pieces, and each piece is played again, alone in open space. One that comes back
// there is an object, and the objects of all the boards are counted in a census.

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	defaultSearchSteps  = 10_000
	defaultPercentAlive = 35
)

// A search is what to try, and how hard.
type search struct {
	given  settings
	boards int64
	steps  int64 // A board that has not settled by this step is given up. It is -1 for the default.
	seed   uint64
}

// find runs a search and prints its objects. After Ctrl-C it prints those found so far.
func find(c *console, job search) error {
	s, err := searchSettings(job.given)
	if err != nil {
		return err
	}
	if job.steps < 0 {
		job.steps = defaultSearchSteps
	}
	noteOutOfReach(c, s.rule)

	found := &census{counts: map[object]int64{}}
	stopProgress := c.showProgress(time.Now(), func() string { return found.progress(job) })
	// A board in the middle of a slow step must not hold up Ctrl-C.
	interrupted := c.await(func() error { return found.take(c.ctx, s, job) })
	stopProgress()

	// After Ctrl-C such a board may still be running, and c.out takes no more text.
	found.Lock()
	defer found.Unlock()
	printErr := found.print(c.stdout, s.rule)
	if err := cmp.Or(interrupted, printErr); err != nil {
		return err
	}
	found.noteWhatIsMissing(c, job)
	return nil
}

// searchSettings fills in what the flags leave open, and refuses a rule that cannot be searched.
func searchSettings(given settings) (settings, error) {
	s := given.over(textbook())
	if !s.knows(tilesTopic) {
		cells := int64(s.width * s.height)
		s.tiles = int(cells * defaultPercentAlive / 100)
	}
	if err := s.check(); err != nil {
		return s, err
	}
	switch {
	case s.rule.birth.has(0):
		return s, errors.New("-find cannot search a rule with birth on 0: " +
			"open space does not stay empty, so no object stands alone in it")
	case s.rule.shape == hex:
		return s, errors.New("-find cannot search with hex neighbors: " +
			"it turns and mirrors objects as on a square grid")
	case s.rule.edges.twisted():
		return s, errors.New("-find cannot search with twisted edges, such as -edges klein: " +
			"they would mirror part of an object")
	}
	return s, nil
}

// Counting the objects.

// A census counts the objects on the boards searched so far. All cores add to
// it, so it must be locked while it is read or changed.
type census struct {
	sync.Mutex
	counts    map[object]int64
	boards    int64
	unsettled int64 // how many of the boards were given up
}

// take runs the boards on every core. Each board's start depends only on the
// seed and its own number, so the counts do not depend on which core ran it.
func (c *census) take(ctx context.Context, s settings, job search) error {
	known := &smallObjects{byShape: map[smallPattern]object{}}
	forEach(ctx, job.boards, func(number int64) {
		random := rand.New(rand.NewPCG(job.seed, uint64(number)))
		start := randomBoard(s.width, s.height, s.tiles, random)
		g := newEngineGame(start, nil, s.rule)
		var objects []object
		isSettled := playUntilStable(ctx, g, job.steps)
		if isSettled {
			objects = splitIntoObjects(g, known)
		}
		c.add(objects, isSettled)
	})
	return ctx.Err()
}

// playUntilStable plays g no further than lastStep, and reports whether it stabilized.
func playUntilStable(ctx context.Context, g *game, lastStep int64) bool {
	for !g.hasStabilized(ctx, maxPeriod) {
		if g.step >= lastStep {
			return false
		}
		if err := g.advance(ctx); err != nil {
			return false
		}
	}
	return true
}

func (c *census) add(objects []object, isSettled bool) {
	c.Lock()
	defer c.Unlock()
	c.boards++
	if !isSettled {
		c.unsettled++
	}
	for _, o := range objects {
		c.counts[o]++
	}
}

func (c *census) progress(job search) string {
	c.Lock()
	defer c.Unlock()
	return fmt.Sprintf("%d of %d boards, %d different objects", c.boards, job.boards, len(c.counts))
}

// print lists the objects, each with its drawing below. The caller holds the lock.
func (c *census) print(w io.Writer, r rule) error {
	out := bufio.NewWriter(w)
	names := builtinNames(r)
	printer := newPrinter(dotsStyle)
	for _, o := range c.mostFrequentFirst() {
		name := cmp.Or(names[o], "-")
		fmt.Fprintf(out, "%d %d %d %s %s\n", c.counts[o], o.period, o.population, name, o.rle)
		for _, line := range printer.lines(o.board(), nil) {
			out.WriteString("    " + line + "\n")
		}
	}
	return out.Flush() // This also reports any earlier write that failed.
}

func (c *census) mostFrequentFirst() []object {
	var objects []object
	for o := range c.counts {
		objects = append(objects, o)
	}
	slices.SortFunc(objects, func(a, b object) int {
		return cmp.Or(cmp.Compare(c.counts[b], c.counts[a]), cmp.Compare(a.rle, b.rle))
	})
	return objects
}

// noteWhatIsMissing says why the list is empty or leaves boards out. The caller holds the lock.
func (c *census) noteWhatIsMissing(to *console, job search) {
	switch {
	case c.unsettled == c.boards:
		to.note("none of the %d boards settled within %d steps; try another rule, a smaller -size or more -steps",
			c.boards, job.steps)
	case c.unsettled > 0:
		to.note("%d of %d boards did not settle within %d steps", c.unsettled, c.boards, job.steps)
	case len(c.counts) == 0:
		to.note("all %d boards settled, but left nothing that repeats by itself in open space", c.boards)
	}
}

// builtinNames names the built-in patterns that are objects under r.
func builtinNames(r rule) map[object]string {
	const longestPeriod = 30 // twice that of any of them in Conway's rule
	names := map[object]string{}
	for _, b := range builtins() {
		cells := boardOfText(b.text).liveCells()
		o, ok := runAlone(cells, boundsOf(cells), r, longestPeriod)
		if ok && names[o] == "" {
			names[o] = b.name
		}
	}
	return names
}

// Splitting a board.

// A piece is some connected cells, each of which is alive in one phase or
// another. On a torus their columns and rows run on past the edges, so that an
// edge does not cut the piece in two.
type piece []image.Point

// A splitter takes apart one board that has stabilized.
type splitter struct {
	board  *board
	rule   rule
	period int
	known  *smallObjects
	kept   []keptPiece

	// retryWithNearbyObjects fills these in.
	owned *board              // the cells of the kept pieces. A board is quicker to search than the map.
	owner map[image.Point]int // for each of those, the index of its piece
}

// A keptPiece is a piece that has turned out to be an object.
type keptPiece struct {
	piece    piece
	object   object
	replaced bool // It has since turned out to be part of a larger object.
}

// splitIntoObjects plays g through one more period, and returns its objects.
// It tries the smallest pieces first, so that two blocks side by side are two blocks.
func splitIntoObjects(g *game, known *smallObjects) []object {
	overlay := overlayPhases(g)
	s := &splitter{board: g.board(), rule: g.rule, period: g.period, known: known}
	const touching = 1
	near := 2 * g.rule.distance // Two cells that are further apart share no neighbor.

	failed := s.keepObjects(s.takeAll(overlay, touching))

	// The pieces that failed may be parts of one object, as a pulsar's are.
	for _, p := range failed {
		s.draw(overlay, p)
	}
	failed = s.keepObjects(s.takeAll(overlay, near))

	// What still fails may lean on an object, as a table does on a block.
	if len(failed) > 0 {
		s.retryWithNearbyObjects(failed, near)
	}
	return s.objects()
}

// overlayPhases plays g through one period, and returns the cells that are alive in any phase.
func overlayPhases(g *game) *board {
	overlay := g.board().clone()
	for range g.period {
		g.advance(context.Background()) // This cannot fail, as the game has been through these boards before.
		g.board().eachLiveWord(overlay.add)
	}
	return overlay
}

// objects returns the objects that no larger one has replaced.
func (s *splitter) objects() []object {
	objects := make([]object, 0, len(s.kept))
	for _, kept := range s.kept {
		if !kept.replaced {
			objects = append(objects, kept.object)
		}
	}
	return objects
}

// keepObjects keeps the pieces that are objects, and returns the others.
func (s *splitter) keepObjects(pieces []piece) (failed []piece) {
	return slices.DeleteFunc(pieces, s.keepIfObject)
}

// keepIfObject adds a piece to s.kept if it is an object, and reports whether it is.
func (s *splitter) keepIfObject(p piece) bool {
	var aliveNow []image.Point
	for _, at := range p {
		cell := s.onBoard(at)
		if s.board.alive(cell.X, cell.Y) {
			aliveNow = append(aliveNow, at)
		}
	}
	o, ok := s.objectOf(aliveNow, boundsOf(p))
	if ok {
		s.kept = append(s.kept, keptPiece{piece: p, object: o})
	}
	return ok
}

// retryWithNearbyObjects tries each piece together with the objects near it. If
// they repeat as a whole, that whole replaces them.
func (s *splitter) retryWithNearbyObjects(failed []piece, near int) {
	s.owned = newBoard(s.board.width, s.board.height)
	s.owner = map[image.Point]int{}
	for i := range s.kept {
		s.claimCells(i)
	}
	scratch := newBoard(s.board.width, s.board.height)
	for _, p := range failed {
		nearby := s.keptNear(p, near)
		if len(nearby) == 0 {
			continue
		}
		// Joining them on a board lines up pieces that ran past different edges of a torus.
		s.draw(scratch, p)
		for _, i := range nearby {
			s.draw(scratch, s.kept[i].piece)
		}
		whole := s.take(scratch, s.onBoard(p[0]), near)
		if !s.keepIfObject(whole) {
			continue
		}
		for _, i := range nearby {
			s.kept[i].replaced = true
		}
		s.claimCells(len(s.kept) - 1)
	}
}

// claimCells makes s.kept[i] the owner of its cells.
func (s *splitter) claimCells(i int) {
	s.draw(s.owned, s.kept[i].piece)
	for _, at := range s.kept[i].piece {
		s.owner[s.onBoard(at)] = i
	}
}

// keptNear returns the indexes of the kept pieces that come within reach of p.
func (s *splitter) keptNear(p piece, reach int) []int {
	var nearby []int
	for _, at := range p {
		s.eachLiveNear(s.owned, at, reach, func(other image.Point) {
			i := s.owner[s.onBoard(other)]
			if !slices.Contains(nearby, i) {
				nearby = append(nearby, i)
			}
		})
	}
	return nearby
}

// onBoard brings a cell of a piece back from beyond the edges of a torus.
func (s *splitter) onBoard(at image.Point) image.Point {
	return image.Pt(wrapped(at.X, s.board.width), wrapped(at.Y, s.board.height))
}

// draw brings the cells of a piece to life on b.
func (s *splitter) draw(b *board, p piece) {
	for _, at := range p {
		cell := s.onBoard(at)
		b.set(cell.X, cell.Y, true)
	}
}

// takeAll empties b into pieces. Two cells are connected if they are at most reach apart.
func (s *splitter) takeAll(b *board, reach int) []piece {
	var pieces []piece
	for _, at := range b.liveCells() {
		if b.alive(at.X, at.Y) { // Otherwise it has gone with an earlier piece.
			pieces = append(pieces, s.take(b, at, reach))
		}
	}
	return pieces
}

// take removes from b the piece that start is in, and returns it. The piece is
// its own queue: each cell that joins it is later searched around in turn.
func (s *splitter) take(b *board, start image.Point, reach int) piece {
	p := piece{start}
	b.set(start.X, start.Y, false)
	for i := 0; i < len(p); i++ {
		s.eachLiveNear(b, p[i], reach, func(at image.Point) {
			cell := s.onBoard(at)
			b.set(cell.X, cell.Y, false)
			p = append(p, at)
		})
	}
	return p
}

// eachLiveNear visits the live cells at most reach rows and columns from center.
func (s *splitter) eachLiveNear(b *board, center image.Point, reach int, visit func(image.Point)) {
	wraps := s.rule.edges == torus
	across, down := reach, reach
	if wraps {
		// A cell that is more than half way round is nearer from the other side.
		across = min(reach, b.width/2)
		down = min(reach, b.height/2)
	}
	for y := center.Y - down; y <= center.Y+down; y++ {
		b.eachWord(wraps, center.X-across, center.X+across+1, y, func(left int, cells uint64) {
			eachColumn(left, cells, func(x int) {
				visit(image.Pt(x, y))
			})
		})
	}
}

// Remembering the small objects. The same few turn up on every board, and to
// look one up is much quicker than to play it again.

const (
	smallObjectSide = 8       // Nearly all objects fit in a square of this side, whose cells fit in a word.
	maxSmallObjects = 100_000 // No more are remembered, so that memory stays bounded.
)

// smallObjects remembers which object each small shape is. All cores share it.
type smallObjects struct {
	sync.RWMutex
	byShape map[smallPattern]object
}

// A smallPattern is what runAlone is given, wherever on the board that was.
type smallPattern struct {
	homeSize image.Point
	cells    uint64 // There is a byte for each row of the home, and a bit for each cell.
}

func smallPatternOf(cells []image.Point, home image.Rectangle) smallPattern {
	shape := smallPattern{homeSize: home.Size()}
	for _, at := range cells {
		inHome := at.Sub(home.Min)
		shape.cells |= 1 << (inHome.Y*smallObjectSide + inHome.X)
	}
	return shape
}

// objectOf is runAlone for the board's own period, but plays each small object only once.
func (s *splitter) objectOf(cells []image.Point, home image.Rectangle) (o object, ok bool) {
	if max(home.Dx(), home.Dy()) > smallObjectSide {
		return runAlone(cells, home, s.rule, s.period)
	}
	shape := smallPatternOf(cells, home)
	s.known.RLock()
	o, ok = s.known.byShape[shape]
	s.known.RUnlock()
	if ok {
		// It may be known from a board with a longer period. The answer must be
		// runAlone's all the same, or it would depend on which board came first.
		return o, o.period <= s.period
	}
	o, ok = runAlone(cells, home, s.rule, s.period)
	if ok {
		s.known.Lock()
		defer s.known.Unlock()
		if len(s.known.byShape) < maxSmallObjects {
			s.known.byShape[shape] = o
		}
	}
	return o, ok
}

// Telling which object some cells are.

// An object is a shape that repeats in place by itself. It is held in the first of its forms: the phase with the
// fewest cells, turned so that its RLE comes first. So two that differ only in phase, rotation or reflection are equal.
type object struct {
	rle        string
	population int
	period     int
}

// board draws the object again from its RLE, which is known to be sound.
func (o object) board() *board { return boardOfText(o.rle) }

// runAlone plays cells in open space. If they come back within the given steps,
// without straying far outside home, it returns the object that they are.
func runAlone(cells []image.Point, home image.Rectangle, r rule, steps int) (o object, ok bool) {
	if len(cells) == 0 {
		return object{}, false
	}
	// Open space is a board with a margin around home. While the cells stay
	// inside the fence, none can be born beyond the board, so its edges cannot matter.
	const sparkRoom = 4 // Other phases may reach a little beyond home.
	space := home.Inset(-sparkRoom - 2*r.distance)
	start := boardOf(cells, space)
	fence := start.area().Inset(r.distance)
	r.edges = deadEdges

	alone := newEngine(start.clone(), nil, r)
	var first object
	for step := 1; step <= steps; step++ {
		alone.advance() // Only a step on the endless plane can fail.
		phase := alone.board().liveCells()
		if len(phase) == 0 || !boundsOf(phase).In(fence) {
			return object{}, false
		}
		if step == 1 || len(phase) <= first.population {
			first = firstForm(first, phase)
		}
		if alone.board().equal(start) {
			first.period = step
			return first, true
		}
	}
	return object{}, false
}

// firstForm returns whichever comes first of best, unless that is still empty,
// and the eight ways to turn or mirror a phase. It overwrites the phase as it goes.
func firstForm(best object, phase []image.Point) object {
	// These two reflections make a quarter turn, so using them in turn reaches all eight.
	const orientations = 8
	for reflection := range orientations {
		for i, at := range phase {
			if reflection%2 == 0 {
				phase[i] = image.Pt(at.Y, at.X)
			} else {
				phase[i] = image.Pt(-at.X, at.Y)
			}
		}
		form := object{rle: rleBody(boardOf(phase, boundsOf(phase))), population: len(phase)}
		order := cmp.Or(cmp.Compare(form.population, best.population), cmp.Compare(form.rle, best.rle))
		if best.population == 0 || order < 0 {
			best = form
		}
	}
	return best
}

// boundsOf returns the smallest area that holds some cells.
func boundsOf(cells []image.Point) image.Rectangle {
	var bounds image.Rectangle
	for _, at := range cells {
		bounds = bounds.Union(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
	}
	return bounds
}

// boardOf returns a board that covers space, with the given cells alive.
func boardOf(cells []image.Point, space image.Rectangle) *board {
	b := newBoard(space.Dx(), space.Dy())
	for _, at := range cells {
		b.set(at.X-space.Min.X, at.Y-space.Min.Y, true)
	}
	return b
}

// Identifying a pattern. Unlike an object, it may move, or take a while to settle.

// identify plays a pattern on the endless plane, no further than lastStep, and prints what it is.
func identify(c *console, name string, given settings, m marks, lastStep int64) error {
	if lastStep == noLastStep {
		lastStep = defaultSearchSteps
	}
	hasGridSuffix := given.knows(edgesTopic) // With -identify, only the suffix of -rule can give them.
	given.rule.edges = noEdges
	given.known |= edgesTopic

	var g *game
	c, err := usePattern(c, name, m, func(p *pattern) error {
		s, err := p.settings(given)
		switch {
		case err != nil:
			return err
		case s.rule.twoColors:
			return errors.New("the rule Immigration is not supported with -identify")
		case s.rule.birth.has(0):
			return errors.New("-identify cannot use a rule with birth on 0, which fills open space at once")
		}
		_, _, fileHasSuffix := splitRule(p.rule)
		hasGridSuffix = hasGridSuffix || fileHasSuffix
		g, err = p.gameOf(s)
		return err
	})
	if err != nil {
		return err
	}
	if hasGridSuffix {
		c.note("note: the rule's grid suffix is ignored, since -identify plays on the endless plane")
	}
	noteOutOfReach(c, g.rule)

	report, stopProgress := c.showCount("step")
	fate, err := fateOf(c.ctx, g, lastStep, report)
	stopProgress()
	if err != nil {
		return err
	}
	return c.print(fate + "\n")
}

// fateOf plays a game until its cells come back in the same shape anywhere, and says how they do.
func fateOf(ctx context.Context, g *game, lastStep int64, report func(step int64)) (string, error) {
	shapes := &repeatFinder{
		hash:    func(e *engine) uint64 { return hashOfShape(e.board()) },
		same:    func(a, b *engine) bool { return a.board().trimmed().equal(b.board().trimmed()) },
		longest: maxPeriod,
	}
	for {
		report(g.step)
		if live, _ := g.population(); live == 0 {
			return fmt.Sprintf("dies out at step %d", g.step), nil
		}
		if period := shapes.period(ctx, g.engine); period > 0 {
			before := g.board().bounds().Min
			g.engine.playOn(ctx, int64(period))
			moves := g.board().bounds().Min.Sub(before)
			return describeCycle(g.step-int64(period), period, moves), context.Cause(ctx)
		}
		if g.step == lastStep {
			return fmt.Sprintf("no repeat in %d steps", lastStep), nil
		}
		if err := g.advance(ctx); err != nil {
			return "", err
		}
	}
}

func hashOfShape(b *board) uint64 {
	origin := b.bounds().Min
	var hash uint64
	for at, p := range b.patches {
		corner := at.corner().Sub(origin)
		for y, cells := range p {
			eachColumn(corner.X, cells, func(x int) {
				hash += hashOfPosition(int32(x), int32(corner.Y+y))
			})
		}
	}
	return hash
}

func describeCycle(firstStep int64, period int, moves image.Point) string {
	var kind string
	switch {
	case moves != image.Point{}:
		kind = fmt.Sprintf("spaceship, period %d, moving %s", period, describeMove(moves))
	case period > 1:
		kind = fmt.Sprintf("oscillator, period %d", period)
	default:
		kind = "still life"
	}
	if firstStep > 0 {
		return fmt.Sprintf("from step %d: %s", firstStep, kind)
	}
	return kind
}

// describeMove says, for example, "1 right and 2 up".
func describeMove(by image.Point) string {
	var parts []string
	add := func(cells int, direction string) {
		if cells > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", cells, direction))
		}
	}
	add(by.X, "right")
	add(-by.X, "left")
	add(by.Y, "down")
	add(-by.Y, "up")
	return strings.Join(parts, " and ")
}
