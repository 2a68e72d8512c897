package main

// Judging transcripts: verdicts, their causes and replays, and then the layouts that must be read.

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	// Two departures together would explain this step, but it has too few wrong cells to show that.
	s := submit(seeded(11), 4, 1, conway(), inPlaceUnder(ruleOf("Life:T1")))
	contains(t, check(t, s.String(), "-neighbors square"), "  no simple explanation\n")
}

func TestOtherListsNeedNotShowEveryCount(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	const script = "6\n2 3\n3\n9\n1\n14\n\n\n"
	silent := life(script, "-seed 3 -echo=false").succeeds(t)
	sameText(t, "-replay", replayed(t, silent, "-echo=false -answers", tempFile(t, "script.txt", script)), silent)
}

func TestTheCauseWithFewestDeparturesIsNamed(t *testing.T) {
	t.Parallel()
	// This step is right if a cell counts itself, and also with a cross on a torus.
	text := drawnRun("**.** ..*.. ..*.. **.**", "***** ..... ..... *****").String()
	verdictBegins(t, check(t, text, "-neighbors cross -wrap"), "ok, 1 steps\n")
	contains(t, check(t, text, "-neighbors square"), "  matches: counts itself\n")
}

// The checker counts with running sums, which must agree with the plain step on one board.
func TestUpdatingInPlaceIsRecognizedInEveryWorld(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	handout := rule{survive: counts{{1, 2}}, birth: counts{{2, 2}}, distance: 2, shape: cross}
	text := submit(seeded(16), 14, 3, handout, under(handout)).String()
	verdictBegins(t, check(t, text, ""), "ok, 3 steps (-neighbors cross)\n")
	sameText(t, "-replay", replayed(t, text, ""), text)

	v := check(t, text, "-neighbors square")
	verdictBegins(t, v, "wrong at step 1,")
	contains(t, v, "  matches: -neighbors cross\n")
}

func TestTheCoursesMarksInEitherCase(t *testing.T) {
	t.Parallel()
	wrapping := submit(seeded(14), 14, 5, conway(), under(ruleOf("Life:T1")))
	empty := drawnRun(".... .... .... ....", ".... .... .... ....")
	for _, m := range []string{"AD", "ad", "aD"} {
		live, dead := m[:1], m[1:]
		contains(t, check(t, wrapping.questions()+wrapping.steps(live, dead, " "), ""), "  matches: -wrap\n")
		verdictBegins(t, check(t, empty.questions()+empty.steps(live, dead, " "), ""), "ok, 1 steps\n")
	}
}

func TestTheSquareWinsATie(t *testing.T) {
	t.Parallel()
	// A block holds still under both shapes, so both get just the stray cell wrong.
	const block = "**... **... ..... ..... ....."
	const withStray = "**... **... ..... ..... ....*"
	verdictBegins(t, check(t, drawnRun(block, block).String(), ""), "ok, 1 steps\n")
	verdictBegins(t, check(t, drawnRun(block, withStray).String(), ""),
		"wrong at step 1, row 5, column 5: the cell is alive, but should be dead\n")
}

func TestClaims(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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

func TestAnotherStartIsNotHeldAgainstADoubtfulReading(t *testing.T) {
	t.Parallel()
	text := contentOf(t, filepath.Join(transcriptFolder, "frame-of-dead-cells.txt"))
	verdictBegins(t, check(t, text, "-rule Life -start acorn"), "not judged: the outermost cells")
	verdictBegins(t, check(t, text, "-rule Life -start acorn -size 8x6"), "wrong at step 0: not the start pattern")
}

func TestAClassGetsTheWorstStatus(t *testing.T) {
	t.Parallel()
	r := life("", "-check examples/wrong.txt absent.txt examples/right.txt")
	r.refused(t, "absent.txt")
	verdictBegins(t, r.out, "examples/wrong.txt: wrong at")
	contains(t, r.out, "\nabsent.txt: not judged", "\nexamples/right.txt: ok")
}

// longestJudging is far more than any test needs. It makes one fail that would otherwise hang.
const longestJudging = time.Minute

func TestCtrlCEndsACheckThatWaitsForInput(t *testing.T) {
	t.Parallel()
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

// Reading transcripts: the small ones in examples/testdata/transcripts, and seeded ones in many layouts.

const transcriptFolder = "examples/testdata/transcripts"

// A transcriptCase is a line of verdicts.csv, which the folder's README explains.
type transcriptCase struct {
	name, text string
	flags      []string
	verdict    string
	live, dead string
}

func transcriptCases(t testing.TB) []transcriptCase {
	t.Helper()
	table := contentOf(t, filepath.Join(transcriptFolder, "verdicts.csv"))
	records, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var cases []transcriptCase
	for _, record := range records[1:] {
		c := transcriptCase{
			name:    record[0],
			text:    contentOf(t, filepath.Join(transcriptFolder, record[0])),
			flags:   strings.Fields(record[1]),
			verdict: record[2],
			live:    record[3],
			dead:    record[4],
		}
		if i := slices.Index(c.flags, "-answers"); i >= 0 {
			c.flags[i+1] = filepath.Join(transcriptFolder, c.flags[i+1])
		}
		cases = append(cases, c)
	}
	return cases
}

// verdictOn judges text as -check does, but without a file, since the tests judge thousands.
func (c transcriptCase) verdictOn(t *testing.T, text string) string {
	t.Helper()
	cmd, err := parseCommand(append([]string{"-check", "-"}, c.flags...))
	if err != nil {
		t.Fatal(err)
	}
	told := hints{given: cmd.given, marks: cmd.marks}
	if i := slices.Index(c.flags, "-answers"); i >= 0 {
		told.script = scriptLines([]byte(contentOf(t, c.flags[i+1])))
	}
	v := checkTranscript("-", strings.NewReader(text), instructions{hints: told}, 0)
	return v.line + " " + strings.Join(v.detail, " ")
}

func TestTranscriptsGetTheirVerdicts(t *testing.T) {
	t.Parallel()
	unused, _ := filepath.Glob(filepath.Join(transcriptFolder, "*.txt"))
	for _, c := range transcriptCases(t) {
		unused = slices.DeleteFunc(unused, func(path string) bool { return filepath.Base(path) == c.name })
		t.Run(c.name, func(t *testing.T) {
			verdictBegins(t, c.verdictOn(t, c.text), c.verdict)
		})
	}
	if len(unused) > 0 {
		t.Errorf("verdicts.csv has no line for %v", unused)
	}
}

func TestASlipInATranscriptIsLocated(t *testing.T) {
	t.Parallel()
	for _, c := range transcriptCases(t) {
		if c.live == "" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			// That corner would die on an endless plane too, so without the edges the run might be a window.
			c.flags = append(c.flags, "-edges", "dead")
			i := strings.LastIndex(c.text, c.live)
			slipped := c.text[:i] + c.dead + c.text[i+len(c.live):]
			verdictBegins(t, c.verdictOn(t, slipped), "wrong at step 3, row 6, column 8:")
		})
	}
}

func TestNoCutMakesARightTranscriptWrong(t *testing.T) {
	t.Parallel()
	for _, c := range transcriptCases(t) {
		if !strings.HasPrefix(c.verdict, "ok") {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			for end := len(c.text); end > 0; end -= fewerIfShort(11, 499) {
				if v := c.verdictOn(t, c.text[:end]); strings.HasPrefix(v, "wrong") {
					t.Fatalf("%s, for\n%s", v, c.text[:end])
				}
			}
		})
	}
}

func TestATranscriptInAnyEncodingGetsTheSameVerdict(t *testing.T) {
	t.Parallel()
	for name, text := range spellings(rightRun(11, 14, 4).String()) {
		t.Run(name, func(t *testing.T) {
			verdictBegins(t, check(t, text, ""), "ok, 4 steps\n")
		})
	}
}

func TestATranscriptThatIsNotText(t *testing.T) {
	t.Parallel()
	var everyByte []byte
	for c := range 256 {
		everyByte = append(everyByte, byte(c))
	}
	verdictBegins(t, check(t, string(everyByte), ""), "not judged: it is not text\n")
}

func TestATranscriptThatCannotBeReadToItsEnd(t *testing.T) {
	t.Parallel()
	in := io.MultiReader(strings.NewReader(rightRun(11, 14, 4).String()), iotest.ErrReader(errors.New("bad disk")))
	verdictBegins(t, checkTranscript("-", in, instructions{}, 0).line, "not judged: bad disk")
}

func TestATranscriptIsReadNoFurtherThanEnough(t *testing.T) {
	t.Parallel()
	s := rightRun(11, 14, 4)
	flip(s.grids[3], 0, 0)
	text := strings.Replace(s.String(), "Step 3:", "All cells have died.", 1)
	v := checkTranscript("-", strings.NewReader(text), instructions{hints: hints{enough: 2}}, 0)
	sameText(t, "the verdict", v.line, "ok, 2 steps")
}

func TestTheEntersThatATranscriptShowsTaken(t *testing.T) {
	t.Parallel()
	s := rightRun(11, 6, 1)
	lastPause := strings.LastIndex(s.String(), pausePrompt)
	unechoed := strings.TrimSpace(pausePrompt) + " "
	cases := []struct{ name, ending, enters string }{
		{name: "none at the last pause", ending: pausePrompt, enters: "\n"},
		{name: "a q", ending: pausePrompt + "q\n", enters: "\nq\n"},
		{name: "a q at another pause", ending: "Continue? q\n", enters: "\nq\n"},
		{name: "a pause with no colon", ending: "Press enter\n", enters: "\n"},
		{name: "the next heading", ending: unechoed + "Step 2\n", enters: "\n\n"},
		{name: "a count of the steps", ending: pausePrompt + "\nStopped at step 1\n", enters: "\n"},
		{name: "part of a board", ending: pausePrompt + "\nStep 2:\nA d A d A d\n", enters: "\n\n"},
		{name: "a claim", ending: unechoed + "All cells have died.\n", enters: "\n\n"},
		{name: "a closing line", ending: unechoed + "Final state:\n", enters: "\n\n"},
		{name: "part of our own claim", ending: pausePrompt + "\nBoard has stabiliz", enters: "\n\n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			read, err := readTranscript(s.String()[:lastPause]+c.ending, hints{})
			if err != nil {
				t.Fatal(err)
			}
			sameText(t, "the Enters", string(read.likeliestRun.enters), c.enters)
		})
	}
}

