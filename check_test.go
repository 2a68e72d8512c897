package main

// Judging transcripts: verdicts, their causes, and replays.

import (
	"context"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A madeUpRun is a run as a student's program might compute it.
type madeUpRun struct {
	settings
	grids []*board
}

// submit answers the questions with r, and then takes its steps with step, which need not follow r.
func submit(random *rand.Rand, side, steps int, r rule, step func(*board) *board) madeUpRun {
	const percentAlive = 35
	tiles := side * side * percentAlive / 100
	s := madeUpRun{settings: settings{width: side, height: side, rule: r, tiles: tiles}}
	s.grids = []*board{randomBoard(side, side, tiles, random)}
	for i := range steps {
		s.grids = append(s.grids, step(s.grids[i]))
	}
	return s
}

// rightRun is a run of Conway's rule with no fault.
func rightRun(seed uint64, side, steps int) madeUpRun {
	return submit(seeded(seed), side, steps, conway(), under(conway()))
}

// drawnRun asks for Conway's rule, and shows the given pictures.
func drawnRun(pictures ...string) madeUpRun {
	first := picture(pictures[0])
	s := madeUpRun{
		settings: settings{width: first.width, height: first.height, rule: conway(), tiles: first.population()},
	}
	for _, rows := range pictures {
		s.grids = append(s.grids, picture(rows))
	}
	return s
}

func under(r rule) func(*board) *board {
	return func(b *board) *board { return plainStep(b, r) }
}

// inPlaceUnder steps as a program does that has no second board.
func inPlaceUnder(r rule) func(*board) *board {
	return func(b *board) *board {
		b = b.clone()
		for y := range b.height {
			for x := range b.width {
				b.set(x, y, r.lives(b.alive(x, y), r.neighbors(b, x, y)))
			}
		}
		return b
	}
}

// skippingTheFirstRowAndColumn steps as a program does that tests x > 0 && y > 0 before it counts a neighbor.
func skippingTheFirstRowAndColumn(r rule) func(*board) *board {
	return func(b *board) *board {
		counted := newBoard(b.width, b.height)
		for _, at := range b.liveCells() {
			counted.set(at.X, at.Y, at.X > 0 && at.Y > 0)
		}
		next := newBoard(b.width, b.height)
		for y := range b.height {
			for x := range b.width {
				next.set(x, y, r.lives(b.alive(x, y), r.neighbors(counted, x, y)))
			}
		}
		return next
	}
}

func flip(b *board, x, y int) { b.set(x, y, !b.alive(x, y)) }

func (s madeUpRun) questions() string {
	text := ""
	for q := range questionCount {
		text += q.prompt() + s.answer(q) + "\n"
	}
	return text
}

func (s madeUpRun) steps(live, dead, gap string) string {
	text := ""
	for n, b := range s.grids {
		text += fmt.Sprintf("Step %d:\n%s%s\n", n, draw(b, live, dead, gap), pausePrompt)
	}
	return text
}

// String is the transcript as the handout shows it.
func (s madeUpRun) String() string { return s.questions() + s.steps("A", "d", " ") }

func inHandoutMarks(b *board) string { return draw(b, "A", "d", " ") }

// worldFlags gives what the five answers cannot say about a rule.
func worldFlags(r rule) string { return fmt.Sprintf("-neighbors %v -edges %v", r.shape, r.edges) }

// check returns the verdict on text, without the file's name. It makes sure that
// the exit status and standard error agree with that verdict.
func check(t *testing.T, text, flags string, more ...string) string {
	t.Helper()
	path := tempFile(t, "t.txt", text)
	r := life("", "-check "+flags, append(more, path)...)
	verdict := strings.TrimPrefix(r.out, path+": ")
	openings := []string{judgedRight: "ok, ", judgedWrong: "wrong at ", notJudged: "not judged: "}
	status := slices.IndexFunc(openings, func(opening string) bool { return strings.HasPrefix(verdict, opening) })
	wantsError := status == int(notJudged)
	if r.status != status || (r.err != "") != wantsError {
		t.Errorf("status %d with %q and error %q", r.status, verdict, r.err)
	}
	return verdict
}

// replayed returns what -replay prints for text.
func replayed(t *testing.T, text, flags string, more ...string) string {
	t.Helper()
	return life("", "-replay "+flags, append(more, tempFile(t, "t.txt", text))...).succeeds(t)
}

func verdictBegins(t *testing.T, verdict, want string) {
	t.Helper()
	if !strings.HasPrefix(verdict, want) {
		t.Errorf("the verdict should begin with %q, but is:\n%.1500s", want, verdict)
	}
}

// fewerIfShort chooses how many cases a test takes, with and without -short.
func fewerIfShort(all, few int) int {
	if testing.Short() {
		return few
	}
	return all
}

func replace(text, pattern, with string) string {
	return regexp.MustCompile(pattern).ReplaceAllString(text, with)
}

func flatten(text string) string { return strings.Join(strings.Fields(text), " ") }

// Verdicts.

func TestWhatAVerdictOwnsUpTo(t *testing.T) {
	crashed := rightRun(17, 14, 1).String() + "Traceback (most recent call last):\nIndexError: list index\n"
	t.Run("a crash after a right step", func(t *testing.T) {
		v := check(t, crashed, "")
		verdictBegins(t, v, "ok, 1 steps\n")
		contains(t, v, `Its last line is "IndexError: list index".`)
	})
	t.Run("too few steps", func(t *testing.T) {
		verdictBegins(t, check(t, crashed, "-steps 2"), "wrong at step 1: the run ends here, after 1 of 2 steps")
	})
	t.Run("enough steps to test everything", func(t *testing.T) {
		v := check(t, crashed, "-steps 1")
		verdictBegins(t, v, "ok, 1 steps\n")
		if strings.Contains(v, "not tested") {
			t.Errorf("nothing was left untested, but the verdict is:\n%s", v)
		}
	})
	t.Run("a still life tests little", func(t *testing.T) {
		v := check(t, life("\n", "block -steps 1").out, "-rule Life -steps 5")
		verdictBegins(t, v, "ok, 1 steps\n")
		contains(t, v, "  not tested: the number of tiles; -neighbors cross; -wrap; uses distance 2; updates in place; other lists\n")
	})
	t.Run("other lists, in the student's marks", func(t *testing.T) {
		s := submit(seeded(3), 14, 8, conway(), under(ruleOf("B3/S023")))
		contains(t, check(t, s.questions()+s.steps("X", "-", " "), ""), "  matches: survive 0 2 3, birth 3\n", "[X]")
	})
}

// randomScript answers the questions, now and then badly at first, and presses Enter a few times.
func randomScript(random *rand.Rand, s settings) string {
	script := ""
	for q := range questionCount {
		badAnswers := pick(random, "", "", "\n", "what: is this?\n", "error\n-1\n")
		script += badAnswers + s.answer(q) + "\n"
	}
	enter := pick(random, "\n", "\n", "next\n", "a: 1\n")
	script += strings.Repeat(enter, 1+random.IntN(12))
	return script + pick(random, "", "q\n")
}

func TestOurOwnRunsPassAndReplayExactly(t *testing.T) {
	random := seeded(12)
	for range fewerIfShort(200, 10) {
		s := settings{width: pick(random, 1, 2, 3, 5, 20, 65), height: pick(random, 1, 2, 3, 7)}
		distance := min(pick(random, 1, 1, 2, 3), max(s.width, s.height))
		s.rule = randomRule(random, distance, deadEdges, torus)
		s.tiles = random.IntN(s.width*s.height + 1)
		flags := worldFlags(s.rule)
		text := life(randomScript(random, s), flags+" -seed", fmt.Sprint(random.Uint64())).succeeds(t)

		// Each board has a heading that ends in a colon. Neither the first nor the final state is a step.
		steps := strings.Count(text, ":\n") - 1 - strings.Count(text, "final")
		if v := check(t, text, flags); !strings.HasPrefix(v, fmt.Sprintf("ok, %d steps\n", steps)) {
			t.Fatalf("%s\n%s", v, text)
		}
		sameText(t, text, replayed(t, text, flags), text)
	}
}

// On a tiny board, a row such as A d A could pass for a d in a frame.
func TestTinyBoardsInEveryStyle(t *testing.T) {
	for seed := range fewerIfShort(300, 12) {
		height := 1 + seed%2
		tiles := seed % 4
		script := fmt.Sprintf("3x%d\n1\n1 2\n1\n%d\n\n\n", height, tiles)
		flags := fmt.Sprintf("-seed %d -steps 2 -until never -style %s", seed, style(seed%3))
		text := life(script, flags).succeeds(t)
		if v := life(text, "-check - -neighbors square").out; !strings.HasPrefix(v, "-: ok, 2 steps\n") {
			t.Fatalf("%s%s", v, text)
		}
	}
}

func TestRunsWithFewerQuestions(t *testing.T) {
	const allFlags = "-size 9 -rule Life -tiles 30"
	cases := []struct {
		run    string
		script string
		flags  string // The checker needs these to make up for the questions.
		slow   bool
	}{
		{run: "glider", script: "\n\nq\n", flags: "-rule Life"},
		{run: "diehard", script: strings.Repeat("\n", 200), flags: "-rule Life", slow: true},
		{run: "-seed 1 -size 9", script: "2 3\n3\n1\n30\n\n\n"},
		{run: "-seed 1 -rule Life", script: "9x4\n20\n\n\n", flags: "-rule Life"},
		{run: "-seed 1 " + allFlags, script: "\n\n", flags: allFlags},
	}
	for _, c := range cases {
		t.Run(c.run, func(t *testing.T) {
			if c.slow && testing.Short() {
				t.Skip("the run is long")
			}
			text := life(c.script, c.run).succeeds(t)
			for name, spelled := range spellings(text) {
				verdictBegins(t, check(t, spelled, c.flags), "ok, ")
				sameText(t, name, replayed(t, spelled, c.flags), text)
			}
		})
	}
	t.Run("no rule at all", func(t *testing.T) {
		contains(t, check(t, life("\n\n", "glider").out, ""), "not judged", "-rule")
	})
}

func TestAnyFlippedCellIsLocated(t *testing.T) {
	const side, steps = 9, 4
	random := seeded(13)
	for range fewerIfShort(100, 10) {
		r := randomRule(random, pick(random, 1, 2), deadEdges, torus)
		when := 1 + random.IntN(steps)
		x, y := random.IntN(side), random.IntN(side)
		step := 0
		s := submit(random, side, steps, r, func(b *board) *board {
			step++
			next := plainStep(b, r)
			if step == when {
				flip(next, x, y)
			}
			return next
		})
		v := check(t, s.String(), worldFlags(r))
		verdictBegins(t, v, fmt.Sprintf("wrong at step %d, row %d, column %d:", when, y+1, x+1))
		contains(t, v, "  1 of 324 cells wrong\n")
		contains(t, v, fmt.Sprintf("has %d live neighbor", r.neighbors(s.grids[when-1], x, y)))
	}
}

func TestThePictureOfALargeBoardShowsTheWrongCell(t *testing.T) {
	// Rows and columns count from 1 here, as in a verdict.
	cases := []struct {
		name        string
		row, column int
		top, left   int // The picture starts here, and is 20 cells each way.
	}{
		{name: "top left", row: 1, column: 1, top: 1, left: 1},
		{name: "inside", row: 26, column: 41, top: 16, left: 31},
		{name: "near the right", row: 30, column: 67, top: 20, left: 51},
		{name: "bottom right", row: 70, column: 70, top: 51, left: 51},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := rightRun(23, 70, 1)
			expected := s.grids[1].clone()
			found := s.grids[1]
			wrong := image.Pt(c.column-1, c.row-1)
			flip(found, wrong.X, wrong.Y)

			want := fmt.Sprintf("  Columns %d to %d, with the differences in [brackets]:\n", c.left, c.left+19)
			want += fmt.Sprintf("  row  %-42s found\n", "expected")
			for row := c.top; row < c.top+20; row++ {
				start := image.Pt(c.left-1, row-1)
				both := twentyCells(expected, start, wrong) + "  " + twentyCells(found, start, wrong)
				want += fmt.Sprintf("  %3d %s\n", row, strings.TrimRight(both, " "))
			}
			contains(t, check(t, s.String(), ""), want+"  1 of 4900 cells wrong\n")
		})
	}
}

