package main

// Judging other programs: by their transcripts, and by running them.

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A submission is a run as a student's program might compute it.
type submission struct {
	settings
	grids []*board
}

// submit answers the questions with r, and then takes its steps with step, which need not follow r.
func submit(random *rand.Rand, side, steps int, r rule, step func(*board) *board) submission {
	const percentAlive = 35
	tiles := side * side * percentAlive / 100
	s := submission{settings: settings{width: side, height: side, rule: r, tiles: tiles}}
	s.grids = []*board{randomBoard(side, side, tiles, random)}
	for i := range steps {
		s.grids = append(s.grids, step(s.grids[i]))
	}
	return s
}

// rightRun is a run of Conway's rule with no fault.
func rightRun(seed uint64, side, steps int) submission {
	return submit(seeded(seed), side, steps, conway(), under(conway()))
}

// drawnRun asks for Conway's rule, and shows the given pictures.
func drawnRun(pictures ...string) submission {
	first := picture(pictures[0])
	s := submission{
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

func flip(b *board, x, y int) { b.set(x, y, !b.alive(x, y)) }

func (s submission) questions() string {
	text := ""
	for q := range questionCount {
		text += q.prompt() + s.answer(q) + "\n"
	}
	return text
}

func (s submission) steps(live, dead, gap string) string {
	text := ""
	for n, b := range s.grids {
		text += fmt.Sprintf("Step %d:\n%s%s\n", n, draw(b, live, dead, gap), pausePrompt)
	}
	return text
}

// String is the transcript as the handout shows it.
func (s submission) String() string { return s.questions() + s.steps("A", "d", " ") }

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
		contains(t, v, "  not tested: the number of tiles; -neighbors cross; -wrap; updates in place; other lists\n")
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

// Grading.

// A madeUpStudent is a program to grade. TestMain runs it, as an interpreter
// would, for a file that lists its habits and faults and may start with a seed.
type madeUpStudent struct {
	habits string
	in     *bufio.Scanner
	out    *bufio.Writer
}

func student(file string) (status int) {
	if strings.HasPrefix(file, "-") {
		fmt.Fprintln(os.Stderr, "unknown option", file)
		return 2
	}
	habits, err := os.ReadFile(file)
	if err != nil {
		return 2
	}
	s := madeUpStudent{habits: string(habits), in: bufio.NewScanner(os.Stdin), out: bufio.NewWriter(os.Stdout)}
	defer s.out.Flush()
	return s.play(s.misunderstand(s.askQuestions()))
}

func (s madeUpStudent) does(habit string) bool { return strings.Contains(s.habits, habit) }

func (s madeUpStudent) read(prompt string) string {
	s.out.WriteString(prompt)
	if !s.does("buffers") {
		s.out.Flush()
	}
	for !s.in.Scan() {
		if !s.does("spins") {
			os.Exit(3)
		}
		time.Sleep(time.Hour)
	}
	return s.in.Text()
}

// readNumber asks again while the answer is over most, unless it takes any.
func (s madeUpStudent) readNumber(prompt string, most int, takesAny bool) int {
	n, _ := strconv.Atoi(s.read(prompt))
	for n > most && !takesAny {
		n, _ = strconv.Atoi(s.read("Smaller, please: "))
	}
	return n
}

func (s madeUpStudent) askQuestions() settings {
	side := s.readNumber("How big? ", 100, false)
	cells := side * side
	asked := settings{width: side, height: side}
	asked.rule.survive, _ = parseCounts(s.read("Counts to survive? "))
	asked.rule.birth, _ = parseCounts(s.read("Counts to be born? "))
	asked.rule.distance = s.readNumber("Distance? ", side, s.does("takes any distance"))
	asked.tiles = min(cells, s.readNumber("Tiles? ", cells, s.does("takes any tiles")))
	return asked
}

// misunderstand returns the settings that the student really plays with.
func (s madeUpStudent) misunderstand(asked settings) settings {
	r := &asked.rule
	switch {
	case s.does("cross"):
		r.shape = cross
	case s.does("diamond"):
		r.shape = diamond
	}
	switch {
	case s.does("wraps"):
		r.edges = torus
	case s.does("nearsighted"):
		r.distance = 1
	case s.does("counts itself"):
		r.survive = r.survive.withoutSelf()
	case s.does("swaps"):
		r.survive, r.birth = r.birth, r.survive
	case s.does("one list"):
		r.birth = r.survive
	case s.does("knows only Conway"):
		r.survive, r.birth = conway().survive, conway().birth
		r.distance = 1
	case s.does("drops a tile"):
		asked.tiles--
	}
	return asked
}

func (s madeUpStudent) play(given settings) (status int) {
	step := under(given.rule)
	if s.does("in place") {
		step = inPlaceUnder(given.rule)
	}
	var seed uint64
	fmt.Sscan(s.habits, &seed)
	b := randomBoard(given.width, given.height, given.tiles, seeded(seed))
	for n := 0; ; n++ {
		fmt.Fprintf(s.out, "Step %d:\n%s", n, draw(b, "X", "-", " "))
		switch {
		case n == 0 && s.does("chatters"):
			s.out.WriteString(strings.Repeat("debugging\n", 30_000)) // That is somewhat over 256 KiB.
		case n == 1 && s.does("crashes"):
			fmt.Fprint(os.Stderr, "Traceback:\nIndexError: off the \x1b[31mboard\n  at error.py\nbye")
			return 1
		case n == 1 && s.does("quits"):
			return 0
		case n == 1 && s.does("hangs"):
			s.out.Flush()
			time.Sleep(time.Hour)
		case n == 6 && s.does("dawdles"):
			time.Sleep(time.Hour)
		}
		for s.does("floods") {
			s.out.WriteString("debugging\n")
		}
		next := step(b)
		if !s.does("never stops") {
			s.read(pausePrompt)
			stopsEarly := n == 2 && s.does("stops early")
			if next.equal(b) || stopsEarly {
				fmt.Fprintf(s.out, "Nothing changes any more:\n%s", draw(b, "X", "-", " "))
				return 0
			}
		}
		b = next
	}
}

// graded runs -grade. If that takes too long, it stops the programs and fails the test.
func graded(t *testing.T, flags string, more ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), longestJudging)
	defer cancel()
	args := append(strings.Fields("-grade "+flags), more...)
	var out, errs strings.Builder
	status := run(ctx, args, strings.NewReader(""), &out, &errs)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Fatalf("%q had not ended after %v", args, longestJudging)
	}
	return result{status: status, out: out.String(), err: errs.String()}
}

