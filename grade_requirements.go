package main

// The tests. Each is worth a point, asks one question of a program's runs, and minds nothing
// else, so that one mistake costs only the tests that are about it. Nothing here starts a process.
//
// A requirement is one thing that is asked of one run. A test says which runs must meet which requirements.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// evidence is all the runs of one program. One that was not made is nil.
type evidence struct {
	own []*gradedRun // those of the grader's own scripts

	conway, stable, counts, distance, stableFull, sample, sampleTwice *gradedRun

	alsoTried string // how the program fared with another tool, if it showed no step with either
}

// runs returns those that were made, in the order in which they were.
func (e evidence) runs() []*gradedRun {
	builtin := withoutNil(e.conway, e.stable, e.counts, e.distance, e.stableFull, e.sample, e.sampleTwice)
	return slices.Concat(e.own, builtin)
}

func withoutNil(runs ...*gradedRun) []*gradedRun {
	return keep(runs, func(r *gradedRun) bool { return r != nil })
}

// hasAStep reports whether the program was seen to play. Without that, no test is asked.
func (e evidence) hasAStep() bool {
	return slices.ContainsFunc(slices.Concat(e.own, withoutNil(e.conway)), (*gradedRun).showsAStep)
}

// A test is a column of the gradebook.
type test struct {
	name string
	ask  func(evidence) finding
}

// A finding is a test's verdict, with the run that failed it, or else its first.
type finding struct {
	test string
	verdict
	run *gradedRun
}

// testsOf returns a test for each of the grader's own scripts, or the seven built-in tests if there are none. A new
// built-in script needs a file in examples/grading, a place in evidence and its runs, and a line in runBuiltinScripts.
func testsOf(own []script) []test {
	if len(own) == 0 {
		return []test{
			{"sample", evidence.testSample},
			{"conway", func(e evidence) finding { return require(withoutNil(e.conway), followsTheRule) }},
			{"counts", func(e evidence) finding { return require(withoutNil(e.counts), followsTheRule) }},
			{"distance", func(e evidence) finding { return require(withoutNil(e.distance), followsTheRule) }},
			{"stable", evidence.testStable},
			{"tiles", evidence.testTiles},
			{"enter", func(e evidence) finding { return require(withoutNil(e.counts), waitsForEnter) }},
		}
	}
	var tests []test
	for i, s := range own {
		tests = append(tests, test{s.name, func(e evidence) finding { return e.testOwn(e.own[i]) }})
	}
	return tests
}

// testSample asks whether each bad answer is refused. A program may also ask again, and then play
// by the bad answer all the same. That shows in its cells, if those are right on other scripts.
func (e evidence) testSample() finding {
	runs := withoutNil(e.sample, e.sampleTwice)
	if haveRightCells(e.conway, e.counts, e.distance) {
		return require(runs, e.refusesBadAnswers, playsByTheGoodAnswers)
	}
	return require(runs, e.refusesBadAnswers)
}

// testStable asks whether the program plays until the board has stabilized, and then stops. When
// a board has stabilized depends on the rule, so a program that has the rule wrong is only asked to stop.
func (e evidence) testStable() finding {
	settling := withoutNil(e.stable, e.stableFull)
	f := require(settling, stopsAtAStillBoard)
	if f.outcome != judgedRight || !haveRightCells(e.conway, e.counts) {
		return f
	}
	changing := keep(withoutNil(e.conway, e.counts, e.distance), (*gradedRun).hasRightCells)
	return require(slices.Concat(settling, changing), endsAtTheRightTime)
}

// testTiles asks whether there are as many tiles as were asked for, and whether they are placed at random.
func (e evidence) testTiles() finding {
	f := require(withoutNil(e.conway, e.stable, e.counts, e.distance, e.stableFull), e.placesAllTheTiles)
	if f.outcome != judgedRight {
		return f
	}
	return require(withoutNil(e.conway), canBeRead, e.placesAtRandom)
}

