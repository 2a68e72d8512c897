package main

// Judging a transcript, explaining why it is wrong, and replaying it.
//
// transcript.go has read the boards, and knows nothing of the game. Here each
// of them is held against the board before it. If one is wrong, the run is
// played again in each of the ways that students misread the rule, so that the
// verdict can say which mistake was made.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// An outcome is also the exit status, and of several the highest counts.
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
	line    string   // This says it all in brief, and scripts match it.
	detail  []string // These lines explain it to a person.
}

// say adds a line to the detail.
func (v *verdict) say(format string, args ...any) {
	v.detail = append(v.detail, fmt.Sprintf(format, args...))
}

func wrongAt(step int, why string) verdict {
	return verdict{outcome: judgedWrong, line: fmt.Sprintf("wrong at step %d: %s", step, why)}
}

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

// checkTranscripts judges the files on every core, and prints their verdicts in order.
func checkTranscripts(c *console, names []string, told hints, steps int) (outcome, error) {
	next, stop := inOrder(c.ctx, len(names), func(_ context.Context, i int) verdict {
		return checkTranscript(names[i], c.stdin, told, steps)
	})
	// Nothing can end a blocked read, so to wait for stop might be to wait for ever.
	defer func() { go stop() }()

	worst := judgedRight
	for _, name := range names {
		var v verdict
		err := c.slowly("checking "+name, func() (err error) {
			v, err = next()
			return err
		})
		if err != nil {
			return worst, err
		}
		c.print(v.text("", name))
		if v.outcome == notJudged {
			c.note("%s: %s", name, v.line)
		}
		if err := c.out.Flush(); err != nil {
			return worst, err
		}
		worst = max(worst, v.outcome)
	}
	return worst, nil
}

// checkTranscript judges one file. Its run must show so many steps, or stabilize.
func checkTranscript(name string, stdin io.Reader, told hints, steps int) verdict {
	h, err := loadTranscript(name, stdin, told)
	if err != nil {
		return unjudged(err)
	}
	v := h.judge()
	if v.outcome == judgedRight && h.endsBefore(steps) {
		why := fmt.Sprintf("the run ends here, after %d of %d steps and without having stabilized", h.steps(), steps)
		v = wrongAt(h.lastStep(), why)
	}
	h.describeEnding(&v)
	if v.outcome != judgedRight {
		return v
	}
	if names := h.untested(); len(names) > 0 {
		v.say("not tested: %s", strings.Join(names, "; "))
	}
	return v
}

// A hearing is one way to read a transcript, ready to be judged. Its boards
// count from 0, whatever number the transcript gives to the first.
type hearing struct {
	shownRun
	reading
	lens     lens
	cells    stack  // These are the run's boards, as the lens sees them.
	marks    marks  // The program prints a live and a dead cell with these.
	lastLine string // The transcript ends with this, unless it ends as usual.

	rule  rule // The run is held to this rule.
	score      // This is how the run fares under it.

	// The textbook counts neighbors in a square, and the handout in a cross.
	// Unless a flag has chosen, eitherShape is true and a program may follow either.
	eitherShape bool

	// Another run may have shown that the program heads its start "Step 1".
	showsStart bool

	start *chosenStart // Unless this is nil, the run must begin with it.
}

// A score is how a rule fares against the steps of a transcript.
type score struct {
	wrong int64 // So many cells are not what the rule makes them.
	first int   // The first of them is on this board. It is 0 if there is none.
}

// loadTranscript reads a file, or standard input for "-", that shows at least one step.
func loadTranscript(name string, stdin io.Reader, told hints) (*hearing, error) {
	var text string
	read := func(r io.Reader) (err error) {
		text, err = readText(r)
		return err
	}
	var err error
	if name == "-" {
		err = read(atMost(stdin, maxTranscriptBytes))
	} else {
		err = readFile(name, maxTranscriptBytes, read)
	}
	if err != nil {
		return nil, err
	}
	t, err := readTranscript(text, told)
	switch {
	case err != nil:
		return nil, err
	case len(t.runs) > 0 && len(t.runs[0].printed) >= 2:
		return choose(t, told)
	case strings.TrimSpace(text) == "":
		return nil, errors.New("fewer than two boards: the file is empty")
	}
	return nil, fmt.Errorf("fewer than two boards; the last line is %q", lastLine(screensOf(tailOf(text))[0]))
}

// tailOf is enough of the end of a text to hold its last line.
func tailOf(text string) string { return text[max(0, len(text)-2*maxPromptLength):] }

// Choosing. Both verdicts need evidence. A run is right only in a way of reading
// it that the text favors, since on a smaller board or under other answers many a
// wrong run is right. And it is wrong only if no credible reading makes it right.

// choose returns the hearing that gives the verdict, or says why there can be none.
func choose(t *transcript, told hints) (*hearing, error) {
	c := chooser{transcript: t, told: told}
	var rightInItsCells *hearing
	right := c.find(false, func(h *hearing) bool {
		if h.wrong == 0 && rightInItsCells == nil {
			rightInItsCells = h
		}
		return h.isRight() && h.beginsAsTold()
	})
	if right != nil {
		return right, nil
	}
	if c.isTrimmed {
		return nil, errTrimmed
	}
	rival := c.find(true, func(h *hearing) bool { return h.isRight() && h.beginsAsTold() })
	if rival == nil && rightInItsCells == nil && told.start != nil {
		rival = c.find(true, (*hearing).isRight) // Another start is a reason to doubt it, and none to believe the rest.
	}
	if rival != nil {
		return nil, rival.firstDoubt()
	}
	if doubt := c.readings[0].doubt; doubt != nil {
		return nil, doubt
	}
	if rightInItsCells != nil {
		return rightInItsCells, cmp.Or(rightInItsCells.doubtOfFinalState(), c.doubtOfStart(rightInItsCells))
	}
	return c.chooseAmongWrong()
}

// doubtOfStart returns an error if a run does not seem to begin as it should, but
// its boards may have been misread. Even a part of a still life is right in its cells.
func (c chooser) doubtOfStart(h *hearing) error {
	mayHideCellsInBlanks := c.hasBlank() && !c.changes()
	mayBeMisread := c.uncertain || c.isSlight() || mayHideCellsInBlanks
	if c.sized || !mayBeMisread || h.beginsAsTold() {
		return nil
	}
	return fmt.Errorf("read as boards of %dx%d, it does not begin with the start pattern; pass -size if that is right",
		h.cells.width, h.cells.height)
}

// A chooser holds the ways of reading a transcript against the rule.
type chooser struct {
	*transcript
	told hints
}

