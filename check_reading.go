package main

// One reading of a transcript, held against the rule: its cells, its tiles and its claim.
//
// A fault is the text that follows "wrong at", or "" if there is none.

import (
	"fmt"
	"image"
	"math/bits"
	"slices"
)

// An outcome is the kind of a verdict. Of several the highest counts, and its number is the exit status.
type outcome int

const (
	judgedRight outcome = iota
	judgedWrong
	notJudged
)

func (o outcome) String() string {
	return [...]string{judgedRight: "ok", judgedWrong: "wrong", notJudged: "not judged"}[o]
}

// A verdict is worded so that a grader can paste it to the student.
type verdict struct {
	outcome outcome
	line    string   // all of it in brief, which scripts match
	detail  []string // lines that explain it to a person
}

// say adds a line to the detail.
func (v *verdict) say(format string, args ...any) {
	v.detail = append(v.detail, fmt.Sprintf(format, args...))
}

// rightFor says even "1 steps", since scripts match this line.
func rightFor(steps int) verdict { return verdict{line: fmt.Sprintf("ok, %d steps", steps)} }

func wrongFor(fault string) verdict { return verdict{outcome: judgedWrong, line: "wrong at " + fault} }

func wrongAt(step int, why string) verdict { return wrongFor(fmt.Sprintf("step %d: %s", step, why)) }

func unjudged(err error) verdict {
	return verdict{outcome: notJudged, line: "not judged: " + err.Error()}
}

// text is the verdict's line after a label, and its detail below.
func (v verdict) text(indent, label string) string {
	text := indent + harmless(label+": "+v.line) + "\n"
	for _, line := range v.detail {
		text += indent + "  " + harmless(line) + "\n"
	}
	return text
}

// instructions are all that the grader says about a run: hints for reading it, and what it is held to.
type instructions struct {
	hints
	start    *chosenStart // The run must begin with this, unless it is nil.
	wasAsked bool         // The program has been given the five answers, in whatever words it asked for them.
}

// A reading is a run, a layout and an answer set together, ready to be judged.
// Its boards count from 0, whatever number the transcript gives to the first.
type reading struct {
	shownRun
	answerSet
	layout   layout
	cells    packedBoards // the run's boards, by that layout
	marks    marks        // as the program prints them
	lastLine string       // of the transcript, unless it ends as usual

	deviation // how it fares under the answers' rule, whose shape is the one that fits best

	// The textbook counts neighbors in a square, and the handout in a cross.
	// Unless a flag has chosen, eitherShape is true and a program may follow either.
	eitherShape bool

	start *chosenStart // Unless this is nil, the run must begin with it.
}

// A deviation is how a rule fares against the steps of a transcript.
type deviation struct {
	wrongCells int64 // cells that are not what the rule makes them
	firstWrong int   // the first board with a wrong cell, or 0
}

// withAnswers returns a copy of the reading under some answers, with the better of the shapes
// allowed. It stops counting once more than limit cells are wrong.
func (rd reading) withAnswers(set answerSet, limit int64) *reading {
	rd.answerSet = set
	rd.deviation = rd.deviationFrom(rd.rule, limit)
	if !rd.eitherShape || rd.isRightUnder(rd.rule, rd.deviation) {
		return &rd
	}
	// The cross has to do better than the square, which wins a tie.
	crossRule := rd.rule
	crossRule.shape = cross
	underCross := rd.deviationFrom(crossRule, min(limit, rd.wrongCells))
	if underCross.wrongCells < rd.wrongCells || rd.isRightUnder(crossRule, underCross) {
		rd.rule = crossRule
		rd.deviation = underCross
	}
	return &rd
}

func (rd *reading) isRight() bool {
	return rd.isRightUnder(rd.rule, rd.deviation) && rd.echoFault() == "" && rd.tilesFault() == ""
}

// isRightUnder reports whether a rule with this deviation explains the steps and the ending too.
func (rd *reading) isRightUnder(r rule, d deviation) bool {
	return d.wrongCells == 0 && rd.endingFault(r) == ""
}

// deviationFrom judges each board against the transcript's own board before it, so that
// one slip counts once. It gives up once more than limit cells are wrong.
func (rd *reading) deviationFrom(r rule, limit int64) deviation {
	var d deviation
	e := newEngine(rd.board(0), nil, r)
	for i := 1; i < rd.boardCount && d.wrongCells <= limit; i++ {
		e.advance()
		found := rd.board(i)
		wrong := e.board().differences(found)
		if wrong == 0 {
			continue
		}
		if d.wrongCells == 0 {
			d.firstWrong = i
		}
		d.wrongCells += int64(wrong)
		e = newEngine(found, nil, r)
	}
	return d
}

