package main

// Grading a class: taking each submission from its files to its runs. A program goes through these in turn:
//
//	grade_submission.go    which files are one student's
//	grade_program.go       which of them is the program
//	grade_build.go         compiling it, and the command that runs it
//	grade_script.go        what is typed at it
//	grade.go               running it on those scripts
//	grade_reading.go       what each of those runs shows
//	grade_requirements.go  the tests, which ask what they need of all the runs
//	grade_scores.go        its score, as text, in the gradebook and in a report
//
// The rest know nothing of Life. Each uses only those below it:
//
//	grade_sandbox.go     the private folder of each run, and what it may reach
//	grade_process.go     one process, from its launch to its end
//	grade_confine_*.go   making the system keep it from all else
//	grade_terminal.go    keeping what it prints, and typing its input
//	grade_limits.go      its time, memory, processes and file sizes
//	grade_files.go       reading and copying sets of files
//
// A "script" is the lines that are typed at a program, and a "run" is what the program does with one. A "test"
// is worth a point, and the "score" is the points together. A "mark" is the character for a live or a dead cell.

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

const defaultTimeout = 10 * time.Second

// gradeOptions is what the flags say about the programs to grade.
type gradeOptions struct {
	programs []string
	with     string   // the words that run a program, or "" if it runs by itself
	shares   []string // files and folders that every run is given
	trust    bool     // The programs are not confined.
	csv      bool     // The results are printed as a gradebook.
	report   string   // the folder that keeps the evidence, or ""
}

// A grading is a class under way.
type grading struct {
	gradeOptions
	handIns     []handIn
	plan        testPlan
	own         []script // the grader's own, if there are any
	tests       []test
	withCommand withCommand
	box         *sandbox
	done        atomic.Int64 // how many programs have been graded
}

// grade runs the programs on every core, and prints their scores in the order given.
func grade(c *console, job gradeOptions, plan testPlan) (outcome, error) {
	g, err := newGrading(job, plan)
	if err != nil {
		return notJudged, err
	}
	defer g.box.close()
	next, stop := inOrder(c.ctx, len(g.handIns), func(ctx context.Context, i int) scorecard {
		return g.gradeOne(ctx, g.handIns[i])
	})
	// The programs do not see Ctrl-C, so however this ends, they are stopped and waited for.
	defer stop()

	if g.csv {
		printGradebookHeading(c, g.tests)
	}
	began := time.Now()
	progress := func() string { return fmt.Sprintf("%d of %d programs", g.done.Load(), len(g.handIns)) }
	worst := judgedRight
	for range g.handIns {
		hideProgress := c.showProgress(began, progress)
		card, err := next()
		hideProgress()
		if err != nil {
			return worst, err
		}
		card.print(c, g.csv)
		worst = max(worst, card.worst())
		if err := cmp.Or(c.out.Flush(), card.reportErr); err != nil {
			return worst, err
		}
	}
	return worst, nil
}

func newGrading(job gradeOptions, plan testPlan) (*grading, error) {
	own, err := plan.ownScripts()
	if err != nil {
		return nil, err
	}
	g := &grading{
		gradeOptions: job,
		handIns:      handInsAmong(job.programs),
		plan:         plan,
		own:          own,
		tests:        testsOf(own),
		withCommand:  parseWith(job.with),
	}
	if len(g.handIns) == 0 {
		return nil, fmt.Errorf("%s is only what a system or a tool has left behind, and no submission", job.programs[0])
	}
	private := slices.Clone(job.programs)
	if job.report != "" {
		if err := os.MkdirAll(job.report, newFolderPermissions); err != nil {
			return nil, fmt.Errorf("-report %s: %w", job.report, withoutPath(err))
		}
		private = append(private, job.report)
	}
	shares := slices.Concat(job.shares, g.withCommand.shares)
	tools := slices.Concat(installedTools(), g.withCommand.tools)
	g.box, err = newSandbox(job.trust, shares, tools, private)
	return g, err
}

// gradeOne builds a program, runs it on the scripts, and asks each test for its verdict.
func (g *grading) gradeOne(ctx context.Context, h handIn) scorecard {
	defer g.done.Add(1)
	s, err := h.read()
	if err == nil && g.withCommand.words == nil {
		err = s.chooseProgram(h.name)
	}
	var e evidence
	if err == nil {
		e, err = g.examine(ctx, s)
	}
	if ctx.Err() != nil {
		return scorecard{} // Nobody will read it.
	}
	card := newScorecard(h.name, g.tests, e, err)
	card.choice = s.describeChoice()
	if g.report != "" {
		card.reportErr = keepReport(g.report, card)
	}
	return card
}

// examine returns an error if the program cannot be built, or one of its runs cannot be started.
func (g *grading) examine(ctx context.Context, s submission) (evidence, error) {
	if g.withCommand.err != nil {
		return evidence{}, g.withCommand.err
	}
	if g.withCommand.words != nil {
		return g.examineTask(ctx, task{words: g.withCommand.wordsFor(s.nameForWith), files: s.files})
	}
	built, err := g.box.newFolder("built")
	if err != nil {
		return evidence{}, err
	}
	defer removeFolder(built)
	b := builder{ctx: ctx, box: g.box, files: s.files, built: built}
	t, err := b.build(s.main)
	if err != nil {
		return evidence{}, err
	}
	if !hasEnding(s.main.name, lispEndings()...) {
		return g.examineTask(ctx, t)
	}

	// A program that uses ext:quit, say, runs under CLISP alone.
	e, err := g.examineLisp(ctx, t, s)
	otherLisp, _ := findTool(clisp)
	hasAnotherLisp := otherLisp != nil && otherLisp[0] != t.words[0]
	if err != nil || e.hasAStep() || !hasAnotherLisp {
		return e, err
	}
	other, err := g.examineLisp(ctx, b.interpret(otherLisp, s.main), s)
	why := whyNoScore(other, err)
	if why == nil {
		return other, nil
	}
	e.alsoTried = "Under CLISP it is " + why.line
	return e, nil
}