// twentyCells draws part of a row, with the wrong cell in brackets if it is there.
func twentyCells(b *board, start, wrong image.Point) string {
	text := []byte(strings.Repeat(" d", 20) + " ")
	for i := range 20 {
		cell := start.Add(image.Pt(i, 0))
		if b.alive(cell.X, cell.Y) {
			text[2*i+1] = 'A'
		}
		if cell == wrong {
			text[2*i] = '['
			text[2*i+2] = ']'
		}
	}
	return string(text)
}

func TestTheCauseIsNamed(t *testing.T) {
	const wide = "R2,C2,S2-4,B3"
	cases := []struct {
		cause string
		asked string
		step  func(*board) *board
	}{
		{cause: "-wrap", asked: "Life", step: under(ruleOf("Life:T1"))},
		{cause: "-neighbors cross -wrap", asked: wide, step: under(ruleOf(wide + ",N+:T1"))},
		{cause: "-neighbors diamond", asked: wide, step: under(ruleOf(wide + ",NN"))},
		{cause: "updates in place", asked: "Life", step: inPlaceUnder(conway())},
		{cause: "counts itself", asked: "Life", step: under(ruleOf("B3/S12"))},
		{cause: "uses distance 1", asked: "R3,C2,S2-4,B3", step: under(ruleOf("B3/S234"))},
		{cause: "uses distance 2", asked: "R3,C2,S2-4,B3", step: under(ruleOf(wide))},
		{cause: "-neighbors cross, uses distance 3", asked: wide, step: under(ruleOf("R3,C2,S2-4,B3,N+"))},
		{cause: "reads only the first count of a list", asked: "B36/S23", step: under(ruleOf("B3/S2"))},
		{cause: "lists swapped", asked: "Life", step: under(ruleOf("B23/S3"))},
		{cause: "-neighbors cross, updates in place", asked: wide, step: inPlaceUnder(ruleOf(wide + ",N+"))},
		{
			cause: "-wrap, updates in place, births use the survive list",
			asked: "Life",
			step:  inPlaceUnder(ruleOf("B23/S23:T1")),
		},
	}
	for _, c := range cases {
		t.Run(c.cause, func(t *testing.T) {
			v := check(t, submit(seeded(14), 14, 5, ruleOf(c.asked), c.step).String(), "")
			// The square is named too where the run is nearer to a right one with a cross.
			matches := regexp.MustCompile(`matches: (-neighbors square,? )?` + c.cause + "\n")
			if !matches.MatchString(v) {
				t.Errorf("want matches: %s in %s", c.cause, v)
			}
			if !strings.Contains(c.cause, "cross") && strings.Contains(v, "cross") {
				t.Errorf("the verdict reads as if the program used cross: %s", v)
			}
		})
	}
	t.Run("-wrap=false", func(t *testing.T) {
		contains(t, check(t, rightRun(14, 14, 5).String(), "-wrap"), "  matches: -wrap=false\n")
	})
	t.Run("a cause and a slip", func(t *testing.T) {
		s := submit(seeded(14), 14, 5, conway(), under(ruleOf("Life:T1")))
		flip(s.grids[5], 7, 7)
		contains(t, check(t, s.String(), ""), "  closest: -wrap (1 of 980 cells wrong)\n")
	})
	t.Run("noise", func(t *testing.T) {
		random := seeded(15)
		s := submit(random, 14, 5, conway(), func(*board) *board { return soup(random, 14, 14) })
		contains(t, check(t, s.String(), ""), "  no simple explanation\n")
	})
}

