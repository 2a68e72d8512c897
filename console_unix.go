//go:build linux || darwin || freebsd || netbsd || openbsd || dragonfly

package main

// What the standard library does not say about terminals, where the system does.

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
	"unsafe"
)

// windowSize fails for anything but a terminal.
func windowSize(file *os.File) (columns, lines int, ok bool) {
	var size struct{ lines, columns, _, _ uint16 }
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, file.Fd(), syscall.TIOCGWINSZ, uintptr(unsafe.Pointer(&size)))
	return int(size.columns), int(size.lines), errno == 0
}

func isTerminal(file *os.File) bool {
	_, _, ok := windowSize(file)
	return ok
}

func terminalSize(file *os.File) (columns, lines int) {
	if columns, lines, _ = windowSize(file); columns == 0 || lines == 0 {
		return 80, 24
	}
	return columns, lines
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// onSuspend calls handle at each Ctrl-Z until stop is called. The sleep that it
// passes suspends the program, and returns when the shell resumes it.
func onSuspend(handle func(sleep func())) (stop func()) {
	suspended, resumed, stopped := make(chan os.Signal, 1), make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(suspended, syscall.SIGTSTP)
	go func() {
		defer close(stopped)
		for range suspended {
			handle(func() {
				signal.Notify(resumed, syscall.SIGCONT)
				defer signal.Stop(resumed)
				syscall.Kill(os.Getpid(), syscall.SIGSTOP)
				<-resumed
			})
		}
	}()
	return func() {
		signal.Stop(suspended)
		close(suspended)
		<-stopped
	}
}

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
