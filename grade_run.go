package main

// Running one program within limits, and as at a terminal, since that is where the
// student tried it. Nothing here knows Life.
//
// Its output is a pseudo-terminal, so that nothing waits in a buffer. Its input
// is a pipe, and not that terminal, or Python would prompt on standard error.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// An execution is a command to run, and its limits.
type execution struct {
	words   []string // The first is a path, and is not looked up.
	folder  string   // its own
	dir     string   // It runs here, within that folder.
	env     []string
	allowed *access // nil if it is not confined

	input     []byte
	hesitates []int // Before these lines of the input, counted from 0, the program is left to finish printing.

	atTerminal bool
	limits     limits

	// If watch is not nil, it is shown the output now and then. Once it returns
	// true, the program is stopped after the time that it gives.
	watch func(output []byte) (patience time.Duration, seenEnough bool)

	// It is also shown the output as soon as so many lines have been read, which are likely to be enough.
	enoughLines int
}

// An end is the way in which an execution ended.
type end int

const (
	exitedNormally end = iota
	crashed
	cutShort // It passed a limit.
	stopped  // It had shown enough.
)

// A recording is what a program did.
type recording struct {
	stdout, stderr []byte
	end            end
	how            string // how it ended, as in "timed out after 10s"
	reason         string // the line of its own that is likeliest to say why
	usedTerminal   bool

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
func (r recording) hasFailed() bool { return r.end == crashed || r.end == cutShort }

// describeEnd says how the program ended, and quotes what may say why.
func (r recording) describeEnd() string {
	switch {
	case r.reason == "":
		return r.how
	case r.end == crashed:
		return r.how + ": " + quotable(r.reason)
	}
	return fmt.Sprintf("%s, and its last words were %q", r.how, quotable(r.reason))
}

// quotable cuts a program's own words to a length that suits a verdict.
func quotable(line string) string {
	const longest = 300
	return line[:min(len(line), longest)]
}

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
		// Of two settings of a variable the later counts, so the user's own come after ours.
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
	var tie lifeline
	defer tie.close()
	kill, err := startAsGroup(cmd, func() error { return launch(cmd, x.allowed, maxFileBytes+1, &tie) })
	if err != nil {
		return recording{}, fmt.Errorf("cannot start %s: %w", x.words[0], startFailure(err))
	}
	s.stdout.writer.Close() // Now the output ends when the program's own copies are closed.
	s.stderr.writer.Close()

	printed := make(chan struct{}, 1)
	stdout := capture(s.stdout.reader, x.limits.output, printed)
	stderr := capture(s.stderr.reader, x.limits.output, printed)
	exited := make(chan struct{})
	go func() {
		cmd.Wait()
		close(exited)
	}()
	t := typist{
		keyboard:   s.stdin,
		stdout:     stdout,
		stderr:     stderr,
		printed:    printed,
		exited:     exited,
		readEnough: make(chan struct{}),
	}
	typedByLines := make(chan struct{})
	go func() {
		defer s.stdin.writer.Close()
		rest := t.typeLines(x)
		close(typedByLines)
		s.stdin.writer.Write(rest)
	}()

	r := x.follow(ctx, cmd.Process.Pid, &t)
	kill() // Even if it has exited, it may have left children.
	<-exited
	if ctx.Err() != nil {
		return recording{}, context.Cause(ctx)
	}
	stdout.drain()
	stderr.drain()
	r.stdout = stdout.start()
	r.stderr = stderr.start()
	r.usedTerminal = s.isTerminal
	s.stdin.writer.Close() // A very long line may not have fitted into the pipe.
	<-typedByLines
	r.printedBefore = t.printedBefore
	r.leftALine = t.leftALine
	r.reason = reasonIn(stdout.end(), stderr.end())
	switch {
	case r.end != stopped && hasTooLargeAFile(x.folder):
		r.end = cutShort
		r.how = wroteTooMuch()
	case r.end == exitedNormally && !cmd.ProcessState.Success():
		r.end = crashed
		r.how = fmt.Sprintf("crashed (%v)", cmd.ProcessState)
	}
	return r, nil
}

