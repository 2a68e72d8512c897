package main

// Judging a transcript, explaining why it is wrong, and replaying it.

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// checkTranscripts prints a verdict for each file, and ends with the worst status.
func checkTranscripts(c *console, files []string, o hints) (worst outcome, err error) {
	// Every core judges, and the verdicts are printed in the order of the files.
	verdicts := make([]chan verdict, len(files))
	for i := range verdicts {
		verdicts[i] = make(chan verdict, 1)
	}
	go forEach(c.ctx, int64(len(files)), runtime.GOMAXPROCS(0), func(i int64) { verdicts[i] <- judgeFile(files[i], o) })

	for i, name := range files {
		var v verdict
		if err := c.slowly("checking "+name, func() error { v = <-verdicts[i]; return nil }); err != nil {
			return worst, err
		}
		c.print(harmless(name+": "+v.line) + "\n")
		for _, line := range v.detail {
			c.print("  " + line + "\n")
		}
		if v.status == notJudged {
			c.note("%s: %s", name, v.line)
		}
		if err := c.out.Flush(); err != nil {
			return worst, err
		}
		worst = max(worst, v.status)
	}
	return worst, nil
}

func judgeFile(name string, o hints) verdict {
	t, err := loadTranscript(name, o)
	if err != nil {
		return verdict{status: notJudged, line: "not judged: " + err.Error()}
	}
	return judge(t, o)
}

// A score is how a rule fares against the steps of a transcript.
type score struct {
	wrong int64 // cells
	first int   // the board that the first is on
}

// scoreOf judges each board against the transcript's own board before it, so that
// one slip counts once. It gives up once more than limit cells are wrong.
func (t *transcript) scoreOf(r rule, limit int64) (s score) {
	g := newGame(t.board(0), nil, r)
	for i := 1; i < t.boards && s.wrong <= limit; i++ {
		g.advance()
		found := t.board(i)
		if wrong := g.board().differences(found); wrong > 0 {
			if s.wrong += int64(wrong); s.first == 0 {
				s.first = i
			}
			g = newGame(found, nil, r)
		}
	}
	return s
}

func firstDifference(a, b *board) image.Point {
	if cells := liveCells(a.xor(b)); len(cells) > 0 {
		return cells[0]
	}
	return image.Point{}
}

// following is the generation after b, which it leaves as it is.
func following(b *board, r rule) *board {
	g := newGame(b.clone(), nil, r)
	g.advance()
	return g.board()
}

// shapeIsOpen is true unless a flag has chosen the neighbors. The textbook and
// the handout disagree on them, and a student may follow either.
func shapeIsOpen(o hints) bool { return !o.given.knows(shapeTopic) }

// settleShape makes the transcript's rule the one to judge by, and returns its score.
func (t *transcript) settleShape(o hints) score {
	best := t.scoreOf(t.rule, math.MaxInt64)
	if !shapeIsOpen(o) || best.wrong == 0 && t.judgeEnding(t.rule) == "" {
		return best
	}
	other := t.rule
	other.shape = cross
	if s := t.scoreOf(other, best.wrong); s.wrong < best.wrong || s.wrong == 0 && t.judgeEnding(other) == "" {
		t.rule, best = other, s
	}
	return best
}

func judge(t *transcript, o hints) (v verdict) {
	s := t.settleShape(o)
	namesCross := shapeIsOpen(o) && t.rule.shape == cross
	var faults []string // in the order of the run
	if t.knowsTiles && t.firstStep == 0 {
		if placed := t.board(0).population(); placed != t.tiles {
			faults = append(faults, fmt.Sprintf("step 0: %d live tiles, but %d were asked for", placed, t.tiles))
		}
	}
	if s.wrong > 0 {
		before, found := t.board(s.first-1), t.board(s.first)
		step, expected := t.firstStep+s.first, following(before, t.rule)
		at := firstDifference(expected, found)
		faults = append(faults, fmt.Sprintf("%s: the cell is %s, but should be %s",
			position(step, at), state(found.alive(at.X, at.Y)), state(expected.alive(at.X, at.Y))))
		if len(faults) > 1 {
			v.say("Also wrong at %s.", faults[1])
		}
		v.explainCell(t.rule, before, at, step)
		v.compare(expected, found, at)
		if cause, exact := v.explainWhy(t, s.wrong, o); exact && cause.shape != t.rule.shape && namesCross {
			namesCross = false
			v.say("The counts above look only up, down, left and right, as that is the accepted neighborhood nearest to this run.")
		}
	} else if fault := t.judgeEnding(t.rule); fault != "" {
		faults = append(faults, fault)
		v.explainEnding(t)
	}

	// "1 steps" too, since scripts match this line.
	v.line = fmt.Sprintf("ok, %d steps", t.boards-1)
	if len(faults) > 0 {
		v.status, v.line = judgedWrong, "wrong at "+faults[0]
	}
	if namesCross {
		v.line += " (-neighbors cross)"
	}
	if !t.knowsTiles && t.asked[askTiles] != nil {
		v.say("The number of tiles was not judged; -tiles or -answers gives it.")
	}
	v.say("%s", t.ending(v.status == judgedRight))
	return v
}

