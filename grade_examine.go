package main

// Gathering the evidence on one program: which scripts are run, in what order, and for how long.
// No verdict is given here.

import (
	"bytes"
	"slices"
	"time"
)

const (
	maxMemory = 1 << 30

	// Once a program has shown the steps that are due, it gets this long to show more.
	timeForMoreSteps = time.Second

	// A run with a wrong cell gets this long to show a few more steps, which help to find the cause.
	timeForEvidence = 100 * time.Millisecond
)

// An examiner runs one program on the scripts, and carries what one run shows over to the next.
type examiner struct {
	plan   testPlan
	record func(execution) (recording, error) // runs the program

	habits habits
	err    error // why a run could not be started. After that, none is tried, and each is recorded as empty.
}

// examine runs the grader's own scripts, or the built-in ones if there are none.
func (x *examiner) examine(own []script) (evidence, error) {
	var e evidence
	if len(own) == 0 {
		e = x.runBuiltinScripts()
	} else {
		e = x.runOwnScripts(own)
	}
	e.habits = x.habits
	return e, x.err
}

func (x *examiner) runBuiltinScripts() evidence {
	var e evidence
	e.conway = x.runBuiltin("conway")
	if !e.hasAStep() {
		return e
	}
	x.runStable(&e)
	e.counts = x.runBuiltin("counts")
	e.distance = x.runBuiltin("distance")
	e.stableFull = x.runBuiltin("stable-full")
	e.sample = x.runBuiltin("sample")
	if e.testSample().outcome == judgedRight {
		e.sampleTwice = x.runBuiltin("sample-twice")
	}
	return e
}

// runOwnScripts also runs two built-in scripts for a program of the course's, where those can help. They earn no point.
func (x *examiner) runOwnScripts(own []script) evidence {
	var e evidence
	for _, s := range own {
		e.own = append(e.own, x.run(s))
	}
	if !slices.ContainsFunc(own, func(s script) bool { return s.answers != nil }) {
		return e
	}
	// Each script may have a bad answer at which the program crashes. That is wrong only if it can play at all.
	if !e.hasAStep() {
		e.conway = x.runBuiltin("conway")
	}
	leavesNoDoubt := func(r *gradedRun) bool { return r.isRead() && r.reading.isRight() && r.reading.isHeadedStep0() }
	if e.hasAStep() && len(keep(e.own, leavesNoDoubt)) < len(e.own) {
		x.runStable(&e)
	}
	return e
}

// runStable runs the script that places only three tiles. Its first board tells whether the program shows
// its start, and which of its marks is alive. Any run that may have been read backwards is then read again.
func (x *examiner) runStable(e *evidence) {
	e.stable = x.runBuiltin("stable")
	if x.habits.marks == (marks{}) {
		x.habits.marks = marksBy(e.stable, e.runs())
	}
	for _, r := range e.runs() {
		if !r.isRead() || r.reading.marks != x.habits.marks {
			*r = *x.read(r.script, r.recording)
		}
	}
}

// marksBy takes the two marks from the first run that has both, since the stable run may show only dead cells.
// It returns them the way round in which that run begins nearly empty, or returns none if it does in neither.
func marksBy(stable *gradedRun, runs []*gradedRun) marks {
	i := slices.IndexFunc(runs, (*gradedRun).showsBothMarks)
	if i < 0 {
		return marks{}
	}
	found := runs[i].reading.marks
	for _, m := range []marks{found, found.swapped()} {
		rd := readRun(stable.script, stable.recording, habits{marks: m}).reading
		if !found.mayBeBackwards() || (rd != nil && rd.board(0).population() <= stable.asked.tiles) {
			return m
		}
	}
	return marks{}
}

func (x *examiner) runBuiltin(name string) *gradedRun { return x.run(x.plan.builtinScript(name)) }

// run runs a script. If that shows no step it does so once more, and the second
// run counts: the start may have been unlucky, or the machine.
func (x *examiner) run(s script) *gradedRun {
	const atTerminal = true
	if x.err != nil {
		return &gradedRun{script: s}
	}
	recorded, _ := x.record(x.executionOf(s, atTerminal)) // After an error it is empty.
	r := x.read(s, recorded)

	// At a terminal, a program may print what only a person can read, such as cells that differ in color alone.
	hasEscapeCodes := bytes.ContainsRune(r.stdout, '\x1b')
	needsAPipe := (hasEscapeCodes && !r.isRead()) || (r.reading == nil && r.doubt != nil)
	if r.showsTwoBoards() && !needsAPipe {
		return r
	}
	recorded, x.err = x.record(x.executionOf(s, !needsAPipe))
	return x.read(s, recorded)
}

// read reads a recording, and learns from it whatever habits it settles.
func (x *examiner) read(s script, recorded recording) *gradedRun {
	r := readRun(s, recorded, x.habits)
	if !r.isRead() {
		return r
	}
	rd := r.reading
	if x.habits.marks == (marks{}) && rd.isRightAndChanging() {
		x.habits.marks = rd.marks
	}
	if !rd.eitherShape {
		return r
	}
	if fitting := rd.fittingRules(); len(fitting) == 1 {
		x.habits.shape = fitting[0].shape
		x.habits.shapeFrom = s.name
	}
	return r
}

func (x *examiner) executionOf(s script, atTerminal bool) execution {
	s.told = x.habits.over(s.told)
	return execution{
		input:      s.input,
		hesitates:  s.watchedLines(),
		atTerminal: atTerminal,
		// Two more allow for a pause before the first board, and for output that is still on its way.
		enoughLines: len(s.answers) + min(s.mostSteps, mostTypedLines) + 2,
		limits:      limits{time: x.plan.timeout, output: s.maxOutput, memory: maxMemory},
		watch:       s.timeLeft,
	}
}

// timeLeft says how much longer a run can show anything that the tests need, if that is known yet.
func (s script) timeLeft(output []byte) (left time.Duration, isKnown bool) {
	rd, doubt := s.read(output)
	if rd == nil {
		return 0, false
	}
	// Empty boards may be those of setting up.
	hasShownWhatIsDue := !rd.isAllDead() && !rd.endsBefore(s.leastSteps)
	if doubt != nil {
		return timeForMoreSteps, hasShownWhatIsDue && rd.steps() >= s.leastSteps
	}
	_, goesOn := rd.goesOnAt()
	hasEnded := rd.claim != nil && rd.final() != nil
	willBeStill := s.settlesSoon && rd.wrong == 0
	onlyItsCellsMatter := !s.settlesSoon && !s.showsWaiting
	switch {
	case rd.steps() >= s.mostSteps, hasEnded, goesOn && s.showsStopping():
		return 0, true
	case rd.claim != nil:
		return timeForMoreSteps, true // A final state may follow.
	case willBeStill, s.showsStopping() && rd.isStill():
		return 0, false // It must be seen to stop.
	case rd.wrong > 0 && onlyItsCellsMatter:
		return timeForEvidence, true
	}
	return timeForMoreSteps, hasShownWhatIsDue
}
