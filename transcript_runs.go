package main

// The last stage of reading a transcript: which of the printed boards are steps.
//
// Not every board is one. A program may print an empty board while it is set up, a board twice, a
// final state, or a second run. To take such a board for a step would make a right program wrong.
// And a damaged board is no board at all to the earlier stages: to pass over it would join two
// boards that are two steps apart. transcript.go explains the words, and the notation [0] [1].

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A shownRun is one way to tell which of the printed boards are steps.
type shownRun struct {
	printed     []int  // which of the printed boards are its steps, and then any final state
	boardCount  int    // how many of those are steps, the first board included
	firstNumber int    // the number of the first
	hasNumber   []bool // for each step, whether a heading gives its number

	claim      *claim // the first that counts
	claimAfter int    // the board of the run that it follows
	oddPlaces  []oddPlace

	enters      []byte // a line for each Enter that was taken, for -replay
	partial     bool   // The text ends within a board.
	moreFollows bool   // The text goes on with another run.
	isCutShort  bool   // As for a sequence. Nothing is known then of how the run ends.

	doubt error
}

func (r shownRun) numbersEveryStep() bool { return !slices.Contains(r.hasNumber, false) }

// An oddPlace is where a program says something unusual between two boards:
//
//	Next: [0]  Next: [1]  You added a cell.  Next: [1 and a cell]
//
// That means nothing if the board below is right. If it is the first wrong one, the judge does not blame the rule.
type oddPlace struct {
	board    int  // the board of the run that is below it
	restarts bool // A new run is likely: it has words from above the first board, or follows a claim.
	doubt    error
}

// before returns the run as far as one of its odd places.
func (r shownRun) before(odd oddPlace) shownRun {
	r.printed = r.printed[:odd.board]
	r.hasNumber = r.hasNumber[:min(odd.board, len(r.hasNumber))]
	r.boardCount = odd.board
	r.oddPlaces = nil
	r.partial = false
	r.moreFollows = true
	if r.claimAfter >= odd.board {
		r.claim = nil
	}
	return r
}

// withoutFirst returns the run from its second board on.
func (r shownRun) withoutFirst() shownRun {
	r.printed = r.printed[1:]
	r.hasNumber = r.hasNumber[1:]
	r.boardCount--
	r.firstNumber++
	r.claimAfter = max(0, r.claimAfter-1)
	return r
}

// A runReader has what the earlier stages have found.
type runReader struct {
	*printedBoards
	texts   []textBetween // Text i is above board i, and the last is below them all.
	answers answerSet     // the likeliest
	enough  int           // as in hints
}

// runs returns up to three runs, and the likeliest, which is the shortest without a doubt:
//
//	[empty] [0] [0] [1]   every board is a step
//	        [0] [0] [1]   without those of setting up
//	            [0] [1]   and without those that are shown twice
//
// All are returned, since an empty board or a repeated one may be a true step too.
func (r runReader) runs() (all []shownRun, likeliest shownRun, err error) {
	seq, err := r.firstSequence()
	if err != nil {
		return nil, shownRun{}, err
	}
	// Lone rows such as "0 0 1 1 0" are more often a list of counts than a world, unless they are numbered as steps.
	if r.isThin() && !seq.isNumbered() && r.count() > 1 {
		return nil, shownRun{}, errors.New("only single rows or columns were found, and not boards")
	}
	partial, err := r.checkEnd(seq)
	if err != nil {
		return nil, shownRun{}, err
	}
	add := func(seq sequence, doubt error) {
		found := r.runOf(seq, partial)
		found.doubt = doubt
		// Of [0] [0], one board would be left, and one board is always right.
		if len(all) > 0 && len(found.printed) < 2 {
			found.doubt = errors.New("fewer than two boards, apart from those that may be from setting up")
		}
		all = append(all, found)
		if found.doubt == nil {
			likeliest = found
		}
	}
	add(seq, nil)
	if setUp, ok := r.withoutSettingUp(seq); ok {
		seq = setUp
		add(seq, nil)
	}
	if once, explained := r.withoutRepeats(seq); len(once.steps) < len(seq.steps) {
		var doubt error
		if !explained { // A program that forgets every other step prints the same.
			doubt = errors.New("it shows some boards twice, and is right only if those are no steps")
		}
		add(once, doubt)
	}
	return all, likeliest, nil
}