// gradeStudents runs -grade on one student for each list of habits.
func gradeStudents(t *testing.T, flags string, habits ...string) (r result, names []string) {
	t.Helper()
	for _, text := range habits {
		names = append(names, tempFile(t, "a b; c.student", text)) // No shell may see this name.
	}
	return graded(t, flags, append([]string{"-with", ownBinary(t)}, names...)...), names
}

func ownBinary(t testing.TB) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return self
}

// scored checks the whole first line of a report, and the exit status.
func (r result) scored(t *testing.T, program, score string, want outcome) {
	t.Helper()
	verdictBegins(t, r.out, program+": "+score+"\n")
	if r.status != int(want) {
		t.Errorf("status %d, want %d; error %q", r.status, want, r.err)
	}
}

func TestRightProgramsGetFullMarks(t *testing.T) {
	t.Parallel()
	// Some of these never end, so they must be stopped once they have shown enough.
	for _, habits := range []string{"1", "2 cross", "3 buffers", "4 buffers, spins", "5 dawdles"} {
		t.Run(habits, func(t *testing.T) {
			t.Parallel()
			r, names := gradeStudents(t, "-timeout 1h", habits)
			sameText(t, "-grade", r.succeeds(t), names[0]+": 5 of 5\n")
		})
	}
	t.Run("life itself", func(t *testing.T) {
		sameText(t, "-grade", graded(t, "", ownBinary(t)).succeeds(t), ownBinary(t)+": 5 of 5\n")
	})
}

