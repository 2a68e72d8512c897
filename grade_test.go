package main

// Grading a class. The seven tests are tried first, on made-up students that play within this
// process. Then come real processes, the languages, the downloads and the reports.

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A madeUpStudent is a program to grade. Its habits and mistakes are a text, which may start with a seed.
type madeUpStudent struct {
	habits     string
	readLine   func() (line string, ok bool)
	out        *bufio.Writer
	stderr     io.Writer
	atTerminal bool
}

// A student leaves its game from any depth, by a panic with one of these or with an exit status.
const (
	studentHangs = -1 - iota
	studentPrintsTooMuch
)

// run plays, and returns the exit status or the way in which it has failed to end.
func (s *madeUpStudent) run() (status int) {
	defer func() {
		if left := recover(); left != nil {
			status = left.(int)
		}
	}()
	defer s.out.Flush()
	if s.does("prints on standard error") {
		s.out.Reset(s.stderr)
	}
	if s.does("is stuck") {
		return studentHangs
	}
	if s.does("says press enter to begin") {
		s.read("Press enter to begin")
	}
	s.play(s.misunderstand(s.askQuestions()))
	return 0
}

// student is a student as a real program. TestMain runs it, as an interpreter would, for a file of habits.
func student(file string) (status int) {
	if strings.HasPrefix(file, "-") {
		fmt.Fprintln(os.Stderr, "unknown option", file)
		return 2
	}
	habits, err := os.ReadFile(file)
	if err != nil {
		return 2
	}
	s := &madeUpStudent{habits: string(habits), stderr: os.Stderr, atTerminal: isTerminal(os.Stdout)}
	if address, isChild := strings.CutPrefix(s.habits, "stays connected to "); isChild {
		return stayConnected(address)
	}
	if _, child, hasChild := strings.Cut(s.habits, "starts "); hasChild {
		cmd := exec.Command(os.Args[0], child)
		ready, _ := cmd.StdoutPipe()
		cmd.Start()
		ready.Read(make([]byte, 1))
	}
	s.out = bufio.NewWriter(os.Stdout)
	if s.does("is written in C") && s.atTerminal {
		s.out = bufio.NewWriterSize(os.Stdout, 1) // Only on a pipe does the text wait for a full buffer.
	}
	in := bufio.NewScanner(os.Stdin)
	s.readLine = func() (string, bool) {
		if s.does("makes new Scanners") {
			in = bufio.NewScanner(os.Stdin) // What the old one had read ahead is lost.
		}
		ok := in.Scan()
		return in.Text(), ok
	}
	if status = s.run(); status == studentHangs {
		time.Sleep(time.Hour)
	}
	return status
}

// stayConnected is a child that shows a test that it is alive, for as long as the test listens.
func stayConnected(address string) (status int) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return 1
	}
	fmt.Println("ready")
	io.Copy(io.Discard, connection)
	return 0
}

// recordStudent lets a student play within this process, and to its end.
func recordStudent(habits string, x execution) recording {
	r := recording{end: exitedNormally, how: "ended"}
	var stdout, stderr bytes.Buffer
	s := &madeUpStudent{habits: habits, stderr: &stderr, atTerminal: x.atTerminal}
	s.out = bufio.NewWriter(writerFunc(func(p []byte) (int, error) {
		if stdout.Len() > x.limits.output {
			panic(studentPrintsTooMuch)
		}
		return stdout.Write(p)
	}))
	in := bufio.NewScanner(bytes.NewReader(x.input))
	s.readLine = func() (string, bool) {
		ok := in.Scan()
		if ok {
			r.printedBefore = append(r.printedBefore, stdout.Len())
		}
		return in.Text(), ok
	}
	switch status := s.run(); {
	case status == studentHangs:
		r.end, r.how = passedALimit, "timed out"
	case status == studentPrintsTooMuch:
		r.end, r.how = passedALimit, "printed too much"
	case status != 0:
		r.end, r.how = crashed, "crashed"
	}
	r.leftALine = in.Scan()
	r.stdout = stdout.Bytes()
	r.stderr = stderr.Bytes()
	r.lastOfStdout = r.stdout
	r.lastOfStderr = r.stderr
	return r
}

func (s *madeUpStudent) does(habit string) bool { return strings.Contains(s.habits, habit) }

// doesAt is true of a habit such as "quits at step 7", at that step.
func (s *madeUpStudent) doesAt(habit string, step int) bool {
	return strings.Contains(s.habits+",", fmt.Sprintf("%s at step %d,", habit, step))
}

func (s *madeUpStudent) crash(message string) {
	fmt.Fprint(s.stderr, message)
	panic(1)
}

func (s *madeUpStudent) read(prompt string) string {
	s.out.WriteString(prompt)
	if !s.does("buffers") && !s.does("is written in C") {
		s.out.Flush()
	}
	line, ok := s.readLine()
	if !ok && s.does("spins") {
		panic(studentHangs)
	}
	if !ok {
		s.crash("EOFError")
	}
	return line
}

// readNumber asks again while the answer is over most. Its mistakes are named for what it asks.
func (s *madeUpStudent) readNumber(what string, most int) int {
	if s.does("takes one too many " + what) {
		most++
	}
	prompt := "Which " + what + "? "
	var answers []int
	for {
		n, err := strconv.Atoi(s.read(prompt))
		answers = append(answers, n)
		isGood := err == nil && n <= most
		switch {
		case isGood && s.does("keeps the bad "+what):
			return answers[0]
		case isGood, s.does("takes any " + what), len(answers) == 2 && s.does("asks again only once"):
			return n
		case s.does("gives up"):
			panic(0)
		}
		prompt = "Smaller, please: "
		if s.does("refuses in silence") {
			prompt = ""
		}
	}
}

func (s *madeUpStudent) askQuestions() settings {
	side := s.readNumber("size", 20)
	cells := side * side
	asked := settings{width: side, height: side}
	asked.rule.survive, _ = parseCounts(s.read("Counts to survive? "))
	asked.rule.birth, _ = parseCounts(s.read("Counts to be born? "))
	asked.rule.distance = s.readNumber("distance", side)
	asked.tiles = s.readNumber("tiles", cells)
	if asked.tiles > cells && s.does("finds no free cell") {
		panic(studentHangs)
	}
	asked.tiles = min(cells, asked.tiles)
	return asked
}

// misunderstand returns the settings that the student really plays with.
func (s *madeUpStudent) misunderstand(asked settings) settings {
	r := &asked.rule
	switch {
	case s.does("cross"), s.does("is fickle") && r.distance == 1:
		r.shape = cross
	case s.does("diamond"):
		r.shape = diamond
	}
	switch {
	case s.does("wraps"):
		r.edges = torus
	case s.does("nearsighted"):
		r.distance = 1
	case s.does("reads one count"):
		r.survive = r.survive[:1]
		r.birth = r.birth[:1]
	case s.does("counts itself"):
		r.survive = r.survive.withoutSelf()
	case s.does("has a birth on 1"):
		r.birth = append(r.birth, span{0, 1})
	case s.does("swaps"):
		r.survive, r.birth = r.birth, r.survive
	case s.does("has no births"):
		r.birth = nil
	case s.does("places nothing"):
		asked.tiles = 0
	}
	if s.does("fills half the board") {
		asked.tiles = asked.width * asked.height / 2
	}
	return asked
}

func (s *madeUpStudent) place(given settings) *board {
	var seed uint64
	fmt.Sscan(s.habits, &seed)
	random := seeded(seed)
	if s.does("begins with a corner") {
		return paste(newBoard(given.width, given.height), picture("** *."), 3, 3)
	}
	if !s.does("fills the first cells") && !s.does("lets tiles collide") {
		return randomBoard(given.width, given.height, given.tiles, random)
	}
	b := newBoard(given.width, given.height)
	for i := range given.tiles {
		if s.does("lets tiles collide") {
			i = random.IntN(b.width * b.height)
		}
		b.set(i%b.width, i/b.width, true)
	}
	return b
}

func (s *madeUpStudent) step(b *board, r rule) *board {
	switch {
	case s.does("overruns") && r.distance > 1:
		s.crash("IndexError: past the padding")
	case s.does("in place"):
		return inPlaceUnder(r)(b)
	case s.does("skips row 0"):
		return skippingTheFirstRowAndColumn(r)(b)
	case s.does("keeps the old board"):
		return b
	}
	return following(b, r)
}

func (s *madeUpStudent) play(given settings) {
	b := s.place(given)
	switch {
	case s.does("shows an empty board first"):
		fmt.Fprintf(s.out, "Your board:\n%s", s.rows(newBoard(b.width, b.height)))
	case s.does("shows its start twice"):
		fmt.Fprintf(s.out, "Your board:\n%s", s.rows(b))
	}
	if s.does("is lost before step 0") {
		s.crash("IndexError")
	}
	for n := 0; ; n++ {
		if b.population() == 0 && s.does("never shows an empty board") {
			return
		}
		s.show(n, b)
		s.misbehave(n, b)
		next := s.step(b, given.rule)
		s.pause(n)
		if next.equal(b) && s.does("says so and goes on") {
			fmt.Fprintln(s.out, "The board has stabilized.")
			continue
		}
		goesOn := s.does("never stops") || (s.does("stops only when all die") && b.population() > 0)
		seemsStill := s.doesAt("claims", n) || (s.does("compares populations") && next.population() == b.population())
		if (next.equal(b) && !goesOn) || seemsStill {
			s.stop(b)
			return
		}
		b = next
	}
}

// misbehave does whatever the student does just after it has shown a step.
func (s *madeUpStudent) misbehave(step int, b *board) {
	switch {
	case step == 0 && s.does("chatters"):
		s.out.WriteString(strings.Repeat("debugging\n", 30_000)) // That is somewhat over 256 KiB.
	case step == 1 && s.does("crashes"), s.doesAt("fails", step):
		s.crash("Traceback:\nIndexError: off the \x1b[31mboard\n  at error.py\nbye")
	case s.doesAt("quits", step), b.population() == 0 && s.does("ends when all die"):
		panic(0)
	case s.doesAt("hangs", step), step == 6 && s.does("dawdles"):
		panic(studentHangs)
	case s.doesAt("is refused a file", step):
		s.crash("open /home/jo/board.txt: permission denied")
	case s.doesAt("fills the disk", step):
		s.crash("OSError: No space left on device")
	}
	if _, path, saves := strings.Cut(s.habits, "saves to "); saves && step > 0 {
		if err := os.WriteFile(path, []byte(s.rows(b)), 0o644); err != nil {
			s.crash(err.Error())
		}
	}
	for s.does("floods") {
		s.out.WriteString("debugging\n")
	}
}

