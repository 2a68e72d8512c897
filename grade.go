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
	"slices"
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
	enters         = 200 // after the answers: enough steps to flush a C program's buffer

	maxOutput, maxOwnOutput = 256 << 10, 16 << 20 // for a built-in script, and for the grader's own

	stableTest       = "stable"
	mostStableBoards = 5
)

// A class is the programs to grade, and how.
type class struct {
	programs []string
	with     string // the words that run a program, or ""
	timeout  time.Duration
	steps    int    // that a program must show, or -1 for the default
	script   []byte // the grader's own, or nil
	told     hints
	csv      bool
}

// A test is a script, and what is known of the run that it should give.
type test struct {
	name      string
	input     []byte
	told      hints
	refused   [questionCount]string // the answers in it that must be
	maxOutput int
}

//go:embed examples/grading/*.txt
var scripts embed.FS

func (c class) tests() (tests []test) {
	if c.script != nil {
		return []test{{name: "answers", input: c.script, told: c.told, maxOutput: maxOwnOutput}}
	}
	for _, name := range []string{"sample", "conway", "counts", "distance", stableTest} {
		script, _ := scripts.ReadFile("examples/grading/" + name + ".txt") // embedded, so it is there
		t := test{name: name, told: c.told, maxOutput: maxOutput}
		t.input = append(script, bytes.Repeat([]byte("\n"), enters+min(max(0, c.steps-defaultSteps), maxOutput))...)
		// The answers that count are those that this program would accept. They leave the shape open.
		accepted, q := settings{known: ruleTopic | tilesTopic}, askSize
		for _, line := range strings.Split(strings.TrimSpace(string(script)), "\n") {
			if accepted.set(q, line) == nil {
				q++
			} else {
				t.refused[q] = line
			}
		}
		t.told.given = c.told.given.over(accepted)
		tests = append(tests, t)
	}
	return tests
}

// grade prints each program's score, in the order given.
func grade(c *console, job class) (worst outcome, err error) {
	if job.steps < 0 {
		job.steps = defaultSteps
	}
	tests := job.tests()
	verdicts := make([]chan verdict, len(job.programs)*len(tests))
	for i := range verdicts {
		verdicts[i] = make(chan verdict, 1)
	}
	// The programs do not see Ctrl-C, so however this ends, they are stopped and waited for.
	ctx, cancel := context.WithCancel(c.ctx)
	stopped := make(chan struct{})
	defer func() { cancel(); <-stopped }()
	var done atomic.Int64
	go func() {
		defer close(stopped)
		forEach(ctx, int64(len(verdicts)), func(i int64) {
			verdicts[i] <- job.try(ctx, job.programs[int(i)/len(tests)], tests[int(i)%len(tests)])
			done.Add(1)
		})
	}()

	if job.csv {
		heading := []string{"program", "passed", "tests"}
		for _, t := range tests {
			heading = append(heading, t.name)
		}
		printCSV(c, heading)
	}
	start := time.Now()
	for i, name := range job.programs {
		results := make([]verdict, len(tests))
		stop := c.showProgress(start, func() string { return fmt.Sprintf("%d of %d runs", done.Load(), len(verdicts)) })
		for j := range results {
			select {
			case results[j] = <-verdicts[i*len(tests)+j]:
			case <-ctx.Done():
			}
		}
		if stop(); c.interrupted() != nil {
			return worst, c.interrupted()
		}
		worst = max(worst, job.report(c, name, tests, results))
		if err := c.out.Flush(); err != nil {
			return worst, err
		}
	}
	return worst, nil
}

// report prints one program's results, and returns the worst.
func (job class) report(c *console, name string, tests []test, results []verdict) (worst outcome) {
	passed, outcomes := 0, []string{}
	for _, v := range results {
		worst, outcomes = max(worst, v.outcome), append(outcomes, v.outcome.String())
		if v.outcome == judgedRight {
			passed++
		}
	}
	if job.csv {
		printCSV(c, append([]string{asText(name), strconv.Itoa(passed), strconv.Itoa(len(tests))}, outcomes...))
	} else {
		c.print(fmt.Sprintf("%s: %d of %d\n", harmless(name), passed, len(tests)))
		explained := false
		for j, v := range results {
			if v.outcome != judgedRight {
				if explained {
					v.detail = nil
				}
				v.print(c, "  ", tests[j].name)
				explained = true
			}
		}
	}
	if j := slices.IndexFunc(results, func(v verdict) bool { return v.outcome == notJudged }); j >= 0 {
		c.note("%s: %s: %s", name, tests[j].name, results[j].line)
	}
	return worst
}

func printCSV(c *console, record []string) {
	w := csv.NewWriter(c.out)
	w.Write(record)
	w.Flush() // c.out keeps any error
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string {
	name = harmless(strings.ReplaceAll(name, "\t", "\uFFFD"))
	if strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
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
	} else if read.boards == 0 {
		if how == endedNormally {
			how += " without showing a board"
		}
		return wrongAt(0, how), false
	}
	run, err := openTrial(read, t.told)
	if err != nil {
		return unjudged(err), false
	}
	v, final = run.judge(), run.boards > t.told.enough && !run.guessed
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
