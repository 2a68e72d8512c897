package main

// The seven tests and the grader's own, tried on made-up students. Those play within this process, so no
// test here starts another. grade_test.go runs the same students as real programs.

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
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
		r.end, r.how = cutShort, "timed out"
	case status == studentPrintsTooMuch:
		r.end, r.how = cutShort, "printed too much"
	case status != 0:
		r.end, r.how = crashed, "crashed"
	}
	r.leftALine = in.Scan()
	r.stdout = stdout.Bytes()
	r.stderr = stderr.Bytes()
	r.reason = reasonIn(r.stdout, r.stderr)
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
	case s.does("swaps"):
		r.survive, r.birth = r.birth, r.survive
	case s.does("has no births"):
		r.birth = nil
	case s.does("places nothing"):
		asked.tiles = 0
	}
	return asked
}

func (s *madeUpStudent) place(given settings) *board {
	var seed uint64
	fmt.Sscan(s.habits, &seed)
	random := seeded(seed)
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
	for n := 0; ; n++ {
		if b.population() == 0 && s.does("never shows an empty board") {
			return
		}
		s.show(n, b)
		s.misbehave(n, b)
		next := s.step(b, given.rule)
		s.pause(n)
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
	if card.noMark != nil {
		failed = []string{noMark}
	}
	feedback := card.text(card.failures())
	if strings.Join(failed, " ") != tests {
		t.Errorf("it loses %q, want %q:\n%s", failed, tests, feedback)
	}
	contains(t, feedback, told...)
}

const (
	noMark    = "its mark"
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

func TestRightProgramsGetFullMarks(t *testing.T) {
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
		{habits: "garbles at step 5", flags: "-steps 6", loses: noMark, told: "do not make a board"},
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

func TestNoMarkWithoutAStep(t *testing.T) {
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
		card.loses(t, noMark, told, "The answers were: size 12;", whatToTry)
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
	scoreBy(t, failing(noThread, 4, 5), "").loses(t, noMark, "no more threads")
}

func TestAStillBoardMayBeShownAFewTimes(t *testing.T) {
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
		{habits: "never waits", scripts: []string{changing}, loses: "1", told: "does not wait"},
		{habits: "lets tiles collide, counts from 1", scripts: []string{changing}, loses: "1", told: "but 60 were"},
		{habits: "hides its start, numbers nothing", scripts: []string{changing}, told: "not tested: tiles"},
		{habits: "wraps, draws in OX", scripts: []string{changing}, loses: "1", told: "matches: -wrap"},
		{habits: "chatters", scripts: []string{changing}},
		{habits: "ends without a word", scripts: []string{still}},

		{scripts: []string{short}, told: "not tested: enter; refusing a bad answer; stopping"},
		{habits: "quits at step 2", scripts: []string{short}, loses: "1", told: "ended, though"},
		{flags: "-steps 4", scripts: []string{short}, loses: "1", told: "wrong at step 3: crashed"},
		{habits: "quits at step 20", scripts: []string{changing}, loses: "1"},
		{habits: "quits at step 20", flags: "-rule B13/S24", scripts: []string{changing}, loses: "1"},

		{habits: "gives up", scripts: []string{far}, loses: "1", told: "distance 14 was not refused"},
		{habits: "is stuck", scripts: []string{far}, loses: noMark},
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
	for steps, loses := range map[int]string{0: noMark, 4: "enters", 5: ""} {
		output := life("", "r-pentomino -auto -steps", strconv.Itoa(steps)).succeeds(t)
		record := func(execution) (recording, error) { return recording{stdout: []byte(output), how: "ended"}, nil }
		scoreBy(t, record, "-rule Life").loses(t, loses)
	}
}

func TestARunIsFollowedWhileTheTestsNeedIt(t *testing.T) {
	const unknown = -1
	cases := []struct {
		script, habits string
		want           time.Duration
	}{
		{script: "conway", habits: "hangs at step 4", want: unknown},
		{script: "conway", habits: "hangs at step 5", want: timeForMoreSteps},
		{script: "counts", habits: "hangs at step 50", want: 0},
		{script: "conway", habits: "wraps, hangs at step 1", want: timeForEvidence},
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
	// Of the 56 orders of 3 live and 5 dead cells, 2 have two runs, 6 have three, and 4 have seven.
	for runs, orders := range map[int]float64{2: 2, 3: 8, 7: 4} {
		if got := 56 * chanceOfRuns(runs, 3, 5); math.Abs(got-orders) > 1e-9 {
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
