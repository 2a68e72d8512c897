package main

// Grading a class: each submission is built and taken through the tests, and the scores are printed and kept.
//
//	grade_submission.go    which files are one student's
//	grade_program.go       which of them is the program
//	grade_build.go         compiling it, and the command that runs it
//	grade_script.go        what is typed at it
//	grade_examine.go       running it on each script
//	grade_reading.go       what each of those runs shows
//	grade_requirements.go  the tests, which ask what they need of all the runs
//
// The rest know nothing of Life:
//
//	grade_files.go       reading and copying sets of files
//	grade_sandbox.go     the private folder of each run, and what it may reach
//	grade_run.go         running a program as at a terminal, within limits
//	grade_confine_*.go   making the system keep it from all else

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const defaultTimeout = 10 * time.Second

// A class is the programs to grade, and how.
type class struct {
	programs []string
	with     string   // the words that run a program, or "" if it runs by itself
	shares   []string // files and folders that every run is given
	trust    bool     // The programs are not confined.
	csv      bool     // The results are printed as a gradebook.
	report   string   // the folder that keeps the evidence, or ""
}

// A grading is a class under way.
type grading struct {
	class
	handIns []handIn
	plan    testPlan
	own     []script // the grader's own, if there are any
	tests   []test
	starter starter
	box     *sandbox
	done    atomic.Int64 // how many programs have been graded
}