func TestTheCauseOfAProgramThatFollowsNoShape(t *testing.T) {
	cases := []struct {
		cause string
		step  func(*board) *board
	}{
		{cause: "matches: the board never changes", step: (*board).clone},
		{cause: "matches: every cell dies", step: func(b *board) *board { return newBoard(b.width, b.height) }},
		{cause: "matches: survive 0 2 3, birth 3", step: under(ruleOf("B3/S023"))},
		{cause: "only at the edges: top, left", step: skippingTheFirstRowAndColumn(conway())},
		{cause: "only at the edges: bottom", step: func(b *board) *board {
			next := plainStep(b, conway())
			for x := range b.width {
				next.set(x, b.height-1, false)
			}
			return next
		}},
	}
	for _, c := range cases {
		t.Run(c.cause, func(t *testing.T) {
			contains(t, check(t, submit(seeded(14), 14, 5, conway(), c.step).String(), ""), "  "+c.cause+"\n")
		})
	}
}

func TestTheCauseIsNotGuessedFromAFewCells(t *testing.T) {
	// Two departures together would explain this step, but it has too few wrong cells to show that.
	s := submit(seeded(11), 4, 1, conway(), inPlaceUnder(ruleOf("Life:T1")))
	contains(t, check(t, s.String(), "-neighbors square"), "  no simple explanation\n")
}