func TestATranscriptOnStandardInput(t *testing.T) {
	t.Parallel()
	text := rightRun(11, 14, 4).String()
	verdictBegins(t, life(text, "-check -").succeeds(t), "-: ok, 4 steps\n")
	sameText(t, "-replay -", life(text, "-replay -").succeeds(t), text)
}

// A printStyle is one way to print the steps of a run.
type printStyle struct {
	live, dead      string
	gap, rowEnd     string
	heading, footer string // A %d in either stands for the step.
	dress           func(rows string) string
}

// randomPrintStyle combines marks, gaps, frames and headings such as real programs have.
func randomPrintStyle(random *rand.Rand, width int) printStyle {
	pair := pick(random, "A/d", "1/0", "*/ ", "*/\x00", "#/.", "X/-", "@/_", "■/□", "o/ ", "0/ ", "🌱/ ",
		"⬛\uFE0F/⬜\uFE0F", "O/X")
	var s printStyle
	s.live, s.dead, _ = strings.Cut(pair, "/")
	s.gap = pick(random, "", "", " ", " ", "  ", ",", ", ", "\t", "|")
	blankGaps := strings.Trim(s.gap, " ") == ""
	if blankGaps {
		s.rowEnd = pick(random, "", s.gap)
	}
	s.heading = pick(random, "", "Step %d:\n", "%d\n", "\n=== GENERATION %d ===\n", "Day %d\n", "Next:\n",
		"Gen. %d, and counting\n", "\x1b[H\x1b[2J")
	s.footer = pick(random, "\n", pausePrompt+"\n", pausePrompt, "More? y/n\n", "stabilized=False\n",
		strings.Repeat("=", 3*width+2)+"\n")
	if s.heading == "" && s.footer != "\n" {
		s.footer += pick(random, "", "That was generation %d.\n")
	}
	switch kind := random.IntN(8); {
	case kind == 0 || s.gap == "|":
		s.dress = func(rows string) string { return framed(rows, "|", "+", "-") }
	case kind == 1 && blankGaps:
		s.dress = func(rows string) string { return framed(rows, "&", "&", "&") }
	case kind == 2:
		s.dress = func(rows string) string { return "\n" + strings.ReplaceAll(rows, "\n", "\n\n") }
	case kind == 3:
		s.dress = func(rows string) string { return "\n" + replace(rows, `(?m)^.+$`, "[$0]") }
	default:
		s.dress = func(rows string) string { return rows }
	}
	return s
}

func (s printStyle) show(step int, b *board) string {
	rows := strings.ReplaceAll(draw(b, s.live, s.dead, s.gap), "\n", s.rowEnd+"\n")
	return strings.ReplaceAll(s.heading+s.dress(rows)+s.footer, "%d", fmt.Sprint(step))
}

func TestAnyMarksSpacingFrameAndHeading(t *testing.T) {
	t.Parallel()
	random := seeded(40)
	for range fewerIfShort(400, 20) {
		width, height := 8+random.IntN(13), 8+random.IntN(13)
		steps := 3 + random.IntN(10)
		style := randomPrintStyle(random, width)
		flags := "-rule Life" + pick(random, "", fmt.Sprintf(" -size %dx%d", width, height))
		if style.dead == "X" {
			flags += " -marks OX"
		}
		const noSlip = -1
		for _, slipStep := range []int{noSlip, 1 + random.IntN(3)} {
			b := randomBoard(width, height, width*height*2/5, random)
			text := pick(random, "", "My Life program\n")
			want := fmt.Sprintf("ok, %d steps\n", steps)
			for step := range steps + 1 {
				if step == slipStep {
					x, y := random.IntN(width), random.IntN(height)
					flip(b, x, y)
					want = fmt.Sprintf("wrong at step %d, row %d, column %d:", step, y+1, x+1)
				}
				text += style.show(step, b)
				b = plainStep(b, conway())
			}
			if v := check(t, text, flags); !strings.HasPrefix(v, want) {
				t.Errorf("%q gives %.150s, want %s, for\n%.700q", flags, v, want, text)
			}
		}
	}
}

func TestAGliderOnTheTextbooksBoard(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name string
		show func(*board) string
	}{
		{
			name: "lists",
			show: func(b *board) string { return replace(draw(b, "1", "0", ", "), "(?m)^.+$", "[$0]") + "\n" },
		},
		{name: "# and dots", show: func(b *board) string { return draw(b, "#", ".", "  ") + "\n" }},
		{name: "the textbook's", show: func(b *board) string { return draw(b, "*", " ", "") + "Return for more: " }},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			b := paste(newBoard(80, 22), picture(glider), 38, 9)
			text := c.show(b)
			for range 12 {
				b = plainStep(b, conway())
				text += c.show(b)
			}
			verdictBegins(t, check(t, text, "-rule Life"), "ok, 12 steps\n")
		})
	}
}

// The run that these lines are put into is right, and has not stabilized.

func TestLinesBetweenTheStepsThatClaimNothing(t *testing.T) {
	t.Parallel()
	text := rightRun(17, 14, 3).String()
	lines := []string{
		"stabilized=False changed=4",
		"Stabilized: No (4 cells changed)",
		"Board hasn’t stabilized yet",
		"Looking for a stable state...",
		"Press enter to continue (stops at a stable state):",
		"The board has yet to reach equilibrium.",
		"Stable? Let us see",
		"Unchanged: 150",
		"No change in row 3",
		"Same board, next step",
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			verdictBegins(t, check(t, strings.ReplaceAll(text, pausePrompt, line), ""), "ok, 3 steps\n")
		})
	}
}

func TestLastLinesThatClaimNothing(t *testing.T) {
	t.Parallel()
	text := rightRun(17, 14, 3).String()
	endings := []string{
		"Gave up without stabilizing.",
		"Stable cells: 12",
		"Done (stable or out of steps)",
		"Failed to stabilize after 3 steps.",
		"Unable to reach a stable state.",
		"Stable state not reached.",
		"12 stable cells",
		"If nothing changes, the board is stable.",
		"Dead cells",
		"Has the board stabilized?",
		"Stabilized boards are saved to a file.",
		"Not all cells have died.",
		"Backtrace:\n0: (READ-LINE)\n1: (RUN-UNTIL-STABLE 12)\nunhandled condition, quitting",
		"Traceback (most recent call last):\n  File \"a.py\", line 9, in stable\nEOFError",
	}
	for _, ending := range endings {
		t.Run(ending, func(t *testing.T) {
			verdictBegins(t, check(t, text+ending+"\n", ""), "ok, 3 steps\n")
		})
	}
}

func TestLastLinesThatClaim(t *testing.T) {
	t.Parallel()
	s := rightRun(17, 14, 3)
	finalState := "\n" + inHandoutMarks(s.grids[3])
	unnumbered := replace(s.String(), `Step \d`, "Next")
	lines := []string{
		"No changes! Board has stabilized, final state:",
		"No change - board has stabilized",
		"No change detected. Final state:",
		"Nothing changes any more:",
		"Steady state",
		"The board didn't change.",
		"stabilized=True",
		"Stable: no change",
		"Press enter...Board has stabilized, final state:",
		"*** Press enter ***Board has stabilized, final state:",
		"Simulation ends because the board has stabilized.",
		"The game stops: the board is stable.",
		"The board has stabilized into its lasting form",
		"Stable after 3 generations",
		"All cells have died.",
		"The population is extinct",
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			claimed := s.String() + line
			for _, text := range []string{claimed, claimed + finalState, unnumbered + line + finalState} {
				verdictBegins(t, check(t, text, ""), "wrong at step 3: claims")
			}
		})
	}
}

func TestAPlainClaimCountsWhereverItStands(t *testing.T) {
	t.Parallel()
	lines := []string{
		"The board has stabilized!",
		"No change, so the board is stable.",
		"The board is stable (no change).",
		"The board is stable: no change",
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			text := strings.ReplaceAll(rightRun(17, 14, 3).String(), pausePrompt, line)
			verdictBegins(t, check(t, text, ""), "wrong at step 0: claims")
		})
	}
}

// damagedCopies returns a transcript of 6x6 boards with one board spoiled, in many named ways.
func damagedCopies(text string, step int) map[string]string {
	const side = 6
	const linesToAStep = 1 + side + 1 // There is a heading above a board, and a pause below.
	lines := strings.SplitAfter(text, "\n")
	replacing := func(start, end int, with string) string {
		return strings.Join(lines[:start], "") + with + strings.Join(lines[end:], "")
	}
	top := int(questionCount) + step*linesToAStep + 1
	copies := map[string]string{}
	if step > 0 { // Some programs never show step 0, so to leave it out is no damage.
		copies["no board"] = replacing(top, top+side, "")
	}
	for _, y := range []int{0, side / 2, side - 1} {
		i := top + y
		row := lines[i]
		copies[fmt.Sprint("a missing row ", y)] = replacing(i, i+1, "")
		copies[fmt.Sprint("an extra row ", y)] = replacing(i, i+1, row+row)
		copies[fmt.Sprint("a short row ", y)] = replacing(i, i+1, row[2:])
		copies[fmt.Sprint("a stray mark in row ", y)] = replacing(i, i+1, "?"+row[1:])
	}
	return copies
}

func TestDamagedBoardsAreNeverSkipped(t *testing.T) {
	t.Parallel()
	s := rightRun(18, 6, 4)
	var bodies []string
	for _, played := range []string{
		s.steps("A", "d", " "), s.steps("1", "0", " "), s.steps("*", ".", ""), s.steps("*", " ", ""),
	} {
		unnumbered := replace(played, `Step \d+:`, "Next step:")
		firstUnnumbered := strings.Replace(played, "Step 0", "Start", 1)
		bodies = append(bodies, played, unnumbered, firstUnnumbered)
	}
	for _, body := range bodies[:fewerIfShort(len(bodies), 1)] {
		for step := range fewerIfShort(len(s.grids), 2) {
			for name, text := range damagedCopies(s.questions()+body, step) {
				if v := check(t, text, ""); !strings.HasPrefix(v, "not judged: line ") {
					t.Fatalf("%s in step %d: %s%s", name, step, v, text)
				}
			}
		}
	}
}

