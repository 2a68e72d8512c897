package main

// Redrawing a run in place on a terminal, and the keys that steer it.
//
// A board may be far larger than the screen, so the animation shows a view of
// it, which can be moved and zoomed. The view is measured in marks. A mark is
// printed as one cell would be, but stands for a square of cells, and is alive
// if any of them is.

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

// These escape codes tell a terminal what to do.
const (
	// The alternate screen keeps the user's own text safe underneath. The cursor
	// is hidden, and long lines are cut instead of wrapped.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"

	cursorHome = "\x1b[H" // moves the cursor to the top left
	eraseLine  = "\x1b[K" // erases from the cursor to the end of its line
)

const (
	keysLine = "space pause  enter step  arrows pan  [ ] zoom  f follow  + - speed  q quit"

	frameTime = time.Second / 60 // Steps that come faster than this are not all drawn.
	maxZoom   = 30               // At this zoom, a few marks cover the whole endless plane.
	maxDelay  = 24 * time.Hour   // The - key doubles the delay no further than this.
)

// canAnimate reports whether w is a terminal that understands the escape codes.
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
	keyboard *os.File // nil if standard input is not the terminal

	// release gives the keyboard back. It is nil while the terminal is not ours.
	release func()

	// Each of these three may call for a new frame between two steps.
	keys    chan rune
	signals <-chan os.Signal
	checks  <-chan time.Time

	// The keys change these.
	delay  time.Duration
	paused bool
	middle image.Point // The view is centered on this cell, as far as the edges allow.
	zoom   int         // A mark stands for 1<<zoom cells each way.

	follows bool // The view is fitted anew whenever a live cell leaves it.

	// These describe the latest frame.
	drawnAt   time.Time
	drawnStep int64
	drawnView image.Rectangle
	births    birthSteps
}

// playAnimated redraws each step over the one before, and then prints the last one to stay.
// It reports whether that was less than the whole board.
func playAnimated(c *console, g *game, end ending, look style, delay time.Duration) (isOnlyAView bool, err error) {
	if err := c.out.Flush(); err != nil {
		return false, err
	}
	const keysTypedAhead = 64
	a := &animation{
		console:   c,
		game:      g,
		printer:   newPrinter(look),
		colored:   os.Getenv("NO_COLOR") == "",
		screen:    c.stdout.(*os.File),
		keys:      make(chan rune, keysTypedAhead),
		delay:     delay,
		middle:    g.board().middle(),
		drawnStep: -1, // No step has been drawn.
	}
	if c.interactive {
		a.keyboard = c.stdin.(*os.File)
	}
	if err := a.run(end); err != nil {
		return false, err
	}
	return a.printResult()
}

// run plays the game. However that ends, the terminal is left as it was found.
func (a *animation) run(end ending) error {
	// A shell's fg sends no signal to a job that is running, so the only way to
	// notice that the terminal is ours again is to keep checking.
	ticker := time.NewTicker(time.Second / 10)
	defer ticker.Stop()
	a.checks = ticker.C

	signals, stopWatching := watchTerminal()
	defer stopWatching()
	a.signals = signals

	defer a.leave()
	return play(a.ctx, a.game, end, a.drawUnlessTooSoon, a.wait)
}

// printResult leaves the last view where it can be read, once the alternate screen is gone.
func (a *animation) printResult() (isOnlyAView bool, err error) {
	if a.game.period > 0 {
		announceStabilized(a.console, a.game)
	} else {
		a.print(summary(a.game) + "\n")
	}
	if !inForeground(a.screen) {
		return false, nil
	}
	a.follow()
	view := a.view()
	live, colorB := a.marksIn(view)
	return a.describe(view) != "", a.printer.display(a.out, live, colorB)
}

// enter takes over the terminal, if that has not been done yet.
func (a *animation) enter() {
	if a.release != nil {
		return
	}
	a.release = func() {}
	if a.keyboard != nil {
		a.release = listen(a.keyboard, a.keys)
	}
	a.screen.WriteString(enterScreen)
}

// leave gives the terminal back, if it was taken.
func (a *animation) leave() {
	if a.release == nil {
		return
	}
	a.release()
	a.release = nil
	a.screen.WriteString(leaveScreen)
}

