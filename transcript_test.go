package main

// Reading transcripts: the small ones in examples/transcripts, and seeded ones in many layouts.

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const transcriptFolder = "examples/transcripts"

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
	v := checkTranscript("-", strings.NewReader(text), told, 0)
	return v.line + " " + strings.Join(v.detail, " ")
}

func TestTranscriptsGetTheirVerdicts(t *testing.T) {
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
	for _, c := range transcriptCases(t) {
		if c.live == "" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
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
	for name, text := range spellings(rightRun(11, 14, 4).String()) {
		t.Run(name, func(t *testing.T) {
			verdictBegins(t, check(t, text, ""), "ok, 4 steps\n")
		})
	}
}

func TestATranscriptThatIsNotText(t *testing.T) {
	var everyByte []byte
	for c := range 256 {
		everyByte = append(everyByte, byte(c))
	}
	verdictBegins(t, check(t, string(everyByte), ""), "not judged: it is not text\n")
}

func TestATranscriptThatCannotBeReadToItsEnd(t *testing.T) {
	in := io.MultiReader(strings.NewReader(rightRun(11, 14, 4).String()), iotest.ErrReader(errors.New("bad disk")))
	verdictBegins(t, checkTranscript("-", in, hints{}, 0).line, "not judged: bad disk")
}

func TestATranscriptIsReadNoFurtherThanEnough(t *testing.T) {
	s := rightRun(11, 14, 4)
	flip(s.grids[3], 0, 0)
	text := strings.Replace(s.String(), "Step 3:", "All cells have died.", 1)
	v := checkTranscript("-", strings.NewReader(text), hints{enough: 2}, 0)
	sameText(t, "the verdict", v.line, "ok, 2 steps")
}

func TestTheEntersThatATranscriptShowsTaken(t *testing.T) {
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
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			verdictBegins(t, check(t, strings.ReplaceAll(text, pausePrompt, line), ""), "ok, 3 steps\n")
		})
	}
}

func TestLastLinesThatClaimNothing(t *testing.T) {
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
			for _, text := range []string{s.String() + line, s.String() + line + finalState, unnumbered + line + finalState} {
				verdictBegins(t, check(t, text, ""), "wrong at step 3: claims")
			}
		})
	}
}

func TestAPlainClaimCountsWhereverItStands(t *testing.T) {
	lines := []string{
		"The board has stabilized!",
		"No change, so the board is stable.",
		"The board is stable (no change).",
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
	s := rightRun(18, 6, 0)
	text := s.questions() + "Step 0:\n" + inHandoutMarks(s.grids[0]) + "panic: \x1b[31mindex out of range\n"
	v := check(t, text, "")
	verdictBegins(t, v, "not judged: fewer than two boards")
	contains(t, v, `"panic: index out of range"`)
}

func TestATranscriptCutAnywhereIsJudgedAsFarAsItIsWhole(t *testing.T) {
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
	cases := []struct{ name, questions, script string }{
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
	}
	for _, c := range cases {
		start := c.questions + "Step 0:\n<0>Step 1:\n"
		right := sketchCase{sketch: start + "<1>", script: c.script, verdict: "ok, 1 steps\n"}
		slipped := sketchCase{sketch: start + "<1 slip>", script: c.script, verdict: "wrong at step 1, row 6, column 8:"}
		t.Run(c.name, right.run)
		t.Run(c.name+", with a slip", slipped.run)
	}
}

func TestWhereARunEnds(t *testing.T) {
	cases := []sketchCase{
		{
			name:    "a final state, and then another run",
			sketch:  "<0>\n<1>\n<2>Final state:\n<2>\n<0>\n<1>",
			flags:   "-rule Life",
			verdict: `not judged: line 21: after "Final state:" the board is not the next step`,
		},
	}
	for _, c := range cases {
		t.Run(c.name, c.run)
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