func (s *madeUpStudent) pause(step int) {
	firstPause := 0
	if _, after, ok := strings.Cut(s.habits, "waits only at step "); ok {
		fmt.Sscanf(after, "%d", &firstPause)
	}
	switch {
	case s.does("calls pause"):
		fmt.Fprintln(s.stderr, "sh: 1: pause: not found")
	case s.does("pauses twice"):
		s.read(pausePrompt)
		s.read("Sure? ")
	case s.does("calls read"):
		fmt.Fprintln(s.stderr, "sh: 1: read: arg count")
	case step >= firstPause && !s.does("never waits"):
		s.read(pausePrompt)
	}
}

func (s *madeUpStudent) stop(last *board) {
	switch {
	case s.does("fails at the end"):
		s.crash("NameError: pirnt")
	case !s.does("ends without a word"):
		fmt.Fprintf(s.out, "Nothing changes any more:\n%s", s.rows(last))
	}
}

func (s *madeUpStudent) show(step int, b *board) {
	rows := s.rows(b)
	if s.doesAt("garbles", step) {
		rows = strings.Replace(rows, " ", " ? ", b.height)
	}
	switch {
	case step == 0 && s.does("hides its start"):
	case s.does("numbers nothing"):
		fmt.Fprintf(s.out, "Next:\n%s", rows)
	case s.does("counts from 1"):
		fmt.Fprintf(s.out, "Step %d:\n%s", step+1, rows)
	default:
		fmt.Fprintf(s.out, "Step %d:\n%s", step, rows)
	}
}

func (s *madeUpStudent) rows(b *board) string {
	const whiteCell, blackCell = "\x1b[47m \x1b[0m", "\x1b[40m \x1b[0m"
	switch {
	case s.does("paints") && s.atTerminal:
		return draw(b, whiteCell, blackCell, "")
	case s.does("draws in words"):
		return draw(b, "alive", "dead", " ")
	}
	if _, m, ok := strings.Cut(s.habits, "draws in "); ok {
		return draw(b, m[:1], m[1:2], " ")
	}
	return draw(b, "X", "-", " ")
}

// scoreBy grades a program with the flags of -grade. It calls record for each run.
func scoreBy(t *testing.T, record func(execution) (recording, error), flags string, scripts ...string) scorecard {
	t.Helper()
	cmd, err := parseCommand(strings.Fields("-grade a " + flags))
	if err != nil {
		t.Fatal(err)
	}
	plan := testPlan{steps: int(cmd.end.lastStep), told: instructions{hints: hints{given: cmd.given}}}
	for i, text := range scripts {
		plan.own = append(plan.own, namedScript{name: strconv.Itoa(i + 1), text: text})
	}
	own, err := plan.ownScripts()
	if err != nil {
		t.Fatal(err)
	}
	x := examiner{plan: plan, record: record}
	e, err := x.examine(own)
	return newScorecard("a", testsOf(own), e, err)
}

// scoreOfStudent grades a student on some scripts, or else on the built-in ones.
func scoreOfStudent(t *testing.T, habits, flags string, scripts ...string) scorecard {
	t.Helper()
	record := func(x execution) (recording, error) { return recordStudent(habits, x), nil }
	return scoreBy(t, record, flags, scripts...)
}

// loses checks which tests have failed, with a ? after any that was not judged, and what the feedback says.
func (card scorecard) loses(t *testing.T, tests string, told ...string) {
	t.Helper()
	var failed []string
	for _, result := range card.failures() {
		failed = append(failed, result.test+map[outcome]string{notJudged: "?"}[result.outcome])
	}
	if card.noScore != nil {
		failed = []string{noScore}
	}
	feedback := card.text(card.failures())
	if strings.Join(failed, " ") != tests {
		t.Errorf("it loses %q, want %q:\n%s", failed, tests, feedback)
	}
	contains(t, feedback, told...)
}

const (
	noScore   = "its score"
	ruleTests = "conway counts distance"
)

// rightHabits are ways in which right programs differ.
func rightHabits() []string {
	return []string{
		"", "cross", "counts from 1", "numbers nothing", "ends without a word", "draws in OX", "draws in AD",
		"shows an empty board first", "shows its start twice, numbers nothing", "waits only at step 1",
		"ends when all die", "never shows an empty board", "refuses in silence", "draws in XO, cross", "draws in * ",
	}
}

func TestRightProgramsGetAFullScore(t *testing.T) {
	t.Parallel()
	for seed, habits := range append(rightHabits(), "paints", "spins") {
		card := scoreOfStudent(t, fmt.Sprint(seed, " ", habits), "")
		sameText(t, habits, card.text(card.failures()), "a: 7 of 7\n")
	}
	// With seed 20 the sample shows one board, which is still only in a cross.
	for _, habits := range []string{
		"1", "2 never shows an empty board", "20 cross, ends without a word", "3 numbers nothing", "4 draws in OX",
	} {
		card := scoreOfStudent(t, habits+", hides its start", "")
		sameText(t, habits, card.text(card.failures()), "a: 7 of 7\n  not tested: tiles\n")
	}
}

func TestOneMistakeCostsOnlyItsOwnTests(t *testing.T) {
	t.Parallel()
	cases := []struct{ mistake, loses, told string }{
		{mistake: "lets tiles collide", loses: "tiles", told: " live tiles, but 80 were asked for\n"},
		{mistake: "fills the first cells", loses: "tiles", told: "step 0: the tiles are not placed at random\n"},
		{mistake: "never waits", loses: "enter", told: "wrong at step 1: does not wait for Enter\n"},
		{mistake: "calls pause", loses: "enter?", told: "it waits with Windows's pause"},

		{mistake: "asks again only once", loses: "sample", told: "wrong at step 0: distance 11 was not refused\n"},
		{mistake: "takes any distance", loses: "sample", told: "wrong at step 0: distance 12 was not refused\n"},
		{mistake: "takes any tiles", loses: "sample", told: "wrong at step 0: 200 tiles were not refused\n"},
		{mistake: "takes one too many tiles", loses: "sample", told: "200 tiles or 101 tiles were not refused\n"},
		{
			mistake: "takes one too many tiles, finds no free cell", loses: "sample",
			told: "101 tiles were not refused by asking again: timed out",
		},
		{mistake: "gives up", loses: "sample", told: "distance 12 was not refused by asking again: ended"},
		{mistake: "keeps the bad distance", loses: "sample", told: "seems to keep a bad answer"},
		{mistake: "keeps the bad tiles", loses: "sample", told: "200 tiles were not refused\n"},

		{mistake: "stops only when all die", loses: "stable", told: "goes on, though the board has not changed"},
		{mistake: "compares populations", loses: "stable"},
		{mistake: "claims at step 20", loses: "stable"},
		{mistake: "quits at step 10", loses: "stable", told: "ended, though the board is still changing\n"},
		{mistake: "fails at step 8", loses: "stable", told: ": crashed: IndexError: off the board\n"},
		{mistake: "hangs at step 2", loses: "stable", told: ": timed out"},

		{mistake: "wraps", loses: ruleTests, told: "-wrap"},
		{mistake: "in place", loses: ruleTests, told: "updates in place"},
		{mistake: "counts itself", loses: ruleTests, told: "counts itself"},
		{mistake: "swaps", loses: ruleTests, told: "lists swapped"},
		{mistake: "reads one count", loses: ruleTests, told: "reads only the first count of a list"},
		{mistake: "has no births", loses: ruleTests, told: "birth none"},
		{mistake: "skips row 0", loses: ruleTests, told: "only at the edges: top, left"},
		{mistake: "nearsighted", loses: "distance", told: "uses distance 1"},
		{mistake: "overruns", loses: "distance", told: "shows no step: crashed: IndexError: past the padding\n"},
	}
	for i, c := range cases {
		t.Run(c.mistake, func(t *testing.T) {
			t.Parallel()
			// Each is made by a plain student, and by two with other habits.
			habits := rightHabits()
			for n, other := range []string{"", habits[i%len(habits)], habits[(i+len(habits)/2)%len(habits)]} {
				card := scoreOfStudent(t, fmt.Sprintf("%d %s, %s", n, c.mistake, other), "")
				card.loses(t, c.loses, c.told, "    The answers were: size ")
			}
		})
	}
}

func TestWhatOtherStudentsLose(t *testing.T) {
	t.Parallel()
	cases := []struct{ habits, flags, loses, told string }{
		{habits: "lets tiles collide, never waits, gives up", loses: "sample tiles enter"},
		{habits: "wraps, never stops", loses: ruleTests + " stable", told: "goes on"},
		{habits: "says so and goes on"},
		{habits: "overruns, quits at step 10", loses: "distance stable"},
		{habits: "hides its start, numbers nothing, has a birth on 1", loses: ruleTests},
		{habits: "calls read", loses: "enter?"},
		{habits: "wraps, quits at step 3", loses: ruleTests},
		{habits: "fails at the end", loses: "stable", told: "wrong at step 1: crashed: NameError: pirnt\n"},
		{habits: "keeps the old board", loses: ruleTests, told: "wrong at step 1: the board that it ends with"},
		{habits: "keeps the old board, draws in OX", loses: ruleTests},
		{habits: "counts itself, draws in OX, hides its start", loses: ruleTests, told: "counts itself"},
		{habits: "places nothing, hides its start, never stops", loses: ruleTests + " stable", told: "every cell is dead"},
		{habits: "takes any tiles, hides its start", loses: "sample", told: "seems to keep a bad answer"},
		{habits: "takes any distance, hides its start", loses: "sample", told: "distance 12 or 200 tiles were not"},
		{habits: "diamond", loses: "distance", told: "-neighbors diamond"},
		{habits: "is fickle", loses: "distance", told: "in a cross on the script conway, and is held to that"},
		{habits: "cross", flags: "-neighbors square", loses: ruleTests, told: "matches: -neighbors cross\n"},
		{habits: "is refused a file at step 1", loses: "stable?", told: "permission denied"},
		{habits: "fills the disk at step 1", loses: "stable?", told: "No space left"},

		// Each of these pairs stands on the two sides of a safeguard for right students.
		{habits: "waits only at step 4"},
		{habits: "waits only at step 5", loses: "enter"},
		{habits: "hangs at step 5"},
		{habits: "hangs at step 4", loses: "stable"},
		{habits: "garbles at step 6"},
		{habits: "garbles at step 5", loses: noScore, told: "do not make a board"},
		{habits: "quits at step 50"},
		{habits: "quits at step 49", loses: "stable"},
		{habits: "quits at step 60, shows its start twice, numbers nothing"},
		{habits: "quits at step 3", flags: "-steps 3", told: "not tested: enter"},
		{habits: "quits at step 3", flags: "-steps 4", loses: "stable"},
		{habits: "never stops", flags: "-steps 1", loses: "stable"},
	}
	for _, c := range cases {
		t.Run(c.habits+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			scoreOfStudent(t, "1 "+c.habits, c.flags).loses(t, c.loses, c.told)
		})
	}
}