func TestAMisnumberedStepIsNotJudged(t *testing.T) {
	t.Parallel()
	text := rightRun(18, 6, 4).String()
	for _, heading := range []string{"Step 0", "Step 1", "Step 3"} {
		t.Run(heading, func(t *testing.T) {
			v := check(t, strings.Replace(text, "Step 2", heading, 1), "")
			verdictBegins(t, v, "not judged: line 22:")
			contains(t, v, "step 2 should")
		})
	}
}

func TestACrashBeforeAnyStepIsQuoted(t *testing.T) {
	t.Parallel()
	s := rightRun(18, 6, 0)
	text := s.questions() + "Step 0:\n" + inHandoutMarks(s.grids[0]) + "panic: \x1b[31mindex out of range\n"
	v := check(t, text, "")
	verdictBegins(t, v, "not judged: fewer than two boards")
	contains(t, v, `"panic: index out of range"`)
}

func TestATranscriptCutAnywhereIsJudgedAsFarAsItIsWhole(t *testing.T) {
	t.Parallel()
	s := rightRun(19, 6, 3)
	cases := []struct{ name, text string }{
		{name: "the handout's", text: s.String()},
		{name: "digits", text: s.questions() + s.steps("1", "0", " ")},
		{name: "stars", text: s.questions() + s.steps("*", " ", "")},
		{name: "one line", text: flatten(s.String())},
	}
	stride := 1
	if testing.Short() {
		stride = 37
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for end := strings.Index(c.text, "Step 2"); end < len(c.text); end += stride {
				// A board is whole if nothing but a line end parts the cut from its pause.
				justBeyond := min(len(c.text), end+len("\nPress"))
				wholeBoards := strings.Count(c.text[:justBeyond], "Press")
				want := fmt.Sprintf("ok, %d steps\n", wholeBoards-1)
				if v := check(t, c.text[:end], ""); !strings.HasPrefix(v, want) {
					t.Fatalf("%s%s", v, c.text[:end])
				}
			}
		})
	}
}

func TestAnswersFromAScript(t *testing.T) {
	t.Parallel()
	script := sampleScript + "\n\n\n"
	quiet := life(script, "-echo=false -seed 3").succeeds(t)
	contains(t, check(t, quiet, ""), "not judged", "-answers")
	verdictBegins(t, check(t, quiet, "-size 10 -rule R2,C2,S1,2,4,B4,6 -tiles 20"), "ok, 3 steps\n")
	contains(t, check(t, quiet, "-answers", tempFile(t, "short.txt", "10\n2\n")), "not judged", "ends before")

	echoed := life(script, "-seed 3").succeeds(t)
	sameText(t, "-replay", replayed(t, quiet, "-answers", tempFile(t, "script.txt", script)), echoed)
}

// Each of these programs refuses two sizes and a distance, and echoes nothing.
func TestRefusalsAreMatchedToAScript(t *testing.T) {
	t.Parallel()
	s := rightRun(20, 14, 3)
	answers := tempFile(t, "script.txt", fmt.Sprintf("25\n30\n14\n2 3\n3\n9\n1\n%d\n", s.tiles))
	played := strings.ReplaceAll(s.steps("A", "d", " "), ": \n", ": ")
	cases := []struct{ name, questions string }{
		{
			name: "on one line",
			questions: "Size: ERROR: 20 at most; re-enter: ERROR: 20 at most; re-enter: " +
				"Survive: Birth: Distance: Error, re-enter: Tiles: ",
		},
		{
			name: "under a title",
			questions: "Life: a game\nSize (max: 20):\nError: too big\nError: too big\n" +
				"Stay alive:\nBecome alive:\nDistance:\nError: too far\nTiles:\n",
		},
		{
			name:      "with the question again",
			questions: "Size? Error!\nSize? Error!\nSize? Survive? Birth? Distance? Error!\nDistance? Tiles? ",
		},
		{
			name: "with no punctuation",
			questions: "Enter the size\nPlease re-enter the size\nPlease re-enter the size\n" +
				"Stay alive\nBecome alive\nDistance\nRe-enter\nTiles\n",
		},
		{
			name:      "after single letters",
			questions: "N: Error: bad size.\nRe-enter: Error: bad size.\nRe-enter: S: B: D: error, try again: T: ",
		},
		{
			name: "with a new question",
			questions: "Size: Error: too big. Enter a smaller size: Error: too big. Enter a smaller size: " +
				"Survive: Birth: Distance: Error: too far. Again: Tiles: ",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			text := c.questions + played
			verdictBegins(t, check(t, text, "-answers", answers), "ok, 3 steps\n")
			// This program would accept every answer that the other refused, so the replay leaves them out.
			sameText(t, "-replay", replayed(t, text, "-answers", answers), s.String())
		})
	}
}

// Sketches. A sketch is a transcript in short, for a case that turns on a line or
// two. In it, <0> to <3> stand for the boards of handout.txt, and <3 slip> or
// <0 stars> for one of them in another form.

func handoutPictures() []string {
	return []string{
		"..*..*.. **.****. .**..*.* ........ **....** ..**.*.*",
		".***.**. *..*.... ****.*.. *.*....* .**...** .**....*",
		".****... *....**. *..**... *......* *..*..** .**...**",
		".*****.. *....*.. **..***. **.**.** *.*..... .**...**",
	}
}

// formsOf returns the ways that a sketch can show a board, by what follows its number.
func formsOf(b *board) map[string]string {
	plain := inHandoutMarks(b)
	stars := draw(b, "*", " ", "")
	slipped := b.clone()
	flip(slipped, b.width-1, b.height-1)
	return map[string]string{
		"":          plain,
		" slip":     inHandoutMarks(slipped),
		" torn":     plain[:len(plain)-len(" A\n")] + "\n",
		" half":     plain[:len(plain)/2],
		" folded":   strings.ReplaceAll(plain, "\n", "") + "\n",
		" spread":   strings.ReplaceAll(strings.TrimSpace(plain), "\n", "\n\n"),
		" digits":   draw(b, "1", "0", " "),
		" negative": draw(b, " ", "#", " "),
		" stars":    stars,
		" trimmed":  replace(stars, "(?m) +$", ""),
		" stripped": strings.TrimSpace(stars) + "\n",
	}
}

// filledIn returns the transcript that a sketch stands for.
func filledIn(sketch string) string {
	s := drawnRun(handoutPictures()...)
	parts := []string{
		"<questions>", s.questions(),
		"<steps>", s.steps("A", "d", " "),
		"<pause>", pausePrompt + "\n",
		"<menu>", "Glider:\n.#..\n..#.\n###.\nBlock:\n....\n.##.\n.##.\n",
		"<empty>", inHandoutMarks(newBoard(s.width, s.height)),
		"<one cell>", inHandoutMarks(paste(newBoard(s.width, s.height), picture("*"), 3, 3)),
	}
	for i, b := range s.grids {
		for form, text := range formsOf(b) {
			parts = append(parts, fmt.Sprintf("<%d%s>", i, form), text)
		}
	}
	return strings.NewReplacer(parts...).Replace(sketch)
}

// A sketchCase has a script if -answers is to be given.
type sketchCase struct{ name, sketch, flags, script, verdict string }

func (c sketchCase) run(t *testing.T) {
	var answers []string
	if c.script != "" {
		answers = []string{"-answers", tempFile(t, "script.txt", c.script)}
	}
	verdictBegins(t, check(t, filledIn(c.sketch), c.flags, answers...), c.verdict)
}

// Each of these programs accepts 8x6, 2 3, 3, 1 and 20, or those of them that it asks for.
func TestQuestionsThatLeaveNoDoubt(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, questions, script string }{
		{
			name:      "no size",
			questions: "S: 2 3\nB: 3\nD: 1\nT: 20\n",
		},
		{
			name:      "a distance in cells",
			questions: "Size: 8x6\nSurvive: 2 3\nBirth: 3\nHow many cells away? 1\nTiles: 20\n",
		},
		{
			name:      "both lists in the words of birth",
			questions: "Size: 8x6\nNot to become dead: 2 3\nTo become alive: 3\nDistance: 1\nTiles: 20\n",
		},
		{
			name:      "both lists in the words of survival",
			questions: "Size: 8x6\nTo stay alive: 2 3\nNot to stay dead: 3\nDistance: 1\nTiles: 20\n",
		},
		{
			name:      "a title with a number, and no colons",
			questions: "Version: 2\nN\n8x6\nS\n2 3\nB\n3\nD\n1\nT\n20\n",
		},
		{
			name: "a title in the words of a list, and every answer confirmed",
			questions: "Cells stay or die\nS: 2 3\nYou chose: 2 3\nB: 3\nYou chose: 3\nD: 1\nYou chose: 1\nT: 20\n" +
				"You chose: 20\n",
		},
		{
			name:      "a title in the words of a list, and refusals without a word",
			questions: "Cells stay or die\nN: 30\nN: 8x6\nS: 2 3\nB: x\nB: 3\nD: 1\n",
		},
		{
			name:      "a distance too great, refused without a word",
			questions: "Version: 2\nN: 8x6\nS: 2 3\nB: 3\nD: 14\nD: 1\nT: 20\n",
		},
		{
			name:      "a refusal in new words",
			questions: "Version: 2\nN: 8x6\nS: 2 3\nB: 3\nD: 1\nT: 40\nError!\nOther: 20\n",
		},
		{
			name:      "no echo, and a size refused without a word",
			questions: "N: N: S: B: D: T: ",
			script:    "30\n8x6\n2 3\n3\n1\n20\n",
		},
		{
			name:      "no echo, and a distance refused without a word",
			questions: "Cells stay or die\nN: S: B: D: D: T: ",
			script:    "8x6\n2 3\n3\n14\n1\n20\n",
		},
		{
			name:      "no echo, and two refusals in unknown words",
			questions: "N: S: B: Again: D: T: Again: ",
			script:    "8x6\n2 3\nx\n3\n1\n40\n20\n",
		},
		{
			name:      "no echo, and two refusals without a word",
			questions: "Setup:\nN: N: S: B: B: D: ",
			script:    "0\n8x6\n2 3\nx\n3\n1\n",
		},
		{
			name:      "no echo, but numbers that might be one",
			questions: "Version: 2\nS: S: 2 3\nB: D: T: T: 20\n",
			script:    "2 3\n3\n1\n20\n",
		},
		{
			name:      "no echo, and a refusal just above the first heading",
			questions: "Size: Survive: Birth: Distance: Error, re-enter: ",
			script:    "8x6\n2 3\n3\n2\n1\n",
		},
		{
			name:      "no echo, but some answers confirmed",
			questions: "Size: Survive: Survive: 2 3\nBirth: Birth: 3\nDistance: Tiles: Tiles: 20\n",
			script:    "8x6\n2 3\n3\n1\n20\n",
		},
		{
			name:      "birth first, and each answer on the next line",
			questions: "Size:\n8x6\nBirth:\n3\nSurvive:\n2 3\nDistance:\n1\nTiles:\n20\n",
		},
		{
			name:      "a refused distance, and no question for the tiles",
			questions: "S: 2 3\nB: 3\nD: 14\nAgain: 1\n",
		},
		{
			name:      "an echo, and a script with no line to spare",
			questions: "S: 2 3\nB: 3\nD: 1\n",
			script:    "2 3\n3\n1\n",
		},
		{
			name:      "an echo, and a script that goes on with Enters",
			questions: "S: 2 3\nBirth: 3\nDistance: 1\nTiles: 20\n",
			script:    "2 3\n3\n1\n20\n\n\n",
		},
		{
			name:      "no echo, and the first and the last question asked twice",
			questions: "N: N: S: B: D: T: T: ",
			script:    "9\n8x6\n2 3\n3\n1\n99\n20\n",
		},
		{
			name:      "no echo, but a title and confirmations that name no question",
			questions: "Setup:\nS: You chose: 2 3\nB: D: D: 1\nT: You chose: 20\n",
			script:    "2 3\n3\n1\n20\n",
		},
	}
	for _, c := range cases {
		start := c.questions + "Step 0:\n<0>Step 1:\n"
		right := sketchCase{sketch: start + "<1>", script: c.script, verdict: "ok, 1 steps\n"}
		slipped := sketchCase{
			sketch:  start + "<1 slip>",
			script:  c.script,
			verdict: "wrong at step 1, row 6, column 8:",
		}
		t.Run(c.name, right.run)
		t.Run(c.name+", with a slip", slipped.run)
	}
}