// errorAt adds the number of the line, as it is in the file, to an error at some offset of the screen.
func (r runReader) errorAt(offset int, err error) error {
	above := r.screen[:offset]
	return atLine(1+strings.Count(above, "\n")-strings.Count(above, addedBreak), err)
}

// Headings.

// A heading is the number that a program gives to a board. transcript_lines.go has found which lines have one.
type heading struct {
	step, offset int
	given        bool
}

// findHeadings returns the heading of each board.
func (r runReader) findHeadings() []heading {
	headings := make([]heading, len(r.texts))
	for i, between := range r.texts {
		line, ok := between.heading()
		headings[i] = heading{step: line.step, offset: line.offset, given: ok}
	}
	// Instructions may count steps of their own, and then step 1 would seem to come out of order:
	//
	//	Step 1: choose a size.  Step 2: press Enter.  [0]  Step 1: [1]
	if first := headings[0]; first.step > 1 && headings[1].step != first.step+1 {
		headings[0] = heading{}
	}
	if r.headingsAreBelow(headings) {
		return headings[1:]
	}
	return headings[:r.count()]
}

// headingsAreBelow takes a heading for each text, and reports whether they belong to the boards above them:
//
//	[0] Generation 0  [1] Generation 1  [2] Generation 2
//
// The signs are that none stands above the first board, and that the count goes on below the last.
// Taken for the boards below them, they would put the wrong step into a verdict.
func (r runReader) headingsAreBelow(headings []heading) bool {
	first := slices.IndexFunc(headings, func(h heading) bool { return h.given })
	last := len(headings) - 1
	if first <= 0 || first == last || headings[last].step != headings[first].step+last-first {
		return false
	}
	// A transcript that is cut off below a heading has the same signs:
	//
	//	[0]  Press enter  Step 1  [1]  Press enter  Step 2
	//
	// But then a colon leads to the board, or the pause comes before the heading. Where the
	// first number is 0, the pause proves nothing, as no board before [0] could be meant.
	between := r.texts[first]
	at := slices.IndexFunc(between, func(line lineBetween) bool { return line.hasStep })
	if strings.HasSuffix(between[at].text, ":") {
		return false
	}
	isBelowThePause := between[:at+1].has(func(line lineBetween) bool { return line.isPause })
	return headings[first].step < first || !isBelowThePause
}

// The first run, board by board.

// A sequence is the boards of the first run, before any is taken for setting up or for a repeat.
type sequence struct {
	steps       []int // which of the printed boards
	final       []int // the final state, if there is one
	firstNumber int
	headings    []heading // for each printed board
	end         int       // the first printed board after it, so far
	restarts    bool      // Another run begins there.

	isCutShort bool // It has as many steps as were wanted, and the text after them is not read.
}

func (seq sequence) isNumbered() bool {
	return slices.ContainsFunc(seq.steps, func(i int) bool { return seq.headings[i].given })
}

// nextStep is the number that is due.
func (seq sequence) nextStep() int { return seq.firstNumber + len(seq.steps) }

// firstSequence takes each board as the next step, until the boards end or another run begins.
func (r runReader) firstSequence() (sequence, error) {
	seq := sequence{headings: r.findHeadings()}
	var start int
	start, seq.firstNumber = r.findStart(seq.headings)

	steadyStrays := r.straysAtEveryStep()
	for seq.end = start; seq.end < r.count() && !seq.isCutShort; seq.end++ {
		i := seq.end
		h := seq.headings[i]
		inOrder := h.step == seq.nextStep() // Without a heading, only a step 0 is.
		if i > start && !inOrder && r.startsOver(seq, i) {
			seq.restarts = true
			break
		}
		// Two numbers in order show that no board is missing between them, even if a table of counts does.
		noneIsMissing := inOrder && i > start && seq.headings[i-1].given
		if err := r.checkStrays(i, steadyStrays); err != nil && !noneIsMissing {
			return sequence{}, err
		}
		hasLastNumberAgain := h.given && h.step == seq.nextStep()-1
		switch {
		case i > start && r.isFinalState(seq, i):
			seq.final = []int{i}
		case hasLastNumberAgain && r.grids.same(i, i-1):
			// Step 1: [1]  Step 1: [1]. The board was only drawn again.
		case hasLastNumberAgain && len(seq.steps) == 1 && !r.answers.asksTheRule():
			// Step 0: [one cell]  Step 0: [two cells]. The user is still drawing the start, as the course's never does.
			seq.steps[0] = i
		case h.given && !inOrder:
			// Step 0: [0]  Step 2: [2]. A board or a number is amiss, and nothing says which.
			err := fmt.Errorf("the board of step %d comes where step %d should", h.step, seq.nextStep())
			return sequence{}, r.errorAt(h.offset, err)
		default:
			seq.steps = append(seq.steps, i)
			seq.isCutShort = r.enough > 0 && len(seq.steps) > r.enough
		}
	}
	return seq, nil
}

