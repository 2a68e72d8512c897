package main

// Searching random boards for still lifes and oscillators: -find.

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

const defaultSearchSteps, defaultPercentAlive = 10_000, 35

// A census counts the objects on the boards searched so far.
type census struct {
	sync.Mutex
	counts            map[object]int64
	boards, unsettled int64
}

func find(c *console, o options) error {
	s := o.over(settings{width: defaultWidth, height: defaultHeight, rule: conway()})
	if !o.given["tiles"] {
		s.tiles = int(int64(s.width*s.height) * defaultPercentAlive / 100)
	}
	if !o.given["steps"] {
		o.steps = defaultSearchSteps
	}
	if err := s.checkFit(); err != nil {
		return err
	}
	if s.rule.birth.has(0) {
		return errors.New("-find cannot search a rule with birth on 0: open space does not stay empty, so no object stands alone in it")
	}
	c.noteOutOfReach(s.rule)

	found := &census{counts: map[object]int64{}}
	stop := c.showProgress(func() string {
		found.Lock()
		defer found.Unlock()
		return fmt.Sprintf("%d of %d boards, %d different objects", found.boards, o.find, len(found.counts))
	})
	// A board in the middle of a slow step must not hold up Ctrl-C.
	_, interrupted := await(c.ctx, func() (*census, error) { return found, found.search(c.ctx, s, o) })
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
		c.note("none of the %d boards settled within %d steps; try another rule, a smaller -size or more -steps", found.boards, o.steps)
	case found.unsettled > 0:
		c.note("%d of %d boards did not settle within %d steps", found.unsettled, found.boards, o.steps)
	case len(found.counts) == 0:
		c.note("all %d boards settled, but left nothing that repeats by itself in open space", found.boards)
	}
	return nil
}

// search runs the boards on every core. Each board's start depends only on the
// seed and its own number, so the counts do not depend on who ran it.
func (c *census) search(ctx context.Context, s settings, o options) error {
	forEach(ctx, o.find, func(n int64) {
		g := newGame(randomBoard(s.width, s.height, s.tiles, rand.New(rand.NewPCG(o.seed, uint64(n)))), s.rule)
		period := g.period(ctx, maxPeriod)
		for ; period == 0 && g.step < o.steps && ctx.Err() == nil; period = g.period(ctx, maxPeriod) {
			g.generation()
		}
		var objects []object
		if period > 0 {
			objects = splitIntoObjects(g, period)
		}
		c.add(objects, period > 0)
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
		if drawn := newRLE(); drawn.read([]byte(o.rle), 0) == nil && drawn.endRow() == nil {
			for _, row := range p.lines(drawn.trimmed()) {
				out.WriteString("    " + row + "\n")
			}
		}
	}
}

// builtinNames names the built-in patterns that are objects under r.
func builtinNames(r rule) map[object]string {
	const longestPeriod = 30 // twice that of any of them in Conway's rule
	names := map[object]string{}
	for _, b := range builtins() {
		if p, err := decodePattern(strings.NewReader(b.text), options{}); err == nil {
			cells := liveCells(p.trimmed())
			if o, ok := runAlone(cells, boundsOf(cells), r, longestPeriod); ok && names[o] == "" {
				names[o] = b.name
			}
		}
	}
	return names
}
