package main

// The command as its users meet it: examples, flags, the dialogue, the styles and the search.

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"
)

var update = flag.Bool("update", false, "rewrite the goldens in examples")

// TestMain lets this binary stand in for life itself or for a student's program, so that
// real processes can be tested with nothing installed. Only go test gives it -test flags.
func TestMain(m *testing.M) {
	lastArg := os.Args[len(os.Args)-1]
	isTestFlag := func(arg string) bool { return strings.HasPrefix(arg, "-test.") }
	switch {
	case slices.ContainsFunc(os.Args, isTestFlag):
		os.Setenv("GORACE", "atexit_sleep_ms=0")                       // With -race, each process would linger for a second.
		flag.Set("test.parallel", fmt.Sprint(3*runtime.GOMAXPROCS(0))) // Many tests only wait, for a process or a delay.
		debug.SetGCPercent(400)                                        // The tests make much garbage and keep little, so this saves a fifth of their time.
		flag.Parse()
		if !lifeGoIsUnchanged() {
			// The other tests would wait long for boards that never come, and say nothing more.
			fmt.Println("life.go no longer plays Conway's game, so only the assignment's tests are run.")
			flag.Set("test.run", "Assignment")
			m.Run()
			os.Exit(1)
		}
		os.Exit(m.Run())
	case strings.HasSuffix(lastArg, ".student"):
		syscall.Exit(student(lastArg)) // This does not linger, though a confined program sees no GORACE.
	default:
		main()
	}
}

// lifeGoIsUnchanged tries lives on all that a cell at distance 1 can see, and generation on a glider.
func lifeGoIsUnchanged() bool {
	r := conway()
	for neighbors := range 9 {
		if r.lives(true, neighbors) != r.survive.has(neighbors) || r.lives(false, neighbors) != r.birth.has(neighbors) {
			return false
		}
	}
	return pictureOf(r.generation(picture(".*.. ..*. ***. ...."))) == ".... *.*. .**. .*.."
}

// Helpers for all the tests.

// hangLimit is how long a test waits before it takes something to have hung.
const hangLimit = time.Minute

// finishes runs work, and fails the test instead of hanging with it.
func finishes(t *testing.T, work func()) {
	t.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
	case <-time.After(hangLimit):
		t.Fatalf("still running after %v", hangLimit)
	}
}

// A result is what a run of the program leaves behind.
type result struct {
	status   int
	out, err string
}

// life runs the real program on input, with arguments split at spaces and then any more.
func life(input, args string, more ...string) result {
	return lifeReading(strings.NewReader(input), append(strings.Fields(args), more...)...)
}

// lifeReading is life for input that is not a string.
func lifeReading(stdin io.Reader, args ...string) result {
	var out strings.Builder
	r := lifeBetween(stdin, &out, args...)
	r.out = out.String()
	return r
}

// lifeBetween is lifeReading with the output sent elsewhere. A run that hangs
// is ended as if killed, which gives a status that no test expects.
func lifeBetween(stdin io.Reader, stdout io.Writer, args ...string) result {
	ctx, cancel := context.WithTimeoutCause(context.Background(), hangLimit, interruption(syscall.SIGKILL))
	defer cancel()
	var stderr strings.Builder
	status := run(ctx, args, stdin, stdout, &stderr)
	return result{status: status, err: stderr.String()}
}

// succeeds returns the output of a run that must end with status 0.
func (r result) succeeds(t testing.TB) string {
	t.Helper()
	if r.status != 0 {
		t.Fatalf("status %d\n%s%.2000s", r.status, r.err, r.out)
	}
	return r.out
}

// refused checks for status 2 and one line of error with all the given words.
func (r result) refused(t *testing.T, words ...string) {
	t.Helper()
	oneLine := strings.HasPrefix(r.err, "life: ") && strings.Count(r.err, "\n") == 1
	if r.status != 2 || !oneLine {
		t.Errorf("status %d and error %q, want 2 and one line with %q", r.status, r.err, words)
		return
	}
	contains(t, r.err, words...)
}

// refusedExactly checks for status 2 and this very message.
func (r result) refusedExactly(t *testing.T, message string) {
	t.Helper()
	if want := "life: " + message + "\n"; r.status != 2 || r.err != want {
		t.Errorf("status %d and error %q, want 2 and %q", r.status, r.err, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.1500s", part, text)
		}
	}
}

// sameText reports the first line at which two texts differ.
func sameText(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines := append(strings.Split(got, "\n"), "(end)")
	wantLines := append(strings.Split(want, "\n"), "(end)")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s: line %d is %.200q, want %.200q", what, i+1, gotLines[i], wantLines[i])
			return
		}
	}
}

// tempFile writes a file in a new folder, and returns its path.
func tempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// workIn changes the working directory until the test ends, which must therefore not be parallel.
func workIn(t *testing.T, folder string) {
	t.Helper()
	before, err := os.Getwd()
	if err := errors.Join(err, os.Chdir(folder)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.Chdir(before) })
}

