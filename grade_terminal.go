package main

// Standing in for the terminal at which the student tried a program: keeping what it prints,
// and typing its input a line at a time. Nothing here knows Life.
//
// Its output is a pseudo-terminal, so that nothing waits in a buffer. Its input
// is a pipe, and not that terminal, or Python would prompt on standard error.

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A channelEnds is the two ends of a pipe, or of a pseudo-terminal.
type channelEnds struct{ reader, writer *os.File }

// streams are those of one program.
type streams struct {
	stdin, stdout, stderr channelEnds
	lifeline              channelEnds // carries nothing; launch uses it to end the program if the grader dies
	isTerminal            bool        // about stdout
}

// openStreams falls back on a pipe for the output where the system has no pseudo-terminal to give.
func openStreams(atTerminal bool) (streams, error) {
	var s streams
	if atTerminal {
		s.stdout.reader, s.stdout.writer, s.isTerminal = openPseudoTerminal()
	}
	for _, ends := range []*channelEnds{&s.stdin, &s.stdout, &s.stderr, &s.lifeline} {
		if ends.reader != nil {
			continue
		}
		var err error
		ends.reader, ends.writer, err = os.Pipe()
		if err != nil {
			s.close()
			return streams{}, err
		}
	}
	return s, nil
}

// close ends any read or write that is under way. It does no harm to a file that is closed already.
func (s streams) close() {
	for _, ends := range []channelEnds{s.stdin, s.stdout, s.stderr, s.lifeline} {
		ends.reader.Close()
		ends.writer.Close()
	}
}

// A capturing keeps the first and the last bytes of one of a program's outputs. With a
// part dropped from the middle, a board would be damaged, so the two stay apart.
type capturing struct {
	limit   int
	full    chan struct{}   // closed when the first bytes have reached the limit
	done    chan struct{}   // closed when the output has ended
	printed chan<- struct{} // wakes the typist at each write

	total atomic.Int64 // how many bytes have come

	mutex       sync.Mutex
	first, last []byte
}

func capture(from io.Reader, limit int, printed chan<- struct{}) *capturing {
	c := &capturing{limit: limit, full: make(chan struct{}), done: make(chan struct{}), printed: printed}
	go func() {
		defer close(c.done)
		io.Copy(c, from) // A pseudo-terminal ends in an error, which says nothing.
	}()
	return c
}

func (c *capturing) Write(p []byte) (int, error) {
	const keptAtTheEnd = 128 << 10 // That holds all of a Java stack overflow, which names itself first.
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if room := c.limit - len(c.first); room > 0 {
		c.first = append(c.first, p[:min(len(p), room)]...)
		if len(p) >= room {
			close(c.full)
		}
	}
	c.total.Add(int64(len(p)))
	c.last = append(c.last, p...)
	if len(c.last) > 2*keptAtTheEnd {
		c.last = slices.Delete(c.last, 0, len(c.last)-keptAtTheEnd)
	}
	select {
	case c.printed <- struct{}{}:
	default:
	}
	return len(p), nil
}

// soFar returns the output up to the limit. Later writes do not change it.
func (c *capturing) soFar() []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.first
}

