package main

// What one run of a graded program shows: its boards, which of them came before it read some line, and why it ended.
// Nothing here starts a process, or knows the tests.

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// A gradedRun is a script, what a program did with it, and how that reads.
type gradedRun struct {
	script
	recording

	readBy  habits
	reading *reading // the likeliest, or nil if no boards were found
	doubt   error    // why the output cannot be read, or why that reading is not certain

	playsOnStderr bool // The right boards are there, and none on standard output.

	// Refusing an answer and waiting for Enter need no words. So both are
	// told from what the program had printed by the time that it read a line.
	beganBeforeLastAnswer bool
	stepsBeforeFirstEnter int
}

// habits are what earlier runs have shown of a program. All its runs are read by them.
type habits struct {
	marks marks // empty until they are settled

	// A program may count in a square or in a cross, but in the same one throughout.
	shape     shape
	shapeFrom string // the script that has settled the shape, or ""
}

// over adds the habits to what the flags say.
func (h habits) over(told instructions) instructions {
	if told.marks == (marks{}) {
		told.marks = h.marks
	}
	if h.shapeFrom != "" {
		told.given.rule.shape = h.shape
		told.given.known |= shapeTopic
	}
	return told
}

// readRun reads what a program did with a script.
func readRun(s script, recorded recording, h habits) *gradedRun {
	r := &gradedRun{script: s, recording: recorded, readBy: h}
	s.told = h.over(s.told)
	r.reading, r.doubt = s.read(r.stdout)
	if r.doubt == errLongHead && r.end == passedALimit {
		r.doubt = nil // It has printed too much, which says more.
	}
	rd := r.reading
	if rd == nil {
		// A backtrace may look like boards, but not like boards that follow the rule.
		aside, doubt := s.read(r.stderr)
		r.playsOnStderr = aside != nil && doubt == nil && aside.isRightAndChanging()
		return r
	}
	if len(badAmong(s.answers)) > 0 {
		r.beganBeforeLastAnswer = s.boardsIn(r.outputBefore(len(s.answers)-1)) > rd.printed[rd.emptyBoardsAtFirst()]
	}
	if s.testsWaiting {
		boards, _ := slices.BinarySearch(rd.printed[:rd.boardCount], s.boardsIn(r.outputBefore(len(s.answers))))
		r.stepsBeforeFirstEnter = max(0, boards-1)
	}
	return r
}

// watchedLines are the numbers of the lines, from 0, at which readRun needs to know what had been printed.
func (s script) watchedLines() []int {
	var lines []int
	if len(badAmong(s.answers)) > 0 {
		lines = append(lines, len(s.answers)-1)
	}
	if s.testsWaiting {
		lines = append(lines, len(s.answers))
	}
	return lines
}

// boardsIn counts the boards in the start of a program's output.
func (s script) boardsIn(output []byte) int {
	if bytes.Count(output, []byte("\n")) < s.asked.height {
		return 0 // That spares a right program the search.
	}
	t, err := readOutput(output, hints{given: s.told.given.over(s.asked), marks: s.told.marks, enough: s.mostSteps})
	if err != nil || t.printedBoards == nil {
		return 0
	}
	return t.count()
}

// read reads a program's output, and returns nil if that has no boards. If it
// returns both a reading and an error, the reading is only the likeliest.
func (s script) read(output []byte) (*reading, error) {
	told := s.told
	if s.answers == nil {
		return s.readWith(told, output)
	}

	told.wasAsked = true
	asLifeWould := told
	asLifeWould.script = nil
	asLifeWould.given = told.given.over(s.asked)
	rd, err := s.readWith(asLifeWould, output)
	isRight := err == nil && rd != nil && rd.isRight()
	if isRight || !s.isOwn {
		return rd, err
	}
	// In a grader's own test, the program may have lower limits than life. Given 25 and then
	// 10 for the size, it may play on 10x10. Only its own refusals can show that.
	own, ownErr := s.readWith(told, output)
	if ownErr == nil && own != nil && own.takesOtherGoodAnswers(s.asked) {
		return own, nil
	}
	return rd, err
}

