//go:build linux

package main

// The real program as a process: in a shell, with signals, pipes and a pseudo-terminal.

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// patience is how long a test waits for something that should happen at once.
const patience = 20 * time.Second

func waitUntil(t *testing.T, done func() bool, failure func() string) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal(failure())
		}
	}
}

// A terminal is a pseudo-terminal of 80x24 with a shell script running in it.
type terminal struct {
	*testing.T
	keyboard, device *os.File
	folder           string
	script           *exec.Cmd

	sync.Mutex
	output []byte
}

func control[T any](t *testing.T, file *os.File, request uintptr, value *T) {
	t.Helper()
	if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, file.Fd(), request, uintptr(unsafe.Pointer(value))); errno != 0 {
		t.Fatal(errno)
	}
}

// shellScript returns a command that runs script in a new folder, where life is this program.
func shellScript(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	folder := t.TempDir()
	self, err := os.Executable()
	if err = cmp.Or(err, os.Symlink(self, filepath.Join(folder, "life"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "PATH="+folder+":"+os.Getenv("PATH"), "TERM=xterm", "NO_COLOR=")
	return cmd
}

func inTerminal(t *testing.T, script string) *terminal {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals: ", err)
	}
	var number uint32
	control(t, keyboard, syscall.TIOCSPTLCK, &number)
	control(t, keyboard, syscall.TIOCGPTN, &number)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	cmd := shellScript(t, script)
	term := &terminal{T: t, keyboard: keyboard, device: device, folder: cmd.Dir, script: cmd}
	term.resize(80, 24)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = device, device, device
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go io.Copy(writerFunc(func(p []byte) (int, error) {
		term.Lock()
		defer term.Unlock()
		term.output = append(term.output, p...)
		return len(p), nil
	}), keyboard)
	t.Cleanup(func() {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		cmd.Wait()
		device.Close()
		keyboard.Close()
	})
	return term
}

func (t *terminal) resize(columns, lines uint16) {
	control(t.T, t.keyboard, syscall.TIOCSWINSZ, &[4]uint16{lines, columns})
}

func (t *terminal) press(keys string) { t.keyboard.WriteString(keys) }

// text is all that has been written so far.
func (t *terminal) text() string {
	t.Lock()
	defer t.Unlock()
	return strings.ReplaceAll(strings.ReplaceAll(string(t.output), "\r\r", "\r"), "\r\n", "\n")
}

func (t *terminal) waitFor(part string) {
	t.Helper()
	waitUntil(t.T, func() bool { return strings.Contains(t.text(), part) }, func() string { return fmt.Sprintf("no %q in %.3000q", part, t.text()) })
}

// diesOf waits for a command to be killed by a signal.
func diesOf(t *testing.T, cmd *exec.Cmd, want syscall.Signal) {
	t.Helper()
	defer time.AfterFunc(patience, func() { cmd.Process.Kill() }).Stop()
	cmd.Wait()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); !status.Signaled() || status.Signal() != want {
		t.Errorf("it ended with %v, and should have died of %v", cmd.ProcessState, want)
	}
}

func TestATerminalShowsEachAnswerOnce(t *testing.T) {
	t.Parallel()
	term, want := inTerminal(t, "life -seed 1; echo status $?"), life("3\nx\n2 3\n3\n1\n5\n\nq\n", "-seed 1").succeeds(t)
	shown := ""
	for _, line := range strings.SplitAfter(want, "\n") {
		if i := strings.LastIndex(line, ": "); i >= 0 {
			term.waitFor(shown + line[:i+2])
			term.press(line[i+2:])
		}
		shown += line
	}
	term.waitFor("status")
	term.waitFor(want + "status 0\n")
}

