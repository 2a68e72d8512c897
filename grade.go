package main

// Grading a class: running other programs on the test scripts, and their scores.

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	defaultTimeout = 10 * time.Second
	defaultSteps   = 5

	// So many Enters follow the answers of a built-in script. A C program shows
	// nothing until its buffer is full, and that may take many steps.
	scriptEnters = 200

	// A program is stopped once it has printed this much. The grader's own script
	// may ask for a far larger board than the built-in ones do.
	maxOutput    = 256 << 10
	maxOwnOutput = 16 << 20

	// In this test every cell dies at once, so a program must stop within a few boards.
	stableTest       = "stable"
	mostStableBoards = 5
)

// A class is the programs to grade, and how.
type class struct {
	programs []string
	with     string        // These words run a program. If there are none, it runs by itself.
	timeout  time.Duration // A program has this long for each test.
	steps    int           // A program must show so many steps, or defaultSteps if this is -1.
	script   []byte        // If the grader has given a script, it is the only test.
	told     hints         // The flags say this about every run.
	csv      bool          // The results are printed as a gradebook, and not as reports.
}

// A test is a script, and what is known of the run that it should give.
type test struct {
	name      string
	input     []byte
	told      hints
	refused   [questionCount]string // The script gives these bad answers, which a program must refuse.
	maxOutput int
}

//go:embed examples/grading/*.txt
var scripts embed.FS

// tests returns the grader's own test, or else the five that are built in.
func (job class) tests() []test {
	if job.script != nil {
		return []test{{name: "answers", input: job.script, told: job.told, maxOutput: maxOwnOutput}}
	}
	var tests []test
	for _, name := range []string{"sample", "conway", "counts", "distance", stableTest} {
		tests = append(tests, job.builtinTest(name))
	}
	return tests
}

func (job class) builtinTest(name string) test {
	script, _ := scripts.ReadFile("examples/grading/" + name + ".txt") // It is embedded, so it is there.
	accepted, refused := sortAnswers(string(script))
	told := job.told
	told.given = told.given.over(accepted)

	// No program can show more steps than it may print bytes.
	extraSteps := min(max(0, job.steps-defaultSteps), maxOutput)
	enters := bytes.Repeat([]byte("\n"), scriptEnters+extraSteps)
	return test{name: name, input: append(script, enters...), told: told, refused: refused, maxOutput: maxOutput}
}

// sortAnswers parts the lines of a script into those that this program accepts
// and those that it refuses. No answer chooses a shape, so that stays open.
func sortAnswers(script string) (accepted settings, refused [questionCount]string) {
	accepted.known = ruleTopic | tilesTopic
	q := askSize
	for _, line := range strings.Split(strings.TrimSpace(script), "\n") {
		refusal := accepted.set(q, line)
		if refusal != nil {
			refused[q] = line
			continue
		}
		q++
	}
	return accepted, refused
}

// grade runs the programs on every core, and prints their scores in the order given.
func grade(c *console, job class) (outcome, error) {
	if job.steps < 0 {
		job.steps = defaultSteps
	}
	tests := job.tests()
	runs := len(job.programs) * len(tests)
	var done atomic.Int64
	next, stop := inOrder(c.ctx, runs, func(ctx context.Context, i int) verdict {
		defer done.Add(1)
		return job.try(ctx, job.programs[i/len(tests)], tests[i%len(tests)])
	})
	// The programs do not see Ctrl-C, so however this ends, they are stopped and waited for.
	defer stop()

	if job.csv {
		printGradebookHeading(c, tests)
	}
	start := time.Now()
	progress := func() string { return fmt.Sprintf("%d of %d runs", done.Load(), runs) }
	worst := judgedRight
	for _, program := range job.programs {
		hideProgress := c.showProgress(start, progress)
		card, err := fillScorecard(program, tests, next)
		hideProgress()
		if err != nil {
			return worst, err
		}
		job.report(c, card)
		worst = max(worst, card.worst())
		if err := c.out.Flush(); err != nil {
			return worst, err
		}
	}
	return worst, nil
}

// A scorecard is how one program did in all the tests.
type scorecard struct {
	program string
	results []testResult
}

// A testResult is a verdict, with the name of its test.
type testResult struct {
	test string
	verdict
}

