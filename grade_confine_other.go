//go:build !linux

package main

// Only Linux can confine a program, so here it takes -trust to run any.

import (
	"errors"
	"os/exec"
)

func checkConfining() error { return errors.New("that needs Linux") }

// launch is reached only with -trust, since newSandbox has called checkConfining.
func launch(cmd *exec.Cmd, _ *access, _ int64, _ channelEnds) error { return cmd.Start() }
