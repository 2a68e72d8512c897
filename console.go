package main

// Staying in touch with the user: prompts, notes, and long work that shows its progress. All give way to Ctrl-C.

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A console is where a run reads and writes.
type console struct {
	ctx context.Context // ends at Ctrl-C

	// These are the three streams as they are: unbuffered, and still open after Ctrl-C.
	stdin          io.Reader
	stdout, stderr io.Writer

	// out is stdout with a buffer, and takes nothing after Ctrl-C. It keeps its
	// first error, so one check covers many writes.
	out *bufio.Writer

	// source is stdin, but it flushes out before it waits, and gives up at Ctrl-C.
	source io.Reader

	// lines returns source as clean text. It is a function because the first
	// call waits for a byte, to learn the encoding.
	lines func() *bufio.Reader

	interactive bool // Standard input is a terminal, so a person is typing.
	asksForEver bool // There is no limit to bad answers, since they cannot go on by themselves.
	echo        bool // Each line that a prompt reads is printed after it.
}

const consoleBufferSize = 1 << 20

// newConsole returns a console that echoes the lines that it reads, unless a
// terminal has shown them already.
func newConsole(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *console {
	c := &console{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr}
	if file, ok := stdin.(*os.File); ok {
		c.interactive = isTerminal(file)
	}
	c.asksForEver = c.interactive
	c.echo = !c.interactive

	write := func(p []byte) (int, error) { return c.transfer(stdout.Write, p) }
	c.out = bufio.NewWriterSize(writerFunc(write), consoleBufferSize)

	// Flushing only when input runs dry shows each prompt before the wait,
	// without costing a piped script a write for every step.
	c.source = readerFunc(func(p []byte) (int, error) {
		if err := c.out.Flush(); err != nil {
			return 0, err
		}
		return c.transfer(stdin.Read, p)
	})
	c.lines = sync.OnceValue(func() *bufio.Reader { return cleanLines(c.source) })
	return c
}

// readingFrom returns a console with the same output, whose prompts read other lines.
func (c console) readingFrom(lines *bufio.Reader) *console {
	c.lines = func() *bufio.Reader { return lines }
	return &c
}

// typing returns a console with the same output, at which a script is typed.
func (c console) typing(script string) *console {
	c.interactive = false
	c.asksForEver = true
	return c.readingFrom(cleanLines(strings.NewReader(script)))
}

func onTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isTerminal(file)
}

func (c *console) print(text string) error {
	_, err := c.out.WriteString(text)
	return err
}

// prompt prints text and reads one line. At the end of input it returns io.EOF.
func (c *console) prompt(text string) (string, error) {
	c.print(text)
	line, err := readLine(c.lines())
	if err != nil {
		c.print("\n")
		return "", err
	}
	if c.echo {
		c.print(harmless(line))
		c.print("\n")
	}
	return line, nil
}

// endLine finishes a prompt's line, unless the echo has.
func (c *console) endLine() {
	if !c.echo {
		c.print("\n")
	}
}

// note writes a line to standard error, in order with standard output.
func (c *console) note(format string, args ...any) {
	c.out.Flush()
	fmt.Fprintln(c.stderr, "life:", harmless(fmt.Sprintf(format, args...)))
}

// sleep shows what has been printed, and waits unless Ctrl-C comes.
func (c *console) sleep(delay time.Duration) error {
	if delay <= 0 {
		return nil
	}
	err := c.out.Flush()
	select {
	case <-time.After(delay):
	case <-c.ctx.Done():
	}
	return err
}

// Work that takes a while: showing how far it is, and giving it up at Ctrl-C.

const (
	progressDelay    = time.Second // Work that is done sooner shows no progress.
	progressInterval = time.Second / 5
)

// showProgress keeps a line from describe on the terminal, from progressDelay
// after start until stop is called. Another goroutine calls describe.
func (c *console) showProgress(start time.Time, describe func() string) (stop func()) {
	if !onTerminal(c.stderr) {
		return func() {}
	}
	c.out.Flush()
	return inBackground(func(stopping <-chan struct{}) { redrawProgress(c.stderr, start, describe, stopping) })
}

