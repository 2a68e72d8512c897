package main

// Stepping a board quickly: which patches need work, and on which core.
// The counting itself is in count_near.go, count_far.go and count_bytes.go.

import (
	"context"
	"image"
	"math/bits"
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
