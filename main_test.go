package main

// The command as its users meet it: examples, flags, the dialogue, the styles and the search.

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"
)

var update = flag.Bool("update", false, "rewrite the goldens in examples")

// TestMain lets this binary stand in for life itself or for a student's program, so that real processes
// can be tested with nothing installed.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" && !slices.Contains(os.Args, "-test.fuzzworker") {
		if name := filepath.Base(os.Args[len(os.Args)-1]); strings.HasSuffix(name, ".student") {
			os.Exit(student(os.Args[len(os.Args)-1]))
		}
		main()
	}
	os.Setenv(asProgram, "1")
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	os.Exit(m.Run())
}

const asProgram = "LIFE_TEST_AS_PROGRAM"

type result struct {
	status   int
	out, err string
}

// life runs the real program on input, with arguments split at spaces and then any more.
func life(input, args string, more ...string) result {
	var out, err strings.Builder
	status := run(context.Background(), append(strings.Fields(args), more...), strings.NewReader(input), &out, &err)
	return result{status, out.String(), err.String()}
}

// succeeds returns the output of a run that must end with status 0.
func (r result) succeeds(t testing.TB) string {
	t.Helper()
	if r.status != 0 {
		t.Fatalf("status %d\n%s%s", r.status, r.err, r.out[:min(len(r.out), 2000)])
	}
	return r.out
}

// refused checks for status 2 and one line of error with all the given words.
func (r result) refused(t *testing.T, words ...string) {
	t.Helper()
	if r.status != 2 || !strings.HasPrefix(r.err, "life: ") || strings.Count(r.err, "\n") != 1 {
		t.Errorf("status %d and error %q, want 2 and one line with %q", r.status, r.err, words)
		return
	}
	contains(t, r.err, words...)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.1500s", part, text)
		}
	}
}

func sameText(t *testing.T, what, got, want string) {
	t.Helper()
	g, w := append(strings.Split(got, "\n"), "(end)"), append(strings.Split(want, "\n"), "(end)")
	for i := range min(len(g), len(w)) {
		if g[i] != w[i] {
			t.Errorf("%s: line %d is %.200q, want %.200q", what, i+1, g[i], w[i])
			return
		}
	}
}

func tempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// shell runs "life ARGS" or "life ARGS < FILE", and returns all that it prints.
func shell(t *testing.T, command string) string {
	t.Helper()
	args, file, piped := strings.Cut(strings.TrimPrefix(command, "life"), " < ")
	input := ""
	if piped {
		input = contentOf(t, file)
	}
	r := life(input, args)
	if wantStatus := strings.Count(r.out, ": wrong at"); r.status != wantStatus {
		t.Errorf("%s: status %d, want %d", command, r.status, wantStatus)
	}
	return r.out + r.err
}

