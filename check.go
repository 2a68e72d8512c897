package main

// Judging transcripts: -check.

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"math/bits"
)

// checkTranscripts prints a verdict for each file, and ends with the worst status.
func checkTranscripts(c *console, o options) error {
	script, err := scriptOf(c, o)
	if err != nil {
		return err
	}
	// Every core judges, and the verdicts are printed in the order of the files.
	verdicts := make([]chan verdict, len(o.files))
	for i := range verdicts {
		verdicts[i] = make(chan verdict, 1)
	}
	go forEach(c.ctx, int64(len(o.files)), func(i int64) { verdicts[i] <- judgeFile(o.files[i], script, o) })

	var worst exitStatus
	for i, name := range o.files {
		v, err := slowly(c, "checking "+name, func() (verdict, error) { return <-verdicts[i], nil })
		if err != nil {
			return err
		}
		c.print(harmless(name+": "+v.line) + "\n")
		for _, line := range v.detail {
			c.print("  " + line + "\n")
		}
		if v.status == notJudged {
			c.note("%s: %s", name, v.line)
		}
		if err := c.out.Flush(); err != nil {
			return err
		}
		worst = max(worst, v.status)
	}
	return worst
}

func judgeFile(name string, script []string, o options) verdict {
	t, err := loadTranscript(name, script, o)
	if err != nil {
		return verdict{status: notJudged, line: "not judged: " + err.Error()}
	}
	return judge(t, o)
}

// scriptOf returns the lines of -answers, or nil without that flag.
func scriptOf(c *console, o options) ([]string, error) {
	if !o.given["answers"] {
		return nil, nil
	}
	return await(c.ctx, func() ([]string, error) { return readScript(o.answers) })
}

// A score is how a rule fares against the steps of a transcript.
type score struct {
	wrong int64 // cells
	first int   // the board that the first is on
}

// scoreOf judges each board against the transcript's own board before it, so that
// one slip counts once. It gives up once more than limit cells are wrong.
func (t *transcript) scoreOf(r rule, limit int64) (s score) {
	g := newGame(t.board(0), r)
	for i := 1; i < t.boards && s.wrong <= limit; i++ {
		g.generation()
		found := t.board(i)
		if wrong := differences(g.board, found); wrong > 0 {
			if s.wrong += int64(wrong); s.first == 0 {
				s.first = i
			}
			g = newGame(found, r)
		}
	}
	return s
}

func differences(a, b *board) (n int) {
	for i := range a.patches {
		for y := range patchSide {
			n += bits.OnesCount64(a.patches[i][y] ^ b.patches[i][y])
		}
	}
	return n
}

func firstDifference(a, b *board) image.Point {
	for y := range a.height {
		for x := 0; x < a.width; x += patchSide {
			if diff := *a.word(x, y) ^ *b.word(x, y); diff != 0 {
				return image.Pt(x+bits.TrailingZeros64(diff), y)
			}
		}
	}
	return image.Point{}
}

// following is the generation after b, which it leaves as it is.
func following(b *board, r rule) *board {
	g := newGame(b.clone(), r)
	g.generation()
	return g.board
}

// shapeIsOpen is true unless a flag has chosen the neighbors. The textbook and
// the handout disagree on them, and a student may follow either.
func shapeIsOpen(o options) bool { return !o.given["neighbors"] && !o.given["rule"] }

// settleShape makes the transcript's rule the one to judge by, and returns its score.
func (t *transcript) settleShape(o options) score {
	best := t.scoreOf(t.rule, math.MaxInt64)
	if !shapeIsOpen(o) || best.wrong == 0 && t.judgeEnding(t.rule) == "" {
		return best
	}
	other := t.rule
	other.shape = cross
	if s := t.scoreOf(other, best.wrong); s.wrong < best.wrong || s.wrong == 0 && t.judgeEnding(other) == "" {
		t.rule, best = other, s
	}
	return best
}