// takesOtherGoodAnswers reports whether a run was played by other answers than the given, all of them good ones.
func (rd *reading) takesOtherGoodAnswers(than settings) bool {
	differs := false
	for q := range questionCount {
		if !rd.asks(q) {
			differs = true
			continue
		}
		if _, refusal := rd.played().after(q, rd.accepted(q)); refusal != nil {
			return false
		}
		differs = differs || rd.answer(q) != than.answer(q)
	}
	return differs
}

// readWith does not count text that cannot be read, if that comes after the steps that are due.
func (s script) readWith(told instructions, output []byte) (*reading, error) {
	rd, err := readUpTo(s.mostSteps, told, output)
	if err != nil && 0 < s.leastSteps && s.leastSteps < s.mostSteps {
		return readUpTo(s.leastSteps, told, output)
	}
	return rd, err
}

func readUpTo(steps int, told instructions, output []byte) (*reading, error) {
	told.enough = steps
	t, err := readOutput(output, told.hints)
	if err != nil || t.printedBoards == nil {
		return nil, err
	}
	rd, err := choose(t, told)
	if err != nil {
		choice := chooser{transcript: t, told: told}
		return choice.likeliestAnswersOn(t.likeliestRun, t.layouts[0], math.MaxInt64), err
	}
	return rd, nil
}

func readOutput(output []byte, told hints) (*transcript, error) {
	text, _ := readText(bytes.NewReader(output)) // Reading from memory cannot fail.
	return readTranscript(text, told)
}

// Facts about a run.

// isRead reports whether the run has boards, and they are read with certainty.
func (r *gradedRun) isRead() bool { return r.reading != nil && r.doubt == nil }

// showsTwoBoards does not count an empty board that is shown while setting up.
func (r *gradedRun) showsTwoBoards() bool {
	return r.reading != nil && r.reading.steps() > r.reading.emptyBoardsAtFirst()
}

// showsAStep counts a board that a claim or a final state follows, too. A program
// whose new board is its old one shows no more than that, and must get a score.
func (r *gradedRun) showsAStep() bool {
	saysItIsOver := r.reading != nil && (r.reading.claim != nil || r.reading.final() != nil)
	return r.showsTwoBoards() || saysItIsOver
}

func (r *gradedRun) showsBothMarks() bool {
	if r.reading == nil {
		return false
	}
	first := r.reading.board(r.reading.emptyBoardsAtFirst())
	return 0 < first.population() && first.population() < first.width*first.height
}

// didNothing is true of a program that has ended well without reading a line or showing a board.
func (r *gradedRun) didNothing() bool {
	return r.end == exitedNormally && r.linesRead() == 0 && r.reading == nil
}

// hasLinesLeft is false once the program has read all its input, after which it owes no more steps.
func (r *gradedRun) hasLinesLeft() bool { return r.linesRead() < r.lines }

// emptyBoardsAtFirst counts the boards before the first with a live cell. It is 0 if there is no such board.
func (rd *reading) emptyBoardsAtFirst() int {
	for i := range rd.boardCount {
		if !rd.cells.isEmpty(i) {
			return i
		}
	}
	return 0
}

// isRightAndChanging is true only of real boards that are read the right way round.
func (rd *reading) isRightAndChanging() bool {
	return rd.wrongCells == 0 && rd.steps() > 0 && !rd.cells.same(0, 1)
}

// isHeadedStep0 reports whether the program itself says that the first board is its start.
func (rd *reading) isHeadedStep0() bool { return rd.firstNumber == 0 && rd.hasNumber[0] }

// isStill reports whether the last board repeats the one before it, or the next one should.
func (rd *reading) isStill() bool {
	last := rd.lastBoard()
	repeats := rd.steps() > 0 && rd.cells.same(rd.boardCount-2, rd.boardCount-1)
	return repeats || (rd.wrongCells == 0 && following(last, rd.rule).equal(last))
}