func TestExamples(t *testing.T) {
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

func TestBadFlags(t *testing.T) {
	for args, words := range map[string]string{
		"-nonsense":                        "-nonsense",
		"-size":                            "needs an argument",
		"-size 0":                          "from 1 to 16384",
		"-size 5x":                         "not a whole number",
		"-tiles -1":                        "-tiles",
		"-size 5 -tiles 26":                "-tiles 26",
		"-size 5 -rule R6,C2,S1,B2":        "distance 6",
		"-seed 18446744073709551616":       "-seed",
		"-seed 0x10":                       "-seed",
		"-steps -1":                        "-steps",
		"-rule B3/Q":                       "B3/Q",
		"-neighbors star":                  "square, cross, diamond, hex",
		"-edges round":                     "dead, wrap, klein, none",
		"-edges dead -wrap":                "-edges and -wrap",
		"-wrap=maybe":                      "true or false",
		"-edges klein -rule R2,C2,S2,B3":   "distance must be 1 with twisted edges",
		"-edges none -rule B0/S":           "birth on 0",
		"glider -edges none -summary":      "-steps",
		"glider -edges none -save x.cells": "-edges none",
		"-rule Immigration -save x.cells":  "Immigration",
		"-rule Immigration -neighbors hex": "Immigration",
		"-rule Immigration -check a.txt":   "Immigration is not supported with -check",
		"-rule Life:P0 -replay a.txt":      "-edges none is not supported with -replay",
		"-find 1 -edges none":              "-edges none is not supported with -find",
		"-find 1 -neighbors hex":           "hex",
		"-find 1 -rule Life:C9":            "twisted",
		"-until soon":                      "repeat, still, never",
		"-style fancy":                     "compact",
		"-delay 100":                       "100ms",
		"-delay -1s":                       "100ms",
		"-final -until still":              "-steps",
		"glider -tiles 5":                  "-tiles is not used",
		"glider -seed 5":                   "-seed is not used",
		"glider block":                     `"block"`,
		"-answers a.txt":                   "-answers is not used",
		"-grade":                           "needs a program",
		"-grade a -tiles 5":                "-tiles is not used",
		"-grade a -timeout 0s":             "-timeout",
		"-grade a -edges none":             "not supported with -grade",
		"-check a.txt -csv":                "-csv is not used",
		"-check - -":                       "only once",
		"-check a.txt -marks X":            "two different characters",
		"-check":                           "needs a transcript",
		"-check a.txt -find 3":             "-find is not used",
		"-check -replay a.txt":             "-replay is not used",
		"-check a.txt -answers none.txt":   "none.txt",
		"-replay a.txt b.txt":              `"b.txt"`,
		"-find 0":                          "-find",
		"-find 3 -auto":                    "-auto is not used",
		"-list glider":                     `"glider"`,
		"-\x1b[2J":                         "-\uFFFD[2J",
	} {
		r := life("", args)
		if r.refused(t, words); r.out != "" {
			t.Errorf("%s printed %q", args, r.out)
		}
	}
}

func TestFlagSpellings(t *testing.T) {
	want := life("", "-size 10 -steps 10 -auto glider").succeeds(t)
	for _, args := range []string{"glider --size=010 --steps 010 -auto", "-auto -size 10 GLIDER -steps 10", "-size 10 -steps 10 -delay 0 -- glider"} {
		sameText(t, args, life("", args).succeeds(t), want)
	}
}

func TestFlagBeatsRuleBeatsFile(t *testing.T) {
	file := tempFile(t, "in.rle", "x = 1, y = 1, rule = B1/S1V:T7,5\no!")
	for flags, want := range map[string]string{
		"":                                   "B1/S1V:T7,5",
		"-rule B2/S2":                        "B2/S2:T7,5",
		"-rule B2/S2:P9":                     "B2/S2:P9,9",
		"-rule B2/S2:P9 -wrap -size 4":       "B2/S2:T4,4",
		"-wrap=false -neighbors square":      "B1/S1:P7,5",
		"-rule R2,C2,S1,B2 -neighbors cross": "R2,C2,S1,B2,N+:T7,5",
		"-edges klein -neighbors hex":        "B1/S1H:K7*,5",
		"-rule Life:K9,8* -size 4":           "B3/S23:K4,4*",
		"-rule Life:C9 -edges wrap":          "B3/S23:T9,9",
		"-rule Life:T0":                      "B3/S23",
	} {
		saved := filepath.Join(t.TempDir(), "out.rle")
		life("", flags+" -steps 0 -save", saved, file).succeeds(t)
		contains(t, contentOf(t, saved), "rule = "+want+"\n")
	}
}

func TestHelpNamesEveryFlag(t *testing.T) {
	help := life("", "-h").succeeds(t)
	defined := regexp.MustCompile(`flags\.(?:value|toggle)\("(\w+)"`).FindAllStringSubmatch(contentOf(t, "main.go"), -1)
	if len(defined) < 20 {
		t.Fatalf("found only %d flags", len(defined))
	}
	for _, flag := range defined {
		contains(t, help, "-"+flag[1]+" ")
	}
	sameText(t, "-version", life("", "glider -version").succeeds(t), "life "+version+"\n")
}

func TestFailedOutputEndsTheRunAndStillSaves(t *testing.T) {
	for failure, want := range map[error]result{
		syscall.EPIPE:           {status: 141},
		errors.New("disk full"): {status: 2, err: "life: disk full\n"},
	} {
		saved := filepath.Join(t.TempDir(), "out.rle")
		var err strings.Builder
		broken := writerFunc(func([]byte) (int, error) { return 0, failure })
		status := run(context.Background(), []string{"block", "-auto", "-until", "never", "-save", saved}, nil, broken, &err)
		if got := (result{status: status, err: err.String()}); got != want {
			t.Errorf("%v: got %+v, want %+v", failure, got, want)
		}
		contains(t, contentOf(t, saved), "2o$")
	}
}

func TestCtrlCEndsABlockedReadOrWriteAndStillSaves(t *testing.T) {
	for _, blocked := range []string{"read", "write"} {
		ctx, cancel := context.WithCancelCause(context.Background())
		stuck := func([]byte) (int, error) {
			cancel(interruption(syscall.SIGINT))
			select {}
		}
		var out io.Writer = writerFunc(stuck)
		if blocked == "read" {
			out = io.Discard
		}
		saved := filepath.Join(t.TempDir(), "out.rle")
		var err bytes.Buffer
		if status := run(ctx, []string{"block", "-save", saved}, readerFunc(stuck), out, &err); status != 130 || err.Len() > 0 {
			t.Errorf("%s: status %d, error %q", blocked, status, err.String())
		}
		contains(t, contentOf(t, saved), "2o$")
	}
}

// hangLimit is how long a test waits for what should happen at once.
const hangLimit = 20 * time.Second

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

func BenchmarkPipedDialogue(b *testing.B) {
	script := "20\n1 3 5 7\n3 5 7\n1\n150\n" + strings.Repeat("\n", 100_000)
	for range b.N {
		run(context.Background(), []string{"-seed", "1", "-until", "never"}, strings.NewReader(script), io.Discard, io.Discard)
	}
}

const sampleScript = "10\n1 2 4\n4 6\n12\n2\n200\n20\n"

// spellings returns text as other systems save it.
func spellings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	var little, big []byte
	for _, unit := range utf16.Encode([]rune(bom + crlf)) {
		little, big = binary.LittleEndian.AppendUint16(little, unit), binary.BigEndian.AppendUint16(big, unit)
	}
	return map[string]string{
		"as it is": text, "CRLF": crlf, "CR": strings.ReplaceAll(text, "\n", "\r"), "BOM": bom + text,
		"UTF-16LE": string(little), "UTF-16BE": string(big),
		"trailing spaces": strings.ReplaceAll(text, "\n", "  \n"),
	}
}

