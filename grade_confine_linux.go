package main

// Confining a program on Linux. Nothing here knows Life.
//
// Landlock decides which files a process may reach, and a seccomp filter which
// system calls it may make. A process can put them only on itself, and then they
// hold for its children too. But Go runs none of our code between making a child
// and executing its program. So the grader starts itself, as a launcher:
//
//	grader    writes the rules, and starts the launcher
//	launcher  puts the rules and the limits on itself, and executes the program
//	program   is the same process, and can never take them off

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

// The launcher is known by this name in place of the program's own. Its arguments
// are whether to confine ("true" or "false"), the limit on a file's size, and then any command.
const launcherName = "life: launcher"

// Beside its three streams, the launcher is given these open files.
const (
	failureFile    = 3 // where it says why it could not go on
	lifelineReader = 4 // see dieWithGrader
	lifelineWriter = 5
	rulesFile      = 6 // Landlock's rules; a trusted program has none
)

// The launcher says this just before it executes the program. If it dies without a word, as
// it may for want of a thread, that is then not taken for a crash of the program's.
const launcherIsReady = "ready\n"

// checkConfining tries all that a run would, but for executing a program.
func checkConfining() error {
	if !slices.Contains([]string{"amd64", "386", "arm64"}, runtime.GOARCH) {
		return fmt.Errorf("there is no filter for %s processors", runtime.GOARCH)
	}
	nothing := &exec.Cmd{}
	if err := launch(nothing, &access{}, 0, channelEnds{}); err != nil {
		return err
	}
	return nothing.Wait()
}

// launch starts a command that can write no file over some size, and can reach only
// what is allowed, unless that is nil. It returns once the program itself is running.
func launch(cmd *exec.Cmd, allowed *access, largestFile int64, lifeline channelEnds) error {
	failure, failureWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer failure.Close()
	defer failureWriter.Close()
	cmd.ExtraFiles = []*os.File{failureWriter, lifeline.reader, lifeline.writer}

	if allowed != nil {
		rules, err := landlockRules(*allowed)
		if err != nil {
			return err
		}
		defer rules.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, rules)
	}
	cmd.Path = "/proc/self/exe"
	cmd.Args = append([]string{launcherName, fmt.Sprint(allowed != nil), fmt.Sprint(largestFile)}, cmd.Args...)
	if err := cmd.Start(); err != nil {
		return err
	}

	// The pipe closes when the launcher becomes the program, or dies.
	failureWriter.Close()
	said, _ := io.ReadAll(failure)
	reason, wasReady := strings.CutPrefix(string(said), launcherIsReady)
	if wasReady && reason == "" {
		return nil
	}
	cmd.Wait()
	if number, err := strconv.Atoi(reason); err == nil {
		return syscall.Errno(number)
	}
	return errors.New(cmp.Or(reason, fmt.Sprintf("the grader's own launcher has died (%v)", cmd.ProcessState)))
}

// dieWithGrader makes the system kill the launcher's process group when either end of the lifeline, a pipe, is closed
// for good. Once the program runs, the grader alone holds the ends, so that happens when it dies, even of a kill -9,
// which runs none of our code. If it is dead already, it happens as the launcher lets go of its own copies.
// Pdeathsig would be simpler, but would miss the program's children.
func dieWithGrader() {
	for _, end := range []uintptr{lifelineReader, lifelineWriter} {
		set := func(what uintptr, value int) { syscall.Syscall(syscall.SYS_FCNTL, end, what, uintptr(value)) }
		set(syscall.F_SETOWN, -os.Getpid())
		set(syscall.F_SETSIG, int(syscall.SIGKILL))
		set(syscall.F_SETFL, syscall.O_ASYNC)
		set(syscall.F_SETFD, syscall.FD_CLOEXEC)
	}
}

// init is the launcher's main. The rules hold only for the thread that takes them,
// and during init Go stays on one.
func init() {
	if len(os.Args) < 3 || os.Args[0] != launcherName {
		return
	}
	isTrusted := os.Args[1] == "false"
	largestFile := os.Args[2]
	command := os.Args[3:]
	failure := os.NewFile(failureFile, "failure")
	syscall.CloseOnExec(failureFile)
	if len(command) > 0 {
		dieWithGrader()
	}

	err := limitFiles(largestFile)
	if err == nil && !isTrusted {
		err = confineSelf()
	}
	if err != nil {
		fmt.Fprint(failure, err)
		syscall.Exit(0)
	}
	fmt.Fprint(failure, launcherIsReady)
	if len(command) > 0 {
		errno := syscall.Exec(command[0], command, os.Environ()).(syscall.Errno) // It returns only to fail.
		fmt.Fprint(failure, int(errno))
	}
	syscall.Exit(0)
}