// judgeEnding returns what is wrong with the claim or the final state, or "".
func (t *transcript) judgeEnding(r rule) (fault string) {
	const claims = "claims to have stabilized"
	if c := t.claim; c != nil {
		step, earlier := t.firstStep+c.after, c.earlier-t.firstStep
		switch {
		case !t.hasStabilized(r, c.after):
			return fmt.Sprintf("step %d: %s, but the board is new and still changing", step, claims)
		case c.step > 0 && (c.step != step || c.period < 1 || c.period != c.step-c.earlier ||
			earlier >= 0 && !bytes.Equal(t.packed(earlier), t.packed(min(c.after, t.boards-1)))):
			return fmt.Sprintf("step %d: %s, but it is not so that step %d repeats step %d with period %d",
				step, claims, c.step, c.earlier, c.period)
		}
	}
	// The final state is the last step again, or the one that would have been next.
	last := t.board(t.boards - 1)
	if t.final == nil || t.final.equal(last) || t.final.equal(following(last, r)) {
		return ""
	}
	fault = "the final state differs from this step"
	if t.claim != nil {
		fault = claims + ", but " + fault
	}
	return position(t.firstStep+t.boards-1, firstDifference(last, t.final)) + ": " + fault
}

// hasStabilized is true if, by board i, the run has shown all of a cycle. It
// need not have shown any board twice.
func (t *transcript) hasStabilized(r rule, i int) bool {
	i = min(i, t.boards-1)
	next := following(t.board(i), r)
	if t.shows(next, i+1) {
		return true
	}
	// The board shown under the claim may be the last of the cycle.
	shown := i+1 < t.boards || t.final != nil && t.final.equal(next)
	afterNext := following(next, r)
	return shown && (afterNext.equal(next) || t.shows(afterNext, i+1))
}

// shows is true if b is among the first n boards.
func (t *transcript) shows(b *board, n int) bool {
	for i := n - 1; i >= 0; i-- {
		if t.board(i).equal(b) {
			return true
		}
	}
	return false
}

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
	wrap     bool
	mistakes mistakes
}

// wrongShape is false for both square and cross where either is accepted.
func (r reading) wrongShape(right rule, eitherShape bool) bool {
	return r.shape != right.shape && (!eitherShape || r.shape == diamond)
}