// checkBatchCommand refuses words that Windows's shell would take apart, since a batch file is always run by it:
// a&b.bat would run b.bat, and a,b.bat would look for a. Go quotes a word with a space, which protects some marks.
func checkBatchCommand(words []string) error {
	if runtime.GOOS != "windows" || !hasEnding(words[0], ".bat", ".cmd") {
		return nil
	}
	for _, word := range words {
		unsafeMarks := "&^%!"
		if !strings.Contains(word, " ") {
			unsafeMarks += ",;=("
		}
		if i := strings.IndexAny(word, unsafeMarks); i >= 0 {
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
	go func() { passedLimit <- m.watch(metering) }()

	look := time.NewTimer(timeBetweenLooks)
	defer look.Stop()

	var lastCall time.Time // The program is stopped then, unless this is zero.
	seen := 0
	readEnough := t.readEnough
	for {
		select {
		case <-t.exited:
			return recording{end: exitedNormally, how: "ended"}
		case <-t.stdout.full:
			return recording{end: cutShort, how: fmt.Sprintf("printed too much (%d KiB)", x.limits.output>>10)}
		case how := <-passedLimit:
			return recording{end: cutShort, how: how}
		case <-ctx.Done():
			return recording{end: stopped}
		case <-readEnough:
			readEnough = nil
		case <-look.C:
		}
		began := time.Now()
		if output := t.stdout.start(); x.watch != nil && len(output) > seen {
			seen = len(output)
			patience, seenEnough := x.watch(output)
			if call := began.Add(patience); seenEnough && (lastCall.IsZero() || call.Before(lastCall)) {
				lastCall = call
			}
		}
		if !lastCall.IsZero() && !time.Now().Before(lastCall) {
			return recording{end: stopped, how: "was stopped"}
		}
		look.Reset(max(timeBetweenLooks, 2*time.Since(began))) // Watching must leave the program time to run.
	}
}

// startFailure words the reason why a program could not be started.
func startFailure(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOEXEC) {
		return fmt.Errorf("%w; -with names a program to run it", withoutPath(err))
	}
	return withoutPath(err)
}

// reasonIn returns the line that is likeliest to say why a program failed. On standard error that is the
// last one that names an error and is not part of a backtrace, or else the very last. If nothing is
// there, it is the last line of standard output that has a word, and so is no row of a board.
func reasonIn(stdout, stderr []byte) string {
	text := failedClearing().ReplaceAllString(strings.Join(linesOf(stderr), "\n"), "")
	if strings.TrimSpace(text) == "" {
		return lastLineOf(strings.Join(keep(linesOf(stdout), hasWord), "\n"))
	}
	if match := lispCondition().FindStringSubmatch(text); match != nil {
		return strings.Join(strings.Fields(strings.Join(match[1:], "")), " ")
	}
	reason := lastLineOf(text)
	for _, line := range strings.Split(text, "\n") {
		isIndented := strings.IndexFunc(line, isBlank) == 0
		if !isIndented && containsAny(strings.ToLower(line), "error", "exception", "panic:") {
			reason = strings.TrimSpace(line)
		}
	}
	if places := pythonPlace().FindAllStringSubmatch(text, -1); places != nil {
		last := places[len(places)-1]
		reason += fmt.Sprintf(" (%s, line %s)", filepath.Base(last[1]), last[2])
	}
	return reason
}

// failedClearing matches what comes of system("cls") and its kin, which a program survives.
var failedClearing = lazy(`(?im)^(?:.*\b(?:cls|clear|pause|color|title): (?:command )?not found|TERM environment.*)$`)

var pythonPlace = lazy(`(?m)^  File "(.*)", line (\d+)`)

// lispCondition finds an error in what the two Lisps print. SBCL follows it with a backtrace, whose
// frames are not indented and are full of the word "error". CLISP breaks it into lines:
//
//	Unhandled SB-INT:INVALID-ARRAY-INDEX-ERROR in thread #<SB-THREAD:THREAD "main thread" RUNNING
//	                                                        {1001090073}>:
//	  Invalid index 77 for (SIMPLE-VECTOR 1), should be a non-negative integer below 1.
//
//	Backtrace for: ...
//
//	*** - READ: input stream
//	      #<INPUT BUFFERED FILE-STREAM CHARACTER #P"life.lisp" @1> ends within an object.
var lispCondition = lazy(`(?s:Unhandled (?:\S+:)?(\S+)\s+in thread.*?>(:.*?)\n\s*Backtrace for)` +
	`|(?m:^\*\*\* -\s*(.*(?:\n +.*)*))`)

// javaGreeting is what Java prints because the sandbox sets that variable.
var javaGreeting = lazy(`(?m)^Picked up JAVA_TOOL_OPTIONS: .*\n`)

// linesOf returns the lines of some output as they can be quoted.
func linesOf(output []byte) []string {
	output = javaGreeting().ReplaceAll(escapeCode().ReplaceAll(output, nil), nil)
	return strings.Split(string(output), "\n")
}

func lastLineOf(text string) string {
	text = strings.TrimRightFunc(text, isBlank)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// Streams.

// A channelEnds is the two ends of a pipe, or of a pseudo-terminal.
type channelEnds struct{ reader, writer *os.File }

// streams are the three of one program.
type streams struct {
	stdin, stdout, stderr channelEnds
	isTerminal            bool // about stdout
}

// openStreams falls back on a pipe for the output where the system has no pseudo-terminal to give.
func openStreams(atTerminal bool) (streams, error) {
	var s streams
	if atTerminal {
		s.stdout.reader, s.stdout.writer, s.isTerminal = openPseudoTerminal()
	}
	for _, ends := range []*channelEnds{&s.stdin, &s.stdout, &s.stderr} {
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
	for _, ends := range []channelEnds{s.stdin, s.stdout, s.stderr} {
		ends.reader.Close()
		ends.writer.Close()
	}
}

// A capturing keeps the start and the end of one of a program's outputs. With a
// part dropped from the middle, a board would be damaged, so the two stay apart.
type capturing struct {
	limit   int
	full    chan struct{}   // closed when the start has reached the limit
	done    chan struct{}   // closed when the output has ended
	printed chan<- struct{} // told of each write, unless it has been already

	mutex       sync.Mutex
	first, last []byte
	bytes       int64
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
	c.bytes += int64(len(p))
	if room := c.limit - len(c.first); room > 0 {
		c.first = append(c.first, p[:min(len(p), room)]...)
		if len(p) >= room {
			close(c.full)
		}
	}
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

// start returns the output so far, up to the limit. Later writes do not change it.
func (c *capturing) start() []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.first
}

func (c *capturing) end() []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clone(c.last)
}

func (c *capturing) total() int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.bytes
}

// drain waits for what a program printed just before it ended. It does not wait for ever, since a child that has
// left the process group may hold an output open. And it waits bit by bit, in case the grader is suspended meanwhile.
func (c *capturing) drain() {
	for range time.Second / timeBetweenLooks {
		select {
		case <-c.done:
			return
		case <-time.After(timeBetweenLooks):
		}
	}
}

// Typing.

const (
	// After an answer, a program that prints nothing gets this long to be ready for the next.
	longestSilence = 100 * time.Millisecond

	// After this many lines, or this much silence in all, the rest are typed at once.
	mostTypedLines = 300
	mostSilence    = time.Second
)

// A typist types a script a line at a time. A program may read all the input that
// there is, use one line and drop the rest, as each new Scanner does in Java.
type typist struct {
	keyboard       channelEnds
	stdout, stderr *capturing
	printed        <-chan struct{}
	exited         <-chan struct{}
	readEnough     chan struct{} // closed after the execution's enoughLines

	// These go into the recording.
	printedBefore []int
	leftALine     bool

	silence time.Duration // It has waited this long in all for output that did not come.

	// Java looks for more input just after a read. So an answer is given this long
	// to be taken, which grows with the time that the program took to start.
	settling time.Duration
}

// typeLines types a line at a time for as long as that is worth it, and returns the rest of the script.
func (t *typist) typeLines(x execution) []byte {
	script := x.input
	began := time.Now()
	for typed := 0; typed < mostTypedLines && t.silence < mostSilence && len(script) > 0; typed++ {
		if slices.Contains(x.hesitates, typed) {
			t.waitForQuiet()
		}
		if typed == x.enoughLines {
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
			t.settling = settlingFor(time.Since(began))
		}
		if len(bytes.TrimSpace(line)) > 0 { // An answer gets a reply, but an Enter need not.
			t.waitForOutput(before)
		}
	}
	return script
}

// An outputSize is how many bytes a program has printed.
type outputSize struct{ onStdout, onStderr int64 }

func (t *typist) outputSoFar() outputSize { return outputSize{t.stdout.total(), t.stderr.total()} }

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

// settlingFor is a twentieth of the time that a program took to start, within a limit.
func settlingFor(startUp time.Duration) time.Duration { return min(startUp/20, 10*time.Millisecond) }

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
	if t.settling >= time.Millisecond { // A shorter sleep would take about that long.
		time.Sleep(t.settling)
	}
}

