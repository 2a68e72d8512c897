//go:build !(linux || darwin || freebsd || netbsd || openbsd || dragonfly)

package main

// Terminals on Windows and other systems, where less is known about them.

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func terminalSize(*os.File) (columns, lines int) { return 80, 24 }

func isClosedPipe(err error) bool {
	const brokenPipe, pipeBeingClosed = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, pipeBeingClosed))
}

func onSuspend(func(sleep func())) (stop func()) { return func() {} }

func dieOf(syscall.Signal) {}

// isolate can kill only the command itself here, and not its children.
func isolate(cmd *exec.Cmd) (kill func() error) {
	return func() error { return cmd.Process.Kill() }
}