// readings lists all but the right one, those with the fewest departures from it first.
func readings(right rule, eitherShape bool) (all []reading) {
	departures := func(r reading) int {
		n := bits.OnesCount(uint(r.mistakes))
		if r.wrap != (right.edges == torus) {
			n++
		}
		if r.wrongShape(right, eitherShape) {
			n++
		}
		return n
	}
	for m := range mistakeSets {
		for _, wrap := range []bool{(right.edges == torus), !(right.edges == torus)} {
			for s := range diamond + 1 {
				// At distance 1, a diamond is a cross.
				twin := right.distance == 1 && s != square && s != right.shape && (s == diamond || right.shape == diamond)
				if r := (reading{s, wrap, m}); !twin && r != (reading{right.shape, (right.edges == torus), 0}) {
					all = append(all, r)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b reading) int { return cmp.Compare(departures(a), departures(b)) })
	return all
}

// misread returns the rule that a program with this reading follows. Only
// updating in place is more than a change of rule.
func (r reading) misread(right rule) rule {
	wrong := right
	if wrong.shape = r.shape; r.wrap != (right.edges == torus) {
		wrong.edges = map[bool]edges{true: torus}[r.wrap]
	}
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
func (t *transcript) wrongCells(r reading, limit int64) (wrong int64) {
	misread := r.misread(t.rule)
	if r.mistakes&inPlace == 0 {
		return t.scoreOf(misread, limit).wrong
	}
	b := t.board(0)
	for i := 1; i < t.boards; i++ {
		found := t.board(i)
		for y := range b.height {
			for x := range b.width {
				alive := b.alive(x, y)
				next := misread.lives(alive, misread.neighbors(b, x, y))
				if next != alive {
					b.set(x, y, next)
				}
				if next != found.alive(x, y) {
					if wrong++; wrong > limit {
						return wrong
					}
				}
			}
		}
		b = found
	}
	return wrong
}

// explainWhy looks for a reading that gets no cell wrong, or else at most half as many.
func (v *verdict) explainWhy(t *transcript, wrong int64, o hints) (cause reading, exact bool) {
	total := int64(t.boards-1) * int64(t.width) * int64(t.height)
	v.say("%d of %d cells wrong", wrong, total)
	all := readings(t.rule, shapeIsOpen(o))
	// A limit of 0 rules out most readings within a few cells.
	if i := slices.IndexFunc(all, func(r reading) bool { return t.wrongCells(r, 0) == 0 }); i >= 0 {
		name, advice := all[i].describe(t.rule, shapeIsOpen(o))
		v.say("matches: %s", name)
		v.detail = append(v.detail, advice...)
		return all[i], true
	}
	fewest := wrong/2 + 1
	for _, r := range all {
		if fewest > 1 {
			if n := t.wrongCells(r, fewest-1); n < fewest {
				cause, fewest = r, n
			}
		}
	}
	if fewest > wrong/2 {
		v.say("no simple explanation")
	} else {
		name, _ := cause.describe(t.rule, shapeIsOpen(o))
		v.say("closest: %s (%d of %d cells wrong)", name, fewest, total)
	}
	return cause, false
}

// describe names a reading by its flags and mistakes, with a sentence on each departure.
func (r reading) describe(right rule, eitherShape bool) (name string, advice []string) {
	var flags, names []string
	if r.shape != square || right.shape != square {
		flags = append(flags, "-neighbors "+r.shape.String())
	}
	if r.wrongShape(right, eitherShape) {
		advice = append(advice, "The program takes as neighbors "+[...]string{
			square:  "all the cells within the distance, diagonals included.",
			cross:   "only the cells straight up, down, left and right.",
			diamond: "the cells whose rows plus columns away are within the distance.",
		}[r.shape])
	}
	switch {
	case r.wrap && !(right.edges == torus):
		advice = append(advice, "The count carries on over the edges to the far side; cells beyond an edge should count as dead.")
		fallthrough
	case r.wrap:
		flags = append(flags, "-wrap")
	case (right.edges == torus):
		advice = append(advice, "The count stops at the edges, but should carry on at the far side.")
		flags = append(flags, "-wrap=false")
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

// An outcome is also the exit status.
type outcome int

const judgedRight, judgedWrong, notJudged outcome = 0, 1, 2

type verdict struct {
	status outcome
	line   string
	detail []string
}

func (v *verdict) say(format string, args ...any) {
	v.detail = append(v.detail, fmt.Sprintf(format, args...))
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
		says, shorten(list.spelled()), step, state(r.lives(alive, neighbors)))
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

// replay types the transcript's own answers and Enters into the dialogue, and
// plays from the transcript's own first board.
func replay(c *console, name string, o hints) error {
	var t *transcript
	err := c.slowly("reading "+name, func() (err error) {
		if t, err = loadTranscript(name, o); err == nil {
			t.settleShape(o)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	g := newGame(t.board(0), nil, t.rule)
	g.step = int64(t.firstStep)
	if !t.knowsTiles {
		t.tiles = g.board().population()
	}
	answers, err := t.retype()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c = c.typing(answers + string(t.enters))
	look := tilesStyle
	for q := range questionCount {
		if t.asked[q] != nil {
			if _, err := ask(c, q, &t.settings); err != nil {
				return err
			}
		}
	}
	if answers == "" && (t.oldLayout == stars || t.oldLayout == dots) { // a pattern's run
		look = starsStyle
	}
	return playPrinted(c, g, ending{int64(-1), maxPeriod}, look, waitForEnter(c))
}

// retype returns the lines that answer the questions which the transcript asked.
func (t *transcript) retype() (string, error) {
	var lines strings.Builder
	for q := range questionCount {
		e := t.asked[q]
		if e == nil {
			continue
		}
		for _, try := range e.answers[:max(0, len(e.answers)-1)] {
			if trial := t.settings; trial.set(q, try) != nil {
				lines.WriteString(try + "\n")
			}
		}
		// Keep the answer as it was typed, unless it is missing or a flag overrides it.
		answer, trial := e.answer(), t.settings
		if trial.set(q, answer) != nil || trial.answer(q) != t.answer(q) {
			answer, trial = t.answer(q), t.settings
		}
		if err := trial.set(q, answer); err != nil {
			return "", fmt.Errorf("cannot replay the answer %q, which this program refuses: %w", shorten(answer), err)
		}
		lines.WriteString(answer + "\n")
	}
	return lines.String(), nil
}

// answer is what a person would type at q to get these settings.
func (s settings) answer(q question) string {
	switch q {
	case askSize:
		if s.width != s.height {
			return fmt.Sprintf("%dx%d", s.width, s.height)
		}
		return strconv.Itoa(s.width)
	case askSurvive:
		return s.rule.survive.spelled()
	case askBirth:
		return s.rule.birth.spelled()
	case askDistance:
		return strconv.Itoa(s.rule.distance)
	}
	return strconv.Itoa(s.tiles)
}