// findStart returns the first printed board that may be a step, and its number. It counts back from the first heading:
//
//	[a]  Step 1: [b]             [a] is step 0
//	[a]  [b]  Step 0: [c]        [a] and [b] would come before step 0, so they were shown while setting up
func (r runReader) findStart(headings []heading) (start, step int) {
	first := slices.IndexFunc(headings, func(h heading) bool { return h.given })
	if first < 0 {
		return 0, 0
	}
	step = headings[first].step - first
	if step < 0 {
		return -step, 0
	}
	if step > r.latestStart(first == 0) {
		return 0, 0 // The heading is then out of order, and firstSequence will say so.
	}
	return 0, step
}

// latestStart is the highest number that the first board may have. The course's tiles are judged
// on step 0, so there a later start would let a program off that check.
func (r runReader) latestStart(isNumbered bool) int {
	isCourse := r.answers.asksTheRule()
	switch {
	case isNumbered && !isCourse:
		return huge / 2 // It may be from the middle of a game.
	case isNumbered || !isCourse:
		return 1 // The program hides its start, or counts from 1.
	}
	return 0
}

// startsOver reports whether a second run begins above board i, whose start would be a wrong step of the first.
func (r runReader) startsOver(seq sequence, i int) bool {
	if seq.final != nil || r.asksAgainIn(r.texts[i]) {
		return true
	}
	if !seq.headings[i].given || seq.headings[i].step > seq.firstNumber {
		return false
	}
	// The count begins again: Step 0: [0]  Step 1: [1]  Step 0: [a]. But a program of the course's would
	// have asked its questions first. There the number may be a slip, unless the run was plainly over.
	hasEnded := r.texts[i].closes() || isQuit(r.typedIn(r.texts[i]))
	return len(seq.steps) > 1 && (hasEnded || !r.answers.asksTheRule())
}

// isAskedIn reports whether a line has the program's prompt for q.
func (set answerSet) isAskedIn(line lineBetween, q question) bool {
	return set.prompts[q] != "" && strings.Contains(line.text, set.prompts[q])
}

// asksAgainIn reports whether a text has the course's questions.
// It takes two, as one short prompt may turn up by chance.
func (r runReader) asksAgainIn(between textBetween) bool {
	shows := func(q question) bool {
		return between.has(func(line lineBetween) bool { return r.answers.isAskedIn(line, q) })
	}
	return shows(askSurvive) && shows(askDistance)
}

// isFinalState reports whether board i is a last look at the board, and no step. An oscillator's
// or an unfinished game's would be a wrong one. It must end the run and have no new number, and then:
//
//	Step 2: [2]  Final state: [any]             is announced, and will be judged as a final state
//	Step 2: [2]  [2]                            is the last step again, without its number
//	Next: [2]    Thanks for playing: [2]        or under new words
func (r runReader) isFinalState(seq sequence, i int) bool {
	between := r.texts[i]
	h := seq.headings[i]
	if h.given && h.step != seq.nextStep()-1 {
		return false
	}
	next := i + 1
	countsAnew := next < r.count() && seq.headings[next].given && seq.headings[next].step <= seq.firstNumber
	endsRun := next == r.count() || r.asksAgainIn(r.texts[next]) || countsAnew
	if !endsRun {
		return false
	}
	lacksItsNumber := seq.headings[i-1].given && !h.given
	// After the very first board all words are new, and [0] [0] may be a program that never steps.
	inAnotherWay := len(seq.steps) > 1 && (lacksItsNumber || between.has(lineBetween.isNew))
	return between.closes() || (r.grids.same(i, i-1) && inAnotherWay)
}