func contentOf(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// zeroBytes is input of the given length with no line end in it.
func zeroBytes(length int64) io.Reader {
	endless := readerFunc(func(p []byte) (int, error) {
		clear(p)
		return len(p), nil
	})
	return io.LimitReader(endless, length)
}

// Boards and rules for the tests.

const (
	glider     = ".*. ..* ***"
	stillBlock = "** **"
	rPentomino = ".** **. .*."
	acorn      = ".*..... ...*... **..***"
)

// picture makes a board from rows of * and . with spaces between the rows.
func picture(text string) *board {
	rows := strings.Fields(text)
	b := newBoard(len(rows[0]), len(rows))
	for y, row := range rows {
		for x, mark := range row {
			b.set(x, y, mark == '*')
		}
	}
	return b
}

func pictureOf(b *board) string { return strings.Join(strings.Fields(draw(b, "*", ".", "")), " ") }

// draw prints a board the plain way, in any marks.
func draw(b *board, live, dead, gap string) string {
	var text strings.Builder
	for y := range b.height {
		marks := make([]string, b.width)
		for x := range marks {
			marks[x] = dead
			if b.alive(x, y) {
				marks[x] = live
			}
		}
		text.WriteString(strings.Join(marks, gap) + "\n")
	}
	return text.String()
}

// paste adds the live cells of part to b at left, top, wrapping at the edges.
func paste(b, part *board, left, top int) *board {
	for _, at := range part.liveCells() {
		b.set((left+at.X)%b.width, (top+at.Y)%b.height, true)
	}
	return b
}

func ruleOf(text string) rule {
	s, err := parseRule(text)
	if err != nil {
		panic(err)
	}
	return s.rule
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// soup is a random board of any density.
func soup(random *rand.Rand, width, height int) *board {
	return randomBoard(width, height, random.IntN(width*height+1), random)
}

// randomRule has any shape, and one of the given edges or else any that its distance allows.
func randomRule(random *rand.Rand, distance int, among ...edges) rule {
	if among == nil {
		among = []edges{deadEdges, torus, noEdges}
		if distance == 1 {
			among = append(among, pick(random, klein, sidewaysKlein, crossSurface))
		}
	}
	r := rule{distance: distance}
	r.shape = pick(random, square, square, cross, diamond, hex)
	r.edges = pick(random, among...)
	someCounts := func(lowest int) counts {
		var list counts
		for n := range r.shape.size(r.distance) + 1 {
			if random.IntN(3) == 0 && n >= lowest {
				list = append(list, span{n, n})
			}
		}
		return list
	}
	r.survive = someCounts(0)
	if r.edges == noEdges {
		r.birth = someCounts(1) // Birth on 0 would fill the plane.
	} else {
		r.birth = someCounts(0)
	}
	return r
}

// plainStep is generation for any edges. On the endless plane it steps a board
// that has room for every cell that could be born.
func plainStep(b *board, r rule) *board {
	if r.edges != noEdges {
		return r.generation(b)
	}
	reach := b.bounds().Inset(-r.distance)
	roomy := b.moved(reach.Min.Mul(-1), reach.Dx(), reach.Dy())
	return r.generation(roomy).moved(reach.Min, b.width, b.height)
}

// The examples.

// shell runs "life ARGS" or "life ARGS < FILE", and returns all that it prints.
func shell(t *testing.T, command string) string {
	t.Helper()
	args, file, piped := strings.Cut(strings.TrimPrefix(command, "life"), " < ")
	input := ""
	if piped {
		input = contentOf(t, file)
	}
	r := life(input, args)
	wantStatus := 0
	if strings.Contains(r.out, ": wrong at") {
		wantStatus = 1
	}
	if r.status != wantStatus {
		t.Errorf("%s: status %d, want %d", command, r.status, wantStatus)
	}
	return r.out + r.err
}

// TestExamples runs each line "COMMAND > GOLDEN" of the examples' README.
func TestExamples(t *testing.T) {
	t.Parallel()
	unused, _ := filepath.Glob("examples/goldens/*.golden")
	for _, line := range strings.Split(contentOf(t, "examples/README.md"), "\n") {
		command, golden, ok := strings.Cut(strings.TrimSpace(line), " > ")
		if !ok {
			continue
		}
		unused = slices.DeleteFunc(unused, func(name string) bool { return filepath.ToSlash(name) == golden })
		t.Run(filepath.Base(golden), func(t *testing.T) {
			got := shell(t, command)
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			sameText(t, golden, got, contentOf(t, golden))
		})
	}
	if len(unused) > 0 {
		t.Errorf("no command prints %v", unused)
	}
}

// The command line.

func TestBadValuesOfFlags(t *testing.T) {
	t.Parallel()
	cases := []struct{ flag, value, reason string }{
		{flag: "-size", value: "0", reason: "size must be from 1 to 16384"},
		{flag: "-size", value: "5x", reason: "not a whole number"},
		{flag: "-tiles", value: "-1", reason: "must be a whole number from 0 to 268435456"},
		{
			flag:   "-seed",
			value:  "18446744073709551616",
			reason: "must be a whole number from 0 to 18446744073709551615",
		},
		{flag: "-seed", value: "0x10", reason: "must be a whole number from 0 to 18446744073709551615"},
		{flag: "-steps", value: "-1", reason: "must be a whole number from 0 to 9223372036854775807"},
		{
			flag:   "-rule",
			value:  "B3/Q",
			reason: "not a rule such as B3/S23; rule tables and other names are not supported",
		},
		{flag: "-neighbors", value: "star", reason: "must be one of square, cross, diamond, hex"},
		{flag: "-edges", value: "round", reason: "must be one of dead, wrap, klein, none"},
		{flag: "-until", value: "soon", reason: "must be one of repeat, still, never"},
		{flag: "-style", value: "fancy", reason: "must be one of tiles, stars, dots, big, compact"},
		{flag: "-delay", value: "100", reason: "must be a length of time with its unit, such as 100ms or 1.5s"},
		{flag: "-delay", value: "-1s", reason: "must be a length of time with its unit, such as 100ms or 1.5s"},
		{flag: "-timeout", value: "0s", reason: "must be a length of time with its unit, such as 100ms or 1.5s"},
		{
			flag:   "-marks",
			value:  "X",
			reason: "must be two different characters, the live one and then the dead one, such as XO",
		},
		{flag: "-find", value: "0", reason: "must be a whole number from 1 to 9223372036854775807"},
	}
	for _, c := range cases {
		t.Run(c.flag+" "+c.value, func(t *testing.T) {
			r := life("", c.flag, c.value)
			want := fmt.Sprintf("invalid value %q for flag %s: %s (life -h lists the flags)", c.value, c.flag, c.reason)
			r.refusedExactly(t, want)
			sameText(t, "the output", r.out, "")
		})
	}
}

func TestBadCommandLines(t *testing.T) {
	t.Parallel()
	_, notFound := os.Open("none.txt") // Each system has its own words for this.
	cases := []struct{ args, want string }{
		{args: "-nonsense", want: "flag provided but not defined: -nonsense (life -h lists the flags)"},
		{args: "-size", want: "flag needs an argument: -size (life -h lists the flags)"},
		{args: "-size 5 -tiles 26", want: "-tiles 26 is too many live tiles for a 5x5 board"},
		{
			args: "-size 5 -rule R6,C2,S1,B2",
			want: "the rule's distance 6 is greater than the dimensions of the board (5x5)",
		},
		{args: "-edges dead -wrap", want: "-edges and -wrap both set the edges; give one of them"},
		{
			args: "-wrap=maybe",
			want: `invalid boolean value "maybe" for -wrap: must be true or false (life -h lists the flags)`,
		},
		{args: "-edges klein -rule R2,C2,S2,B3", want: "distance must be 1 with twisted edges, but the rule's is 2"},
		{
			args: "-edges none -rule B0/S",
			want: "birth on 0 would fill the endless plane at once, so it cannot go with -edges none",
		},
		{
			args: "glider -edges none -summary",
			want: "-summary and -final need -steps with -edges none, or they might never print",
		},
		{
			args: "glider -edges none -save x.cells",
			want: "a .cells file cannot hold the plane of -edges none; save it as .rle",
		},
		{
			args: "-rule Immigration -save x.cells",
			want: "a .cells file cannot hold Immigration's colors; save them as .rle",
		},
		{
			args: "-rule Immigration -neighbors hex",
			want: "the rule Immigration has square neighbors, not -neighbors hex",
		},
		{args: "-rule Immigration -check a.txt", want: "the rule Immigration is not supported with -check"},
		{args: "-rule Life:P0 -replay a.txt", want: "-edges none is not supported with -replay"},
		{args: "-find 1 -edges none", want: "-edges none is not supported with -find"},
		{
			args: "-find 1 -neighbors hex",
			want: "-find cannot search with hex neighbors: it turns and mirrors objects as on a square grid",
		},
		{
			args: "-find 1 -rule Life:C9",
			want: "-find cannot search with twisted edges, such as -edges klein: they would mirror part of an object",
		},
		{
			args: "-final -until still",
			want: "-summary and -final need -steps with -until still or never, or they might never print",
		},
		{args: "glider -tiles 5", want: "-tiles is not used with a pattern"},
		{args: "glider -seed 5", want: "-seed is not used with a pattern"},
		{args: "glider block", want: `"block" is one name too many for a pattern`},
		{args: "-answers a.txt", want: "-answers is not used with the dialogue"},
		{args: "-grade", want: "-grade needs a program to run"},
		{args: "-grade a -tiles 5", want: "-tiles is not used with -grade"},
		{args: "-grade a -edges none", want: "-edges none is not supported with -grade"},
		{args: "-check a.txt -csv", want: "-csv is not used with -check"},
		{args: "-check - -", want: "standard input (-) can be read only once"},
		{args: "-check", want: "-check needs a transcript file"},
		{args: "-check a.txt -find 3", want: "-find is not used with -check"},
		{args: "-check -replay a.txt", want: "-replay is not used with -check"},
		{args: "-replay a.txt b.txt", want: `"b.txt" is one name too many for -replay`},
		{args: "-find 3 -auto", want: "-auto is not used with -find"},
		{args: "-list glider", want: `"glider" is one name too many for -list`},
		{args: "-check a.txt -answers none.txt", want: "-answers none.txt: " + errors.Unwrap(notFound).Error()},
		{args: "-\x1b[2J", want: "flag provided but not defined: -\uFFFD[2J (life -h lists the flags)"},
	}
	for _, c := range cases {
		t.Run(c.args, func(t *testing.T) {
			r := life("", c.args)
			r.refusedExactly(t, c.want)
			sameText(t, "the output", r.out, "")
		})
	}
}

func TestFlagSpellings(t *testing.T) {
	t.Parallel()
	want := life("", "-size 10 -steps 10 -auto glider").succeeds(t)
	for _, args := range []string{
		"glider --size=010 --steps 010 -auto",
		"-auto -size 10 GLIDER -steps 10",
		"-size 10 -steps 10 -delay 0 -- glider",
	} {
		t.Run(args, func(t *testing.T) {
			sameText(t, "the output", life("", args).succeeds(t), want)
		})
	}
}

func TestAModesSwitchThatIsFalseIsAsIfAbsent(t *testing.T) {
	t.Parallel()
	want := life("", "block -steps 0").succeeds(t)
	sameText(t, "the output", life("", "-check=false -grade -grade=false block -steps 0").succeeds(t), want)
}

func TestFlagBeatsRuleBeatsFile(t *testing.T) {
	t.Parallel()
	file := tempFile(t, "in.rle", "x = 1, y = 1, rule = B1/S1V:T7,5\no!")
	cases := []struct{ flags, rule string }{
		{flags: "", rule: "B1/S1V:T7,5"},
		{flags: "-rule B2/S2", rule: "B2/S2:T7,5"},
		{flags: "-rule B2/S2:P9", rule: "B2/S2:P9,9"},
		{flags: "-rule B2/S2:P9 -wrap -size 4", rule: "B2/S2:T4,4"},
		{flags: "-wrap=false -neighbors square", rule: "B1/S1:P7,5"},
		{flags: "-rule R2,C2,S1,B2 -neighbors cross", rule: "R2,C2,S1,B2,N+:T7,5"},
		{flags: "-edges klein -neighbors hex", rule: "B1/S1H:K7*,5"},
		{flags: "-rule Life:K9,8* -size 4", rule: "B3/S23:K4,4*"},
		{flags: "-rule Life:C9 -edges wrap", rule: "B3/S23:T9,9"},
		{flags: "-rule Life:T0", rule: "B3/S23"},
	}
	for _, c := range cases {
		t.Run(c.flags, func(t *testing.T) {
			saved := filepath.Join(t.TempDir(), "out.rle")
			life("", c.flags+" -steps 0 -save", saved, file).succeeds(t)
			contains(t, contentOf(t, saved), "rule = "+c.rule+"\n")
		})
	}
}

func TestAFilesOversizedGridIsIgnoredOnTheEndlessPlane(t *testing.T) {
	t.Parallel()
	const wholeBoard = "A d\nd A\n"
	out := life("#r B3/S23:P99999\n"+wholeBoard, "- -edges none -steps 0 -style tiles").succeeds(t)
	sameText(t, "the output", out, "Step 0:\n"+wholeBoard)
}

func TestHelpNamesEveryFlag(t *testing.T) {
	t.Parallel()
	help := life("", "-h").succeeds(t)
	defined := 0
	defineFlags(new(command), new(worldOptions)).VisitAll(func(f *flag.Flag) {
		if f.Name != "h" && f.Name != "help" {
			contains(t, help, " -"+f.Name+" ")
			defined++
		}
	})
	if defined < 20 {
		t.Errorf("found only %d flags", defined)
	}
}

func TestVersionIgnoresTheOtherArguments(t *testing.T) {
	t.Parallel()
	sameText(t, "-version", life("", "glider -version").succeeds(t), "life "+version+"\n")
}

func TestOnlyStarAndQuestionMarkAreWildcards(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	inFolder := func(names ...string) []string {
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
		return paths
	}
	for _, path := range inFolder("[a]1.txt", "[a]2.txt", "a1.txt", ".a1.txt") {
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cases := []struct {
		name string
		want []string
	}{
		{name: "*1.txt", want: []string{"[a]1.txt", "a1.txt"}},
		{name: ".*1.txt", want: []string{".a1.txt"}},
		{name: "?a1.txt", want: []string{"?a1.txt"}},
		{name: "a?.txt", want: []string{"a1.txt"}},
		{name: "[a]*.txt", want: []string{"[a]1.txt", "[a]2.txt"}},
		{name: "[*2.txt", want: []string{"[a]2.txt"}},
		{name: "[ab]1.txt", want: []string{"[ab]1.txt"}},
		{name: "nothing*", want: []string{"nothing*"}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := expand(inFolder(c.name))
			if want := inFolder(c.want...); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAWildcardLeavesOutHiddenFolders(t *testing.T) {
	t.Parallel()
	class := t.TempDir()
	for _, folder := range []string{".git/life", "ann/life"} {
		if err := os.MkdirAll(filepath.Join(class, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	got := expand([]string{filepath.Join(class, "*", "life")})
	if want := filepath.Join(class, "ann", "life"); !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, want only %q", got, want)
	}
}

func TestTheNullDeviceIsNoTerminal(t *testing.T) {
	t.Parallel()
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	if isTerminal(null) {
		t.Errorf("%s is taken for a terminal", os.DevNull)
	}
}

// The streams, and Ctrl-C.

// savedBlock is the first row of a block in an RLE file.
const savedBlock = "2o$"

func TestFailedOutputEndsTheRunAndStillSaves(t *testing.T) {
	t.Parallel()
	cases := []struct {
		failure error
		want    result
	}{
		{failure: syscall.EPIPE, want: result{status: 141}},
		{failure: errors.New("disk full"), want: result{status: 2, err: "life: disk full\n"}},
	}
	for _, c := range cases {
		t.Run(c.failure.Error(), func(t *testing.T) {
			saved := filepath.Join(t.TempDir(), "out.rle")
			broken := writerFunc(func([]byte) (int, error) { return 0, c.failure })
			got := lifeBetween(nil, broken, "block", "-auto", "-until", "never", "-save", saved)
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
			contains(t, contentOf(t, saved), savedBlock)
		})
	}
}

func TestCtrlCEndsABlockedReadOrWriteAndStillSaves(t *testing.T) {
	t.Parallel()
	for _, blocked := range []string{"read", "write"} {
		t.Run(blocked, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(context.Background())
			pressCtrlCAndBlock := func([]byte) (int, error) {
				cancel(interruption(syscall.SIGINT))
				select {}
			}
			stdin := readerFunc(pressCtrlCAndBlock)
			stdout := io.Discard
			if blocked == "write" {
				stdout = writerFunc(pressCtrlCAndBlock)
			}
			saved := filepath.Join(t.TempDir(), "out.rle")
			var stderr strings.Builder
			var status int
			finishes(t, func() { status = run(ctx, []string{"block", "-save", saved}, stdin, stdout, &stderr) })
			if status != 130 || stderr.Len() > 0 {
				t.Errorf("status %d and error %q, want 130 and none", status, stderr.String())
			}
			contains(t, contentOf(t, saved), savedBlock)
		})
	}
}

// A contextEndingOnceSaved is interrupted as soon as a file exists.
type contextEndingOnceSaved struct {
	context.Context
	interrupt func()
	path      string
}

func (c contextEndingOnceSaved) Err() error {
	if _, err := os.Stat(c.path); err == nil {
		c.interrupt()
	}
	return c.Context.Err()
}

func TestCtrlCDuringTheSaveIsNotSwallowed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "out.rle")
	parent, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	interrupt := func() { cancel(interruption(syscall.SIGINT)) }
	ctx := contextEndingOnceSaved{Context: parent, interrupt: interrupt, path: path}
	status := run(ctx, []string{"block", "-summary", "-save", path}, strings.NewReader(""), io.Discard, io.Discard)
	if want := exitSignalBase + int(syscall.SIGINT); status != want {
		t.Errorf("status %d, want %d", status, want)
	}
	contains(t, contentOf(t, path), "2o!")
}

func TestAnEndlessLineEnds(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("reads 256 MiB")
	}
	r := lifeReading(zeroBytes(2 * maxInputLine))
	r.refusedExactly(t, "a line of input is larger than the limit of 256 MiB")
}

func TestATranscriptOnStandardInputHasASizeLimit(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("reads 256 MiB")
	}
	r := lifeReading(zeroBytes(256<<20+1), "-check", "-")
	r.refusedExactly(t, "-: not judged: larger than the limit of 256 MiB")
}

func TestInOrderKeepsTheOrderOfJobsThatOverlap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const jobs = 5
	lastHasBegun := make(chan struct{})
	next, stop := inOrder(context.Background(), jobs, func(_ context.Context, i int) int {
		switch i {
		case 0:
			<-lastHasBegun
		case jobs - 1:
			close(lastHasBegun)
		}
		return 10 * i
	})
	finishes(t, func() {
		defer stop()
		for i := range jobs {
			if got, err := next(); got != 10*i || err != nil {
				t.Errorf("result %d is %d, %v, want %d", i, got, err, 10*i)
			}
		}
	})
}

func TestInOrderGivesTheCauseOnceItsContextHasEnded(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancelCause(context.Background())
	cause := interruption(syscall.SIGINT)
	next, stop := inOrder(ctx, 1, func(context.Context, int) string {
		cancel(cause)
		return "cut short"
	})
	finishes(t, func() {
		defer stop()
		if got, err := next(); got != "" || err != cause {
			t.Errorf("got %q, %v, want only the error %v", got, err, cause)
		}
	})
}

func TestInOrderStopsTheRunningJobsAndStartsNoMore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	begun := make(chan struct{}, 100)
	var ended atomic.Int64
	_, stop := inOrder(context.Background(), cap(begun), func(ctx context.Context, _ int) bool {
		begun <- struct{}{}
		<-ctx.Done()
		time.Sleep(10 * time.Millisecond) // A stop that did not wait would return meanwhile.
		ended.Add(1)
		return true
	})
	finishes(t, func() {
		<-begun
		<-begun
		stop()
	})
	if ended.Load() != 2 || len(begun) > 0 {
		t.Errorf("%d of 2 jobs had ended, and %d more had begun", ended.Load(), len(begun))
	}
}

// The dialogue.

// sampleScript answers the five questions, with a bad distance and a bad number of tiles on the way.
const sampleScript = "10\n1 2 4\n4 6\n12\n2\n200\n20\n"

// spellings returns text as other systems save it, by the name of each way.
func spellings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	var littleEndian, bigEndian []byte
	for _, unit := range utf16.Encode([]rune(bom + crlf)) {
		littleEndian = binary.LittleEndian.AppendUint16(littleEndian, unit)
		bigEndian = binary.BigEndian.AppendUint16(bigEndian, unit)
	}
	return map[string]string{
		"as it is":        text,
		"CRLF":            crlf,
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"BOM":             bom + text,
		"UTF-16LE":        string(littleEndian),
		"UTF-16BE":        string(bigEndian),
		"trailing spaces": strings.ReplaceAll(text, "\n", "  \n"),
	}
}

