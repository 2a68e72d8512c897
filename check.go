package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Judging a transcript, explaining why it is wrong, and replaying it.

// An outcome is also the exit status, and of several the highest counts.
type outcome int

const judgedRight, judgedWrong, notJudged outcome = 0, 1, 2

func (o outcome) String() string { return [...]string{"ok", "wrong", "not judged"}[o] }

// A verdict is worded so that a grader can paste it to the student.
type verdict struct {
	outcome outcome
	line    string
	detail  []string
}

func (v *verdict) say(format string, args ...any) {
	v.detail = append(v.detail, fmt.Sprintf(format, args...))
}

func wrongAt(step int, why string) verdict {
	return verdict{outcome: judgedWrong, line: fmt.Sprintf("wrong at step %d: %s", step, why)}
}

func unjudged(err error) verdict {
	return verdict{outcome: notJudged, line: "not judged: " + err.Error()}
}

// print writes the verdict's line after a label, and its detail below.
func (v verdict) print(c *console, indent, label string) {
	c.print(indent + harmless(label+": "+v.line) + "\n")
	for _, line := range v.detail {
		c.print(indent + "  " + harmless(line) + "\n")
	}
}

// checkTranscripts prints a verdict for each file. A run is wrong if it ends
// before so many steps without having stabilized.
func checkTranscripts(c *console, names []string, told hints, steps int) (worst outcome, err error) {
	// Every core judges, and the verdicts are printed in the order of the files.
	verdicts := make([]chan verdict, len(names))
	for i := range verdicts {
		verdicts[i] = make(chan verdict, 1)
	}
	go forEach(c.ctx, int64(len(names)), func(i int64) {
		t, err := loadTranscript(names[i], c.stdin, told)
		if err != nil {
			verdicts[i] <- unjudged(err)
			return
		}
		v := t.judge()
		if v.outcome == judgedRight && t.endsBefore(steps) {
			v = wrongAt(t.lastStep(), fmt.Sprintf("the run ends here, after %d of %d steps and without having stabilized", t.boards-1, steps))
		}
		t.describeEnding(&v)
		verdicts[i] <- v
	})
	for i, name := range names {
		var v verdict
		if err := c.slowly("checking "+name, func() error { v = <-verdicts[i]; return nil }); err != nil {
			return worst, err
		}
		if v.print(c, "", name); v.outcome == notJudged {
			c.note("%s: %s", name, v.line)
		}
		if err := c.out.Flush(); err != nil {
			return worst, err
		}
		worst = max(worst, v.outcome)
	}
	return worst, nil
}

// A trial is a transcript whose cells and rule are settled, ready to be judged.
type trial struct {
	*transcript
	cells       stack
	rule        rule
	marks       marks
	eitherShape bool // the textbook and the handout disagree on the neighbors, and no flag has chosen
	score
}

// A score is how a rule fares against the steps of a transcript.
type score struct {
	wrong int64 // cells
	first int   // the board that the first is on
}

// loadTranscript reads a file, or standard input for "-", that shows at least one step.
func loadTranscript(name string, stdin io.Reader, told hints) (*trial, error) {
	var text string
	read := func(r io.Reader) (err error) {
		text, err = readText(r)
		return err
	}
	var err error
	if name == "-" {
		err = read(atMost(stdin, maxTranscriptBytes))
	} else {
		err = readFile(name, maxTranscriptBytes, read)
	}
	if err != nil {
		return nil, err
	}
	t, err := readTranscript(text, told)
	switch last := lastLine(asShown(text[max(0, len(text)-1000):])[0]); {
	case err != nil:
		return nil, err
	case t.shown.count() >= 2:
		return openTrial(t, told)
	case strings.TrimSpace(text) == "":
		return nil, errors.New("fewer than two boards: the file is empty")
	case t.knows(sizeTopic):
		return nil, fmt.Errorf("fewer than two boards of %dx%d; the last line is %q", t.width, t.height, last)
	default:
		return nil, fmt.Errorf("fewer than two boards (if nothing parts them, pass -size); the last line is %q", last)
	}
}