// Boards that are damaged or missing.

// innerTexts returns the first texts that have a board on each side.
func (r runReader) innerTexts() []textBetween { return r.texts[1:min(r.count(), learnedFrom)] }

// straysAtEveryStep is how many stray rows stand between any two boards, as a table of neighbor counts or
// a line of column numbers does. Those are no damaged board. One text alone cannot show what is usual.
func (r runReader) straysAtEveryStep() int {
	if len(r.innerTexts()) < 2 {
		return 0
	}
	fewest := maxSide
	for _, between := range r.innerTexts() {
		rows, _ := between.strays()
		fewest = min(fewest, rows)
	}
	return fewest
}

// usualPauses is how many pauses stand between most boards. Twice as many mean that a board is missing.
func (r runReader) usualPauses() int {
	times := map[int]int{}
	for _, between := range r.innerTexts() {
		times[between.pauses()]++
	}
	return commonestOr(0, times)
}

// checkStrays returns an error if text i has half a board's rows, or more. That is likely a board with a
// short row or a third mark, and the boards on its two sides are then not one step apart.
func (r runReader) checkStrays(i, usual int) error {
	between := r.texts[i]
	rows, offset := between.strays()
	if i == 0 { // A banner resembles rows too, so above the first board only those count that fit the template.
		rows = 0
		for _, line := range between {
			rows += line.wholeRows
		}
	}
	if 2*(rows-usual) < r.grids.height {
		return nil
	}
	return r.errStrays(offset)
}

func (r runReader) errStrays(offset int) error {
	marks := string(r.live) + string(r.dead)
	err := fmt.Errorf("these rows do not make a board of %dx%d in the marks %q", r.size().X, r.size().Y, marks)
	return r.errorAt(offset, err)
}

// lastText returns what the run prints after its last board. It stops where another run begins,
// whose boards may have another size and so were not found: at its first question, or its first number.
func (r runReader) lastText(seq sequence) (own textBetween, moreFollows bool) {
	if seq.isCutShort {
		return nil, false
	}
	between := r.texts[seq.end]
	for i, line := range between {
		// A prompt may be as short as ">", in which "Press enter >" ends too.
		asksFirst := r.answers.asksTheRule() && r.answers.isAskedIn(line, askSize) && !line.isPause
		// In a run of one board, "Generation 0" below it is its own heading.
		countsAnew := line.hasStep && line.step <= seq.firstNumber && len(seq.steps) > 1
		if asksFirst || countsAnew {
			return between[:i], true
		}
	}
	return between, seq.restarts
}

var errMissingBoard = errors.New("a board is missing above this line")

// checkEnd tells a transcript that the grader has cut off, which is judged as far as it
// is whole, from one whose last board is damaged or missing, which must not be called ok:
//
//	Step 3: [half of it]                    cut off: partial is true
//	Step 3: [a row short]  Press enter      damaged
//	Step 3:  Press enter                    missing
//	[2]  Press enter  Press enter           missing
func (r runReader) checkEnd(seq sequence) (partial bool, err error) {
	if seq.final != nil {
		return false, nil
	}
	between, _ := r.lastText(seq)
	between = withoutForeignRows(between)
	nextHeading := slices.IndexFunc(between, func(line lineBetween) bool { return line.step >= seq.nextStep() })
	lastHeading := seq.headings[seq.end-1]
	headsItsBoards := lastHeading.given && lastHeading.offset < r.places[seq.end-1].start
	if headsItsBoards && nextHeading < 0 && !between.closes() {
		return false, nil // No new board has begun, so any rows are a table about the last step.
	}

	rows, offset := between.strays()
	rows -= r.straysAtEveryStep()
	isCutOff := r.endsInPartOfABoard(between, rows)
	switch {
	case 2*rows >= r.grids.height && !isCutOff:
		return false, r.errStrays(offset)
	case nextHeading >= 0 && between[nextHeading+1:].pauses() > 0:
		return false, r.errorAt(between[nextHeading].offset, errors.New("no board follows this heading"))
	case !headsItsBoards && r.usualPauses() > 0 && between.pauses() == 2*r.usualPauses():
		return false, r.errorAt(between[len(between)-1].offset, errMissingBoard)
	}
	return rows > 0 && isCutOff, nil
}

