package main

// From another program's text to the runs that it may show. Take this transcript:
//
//	Size? 4x3
//	Stay alive? 2 3
//	Be born? 3
//	Distance? 1
//	Tiles? 20
//	Too many! Again: 3
//	Day 0
//	|       |
//	|* * *  |
//	|       |
//	Press enter: Day 1
//	|  *    |
//	|  *    |
//	|  *    |
//	Press enter: Day 2
//	|       |
//	|* * *  |
//	|       |
//	The board is stable.
//
// It goes through five stages, each of which returns a value. The order has one exception: boards are
// easier to find if their size is known, so stage 2 takes a first look at the answers.
//
// 1. screensOf, in transcript_screens.go, returns the text as a terminal would show it. This one stays as it is.
//
// 2. findBoards, in transcript_boards.go, goes by shape alone. With transcript_templates.go, it sees "*"
// and " " take each other's place, and nine lines that fit the template "|_______|". They make three boards
// of 7x3 slots. The layout that gives 4x3 cells takes every other slot.
//
// 3. readTextsBetween, in transcript_lines.go, returns the four texts above, between and below those
// boards. It notes that "Press enter:" is a pause, that the number after "Day" counts the boards, and
// that the last line is a claim.
//
// 4. readAnswers, in transcript_answers.go, cuts the first text into prompts and answers. Its likeliest
// answer set is 4x3, 2 3, 3, 1 and 3 tiles, with the 20 refused.
//
// 5. runReader.runs, in transcript_runs.go, returns one run: the three boards are steps 0 to 2, and
// the claim follows the last.
//
// No stage plays the game. Where the text can be taken in several ways they return them all, and check.go
// holds each against the rule. A false verdict is the worst outcome, so whatever might be a board that
// was not understood ends the reading with an error, which becomes "not judged". The reader takes no
// new layouts: a false verdict is mended by asking for more evidence.
//
// "The course" is the dialogue of prompts.go, with its five questions: size, survive counts, birth counts,
// distance and tiles, which are the live cells of the start. "Our own" is what this program prints. And:
//
//	mark        one of the two characters that stand for a live cell and a dead one
//	template    what all rows have in common, once their marks are masked
//	slot        a place in the template that holds a mark. It may be a cell, a gap or a margin
//	layout      which slots are cells
//	stray row   a line that resembles a row, but is in no board
//	usual line  one that stands between most boards, with other numbers perhaps
//	claim       words that say that the board has stabilized
//	answer set  one way that the five questions may have been answered
//	run         one way to tell which boards are steps
//	reading     a layout, an answer set and a run together: all that a verdict needs
//	doubt       why the text does not favor a layout, an answer set or a run. One with a
//	            doubt can turn "wrong" into "not judged", and never into "ok"
//
// The comments write a transcript on one line, with [0] for the rows of step 0, and [1] for step 1.

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
)

const maxTranscriptBytes = 256 << 20

// hints is what the grader says about a transcript.
type hints struct {
	given  settings
	script []string // the lines that were piped in, or nil if they are not known
	marks  marks
	enough int // Nothing after this many steps is read, unless it is 0.
}

// A transcript is the ways to read the first run in a text. Any layout goes with
// any answer set and any run. If the text has no boards, there are none of each.
type transcript struct {
	*printedBoards
	answerSets []answerSet // the likeliest first
	runs       []shownRun  // the one with the most boards first

	likeliestRun shownRun
	lastLine     string // It may show a crash. It is empty if the text ends in a row or a pause.
}

// readTranscript goes through the five stages.
func readTranscript(text string, told hints) (*transcript, error) {
	if isBinary(text) {
		return nil, errors.New("it is not text")
	}
	screens := screensOf(text)
	p, err := findSizedBoards(screens, told)
	if err != nil {
		return nil, err
	}
	if len(screens[0]) > maxHead && (p == nil || p.isThin() || p.places[0].start > maxHead) {
		return nil, errLongHead
	}
	if err := checkBoards(p, screens[0], colorCode().MatchString(text)); err != nil {
		return nil, err
	}
	t := &transcript{printedBoards: p, lastLine: lastLine(screens[0])}
	if p == nil {
		return t, nil
	}

	texts := readTextsBetween(p)
	sets, err := readAnswers(linesOfQuestions(texts[0]), told.given, told.script)
	if err != nil {
		return nil, err
	}
	t.answerSets = fitting(sets, p)
	if len(t.answerSets) == 0 {
		return nil, errOtherSize(p, sets[0].size())
	}

	r := runReader{printedBoards: p, texts: texts, answers: t.answerSets[0], enough: told.enough}
	t.runs, t.likeliestRun, err = r.runs()
	if err != nil {
		return nil, p.withAdvice(err)
	}
	tail := texts[p.count()]
	endsInARow := len(tail) == 0 || tail[len(tail)-1].strayRows > 0
	if endsInARow || isPause(t.lastLine) {
		t.lastLine = ""
	}
	return t, nil
}

var errLongHead = fmt.Errorf("no board was found within the limit of %d MiB for the text above the first", maxHead>>20)

// isBinary reports whether a text starts with more kinds of control characters than any program
// prints. Searching a megabyte of random bytes for boards would take seconds, and find none.
func isBinary(text string) bool {
	const sampleSize, mostKinds = 4 << 10, 16
	sample := text[:min(len(text), sampleSize)]
	kinds := 0
	for c := range byte(' ') {
		if strings.IndexByte(sample, c) >= 0 {
			kinds++
		}
	}
	return kinds > mostKinds
}