func TestQuestionsThatMayMislead(t *testing.T) {
	t.Parallel()
	cases := []sketchCase{
		{
			name: "a title that seems to ask, and confirmations that seem to echo",
			sketch: "Size: Survive: You chose: 2 3\nBirth rules:\n" +
				"Birth: Birth: 3\nDistance: Tiles: Tiles: 20\n<steps>",
			verdict: "not judged: it is not clear which answers",
			script:  "8x6\n2 3\n3\n1\n20\n",
		},
		{
			name:    "a title that seems to ask, and an echo that is not the script's",
			sketch:  "Size: 8x6\nSurvive: 2 3\nB: 3\nD: 1\nTiles rules:\nTiles: 20\n<steps>",
			verdict: "not judged: it is not clear which answers",
			script:  "8x6\n2 3\n3\n1\n2\n",
		},
		{
			name:    "only the second list is named",
			sketch:  "Size: 8x6\nFirst list: 3\nBirth: 2 3\nDistance: 1\nTiles: 20\n<steps>",
			verdict: "not judged: it is not clear which answers",
		},
		{
			name:    "no size, and no list named",
			sketch:  "First list: 3\nSecond list: 2 3\nDistance: 1\nTiles: 20\n<steps>",
			verdict: "not judged: it is not clear which answers",
		},
		{
			name:    "the boards go with an answer that was refused",
			sketch:  "Size: 8x6\nSurvive: 2 3\nBirth: 3\nDistance: 1\nTiles: 20\nError, re-enter: 10\n<steps>",
			verdict: "not judged: it is not clear which answers",
		},
		{
			name:    "the boards go with a line of the script that was refused",
			sketch:  "Size: Survive: Birth: Distance: Tiles: Error, re-enter: <steps>",
			verdict: "not judged: it is not clear which answers",
			script:  "8x6\n2 3\n3\n1\n20\n10\n",
		},
		{
			name:    "a size in the title",
			sketch:  "Largest size: 20\nN: 8x6\nSeed: 7\nS: 2 3\nB: 3\nSeed: 7\nD: 1\nT: 20\n<steps>",
			verdict: "not judged:",
		},
		{
			name:    "titles that wait for nothing",
			sketch:  "Cells stay alive or die.\nDead cells are born.\nLevel: 1\n<steps>",
			verdict: "not judged: it does not show its answers",
		},
		{
			name:    "titles that name no list",
			sketch:  "Welcome:\nOptions:\nLevel: 1\n<steps>",
			verdict: "not judged: it shows no questions",
		},
		{
			name:    "its own questions, the first like one for a list",
			sketch:  "Frames to keep: 5\nDelay: 3\nZoom: 1\nCells: 50\n<steps>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "its own questions, the second like one for a list",
			sketch:  "Delay: 5\nShade of the dead: 3\nZoom: 1\nCells: 50\n<steps>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "its own question, asked again",
			sketch:  "Delay: 0\nError, re-enter: 5\n<steps>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "only our question for the tiles, asked again",
			sketch:  "Number of live tiles: 30\nError, re-enter: 20\n<steps>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "two readings that are as likely, and the second is right",
			sketch:  "N: S: B: D: Error!\nD: <steps>",
			verdict: "ok, 3 steps\n",
			script:  "8x6\n2 3\n3\n14\n1\n",
		},
		{
			name:    "no size, and a distance refused twice without a word",
			sketch:  "S: 2 3\nB: 3\nD: 2\nD: 2\nD: 1\nTiles: 20\nStep 0:\n<0>Step 1:\n<1 slip>",
			verdict: "not judged:",
		},
		{
			name:    "an example that looks like an echo, and that the script does not have",
			sketch:  "Example: 8x6\nS: 2 3\nBirth: 3\nNote:\nDistance: 1\nTiles: 20\n<steps>",
			verdict: "ok, 3 steps\n",
			script:  "2 3\n3\n1\n20\n",
		},
		{
			name:    "no echo, under titles that end as prompts do",
			sketch:  "Options:\nMenu:\nSize: S: B: D: D: Tiles: Error!\nTiles: <steps>",
			verdict: "ok, 3 steps\n",
			script:  "8x6\n2 3\n3\n3\n1\n99\n20\n",
		},
	}
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

func TestBoardsThatAreHardToFind(t *testing.T) {
	t.Parallel()
	cases := []sketchCase{
		{
			name:    "another size, asked below what looks like a heading",
			sketch:  "Round 1\nSize: 9\nSurvive: 2 3\nBirth: 3\nDistance: 1\n<0>\n<1>",
			verdict: "not judged: its boards seem to be 8x6, and not 9x9",
		},
		{
			name:    "folded, under a menu of patterns",
			sketch:  "<menu><questions>Step 0:\n<0 folded>Step 1:\n<1 folded>Step 2:\n<2 folded>",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "folded, under a number that heads nothing",
			sketch:  "Version 1\n<questions>Step 0:\n<0 folded>Step 1:\n<1 folded>Step 2:\n<2 folded>",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "folded, under an example that is not",
			sketch:  "Example:\n<3><questions>Step 0:\n<0 folded>Step 1:\n<1 folded>Step 2:\n<2 folded>",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "folded, and only one",
			sketch:  "..*..*..**.****..**..*.*........**....**..**.*.*\n",
			verdict: "not judged: it has lines of 48 marks",
			flags:   "-rule Life",
		},
		{
			name:    "back to back, in the size that the program's own question gives",
			sketch:  "Board size: 8x6\n<0><1><2><3>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "one, under a menu of patterns",
			sketch:  "<menu><questions>Step 0:\n<0>Segmentation fault\n",
			verdict: "not judged: fewer than two boards;",
		},
		{
			name:    "one that is tall, as its size says",
			sketch:  "<0><1>",
			verdict: "not judged: fewer than two boards;",
			flags:   "-rule Life -size 8x12",
		},
		{
			name:    "one that is empty, in color",
			sketch:  "\x1b[32m<empty>",
			verdict: "not judged: fewer than two boards;",
			flags:   "-rule Life",
		},
		{
			name:    "none, but a banner",
			sketch:  "<questions>* * * * *\n* . . . *\n* * * * *\nSegmentation fault\n",
			verdict: "not judged: fewer than two boards;",
		},
		{
			name:    "none, but two lone rows",
			sketch:  "<questions>Survive\n0 0 1 1 0\nBirth\n0 0 0 1 0\nSegmentation fault\n",
			verdict: "not judged: fewer than two boards;",
		},
		{
			name:    "none, but a ruled line",
			sketch:  "******************************\nSegmentation fault\n",
			verdict: "not judged: fewer than two boards;",
			flags:   "-rule Life",
		},
		{
			name:    "frozen, in color",
			sketch:  "\x1b[32m<0>\n<0>\n<0>",
			verdict: "wrong at step 1,",
			flags:   "-rule Life",
		},
		{
			name:    "frozen, and two rows high",
			sketch:  "Step 0:\n**.*..\n.*..**\nStep 1:\n**.*..\n.*..**\n",
			verdict: "wrong at step 1,",
			flags:   "-rule Life",
		},
		{
			name:    "one row high, as their size says",
			sketch:  ".*****..\n\n..***...\n\n...*....\n",
			verdict: "ok, 2 steps\n",
			flags:   "-rule Life -size 8x1",
		},
		{
			name:    "narrower than their size says",
			sketch:  "<0 stars>Next:\n<1 stars>",
			verdict: "not judged: its boards seem to be 8x6, and not 9x6",
			flags:   "-rule Life -size 9x6",
		},
		{
			name:    "trimmed",
			sketch:  "<0 trimmed>Next:\n<1 trimmed>Next:\n<2 trimmed>Next:\n<3 trimmed>",
			verdict: "not judged: its rows seem to have lost the blanks",
			flags:   "-rule Life",
		},
		{
			name:    "stripped, and misnumbered",
			sketch:  "Step 0:\n<0 stripped>Step 1:\n<1 stripped>Step 3:\n<2 stripped>",
			verdict: "not judged: line 15: the board of step 3",
			flags:   "-rule Life",
		},
		{
			name:    "spread out, and parted only by clearing the screen",
			sketch:  "\x1b[2J<0 spread>\x1b[2J<1 spread>\x1b[2J<2 spread>",
			verdict: "ok, 2 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "under a dump of a few in other marks",
			sketch:  "Old:\n<0 digits>New:\n<1 digits><steps>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "under a menu in other marks",
			sketch:  "<menu><steps>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "with a stray row under two of the four",
			sketch:  "Step 0:\n<0>Step 1:\n<1>A d A d d\nStep 2:\n<2>d d A d A\nStep 3:\n<3>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "with short last rows, and no line end after the second",
			sketch:  "<0>A d A d d\n\n<1>d d A d A",
			verdict: "not judged: its boards have rows of other lengths",
			flags:   "-rule Life",
		},
		{
			name:    "trimmed, and misnumbered, with their size given",
			sketch:  "Step 0:\n<0 trimmed>Step 1:\n<1 trimmed>Step 3:\n<2 trimmed>",
			verdict: "not judged: line 15: the board of step 3",
			flags:   "-rule Life -size 8x6",
		},
		{
			name:    "one row high, with no size and no numbers",
			sketch:  "Next:\n.*****..\nNext:\n..***...\nNext:\n...*....\n",
			verdict: "not judged: only single rows or columns",
			flags:   "-rule Life",
		},
		{
			name:    "back to back, under a remark on the size that was asked",
			sketch:  "Board size: 8x6\nThat size will do.\n<0><1><2><3>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
	}
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

func TestWhichBoardsAreSteps(t *testing.T) {
	t.Parallel()
	cases := []sketchCase{
		{
			name:    "a number below the last board alone",
			sketch:  "<0>\n<1>\n<2>\n<3 slip>Generation 4 is next.\n",
			verdict: "wrong at step 3, row 6, column 8:",
			flags:   "-rule Life -edges dead",
		},
		{
			name:    "only the first is numbered, and the last is mentioned",
			sketch:  "<questions>Step 1:\n<1>Next:\n<2>Next:\n<3>Stopped after step 3\n",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "two that are numbered in a sentence",
			sketch:  "<questions>This is step 1:\n<1>This is step 2:\n<2>",
			verdict: "ok, 1 steps\n",
		},
		{
			name:    "a number in a claim",
			sketch:  "<questions>This is step 1:\n<1>This is step 2:\n<2>The board has stabilized at step 2.\n",
			verdict: "wrong at step 2: claims",
		},
		{
			name:    "bare numbers above the numbers of the columns",
			sketch:  "1\n0 1 2 3 4 5 6 7\n<0 digits>2\n0 1 2 3 4 5 6 7\n<1 digits>3\n0 1 2 3 4 5 6 7\n<3 digits>",
			verdict: "wrong at step 3,",
			flags:   "-rule Life",
		},
		{
			name: "the rule repeated in the words that asked for it",
			sketch: "Size: 8x6\nSurvive: 2 3\nBirth: 3\nDistance: 1\nStep 0:\n<0>Survive: 2 3\nDistance: 1\n" +
				"Step 1:\n<1 slip>",
			verdict: "wrong at step 1, row 6, column 8:",
		},
		{
			name:    "a damaged board below the only number",
			sketch:  "<questions>Step 0:\n<0>Next:\n<1 torn>Next:\n<2>Next:\n<3>",
			verdict: "not judged: line 14: these rows do not make a board",
		},
		{
			name:    "two boards that are both step 0",
			sketch:  "<questions>Step 0:\n<0>Step 0:\n<1>Step 1:\n<2>",
			verdict: "not judged: line 13: the board of step 0",
		},
		{
			name:    "a closing line in the place of one number",
			sketch:  "<questions>Step 0:\n<0>Step 1:\n<1>Last generation:\n<2>Step 3:\n<3>",
			verdict: "ok, 3 steps\n",
		},
		{
			name:    "a closing line above a board shown again",
			sketch:  "<0>\n<1>Last generation:\n<1>\n<2>\n<3>",
			verdict: `not judged: line 14: after "Last generation:"`,
			flags:   "-rule Life",
		},
		{
			name:    "an empty board before the start",
			sketch:  "<questions><empty>\n<0>\n<1>",
			verdict: "ok, 1 steps\n",
		},
		{
			name:    "nothing but empty boards",
			sketch:  "<questions>Start:\n<empty>Step 1:\n<empty>Step 2:\n<empty>",
			verdict: "wrong at step 0: 0 live tiles",
		},
		{
			name:    "the start twice, and then a still board",
			sketch:  "Start:\n<one cell>Next:\n<one cell>Next:\n<empty>Next:\n<empty>Next:\n<empty>",
			verdict: "ok, 3 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "the start twice, and nothing else",
			sketch:  "<questions>Step 0:\n<0>Next:\n<0>",
			verdict: "not judged: fewer than two boards, apart from",
		},
		{
			name:    "two shown twice, and only the second explained",
			sketch:  "Next:\n<0>Next:\n<1>Next:\n<1>Next:\n<2>Again:\n<2>Next:\n<3>",
			verdict: "not judged: it shows some boards twice",
			flags:   "-rule Life",
		},
		{
			name:    "a remark above a board that does not follow",
			sketch:  "Next:\n<0>Next:\n<1>Next:\n<2>Cells moved.\nNext:\n<0>",
			verdict: `not judged: line 22: after "Cells moved."`,
			flags:   "-rule Life",
		},
		{
			name:    "the start twice, without a word",
			sketch:  "<questions><0>\n<0>\n<1>\n<2>",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "two pauses with no board between them",
			sketch:  "<questions><0><pause><1><pause><pause><3><pause>",
			verdict: "not judged: line 21: a board is missing",
		},
		{
			name:    "two steps that are mentioned, and far apart",
			sketch:  "<questions>Will save at step 5\n<0>Will save at step 10\n<1>",
			verdict: "ok, 1 steps\n",
		},
	}
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

func TestASecondFinalStateOfAnOscillator(t *testing.T) {
	t.Parallel()
	const closing = "Board has stabilized, final state:\n"
	const upright, flat = "d A d\nd A d\nd A d\n", "d d d\nA A A\nd d d\n"
	played := "Survive: 2 3\nBirth: 3\nDistance: 1\nStep 0:\n" + flat + "Step 1:\n" + upright + "Step 2:\n" + flat +
		"Step 2 repeats step 0 (period 2).\n" + closing + flat
	verdictBegins(t, check(t, played+closing+upright, "-rule Life"), "wrong at step 3,")
	verdictBegins(t, check(t, played+closing+flat, "-rule Life"), "ok, 2 steps\n")
}

func TestWhereARunEnds(t *testing.T) {
	t.Parallel()
	cases := []sketchCase{
		{
			name:    "a second final state that is not the first",
			sketch:  "<questions>Step 0:\n<0>Step 1:\n<1>Final state:\n<1>Final state:\n<0>",
			verdict: "wrong at step 2,",
		},
		{
			name:    "a final state, and then another run",
			sketch:  "<0>\n<1>\n<2>Final state:\n<2>\n<0>\n<1>",
			flags:   "-rule Life",
			verdict: `not judged: line 21: after "Final state:" the board is not the next step`,
		},
		{
			name:    "a final state, and then the questions again",
			sketch:  "<questions><0>\n<1>\n<2>Final state:\n<3><questions><0>\n<1>",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "a final state under the last step's number",
			sketch:  "<questions>Step 0:\n<0>Step 1:\n<1>Step 2:\n<2>Game over\nStep 2:\n<3>",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "a closing line above a step with its own number",
			sketch:  "<questions>Step 0:\n<0>Step 1:\n<1>Step 2:\n<2>Step 3, the final state:\n<3 slip>",
			verdict: "wrong at step 3, row 6, column 8:",
		},
		{
			name:    "the last board a third time, in new words",
			sketch:  "Next:\n<0>Next:\n<1>Again:\n<1>Next:\n<2>Again:\n<2>Thanks for playing:\n<2>",
			verdict: "ok, 2 steps\n",
			flags:   "-rule Life",
		},
		{
			name:    "a step shown again, and then a damaged one",
			sketch:  "<questions>Step 0:\n<0><pause>Step 1:\n<1><pause>Step 1:\n<1><pause>Step 2:\n<2 torn><pause>",
			verdict: "not judged: line 31: these rows do not make a board",
		},
		{
			name: "a claim below a pause that ends as the prompts do",
			sketch: "> 8x6\n> 2 3\n> 3\n> 1\n> 20\nStep 0:\n<0>Step 1:\n<1>Press enter >\n" +
				"The board has stabilized.\n",
			verdict: "wrong at step 1: claims",
		},
		{
			name:    "a claim below a summary of the size",
			sketch:  "Board size: 8x6\n<steps>Board size: 8x6\nThe board has stabilized.\n",
			verdict: "wrong at step 3: claims",
			flags:   "-rule Life",
		},
		{
			name:    "a step's number again below its board",
			sketch:  "<questions>Step 0:\n<0>End of step 0\n<pause>Step 1:\n<1>End of step 1\n<pause>",
			verdict: "ok, 1 steps\n",
		},
		{
			name:    "a cut in a board whose number would stand below it",
			sketch:  "<0>Step 0\n<1>Step 1\n<2>Step 2\n<3 half>",
			verdict: "ok, 2 steps\n  The run was cut off in the board after step 2.",
			flags:   "-rule Life",
		},
		{
			name:    "one more pause after a closing line",
			sketch:  "<questions><steps>Game over\n<pause>",
			verdict: "ok, 3 steps\n",
		},
		{
			name:    "another kind of pause after the usual one",
			sketch:  "<questions><0><pause><1><pause><2><pause>Press any key to exit\n",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "a stray row above the last pause",
			sketch:  "<questions><0><pause><1><pause><2><pause><3>A d A d d\n<pause>",
			verdict: "ok, 3 steps\n  The run was cut off after step 3.",
		},
		{
			name: "a table of counts below the last step",
			sketch: "<questions>Step 0:\n<0 digits>Step 1:\n<1 digits>\n" +
				"1 2 3 1 0 2 1 1\n2 4 1 1 0 3 2 1\n1 3 3 2 1 2 0 1\n<pause>",
			verdict: "ok, 1 steps\n",
		},
		{
			name:    "a heading and a pause with no board between them",
			sketch:  "<questions><steps>Step 4:\n<pause>",
			verdict: "not judged: line 38: no board follows this heading",
		},
		{
			name:    "two last pauses with no board between them",
			sketch:  "<questions><0><pause><1><pause><2><pause><pause>",
			verdict: "not judged: line 27: a board is missing",
		},
		{
			name:    "another kind of pause in a closing line",
			sketch:  "<questions><0><pause><1><pause><2><pause>Game over. Press any key to exit\n",
			verdict: "ok, 2 steps\n",
		},
		{
			name:    "less than a statement, and then more steps",
			sketch:  "<questions>Step 0:\n<0>Step 1:\n<1>No change\nStep 2:\n<2>Step 3:\n<3>",
			verdict: "ok, 3 steps\n",
		},
		{
			name:    "a cut that leaves what looks like a claim",
			sketch:  "<questions>Step 0:\n<0>Stable: false\nStep 1:\n<1>Stable",
			verdict: "ok, 1 steps\n",
		},
	}
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

func TestBoardsThatNeedNotBeWholeSteps(t *testing.T) {
	t.Parallel()
	cases := []sketchCase{
		{name: "far off, with no sign of a step", sketch: "<0>\n<3>\n<1>", verdict: "not judged: "},
		{name: "far off, from a board that never comes", sketch: "<3>\n<0>", verdict: "not judged: board 2 is far from"},
		{name: "far off, under the next number", sketch: "Day 0\n<3>Day 1\n<0>Day 2\n<1>", verdict: "wrong at step 1,"},
		{name: "far off, after the questions", sketch: "<questions><3>\n<0>", verdict: "wrong at step 0:"},
		{name: "nearly right", sketch: "<0>\n<1 slip>", verdict: "wrong at step 1,"},
		{name: "far off, for a known cause", sketch: "<0>\n<0>\n<0>", verdict: "wrong at step 1,"},
		{name: "a window", sketch: "<0>\n<1>\n<2>\n<3 slip>", verdict: "not judged: it is right as a window"},
		{name: "no window, as told", sketch: "<0>\n<1>\n<2>\n<3 slip>", flags: "-edges dead", verdict: "wrong at step 3,"},
		{name: "no window in the course", sketch: "<questions><0>\n<1>\n<2>\n<3 slip>", verdict: "wrong at step 3,"},
		{
			name:    "pauses that differ in a blank",
			sketch:  "<questions><0>Press enter:Next:\n<one cell>Press enter: Next:\n<empty>Press enter: Next:\n<empty>",
			verdict: "wrong at step 1,",
		},
	}
	for _, c := range cases {
		c.flags += " -rule Life"
		t.Run(c.name, c.run)
	}
}

func TestOurOwnStyleBigIsNeverMisread(t *testing.T) {
	t.Parallel()
	for seed := range 20 {
		text := life("4x2\n2 3\n3\n1\n2\n\n", "-style big -seed", fmt.Sprint(seed)).succeeds(t)
		verdictBegins(t, check(t, text, ""), "not judged: ")
	}
}

func TestTooMuchTextAboveTheBoardsIsNamed(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	text := strings.Repeat(strings.Repeat("loading ", 30)+"\n", maxHead/240) + rightRun(11, 14, 4).String()
	verdictBegins(t, check(t, text, ""), "not judged: no board was found within the limit of 4 MiB")
}

// Few rows of a small pattern have a live cell, and those may never change, so there is little to go by.
func TestSmallPatternsInAnyLayout(t *testing.T) {
	t.Parallel()
	const roomOnTheRight = 4 // Trimmed rows do not show that edge, so it must not matter.
	random := seeded(17)
	for range fewerIfShort(400, 60) {
		start := pick(random, builtins()...)
		cells := boardOfText(start.text)
		b := newBoard(cells.width+pick(random, 5, 16), cells.height+pick(random, 3, 8))
		paste(b, cells, random.IntN(b.width-cells.width-roomOnTheRight), random.IntN(b.height-cells.height+1))
		s := drawnRun(pictureOf(b))
		for i := range 4 {
			s.grids = append(s.grids, plainStep(s.grids[i], conway()))
		}
		m := pick(random, "* ", "* ", "# ", "XO", "*.")
		gap := pick(random, "", " ")
		trailing := pick(random, "(?m) +$", "^$") // The second takes nothing away.
		flags := "-rule Life " + pick(random, "", "-start "+start.name, fmt.Sprintf("-size %dx%d", b.width, b.height))
		text := func() string { return replace(s.steps(m[:1], m[1:], gap), trailing, "") }

		if verdict := check(t, text(), flags); !strings.HasPrefix(verdict, "ok, 4 steps") {
			t.Fatalf("with %s, a right run is %s%s", flags, verdict, text())
		}
		live := s.grids[1].liveCells()[0]
		flip(s.grids[1], live.X, live.Y)
		if verdict := check(t, text(), flags); strings.HasPrefix(verdict, "ok") {
			t.Fatalf("with %s, a run that loses a cell is %s%s", flags, verdict, text())
		}
	}
}

func TestTrimmedRowsThatAreWrongNeedTheirSize(t *testing.T) {
	t.Parallel()
	s := drawnRun(handoutPictures()...)
	flip(s.grids[3], 2, 2)
	text := replace(s.steps("*", " ", ""), "(?m) +$", "")
	verdictBegins(t, check(t, text, "-rule Life"), "not judged: its rows seem to have lost the blanks")
	verdictBegins(t, check(t, text, "-rule Life -size 8x6"), "wrong at step 3, row 3, column 3:")
}

func TestABlankCanBeTheLiveMark(t *testing.T) {
	t.Parallel()
	text := filledIn("<0 negative>Next:\n<1 negative>Next:\n<2 negative>")
	verdictBegins(t, check(t, text, "-rule Life -size 8x6 -marks", " #"), "ok, 2 steps\n")
}

func TestAReplayKeepsAProgramsOwnQuestionForTheSize(t *testing.T) {
	t.Parallel()
	text := filledIn("Board size:\nError, re-enter: 8x6\n<steps>")
	verdictBegins(t, replayed(t, text, "-rule Life"), sizePrompt+"\nError: not a whole number, re-enter: 8x6\n")
}

func TestTheEntersOfARunWithNoEchoAndNoNumbers(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, sketch, enters string }{
		{name: "words after the last pause", sketch: "<0>Press enter: <1>Press enter: Goodbye\n", enters: "\n"},
		{name: "part of a board", sketch: "<0>Press enter: <1>Press enter: \n<2 half>", enters: "\n\n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			text := filledIn("Size: Survive: Birth: Distance: Tiles: \n" + c.sketch)
			read, err := readTranscript(text, hints{script: []string{"8x6", "2 3", "3", "1", "20"}})
			if err != nil {
				t.Fatal(err)
			}
			sameText(t, "the Enters", string(read.likeliestRun.enters), c.enters)
		})
	}
}

// -check refuses a run of one board, but -grade must know what it claims.
func TestALoneBoardIsARun(t *testing.T) {
	t.Parallel()
	read, err := readTranscript(filledIn("<questions><0>Generation 0\nThe board has stabilized.\n"), hints{})
	if err != nil {
		t.Fatal(err)
	}
	if run := read.likeliestRun; run.boardCount != 1 || run.claim == nil {
		t.Errorf("the run should have one board and a claim, but is %+v", run)
	}
}

// The parts of the reader, one by one.

// The input is the example at the top of transcript.go, so that what it says of each stage stays true.
func TestTheWorkedExample(t *testing.T) {
	t.Parallel()
	_, example, _ := strings.Cut(contentOf(t, "transcript.go"), "Take this transcript:")
	example, _, _ = strings.Cut(example, "// It goes through")
	text := replace(example, `(?m)^//\t?`, "")
	read, err := readTranscript(text, hints{})
	if err != nil {
		t.Fatal(err)
	}
	sameValue(t, image.Pt(read.grids.width, read.grids.height), image.Pt(7, 3))
	sameValue(t, read.layouts[0], layout{pitch: 2, width: 4, height: 3})
	sameValue(t, read.answerSets[0].spelled(), "survive 2 3, birth 3, distance 1 and 3 tiles")
	sameValues(t, read.answerSets[0].tries[askTiles], []string{"20", "3"})
	sameValue(t, len(read.runs), 1)
	sameValues(t, read.runs[0].hasNumber, []bool{true, true, true})
	verdictBegins(t, check(t, text, ""), "ok, 2 steps\n  The run stabilized.\n")
}

// The input is the example at the top of transcript_answers.go.
func TestThePricesOfTheWorkedExample(t *testing.T) {
	t.Parallel()
	head := []string{"Version: 2", "Size: 8", "Stay alive: 2 3", "Born: 3", "Distance: 1", "Tiles: 20", "Error, again: 10"}
	sets := cheapestAnswerSets(echoedExchanges(head), settings{}, nil)
	sameValues(t, []int{sets[0].tiles, sets[0].price, sets[1].tiles, sets[1].price}, []int{10, 1, 20, 7})
}

func sameValue[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func sameValues[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// Each text is what a program wrote, and the screen is what its user saw. Only the padding that is certain may go.
func TestWhatAScreenShows(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, text, screen string }{
		{name: "UTF-8 beside a byte that is not", text: "█\xb0\n█\xb1\n", screen: "█°\n█±\n"},
		{name: "NULs in a first row", text: "*\x00*\n\x00*\x00\n", screen: "* *\n * \n"},
		{name: "a backspace at the very start", text: "\b*.\n.*\n", screen: "*.\n.*\n"},
		{name: "a backspace at the start of a line", text: "*.\n\b.*\n", screen: "*.\n.*\n"},
		{name: "padding", text: "Next:  \n* *   \n", screen: "Next:\n* * \n"},
		{name: "one blank after each line", text: "Next: \n* * \n", screen: "Next: \n* * \n"},
		{name: "blanks after rows alone", text: "*    \n *   \n", screen: "*    \n *   \n"},
		{name: "more blanks after words", text: "Next:    \n* *  \n", screen: "Next:    \n* *  \n"},
		{
			name:   "lines filled to one width",
			text:   "Next:          \n*              \n",
			screen: "Next:          \n*              \n",
		},
		{name: "emoji with no blanks to match", text: "⬛⬜\n⬜⬛\n", screen: "⬛⬜\n⬜⬛\n"},
		{name: "UTF-16 with no byte-order mark", text: "G\x00e\x00n\x00\n\x00*\x00.\x00\n\x00", screen: "Gen\n*.\n"},
		{name: "a backspace after a character", text: "**\b.\n.*\n", screen: "*.\n.*\n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			sameValues(t, screensOf(c.text), []string{c.screen})
		})
	}
}

// The two lines have one length. If they are rows, they differ in the marks; counting and words are no swap.
func TestMarksThatSwapBetweenTwoLines(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, first, second string
		swaps               []marks
	}{
		{name: "rows with their numbers", first: "2 *.", second: "3 .*", swaps: []marks{{'*', '.'}}},
		{name: "ones and zeros", first: "10", second: "01", swaps: []marks{{'1', '0'}}},
		{name: "a digit, and then a dot", first: "8", second: ".", swaps: []marks{{'8', '.'}}},
		{name: "a dot, and then a digit", first: ".", second: "8", swaps: []marks{{'8', '.'}}},
		{name: "two words", first: "Life", second: "Step"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			sameValues(t, swapsBetween(c.first, c.second), c.swaps)
		})
	}
}

// templateOf returns the template of a row in two marks, or fails if it has none.
func templateOf(t *testing.T, row, liveAndDead string) template {
	t.Helper()
	live, dead := pair([]rune(liveAndDead))
	templates := templatesIn(row+"\n"+row+"\n", marks{live, dead})
	if len(templates) == 0 {
		t.Fatalf("%q has no template", row)
	}
	return templates[0]
}

// The row gives the template. A line fits if it has the same cells with other text around them, and not if it has
// more cells, since cutting those off would judge a board that was never printed.
func TestLinesThatFitTheTemplateOfARow(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, row, marks, line string
		fits                   bool
	}{
		{name: "another letter as its label", row: "a #..#", marks: "#.", line: "b .#..", fits: true},
		{name: "after a long prompt", row: "#..#", marks: "#.", line: pausePrompt + ".#..", fits: true},
		{name: "after a prompt with dots", row: "#..#", marks: "#.", line: "More... .#..", fits: true},
		{name: "a longer row after a prompt", row: "#..#", marks: "#.", line: "More: #..#.#.."},
		{name: "three marks after a word", row: "#.#", marks: "#.", line: "Wait..."},
		{name: "a line drawn across", row: "#..#", marks: "#.", line: "────"},
		{name: "one more digit", row: "1001", marks: "10", line: "10010"},
		{name: "one more cell after its number", row: " 2 #..#", marks: "#.", line: "3 # .#.."},
		{name: "one more cell that touches its number", row: "2#  #", marks: "# ", line: "3## ##"},
		{name: "two more digits after its number", row: "2 1 0 0 1", marks: "10", line: "3 1 1 0 1 0 0"},
		{name: "before a line drawn across", row: "#..#", marks: "#.", line: ".#.. ────", fits: true},
		{name: "a number that fills its padding", row: " 9 #  #", marks: "# ", line: "10  ## ", fits: true},
		{name: "the top of a frame", row: "|-X--|", marks: "X-", line: "+----+"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			form := templateOf(t, c.row, c.marks)
			sameValue(t, form.fits(newMasker(form.marks), c.line), c.fits)
		})
	}
}