func TestRefusals(t *testing.T) {
	const vast = "999999999999999999999999"
	for _, c := range []struct {
		q       question
		refusal string
		answers []string
	}{
		{askSize, "", []string{"1", "+7", "010", "80x22", "80 X 22", "16384"}},
		{askSize, "not a whole number", []string{"", "ten", "2.5", "1e3", "5x", "x5", "1x2x3", "--5", "1 0", "0xq", vast + "abc"}},
		{askSize, "size must be from 1 to 16384", []string{"0", "-3", "16385", "5x0", "0x10", vast, "-" + vast}},
		{askBirth, "", []string{"0", "NONE", "[none]", "3-3", "23", vast, "1-" + vast}},
		{askBirth, "not a list of counts (such as 2 3, or none)",
			[]string{"", ",", "[]", "two", "2 -1", "5-3", "2-", "1-2-3", "2 - 3", "none 2", "(2 3]", "2.5", vast + "-1" + vast[1:]}},
		{askDistance, "", []string{"1", "500"}},
		{askDistance, "greater than the dimensions of the board", []string{"601", vast}},
		{askDistance, "distance must be at least 1", []string{"0", "-" + vast}},
		{askDistance, "distance must be at most 500", []string{"501", "600"}},
		{askTiles, "", []string{"0", "-0", "1200"}},
		{askTiles, "too many live tiles", []string{"1201", vast}},
		{askTiles, "must not be negative", []string{"-1"}},
	} {
		for _, answer := range c.answers {
			script := strings.Join([]string{"2x600\n", "2\n", "3\n", "1\n"}[:c.q], "") + answer + "\n"
			_, after, _ := strings.Cut(life(script, "").out, c.q.prompt()+answer+"\n")
			got, _, refused := strings.Cut(strings.TrimPrefix(after, "Error: "), ", re-enter: ")
			if refused != (c.refusal != "") || refused && got != c.refusal {
				t.Errorf("%s%q: then %.80q, want the refusal %q", c.q.prompt(), answer, after, c.refusal)
			}
		}
	}
}