// inBackground starts some work, which must return once stopping is closed. stop does that, and waits for it.
func inBackground(work func(stopping <-chan struct{})) (stop func()) {
	stopping := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		work(stopping)
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// redrawProgress writes one line over and over, and erases it when stopping is closed.
func redrawProgress(terminal io.Writer, start time.Time, describe func() string, stopping <-chan struct{}) {
	wait := progressDelay - time.Since(start)
	width := 0 // Each line is padded to cover the longest before it.
	for {
		select {
		case <-time.After(wait):
			line := shorten(harmless(describe()))
			width = max(width, len(line))
			fmt.Fprintf(terminal, "\r%-*s", width, line)
			wait = progressInterval
		case <-stopping:
			if width > 0 {
				// The terminal itself may have added a ^C to the line.
				fmt.Fprintf(terminal, "\r%s\r", strings.Repeat(" ", width+len("^C")))
			}
			return
		}
	}
}

// showCount is showProgress for a number that the caller reports as it grows.
func (c *console) showCount(what string) (report func(int64), stop func()) {
	var count atomic.Int64
	describe := func() string { return fmt.Sprintf("%s %d", what, count.Load()) }
	return count.Store, c.showProgress(time.Now(), describe)
}

// slowly is await with a line of progress. The work must not use the console.
func (c *console) slowly(what string, work func() error) error {
	stop := c.showProgress(time.Now(), func() string { return what + "..." })
	defer stop()
	return c.await(work)
}

// await runs work, but stops waiting for it at Ctrl-C. Nothing else ends a
// blocked read or write. The work left behind ends with the program, so after
// an error the caller must not touch what the work does.
func (c *console) await(work func() error) error {
	if err := c.interrupted(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return cmp.Or(c.interrupted(), err) // If both have happened, Ctrl-C comes first.
	case <-c.ctx.Done():
		return c.interrupted()
	}
}

// transfer awaits one read or write.
func (c *console) transfer(move func([]byte) (int, error), p []byte) (int, error) {
	var n int
	var moveErr error
	interrupted := c.await(func() error {
		n, moveErr = move(p)
		return nil
	})
	if interrupted != nil {
		return 0, interrupted // The move may still be under way, so n is not ours to read.
	}
	return n, moveErr
}

// Sharing independent jobs, such as boards to search or students to grade, among the cores.

// forEach does n jobs of uneven length on every core, each taking the next when
// it is free, and starts no more once ctx has ended.
func forEach(ctx context.Context, n int64, job func(i int64)) {
	var taken atomic.Int64
	var running sync.WaitGroup
	work := func() {
		for ctx.Err() == nil {
			i := taken.Add(1) - 1
			if i >= n {
				return
			}
			job(i)
		}
	}
	workers := min(n, int64(runtime.GOMAXPROCS(0)))
	for range workers - 1 { // The caller is a worker too.
		running.Add(1)
		go func() {
			defer running.Done()
			work()
		}()
	}
	work()
	running.Wait()
}

// inOrder does n jobs on every core, and hands out their results in the order
// of i, so that the first can be printed while others are still at work.
//
// Each of up to n calls of next waits for one result. Once ctx has ended, next
// returns its cause instead. Calling stop cancels the jobs' context and waits
// for those that are running, so a job must not block beyond that context's end.
func inOrder[T any](ctx context.Context, n int, job func(ctx context.Context, i int) T) (
	next func() (T, error), stop func(),
) {
	results := make([]chan T, n)
	for i := range results {
		results[i] = make(chan T, 1) // No job waits for its result to be taken.
	}
	ctx, cancel := context.WithCancel(ctx)
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		forEach(ctx, int64(n), func(i int64) {
			results[i] <- job(ctx, int(i))
		})
	}()

	taken := 0
	next = func() (T, error) {
		var result, none T
		select {
		case result = <-results[taken]:
			taken++
		case <-ctx.Done():
		}
		// Even if a result has come, the end of ctx may have cut its job short.
		if ctx.Err() != nil {
			return none, context.Cause(ctx)
		}
		return result, nil
	}
	stop = func() {
		cancel()
		<-finished
	}
	return next, stop
}

// Signals.

// An interruption is the signal that ended the run.
type interruption syscall.Signal

func (i interruption) Error() string { return syscall.Signal(i).String() }

// interrupted returns the reason why the run must end, or nil if it may go on.
func (c *console) interrupted() error {
	if c.ctx.Err() == nil {
		return nil
	}
	return context.Cause(c.ctx)
}

// signalGrace is how long further signals are ignored after the first. A double
// press of Ctrl-C must not spoil a save, but a later one should get through.
const signalGrace = 3 * time.Second

// watchSignals turns Ctrl-C and its kin into the end of a context, and a closed
// pipe into a write error, so that a run can still save and tidy the terminal.
func watchSignals() context.Context {
	// SIGPIPE is caught and dropped. If it were ignored, the programs that -grade runs would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP} {
		// A signal that is ignored, as under nohup or after & in a script, should stay so.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		first := <-signals
		cancel(interruption(first.(syscall.Signal)))
		time.Sleep(signalGrace)
		signal.Stop(signals)
	}()
	return ctx
}