// finish waits for what a program printed just before it ended, and returns the first and the last of its
// output. It does not wait for ever, since a child that has left the process group may hold the output
// open. And it waits bit by bit, in case the grader is suspended meanwhile.
func (c *capturing) finish() (first, last []byte) {
	const mostWaits, eachWait = 20, 50 * time.Millisecond
	for range mostWaits {
		select {
		case <-c.done:
		case <-time.After(eachWait):
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.first, slices.Clone(c.last)
}

// Typing.

const (
	// After an answer, a program that prints nothing gets this long to be ready for the next.
	longestSilence = 100 * time.Millisecond

	// After this many lines, or this much silence in all, the rest are typed at once.
	mostTypedLines = 300
	mostSilence    = time.Second
)

// A typing says what is to be typed at a program.
type typing struct {
	input       []byte
	quietBefore []int // Before these lines, counted from 0, the program is left to finish printing.
	enoughLines int   // Once it has read so many, it is likely to have shown all that is needed.
}

// A typist types a script a line at a time. A program may read all the input that
// there is, use one line and drop the rest, as each new Scanner does in Java.
type typist struct {
	typing
	keyboard       channelEnds
	stdout, stderr *capturing
	printed        <-chan struct{}
	exited         <-chan struct{}
	readEnough     chan struct{} // closed after enoughLines
	done           chan struct{} // closed after the last line that is typed by itself

	// These go into the recording.
	printedBefore []int
	leftALine     bool

	silence time.Duration // It has waited this long in all for output that did not come.

	// Java looks for more input just after a read. So an answer is given this long to be
	// taken: a twentieth of the time that the program took to read its first line, within a limit.
	timeToTakeALine time.Duration
}

// startTyping begins to keep the output of a program that has been started, and to type its input.
func (s streams) startTyping(what typing, outputLimit int, exited <-chan struct{}) *typist {
	s.stdout.writer.Close() // Now the output ends when the program's own copies are closed.
	s.stderr.writer.Close()
	printed := make(chan struct{}, 1)
	t := &typist{
		typing:     what,
		keyboard:   s.stdin,
		stdout:     capture(s.stdout.reader, outputLimit, printed),
		stderr:     capture(s.stderr.reader, outputLimit, printed),
		printed:    printed,
		exited:     exited,
		readEnough: make(chan struct{}),
		done:       make(chan struct{}),
	}
	go func() {
		defer s.stdin.writer.Close()
		rest := t.typeLines()
		close(t.done)
		s.stdin.writer.Write(rest)
	}()
	return t
}

// typeLines types a line at a time for as long as that is worth it, and returns the rest of the script.
func (t *typist) typeLines() []byte {
	script := t.input
	began := time.Now()
	for typed := 0; typed < mostTypedLines && t.silence < mostSilence && len(script) > 0; typed++ {
		if slices.Contains(t.quietBefore, typed) {
			t.waitForQuiet()
		}
		if typed == t.enoughLines {
			close(t.readEnough)
		}
		_, rest, _ := bytes.Cut(script, []byte("\n"))
		line := script[:len(script)-len(rest)]
		script = rest

		before, wasRead := t.typeLine(line)
		if !wasRead {
			t.leftALine = true
			return nil
		}
		t.printedBefore = append(t.printedBefore, int(before.onStdout))
		if typed == 0 {
			t.timeToTakeALine = min(time.Since(began)/20, 10*time.Millisecond)
		}
		if len(bytes.TrimSpace(line)) > 0 { // An answer gets a reply, but an Enter need not.
			t.waitForOutput(before)
		}
	}
	return script
}

// An outputSize is how many bytes a program has printed.
type outputSize struct{ onStdout, onStderr int64 }

func (t *typist) outputSoFar() outputSize {
	return outputSize{t.stdout.total.Load(), t.stderr.total.Load()}
}

// waitForQuiet waits until the program pauses in its printing, or has gone on for a long time.
func (t *typist) waitForQuiet() {
	const quiet = 3 * time.Millisecond
	for range longestSilence / quiet {
		before := t.outputSoFar()
		time.Sleep(quiet)
		if t.outputSoFar() == before {
			return
		}
	}
}

// typeLine types a line, and waits until the program has read it or has ended. It returns
// how much had been printed when the line was last seen untouched, since none of that is a reply to it.
func (t *typist) typeLine(line []byte) (before outputSize, wasRead bool) {
	const shortestPoll, longestPoll = 200 * time.Microsecond, 10 * time.Millisecond
	before = t.outputSoFar()
	if _, err := t.keyboard.writer.Write(line); err != nil {
		return before, false
	}
	isRunning := true
	for poll := shortestPoll; ; poll = min(2*poll, longestPoll) {
		printed := t.outputSoFar()
		unread := unreadBytes(t.keyboard.reader)
		isUntouched := unread >= len(line)
		if unread == 0 || !isRunning {
			return before, !isUntouched
		}
		if isUntouched {
			before = printed
		}
		isRunning = t.pause(poll)
	}
}

func (t *typist) waitForOutput(before outputSize) {
	began := time.Now()
	for t.outputSoFar() == before {
		left := longestSilence - time.Since(began)
		if left <= 0 || !t.pause(left) {
			t.silence += longestSilence
			return
		}
	}
	if t.timeToTakeALine >= time.Millisecond { // A shorter sleep would take about that long.
		time.Sleep(t.timeToTakeALine)
	}
}

// pause waits until the program prints, which mostly means that it has read, but
// no longer than given. It returns false if the program has exited.
func (t *typist) pause(longest time.Duration) bool {
	select {
	case <-t.printed:
	case <-time.After(longest):
	case <-t.exited:
		return false
	}
	return true
}
