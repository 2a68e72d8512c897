//go:build linux

package main

// The real program as a process: in a shell, with signals, pipes and a pseudo-terminal.
//
// Nothing here waits without a limit, and whatever a test starts is killed when
// it ends. So a broken program makes a test fail, and cannot make it hang.

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// patience is how long a test waits for something that should happen at once.
const patience = 20 * time.Second

// happensSoon waits for done to be true, and reports whether it was before patience ran out.
func happensSoon(done func() bool) bool {
	deadline := time.Now().Add(patience)
	for !done() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(2 * time.Millisecond)
	}
	return true
}

// skipIfSignalIgnored skips a test whose signal the program would ignore, as it does under nohup.
func skipIfSignalIgnored(t *testing.T, s syscall.Signal) {
	t.Helper()
	if signal.Ignored(s) {
		t.Skipf("whatever started the tests ignores the signal %q", s)
	}
}

// Processes.

// shellScript returns a command that runs script in a new folder, where life is
// this program. The script has a session of its own, which is killed when the
// test ends, or sooner if it runs for much too long.
func shellScript(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	folder := t.TempDir()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(self, filepath.Join(folder, "life")); err != nil {
		t.Fatal(err)
	}
	// This is longer than patience, so that a wait which fails can say what it was for.
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	t.Cleanup(cancel)

	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "PATH="+folder+":"+os.Getenv("PATH"), "TERM=xterm", "NO_COLOR=")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = patience
	cmd.Cancel = func() error {
		killSession(cmd.Process.Pid)
		return nil
	}
	return cmd
}

// killSession kills a script and all that it has started. To kill its process
// group is not enough, since after set -m each job has a group of its own.
func killSession(leader int) {
	syscall.Kill(-leader, syscall.SIGKILL)
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		session, _, errno := syscall.RawSyscall(syscall.SYS_GETSID, uintptr(pid), 0, 0)
		if errno == 0 && int(session) == leader {
			syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

// processHasEnded is also true of a zombie, which has ended but has not been waited for.
func processHasEnded(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || strings.Contains(string(stat), ") Z ")
}

// The pseudo-terminal.

// A terminal is a pseudo-terminal of 80x24 with a shell script running in it.
type terminal struct {
	t        *testing.T
	script   *exec.Cmd
	keyboard *os.File // the user's end, where keys go in and text comes out
	device   *os.File // the script's end

	mutex  sync.Mutex
	output []byte
}

// inTerminal starts a script in a new terminal.
func inTerminal(t *testing.T, script string) *terminal {
	t.Helper()
	term := &terminal{t: t, script: shellScript(t, script)}
	term.open()
	term.resize(80, 24)

	cmd := term.script
	cmd.Stdin = term.device
	cmd.Stdout = term.device
	cmd.Stderr = term.device
	cmd.SysProcAttr.Setctty = true
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.ProcessState == nil { // Once it has been waited for, its number may be another's.
			killSession(cmd.Process.Pid)
			cmd.Wait()
		}
	})
	go io.Copy(writerFunc(term.record), term.keyboard)
	return term
}

// open makes the two ends of the terminal.
func (term *terminal) open() {
	const mode = os.O_RDWR | syscall.O_NOCTTY
	t := term.t
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", mode, 0)
	if err != nil {
		t.Skip("no pseudo-terminals: ", err)
	}
	t.Cleanup(func() { keyboard.Close() })

	var unlocked, number uint32
	control(t, keyboard, syscall.TIOCSPTLCK, &unlocked)
	control(t, keyboard, syscall.TIOCGPTN, &number)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), mode, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { device.Close() })
	term.keyboard = keyboard
	term.device = device
}

// control makes an ioctl request. It does without file.Fd, after which the file would take no deadlines.
func control[T uint32 | [4]uint16 | syscall.Termios](t *testing.T, file *os.File, request uintptr, value *T) {
	t.Helper()
	raw, err := file.SyscallConn()
	if err != nil {
		t.Fatal(err)
	}
	var errno syscall.Errno
	err = raw.Control(func(fd uintptr) {
		_, _, errno = syscall.Syscall(syscall.SYS_IOCTL, fd, request, uintptr(unsafe.Pointer(value)))
	})
	if err != nil {
		t.Fatal(err)
	}
	if errno != 0 {
		t.Fatal(errno)
	}
}