// withoutForeignRows is for the text below the last board. After new words, such as a crash or the title
// of another run, much may resemble a row. From there on it keeps only the rows that fit the template.
func withoutForeignRows(between textBetween) textBetween {
	isForeign := func(line lineBetween) bool { return line.isNew() && !line.closes() }
	first := slices.IndexFunc(between, isForeign)
	if first < 0 {
		return between
	}
	lacksWholeRows := func(line lineBetween) bool { return line.wholeRows == 0 }
	return slices.Concat(between[:first], slices.DeleteFunc(slices.Clone(between[first:]), lacksWholeRows))
}

// endsInPartOfABoard reports whether so many stray rows can come of a cut. They must stand together,
// as only the last row can be damaged then, be no more than a board, and have no pause or heading below.
func (r runReader) endsInPartOfABoard(between textBetween, rows int) bool {
	last := len(between) - 1
	for last >= 0 && between[last].strayRows == 0 {
		last--
	}
	standTogether := last >= 0 && between[last].strayRows >= rows
	goesOn := between[last+1:].has(func(line lineBetween) bool {
		return line.isPause || line.hasStep || line.claim != nil
	})
	return standTogether && rows <= r.grids.height && !goesOn
}

// Boards that are no steps.

// withoutSettingUp leaves out an empty first board, and those on which the user then adds a cell at a time:
//
//	[empty] [one cell] [two cells] [0] [1]
//
// It fails if there is no such board, or if all are empty: a program that places no tiles must be seen to.
func (r runReader) withoutSettingUp(seq sequence) (sequence, bool) {
	start := 0
	mayGo := func() bool {
		// A program that is told how many tiles to place has nothing to set up under a step's number.
		isStep := seq.headings[seq.steps[start]].given && r.answers.knows(tilesTopic)
		return start < len(seq.steps)-1 && !isStep
	}
	for mayGo() && r.grids.isEmpty(seq.steps[start]) {
		start++
	}
	if start == 0 || r.grids.isEmpty(seq.steps[start]) {
		return seq, false
	}
	for mayGo() && r.addsOneCell(seq.steps[start], seq.steps[start+1]) {
		start++
	}
	if seq.isNumbered() {
		seq.firstNumber += start
	}
	seq.steps = seq.steps[start:]
	return seq, true
}

func (r runReader) addsOneCell(before, after int) bool {
	cells := r.grids.cellsBy(r.layouts[0], []int{before, after})
	first, second := cells.board(0), cells.board(1)
	return first.differences(second) == 1 && second.population() > first.population()
}

// withoutRepeats leaves out each board that is shown twice in a row, unless both have their own
// numbers. Three in a row are a still board, and stay. It reports whether the text explains them all.
func (r runReader) withoutRepeats(seq sequence) (once sequence, explained bool) {
	once = seq
	once.steps = nil
	explained = true
	repeats := func(k int) bool { return 0 < k && k < len(seq.steps) && r.grids.same(seq.steps[k-1], seq.steps[k]) }
	for k, i := range seq.steps {
		between := r.texts[i]
		isSecondOfTwo := repeats(k) && !repeats(k-1) && !repeats(k+1)
		isLast := k == len(seq.steps)-1 && seq.final == nil
		switch {
		case isSecondOfTwo && k == 1 && !seq.headings[seq.steps[0]].given:
			// Initial board: [0]  Step 1: [0]. That is common, and needs no explaining.
			once.steps = []int{i}
			if seq.isNumbered() {
				once.firstNumber++
			}
		case isSecondOfTwo && isLast && between.has(func(line lineBetween) bool { return line.isClosing }):
			// Step 3: [3]  Game over  Step 4: [3]. The final state has been given a number.
			once.final = []int{i}
		case isSecondOfTwo && !seq.headings[i].given && !between.closes():
			// Next: [1]  Now: [1]. Other words above the second explain it; the same words do not.
			explained = explained && between.saysMoreThan(r.texts[i-1])
		default:
			once.steps = append(once.steps, i)
		}
	}
	return once, explained
}