// testOwn asks all that one of the grader's own scripts can show, for its one point.
func (e evidence) testOwn(r *gradedRun) finding {
	if r.answers == nil {
		return require(withoutNil(r), beginsAsTold, e.placesAllTheTiles, followsTheRule, endsAtTheRightTime)
	}
	return require(withoutNil(r), e.refusesBadAnswers, beginsAsTold, e.placesAllTheTiles, followsTheRule,
		e.placesAtRandom, waitsForEnter, stopsAtAStillBoard, endsAtTheRightTime)
}

// A requirement passes a run that had no chance to fail it. If no run had, evidence.untested says so.
type requirement func(*gradedRun) verdict

func met() verdict { return verdict{line: "ok"} }

// require holds each run to each requirement, and returns the first failure.
func require(runs []*gradedRun, requirements ...requirement) finding {
	for _, r := range runs {
		for _, isMetBy := range requirements {
			if v := isMetBy(r); v.outcome != judgedRight {
				return finding{verdict: withCircumstances(v, r), run: r}
			}
		}
	}
	return finding{verdict: met(), run: runs[0]}
}

// withCircumstances tells the student how to see a failure again.
func withCircumstances(v verdict, r *gradedRun) verdict {
	if r.answers == nil {
		return v
	}
	v.say("%s", r.describeAnswers())
	if r.isRead() && r.reading.wrongCells > 0 && r.readBy.shapeFrom != "" {
		v.say("The program counted neighbors in a %v on the script %s, and is held to that here.",
			r.readBy.shape, r.readBy.shapeFrom)
	}
	return v
}

// untested names what no run of a program with a full score could have shown, so that the score claims no more.
func (e evidence) untested() []string {
	runs := keep(e.runs(), func(r *gradedRun) bool { return r.isRead() && r.isOwn == (e.own != nil) })

	var names []string
	addUnless := func(name string, shows func(*gradedRun) bool) {
		if !slices.ContainsFunc(runs, shows) {
			names = append(names, name)
		}
	}
	addUnless("tiles", e.beginsWithItsTiles)
	if runs[0].answers != nil {
		addUnless("enter", func(r *gradedRun) bool { return r.testsWaiting && r.reading.steps() >= defaultSteps })
		addUnless("refusing a bad answer", func(r *gradedRun) bool { return len(badAmong(r.answers)) > 0 })
		addUnless("stopping", func(r *gradedRun) bool { return r.testsStopping() && r.reading.mayEndHere() })
	}

	mistakes := runs[0].reading.unseenMistakes()
	for _, r := range runs[1:] {
		if len(mistakes) > 0 { // Most often none is left by now, which saves time.
			unseen := r.reading.unseenMistakes()
			mistakes = keep(mistakes, func(name string) bool { return slices.Contains(unseen, name) })
		}
	}
	return append(names, mistakes...)
}

// The rule.

func canBeRead(r *gradedRun) verdict {
	if r.doubt != nil {
		return unjudged(r.doubt)
	}
	return met()
}

// followsTheRule passes a run if it shows a step, each board follows from the one before, and
// some cell is alive: dead boards follow from dead boards under nearly any rule.
func followsTheRule(r *gradedRun) verdict {
	rd := r.reading
	switch {
	case r.doubt != nil:
		return unjudged(r.doubt)
	case rd == nil:
		return lacksAStep(r)
	case rd.wrongCells > 0:
		return rd.judgeCells()
	case rd.cells.areAllDead():
		return judgeDeadBoards(r)
	case rd.steps() > 0:
		return met()
	}

	// There is one board. What the program then calls stable or final stands for the next.
	first := rd.board(0)
	last := cmp.Or(rd.final(), first)
	leadsToIt := func(fitting rule) bool { return following(first, fitting).equal(last) }
	switch {
	case slices.ContainsFunc(rd.fittingRules(), leadsToIt), !r.hasFailed() && rd.mayEndHere():
		return met()
	case !r.showsAStep():
		return lacksAStep(r)
	}
	v := wrongAt(rd.firstNumber+1, "the board that it ends with does not follow from the first")
	expected := following(first, rd.rule)
	v.compare(expected, last, firstDifference(expected, last), rd.marks)
	if last.equal(first) {
		v.say("The board has not changed. The new step is not computed, or not kept apart from the old one.")
	}
	return v
}