// refusalOfAnswer gives one answer on a board of 2x600, and returns why it is refused, or "" if it is not.
func refusalOfAnswer(t *testing.T, q question, answer string) string {
	t.Helper()
	earlierAnswers := []string{"2x600\n", "2\n", "3\n", "1\n"}[:q]
	out := life(strings.Join(earlierAnswers, "")+answer+"\n", "").out
	_, after, asked := strings.Cut(out, q.prompt()+answer+"\n")
	if !asked {
		t.Fatalf("the question and its answer are not in:\n%s", out)
	}
	after, refused := strings.CutPrefix(after, "Error: ")
	if !refused {
		return ""
	}
	refusal, _, askedAgain := strings.Cut(after, ", re-enter: ")
	if !askedAgain {
		t.Fatalf("not asked again after %q", after)
	}
	return refusal
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	const vast = "999999999999999999999999"
	cases := []struct {
		question question
		answers  []string
		refusal  string // empty for answers that are accepted
	}{
		{question: askSize, answers: []string{"1", "+7", "010", "80x22", "80 X 22", "16384"}},
		{
			question: askSize,
			answers:  []string{"", "ten", "2.5", "1e3", "5x", "x5", "1x2x3", "--5", "1 0", "0xq", vast + "abc"},
			refusal:  "not a whole number",
		},
		{
			question: askSize,
			answers:  []string{"0", "-3", "16385", "5x0", "0x10", vast, "-" + vast},
			refusal:  "size must be from 1 to 16384",
		},
		{question: askBirth, answers: []string{"0", "NONE", "[none]", "3-3", "23", vast, "1-" + vast}},
		{
			question: askBirth,
			answers: []string{
				"", ",", "[]", "two", "2 -1", "5-3", "2-", "1-2-3", "2 - 3", "none 2", "(2 3]", "2.5",
				vast + "-1" + vast[1:],
			},
			refusal: "not a list of counts (such as 2 3, or none)",
		},
		{question: askDistance, answers: []string{"1", "500"}},
		{question: askDistance, answers: []string{"601", vast}, refusal: "greater than the dimensions of the board"},
		{question: askDistance, answers: []string{"0", "-" + vast}, refusal: "distance must be at least 1"},
		{question: askDistance, answers: []string{"501", "600"}, refusal: "distance must be at most 500"},
		{question: askTiles, answers: []string{"0", "-0", "1200"}},
		{question: askTiles, answers: []string{"1201", vast}, refusal: "too many live tiles"},
		{question: askTiles, answers: []string{"-1"}, refusal: "must not be negative"},
	}
	for _, c := range cases {
		for _, answer := range c.answers {
			t.Run(c.question.prompt()+answer, func(t *testing.T) {
				if got := refusalOfAnswer(t, c.question, answer); got != c.refusal {
					t.Errorf("the refusal is %q, want %q", got, c.refusal)
				}
			})
		}
	}
}