func (term *terminal) resize(columns, lines uint16) {
	control(term.t, term.keyboard, syscall.TIOCSWINSZ, &[4]uint16{lines, columns})
}

func (term *terminal) modes() syscall.Termios {
	var modes syscall.Termios
	control(term.t, term.device, syscall.TCGETS, &modes)
	return modes
}

const (
	typedCtrlC = "\x03"
	typedCtrlZ = "\x1a"
)

func (term *terminal) press(keys string) {
	term.t.Helper()
	term.keyboard.SetWriteDeadline(time.Now().Add(patience))
	if _, err := term.keyboard.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// path returns the full name of a file in the script's folder.
func (term *terminal) path(name string) string { return filepath.Join(term.script.Dir, name) }

func (term *terminal) record(p []byte) (int, error) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.output = append(term.output, p...)
	return len(p), nil
}

// text returns all that has been written so far, with each line ending in a plain \n.
func (term *terminal) text() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	// The terminal adds a \r before each \n, even where the animation has sent one.
	text := strings.ReplaceAll(string(term.output), "\r\r", "\r")
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// textSinceLeaving returns what has been written since the animation first gave the screen back.
func (term *terminal) textSinceLeaving() string {
	_, since, _ := strings.Cut(term.text(), leaveScreen)
	return since
}

// waitFor waits until part has been written.
func (term *terminal) waitFor(part string) {
	term.t.Helper()
	written := func() bool { return strings.Contains(term.text(), part) }
	if !happensSoon(written) {
		term.t.Fatalf("no %.3000q in %.3000q", part, term.text())
	}
}

// frame returns the animation's last whole frame, or "" if there is none yet.
func (term *terminal) frame() string {
	// A whole frame has cursorHome both before and after it.
	parts := strings.Split(term.text(), cursorHome)
	for i := len(parts) - 2; i > 0; i-- {
		if strings.HasPrefix(parts[i], "Step") {
			return parts[i]
		}
	}
	return ""
}

// screen is frame without the escape codes.
func (term *terminal) screen() string { return escapeCode().ReplaceAllString(term.frame(), "") }

// sees waits for the screen to match an expression, and returns the screen. In
// the expression ^ and $ are the ends of any line, and \A and \z those of the screen.
func (term *terminal) sees(expression string) string {
	term.t.Helper()
	want := regexp.MustCompile("(?m)" + expression)
	var screen string
	matches := func() bool {
		screen = term.screen()
		return want.MatchString(screen)
	}
	if !happensSoon(matches) {
		term.t.Fatalf("no %q on the screen:\n%s", expression, screen)
	}
	return screen
}

// killWith sends the script a signal, and checks that it dies of that very one.
func (term *terminal) killWith(s syscall.Signal) {
	term.t.Helper()
	if err := term.script.Process.Signal(s); err != nil {
		term.t.Fatal(err)
	}
	term.script.Wait() // The script's own time limit ends this wait.
	state := term.script.ProcessState
	status := state.Sys().(syscall.WaitStatus)
	if !status.Signaled() || status.Signal() != s {
		term.t.Errorf("it ended with %v, and should have died of %v", state, s)
	}
}

// The dialogue.

func TestATerminalShowsEachAnswerOnce(t *testing.T) {
	t.Parallel()
	// From a pipe the program echoes each answer itself. A terminal should show the very same text.
	piped := shellScript(t, "life -seed 1")
	piped.Stdin = strings.NewReader("3\nx\n2 3\n3\n1\n5\n\nq\n")
	want, err := piped.Output()
	if err != nil {
		t.Fatal(err)
	}

	term := inTerminal(t, "life -seed 1; echo status $?")
	shown := ""
	for _, line := range strings.SplitAfter(string(want), "\n") {
		const endOfPrompt = ": "
		if i := strings.LastIndex(line, endOfPrompt); i >= 0 {
			prompt := line[:i+len(endOfPrompt)]
			term.waitFor(shown + prompt)
			term.press(strings.TrimPrefix(line, prompt))
		}
		shown += line
	}
	term.waitFor(shown + "status 0\n")
}