// board returns a new copy of board i.
func (rd *reading) board(i int) *board { return rd.cells.board(i) }

// steps is how many boards follow the first, the final state aside.
func (rd *reading) steps() int { return rd.boardCount - 1 }

func (rd *reading) lastStep() int { return rd.firstNumber + rd.steps() }

func (rd *reading) lastBoard() *board { return rd.board(rd.boardCount - 1) }

// final returns the board shown after the last step, or nil.
func (rd *reading) final() *board {
	if rd.cells.count() == rd.boardCount {
		return nil
	}
	return rd.board(rd.boardCount)
}

// acceptedShapes lists the shapes that a right program may use, the reading's own first.
func (rd *reading) acceptedShapes() []shape {
	switch {
	case !rd.eitherShape:
		return []shape{rd.rule.shape}
	case rd.rule.shape == cross:
		return []shape{cross, square}
	}
	return []shape{square, cross}
}

func (rd *reading) accepts(s shape) bool { return slices.Contains(rd.acceptedShapes(), s) }

// fittingRules returns the rule in each accepted shape under which every step is right.
// A short run may fit both, and then nothing says which the program follows.
func (rd *reading) fittingRules() []rule {
	var fitting []rule
	for _, s := range rd.acceptedShapes() {
		r := rd.rule
		r.shape = s
		if rd.deviationFrom(r, 0).wrongCells == 0 {
			fitting = append(fitting, r)
		}
	}
	return fitting
}

func (rd *reading) echoFault() string {
	if rd.unasked == "" {
		return ""
	}
	return fmt.Sprintf("step 0: it echoes the answer %q, which the script does not give there", shorten(rd.unasked))
}

// judgesTiles reports whether the transcript has both the number of tiles and the board that they were placed on.
func (rd *reading) judgesTiles() bool {
	placesItsOwn := rd.start == nil
	return placesItsOwn && rd.firstNumber == 0 && rd.knows(tilesTopic)
}

func (rd *reading) tilesFault() string {
	if !rd.judgesTiles() {
		return ""
	}
	return rd.miscountedTiles()
}

// miscountedTiles returns the fault of the first board, if that is taken for the start.
func (rd *reading) miscountedTiles() string {
	placed := rd.board(0).population()
	if placed == rd.tiles {
		return ""
	}
	return fmt.Sprintf("step 0: %d live tiles, but %d were asked for", placed, rd.tiles)
}

// beginsAsTold reports whether the run begins with any start that was chosen for it.
// The step after that will do too, since some programs never show step 0.
func (rd *reading) beginsAsTold() bool {
	if rd.start == nil {
		return true
	}
	first := rd.board(0)
	if rd.start.isOn(first) || rd.start.leadsTo(first, rd.rule) {
		return true
	}
	// The steps that are shown may be right under both shapes, and the one before them only under a cross.
	crossRule := rd.rule
	crossRule.shape = cross
	return rd.eitherShape && rd.deviationFrom(crossRule, 0).wrongCells == 0 && rd.start.leadsTo(first, crossRule)
}

// A wrongCell is a cell that does not follow from the step before.
type wrongCell struct {
	step     int
	at       image.Point
	before   *board // what the program showed one step earlier
	expected *board // what the rule makes of that
	found    *board // what the program showed instead
}

// firstWrongCell must be called only if there is one.
func (rd *reading) firstWrongCell() wrongCell {
	before := rd.board(rd.firstWrong - 1)
	expected := following(before, rd.rule)
	found := rd.board(rd.firstWrong)
	return wrongCell{
		step:     rd.firstNumber + rd.firstWrong,
		at:       firstDifference(expected, found),
		before:   before,
		expected: expected,
		found:    found,
	}
}

func (c wrongCell) fault() string {
	alive := c.found.alive(c.at.X, c.at.Y)
	return fmt.Sprintf("%s: the cell is %s, but should be %s",
		stepAndCell(c.step, c.at), aliveOrDead(alive), aliveOrDead(!alive))
}

// endingFault returns what is wrong with the claim or the final state under a rule.
func (rd *reading) endingFault(r rule) string {
	if fault := rd.claimFault(r); fault != "" {
		return fault
	}
	return rd.finalStateFault(r)
}