func TestAnswersThatTheEdgesRuleOut(t *testing.T) {
	t.Parallel()
	out := life("9\n2\n3\n10\n2\n1\n5\n", "-edges klein").succeeds(t)
	contains(t, out, distancePrompt+"10\n"+
		"Error: greater than the dimensions of the board, re-enter: 2\n"+
		"Error: distance must be 1 with twisted edges, re-enter: 1\n")

	r := life("9\n2\n0 3\n1\n5\n", "-edges none")
	r.refusedExactly(t, "birth on 0 would fill the endless plane at once, so it cannot go with -edges none")
}

func TestSpellingsOfAList(t *testing.T) {
	t.Parallel()
	lastStepWith := func(t *testing.T, survive string) string {
		out := life("9\n"+survive+"\n3\n1\n40\n", "-seed 1 -final -steps 3").succeeds(t)
		_, lastStep, _ := strings.Cut(out, "Step")
		return lastStep
	}
	want := lastStepWith(t, "2 3 4")
	if want == lastStepWith(t, "2 3") {
		t.Fatal("this game does not show whether the 4 is read")
	}
	for _, answer := range []string{
		"4,2,3", "2-4", "2\t3  4 4", `"2 3 4"`, "'2-3, 4'", "“2 3 4”", "(2 3 4)", "[2, 3, 4]",
	} {
		t.Run(answer, func(t *testing.T) {
			sameText(t, "the last step", lastStepWith(t, answer), want)
		})
	}
}