// openTrial picks the view of the boards under which the run is right, or else the
// likeliest. It refuses to if a wrong run might be a misreading.
func openTrial(t *transcript, told hints) (*trial, error) {
	if t.startsTwice && newTrial(t, t.likeliest, told, 0).first == 1 { // so it is no still life
		t.dropFirst()
	}
	if t.endsTwice && newTrial(t, t.likeliest, told, 0).first == t.boards-1 { // so it may be the final state
		t.boards--
		if tr := newTrial(t, t.likeliest, told, 0); tr.endingFault(tr.rule) != "" {
			t.boards++
		}
	}
	mayInvert := told.marks == marks{} && !t.marks.standard() && t.marks.live != '*'
	var right *trial
	for _, v := range t.views {
		for _, v.inverted = range []bool{false, true} {
			if v.inverted && !mayInvert {
				continue
			}
			tr := newTrial(t, v, told, 0)
			switch {
			case tr.wrong > 0:
			case v.cropped && right == nil:
				return nil, fmt.Errorf("the outermost cells are never alive, and without them the run is right; "+
					"pass -size %dx%d if they are a margin, or -size %dx%d if they are cells", v.width, v.height, t.likeliest.width, t.likeliest.height)
			case tr.tilesFault() == "" && !v.cropped:
				return tr, nil
			case right == nil:
				right = tr
			}
		}
	}
	if right != nil {
		return right, nil
	}
	tr, inverted := newTrial(t, t.likeliest, told, math.MaxInt64), t.likeliest
	inverted.inverted = true
	switch {
	case t.doubt != nil:
		return nil, t.doubt
	case mayInvert && (t.marks.inDoubt() || t.marks.dead == 0 || newTrial(t, inverted, told, tr.wrong/2).wrong < tr.wrong/2):
		return nil, fmt.Errorf("the run is wrong either way, and %w", errInDoubt(marks{cmp.Or(t.marks.live, '*'), cmp.Or(t.marks.dead, ' ')}))
	case t.guessed && tr.followsItsCells():
		return nil, errors.New("it seems to show only the box around its live cells, which moves; pass -size to judge that as the board")
	}
	return tr, nil
}

// newTrial scores a view with the better of the shapes allowed, and stops counting past limit.
func newTrial(t *transcript, v view, told hints, limit int64) *trial {
	tr := &trial{transcript: t, cells: t.shown.through(v), rule: t.rule, marks: t.marks, eitherShape: !told.given.knows(shapeTopic)}
	if v.inverted {
		tr.marks = tr.marks.swapped()
	}
	tr.score = tr.scoreOf(tr.rule, limit)
	if !tr.eitherShape || tr.wrong == 0 && tr.endingFault(tr.rule) == "" {
		return tr
	}
	other := tr.rule
	other.shape = cross
	if s := tr.scoreOf(other, min(limit, tr.wrong)); s.wrong < tr.wrong || s.wrong == 0 && tr.endingFault(other) == "" {
		tr.rule, tr.score = other, s
	}
	return tr
}

func (t *trial) board(i int) *board { return t.cells.board(i) }
func (t *trial) lastStep() int      { return t.firstStep + t.boards - 1 }

// final returns the board shown after the last step, or nil.
func (t *trial) final() *board {
	if t.cells.count() == t.boards {
		return nil
	}
	return t.board(t.boards)
}

// scoreOf judges each board against the transcript's own board before it, so that
// one slip counts once. It gives up once more than limit cells are wrong.
func (t *trial) scoreOf(r rule, limit int64) (s score) {
	g := newEngine(t.board(0), nil, r)
	for i := 1; i < t.boards && s.wrong <= limit; i++ {
		g.advance()
		found := t.board(i)
		if wrong := g.board().differences(found); wrong > 0 {
			s.wrong, s.first = s.wrong+int64(wrong), cmp.Or(s.first, i)
			g = newEngine(found, nil, r)
		}
	}
	return s
}

// following is the generation after b, which it leaves as it is.
func following(b *board, r rule) *board {
	g := newEngine(b.clone(), nil, r)
	g.advance()
	return g.board()
}

// followsItsCells is true if the first wrong board is right on an endless plane, but for where it lies.
func (t *trial) followsItsCells() bool {
	r, before, found := t.rule, t.board(t.first-1), t.board(t.first)
	if r.edges = noEdges; r.birth.has(0) || before.bounds() != before.area() {
		return false
	}
	next := following(before, r)
	return next.bounds().Size() == found.area().Size() && next.moved(next.bounds().Min.Mul(-1), 0, 0).equal(found)
}

