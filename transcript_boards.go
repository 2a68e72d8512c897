package main

// Collecting the boards of a transcript from among its other lines.
//
// Skipping a damaged board would hide a wrong step or invent one. So anything
// that looks like part of a board leaves a doubt, and only two things lift it:
// the next whole board has the right step number, or the text was cut off there.

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// A boardReader is the state of readBoards between two lines.
type boardReader struct {
	t        *transcript
	flat     bool
	trimmed  bool     // rows of stars have lost their trailing blanks
	prompts  []string // of the questions, which a second run asks again
	numbered bool     // the last board had a step number
	stepWord string   // in its heading
	label    string   // the line of text above it
	final    []byte   // a board that is the final state, unless another follows
	marks    []byte

	since // the last board

	rows     []byte // the block being read, packed
	rowCount int
	firstRow int   // its line
	badRow   error // its first row of the wrong width
	shortEnd bool  // that is its last row, and too short
	onLabel  bool  // its first row was the end of a line of text
}

// since is what has been seen since the last board.
type since struct {
	heading     *heading
	headingLine int
	lastText    string
	labels      int    // times that the last board's label has come again
	pause       string // the last line with one
	typed       string // at that pause
	closing     bool   // a claim, or words such as "final state"
	askedAgain  int    // how many of the prompts
	doubt       error
	notCutOff   bool // the run went on after the doubt
}

var errNextRun = errors.New("the next run begins")

func (t *transcript) readBoards(body passage) (err error) {
	r := &boardReader{t: t, flat: body.flat}
	t.layout, r.trimmed = chooseLayout(body, t.width, t.height)
	for _, e := range t.asked {
		if e != nil {
			r.prompts = append(r.prompts, e.prompt)
		}
	}
	if r.trimmed { // the rest of a last line without its end is unknown, not blank
		body.text, _ = cutAtLast(body.text, "\n")
	}
	body.eachLine(func(line string, number, offset int) bool {
		// What is left of the last question's line is not a row of blanks.
		if offset == 0 && strings.TrimSpace(line) == "" || r.readRow(line, number) {
			return true
		}
		if err = r.endBlock(); err == nil {
			err = r.readText(line, number)
		}
		return err == nil
	})
	if err == nil {
		err = r.endBlock()
	}
	if err != nil && err != errNextRun {
		return err
	}
	return r.finish()
}

// readRow adds line to the block if it is a row, whole or damaged.
func (r *boardReader) readRow(line string, number int) bool {
	width, l := r.t.width, r.t.layout
	marks, ok := l.cells(r.marks[:0], line)
	r.marks = marks
	if l == stars && ok {
		marks = bytes.TrimRight(marks, " ")
		if len(marks) <= width && (r.trimmed || len(line) >= width) {
			r.addRow(marks, number, nil)
			return true
		}
		marks = r.marks
	}
	switch {
	case !ok:
		if r.flat || !hasOneStray(line, l, width) {
			return false
		}
		r.addRow(nil, number, fmt.Errorf("%q is a row with a stray character", shorten(line)))
		return true
	case len(marks) == width:
	case len(marks) == 0:
		return false
	case 0 < r.rowCount && r.rowCount < r.t.height && !r.onLabel: // within a board
	case len(marks) < min(2, width-1), l.digits() && len(marks) < max(4, width/2):
		return false // debugging output
	case (l == dots || l == stars) && !r.flat && strings.Trim(line, string(marks[:1])) == "":
		return false // a ruled line
	}
	for r.flat && len(marks) > width {
		r.addRow(marks[:width], number, nil)
		marks = marks[width:]
	}
	if len(marks) == width {
		r.addRow(marks, number, nil)
	} else {
		first := r.badRow == nil
		r.addRow(nil, number, fmt.Errorf("a row of %d cells on a board %d wide", len(marks), width))
		r.shortEnd = first && len(marks) < width
	}
	return true
}

// hasOneStray is true of a line that would be a row but for one character.
func hasOneStray(line string, l layout, width int) bool {
	live, dead := l.marks()
	if l.digits() || l == stars || width < 5 {
		return false
	}
	marks := strings.Count(line, string(live)) + strings.Count(line, string(dead))
	return marks == width-1 && len(line)-strings.Count(line, " ") == width
}