func TestCountsOutOfReachGetANote(t *testing.T) {
	t.Parallel()
	const note = "life: note: %s is out of reach, as a cell has at most %d neighbors%s\n"
	const vast = "99999999999999999999"
	typed := life("9\n23\n3 "+vast+"\n1\n30\n", "")
	contains(t, typed.succeeds(t), "Step 0:\n")
	want := fmt.Sprintf(note, "23", 8, "; for separate counts, write 2 3") + fmt.Sprintf(note, vast, 8, "")
	sameText(t, "typed lists", typed.err, want)
	sameText(t, "a range", life("9\n2-13\n3\n1\n30\n", "").err, fmt.Sprintf(note, "2-13", 8, ""))
	sameText(t, "-rule", life("", "block -rule B3/S235V").err, fmt.Sprintf(note, "5", 4, ""))
}

func TestInAScriptQIsABadAnswer(t *testing.T) {
	t.Parallel()
	r := life("q\n2\n2 3\n3\n1\n4\n", "")
	contains(t, r.succeeds(t), "board: q\nError: not a whole number, re-enter: 2\n", "Step 0:")
	sameText(t, "the notes", r.err, "")
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	// The first answer is refused and echoed. In UTF-16, its 𝟙 is a pair of surrogates.
	script := "𝟙 é\n" + sampleScript + "\nnext\nq\n"
	want := life(script, "-seed 5").succeeds(t)
	all := spellings(script)
	all["no last newline"] = strings.TrimSpace(script)
	for name, saved := range all {
		t.Run(name, func(t *testing.T) {
			sameText(t, "read at once", life(saved, "-seed 5").succeeds(t), want)
			trickle := iotest.OneByteReader(strings.NewReader(saved))
			sameText(t, "read a byte at a time", lifeReading(trickle, "-seed", "5").succeeds(t), want)
		})
	}
}

func TestEachPromptIsShownBeforeItsAnswerIsRead(t *testing.T) {
	t.Parallel()
	for name, lineEnd := range map[string]string{"LF": "\n", "CR": "\r", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			answers := []string{"7", "x", "2 3", "3", "1", "9", "", "q"}
			person := readerFunc(func(p []byte) (int, error) {
				seesPrompt := strings.HasSuffix(out.String(), ": ")
				if !seesPrompt || len(answers) == 0 {
					t.Errorf("reads after %q", out.String())
					return 0, io.EOF
				}
				n := copy(p, answers[0]+lineEnd)
				answers = answers[1:]
				return n, nil
			})
			lifeBetween(person, &out).succeeds(t)
			if len(answers) > 0 {
				t.Errorf("%q were never read", answers)
			}
		})
	}
}

func TestEndOfInputAtAQuestion(t *testing.T) {
	t.Parallel()
	lines := strings.SplitAfter(sampleScript, "\n")
	askedByLine := []question{askSize, askSurvive, askBirth, askDistance, askDistance, askTiles, askTiles}
	for n, unanswered := range askedByLine {
		t.Run(fmt.Sprintf("after %d lines", n), func(t *testing.T) {
			r := life(strings.Join(lines[:n], ""), "")
			r.refusedExactly(t, fmt.Sprintf("input ended before %q was answered", unanswered))
			if !strings.HasSuffix(r.out, ": \n") {
				t.Errorf("the last prompt's line is not ended: %q", r.out)
			}
		})
	}
}

func TestQuittingAtAPause(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, typed, echoed string }{
		{name: "end of input", typed: "", echoed: ""},
		{name: "Q", typed: "Q\n\n", echoed: "Q"},
		{name: "quit", typed: " quit \n\n", echoed: "quit"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			out := life(sampleScript+c.typed, "").succeeds(t)
			if !strings.HasSuffix(out, pausePrompt+c.echoed+"\n") || strings.Contains(out, "Step 1") {
				t.Errorf("the run did not end at its first pause:\n%s", out)
			}
		})
	}
}