func (t *trial) judge() (v verdict) {
	namesCross := t.eitherShape && t.rule.shape == cross
	var faults []string // in the order of the run
	if t.unasked != "" {
		faults = append(faults, fmt.Sprintf("step 0: it echoes the answer %q, which the script does not give there", shorten(t.unasked)))
	}
	if fault := t.tilesFault(); fault != "" {
		faults = append(faults, fault)
	}
	if t.wrong > 0 {
		before, found := t.board(t.first-1), t.board(t.first)
		step, expected := t.firstStep+t.first, following(before, t.rule)
		at := firstDifference(expected, found)
		fault := fmt.Sprintf("%s: the cell is %s, but should be %s", position(step, at), state(found.alive(at.X, at.Y)), state(expected.alive(at.X, at.Y)))
		if faults = append(faults, fault); len(faults) > 1 {
			v.say("Also wrong at %s.", fault)
		}
		v.explainCell(t.rule, before, at, step)
		v.compare(expected, found, at, t.marks)
		if used, known := t.explainWhy(&v); known && used != t.rule.shape && namesCross {
			namesCross = false
			v.say("The counts above look only up, down, left and right, as that is the accepted neighborhood nearest to this run.")
		}
	} else if fault := t.endingFault(t.rule); fault != "" {
		faults = append(faults, fault)
		t.explainEnding(&v)
	}

	// "1 steps" too, since scripts match this line.
	v.line = fmt.Sprintf("ok, %d steps", t.boards-1)
	if len(faults) > 0 {
		v.outcome, v.line = judgedWrong, "wrong at "+faults[0]
	}
	if namesCross {
		v.line += " (-neighbors cross)"
	}
	return v
}

func (t *trial) judgesTiles() bool { return t.knows(tilesTopic) && t.firstStep == 0 }

func (t *trial) tilesFault() string {
	if placed := t.board(0).population(); t.judgesTiles() && placed != t.tiles {
		return fmt.Sprintf("step 0: %d live tiles, but %d were asked for", placed, t.tiles)
	}
	return ""
}

// endingFault returns what is wrong with the claim or the final state, or "".
func (t *trial) endingFault(r rule) (fault string) {
	const claims = "claims to have stabilized"
	if c := t.claim; c != nil {
		step, earlier := t.firstStep+c.after, c.earlier-t.firstStep
		switch {
		case !t.hasStabilized(r, c.after):
			return fmt.Sprintf("step %d: %s, but the board is new and still changing", step, claims)
		case c.step > 0 && (c.step != step || c.period < 1 || c.period != c.step-c.earlier || earlier >= 0 && !t.cells.same(earlier, c.after)):
			return fmt.Sprintf("step %d: %s, but it is not so that step %d repeats step %d with period %d",
				step, claims, c.step, c.earlier, c.period)
		}
	}
	// The final state is the last step again, or the one that would have been next.
	last, final := t.board(t.boards-1), t.final()
	if final == nil || final.equal(last) || final.equal(following(last, r)) {
		return ""
	}
	fault = "the final state differs from this step"
	if t.claim != nil {
		fault = claims + ", but " + fault
	}
	return position(t.lastStep(), firstDifference(last, final)) + ": " + fault
}

// hasStabilized is true if, by board i, the run has shown all of a cycle. It
// need not have shown any board twice.
func (t *trial) hasStabilized(r rule, i int) bool {
	i = min(i, t.boards-1)
	next := following(t.board(i), r)
	if t.shows(next, i+1) {
		return true
	}
	// The board shown under the claim may be the last of the cycle.
	shown := i+1 < t.boards || t.final() != nil && t.final().equal(next)
	afterNext := following(next, r)
	return shown && (afterNext.equal(next) || t.shows(afterNext, i+1))
}

// endsBefore is true of a run that shows fewer steps, and has not stabilized.
func (t *trial) endsBefore(steps int) bool {
	return t.boards-1 < steps && !t.hasStabilized(t.rule, t.boards-1)
}

// shows is true if b is among the first n boards.
func (t *trial) shows(b *board, n int) bool {
	for i := n - 1; i >= 0; i-- {
		if t.board(i).equal(b) {
			return true
		}
	}
	return false
}

// Why a run is wrong: the ways in which students misread the rule.