func TestOtherListsNeedNotShowEveryCount(t *testing.T) {
	// No cell here has eight neighbors, so the birth on 8 stays as it was asked for.
	s := submit(seeded(3), 14, 1, ruleOf("B38/S23"), under(ruleOf("B3/S234")))
	contains(t, check(t, s.String(), ""), "  matches: survive 2 3 4, birth 3 8\n")

	// Five wrong cells with three or more different counts are no evidence of other lists.
	text := drawnRun("*... **** .*.*", "*.*. .*** *.**").String()
	if v := check(t, text, "-neighbors square"); !strings.Contains(v, "5 of 12") || strings.Contains(v, "matches: survive") {
		t.Error(v)
	}
}

func TestAReplayWithoutEcho(t *testing.T) {
	const script = "6\n2 3\n3\n9\n1\n14\n\n\n"
	silent := life(script, "-seed 3 -echo=false").succeeds(t)
	sameText(t, "-replay", replayed(t, silent, "-echo=false -answers", tempFile(t, "script.txt", script)), silent)
}

func TestTheCauseWithFewestDeparturesIsNamed(t *testing.T) {
	// This step is right if a cell counts itself, and also with a cross on a torus.
	text := drawnRun("**.** ..*.. ..*.. **.**", "***** ..... ..... *****").String()
	verdictBegins(t, check(t, text, "-neighbors cross -wrap"), "ok, 1 steps\n")
	contains(t, check(t, text, "-neighbors square"), "  matches: counts itself\n")
}