// pause waits until the program prints, which mostly means that it has read, but
// no longer than given. It returns false if the program has exited.
func (t *typist) pause(longest time.Duration) bool {
	timer := time.NewTimer(longest)
	defer timer.Stop()
	select {
	case <-t.printed:
	case <-timer.C:
	case <-t.exited:
		return false
	}
	return true
}

// Limits. Processes are measured in Linux's /proc; elsewhere that finds none.

// limits are those that differ between a run and a compiler. Sizes are in bytes.
type limits struct {
	time   time.Duration
	output int
	memory int64 // in use, and not just reserved, as Java and SBCL do with gigabytes
}

const (
	maxProcesses = 100
	maxFileBytes = 64 << 20

	// However busy the machine is, a program is stopped after this many times its limit.
	maxSlowdown = 5

	timeBetweenLooks = 50 * time.Millisecond

	// If more time than this has passed between two looks, the grader was suspended, as by Ctrl-Z.
	// The program has then waited for its next line, so the rest of that time is not held against it.
	longestLook = 250 * time.Millisecond
)

// A meter measures a program together with its children, which share its process group.
type meter struct {
	limits
	group  int
	folder string // It writes its files here.

	waitOf    map[string]time.Duration // how long each thread had waited for a core in all, at the last look
	outsiders map[string]bool          // processes that need no second look, by their numbers
}

