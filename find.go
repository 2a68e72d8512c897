package main

// Searching random boards for still lifes and oscillators.

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const defaultSearchSteps, defaultPercentAlive = 10_000, 35

// A search is what to try, and how hard.
type search struct {
	given  settings
	boards int64
	steps  int64 // at which to give up on a board, or -1 for the default
	seed   uint64
}

// A census counts the objects on the boards searched so far.
type census struct {
	sync.Mutex
	counts            map[object]int64
	boards, unsettled int64
}

func find(c *console, job search) error {
	s := job.given.over(textbook())
	if !s.knows(tilesTopic) {
		s.tiles = int(int64(s.width*s.height) * defaultPercentAlive / 100)
	}
	if job.steps < 0 {
		job.steps = defaultSearchSteps
	}
	switch err := s.check(); {
	case err != nil:
		return err
	case s.rule.birth.has(0):
		return errors.New("-find cannot search a rule with birth on 0: open space does not stay empty, so no object stands alone in it")
	case s.rule.shape == hex:
		return errors.New("-find cannot search with hex neighbors: it turns and mirrors objects as on a square grid")
	case s.rule.edges.twisted():
		return errors.New("-find cannot search with twisted edges, such as -edges klein: they would mirror part of an object")
	}
	noteOutOfReach(c, s.rule)

	found := &census{counts: map[object]int64{}}
	stop := c.showProgress(time.Now(), func() string {
		found.Lock()
		defer found.Unlock()
		return fmt.Sprintf("%d of %d boards, %d different objects", found.boards, job.boards, len(found.counts))
	})
	// A board in the middle of a slow step must not hold up Ctrl-C.
	interrupted := c.await(func() error { return found.take(c.ctx, s, job) })
	stop()

	found.Lock()
	defer found.Unlock()
	out := bufio.NewWriter(c.stdout) // c.out takes nothing after Ctrl-C
	found.print(out, s.rule)
	if err := out.Flush(); err != nil || interrupted != nil {
		return cmp.Or(interrupted, err)
	}
	switch {
	case found.unsettled == found.boards:
		c.note("none of the %d boards settled within %d steps; try another rule, a smaller -size or more -steps", found.boards, job.steps)
	case found.unsettled > 0:
		c.note("%d of %d boards did not settle within %d steps", found.unsettled, found.boards, job.steps)
	case len(found.counts) == 0:
		c.note("all %d boards settled, but left nothing that repeats by itself in open space", found.boards)
	}
	return nil
}

// take runs the boards on every core. Each board's start depends only on the
// seed and its own number, so the counts do not depend on who ran it.
func (c *census) take(ctx context.Context, s settings, job search) error {
	known := new(smallObjects)
	forEach(ctx, job.boards, func(n int64) {
		g := newEngineGame(randomBoard(s.width, s.height, s.tiles, rand.New(rand.NewPCG(job.seed, uint64(n)))), nil, s.rule)
		for !g.hasStabilized(ctx, maxPeriod) && g.step < job.steps {
			if g.advance(ctx) != nil {
				break
			}
		}
		var objects []object
		if g.period > 0 {
			objects = splitIntoObjects(g, known)
		}
		c.add(objects, g.period > 0)
	})
	return ctx.Err()
}

func (c *census) add(objects []object, settled bool) {
	c.Lock()
	defer c.Unlock()
	c.boards++
	if !settled {
		c.unsettled++
	}
	for _, o := range objects {
		c.counts[o]++
	}
}

// print lists the objects, most frequent first.
func (c *census) print(out *bufio.Writer, r rule) {
	var objects []object
	for o := range c.counts {
		objects = append(objects, o)
	}
	slices.SortFunc(objects, func(a, b object) int {
		return cmp.Or(cmp.Compare(c.counts[b], c.counts[a]), cmp.Compare(a.rle, b.rle))
	})
	names, p := builtinNames(r), newPrinter(dotsStyle)
	for _, o := range objects {
		fmt.Fprintf(out, "%d %d %d %s %s\n", c.counts[o], o.period, o.cells, cmp.Or(names[o], "-"), o.rle)
		for _, row := range p.lines(ownPattern(o.rle), nil) {
			out.WriteString("    " + row + "\n")
		}
	}
}

