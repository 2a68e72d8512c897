package main

// The game as the textbook tells it: a board, a rule, and the next generation.

import (
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A board is a grid of live and dead cells. Column x and row y count from 0 at
// the top left. It is stored in square patches, and one that is missing is all
// dead, so empty space costs nothing.
type board struct {
	width, height int
	patches       map[place]*patch
}

// A patch has one word for each row, and one bit of the word for each cell,
// with the leftmost cell in the lowest bit.
type patch [patchSide]uint64

const patchSide = 64

// A place is the column and the row of a patch, counted in patches.
type place struct{ x, y int32 }

// placeOf divides by 64. Unlike /, a shift rounds negative numbers down too,
// and likewise n&63 is a remainder that is never negative.
func placeOf(x, y int) place { return place{int32(x >> 6), int32(y >> 6)} }

func newBoard(width, height int) *board { return &board{width, height, map[place]*patch{}} }

func (b *board) area() image.Rectangle { return image.Rect(0, 0, b.width, b.height) }

func (b *board) alive(x, y int) bool {
	p := b.patches[placeOf(x, y)]
	return p != nil && p[y&63]>>(x&63)&1 == 1
}

func (b *board) set(x, y int, alive bool) {
	if b.alive(x, y) != alive {
		*b.word(x, y) ^= 1 << (x & 63)
	}
}

// word points to the 64 cells that include the one at x, y, to change them.
func (b *board) word(x, y int) *uint64 {
	p := b.patches[placeOf(x, y)]
	if p == nil {
		p = new(patch)
		b.patches[placeOf(x, y)] = p
	}
	return &p[y&63]
}

func (b *board) population() (total int) {
	for _, p := range b.patches {
		total += liveIn(p[:])
	}
	return total
}

func liveIn(words []uint64) (total int) {
	for _, word := range words {
		total += bits.OnesCount64(word)
	}
	return total
}

// randomBoard has exactly tiles live cells, and every such board is as likely:
// each cell in turn is alive with the chance of tiles left over cells left.
// Golden transcripts depend on these very draws, so they must never change.
func randomBoard(width, height, tiles int, random *rand.Rand) *board {
	b, cells := newBoard(width, height), width*height
	for y := 0; y < height && tiles > 0; y++ {
		for left := 0; left < width; left += patchSide {
			var word uint64
			for x := range min(patchSide, width-left) {
				alive := 0
				if random.IntN(cells) < tiles {
					alive = 1
				}
				word |= uint64(alive) << x
				tiles, cells = tiles-alive, cells-1
			}
			if word != 0 {
				*b.word(left, y) = word
			}
		}
	}
	return b
}

// A rule says which cells are alive in the next generation.
type rule struct {
	survive   counts // a live cell with this many live neighbors stays alive
	birth     counts // a dead cell with this many becomes alive
	distance  int    // how far away a neighbor can be
	shape     shape
	edges     edges
	twoColors bool // Immigration: a newborn is A or B, like most of its three parents
}

func conway() rule { return rule{survive: counts{{2, 3}}, birth: counts{{3, 3}}, distance: 1} }

// counts is a set of neighbor counts: the list "2 5-7" is {{2, 2}, {5, 7}}.
type counts []span

type span struct{ low, high int }

func (c counts) has(n int) bool {
	return slices.ContainsFunc(c, func(s span) bool { return s.low <= n && n <= s.high })
}

// A shape says which of the cells within a rule's distance are neighbors.
//
//	square    cross     diamond   hex
//	*****     ..*..     ..*..     ***..
//	*****     ..*..     .***.     ****.
//	**.**     **.**     **.**     **.**     at distance 2
//	*****     ..*..     .***.     .****
//	*****     ..*..     ..*..     ..***
type shape int

const (
	square shape = iota
	cross
	diamond
	hex
)

// row says from where to where the neighbors lie, dy rows below a cell.
func (r rule) row(dy int) (left, right int) {
	d, away := r.distance, max(dy, -dy)
	switch {
	case r.shape == cross && dy != 0:
		return 0, 0
	case r.shape == diamond:
		return away - d, d - away
	case r.shape == hex:
		return max(-d, dy-d), min(d, dy+d)
	}
	return -d, d
}

// neighborhood is how many neighbors, live or dead, a cell has.
func (r rule) neighborhood() (cells int) {
	for dy := -r.distance; dy <= r.distance; dy++ {
		left, right := r.row(dy)
		cells += right - left + 1
	}
	return cells - 1
}

// edges says what lies beyond the sides of a board.
type edges int

const (
	deadEdges     edges = iota // cells that never live
	noEdges                    // more of an endless plane, on which the board is a window
	torus                      // the far side
	klein                      // the far side, mirrored across the top and bottom
	sidewaysKlein              // the far side, mirrored across the left and right
	crossSurface               // the far side, mirrored across all four
)

func (e edges) joined() bool  { return e >= torus }
func (e edges) twisted() bool { return e > torus }

// locate returns the cell of b that is at x, y, which may be beyond its sides.
func (e edges) locate(b *board, x, y int) (int, int) {
	if !e.joined() {
		return x, y
	}
	onX, onY := wrapped(x, b.width), wrapped(y, b.height)
	overSide, overTop := onX != x, onY != y
	if overTop && (e == klein || e == crossSurface) {
		onX = b.width - 1 - onX
	}
	if overSide && (e == sidewaysKlein || e == crossSurface) {
		onY = b.height - 1 - onY
	}
	return onX, onY
}

// wrapped brings a row or a column back onto a board from beyond it.
func wrapped(n, side int) int {
	if 0 <= n && n < side {
		return n
	}
	return (n%side + side) % side
}

// neighbors counts the live neighbors of the cell at x, y.
func (r rule) neighbors(b *board, x, y int) (count int) {
	for dy := -r.distance; dy <= r.distance; dy++ {
		left, right := r.row(dy)
		for dx := left; dx <= right; dx++ {
			if (dx != 0 || dy != 0) && b.alive(r.edges.locate(b, x+dx, y+dy)) {
				count++
			}
		}
	}
	return count
}

// lives says whether a cell is alive in the next generation.
func (r rule) lives(alive bool, neighbors int) bool {
	if alive {
		return r.survive.has(neighbors)
	}
	return r.birth.has(neighbors)
}

// generation works out what becomes of the cells in an area of the board now.
// All of them change at once, so the new ones go to a second board while the
// old ones are still being counted. The file step.go does the same for 64 cells
// at a time, and is tested against this.
func (r rule) generation(now, next *board, area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			next.set(x, y, r.lives(now.alive(x, y), r.neighbors(now, x, y)))
		}
	}
}
