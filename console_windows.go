package main

// Terminals and processes on Windows. console_unix.go has the same functions for other systems.

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"
)

// isTerminal asks for the file's mode, which only a console has. NUL is a device too, but has none.
func isTerminal(file *os.File) bool {
	var mode uint32
	return syscall.GetConsoleMode(syscall.Handle(file.Fd()), &mode) == nil
}

// terminalSize returns the classic size, without asking.
func terminalSize(*os.File) (columns, lines int) { return 80, 24 }

// isClosedPipe reports whether a write failed because its reader has gone.
func isClosedPipe(err error) bool {
	const pipeBeingClosed = syscall.Errno(232) // ERROR_NO_DATA
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ERROR_BROKEN_PIPE) || errors.Is(err, pipeBeingClosed)
}

// Nothing is animated here, so the functions that serve it have nothing to do.
const canControlTerminals = false

func inForeground(*os.File) bool                             { return true }
func takeKeys(*os.File) (restore func())                     { return func() {} }
func watchTerminal() (signals <-chan os.Signal, stop func()) { return nil, func() {} }
func asksToSuspend(os.Signal) bool                           { return false }
func suspend()                                               {}

// dieOf does nothing, because the exit status is all that a shell sees here.
func dieOf(syscall.Signal) {}

// Graded programs.

// kernel32 finds a function that package syscall does not offer. Go looks for this DLL, and
// for ntdll.dll, in the system's folder alone, so no student's file can stand in for them.
func kernel32(function string) *syscall.LazyProc {
	return syscall.NewLazyDLL("kernel32.dll").NewProc(function)
}

// startAsGroup calls start to start a command, and returns a way to kill it together with its children.
//
// Windows calls such a group a job. A process can join one only once it exists, so it
// begins suspended, and has had no time to start a child outside.
func startAsGroup(cmd *exec.Cmd, start func() error) (kill func(), err error) {
	const createSuspended = 0x4
	job, _, err := kernel32("CreateJobObjectW").Call(0, 0)
	if job == 0 {
		return nil, err
	}
	kill = func() { endJob(syscall.Handle(job)) }
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createSuspended}
	if err := start(); err != nil {
		kill()
		return nil, err
	}
	if err := resumeInJob(cmd.Process.Pid, syscall.Handle(job)); err != nil {
		kill()
		cmd.Process.Kill()
		cmd.Wait()
		return nil, err
	}
	return kill, nil
}

func resumeInJob(pid int, job syscall.Handle) error {
	const setQuota, suspendAndResume = 0x100, 0x800
	process, err := syscall.OpenProcess(syscall.PROCESS_TERMINATE|setQuota|suspendAndResume, false, uint32(pid))
	if err != nil {
		return err
	}
	defer syscall.CloseHandle(process)
	joined, _, err := kernel32("AssignProcessToJobObject").Call(uintptr(job), uintptr(process))
	if joined == 0 {
		return err
	}
	// ResumeThread would need the first thread's handle, which os/exec has closed.
	status, _, _ := syscall.NewLazyDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process))
	if status != 0 {
		return errors.New("it cannot be resumed")
	}
	return nil
}

// endJob kills all in a job. It waits a while until they have gone, since their folder cannot be removed before.
func endJob(job syscall.Handle) {
	defer syscall.CloseHandle(job)
	const exitStatus = 1
	kernel32("TerminateJobObject").Call(uintptr(job), exitStatus)
	for began := time.Now(); processesIn(job) > 0 && time.Since(began) < time.Second; {
		time.Sleep(time.Millisecond)
	}
}

func processesIn(job syscall.Handle) uint32 {
	const basicAccounting = 1
	var counts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64  // times
		_      [2]uint32 // page faults, and all the processes that there have been
		active uint32
		_      uint32
	}
	query := kernel32("QueryInformationJobObject")
	query.Call(uintptr(job), basicAccounting, uintptr(unsafe.Pointer(&counts)), unsafe.Sizeof(counts), 0)
	return counts.active
}

// openPseudoTerminal fails, so here a graded program writes to a pipe.
func openPseudoTerminal() (reader, device *os.File, ok bool) { return nil, nil, false }

// unreadBytes returns how much of what was written to a pipe has not been read.
//
// Windows does one thing at a time on an end of a pipe, and the program has this end too. While it
// waits in a read, our look waits behind it, and would do so for ever if we held back the next
// line until then. But a read waits only at an empty pipe, so no answer is an answer too.
func unreadBytes(pipe *os.File) int {
	const longestPeek = 15 * time.Millisecond
	answer := make(chan uint32, 1)
	go func() { answer <- peek(pipe) }()
	select {
	case unread := <-answer:
		return int(unread)
	case <-time.After(longestPeek):
		return 0
	}
}

// peek returns 0 for a pipe that has been closed.
func peek(pipe *os.File) (unread uint32) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0
	}
	raw.Control(func(handle uintptr) {
		kernel32("PeekNamedPipe").Call(handle, 0, 0, 0, uintptr(unsafe.Pointer(&unread)), 0)
	})
	return unread
}