func (r *boardReader) addRow(marks []byte, number int, damage error) {
	if r.rowCount == 0 {
		r.firstRow = number
	}
	if r.badRow == nil {
		r.badRow = atLine(number, damage)
	}
	r.rowCount, r.shortEnd = r.rowCount+1, false
	if r.badRow != nil || r.rowCount > r.t.height+1 {
		return
	}
	live, _ := r.t.layout.marks()
	start := len(r.rows)
	r.rows = append(r.rows, make([]byte, ceilDiv(r.t.width, 8))...)
	for x, mark := range marks {
		if mark == live {
			r.rows[start+x/8] |= 1 << (x % 8)
		}
	}
}

// endBlock takes the rows read so far as a board, or else as a doubt.
func (r *boardReader) endBlock() error {
	rows, count, damage, height := r.rows, r.rowCount, r.badRow, r.t.height
	cutOff := count <= height && (damage == nil || r.shortEnd)
	if r.onLabel && damage == nil && count != height && (count == 1 || count == height+1) {
		rows, count = rows[ceilDiv(r.t.width, 8):], count-1 // it only looked like a row
	}
	r.rows, r.rowCount, r.badRow, r.shortEnd, r.onLabel = r.rows[:0], 0, nil, false, false
	switch {
	case count == 0:
	case count == height && damage == nil:
		return r.addBoard(rows)
	case r.t.layout.digits() && r.numbered && r.heading == nil && !r.closing:
		// Between numbered steps, these are rows of a table of neighbor counts.
	case r.trimmed && damage == nil && len(bytes.Trim(rows, "\x00")) == 0 && r.heading == nil:
		// Empty lines.
	case damage != nil:
		r.suspect(damage, cutOff)
	default:
		r.suspect(atLine(r.firstRow, fmt.Errorf("a board of %d rows starts here, but the boards are %d high", count, height)), cutOff)
	}
	return nil
}

func (r *boardReader) suspect(doubt error, mayBeCutOff bool) {
	if r.secondRun() {
		return
	}
	r.notCutOff = r.notCutOff || r.doubt != nil || !mayBeCutOff
	if r.doubt == nil {
		r.doubt = doubt
	}
}

func (r *boardReader) secondRun() bool { return r.askedAgain > 0 && r.askedAgain == len(r.prompts) }

// nextStep is the number that the next board should have.
func (r *boardReader) nextStep() int {
	if r.final != nil {
		return r.t.firstStep + r.t.boards + 1
	}
	return r.t.firstStep + r.t.boards
}

// readText notes what a line that is no row says about the boards around it.
func (r *boardReader) readText(line string, number int) error {
	text := strings.TrimSpace(line)
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return nil
	}
	for r.t.boards > 0 && r.askedAgain < len(r.prompts) && strings.Contains(text, r.prompts[r.askedAgain]) {
		r.askedAgain++
	}
	h, headed := findHeading(text)
	c, claimed := findClaim(text)
	// Debugging output has its own counters, such as "iteration 55".
	headed = headed && !claimed && (!r.numbered || h.word == r.stepWord)
	paused := isPause(text)
	if headed && h.alone && h.step <= r.t.firstStep && r.t.boards > 0 &&
		(len(r.prompts) == 0 || r.secondRun() || r.t.claim != nil || isQuit(r.typed)) {
		return errNextRun
	}
	if r.askedAgain == 0 {
		r.noteMissingBoard(text, number, paused, paused || claimed || headed && h.alone)
	}
	if claimed && r.t.boards > 0 && r.t.claim == nil && !r.secondRun() {
		c.after = r.nextStep() - r.t.firstStep - 1
		r.t.claim = &c
	}
	closing := claimed || isClosing(text)
	r.closing = r.closing || closing && r.t.boards > 0
	if headed && (h.alone || r.heading == nil || !r.heading.alone) {
		r.heading, r.headingLine = &h, number
	} else if r.heading != nil && !r.heading.alone {
		r.heading = nil // a mention counts only right above its board
	}
	r.lastText = text

	// A board can start on the line of its heading, or of a pause without echo.
	label, tail := cutAtLast(line, separators)
	if marks, ok := r.t.layout.cells(nil, tail); ok && label != "" && r.t.layout != stars && (len(marks) == r.t.width || r.flat && len(marks) > r.t.width) {
		r.onLabel = r.readRow(tail, number)
		r.lastText = strings.TrimSpace(label)
	}
	if paused && !r.secondRun() {
		r.pause = text
		if r.typed = ""; !headed && !closing && !r.onLabel {
			r.typed = r.t.typedAt(text)
		}
	}
	return nil
}

