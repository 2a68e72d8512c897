//go:build !linux

package main

// Only Linux can confine a program, so here it takes -trust to run any.

import (
	"errors"
	"os/exec"
)

func checkConfining() error { return errors.New("that needs Linux") }

func launch(cmd *exec.Cmd, allowed *access, _ int64, _ channelEnds) error {
	if allowed != nil {
		return checkConfining()
	}
	return cmd.Start()
}