func TestASignalSavesTheBoardAndThenKills(t *testing.T) {
	t.Parallel()
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(s) { // by whatever started the tests
			continue
		}
		term := inTerminal(t, "exec life block -save out.rle")
		term.waitFor(pausePrompt)
		term.script.Process.Signal(s)
		diesOf(t, term.script, s)
		contains(t, contentOf(t, filepath.Join(term.folder, "out.rle")), "2o$")
	}
}

func TestAnIgnoredCtrlCStaysIgnored(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "trap '' INT; life glider; echo status $?")
	term.waitFor(pausePrompt)
	term.press("\x03")
	term.waitFor("^C")
	term.press("\n")
	term.waitFor("Step 1:")
	term.press("q\n")
	term.waitFor("status 0")
}

func TestAClosedPipeIsSilentAndStillSaves(t *testing.T) {
	t.Parallel()
	cmd := shellScript(t, "{ life block -auto -until never -save out.rle; echo status $? >&2; } | head -n 0")
	out, _ := cmd.CombinedOutput()
	sameText(t, "a closed pipe", string(out), "status 141\n")
	contains(t, contentOf(t, filepath.Join(cmd.Dir, "out.rle")), "2o$")
}

func TestASaveThatFailsAtTheEndIsReported(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "mkdir gone; life block -save gone/out.rle; echo status $?")
	term.waitFor(pausePrompt)
	if err := os.Remove(filepath.Join(term.folder, "gone")); err != nil {
		t.Fatal(err)
	}
	term.press("q\n")
	term.waitFor("life: saving \"gone/out.rle\": no such file or directory\nstatus 2")
}

func TestDelayWaitsBetweenPlainSteps(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "TERM=dumb exec life glider -size 5 -delay 1h -save out.rle")
	term.waitFor("Step 0:\n")
	term.script.Process.Signal(syscall.SIGTERM)
	diesOf(t, term.script, syscall.SIGTERM)
	contains(t, contentOf(t, filepath.Join(term.folder, "out.rle")), "$2bo$3bo$b3o!")
	if text := term.text(); strings.Contains(text, "Step 1") || strings.Contains(text, "\x1b") {
		t.Errorf("printed %q", text)
	}
}

func TestSlowWorkShowsProgress(t *testing.T) {
	t.Parallel()
	inTerminal(t, "life glider -wrap -summary -until never -steps 999999999999").waitFor("\rstep ")
}

func TestTheAnimationLeavesItsResultBehind(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life blinker -size 3 -style dots -delay 1ms; echo status $?")
	term.waitFor(leaveScreen + "Step 2 repeats step 0 (period 2).\nBoard has stabilized, final state:\n...\n***\n...\nstatus 0")
	contains(t, term.text(), enterScreen, "Step 0: population 3")
}

func TestNoProgramOutlivesTheGrader(t *testing.T) {
	t.Parallel()
	const student = `echo 'sleep 600 & echo $! >> children; echo started >&2; wait' > s.sh; `
	for _, interrupted := range []bool{false, true} {
		timeout := map[bool]string{false: "300ms", true: "1h"}[interrupted]
		term := inTerminal(t, student+"trap : INT; life -grade -with sh s.sh -timeout "+timeout+"; echo status $?")
		children, want := filepath.Join(term.folder, "children"), "status 1"
		if interrupted {
			if signal.Ignored(syscall.SIGINT) {
				continue
			}
			term.waitFor("\r0 of 5 runs")
			term.press("\x03")
			want = "status 130"
		}
		term.waitFor(want)
		for _, pid := range strings.Fields(contentOf(t, children)) {
			waitUntil(t, func() bool {
				stat, err := os.ReadFile("/proc/" + pid + "/stat")
				return err != nil || strings.Contains(string(stat), " Z ")
			}, func() string { return "process " + pid + " is still running" })
		}
	}
}

// screen is the last whole frame, without colors.
func (t *terminal) screen() string {
	frames := strings.Split(t.text(), cursorHome)
	for i := len(frames) - 2; i > 0; i-- {
		if strings.HasPrefix(frames[i], "Step") {
			return escapeCode().ReplaceAllString(frames[i], "")
		}
	}
	return ""
}