// mayEndHere reports whether a program may stop after the last board, by any rule that explains
// the run. It may if the board has stabilized. And many end as the last cell dies, and show no empty board.
func (rd *reading) mayEndHere() bool {
	last := rd.boardCount - 1
	isOver := func(r rule) bool { return rd.hasStabilized(r, last) || rd.diesOut(r, last) }
	return rd.isStill() || isOver(rd.rule) || slices.ContainsFunc(rd.fittingRules(), isOver)
}

// mostRepeats is how often a program must show a still board again to be said to go on.
// A right one may show it a second time as a step, and a third as the final state.
const mostRepeats = 5

// goesOnAt returns the step of the first board that is shown mostRepeats more times before any claim.
func (rd *reading) goesOnAt() (step int, ok bool) {
	if rd.claim != nil {
		return rd.stillFor(mostRepeats, rd.claimAfter+1)
	}
	return rd.stillFor(mostRepeats, rd.boardCount)
}

// Why a run ended.

// describeEnd says how the program ended, and quotes what may say why.
func (r *gradedRun) describeEnd() string {
	reason := r.reason()
	switch {
	case reason == "":
		return r.how
	case r.end == crashed:
		return r.how + ": " + quotable(reason)
	}
	return fmt.Sprintf("%s, and its last words were %q", r.how, quotable(reason))
}

// reason returns the line that is likeliest to say why a program failed. On standard error that is the
// last one that names an error and is not part of a backtrace, or else the very last. If nothing is
// there, it is the last line of standard output that has a word, and so is no row of a board.
func (r recording) reason() string {
	text := failedClearing().ReplaceAllString(strings.Join(linesOf(r.lastOfStderr), "\n"), "")
	if strings.TrimSpace(text) == "" {
		return lastLine(strings.Join(keep(linesOf(r.lastOfStdout), hasWord), "\n"))
	}
	if match := lispCondition().FindStringSubmatch(text); match != nil {
		return strings.Join(strings.Fields(strings.Join(match[1:], "")), " ")
	}
	reason := lastLine(text)
	for _, line := range strings.Split(text, "\n") {
		isIndented := strings.IndexFunc(line, isBlank) == 0
		if !isIndented && containsAny(strings.ToLower(line), "error", "exception", "panic:") {
			reason = strings.TrimSpace(line)
		}
	}
	if places := pythonPlace().FindAllStringSubmatch(text, -1); places != nil {
		last := places[len(places)-1]
		reason += fmt.Sprintf(" (%s, line %s)", filepath.Base(last[1]), last[2])
	}
	return reason
}

// failedClearing matches what comes of system("cls") and its kin, which a program survives.
var failedClearing = lazy(`(?im)^(?:.*\b(?:cls|clear|pause|color|title): (?:command )?not found|TERM environment.*)$`)

var pythonPlace = lazy(`(?m)^  File "(.*)", line (\d+)`)

// lispCondition finds an error in what the two Lisps print. SBCL follows it with a backtrace, whose
// frames are not indented and are full of the word "error". CLISP breaks it into lines:
//
//	Unhandled SB-INT:INVALID-ARRAY-INDEX-ERROR in thread #<SB-THREAD:THREAD "main thread" RUNNING
//	                                                        {1001090073}>:
//	  Invalid index 77 for (SIMPLE-VECTOR 1), should be a non-negative integer below 1.
//
//	Backtrace for: ...
//
//	*** - READ: input stream
//	      #<INPUT BUFFERED FILE-STREAM CHARACTER #P"life.lisp" @1> ends within an object.
var lispCondition = lazy(`(?s:Unhandled (?:\S+:)?(\S+)\s+in thread.*?>(:.*?)\n\s*Backtrace for)` +
	`|(?m:^\*\*\* -\s*(.*(?:\n +.*)*))`)