func TestAnswersThatTheEdgesRuleOut(t *testing.T) {
	contains(t, life("9\n2\n3\n10\n2\n1\n5\n", "-edges klein").succeeds(t),
		"10\nError: greater than the dimensions of the board, re-enter: 2\nError: distance must be 1 with twisted edges, re-enter: 1\n")
	life("9\n2\n0 3\n1\n5\n", "-edges none").refused(t, "birth on 0")
}

func TestSpellingsOfAList(t *testing.T) {
	after := func(list string) string {
		_, line, _ := strings.Cut(life("9\n"+list+"\n3\n1\n40\n", "-seed 1 -final -steps 3").succeeds(t), "Step")
		return line
	}
	for _, answer := range []string{"2 3 4", "4,2,3", "2-4", "2\t3  4 4", `"2 3 4"`, "'2-3, 4'", "“2 3 4”", "(2 3 4)", "[2, 3, 4]"} {
		if sameText(t, answer, after(answer), after("2 3 4")); after(answer) == after("2 3") {
			t.Errorf("%q is read as 2 3", answer)
		}
	}
}

func TestCountsOutOfReachGetANote(t *testing.T) {
	r := life("9\n23\n3 99999999999999999999\n1\n30\n", "")
	contains(t, r.succeeds(t), "Step 0:")
	contains(t, r.err, "23 is", "99999999999999999999 is", "at most 8 ")
	contains(t, life("", "block -rule B3/S235V").err, "5 is", "at most 4 ")
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	script := "𝟙 é\n" + sampleScript + "\nnext\nq\n"
	want := life(script, "-seed 5").succeeds(t)
	all := spellings(script)
	all["no last newline"] = strings.TrimSpace(script)
	for name, saved := range all {
		sameText(t, name, life(saved, "-seed 5").succeeds(t), want)
		var out strings.Builder
		run(context.Background(), []string{"-seed", "5"}, iotest.OneByteReader(strings.NewReader(saved)), &out, io.Discard)
		sameText(t, name+", a byte at a time", out.String(), want)
	}
}

func TestEachPromptIsShownBeforeItsAnswerIsRead(t *testing.T) {
	for _, end := range []string{"\n", "\r", "\r\n"} {
		var out strings.Builder
		answers := []string{"7", "x", "2 3", "3", "1", "9", "", "q"}
		typist := readerFunc(func(p []byte) (int, error) {
			if !strings.HasSuffix(out.String(), ": ") || len(answers) == 0 {
				t.Errorf("%q: reads after %q", end, out.String())
				return 0, io.EOF
			}
			n := copy(p, answers[0]+end)
			answers = answers[1:]
			return n, nil
		})
		if status := run(context.Background(), nil, typist, &out, io.Discard); status != 0 || len(answers) > 0 {
			t.Errorf("%q: status %d with %q unread", end, status, answers)
		}
	}
}

func TestEndOfInput(t *testing.T) {
	lines := strings.SplitAfter(sampleScript, "\n")
	for n := range 7 {
		r := life(strings.Join(lines[:n], ""), "")
		if r.refused(t, "input ended"); !strings.HasSuffix(r.out, ": \n") {
			t.Errorf("after %d lines: %q", n, r.out)
		}
	}
	for typed, end := range map[string]string{"": "", "Q\n\n": "Q", " quit \n\n": "quit"} {
		if out := life(sampleScript+typed, "").succeeds(t); !strings.HasSuffix(out, pausePrompt+end+"\n") || strings.Contains(out, "Step 1") {
			t.Errorf("after %q: %s", typed, out)
		}
	}
}