func TestAMistakeThatShowsOnOneScript(t *testing.T) {
	t.Parallel()
	cases := []struct{ script, always, there, loses string }{
		{script: "stable-full", there: "lets tiles collide", loses: "tiles"},
		{script: "sample", there: "claims at step 0"},
		{script: "sample-twice", there: "wraps", loses: "sample"},
		{script: "stable-full", there: "draws in words", loses: "stable?"},
		{script: "distance", always: "shows an empty board first, numbers nothing", there: "is lost before step 0", loses: "distance"},

		// Whether a random start settles is luck, so only the scripts for stopping mind a crash at a still board.
		{script: "sample", there: "fails at the end"},
		{script: "conway", there: "begins with a corner, fails at the end", loses: "tiles"},
		{script: "stable-full", there: "fails at the end", loses: "stable"},
	}
	for _, c := range cases {
		input := testPlan{steps: noLastStep}.builtinScript(c.script).input
		scoreBy(t, func(x execution) (recording, error) {
			if bytes.Equal(x.input, input) {
				return recordStudent(c.always+", "+c.there, x), nil
			}
			return recordStudent(c.always, x), nil
		}, "").loses(t, c.loses)
	}
}

func TestARunInDoubtIsNotJudged(t *testing.T) {
	t.Parallel()
	// With half the cells alive on every script, nothing shows which mark is the live one.
	card := scoreOfStudent(t, "1 wraps, draws in OX, fills half the board", "")
	card.loses(t, "conway? counts? distance? tiles", "it is not clear which of")
	var gradebook strings.Builder
	c := newConsole(context.Background(), nil, &gradebook, io.Discard)
	card.print(c, true)
	c.out.Flush()
	verdictBegins(t, gradebook.String(), "a,,7,ok,not judged,")
}

func TestTheSecondSampleIsSparedAfterAFailure(t *testing.T) {
	t.Parallel()
	for habits, want := range map[string]int{"": 7, "takes any tiles": 6} {
		runs := 0
		scoreBy(t, func(x execution) (recording, error) {
			runs++
			return recordStudent(habits, x), nil
		}, "")
		if runs != want {
			t.Errorf("%q: %d runs, want %d", habits, runs, want)
		}
	}
}

func TestNoScoreWithoutAStep(t *testing.T) {
	t.Parallel()
	for habits, told := range map[string]string{
		"is stuck":                  "a: not judged: shows no step: timed out\n",
		"says press enter to begin": "a: not judged: ",
		"fails at step 0":           "shows no step: crashed: IndexError: off the board\n",
		"quits at step 0":           `shows no step: ended, and its last words were "Which size? `,
		"chatters":                  "shows no step: printed too much",
		"prints on standard error":  "not judged: it prints its boards on standard error",
		"draws in words":            "not judged: it has grids that cannot be read",

		"shows an empty board first, numbers nothing, fails at step 0": "shows no step: crashed",
	} {
		runs := 0
		card := scoreBy(t, func(x execution) (recording, error) {
			runs++
			return recordStudent(habits, x), nil
		}, "")
		card.loses(t, noScore, told, "The answers were: size 12;", whatToTry)
		if runs != 2 {
			t.Errorf("%s: %d runs, want the first script twice", habits, runs)
		}
	}
}

func TestTheSecondTryCounts(t *testing.T) {
	t.Parallel()
	// failing returns a right program whose runs with some numbers fail before they begin.
	failing := func(err error, numbers ...int) func(execution) (recording, error) {
		runs := 0
		return func(x execution) (recording, error) {
			runs++
			for _, n := range numbers {
				if n == runs {
					return recording{end: crashed, how: "crashed"}, err
				}
			}
			return recordStudent("", x), nil
		}
	}
	noThread := errors.New("no more threads")
	scoreBy(t, failing(nil, 1, 4), "").loses(t, "")
	scoreBy(t, failing(noThread, 1, 4), "").loses(t, "")
	scoreBy(t, failing(nil, 4, 5), "").loses(t, "distance", "shows no step: crashed")
	scoreBy(t, failing(nil, 2, 3), "").loses(t, "stable", "shows no board: crashed")
	scoreBy(t, failing(noThread, 4, 5), "").loses(t, noScore, "no more threads")
}

func TestAStillBoardMayBeShownAFewTimes(t *testing.T) {
	t.Parallel()
	const block = "**.. **.. .... ...."
	s := testPlan{steps: noLastStep}.ownScript(namedScript{text: "4\n2 3\n3\n1\n4\n"})
	for times, want := range map[int]outcome{5: judgedRight, 6: judgedWrong} {
		text := drawnRun(strings.Split(strings.Repeat(","+block, times)[1:], ",")...).String()
		if v := stopsAtAStillBoard(readRun(s, recording{stdout: []byte(text)}, habits{})); v.outcome != want {
			t.Errorf("a board that is shown %d times is %s", times, v.line)
		}
	}
}

func TestTheGradersOwnScripts(t *testing.T) {
	t.Parallel()
	const (
		far      = "10\n1 2 4\n4 6\n14\n13\n2\n20\n"
		still    = "7\n0-8\nnone\n1\n12\n"
		word     = "ten\n12\n2 4\n1 3\n1\n60\n"
		large    = "25\n12\n2 4\n1 3\n1\n60\n\n\n\n\n\n\n\n\n\n" // life would play on 25x25.
		short    = "12\n2 4\n1 3\n1\n60\n\n\n\n"
		changing = "12\n2 4\n1 3\n1\n60\n"
	)
	four := []string{far, still, word, large}
	cases := []struct {
		habits, flags string
		scripts       []string
		loses, told   string
	}{
		{scripts: four},
		{habits: "asks again only once", scripts: four, loses: "1"},
		{habits: "stops only when all die", scripts: four, loses: "2"},
		{habits: "fails at the end", scripts: []string{still, still + "\n"}, loses: "1"},
		{habits: "fills the first cells", scripts: four, loses: "1 2 3 4"},
		{habits: "waits only at step 9", scripts: []string{changing}, loses: "1", told: "does not wait"},
		{habits: "lets tiles collide, counts from 1", scripts: []string{changing}, loses: "1", told: "but 60 were"},
		{habits: "hides its start, numbers nothing", scripts: []string{changing}, told: "not tested: tiles"},
		{habits: "wraps, draws in OX", scripts: []string{changing}, loses: "1", told: "matches: -wrap"},
		{habits: "chatters", scripts: []string{changing}},
		{habits: "ends without a word", scripts: []string{still}},

		{scripts: []string{short}, told: "not tested: enter; refusing a bad answer; stopping"},
		{habits: "pauses twice", scripts: []string{short}},
		{habits: "lets tiles collide, counts from 1", flags: "-size 12", scripts: []string{changing}, loses: "1"},
		{habits: "quits at step 2", scripts: []string{short}, loses: "1", told: "ended, though"},
		{flags: "-steps 4", scripts: []string{short}, loses: "1", told: "wrong at step 3: crashed"},
		{habits: "quits at step 20", scripts: []string{changing}, loses: "1"},
		{habits: "quits at step 20", flags: "-rule B13/S24", scripts: []string{changing}, loses: "1"},

		{habits: "gives up", scripts: []string{far}, loses: "1", told: "distance 14 was not refused"},
		{scripts: []string{changing, "", "ten\n10\n"}, loses: "2? 3?", told: "the script ends before"},
		{habits: "is stuck", scripts: []string{far}, loses: noScore},
		{habits: "places nothing, hides its start, never stops", scripts: []string{changing}, loses: "1?", told: "tests nothing"},
		{scripts: []string{"8\n2 3\n3\n1\n0\n"}},
		{scripts: []string{"4\n2 3\n3\n1\n16\n"}, told: "other lists"},
	}
	for _, c := range cases {
		t.Run(c.habits+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			scoreOfStudent(t, "1 "+c.habits, c.flags, c.scripts...).loses(t, c.loses, c.told)
		})
	}
}

func TestATextbookProgramMayEndAfterFiveSteps(t *testing.T) {
	t.Parallel()
	for steps, loses := range map[int]string{0: noScore, 4: "enters", 5: ""} {
		output := life("", "r-pentomino -auto -steps", strconv.Itoa(steps)).succeeds(t)
		record := func(execution) (recording, error) { return recording{stdout: []byte(output), how: "ended"}, nil }
		scoreBy(t, record, "-rule Life").loses(t, loses)
	}
}

func TestARunIsFollowedWhileTheTestsNeedIt(t *testing.T) {
	t.Parallel()
	const unknown = -1
	cases := []struct {
		script, habits string
		want           time.Duration
	}{
		{script: "conway", habits: "hangs at step 4", want: unknown},
		{script: "conway", habits: "hangs at step 5", want: timeForMoreSteps},
		{script: "counts", habits: "hangs at step 50", want: 0},
		{script: "conway", habits: "wraps, hangs at step 1", want: timeToFindTheCause},
		{script: "counts", habits: "wraps, hangs at step 1", want: unknown},
		{script: "conway", habits: "shows an empty board first, numbers nothing, hangs at step 0", want: unknown},
		{script: "stable", habits: "never stops, hangs at step 5", want: unknown},
		{script: "stable", habits: "never stops, hangs at step 6", want: 0},
		{script: "stable", habits: "", want: 0},
	}
	for _, c := range cases {
		x := examiner{plan: testPlan{steps: noLastStep}}
		s := x.plan.builtinScript(c.script)
		left, isKnown := s.timeLeft(recordStudent("1 "+c.habits, x.executionOf(s, false)).stdout)
		if !isKnown {
			left = unknown
		}
		if left != c.want {
			t.Errorf("%s, %s: %v are left, want %v", c.script, c.habits, left, c.want)
		}
	}
}