// find returns the first hearing that passes a test, among those with a doubt or those without.
func (c chooser) find(withDoubt bool, passes func(*hearing) bool) *hearing {
	for _, run := range c.runs {
		for _, l := range c.allLenses() {
			if !withDoubt && cmp.Or(run.doubt, l.doubt) != nil {
				continue
			}
			unscored := c.prepare(run, l)
			for _, r := range c.readings {
				hasDoubt := cmp.Or(run.doubt, l.doubt, r.doubt) != nil
				if hasDoubt != withDoubt {
					continue
				}
				if h := unscored.scored(r, 0); passes(h) {
					return h
				}
			}
		}
	}
	return nil
}

// mayInvert reports whether nothing but custom says which mark is alive.
func (c chooser) mayInvert() bool {
	isStarOnADeadMark := c.live == '*' && !c.marks.inDoubt()
	return c.told.marks == marks{} && !c.marks.standard() && !isStarOnADeadMark
}

func (c chooser) allLenses() []lens {
	all := slices.Clone(c.lenses)
	if c.mayInvert() {
		for _, l := range c.lenses {
			l.inverted = true
			all = append(all, l)
		}
	}
	return all
}

// chooseAmongWrong is for a run with wrong cells however it is read. It returns
// the likeliest hearing, unless there is a sign that those cells were misread.
func (c chooser) chooseAmongWrong() (*hearing, error) {
	h := c.hear(c.likeliestRun, c.lenses[0], math.MaxInt64)
	if c.mayInvert() {
		inverted := h.lens
		inverted.inverted = true
		isEitherWayLikely := c.marks.inDoubt() && c.live != '*'
		if isEitherWayLikely || c.hear(h.shownRun, inverted, h.wrong/2).wrong < h.wrong/2 {
			return nil, fmt.Errorf("the run is wrong either way, and %w", errInDoubt(c.marks))
		}
	}
	if !c.sized && h.followsItsCells() {
		return nil, errors.New("it seems to show only the box around its live cells, which moves")
	}
	if (c.uncertain || c.isSlight()) && !h.seemsReadRightly() {
		return nil, fmt.Errorf("read as boards of %dx%d, it follows no rule, so those may not be its boards",
			h.cells.width, h.cells.height)
	}
	if i := slices.IndexFunc(h.seams, func(s seam) bool { return s.board == h.first }); i >= 0 {
		return c.chooseAtSeam(h, h.seams[i])
	}
	return h, h.doubtOfWrongStep()
}

// chooseAtSeam is for a run that first goes wrong just where the program says something unusual.
func (c chooser) chooseAtSeam(h *hearing, s seam) (*hearing, error) {
	if s.board > 1 {
		if s.restarts && !h.firstWrongCell().isNearlyRight() {
			return c.hear(h.before(s), h.lens, math.MaxInt64), nil
		}
		return nil, s.doubt
	}
	// Many programs say something once after the start, so that alone is no sign.
	if h.boards > 2 && c.hear(h.withoutFirst(), h.lens, 0).wrong == 0 {
		return nil, s.doubt
	}
	return h, h.doubtOfWrongStep()
}

// prepare returns a hearing that has no answers yet.
func (c chooser) prepare(run shownRun, l lens) hearing {
	h := hearing{
		shownRun:    run,
		lens:        l,
		cells:       c.slots.through(l, run.printed),
		marks:       c.marks,
		lastLine:    c.lastLine,
		eitherShape: !c.told.given.knows(shapeTopic),
		start:       c.told.start,
	}
	if l.inverted {
		h.marks = h.marks.swapped()
	}
	return h
}

// hear scores a run under the likeliest answers.
func (c chooser) hear(run shownRun, l lens, limit int64) *hearing {
	return c.prepare(run, l).scored(c.readings[0], limit)
}

// scored returns a copy of h under some answers, with the better of the shapes
// allowed. It stops counting once more than limit cells are wrong.
func (h hearing) scored(r reading, limit int64) *hearing {
	h.reading = r
	h.rule = r.rule
	h.score = h.scoreOf(h.rule, limit)
	if !h.eitherShape || h.isRightUnder(h.rule, h.score) {
		return &h
	}
	// The cross has to do better than the square, which wins a tie.
	crossRule := h.rule
	crossRule.shape = cross
	crossScore := h.scoreOf(crossRule, min(limit, h.wrong))
	if crossScore.wrong < h.wrong || h.isRightUnder(crossRule, crossScore) {
		h.rule = crossRule
		h.score = crossScore
	}
	return &h
}

func (h *hearing) isRight() bool {
	return h.isRightUnder(h.rule, h.score) && h.echoFault() == "" && h.tilesFault() == ""
}

func (h *hearing) firstDoubt() error { return cmp.Or(h.shownRun.doubt, h.lens.doubt, h.reading.doubt) }

// seemsReadRightly reports whether the steps follow the rule, or some misreading
// of it, much more closely than unrelated boards would.
func (h *hearing) seemsReadRightly() bool {
	var byChance float64
	for i := 1; i < h.boards; i++ {
		byChance += differencesByChance(following(h.board(i-1), h.rule), h.board(i))
	}
	const fewestToTell = 8 // Two patterns in a menu may be close by luck.
	if byChance < fewestToTell {
		return false
	}
	return float64(h.wrong) < byChance/2 || float64(h.findCause().unexplained) < byChance/2
}

// differencesByChance is in how many cells two unrelated boards with these populations would differ.
func differencesByChance(a, b *board) float64 {
	cells := float64(a.width * a.height)
	liveA, liveB := float64(a.population()), float64(b.population())
	return liveA + liveB - 2*liveA*liveB/cells
}

func (c wrongCell) isNearlyRight() bool {
	return float64(c.expected.differences(c.found)) < differencesByChance(c.expected, c.found)/2
}

var errSkipsSteps = errors.New("it seems to leave out steps, since a board is right for a later one")

// doubtOfWrongStep returns an error if the first wrong board may just be a later step.
func (h *hearing) doubtOfWrongStep() error {
	cell := h.firstWrongCell()
	killsAll := cell.found.population() == 0 && h.boards > 2
	if !h.numbered && !killsAll && comesLater(cell.found, cell.before, h.rule) {
		return errSkipsSteps
	}
	return nil
}

// doubtOfFinalState does the same for a program that shows its start, and then only its end.
func (h *hearing) doubtOfFinalState() error {
	if h.finalStateFault(h.rule) != "" && comesLater(h.final(), h.lastBoard(), h.rule) {
		return errSkipsSteps
	}
	return nil
}