// The x is a third mark. Half of this row would fit a template, and be judged as a narrower board.
func TestARowHoldsNearlyAllTheMarksOfItsLine(t *testing.T) {
	t.Parallel()
	const line = "#.#.#.#.x#.#.#.\n"
	sameValue(t, len(templatesIn(line+line, marks{'#', '.'})), 0)
}

// One such line is a decoration. A template is what several lines share.
func TestAShortLineByItselfIsNoRow(t *testing.T) {
	t.Parallel()
	sameValue(t, len(templatesIn("#..#\n", marks{'#', '.'})), 0)
}

// The board is in 1 and 0, so a bare heading "10" is made of marks. As a stray row it would spoil a right run.
func TestLinesThatResembleARow(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, line string
		resembles  bool
	}{
		{name: "a step's number", line: "10"},
		{name: "a short row", line: "101", resembles: true},
		{name: "a stray mark", line: "1?", resembles: true},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			sameValue(t, templateOf(t, "1001", "10").resemblesRow(c.line), c.resembles)
		})
	}
}

// Each text stands between two boards of six columns. Stray rows may be a damaged board, and a divider is none.
func TestStrayRowsBetweenBoards(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, text string
		rows       int
	}{
		{name: "a ruled line", text: "....\n"},
		{name: "a short row of one mark below a row", text: "#..#.#\n....\n", rows: 2},
		{name: "an empty line below a row", text: "#..#.#\n\n", rows: 1},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := printedBoards{template: templateOf(t, "#..#.#", "#."), screen: c.text}
			rows, _ := p.linesIn(newMasker(p.marks), textRange{end: len(c.text)}).strays()
			sameValue(t, rows, c.rows)
		})
	}
}