// What the texts of a run say.

// runOf adds to a sequence its claim, its odd places and its Enters.
func (r runReader) runOf(seq sequence, partial bool) shownRun {
	last, moreFollows := r.lastText(seq)
	found := shownRun{
		printed:     slices.Concat(seq.steps, seq.final),
		boardCount:  len(seq.steps),
		firstNumber: seq.firstNumber,
		partial:     partial,
		moreFollows: moreFollows,
		isCutShort:  seq.isCutShort,
	}
	for _, i := range seq.steps {
		found.hasNumber = append(found.hasNumber, seq.headings[i].given)
	}
	usualPauses := r.usualPauses()
	for k := 1; k < len(found.printed); k++ {
		i := found.printed[k]
		found.takeClaim(r.texts[i], k)
		found.enters = append(found.enters, r.typedIn(r.texts[i])+"\n"...)
		if seq.headings[i].given {
			continue // A board under the next number is meant as the next step, whatever else is said.
		}
		if odd, ok := r.oddPlaceAbove(found, k, usualPauses); ok {
			found.oddPlaces = append(found.oddPlaces, odd)
		}
	}
	found.takeClaim(last, len(found.printed))
	if typed := r.typedIn(last); typed != "" || partial || goesOnAfterItsPause(last, seq.nextStep()) {
		found.enters = append(found.enters, typed+"\n"...)
	}
	return found
}

// goesOnAfterItsPause reports whether the last pause got its Enter, so that a replay must type one too. Only
// a closing line or a new step below it shows that: "Goodbye" may as well come of the end of the input.
func goesOnAfterItsPause(last textBetween, nextStep int) bool {
	pause := slices.IndexFunc(last, func(line lineBetween) bool { return line.isPause })
	if pause < 0 {
		return false
	}
	goesOn := func(line lineBetween) bool {
		isOurClaimCutOff := strings.HasPrefix(line.text, "Board has stabiliz")
		return line.closes() || line.step >= nextStep || isOurClaimCutOff
	}
	return last[pause:].has(goesOn)
}

// takeClaim takes any claim in the text above board k of a run that has none yet.
// "No change" may be about one row or one cell, so it counts only if no step follows.
func (r *shownRun) takeClaim(between textBetween, k int) {
	if r.claim != nil {
		return
	}
	var said *claim
	for _, line := range between {
		said = said.with(line.claim)
	}
	if said != nil && (said.sure || k >= r.boardCount) {
		r.claim = said
		r.claimAfter = min(k, r.boardCount) - 1
	}
}

// oddPlaceAbove looks above board k of a run for two pauses, or for words that are not there at every step.
func (r runReader) oddPlaceAbove(found shownRun, k, usualPauses int) (odd oddPlace, ok bool) {
	i := found.printed[k]
	between := r.texts[i]
	if usualPauses > 0 && between.pauses() >= 2*usualPauses {
		return oddPlace{board: k, doubt: r.errorAt(r.places[i].start, errMissingBoard)}, true
	}
	at := slices.IndexFunc(between, lineBetween.isNew)
	// Final state: [1]  Final state: [0]. The first has new words, but begins no other run. The
	// program has given two different final states, and is wrong in one of them.
	finalStateIsNext := k == found.boardCount-1 && len(found.printed) > found.boardCount
	contradictsItself := finalStateIsNext && r.grids.same(i, i-1) && !r.grids.same(i, i+1)
	if at < 0 || contradictsItself {
		return oddPlace{}, false
	}
	isFromTheHead := func(line lineBetween) bool { return line.isNew() && r.texts[0].hasLineLike(line) }
	restarts := found.claim != nil || between.has(isFromTheHead)
	doubt := fmt.Errorf("after %q the board is not the next step, and may be a new start", shorten(between[at].text))
	return oddPlace{board: k, restarts: restarts, doubt: r.errorAt(between[at].offset, doubt)}, true
}

// typedIn returns what was typed at the last pause of a text, if the transcript echoes it.
func (r runReader) typedIn(between textBetween) string {
	typed := ""
	for _, line := range between {
		if line.isPause && r.answers.echoed {
			typed = typedAtPause(line)
		}
	}
	return typed
}
