//go:build !(linux || darwin || freebsd || netbsd || openbsd || dragonfly)

package main

// Terminals and processes on Windows and other systems, where less is known about them.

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

// Nothing is animated here, so the functions that serve it have nothing to do.
const canControlTerminals = false

func inForeground(*os.File) bool                             { return true }
func takeKeys(*os.File) (restore func())                     { return func() {} }
func watchTerminal() (signals <-chan os.Signal, stop func()) { return nil, func() {} }
func isCtrlZ(os.Signal) bool                                 { return false }
func suspend()                                               {}

// Here the exit status is all that a shell sees.
func dieOf(syscall.Signal) {}

// isolate can kill only the command itself here, and not its children.
func isolate(cmd *exec.Cmd) (kill func() error) {
	return func() error { return cmd.Process.Kill() }
}