func judge(t *transcript, o options) (v verdict) {
	s := t.settleShape(o)
	namesCross := shapeIsOpen(o) && t.rule.shape == cross
	var faults []string // in the order of the run
	if t.knowsTiles && t.firstStep == 0 {
		if placed := t.board(0).population(); placed != t.tiles {
			faults = append(faults, fmt.Sprintf("step 0: %d live tiles, but %d were asked for", placed, t.tiles))
		}
	}
	if s.wrong > 0 {
		before, found := t.board(s.first-1), t.board(s.first)
		step, expected := t.firstStep+s.first, following(before, t.rule)
		at := firstDifference(expected, found)
		faults = append(faults, fmt.Sprintf("%s: the cell is %s, but should be %s",
			place(step, at), state(found.alive(at.X, at.Y)), state(expected.alive(at.X, at.Y))))
		if len(faults) > 1 {
			v.say("Also wrong at %s.", faults[1])
		}
		v.explainCell(t.rule, before, at, step)
		v.compare(expected, found, at)
		if cause, exact := v.explainWhy(t, s.wrong, o); exact && cause.shape != t.rule.shape && namesCross {
			namesCross = false
			v.say("The counts above look only up, down, left and right, as that is the accepted neighborhood nearest to this run.")
		}
	} else if fault := t.judgeEnding(t.rule); fault != "" {
		faults = append(faults, fault)
		v.explainEnding(t)
	}

	// "1 steps" too, since scripts match this line.
	v.line = fmt.Sprintf("ok, %d steps", t.boards-1)
	if len(faults) > 0 {
		v.status, v.line = judgedWrong, "wrong at "+faults[0]
	}
	if namesCross {
		v.line += " (-neighbors cross)"
	}
	if !t.knowsTiles && t.asked[askTiles] != nil {
		v.say("The number of tiles was not judged; -tiles or -answers gives it.")
	}
	v.say("%s", t.ending(v.status == judgedRight))
	return v
}

// judgeEnding returns what is wrong with the claim or the final state, or "".
func (t *transcript) judgeEnding(r rule) (fault string) {
	const claims = "claims to have stabilized"
	if c := t.claim; c != nil {
		step, earlier := t.firstStep+c.after, c.earlier-t.firstStep
		switch {
		case !t.hasStabilized(r, c.after):
			return fmt.Sprintf("step %d: %s, but the board is new and still changing", step, claims)
		case c.step > 0 && (c.step != step || c.period < 1 || c.period != c.step-c.earlier ||
			earlier >= 0 && !bytes.Equal(t.packed(earlier), t.packed(min(c.after, t.boards-1)))):
			return fmt.Sprintf("step %d: %s, but it is not so that step %d repeats step %d with period %d",
				step, claims, c.step, c.earlier, c.period)
		}
	}
	// The final state is the last step again, or the one that would have been next.
	last := t.board(t.boards - 1)
	if t.final == nil || t.final.equal(last) || t.final.equal(following(last, r)) {
		return ""
	}
	fault = "the final state differs from this step"
	if t.claim != nil {
		fault = claims + ", but " + fault
	}
	return place(t.firstStep+t.boards-1, firstDifference(last, t.final)) + ": " + fault
}

// hasStabilized is true if, by board i, the run has shown all of a cycle. It
// need not have shown any board twice.
func (t *transcript) hasStabilized(r rule, i int) bool {
	i = min(i, t.boards-1)
	next := following(t.board(i), r)
	if t.shows(next, i+1) {
		return true
	}
	// The board shown under the claim may be the last of the cycle.
	shown := i+1 < t.boards || t.final != nil && t.final.equal(next)
	afterNext := following(next, r)
	return shown && (afterNext.equal(next) || t.shows(afterNext, i+1))
}

// shows is true if b is among the first n boards.
func (t *transcript) shows(b *board, n int) bool {
	for i := n - 1; i >= 0; i-- {
		if t.board(i).equal(b) {
			return true
		}
	}
	return false
}