func TestATerminalMayGiveAnyNumberOfBadAnswers(t *testing.T) {
	t.Parallel()
	const badAnswers = maxRefusals + 1
	// The echo is off so that it cannot land in the middle of a prompt.
	term := inTerminal(t, "stty -echo; life")
	term.waitFor(sizePrompt)
	term.press(strings.Repeat("\n", badAnswers) + "3\n")
	refusals := strings.Repeat("Error: not a whole number, re-enter: ", badAnswers)
	term.waitFor("such as 80x22\n" + refusals + survivePrompt)
}

func TestAPersonMayQuitAtAQuestion(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life; echo status $?")
	term.waitFor(sizePrompt)
	term.press("5\n")
	term.waitFor(survivePrompt)
	term.press("Quit\n")
	term.waitFor("Quit\nstatus 0\n")
}

func TestAPersonIsAskedOnceMoreForAListOfJoinedDigits(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "stty -echo; echo ready; life -size 3 -tiles 9 -steps 1 -auto -style dots; echo status $?")
	term.waitFor("ready\n")
	term.press("34\n36\n1\n" + "3 8\n" + "36\n")
	term.waitFor("write 3 4\n" + survivePrompt)
	term.waitFor("write 3 6\n" + birthPrompt)
	term.waitFor("Step 1:\n*.*\n.*.\n*.*\nstatus 0\n")
}

func TestABoardThatIsTooWideGetsOneNote(t *testing.T) {
	t.Parallel()
	const note = "life: note: the board is wider than the terminal; "
	cases := []struct{ name, command, want string }{
		{name: "it just fits", command: "life block -size 40x2 -style tiles -auto", want: "d\nover\n"},
		{name: "tiles", command: "life block -size 41x2 -style tiles -auto", want: note + "-style dots fits\nover\n"},
		{name: "big", command: "life block -size 40x2 -style big -final", want: note + "-style tiles fits\nover\n"},
		{name: "none fits", command: "life block -size 81x2 -steps 0", want: note + "-delay 100ms shows"},
		{name: "above the first pause", command: "life block -size 81x2", want: "that fits\n" + pausePrompt},
		{name: "not for a script", command: "life block -size 81x2 -style dots -auto < /dev/null", want: ".\nover\n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			inTerminal(t, c.command+"; echo over").waitFor(c.want)
		})
	}
}

// Signals, pipes and saving.

// savedBlockRows ends the RLE of a block whose left side is in column 39, as in the middle of 80x22.
const savedBlockRows = "$39b2o$39b2o!\n"

func TestASignalSavesTheBoardAndThenKills(t *testing.T) {
	t.Parallel()
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(s.String(), func(t *testing.T) {
			skipIfSignalIgnored(t, s)
			term := inTerminal(t, "exec life block -save out.rle")
			term.waitFor(pausePrompt)
			term.killWith(s)
			contains(t, contentOf(t, term.path("out.rle")), savedBlockRows)
		})
	}
}

func TestAnIgnoredCtrlCStaysIgnored(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "trap '' INT; life glider; echo status $?")
	term.waitFor(pausePrompt)
	term.press(typedCtrlC)
	term.waitFor("^C")
	term.press("\n")
	term.waitFor("Step 1:")
	term.press("q\n")
	term.waitFor("status 0\n")
}

func TestAClosedPipeIsSilentAndStillSaves(t *testing.T) {
	t.Parallel()
	cmd := shellScript(t, "{ life block -auto -until never -save out.rle; echo status $? >&2; } | head -n 0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Error(err)
	}
	sameText(t, "a closed pipe", string(out), "status 141\n")
	contains(t, contentOf(t, filepath.Join(cmd.Dir, "out.rle")), savedBlockRows)
}

func TestASaveThatFailsAtTheEndIsReported(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "mkdir gone; life block -save gone/out.rle; echo status $?")
	term.waitFor(pausePrompt)
	if err := os.Remove(term.path("gone")); err != nil {
		t.Fatal(err)
	}
	term.press("q\n")
	term.waitFor("life: saving \"gone/out.rle\": no such file or directory\nstatus 2\n")
}