func TestEndlessBadAnswersEnd(t *testing.T) {
	life(strings.Repeat("\n", 999)+sampleScript, "").succeeds(t)
	r := life(strings.Repeat("\n", 1000)+sampleScript, "")
	if r.refused(t, "1000"); strings.Count(r.out, "Error") != 999 {
		t.Errorf("%d refusals shown", strings.Count(r.out, "Error"))
	}
}

func TestAnEndlessLineEnds(t *testing.T) {
	var err strings.Builder
	zeros := readerFunc(func(p []byte) (int, error) { clear(p); return len(p), nil })
	result{run(context.Background(), nil, zeros, io.Discard, &err), "", err.String()}.refused(t, "256 MiB")
}

func TestEcho(t *testing.T) {
	contains(t, life(sampleScript, "-echo=false").out, askSize.prompt()+askSurvive.prompt())
	contains(t, life("\x1b[2J\u009b\xff\u202e\n"+sampleScript, "").out, ": \uFFFD[2J\uFFFD\uFFFD\uFFFD\nError")
	for _, size := range []int{maxAnswer + 1, 3 * maxLine} {
		out := life(strings.Repeat("0", size-1)+"7\n"+sampleScript, "").succeeds(t)
		if contains(t, out, "000...\nError: not a whole number, re-enter: 10\n"); len(out) > 1000 {
			t.Errorf("echoed %d bytes", len(out))
		}
	}
	contains(t, life(strings.Repeat("0", maxAnswer-1)+"7\n", "").out, "7\n"+askSurvive.prompt())
}

func TestFlagsAnswerQuestions(t *testing.T) {
	out := life("4\n", "-rule B3/S23:P2").succeeds(t)
	sameText(t, "-rule", out, askTiles.prompt()+"4\nStep 0:\nA A\nA A\n"+pausePrompt+"\n")
	r := life("3\n2 3\n", "-tiles 10")
	r.refused(t, "-tiles 10", "3x3")
	sameText(t, "-tiles", r.out, askSize.prompt()+"3\n")
}

func TestHowARunEnds(t *testing.T) {
	const flat, upright = "...\n***\n...\n", ".*.\n.*.\n.*.\n"
	const steps = "Step 0:\n" + flat + "Step 1:\n" + upright + "Step 2:\n" + flat
	for flags, want := range map[string]string{
		"-auto":                           steps + "Step 2 repeats step 0 (period 2).\nBoard has stabilized, final state:\n" + flat,
		"-auto -steps 2":                  steps,
		"-delay 1ms -steps 2":             steps,
		"-auto -until still -steps 3":     steps + "Step 3:\n" + upright,
		"-steps 1":                        "Step 0:\n" + flat + pausePrompt + "\nStep 1:\n" + upright,
		"-summary":                        "Step 2: population 3, repeats step 0 (period 2)\n",
		"-summary -steps 2":               "Step 2: population 3, repeats step 0 (period 2)\n",
		"-final -until never -steps 1001": "Step 1001: population 3\n" + upright,
		"-summary -until still -steps 9 -rule B/S": "Step 2: population 0, repeats step 1 (period 1)\n",
	} {
		sameText(t, flags, life("\n\n\n", "blinker -size 3 -style dots "+flags).succeeds(t), want)
	}
}

func FuzzAnswers(f *testing.F) {
	for _, seed := range []string{"10", "80 X 22", "[2, 3-5]", "none", "-99999999999999999999", "1-2-3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		exact, isNumber := new(big.Int).SetString(strings.TrimSpace(answer), 10)
		if n, ok := wholeNumber(answer); isNumber != ok || isNumber && exact.BitLen() < 32 && exact.Int64() != int64(n) {
			t.Errorf("%q is read as %d, %v", answer, n, ok)
		}
		for q := range questionCount {
			s := settings{width: 20, height: 30}
			if s.set(q, answer) != nil {
				continue
			}
			again := s
			if err := again.set(q, s.answer(q)); err != nil || again.answer(q) != s.answer(q) {
				t.Errorf("%q is accepted as %q, which gives %v", answer, s.answer(q), err)
			}
		}
	})
}