// fillScorecard waits for the next verdict once for each test.
func fillScorecard(program string, tests []test, next func() (verdict, error)) (scorecard, error) {
	card := scorecard{program: program}
	for _, t := range tests {
		v, err := next()
		if err != nil {
			return scorecard{}, err
		}
		card.results = append(card.results, testResult{test: t.name, verdict: v})
	}
	return card, nil
}

func (card scorecard) failures() []testResult {
	var failures []testResult
	for _, result := range card.results {
		if result.outcome != judgedRight {
			failures = append(failures, result)
		}
	}
	return failures
}

func (card scorecard) passed() int { return len(card.results) - len(card.failures()) }

func (card scorecard) worst() outcome {
	worst := judgedRight
	for _, result := range card.results {
		worst = max(worst, result.outcome)
	}
	return worst
}

// report prints a scorecard. A test that was not judged needs the grader's
// attention, so the first of those is noted on standard error too.
func (job class) report(c *console, card scorecard) {
	if job.csv {
		card.printGradebookRow(c)
	} else {
		card.printReport(c)
	}
	for _, result := range card.results {
		if result.outcome == notJudged {
			c.note("%s: %s: %s", card.program, result.test, result.line)
			return
		}
	}
}

// printReport prints the score and each failure. One bug tends to fail several
// tests, so only the first failure is explained.
func (card scorecard) printReport(c *console) {
	c.print(fmt.Sprintf("%s: %d of %d\n", harmless(card.program), card.passed(), len(card.results)))
	for i, failure := range card.failures() {
		if i > 0 {
			failure.detail = nil
		}
		failure.print(c, "  ", failure.test)
	}
}

func printGradebookHeading(c *console, tests []test) {
	heading := []string{"program", "passed", "tests"}
	for _, t := range tests {
		heading = append(heading, t.name)
	}
	printCSV(c, heading)
}

func (card scorecard) printGradebookRow(c *console) {
	row := []string{asText(card.program), strconv.Itoa(card.passed()), strconv.Itoa(len(card.results))}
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

// command returns the words that run a program. Its name is never looked up in
// PATH, and never reads as an option.
func (job class) command(name string) []string {
	words := strings.Fields(job.with)
	if info, err := os.Stat(job.with); err == nil && !info.IsDir() && len(words) > 1 { // one path, with spaces
		words = []string{job.with}
	}
	if len(words) == 0 && filepath.Base(name) == name || strings.IndexAny(name, "-+@") == 0 {
		name = "." + string(filepath.Separator) + name
	}
	return append(words, name)
}

// An output is what a running program has printed.
type output struct {
	sync.Mutex
	text  []byte
	limit int
	full  chan struct{} // closed once text has reached the limit

	line, lastLine, lastError string // of standard error
}

// writeOut keeps the start of the output: with a part dropped from the middle, a board would be damaged.
func (o *output) writeOut(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	if room := o.limit - len(o.text); room > 0 {
		if o.text = append(o.text, p[:min(len(p), room)]...); len(p) >= room {
			close(o.full)
		}
	}
	return len(p), nil
}

// writeErr keeps just the lines that are likeliest to say why a program crashed.
func (o *output) writeErr(p []byte) (int, error) {
	const longest = 300
	for text, more := string(p), true; more; {
		var piece string
		piece, text, more = strings.Cut(text, "\n")
		if o.line += piece[:min(len(piece), longest-len(o.line))]; more {
			o.endErrLine()
		}
	}
	return len(p), nil
}

func (o *output) endErrLine() {
	line := strings.TrimRightFunc(escapeCode().ReplaceAllString(o.line, ""), isBlank)
	if o.line = ""; line != "" {
		o.lastLine = strings.TrimSpace(line)
	}
	if line == o.lastLine && containsAny(strings.ToLower(line), "error", "exception") {
		o.lastError = line
	}
}

func (o *output) sofar() []byte {
	o.Lock()
	defer o.Unlock()
	return o.text
}

// try runs one program on one test.
func (job class) try(ctx context.Context, name string, t test) verdict {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	words, out := job.command(name), &output{limit: t.maxOutput, full: make(chan struct{})}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(t.input), writerFunc(out.writeOut), writerFunc(out.writeErr)
	cmd.WaitDelay = time.Second // for a child that keeps the pipes open
	kill := isolate(cmd)
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return unjudged(fmt.Errorf("cannot start %s: %w", words[0], startFailure(err)))
	}
	ended := make(chan struct{})
	go func() {
		cmd.Wait()
		kill() // whatever it has left running
		close(ended)
	}()
	defer func() { stop(); <-ended }()

	timeout := time.NewTimer(job.timeout)
	defer timeout.Stop()
	how := ""
	// A slow program is looked at now and then, and stopped once it has shown enough.
	for wait, seen := 50*time.Millisecond, 0; how == ""; wait = min(2*wait, time.Second) {
		select {
		case <-ended:
			how = endingOf(cmd.ProcessState, out)
		case <-out.full:
			how = fmt.Sprintf("printed too much (%d KiB)", t.maxOutput>>10)
		case <-timeout.C:
			how = fmt.Sprintf("timed out after %v", job.timeout)
		case <-time.After(wait):
			if text := out.sofar(); len(text) > seen {
				seen = len(text)
				if v, final := job.judge(t, text, "is still running"); final {
					return v
				}
			}
		}
	}
	stop()
	<-ended
	v, final := job.judge(t, out.text[:min(len(out.text), 1<<12)], how) // which is enough for most
	if !final && len(out.text) > 1<<12 {
		v, _ = job.judge(t, out.text, how)
	}
	if _, err := os.Stat(name); err != nil && v.outcome == judgedWrong && len(out.text) == 0 {
		return unjudged(withoutPath(err))
	}
	return v
}

