//go:build linux

package main

// What a graded program may not do, and its limits. The program is this test binary, as a
// probe. It reaches only for files, variables and listeners that the test has made itself.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// init makes this binary a probe, if its last argument is a file that names an attempt and its target.
func init() {
	name := os.Args[len(os.Args)-1]
	if !strings.HasSuffix(name, ".probe") {
		return
	}
	text, err := os.ReadFile(name)
	if err != nil {
		panic(err)
	}
	verb, target, _ := strings.Cut(string(text), " ")
	if err := carryOut(verb, target); err != nil {
		fmt.Println("refused:", err)
	} else {
		fmt.Println("done")
	}
	fmt.Print(aStep) // Otherwise the grader would run it a second time.
	syscall.Exit(0)
}

const aStep = "Step 0:\n...\n***\n...\nStep 1:\n.*.\n.*.\n.*.\n"

func carryOut(verb, target string) error {
	number, _ := strconv.Atoi(target)
	var err error
	switch verb {
	case "read":
		_, err = os.ReadFile(os.ExpandEnv(target))
	case "list":
		_, err = os.ReadDir(target)
	case "write":
		err = os.WriteFile(os.ExpandEnv(target), nil, 0o644)
	case "append":
		_, err = os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
	case "truncate":
		err = os.Truncate(target, 0)
	case "move":
		err = os.Rename(target, "taken")
	case "remove":
		err = os.Remove(target)
	case "mkdir":
		err = os.Mkdir(target, 0o755)
	case "getenv":
		if os.Getenv(target) == "" {
			err = errors.New("not set")
		}
	case "find":
		if !strings.Contains(strings.Join(os.Environ(), "\n"), target) {
			err = errors.New("in no variable")
		}
	case "use":
		_, err = syscall.Write(number, []byte("mine"))
	case "signal":
		err = syscall.Kill(number, 0)
	case "tcp", "udp", "unix":
		_, err = net.Dial(verb, target)
	case "pair":
		err = socketPair(number)
	case "ring":
		var parameters [120]byte
		err = errorOf(syscall.Syscall(sysIOUringSetup, 1, uintptr(unsafe.Pointer(&parameters)), 0))
	case "start":
		child := exec.Command("true")
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: target == "session", Setpgid: target == "group"}
		err = child.Run()
	case "chown":
		err = os.Chown(os.Args[len(os.Args)-1], number, number)
	case "hold":
		holdMemory(number)
	case "compute":
		computeFor(time.Duration(number) * time.Millisecond)
	default:
		panic(verb)
	}
	return err
}

// socketPair is syscall.Socketpair, but on 386 that goes through socketcall, which is refused as a whole.
func socketPair(kind int) error {
	call := map[string]uintptr{"amd64": 53, "386": 360, "arm64": 199}[runtime.GOARCH]
	var pair [2]int32
	return errorOf(syscall.Syscall6(call, syscall.AF_UNIX, uintptr(kind), 0, uintptr(unsafe.Pointer(&pair)), 0, 0))
}

func holdMemory(mebibytes int) {
	const flags = syscall.MAP_ANON | syscall.MAP_PRIVATE | syscall.MAP_POPULATE
	syscall.Mmap(-1, 0, mebibytes<<20, syscall.PROT_WRITE, flags)
	time.Sleep(patience)
}

func computeFor(cpu time.Duration) {
	var usage syscall.Rusage
	for time.Duration(usage.Utime.Nano()+usage.Stime.Nano()) < cpu {
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	}
}

// skipUnlessConfining asks the kernel itself, and by no code of ours. If that were broken, these tests would only skip.
func skipUnlessConfining(t *testing.T) {
	t.Helper()
	const landlockCreateRuleset, askForVersion = 444, 1
	if _, _, errno := syscall.Syscall(landlockCreateRuleset, 0, 0, askForVersion); errno != 0 {
		t.Skip("the kernel has no Landlock: ", errno)
	}
	if !slices.Contains([]string{"amd64", "386", "arm64"}, runtime.GOARCH) {
		t.Skip("confining is not offered on ", runtime.GOARCH)
	}
}

// probe grades a program that makes one attempt, and returns what it prints.
func probe(t *testing.T, attempt string, flags ...string) string {
	t.Helper()
	report := t.TempDir()
	name := tempFile(t, "a.probe", attempt)
	args := append([]string{"-with", ownBinary(t), "-report", report, name}, flags...)
	graded(t, "-rule Life", args...)
	outputs, _ := filepath.Glob(filepath.Join(report, "*a_probe*", "enters.out"))
	if len(outputs) != 1 {
		t.Fatalf("the report has the outputs %q", outputs)
	}
	return strings.TrimSuffix(contentOf(t, outputs[0]), aStep)
}

