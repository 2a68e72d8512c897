package main

// Splitting a settled board into objects, and recognizing one in any phase or orientation.

import (
	"cmp"
	"image"
	"math/bits"
	"slices"
)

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

	objects []object
	pieces  []piece // of each object; nil once a larger one has replaced it
}

// splitIntoObjects plays g through one more period, and returns its objects.
func splitIntoObjects(g *game, period int) []object {
	overlay := g.board.clone()
	for range period {
		g.generation()
		for i := range overlay.patches {
			for y := range patchSide {
				overlay.patches[i][y] |= g.board.patches[i][y]
			}
		}
	}
	s := &splitter{board: g.board, rule: g.rule, period: period}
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
		if o, ok := runAlone(cells, boundsOf(p), s.rule, s.period); ok {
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
			if at = s.onBoard(at); !b.alive(at.X, at.Y) {
				b.flip(at.X, at.Y)
			}
		}
	}
}

// takeAll empties b into pieces, whose cells are linked by gaps of at most reach.
func (s *splitter) takeAll(b *board, reach int) (pieces []piece) {
	for y := range b.height {
		for x := b.nextCell(0, y, true); x < b.width; x = b.nextCell(x, y, true) {
			pieces = append(pieces, s.take(b, image.Pt(x, y), reach))
		}
	}
	return pieces
}

// take removes the piece that start is in from b.
func (s *splitter) take(b *board, start image.Point, reach int) piece {
	p := piece{start}
	b.flip(start.X, start.Y)
	for i := 0; i < len(p); i++ {
		s.eachLiveNear(b, p[i], reach, func(at image.Point) {
			on := s.onBoard(at)
			b.flip(on.X, on.Y)
			p = append(p, at)
		})
	}
	return p
}

// eachLiveNear visits the live cells at most reach rows and columns from center.
func (s *splitter) eachLiveNear(b *board, center image.Point, reach int, visit func(image.Point)) {
	reachX, reachY := reach, reach
	if s.rule.wrap { // go the short way round
		reachX, reachY = min(reach, b.width/2), min(reach, b.height/2)
	}
	for y := center.Y - reachY; y <= center.Y+reachY; y++ {
		b.eachWord(center.X-reachX, center.X+reachX+1, y, s.rule.wrap, func(x int, cells uint64) {
			for ; cells != 0; cells &= cells - 1 {
				visit(image.Pt(x+bits.TrailingZeros64(cells), y))
			}
		})
	}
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
	r.wrap = false
	start := boardOf(cells, space)
	g := newGame(start.clone(), r)
	for g.step == 0 || !g.board.equal(start) {
		if g.step == int64(steps) {
			return o, false
		}
		g.generation()
		phase := liveCells(g.board)
		if len(phase) == 0 || !boundsOf(phase).In(fence) {
			return o, false
		}
		if o.cells == 0 || len(phase) <= o.cells {
			o = firstForm(o, phase)
		}
	}
	o.period = int(g.step)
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

func liveCells(b *board) (cells []image.Point) {
	for y := range b.height {
		for x := b.nextCell(0, y, true); x < b.width; x = b.nextCell(x+1, y, true) {
			cells = append(cells, image.Pt(x, y))
		}
	}
	return cells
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
		b.flip(at.X-space.Min.X, at.Y-space.Min.Y)
	}
	return b
}
