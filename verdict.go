package main

// The words of a verdict, written so that a grader can paste them to the student.

import (
	"fmt"
	"image"
	"strconv"
	"strings"
)

const judgedRight, judgedWrong, notJudged exitStatus = 0, 1, 2

type verdict struct {
	status exitStatus
	line   string
	detail []string
}

func (v *verdict) say(format string, args ...any) {
	v.detail = append(v.detail, fmt.Sprintf(format, args...))
}

func place(step int, at image.Point) string {
	return fmt.Sprintf("step %d, row %d, column %d", step, at.Y+1, at.X+1)
}

func state(alive bool) string {
	if alive {
		return "alive"
	}
	return "dead"
}

// ending says how the run ended.
func (t *transcript) ending(right bool) string {
	last := t.firstStep + t.boards - 1
	switch {
	case t.claim != nil && right:
		return "The run stabilized."
	case t.claim != nil:
		return "The run says that it stabilized."
	case t.shows(t.board(t.boards-1), t.boards-1):
		return "The run stabilized, but was cut off or ended without saying so."
	case t.partial:
		return fmt.Sprintf("The run was cut off in the board after step %d.", last)
	}
	return fmt.Sprintf("The run was cut off after step %d.", last)
}

func (v *verdict) explainCell(r rule, before *board, at image.Point, step int) {
	alive, neighbors := before.alive(at.X, at.Y), r.neighbors(before, at.X, at.Y)
	plural := "s"
	if neighbors == 1 {
		plural = ""
	}
	v.say("In step %d this cell is %s and has %d live neighbor%s.", step-1, state(alive), neighbors, plural)
	says, list := "A dead cell becomes alive", r.birth
	if alive {
		says, list = "A live cell stays alive", r.survive
	}
	v.say("%s only with a count in the list (%s), so in step %d it should be %s.",
		says, shorten(list.spelled()), step, state(r.next(alive, neighbors)))
}

// explainEnding shows what the last board turns into, beside what the run ends with.
func (v *verdict) explainEnding(t *transcript) {
	i := t.boards - 1
	if t.claim != nil && !t.hasStabilized(t.rule, t.claim.after) {
		last := t.board(min(i, t.claim.after))
		next := following(last, t.rule)
		v.say("One more step was due, and would have changed the last board:")
		v.compare(next, last, firstDifference(next, last))
	} else if last := t.board(i); t.final != nil && !t.final.equal(last) {
		v.compare(last, t.final, firstDifference(last, t.final))
	}
}

// compare draws two boards side by side, or a window of them around one cell.
func (v *verdict) compare(expected, found *board, around image.Point) {
	const side = 20
	size := image.Pt(min(side, found.width), min(side, found.height))
	left := max(0, min(around.X-side/2, found.width-size.X))
	top := max(0, min(around.Y-side/2, found.height-size.Y))
	row := func(b *board, y int) string {
		var text []byte
		for x, marked := left, false; x <= left+size.X; x++ {
			inside := x < left+size.X
			gap := byte(' ')
			if differs := inside && expected.alive(x, y) != found.alive(x, y); differs && !marked {
				gap, marked = '[', true
			} else if !differs && marked {
				gap, marked = ']', false
			}
			if text = append(text, gap); inside && b.alive(x, y) {
				text = append(text, 'A')
			} else if inside {
				text = append(text, 'd')
			}
		}
		return string(text)
	}
	labelWidth, boardWidth := max(len("row"), len(strconv.Itoa(top+size.Y))), max(len(" expected"), 2*size.X+1)
	v.say("Columns %d to %d, with the differences in [brackets]:", left+1, left+size.X)
	line := func(label, a, b string) {
		v.say("%s", strings.TrimRight(fmt.Sprintf("%*s %-*s  %s", labelWidth, label, boardWidth, a, b), " "))
	}
	line("row", " expected", " found")
	for y := top; y < top+size.Y; y++ {
		line(strconv.Itoa(y+1), row(expected, y), row(found, y))
	}
}