func lacksAStep(r *gradedRun) verdict {
	if r.isOwn && !r.hasLinesLeft() {
		return unjudged(errors.New("the script ends before the program has shown a step"))
	}
	return wrongForItsEnd(r, 0, "shows no step: "+r.describeEnd())
}

// judgeDeadBoards is for a run without a live cell. No right program prints that
// on the built-in scripts for the rule, but on one of the grader's own it may.
func judgeDeadBoards(r *gradedRun) verdict {
	const why = "every cell is dead on every board"
	switch {
	case !r.isOwn:
		return wrongAt(r.reading.firstNumber, why)
	case r.reading.knows(tilesTopic) && r.reading.tiles == 0:
		return met()
	}
	return unjudged(errors.New(why + ", which tests nothing"))
}

func (r *gradedRun) hasRightCells() bool {
	// To explain a wrong cell takes long, so that case is ruled out first.
	return r.isRead() && r.reading.wrongCells == 0 && followsTheRule(r).outcome == judgedRight
}

func haveRightCells(runs ...*gradedRun) bool {
	return len(keep(runs, (*gradedRun).hasRightCells)) == len(runs)
}

// Bad answers.

// refusesBadAnswers finds a program that takes a bad answer, or cannot go on after one.
func (e evidence) refusesBadAnswers(r *gradedRun) verdict {
	bad := badAmong(r.answers)
	if len(bad) == 0 {
		return met()
	}
	var taken []answer
	if e.beginsWithItsTiles(r) && r.reading.miscountedTiles() != "" {
		taken = r.badAnswersThatGive(r.reading.board(0))
	}
	var v verdict
	switch read := r.answers[:min(r.linesRead(), len(r.answers))]; {
	case len(taken) > 0:
		v = wrongAt(0, notRefused(taken...))
	case r.beganBeforeLastAnswer: // It has taken some bad answer, and so has lines of the script left over.
		v = wrongAt(0, notRefused(bad...))
	case r.showsAStep():
		return met()
	case len(read) == len(r.answers) || len(badAmong(read)) == 0: // It has not stopped at a bad answer.
		return canBeRead(r)
	case read[len(read)-1].isBad:
		// With 101 tiles for 100 cells, one program looks for a free cell for ever, and another crashes.
		v = wrongForItsEnd(r, 0, notRefused(read[len(read)-1])+" by asking again: "+r.describeEnd())
	default:
		v = wrongForItsEnd(r, 0, notRefused(badAmong(read)...)+" by asking again: "+r.describeEnd())
	}
	v.say("After a bad answer the program must ask again, as often as it takes.")
	return v
}

// badAnswersThatGive returns those that would explain a start with the wrong number of tiles.
func (s script) badAnswersThatGive(start *board) []answer {
	placed := start.population()
	isNearlyFull := placed > max(s.asked.tiles, start.width*start.height*3/4)
	var taken []answer
	for i, a := range s.answers {
		if !a.isBad {
			continue
		}
		// A program that takes a bad distance takes the line after it for its tiles.
		if a.question == askDistance && s.answers[i+1].text == strconv.Itoa(placed) {
			return []answer{a}
		}
		if a.question == askTiles && isNearlyFull {
			taken = append(taken, a)
		}
	}
	return taken
}

// notRefused words the fault of taking one of some bad answers.
func notRefused(oneOf ...answer) string {
	var names []string
	for _, a := range oneOf {
		names = append(names, a.String())
	}
	verb := "was"
	if oneOf[len(oneOf)-1].question == askTiles {
		verb = "were"
	}
	return fmt.Sprintf("%s %s not refused", quotable(strings.Join(names, " or ")), verb)
}

// playsByTheGoodAnswers is followsTheRule, but leaves it to testStable if the program stops at its first board.
func playsByTheGoodAnswers(r *gradedRun) verdict {
	showsOneLiveBoard := r.isRead() && r.reading.steps() == 0 && !r.reading.cells.areAllDead()
	if showsOneLiveBoard && !r.hasFailed() {
		return met()
	}
	v := followsTheRule(r)
	if v.outcome == judgedWrong {
		v.say("The program plays other scripts rightly, so it seems to keep a bad answer after asking again.")
	}
	return v
}