// A program that only counts has no boards. It must not be excused as having ones that cannot be read.
func TestShortLinesAreNoGrid(t *testing.T) {
	t.Parallel()
	sameValue(t, gridRows("1\n2\n3\n\n\n\n"), 0)
}

// Thirteen rows are two boards of six and a cut at the end of a transcript. Anywhere else they are damage.
func TestOnlyTheLastOfBoardsThatTouchMayBeCutOff(t *testing.T) {
	t.Parallel()
	const height = 6
	group := rowGroup{first: 0, end: 2*height + 1}
	for isLast, boards := range map[bool]int{true: 2, false: 0} {
		sameValue(t, group.boards(height, true, isLast), boards)
	}
}

// A frame in the live mark is left out only if none of its four sides ever changes.
func TestWhatIsAFrameAndWhatAreCells(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, first, second string // A slash ends each row of these two boards.
		size                image.Point
	}{
		{
			name:   "a frame",
			first:  "#####/##..#/#.#.#/#####/",
			second: "#####/#.###/##..#/#####/",
			size:   image.Pt(3, 2),
		},
		{
			name:   "a frame that stands off",
			first:  "#  # # #  #/#  # . .  #/#  . # .  #/#  # # #  #/",
			second: "#  # # #  #/#  . # #  #/#  # . .  #/#  # # #  #/",
			size:   image.Pt(3, 2),
		},
		{
			name:   "a frame that touches spaced cells",
			first:  "########/##     #/#  #   #/########/",
			second: "########/#  # # #/##     #/########/",
			size:   image.Pt(3, 2),
		},
		{
			name:   "a left side that changes",
			first:  "#####/##..#/#.#.#/#####/",
			second: "#####/..###/##..#/#####/",
			size:   image.Pt(5, 4),
		},
		{
			name:   "a right side that changes",
			first:  "#####/##..#/#.#.#/#####/",
			second: "#####/#.##./##..#/#####/",
			size:   image.Pt(5, 4),
		},
		{
			name:   "a top that changes",
			first:  "#####/##..#/#.#.#/#####/",
			second: "##.##/#.###/##..#/#####/",
			size:   image.Pt(5, 4),
		},
		{
			name:   "a bottom that changes",
			first:  "#####/##..#/#.#.#/#####/",
			second: "#####/#.###/##..#/##.##/",
			size:   image.Pt(5, 4),
		},
		{
			name:   "one live column between rows that change",
			first:  "#..../..#../..#../...../",
			second: "...../..#../..#../....#/",
			size:   image.Pt(5, 4),
		},
		{
			name:   "sides in the dead mark that stand off",
			first:  ".  # . .  ./.  . # .  ./",
			second: ".  . # #  ./.  # . .  ./",
			size:   image.Pt(3, 2),
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			screen := strings.ReplaceAll(c.first+"Next:/"+c.second, "/", "\n")
			sameValue(t, findBoards([]string{screen}, image.Point{}, marks{}).size(), c.size)
		})
	}
}