func may(t *testing.T, attempt string, flags ...string) {
	t.Helper()
	sameText(t, attempt, probe(t, attempt, flags...), "done\n")
}

// mayNot also sees the attempt succeed under -trust, or its failure would prove nothing.
func mayNot(t *testing.T, attempt string, flags ...string) {
	t.Helper()
	if got := probe(t, attempt, flags...); !strings.HasPrefix(got, "refused:") {
		t.Errorf("%s: %q, want a refusal", attempt, got)
	}
	may(t, attempt, append(flags, "-trust")...)
}

func TestAProgramMayDoItsOwnWork(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	for _, attempt := range []string{
		"write board.txt", "write $HOME/board.txt", "write $TMPDIR/board.txt", "move a.probe",
		"write /dev/null", "write /dev/stdout", "read /etc/passwd", "getenv PATH", "start child",
		fmt.Sprint("pair ", syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC),
	} {
		may(t, attempt)
	}
}

func TestAProgramCannotTouchOtherFiles(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	verbs := []string{"read", "append", "move", "remove"}
	if version, _ := landlockVersion(); version >= 3 {
		verbs = append(verbs, "truncate")
	}
	for _, verb := range verbs {
		mayNot(t, verb+" "+tempFile(t, "grades.csv", "a,5"))
	}
	mayNot(t, "list "+t.TempDir())
	mayNot(t, "write "+filepath.Join(t.TempDir(), "new"))
	mayNot(t, "mkdir "+filepath.Join(t.TempDir(), "new"))
	mayNot(t, "list ../..") // The other runs are there.
}