func TestDelayWaitsBetweenPlainSteps(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "TERM=dumb exec life glider -size 5 -delay 1h -save out.rle")
	term.waitFor("Step 0:\n")
	term.killWith(syscall.SIGTERM)
	contains(t, contentOf(t, term.path("out.rle")), "$2bo$3bo$b3o!")
	text := term.text()
	if strings.Contains(text, "Step 1") {
		t.Errorf("it did not wait: %q", text)
	}
	if strings.Contains(text, "\x1b") {
		t.Errorf("it sent an escape code to a dumb terminal: %q", text)
	}
}

func TestSlowWorkShowsProgress(t *testing.T) {
	if testing.Short() {
		t.Skip("progress shows only after a second")
	}
	t.Parallel()
	term := inTerminal(t, "life glider -wrap -summary -until never -steps 999999999999")
	term.waitFor("\rstep ")
}

// The grader.

func TestNoProgramOutlivesTheGrader(t *testing.T) {
	t.Parallel()
	// Both of these outlast a test's patience, so neither can end a child in the
	// grader's stead. Yet they are short, in case a failed test leaves one behind.
	const longTimeout = 3 * patience
	sleep := fmt.Sprint("sleep ", longTimeout.Seconds())

	staysWithItsChild := sleep + " & echo $! >> $LIST; echo started >&2; wait"
	leavesItsChild := sleep + " > /dev/null 2>&1 & echo $! >> $LIST"
	tests := []struct {
		name       string
		student    string
		timeout    time.Duration
		ctrlC      bool
		slow       bool
		wantStatus int
	}{
		{name: "it exits by itself", student: leavesItsChild, timeout: longTimeout, wantStatus: 2},
		{name: "it times out", student: staysWithItsChild, timeout: 300 * time.Millisecond, slow: true, wantStatus: 2},
		{name: "Ctrl-C", student: staysWithItsChild, timeout: longTimeout, ctrlC: true, slow: true, wantStatus: 130},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.slow && testing.Short() {
				t.Skip("it takes about a second")
			}
			if test.ctrlC {
				skipIfSignalIgnored(t, syscall.SIGINT)
			}
			t.Parallel()
			const script = `
				echo '%s' > s.sh
				mkdir scratch
				trap : INT
				LIST=$PWD/children TMPDIR=scratch life -grade -trust s.sh -timeout %v
				echo status $?`
			term := inTerminal(t, fmt.Sprintf(script, test.student, test.timeout))
			if test.ctrlC {
				term.waitFor("\r0 of 1 programs")
				term.press(typedCtrlC)
			}
			term.waitFor(fmt.Sprintf("status %d\n", test.wantStatus))
			checkProcessesEnd(t, term.path("children"))
			if left, _ := os.ReadDir(term.path("scratch")); len(left) > 0 {
				t.Errorf("the grader left %v behind", left)
			}
		})
	}
}

// checkProcessesEnd waits for the processes listed in a file to end, and kills any that do not.
func checkProcessesEnd(t *testing.T, list string) {
	t.Helper()
	var running []int
	for _, word := range strings.Fields(contentOf(t, list)) {
		pid, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		running = append(running, pid)
	}
	if len(running) == 0 {
		t.Fatal("no process was started")
	}
	allEnded := func() bool {
		running = slices.DeleteFunc(running, processHasEnded)
		return len(running) == 0
	}
	if happensSoon(allEnded) {
		return
	}
	t.Errorf("the processes %v are still running", running)
	for _, pid := range running {
		syscall.Kill(pid, syscall.SIGKILL)
	}
}

// The animation. With a delay of an hour, nothing happens until a key is pressed.

func TestTheAnimationLeavesItsResultBehind(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life blinker -size 3 -style dots -delay 1ms; echo status $?")
	term.waitFor(leaveScreen +
		"Step 2 repeats step 0 (period 2).\n" +
		"Board has stabilized, final state:\n" +
		"...\n***\n...\n" +
		"status 0\n")
	contains(t, term.text(), enterScreen, "Step 0: population 3,")
}