// limitFiles caps the size of a file, and rules out core dumps.
func limitFiles(largestFile string) error {
	size, err := strconv.ParseUint(largestFile, 10, 64)
	if err != nil {
		return err
	}
	var present syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &present); err != nil {
		return err
	}
	size = min(size, present.Max) // Nobody but root may raise a limit.
	return errors.Join(
		syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}),
		syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}),
	)
}

// These calls are too new for package syscall, and have one number on every processor.
const (
	sysIOUringSetup          = 425
	sysCloseRange            = 436
	sysLandlockCreateRuleset = 444
	sysLandlockAddRule       = 445
	sysLandlockRestrictSelf  = 446
)

func confineSelf() error {
	if err := forgoNewPrivileges(); err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("giving up root's powers: %w", err)
	}
	if err := closeOtherFiles(); err != nil {
		return fmt.Errorf("closing the grader's files: %w", err)
	}
	if err := obeyRules(); err != nil {
		return fmt.Errorf("taking Landlock's rules: %w", err)
	}
	if err := obeyFilter(callFilter()); err != nil {
		return fmt.Errorf("taking the seccomp filter: %w", err)
	}
	return nil
}

// errorOf returns the error among the results of a system call.
func errorOf(_, _ uintptr, errno syscall.Errno) error {
	if errno != 0 {
		return errno
	}
	return nil
}

// forgoNewPrivileges makes sudo powerless, and keeps root from getting its powers back with the next program.
func forgoNewPrivileges() error {
	const setNoNewPrivileges = 38
	return errorOf(syscall.RawSyscall6(syscall.SYS_PRCTL, setNoNewPrivileges, 1, 0, 0, 0, 0))
}

func dropCapabilities() error {
	const version3 = 0x20080522
	header := struct{ version, process uint32 }{version: version3}
	var none [2]struct{ effective, permitted, inheritable uint32 }
	return errorOf(syscall.RawSyscall(syscall.SYS_CAPSET,
		uintptr(unsafe.Pointer(&header)), uintptr(unsafe.Pointer(&none)), 0))
}

// closeOtherFiles leaves the program only its three streams. Landlock has no say over
// a file that is open already, such as the one of "life -grade class/* 7> grades.csv".
func closeOtherFiles() error {
	const firstFile, lastFile, whenExecuting = 3, 1<<32 - 1, 4
	return errorOf(syscall.RawSyscall(sysCloseRange, firstFile, lastFile, whenExecuting))
}

// Landlock.

// rights is a set of the things that Landlock can let a process do with files.
type rights uint64

const (
	mayExecute rights = 1 << iota
	mayWriteFile
	mayReadFile
	mayListFolder

	mayMove     rights = 1 << 13 // from one folder to another
	mayTruncate rights = 1 << 14

	// The bits in between are for making and removing each kind of file.
	mayDoAll = mayTruncate<<1 - 1
	mayRead  = mayExecute | mayReadFile | mayListFolder

	// The others make sense only for a folder, and Landlock refuses them for a file.
	rightsOfAFile = mayExecute | mayWriteFile | mayReadFile | mayTruncate
)

// A ruleset is laid out as the system's struct landlock_ruleset_attr. What it names is
// forbidden, but for what the rules then allow.
type ruleset struct {
	files   rights
	network uint64 // The filter sees to that, on older kernels too.
	scopes  uint64
}

func landlockVersion() (int, error) {
	const askForVersion = 1
	version, _, errno := syscall.Syscall(sysLandlockCreateRuleset, 0, 0, askForVersion)
	if errno != 0 {
		return 0, fmt.Errorf("this system has no Landlock (%w)", errno)
	}
	return int(version), nil
}

// strictestRuleset forbids all that a version of Landlock knows of.
func strictestRuleset(version int) ruleset {
	const knowsMoving, knowsTruncating, knowsSignals = 2, 3, 6
	const signalsToOutsiders = 2
	set := ruleset{files: mayDoAll}
	if version < knowsMoving {
		set.files &^= mayMove
	}
	if version < knowsTruncating {
		set.files &^= mayTruncate
	}
	if version >= knowsSignals {
		set.scopes = signalsToOutsiders
	}
	return set
}

// landlockRules returns the rules for some access, as an open file.
func landlockRules(allowed access) (*os.File, error) {
	version, err := landlockVersion()
	if err != nil {
		return nil, err
	}
	set := strictestRuleset(version)
	descriptor, _, errno := syscall.Syscall(sysLandlockCreateRuleset,
		uintptr(unsafe.Pointer(&set)), unsafe.Sizeof(set), 0)
	if errno != 0 {
		return nil, fmt.Errorf("making Landlock's rules: %w", errno)
	}
	// A rule that cannot be added, as for a folder that this system lacks, only leaves more forbidden.
	for _, path := range allowed.readable {
		allow(descriptor, path, mayRead)
	}
	for _, path := range allowed.writable {
		allow(descriptor, path, set.files)
	}
	return os.NewFile(descriptor, "rules"), nil
}

