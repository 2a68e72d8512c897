package main

// Running one process from its launch to its end, and recording what it did. Nothing here knows Life.

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// An execution is a command to run, and its limits.
type execution struct {
	words   []string // The first is a path, and is not looked up.
	folder  string   // its own
	dir     string   // It runs here, within that folder.
	env     []string
	allowed *access // nil if it is not confined

	typing
	atTerminal bool
	limits     limits

	// If watch is not nil, it is shown the output now and then. Once it returns
	// true, the program is stopped after the time that it gives.
	watch func(output []byte) (timeLeft time.Duration, isKnown bool)
}

// An end is the way in which an execution ended.
type end int

const (
	exitedNormally end = iota
	crashed
	passedALimit
	stopped // It had shown enough.
)

// A recording is what a program did.
type recording struct {
	stdout, stderr             []byte // each up to the limit on output
	lastOfStdout, lastOfStderr []byte // Even after a flood, these may say why it failed.
	end                        end
	how                        string // how it ended, as in "timed out after 10s"

	// printedBefore has, for each line that was typed by itself and read, how much of stdout had
	// been printed before that. It may be too little, and is never too much.
	printedBefore []int
	leftALine     bool // The line after those was typed too, and never read.
}

// linesRead is how many lines the program has read at least.
func (r recording) linesRead() int { return len(r.printedBefore) }

// outputBefore returns what the program printed before it read some line, as far as that is known.
func (r recording) outputBefore(line int) []byte {
	switch {
	case line < len(r.printedBefore):
		return r.stdout[:min(len(r.stdout), r.printedBefore[line])]
	case r.leftALine:
		return r.stdout // It ended before it came to this line.
	}
	return nil
}

// hasFailed reports whether the program crashed or passed a limit.
func (r recording) hasFailed() bool { return r.end == crashed || r.end == passedALimit }

// run returns an error only if the program cannot be started, or ctx ends. When
// it returns, the program has ended, and so have its children.
func (x execution) run(ctx context.Context) (recording, error) {
	if err := checkBatchCommand(x.words); err != nil {
		return recording{}, err
	}
	s, err := openStreams(x.atTerminal)
	if err != nil {
		return recording{}, err
	}
	defer s.close()

	cmd := &exec.Cmd{
		Path: x.words[0],
		Args: x.words,
		Dir:  x.dir,
		// Of two settings of a variable the later counts, so with -trust the grader's own beat these.
		Env:    append([]string{"PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8"}, x.env...),
		Stdin:  s.stdin.reader,
		Stdout: s.stdout.writer,
		Stderr: s.stderr.writer,
	}
	if x.allowed != nil && s.isTerminal {
		// Programs do open /dev/stdout, which leads to the terminal.
		allowed := x.allowed.plus(access{writable: []string{s.stdout.writer.Name()}})
		x.allowed = &allowed
	}
	kill, err := startAsGroup(cmd, func() error { return launch(cmd, x.allowed, maxFileBytes+1, s.lifeline) })
	if err != nil {
		return recording{}, fmt.Errorf("cannot start %s: %w", x.words[0], withoutPath(err))
	}
	exited := make(chan struct{})
	go func() {
		cmd.Wait()
		close(exited)
	}()
	t := s.startTyping(x.typing, x.limits.output, exited)

	r := x.follow(ctx, cmd.Process.Pid, t)
	kill() // Even if it has exited, it may have left children.
	<-exited
	if ctx.Err() != nil {
		return recording{}, context.Cause(ctx)
	}
	r.stdout, r.lastOfStdout = t.stdout.finish()
	r.stderr, r.lastOfStderr = t.stderr.finish()
	s.stdin.writer.Close() // A very long line may not have fitted into the pipe.
	<-t.done
	r.printedBefore = t.printedBefore
	r.leftALine = t.leftALine
	switch {
	case r.end != stopped && hasTooLargeAFile(x.folder):
		r.end = passedALimit
		r.how = wroteTooMuch()
	case r.end != stopped && len(r.stdout) == x.limits.output:
		// Even if it has ended by itself just after, the end of its output is missing.
		r.end = passedALimit
		r.how = fmt.Sprintf("printed too much (%d KiB)", x.limits.output>>10)
	case r.end == exitedNormally && !cmd.ProcessState.Success():
		r.end = crashed
		r.how = fmt.Sprintf("crashed (%v)", cmd.ProcessState)
	}
	return r, nil
}

// checkBatchCommand refuses words that Windows's shell would take apart, since a batch file is always run by it:
// a&b.bat would run b.bat, and a,b.bat would look for a. Go quotes a word with a space, which protects some signs.
func checkBatchCommand(words []string) error {
	if runtime.GOOS != "windows" || !hasEnding(words[0], ".bat", ".cmd") {
		return nil
	}
	for _, word := range words {
		unsafeSigns := "&^%!"
		if !strings.Contains(word, " ") {
			unsafeSigns += ",;=("
		}
		if i := strings.IndexAny(word, unsafeSigns); i >= 0 {
			return fmt.Errorf("a batch file cannot be started safely with the %q in %s; rename it", word[i], word)
		}
	}
	return nil
}

// follow waits until a program exits or should be stopped, and returns which.
func (x execution) follow(ctx context.Context, group int, t *typist) recording {
	// The meter has a goroutine of its own, since x.watch may take longer than a program needs to fill the memory.
	metering, stopMetering := context.WithCancel(context.Background())
	defer stopMetering()
	m := meter{limits: x.limits, group: group, folder: x.folder}
	passedLimit := make(chan string, 1)
	go func() { passedLimit <- m.waitForALimit(metering) }()

	untilNextLook := timeBetweenLooks
	var stopAt time.Time // zero until watch knows
	seen := 0
	readEnough := t.readEnough
	for {
		select {
		case <-t.exited:
			return recording{end: exitedNormally, how: "ended"}
		case <-t.stdout.full:
			return recording{end: passedALimit}
		case how := <-passedLimit:
			return recording{end: passedALimit, how: how}
		case <-ctx.Done():
			return recording{end: stopped}
		case <-readEnough:
			readEnough = nil
		case <-time.After(untilNextLook):
		}
		began := time.Now()
		if output := t.stdout.soFar(); x.watch != nil && len(output) > seen {
			seen = len(output)
			timeLeft, isKnown := x.watch(output)
			if due := began.Add(timeLeft); isKnown && (stopAt.IsZero() || due.Before(stopAt)) {
				stopAt = due
			}
		}
		if !stopAt.IsZero() && !time.Now().Before(stopAt) {
			return recording{end: stopped, how: "was stopped"}
		}
		untilNextLook = max(timeBetweenLooks, 2*time.Since(began)) // Watching must leave the program time to run.
	}
}

// javaGreeting is what Java prints because the sandbox sets that variable.
var javaGreeting = lazy(`(?m)^Picked up JAVA_TOOL_OPTIONS: .*\n`)

// linesOf returns the lines of some output as they can be quoted.
func linesOf(output []byte) []string {
	output = javaGreeting().ReplaceAll(escapeCode().ReplaceAll(output, nil), nil)
	return strings.Split(string(output), "\n")
}