// Between two steps.

// wait is the animation's pause. The keys act during it, however long the delay is.
func (a *animation) wait() (goOn bool, err error) {
	start := time.Now()
	for {
		select {
		case <-a.nextStepDue(start):
			return true, nil
		case <-a.ctx.Done():
			return false, a.interrupted()
		case <-a.checks:
			upToDate := a.release != nil && a.drawnStep == a.game.step
			if upToDate {
				continue
			}
		case s := <-a.signals:
			if asksToSuspend(s) {
				a.leave()
				suspend()
			}
		case key := <-a.keys:
			if isQuit(string(key)) {
				return false, nil
			}
			if a.paused && (key == '\n' || key == '\r') {
				return true, nil
			}
			a.press(key)
		}
		if err := a.draw(); err != nil {
			return false, err
		}
	}
}

// nextStepDue returns a channel that is ready when the wait that began at start
// is over. If the keys come first it returns nil, which is never ready.
func (a *animation) nextStepDue(start time.Time) <-chan time.Time {
	left := a.delay - time.Since(start)
	switch {
	case a.paused:
		return nil
	case left > 0:
		return time.After(left)
	case len(a.keys) > 0:
		return nil
	}
	now := make(chan time.Time)
	close(now) // A closed channel is ready at once, sooner than any timer.
	return now
}

// press does what a key asks for.
func (a *animation) press(key rune) {
	if slices.Contains([]rune{leftKey, rightKey, upKey, downKey, '[', ']'}, key) {
		a.follows = false
	}
	switch key {
	case ' ', '\n', '\r':
		a.paused = !a.paused
	case leftKey:
		a.panAcross(-1)
	case rightKey:
		a.panAcross(+1)
	case upKey:
		a.panDown(-1)
	case downKey:
		a.panDown(+1)
	case '[':
		showsOneMark := a.view().Size() == image.Pt(1, 1)
		if a.zoom < maxZoom && !showsOneMark {
			a.zoom++
		}
	case ']':
		a.zoom = max(0, a.zoom-1)
	case 'f', 'F':
		a.fit()
		a.follows = true
	case '+', '=': // one key, with and without Shift
		a.delay /= 2
	case '-':
		// No delay at all becomes a millisecond, and one above maxDelay stays as it is.
		doubled := 2 * min(a.delay, maxDelay/2)
		a.delay = max(a.delay, doubled, time.Millisecond)
	}
}

// Reading the keys.

// A terminal sends an arrow as an escape code. These runes stand for those codes.
const (
	upKey    = '↑'
	downKey  = '↓'
	rightKey = '→'
	leftKey  = '←'
)

// listen sends each key as it is pressed, until stop puts the terminal's modes back.
func listen(keyboard *os.File, keys chan<- rune) (stop func()) {
	restore := takeKeys(keyboard)
	stopSending := inBackground(func(stopping <-chan struct{}) { sendKeys(keyboard, keys, stopping) })
	return func() {
		stopSending()
		restore()
	}
}

// sendKeys reads the keyboard until stopping is closed. It also ends at a q,
// since whatever is typed after that is meant for the shell.
func sendKeys(keyboard *os.File, keys chan<- rune, stopping <-chan struct{}) {
	buffer := make([]byte, 64)
	var typed []byte // read, but not yet sent as keys
	for {
		// A read gives up after a tenth of a second. On a terminal that has hung
		// up it fails at once, and then this timer keeps the loop from spinning.
		soonestRetry := time.After(time.Second / 20)
		n, _ := keyboard.Read(buffer)
		typed = append(typed, buffer[:n]...)
		if n == 0 {
			typed = nil // What looked like the start of a code was the Esc key itself.
			<-soonestRetry
		}
		for {
			key, size := firstKey(typed)
			if size == 0 {
				break
			}
			typed = typed[size:]
			select {
			case keys <- key:
			case <-stopping:
			}
			if isQuit(string(key)) {
				return
			}
		}
		select {
		case <-stopping:
			return
		default:
		}
	}
}