func TestScoresComeInTheOrderGiven(t *testing.T) {
	t.Parallel()
	r, names := gradeStudents(t, "", "dawdles", "", "cross")
	sameText(t, "-grade", r.succeeds(t), strings.Join(names, ": 5 of 5\n")+": 5 of 5\n")
}

func TestTheGraderMayChooseTheShape(t *testing.T) {
	r, names := gradeStudents(t, "-neighbors square", "cross")
	r.scored(t, names[0], "1 of 5", judgedWrong)
	contains(t, r.out, "  matches: -neighbors cross\n")
}

func TestNoClassicMistakeSlipsThrough(t *testing.T) {
	t.Parallel()
	cases := []struct{ habit, told string }{
		{habit: "never stops", told: ": 4 of 5\n  stable: wrong at step 5: goes on"},
		{habit: "crashes", told: "conway: wrong at step 1: crashed (exit status 1): IndexError: off the board\n"},
		{habit: "wraps", told: "-wrap"},
		{habit: "diamond", told: "-neighbors diamond"},
		{habit: "in place", told: "updates in place"},
		{habit: "counts itself", told: "counts itself"},
		{habit: "swaps", told: "lists swapped"},
		{habit: "one list", told: "births use the survive list"},
		{habit: "nearsighted", told: "distance: wrong at step 1,"},
		{habit: "knows only Conway", told: "counts: wrong at step 1,"},
		{habit: "drops a tile", told: ": 59 live tiles, but 60 were asked for"},
		{habit: "stops early", told: "claims to have stabilized"},
		{habit: "takes any tiles", told: "sample: wrong at step 0: 200 tiles were not refused\n"},
		{habit: "takes any distance", told: "sample: wrong at step 0: distance 12 was not refused\n"},
		{habit: "quits", told: "conway: wrong at step 1: ended"},
		{habit: "floods", told: "conway: wrong at step 0: printed too much (256 KiB)\n"},
	}
	for _, c := range cases[:fewerIfShort(len(cases), 3)] {
		t.Run(c.habit, func(t *testing.T) {
			// Several students have the fault, each with another seed, and half of them count in a cross.
			var students []string
			for seed := range fewerIfShort(4, 1) {
				habits := fmt.Sprint(seed, " ", c.habit)
				if seed%2 == 1 && c.habit != "diamond" {
					habits += ", cross"
				}
				students = append(students, habits)
			}
			r, _ := gradeStudents(t, "", students...)
			if r.status != int(judgedWrong) || strings.Contains(r.out, ": 5 of 5\n") {
				t.Errorf("status %d, and every student should have failed:\n%s", r.status, r.out)
			}
			contains(t, r.out, c.told)
		})
	}
}

func TestAProgramThatHangsTimesOut(t *testing.T) {
	t.Parallel()
	r, names := gradeStudents(t, "-timeout 100ms", "hangs")
	r.scored(t, names[0], "0 of 5", judgedWrong)
	contains(t, r.out, "timed out after 100ms\n")
}

func TestOnlyTheFirstFailureIsExplained(t *testing.T) {
	r, _ := gradeStudents(t, "", "swaps")
	failures := strings.Count(r.out, ": wrong at")
	explanations := strings.Count(r.out, "\n    matches: ")
	if failures < 3 || explanations != 1 {
		t.Errorf("%d failures and %d explanations, want several and one:\n%s", failures, explanations, r.out)
	}
}

func TestProgramsThatCannotBeJudged(t *testing.T) {
	cases := []struct{ name, flags, program string }{
		{name: "no such file", program: "absent"},
		{name: "only in PATH", program: "go"},
		{name: "no such interpreter", flags: "-with absent", program: "main.go"},
		{name: "no program", program: "README.md"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := graded(t, c.flags, c.program)
			r.refused(t, "cannot start")
			verdictBegins(t, r.out, c.program+": 0 of 5\n  sample: not judged")
		})
	}
	t.Run("no such file for the interpreter", func(t *testing.T) {
		graded(t, "absent.student -with", ownBinary(t)).refused(t, "absent.student", "not judged")
	})
}