func TestOnlyARunWithoutSaveIsToldOfIt(t *testing.T) {
	t.Parallel()
	const run = "life -size 500 -rule Life -tiles 90000 -steps 1 -delay 1ms "
	for flags, wantsAdvice := range map[string]bool{"": true, "-save last.rle": false} {
		term := inTerminal(t, run+flags+"; echo finished")
		term.waitFor("finished")
		if isAdvised := strings.Contains(term.textSinceLeaving(), "-save keeps it all"); isAdvised != wantsAdvice {
			t.Errorf("with %q, -save is advised: %v", flags, isAdvised)
		}
	}
}

func TestKeysPauseStepAndChangeTheSpeed(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life glider -wrap -until never -delay 1h; echo status $?")
	term.sees(`\AStep 0: population 5, delay 1h0m0s, rule B3/S23\n(.*\n){22}space pause .* q quit\z`)

	term.press("-")
	term.sees("^Step 0: population 5, delay 2h0m0s,")

	// The first Enter pauses, and each further one takes a step.
	term.press("\n")
	term.sees("^Step 0: population 5, paused,")
	const f5 = "\x1b[15~" // Neither this key nor x does anything.
	term.press("\n\n" + f5 + "x" + strings.Repeat("+", 23))
	term.sees("^Step 2: population 5, paused, delay 858µs,")

	term.press(" ")
	term.sees(`^Step \d\d\d+: population 5, delay`)
	term.press("q")
	term.waitFor("status 0\n")
	if strings.Contains(term.text(), "+++") {
		t.Error("the keys were echoed")
	}
}

func TestKeysPanZoomAndFit(t *testing.T) {
	t.Parallel()
	// Terminals spell the arrows in several ways.
	const (
		up    = "\x1b[A"
		down  = "\x1bOB"
		right = "\x1b[1;2C"
		left  = "\x1b[D"
	)
	// There are three bars of 4x2 cells: one in the middle, and one at each side.
	const bars = "4o196b4o196b4o$4o196b4o196b4o!"
	term := inTerminal(t, "echo '"+bars+"' > apart.rle; life apart.rle -size 404x60 -delay 1h")
	firstScreen := term.sees(`\A.*at 0,0,.*\n( *\n){10}( {38}\*{4} +\n){2}`)

	term.press(left + up)
	term.sees(`\A.*at -10,-5,.*\n( *\n){15}( {48}\*{4} +\n){2}`)

	term.press(right + down + "[")
	term.sees(`\A.* 1:2, at 0,0,.*\n( *\n){10}( {39}\*\* +\n){2}`)

	// The second ] finds the view as close as it can be.
	term.press("]]")
	term.sees(`\A` + regexp.QuoteMeta(firstScreen) + `\z`)

	// The presses beyond the edge do not count, so one press leads away from it again.
	term.press(strings.Repeat(left, 30))
	term.sees(`^\*{4} `)
	term.press(right)
	term.sees("at -152,0,")

	term.press("f")
	term.sees(`\A.* 1:8, delay(.*\n)+\* {24}\* {24}\*$`)

	term.resize(30, 10)
	term.sees(`\A(.{0,30}\n){9}.{30}\z`)
}

func TestTheViewFollowsUntilItIsMoved(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life glider -edges none -delay 2ms")
	term.sees("^Step")
	term.press("f")
	term.sees(`\AStep \d+.* at \d\d+,\d\d+,.*\n[ \n]*\*`)
	term.press("]")
	term.sees(`\AStep.*\n[ \n]*space`)
}

func TestFitFindsCellsFarOutOnThePlane(t *testing.T) {
	t.Parallel()
	const farApart = `#Life 1.06\n0 0\n1900000000 1900000000\n`
	term := inTerminal(t, "printf '"+farApart+"' > far.lif; life far.lif -edges none -delay 1h")
	term.sees("^Step 0: population 2,")
	term.press("f")
	term.sees(`\A.* 1:134217728,.*\n[ \n]*\*[ \n]*\*[ \n]*space`)
}