// comesLater reports whether a board is another one than start, which start turns into in time.
func comesLater(b, start *board, r rule) bool {
	const mostSteps, mostCellSteps = 1000, 1 << 26
	if b.equal(start) {
		return false
	}
	e := newEngine(start.clone(), nil, r)
	for range min(mostSteps, mostCellSteps/(b.width*b.height)) {
		e.advance()
		if e.board().equal(b) {
			return true
		}
	}
	return false
}

// isRightUnder reports whether a rule with this score explains the steps and the ending too.
func (h *hearing) isRightUnder(r rule, s score) bool {
	return s.wrong == 0 && h.endingFault(r) == ""
}

// board returns a new copy of board i.
func (h *hearing) board(i int) *board { return h.cells.board(i) }

// steps is how many boards follow the first, the final state aside.
func (h *hearing) steps() int { return h.boards - 1 }

func (h *hearing) lastStep() int { return h.firstStep + h.steps() }

func (h *hearing) lastBoard() *board { return h.board(h.boards - 1) }

// final returns the board shown after the last step, or nil.
func (h *hearing) final() *board {
	if h.cells.count() == h.boards {
		return nil
	}
	return h.board(h.boards)
}

// scoreOf judges each board against the transcript's own board before it, so that
// one slip counts once. It gives up once more than limit cells are wrong.
func (h *hearing) scoreOf(r rule, limit int64) score {
	var s score
	e := newEngine(h.board(0), nil, r)
	for i := 1; i < h.boards && s.wrong <= limit; i++ {
		e.advance()
		found := h.board(i)
		wrong := e.board().differences(found)
		if wrong == 0 {
			continue
		}
		if s.wrong == 0 {
			s.first = i
		}
		s.wrong += int64(wrong)
		e = newEngine(found, nil, r)
	}
	return s
}

// followsItsCells reports whether the program seems to play on an endless plane,
// and to print only the box around its live cells. It looks at the first wrong step.
func (h *hearing) followsItsCells() bool {
	endless := h.rule
	endless.edges = noEdges
	if endless.birth.has(0) {
		return false // That would fill the plane.
	}
	before := h.board(h.first - 1)
	if before.bounds() != before.area() {
		return false
	}
	expected := following(before, endless).trimmed()
	found := h.board(h.first)
	return expected.area() == found.area() && expected.equal(found)
}

// Judging. A fault is the text that follows "wrong at", or "" if there is none.

// judge names the earliest fault of the run. Its detail explains the first wrong
// cell or, if there is none, a wrong ending.
func (h *hearing) judge() verdict {
	var v verdict
	fault := cmp.Or(h.echoFault(), h.tilesFault())
	if fault == "" && !h.beginsAsTold() {
		fault = "step 0: not the start pattern"
		h.explainStart(&v)
	}
	namesCross := h.eitherShape && h.rule.shape == cross
	if h.wrong > 0 {
		cell := h.firstWrongCell()
		if fault != "" {
			v.say("Also wrong at %s.", cell.fault())
		}
		fault = cmp.Or(fault, cell.fault())
		h.explainCell(&v, cell)
		why := h.findCause()
		v.say("%d of %d cells wrong", h.wrong, h.cellsJudged())
		v.detail = append(v.detail, why.lines...)
		if namesCross && why.knowsShape && why.shape != cross {
			namesCross = false // The verdict must not read as if the program used a cross.
			v.say("The counts above look only up, down, left and right, " +
				"as that is the accepted neighborhood nearest to this run.")
		}
	} else if endingFault := h.endingFault(h.rule); endingFault != "" {
		fault = cmp.Or(fault, endingFault)
		h.explainEnding(&v)
	}

	if fault == "" {
		v.line = fmt.Sprintf("ok, %d steps", h.steps()) // Even "1 steps", since scripts match this line.
	} else {
		v.outcome = judgedWrong
		v.line = "wrong at " + fault
	}
	if namesCross {
		v.line += " (-neighbors cross)"
	}
	return v
}

func (h *hearing) echoFault() string {
	if h.unasked == "" {
		return ""
	}
	return fmt.Sprintf("step 0: it echoes the answer %q, which the script does not give there", shorten(h.unasked))
}

// judgesTiles reports whether the transcript has both the number of tiles and the board that they were placed on.
func (h *hearing) judgesTiles() bool {
	placesItsOwn := h.start == nil
	showsThem := h.firstStep == 0 || h.showsStart
	return placesItsOwn && showsThem && h.knows(tilesTopic)
}

func (h *hearing) tilesFault() string {
	if !h.judgesTiles() {
		return ""
	}
	placed := h.board(0).population()
	if placed == h.tiles {
		return ""
	}
	return fmt.Sprintf("step 0: %d live tiles, but %d were asked for", placed, h.tiles)
}

// beginsAsTold reports whether the run begins with any start that was chosen for it.
// The step after that will do too, since some programs never show step 0.
func (h *hearing) beginsAsTold() bool {
	if h.start == nil {
		return true
	}
	first := h.board(0)
	if h.start.isOn(first) || h.start.leadsTo(first, h.rule) {
		return true
	}
	// The steps that are shown may be right under both shapes, and the one before them only under a cross.
	crossRule := h.rule
	crossRule.shape = cross
	return h.eitherShape && h.scoreOf(crossRule, 0).wrong == 0 && h.start.leadsTo(first, crossRule)
}

func (h *hearing) explainStart(v *verdict) {
	first := h.board(0)
	if size := h.start.size; h.start.hasSize() && size != first.area().Size() {
		v.say("The start is a whole board of %dx%d, and this run's is %dx%d.",
			size.X, size.Y, first.width, first.height)
		return
	}
	v.say("The first board (population %d) is neither the start (population %d) nor the step after it.",
		first.population(), h.start.tiles)
}

// A wrongCell is a cell that does not follow from the step before.
type wrongCell struct {
	step     int
	at       image.Point
	before   *board // The program showed this board one step earlier.
	expected *board // The rule turns that board into this one.
	found    *board // The program showed this one instead.
}