// The size is given as 3x2 and 5x4 is printed. If the outer rows change they are cells, and the size is not the given one.
func TestABorderAroundAGivenSizeNeverChanges(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, top, bottom string
		printouts         int
	}{
		{name: "a border", top: "#####", bottom: "#####", printouts: 1},
		{name: "a top that changes", top: "##.##", bottom: "#####"},
		{name: "a bottom that changes", top: "#####", bottom: "##.##"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			screen := "#####\n##..#\n#.#.#\n#####\nNext:\n" + c.top + "\n#.###\n##..#\n" + c.bottom + "\n"
			sameValue(t, len(templateOf(t, "##..#", "#.").printedBoardsOn(screen, image.Pt(3, 2))), c.printouts)
		})
	}
}

// These are two boards of 3x2. Their slots add up to 6x2, but are not evenly spaced.
func TestTwoBoardsSideBySideAreNotOne(t *testing.T) {
	t.Parallel()
	const screen = "#..  .#.\n.##  #.#\n"
	sameValue(t, len(templateOf(t, "#..  .#.", "#.").printedBoardsOn(screen, image.Pt(6, 2))), 0)
}

// The limit bounds the memory that judging takes.
func TestNoBoardIsWiderThanAGameCanBe(t *testing.T) {
	t.Parallel()
	row := strings.Repeat("#", maxSide) + "."
	sameValue(t, len(templateOf(t, row, "#.").printedBoardsOn(row+"\n", image.Point{})), 0)
}

// Two boards end just where the best two begin. They are the first run, unless they are dividers or in another screen.
func TestWhatComesBeforeTheBestBoards(t *testing.T) {
	t.Parallel()
	twoBoards := func(screen string, start, width, height int) *printedBoards {
		return &printedBoards{
			screen:  screen,
			grids:   packedBoards{width: width, height: height},
			places:  []textRange{{start: start, end: start + 1}, {start: start + 1, end: start + 2}},
			layouts: []layout{{width: width, height: height}},
		}
	}
	cases := []struct {
		name      string
		earlier   *printedBoards
		isTheRun  bool
		uncertain bool
	}{
		{name: "a smaller run", earlier: twoBoards("plain", 0, 4, 4), isTheRun: true, uncertain: true},
		{name: "long ruled lines", earlier: twoBoards("plain", 0, 80, 1)},
		{name: "offsets in another screen", earlier: twoBoards("respelled", 0, 4, 4)},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			best := twoBoards("plain", 2, 8, 6)
			first := firstRunAmong([]*printedBoards{c.earlier, best}, best)
			sameValue(t, first == c.earlier, c.isTheRun)
			sameValue(t, first.uncertain, c.uncertain)
		})
	}
}