func TestTheTerminalIsLeftAsItWasFound(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		keys   string
		signal syscall.Signal // sent if there are no keys to press
	}{
		{name: "q", keys: "q"},
		{name: "the end of the game", keys: " \n\n"},
		{name: "Ctrl-C", keys: typedCtrlC},
		{name: "SIGTERM", signal: syscall.SIGTERM},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.keys == typedCtrlC {
				skipIfSignalIgnored(t, syscall.SIGINT)
			}
			t.Parallel()
			// Each read holds the script back while the modes are looked at.
			term := inTerminal(t, "trap : INT TERM; read go; life block -delay 1h; echo ended; read go")
			before := term.modes()
			term.press("\n")
			term.sees("^Step 0:")
			if term.modes() == before {
				t.Error("the modes never changed")
			}

			if test.keys != "" {
				term.press(test.keys)
			} else {
				syscall.Kill(-term.script.Process.Pid, test.signal)
			}
			term.waitFor("ended\n")
			if after := term.modes(); after != before {
				t.Errorf("the modes are %+v, and were %+v", after, before)
			}
			if times := strings.Count(term.text(), leaveScreen); times != 1 {
				t.Errorf("it left the screen %d times in %q", times, term.text())
			}
		})
	}
}

func TestInTheBackgroundNothingIsDrawn(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, `
		read go
		set -m
		life glider -wrap -until never -delay 1ms -save out.rle
		echo suspended; read go
		bg
		echo running; read go
		fg
		echo status $?`)
	before := term.modes()
	term.press("\n")
	term.sees("^Step")

	term.press(typedCtrlZ)
	term.waitFor("suspended\n")
	if term.modes() != before {
		t.Errorf("suspended with the modes %+v", term.modes())
	}

	term.press("\n")
	term.waitFor("running\n")
	framesMissed := 18 * frameTime
	if testing.Short() {
		framesMissed = 3 * frameTime
	}
	time.Sleep(framesMissed)
	if since := term.textSinceLeaving(); strings.Contains(since, "\x1b") {
		t.Errorf("in the background it wrote %.200q", since)
	}

	last := term.screen()
	term.press("\n")
	drawsAgain := func() bool { return term.screen() != last }
	if !happensSoon(drawsAgain) {
		t.Fatal("nothing is drawn after fg")
	}
	term.press("q")
	term.waitFor("status 0\n")
}

func TestAfterFgTheSameStepIsRedrawn(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "set -m; life block -delay 1h; fg")
	term.sees("^Step 0:")
	term.press(typedCtrlZ)
	redrawn := func() bool { return strings.Contains(term.textSinceLeaving(), enterScreen+cursorHome+"Step 0:") }
	if !happensSoon(redrawn) {
		t.Fatalf("step 0 is not drawn again in %q", term.text())
	}
}

func TestCtrlZDoesNothingWhereNoShellCouldResume(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life block -delay 1h; echo status $?")
	term.sees("^Step 0:")
	term.press(typedCtrlZ + " ")
	term.sees("paused")
	term.press("q")
	term.waitFor("status 0\n")
}