// Stopping.

func stopsAtAStillBoard(r *gradedRun) verdict {
	if r.reading == nil {
		// A program may hide its start, and end as the last cell dies. By the script stable, all do at once.
		hadNothingToShow := r.name == "stable" && r.end == exitedNormally && r.linesRead() >= len(r.answers)
		if r.doubt != nil || hadNothingToShow {
			return canBeRead(r)
		}
		return wrongForItsEnd(r, 0, "shows no board: "+r.describeEnd())
	}
	stillAt, goesOn := r.reading.goesOnAt()
	if !goesOn {
		return met()
	}
	v := wrongAt(stillAt+mostRepeats, fmt.Sprintf("goes on, though the board has not changed since step %d", stillAt))
	v.say("Once a step changes nothing, with live cells or without, " +
		"the board has stabilized and the program must stop.")
	return v
}

// endsAtTheRightTime finds a false claim, and a program that ends or fails when it should not.
func endsAtTheRightTime(r *gradedRun) verdict {
	if !r.isRead() {
		return canBeRead(r)
	}
	rd := r.reading
	v := rd.judgeEnding()
	hasNoEndToJudge := r.end == stopped || rd.isCutShort
	switch {
	case v.outcome != judgedRight:
	case rd.claim != nil, hasNoEndToJudge:
		return met()
	case rd.mayEndHere() && !r.failsAtAStillBoard():
		return met()
	case rd.mayEndHere():
		v = wrongForItsEnd(r, rd.lastStep(), r.describeEnd())
		v.say("The board had stabilized, so the program should have said so, or ended with status 0.")
	case !r.owesAStep():
		return met()
	case r.hasFailed():
		v = wrongForItsEnd(r, rd.lastStep(), r.describeEnd())
	default:
		v = wrongForItsEnd(r, rd.lastStep(), "ended, though the board is still changing")
	}
	if rd.wrongCells > 0 {
		v.say("Also wrong at %s.", rd.firstWrongCell().fault())
	}
	return v
}

// failsAtAStillBoard minds only the scripts that are about stopping. In others, luck decides whether the board
// stabilizes. And a script of the grader's own may have too few Enters for the program to get to its end.
func (r *gradedRun) failsAtAStillBoard() bool {
	hadEnoughEnters := r.settlesSoon || r.hasLinesLeft()
	return r.hasFailed() && r.testsStopping() && hadEnoughEnters
}

// owesAStep reports whether a run whose board is changing should have shown more steps than it has.
func (r *gradedRun) owesAStep() bool {
	due := r.stepsBeforeEnd
	if r.end == passedALimit {
		due = r.leastSteps // It may only be slow, or print much.
	}
	return r.reading.steps() < due && (r.hasExactSteps || r.hasLinesLeft())
}

// wrongForItsEnd blames a program for how it ended, unless it says that the grader's machine was the cause.
func wrongForItsEnd(r *gradedRun, step int, why string) verdict {
	reason := strings.ToLower(r.reason())
	lacksAPermission := containsAny(reason, "permission denied", "not permitted", "accessdenied", "access is denied")
	isDiskFull := containsAny(reason, "no space left", "quota exceeded")
	if lacksAPermission || isDiskFull {
		v := unjudged(errors.New(r.describeEnd()))
		v.say("This machine may be the cause. -trust runs the program unconfined, if the disk has room.")
		return v
	}
	return wrongAt(step, why)
}

// Waiting for Enter.

// missingPause matches what sh says of system("pause") from Windows, and of system("read") from macOS.
var missingPause = lazy(`(?i)\bpause: (command )?not found|\bread: (arg count|illegal option)`)

// waitsForEnter fails a program that has shown five steps before it read the first Enter. One or two
// prove nothing: after "cin >> tiles" or "(read)", the first pause takes the rest of the answer's line.
func waitsForEnter(r *gradedRun) verdict {
	switch {
	case r.reading == nil:
		return canBeRead(r)
	case r.stepsBeforeFirstEnter < defaultSteps:
		return met()
	case missingPause().Match(r.stderr):
		return unjudged(errors.New("it waits with Windows's pause or bash's read, which this system's sh lacks"))
	}
	v := wrongAt(1, "does not wait for Enter")
	v.say("It showed %d steps without reading a line. It must show one step for each Enter.", defaultSteps)
	return v
}