func TestTheChanceOfRuns(t *testing.T) {
	t.Parallel()
	// Of the 56 orders of 3 live and 5 dead cells, 2 have two runs, 6 have three, and 4 have seven.
	for runs, orders := range map[int]float64{2: 2, 3: 8, 7: 4} {
		if got := 56 * chanceOfStreaks(runs, 3, 5); math.Abs(got-orders) > 1e-9 {
			t.Errorf("%v orders are as odd as %d runs, want %v", got, runs, orders)
		}
	}
	for name, isAlive := range map[string]func(x, y int) bool{
		"the first columns": func(x, y int) bool { return x < 5 },
		"every other cell":  func(x, y int) bool { return (x+y)%2 == 0 && y < 10 },
	} {
		b := newBoard(12, 12)
		for i := range 12 * 12 {
			b.set(i%12, i/12, isAlive(i%12, i/12))
		}
		if !isTooOrderly(b) {
			t.Errorf("%s pass for random", name)
		}
	}
	// Chance puts six tiles at one end of 144 cells twice in 11 billion boards, and five twice in 481 million.
	for tiles, want := range map[int]bool{5: false, 6: true} {
		if got := isTooOrderly(paste(newBoard(12, 12), picture(strings.Repeat("*", tiles)), 0, 0)); got != want {
			t.Errorf("%d tiles in the first cells are too orderly: %v", tiles, got)
		}
	}
}

// Real programs. They are this test binary, unless a test is about a language.

// graded runs -grade. If that takes too long, it stops the programs and fails the test.
func graded(t *testing.T, flags string, more ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), longestJudging)
	defer cancel()
	if !machineCanConfine() {
		flags = "-trust " + flags
	}
	args := append(strings.Fields("-grade "+flags), more...)
	var out, errs strings.Builder
	status := run(ctx, args, strings.NewReader(""), &out, &errs)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Fatalf("%q had not ended after %v", args, longestJudging)
	}
	return result{status: status, out: out.String(), err: errs.String()}
}

// machineCanConfine is false only for want of Linux or of Landlock. If confining fails in any other way, so must the
// tests. And if this is false by a fault of ours, those in grade_confine_test.go fail, which ask the kernel.
func machineCanConfine() bool {
	err := checkConfining()
	return err == nil || !containsAny(err.Error(), "needs Linux", "has no Landlock", "no filter for")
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

// These are the habits that need a real process.
func TestProgramsRunAsAtATerminal(t *testing.T) {
	t.Parallel()
	// Some of these never end, so they must be stopped once they have shown enough.
	students := []string{"1 makes new Scanners", "3 buffers", "4 buffers, spins", "8 paints", "11 refuses in silence"}
	if runtime.GOOS == "linux" || runtime.GOOS == "darwin" {
		students = append(students, "9 is written in C, dawdles")
	}
	for _, habits := range students[:fewerIfShort(len(students), 2)] {
		t.Run(habits, func(t *testing.T) {
			t.Parallel()
			r, names := gradeStudents(t, "-timeout 1h -answers examples/grading/counts.txt", habits)
			r.scored(t, names[0], "1 of 1", judgedRight)
		})
	}
	t.Run("life itself", func(t *testing.T) {
		sameText(t, "-grade", graded(t, "", ownBinary(t)).succeeds(t), ownBinary(t)+": 7 of 7\n")
	})
}

func TestWhatARealProcessShows(t *testing.T) {
	t.Parallel()
	for habit, told := range map[string]string{
		"asks again only once, hides its start": "sample: wrong at step 0: distance 12 or distance 11 or 200 tiles or",
		"waits only at step 10":                 "enter: wrong at step 1: does not wait for Enter\n",
		"never stops":                           "stable: wrong at step 6: goes on",
		"crashes":                               "stable: wrong at step 1: crashed (exit status 1): IndexError: off the board\n",
	} {
		t.Run(habit, func(t *testing.T) {
			t.Parallel()
			r, names := gradeStudents(t, "", "1 "+habit)
			r.scored(t, names[0], "6 of 7", judgedWrong)
			contains(t, r.out, told)
		})
	}
}

func TestScoresComeInTheOrderGiven(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	r, names := gradeStudents(t, "-answers examples/grading/counts.txt", "dawdles", "fills the first cells", "cross")
	scores := regexp.MustCompile(`(?m)^\S.*\n`).FindAllString(r.out, -1)
	sameText(t, "-grade", strings.Join(scores, ""), names[0]+": 1 of 1\n"+names[1]+": 0 of 1\n"+names[2]+": 1 of 1\n")
	if r.status != int(judgedWrong) {
		t.Errorf("status %d, want that of the worst student", r.status)
	}
}

func TestAChildEndsWithItsProgram(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	child := tempFile(t, "child.student", "stays connected to "+listener.Addr().String())
	ended := make(chan error, 1)
	go func() {
		connection, err := listener.Accept()
		if err == nil {
			defer connection.Close()
			connection.SetDeadline(time.Now().Add(hangLimit))
			_, err = connection.Read(make([]byte, 1))
		}
		ended <- err
	}()
	r, _ := gradeStudents(t, "-trust -answers examples/grading/conway.txt", "1 starts "+child)
	r.succeeds(t)
	finishes(t, func() { err = <-ended })
	if errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the child is still running")
	}
}

func TestScriptsMayBeNamedWithAWildcard(t *testing.T) {
	t.Parallel()
	r, _ := gradeStudents(t, "-csv -answers "+filepath.FromSlash("examples/grading/co*.txt"), "1")
	contains(t, r.succeeds(t), "program,passed,tests,conway,counts\n")
}

func TestABatchFileRunsOrIsRefused(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "windows" {
		t.Skip("only Windows runs batch files")
	}
	batch := "@\"" + ownBinary(t) + "\" -seed 21\r\n"
	inFolderWithComma := filepath.Join(t.TempDir(), "Doe,Jo", "life.bat")
	os.Mkdir(filepath.Dir(inFolderWithComma), 0o755)
	if err := os.WriteFile(inFolderWithComma, []byte(batch), 0o644); err != nil {
		t.Fatal(err)
	}
	const flags = "-answers examples/short.txt"
	for _, path := range []string{inFolderWithComma, tempFile(t, "Doe, Jo.bat", batch)} {
		contains(t, graded(t, flags, path).succeeds(t), ": 1 of 1\n")
	}
	for _, name := range []string{"Doe,Jo.bat", "a & b.cmd"} {
		graded(t, flags, tempFile(t, name, batch)).refused(t, "not judged", "cannot be started safely")
	}
	graded(t, flags, "-with", inFolderWithComma, tempFile(t, "a&b.py", "")).refused(t, "cannot be started safely")
}

func TestWhatWasNotJudgedIsNoScore(t *testing.T) {
	t.Parallel()
	report := t.TempDir()
	graded(t, "-report", report, "absent")
	results := flatten(contentOf(t, reportFile(t, report, "results.json")))
	contains(t, results, `{ "score": 0, "output": "This score is not final`, `\nnot judged: cannot start absent`)
	if strings.Contains(results, `"score": 1`) || strings.Contains(results, "passed") {
		t.Errorf("a test has earned its point in %s", results)
	}
	verdictBegins(t, contentOf(t, reportFile(t, report, "feedback.txt")), "absent: not judged: cannot start")

	card := scoreOfStudent(t, "is stuck", "", "first", "second")
	sameText(t, "the run that the report keeps", string(card.results[1].run.input), "second")
}

func TestAProgramIsStoppedAtItsLimits(t *testing.T) {
	t.Parallel()
	r, _ := gradeStudents(t, "-timeout 100ms", "is stuck")
	r.refused(t, "not judged: shows no step: timed out after 100ms")
	r, _ = gradeStudents(t, "", "floods")
	r.refused(t, "not judged: shows no step: printed too much (256 KiB)")
}

func TestOnlyTheFirstFailureIsExplained(t *testing.T) {
	t.Parallel()
	r, _ := gradeStudents(t, "", "swaps")
	failures := strings.Count(r.out, ": wrong at")
	explanations := strings.Count(r.out, "\n    matches: ")
	if failures != 3 || explanations != 1 {
		t.Errorf("%d failures and %d explanations, want three and one:\n%s", failures, explanations, r.out)
	}
}

func TestProgramsThatCannotBeJudged(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, flags, program string }{
		{name: "no such file", program: "absent"},
		{name: "only in PATH", program: "go"},
		{name: "no such interpreter", flags: "-with absent", program: "main.go"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := graded(t, c.flags, c.program)
			r.refused(t, "cannot start")
			verdictBegins(t, r.out, c.program+": not judged: cannot start")
		})
	}
	t.Run("no such file for the interpreter", func(t *testing.T) {
		graded(t, "absent.student -with", ownBinary(t)).refused(t, "absent.student", "not judged")
	})
}

func TestAStudentsFileIsNeverAnOption(t *testing.T) {
	const name = "-x.student"
	workIn(t, folderOf(t, files{name: ""}))
	graded(t, "-with", ownBinary(t), "--", name).scored(t, name, "7 of 7", judgedRight)
}

func TestTheGradebook(t *testing.T) {
	t.Parallel()
	const heading = "program,passed,tests,sample,conway,counts,distance,stable,tiles,enter\n"
	r, names := gradeStudents(t, "-csv", "", "takes any distance")
	sameText(t, "-csv", r.out, heading+names[0]+",7,7"+strings.Repeat(",ok", 7)+"\n"+names[1]+",6,7,wrong"+strings.Repeat(",ok", 6)+"\n")

	cases := []struct{ name, program, field string }{
		{name: "a formula", program: "=1+1, x", field: `"'=1+1, x"`},
		{name: "a sign after a blank", program: " @a", field: "' @a"},
		{name: "a minus", program: "-b", field: "'-b"},
		{name: "an escape code", program: "c\x1b[2J", field: "c\uFFFD[2J"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			row := c.field + ",,7" + strings.Repeat(",not judged", 7) + "\n"
			sameText(t, "-csv", graded(t, "-csv --", c.program).out, heading+row)
		})
	}
}

