package main

// Judging a transcript, and replaying it.
//
// transcript.go has found the ways to read the text, and knows nothing of the game. check_reading.go holds
// one reading against the rule. Here the reading that gives the verdict is chosen, and check_cause.go
// explains a wrong one.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// checkTranscripts judges the files on every core, and prints their verdicts in order.
func checkTranscripts(c *console, names []string, told instructions, steps int) (outcome, error) {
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
func checkTranscript(name string, stdin io.Reader, told instructions, steps int) verdict {
	rd, err := loadTranscript(name, stdin, told)
	if err != nil {
		return unjudged(err)
	}
	v := rd.judge()
	if v.outcome == judgedRight && rd.endsBefore(steps) {
		why := fmt.Sprintf("the run ends here, after %d of %d steps and without having stabilized", rd.steps(), steps)
		v = wrongAt(rd.lastStep(), why)
	}
	rd.describeEnding(&v)
	if v.outcome != judgedRight {
		return v
	}
	untested := rd.unseenMistakes()
	if !rd.judgesTiles() {
		untested = slices.Insert(untested, 0, "the number of tiles")
	}
	if len(untested) > 0 {
		v.say("not tested: %s", strings.Join(untested, "; "))
	}
	return v
}

// loadTranscript reads a file, or standard input for "-", that shows at least one step.
func loadTranscript(name string, stdin io.Reader, told instructions) (*reading, error) {
	var text string
	var err error
	if name == "-" {
		text, err = readText(atMost(stdin, maxTranscriptBytes))
	} else {
		text, err = readTextFile(name, maxTranscriptBytes)
	}
	if err != nil {
		return nil, err
	}
	t, err := readTranscript(text, told.hints)
	switch {
	case err != nil:
		return nil, err
	case len(t.runs) > 0 && len(t.runs[0].printed) >= 2:
		return choose(t, told)
	case strings.TrimSpace(text) == "":
		return nil, errors.New("fewer than two boards: the file is empty")
	}
	tail := text[max(0, len(text)-2*maxPromptLength):] // That is enough to hold the last line.
	return nil, fmt.Errorf("fewer than two boards; the last line is %q", lastLine(screensOf(tail)[0]))
}

// Choosing. Both verdicts need evidence. A run is ok only in a reading that the text favors: "right on some
// smaller board" would pass three buggy runs in four. And it is wrong only if no credible reading makes it right.

// choose returns the reading that gives the verdict, or says why there can be none. In order:
//
//	some reading without a doubt is right                        ok
//	the rows were trimmed, so the width is a guess               not judged
//	one with a doubt is right, or the likeliest answers have one not judged, for that doubt
//	one without has right cells, but wrong tiles or claims       wrong
//	all have wrong cells                                         wrong, unless they may have been misread
func choose(t *transcript, told instructions) (*reading, error) {
	const withoutDoubt, withDoubt = false, true
	c := chooser{transcript: t, told: told}
	isAllRight := func(rd *reading) bool { return rd.isRight() && rd.beginsAsTold() }
	var rightInItsCells *reading
	right := c.find(withoutDoubt, func(rd *reading) bool {
		if rd.wrongCells == 0 && rightInItsCells == nil {
			rightInItsCells = rd
		}
		return isAllRight(rd)
	})
	if right != nil {
		return right, nil
	}
	if c.isTrimmed {
		return nil, errTrimmed // The width was guessed, and a cell at the real edge would seem wrong.
	}

	rival := c.find(withDoubt, isAllRight)
	if rival == nil && rightInItsCells == nil && told.start != nil {
		// The likeliest reading has wrong cells. Another may get every step right and yet
		// not begin with -start's cells, as when a margin is taken for cells and moves them
		// all. That is too doubtful for "ok", but it is enough for "not judged".
		rival = c.find(withDoubt, (*reading).isRight)
	}
	if rival != nil {
		return nil, rival.firstDoubt()
	}
	if doubt := c.answerSets[0].doubt; doubt != nil {
		return nil, doubt // Even the likeliest answers are in doubt, as when the distance is asked for first.
	}
	if rightInItsCells != nil {
		return rightInItsCells, cmp.Or(rightInItsCells.doubtOfFinalState(), c.doubtOfStart(rightInItsCells))
	}

	rd, err := c.chooseAmongWrong()
	hasTheQuestions := told.wasAsked || c.answerSets[0].asksTheRule()
	if err != nil || rd.wrongCells == 0 || hasTheQuestions {
		return rd, err
	}
	return rd, c.doubtOfWholeSteps(rd)
}

// doubtOfWholeSteps is for a wrong run without the five questions. Nothing then promises that its
// boards are whole worlds, one step apart: it may show cells being added one by one, only its first
// and last board, or a window on a larger world. It comes last, once the runs have been told apart.
func (c chooser) doubtOfWholeSteps(rd *reading) error {
	if !c.told.given.knows(edgesTopic) && rd.isAWindow() {
		return errors.New("it is right as a window on an endless plane; pass -edges dead if the board has edges")
	}
	cell := rd.firstWrongCell()
	if rd.hasNumber[rd.firstWrong] || cell.isNearlyRight() || rd.findCause().isNamed() {
		return nil
	}
	return fmt.Errorf("board %d is far from the step after the board before it, "+
		"and nothing shows that it is meant as that",
		rd.firstWrong+1)
}

// isAWindow reports whether the run is right on the endless plane, with nothing outside its first board.
func (rd *reading) isAWindow() bool {
	endless, ok := rd.rule.onThePlane()
	return ok && slices.ContainsFunc(rd.acceptedShapes(), func(s shape) bool {
		endless.shape = s
		e := newEngine(rd.board(0), nil, endless)
		for i := 1; i < rd.boardCount; i++ {
			e.advance()
			if !rd.board(i).equal(e.board().within(e.board().area())) {
				return false
			}
		}
		return true
	})
}

// doubtOfStart returns an error if a run does not seem to begin with -start's cells, but its boards may
// have been misread. The two middle rows of a still life among blanks can be right in their cells too.
func (c chooser) doubtOfStart(rd *reading) error {
	mayHideCellsInBlanks := c.hasBlank() && !c.changes()
	mayBeMisread := c.uncertain || c.isThin() || mayHideCellsInBlanks
	if c.sized || !mayBeMisread || rd.beginsAsTold() {
		return nil
	}
	return fmt.Errorf("read as boards of %dx%d, it does not begin with the start pattern; pass -size if that is right",
		rd.cells.width, rd.cells.height)
}

// A chooser holds the ways of reading a transcript against the rule.
type chooser struct {
	*transcript
	told instructions
}

// find returns the first reading that passes a test, among those with a doubt or those without.
func (c chooser) find(withDoubt bool, passes func(*reading) bool) *reading {
	for _, run := range c.runs {
		for _, l := range c.allLayouts() {
			if !withDoubt && cmp.Or(run.doubt, l.doubt) != nil {
				continue
			}
			unanswered := c.prepare(run, l)
			for _, set := range c.answerSets {
				hasDoubt := cmp.Or(run.doubt, l.doubt, set.doubt) != nil
				if hasDoubt != withDoubt {
					continue
				}
				if rd := unanswered.withAnswers(set, 0); passes(rd) {
					return rd
				}
			}
		}
	}
	return nil
}

// mayInvert reports whether the boards must also be read with their marks the other way round.
func (c chooser) mayInvert() bool { return c.told.marks == marks{} && c.marks.mayBeBackwards() }

func (c chooser) allLayouts() []layout {
	all := slices.Clone(c.layouts)
	if c.mayInvert() {
		for _, l := range c.layouts {
			l.inverted = true
			all = append(all, l)
		}
	}
	return all
}

// chooseAmongWrong is for a run with wrong cells however it is read. It returns
// the likeliest reading, unless there is a sign that those cells were misread.
func (c chooser) chooseAmongWrong() (*reading, error) {
	rd := c.likeliestAnswersOn(c.likeliestRun, c.layouts[0], math.MaxInt64)
	// With the marks the wrong way round, the verdict would name the wrong cell and the wrong cause.
	if c.mayInvert() {
		inverted := rd.layout
		inverted.inverted = true
		isEitherWayLikely := c.marks.inDoubt() && c.live != '*'
		half := rd.wrongCells / 2
		if isEitherWayLikely || c.likeliestAnswersOn(rd.shownRun, inverted, half).wrongCells < half {
			return nil, fmt.Errorf("the run is wrong either way, and %w", errInDoubt(c.marks))
		}
	}
	// A glider in a box of 3x3 that moves with it is wrong on any fixed board.
	if !c.sized && rd.followsItsCells() {
		return nil, errors.New("it seems to show only the box around its live cells, which moves")
	}
	// A menu of patterns, or boards that were cut apart at the wrong rows, follow no rule at all.
	if (c.uncertain || c.isThin()) && !rd.seemsReadRightly() {
		return nil, fmt.Errorf("read as boards of %dx%d, it follows no rule, so those may not be its boards",
			rd.cells.width, rd.cells.height)
	}
	if i := slices.IndexFunc(rd.oddPlaces, func(odd oddPlace) bool { return odd.board == rd.firstWrong }); i >= 0 {
		return c.chooseAtOddPlace(rd, rd.oddPlaces[i])
	}
	return rd, rd.doubtOfWrongStep()
}

// chooseAtOddPlace is for a run that first goes wrong just where the program says something unusual.
func (c chooser) chooseAtOddPlace(rd *reading, odd oddPlace) (*reading, error) {
	if odd.board > 1 {
		// "Your board: [0] [1]  Your board: [a]" is two runs, and the first is judged. But if [a] is nearly
		// the next step, it may be a slip, or a cell that the user has added.
		if odd.restarts && !rd.firstWrongCell().isNearlyRight() {
			return c.likeliestAnswersOn(rd.before(odd), rd.layout, math.MaxInt64), nil
		}
		return nil, odd.doubt
	}
	// Many programs say something once after the start, so there that alone is no sign. If all the
	// rest is right, though, the first board may have been an example: "Like this: [a]  Go! [0] [1]".
	if rd.boardCount > 2 && c.likeliestAnswersOn(rd.withoutFirst(), rd.layout, 0).wrongCells == 0 {
		return nil, odd.doubt
	}
	return rd, rd.doubtOfWrongStep()
}

// prepare returns a reading that has no answers yet.
func (c chooser) prepare(run shownRun, l layout) reading {
	rd := reading{
		shownRun:    run,
		layout:      l,
		cells:       c.grids.cellsBy(l, run.printed),
		marks:       c.marks,
		lastLine:    c.lastLine,
		eitherShape: !c.told.given.knows(shapeTopic),
		start:       c.told.start,
	}
	if l.inverted {
		rd.marks = rd.marks.swapped()
	}
	return rd
}

// likeliestAnswersOn returns the reading of a run and a layout. It stops counting once more than limit cells are wrong.
func (c chooser) likeliestAnswersOn(run shownRun, l layout, limit int64) *reading {
	return c.prepare(run, l).withAnswers(c.answerSets[0], limit)
}

func (rd *reading) firstDoubt() error {
	return cmp.Or(rd.shownRun.doubt, rd.layout.doubt, rd.answerSet.doubt)
}

// seemsReadRightly reports whether the steps follow the rule, or some mistaken
// form of it, much more closely than unrelated boards would.
func (rd *reading) seemsReadRightly() bool {
	var byChance float64
	for i := 1; i < rd.boardCount; i++ {
		byChance += differencesByChance(following(rd.board(i-1), rd.rule), rd.board(i))
	}
	// Two patterns in a menu may be close by luck. And of some hundreds of mistaken rules, one fits any few cells.
	const fewestForTheRule, fewestForAMistake = 8, 16
	if byChance >= fewestForTheRule && float64(rd.wrongCells) < byChance/2 {
		return true
	}
	return byChance >= fewestForAMistake && float64(rd.findCause().unexplained) < byChance/2
}

// differencesByChance is in how many cells two unrelated boards with these populations would differ.
func differencesByChance(a, b *board) float64 {
	cells := float64(a.width * a.height)
	liveA, liveB := float64(a.population()), float64(b.population())
	return liveA + liveB - 2*liveA*liveB/cells
}

// isNearlyRight reports whether its board has under half the wrong cells that an unrelated board would have.
func (c wrongCell) isNearlyRight() bool {
	return float64(c.expected.differences(c.found)) < differencesByChance(c.expected, c.found)/2
}

var errSkipsSteps = errors.New("it seems to leave out steps, since a board is right for a later one")

// doubtOfWrongStep returns an error if the first wrong board may just be a later step, as in "Start: [0]  End: [9]".
// Numbered steps leave no such doubt. Nor do empty boards after it: nearly any small start dies in time, and a
// program that kills every cell would always be excused.
func (rd *reading) doubtOfWrongStep() error {
	cell := rd.firstWrongCell()
	killsAll := cell.found.population() == 0 && rd.boardCount > 2
	if !rd.numbersEveryStep() && !killsAll && comesLater(cell.found, cell.before, rd.rule) {
		return errSkipsSteps
	}
	return nil
}

// doubtOfFinalState does the same for a program that shows its start, and then only its end.
func (rd *reading) doubtOfFinalState() error {
	if rd.finalStateFault(rd.rule) != "" && comesLater(rd.final(), rd.lastBoard(), rd.rule) {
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

// followsItsCells reports whether the program seems to play on an endless plane,
// and to print only the box around its live cells. It looks at the first wrong step.
func (rd *reading) followsItsCells() bool {
	endless, ok := rd.rule.onThePlane()
	if !ok {
		return false
	}
	before := rd.board(rd.firstWrong - 1)
	if before.bounds() != before.area() {
		return false
	}
	expected := following(before, endless).trimmed()
	found := rd.board(rd.firstWrong)
	return expected.area() == found.area() && expected.equal(found)
}

// Judging.

// judge names the earliest fault of the run. Its detail explains the first wrong
// cell or, if there is none, a wrong ending.
func (rd *reading) judge() verdict {
	later := rd.judgeCells()
	if later.outcome == judgedRight {
		later = rd.judgeEnding()
	}
	v := rd.judgeStart()
	if fault := rd.tilesFault(); fault != "" && v.outcome == judgedRight {
		v = wrongFor(fault)
	}
	if v.outcome == judgedRight {
		return later
	}
	if rd.wrongCells > 0 {
		v.say("Also wrong at %s.", rd.firstWrongCell().fault())
	}
	v.detail = append(v.detail, later.detail...)
	if strings.HasSuffix(later.line, crossNote) {
		v.line += crossNote
	}
	return v
}

// judgeStart holds a run to the answers of its script, and to the cells of -start.
func (rd *reading) judgeStart() verdict {
	if fault := rd.echoFault(); fault != "" {
		return wrongFor(fault)
	}
	if rd.beginsAsTold() {
		return rightFor(rd.steps())
	}
	v := wrongAt(0, "not the start pattern")
	rd.explainStart(&v)
	return v
}

// judgeCells says whether each board follows from the one before it and, if not, why.
func (rd *reading) judgeCells() verdict {
	if rd.wrongCells == 0 {
		return rd.namingTheCross(rightFor(rd.steps()))
	}
	cell := rd.firstWrongCell()
	v := wrongFor(cell.fault())
	rd.explainCell(&v, cell)
	why := rd.findCause()
	v.say("%d of %d cells wrong", rd.wrongCells, rd.cellsJudged())
	v.detail = append(v.detail, why.lines...)
	if rd.hasChosenTheCross() && why.knowsShape && why.shape != cross {
		// The verdict must not read as if the program used a cross.
		v.say("The counts above look only up, down, left and right, " +
			"as that is the accepted neighborhood nearest to this run.")
		return v
	}
	return rd.namingTheCross(v)
}

// judgeEnding says whether any claim is true, and any final state is right.
func (rd *reading) judgeEnding() verdict {
	fault := rd.endingFault(rd.rule)
	if fault == "" {
		return rd.namingTheCross(rightFor(rd.steps()))
	}
	v := wrongFor(fault)
	rd.explainEnding(&v)
	return rd.namingTheCross(v)
}

const crossNote = " (-neighbors cross)"

// hasChosenTheCross is true if the run fits a cross better than a square, and no flag has chosen for it.
func (rd *reading) hasChosenTheCross() bool { return rd.eitherShape && rd.rule.shape == cross }

func (rd *reading) namingTheCross(v verdict) verdict {
	if rd.hasChosenTheCross() {
		v.line += crossNote
	}
	return v
}

// describeEnding adds how the run ended, since a right run may still have crashed.
func (rd *reading) describeEnding(v *verdict) {
	// A right program may show a still board a second time as a step, and a third as the final state.
	const repeatsOfGoingOn = 3
	stillAt, goesOn := rd.stillFor(repeatsOfGoingOn, rd.boardCount)
	switch {
	case goesOn:
		v.say("The run went on past a still board, which it showed from step %d on.", stillAt)
	case rd.claim != nil && v.outcome == judgedRight:
		v.say("The run stabilized.")
	case rd.claim != nil:
		v.say("The run says that it stabilized.")
	case rd.shows(rd.lastBoard(), rd.boardCount-1):
		v.say("The run stabilized, and then was cut off or ended.")
	case rd.partial:
		v.say("The run was cut off in the board after step %d.", rd.lastStep())
	default:
		v.say("The run was cut off after step %d.", rd.lastStep())
	}
	if rd.moreFollows {
		v.say("More runs follow, and only the first was judged.")
	}
	endsWithClaim := rd.claim != nil && rd.final() == nil
	if rd.lastLine != "" && !endsWithClaim {
		v.say("Its last line is %q.", rd.lastLine)
	}
}

// Replaying.

// replay prints the run that a transcript should have been. It types the
// transcript's own answers and Enters into the dialogue, and plays from its own first board.
func replay(c *console, name string, told instructions, echo bool) error {
	var rd *reading
	var answers string
	err := c.slowly("reading "+name, func() (err error) {
		rd, err = loadTranscript(name, c.stdin, told)
		if err != nil {
			return err
		}
		answers, err = rd.retype()
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	c = c.typing(answers + string(rd.enters))
	c.echo = echo
	s := rd.played()
	for _, q := range rd.questionsAsked() {
		if _, err := ask(c, q, &s, noObjection); err != nil {
			return err
		}
	}
	// The run of a pattern asks nothing, and is drawn in stars.
	look := tilesStyle
	inStars := rd.marks.live == '*' || rd.marks.dead == ' '
	if answers == "" && inStars {
		look = starsStyle
	}
	g := newGame(rd.board(0), nil, rd.rule)
	g.step = int64(rd.firstNumber)
	return playPrinted(c, g, ending{lastStep: noLastStep, longestPeriod: maxPeriod}, look, waitForEnter(c))
}

func (rd *reading) questionsAsked() []question {
	return keep([]question{askSize, askSurvive, askBirth, askDistance, askTiles}, rd.asks)
}

// played returns the settings of the run, with what only its boards show.
func (rd *reading) played() settings {
	s := rd.settings
	s.width = rd.cells.width
	s.height = rd.cells.height
	if !s.knows(tilesTopic) {
		s.tiles = rd.board(0).population()
	}
	return s
}

// retype returns the lines that answer the questions which the transcript asked.
func (rd *reading) retype() (string, error) {
	var lines strings.Builder
	played := rd.played()
	for _, q := range rd.questionsAsked() {
		// An earlier try that this program would accept is left out, as it would end the question.
		earlierTries := rd.tries[q][:len(rd.tries[q])-1]
		for _, try := range earlierTries {
			if _, refusal := played.after(q, try); refusal != nil {
				lines.WriteString(try + "\n")
			}
		}
		answer := answerAsPlayed(played, q, rd.accepted(q))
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