// firstKey returns the key that typed starts with, and how many bytes it takes.
// The size is 0 if it is not all there yet. An escape code is Esc, then [ or O,
// then perhaps some numbers, and a final byte such as a letter.
func firstKey(typed []byte) (key rune, size int) {
	const escape = '\x1b'
	const openingSize = len("\x1b[")
	switch {
	case len(typed) == 0:
		return 0, 0
	case typed[0] != escape:
		return rune(typed[0]), 1
	case len(typed) < openingSize:
		return 0, 0
	case typed[1] != '[' && typed[1] != 'O':
		return escape, 1
	}
	rest := typed[openingSize:]
	final := slices.IndexFunc(rest, func(b byte) bool { return b >= '@' })
	if final < 0 {
		return 0, 0
	}
	arrows := map[byte]rune{'A': upKey, 'B': downKey, 'C': rightKey, 'D': leftKey}
	return arrows[rest[final]], openingSize + final + 1 // Any other code is the key 0, which does nothing.
}

// The view.

// view returns the marks that fit between the status line and the line of keys.
func (a *animation) view() image.Rectangle {
	const linesOfText = 2
	columns, lines := terminalSize(a.screen)
	width, height := a.printer.cellsIn(columns, lines-linesOfText)
	all := a.inMarks(a.limits())
	size := image.Point{
		X: max(1, min(width, all.Dx())),
		Y: max(1, min(height, all.Dy())),
	}
	corner := a.markOf(a.middle).Sub(size.Div(2))
	corner.X = max(all.Min.X, min(corner.X, all.Max.X-size.X))
	corner.Y = max(all.Min.Y, min(corner.Y, all.Max.Y-size.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// limits returns all the cells that there are to see.
func (a *animation) limits() image.Rectangle {
	if a.game.rule.edges == noEdges {
		return a.game.board().plane()
	}
	return a.game.board().area()
}

// markOf returns the mark that stands for a cell.
func (a *animation) markOf(cell image.Point) image.Point {
	return image.Pt(cell.X>>a.zoom, cell.Y>>a.zoom)
}

// inMarks returns the marks that stand for some cells.
func (a *animation) inMarks(cells image.Rectangle) image.Rectangle {
	first := a.markOf(cells.Min)
	last := a.markOf(cells.Max.Sub(image.Pt(1, 1)))
	return image.Rect(first.X, first.Y, last.X+1, last.Y+1)
}

// inCells turns a number of marks into one of cells, which may need more than 32 bits.
func (a *animation) inCells(marks int) int64 { return int64(marks) << a.zoom }

func middleMark(marks image.Rectangle) image.Point { return marks.Min.Add(marks.Size().Div(2)) }

// panAcross moves the view an eighth of its width: right for +1, and left for -1.
// It starts from the view's own middle, since an edge may have held the view
// back from a.middle.
func (a *animation) panAcross(direction int) {
	view := a.view()
	limits := a.limits()
	column := middleMark(view).X + direction*max(1, view.Dx()/8)
	a.middle.X = within(a.inCells(column), limits.Min.X, limits.Max.X)
}

// panDown moves the view a quarter of its height: down for +1, and up for -1.
func (a *animation) panDown(direction int) {
	view := a.view()
	limits := a.limits()
	row := middleMark(view).Y + direction*max(1, view.Dy()/4)
	a.middle.Y = within(a.inCells(row), limits.Min.Y, limits.Max.Y)
}

// within returns the number nearest to n that is at least first and less than end.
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
		a.middle = middleMark(marks).Mul(1 << a.zoom)
		if marks.In(a.view()) {
			return
		}
	}
}

// follow keeps the live cells in the view, if that has been asked for. It moves
// only when it must, since a view that moved with every step would jitter.
func (a *animation) follow() {
	if a.follows && !a.inMarks(a.game.board().bounds()).In(a.view()) {
		a.fit()
	}
}

// describe says which part of the board a view is, as in ", 1:4, at -120,36".
// It returns "" for a view of the whole board with a mark to each cell.
func (a *animation) describe(view image.Rectangle) string {
	text := ""
	if a.zoom > 0 {
		text += fmt.Sprintf(", 1:%d", 1<<a.zoom)
	}
	if view != a.inMarks(a.limits()) {
		offset := middleMark(view).Sub(a.markOf(a.game.board().middle()))
		text += fmt.Sprintf(", at %d,%d", a.inCells(offset.X), a.inCells(offset.Y))
	}
	return text
}

// From cells to marks.

// marksIn returns a view as boards of its own size, with a cell for each mark.
// The first has the marks that stand for any live cell. The second has those
// that stand for any of color B, or is nil if the rule has one color.
func (a *animation) marksIn(view image.Rectangle) (live, colorB *board) {
	live = a.shrink(a.game.board(), view)
	if a.game.rule.twoColors {
		colorB = a.shrink(a.game.colorB(), view)
	}
	return live, colorB
}

// shrink returns the marks of a view that stand for any live cell of b. It goes
// through the places in the view or the patches of b, whichever are fewer.
func (a *animation) shrink(b *board, view image.Rectangle) *board {
	marks := newBoard(view.Dx(), view.Dy())
	if a.coversFewerPlaces(view, len(b.patches)) {
		cells := image.Rectangle{Min: view.Min.Mul(1 << a.zoom), Max: view.Max.Mul(1 << a.zoom)}
		for _, at := range placesIn(cells) {
			a.shrinkPatch(marks, view, at, b.patches[at])
		}
		return marks
	}
	for at, p := range b.patches {
		a.shrinkPatch(marks, view, at, p)
	}
	return marks
}

// coversFewerPlaces reports whether a view is sure to overlap fewer places than the given number.
func (a *animation) coversFewerPlaces(view image.Rectangle, places int) bool {
	const vastZoom = 16 // From here on a single mark is a million places, and the product could overflow.
	if a.zoom >= vastZoom {
		return false
	}
	const partlyCovered = 2 // There may be one such place at each end.
	across := a.inCells(view.Dx())/patchSide + partlyCovered
	down := a.inCells(view.Dy())/patchSide + partlyCovered
	return across*down < int64(places)
}

// shrinkPatch sets the marks of a view that stand for the live cells of one patch, which may be nil.
func (a *animation) shrinkPatch(marks *board, view image.Rectangle, at place, p *patch) {
	if p == nil || !a.inMarks(at.area()).Overlaps(view) {
		return
	}
	corner := at.corner()
	side := min(1<<a.zoom, patchSide) // A mark takes this many of the patch's rows and columns.
	for y := 0; y < patchSide; y += side {
		var columns uint64
		for _, row := range p[y : y+side] {
			columns |= row
		}
		for columns != 0 {
			x := bits.TrailingZeros64(columns) &^ (side - 1) // rounds down to the mark's first column
			mark := a.markOf(corner.Add(image.Pt(x, y)))
			if mark.In(view) {
				marks.set(mark.X-view.Min.X, mark.Y-view.Min.Y, true)
			}
			columns &^= lowBits(x + side) // The mark's other columns have nothing to add.
		}
	}
}

// Drawing a frame.

// drawUnlessTooSoon leaves out the steps that come faster than a screen can show them.
func (a *animation) drawUnlessTooSoon() error {
	racing := !a.paused && a.delay < frameTime
	if racing && time.Since(a.drawnAt) < frameTime {
		return nil
	}
	return a.draw()
}

// draw overwrites the last frame in one write, without clearing it first, so
// nothing flickers. It draws nothing while the terminal belongs to another job.
func (a *animation) draw() error {
	a.drawnAt = time.Now()
	if !inForeground(a.screen) {
		return nil
	}
	a.enter()
	a.follow()
	// The cursor ends at the top, where an Enter that the terminal echoes cannot scroll the screen.
	_, err := a.screen.WriteString(cursorHome + strings.Join(a.frame(), "\r\n") + cursorHome)
	return err
}

// frame returns the text for each line of the screen: the status, the view and the keys.
func (a *animation) frame() []string {
	view := a.view()
	columns, height := terminalSize(a.screen)
	cut := func(line string) string { return line[:min(len(line), columns)] }

	lines := make([]string, height)
	lines[0] = cut(a.statusLine(view))
	copy(lines[1:], a.viewLines(view))
	if a.keyboard != nil && height > 2 {
		lines[height-1] = cut(keysLine)
	}

	// The rest of each old line must go. On a full line, though, the cursor is
	// still on the last character, and erasing would take that too.
	for y, line := range lines {
		visible := colorCode().ReplaceAllString(line, "")
		if utf8.RuneCountInString(visible) < columns {
			lines[y] += eraseLine
		}
	}
	return lines
}

func (a *animation) statusLine(view image.Rectangle) string {
	line := summary(a.game)
	if a.paused {
		line += ", paused"
	}
	line += a.describe(view)
	return fmt.Sprintf("%s, delay %v, rule %v", line, a.delay.Round(time.Microsecond), a.game.rule)
}

// viewLines returns a view as lines of text, and notes that it has been drawn.
func (a *animation) viewLines(view image.Rectangle) []string {
	live, colorB := a.marksIn(view)
	lines := a.printer.lines(live, colorB)
	if a.colored {
		colors := &frameColors{
			live:    live,
			colorB:  colorB,
			step:    a.game.step,
			births:  make(birthSteps, len(a.births)),
			earlier: a.births,
		}
		if view != a.drawnView {
			colors.earlier = nil // The marks stand for other cells now, so their ages start over.
		}
		for y, line := range lines {
			lines[y] = colors.paint(a.printer, line, y)
		}
		a.births = colors.births
	}
	a.drawnStep = a.game.step
	a.drawnView = view
	return lines
}

// Colors.

// Any terminal has these colors. Each code holds until the next one.
const (
	plainColor   = "\x1b[0m"
	greenColor   = "\x1b[32m"
	cyanColor    = "\x1b[36m"
	brightGreen  = "\x1b[92m"
	brightYellow = "\x1b[93m"
	brightBlue   = "\x1b[94m"
	brightCyan   = "\x1b[96m"
)

// birthSteps holds the step since which each live mark has been shown. Where two
// marks share a character they share an age too, which is kept under the upper one.
type birthSteps map[image.Point]int64

// A frameColors colors one frame: by Immigration's two colors if the rule has
// them, and otherwise by age.
type frameColors struct {
	live, colorB *board // the view's marks, as marksIn returns them
	step         int64

	earlier birthSteps // from the frame before
	births  birthSteps // filled in for the frame after
}

// paint adds color codes to line y of what p has printed for the marks.
func (c *frameColors) paint(p *printer, line string, y int) string {
	var painted strings.Builder
	current := plainColor
	for x, character := range []rune(line) {
		if character != ' ' { // A space looks the same in any color.
			color := c.colorOf(p.cellsAt(x, y))
			if color != current {
				painted.WriteString(color)
				current = color
			}
		}
		painted.WriteRune(character)
	}
	if current != plainColor {
		painted.WriteString(plainColor)
	}
	return painted.String()
}

// colorOf returns the color for the marks that one character stands for.
func (c *frameColors) colorOf(marks image.Rectangle) string {
	switch {
	case !anyMarkSet(c.live, marks):
		return plainColor
	case c.colorB == nil:
		return ageColor(c.recordAge(marks.Min))
	case anyMarkSet(c.colorB, marks):
		return brightYellow
	default:
		return brightCyan
	}
}

// recordAge notes that a mark is alive, and returns for how many steps it has been.
func (c *frameColors) recordAge(mark image.Point) int64 {
	born, wasAlive := c.earlier[mark]
	if !wasAlive {
		born = c.step
	}
	c.births[mark] = born
	return c.step - born
}

// anyMarkSet reports whether b has any of the given marks.
func anyMarkSet(b *board, marks image.Rectangle) bool {
	for y := marks.Min.Y; y < marks.Max.Y; y++ {
		for x := marks.Min.X; x < marks.Max.X; x++ {
			if b.alive(x, y) {
				return true
			}
		}
	}
	return false
}

// ageColor cools from green to blue as a mark grows older.
func ageColor(age int64) string {
	const youngUntil, oldFrom = 3, 10
	switch {
	case age == 0:
		return brightGreen
	case age < youngUntil:
		return greenColor
	case age < oldFrom:
		return cyanColor
	default:
		return brightBlue
	}
}
