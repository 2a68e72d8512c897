package main

// Why a transcript is wrong: the ways in which students misread the rule.

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// mistakes is a set of the classic ones.
type mistakes uint

const (
	inPlace mistakes = 1 << iota
	countsItself
	listsSwapped
	birthsUseSurvive
	mistakeSets // how many sets there are
)

// describe names one mistake, and tells the student what it means.
func (m mistakes) describe() (name, advice string) {
	switch m {
	case inPlace:
		return "updates in place", "Cells change while their neighbors are still being counted; write each step to a second board."
	case countsItself:
		return "counts itself", "A live cell is counted as one of its own neighbors; leave it out."
	case listsSwapped:
		return "lists swapped", "The list for staying alive and the list for becoming alive are used the wrong way round."
	}
	return "births use the survive list", "Dead cells are tested against the list for staying alive, not their own."
}

// A reading is one way that a program may have understood the answers.
type reading struct {
	shape    shape
	wrap     bool
	mistakes mistakes
}

// wrongShape is false for both square and cross where either is accepted.
func (r reading) wrongShape(right rule, eitherShape bool) bool {
	return r.shape != right.shape && (!eitherShape || r.shape == diamond)
}

// readings lists all but the right one, those with the fewest departures from it first.
func readings(right rule, eitherShape bool) (all []reading) {
	departures := func(r reading) int {
		n := bits.OnesCount(uint(r.mistakes))
		if r.wrap != right.wrap {
			n++
		}
		if r.wrongShape(right, eitherShape) {
			n++
		}
		return n
	}
	for m := range mistakeSets {
		for _, wrap := range []bool{right.wrap, !right.wrap} {
			for s := range diamond + 1 {
				// At distance 1, a diamond is a cross.
				twin := right.distance == 1 && s != square && s != right.shape && (s == diamond || right.shape == diamond)
				if r := (reading{s, wrap, m}); !twin && r != (reading{right.shape, right.wrap, 0}) {
					all = append(all, r)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b reading) int { return cmp.Compare(departures(a), departures(b)) })
	return all
}

// misread returns the rule that a program with this reading follows. Only
// updating in place is more than a change of rule.
func (r reading) misread(right rule) rule {
	wrong := right
	wrong.shape, wrong.wrap = r.shape, r.wrap
	if r.mistakes&listsSwapped != 0 {
		wrong.survive, wrong.birth = wrong.birth, wrong.survive
	}
	if r.mistakes&birthsUseSurvive != 0 {
		wrong.birth = wrong.survive
	}
	if r.mistakes&countsItself != 0 {
		wrong.survive = wrong.survive.withoutSelf()
	}
	return wrong
}

// wrongCells counts the cells that a reading does not explain, up to just past limit.
func (t *transcript) wrongCells(r reading, limit int64) (wrong int64) {
	misread := r.misread(t.rule)
	if r.mistakes&inPlace == 0 {
		return t.scoreOf(misread, limit).wrong
	}
	b := t.board(0)
	for i := 1; i < t.boards; i++ {
		found := t.board(i)
		for y := range b.height {
			for x := range b.width {
				alive := b.alive(x, y)
				next := misread.next(alive, misread.neighbors(b, x, y))
				if next != alive {
					b.flip(x, y)
				}
				if next != found.alive(x, y) {
					if wrong++; wrong > limit {
						return wrong
					}
				}
			}
		}
		b = found
	}
	return wrong
}

// explainWhy looks for a reading that gets no cell wrong, or else at most half as many.
func (v *verdict) explainWhy(t *transcript, wrong int64, o options) (cause reading, exact bool) {
	total := int64(t.boards-1) * int64(t.width) * int64(t.height)
	v.say("%d of %d cells wrong", wrong, total)
	all := readings(t.rule, shapeIsOpen(o))
	// A limit of 0 rules out most readings within a few cells.
	if i := slices.IndexFunc(all, func(r reading) bool { return t.wrongCells(r, 0) == 0 }); i >= 0 {
		name, advice := all[i].describe(t.rule, shapeIsOpen(o))
		v.say("matches: %s", name)
		v.detail = append(v.detail, advice...)
		return all[i], true
	}
	fewest := wrong/2 + 1
	for _, r := range all {
		if fewest > 1 {
			if n := t.wrongCells(r, fewest-1); n < fewest {
				cause, fewest = r, n
			}
		}
	}
	if fewest > wrong/2 {
		v.say("no simple explanation")
	} else {
		name, _ := cause.describe(t.rule, shapeIsOpen(o))
		v.say("closest: %s (%d of %d cells wrong)", name, fewest, total)
	}
	return cause, false
}

// describe names a reading by its flags and mistakes, with a sentence on each departure.
func (r reading) describe(right rule, eitherShape bool) (name string, advice []string) {
	var flags, names []string
	if r.shape != square || right.shape != square {
		flags = append(flags, "-neighbors "+r.shape.String())
	}
	if r.wrongShape(right, eitherShape) {
		advice = append(advice, "The program takes as neighbors "+[...]string{
			square:  "all the cells within the distance, diagonals included.",
			cross:   "only the cells straight up, down, left and right.",
			diamond: "the cells whose rows plus columns away are within the distance.",
		}[r.shape])
	}
	switch {
	case r.wrap && !right.wrap:
		advice = append(advice, "The count carries on over the edges to the far side; cells beyond an edge should count as dead.")
		fallthrough
	case r.wrap:
		flags = append(flags, "-wrap")
	case right.wrap:
		advice = append(advice, "The count stops at the edges, but should carry on at the far side.")
		flags = append(flags, "-wrap=false")
	}
	if len(flags) > 0 {
		names = append(names, strings.Join(flags, " "))
	}
	for m := inPlace; m < mistakeSets; m <<= 1 {
		if r.mistakes&m != 0 {
			mistake, meaning := m.describe()
			names, advice = append(names, mistake), append(advice, meaning)
		}
	}
	return strings.Join(names, ", "), advice
}
