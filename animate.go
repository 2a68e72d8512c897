package main

// Redrawing a run in place on a terminal, for -delay.

import (
	"fmt"
	"image"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

const (
	// The alternate screen keeps the user's own text safe underneath. The cursor
	// is hidden, and long lines are cut instead of wrapped.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
	cursorHome  = "\x1b[H"
	eraseLine   = "\x1b[K" // from the cursor on
	eraseBelow  = "\x1b[J"
	plainColor  = "\x1b[0m"
)

func canAnimate(w io.Writer) bool {
	return onTerminal(w) && runtime.GOOS != "windows" && os.Getenv("TERM") != "dumb"
}

// An animation draws frames of a game. Each frame overwrites the last in one
// write, without clearing it first, so nothing flickers.
type animation struct {
	printer *printer
	rule    string
	colored bool
	ages    map[image.Point]int // for how many frames each live mark has been where it is
}

func playAnimated(c *console, g *game, end ending, look style, delay time.Duration) error {
	if err := c.out.Flush(); err != nil {
		return err
	}
	terminal := c.stdout.(*os.File)
	a := &animation{printer: newPrinter(look), rule: g.rule.String(), colored: os.Getenv("NO_COLOR") == ""}

	var drawing sync.Mutex // held while the user has the screen back, after Ctrl-Z
	terminal.WriteString(enterScreen)
	stopWatching := onSuspend(func(sleep func()) {
		drawing.Lock()
		defer drawing.Unlock()
		terminal.WriteString(leaveScreen)
		sleep()
		terminal.WriteString(enterScreen)
	})
	period, err := play(c, g, end, func() error {
		drawing.Lock()
		defer drawing.Unlock()
		columns, lines := terminalSize(terminal)
		_, err := terminal.WriteString(a.frame(g, columns, lines))
		return err
	}, waitFor(c, delay))
	stopWatching()
	terminal.WriteString(leaveScreen)
	if err != nil {
		return err
	}

	// The alternate screen is gone, so leave the result where it can be read.
	if period > 0 && g.step != end.last {
		c.print(stabilized(g, period))
	} else {
		c.print(summary(g, 0) + "\n")
	}
	columns, lines := terminalSize(terminal)
	shown := a.visible(g.board(), columns, lines-2)
	err = a.printer.display(c.out, shown, nil)
	if part := partOf(shown, g.board()); part != "" {
		c.note("note: that is the %s; -save keeps it all", part)
	}
	return err
}

// partOf says how much of b is shown, unless all of it is.
func partOf(shown, b *board) string {
	if shown.width == b.width && shown.height == b.height {
		return ""
	}
	return fmt.Sprintf("middle %dx%d of %dx%d", shown.width, shown.height, b.width, b.height)
}

// visible is the middle of b: as much as fits in the given columns and lines.
func (a *animation) visible(b *board, columns, lines int) *board {
	width, height := a.printer.style.cellsIn(columns, lines)
	width, height = max(1, min(width, b.width)), max(1, min(height, b.height))
	return b.crop(image.Rect(0, 0, width, height).Add(image.Pt(b.width/2-width/2, b.height/2-height/2)))
}

// crop copies a part of b.
func (b *board) crop(r image.Rectangle) *board {
	part := newBoard(r.Dx(), r.Dy())
	for y := range part.height {
		for x := range part.width {
			if b.alive(r.Min.X+x, r.Min.Y+y) {
				part.set(x, y, true)
			}
		}
	}
	return part
}

// frame is the status line and the board, for a terminal of the given size.
func (a *animation) frame(g *game, columns, lines int) string {
	shown := a.visible(g.board(), columns, lines-1)
	status := summary(g, 0) + ", rule " + a.rule
	if part := partOf(shown, g.board()); part != "" {
		status += ", " + part
	}
	status = status[:min(len(status), columns)]

	var frame strings.Builder
	frame.WriteString(cursorHome + status)
	ages, width := map[image.Point]int{}, len(status)
	rows := a.printer.lines(shown, nil)
	rows = rows[:min(len(rows), lines-1)]
	for y, row := range rows {
		if width < columns { // on a full line, erasing would take its last character
			frame.WriteString(eraseLine)
		}
		frame.WriteString("\r\n")
		color := plainColor
		marks := []rune(row)
		for x, mark := range marks {
			want := plainColor
			if a.colored && !strings.ContainsRune(" .d", mark) {
				at := image.Pt(x, y)
				ages[at] = a.ages[at] + 1
				want = ageColor(ages[at])
			}
			if want != color && mark != ' ' {
				color = want
				frame.WriteString(color)
			}
			frame.WriteRune(mark)
		}
		if color != plainColor {
			frame.WriteString(plainColor)
		}
		width = len(marks)
	}
	if len(rows) < lines-1 || width < columns {
		if width >= columns {
			frame.WriteString("\r\n")
		}
		frame.WriteString(eraseBelow)
	}
	a.ages = ages
	// From the top, an Enter typed by the user cannot scroll the screen.
	return frame.String() + cursorHome
}

// ageColor cools from green to blue, in colors that any terminal has.
func ageColor(age int) string {
	switch {
	case age == 1:
		return "\x1b[92m"
	case age <= 3:
		return "\x1b[32m"
	case age <= 10:
		return "\x1b[36m"
	}
	return "\x1b[94m"
}
