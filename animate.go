package main

// Redrawing a run in place on a terminal, and the keys that steer it.

import (
	"fmt"
	"image"
	"io"
	"math/bits"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// The alternate screen keeps the user's own text safe underneath. The cursor
	// is hidden, and long lines are cut instead of wrapped.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
	cursorHome  = "\x1b[H"
	eraseLine   = "\x1b[K" // from the cursor on
	plainColor  = "\x1b[0m"

	keysLine = "space pause  enter step  arrows pan  [ ] zoom  f fit  + - speed  q quit"

	frameTime = time.Second / 60 // steps that come faster than this are not all drawn
	maxZoom   = 30
	maxDelay  = 24 * time.Hour // for the - key
)

func canAnimate(w io.Writer) bool {
	return canControlTerminals && onTerminal(w) && os.Getenv("TERM") != "dumb"
}

// An animation shows a game through a view that the keys move.
type animation struct {
	*console
	game    *game
	printer *printer
	colored bool

	screen   *os.File
	keyboard *os.File // or nil, if standard input is not the terminal
	keys     chan rune
	signals  <-chan os.Signal
	release  func() // gives the terminal back; nil while it is not ours
	checks   *time.Ticker

	delay  time.Duration
	paused bool
	middle image.Point // the cell in the middle of the view
	zoom   int         // a mark stands for 1<<zoom cells each way

	drawnAt   time.Time
	drawnStep int64
	drawnView image.Rectangle
	births    map[image.Point]int64 // the step since which each live mark has been where it is
}

func playAnimated(c *console, g *game, end ending, look style, delay time.Duration) error {
	if err := c.out.Flush(); err != nil {
		return err
	}
	a := &animation{
		console: c, game: g, printer: newPrinter(look), colored: os.Getenv("NO_COLOR") == "",
		screen: c.stdout.(*os.File), keys: make(chan rune, 64), delay: delay, middle: g.board().middle(), drawnStep: -1,
		checks: time.NewTicker(time.Second / 10), // since fg sends no signal to a job that is running
	}
	if c.interactive {
		a.keyboard = c.stdin.(*os.File)
	}
	signals, stop := watchTerminal()
	a.signals = signals
	err := func() error {
		defer a.checks.Stop()
		defer stop()
		defer a.leave()
		return play(c.ctx, g, end, func() error {
			if time.Since(a.drawnAt) < frameTime && a.delay < frameTime && !a.paused {
				return nil
			}
			return a.draw()
		}, a.wait)
	}()
	if err != nil {
		return err
	}

	// The alternate screen is gone, so leave the result where it can be read.
	if g.period > 0 {
		announceStabilized(c, g)
	} else {
		c.print(summary(g) + "\n")
	}
	if !inForeground(a.screen) {
		return nil
	}
	view := a.view()
	live, colorB := a.seen(view)
	err = a.printer.display(c.out, live, colorB)
	if a.describe(view) != "" {
		c.note("note: that is only a view of the board; -save keeps it all")
	}
	return err
}

// enter takes over the terminal unless it belongs to another job, and says whether it is ours.
func (a *animation) enter() bool {
	if !inForeground(a.screen) {
		return false
	} else if a.release == nil {
		a.release = func() {}
		if a.keyboard != nil {
			a.release = listen(a.keyboard, a.keys)
		}
		a.screen.WriteString(enterScreen)
	}
	return true
}

func (a *animation) leave() {
	if a.release != nil {
		a.release()
		a.screen.WriteString(leaveScreen)
		a.release = nil
	}
}

// The arrows, as keys.
const upKey, downKey, rightKey, leftKey = '↑', '↓', '→', '←'

