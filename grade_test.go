package main

// Grading a class. The students are this test binary, unless a test is about a language.

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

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