func TestTheGradersOwnScript(t *testing.T) {
	t.Parallel()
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
		{name: "no rule", score: "not judged: it shows no questions about the rule; pass -rule", want: notJudged},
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

func TestEachOfTheGradersScriptsIsATest(t *testing.T) {
	t.Parallel()
	scripts := folderOf(t, files{
		"b wide.txt":  "12\n2 3\n3\n2\n60", // ends with its last answer, and so gets Enters
		"a plain.txt": "12\n2 3\n3\n1\n60\n",
		".DS_Store":   "\x00", "README": "Our tests.", "notes.md": "", "a plain.golden": "", "golden.txt": "Size: 12\nStep 0:\n",
	})
	short := tempFile(t, "=short.txt", "12\n2 3\n3\n1\n60\n\n")
	name := tempFile(t, "a.student", "nearsighted")
	r := graded(t, "-csv -with", ownBinary(t), "-answers", scripts, "-answers", short, name)
	sameText(t, "-csv", r.out, "program,passed,tests,a plain,b wide,'=short\n"+name+",2,3,ok,wrong,ok\n")
}

func TestARuleAloneIsATestOfEnters(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const gun = "examples/patterns/gosper-gun.cells"
	r := graded(t, "-csv -rule Life -with", ownBinary(t), gun)
	sameText(t, "-csv", r.succeeds(t), "program,passed,tests,enters\n"+gun+",1,1,ok\n")
	graded(t, "-start gosper-gun -rule Life -with", ownBinary(t), gun).scored(t, gun, "1 of 1", judgedRight)
	r = graded(t, "-start acorn -rule Life -with", ownBinary(t), gun)
	contains(t, r.out, "enters: wrong at step 0: not the start pattern\n")
}

func TestBadCommandLinesForGrading(t *testing.T) {
	t.Parallel()
	twins := folderOf(t, files{"a.txt": "", "A.in": ""})
	cases := []struct {
		name string
		args []string
		told string
	}{
		{name: "a size alone", args: []string{"-grade", "-size", "9"}, told: "-size needs -answers or -rule"},
		{name: "no scripts", args: []string{"-grade", "-answers", t.TempDir()}, told: "the folder has no scripts"},
		{name: "two tests of one name", args: []string{"-grade", "-answers", twins}, told: "another test is named"},
		{name: "a report in a file", args: []string{"-grade", "-report", "go.mod"}, told: "-report go.mod"},
		{
			name: "two scripts for one transcript",
			args: []string{"-check", "-answers", "examples/short.txt", "-answers", "examples/sample.txt"},
			told: "-check takes one script",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { life("", "main.go", c.args...).refused(t, c.told) })
	}
}

// What a program is.

// files are the texts of some files, by their paths within a folder.
type files map[string]string

// folderOf writes files in a new folder, and returns its path.
func folderOf(t *testing.T, contents files) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range contents {
		path := filepath.Join(folder, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func linkOrSkip(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skip("no symbolic links: ", err)
	}
}

// skipWithoutToolFor skips a test unless the language of a file can be run here.
func skipWithoutToolFor(t *testing.T, name string) {
	t.Helper()
	l, _ := languageOf(name)
	if _, err := findTool(l.tools...); err != nil {
		t.Skip(err)
	}
	if testing.Short() && l.main != nil {
		t.Skip("compiling takes a while")
	}
}

// outputOf builds a submission, and returns what it prints. It shows no step, so that is its second run.
func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	report := t.TempDir()
	r := graded(t, "-report", append([]string{report}, args...)...)
	contains(t, r.out, "not judged: shows no step: ended")
	return contentOf(t, reportFile(t, report, "conway.out"))
}

// reportFile returns the path of a file in a report on one program.
func reportFile(t *testing.T, report, name string) string {
	t.Helper()
	folders, err := os.ReadDir(report)
	if err != nil || len(folders) != 1 {
		t.Fatalf("the report has the folders %v (%v), want one", folders, err)
	}
	return filepath.Join(report, folders[0].Name(), name)
}

const (
	cSaysHello    = "#include <stdio.h>\nint main(void) { printf(\"hello\"); return 0; }\n"
	javaSaysHello = `class Life { public static void main(String[] a) { System.out.print("hello"); } }`
	goSaysHello   = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"hello\") }\n"
)

func TestALoneSourceFileInEachLanguage(t *testing.T) {
	t.Parallel()
	// A compiler takes long, so each source has as many habits as go together.
	sources := files{
		"a b.py":    "# Jos\xe9\nprint('hello', end='')",
		"cp1252.py": "# coding: cp1252\n# \xc1lvaro\nprint('hello', end='')",
		"-a.c":      "#include <math.h>\nvolatile double x = 2;\ndouble f(void) { return cbrt(x); }\n" + cSaysHello,
		"void.c":    "#include <stdio.h>\nvoid show(void);\nvoid main() {\nshow();\nreturn;\n}\nvoid show(void) { printf(\"hello\"); return; }",
		"LIFE.C":    "int class;\n" + cSaysHello,
		"utf16.CPP": spellings("#include <cstdio>\nvoid main() { delete new int; printf(\"hello\"); }\n")["UTF-16LE"],
		"new.cxx":   "#if __cplusplus <= 201703\n#error\n#endif\n" + cSaysHello,
		"old.cc":    "#if __cplusplus >= 201703\n#error\n#endif\n" + cSaysHello,
		"late_123_Life.java": bom + "// Jos\xe9\npackage cs101;\n/* was:\npublic class Old {}\n*/\n" +
			strings.Replace("public "+javaSaysHello, "{", "{\npublic static class Cell {}\n", 1),
		"_late_test.go": goSaysHello,
		"a.js":          "process.stdout.write('hello')",
		"a.mjs":         "import {stdout} from 'process'; stdout.write('hello')",
		"a.lisp":        `(princ "hello")`,
		"crlf.cl":       bom + "(format t \"hel~\r\n  lo\")\r\n",
		"defines.lisp":  `(defun say (x) (princ x)) #| (defun other ()) |# (defun greet (&optional (x "hello")) (say x))`,
		"crlf.sh":       "if true; then\r\nprintf hello\r\nfi\r\n",
	}
	for name, text := range sources {
		t.Run(name, func(t *testing.T) {
			skipWithoutToolFor(t, name)
			t.Parallel()
			path := tempFile(t, name, text)
			sameText(t, "the output", outputOf(t, path), "hello")
			if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
				t.Errorf("the student's folder now has %v", left)
			}
		})
	}
}

func TestWhichFileIsTheProgram(t *testing.T) {
	t.Parallel()
	cases := []struct {
		contents     files
		main, passed string
	}{
		{contents: files{"a.sh": "", "Life.sh": "", "__MACOSX/life.sh": ""}, main: "Life.sh", passed: "a.sh"},
		{contents: files{"life.py": "", "main.py": ""}, main: "main.py", passed: "life.py"},
		{contents: files{"life.py": "", "ui.py": "from life import hi", "test_ui.py": ""}, main: "ui.py"},
		{contents: files{"a.py": "", "latest.py": "import a", "mytests.py": "import unittest, latest"}, main: "latest.py"},
		{contents: files{"test.sh": "source life.sh", "life.sh": ""}, main: "life.sh"},
		{contents: files{"a.py": "", "e/pyvenv.cfg": "", "e/bin/main.py": "import a"}, main: "a.py"},
		{contents: files{"bin/a.py": "", "README": ""}, main: "bin/a.py"},
		{contents: files{"a.py": "", "pyvenv.cfg": "", "lib/site-packages/main.py": "import a"}, main: "a.py"},
		{contents: files{"run.py": "from model import board", "model/board.py": ""}, main: "run.py"},
		{contents: files{"first/main.py": "", "p4.py": ""}, main: "p4.py", passed: "first/main.py"},
		{contents: files{"p/Life.java": javaSaysHello, "p/Cell.java": "class Cell {}"}, main: "Life.java"},
		{contents: files{"life.py": "", "main.py": "'''\nfrom life to death\n'''"}, main: "main.py", passed: "life.py"},
		{
			contents: files{"Life.java": javaSaysHello, "Main.java": javaSaysHello + "\nObject o = new Life();"},
			main:     "Main.java", passed: "Life.java",
		},
		{contents: files{"p4.py": "", "life.py.txt": ""}, main: "p4.py"},
		{contents: files{"p4.zip": zipOf(t, files{"a.py": ""}), "test_a.py": ""}, main: "a.py"},
	}
	for _, c := range cases {
		s, err := handIn{paths: []string{folderOf(t, c.contents)}}.read()
		if err := errors.Join(err, s.chooseProgram("a")); err != nil {
			t.Errorf("%v: %v", c.contents, err)
		}
		sameText(t, fmt.Sprint(c.contents), filepath.ToSlash(s.main.name)+" "+namesOf(s.passedOver), c.main+" "+c.passed)
	}
}

