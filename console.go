package main

// The three standard streams: prompting, echo, notes, progress and Ctrl-C.

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// A console is where a run reads and writes.
type console struct {
	ctx    context.Context // ends at Ctrl-C
	source io.Reader       // standard input, as bytes
	in     *bufio.Reader   // the same as clean text, from its first use on
	out    *bufio.Writer   // keeps its first error, so one check covers many writes
	stdout io.Writer       // the same unbuffered, and still open after Ctrl-C
	stderr io.Writer

	interactive bool // standard input is a terminal
	echo        bool
}

type (
	readerFunc func([]byte) (int, error)
	writerFunc func([]byte) (int, error)
)

func (f readerFunc) Read(p []byte) (int, error)  { return f(p) }
func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func newConsole(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *console {
	c := &console{ctx: ctx, stdout: stdout, stderr: stderr}
	if file, ok := stdin.(*os.File); ok {
		c.interactive = isTerminal(file)
	}
	c.echo = !c.interactive
	c.out = bufio.NewWriterSize(writerFunc(func(p []byte) (int, error) {
		return await(ctx, func() (int, error) { return stdout.Write(p) })
	}), 1<<20)
	// Flushing only when input runs dry shows each prompt before the wait,
	// without costing a piped script a write for every step.
	c.source = readerFunc(func(p []byte) (int, error) {
		if err := c.out.Flush(); err != nil {
			return 0, err
		}
		return await(ctx, func() (int, error) { return stdin.Read(p) })
	})
	return c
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
	if c.in == nil {
		c.in = cleanText(c.source) // not earlier: this waits for the first byte
	}
	line, err := readLine(c.in)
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

// showProgress keeps a line from describe on the terminal, from one second
// after it is called until stop is.
func (c *console) showProgress(describe func() string) (stop func()) {
	if !onTerminal(c.stderr) {
		return func() {}
	}
	c.out.Flush()
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		width := 0
		for wait := time.Second; ; wait = time.Second / 5 {
			select {
			case <-time.After(wait):
				line := shorten(harmless(describe()))
				width = max(width, len(line))
				fmt.Fprintf(c.stderr, "\r%-*s", width, line)
			case <-stopping:
				if width > 0 {
					fmt.Fprintf(c.stderr, "\r%s\r", strings.Repeat(" ", width+len("^C")))
				}
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// slowly runs work that may take a while, and must not use the console.
func slowly[T any](c *console, what string, work func() (T, error)) (T, error) {
	defer c.showProgress(func() string { return what + "..." })()
	return await(c.ctx, work)
}

// await runs work, but stops waiting for it at Ctrl-C. Nothing else ends a
// blocked read or write; the work left behind ends with the program.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var (
		result, nothing T
		done            = make(chan error, 1)
	)
	if ctx.Err() == nil {
		go func() {
			var err error
			result, err = work()
			done <- err
		}()
	}
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return nothing, context.Cause(ctx)
}

// An interruption is the signal that ended the run.
type interruption syscall.Signal

func (i interruption) Error() string { return syscall.Signal(i).String() }

func (c *console) interrupted() error {
	if c.ctx.Err() == nil {
		return nil
	}
	return context.Cause(c.ctx)
}

// watchSignals turns Ctrl-C and its kin into the end of a context, and a closed
// pipe into a write error, so that a run can still save and tidy the terminal.
func watchSignals() context.Context {
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		cancel(interruption((<-signals).(syscall.Signal)))
		// A double press must not spoil a save, but a later one should get through.
		time.Sleep(3 * time.Second)
		signal.Stop(signals)
	}()
	return ctx
}