// findSizedBoards finds the boards with the help of their size, if the flags or the answers give
// it. Boards back to back, or with a margin of blanks, cannot be found without. It returns nil if there are none.
func findSizedBoards(screens []string, told hints) (*printedBoards, error) {
	ofAnySize := sync.OnceValue(func() *printedBoards { return findBoards(screens, image.Point{}, told.marks) })
	sets := []answerSet{{settings: told.given}}
	if !told.given.knows(sizeTopic) {
		// The answers are in the text above the boards, yet it may take their size to find the boards.
		// So this first look takes the text up to "Step 0", or else up to boards of any size.
		head := screens[0][:min(len(screens[0]), maxHead)]
		if end, ok := firstHeading(head); ok {
			head = head[:end]
		} else if p := ofAnySize(); p != nil && !p.isThin() {
			head = p.screen[:p.places[0].start]
		}
		sets, _ = readAnswers(wordedLines(head), told.given, told.script)
	}

	// After "Size: 30  Size: 8", either may be the one that was accepted.
	var tried []image.Point
	var loneBoard *printedBoards
	for _, set := range sets {
		if !set.knows(sizeTopic) || slices.Contains(tried, set.size()) {
			continue // A search is slow, so none is made twice.
		}
		tried = append(tried, set.size())
		p := findBoards(screens, set.size(), told.marks)
		if p != nil && p.count() >= 2 {
			return p, nil
		}
		loneBoard = cmp.Or(loneBoard, p)
	}

	// A program with questions of its own may mean anything by a size: "Cell size: 4" is in pixels.
	sizeIsSure := len(tried) > 0 && (told.given.knows(sizeTopic) || sets[0].asksTheRule())
	if !sizeIsSure {
		return ofAnySize(), nil
	}
	if p := ofAnySize(); loneBoard == nil && p.isConvincing() {
		return nil, errOtherSize(p, tried[0])
	}
	return loneBoard, nil // It is the start of a program that crashed, or nil.
}

func errOtherSize(p *printedBoards, size image.Point) error {
	return fmt.Errorf("its boards seem to be %dx%d, and not %dx%d", p.size().X, p.size().Y, size.X, size.Y)
}

// fitting returns the answer sets that go with the boards.
func fitting(sets []answerSet, p *printedBoards) []answerSet {
	if !sets[0].asksTheRule() && !p.sized { // Its question about a size meant something else, then.
		own := sets[0]
		own.known &^= sizeTopic
		own.tries[askSize] = nil
		return []answerSet{own}
	}
	return credible(sets, p.size())
}

func wordedLines(text string) []string {
	var worded []string
	for lines := scanLines(text); lines.next(); {
		if strings.ContainsFunc(lines.line, isWordy) {
			worded = append(worded, strings.TrimSpace(lines.line))
		}
	}
	return worded
}

// linesOfQuestions leaves out the usual lines above the first board. In "Size: 10x10 | Generation: 1"
// the numbers are no answers. But a program may repeat "Survive: 2 3" at each step, in the very words
// that asked for it, and a bare answer on a line of its own looks like any other number.
func linesOfQuestions(head textBetween) []string {
	var lines []string
	for _, line := range head {
		named := questionNamedBy(line.text)
		isOfTheRule := named.isList() || named == askDistance
		if !line.isUsual || isAnswer(line.text) || isOfTheRule {
			lines = append(lines, line.text)
		}
	}
	return lines
}

// checkBoards refuses a text whose real boards may not be the ones that were found, if any were.
func checkBoards(p *printedBoards, screen string, hasColors bool) error {
	const fewestRows, tallestLoneBoard = 4, 30
	errUnreadable := errors.New("it has grids that cannot be read as boards of one size in two marks")
	if p == nil {
		// Boards in three marks or in words are not "no boards", which -grade would hold against a program.
		if gridRows(screen) >= fewestRows {
			return errUnreadable
		}
		return nil
	}
	size := p.size()
	ownRows := p.count() * p.grids.height
	isTall := size.Y > size.X || size.Y > tallestLoneBoard
	switch {
	case p.count() == 1 && !p.sized && isTall:
		return fmt.Errorf("it has one grid of %dx%d; if that is several boards back to back, pass -size",
			size.X, size.Y)
	case p.isThin() && size.X > longestLoneRow:
		return fmt.Errorf("it has lines of %d marks; if each is a whole board or more, pass -size", size.X)
	case p.changes():
		// Only boards change, so the two cases below do not apply.
	case hasColors && p.count() > 1 && !p.showsBothMarks():
		// A red ■ and a gray ■ are one mark here, and the boards would seem never to change.
		return errors.New("its cells are all alike but for their colors, which cannot be read")
	case gridRows(screen) >= 2*ownRows+fewestRows:
		// What was found never changes, and most rows are elsewhere. It is a banner or a frame, and
		// would be judged ok as a still life.
		return p.withAdvice(errUnreadable)
	}
	if p.touchesDamagedRows() {
		return p.withAdvice(errors.New("its boards have rows of other lengths or marks at their top or bottom"))
	}
	return nil
}

var errTrimmed = errors.New("its rows seem to have lost the blanks at their ends; pass -size")

// withAdvice puts a better reason in the place of err, if -size would settle it.
func (p *printedBoards) withAdvice(err error) error {
	if p.isTrimmed {
		return errTrimmed
	}
	return err
}
