package main

// Where the program meets the system: the three streams, signals, text in the
// encodings that people save it in, and files that are read or replaced.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A console is where a run reads and writes.
type console struct {
	ctx    context.Context // ends at Ctrl-C
	stdin  io.Reader
	source io.Reader            // the same, but flushing before it waits, and ended by Ctrl-C
	lines  func() *bufio.Reader // the same as clean text; the first call waits for a byte
	out    *bufio.Writer        // keeps its first error, so one check covers many writes
	stdout io.Writer            // the same unbuffered, and still open after Ctrl-C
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

// newConsole echoes the lines that it reads, unless a terminal has shown them already.
func newConsole(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *console {
	c := &console{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr}
	if file, ok := stdin.(*os.File); ok {
		c.interactive = isTerminal(file)
	}
	c.echo = !c.interactive
	c.out = bufio.NewWriterSize(writerFunc(func(p []byte) (int, error) { return c.transfer(stdout.Write, p) }), 1<<20)
	// Flushing only when input runs dry shows each prompt before the wait,
	// without costing a piped script a write for every step.
	c.source = readerFunc(func(p []byte) (int, error) {
		if err := c.out.Flush(); err != nil {
			return 0, err
		}
		return c.transfer(stdin.Read, p)
	})
	c.lines = sync.OnceValue(func() *bufio.Reader { return cleanText(c.source) })
	return c
}

// readingFrom returns a console with the same output, whose prompts read other lines.
func (c console) readingFrom(lines *bufio.Reader) *console {
	c.lines = func() *bufio.Reader { return lines }
	return &c
}

// typing returns a console with the same output, at which a person types a script.
func (c console) typing(script string) *console {
	c.interactive, c.echo = true, true
	return c.readingFrom(cleanText(strings.NewReader(script)))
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

// showProgress keeps a line from describe on the terminal, from one second
// after start until stop is called.
func (c *console) showProgress(start time.Time, describe func() string) (stop func()) {
	if !onTerminal(c.stderr) {
		return func() {}
	}
	c.out.Flush()
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		width := 0
		for wait := time.Second - time.Since(start); ; wait = time.Second / 5 {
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

// showCount is showProgress for a number that the caller reports as it grows.
func (c *console) showCount(what string) (report func(int64), stop func()) {
	var count atomic.Int64
	return count.Store, c.showProgress(time.Now(), func() string { return fmt.Sprint(what, " ", count.Load()) })
}

// slowly awaits work that may take a while, and must not use the console.
func (c *console) slowly(what string, work func() error) error {
	defer c.showProgress(time.Now(), func() string { return what + "..." })()
	return c.await(work)
}

// await runs work, but stops waiting for it at Ctrl-C. Nothing else ends a
// blocked read or write. The work left behind ends with the program, so after
// an error the caller must not touch what the work does.
func (c *console) await(work func() error) error {
	done := make(chan error, 1)
	if c.ctx.Err() == nil {
		go func() { done <- work() }()
	}
	select {
	case err := <-done:
		return cmp.Or(c.interrupted(), err)
	case <-c.ctx.Done():
		return c.interrupted()
	}
}

// transfer awaits one read or write.
func (c *console) transfer(move func([]byte) (int, error), p []byte) (int, error) {
	var (
		n      int
		failed error
	)
	if err := c.await(func() error { n, failed = move(p); return nil }); err != nil {
		return 0, err
	}
	return n, failed
}

// forEach does n jobs of uneven length on every core, each taking the next when
// it is free, and starts no more once ctx has ended.
func forEach(ctx context.Context, n int64, job func(i int64)) {
	var (
		taken   atomic.Int64
		running sync.WaitGroup
	)
	work := func() {
		for i := taken.Add(1) - 1; i < n && ctx.Err() == nil; i = taken.Add(1) - 1 {
			job(i)
		}
	}
	for range min(n, int64(runtime.GOMAXPROCS(0))) - 1 {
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
	// Caught and dropped: if it were ignored, the programs that -grade runs would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as it is under nohup, or after & in a script
			signal.Notify(signals, s)
		}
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

// Text as people save it, and text that is safe to print.

const (
	maxAnswer    = 64 << 10
	maxInputLine = 256 << 20 // so that input without a line end does not go on for ever
	maxLine      = 1 << 20   // what is held of any one line at a time
	bom          = "\uFEFF"
)

// cleanText reads r as UTF-8 with \n line ends, whether it has a byte-order
// mark, UTF-16, CRLF or CR. It never waits for more input than the line at hand.
func cleanText(r io.Reader) *bufio.Reader {
	in := bufio.NewReaderSize(untilError(r), maxAnswer)
	r = in
	switch {
	case skipPrefix(in, bom):
	case skipPrefix(in, "\xff\xfe"):
		r = fromUTF16(in, binary.LittleEndian)
	case skipPrefix(in, "\xfe\xff"):
		r = fromUTF16(in, binary.BigEndian)
	}
	return bufio.NewReaderSize(withNewlines(r), maxLine)
}

// hasPrefix looks one byte further only while the bytes match, because looking
// past the end of a short line would wait for the next.
func hasPrefix(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if start, _ := in.Peek(n); string(start) != prefix[:n] {
			return false
		}
	}
	return true
}

func skipPrefix(in *bufio.Reader, prefix string) bool {
	if !hasPrefix(in, prefix) {
		return false
	}
	in.Discard(len(prefix))
	return true
}

// untilError repeats the first error of r for good. Peek forgets one, and a
// terminal would then wait for a second end of input.
func untilError(r io.Reader) io.Reader {
	var err error
	return readerFunc(func(p []byte) (n int, _ error) {
		if err == nil {
			n, err = r.Read(p)
		}
		return n, err
	})
}

func fromUTF16(in *bufio.Reader, order binary.ByteOrder) io.Reader {
	var decoded bytes.Buffer
	return readerFunc(func(p []byte) (int, error) {
		for decoded.Len() == 0 || in.Buffered() >= 2 {
			unit, err := in.Peek(2)
			if len(unit) == 1 && err == io.EOF { // half a character
				in.Discard(1)
				decoded.WriteRune(utf8.RuneError)
				break
			} else if err != nil {
				return 0, err
			}
			r := rune(order.Uint16(unit))
			in.Discard(2)
			if utf16.IsSurrogate(r) {
				if unit, err := in.Peek(2); err == nil && utf16.IsSurrogate(rune(order.Uint16(unit))) {
					r = utf16.DecodeRune(r, rune(order.Uint16(unit)))
					in.Discard(2)
				}
			}
			decoded.WriteRune(r)
			if decoded.Len() >= len(p) {
				break
			}
		}
		return decoded.Read(p)
	})
}

// withNewlines ends a line at a CR at once, and drops an LF if one comes next.
func withNewlines(r io.Reader) io.Reader {
	afterCR := false
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if !afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
			return n, err
		}
		kept := p[:0]
		for _, b := range p[:n] {
			if b == '\r' {
				kept = append(kept, '\n')
			} else if b != '\n' || !afterCR {
				kept = append(kept, b)
			}
			afterCR = b == '\r'
		}
		return len(kept), err
	})
}

// readLine returns the next line, trimmed. One longer than maxAnswer comes back
// cut short with an ellipsis, which no question accepts.
func readLine(in *bufio.Reader) (string, error) {
	raw, err := in.ReadSlice('\n')
	if len(raw) == 0 {
		return "", err
	}
	raw = bytes.TrimSuffix(raw, []byte("\n"))
	line := strings.TrimFunc(string(raw), isBlank)
	if len(raw) > maxAnswer {
		line = strings.TrimSuffix(shorten(line), "...") + "..."
	}
	for length := len(raw); err == bufio.ErrBufferFull; length += len(raw) {
		if length >= maxInputLine {
			return "", fmt.Errorf("a line of input is %w", errTooLarge(maxInputLine))
		}
		raw, err = in.ReadSlice('\n')
	}
	if err == io.EOF {
		err = nil
	}
	return line, err
}

// isBlank includes the byte-order mark, which joined files have in mid-text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// harmless replaces whatever a terminal might obey instead of showing.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return utf8.RuneError
		}
		return r
	}, text)
}