// mistakes is a set of the classic ones.
type mistakes uint

const (
	inPlace mistakes = 1 << iota
	countsItself
	listsSwapped
	birthsUseSurvive
	mistakeSets // how many sets there are
)

// describe names one mistake, and tells the student what it means.
func (m mistakes) describe() (name, advice string) {
	switch m {
	case inPlace:
		return "updates in place", "Cells change while their neighbors are still being counted; write each step to a second board."
	case countsItself:
		return "counts itself", "A live cell is counted as one of its own neighbors; leave it out."
	case listsSwapped:
		return "lists swapped", "The list for staying alive and the list for becoming alive are used the wrong way round."
	}
	return "births use the survive list", "Dead cells are tested against the list for staying alive, not their own."
}

// A reading is one way that a program may have understood the answers.
type reading struct {
	shape    shape
	edges    edges
	mistakes mistakes
}

// wrongShape is false for both square and cross where either is accepted.
func (t *trial) wrongShape(r reading) bool {
	return r.shape != t.rule.shape && (!t.eitherShape || r.shape == diamond)
}

func (t *trial) departures(r reading) int {
	n := bits.OnesCount(uint(r.mistakes))
	if r.edges != t.rule.edges {
		n++
	}
	if t.wrongShape(r) {
		n++
	}
	return n
}