// watch returns the first limit that the program passes, in words, or "" once ctx has ended.
func (m *meter) watch(ctx context.Context) string {
	const looksBetweenWalks = 10 // A folder may have thousands of files.
	ticker := time.NewTicker(timeBetweenLooks)
	defer ticker.Stop()
	var elapsed, used time.Duration // The second leaves out the time in which no core was free.
	lastLook := time.Now()
	for looks := 1; ; looks++ {
		select {
		case <-ctx.Done():
			return ""
		case <-ticker.C:
		}
		processes, memory, waited := m.measure()
		passed := min(time.Since(lastLook), longestLook)
		lastLook = time.Now()
		elapsed += passed
		used += passed - waited
		switch {
		case processes > maxProcesses:
			return fmt.Sprintf("started too many processes (over %d)", maxProcesses)
		case memory > m.memory:
			return fmt.Sprintf("used too much memory (over %d GiB)", m.memory>>30)
		case looks%looksBetweenWalks == 0 && hasTooLargeAFile(m.folder):
			return wroteTooMuch()
		case used > m.time, elapsed/maxSlowdown > m.time:
			return fmt.Sprintf("timed out after %v", m.time)
		}
	}
}

// measure counts the processes of the group and their memory, and says how long it has waited for a core since the last look.
func (m *meter) measure() (processes int, memory int64, waited time.Duration) {
	outsiders := map[string]bool{}
	waitOf := map[string]time.Duration{}
	for _, process := range numberedFolders("/proc") {
		if m.outsiders[process] {
			outsiders[process] = true
			continue
		}
		group, pages := groupAndPages(process)
		if group != m.group {
			outsiders[process] = true
			continue
		}
		processes++
		memory += pages * int64(os.Getpagesize())
		for _, thread := range numberedFolders(process + "/task") {
			waitOf[thread] = waitForACore(thread)
			waited = max(waited, waitOf[thread]-m.waitOf[thread]) // Threads wait at the same time.
		}
	}
	m.outsiders = outsiders
	m.waitOf = waitOf
	return processes, memory, waited
}

func numberedFolders(folder string) []string {
	return keep(entriesOf(folder), func(path string) bool { return isDigits(filepath.Base(path)) })
}

// groupAndPages returns the group of a process and the pages that it has in memory, or zeros if it has gone.
// Its status reads "4711 (my life) S 4700 4711 ...", and the name may hold any text.
func groupAndPages(process string) (group int, pages int64) {
	const groupField, pagesField = 2, 21 // counted from the one after the name
	status, _ := os.ReadFile(process + "/stat")
	afterName := string(status)[strings.LastIndexByte(string(status), ')')+1:]
	fields := strings.Fields(afterName)
	if len(fields) <= pagesField {
		return 0, 0
	}
	group, _ = strconv.Atoi(fields[groupField])
	pages, _ = strconv.ParseInt(fields[pagesField], 10, 64)
	return group, pages
}

// waitForACore is how long a thread has waited in all, or 0 if the system does not tell.
func waitForACore(thread string) time.Duration {
	var running, waiting time.Duration
	statistics, _ := os.ReadFile(thread + "/schedstat")
	fmt.Sscan(string(statistics), &running, &waiting)
	return waiting
}

// hasTooLargeAFile finds the file that the system has stopped a byte past the limit. How a
// program ends does not show that: C dies of a signal, Python of an error, and some go on.
func hasTooLargeAFile(folder string) bool {
	isTooLarge := func(info fs.FileInfo) bool { return info.Size() > maxFileBytes }
	return len(pathsBelow(folder, isTooLarge)) > 0
}

func wroteTooMuch() string {
	return fmt.Sprintf("wrote too much (over %d MiB in a file)", maxFileBytes>>20)
}