var colorCode = lazy(`\x1b\[[\d;]*m`)

// shorten cuts text to a length that fits in a message.
func shorten(text string) string {
	if start := fmt.Sprintf("%.70s", text); len(start) < len(text) {
		return start + "..."
	}
	return text
}

// errTooLarge is the refusal of input over a limit in bytes.
type errTooLarge int64

func (e errTooLarge) Error() string { return fmt.Sprintf("larger than the limit of %d MiB", e>>20) }

// atMost fails once r has given more than limit bytes.
func atMost(r io.Reader, limit int64) io.Reader {
	var total int64
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if total += int64(n); total > limit {
			return 0, errTooLarge(limit)
		}
		return n, err
	})
}

func withoutPath(err error) error {
	if failed := new(fs.PathError); errors.As(err, &failed) {
		return failed.Err
	}
	return err
}

func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// lazy compiles an expression at its first use, so that a run pays only for those it needs.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Files.

// readFile passes a file to read, unless its size alone rules it out. Errors
// leave out the name, which the caller knows.
func readFile(name string, limit int64, read func(io.Reader) error) error {
	file, err := os.Open(name)
	if err != nil {
		return withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return errTooLarge(limit)
	}
	return withoutPath(read(atMost(file, limit)))
}

// checkReplaceable tries all of replaceFile but the writing, before a run that may be long.
func checkReplaceable(name string) error {
	temporary, _, err := createBeside(name)
	if err != nil {
		return withoutPath(err)
	}
	temporary.Close()
	return os.Remove(temporary.Name())
}

// replaceFile writes a new file beside the old one, and then renames it into
// place, so that a failure never harms the old one.
func replaceFile(name string, write func(*bufio.Writer)) error {
	temporary, target, err := createBeside(name)
	if err != nil {
		return withoutPath(err)
	}
	w := bufio.NewWriterSize(temporary, 1<<16) // which keeps any error for Flush
	write(w)
	if err = cmp.Or(w.Flush(), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		os.Remove(temporary.Name())
	}
	return withoutPath(err)
}

// createBeside makes an empty file that can be renamed to target, the file that
// name leads to. It has the permissions of that file, or those of a new one.
func createBeside(name string) (temporary *os.File, target string, err error) {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, "", err
	case !old.Mode().IsRegular():
		return nil, "", errors.New("not a regular file")
	case old.Mode().Perm()&0o222 == 0:
		return nil, "", errors.New("the file is read-only")
	default: // renaming would get around the file's own permissions
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return nil, "", err
		}
		file.Close()
	}
	target = followLinks(name)
	folder, _ := filepath.Split(target)
	temporary, err = os.OpenFile(fmt.Sprintf("%s.life-%x.tmp", folder, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil && old != nil {
		if err = temporary.Chmod(old.Mode().Perm()); err != nil {
			temporary.Close()
			os.Remove(temporary.Name())
		}
	}
	return temporary, target, err
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(name string) string {
	for range 255 { // os.Stat has refused a loop already
		link, err := os.Readlink(name)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(name); !filepath.IsAbs(link) {
			link = folder + link // not Join, which would shorten .. past a linked folder
		}
		name = link
	}
	return name
}