// This test changes the working directory, so it must not be parallel.
func TestAStudentsFileIsNeverAnOption(t *testing.T) {
	const name = "-x.student"
	folder := filepath.Dir(tempFile(t, name, ""))
	home, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chdir(folder); err != nil {
		t.Fatal(err)
	}
	defer os.Chdir(home)
	graded(t, "-with", ownBinary(t), "--", name).scored(t, name, "5 of 5", judgedRight)
}

func TestTheGradebook(t *testing.T) {
	const heading = "program,passed,tests,sample,conway,counts,distance,stable\n"
	r, names := gradeStudents(t, "-csv", "", "takes any distance")
	sameText(t, "-csv", r.out, heading+names[0]+",5,5,ok,ok,ok,ok,ok\n"+names[1]+",4,5,wrong,ok,ok,ok,ok\n")

	cases := []struct{ name, program, field string }{
		{name: "a formula", program: "=1+1, x", field: `"'=1+1, x"`},
		{name: "a sign after a blank", program: " @a", field: "' @a"},
		{name: "a minus", program: "-b", field: "'-b"},
		{name: "an escape code", program: "c\x1b[2J", field: "c\uFFFD[2J"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			row := c.field + ",0,5" + strings.Repeat(",not judged", 5) + "\n"
			sameText(t, "-csv", graded(t, "-csv --", c.program).out, heading+row)
		})
	}
}

func TestTheGradersOwnScript(t *testing.T) {
	// With -with, this program's last argument is a pattern, which makes it the textbook's.
	const gun = "examples/patterns/gosper-gun.cells"
	eightEnters := tempFile(t, "enters.txt", strings.Repeat("\n", 8))
	cases := []struct {
		name, flags string
		score, told string
		want        outcome
	}{
		{name: "the right rule", flags: "-rule Life", score: "1 of 1", want: judgedRight},
		{
			name:  "another rule",
			flags: "-rule B2/S23",
			score: "0 of 1",
			told:  "\n  answers: wrong at step 1,",
			want:  judgedWrong,
		},
		{
			name:  "too few Enters",
			flags: "-rule Life -steps 20",
			score: "0 of 1",
			told:  "\n  answers: wrong at step 8: ended",
			want:  judgedWrong,
		},
		{name: "no rule", score: "0 of 1", told: "-rule", want: notJudged},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := graded(t, c.flags, "-with", ownBinary(t), "-answers", eightEnters, gun)
			r.scored(t, gun, c.score, c.want)
			contains(t, r.out, c.told)
		})
	}
	t.Run("the handout's sample", func(t *testing.T) {
		graded(t, "-answers examples/sample.txt", ownBinary(t)).scored(t, ownBinary(t), "1 of 1", judgedRight)
	})
}

func TestTheGradersOwnScriptAllowsMoreOutput(t *testing.T) {
	t.Parallel()
	script := tempFile(t, "script.txt", "12\n2 3\n3\n1\n60\n"+strings.Repeat("\n", 10))
	gradeOne := func(t *testing.T, habits string) (r result, name string) {
		name = tempFile(t, "a.student", habits)
		return graded(t, "-timeout 1h -with", ownBinary(t), "-answers", script, name), name
	}
	t.Run("over the limit for the built-in scripts", func(t *testing.T) {
		r, name := gradeOne(t, "chatters")
		r.scored(t, name, "1 of 1", judgedRight)
	})
	t.Run("over its own limit", func(t *testing.T) {
		if testing.Short() {
			t.Skip("16 MiB take a while to judge")
		}
		r, name := gradeOne(t, "floods")
		r.scored(t, name, "0 of 1", judgedWrong)
		contains(t, r.out, "printed too much (16384 KiB)\n")
	})
}

func BenchmarkGrade100(b *testing.B) {
	program := filepath.Join(b.TempDir(), "life.exe")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.ResetTimer()
	for range b.N {
		life("", "-grade "+strings.Repeat(program+" ", 100)).succeeds(b)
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
