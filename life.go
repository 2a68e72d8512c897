package main

// The game itself: a board, a rule, the next generation, and noticing a repeat.

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	maxSide     = 16384
	maxDistance = 500
	maxPeriod   = 1_000_000 // a longer cycle goes unnoticed, so that memory stays bounded
)

// A patch is a square piece of a board: one word for each row, one bit for each cell,
// with the leftmost cell in the lowest bit.
type patch [patchSide]uint64

const patchSide = 64

// A board is a grid of live and dead cells. Column x and row y count from 0.
type board struct {
	width, height int
	across        int     // patches side by side
	patches       []patch // in reading order; bits beyond the edges are always 0
}

func newBoard(width, height int) *board {
	across, down := ceilDiv(width, patchSide), ceilDiv(height, patchSide)
	return &board{width, height, across, make([]patch, across*down)}
}

// word points to the 64 cells that include the one at x, y.
func (b *board) word(x, y int) *uint64 {
	return &b.patches[y/patchSide*b.across+x/patchSide][y%patchSide]
}

func (b *board) alive(x, y int) bool { return *b.word(x, y)>>(x%patchSide)&1 == 1 }

func (b *board) flip(x, y int) { *b.word(x, y) ^= 1 << (x % patchSide) }

func (b *board) population() int {
	total := 0
	for i := range b.patches {
		for _, word := range &b.patches[i] {
			total += bits.OnesCount64(word)
		}
	}
	return total
}

func (b *board) equal(other *board) bool { return slices.Equal(b.patches, other.patches) }

func (b *board) clone() *board {
	return &board{b.width, b.height, b.across, slices.Clone(b.patches)}
}

// randomBoard has exactly tiles live cells, and every such board is as likely:
// each cell in turn is alive with the chance of tiles left over cells left.
// Golden transcripts depend on these very draws, so they must never change.
func randomBoard(width, height, tiles int, random *rand.Rand) *board {
	b, cells := newBoard(width, height), width*height
	for y := 0; y < height && tiles > 0; y++ {
		for x := range width {
			alive := 0
			if random.IntN(cells) < tiles {
				alive = 1
			}
			*b.word(x, y) |= uint64(alive) << (x % patchSide)
			tiles, cells = tiles-alive, cells-1
		}
	}
	return b
}

// A rule says which cells are alive in the next generation.
type rule struct {
	survive  counts // a live cell with this many live neighbors stays alive
	birth    counts // a dead cell with this many becomes alive
	distance int
	shape    shape
	wrap     bool // opposite edges are joined; otherwise cells beyond them are dead
}

// A shape says which of the cells within a rule's distance are neighbors.
type shape int

const (
	square  shape = iota // all of them
	cross                // those in the same row or column
	diamond              // those whose rows plus columns away are within the distance
)

func (s shape) String() string { return [...]string{"square", "cross", "diamond"}[s] }

func conway() rule { return rule{survive: counts{{2, 3}}, birth: counts{{3, 3}}, distance: 1} }

// next says whether a cell is alive in the next generation.
func (r rule) next(alive bool, neighbors int) bool {
	if alive {
		return r.survive.has(neighbors)
	}
	return r.birth.has(neighbors)
}

// neighbors counts the live neighbors of one cell, a row at a time.
func (r rule) neighbors(b *board, x, y int) (count int) {
	for dy := -r.distance; dy <= r.distance; dy++ {
		reach := r.distance // to the left and to the right, in this row
		if r.shape == diamond {
			reach -= max(dy, -dy)
		} else if r.shape == cross && dy != 0 {
			reach = 0
		}
		b.eachWord(x-reach, x+reach+1, y+dy, r.wrap, func(_ int, cells uint64) { count += bits.OnesCount64(cells) })
	}
	if b.alive(x, y) { // it is not its own neighbor
		count--
	}
	return count
}

// neighborhood is how many neighbors, live or dead, a cell has.
func (r rule) neighborhood() int {
	d := r.distance
	return [...]int{square: 4 * d * (d + 1), cross: 4 * d, diamond: 2 * d * (d + 1)}[r.shape]
}

// counts is a set of neighbor counts: the list "2 5-7" is {{2, 2}, {5, 7}}.
type counts []span

type span struct{ low, high int }

func (c counts) has(n int) bool {
	return slices.ContainsFunc(c, func(s span) bool { return s.low <= n && n <= s.high })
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

// A game is a board on its way through the generations.
type game struct {
	rule    rule
	step    int64
	board   *board
	spare   *board   // the board one step ago, which the next one overwrites
	stepper *stepper // does the work for many cells at once; see step.go
	history history
}

// newGame starts from b, which it takes over.
func newGame(b *board, r rule) *game {
	return &game{rule: r, board: b, spare: newBoard(b.width, b.height), stepper: newStepper(b, r)}
}

// generation takes the game one step on: each cell becomes what rule.next says
// for its count from rule.neighbors. All cells change at once, so the new ones
// go to the spare board while the old ones are still being counted.
func (g *game) generation() {
	g.stepper.advance(g.board, g.spare)
	g.board, g.spare = g.spare, g.board
	g.step++
}

// period returns how many steps ago the board was the same, or 0 if it was not
// within the last longest steps. It must be called once at every step.
func (g *game) period(ctx context.Context, longest int) int {
	if longest == 0 {
		return 0
	}
	for _, ago := range g.history.add(g.stepper.hash(), longest) {
		if g.returnsAfter(ctx, ago) { // equal hashes are only a hint
			return ago
		}
	}
	return 0
}

// returnsAfter plays a copy of the game, to see if its board comes back.
func (g *game) returnsAfter(ctx context.Context, steps int) bool {
	trial := newGame(g.board.clone(), g.rule)
	for range steps {
		if ctx.Err() != nil {
			return false
		}
		trial.generation()
	}
	return trial.board.equal(g.board)
}

// A history holds the hashes of the latest boards. It is a hash table whose
// slots form a ring, so that each new step overwrites the oldest: a map would
// take three times the memory, and more time than a small board's step.
type history struct {
	slots []slot // step n, counted from 1, is in slot n % len(slots)
	steps int64
}

type slot struct {
	hash    uint64
	earlier int64 // the step before this one in the same bucket, or 0
	latest  int64 // the newest step in the bucket that has this slot's number, or 0
}

// add records the next hash, and returns how many steps ago the same one was
// added, for each time within the last longest steps, nearest first.
func (h *history) add(hash uint64, longest int) (agos []int) {
	if len(h.slots) <= longest && h.steps+1 >= int64(len(h.slots)) {
		h.grow(longest)
	}
	h.steps++
	mask := int64(len(h.slots) - 1)
	bucket, own := &h.slots[int64(hash)&mask], &h.slots[h.steps&mask]
	for n := bucket.latest; n > 0 && h.steps-n <= int64(longest); n = h.slots[n&mask].earlier {
		if h.slots[n&mask].hash == hash {
			agos = append(agos, int(h.steps-n))
		}
	}
	own.hash, own.earlier, bucket.latest = hash, bucket.latest, h.steps
	return agos
}

// grow enlarges the ring before it first wraps, so short runs take little memory.
func (h *history) grow(longest int) {
	old := *h
	*h = history{slots: make([]slot, max(16, 4*len(old.slots)))}
	for n := range old.steps {
		h.add(old.slots[n+1].hash, longest)
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// lowBits is a word whose lowest n bits are set: all of them if n is 64 or more.
func lowBits(n int) uint64 { return 1<<n - 1 }