func FuzzLines(f *testing.F) {
	for _, text := range spellings("10\n\n𝟙\x1b\n") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, slow := cleanText(strings.NewReader(text)), cleanText(iotest.OneByteReader(strings.NewReader(text)))
		for {
			line, err := readLine(whole)
			if other, otherErr := readLine(slow); other != line || otherErr != err || strings.ContainsAny(harmless(line), "\r\n\x1b") {
				t.Fatalf("read %q, %v at once and %q, %v slowly", line, err, other, otherErr)
			}
			if err != nil {
				return
			}
		}
	})
}

func TestStyles(t *testing.T) {
	for s, want := range map[style]string{
		tilesStyle:   "A d B d\nd A B d\nA d d d",
		starsStyle:   "* o \n *o \n*   ",
		dotsStyle:    "*.o.\n.*o.\n*...",
		compactStyle: "▀▄█ \n▀   ",
		bigStyle: strings.Repeat("*** ... ooo ...\n", 3) + "\n" + strings.Repeat("... *** ooo ...\n", 3) +
			strings.Repeat("\n*** ... ... ...", 3),
	} {
		sameText(t, s.String(), strings.Join(newPrinter(s).lines(picture("*.*. .**. *..."), picture("..*. ..*. ....")), "\n"), want)
		want = strings.NewReplacer("B", "A", "o", "*").Replace(want)
		sameText(t, s.String(), life("x = 4, y = 3\nobo$b2o$o!", "- -size 4x3 -steps 0 -style "+s.String()).succeeds(t), "Step 0:\n"+want+"\n")
	}
}

func TestDisplayAtEveryAwkwardWidth(t *testing.T) {
	random := seeded(7)
	for s, marks := range map[style][3]string{tilesStyle: {"A", "d", " "}, starsStyle: {"*", " "}, dotsStyle: {"*", "."}} {
		p := newPrinter(s)
		for _, width := range []int{1, 7, 8, 9, 63, 64, 65, 128, 129, 1000, 2} {
			b := soup(random, width, 70)
			sameText(t, s.String(), strings.Join(p.lines(b, nil), "\n")+"\n", draw(b, marks[0], marks[1], marks[2]))
		}
	}
}