// noteMissingBoard looks for signs that the run went on without a whole board.
func (r *boardReader) noteMissingBoard(text string, number int, paused, goesOn bool) {
	if text == r.label {
		r.labels++
		goesOn = true
	}
	switch {
	case r.doubt != nil:
		r.notCutOff = r.notCutOff || goesOn
	case r.heading != nil && r.heading.alone && r.heading.step >= r.nextStep() && paused:
		r.suspect(atLine(r.headingLine, fmt.Errorf("no board of %dx%d follows this heading", r.t.width, r.t.height)), false)
	case !r.numbered && r.t.boards > 0 && !r.closing && (r.labels > 1 || text == r.pause):
		r.suspect(atLine(number, errors.New("a board is missing above this line")), false)
	}
}

// typedAt returns the echo in a line with a pause.
func (t *transcript) typedAt(line string) string {
	typed, own := strings.CutPrefix(line, strings.TrimSpace(pausePrompt))
	if !own {
		var prompt string
		if prompt, typed = cutAtLast(line, separators); prompt == "" {
			return ""
		}
	}
	if !t.echoed || strings.HasSuffix(typed, ":") {
		return ""
	}
	return strings.TrimSpace(typed)
}

// addBoard takes a whole board as the next step, or as the final state.
func (r *boardReader) addBoard(rows []byte) error {
	t, h := r.t, r.heading
	if t.boards == 0 && h != nil && (h.step <= 1 || len(r.prompts) == 0 && h.step < huge/2) {
		t.firstStep = h.step
	}
	inOrder := h != nil && h.step == r.nextStep()
	switch {
	case r.secondRun() && !inOrder:
		return errNextRun
	case r.doubt != nil && (!inOrder || r.closing || t.boards == 0 && h.step > 0):
		return r.doubt
	case h != nil && !inOrder && !(r.closing && h.step == r.nextStep()-1):
		return atLine(r.headingLine, fmt.Errorf("the board of step %d comes where step %d should", h.step, r.nextStep()))
	}
	if r.final != nil {
		t.cells, t.boards, r.final = append(t.cells, r.final...), t.boards+1, nil
	}
	if t.boards > 0 {
		r.takeEnter()
	}
	// After numbered steps, the last one again is the final state in any wording.
	if !inOrder && (r.closing || r.numbered && t.boards > 1 && bytes.Equal(rows, t.packed(t.boards-1))) {
		r.final = bytes.Clone(rows)
	} else {
		t.cells, t.boards, r.numbered = append(t.cells, rows...), t.boards+1, inOrder
	}
	if inOrder {
		r.stepWord = h.word
	}
	if r.label = ""; strings.HasSuffix(r.lastText, ":") {
		r.label = r.lastText
	}
	r.since = since{}
	return nil
}

// takeEnter records the last pause as answered, with whatever was typed there.
func (r *boardReader) takeEnter() { r.t.enters = append(append(r.t.enters, r.typed...), '\n') }

func (r *boardReader) finish() error {
	t := r.t
	if r.final != nil {
		t.final = t.unpack(r.final)
		if r.heading == nil || r.secondRun() {
			return nil // whatever follows is not this run
		}
	}
	if r.notCutOff {
		return r.doubt
	}
	t.partial = r.doubt != nil
	// Something after the last pause shows that its Enter was taken.
	if r.typed != "" || t.partial || r.closing || r.pause != "" && r.heading != nil && r.heading.step == r.nextStep() {
		r.takeEnter()
	}
	return nil
}
