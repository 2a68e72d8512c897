// Life is Conway's Game of Life as a question-and-answer program.
//
// It asks for a board size, a rule and a number of live tiles, then shows one
// step for each Enter until the board repeats:
//
//	Enter the size of the board: 2
//	Enter the number of live neighbors for a live cell to stay alive: 2 3
//	Enter the number of live neighbors for a dead cell to become alive: 3
//	Distance for the neighbor rule: 1
//	Number of live tiles to begin with: 4
//	Step 0:
//	A A
//	A A
//	Press enter to continue:
//
// It can also start from a pattern file, grade other programs that play the
// same game, and search for still lifes and oscillators: see life -h.
//
// The course program is life.go and prompts.go, best read in that order, and life_test.go
// is its test. This file only leads there: main calls run, which reads the command line
// and, if that asks for nothing else, calls playDialogue.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

const version = "3.0.0"

// The exit statuses. The jobs that judge end with their worst outcome: 1 for wrong, and 2 for not judged.
const (
	exitDone   = 0
	exitFailed = 2 // The input was bad, or a write failed.

	// Shells report a program that a signal has ended as 128 plus the signal's number.
	exitSignalBase = 128
	exitClosedPipe = exitSignalBase + 13 // 13 is SIGPIPE.
)

func main() {
	ctx := watchSignals()
	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)

	// If a signal such as Ctrl-C is what ended the run, the shell should know.
	signal, interrupted := context.Cause(ctx).(interruption)
	if interrupted && status == exitSignalBase+int(signal) {
		dieOf(syscall.Signal(signal))
	}
	os.Exit(status)
}

// run is the whole program, and returns its exit status. Ctrl-C ends ctx.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := newConsole(ctx, stdin, stdout, stderr)
	cmd, err := parseCommand(args)
	if err != nil {
		return reportFailure(c, err)
	}
	status, err := cmd.run(c)
	// Ctrl-C counts even if the work was finished all the same, as a save always is.
	if err := cmp.Or(err, c.out.Flush(), c.interrupted()); err != nil {
		return reportFailure(c, err)
	}
	return status
}

// run does the job that the command names. The status counts only if there is no error.
func (cmd *command) run(c *console) (status int, err error) {
	if err := cmd.prepare(c); err != nil {
		return exitFailed, err
	}
	switch cmd.mode {
	case dialogueMode:
		return exitDone, cmd.playDialogue(c)
	case startMode:
		return exitDone, cmd.playDialogueFromStart(c)
	case patternMode:
		return exitDone, cmd.playPattern(c)
	case identifyMode:
		return exitDone, identify(c, cmd.names[0], cmd.given, cmd.marks, cmd.end.lastStep)
	case findMode:
		job := search{given: cmd.given, boards: cmd.boardsToSearch, steps: cmd.end.lastStep, seed: cmd.seed}
		return exitDone, find(c, job)
	case listMode:
		return exitDone, listBuiltins(c)
	case helpMode:
		return exitDone, c.print(usage)
	case versionMode:
		return exitDone, c.print("life " + version + "\n")
	default:
		worst, err := cmd.judge(c)
		return int(worst), err
	}
}

// playDialogue is the course program: it asks the five questions, and plays the
// game that the answers describe. Without flags, that comes down to two
// functions in prompts.go, startDialogue and then playPrinted.
func (cmd *command) playDialogue(c *console) error {
	g, err := startDialogue(c, cmd.given, cmd.seed)
	if err != nil {
		return err
	}
	return cmd.showAndSave(c, g, tilesStyle)
}

// reportFailure tells the user what they need to know of err, and returns the exit status for it.
func reportFailure(c *console, err error) (status int) {
	var signal interruption
	switch {
	case err == errQuit:
		return exitDone
	case errors.As(err, &signal):
		if onTerminal(c.stdout) {
			fmt.Fprintln(c.stdout) // Otherwise the shell's prompt would follow the ^C.
		}
		return exitSignalBase + int(signal)
	case isClosedPipe(err):
		return exitClosedPipe // The reader has seen enough, as in life | head.
	default:
		c.note("%v", err)
		return exitFailed
	}
}