// sees waits for the screen to match an expression, and returns it.
func (t *terminal) sees(expression string) (screen string) {
	t.Helper()
	want := regexp.MustCompile("(?m)" + expression)
	waitUntil(t.T, func() bool { screen = t.screen(); return want.MatchString(screen) },
		func() string { return fmt.Sprintf("no %q on the screen:\n%s", expression, screen) })
	return screen
}

func (t *terminal) modes() (modes syscall.Termios) {
	control(t.T, t.device, syscall.TCGETS, &modes)
	return modes
}

func TestKeysPauseStepAndChangeTheSpeed(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "life glider -wrap -until never -delay 1h; echo status $?")
	term.sees(`\AStep 0: population 5, delay 1h0m0s, rule B3/S23\n(.*\n){22}space pause .* q quit\z`)
	term.press("-")
	term.sees("^Step 0.*delay 2h")
	term.press("\n")
	term.sees("^Step 0.*paused")
	term.press("\n\n\x1b[15~x" + strings.Repeat("+", 23))
	term.sees(`^Step 2:.*paused.*delay 858µs`)
	term.press(" ")
	term.sees(`^Step \d\d\d+: population 5, delay`)
	term.press("q")
	term.waitFor("status 0")
	if strings.Contains(term.text(), "+++") {
		t.Error("the keys were echoed")
	}
}

func TestKeysPanZoomAndFit(t *testing.T) {
	t.Parallel()
	const up, down, right, left = "\x1b[A", "\x1bOB", "\x1b[1;2C", "\x1b[D"
	term := inTerminal(t, `echo '4o196b4o196b4o$4o196b4o196b4o!' > apart.rle; life apart.rle -size 404x60 -delay 1h`)
	middle := term.sees(`\A.*at 0,0.*\n( *\n){10}( {38}\*{4} +\n){2}`)
	term.press(left + up)
	term.sees(`\A.*at -10,-5.*\n( *\n){15}( {48}\*{4} +\n){2}`)
	term.press(right + down + "[")
	term.sees(`\A.*1:2, at 0,0.*\n( *\n){10}( {39}\*\* +\n){2}`)
	term.press("]]")
	term.sees(`\A` + regexp.QuoteMeta(middle) + `\z`)
	term.press(strings.Repeat(left, 30))
	term.sees(`^\*{4} `)
	term.press(right)
	term.sees("at -152,0") // the presses beyond the edge did not count
	term.press("f")
	term.sees(`\A.*1:8, delay(.*\n)+\* {24}\* {24}\*$`)
	term.resize(30, 10)
	term.sees(`\A(.{0,30}\n){9}.{30}\z`)
}

func TestFitFindsCellsFarOutOnThePlane(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, `printf '#Life 1.06\n0 0\n1900000000 1900000000\n' > far.lif; life far.lif -edges none -delay 1h`)
	term.sees("^Step 0: population 2")
	term.press("f")
	term.sees(`\A.*1:134217728.*\n[ \n]*\*[ \n]*\*[ \n]*space`)
}

func TestTheTerminalIsLeftAsItWasFound(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*terminal){
		"q":       func(term *terminal) { term.press("q") },
		"the end": func(term *terminal) { term.press(" \n\n") },
		"SIGTERM": func(term *terminal) { syscall.Kill(-term.script.Process.Pid, syscall.SIGTERM) },
		"Ctrl-C":  func(term *terminal) { term.press("\x03") },
	} {
		if name == "Ctrl-C" && signal.Ignored(syscall.SIGINT) {
			continue
		}
		term := inTerminal(t, "trap : INT TERM; read go; life block -delay 1h; echo ended; read go")
		before := term.modes()
		term.press("\n")
		if term.sees("^Step 0"); term.modes() == before {
			t.Error("the modes never changed")
		}
		end(term)
		if term.waitFor("ended"); term.modes() != before || strings.Count(term.text(), leaveScreen) != 1 {
			t.Errorf("after %s: modes %+v, and %q", name, term.modes(), term.text())
		}
	}
}

