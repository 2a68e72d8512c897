//go:build linux || darwin || freebsd || netbsd || openbsd || dragonfly

package main

// What the standard library does not say about terminals and processes, where the system does.

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

const canControlTerminals = true

func ioctl[T windowSize | syscall.Termios | int32](file *os.File, request uintptr, value *T) (ok bool) {
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, file.Fd(), request, uintptr(unsafe.Pointer(value)))
	return errno == 0
}

type windowSize struct{ lines, columns, _, _ uint16 }

func isTerminal(file *os.File) bool { return ioctl(file, syscall.TIOCGWINSZ, new(windowSize)) }

func terminalSize(file *os.File) (columns, lines int) {
	var size windowSize
	if ioctl(file, syscall.TIOCGWINSZ, &size); size.columns == 0 || size.lines == 0 {
		return 80, 24
	}
	return int(size.columns), int(size.lines)
}

// inForeground is false while a shell has given the terminal to another job.
func inForeground(terminal *os.File) bool {
	var group int32
	return !ioctl(terminal, syscall.TIOCGPGRP, &group) || group == 0 || int(group) == syscall.Getpgrp()
}

// modeRequests returns the requests that get and set a terminal's modes. Package
// syscall has them under other names on each system, so names would take a file for each.
func modeRequests() (get, set uintptr) {
	switch size := unsafe.Sizeof(syscall.Termios{}) << 16; {
	case runtime.GOOS != "linux":
		return 0x40007413 | size, 0x80007414 | size // TIOCGETA, TIOCSETA
	case strings.HasPrefix(runtime.GOARCH, "ppc"):
		return 0x402c7413, 0x802c7414
	case strings.HasPrefix(runtime.GOARCH, "mips"):
		return 0x540d, 0x540e
	}
	return 0x5401, 0x5402 // TCGETS, TCSETS
}

// takeKeys makes a terminal hand over each key at once and unseen, until restore
// is called. A read then waits a tenth of a second at most. Ctrl-C and Ctrl-Z still work.
func takeKeys(terminal *os.File) (restore func()) {
	var modes syscall.Termios
	get, set := modeRequests()
	if !ioctl(terminal, get, &modes) {
		return func() {}
	}
	keys := modes
	keys.Lflag &^= syscall.ICANON | syscall.ECHO
	keys.Cc[syscall.VMIN], keys.Cc[syscall.VTIME] = 0, 1
	ioctl(terminal, set, &keys)
	return func() { ioctl(terminal, set, &modes) }
}

// watchTerminal reports Ctrl-Z, the return from it, and each change of size.
func watchTerminal() (signals <-chan os.Signal, stop func()) {
	// A shell may take the terminal back before its modes are restored, which must not stop the program.
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU)
	watched := make(chan os.Signal, 8)
	signal.Notify(watched, syscall.SIGTSTP, syscall.SIGCONT, syscall.SIGWINCH)
	return watched, func() { signal.Stop(watched) }
}

func isCtrlZ(s os.Signal) bool { return s == syscall.SIGTSTP }

// suspend stops the program, and returns when the shell resumes it.
func suspend() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	<-resumed
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// dieOf ends the program by a signal that it has caught. A shell that sees a
// mere exit status takes the Ctrl-C as dealt with, and goes on with its loop.
func dieOf(s syscall.Signal) {
	if s == syscall.SIGQUIT { // at which Go would print its goroutines
		return
	}
	signal.Reset(s)
	syscall.Kill(os.Getpid(), s)
	time.Sleep(time.Second) // another thread may be the one that takes it
}

// isolate gives a command a session of its own, away from the terminal, and
// returns a way to kill it together with its children.
func isolate(cmd *exec.Cmd) (kill func() error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