// grade runs the programs on every core, and prints their scores in the order given.
func grade(c *console, job class, plan testPlan) (outcome, error) {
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
	start := time.Now()
	progress := func() string { return fmt.Sprintf("%d of %d programs", g.done.Load(), len(g.handIns)) }
	worst := judgedRight
	for range g.handIns {
		hideProgress := c.showProgress(start, progress)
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

func newGrading(job class, plan testPlan) (*grading, error) {
	own, err := plan.ownScripts()
	if err != nil {
		return nil, err
	}
	g := &grading{
		class:   job,
		handIns: handInsAmong(job.programs),
		plan:    plan,
		own:     own,
		tests:   testsOf(own),
		starter: newStarter(job.with),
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
	g.box, err = newSandbox(sandboxPlan{
		trust:   job.trust,
		shares:  slices.Concat(job.shares, g.starter.shares),
		tools:   slices.Concat(installedTools(), g.starter.tools),
		private: private,
	})
	return g, err
}

// gradeOne builds a program, runs it on the scripts, and asks each test for its verdict.
func (g *grading) gradeOne(ctx context.Context, h handIn) scorecard {
	defer g.done.Add(1)
	s, err := h.read()
	if err == nil && g.starter.words == nil {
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
	if g.starter.err != nil {
		return evidence{}, g.starter.err
	}
	if g.starter.words != nil {
		return g.examineTask(ctx, task{words: g.starter.command(s.operand), files: s.files})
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
	otherLisp, notInstalled := findTool(clisp)
	if err != nil || e.hasAStep() || notInstalled != nil || otherLisp[0] == t.words[0] {
		return e, err
	}
	other, err := g.examineLisp(ctx, b.interpret(otherLisp, s.main), s)
	why := whyNoMark(other, err)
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
	main, err := callingLisp(s.main, s.files)
	if err != nil {
		return e, err
	}
	t.files = append(t.files, main)
	return g.examineTask(ctx, t)
}

func (g *grading) examineTask(ctx context.Context, t task) (evidence, error) {
	record := func(x execution) (recording, error) { return g.box.run(ctx, t, x) }
	x := examiner{plan: g.plan, record: record}
	return x.examine(g.own)
}

// No mark without a step. Whether a program fails to build or to play through its author's fault or ours
// cannot be told: we may have another compiler, lack a library, confine it, or type answers in a form that it
// does not expect. So we do not guess. We say what happened, and what the grader can try.

const whatToTry = "If it works for its author: -with starts it in another way, -share gives it a file " +
	"that it needs, and -trust runs it unconfined."

// whyNoMark returns nil if the program has shown a step, and no error has cut the evidence short.
func whyNoMark(e evidence, err error) *verdict {
	var v verdict
	var messages errCompile
	switch {
	case errors.As(err, &messages):
		v = unjudged(err)
		v.quote("The compiler said:", linesOf([]byte(messages)))
	case err != nil:
		v = unjudged(err)
	case !e.hasAStep():
		v = whyItShowsNoStep(e.runs()[0])
	default:
		return nil
	}
	if e.alsoTried != "" {
		v.say("%s", e.alsoTried)
	}
	v.say(whatToTry)
	return &v
}

// cursorMove matches how a library such as curses goes to a row and a column.
var cursorMove = lazy(`\x1b\[(?:[2-9]|\d\d+)(?:;\d+H|d)`)

func whyItShowsNoStep(r *gradedRun) verdict {
	// A program that plays to the end of its input may well crash there, and that explains nothing.
	failedEarly := r.hasFailed() && r.hasLinesLeft()
	v := unjudged(errors.New("shows no step: " + r.describeEnd()))
	switch {
	case r.playsOnStderr:
		v = unjudged(errors.New("it prints its boards on standard error, and not on standard output"))
	case !failedEarly && cursorMove().Match(r.stdout):
		v = unjudged(errors.New("it draws by moving the cursor, and no boards can be read from that"))
	case !failedEarly && r.doubt != nil:
		v = unjudged(r.doubt)
	}
	v.quote("On standard error it began:", linesOf(r.stderr))
	v.quote("On standard output it began:", linesOf(r.stdout))
	if r.answers != nil {
		v.say("%s", r.describeAnswers())
	}
	v.say("It read %d of the script's %d lines. If it expects others, give those with -answers.", r.linesRead(), r.lines)
	return v
}

// quote adds the first of some lines to the detail, under a heading, unless they are all blank.
func (v *verdict) quote(heading string, lines []string) {
	const mostLines = 6
	lines = keep(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if len(lines) > 0 {
		v.say("%s", heading)
	}
	for _, line := range lines[:min(len(lines), mostLines)] {
		v.say("| %s", quotable(strings.TrimRightFunc(line, isBlank)))
	}
}

// Scores.

// A scorecard is how one program did in all the tests.
type scorecard struct {
	program  string
	choice   string // which of several programs was started, or ""
	results  []testResult
	noMark   *verdict // If the program is not judged as a whole, this says why, and every result repeats it.
	untested []string // Under a full score, these are the things that no run could have shown.

	reportErr error // why its report could not be kept
}

// A testResult is a finding, with the name of its test.
type testResult struct {
	test string
	finding
}

// newScorecard asks each test for its verdict, unless an error has cut the evidence short or that has no step.
func newScorecard(program string, tests []test, e evidence, err error) scorecard {
	card := scorecard{program: program, noMark: whyNoMark(e, err)}
	for _, t := range tests {
		result := testResult{test: t.name}
		if card.noMark == nil {
			result.finding = t.ask(e)
		} else {
			result.finding = finding{verdict: *card.noMark, run: e.runBehindNoMark(t.name)}
		}
		card.results = append(card.results, result)
	}
	if card.worst() == judgedRight {
		card.untested = e.untested()
	}
	return card
}

func (card scorecard) failures() []testResult {
	return keep(card.results, func(result testResult) bool { return result.outcome != judgedRight })
}

func (card scorecard) passed() int { return len(card.results) - len(card.failures()) }

func (card scorecard) worst() outcome {
	worst := judgedRight
	for _, result := range card.results {
		worst = max(worst, result.outcome)
	}
	return worst
}

// print prints a scorecard. What was not judged needs the grader's attention, so it is noted on standard error too.
func (card scorecard) print(c *console, asCSV bool) {
	if asCSV {
		card.printGradebookRow(c)
		if card.choice != "" {
			c.note("%s: %s", card.program, card.choice)
		}
	} else {
		// One bug may fail several tests, so only the first failure is explained.
		failures := card.failures()
		for i := 1; i < len(failures); i++ {
			failures[i].detail = nil
		}
		c.print(card.text(failures))
	}
	if why := card.whyNotFinal(); why != "" {
		c.note("%s: %s", card.program, why)
	}
}

// whyNotFinal returns the first verdict of "not judged" in one line, or "" if there is none.
func (card scorecard) whyNotFinal() string {
	if card.noMark != nil {
		return card.noMark.line
	}
	for _, result := range card.results {
		if result.outcome == notJudged {
			return result.test + ": " + result.line
		}
	}
	return ""
}

// text is the score with some of the results below it, or else the reason why there is no score.
func (card scorecard) text(results []testResult) string {
	v := verdict{line: fmt.Sprintf("%d of %d", card.passed(), len(card.results))}
	if card.noMark != nil {
		v = *card.noMark
		results = nil
	}
	if card.choice != "" {
		v.detail = append([]string{card.choice}, v.detail...)
	}
	text := v.text("", card.program)
	for _, result := range results {
		text += result.text("  ", result.test)
	}
	if len(card.untested) > 0 {
		text += "  not tested: " + strings.Join(card.untested, "; ") + "\n"
	}
	return text
}

func printGradebookHeading(c *console, tests []test) {
	heading := []string{"program", "passed", "tests"}
	for _, t := range tests {
		heading = append(heading, asText(t.name))
	}
	printCSV(c, heading)
}

func (card scorecard) printGradebookRow(c *console) {
	passed := strconv.Itoa(card.passed())
	if card.worst() == notJudged {
		passed = "" // Nobody should import it as a mark.
	}
	row := []string{asText(card.program), passed, strconv.Itoa(len(card.results))}
	for _, result := range card.results {
		row = append(row, result.outcome.String())
	}
	printCSV(c, row)
}

// printCSV checks for no error, since c.out keeps any until it is flushed.
func printCSV(c *console, record []string) {
	w := csv.NewWriter(c.out)
	w.Write(record)
	w.Flush()
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string {
	const formulaSigns = "=+-@"
	name = harmless(strings.ReplaceAll(name, "\t", "\uFFFD"))
	if strings.IndexAny(strings.TrimSpace(name), formulaSigns) == 0 {
		return "'" + name
	}
	return name
}

// Reports.

const newFolderPermissions = 0o777 // The user's umask takes some of these away.

// keepReport keeps the evidence on one program in a folder of dir, for a student who appeals.
func keepReport(dir string, card scorecard) error {
	// The hash keeps a/life.py apart from a_life.py, and from A/life.py on any disk.
	hash := sha256.Sum256([]byte(filepath.Clean(card.program)))
	folder := filepath.Join(dir, fmt.Sprintf("%s-%x", safeName(card.program), hash[:4]))
	if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
		os.Remove(folder) // A link would lead out of dir.
	}

	results, _ := json.MarshalIndent(card.forGradescope(), "", "  ") // Texts and numbers cannot fail.
	files := []file{
		{name: "feedback.txt", content: []byte(card.text(card.results))},
		{name: "results.json", content: append(results, '\n')},
	}
	for _, result := range card.results {
		name := safeName(result.test)
		files = append(files,
			file{name: name + ".in", content: result.run.input},
			file{name: name + ".out", content: result.run.stdout},
			file{name: name + ".err", content: result.run.stderr},
		)
	}
	if err := writeAnew(folder, files); err != nil {
		return fmt.Errorf("-report %s: %w", folder, withoutPath(err))
	}
	return nil
}

// writeAnew removes each old file first, since a link in its place would lead out of the folder.
func writeAnew(folder string, files []file) error {
	if err := os.MkdirAll(folder, newFolderPermissions); err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(folder, f.name)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.WriteFile(path, f.content, newFilePermissions); err != nil {
			return err
		}
	}
	return nil
}

// gradescopeResults is results.json, as Gradescope reads it.
type gradescopeResults struct {
	Score  int              `json:"score"`
	Output string           `json:"output,omitempty"`
	Tests  []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name     string `json:"name"`
	Score    int    `json:"score"`
	MaxScore int    `json:"max_score"`
	Status   string `json:"status"`
	Output   string `json:"output"`
}

func (card scorecard) forGradescope() gradescopeResults {
	results := gradescopeResults{Score: card.passed(), Output: harmless(card.choice)}
	if why := card.whyNotFinal(); why != "" {
		const notFinal = "This score is not final, and the grader must look at it.\n"
		results.Output = strings.TrimSpace(notFinal + harmless(why) + "\n" + results.Output)
	}
	for _, result := range card.results {
		t := gradescopeTest{
			Name:     harmless(result.test),
			MaxScore: 1,
			Status:   "failed",
			Output:   result.text("", result.test),
		}
		if result.outcome == judgedRight {
			t.Score = 1
			t.Status = "passed"
		}
		results.Tests = append(results.Tests, t)
	}
	return results
}