// The checker counts with running sums, which must agree with the plain step on one board.
func TestUpdatingInPlaceIsRecognizedInEveryWorld(t *testing.T) {
	random := seeded(24)
	for range fewerIfShort(60, 15) {
		r := randomRule(random, pick(random, 1, 2, 5), deadEdges, torus)
		if r.distance == 1 {
			r.edges = pick(random, r.edges, klein)
		}
		s := submit(random, pick(random, 6, 9), 3, r, inPlaceUnder(r))
		v := check(t, s.String(), worldFlags(r))
		want := "matches: "
		if strings.HasPrefix(v, "ok") {
			want = "updates in place" // It made no difference, so it is listed as not tested.
		}
		if !strings.Contains(v, want) {
			t.Errorf("%v, -edges %v: %s", r, r.edges, v)
		}
	}
}

func TestEitherNeighborhoodIsAccepted(t *testing.T) {
	handout := rule{survive: counts{{1, 2}}, birth: counts{{2, 2}}, distance: 2, shape: cross}
	text := submit(seeded(16), 14, 3, handout, under(handout)).String()
	verdictBegins(t, check(t, text, ""), "ok, 3 steps (-neighbors cross)\n")
	sameText(t, "-replay", replayed(t, text, ""), text)

	v := check(t, text, "-neighbors square")
	verdictBegins(t, v, "wrong at step 1,")
	contains(t, v, "  matches: -neighbors cross\n")
}

