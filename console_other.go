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

// isTerminal takes any character device for a terminal.
func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// terminalSize cannot ask here, so it returns the classic size.
func terminalSize(*os.File) (columns, lines int) { return 80, 24 }

// isClosedPipe reports whether a write failed because its reader has gone.
func isClosedPipe(err error) bool {
	if errors.Is(err, syscall.EPIPE) {
		return true
	}
	// Windows has two numbers of its own for that.
	const (
		brokenPipe      = syscall.Errno(109)
		pipeBeingClosed = syscall.Errno(232)
	)
	return runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, pipeBeingClosed))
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

// isolate can kill only the command itself here, and not its children.
func isolate(cmd *exec.Cmd) (kill func() error) {
	return func() error { return cmd.Process.Kill() }
}

// Here a graded program writes to a pipe, and is given all of its input at once.

func openPseudoTerminal() (reader, device *os.File, ok bool) { return nil, nil, false }
func unreadBytes(*os.File) (count int, ok bool)              { return 0, false }