func startFailure(err error) error {
	if failed := new(exec.Error); errors.As(err, &failed) {
		return failed.Err
	} else if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOEXEC) {
		return fmt.Errorf("%w; -with names a program to run it", withoutPath(err))
	}
	return withoutPath(err)
}

const endedNormally = "ended"

func endingOf(state *os.ProcessState, out *output) string {
	if state.Success() {
		return endedNormally
	}
	how := fmt.Sprintf("crashed (%v)", state)
	if out.endErrLine(); out.lastLine != "" {
		how += ": " + cmp.Or(out.lastError, out.lastLine)
	}
	return how
}

// judge holds some output to a test, given how the program ended. The verdict is
// final if nothing that the program might still print could change it.
func (job class) judge(t test, output []byte, how string) (v verdict, final bool) {
	if t.told.enough = max(1, job.steps); t.name == stableTest {
		t.told.enough = mostStableBoards
	}
	text, _ := readText(bytes.NewReader(output))
	read, err := readTranscript(text, t.told)
	if err != nil {
		return unjudged(err), false
	} else if read.printout == nil {
		if how == endedNormally {
			how += " without showing a board"
		}
		return wrongAt(0, how), false
	}
	run, err := choose(read, t.told)
	if err != nil {
		return unjudged(err), false
	}
	v, final = run.judge(), run.boards > t.told.enough && read.sized
	switch placed := run.board(0).population(); {
	case t.refused[askDistance] != "" && run.tilesFault() != "" && placed == run.rule.distance: // which it took for the next answer
		return wrongAt(0, "distance "+t.refused[askDistance]+" was not refused"), final
	case t.refused[askTiles] != "" && run.tilesFault() != "" && placed > run.width*run.height*3/4:
		return wrongAt(0, t.refused[askTiles]+" tiles were not refused"), final
	case v.outcome != judgedRight:
		return v, final
	case t.name != stableTest && (run.boards > job.steps || !run.endsBefore(job.steps)):
		return v, run.boards > job.steps || run.claim != nil && run.final() != nil
	case t.name != stableTest && how == endedNormally:
		return wrongAt(run.lastStep(), fmt.Sprintf("ended after %d of %d steps, though the board is still changing", run.boards-1, job.steps)), false
	case t.name == stableTest && run.cells.count() > mostStableBoards:
		return wrongAt(run.lastStep(), "goes on, though every cell has died and the board has stabilized"), true
	case t.name == stableTest && (how == endedNormally || run.claim != nil):
		return v, false
	}
	return wrongAt(run.lastStep(), how), false
}