// listen sends each key as it is pressed, until stop puts the terminal's modes back.
func listen(keyboard *os.File, keys chan<- rune) (stop func()) {
	restore := takeKeys(keyboard)
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var typed []byte
		for buffer := make([]byte, 64); ; {
			soonest := time.After(time.Second / 20) // for a terminal that fails at once, as one that has hung up does
			n, _ := keyboard.Read(buffer)           // which gives up after a tenth of a second
			if typed = append(typed, buffer[:n]...); n == 0 {
				typed = nil // so that was the Esc key itself
				<-soonest
			}
			for key, size := firstKey(typed); size > 0; key, size = firstKey(typed) {
				select {
				case keys <- key:
				case <-stopping:
				}
				if typed = typed[size:]; isQuit(string(key)) { // what is typed next is for the shell
					return
				}
			}
			select {
			case <-stopping:
				return
			default:
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
		restore()
	}
}

// firstKey returns the key that typed starts with, and how many bytes it takes, or
// 0 if it is not all there yet. Most escape codes are no key, and come back as 0.
func firstKey(typed []byte) (key rune, size int) {
	switch {
	case len(typed) == 0 || typed[0] == '\x1b' && len(typed) == 1:
		return 0, 0
	case typed[0] != '\x1b' || typed[1] != '[' && typed[1] != 'O':
		return rune(typed[0]), 1
	}
	end := 2 + slices.IndexFunc(typed[2:], func(b byte) bool { return b >= '@' })
	if end < 2 {
		return 0, 0
	} else if arrow := typed[end] - 'A'; arrow < 4 {
		key = [...]rune{upKey, downKey, rightKey, leftKey}[arrow]
	}
	return key, end + 1
}

// wait is the pause between two steps, during which the keys act.
func (a *animation) wait() (more bool, err error) {
	now := make(chan time.Time)
	close(now)
	for start := time.Now(); err == nil; {
		var due <-chan time.Time
		switch left := a.delay - time.Since(start); {
		case a.paused:
		case left > 0:
			due = time.After(left)
		case len(a.keys) == 0:
			due = now
		}
		select {
		case <-due:
			return true, nil
		case <-a.ctx.Done():
			return false, a.interrupted()
		case <-a.checks.C:
			if a.release != nil && a.drawnStep == a.game.step {
				continue
			}
		case s := <-a.signals:
			if isCtrlZ(s) {
				a.leave()
				suspend()
			}
		case key := <-a.keys:
			if isQuit(string(key)) {
				return false, nil
			} else if (key == '\n' || key == '\r') && a.paused {
				return true, nil
			}
			a.press(key)
		}
		err = a.draw()
	}
	return false, err
}

func (a *animation) press(key rune) {
	view := a.view()
	pan := func(dx, dy int) {
		// From the view's own middle, which an edge may have held back.
		from := view.Min.Add(view.Size().Div(2))
		if dx != 0 {
			a.middle.X = within(int64(from.X+dx*max(1, view.Dx()/8))<<a.zoom, a.limits().Min.X, a.limits().Max.X)
		} else {
			a.middle.Y = within(int64(from.Y+dy*max(1, view.Dy()/4))<<a.zoom, a.limits().Min.Y, a.limits().Max.Y)
		}
	}
	switch key {
	case ' ', '\n', '\r':
		a.paused = !a.paused
	case leftKey:
		pan(-1, 0)
	case rightKey:
		pan(1, 0)
	case upKey:
		pan(0, -1)
	case downKey:
		pan(0, 1)
	case '[':
		if a.zoom < maxZoom && view.Size() != image.Pt(1, 1) {
			a.zoom++
		}
	case ']':
		a.zoom = max(0, a.zoom-1)
	case 'f', 'F':
		a.fit()
	case '+', '=': // the same key, without Shift
		a.delay /= 2
	case '-':
		a.delay = max(a.delay, time.Millisecond, 2*min(a.delay, maxDelay/2))
	}
}

func within(n int64, first, end int) int {
	return int(max(int64(first), min(n, int64(end)-1)))
}

// fit picks the closest view that holds all the live cells.
func (a *animation) fit() {
	cells := a.game.board().bounds()
	if cells.Empty() {
		return
	}
	for a.zoom = 0; a.zoom < maxZoom; a.zoom++ {
		marks := a.inMarks(cells)
		middle := marks.Min.Add(marks.Size().Div(2))
		if a.middle = image.Pt(middle.X<<a.zoom, middle.Y<<a.zoom); marks.In(a.view()) {
			return
		}
	}
}

// limits is all the cells that there are to see.
func (a *animation) limits() image.Rectangle {
	if a.game.rule.edges == noEdges {
		return a.game.board().plane()
	}
	return a.game.board().area()
}

// inMarks returns the marks that stand for some cells.
func (a *animation) inMarks(cells image.Rectangle) image.Rectangle {
	return image.Rect(cells.Min.X>>a.zoom, cells.Min.Y>>a.zoom, (cells.Max.X-1)>>a.zoom+1, (cells.Max.Y-1)>>a.zoom+1)
}

// view is the marks that fit between the status line and the line of keys.
func (a *animation) view() image.Rectangle {
	columns, lines := terminalSize(a.screen)
	width, height := a.printer.style.cellsIn(columns, lines-2)
	all := a.inMarks(a.limits())
	size := image.Pt(max(1, min(width, all.Dx())), max(1, min(height, all.Dy())))
	corner := image.Pt(a.middle.X>>a.zoom, a.middle.Y>>a.zoom).Sub(size.Div(2))
	corner = image.Pt(max(all.Min.X, min(corner.X, all.Max.X-size.X)), max(all.Min.Y, min(corner.Y, all.Max.Y-size.Y)))
	return image.Rectangle{corner, corner.Add(size)}
}

// seen returns the marks in a view that stand for any live cell, and for any of color B.
func (a *animation) seen(view image.Rectangle) (live, colorB *board) {
	if a.game.rule.twoColors {
		colorB = a.shrink(a.game.colorB(), view)
	}
	return a.shrink(a.game.board(), view), colorB
}

func (a *animation) shrink(b *board, view image.Rectangle) *board {
	marks, side := newBoard(view.Dx(), view.Dy()), min(1<<a.zoom, patchSide)
	add := func(at place, p *patch) {
		corner := at.area().Min
		if p == nil || !a.inMarks(at.area()).Overlaps(view) {
			return
		}
		for y := 0; y < patchSide; y += side {
			var cells uint64
			for _, row := range p[y : y+side] {
				cells |= row
			}
			for cells != 0 {
				x := bits.TrailingZeros64(cells) &^ (side - 1)
				if mark := image.Pt((corner.X+x)>>a.zoom, (corner.Y+y)>>a.zoom); mark.In(view) {
					marks.set(mark.X-view.Min.X, mark.Y-view.Min.Y, true)
				}
				cells &^= lowBits(x + side)
			}
		}
	}
	// Go through the places in the view or the patches of the board, whichever are fewer.
	if across, down := int64(view.Dx())<<a.zoom/patchSide+2, int64(view.Dy())<<a.zoom/patchSide+2; a.zoom < 16 && across*down < int64(len(b.patches)) {
		for _, at := range placesIn(image.Rectangle{view.Min.Mul(1 << a.zoom), view.Max.Mul(1 << a.zoom)}) {
			add(at, b.patches[at])
		}
	} else {
		for at, p := range b.patches {
			add(at, p)
		}
	}
	return marks
}

// describe says which part of the board a view is, unless it is simply all of it.
func (a *animation) describe(view image.Rectangle) (text string) {
	b := a.game.board()
	if a.zoom > 0 {
		text = fmt.Sprintf(", 1:%d", 1<<a.zoom)
	}
	if view != a.inMarks(a.limits()) {
		middle := view.Min.Add(view.Size().Div(2)).Sub(image.Pt(b.middle().X>>a.zoom, b.middle().Y>>a.zoom))
		text += fmt.Sprintf(", at %d,%d", int64(middle.X)<<a.zoom, int64(middle.Y)<<a.zoom)
	}
	return text
}

// draw overwrites the last frame in one write, without clearing it first, so nothing flickers.
func (a *animation) draw() error {
	if a.drawnAt = time.Now(); !a.enter() {
		return nil
	}
	view := a.view()
	status := summary(a.game)
	if a.paused {
		status += ", paused"
	}
	columns, height := terminalSize(a.screen)
	cut := func(line string) string { return line[:min(len(line), columns)] }
	lines := make([]string, height)
	copy(lines[1:], a.rows(view))
	lines[0] = cut(fmt.Sprintf("%s%s, delay %v, rule %v", status, a.describe(view), a.delay.Round(time.Microsecond), a.game.rule))
	if a.keyboard != nil && height > 2 {
		lines[height-1] = cut(keysLine)
	}
	for y, line := range lines {
		if utf8.RuneCountInString(colorCode().ReplaceAllString(line, "")) < columns { // on a full line, erasing would take its last mark
			lines[y] += eraseLine
		}
	}
	// From the top, an Enter that the terminal echoes cannot scroll the screen.
	_, err := a.screen.WriteString(cursorHome + strings.Join(lines, "\r\n") + cursorHome)
	return err
}

// rows returns the view as lines of text, colored by age or by Immigration's colors.
func (a *animation) rows(view image.Rectangle) []string {
	live, colorB := a.seen(view)
	rows, births, step := a.printer.lines(live, colorB), map[image.Point]int64{}, a.game.step
	var rowsB []string
	if colorB != nil {
		rowsB = a.printer.lines(colorB, nil)
	}
	isLive := func(mark rune) bool { return !strings.ContainsRune(" .d", mark) }
	for y, row := range rows {
		if !a.colored {
			break
		}
		var (
			text   strings.Builder
			marksB []rune
		)
		if rowsB != nil {
			marksB = []rune(rowsB[y])
		}
		color := plainColor
		for x, mark := range []rune(row) {
			want := plainColor
			if at := image.Pt(x, y); isLive(mark) && rowsB != nil {
				want = map[bool]string{false: "\x1b[96m", true: "\x1b[93m"}[isLive(marksB[x])]
			} else if isLive(mark) {
				born, seen := a.births[at]
				if !seen || view != a.drawnView {
					born = step
				}
				births[at], want = born, ageColor(step-born)
			}
			if want != color && mark != ' ' {
				color = want
				text.WriteString(color)
			}
			text.WriteRune(mark)
		}
		if color != plainColor {
			text.WriteString(plainColor)
		}
		rows[y] = text.String()
	}
	a.births, a.drawnStep, a.drawnView = births, step, view
	return rows
}

// ageColor cools from green to blue, in colors that any terminal has.
func ageColor(age int64) string {
	switch {
	case age == 0:
		return "\x1b[92m"
	case age < 3:
		return "\x1b[32m"
	case age < 10:
		return "\x1b[36m"
	}
	return "\x1b[94m"
}
