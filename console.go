package main

// Streams, encodings, signals and files.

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
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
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

const (
	maxAnswer = 64 << 10
	maxLine   = 1 << 20 // what is held of any one line at a time
	bom       = "\uFEFF"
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
	for err == bufio.ErrBufferFull {
		_, err = in.ReadSlice('\n')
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

// readFile passes a file to read, unless its size alone rules it out. Errors
// leave out the name, which the caller knows.
func readFile[T any](name string, limit int64, read func(io.Reader) (T, error)) (result T, err error) {
	file, err := os.Open(name)
	if err != nil {
		return result, withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return result, errTooLarge(limit)
	}
	result, err = read(atMost(file, limit))
	return result, withoutPath(err)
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

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// checkDestination tries everything but the writing, before a run that may be long.
func checkDestination(name string) error {
	if ext := extension(name); ext != ".rle" && ext != ".cells" {
		return fmt.Errorf("-save %q: the name must end in .rle or .cells", name)
	}
	temporary, _, err := createBeside(name)
	if err != nil {
		return fmt.Errorf("-save %q: %w", name, withoutPath(err))
	}
	temporary.Close()
	return os.Remove(temporary.Name())
}

// saveAfter saves a game whose run ended with runErr, and returns the error to
// report. A lost board matters more than why the run ended.
func saveAfter(c *console, g *game, name string, runErr error) error {
	c.out.Flush() // a failure shows again at the last flush
	defer c.showProgress(func() string { return "saving " + name + "..." })()
	if err := save(name, g.board, g.rule); err != nil {
		return fmt.Errorf("saving %q: %v", name, withoutPath(err))
	}
	return runErr
}

// save writes a new file beside the old one, and then renames it into place.
func save(name string, b *board, r rule) error {
	temporary, target, err := createBeside(name)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(temporary, 1<<16) // which keeps any error for Flush
	if extension(name) == ".rle" {
		writeRLE(w, b, r)
	} else {
		writePlaintext(w, b)
	}
	if err = cmp.Or(w.Flush(), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		os.Remove(temporary.Name())
	}
	return err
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