// The start.

func beginsAsTold(r *gradedRun) verdict {
	if !r.isRead() {
		return canBeRead(r)
	}
	return r.reading.judgeStart()
}

// beginsWithItsTiles reports whether the first board of a run is the one on which the program placed its tiles.
// Some programs head that "Step 1", and others never show it. But by the script stable all cells die at once. So if
// that run begins with live cells, and the program has the rule right, it shows its start.
func (e evidence) beginsWithItsTiles(r *gradedRun) bool {
	rd := r.reading
	if !r.isRead() || rd.start != nil || !rd.knows(tilesTopic) {
		return false
	}
	if r.answers == nil {
		return rd.judgesTiles()
	}
	if rd.isHeadedStep0() {
		return true
	}
	mayBeSettingUp := rd.cells.areAllDead() && !r.showsAStep()
	showsItsStart := e.stable != nil && e.stable.isRead() && !e.stable.reading.cells.isEmpty(0)
	return showsItsStart && !mayBeSettingUp && cmp.Or(e.counts, r).hasRightCells()
}

func (e evidence) placesAllTheTiles(r *gradedRun) verdict {
	if !e.beginsWithItsTiles(r) || r.reading.miscountedTiles() == "" {
		return met()
	}
	v := wrongFor(r.reading.miscountedTiles())
	v.say("Exactly that many cells must be alive at the start, so no two tiles may fall on the same cell.")
	return v
}

func (e evidence) placesAtRandom(r *gradedRun) verdict {
	if !e.beginsWithItsTiles(r) || !isTooOrderly(r.reading.board(0)) {
		return met()
	}
	v := wrongAt(0, "the tiles are not placed at random")
	v.say("Chance would give so few or so many streaks of like cells less than once in a billion boards.")
	return v
}

// isTooOrderly is Wald and Wolfowitz's test, along the rows and along the columns. Read
// in order, "AAAAdddd" has 2 streaks of like cells and "AdAdAdAd" has 8. Chance gives about 5.
func isTooOrderly(b *board) bool {
	const leastChance = 1e-9
	cells := b.width * b.height
	byRows := func(i int) bool { return b.alive(i%b.width, i/b.width) }
	byColumns := func(i int) bool { return b.alive(i/b.height, i%b.height) }
	for _, isAlive := range []func(int) bool{byRows, byColumns} {
		streaks := 1
		for i := 1; i < cells; i++ {
			if isAlive(i) != isAlive(i-1) {
				streaks++
			}
		}
		if streaks > 1 && chanceOfStreaks(streaks, b.population(), cells-b.population()) < leastChance {
			return true
		}
	}
	return false
}

// chanceOfStreaks is how often live and dead cells in a random order make so few streaks, or so many.
func chanceOfStreaks(streaks, live, dead int) float64 {
	orders := logChoose(live+dead, live)
	// The streaks take turns, and n cells can be cut into k streaks in choose(n-1, k-1) ways.
	chanceOf := func(liveStreaks, deadStreaks int) float64 {
		return math.Exp(logChoose(live-1, liveStreaks-1) + logChoose(dead-1, deadStreaks-1) - orders)
	}
	var atMost, atLeast float64
	for n := 2; n <= 2*min(live, dead)+1; n++ {
		chance := chanceOf(n/2, n-n/2) + chanceOf(n-n/2, n/2) // Either kind may come first.
		if n <= streaks {
			atMost += chance
		}
		if n >= streaks {
			atLeast += chance
		}
	}
	return min(atMost, atLeast)
}

// logChoose is the logarithm of the number of ways to choose k things of n.
func logChoose(n, k int) float64 {
	if k > n {
		return math.Inf(-1)
	}
	logFactorial := func(n int) float64 {
		result, _ := math.Lgamma(float64(n + 1))
		return result
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
