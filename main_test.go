package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the goldens in examples")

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
	unused, _ := filepath.Glob("examples/*.golden")
	for _, line := range strings.Split(contentOf(t, "examples/commands.txt"), "\n") {
		command, golden, ok := strings.Cut(line, " > ")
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

// TestReadme runs each "$ life" line of the README. A line "..." ends what is compared.
func TestReadme(t *testing.T) {
	runs := strings.Split(contentOf(t, "README.md"), "\n$ ")[1:]
	if len(runs) == 0 {
		t.Fatal("the README shows no runs")
	}
	for _, shown := range runs {
		shown, _, _ = strings.Cut(shown+"\n", "```")
		command, want, _ := strings.Cut(shown, "\n")
		command, golden, diffed := strings.Cut(command, " | diff - ")
		got := shell(t, command)
		if diffed {
			sameText(t, command, got, contentOf(t, golden))
			got = ""
		}
		var trimmed strings.Builder
		for _, line := range strings.SplitAfter(got, "\n") {
			if line != "" {
				trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
			}
		}
		got = trimmed.String()
		if start, _, cut := strings.Cut(want, "\n...\n"); cut {
			got, want = got[:min(len(got), len(start))], start
		}
		sameText(t, command, got, want)
	}
}

func TestBadFlags(t *testing.T) {
	for args, words := range map[string]string{
		"-nonsense":                      "-nonsense",
		"-size":                          "needs an argument",
		"-size 0":                        "from 1 to 16384",
		"-size 5x":                       "not a whole number",
		"-tiles -1":                      "-tiles",
		"-size 5 -tiles 26":              "-tiles 26",
		"-size 5 -rule R6,C2,S1,B2":      "distance 6",
		"-seed 18446744073709551616":     "-seed",
		"-seed 0x10":                     "-seed",
		"-steps -1":                      "-steps",
		"-rule B3/Q":                     "B3/Q",
		"-neighbors hex":                 "square, cross, diamond",
		"-until soon":                    "repeat, still, never",
		"-style fancy":                   "compact",
		"-delay 100":                     "100ms",
		"-delay -1s":                     "100ms",
		"-final -until still":            "-steps",
		"glider -tiles 5":                "-tiles is not used",
		"glider -seed 5":                 "-seed is not used",
		"glider block":                   `"block"`,
		"-answers a.txt":                 "-answers is not used",
		"-check":                         "needs a transcript",
		"-check a.txt -find 3":           "-find is not used",
		"-check -replay a.txt":           "-replay is not used",
		"-check a.txt -answers none.txt": "none.txt",
		"-replay a.txt b.txt":            `"b.txt"`,
		"-find 0":                        "-find",
		"-find 3 -auto":                  "-auto is not used",
		"-list glider":                   `"glider"`,
		"-\x1b[2J":                       "-\uFFFD[2J",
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
	} {
		saved := filepath.Join(t.TempDir(), "out.rle")
		life("", flags+" -steps 0 -save", saved, file).succeeds(t)
		contains(t, contentOf(t, saved), "rule = "+want+"\n")
	}
}

func TestHelpNamesEveryFlag(t *testing.T) {
	help := life("", "-h").succeeds(t)
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		if f.Name != "h" && f.Name != "help" {
			contains(t, help, "-"+f.Name+" ")
		}
	})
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

func BenchmarkPipedDialogue(b *testing.B) {
	script := "20\n1 3 5 7\n3 5 7\n1\n150\n" + strings.Repeat("\n", 100_000)
	for range b.N {
		run(context.Background(), []string{"-seed", "1", "-until", "never"}, strings.NewReader(script), io.Discard, io.Discard)
	}
}