func TestAFolderIsOneProgram(t *testing.T) {
	t.Parallel()
	const callsGreet = "void greet(void);\nint main(void) { greet(); return 0; }\n"
	const definesGreet = "#include <stdio.h>\nvoid greet(void) { printf(\"hello\"); }\n"
	cases := []struct {
		name, language string
		contents       files
	}{
		{
			name: "compiled together", language: ".c",
			contents: files{"a.c": callsGreet, "src/b.c": definesGreet, "build.sh": "exit 1"},
		},
		{
			name: "one source includes the other", language: ".c",
			contents: files{"a.c": "#include \"b.c\"\n" + callsGreet, "b.c": definesGreet},
		},
		{
			name: "the script that no other loads, in its own folder", language: ".sh",
			contents: files{"README": "", "hw/run.sh": "source life.sh", "hw/life.sh": "cat start", "hw/start": "hello"},
		},
		{
			name: "headers and an old copy", language: ".c",
			contents: files{
				"src/a.c": "#include <p/greet.h>\n" + callsGreet, "src/b.c": definesGreet, "include/p/greet.h": "",
				"first try/b.c": definesGreet, "old/a.c": callsGreet,
			},
		},
		{
			name: "C beside C++", language: ".cpp",
			contents: files{"a.cpp": `extern "C" ` + callsGreet, "b.c": "int class;\n" + definesGreet},
		},
		{
			name: "copies, and a file for Windows", language: ".c",
			contents: files{
				"src/a.c": "#include \"g.h\"\n" + callsGreet, "lib/setup.c": definesGreet + "/*\nint main() {}\n*/\n",
				"include/g.h": "", "archive/g.h": "#error stale", "archive/setup.c": definesGreet, "lib/a_win.c": "#error Windows",
			},
		},
		{name: "C as C++", language: ".cpp", contents: files{"a.cpp": callsGreet, "b.c": definesGreet}},
		{
			name: "a program named test", language: ".c",
			contents: files{"test.c": callsGreet, "b.c": definesGreet},
		},
		{
			name: "Maven's layout, with a resource, a home and a temporary file", language: ".java",
			contents: files{
				"src/main/java/p/Life.java": `package p;
					class Uses { q.Cell c; }
					class Life { public static void main(String[] a) throws Exception {
						java.io.File.createTempFile("life", "");
						new java.io.FileWriter(System.getProperty("user.home") + "/log");
						System.out.print(new java.util.Scanner(Life.class.getResourceAsStream("title")).next()); } }`,
				"src/main/java/p/title":         "hello",
				"src/main/java/q/Cell.java":     "package q;\npublic class Cell {}",
				"src/main/java/p/Unused.java":   "not Java",
				"src/test/java/p/LifeTest.java": "import org.junit.Test;\nclass LifeTest {}",
			},
		},
		{
			name: "a class in a file of another name", language: ".java",
			contents: files{"Life.java": "class Uses { Cell c; }\n" + javaSaysHello, "Parts.java": "class Cell {}"},
		},
		{
			name: "a module in a subfolder, with files for other systems", language: ".go",
			contents: files{
				"README": "", "p/go.mod": "module p\n", "p/cmd/main.go": "package main\nimport _ \"p\"\nfunc main() {}\n",
				"p/a.go": "package p\nimport \"os\"\nfunc init() { os.Stdout.WriteString(\"hello\") }\n", "p/a_plan9.go": "package q",
			},
		},
		{
			name: "no module, beside its tests and another program", language: ".go",
			contents: files{
				"main.go": goSaysHello + "var _ = f\n", "b.go": "package main\nfunc f() { for range 3 {} }\n",
				"a_test.go": goSaysHello, "other.go": goSaysHello,
			},
		},
		{
			name: "a function from another file", language: ".lisp",
			contents: files{"p/ui.lisp": `(load "rules") (defun play () (say))`, "p/rules.lisp": `(defun say () (princ "hello"))`},
		},
		{
			name: "each run has a fresh copy", language: ".sh",
			contents: files{"a.sh": "cat data/start; echo changed > data/start", "data/start": "hello"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			skipWithoutToolFor(t, c.language)
			t.Parallel()
			folder := folderOf(t, c.contents)
			sameText(t, "the output", outputOf(t, folder), "hello")
			for name, text := range c.contents {
				sameText(t, name, contentOf(t, filepath.Join(folder, name)), text)
			}
		})
	}
}

func TestWhyThereIsNoScore(t *testing.T) {
	t.Parallel()
	const crashed = "not judged: shows no step: crashed (exit status 1): "
	cases := []struct {
		name, language string
		contents       files
		told           string
	}{
		{
			name: "a mistake", language: ".c", contents: files{"a.c": "#warning first\nint main(void) { oops }\n"},
			told: "not judged: does not compile: ./a.c:2:",
		},
		{
			name: "a mistake in C++20", language: ".cpp",
			contents: files{"a.cpp": "consteval int one() { return 1; }\n\nint main() { oops; }\n"},
			told:     "not judged: does not compile: ./a.cpp:3:",
		},
		{
			name: "a mistake in a script", language: ".py", contents: files{"a.py": "\ndef life(:\n"},
			told: crashed + "SyntaxError: invalid syntax (a.py, line 2)\n  On standard error it began:\n",
		},
		{name: "a mistake in Lisp", language: ".lisp", contents: files{"a.lisp": "(defun life ()"}, told: crashed},
		{
			name: "a script above a program", language: ".c", contents: files{"plot.py": "", "src/game.c": cSaysHello},
			told: "not judged: it is not clear which",
		},
		{
			name: "a usage message", language: ".sh", contents: files{"a.sh": "echo usage: life ROWS"},
			told: `not judged: shows no step: ended, and its last words were "usage: life ROWS"`,
		},
		{
			name: "two functions", language: ".lisp", contents: files{"a.lisp": "(defun a () 1) (defun b () 2)"},
			told: "not judged: it only defines functions, and it is not clear which",
		},
		{
			name: "a class", language: ".sh", contents: files{"life.sh": "", "ann/life.sh": "", "bob/src/p4.sh": ""},
			told: "not judged: it holds several programs (ann/life.sh, bob/src/p4.sh, life.sh); if it is a class, grade ",
		},
		{
			name: "a whole download", language: ".sh", contents: files{"a_1111_2222_life.sh": "", "b_1112_2223_p4.sh": ""},
			told: "not judged: it holds several programs",
		},
		{
			name: "two mains", language: ".c", contents: files{"a.c": cSaysHello, "b.c": cSaysHello},
			told: "not judged: it is not clear which of these is the program: a.c, b.c",
		},
		{
			name: "two scripts", language: ".sh", contents: files{"a.sh": "", "b.sh": ""},
			told: "not judged: it is not clear which of these is the program: a.sh, b.sh",
		},
		{
			name: "no source", language: ".sh", contents: files{"a.rb": ""},
			told: "not judged: it has no source",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			skipWithoutToolFor(t, c.language)
			t.Parallel()
			folder := folderOf(t, c.contents)
			r := graded(t, "", folder)
			verdictBegins(t, r.out, folder+": "+c.told)
			contains(t, r.out, whatToTry)
		})
	}
	t.Run("too large", func(t *testing.T) {
		folder := folderOf(t, files{"a.sh": "", "video": ""})
		if err := os.Truncate(filepath.Join(folder, "video"), maxSetBytes+1); err != nil {
			t.Fatal(err)
		}
		graded(t, "", folder).refused(t, "not judged", "64 MiB")
	})
}

func TestACopyFollowsNoLinkOutOfItsFolder(t *testing.T) {
	skipWithoutToolFor(t, ".sh")
	t.Parallel()
	outside := folderOf(t, files{"secret": "secret"})
	folder := folderOf(t, files{"a.sh": "cat alias file folder/secret 2> /dev/null; true", "start": "hello"})
	linkOrSkip(t, "start", filepath.Join(folder, "alias"))
	linkOrSkip(t, filepath.Join(outside, "secret"), filepath.Join(folder, "file"))
	linkOrSkip(t, outside, filepath.Join(folder, "folder"))
	sameText(t, "the output", outputOf(t, folder), "hello")
}

func TestAMissingCompilerIsNoFaultOfTheStudents(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	graded(t, "", tempFile(t, "Life.java", javaSaysHello)).refused(t, "not judged", "javac")
}

func TestABrokenCompilerIsNoFaultOfTheStudents(t *testing.T) {
	skipWithoutToolFor(t, ".sh")
	stubs := folderOf(t, files{"cc": "#!/bin/sh\necho 'error: install the developer tools'; exit 1\n"})
	if err := os.Chmod(filepath.Join(stubs, "cc"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", stubs)
	graded(t, "", tempFile(t, "a.c", cSaysHello)).refused(t, "not judged: does not compile: error: install the developer tools")
}

func TestAFileIsExecutedForWhatItIs(t *testing.T) {
	t.Parallel()
	skipWithoutToolFor(t, ".sh")
	sameText(t, "a download", outputOf(t, tempFile(t, "life", "#!/bin/sh\nprintf hello")), "hello")
	essay := tempFile(t, "essay.txt", "Life is a game.")
	if err := os.Chmod(essay, 0o755); err != nil {
		t.Fatal(err)
	}
	graded(t, "", essay).refused(t, "not judged: it has no source")
}

func TestCLISPIsTriedIfSBCLShowsNoStep(t *testing.T) {
	for _, tool := range []string{"sbcl", clisp} {
		if _, err := findTool(tool); err != nil {
			t.Skip(err)
		}
	}
	t.Parallel()
	const blinker = `; café
		(defun life () (format t "Step 0:~%...~%***~%...~%Step 1:~%.*.~%.*.~%.*.~%Step 2:~%...~%***~%...~%") (ext:quit))`
	contains(t, graded(t, "-rule Life", tempFile(t, "a.lisp", blinker)).succeeds(t), ": 1 of 1\n")
	r := graded(t, "-rule Life", tempFile(t, "a.lisp", blinker+"(absent)"))
	r.refused(t, "Package EXT does not exist")
	contains(t, r.out, "Under CLISP it is not judged: ", "undefined function ABSENT\n")
}

func TestWhichLispFunctionIsCalled(t *testing.T) {
	t.Parallel()
	cases := []struct{ text, want string }{
		{text: "(defun ask () (read)) (DEFUN Play nil (ask) (play))", want: "play"},
		{text: `(defun f () 1) ; (g)` + "\n" + `(defun g () (mapc #'f "(g)" #\( ))`, want: "g"},
		{text: "(defun unused () 1) (defun life () 2) (export 'life)", want: "life"},
		{text: "(defun main () (again)) (defun again () (main))", want: "main"},
		{text: "(defun life () 1) (defun start () (life))", want: "start"},
		{text: "(defun show (game) 1) (defun game () (show 2))", want: "game"},
		{text: "(defun life (size) 1)"},
	}
	for _, c := range cases {
		main := file{name: "a.lisp", content: []byte(c.text)}
		called, err := withLispCall(main, []file{main})
		if (err != nil) != (c.want == "") {
			t.Errorf("%s: the error is %v", c.text, err)
		} else if err == nil {
			sameText(t, c.text, string(called.content), c.text+"\n("+c.want+")\n")
		}
	}
}

// Downloads.

// zipOf returns the bytes of an archive.
func zipOf(t testing.TB, contents files) string {
	t.Helper()
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, text := range contents {
		entry, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		entry.Write([]byte(text))
	}
	w.Close()
	return archive.String()
}

func tarOf(t testing.TB, contents files) string {
	t.Helper()
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	w.WriteHeader(&tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "/etc/passwd"})
	for name, text := range contents {
		if err := w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}); err != nil {
			t.Fatal(err)
		}
		w.Write([]byte(text))
	}
	w.Close()
	return archive.String()
}