func TestInTheBackgroundNothingIsDrawn(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "read go; set -m; life glider -wrap -until never -delay 1ms -save out.rle; echo suspended; read go; bg; echo running; read go; fg; echo status $?")
	before := term.modes()
	term.press("\n")
	term.sees("^Step")
	term.press("\x1a")
	if term.waitFor("suspended"); term.modes() != before {
		t.Errorf("suspended with the modes %+v", term.modes())
	}
	term.press("\n")
	term.waitFor("running")
	time.Sleep(300 * time.Millisecond) // in which it would have drawn many frames
	if _, since, _ := strings.Cut(term.text(), leaveScreen); strings.Contains(since, "\x1b") {
		t.Errorf("in the background it wrote %.200q", since)
	}
	last := term.screen()
	term.press("\n")
	waitUntil(t, func() bool { return term.screen() != last }, func() string { return "nothing is drawn after fg" })
	term.press("q")
	term.waitFor("status 0")
}

func TestAfterFgTheSameStepIsRedrawn(t *testing.T) {
	t.Parallel()
	term := inTerminal(t, "set -m; life block -delay 1h; fg")
	term.sees("^Step 0")
	term.press("\x1a")
	waitUntil(t, func() bool {
		_, since, _ := strings.Cut(term.text(), leaveScreen)
		return strings.Contains(since, enterScreen+cursorHome+"Step 0")
	}, term.text)
	term.press("q")
}

func TestCellsAreColored(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"life blinker":            ageColor(0) + "*" + ageColor(12) + "*" + ageColor(0) + "*" + plainColor,
		"NO_COLOR=1 life blinker": "\n***",
		"echo BAB! > b.rle; life b.rle -rule Immigration": "\x1b[93mo\x1b[96m*\x1b[93mo",
	} {
		term := inTerminal(t, command+" -size 3 -until never -delay 1h")
		term.sees("^Step 0")
		term.press(" " + strings.Repeat("\n", 12))
		term.sees("^Step 12:")
		_, frame, _ := strings.Cut(term.text(), "Step 12:")
		contains(t, frame, want)
	}
}

func TestAFrameFitsTheTerminal(t *testing.T) {
	t.Parallel()
	for s := range compactStyle + 1 {
		term := inTerminal(t, "life -size 200x100 -rule Life -tiles 9000 -delay 1h -style "+s.String())
		term.sees("^Step 0")
		for _, size := range [][2]int{{21, 8}, {5, 3}, {4, 1}, {30, 30}} {
			term.resize(uint16(size[0]), uint16(size[1]))
			term.sees(fmt.Sprintf(`\A(.{0,%[1]d}\n){%d}.{0,%[1]d}\z`, size[0], size[1]-1))
		}
	}
}

// TestReadme runs each command that the README shows after a $. A line "..." stands for any lines.
func TestReadme(t *testing.T) {
	t.Parallel()
	runs := strings.Split(contentOf(t, "README.md"), "\n$ ")[1:]
	if len(runs) == 0 {
		t.Fatal("the README shows no runs")
	}
	for _, shown := range runs {
		shown, _, _ = strings.Cut(shown+"\n", "```")
		command, want, _ := strings.Cut(shown, "\n")
		cmd := shellScript(t, command)
		cmd.Dir = ""
		out, _ := cmd.CombinedOutput()
		expression := strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?:.*\n)*`)
		if got := replace(string(out), ` +\n`, "\n"); !regexp.MustCompile(`\A` + expression + `\z`).MatchString(got) {
			t.Errorf("%s printed\n%.1500s\nand not\n%s", command, got, want)
		}
	}
}