func TestTheCoursesMarksInEitherCase(t *testing.T) {
	wrapping := submit(seeded(14), 14, 5, conway(), under(ruleOf("Life:T1")))
	empty := drawnRun(".... .... .... ....", ".... .... .... ....")
	for _, m := range []string{"AD", "ad", "aD"} {
		live, dead := m[:1], m[1:]
		contains(t, check(t, wrapping.questions()+wrapping.steps(live, dead, " "), ""), "  matches: -wrap\n")
		verdictBegins(t, check(t, empty.questions()+empty.steps(live, dead, " "), ""), "ok, 1 steps\n")
	}
}

func TestTheSquareWinsATie(t *testing.T) {
	// A block holds still under both shapes, so both get just the stray cell wrong.
	const block = "**... **... ..... ..... ....."
	const withStray = "**... **... ..... ..... ....*"
	verdictBegins(t, check(t, drawnRun(block, block).String(), ""), "ok, 1 steps\n")
	verdictBegins(t, check(t, drawnRun(block, withStray).String(), ""),
		"wrong at step 1, row 5, column 5: the cell is alive, but should be dead\n")
}

func TestClaims(t *testing.T) {
	const (
		flat    = "... *** ..."
		upright = ".*. .*. .*."
		corner  = "**. *.. ..."
		block   = "**. **. ..."
		stable  = "Board has stabilized, final state:\n"

		stillChanging = "wrong at step 3: claims to have stabilized, but the board is new and still changing\n"
		notSo         = "wrong at step 2: claims to have stabilized, but it is not so that "
	)
	shown := func(pictures ...string) string { return drawnRun(pictures...).String() }
	final := func(rows string) string { return stable + inHandoutMarks(picture(rows)) }
	blinkerSaying := func(line string) string { return shown(flat, upright, flat) + line + "\n" + final(flat) }
	miscounted := drawnRun(corner, block)
	miscounted.tiles = 4
	moving := rightRun(17, 14, 3)
	last := inHandoutMarks(moving.grids[3])
	next := inHandoutMarks(plainStep(moving.grids[3], conway()))

	cases := []struct{ name, text, want string }{
		{
			name: "after the repeat",
			text: shown(corner, block, block) + final(block),
			want: "ok, 2 steps\n  The run stabilized.\n",
		},
		{name: "instead of the repeat", text: shown(corner, block) + final(block), want: "ok, 1 steps\n"},
		{name: "above the first still board", text: shown(corner) + final(block), want: "ok, 0 steps\n"},
		{
			name: "with no final state",
			text: shown(corner, block) + "The board is stable.\n",
			want: "ok, 1 steps\n  The run stabilized.\n",
		},
		{
			name: "a still board three times",
			text: shown(corner, block, block, block),
			want: "ok, 3 steps\n  The run stabilized, and then",
		},
		{
			name: "a still board four times",
			text: shown(corner, block, block, block, block),
			want: "ok, 4 steps\n  The run went on past a still board, which it showed from step 1 on.\n",
		},
		{name: "a cycle with no claim", text: shown(flat, upright, flat, upright, flat), want: "ok, 4 steps\n"},
		{name: "the right numbers", text: blinkerSaying("Step 2 repeats step 0 (period 2)."), want: "ok, 2 steps\n"},
		{
			name: "the wrong earlier step",
			text: blinkerSaying("Step 2 repeats step 1 (period 1)."),
			want: notSo + "step 2 repeats step 1 with period 1\n",
		},
		{
			name: "the wrong period",
			text: blinkerSaying("Step 2 repeats step 0 (period 1)."),
			want: notSo + "step 2 repeats step 0 with period 1\n",
		},
		{
			name: "a step that repeats itself",
			text: blinkerSaying("Step 2 repeats step 2 (period 0)."),
			want: notSo + "step 2 repeats step 2 with period 0\n",
		},
		{
			name: "the wrong final state",
			text: shown(corner, block, block) + final(corner),
			want: "wrong at step 2, row 2, column 2: claims to have stabilized, but the final state differs",
		},
		{
			name: "a damaged final state",
			text: shown(corner, block, block) + stable + "A A d\nA\nd d d\n",
			want: "not judged: line 22:",
		},
		{
			name: "the wrong number of tiles",
			text: miscounted.String(),
			want: "wrong at step 0: 3 live tiles, but 4 were asked for\n",
		},
		{name: "too early, with the last board", text: moving.String() + stable + last, want: stillChanging},
		{name: "too early, with the next board", text: moving.String() + stable + next, want: stillChanging},
		{name: "too early, on one line", text: flatten(moving.String() + stable + last), want: stillChanging},
		{name: "too early, in other words", text: moving.String() + "No more changes!\n", want: stillChanging},
		{
			name: "stable, and all have died",
			text: shown(corner, block) + "The board is stable.\nAll cells have died.\n",
			want: "wrong at step 1: claims",
		},
		{
			name: "all have died, and so stable",
			text: shown(corner, block) + "All cells have died, so the board is stable.\n",
			want: "wrong at step 1: claims",
		},
		{
			name: "a goodbye is no claim",
			text: moving.String() + "Goodbye. Final board:\n" + last,
			want: "ok, 3 steps\n  The run was cut off",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			verdictBegins(t, check(t, c.text, ""), c.want)
		})
	}
}