const claimsBut = "claims to have stabilized, but "

func (rd *reading) claimFault(r rule) string {
	c := rd.claim
	if c == nil {
		return ""
	}
	opening := fmt.Sprintf("step %d: %s", rd.firstNumber+rd.claimAfter, claimsBut)
	if c.allDied && !rd.diesOut(r, rd.claimAfter) {
		return fmt.Sprintf("step %d: claims that all cells have died, but some live on", rd.firstNumber+rd.claimAfter)
	}
	if !c.allDied && !rd.hasStabilized(r, rd.claimAfter) {
		return opening + "the board is new and still changing"
	}
	givesNumbers := c.step > 0
	if givesNumbers && !rd.repeatsAsClaimed(c) {
		return opening + fmt.Sprintf("it is not so that step %d repeats step %d with period %d",
			c.step, c.earlier, c.period)
	}
	return ""
}

// diesOut reports whether board i is empty, or the next one would be.
func (rd *reading) diesOut(r rule, i int) bool {
	return rd.cells.isEmpty(i) || following(rd.board(i), r).population() == 0
}

// repeatsAsClaimed checks the numbers of a claim such as "Step 7 repeats step 5 (period 2)".
func (rd *reading) repeatsAsClaimed(c *claim) bool {
	if c.step != rd.firstNumber+rd.claimAfter {
		return false
	}
	if c.period < 1 || c.period != c.step-c.earlier {
		return false
	}
	if c.earlier < rd.firstNumber {
		return true // That step is not shown, so nothing speaks against the claim.
	}
	return rd.cells.same(c.earlier-rd.firstNumber, rd.claimAfter)
}

// finalStateFault accepts the last step again, or the one that would have been next.
func (rd *reading) finalStateFault(r rule) string {
	final := rd.final()
	if final == nil {
		return ""
	}
	last := rd.lastBoard()
	if final.equal(last) || final.equal(following(last, r)) {
		return ""
	}
	why := "the final state differs from this step"
	if rd.claim != nil {
		why = claimsBut + why
	}
	return stepAndCell(rd.lastStep(), firstDifference(last, final)) + ": " + why
}

// hasStabilized reports whether, by board i, the run has shown all of a cycle.
// It need not have shown any board twice.
func (rd *reading) hasStabilized(r rule, i int) bool {
	next := following(rd.board(i), r)
	if rd.shows(next, i+1) {
		return true
	}
	// The board shown under the claim may be the last of the cycle.
	final := rd.final()
	showsNext := i+1 < rd.boardCount || (final != nil && final.equal(next))
	if !showsNext {
		return false
	}
	afterNext := following(next, r)
	return afterNext.equal(next) || rd.shows(afterNext, i+1)
}

// endsBefore reports whether the run shows fewer steps, and has not stabilized under any rule that fits it.
func (rd *reading) endsBefore(steps int) bool {
	saysAllDied := rd.claim != nil && rd.claim.allDied
	if rd.steps() >= steps || saysAllDied {
		return false
	}
	return !slices.ContainsFunc(rd.fittingRules(), func(r rule) bool { return rd.hasStabilized(r, rd.boardCount-1) })
}

// stillFor returns the step of the first board that is shown so many more times in a row, among the first n boards.
func (rd *reading) stillFor(repeats, n int) (step int, ok bool) {
	still := 0
	for i := 1; i < n; i++ {
		if !rd.cells.same(i, still) {
			still = i
		}
		if i-still == repeats {
			return rd.firstNumber + still, true
		}
	}
	return 0, false
}

// shows reports whether b is among the first n boards. Most cycles are short, so
// it looks at the latest first.
func (rd *reading) shows(b *board, n int) bool {
	for i := n - 1; i >= 0; i-- {
		if rd.board(i).equal(b) {
			return true
		}
	}
	return false
}

// firstDifference returns the first cell, row by row, in which two boards differ.
func firstDifference(a, b *board) image.Point {
	var first image.Point
	found := false
	a.xor(b).eachLiveWord(func(x, y int, cells uint64) {
		if !found {
			first = image.Pt(x+bits.TrailingZeros64(cells), y)
			found = true
		}
	})
	return first
}

// stepAndCell counts rows and columns from 1, as a person does.
func stepAndCell(step int, at image.Point) string {
	return fmt.Sprintf("step %d, row %d, column %d", step, at.Y+1, at.X+1)
}

func aliveOrDead(alive bool) string {
	if alive {
		return "alive"
	}
	return "dead"
}