// builtinNames names the built-in patterns that are objects under r.
func builtinNames(r rule) map[object]string {
	const longestPeriod = 30 // twice that of any of them in Conway's rule
	names := map[object]string{}
	for _, b := range builtins() {
		cells := ownPattern(b.text).liveCells()
		if o, ok := runAlone(cells, boundsOf(cells), r, longestPeriod); ok && names[o] == "" {
			names[o] = b.name
		}
	}
	return names
}

// An object is a shape that repeats in place by itself. Two that differ only in
// phase, rotation or reflection are equal.
type object struct {
	rle           string // of the phase with the fewest cells, turned so that this text sorts first
	period, cells int
}

// A piece is some of the cells that are alive in any phase. On a torus their
// coordinates run on past the edges, so that the piece is in one piece.
type piece []image.Point

// A splitter takes apart one board that has stabilized.
type splitter struct {
	board  *board
	rule   rule
	period int
	known  *smallObjects

	objects []object
	pieces  []piece // of each object; nil once a larger one has replaced it
}

// splitIntoObjects plays g through one more period, and returns its objects.
func splitIntoObjects(g *game, known *smallObjects) []object {
	overlay := g.board().clone()
	for range g.period {
		g.stepper.advance()
		g.board().eachLiveWord(overlay.add)
	}
	s := &splitter{board: g.board(), rule: g.rule, period: g.period, known: known}
	near := 2 * g.rule.distance // any further apart, two cells share no neighbor

	failed := s.keepObjects(s.takeAll(overlay, 1))
	s.draw(overlay, failed...)
	failed = s.keepObjects(s.takeAll(overlay, near))
	if len(failed) > 0 {
		s.retryWithNearbyObjects(failed, overlay, near)
	}
	var objects []object
	for i, o := range s.objects {
		if s.pieces[i] != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

// keepObjects records the pieces that are objects, and returns the others.
func (s *splitter) keepObjects(pieces []piece) (failed []piece) {
	for _, p := range pieces {
		var cells []image.Point
		for _, at := range p {
			if on := s.onBoard(at); s.board.alive(on.X, on.Y) {
				cells = append(cells, at)
			}
		}
		if o, ok := s.identify(cells, boundsOf(p)); ok {
			s.objects, s.pieces = append(s.objects, o), append(s.pieces, p)
		} else {
			failed = append(failed, p)
		}
	}
	return failed
}

// retryWithNearbyObjects tries each group together with the objects near it,
// which may be what holds it up. It uses the empty board scratch.
func (s *splitter) retryWithNearbyObjects(groups []piece, scratch *board, near int) {
	owned, owner := newBoard(scratch.width, scratch.height), map[image.Point]int{}
	own := func(i int) {
		s.draw(owned, s.pieces[i])
		for _, at := range s.pieces[i] {
			owner[s.onBoard(at)] = i
		}
	}
	for i := range s.pieces {
		own(i)
	}
	for _, group := range groups {
		var nearby []int
		for _, at := range group {
			s.eachLiveNear(owned, at, near, func(other image.Point) {
				if i := owner[s.onBoard(other)]; !slices.Contains(nearby, i) {
					nearby = append(nearby, i)
				}
			})
		}
		if len(nearby) == 0 {
			continue
		}
		s.draw(scratch, group)
		for _, i := range nearby {
			s.draw(scratch, s.pieces[i])
		}
		if failed := s.keepObjects([]piece{s.take(scratch, s.onBoard(group[0]), near)}); len(failed) == 0 {
			for _, i := range nearby {
				s.pieces[i] = nil
			}
			own(len(s.pieces) - 1)
		}
	}
}

func (s *splitter) onBoard(at image.Point) image.Point {
	return image.Pt(wrapped(at.X, s.board.width), wrapped(at.Y, s.board.height))
}

func (s *splitter) draw(b *board, pieces ...piece) {
	for _, p := range pieces {
		for _, at := range p {
			at = s.onBoard(at)
			b.set(at.X, at.Y, true)
		}
	}
}

// takeAll empties b into pieces, whose cells are linked by gaps of at most reach.
func (s *splitter) takeAll(b *board, reach int) (pieces []piece) {
	for _, at := range b.liveCells() {
		if b.alive(at.X, at.Y) {
			pieces = append(pieces, s.take(b, at, reach))
		}
	}
	return pieces
}

// take removes the piece that start is in from b.
func (s *splitter) take(b *board, start image.Point, reach int) piece {
	p := piece{start}
	b.set(start.X, start.Y, false)
	for i := 0; i < len(p); i++ {
		s.eachLiveNear(b, p[i], reach, func(at image.Point) {
			on := s.onBoard(at)
			b.set(on.X, on.Y, false)
			p = append(p, at)
		})
	}
	return p
}

// eachLiveNear visits the live cells at most reach rows and columns from center.
func (s *splitter) eachLiveNear(b *board, center image.Point, reach int, visit func(image.Point)) {
	reachX, reachY := reach, reach
	if s.rule.edges == torus { // go the short way round
		reachX, reachY = min(reach, b.width/2), min(reach, b.height/2)
	}
	for y := center.Y - reachY; y <= center.Y+reachY; y++ {
		b.eachWord(s.rule.edges == torus, center.X-reachX, center.X+reachX+1, y, func(x int, cells uint64) {
			for ; cells != 0; cells &= cells - 1 {
				visit(image.Pt(x+bits.TrailingZeros64(cells), y))
			}
		})
	}
}

// smallObjects remembers the objects that fit in 8x8, which nearly all do.
type smallObjects struct {
	sync.RWMutex
	byShape map[smallShape]object
}

type smallShape struct {
	home  image.Point // its size
	cells uint64      // a byte to a row
}

// identify is runAlone, but only once for each small shape.
func (s *splitter) identify(cells []image.Point, home image.Rectangle) (o object, ok bool) {
	const side, mostKept = 8, 100_000
	shape := smallShape{home: home.Size()}
	if max(home.Dx(), home.Dy()) > side {
		return runAlone(cells, home, s.rule, s.period)
	}
	for _, at := range cells {
		shape.cells |= 1 << ((at.Y-home.Min.Y)*side + at.X - home.Min.X)
	}
	s.known.RLock()
	o, ok = s.known.byShape[shape]
	s.known.RUnlock()
	if ok {
		return o, o.period <= s.period
	}
	o, ok = runAlone(cells, home, s.rule, s.period)
	s.known.Lock()
	defer s.known.Unlock()
	if s.known.byShape == nil {
		s.known.byShape = map[smallShape]object{}
	}
	if ok && len(s.known.byShape) < mostKept {
		s.known.byShape[shape] = o
	}
	return o, ok
}

// runAlone plays cells in open space, and returns the object that they are if
// they come back within the given steps, without straying far outside home.
func runAlone(cells []image.Point, home image.Rectangle, r rule, steps int) (o object, ok bool) {
	if len(cells) == 0 {
		return o, false
	}
	// While the cells stay inside the fence, the board's edges cannot matter.
	const sparkRoom = 4
	space := home.Inset(-sparkRoom - 2*r.distance)
	fence := image.Rectangle{Max: space.Size()}.Inset(r.distance)
	r.edges = deadEdges
	start := boardOf(cells, space)
	g := newEngine(start.clone(), nil, r)
	for g.played == 0 || !g.board().equal(start) {
		if g.played == int64(steps) {
			return o, false
		}
		g.advance()
		phase := g.board().liveCells()
		if len(phase) == 0 || !boundsOf(phase).In(fence) {
			return o, false
		}
		if o.cells == 0 || len(phase) <= o.cells {
			o = firstForm(o, phase)
		}
	}
	o.period = int(g.played)
	return o, true
}

// firstForm returns whichever sorts first of best and the eight orientations of cells.
func firstForm(best object, cells []image.Point) object {
	for turn := range 8 {
		for i, at := range cells { // two reflections in turn make a quarter turn
			if turn%2 == 0 {
				cells[i] = image.Pt(at.Y, at.X)
			} else {
				cells[i] = image.Pt(-at.X, at.Y)
			}
		}
		o := object{rle: rleBody(boardOf(cells, boundsOf(cells))), cells: len(cells)}
		if best.cells == 0 || cmp.Or(cmp.Compare(o.cells, best.cells), cmp.Compare(o.rle, best.rle)) < 0 {
			best = o
		}
	}
	return best
}

func boundsOf(cells []image.Point) (bounds image.Rectangle) {
	for _, at := range cells {
		bounds = bounds.Union(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
	}
	return bounds
}

// boardOf is a board that covers space, with the given cells alive.
func boardOf(cells []image.Point, space image.Rectangle) *board {
	b := newBoard(space.Dx(), space.Dy())
	for _, at := range cells {
		b.set(at.X-space.Min.X, at.Y-space.Min.Y, true)
	}
	return b
}