func TestARunMustBeginWithTheStart(t *testing.T) {
	const ok, wrong = "ok, 3 steps", "wrong at step 0: not the start pattern"
	at := func(x, y int) *board { return paste(newBoard(9, 8), picture("..* *.* .**"), x, y) }
	floats := tempFile(t, "floats.txt", "..*\n*.*\n.**\n")
	whole := tempFile(t, "whole.txt", inHandoutMarks(at(2, 1)))
	crossRule := conway()
	crossRule.shape = cross
	cases := []struct {
		name, start, flags string
		first              *board
		rule               rule
		verdict            string
	}{
		{name: "anywhere", start: floats, first: at(6, 5), verdict: ok},
		{name: "its next step", start: floats, first: plainStep(at(1, 2), conway()), verdict: ok},
		{name: "its next step, cut by an edge", start: floats, first: plainStep(at(6, 2), conway()), verdict: ok},
		{
			name:    "its next step under a cross",
			start:   floats,
			first:   plainStep(at(1, 2), crossRule),
			rule:    crossRule,
			verdict: ok,
		},
		{
			name:    "two steps on",
			start:   floats,
			first:   plainStep(plainStep(at(1, 2), conway()), conway()),
			verdict: wrong,
		},
		{name: "with a stray cell", start: floats, first: paste(at(1, 1), picture("*"), 8, 7), verdict: wrong},
		{name: "another pattern", start: "lwss", first: at(1, 1), verdict: wrong},
		{name: "too large to be it", start: "gosper-gun", first: at(1, 1), verdict: wrong},
		{name: "a whole board", start: whole, first: at(2, 1), verdict: ok},
		{name: "a whole board's next step", start: whole, first: plainStep(at(2, 1), conway()), verdict: ok},
		{name: "a whole board, moved", start: whole, first: at(3, 1), verdict: wrong},
		{name: "a larger board", start: whole, first: at(2, 1).moved(image.Point{}, 10, 8), verdict: wrong},
		{name: "marks that are the transcript's", start: floats, flags: "-marks Ad", first: at(1, 1), verdict: ok},
		{
			name: "marks that it needs too", start: tempFile(t, "marks.txt", "ooA\nAoA\noAA\n"), flags: "-marks Ao",
			first: at(1, 1), verdict: ok,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.rule.distance == 0 {
				c.rule = conway()
			}
			s := drawnRun(pictureOf(c.first))
			for i := range 3 {
				s.grids = append(s.grids, plainStep(s.grids[i], c.rule))
			}
			dead := "d"
			if c.flags == "-marks Ao" {
				dead = "o"
			}
			verdictBegins(t, check(t, s.questions()+s.steps("A", dead, " "), c.flags, "-start", c.start), c.verdict)
		})
	}
}