// The rows are stars among blanks that were trimmed, or stripped as a whole board. Where a blank is left at either end, nothing was.
func TestLostBlanksAreRestored(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, screen, repaired string }{
		{name: "no rows", screen: "Life\n\n"},
		{name: "trimmed rows", screen: "* *\n*\n", repaired: "* *  \n*    \n"},
		{name: "among words", screen: "Next\n* *\n*\nNext\n", repaired: "Next\n* *  \n*    \nNext\n"},
		{name: "between ruled lines", screen: "--\n* *\n*\n--\n", repaired: "--\n* *  \n*    \n--\n"},
		{name: "under a rule of the mark", screen: "*****\n* *\n*\n", repaired: "*****\n* * \n*   \n"},
		{name: "a stripped board", screen: "*\n* * \n*\n\nNext\n", repaired: "   *\n* * \n*   \n\nNext\n"},
		{name: "a blank at the start", screen: " *\n* * \n*\nNext\n"},
		{name: "a blank at the end", screen: "*\n* * \n* \nNext\n"},
		{name: "under many ruled lines", screen: "--\n--\n--\n* *\n*\n", repaired: "--\n--\n--\n* *  \n*    \n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			sameValue(t, restoreBlanks(c.screen, 0).screen, c.repaired)
		})
	}
}

// The boards are 3x2, so six marks make one.
func TestBoardsOnOneLineAreUnfolded(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, screen, repaired string }{ // A slash stands for an addedBreak.
		{name: "a board", screen: "#.#.#.\n", repaired: "/#.#/.#./\n"},
		{name: "after the dots of a prompt", screen: "More..#.#.#.\n", repaired: "More/#.#/.#./\n"},
		{name: "after them at the very end", screen: "More..#.#.#.", repaired: "More/#.#/.#./"},
		{name: "two after them", screen: "More..#.#.#.##..##\n", repaired: "More/#.#/.#./##./.##/\n"},
		{name: "two, and a third cut off", screen: "#.#.#.##..###.", repaired: "/#.#/.#./##./.##/"},
		{name: "too many marks for a board", screen: "#.#.#.#.#.\n", repaired: "#.#.#.#.#.\n"},
		{name: "too few", screen: "Wait....", repaired: "Wait...."},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			repaired, _ := unfolded(c.screen, marks{'#', '.'}, image.Pt(3, 2))
			sameValue(t, strings.ReplaceAll(repaired, addedBreak, "/"), c.repaired)
		})
	}
}

// Otherwise "Step 9" and "Step 10" would be different lines, and neither would be usual.
func TestEachNumberIsMaskedAsOneSign(t *testing.T) {
	t.Parallel()
	sameValue(t, maskNumbers("Step 10, 9 alive."), "Step#,#alive.")
}

// The title comes again because another run begins, which only new words can show.
func TestALineAboveAndBelowAllTheBoardsIsNotUsual(t *testing.T) {
	t.Parallel()
	title := textBetween{{text: "Game of Life"}}
	sameValue(t, len(findUsualLines([]textBetween{title, nil, nil, title})), 0)
}

// A heading is found by the word before its number, so each number must get the right word.
func TestNamedNumbersInALine(t *testing.T) {
	t.Parallel()
	cases := []struct {
		line   string
		labels []namedNumber
	}{
		{line: "3, 17", labels: []namedNumber{{number: 3, opens: true}}},
		{
			line:   "Day 3, alive 17",
			labels: []namedNumber{{word: "day", number: 3, opens: true}, {word: "alive", number: 17, opens: true}},
		},
	}
	for _, c := range cases {
		t.Run(c.line, func(t *testing.T) {
			sameValues(t, namedNumbersIn(c.line), c.labels)
		})
	}
}

// Every word of the second clause is filler, but it names nothing as the last. Its board is a step.
func TestFillerAloneClosesNothing(t *testing.T) {
	t.Parallel()
	sameValue(t, endingWordsOf("still running. here is the board:", false).isClosing, false)
}

// An empty line after the last would be one more answer, an empty list.
func TestAScriptEndsWithItsLastLine(t *testing.T) {
	t.Parallel()
	sameValues(t, scriptLines([]byte("8\n\n2 3\n")), []string{"8", "", "2 3"})
}

// The board is 8x6. An answer that life refuses is still taken if a run can be judged by it.
func TestAnswersThatAnotherProgramMayAccept(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name     string
		question question
		answer   string
		isTaken  bool
	}{
		{name: "a distance beyond the board", question: askDistance, answer: "9", isTaken: true},
		{name: "a distance of 0", question: askDistance, answer: "0"},
		{name: "a distance too great to play", question: askDistance, answer: fmt.Sprint(maxDistance + 1)},
		{name: "a word for a distance", question: askDistance, answer: "far"},
		{name: "more tiles than cells", question: askTiles, answer: "200", isTaken: true},
		{name: "an empty list", question: askBirth, answer: "[]", isTaken: true},
		{name: "an empty size", question: askSize, answer: ""},
		{name: "a size of 0", question: askSize, answer: "0"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := settings{width: 8, height: 6, rule: conway()}
			sameValue(t, s.take(c.question, c.answer), c.isTaken)
		})
	}
}

// Each line has several colons, or a number after one that is no answer.
func TestWhereAPromptEndsAndItsAnswerBegins(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, line, answer string }{
		{name: "a reason", line: "Error: 20 at most"},
		{name: "our own prompts with no echo", line: sizePrompt + strings.TrimSpace(survivePrompt)},
		{name: "a colon in the answer to our own", line: "Error: too big, re-enter: 8:6", answer: "8:6"},
		{name: "a limit after words like our own", line: "Too big, re-enter: (max 20): 8", answer: "8"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			sameValue(t, cutPrompt(c.line).answer, c.answer)
		})
	}
}

// The texts echo nothing. Each retry uses up one more line of the script, so there must be just as many as the program read.
func TestPromptsThatAskAgain(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name, text string
		prompts    []string // A star follows each that is a retry.
	}{
		{name: "a reason", text: "Size: Error: too big:", prompts: []string{"Size:", "Error: too big:*"}},
		{name: "two complaints", text: "N:\nError!\nError!", prompts: []string{"N:", "Error!*", "Error!*"}},
		{name: "a complaint and new words", text: "Size:\nError!\nNew size:", prompts: []string{"Size:", "New size:*"}},
		{name: "a complaint and no colons", text: "Size\nError!\nSize", prompts: []string{"Size", "Size*"}},
		{
			name:    "a complaint that asks",
			text:    "Size: Error, re-enter: Again:",
			prompts: []string{"Size:", "Error, re-enter:*", "Again:*"},
		},
		{
			name:    "a warning above the first",
			text:    "An invalid size is refused.\nSize:",
			prompts: []string{"An invalid size is refused.", "Size:"},
		},
		{name: "a > below each", text: "Size\n>\nSize\n>", prompts: []string{"Size", "Size*"}},
		{name: "a heading after one", text: "Size: Again: Step 0:", prompts: []string{"Size:", "Again:*"}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var prompts []string
			for _, e := range promptsIn(strings.Split(c.text, "\n")) {
				prompts = append(prompts, e.prompt+map[bool]string{true: "*"}[e.isRetry])
			}
			sameValues(t, prompts, c.prompts)
		})
	}
}

// Each line follows "Survive: 3". The same number is a new answer only under another question.
func TestAnAnswerThatOnlyConfirmsTheOneAbove(t *testing.T) {
	t.Parallel()
	cases := []struct {
		line     string
		confirms bool
	}{
		{line: "You chose: 3", confirms: true},
		{line: "Cells survive with: 3", confirms: true},
		{line: "Birth: 3"},
	}
	for _, c := range cases {
		t.Run(c.line, func(t *testing.T) {
			echoes := echoedExchanges([]string{"Survive: 3", c.line})
			sameValue(t, echoes[1].repeats(echoes[0]), c.confirms)
		})
	}
}

// The echo agrees with the script, whichever list its prompts name first.
func TestAScriptHasTheListsInTheOrderThatTheyWereAsked(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, first, second string }{
		{name: "birth first", first: "Birth", second: "Survive"},
		{name: "both in the words of birth", first: "Not to become dead", second: "To become alive"},
		{name: "both in the words of survival", first: "To stay alive", second: "Not to stay dead"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			echoes := echoedExchanges([]string{c.first + ": 2 3", c.second + ": 3", "Distance: 1"})
			likeliest := cheapestAnswerSets(echoes, settings{}, nil)[0]
			sameValue(t, likeliest.notIn([]string{"2 3", "3", "1"}), "")
		})
	}
}

func FuzzTranscript(f *testing.F) {
	s := rightRun(21, 4, 4)
	const claim = "Step 4 repeats step 3 (period 1).\nBoard has stabilized, final state:\n"
	inFrame := framed(s.steps("🌱", " ", " "), "|", "+", "-")
	f.Add(s.String()+claim+inHandoutMarks(s.grids[4]), false)
	f.Add(flatten(s.questions()+s.steps("1", "0", " ")), false)
	f.Add("Size: Error, re-enter: Stay: Born: Distance: Tiles: "+s.steps("*", " ", ""), true)
	f.Add(s.questions()+inFrame+"\x1b[H[[0, 1], [1, 1]]\nNo change\n", false)
	f.Add("0\n#.\n.#\nDay 1\n..\n..\n\n..\n..", true)
	f.Fuzz(func(t *testing.T, text string, scripted bool) {
		var flags []string
		if scripted {
			flags = []string{"-answers", tempFile(t, "script.txt", "0\n4\n2 3\n3\n1\n5\n")}
		}
		check(t, text, "-rule Life")
		if !strings.HasPrefix(check(t, text, "", flags...), "ok") {
			return
		}
		// A run that is right replays to the same boards, so the replay is right too.
		again := life("", "-replay", append(flags, tempFile(t, "t.txt", text))...)
		if v := check(t, again.out, ""); strings.HasPrefix(v, "wrong") {
			t.Errorf("the replay is %s", v)
		}
	})
}