func TestEndlessBadAnswersEnd(t *testing.T) {
	t.Parallel()
	life(strings.Repeat("\n", 999)+sampleScript, "").succeeds(t)

	r := life(strings.Repeat("\n", 1000)+sampleScript, "")
	r.refusedExactly(t, `gave up after 1000 bad answers in a row; the last, "": not a whole number`)
	if shown := strings.Count(r.out, "Error"); shown != 999 {
		t.Errorf("%d refusals shown, want 999", shown)
	}
}

func TestEcho(t *testing.T) {
	t.Parallel()
	// longSeven is a size of 7, made so many bytes long by leading zeros.
	longSeven := func(length int) string { return strings.Repeat("0", length-1) + "7\n" }

	t.Run("can be turned off", func(t *testing.T) {
		contains(t, life(sampleScript, "-echo=false").out, sizePrompt+survivePrompt)
	})
	t.Run("cannot steer a terminal", func(t *testing.T) {
		out := life("\x1b[2J\u009b\xff\u202e\n"+sampleScript, "").out
		contains(t, out, sizePrompt+"\uFFFD[2J\uFFFD\uFFFD\uFFFD\nError")
	})
	t.Run("shows the longest answer whole", func(t *testing.T) {
		contains(t, life(longSeven(maxAnswer), "").out, sizePrompt+longSeven(maxAnswer)+survivePrompt)
	})
	for _, length := range []int{maxAnswer + 1, 3 * maxLine} {
		t.Run(fmt.Sprintf("cuts a line of %d bytes", length), func(t *testing.T) {
			out := life(longSeven(length)+sampleScript, "").succeeds(t)
			contains(t, out, sizePrompt+strings.Repeat("0", 70)+"...\nError: not a whole number, re-enter: 10\n")
			if len(out) > 1000 {
				t.Errorf("printed %d bytes", len(out))
			}
		})
	}
}

func TestFlagsAnswerQuestions(t *testing.T) {
	t.Parallel()
	out := life("4\n", "-rule B3/S23:P2").succeeds(t)
	sameText(t, "-rule", out, tilesPrompt+"4\nStep 0:\nA A\nA A\n"+pausePrompt+"\n")

	r := life("3\n2 3\n", "-tiles 10")
	r.refusedExactly(t, "-tiles 10 is too many live tiles for a 3x3 board")
	sameText(t, "-tiles", r.out, sizePrompt+"3\n")
}

func TestHowARunEnds(t *testing.T) {
	t.Parallel()
	const (
		flat       = "...\n***\n...\n"
		upright    = ".*.\n.*.\n.*.\n"
		threeSteps = "Step 0:\n" + flat + "Step 1:\n" + upright + "Step 2:\n" + flat
		stabilized = "Step 2 repeats step 0 (period 2).\nBoard has stabilized, final state:\n" + flat
	)
	cases := []struct{ flags, want string }{
		{flags: "-auto", want: threeSteps + stabilized},
		{flags: "-auto -steps 2", want: threeSteps},
		{flags: "-delay 1ms -steps 2", want: threeSteps},
		{flags: "-auto -until still -steps 3", want: threeSteps + "Step 3:\n" + upright},
		{flags: "-steps 1", want: "Step 0:\n" + flat + pausePrompt + "\nStep 1:\n" + upright},
		{flags: "-summary", want: "Step 2: population 3, repeats step 0 (period 2)\n"},
		{flags: "-summary -steps 2", want: "Step 2: population 3, repeats step 0 (period 2)\n"},
		{flags: "-final -until never -steps 1001", want: "Step 1001: population 3\n" + upright},
		{flags: "-summary -until still -steps 9 -rule B/S", want: "Step 2: population 0, repeats step 1 (period 1)\n"},
	}
	for _, c := range cases {
		t.Run(c.flags, func(t *testing.T) {
			got := life("\n\n\n", "blinker -size 3 -style dots "+c.flags).succeeds(t)
			sameText(t, "the output", got, c.want)
		})
	}
}

// FuzzAnswers checks numbers against math/big, and that an accepted answer
// means the same once it has been written out and read again.
func FuzzAnswers(f *testing.F) {
	for _, seed := range []string{"10", "80 X 22", "[2, 3-5]", "none", "-99999999999999999999", "1-2-3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		exact, isNumber := new(big.Int).SetString(strings.TrimSpace(answer), 10)
		fits := isNumber && exact.BitLen() < 32
		n, ok := wholeNumber(answer)
		if ok != isNumber || (fits && exact.Int64() != int64(n)) {
			t.Errorf("%q is read as %d, %v", answer, n, ok)
		}
		for q := range questionCount {
			s := settings{width: 20, height: 30}
			if refusal := s.set(q, answer); refusal != nil {
				continue
			}
			written := s.answer(q)
			refusal := s.set(q, written)
			if refusal != nil || s.answer(q) != written {
				t.Errorf("%q is accepted as %q, which gives %q, %v", answer, written, s.answer(q), refusal)
			}
		}
	})
}

// FuzzLines checks that lines are the same however their bytes arrive, and are safe to echo.
func FuzzLines(f *testing.F) {
	for _, text := range spellings("10\n\n𝟙\x1b\n") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole := cleanLines(strings.NewReader(text))
		trickle := cleanLines(iotest.OneByteReader(strings.NewReader(text)))
		for range len(text) + 1 { // Every line takes at least a byte.
			line, err := readLine(whole)
			slowLine, slowErr := readLine(trickle)
			if slowLine != line || slowErr != err {
				t.Fatalf("read %q, %v at once and %q, %v slowly", line, err, slowLine, slowErr)
			}
			if strings.ContainsAny(harmless(line), "\r\n\x1b") {
				t.Fatalf("%q would be echoed as %q", line, harmless(line))
			}
			if err != nil {
				return
			}
		}
		t.Fatal("the lines never end")
	})
}

func BenchmarkPipedDialogue(b *testing.B) {
	script := "20\n1 3 5 7\n3 5 7\n1\n150\n" + strings.Repeat("\n", 100_000)
	for range b.N {
		lifeBetween(strings.NewReader(script), io.Discard, "-seed", "1", "-until", "never").succeeds(b)
	}
}

// The styles.

func TestStyles(t *testing.T) {
	t.Parallel()
	live := picture("*.*. .**. *...")
	colorB := picture("..*. ..*. ....")
	const liveAsRLE = "x = 4, y = 3\nobo$b2o$o!"
	cases := []struct {
		style style
		want  string
	}{
		{style: tilesStyle, want: "A d B d\nd A B d\nA d d d\n"},
		{style: starsStyle, want: "* o \n *o \n*   \n"},
		{style: dotsStyle, want: "*.o.\n.*o.\n*...\n"},
		{style: compactStyle, want: "▀▄█ \n▀   \n"},
		{
			style: bigStyle,
			want: strings.Repeat("*** ... ooo ...\n", 3) + "\n" +
				strings.Repeat("... *** ooo ...\n", 3) + "\n" +
				strings.Repeat("*** ... ... ...\n", 3),
		},
	}
	for _, c := range cases {
		t.Run(c.style.String(), func(t *testing.T) {
			lines := newPrinter(c.style).lines(live, colorB)
			sameText(t, "two colors", strings.Join(lines, "\n")+"\n", c.want)

			out := life(liveAsRLE, "- -size 4x3 -steps 0 -style", c.style.String()).succeeds(t)
			oneColor := strings.NewReplacer("B", "A", "o", "*").Replace(c.want)
			sameText(t, "one color", out, "Step 0:\n"+oneColor)
		})
	}
}