// allow adds a rule for a file, or for a folder and all below it.
func allow(rules uintptr, path string, granted rights) {
	const onlyToName = 0x200000 // O_PATH
	file, err := syscall.Open(path, onlyToName|syscall.O_NOFOLLOW|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer syscall.Close(file)
	var info syscall.Stat_t
	if syscall.Fstat(file, &info) != nil || info.Mode&syscall.S_IFMT != syscall.S_IFDIR {
		granted &= rightsOfAFile
	}
	const ruleOnAPath = 1
	rule := struct {
		granted rights
		file    int32
	}{granted, int32(file)}
	syscall.Syscall6(sysLandlockAddRule, rules, ruleOnAPath, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
}

func obeyRules() error {
	return errorOf(syscall.RawSyscall(sysLandlockRestrictSelf, rulesFile, 0, 0))
}

// The filter.

// A callTable has the numbers that one kind of program uses for the system calls that matter.
type callTable struct {
	architecture uint32 // how the kernel names that kind (AUDIT_ARCH)

	socket, socketpair uint32
	setpgid, setsid    uint32

	socketcall uint32 // a second way to every call on sockets, or 0
}

// callTables has them all, whichever this program is built for, since a 32-bit
// grader may start a 64-bit Python, and a 64-bit one a student's 32-bit program.
func callTables() []callTable {
	const amd64, i386, arm64 = 0xc000003e, 0x40000003, 0xc00000b7
	return []callTable{
		{architecture: amd64, socket: 41, socketpair: 53, setpgid: 109, setsid: 112},
		{architecture: i386, socket: 359, socketpair: 360, setpgid: 57, setsid: 66, socketcall: 102},
		{architecture: arm64, socket: 198, socketpair: 199, setpgid: 154, setsid: 157},
	}
}

// A filter is a little program that the kernel runs at each system call. It has one
// register. It can load that with a fact about the call, skip ahead, and answer.
type filter []syscall.SockFilter

// The facts are at these offsets of the system's struct seccomp_data.
const (
	callNumber     = 0
	callerKind     = 4
	secondArgument = 24
)

const (
	allowCall = 0x7fff0000
	denyCall  = 0x00050000 | uint32(syscall.EPERM)
)

func load(fact uint32) filter {
	return filter{{Code: syscall.BPF_LD | syscall.BPF_W | syscall.BPF_ABS, K: fact}}
}

func answerWith(result uint32) filter { return filter{{Code: syscall.BPF_RET, K: result}} }

// when skips some steps, unless the register compares with value as test says.
func when(test uint16, value uint32, steps ...filter) filter {
	body := slices.Concat(steps...)
	return append(filter{{Code: syscall.BPF_JMP | test, K: value, Jf: uint8(len(body))}}, body...)
}

// callFilter denies sockets, and leaving the process group, in which a run is measured and stopped.
func callFilter() filter {
	steps := load(callerKind)
	for _, table := range callTables() {
		steps = append(steps, when(syscall.BPF_JEQ, table.architecture, table.filter())...)
	}
	return append(steps, answerWith(denyCall)...) // Any other kind of program can do nothing at all.
}

func (t callTable) filter() filter {
	const firstX32Call = 1 << 30 // From here up, amd64 has every call once more.
	deny := answerWith(denyCall)
	steps := slices.Concat(load(callNumber), when(syscall.BPF_JGE, firstX32Call, deny))

	// An io_uring can open sockets without any further call.
	denied := []uint32{t.socket, sysIOUringSetup, t.setpgid, t.setsid}
	if t.socketcall != 0 {
		denied = append(denied, t.socketcall)
	}
	for _, number := range denied {
		steps = append(steps, when(syscall.BPF_JEQ, number, deny)...)
	}

	// Node talks to its children through a pair of connected sockets, which is as harmless as
	// a pipe. But one of a pair for datagrams could still send to any socket on the machine.
	const forDatagrams = 2 // This bit is in the types SOCK_DGRAM and SOCK_RAW alone.
	checkType := slices.Concat(load(secondArgument), when(syscall.BPF_JSET, forDatagrams, deny))
	return slices.Concat(steps, when(syscall.BPF_JEQ, t.socketpair, checkType), answerWith(allowCall))
}

func obeyFilter(steps filter) error {
	const filterMode = 2
	program := syscall.SockFprog{Len: uint16(len(steps)), Filter: &steps[0]}
	return errorOf(syscall.RawSyscall(syscall.SYS_PRCTL,
		syscall.PR_SET_SECCOMP, filterMode, uintptr(unsafe.Pointer(&program))))
}