// firstWrongCell must be called only if the score has a wrong cell.
func (h *hearing) firstWrongCell() wrongCell {
	before := h.board(h.first - 1)
	expected := following(before, h.rule)
	found := h.board(h.first)
	return wrongCell{
		step:     h.firstStep + h.first,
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
func (h *hearing) endingFault(r rule) string {
	if fault := h.claimFault(r); fault != "" {
		return fault
	}
	return h.finalStateFault(r)
}

const claimsBut = "claims to have stabilized, but "

func (h *hearing) claimFault(r rule) string {
	c := h.claim
	if c == nil {
		return ""
	}
	opening := fmt.Sprintf("step %d: %s", h.firstStep+h.claimAfter, claimsBut)
	if c.allDied && !h.diesOut(r, h.claimAfter) {
		return fmt.Sprintf("step %d: claims that all cells have died, but some live on", h.firstStep+h.claimAfter)
	}
	if !c.allDied && !h.hasStabilized(r, h.claimAfter) {
		return opening + "the board is new and still changing"
	}
	givesNumbers := c.step > 0
	if givesNumbers && !h.repeatsAsClaimed(c) {
		return opening + fmt.Sprintf("it is not so that step %d repeats step %d with period %d",
			c.step, c.earlier, c.period)
	}
	return ""
}

// diesOut reports whether board i is empty, or the next one would be.
func (h *hearing) diesOut(r rule, i int) bool {
	return h.cells.isEmpty(i) || following(h.board(i), r).population() == 0
}

// repeatsAsClaimed checks the numbers of a claim such as "Step 7 repeats step 5 (period 2)".
func (h *hearing) repeatsAsClaimed(c *claim) bool {
	if c.step != h.firstStep+h.claimAfter {
		return false
	}
	if c.period < 1 || c.period != c.step-c.earlier {
		return false
	}
	if c.earlier < h.firstStep {
		return true // That step is not shown, so nothing speaks against the claim.
	}
	return h.cells.same(c.earlier-h.firstStep, h.claimAfter)
}

// finalStateFault accepts the last step again, or the one that would have been next.
func (h *hearing) finalStateFault(r rule) string {
	final := h.final()
	if final == nil {
		return ""
	}
	last := h.lastBoard()
	if final.equal(last) || final.equal(following(last, r)) {
		return ""
	}
	why := "the final state differs from this step"
	if h.claim != nil {
		why = claimsBut + why
	}
	return stepAndCell(h.lastStep(), firstDifference(last, final)) + ": " + why
}

// hasStabilized reports whether, by board i, the run has shown all of a cycle.
// It need not have shown any board twice.
func (h *hearing) hasStabilized(r rule, i int) bool {
	next := following(h.board(i), r)
	if h.shows(next, i+1) {
		return true
	}
	// The board shown under the claim may be the last of the cycle.
	showsNext := i+1 < h.boards || h.finalStateIs(next)
	if !showsNext {
		return false
	}
	afterNext := following(next, r)
	return afterNext.equal(next) || h.shows(afterNext, i+1)
}

func (h *hearing) finalStateIs(b *board) bool {
	final := h.final()
	return final != nil && final.equal(b)
}

// endsBefore reports whether the run shows fewer steps, and has not stabilized.
func (h *hearing) endsBefore(steps int) bool {
	saysAllDied := h.claim != nil && h.claim.allDied
	return h.steps() < steps && !saysAllDied && !h.hasStabilized(h.rule, h.boards-1)
}

// shows reports whether b is among the first n boards. Most cycles are short, so
// it looks at the latest first.
func (h *hearing) shows(b *board, n int) bool {
	for i := n - 1; i >= 0; i-- {
		if h.board(i).equal(b) {
			return true
		}
	}
	return false
}

// The ways in which students misread the rule.

// mistakes is a set of the classic ones.
type mistakes uint

const (
	inPlace mistakes = 1 << iota
	countsItself
	listsSwapped
	birthsUseSurvive
	mistakeSets // Every set is less than this.
)

func (m mistakes) has(one mistakes) bool { return m&one != 0 }

// each lists the mistakes of a set, one at a time.
func (m mistakes) each() []mistakes {
	var list []mistakes
	for one := inPlace; one < mistakeSets; one <<= 1 {
		if m.has(one) {
			list = append(list, one)
		}
	}
	return list
}

// describe names one mistake, and tells the student what it means.
func (m mistakes) describe() (name, advice string) {
	switch m {
	case inPlace:
		return "updates in place",
			"Cells change while their neighbors are still being counted; write each step to a second board."
	case countsItself:
		return "counts itself",
			"A live cell is counted as one of its own neighbors; leave it out."
	case listsSwapped:
		return "lists swapped",
			"The list for staying alive and the list for becoming alive are used the wrong way round."
	default:
		return "births use the survive list",
			"Dead cells are tested against the list for staying alive, not their own."
	}
}

// A misreading is one way that a program may have misunderstood the game.
type misreading struct {
	shape    shape
	edges    edges
	mistakes mistakes
}

// applyTo returns the rule that such a program follows. Only updating in place
// is more than a change of rule.
func (m misreading) applyTo(right rule) rule {
	wrong := right
	wrong.shape = m.shape
	wrong.edges = m.edges
	if m.mistakes.has(listsSwapped) {
		wrong.survive, wrong.birth = wrong.birth, wrong.survive
	}
	if m.mistakes.has(birthsUseSurvive) {
		wrong.birth = wrong.survive
	}
	if m.mistakes.has(countsItself) {
		wrong.survive = wrong.survive.withoutSelf()
	}
	return wrong
}

// misreadings lists them all. The simplest explanation is the likeliest, so
// those with the fewest departures come first.
func (h *hearing) misreadings() []misreading {
	right := misreading{shape: h.rule.shape, edges: h.rule.edges}
	allEdges := likelyEdges(h.rule)
	allShapes := likelyShapes(h.rule)
	var all []misreading
	for set := range mistakeSets {
		for _, e := range allEdges {
			for _, s := range allShapes {
				m := misreading{shape: s, edges: e, mistakes: set}
				if m != right {
					all = append(all, m)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b misreading) int {
		return cmp.Compare(h.departures(a), h.departures(b))
	})
	return all
}

// likelyEdges lists the right edges, and then those that a student might use instead.
func likelyEdges(right rule) []edges {
	likely := []edges{right.edges}
	for _, e := range []edges{deadEdges, torus} {
		if e != right.edges {
			likely = append(likely, e)
		}
	}
	return likely
}

// likelyShapes lists the right shape among those that a student might use instead.
func likelyShapes(right rule) []shape {
	likely := []shape{square, cross, diamond}
	if right.distance == 1 { // A cross is a diamond then, and one name for it is enough.
		likely = []shape{square, cross}
		if right.shape == diamond {
			likely = []shape{square, diamond}
		}
	}
	if right.shape == hex {
		likely = append(likely, hex)
	}
	return likely
}

// acceptedShapes lists the shapes that a right program may use, the hearing's own first.
func (h *hearing) acceptedShapes() []shape {
	accepted := []shape{h.rule.shape}
	for _, s := range []shape{square, cross} {
		if s != h.rule.shape && h.accepts(s) {
			accepted = append(accepted, s)
		}
	}
	return accepted
}

func (h *hearing) accepts(s shape) bool {
	if s == h.rule.shape {
		return true
	}
	return h.eitherShape && (s == square || s == cross)
}

// departures counts the things that a misreading gets wrong.
func (h *hearing) departures(m misreading) int {
	n := bits.OnesCount(uint(m.mistakes))
	if m.edges != h.rule.edges {
		n++
	}
	if !h.accepts(m.shape) {
		n++
	}
	return n
}

// explainsAll reports whether a misreading gets every cell as the program did.
// Most are ruled out within a few cells.
func (h *hearing) explainsAll(m misreading) bool { return h.unexplained(m, 0) == 0 }

// unexplained counts the cells that a misreading does not explain. It gives up
// once there are more than limit.
func (h *hearing) unexplained(m misreading, limit int64) int64 {
	r := m.applyTo(h.rule)
	if m.mistakes.has(inPlace) {
		return h.unexplainedInPlace(r, limit)
	}
	return h.scoreOf(r, limit).wrong
}

func (h *hearing) unexplainedInPlace(r rule, limit int64) int64 {
	// This table is r.lives for a dead cell and for a live one, and is quicker to ask.
	var lives [2][]uint8
	for neighbors := range r.neighborhood() + 1 {
		lives[0] = append(lives[0], bit(r.lives(false, neighbors)))
		lives[1] = append(lives[1], bit(r.lives(true, neighbors)))
	}
	var wrong int64
	update := func(was, found uint8, neighbors int) (now uint8, goOn bool) {
		now = lives[was][neighbors]
		wrong += int64(now ^ found)
		return now, wrong <= limit
	}
	for i := 1; i < h.boards && wrong <= limit; i++ {
		sameStepAgain := i > 1 && h.cells.same(i-2, i-1) && h.cells.same(i-1, i)
		if sameStepAgain && wrong == 0 {
			continue
		}
		h.stepCellByCell(i, r, update)
	}
	return wrong
}

// Stepping cell by cell. The engine changes all cells at once and keeps its
// counts to itself, so it can neither update in place nor tell what a cell saw.

// A cellVisitor is told what a cell was, what the program made of it, and how
// many live neighbors it has. The cells after it are counted with this one set
// to now. A cell is 1 if it is alive, and 0 if it is dead.
type cellVisitor func(was, found uint8, neighbors int) (now uint8, goOn bool)

// stepCellByCell goes through the step to board i as a student's loop does: on
// one board, row by row, and from left to right.
func (h *hearing) stepCellByCell(i int, r rule, visit cellVisitor) {
	if r.edges.twisted() {
		visitPlainly(h.board(i-1), h.board(i), r, visit)
	} else {
		visitWithSums(h.cells, i, r, visit)
	}
}

// visitPlainly counts with life.go's neighbors, and changes b as it goes.
func visitPlainly(b, found *board, r rule, visit cellVisitor) {
	for y := range b.height {
		for x := range b.width {
			now, goOn := visit(bit(b.alive(x, y)), bit(found.alive(x, y)), r.neighbors(b, x, y))
			if !goOn {
				return
			}
			b.set(x, y, now == 1)
		}
	}
}

// visitWithSums does the same much faster, for dead edges or a torus. While one
// row is visited the others hold still, so running sums can count their cells.
func visitWithSums(cells stack, i int, r rule, visit cellVisitor) {
	sums := newRunningSums(cells.width, cells.height, r)
	var row, found []uint8
	rowBefore := func(y int) []uint8 {
		return append(cells.row(row[:0], i-1, y), 0) // The extra cell stands for all beyond a dead edge.
	}
	for y := range cells.height {
		row = rowBefore(y)
		sums.setRow(y, row)
	}
	inOtherRows := make([]int, cells.width)
	var inOwnRow []int
	for y := range cells.height {
		row = rowBefore(y)
		found = cells.row(found[:0], i, y)
		sums.countOtherRows(inOtherRows, y)
		inOwnRow = sums.appendOwnRow(inOwnRow[:0], y)
		for x, neighbors := range inOtherRows {
			for _, offset := range inOwnRow {
				neighbors += int(row[sums.columns[x+offset]])
			}
			now, goOn := visit(row[x], found[x], neighbors)
			if !goOn {
				return
			}
			row[x] = now
		}
		sums.setRow(y, row)
	}
}

// runningSums counts the live cells in any part of a row with one subtraction.
// Each row is widened on both sides by the rule's distance, so that no
// neighborhood reaches beyond it.
type runningSums struct {
	rule   rule
	height int

	// columns says which column of the board stands at each index of a widened
	// row. Beyond a dead edge it is the board's width, where rows have a dead cell.
	columns []int

	// totals holds, row after row, how many live cells are left of each index.
	totals []int16
}

func newRunningSums(width, height int, r rule) *runningSums {
	columns := make([]int, width+2*r.distance)
	for index := range columns {
		column, exists := onBoard(index-r.distance, width, r.edges)
		if !exists {
			column = width
		}
		columns[index] = column
	}
	totals := make([]int16, height*(len(columns)+1))
	return &runningSums{rule: r, height: height, columns: columns, totals: totals}
}

// onBoard returns the row or the column that n stands for. Beyond a dead edge there is none.
func onBoard(n, side int, e edges) (int, bool) {
	inside := wrapped(n, side)
	return inside, inside == n || e == torus
}

func (s *runningSums) totalsOf(y int) []int16 { return s.totals[y*(len(s.columns)+1):] }

func (s *runningSums) setRow(y int, row []uint8) {
	totals := s.totalsOf(y)
	for index, x := range s.columns {
		totals[index+1] = totals[index] + int16(row[x])
	}
}

// countOtherRows sets, for each cell of row y, how many live neighbors it has in other rows.
func (s *runningSums) countOtherRows(neighbors []int, y int) {
	clear(neighbors)
	distance := s.rule.distance
	for dy := -distance; dy <= distance; dy++ {
		other, exists := onBoard(y+dy, s.height, s.rule.edges)
		if !exists || other == y {
			continue
		}
		left, right := s.rule.row(dy)
		totals := s.totalsOf(other)
		atStart := totals[distance+left:]
		atEnd := totals[distance+right+1:]
		for x := range neighbors {
			neighbors[x] += int(atEnd[x] - atStart[x])
		}
	}
}

// appendOwnRow appends the neighbors that a cell has in its own row y, each as
// what to add to the cell's column to get an index of the widened row. On a low
// torus, the rows above and below come round to row y too.
func (s *runningSums) appendOwnRow(offsets []int, y int) []int {
	distance := s.rule.distance
	for dy := -distance; dy <= distance; dy++ {
		other, exists := onBoard(y+dy, s.height, s.rule.edges)
		if !exists || other != y {
			continue
		}
		left, right := s.rule.row(dy)
		for dx := left; dx <= right; dx++ {
			if dx != 0 || dy != 0 {
				offsets = append(offsets, distance+dx)
			}
		}
	}
	return offsets
}

// Finding the lists that a program acts on.

// A situation is all that a rule knows about a cell.
type situation struct {
	alive     bool
	neighbors int
}

// fates returns whether a cell lived on, for each situation that the run shows
// under a rule's neighborhood. It fails if one situation had both fates.
func (h *hearing) fates(r rule) (lived map[situation]bool, consistent bool) {
	lived = map[situation]bool{}
	consistent = true
	record := func(was, found uint8, neighbors int) (now uint8, goOn bool) {
		cell := situation{alive: was == 1, neighbors: neighbors}
		lives := found == 1
		earlier, seen := lived[cell]
		if !seen {
			lived[cell] = lives
		} else if earlier != lives {
			consistent = false
		}
		return was, consistent
	}
	// A mere slip shows soonest at the first wrong step, so the round starts there.
	for n := 0; n < h.steps() && consistent; n++ {
		i := 1 + (h.first-1+n)%h.steps()
		h.stepCellByCell(i, r, record)
	}
	return lived, consistent
}

// listsUsed returns the lists that explain every step with some shape, if the
// run shows enough different counts to tell.
func (h *hearing) listsUsed(s shape) (survive, birth counts, ok bool) {
	r := h.rule
	r.shape = s
	lived, consistent := h.fates(r)
	if !consistent {
		return nil, nil, false
	}
	highest := 0
	for cell, lives := range lived {
		if lives {
			highest = max(highest, cell.neighbors)
		}
	}
	// To be sure where the lists end, the run must show every count up to one past them.
	for n := range min(highest+1, r.neighborhood()) + 1 {
		survives, liveSeen := lived[situation{alive: true, neighbors: n}]
		born, deadSeen := lived[situation{alive: false, neighbors: n}]
		if !liveSeen || !deadSeen {
			return nil, nil, false
		}
		if survives {
			survive = append(survive, span{n, n})
		}
		if born {
			birth = append(birth, span{n, n})
		}
	}
	return survive, birth, true
}

// showsEveryCount reports whether live and dead cells were both seen with every
// count up to one past the highest listed. If not, other lists would give the same run.
func (h *hearing) showsEveryCount() bool {
	most := h.rule.neighborhood()
	highest := 0
	for _, s := range slices.Concat(h.rule.survive, h.rule.birth).upTo(most) {
		highest = s.high
	}
	needed := min(highest+1, most) + 1
	seen := [2][]bool{make([]bool, needed), make([]bool, needed)}
	unseen := 2 * needed
	record := func(was, _ uint8, neighbors int) (now uint8, goOn bool) {
		if neighbors < needed && !seen[was][neighbors] {
			seen[was][neighbors] = true
			unseen--
		}
		return was, unseen > 0
	}
	for i := 1; i < h.boards && unseen > 0; i++ {
		h.stepCellByCell(i, h.rule, record)
	}
	return unseen == 0
}

// Finding the cause.

// A cause says why the cells of a run are wrong.
type cause struct {
	lines       []string // The first names it, and any others tell the student what it means.
	unexplained int64    // It leaves so many cells wrong.

	knowsShape bool
	shape      shape // The program counts its neighbors in this.
}

// fewestToBlame is how many wrong cells it takes to name more than one departure,
// other lists or the edges. Fewer fit some such cause by chance.
const fewestToBlame = 5

func (h *hearing) cellsJudged() int64 {
	return int64(h.steps()) * int64(h.cells.width) * int64(h.cells.height)
}

// findCause returns the plainest cause that the run is evidence of.
func (h *hearing) findCause() cause {
	likely := h.misreadings()
	if h.wrong < fewestToBlame {
		likely = slices.DeleteFunc(likely, func(m misreading) bool { return h.departures(m) > 1 })
	}
	if c, ok := h.plainCause(); ok {
		return c
	}
	if i := slices.IndexFunc(likely, h.explainsAll); i >= 0 {
		m := likely[i]
		lines := append([]string{"matches: " + h.nameOf(m)}, h.adviceOn(m)...)
		return cause{lines: lines, knowsShape: true, shape: m.shape}
	}
	if h.wrong >= fewestToBlame {
		if c, ok := h.otherLists(); ok {
			return c
		}
		if c, ok := h.onlyAtTheEdges(); ok {
			return c
		}
	}
	if m, wrong, ok := h.closestOf(likely); ok {
		line := fmt.Sprintf("closest: %s (%d of %d cells wrong)", h.nameOf(m), wrong, h.cellsJudged())
		return cause{lines: []string{line}, unexplained: wrong}
	}
	return cause{lines: []string{"no simple explanation"}, unexplained: h.wrong}
}

// plainCause finds a program that does not play at all. It uses no neighbors, so its shape is no cross.
func (h *hearing) plainCause() (cause, bool) {
	neverChanges := true
	allDie := true
	for i := 1; i < h.boards; i++ {
		neverChanges = neverChanges && h.cells.same(0, i)
		allDie = allDie && h.cells.isEmpty(i)
	}
	c := cause{knowsShape: true, shape: square}
	switch {
	case neverChanges:
		c.lines = []string{"matches: the board never changes", "The new step is not computed, or not kept."}
	case allDie:
		c.lines = []string{
			"matches: every cell dies",
			"No count is ever found in a list, or the new step starts empty and stays so.",
		}
	}
	return c, c.lines != nil
}

func (h *hearing) otherLists() (cause, bool) {
	for _, s := range h.acceptedShapes() {
		if survive, birth, ok := h.listsUsed(s); ok {
			lines := []string{
				fmt.Sprintf("matches: survive %s, birth %s", shorten(survive.spelled()), shorten(birth.spelled())),
				fmt.Sprintf("The program acts on those lists, counting its neighbors in a %v, "+
					"and not on the lists that it was given.", s),
			}
			return cause{lines: lines, knowsShape: true, shape: s}, true
		}
	}
	return cause{}, false
}

// sides is a set of the four sides of a board.
type sides uint

const (
	topSide sides = 1 << iota
	bottomSide
	leftSide
	rightSide
	allSides = 1<<iota - 1
)

func (s sides) count() int { return bits.OnesCount(uint(s)) }

func (s sides) String() string {
	var names []string
	for i, name := range []string{"top", "bottom", "left", "right"} {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// inland is the part of an area that is out of reach of some sides.
func (s sides) inland(area image.Rectangle, reach int) image.Rectangle {
	margin := func(one sides) int { return reach * int(bit(s&one != 0)) }
	area.Min = area.Min.Add(image.Pt(margin(leftSide), margin(topSide)))
	area.Max = area.Max.Sub(image.Pt(margin(rightSide), margin(bottomSide)))
	return area.Intersect(area) // That makes it empty, and not inside out, if nothing is left.
}

// onlyAtTheEdges finds the fewest sides that have every wrong cell within reach,
// unless that could well be chance.
func (h *hearing) onlyAtTheEdges() (cause, bool) {
	const likeliestChance = 0.01
	everWrong := newBoard(h.cells.width, h.cells.height)
	for i := h.first; i < h.boards; i++ {
		following(h.board(i-1), h.rule).xor(h.board(i)).eachLiveWord(everWrong.add)
	}
	wrongCells := everWrong.liveCells()
	var candidates []sides
	for s := sides(1); s <= allSides; s++ {
		if !slices.ContainsFunc(wrongCells, func(at image.Point) bool {
			return at.In(s.inland(everWrong.area(), h.rule.distance))
		}) {
			candidates = append(candidates, s)
		}
	}
	if len(candidates) == 0 {
		return cause{}, false
	}
	fewest := slices.MinFunc(candidates, func(a, b sides) int { return a.count() - b.count() })
	inland := fewest.inland(everWrong.area(), h.rule.distance)
	shareInReach := 1 - float64(inland.Dx()*inland.Dy())/float64(everWrong.width*everWrong.height)
	lines := []string{
		"only at the edges: " + fewest.String(),
		"Every wrong cell has neighbors beyond the board there, so look at how the count treats those.",
	}
	return cause{lines: lines, unexplained: h.wrong}, math.Pow(shareInReach, float64(h.wrong)) < likeliestChance
}

// Explaining a verdict.

// explainCell works the rule through for one cell, and draws the boards around it.
func (h *hearing) explainCell(v *verdict, c wrongCell) {
	alive := c.before.alive(c.at.X, c.at.Y)
	neighbors := h.rule.neighbors(c.before, c.at.X, c.at.Y)
	noun := "neighbors"
	if neighbors == 1 {
		noun = "neighbor"
	}
	v.say("In step %d this cell is %s and has %d live %s.", c.step-1, aliveOrDead(alive), neighbors, noun)

	law := "A dead cell becomes alive"
	list := h.rule.birth
	if alive {
		law = "A live cell stays alive"
		list = h.rule.survive
	}
	v.say("%s only with a count in the list (%s), so in step %d it should be %s.",
		law, shorten(list.spelled()), c.step, aliveOrDead(h.rule.lives(alive, neighbors)))
	v.compare(c.expected, c.found, c.at, h.marks)
}

// closestOf returns the first of the misreadings that leave the fewest cells
// unexplained, if that is at most half as many as the right rule leaves.
func (h *hearing) closestOf(all []misreading) (closest misreading, fewest int64, ok bool) {
	limit := h.wrong / 2
	for _, m := range all {
		if limit == 0 {
			break // It is known by now that none explains every cell.
		}
		if wrong := h.unexplained(m, limit); wrong <= limit {
			closest = m
			fewest = wrong
			ok = true
			limit = wrong - 1
		}
	}
	return closest, fewest, ok
}

// nameOf names a misreading by the flags that would play it, and by its mistakes.
func (h *hearing) nameOf(m misreading) string {
	if m.shape == square && h.rule.shape == square {
		return h.nameWithoutShape(m)
	}
	return h.nameAfter([]string{"-neighbors " + m.shape.String()}, m)
}

func (h *hearing) nameWithoutShape(m misreading) string { return h.nameAfter(nil, m) }

// nameAfter adds the edges and the mistakes of a misreading to some flags.
func (h *hearing) nameAfter(flags []string, m misreading) string {
	if m.edges == torus {
		flags = append(flags, "-wrap")
	} else if m.edges != h.rule.edges {
		flags = append(flags, "-wrap=false")
	}
	var names []string
	if len(flags) > 0 {
		names = append(names, strings.Join(flags, " "))
	}
	for _, mistake := range m.mistakes.each() {
		name, _ := mistake.describe()
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// adviceOn tells the student, in a sentence for each departure, what the program does.
func (h *hearing) adviceOn(m misreading) []string {
	var advice []string
	if !h.accepts(m.shape) {
		advice = append(advice, "The program takes as neighbors "+neighborsInWords(m.shape))
	}
	switch {
	case m.edges == torus && h.rule.edges == deadEdges:
		advice = append(advice,
			"The count carries on over the edges to the far side; cells beyond an edge should count as dead.")
	case m.edges == deadEdges && h.rule.edges != deadEdges:
		advice = append(advice, "The count stops at the edges, but should carry on at the far side.")
	}
	for _, mistake := range m.mistakes.each() {
		_, meaning := mistake.describe()
		advice = append(advice, meaning)
	}
	return advice
}

// neighborsInWords describes one of the shapes that a student might use by mistake.
func neighborsInWords(s shape) string {
	switch s {
	case square:
		return "all the cells within the distance, diagonals included."
	case cross:
		return "only the cells straight up, down, left and right."
	default:
		return "the cells whose rows plus columns away are within the distance."
	}
}

// explainEnding draws what the run should have ended with, beside what it did.
func (h *hearing) explainEnding(v *verdict) {
	if h.claim != nil && !h.hasStabilized(h.rule, h.claimAfter) {
		claimed := h.board(h.claimAfter)
		next := following(claimed, h.rule)
		v.say("One more step was due, and would have changed the last board:")
		v.compare(next, claimed, firstDifference(next, claimed), h.marks)
		return
	}
	last := h.lastBoard()
	final := h.final()
	if final != nil && !final.equal(last) {
		v.compare(last, final, firstDifference(last, final), h.marks)
	}
}

// describeEnding adds how the run ended, since a right run may still have crashed.
func (h *hearing) describeEnding(v *verdict) {
	switch {
	case h.claim != nil && v.outcome == judgedRight:
		v.say("The run stabilized.")
	case h.claim != nil:
		v.say("The run says that it stabilized.")
	case h.shows(h.lastBoard(), h.boards-1):
		v.say("The run stabilized, and then was cut off or ended.")
	case h.partial:
		v.say("The run was cut off in the board after step %d.", h.lastStep())
	default:
		v.say("The run was cut off after step %d.", h.lastStep())
	}
	if h.moreFollows {
		v.say("More runs follow, and only the first was judged.")
	}
	endsWithClaim := h.claim != nil && h.final() == nil
	if h.lastLine != "" && !endsWithClaim {
		v.say("Its last line is %q.", h.lastLine)
	}
}

// untested names the single faults that a program could have, and still print this right run.
func (h *hearing) untested() []string {
	var names []string
	if !h.judgesTiles() {
		names = append(names, "the number of tiles")
	}
	for _, m := range h.misreadings() {
		if h.departures(m) != 1 {
			continue
		}
		switch {
		case m.shape == h.rule.shape && h.explainsAll(m):
			names = append(names, h.nameWithoutShape(m))
		case !h.accepts(m.shape) && h.explainsAll(m):
			names = append(names, h.nameOf(m))
		}
	}
	if !h.showsEveryCount() {
		names = append(names, "other lists")
	}
	return names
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

// The picture of two boards side by side.
//
//	row  expected   found
//	  1  A A d      A A d
//	  2  A[A]d      A[d]d

// maxComparedSide is the most rows and columns that are drawn of each board.
const maxComparedSide = 20

// A comparison draws the same window of two boards in the student's own marks.
type comparison struct {
	expected, found *board
	window          image.Rectangle
	live, dead      string // Each is padded to cellWidth.
	cellWidth       int    // A mark takes this many columns of a terminal.
}

// compare draws two boards side by side or, if they are large, the part around one cell.
func (v *verdict) compare(expected, found *board, around image.Point, m marks) {
	c := newComparison(expected, found, around, m)
	v.say("Columns %d to %d, with the differences in [brackets]:", c.window.Min.X+1, c.window.Max.X)

	const heading = " expected"
	labelWidth := max(len("row"), len(strconv.Itoa(c.window.Max.Y)))
	rowWidth := (c.cellWidth+1)*c.window.Dx() + 1 // There is a gap on both sides of each cell.
	fill := strings.Repeat(" ", max(0, len(heading)-rowWidth))
	v.say("%*s %-*s   found", labelWidth, "row", rowWidth, heading)
	for y := c.window.Min.Y; y < c.window.Max.Y; y++ {
		line := fmt.Sprintf("%*d %s%s  %s", labelWidth, y+1, c.row(expected, y), fill, c.row(found, y))
		v.say("%s", strings.TrimRight(line, " "))
	}
}

func newComparison(expected, found *board, around image.Point, m marks) comparison {
	left, right := comparedRange(around.X, found.width)
	top, bottom := comparedRange(around.Y, found.height)
	cellWidth := 1
	if isWide(m.live) || isWide(m.dead) {
		cellWidth = 2
	}
	padded := func(mark rune) string {
		if cellWidth == 2 && !isWide(mark) {
			return string(mark) + " "
		}
		return string(mark)
	}
	return comparison{
		expected:  expected,
		found:     found,
		window:    image.Rect(left, top, right, bottom),
		live:      padded(m.live),
		dead:      padded(m.dead),
		cellWidth: cellWidth,
	}
}

// comparedRange chooses the rows or the columns to draw, with n as near to their
// middle as the sides of the board allow.
func comparedRange(n, side int) (start, end int) {
	length := min(maxComparedSide, side)
	start = max(0, min(n-maxComparedSide/2, side-length))
	return start, start + length
}

// row draws one row of either board. The brackets stand in the gaps, so that the columns stay in line.
func (c comparison) row(b *board, y int) string {
	var text strings.Builder
	inBrackets := false
	for x := c.window.Min.X; x < c.window.Max.X; x++ {
		differs := c.expected.alive(x, y) != c.found.alive(x, y)
		text.WriteString(gapBetween(inBrackets, differs))
		inBrackets = differs
		if b.alive(x, y) {
			text.WriteString(c.live)
		} else {
			text.WriteString(c.dead)
		}
	}
	text.WriteString(gapBetween(inBrackets, false))
	return text.String()
}

// gapBetween opens a bracket where differences begin, and closes it where they end.
func gapBetween(leftDiffers, rightDiffers bool) string {
	switch {
	case leftDiffers == rightDiffers:
		return " "
	case rightDiffers:
		return "["
	default:
		return "]"
	}
}

// Replaying.

// replay prints the run that a transcript should have been. It types the
// transcript's own answers and Enters into the dialogue, and plays from its own first board.
func replay(c *console, name string, told hints) error {
	var h *hearing
	var answers string
	err := c.slowly("reading "+name, func() (err error) {
		h, err = loadTranscript(name, c.stdin, told)
		if err != nil {
			return err
		}
		answers, err = h.retype()
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	c = c.typing(answers + string(h.enters))
	s := h.played()
	for _, q := range h.questionsAsked() {
		if _, err := ask(c, q, &s, noObjection); err != nil {
			return err
		}
	}
	// The run of a pattern asks nothing, and is drawn in stars.
	look := tilesStyle
	inStars := h.marks.live == '*' || h.marks.dead == ' '
	if answers == "" && inStars {
		look = starsStyle
	}
	g := newGame(h.board(0), nil, h.rule)
	g.step = int64(h.firstStep)
	return playPrinted(c, g, ending{lastStep: noLastStep, longestPeriod: maxPeriod}, look, waitForEnter(c))
}

func (h *hearing) questionsAsked() []question {
	var asked []question
	for q := range questionCount {
		if h.asks(q) {
			asked = append(asked, q)
		}
	}
	return asked
}

// played returns the settings of the run, with what only its boards show.
func (h *hearing) played() settings {
	s := h.settings
	s.width = h.cells.width
	s.height = h.cells.height
	if !s.knows(tilesTopic) {
		s.tiles = h.board(0).population()
	}
	return s
}

// retype returns the lines that answer the questions which the transcript asked.
func (h *hearing) retype() (string, error) {
	var lines strings.Builder
	played := h.played()
	for _, q := range h.questionsAsked() {
		// An earlier try that this program would accept is left out, as it would end the question.
		earlierTries := h.tries[q][:len(h.tries[q])-1]
		for _, try := range earlierTries {
			if _, refusal := played.after(q, try); refusal != nil {
				lines.WriteString(try + "\n")
			}
		}
		answer := answerAsPlayed(played, q, h.accepted(q))
		if _, refusal := played.after(q, answer); refusal != nil {
			return "", fmt.Errorf("cannot replay the answer %q, which this program refuses: %w",
				shorten(answer), refusal)
		}
		lines.WriteString(answer + "\n")
	}
	return lines.String(), nil
}

// answerAsPlayed keeps an answer as it was typed, unless it is missing or a flag overrides it.
func answerAsPlayed(played settings, q question, typed string) string {
	s, refusal := played.after(q, typed)
	if refusal == nil && s.answer(q) == played.answer(q) {
		return typed
	}
	return played.answer(q)
}

// after returns what an answer would make of the settings, or its refusal.
func (s settings) after(q question, answer string) (settings, error) {
	refusal := s.set(q, answer)
	return s, refusal
}