// filesOf reads what one student has handed in, and returns "NAME=TEXT" for each file.
func filesOf(t *testing.T, h handIn) string {
	t.Helper()
	s, err := h.read()
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, f := range keep(s.files, func(f file) bool { return !f.mode.IsDir() }) {
		all = append(all, filepath.ToSlash(f.name)+"="+string(f.content))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestTheFilesOfOneStudent(t *testing.T) {
	const attempt = "P 4_kpoe_attempt_2026-04-17-23-10-05"
	const brightspace = "13394-80551 - Jo Doe - Mar 29, 2018 1205 PM"
	download := files{
		".DS_Store": "", "env/pyvenv.cfg": "", "env/bin/activate.sh": "", "env/lib/site-packages/six.py": "",
		"doe_48220_9920460_game.h": "old", "doe_LATE_48220_10000000_game-1.h": "new", "doe_48220_9920461_game-2.h": "older", "doe_48220_9920459_main-2.cpp": "game",
		"lee_48223_9920480_part-1.lisp": "", "lee_48223_9920481_part-2.lisp": `(load "part-1")`,
		"roe_48221_9920470_p4.py": "alone", "lab_4_1_life.py": "",
		"Jo_482201_assignsubmission_file_a.py": "import b", "Jo_482201_assignsubmission_file_b-1.py": "",
		brightspace + " - A.java.txt": "", brightspace + " - my - notes.txt": "",
		"tim_48224_9920490_p4.tar-1.gz":     gzipped(tarOf(t, files{"./p4/life.py": "tarred", "../outside": ""})),
		"una_48225_9920495_life.lisp-1.txt": "", "val_48226_9920496_life-1.lisp.txt": "",
		attempt + ".txt": "receipt", attempt + "_my life.py": "mine",
		"moodle/p4.zip": zipOf(t, files{
			"p4/life.py": "zipped", `p4\data\start`: "", "p4/e/pyvenv.cfg": "", "p4/e/Scripts/x.py": "",
			"__MACOSX/p4/._life.py": "", "../../outside": "", "/outside": "",
		}),
	}
	workIn(t, folderOf(t, download))
	names, _ := filepath.Glob("*")
	var got []string
	for _, h := range handInsAmong(names) {
		got = append(got, h.name+": "+filesOf(t, h))
	}
	sameText(t, "the students", strings.Join(got, "\n"), brightspace+`: A.java= my - notes.txt=
Jo_482201: a.py=import b b-1.py=
`+attempt+`: my life.py=mine
doe_48220: game.h=new main.cpp=game
env: pyvenv.cfg=
lab_4_1_life.py: lab_4_1_life.py=
lee_48223: part-1.lisp= part.lisp=(load "part-1")
moodle: data/start= e/pyvenv.cfg= life.py=zipped
roe_48221_9920470_p4.py: p4.py=alone
tim_48224_9920490_p4.tar-1.gz: life.py=tarred
una_48225_9920495_life.lisp-1.txt: life.lisp=
val_48226_9920496_life-1.lisp.txt: life.lisp=`)
}

func TestWithGetsTheProgramAmongAStudentsFiles(t *testing.T) {
	workIn(t, folderOf(t, files{"doe_48220_9920460_a.student": "", "doe_48220_9920461_README.txt": "Hello"}))
	r := graded(t, "-answers", tempFile(t, "script.txt", "12\n2 3\n3\n1\n60\n"), "-with", ownBinary(t), "doe*")
	r.scored(t, "doe_48220", "1 of 1", judgedRight)
}

// Each made-up student hands in a program whose text has their number, with some other files. However a
// download names them, each program must be the one that is started for exactly one row.
func TestNoStudentIsLost(t *testing.T) {
	t.Parallel()
	random := seeded(32)
	for range fewerIfShort(30, 3) {
		const students = 12
		download := files{".DS_Store": "", "__MACOSX/._life.py": ""}
		for n := range students {
			handInAtRandom(t, random, download, n)
		}
		args := entriesOf(folderOf(t, download))
		random.Shuffle(len(args), func(i, j int) { args[i], args[j] = args[j], args[i] })

		var started []string
		left := keep(args, func(path string) bool { return !containsAny(path, ".DS_Store", "__MACOSX") })
		for _, h := range handInsAmong(args) {
			s, err := h.read()
			if err == nil {
				err = s.chooseProgram(h.name)
			}
			if err != nil {
				t.Errorf("%s: %v", h.name, err)
			}
			started = append(started, regexp.MustCompile(`student \d+`).FindString(string(s.main.content)))
			left = keep(left, func(path string) bool { return !slices.Contains(h.paths, path) })
		}
		slices.Sort(started)
		if len(left) > 0 || len(started) != students || len(slices.Compact(started)) != students || started[0] == "" {
			t.Fatalf("of %q, the rows start %q and leave out %q", args, started, left)
		}
	}
}

// handInAtRandom adds the files of student n to a download.
func handInAtRandom(t *testing.T, random *rand.Rand, download files, n int) {
	own := fmt.Sprintf("# student %d\n", n)
	name := pick(random, "life", "main", "p4")
	alone := pick(random,
		files{name + ".py": own}, files{name + ".c": own + cSaysHello}, files{name + ".sh": own},
		files{name + ".lisp.txt": own}, files{name + ".java": own + javaSaysHello},
	)
	project := pick(random, alone,
		files{name + ".py": own + "import board", "board.py": "", "run-1.png": "", "run-2.png": ""},
		files{name + ".py": own, "test_it.py": "import " + name, "unittests.py": "import unittest, " + name},
		files{name + ".cpp": own + cSaysHello, "board.cpp": "", "board.h": "", "build.sh": "c++ " + name + ".cpp"},
	)
	inEnvironment := files{"pyvenv.cfg": "", "bin/life.py": "", "lib/site-packages/main.py": "", "src/p4.py": own}
	packed := pick(random, project, inEnvironment)
	archive := pick(random,
		files{"p4.zip": zipOf(t, packed)}, files{"p4.tar": tarOf(t, packed)}, files{"p4.tgz": gzipped(tarOf(t, packed))},
	)
	add := func(contents files, prefix string) {
		for name, text := range contents {
			download[strings.Replace(prefix, "ID", fmt.Sprint(9920000+len(download)), 1)+name] = text
		}
	}
	switch contents := pick(random, project, archive); random.IntN(7) {
	case 0:
		add(pick(random, contents, inEnvironment), fmt.Sprintf("student%d/", n))
	case 1:
		add(contents, fmt.Sprintf("doe_%d_ID_", 48220+n))
	case 2:
		prefix := fmt.Sprintf("P4_doe%d_attempt_2026-04-17-23-10-05", n)
		add(files{".txt": "receipt"}, prefix)
		add(contents, prefix+"_")
	case 3:
		add(contents, fmt.Sprintf("Jo Doe_%d_assignsubmission_file_", 482201+n))
	case 4:
		add(contents, fmt.Sprintf("%d-80551 - Jo Doe - Mar 29, 2018 905 PM - ", 13394+n))
	default:
		add(pick(random, alone, archive), "cs101_2026_ID_") // To all appearances, these are one student's.
	}
}

func TestAChoiceAmongProgramsIsTold(t *testing.T) {
	t.Parallel()
	skipWithoutToolFor(t, ".sh")
	const attempt = "P4_doe_attempt_2026-04-17-23-10-05"
	const choice = "ran life.sh, and not life (1).sh, old.zip\n"
	folder := folderOf(t, files{attempt + "_life.sh": "", attempt + "_life (1).sh": "", attempt + "_old.zip": ""})
	all := filepath.Join(folder, "*")
	contains(t, graded(t, "", all).out, "\n  "+choice)
	r := graded(t, "-csv", all)
	contains(t, r.err, attempt+": "+choice)
	if rows := strings.Count(r.out, "\n") - 1; rows != 1 {
		t.Errorf("%d rows for one attempt", rows)
	}
}

func TestLookalikesInAnotherLanguageAreTwoStudents(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, files{"cs_2026_4410023_a.student": "", "cs_2026_4410077_a.student": "wraps"})
	r := graded(t, "-csv -answers examples/grading/counts.txt -with", ownBinary(t), filepath.Join(folder, "*"))
	contains(t, r.out, "4410023_a.student,1,1,ok\n", "4410077_a.student,0,1,wrong\n")
}

func TestALookalikeKeepsItsOwnHelpers(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, files{
		"cs_2026_4410023_main.py": "import board", "cs_2026_4410023_board.py": "first",
		"cs_2026_4410077_main.py": "import board ", "cs_2026_4410077_board.py": "second",
		"cs_2026_4410099_p4.zip": zipOf(t, files{"a.py": "third"}),
	})
	var got []string
	for _, h := range handInsAmong(entriesOf(folder)) {
		got = append(got, filesOf(t, h))
	}
	sameText(t, "the students", strings.Join(got, "\n"), "board.py=first main.py=import board\nboard.py=second main.py=import board \na.py=third")
}

func TestArchivesThatCannotBeGraded(t *testing.T) {
	t.Parallel()
	largeZip := zipOf(t, files{"a.sh": strings.Repeat("\x00", maxSetBytes+1)})
	size := string(binary.LittleEndian.AppendUint32(nil, maxSetBytes+1))
	class := files{"ann/life.py": "", "bob/p4.py": ""}
	// Its one file is left out, but takes as long to get past. Gzip's members may simply be joined.
	var header strings.Builder
	tar.NewWriter(&header).WriteHeader(&tar.Header{Name: ".git/pack", Size: 4 << 30})
	bomb := gzipped(header.String()) + strings.Repeat(gzipped(strings.Repeat("\x00", 1<<20)), 1025)
	// The flags of an entry follow its signature and two versions. Their lowest bit says that it is encrypted.
	encrypted := []byte(zipOf(t, class))
	encrypted[bytes.Index(encrypted, []byte("PK\x01\x02"))+8] |= 1

	cases := []struct{ name, content, told string }{
		{name: "large.zip", content: largeZip, told: "64 MiB"},
		{name: "cut.tar", content: tarOf(t, files{"a.sh": strings.Repeat("#", 4096)})[:4096], told: "cannot be read"},
		{name: "liar.zip", content: strings.ReplaceAll(largeZip, size, "\x01\x00\x00\x00"), told: "not a valid zip"},
		{name: "secret.zip", content: string(encrypted), told: "an archive that cannot be read: it is encrypted"},
		{name: "bomb.tgz", content: bomb, told: "1024 MiB"},
		{name: "p4.rar", told: "an archive that cannot be read"},
		{name: "class.zip", content: zipOf(t, class), told: "if it is a class, unpack it"},
		{name: "zips.tar", content: tarOf(t, files{"a.zip": ""}), told: "only other archives (a.zip); unpack it"},
		{
			name: "canvas.zip", content: zipOf(t, files{"a_1111_2222_life.py": "", "b_1112_2223_p4.zip": ""}),
			told: "if it is a class, unpack it",
		},
	}
	for _, c := range cases {
		graded(t, "", tempFile(t, c.name, c.content)).refused(t, "not judged", c.told)
	}
}