// readings lists all but the right one, those with the fewest departures from it first.
func (t *trial) readings() (all []reading) {
	right := reading{t.rule.shape, t.rule.edges, 0}
	for m := range mistakeSets {
		for i, e := range []edges{right.edges, deadEdges, torus} {
			for s := range max(diamond, right.shape) + 1 {
				// At distance 1, a diamond is a cross.
				twin := t.rule.distance == 1 && s != square && s != right.shape && (s == diamond || right.shape == diamond)
				if r := (reading{s, e, m}); !twin && r != right && (i == 0 || e != right.edges) {
					all = append(all, r)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b reading) int { return t.departures(a) - t.departures(b) })
	return all
}

// misread returns the rule that a program with this reading follows. Only
// updating in place is more than a change of rule.
func (r reading) misread(right rule) rule {
	wrong := right
	wrong.shape, wrong.edges = r.shape, r.edges
	if r.mistakes&listsSwapped != 0 {
		wrong.survive, wrong.birth = wrong.birth, wrong.survive
	}
	if r.mistakes&birthsUseSurvive != 0 {
		wrong.birth = wrong.survive
	}
	if r.mistakes&countsItself != 0 {
		wrong.survive = wrong.survive.withoutSelf()
	}
	return wrong
}

// wrongCells counts the cells that a reading does not explain, up to just past limit.
func (t *trial) wrongCells(r reading, limit int64) (wrong int64) {
	misread := r.misread(t.rule)
	if r.mistakes&inPlace == 0 {
		return t.scoreOf(misread, limit).wrong
	}
	var lives [2][]uint8 // for a dead cell and a live one, by count
	for n := range misread.neighborhood() + 1 {
		lives[0], lives[1] = append(lives[0], bit(misread.lives(false, n))), append(lives[1], bit(misread.lives(true, n)))
	}
	for i := 1; i < t.boards && wrong <= limit; i++ {
		if i > 1 && t.cells.same(i-2, i-1) && t.cells.same(i-1, i) && wrong == 0 {
			continue // that step again
		}
		t.sweep(i, misread, func(was, found uint8, neighbors int) (uint8, bool) {
			wrong += int64(lives[was][neighbors] ^ found)
			return lives[was][neighbors], wrong <= limit
		})
	}
	return wrong
}

// sweep goes through the step to board i as a student's loop does. It visits each
// cell with its count, and changes it to what visit returns before going on.
func (t *trial) sweep(i int, r rule, visit func(was, found uint8, neighbors int) (now uint8, more bool)) {
	width, height, d := t.cells.width, t.cells.height, r.distance
	if r.edges.twisted() { // which is counted the plain way
		b, found, more := t.board(i-1), t.board(i), true
		for n := 0; n < width*height && more; n++ {
			var now uint8
			x, y := n%width, n/width
			now, more = visit(bit(b.alive(x, y)), bit(found.alive(x, y)), r.neighbors(b, x, y))
			b.set(x, y, now == 1)
		}
		return
	}
	// The other rows hold still while one is swept, so they are counted by running sums.
	columns := make([]int, width+2*d) // from -d on, with the index of a dead cell beyond a dead edge
	for n := range columns {
		if columns[n] = wrapped(n-d, width); columns[n] != n-d && r.edges != torus {
			columns[n] = width
		}
	}
	sums, others := make([]int16, height*(len(columns)+1)), make([]int, width)
	sum := func(y int, row []uint8) {
		to := sums[y*(len(columns)+1):]
		for n, x := range columns {
			to[n+1] = to[n] + int16(row[x])
		}
	}
	var row, found []uint8
	for y := range height {
		row = append(t.cells.row(row[:0], i-1, y), 0)
		sum(y, row)
	}
	var own []int // the offsets that reach into the row at hand
	for y := range height {
		clear(others)
		own = own[:0]
		for dy := -d; dy <= d; dy++ {
			left, right := r.row(dy)
			if other := wrapped(y+dy, height); other != y+dy && r.edges != torus {
				continue
			} else if other != y {
				from, to := sums[other*(len(columns)+1)+d+left:], sums[other*(len(columns)+1)+d+right+1:]
				for x := range others {
					others[x] += int(to[x] - from[x])
				}
				continue
			}
			for dx := left; dx <= right; dx++ {
				if dx != 0 || dy != 0 {
					own = append(own, d+dx)
				}
			}
		}
		row, found = append(t.cells.row(row[:0], i-1, y), 0), t.cells.row(found[:0], i, y)
		for x, neighbors := range others {
			for _, offset := range own {
				neighbors += int(row[columns[x+offset]])
			}
			more := false
			if row[x], more = visit(row[x], found[x], neighbors); !more {
				return
			}
		}
		sum(y, row)
	}
}

// listsUsed returns the lists that explain every step with some shape, if the
// run shows enough different counts to tell.
func (t *trial) listsUsed(s shape) (survive, birth counts, ok bool) {
	type seen struct {
		alive     bool
		neighbors int
	}
	r, became := t.rule, map[seen]bool{}
	r.shape = s
	for n := range t.boards - 1 {
		i := 1 + (t.first-1+n)%(t.boards-1) // a mere slip shows soonest at the first wrong step
		agrees := true
		t.sweep(i, r, func(was, found uint8, neighbors int) (uint8, bool) {
			cell := seen{was == 1, neighbors}
			earlier, known := became[cell]
			became[cell], agrees = found == 1, !known || earlier == (found == 1)
			return was, agrees
		})
		if !agrees {
			return nil, nil, false
		}
	}
	highest := 0
	for cell, lives := range became {
		if n := cell.neighbors; lives && cell.alive {
			survive, highest = append(survive, span{n, n}), max(highest, n)
		} else if lives {
			birth, highest = append(birth, span{n, n}), max(highest, n)
		}
	}
	for n := range min(highest+1, r.neighborhood()) + 1 {
		_, live := became[seen{true, n}]
		if _, dead := became[seen{false, n}]; !live || !dead {
			return nil, nil, false
		}
	}
	return survive, birth, true
}

// explainWhy looks for a reading that gets no cell wrong, then for other lists
// that do, and then for a reading that gets at most half as many wrong. It
// returns the shape that the program used, if that is known.
func (t *trial) explainWhy(v *verdict) (used shape, known bool) {
	total := int64(t.boards-1) * int64(t.cells.width) * int64(t.cells.height)
	v.say("%d of %d cells wrong", t.wrong, total)
	all := t.readings()
	// A limit of 0 rules out most readings within a few cells.
	if i := slices.IndexFunc(all, func(r reading) bool { return t.wrongCells(r, 0) == 0 }); i >= 0 {
		name, advice := t.describe(all[i])
		v.say("matches: %s", name)
		v.detail = append(v.detail, advice...)
		return all[i].shape, true
	}
	for _, s := range slices.Compact([]shape{t.rule.shape, square, cross}) {
		if s != t.rule.shape && !t.eitherShape {
			break
		} else if survive, birth, ok := t.listsUsed(s); ok {
			v.say("matches: survive %s, birth %s", shorten(survive.spelled()), shorten(birth.spelled()))
			v.say("The program acts on those lists, counting its neighbors in a %v, and not on the lists that it was given.", s)
			return s, true
		}
	}
	closest, fewest := reading{}, t.wrong/2+1
	for _, r := range all {
		if fewest > 1 {
			if n := t.wrongCells(r, fewest-1); n < fewest {
				closest, fewest = r, n
			}
		}
	}
	if fewest > t.wrong/2 {
		v.say("no simple explanation")
	} else {
		name, _ := t.describe(closest)
		v.say("closest: %s (%d of %d cells wrong)", name, fewest, total)
	}
	return square, false
}

// describe names a reading by its flags and mistakes, with a sentence on each departure.
func (t *trial) describe(r reading) (name string, advice []string) {
	var flags, names []string
	if r.shape != square || t.rule.shape != square {
		flags = append(flags, "-neighbors "+r.shape.String())
	}
	if t.wrongShape(r) {
		advice = append(advice, "The program takes as neighbors "+[...]string{
			square:  "all the cells within the distance, diagonals included.",
			cross:   "only the cells straight up, down, left and right.",
			diamond: "the cells whose rows plus columns away are within the distance.",
		}[r.shape])
	}
	switch {
	case r.edges == torus:
		flags = append(flags, "-wrap")
		if t.rule.edges == deadEdges {
			advice = append(advice, "The count carries on over the edges to the far side; cells beyond an edge should count as dead.")
		}
	case r.edges != t.rule.edges:
		flags = append(flags, "-wrap=false")
		advice = append(advice, "The count stops at the edges, but should carry on at the far side.")
	}
	if len(flags) > 0 {
		names = append(names, strings.Join(flags, " "))
	}
	for m := inPlace; m < mistakeSets; m <<= 1 {
		if r.mistakes&m != 0 {
			mistake, meaning := m.describe()
			names, advice = append(names, mistake), append(advice, meaning)
		}
	}
	return strings.Join(names, ", "), advice
}

// untested names what a right run could not have shown to be wrong.
func (t *trial) untested() (names []string) {
	if !t.judgesTiles() {
		names = append(names, "the number of tiles")
	}
	for _, r := range t.readings() {
		if t.departures(r) == 1 && (r.shape == t.rule.shape || t.wrongShape(r)) && t.wrongCells(r, 0) == 0 {
			name, _ := t.describe(r)
			if r.shape == t.rule.shape {
				name = strings.TrimLeft(strings.TrimPrefix(name, "-neighbors "+r.shape.String()), ", ")
			}
			names = append(names, name)
		}
	}
	return names
}

// The words of a verdict.

func firstDifference(a, b *board) (first image.Point) {
	found := false
	a.xor(b).eachLiveWord(func(x, y int, cells uint64) {
		if !found {
			first, found = image.Pt(x+bits.TrailingZeros64(cells), y), true
		}
	})
	return first
}

func position(step int, at image.Point) string {
	return fmt.Sprintf("step %d, row %d, column %d", step, at.Y+1, at.X+1)
}

func state(alive bool) string {
	if alive {
		return "alive"
	}
	return "dead"
}

// describeEnding adds how the run ended and, if it is right, what it did not test.
func (t *trial) describeEnding(v *verdict) {
	switch {
	case t.claim != nil && v.outcome == judgedRight:
		v.say("The run stabilized.")
	case t.claim != nil:
		v.say("The run says that it stabilized.")
	case t.shows(t.board(t.boards-1), t.boards-1):
		v.say("The run stabilized, and then was cut off or ended.")
	case t.partial:
		v.say("The run was cut off in the board after step %d.", t.lastStep())
	default:
		v.say("The run was cut off after step %d.", t.lastStep())
	}
	if t.lastLine != "" {
		v.say("Its last line is %q.", t.lastLine)
	}
	if v.outcome == judgedRight {
		if names := t.untested(); names != nil {
			v.say("not tested: %s", strings.Join(names, "; "))
		}
	}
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
		says, shorten(list.spelled()), step, state(r.lives(alive, neighbors)))
}

// explainEnding shows what the last board turns into, beside what the run ends with.
func (t *trial) explainEnding(v *verdict) {
	if t.claim != nil && !t.hasStabilized(t.rule, t.claim.after) {
		last := t.board(min(t.boards-1, t.claim.after))
		next := following(last, t.rule)
		v.say("One more step was due, and would have changed the last board:")
		v.compare(next, last, firstDifference(next, last), t.marks)
	} else if last, final := t.board(t.boards-1), t.final(); final != nil && !final.equal(last) {
		v.compare(last, final, firstDifference(last, final), t.marks)
	}
}

// compare draws two boards side by side in the student's own marks, or a window
// of them around one cell.
func (v *verdict) compare(expected, found *board, around image.Point, m marks) {
	const side = 20
	size := image.Pt(min(side, found.width), min(side, found.height))
	left := max(0, min(around.X-side/2, found.width-size.X))
	top := max(0, min(around.Y-side/2, found.height-size.Y))
	cellWidth, drawn := 1, map[bool]string{}
	if isWide(m.live) || isWide(m.dead) {
		cellWidth = 2
	}
	for alive, mark := range map[bool]rune{true: cmp.Or(m.live, '*'), false: cmp.Or(m.dead, ' ')} {
		if drawn[alive] = string(mark); cellWidth == 2 && !isWide(mark) {
			drawn[alive] += " "
		}
	}
	row := func(b *board, y int) (text string) {
		for x, marked := left, false; x <= left+size.X; x++ {
			inside, gap := x < left+size.X, " "
			if differs := inside && expected.alive(x, y) != found.alive(x, y); differs && !marked {
				gap, marked = "[", true
			} else if !differs && marked {
				gap, marked = "]", false
			}
			if text += gap; inside {
				text += drawn[b.alive(x, y)]
			}
		}
		return text
	}
	labelWidth, rowWidth := max(len("row"), len(strconv.Itoa(top+size.Y))), (cellWidth+1)*size.X+1
	fill := strings.Repeat(" ", max(0, len(" expected")-rowWidth))
	v.say("Columns %d to %d, with the differences in [brackets]:", left+1, left+size.X)
	v.say("%*s %-*s   found", labelWidth, "row", rowWidth, " expected")
	for y := top; y < top+size.Y; y++ {
		v.say("%s", strings.TrimRight(fmt.Sprintf("%*d %s%s  %s", labelWidth, y+1, row(expected, y), fill, row(found, y)), " "))
	}
}

// replay types a transcript's own answers and Enters into the dialogue, and
// plays from its own first board.
func replay(c *console, name string, told hints) error {
	var (
		t       *trial
		answers string
	)
	err := c.slowly("reading "+name, func() (err error) {
		if t, err = loadTranscript(name, c.stdin, told); err == nil {
			answers, err = t.retype()
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c = c.typing(answers + string(t.enters))
	s := t.played()
	for q := range questionCount {
		if t.asked[q] != nil {
			if _, err := ask(c, q, &s); err != nil {
				return err
			}
		}
	}
	look := tilesStyle
	if answers == "" && (t.marks.live == '*' || t.marks.dead == ' ') { // a pattern's run
		look = starsStyle
	}
	g := newGame(t.board(0), nil, t.rule)
	g.step = int64(t.firstStep)
	return playPrinted(c, g, ending{lastStep: noLastStep, longestPeriod: maxPeriod}, look, waitForEnter(c))
}

// played returns the settings of the run, with what only its boards show.
func (t *trial) played() settings {
	s := t.settings
	s.width, s.height = t.cells.width, t.cells.height
	if !s.knows(tilesTopic) {
		s.tiles = t.board(0).population()
	}
	return s
}

// retype returns the lines that answer the questions which the transcript asked.
func (t *trial) retype() (string, error) {
	var lines strings.Builder
	played := t.played()
	refusal := func(q question, answer string) error {
		s := played
		return s.set(q, answer)
	}
	for q := range questionCount {
		e := t.asked[q]
		if e == nil {
			continue
		}
		for _, try := range e.answers[:max(0, len(e.answers)-1)] {
			if refusal(q, try) != nil {
				lines.WriteString(try + "\n")
			}
		}
		// Keep the answer as it was typed, unless it is missing or a flag overrides it.
		answer, s := e.answer(), played
		if s.set(q, answer) != nil || s.answer(q) != played.answer(q) {
			answer = played.answer(q)
		}
		if err := refusal(q, answer); err != nil {
			return "", fmt.Errorf("cannot replay the answer %q, which this program refuses: %w", shorten(answer), err)
		}
		lines.WriteString(answer + "\n")
	}
	return lines.String(), nil
}