func TestDisplayAtEveryAwkwardWidth(t *testing.T) {
	t.Parallel()
	cases := []struct {
		style           style
		live, dead, gap string
	}{
		{style: tilesStyle, live: "A", dead: "d", gap: " "},
		{style: starsStyle, live: "*", dead: " "},
		{style: dotsStyle, live: "*", dead: "."},
	}
	for _, c := range cases {
		t.Run(c.style.String(), func(t *testing.T) {
			random := seeded(7)
			// One printer does them all, so the last and narrow board shows what a wide one leaves behind.
			printer := newPrinter(c.style)
			for _, width := range []int{1, 7, 8, 9, 63, 64, 65, 128, 129, 1000, 2} {
				b := soup(random, width, 70)
				got := strings.Join(printer.lines(b, nil), "\n") + "\n"
				sameText(t, fmt.Sprint("width ", width), got, draw(b, c.live, c.dead, c.gap))
			}
		})
	}
}

// The search.

// objectsOn plays b until it repeats, and returns its objects by name or RLE.
func objectsOn(b *board, r rule) string {
	g := newGame(b, nil, r)
	settle(g, maxPeriod, noLastStep)
	var found []string
	names := builtinNames(r)
	for _, o := range splitIntoObjects(g, &smallObjects{byShape: map[smallPattern]object{}}) {
		if name, ok := names[o]; ok {
			found = append(found, name)
		} else {
			found = append(found, o.rle)
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestSplittingABoard(t *testing.T) {
	t.Parallel()
	pulsar := loaded(t, "", "pulsar -size 13")
	block := picture(stillBlock)
	onTorus := ruleOf("Life:T1")
	boardWith := func(part *board, x, y int) *board { return paste(newBoard(30, 30), part, x, y) }
	cases := []struct {
		name  string
		board *board
		rule  rule
		want  string
	}{
		{
			name:  "two blocks side by side",
			board: boardWith(picture("**.** **.**"), 5, 5),
			rule:  conway(),
			want:  "block block",
		},
		{
			name:  "a pulsar beside a block",
			board: paste(boardWith(pulsar, 5, 5), block, 20, 4),
			rule:  conway(),
			want:  "block pulsar",
		},
		{
			name:  "a beacon in its other phase",
			board: boardWith(picture("**.. *... ...* ..**"), 5, 5),
			rule:  conway(),
			want:  "beacon",
		},
		{
			name:  "a table held up by a block",
			board: boardWith(picture("*..* **** .... **.. **.."), 5, 5),
			rule:  conway(),
			want:  "2b2o$2b2o2$4o$o2bo!",
		},
		{
			name:  "over the corner of a torus",
			board: paste(boardWith(pulsar, 24, 22), picture("***"), 14, 29),
			rule:  onTorus,
			want:  "blinker pulsar",
		},
		{
			name:  "a glider on a torus",
			board: paste(boardWith(picture(".*. ..* ***"), 0, 0), block, 20, 5),
			rule:  onTorus,
			want:  "block",
		},
		{
			name:  "propped up by the edge",
			board: boardWith(picture("**** *..*"), 5, 0),
			rule:  conway(),
			want:  "",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var got string
			finishes(t, func() { got = objectsOn(c.board, c.rule) })
			if got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

// A listedObject is one entry in what -find prints.
type listedObject struct {
	count, period, cells int
	rle                  string
	drawing              *board
}

func listedObjects(t *testing.T, out string) []listedObject {
	t.Helper()
	// An entry is a line that starts with a number, and an indented drawing.
	entry := regexp.MustCompile(`(?m)^\d+ .*\n(?:    .*\n)+`)
	var objects []listedObject
	for _, text := range entry.FindAllString(out, -1) {
		line, drawing, _ := strings.Cut(text, "\n")
		o := listedObject{drawing: picture(drawing)}
		var name string
		if _, err := fmt.Sscan(line, &o.count, &o.period, &o.cells, &name, &o.rle); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		objects = append(objects, o)
	}
	return objects
}

// comesBefore is the order of the list: the commonest first, and then by RLE.
func (o listedObject) comesBefore(other listedObject) bool {
	if o.count != other.count {
		return o.count > other.count
	}
	return o.rle < other.rle
}

// checkedPhases plays the object for its period, and returns each step. It must
// come back at the last of them and no sooner, and be drawn at its smallest.
func (o listedObject) checkedPhases(t *testing.T, r rule) []*board {
	t.Helper()
	var phases []*board
	phase := o.drawing
	for step := 1; step <= o.period; step++ {
		phase = plainStep(phase, r)
		if isBack := phase.equal(o.drawing); isBack != (step == o.period) {
			t.Fatalf("%s has period %d, but being back at step %d is %v", o.rle, o.period, step, isBack)
		}
		if phase.population() < o.cells {
			t.Fatalf("%s has fewer cells at step %d", o.rle, step)
		}
		phases = append(phases, phase)
	}
	return phases
}

func TestEveryListedObjectRepeatsAloneAndIsListedOnce(t *testing.T) {
	t.Parallel()
	rules := []string{
		"B3/S23:P40,20",
		"B36/S23:T24",
		"B2/S013V:P12",
		"R2,C2,S5-9,B7-8,NM:T20",
		"R2,C2,S2-3,B3,N+:P16",
		"R3,C2,S6-11,B8-10,NN:T20",
	}
	if testing.Short() {
		rules = rules[:2]
	}
	for _, text := range rules {
		t.Run(text, func(t *testing.T) {
			objects := listedObjects(t, life("", "-find 60 -seed 1 -steps 2000 -rule", text).succeeds(t))
			if len(objects) == 0 {
				t.Error("nothing found")
			}
			for i, o := range objects {
				if !loaded(t, o.rle, "-").trimmed().equal(o.drawing) || o.drawing.population() != o.cells {
					t.Fatalf("the RLE, cells and drawing of %s disagree", o.rle)
				}
				if i > 0 && !objects[i-1].comesBefore(o) {
					t.Errorf("%s is out of order", o.rle)
				}
			}
			inOpenSpace := ruleOf(text)
			inOpenSpace.edges = noEdges
			checkListedOnce(t, objects, inOpenSpace)
		})
	}
}

// checkListedOnce fails if one object is another in some phase and orientation.
func checkListedOnce(t *testing.T, objects []listedObject, r rule) {
	t.Helper()
	listedAs := map[string]string{}
	for _, o := range objects {
		for _, phase := range o.checkedPhases(t, r) {
			for _, form := range orientations(phase) {
				if other, ok := listedAs[form]; ok && other != o.rle {
					t.Fatalf("%s is %s again", o.rle, other)
				}
				listedAs[form] = o.rle
			}
		}
	}
}

// orientations returns the pictures of b turned and mirrored in all eight ways.
func orientations(b *board) []string {
	var forms []string
	for _, xSign := range []int{1, -1} {
		for _, ySign := range []int{1, -1} {
			mirrored := newBoard(1, 1)
			transposed := newBoard(1, 1)
			for _, at := range b.liveCells() {
				mirrored.set(xSign*at.X, ySign*at.Y, true)
				transposed.set(ySign*at.Y, xSign*at.X, true)
			}
			forms = append(forms, pictureOf(mirrored.trimmed()), pictureOf(transposed.trimmed()))
		}
	}
	return forms
}

func TestSearchIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	onOneCore := life("", "-find 100 -seed 9").succeeds(t)
	contains(t, onOneCore, " 1 4 block 2o$2o!\n    **\n    **\n", " 2 3 blinker 3o!\n")

	runtime.GOMAXPROCS(5)
	sameText(t, "five cores", life("", "-find 100 -seed 9").succeeds(t), onOneCore)
}

func TestSearchesThatFindNothingSaySo(t *testing.T) {
	t.Parallel()
	cases := []struct{ args, note string }{
		{
			args: "-find 5 -rule Seeds -steps 50",
			note: "none of the 5 boards settled within 50 steps; try another rule, a smaller -size or more -steps",
		},
		{args: "-find 50 -seed 1 -steps 300", note: "25 of 50 boards did not settle within 300 steps"},
		{
			args: "-find 5 -rule B/S",
			note: "all 5 boards settled, but left nothing that repeats by itself in open space",
		},
	}
	for _, c := range cases {
		t.Run(c.args, func(t *testing.T) {
			sameText(t, "the note", life("", c.args).err, "life: "+c.note+"\n")
		})
	}
}

func TestSearchesThatCannotStartAreRefused(t *testing.T) {
	t.Parallel()
	life("", "-find 5 -rule B03/S23").refused(t, "-find cannot search a rule with birth on 0: ")
	life("", "-find 5 -size 3 -tiles 10").refusedExactly(t, "-tiles 10 is too many live tiles for a 3x3 board")
}

func TestAnInterruptedSearchPrintsWhatItHas(t *testing.T) {
	t.Parallel()
	args := []string{"-find", "999999999999", "-size", "12"}
	// On a busy machine Ctrl-C may come before the first block, so each try waits longer.
	for wait := 10 * time.Millisecond; wait < hangLimit/10; wait *= 2 {
		ctx, cancel := context.WithTimeoutCause(context.Background(), wait, interruption(syscall.SIGINT))
		var out strings.Builder
		var status int
		finishes(t, func() { status = run(ctx, args, nil, &out, io.Discard) })
		cancel()
		if status != 130 {
			t.Fatalf("status %d, want 130, after %q", status, out.String())
		}
		if strings.Contains(out.String(), " block 2o$2o!\n") {
			return
		}
	}
	t.Error("no block was ever printed")
}

func BenchmarkFind2000(b *testing.B) {
	for range b.N {
		life("", "-find 2000 -seed 1").succeeds(b)
	}
}

// Identifying.

func TestIdentify(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, input, args, want, note string }{
		{name: "a still life", args: "long-boat", want: "still life"},
		{name: "an oscillator", args: "pulsar", want: "oscillator, period 3"},
		{name: "a glider", args: "glider", want: "spaceship, period 4, moving 1 right and 1 down"},
		{name: "one the other way", input: "3o$o$bo!", want: "spaceship, period 4, moving 1 left and 1 up"},
		{name: "along a row", args: "lwss", want: "spaceship, period 4, moving 2 right"},
		{name: "at light speed", input: "b2o$o2bo!", args: "-rule B2/S", want: "spaceship, period 1, moving 1 up"},
		{name: "a late still life", input: "2o$o!", want: "from step 1: still life"},
		{name: "a late oscillator", input: "3o$bo!", want: "from step 9: oscillator, period 2"},
		{name: "all die", args: "diehard", want: "dies out at step 130"},
		{name: "all die at the last step", args: "diehard -steps 130", want: "dies out at step 130"},
		{name: "empty", input: "x = 2, y = 2\n!", want: "dies out at step 0", note: "no live cell"},
		{name: "just enough steps", args: "pentadecathlon -steps 15", want: "oscillator, period 15"},
		{name: "too few", args: "pentadecathlon -steps 14", want: "no repeat in 14 steps"},
		{name: "two ships that part", input: "3o10b3o$o14bo$bo12bo!", want: "no repeat in 10000 steps"},
		{name: "the file's rule", input: "x = 2, y = 2, rule = B/S\n2o$2o!", want: "dies out at step 1"},
		{name: "other neighbors", args: "block -neighbors cross -rule B/S2", want: "still life"},
		{
			name: "a file's grid", input: "x = 3, y = 3, rule = B3/S23:K3*,3\nbo$2bo$3o!",
			want: "spaceship, period 4, moving 1 right and 1 down", note: "grid suffix is ignored",
		},
		{name: "-rule's grid", args: "pulsar -rule B3/S23:P4", want: "oscillator, period 3", note: "suffix is ignored"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.input != "" {
				c.args += " -"
			}
			r := life(c.input, "-identify "+c.args)
			sameText(t, "the answer", r.succeeds(t), c.want+"\n")
			if (c.note == "") != (r.err == "") || !strings.Contains(r.err, c.note) {
				t.Errorf("the note is %q, want %q", r.err, c.note)
			}
		})
	}
}

func TestWhatIdentifyRefuses(t *testing.T) {
	t.Parallel()
	for args, told := range map[string]string{
		"":                        "-identify needs a pattern",
		"block -size 9":           "-size is not used with -identify",
		"block -wrap":             "-wrap is not used with -identify",
		"block -rule Immigration": "Immigration is not supported with -identify",
		"block -rule B03/S23":     "birth on 0",
		"go.mod":                  "go.mod: line 1",
	} {
		t.Run(args, func(t *testing.T) { life("", "-identify "+args).refused(t, told) })
	}
}

func TestAShapeHasOneHashAnywhere(t *testing.T) {
	t.Parallel()
	random := seeded(19)
	for range 100 {
		b := soup(random, 70, 70)
		b.set(0, 0, true)
		moved := b.moved(image.Pt(random.IntN(300)-150, random.IntN(300)-150), 70, 70)
		if hashOfShape(moved) != hashOfShape(b) {
			t.Fatalf("a move changed the hash of %s", rleBody(b))
		}
		flip(b, 1+random.IntN(69), random.IntN(70))
		if hashOfShape(moved) == hashOfShape(b) {
			t.Fatalf("a flipped cell did not change the hash of %s", rleBody(b))
		}
	}
}