// examineLisp loads a program and, if that does nothing, also calls the function that its author would.
func (g *grading) examineLisp(ctx context.Context, t task, s submission) (evidence, error) {
	e, err := g.examineTask(ctx, t)
	if err != nil || !e.runs()[0].didNothing() || !slices.ContainsFunc(s.files, definesFunctions) {
		return e, err
	}
	main, err := withLispCall(s.main, s.files)
	if err != nil {
		return e, err
	}
	t.files = append(t.files, main)
	return g.examineTask(ctx, t)
}

func (g *grading) examineTask(ctx context.Context, t task) (evidence, error) {
	record := func(how execution) (recording, error) { return g.box.run(ctx, t, how) }
	x := examiner{plan: g.plan, record: record}
	return x.examine(g.own)
}

// Running the scripts: which, in what order, and for how long.

const (
	maxMemory = 1 << 30

	// Once a program has shown the steps that are due, it gets this long to show more.
	timeForMoreSteps = time.Second

	// A run with a wrong cell gets this long to show a few more steps, which help to find the cause.
	timeToFindTheCause = 100 * time.Millisecond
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
		x.runBuiltinScripts(&e)
	} else {
		x.runOwnScripts(&e, own)
	}
	return e, x.err
}

func (x *examiner) runBuiltinScripts(e *evidence) {
	e.conway = x.runBuiltin("conway")
	if !e.hasAStep() {
		return
	}
	x.runStable(e)
	e.counts = x.runBuiltin("counts")
	e.distance = x.runBuiltin("distance")
	e.stableFull = x.runBuiltin("stable-full")
	e.sample = x.runBuiltin("sample")
	if e.testSample().outcome == judgedRight {
		e.sampleTwice = x.runBuiltin("sample-twice")
	}
}

// runOwnScripts also runs two built-in scripts for a program of the course's, where those can help. They earn no point.
func (x *examiner) runOwnScripts(e *evidence, own []script) {
	for _, s := range own {
		e.own = append(e.own, x.run(s))
	}
	if !slices.ContainsFunc(own, func(s script) bool { return s.answers != nil }) {
		return
	}
	// Each script may have a bad answer at which the program crashes. That is wrong only if it can play at all.
	if !e.hasAStep() {
		e.conway = x.runBuiltin("conway")
	}
	leavesNoDoubt := func(r *gradedRun) bool { return r.isRead() && r.reading.isRight() && r.reading.isHeadedStep0() }
	if e.hasAStep() && len(keep(e.own, leavesNoDoubt)) < len(e.own) {
		x.runStable(e)
	}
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

// run runs a script. If that shows fewer than two boards, it does so once more, and
// the second run counts: the start may have been unlucky, or the machine.
func (x *examiner) run(s script) *gradedRun {
	const atTerminal = true
	if x.err != nil {
		return &gradedRun{script: s}
	}
	recorded, _ := x.record(x.executionOf(s, atTerminal)) // After an error it is empty.
	r := x.read(s, recorded)

	// At a terminal, a program may print what only a person can read, such as cells that differ in color alone.
	hasEscapeCodes := bytes.ContainsRune(r.stdout, '\x1b')
	hasUnreadableGrids := r.reading == nil && r.doubt != nil
	needsAPipe := hasUnreadableGrids || (hasEscapeCodes && !r.isRead())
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
	if fitting := rd.fittingRules(); rd.eitherShape && len(fitting) == 1 {
		x.habits.shape = fitting[0].shape
		x.habits.shapeFrom = s.name
	}
	return r
}

func (x *examiner) executionOf(s script, atTerminal bool) execution {
	s.told = x.habits.over(s.told)
	// Two more allow for a pause before the first board, and for output that is still on its way.
	enoughLines := len(s.answers) + min(s.mostSteps, mostTypedLines) + 2
	return execution{
		typing:     typing{input: s.input, quietBefore: s.watchedLines(), enoughLines: enoughLines},
		atTerminal: atTerminal,
		limits:     limits{time: x.plan.timeout, output: s.maxOutput, memory: maxMemory},
		watch:      s.timeLeft,
	}
}

// timeLeft says how much longer a run can show anything that the tests need, if that is known yet.
func (s script) timeLeft(output []byte) (left time.Duration, isKnown bool) {
	rd, doubt := s.read(output)
	if rd == nil {
		return 0, false
	}
	// Empty boards may be those of setting up.
	hasShownWhatIsDue := !rd.cells.areAllDead() && !rd.endsBefore(s.leastSteps)
	if doubt != nil {
		return timeForMoreSteps, hasShownWhatIsDue && rd.steps() >= s.leastSteps
	}
	_, goesOn := rd.goesOnAt()
	hasEnded := rd.claim != nil && rd.final() != nil
	willBeStill := s.settlesSoon && rd.wrongCells == 0
	onlyItsCellsMatter := !s.settlesSoon && !s.testsWaiting
	switch {
	case rd.steps() >= s.mostSteps, hasEnded, goesOn && s.testsStopping():
		return 0, true
	case rd.claim != nil:
		return timeForMoreSteps, true // A final state may follow.
	case willBeStill, s.testsStopping() && rd.isStill():
		return 0, false // It must be seen to stop.
	case rd.wrongCells > 0 && onlyItsCellsMatter:
		return timeToFindTheCause, true
	}
	return timeForMoreSteps, hasShownWhatIsDue
}
