package main

// The Game of Life, as the textbook tells it.
//
// The world is a board of cells, each of them alive or dead. From one
// generation to the next, the fate of a cell depends on two things: whether it
// is alive, and how many of its neighbors are.
//
// A game of the size that a course plays takes its first hundred steps with this
// very code, so a change made here shows at once. Other work takes a quicker way
// to the same boards, and need not heed the change: see courseSized in game.go.

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A rule says which cells are alive in the next generation. The dialogue fills it
// in from the answers. In the rule that John Conway chose, a cell survives with 2
// or 3 live neighbors, is born with 3, and has its neighbors at distance 1.
type rule struct {
	survive  counts // A live cell with this many live neighbors stays alive.
	birth    counts // A dead cell with this many becomes alive.
	distance int    // Neighbors are at most this far away.
	shape    shape  // They lie in this shape around the cell.
	edges    edges  // This lies beyond the sides of the board.

	// In the variant called Immigration, each live cell has one of two colors.
	// The colors do not change which cells live.
	twoColors bool
}

// generation returns the board that follows now. All cells change at once, so
// the new ones go on a second board while the old ones are still being counted.
func (r rule) generation(now *board) *board {
	next := newBoard(now.width, now.height)
	for y := range now.height {
		for x := range now.width {
			alive := now.alive(x, y)
			neighbors := r.neighbors(now, x, y)
			next.set(x, y, r.lives(alive, neighbors))
		}
	}
	return next
}

// lives reports whether a cell is alive in the next generation.
func (r rule) lives(alive bool, neighbors int) bool {
	if alive {
		return r.survive.has(neighbors)
	}
	return r.birth.has(neighbors)
}

// neighbors counts the live neighbors of the cell in column x and row y.
func (r rule) neighbors(b *board, x, y int) int {
	count := 0
	for dy := -r.distance; dy <= r.distance; dy++ {
		left, right := r.row(dy)
		for dx := left; dx <= right; dx++ {
			if dx == 0 && dy == 0 {
				continue // A cell is not its own neighbor.
			}
			column, row := r.edges.locate(b, x+dx, y+dy)
			if b.alive(column, row) {
				count++
			}
		}
	}
	return count
}

// counts is a set of neighbor counts: the list "2 5-7" is {{2, 2}, {5, 7}}.
type counts []span

// A span is the numbers from low to high, both included.
type span struct{ low, high int }

func (c counts) has(n int) bool {
	for _, s := range c {
		if s.low <= n && n <= s.high {
			return true
		}
	}
	return false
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

// row returns where one row of the shape begins and ends. The row is dy below
// the middle cell, and left and right are measured from that cell too.
func (r rule) row(dy int) (left, right int) {
	d := r.distance
	switch {
	case r.shape == cross && dy != 0:
		return 0, 0
	case r.shape == diamond:
		rowsAway := max(dy, -dy)
		return rowsAway - d, d - rowsAway
	case r.shape == hex:
		return max(-d, dy-d), min(d, dy+d)
	default:
		return -d, d
	}
}

// neighborhood is how many neighbors, live or dead, a cell has.
func (r rule) neighborhood() int {
	cells := 0
	for dy := -r.distance; dy <= r.distance; dy++ {
		left, right := r.row(dy)
		cells += right - left + 1
	}
	return cells - 1 // The cell in the middle does not count.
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

// joined reports whether each side leads to the opposite one.
func (e edges) joined() bool { return e == torus || e.twisted() }

// twisted reports whether the opposite side is seen as in a mirror.
func (e edges) twisted() bool { return e == klein || e == sidewaysKlein || e == crossSurface }

// locate returns the cell that is at x, y, which may be beyond the sides of b.
// Unless the edges are joined, such a cell stays off the board, where it is dead.
func (e edges) locate(b *board, x, y int) (column, row int) {
	if !e.joined() {
		return x, y
	}
	column = wrapped(x, b.width)
	row = wrapped(y, b.height)
	pastLeftOrRight := column != x
	pastTopOrBottom := row != y
	if pastTopOrBottom && (e == klein || e == crossSurface) {
		column = b.width - 1 - column
	}
	if pastLeftOrRight && (e == sidewaysKlein || e == crossSurface) {
		row = b.height - 1 - row
	}
	return column, row
}

// randomBoard has exactly tiles live cells, and every such board is as likely.
// Each cell in turn is alive with the chance (tiles left) / (cells left).
// Golden transcripts depend on these very draws, so they must never change.
func randomBoard(width, height, tiles int, random *rand.Rand) *board {
	b := newBoard(width, height)
	cells := width * height
	row := make([]bool, width)
	for y := 0; y < height && tiles > 0; y++ {
		for x := range row {
			alive := random.IntN(cells) < tiles
			if alive {
				tiles--
			}
			cells--
			row[x] = alive
		}
		b.setRow(y, row)
	}
	return b
}

// upTo returns the counts from 0 to most, in order and in as few spans as possible.
// The game has no need of that, but writing a rule down or speeding it up does.
func (c counts) upTo(most int) counts {
	sorted := slices.Clone(c)
	slices.SortFunc(sorted, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	var merged counts
	for _, s := range sorted {
		s.low = max(s.low, 0)
		s.high = min(s.high, most)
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