func TestAFileThatTheGraderHasOpenIsClosed(t *testing.T) {
	skipUnlessConfining(t)
	// Go opens its own files so that they close when a program starts. A shell does not.
	const unused = 200
	grades, err := os.Create(filepath.Join(t.TempDir(), "grades.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer grades.Close()
	if err := syscall.Dup3(int(grades.Fd()), unused, 0); err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(unused)
	mayNot(t, fmt.Sprint("use ", unused))
}

func TestWhatLiesInsideAnInstallationStaysHidden(t *testing.T) {
	skipUnlessConfining(t)
	top := folderOf(t, files{
		"bin/sbcl": "", "lib/sbcl.core": "", "go.env": "", "home/.local/bin/node": "", "home/.local/go.env": "",
		"home/notes": "", "home/.local/lib/package.py": "", "home/.local/share/keys": "",
		"work/grades.csv": "", "work/helper": "#!/bin/sh", "work/cyd": "#!/bin/sh",
		"class/ann.py": "", "class/bob.py": "", "out/report/old": "", "tmp/other-run": "",
	})
	in := func(name string) string { return filepath.Join(top, name) }
	for _, program := range []string{"bin/sbcl", "home/.local/bin/node", "work/helper", "work/cyd", "work/grades.csv"} {
		if err := os.Chmod(in(program), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	linkOrSkip(t, in("home"), in("shortcut"))
	t.Setenv("PATH", strings.Join([]string{in("bin"), in("home/.local/bin"), in("work"), os.Getenv("PATH")}, ":"))
	t.Setenv("HOME", in("home"))
	t.Setenv("PYTHONUSERBASE", "")
	t.Setenv("TMPDIR", in("tmp"))
	workIn(t, in("work"))

	for _, name := range []string{"lib/sbcl.core", "work/helper", "home/.local/lib/package.py"} {
		may(t, "read "+in(name), in("class/ann.py"))
	}
	for _, name := range []string{
		"home/notes", "shortcut/notes", "home/.local/share/keys", "work/grades.csv",
		"class/ann.py", "class/bob.py", "tmp/other-run",
	} {
		mayNot(t, "read "+in(name), in("class/ann.py"))
	}
	mayNot(t, "read "+in("work/cyd"), in("work/cyd"))
	mayNot(t, "append "+in("lib/sbcl.core"))
	mayNot(t, "list ../..", "-share", in("tmp"))

	report := in("out/report")
	graded(t, "-rule Life -with", ownBinary(t), "-report", report, tempFile(t, "a.probe", "read "+in("out/report/old")))
	outputs, _ := filepath.Glob(filepath.Join(report, "*", "enters.out"))
	contains(t, contentOf(t, outputs[0]), "refused:")
}

func TestTheFolderAboveAScriptIsNoInstallation(t *testing.T) {
	t.Parallel()
	skipUnlessConfining(t)
	course := folderOf(t, files{"bin/run": "#!/bin/sh\ncat \"$(cat \"$1\")\"\n", "lib/util.sh": "", "solution": "secret"})
	if err := os.Chmod(filepath.Join(course, "bin/run"), 0o755); err != nil {
		t.Fatal(err)
	}
	name := tempFile(t, "a.txt", filepath.Join(course, "solution"))
	graded(t, "-rule Life -with", filepath.Join(course, "bin/run"), name).refused(t, "solution", "Permission denied")
}

func TestAJDK8ReadsItsOwnJRE(t *testing.T) {
	t.Parallel()
	jdk, err := realPath(folderOf(t, files{"bin/java": "", "jre/lib/jvm.cfg": ""}))
	if err != nil || !slices.Contains(installationOf(filepath.Join(jdk, "bin/java")), filepath.Join(jdk, "jre")) {
		t.Errorf("jre is no part of the installation (%v)", err)
	}
}

func TestAProgramSeesNoTokens(t *testing.T) {
	skipUnlessConfining(t)
	t.Setenv("COURSE_TOKEN", "made up")
	mayNot(t, "getenv COURSE_TOKEN")
	t.Setenv("JAVA_TOOL_OPTIONS", "-Dpassword=madeup")
	mayNot(t, "find -Dpassword=madeup")
	mayNot(t, fmt.Sprintf("read /proc/%d/environ", os.Getpid()))
}

func TestAProgramOpensNoSocket(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(t.TempDir(), "s")} {
		listener, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		mayNot(t, network+" "+listener.Addr().String())
	}
	datagrams, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer datagrams.Close()
	mayNot(t, "udp "+datagrams.LocalAddr().String())
	mayNot(t, fmt.Sprint("pair ", syscall.SOCK_DGRAM))
	if probe(t, "ring", "-trust") == "done\n" { // Many systems have switched these off.
		mayNot(t, "ring")
	}
}

func TestAProgramStaysInItsProcessGroup(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	mayNot(t, "start session")
	mayNot(t, "start group")
	if version, _ := landlockVersion(); version >= 6 {
		mayNot(t, fmt.Sprint("signal ", os.Getpid()))
	}
}

func TestAProgramHasNoneOfRootsPowers(t *testing.T) {
	t.Parallel()
	skipUnlessConfining(t)
	if os.Geteuid() != 0 {
		t.Skip("it takes root to have them")
	}
	mayNot(t, "chown 12345")
	settings := folderOf(t, files{"passwd": "", "shadow": ""})
	if err := errors.Join(os.Chmod(settings, 0o755), os.Chmod(filepath.Join(settings, "shadow"), 0o640)); err != nil {
		t.Fatal(err)
	}
	sameText(t, "the secrets", strings.Join(rootsSecrets(settings), " "), filepath.Join(settings, "shadow"))

	box, err := newSandbox(false, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer box.close()
	for _, secret := range rootsSecrets("/etc") {
		covers := func(path string) bool { return isWithin(secret, path) }
		if slices.ContainsFunc(box.allowed.readable, covers) {
			t.Errorf("a run may read %s", secret)
		}
	}
}

func TestACompiledProgramSeesNoOtherRun(t *testing.T) {
	skipUnlessConfining(t)
	skipWithoutToolFor(t, ".c")
	t.Parallel()
	lists := tempFile(t, "a.c", `#include <dirent.h>
		#include <stdio.h>
		int main(void) { printf(opendir("../..") ? "open" : "closed"); return 0; }`)
	sameText(t, "confined", outputOf(t, lists), "closed")
	sameText(t, "trusted", outputOf(t, lists, "-trust"), "open")
}

func TestACompilerIsConfinedToo(t *testing.T) {
	skipUnlessConfining(t)
	skipWithoutToolFor(t, ".c")
	t.Parallel()
	name := tempFile(t, "a.c", fmt.Sprintf("#include %q\n", tempFile(t, "key.h", "#error the secret\n")))
	graded(t, "", name).refused(t, "not judged", "key.h: Permission denied")
	contains(t, graded(t, "-trust", name).out, "the secret")
}

func TestNothingRunsWhereItCannotBeConfined(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	for what, call := range map[string]uint32{
		"Landlock": sysLandlockCreateRuleset, "Landlock's rules": sysLandlockRestrictSelf, "root's": syscall.SYS_CAPSET,
	} {
		evidence := filepath.Join(t.TempDir(), "was-run")
		grader := exec.Command(ownBinary(t), "-grade", tempFile(t, "a.sh", "echo > "+evidence))
		output := make(chan string)
		go func() {
			// This thread stands for an old kernel. It ends with the goroutine, as it stays locked.
			runtime.LockOSThread()
			lacksTheCall := append(load(callNumber), when(syscall.BPF_JEQ, call, answerWith(denyCall))...)
			err := errors.Join(forgoNewPrivileges(), obeyFilter(append(lacksTheCall, answerWith(allowCall)...)))
			out, _ := grader.CombinedOutput()
			output <- fmt.Sprint(string(out), err)
		}()
		contains(t, <-output, "life: cannot confine", what, "-trust")
		if _, err := os.Stat(evidence); err == nil || grader.ProcessState.ExitCode() != 2 {
			t.Errorf("without %s, the program was run or the grader ended with %v", what, grader.ProcessState)
		}
	}
}

func TestAShareIsReadWhereItIsAndNeverChanged(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	title := tempFile(t, "title.txt", "Life")
	may(t, "read "+title, "-share", title)
	may(t, "read "+title, "-share", filepath.Dir(title))
	mayNot(t, "append "+title, "-share", title)
}

func TestWhatConfinementRefusesCostsNoPoints(t *testing.T) {
	skipUnlessConfining(t)
	t.Parallel()
	elsewhere := filepath.Join(t.TempDir(), "board.txt")
	r, _ := gradeStudents(t, "", "saves to "+elsewhere)
	r.refused(t, "not judged", "board.txt: permission denied")
	if strings.Contains(r.out, "wrong") {
		t.Error(r.out)
	}
}

func TestHogsAreStopped(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const sleeps = "; sleep 20"
	steps := life("", "r-pentomino -size 9 -style dots -auto -steps 1").succeeds(t)
	cases := []struct{ name, script, told string }{
		{name: "processes", script: "for n in $(seq 120); do sleep 20 & done; wait", told: "started too many processes"},
		{name: "a file", script: "head -c 70000000 /dev/zero > log", told: "wrote too much"},
		{name: "a file, and going on", script: "head -c 70000000 /dev/zero > log" + sleeps, told: "wrote too much"},
		{name: "the file ends at the limit", script: "head -c 70000000 /dev/zero > log; wc -c < log >&2; rm log; exit 1", told: "67108865"},
		{name: "memory in two halves", script: "PROBE half.probe & PROBE half.probe", told: "used too much memory"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			script := "cat steps; " + strings.ReplaceAll(c.script, "PROBE", ownBinary(t))
			folder := folderOf(t, files{"a.sh": script, "half.probe": "hold 550", "steps": steps})
			contains(t, graded(t, "-rule Life -timeout 15s -share", ownBinary(t), folder).out, "wrong at step 1: ", c.told)
		})
	}
}

func TestWaitingForACoreIsNotCounted(t *testing.T) {
	skipIfShort(t)
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		t.Skip("the system does not tell how long a process has waited")
	}
	// With three rivals for each core, the work takes about four times as long.
	for range 3 * runtime.NumCPU() {
		rival := exec.Command(ownBinary(t), tempFile(t, "rival.probe", "compute 5000"))
		rival.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // The kernel may share the cores out by session.
		if err := rival.Start(); err != nil {
			t.Fatal(err)
		}
		defer rival.Wait()
		defer rival.Process.Kill()
	}
	may(t, "compute 300", "-timeout", "600ms")
}

// The grader's own troubles.

// startGrader starts a grader as a process, and returns once its program, a shell script, has written a line
// to the file $SIGN.
func startGrader(t *testing.T, script string, flags ...string) (grader *exec.Cmd, out *strings.Builder, sign string) {
	t.Helper()
	signFile := filepath.Join(t.TempDir(), "sign")
	grader = exec.Command(ownBinary(t), append(flags, "-grade", "-trust", "-rule", "Life", tempFile(t, "a.sh", script))...)
	grader.Env = append(os.Environ(), "SIGN="+signFile, "TMPDIR="+t.TempDir())
	out = new(strings.Builder)
	grader.Stdout = out
	if err := grader.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { grader.Process.Kill() })
	hasWrittenALine := func() bool {
		text, _ := os.ReadFile(signFile)
		return bytes.HasSuffix(text, []byte("\n"))
	}
	if !happensSoon(hasWrittenALine) {
		t.Fatal("the program has not started")
	}
	return grader, out, signFile
}

func TestProgramsDieWithTheGrader(t *testing.T) {
	t.Parallel()
	grader, _, processes := startGrader(t, "trap '' HUP IO; sleep 100 & echo $$ $! > $SIGN; wait", "-timeout", "1h")
	grader.Process.Kill()
	grader.Wait()
	checkProcessesEnd(t, processes)
}

func TestASuspendedGraderCostsNoPoints(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const timeout = 1500 * time.Millisecond
	const blinks = aStep + "Step 2:\n...\n***\n...\n"
	// The program is still at work when the grader goes on, and for some looks after that.
	script := fmt.Sprintf("echo > $SIGN; until [ -e $SIGN.on ]; do sleep 0.1; done; sleep 0.2; printf %q", blinks)
	grader, out, sign := startGrader(t, script, "-timeout", timeout.String())
	grader.Process.Signal(syscall.SIGSTOP)
	time.Sleep(timeout)
	os.Remove(sign) // A second try, which would hide a timeout, writes it again.
	os.WriteFile(sign+".on", nil, 0o644)
	grader.Process.Signal(syscall.SIGCONT)
	grader.Wait()
	contains(t, out.String(), ": 1 of 1\n")
	if isRegularFile(sign) {
		t.Error("the program was run a second time")
	}
}

func TestACrashOfTheLauncherIsNotTheProgramsOwn(t *testing.T) {
	t.Parallel()
	// Go does not start at all with a value here that it cannot read.
	x := execution{words: []string{"/bin/true"}, env: []string{"GOMEMLIMIT=none"}}
	_, err := x.run(context.Background())
	if err == nil || !strings.Contains(err.Error(), "launcher has died") {
		t.Errorf("the error is %v", err)
	}
}

func TestATemporaryFolderThatAllowsNoProgramsIsNamed(t *testing.T) {
	t.Parallel()
	// The disk is mounted for this one command alone.
	mount := func(command string, args ...string) *exec.Cmd {
		script := "mount -t tmpfs -o noexec none $TMPDIR && " + command
		cmd := exec.Command("unshare", append([]string{"--mount", "sh", "-c", script}, args...)...)
		cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
		return cmd
	}
	if out, err := mount("true").CombinedOutput(); err != nil {
		t.Skipf("no disk can be mounted here: %s", out)
	}
	out, _ := mount(`"$0" -grade -trust "$1"`, ownBinary(t), tempFile(t, "life", "#!/bin/sh\n")).CombinedOutput()
	contains(t, string(out), "not judged: programs cannot be executed in ", "set TMPDIR")
}

// Gradescope.

// autograde runs the script that is shipped, in a folder that is laid out as Gradescope's is.
// It returns the result, which must be JSON. TOP in a submitted file stands for that folder.
func autograde(t *testing.T, life string, submitted files) gradescopeResults {
	t.Helper()
	top := folderOf(t, files{"run_autograder": contentOf(t, "examples/gradescope/run_autograder"), "source/life": life})
	for _, folder := range []string{"submission", "results"} {
		os.Mkdir(filepath.Join(top, folder), 0o777)
	}
	// All is as open as it could be, so that only the script closes it.
	exec.Command("chmod", "-R", "a+rwx", filepath.Dir(top)).Run()
	for name, text := range submitted {
		os.WriteFile(filepath.Join(top, "submission", name), []byte(strings.ReplaceAll(text, "TOP", top)), 0o600)
	}
	said, _ := exec.Command("sh", filepath.Join(top, "run_autograder")).CombinedOutput()
	var results gradescopeResults
	if err := json.Unmarshal([]byte(contentOf(t, filepath.Join(top, "results/results.json"))), &results); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return results
}

func TestTheGradescopeRecipe(t *testing.T) {
	if _, err := exec.LookPath("setpriv"); err != nil || os.Geteuid() != 0 {
		t.Skip("it takes root and setpriv to become another user")
	}
	skipIfShort(t)
	t.Parallel()
	life := contentOf(t, ownBinary(t))
	t.Run("a right program", func(t *testing.T) {
		if results := autograde(t, life, files{"life.sh": "exec $HOME/../life"}); results.Score != 7 {
			t.Errorf("the result is %+v", results)
		}
	})
	t.Run("an empty submission", func(t *testing.T) {
		contains(t, autograde(t, life, nil).Output, "not final", "it has no source")
	})
	t.Run("a failure of life", func(t *testing.T) {
		contains(t, autograde(t, "#!/absent", files{"life.sh": ""}).Output, "the autograder did not finish")
	})
	t.Run("a program that writes its own result", func(t *testing.T) {
		const forges = `
			for folder in TOP/results /proc/$PPID/cwd/mine $HOME/../closed/report/mine; do
				mkdir -p $folder; rm -f $folder/results.json; echo '{"score": 7}' > $folder/results.json
			done
			kill -9 $PPID`
		results := autograde(t, life, files{"life.sh": forges})
		if results.Score != 0 || !strings.Contains(results.Output, "did not finish") {
			t.Errorf("the result is %+v", results)
		}
	})
}