func TestAClassGetsTheWorstStatus(t *testing.T) {
	r := life("", "-check examples/wrong.txt absent.txt examples/right.txt")
	r.refused(t, "absent.txt")
	verdictBegins(t, r.out, "examples/wrong.txt: wrong at")
	contains(t, r.out, "\nabsent.txt: not judged", "\nexamples/right.txt: ok")
}

// longestJudging is far more than any test needs. It makes one fail that would otherwise hang.
const longestJudging = time.Minute

func TestCtrlCEndsACheckThatWaitsForInput(t *testing.T) {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	testEnded := make(chan struct{})
	defer close(testEnded)
	blocked := readerFunc(func([]byte) (int, error) {
		cancel(interruption(syscall.SIGINT))
		<-testEnded
		return 0, io.EOF
	})
	ended := make(chan int, 1)
	go func() { ended <- run(ctx, []string{"-check", "-"}, blocked, io.Discard, io.Discard) }()
	select {
	case status := <-ended:
		if want := 128 + int(syscall.SIGINT); status != want {
			t.Errorf("status %d, want %d", status, want)
		}
	case <-time.After(longestJudging):
		t.Error("it goes on waiting after Ctrl-C")
	}
}

// Ten times the steps should take ten times the time and the memory.
func BenchmarkCheckALongRun(b *testing.B) {
	const flags = "-seed 1 -size 20 -rule B357/S1357 -tiles 150 -until never"
	for _, steps := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			text := life(strings.Repeat("\n", steps), flags).succeeds(b)
			path := tempFile(b, "t.txt", text)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			b.ResetTimer()
			for range b.N {
				life("", "-rule B357/S1357 -check", path).succeeds(b)
			}
		})
	}
}

// The class has 200 transcripts of 100 steps on 20x20, half of them wrong in four different ways.
func BenchmarkCheckAClass(b *testing.B) {
	const side = 20
	random := seeded(22)
	slip := func(now *board) *board {
		next := plainStep(now, conway())
		next.set(random.IntN(side), random.IntN(side), true)
		return next
	}
	noise := func(*board) *board { return soup(random, side, side) }
	wrongSteps := []func(*board) *board{under(ruleOf("Life:T1")), inPlaceUnder(conway()), slip, noise}
	var files []string
	for n := range 100 {
		for _, step := range []func(*board) *board{under(conway()), wrongSteps[n%len(wrongSteps)]} {
			files = append(files, tempFile(b, "t.txt", submit(random, side, 100, conway(), step).String()))
		}
	}
	b.ResetTimer()
	for range b.N {
		if r := life("", "-check", files...); strings.Count(r.out, ": ok, 100 steps") != 100 {
			b.Fatal(r.out)
		}
	}
}