func TestCellsAreColored(t *testing.T) {
	t.Parallel()
	// The frames below have these names in place of the escape codes.
	readable := strings.NewReplacer(
		"\x1b[92m", "<new>",
		"\x1b[32m", "<young>",
		"\x1b[36m", "<grown>",
		"\x1b[94m", "<old>",
		"\x1b[96m", "<A>",
		"\x1b[93m", "<B>",
		"\x1b[0m", "<plain>",
		eraseLine, "",
	)
	// A blinker's middle cell lives on, while its ends are born anew at each step.
	const twoColors = "echo BAB! > b.rle; life b.rle -rule Immigration"
	tests := []struct {
		name    string
		command string
		step    int
		want    []string
	}{
		{
			name: "young", command: "life blinker", step: 2,
			want: []string{"   ", "<new>*<young>*<new>*<plain>", "   "},
		},
		{
			name: "grown", command: "life blinker", step: 3,
			want: []string{" <new>* <plain>", " <grown>* <plain>", " <new>* <plain>"},
		},
		{
			name: "old", command: "life blinker", step: 12,
			want: []string{"   ", "<new>*<old>*<new>*<plain>", "   "},
		},
		{
			name: "NO_COLOR", command: "NO_COLOR=1 life blinker", step: 12,
			want: []string{"   ", "***", "   "},
		},
		{
			name: "tiles", command: "life blinker -style tiles", step: 1,
			want: []string{"d <new>A <plain>d", "d <young>A <plain>d", "d <new>A <plain>d"},
		},
		{
			name: "big", command: "life blinker -style big", step: 2,
			want: []string{
				"... ... ...", "... ... ...", "... ... ...",
				"",
				"<new>*** <young>*** <new>***<plain>",
				"<new>*** <young>*** <new>***<plain>",
				"<new>*** <young>*** <new>***<plain>",
				"",
				"... ... ...", "... ... ...", "... ... ...",
			},
		},
		{
			name: "compact", command: "life blinker -style compact", step: 1,
			want: []string{" <young>█ <plain>", " <new>▀ <plain>"},
		},
		{
			name: "Immigration", command: twoColors, step: 12,
			want: []string{"   ", "<B>o<A>*<B>o<plain>", "   "},
		},
		{
			name: "Immigration, compact", command: twoColors + " -style compact", step: 2,
			want: []string{"<B>▄<A>▄<B>▄<plain>", "   "},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			term := inTerminal(t, test.command+" -size 3 -until never -delay 1h")
			term.sees("^Step 0:")
			term.press(" " + strings.Repeat("\n", test.step))
			term.sees(fmt.Sprintf("^Step %d:", test.step))
			belowStatus := strings.Split(readable.Replace(term.frame()), "\n")[1:]
			got := belowStatus[:min(len(belowStatus), len(test.want))]
			if !slices.Equal(got, test.want) {
				t.Errorf("the view is %q, want %q", got, test.want)
			}
		})
	}
}

func TestAFrameFitsTheTerminal(t *testing.T) {
	t.Parallel()
	sizes := []struct{ columns, lines uint16 }{
		{columns: 21, lines: 8},
		{columns: 5, lines: 3},
		{columns: 4, lines: 1},
		{columns: 30, lines: 30},
	}
	for look := range compactStyle + 1 {
		t.Run(look.String(), func(t *testing.T) {
			term := inTerminal(t, "life -size 200x100 -rule Life -tiles 9000 -delay 1h -style "+look.String())
			term.sees("^Step 0:")
			for _, size := range sizes {
				term.resize(size.columns, size.lines)
				line := fmt.Sprintf(".{0,%d}", size.columns)
				term.sees(fmt.Sprintf(`\A(%s\n){%d}%s\z`, line, size.lines-1, line))
			}
		})
	}
}

// The manual.

// TestTheManual runs each command that the README or a page in examples shows after a $.
func TestTheManual(t *testing.T) {
	if testing.Short() {
		t.Skip("the manual's commands take a few seconds")
	}
	t.Parallel()
	pages, _ := filepath.Glob("examples/*.md")
	var runs []string
	for _, page := range append(pages, "README.md") {
		runs = append(runs, strings.Split(contentOf(t, page), "\n$ ")[1:]...)
	}
	if len(runs) == 0 {
		t.Fatal("the manual shows no runs")
	}
	spacesAtEnd := regexp.MustCompile(` +\n`)
	for _, shown := range runs {
		shown, _, _ = strings.Cut(shown+"\n", "```")
		command, want, _ := strings.Cut(shown, "\n")
		t.Run(command, func(t *testing.T) {
			cmd := shellScript(t, command)
			cmd.Dir = ""                   // The commands name files in the repository.
			out, _ := cmd.CombinedOutput() // Some of them are meant to end with status 1.
			got := spacesAtEnd.ReplaceAllString(string(out), "\n")
			if !matchesManual(got, want) {
				t.Errorf("it printed\n%.1500s\nand not\n%s", got, want)
			}
		})
	}
}

// matchesManual reports whether output is what the manual shows, where a line "..." stands for any lines.
func matchesManual(output, shown string) bool {
	const anyLines = `(?:.*\n)*`
	expression := strings.ReplaceAll(regexp.QuoteMeta(shown), regexp.QuoteMeta("...\n"), anyLines)
	return regexp.MustCompile(`\A` + expression + `\z`).MatchString(output)
}