// objectsOn plays b until it repeats, and returns its objects by name or RLE.
func objectsOn(b *board, r rule) string {
	g := newGame(b, nil, r)
	settle(g, maxPeriod, -1)
	var found []string
	names := builtinNames(r)
	for _, o := range splitIntoObjects(g, new(smallObjects)) {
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
	pulsar, block, torus := loaded(t, "", "pulsar -size 13"), picture(stillBlock), ruleOf("Life:T1")
	field := func(part *board, x, y int) *board { return paste(newBoard(30, 30), part, x, y) }
	for _, c := range []struct {
		name  string
		board *board
		rule  rule
		want  string
	}{
		{"two blocks side by side", field(picture("**.** **.**"), 5, 5), conway(), "block block"},
		{"a pulsar beside a block", paste(field(pulsar, 5, 5), block, 20, 4), conway(), "block pulsar"},
		{"a beacon in its other phase", field(picture("**.. *... ...* ..**"), 5, 5), conway(), "beacon"},
		{"a table held up by a block", field(picture("*..* **** .... **.. **.."), 5, 5), conway(), "2b2o$2b2o2$4o$o2bo!"},
		{"over the corner of a torus", paste(field(pulsar, 24, 22), picture("***"), 14, 29), torus, "blinker pulsar"},
		{"a glider on a torus", paste(field(picture(".*. ..* ***"), 0, 0), block, 20, 5), torus, "block"},
		{"propped up by the edge", field(picture("**** *..*"), 5, 0), conway(), ""},
	} {
		if got := objectsOn(c.board, c.rule); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEveryListedObjectRepeatsAloneAndIsListedOnce(t *testing.T) {
	line := regexp.MustCompile(`(?m)^(\d+) (\d+) (\d+) \S+ (\S+)\n((?:    .*\n)+)`)
	for _, text := range []string{"B3/S23:P40,20", "B36/S23:T24", "B2/S013V:P12", "R2,C2,S5-9,B7-8,NM:T20", "R2,C2,S2-3,B3,N+:P16", "R3,C2,S6-11,B8-10,NN:T20"} {
		open := ruleOf(text)
		open.edges = noEdges
		rows := line.FindAllStringSubmatch(life("", "-find 60 -seed 1 -steps 2000 -rule "+text).succeeds(t), -1)
		if len(rows) == 0 {
			t.Errorf("%s: nothing found", text)
		}
		seen := map[string]string{}
		for i, row := range rows {
			number := func(row []string, field int) int { n, _ := strconv.Atoi(row[field]); return n }
			shape := picture(row[5])
			if !loaded(t, row[4], "-").trimmed().equal(shape) || shape.population() != number(row, 3) {
				t.Fatalf("%s: the RLE, cells and drawing disagree in %s", text, row[0])
			}
			if i > 0 && (number(row, 1) > number(rows[i-1], 1) || row[1] == rows[i-1][1] && row[4] <= rows[i-1][4]) {
				t.Errorf("%s: %s is out of order", text, row[4])
			}
			for g, step := shape, 1; step <= number(row, 2); step++ {
				g = plainStep(g, open)
				if g.equal(shape) != (step == number(row, 2)) || g.population() < shape.population() {
					t.Fatalf("%s: at step %d of %s", text, step, row[0])
				}
				for _, form := range orientations(g) {
					if other, ok := seen[form]; ok && other != row[4] {
						t.Fatalf("%s: %s is %s again", text, row[4], other)
					}
					seen[form] = row[4]
				}
			}
		}
	}
}

func orientations(b *board) (forms []string) {
	for turn := range 8 {
		turned := newBoard(1, 1)
		for _, at := range b.liveCells() {
			if turn&4 != 0 {
				at.X, at.Y = at.Y, at.X
			}
			turned.set(at.X*(1-turn&1*2), at.Y*(1-turn&2), true)
		}
		forms = append(forms, pictureOf(turned.trimmed()))
	}
	return forms
}

func TestSearchIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := life("", "-find 100 -seed 9").succeeds(t)
	runtime.GOMAXPROCS(5)
	sameText(t, "five cores", life("", "-find 100 -seed 9").succeeds(t), one)
	contains(t, one, " 1 4 block 2o$2o!\n    **\n    **\n", " 2 3 blinker 3o!\n")
}

func TestSearchesThatFindNothingSaySo(t *testing.T) {
	life("", "-find 5 -rule B03/S23").refused(t, "birth on 0")
	life("", "-find 5 -size 3 -tiles 10").refused(t, "-tiles 10")
	contains(t, life("", "-find 5 -rule Seeds -steps 50").err, "none of the 5 boards settled within 50 steps")
	contains(t, life("", "-find 50 -seed 1 -steps 300").err, "of 50 boards did not settle")
	contains(t, life("", "-find 5 -rule B/S").err, "left nothing")
}

func TestAnInterruptedSearchPrintsWhatItHas(t *testing.T) {
	for wait := 10 * time.Millisecond; ; wait *= 2 {
		ctx, cancel := context.WithTimeoutCause(context.Background(), wait, interruption(syscall.SIGINT))
		var out strings.Builder
		status := run(ctx, []string{"-find", "999999999999", "-size", "12"}, nil, &out, io.Discard)
		if cancel(); status != 130 || wait > time.Minute {
			t.Fatalf("status %d, output %q", status, out.String())
		}
		if strings.Contains(out.String(), "block") {
			return
		}
	}
}

func BenchmarkFind2000(b *testing.B) {
	for range b.N {
		life("", "-find 2000 -seed 1").succeeds(b)
	}
}