// FuzzSubmissions checks that no name and no archive leads out of a copy, and that any Lisp can be read.
func FuzzSubmissions(f *testing.F) {
	f.Add("doe_48220_9920460_a-1.lisp", "(defun life () #\\( 'a)")
	f.Add("P_attempt_2026-04-17-23-10-05_..", zipOf(f, files{"a/../../b": "", "c/d.py": "import e"}))
	f.Add("Jo_1_assignsubmission_file_a.py.txt", tarOf(f, files{"a/../../b": "", "c/d.py": "import e"}))
	f.Fuzz(func(t *testing.T, name, content string) {
		functionsIn(content)
		if name != filepath.Base(name) || !filepath.IsLocal(name) {
			return
		}
		given := file{name: name, content: []byte(content)}
		fromZip, _ := contentsOf([]file{{name: "a.zip", content: given.content}})
		fromTar, _ := contentsOf([]file{{name: "a.tgz", content: given.content}})
		s := submission{files: asOnThisSystem(withoutTxt(slices.Concat(withOwnNames([]file{given}), fromZip, fromTar)))}
		for _, f := range s.files {
			if !filepath.IsLocal(f.name) {
				t.Errorf("a file is named %q", f.name)
			}
		}
		separatePrograms(s.files)
		s.chooseProgram(name)
	})
}

func TestTheWordsOfWith(t *testing.T) {
	t.Parallel()
	here := "." + string(filepath.Separator)
	cases := []struct {
		with, name string
		want       []string
	}{
		{with: "sbcl --script", name: "a b.lisp", want: []string{"sbcl", "--script", "a b.lisp"}},
		{with: "java -cp {} Life", name: "a b", want: []string{"java", "-cp", "a b", "Life"}},
		{with: "ruby {}/life.rb", name: "a", want: []string{"ruby", "a/life.rb"}},
		{with: "java", name: "@options", want: []string{"java", here + "@options"}},
		{with: "{} -fast", name: "make", want: []string{here + "make", "-fast"}},
	}
	for _, c := range cases {
		t.Run(c.with, func(t *testing.T) {
			if got := (withCommand{words: strings.Fields(c.with)}).wordsFor(c.name); !slices.Equal(got, c.want) {
				t.Errorf("the command is %q, want %q", got, c.want)
			}
		})
	}
}

func TestSharing(t *testing.T) {
	skipWithoutToolFor(t, ".sh")
	top := folderOf(t, files{
		"work/title.txt": "the grader's ", "work/data/start": "start ", "work/run.sh": `cat "$1"`, "up.sh": "printf up",
		"work/ann/a.sh": "cat title.txt data/start data/own", "work/ann/title.txt": "Ann's ", "work/ann/data/own": "own",
		"work/bob.sh": "cat title.txt",
	})
	workIn(t, filepath.Join(top, "work"))
	t.Run("over the student's files, and among them", func(t *testing.T) {
		const want = "the grader's start own"
		sameText(t, "the output", outputOf(t, "ann", "-share", "title.txt", "-share", "data"), want)
	})
	t.Run("a word of -with", func(t *testing.T) {
		sameText(t, "below", outputOf(t, "title.txt", "-with", "sh run.sh"), "the grader's ")
		sameText(t, "above", outputOf(t, "title.txt", "-with", "sh ../up.sh"), "up")
	})
	t.Run("what is not shared is missed, at no cost", func(t *testing.T) {
		graded(t, "", "bob.sh").refused(t, "not judged", "title.txt")
	})
	t.Run("refusals", func(t *testing.T) {
		graded(t, "bob.sh -share absent").refused(t, "cannot share absent")
		graded(t, "bob.sh -share .").refused(t, "cannot share .: every student could then read bob.sh")
		graded(t, "ann/a.sh -share", top).refused(t, "could then read ann/a.sh")
		graded(t, "bob.sh -share data -report data/report").refused(t, "could then read data/report")
	})
}

func TestClassmatesDoNotMeet(t *testing.T) {
	skipWithoutToolFor(t, ".sh")
	t.Parallel()
	class := folderOf(t, files{"ann.sh": "ls; echo > board.txt", "bob.sh": ""})
	sameText(t, "the output", outputOf(t, filepath.Join(class, "ann.sh")), "ann.sh\n")
}

func TestTheReasonForACrash(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, stdout, stderr, want string }{
		{name: "no screen to clear", stdout: "Tiles:", stderr: "sh: 1: cls: not found\n", want: "Tiles:"},
		{name: "only the output", stdout: "Size: \nToo large\nA d\nd A\n\n", want: "Too large"},
		{name: "Go", stderr: "panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\tmain.go:3\n", want: "panic: boom"},
		{
			name: "SBCL",
			stderr: "Unhandled SB-INT:SIMPLE-FILE-ERROR in thread #<SB-THREAD:THREAD \"main\" RUNNING\n   {10}>:\n" +
				"  No file\n  here.\n\nBacktrace for: #<THREAD>\n0: (SB-DEBUG::HOOK #<ERROR {1}>)\n\nunhandled condition\n",
			want: "SIMPLE-FILE-ERROR: No file here.",
		},
		{name: "CLISP", stderr: "*** - READ: input stream\n      has ended\nBye.\n", want: "READ: input stream has ended"},
		{name: "Java", stdout: "usage: life", stderr: "Picked up JAVA_TOOL_OPTIONS: -Da=b\n", want: "usage: life"},
	}
	for _, c := range cases {
		r := recording{lastOfStdout: []byte(c.stdout), lastOfStderr: []byte(c.stderr)}
		sameText(t, c.name, r.reason(), c.want)
	}
}

func TestWildcardsInEitherCase(t *testing.T) {
	t.Parallel()
	matches, err := filepath.Match(inEitherCase("lab [[]1]*.py"), "LAB [1] a.PY")
	if !matches || err != nil {
		t.Errorf("the name does not match (%v)", err)
	}
}

// Reports.

func TestAReportKeepsTheEvidence(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	report := filepath.Join(t.TempDir(), "new", "report")
	name := tempFile(t, "a.student", "crashes")
	graded(t, "-with", ownBinary(t), "-report", report, name).scored(t, name, "6 of 7", judgedWrong)
	contains(t, contentOf(t, reportFile(t, report, "stable.err")), "IndexError")

	// Grading again replaces the files, and does not write through a link in the place of one.
	bystander := tempFile(t, "bystander", "unchanged")
	os.Remove(reportFile(t, report, "feedback.txt"))
	linkOrSkip(t, bystander, reportFile(t, report, "feedback.txt"))
	if err := os.WriteFile(name, []byte("takes any tiles"), 0o644); err != nil {
		t.Fatal(err)
	}
	graded(t, "-with", ownBinary(t), "-report", report, name).scored(t, name, "6 of 7", judgedWrong)
	sameText(t, "the link's target", contentOf(t, bystander), "unchanged")

	kept := func(file string) string { return contentOf(t, reportFile(t, report, file)) }
	sameText(t, "conway.in", kept("conway.in"), "12\n2 3\n3\n1\n80\n"+strings.Repeat("\n", 200))
	sameText(t, "stable.err", kept("stable.err"), "")
	contains(t, kept("conway.out"), "Which size? ", "Step 5:\n")
	contains(t, kept("feedback.txt"), name+": 6 of 7\n", "  sample: wrong at step 0: 200 tiles", "  stable: ok")

	var results map[string]json.RawMessage
	if err := json.Unmarshal([]byte(kept("results.json")), &results); err != nil {
		t.Fatal(err)
	}
	sameText(t, "the score", string(results["score"]), "6")
	contains(t, strings.Join(strings.Fields(string(results["tests"])), " "),
		`{ "name": "sample", "score": 0, "max_score": 1, "status": "failed", "output": "sample: wrong at step 0`,
		`{ "name": "conway", "score": 1, "max_score": 1, "status": "passed", "output": "conway: ok`)
}

func TestAReportThatCannotBeWrittenIsAnError(t *testing.T) {
	t.Parallel()
	report := t.TempDir()
	graded(t, "-report", report, "absent")
	blocked := reportFile(t, report, "results.json")
	if err := errors.Join(os.Remove(blocked), os.MkdirAll(filepath.Join(blocked, "full"), 0o755)); err != nil {
		t.Fatal(err)
	}
	contains(t, graded(t, "-report", report, "absent").err, "\nlife: -report "+filepath.Dir(blocked)+": ")
}

func TestAReportFollowsNoLinkInThePlaceOfItsFolder(t *testing.T) {
	t.Parallel()
	report, outside := t.TempDir(), t.TempDir()
	graded(t, "-report", report, "absent")
	folder := reportFile(t, report, "")
	os.RemoveAll(folder)
	linkOrSkip(t, outside, folder)
	graded(t, "-report", report, "absent")
	if written := entriesOf(outside); len(written) > 0 || !isRegularFile(filepath.Join(folder, "results.json")) {
		t.Errorf("the report is not in its folder, and has written %q", written)
	}
}

func TestOutputThatIsCutOffIsNoEarlyEnd(t *testing.T) {
	t.Parallel()
	// The program has ended by the time that the watch returns, so its end and the limit are both there to be seen.
	x := execution{
		words:  []string{ownBinary(t), "r-pentomino", "-steps", "2", "-delay", "100ms"},
		limits: limits{time: time.Hour, output: 3000, memory: maxMemory},
		watch: func([]byte) (time.Duration, bool) {
			time.Sleep(300 * time.Millisecond)
			return 0, false
		},
	}
	for range 2 {
		if r, err := x.run(context.Background()); err != nil || r.end != passedALimit || !strings.Contains(r.how, "too much") {
			t.Errorf("it %s (%v)", r.how, err)
		}
	}
}

func TestEachProgramHasASafeFolderOfItsOwnInAReport(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	report := filepath.Join(top, "report")
	programs := []string{"a/life", "a_life", "A/life", "../../up", "..", "-x\x1b", strings.Repeat("é", 300)}
	graded(t, "-with absent -report", append([]string{report, "--"}, programs...)...)
	folders, _ := os.ReadDir(report)
	names := map[string]bool{}
	for _, folder := range folders {
		names[strings.ToLower(folder.Name())] = true
		if strings.ContainsAny(folder.Name(), ".\x1b") || strings.HasPrefix(folder.Name(), "-") {
			t.Errorf("a folder is named %q", folder.Name())
		}
	}
	if beside, _ := os.ReadDir(top); len(names) != len(programs) || len(beside) != 1 {
		t.Errorf("the report has the folders %v, and lies among %v", folders, beside)
	}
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
