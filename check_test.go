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

// layouts returns the same four steps as many programs would print them.
func layouts(s submission) map[string]string {
	asked, tiles := s.questions(), fmt.Sprint(s.tiles)
	const heading = `Step (\d+):`
	all := map[string]string{}
	for marks, played := range map[string]string{
		"A d": s.steps("A", "d", " "), "Ad": s.steps("A", "d", ""), "1 0": s.steps("1", "0", " "), "10": s.steps("1", "0", ""),
		"* .": s.steps("*", ".", " "), "*.": s.steps("*", ".", ""), "stars": s.steps("*", " ", ""),
		"trimmed stars": replace(s.steps("*", " ", ""), ` +\n`, "\n"),
	} {
		bodies := map[string]string{
			"plain":                 played,
			"capitals":              replace(played, heading, "STEP $1"),
			"ruled":                 replace(played, heading, "==== Generation #$1 ===="),
			"in a sentence":         replace(played, heading, "Here is the board after step $1:"),
			"with a count":          replace(played, heading, "Step $1 (99 alive)"),
			"no numbers":            replace(played, heading, "Next step:"),
			"no headings":           replace(played, heading+"\n", ""),
			"no pauses":             replace(played, "Press.*\n", ""),
			"other pause":           replace(played, "Press.*\n", "Hit RETURN for the next step...\n"),
			"Enter not echoed":      replace(played, "continue: *\n", "continue: "),
			"only 0 numbered":       replace(played, `Step [1-4]:`, "Next step:"),
			"two-line pause":        replace(replace(played, heading, "Next step:"), "Press", "Hit return for more, or q to stop.\nPress"),
			"debugging, no numbers": replace(replace(played, heading, "Next step:"), "Press", "final count: 3\nPress"),
			"other counters":        replace(played, "Press", "iteration 55\nPress"),
			"first unnumbered":      strings.Replace(played, "Step 0:", "Initial board:", 1),
			"lone numbers":          replace(played, "Press.*\n", "0\n1\n${0}0 \n1 \n4\n1 0\n"),
			"debugging":             replace(played, "Press.*\n", "count: 3\n${0}stable: false\nnot stable yet\nchecking if stabilized\nDone.\n"),
			"escape codes":          replace(played, heading, "\x1b[H\x1b[2J\x1b]0;title\a\x1b[1mx\b$0\x1b[0m"),
			"a second run":          played + asked + replace(played, "A", "d"),
			"a crash":               played + "Step 5:\nTraceback (most recent call last):\nIndexError: list index out of range\n",
		}
		if marks != "trimmed stars" {
			bodies["blank lines"] = replace(played, heading, "\n$0\n")
			bodies["ruled lines"] = replace(played, heading, "******************************\n$0")
		}
		for name, body := range bodies {
			all[marks+", "+name] = asked + body
		}
		if !strings.Contains(marks, "stars") {
			all[marks+", indented"] = replace(asked+played, "(?m)^", "    ")
			for _, name := range []string{"plain", "capitals", "no numbers", "no pauses"} {
				all[marks+", one line, "+name] = flatten(asked + bodies[name])
			}
		}
	}
	played := s.steps("A", "d", " ")
	for name, head := range map[string]string{
		"a title":        "************\n* Life 1.0 *\n************\nTeam: 7\nDate: 2026-01-05\nGroup size: 3\nRuns until the board has stabilized.\n\n" + asked,
		"other words":    "How big is the board? 14\nSurvival counts (e.g.: 1 2): 2, 3\nBirth counts? [3]\nRadius: 1\nHow many live cells? " + tiles + "\n",
		"no known word":  "Gruppe: 7\nKantenlänge: 14\nÜberleben: 2 3\nGeburt: 3\nAbstand: 1\nAnzahl: " + tiles + "\n",
		"next line":      strings.ReplaceAll(asked, ": ", ":\n"),
		"no colons":      strings.ReplaceAll(asked, ": ", "\n"),
		"confirmations":  replace(asked, `: (.*)\n`, ": $1\nYou entered: $1\n") + "Seed: 12345\nLive cells: 1\n",
		"birth first":    "Size: 14\nTo be born: 3\nTo survive: 2 3\nDistance: 1\nTiles: " + tiles + "\n",
		"refusals":       strings.Replace(asked, "rule: ", "rule: 7\nERROR: 5 at most; re-enter: 6\nError: too far\nTry again: x\nInvalid.\nDistance for the neighbor rule: ", 1),
		"refused flatly": flatten(strings.Replace(asked, "rule: ", "rule: 7\nERROR: 5 at most; re-enter: x\nError: what?, re-enter: ", 1)) + " ",
	} {
		if all[name] = head + played; name == "refused flatly" {
			all[name] = flatten(all[name])
		}
	}
	all["no line ends at all"] = strings.ReplaceAll(asked+played, "\n", "")
	all["a table of counts"] = asked + strings.ReplaceAll(s.steps("1", "0", " "), pausePrompt, "counts\n"+draw(s.grids[4], "3", "0", " ")+pausePrompt)
	all["a row on the heading's line"] = asked + strings.ReplaceAll(played, ":\n", ": ")
	for name, text := range spellings(asked + played) {
		all[name] = text
	}
	return all
}

func TestEveryLayoutGetsTheSameVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("there are many layouts")
	}
	s := submit(seeded(11), 14, 4, conway(), under(conway()))
	for name, text := range layouts(s) {
		if v := check(t, text, ""); !strings.HasPrefix(v, "ok, 4 steps\n") {
			t.Errorf("%s: %s", name, v)
		}
	}
	flip(s.grids[4], 13, 13)
	for name, text := range layouts(s) {
		if v := check(t, text, ""); !strings.HasPrefix(v, "wrong at step 4, row 14, column 14: ") {
			t.Errorf("%s, with a slip: %s", name, v)
		}
	}
}

// A habit is a way to print a board, drawn from those that real programs have.
func randomHabit(random *rand.Rand, width, height int) (show func(step int, b *board) string, flags string) {
	m := pick(random, [2]string{"A", "d"}, [2]string{"1", "0"}, [2]string{"*", " "}, [2]string{"*", "\x00"}, [2]string{"#", "."}, [2]string{"X", "-"},
		[2]string{"@", "_"}, [2]string{"■", "□"}, [2]string{"o", " "}, [2]string{"0", " "}, [2]string{"🌱", " "}, [2]string{"⬛\uFE0F", "⬜\uFE0F"}, [2]string{"O", "X"})
	if m[1] == "X" {
		flags = "-marks OX"
	}
	gap, end := pick(random, "", "", " ", " ", "  ", ",", ", ", "\t", "|"), ""
	if strings.Trim(gap, " ") == "" {
		end = pick(random, "", gap)
	}
	heading := pick(random, "", "Step %d:\n", "%d\n", "\n=== GENERATION %d ===\n", "Day %d\n", "Next:\n", "Gen. %d, and counting\n", "\x1b[H\x1b[2J")
	footer := pick(random, "\n", pausePrompt+"\n", pausePrompt, "More? y/n\n", "stabilized=False\n", strings.Repeat("=", 3*width+2)+"\n")
	if heading == "" && footer != "\n" {
		footer += pick(random, "", "That was generation %d.\n")
	}
	shape := random.IntN(8)
	return func(step int, b *board) string {
		rows := strings.ReplaceAll(draw(b, m[0], m[1], gap), "\n", end+"\n")
		switch plain := strings.Trim(gap, " ") == ""; {
		case shape == 0 || gap == "|":
			rows = framed(rows, "|", "+", "-")
		case shape == 1 && plain:
			rows = framed(rows, "&", "&", "&")
		case shape == 2:
			rows = "\n" + strings.ReplaceAll(rows, "\n", "\n\n")
		case shape == 3:
			rows = "\n" + replace(rows, `(?m)^.+$`, "[$0]")
		case !plain:
			rows = "\n" + rows
		}
		return strings.ReplaceAll(heading+rows+footer, "%d", fmt.Sprint(step))
	}, flags + pick(random, "", fmt.Sprintf(" -size %dx%d", width, height))
}

func TestAnyMarksSpacingFrameAndHeading(t *testing.T) {
	t.Parallel()
	random := seeded(40)
	for range fewerIfShort(400, 5) {
		width, height, steps := 8+random.IntN(13), 8+random.IntN(13), 3+random.IntN(10)
		show, flags := randomHabit(random, width, height)
		for _, slip := range []int{0, 1 + random.IntN(3)} {
			b, x, y := randomBoard(width, height, width*height*2/5, random), random.IntN(width), random.IntN(height)
			text, want := pick(random, "", "My Life program\n"), fmt.Sprintf("ok, %d steps\n", steps)
			for step := range steps + 1 {
				if step == slip && step > 0 {
					flip(b, x, y)
					want = fmt.Sprintf("wrong at step %d, row %d, column %d:", step, y+1, x+1)
				}
				text, b = text+show(step, b), plainStep(b, conway())
			}
			if v := check(t, text, "-rule Life "+flags); !strings.HasPrefix(v, want) {
				t.Errorf("%q gives %.150s, want %s, for\n%.700q", flags, v, want, text)
			}
		}
	}
}

func TestHabitsOfRealPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("there are many layouts")
	}
	t.Parallel()
	const size = " -size 14"
	stars := func(b *board) string { return draw(b, "*", " ", "") }
	numbered := func(rows string) (text string) {
		for y, row := range strings.SplitAfter(strings.TrimSuffix(rows, "\n"), "\n") {
			text += fmt.Sprintf("%2d %s", y+1, row)
		}
		return text + "\n"
	}
	for name, c := range map[string]struct {
		show  func(b *board) string
		flags string
	}{
		"a prompt before the first row": {func(b *board) string { return stars(b) + "Return for more: " }, ""},
		"a prompt without words":        {func(b *board) string { return replace(draw(b, "1", "0", ", "), "(?m)^.+$", "[$0]") + "> " }, ""},
		"a prompt before wide gaps":     {func(b *board) string { return draw(b, "1", "0", "  ") + "More: " }, size},
		"a prompt of dots":              {func(b *board) string { return draw(b, "*", ".", "") + "Return for more..." }, ""},
		"a prompt after the last row":   {func(b *board) string { return strings.TrimSuffix(draw(b, "#", ".", ""), "\n") + "Press enter\n" }, ""},
		"only cleared screens":          {func(b *board) string { return "\x1b[2J\x1b[H" + strings.TrimSuffix(stars(b), "\n") }, ""},
		"cleared within a row":          {func(b *board) string { return stars(b)[:20] + "\x1b[H\x1b[2J" + stars(b)[20:] + "\n" }, ""},
		"colors":                        {func(b *board) string { return draw(b, "\x1b[32mo\x1b[0m", ".", " ") + "\n" }, ""},
		"an emoji and two blanks":       {func(b *board) string { return draw(b, "🐋", "  ", "") + "\n" }, ""},
		"each mark twice":               {func(b *board) string { return draw(b, "██", "  ", "") + "\n" }, ""},
		"an old code page":              {func(b *board) string { return draw(b, "\xdb", "_", "") + "\n" }, ""},
		"a frame of the live mark":      {func(b *board) string { return framed(draw(b, "#", " ", ""), "#", "#", "#") + "\n" }, ""},
		"the same, with its size":       {func(b *board) string { return framed(draw(b, "#", " ", ""), "#", "#", "#") + "\n" }, size},
		"a border of dead cells":        {func(b *board) string { return framed(draw(b, "X", "-", ""), "-", "-", "-") + "\n" }, size},
		"indented blanks":               {func(b *board) string { return replace(stars(b), "(?m)^.", "   $0") + "\n" }, size},
		"row numbers":                   {func(b *board) string { return "   12345678901234\n" + numbered(draw(b, "*", "-", "")) }, ""},
		"NumPy":                         {func(b *board) string { return "[" + replace(draw(b, "1.", "0.", " "), "(?m)^.+$", "[$0]") + "\n" }, ""},
		"a list of lists": {func(b *board) string {
			return "[[" + strings.ReplaceAll(strings.TrimSpace(draw(b, "1", "0", ", ")), "\n", "], [") + "]]\n"
		}, ""},
		"back to back":                   {func(b *board) string { return draw(b, "*", ".", "") }, size},
		"no line breaks":                 {func(b *board) string { return strings.ReplaceAll(stars(b), "\n", "") }, size},
		"the same, in dots among blanks": {func(b *board) string { return strings.ReplaceAll(draw(b, ".", " ", ""), "\n", "") }, size},
		"the same, spaced":               {func(b *board) string { return strings.ReplaceAll(draw(b, "o ", "  ", ""), "\n", "") }, size},
		"a board to a line": {func(b *board) string {
			return "\n" + strings.ReplaceAll(draw(b, "X", " ", ""), "\n", "") + "Return for more:\n"
		}, size},
	} {
		for _, want := range []string{"ok, 4 steps\n", "wrong at step 4, row 3, column 14: "} {
			s, text := submit(seeded(11), 14, 4, conway(), under(conway())), ""
			if want[0] == 'w' {
				flip(s.grids[4], 13, 2)
			}
			for _, b := range s.grids {
				text += c.show(b)
			}
			if v := check(t, text, "-rule Life"+c.flags); !strings.HasPrefix(v, want) {
				t.Errorf("%s: %s, want %s", name, v, want)
			}
			// Without the size that it needs, a right run is never called wrong.
			if v := check(t, text, "-rule Life"); want[0] == 'o' && !strings.HasPrefix(v, want) && !regexp.MustCompile("^not judged.*-size").MatchString(v) {
				t.Errorf("%s, without flags: %s", name, v)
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

func TestDoubtIsNeverAVerdict(t *testing.T) {
	right, slipped := submit(seeded(11), 14, 4, conway(), under(conway())), submit(seeded(11), 14, 4, conway(), under(conway()))
	flip(slipped.grids[2], 4, 4)
	random, ages, boxes := seeded(12), "", ""
	for step := range 14 {
		ages += fmt.Sprintln(step) + regexp.MustCompile(`\*`).ReplaceAllStringFunc(draw(right.grids[0], "*", ".", ""), func(string) string { return pick(random, "1", "2", "3") })
	}
	for b, step := picture(glider), 0; step < 8; b, step = plainStep(b, ruleOf("Life:P0")), step+1 {
		boxes += draw(b.trimmed(), "*", ".", "") + "\n"
	}
	for name, c := range map[string][3]string{
		"O and X":                  {right.steps("O", "X", ""), "", "^ok, 4 steps"},
		"X and O":                  {right.steps("X", "O", ""), "", "^ok, 4 steps"},
		"light squares are alive":  {right.steps("⬜", "⬛", ""), "", "^ok, 4 steps"},
		"a slip in O and X":        {slipped.steps("O", "X", ""), "", "^not judged.*-marks"},
		"a slip in light squares":  {slipped.steps("⬜", "⬛", ""), "", "^not judged.*-marks"},
		"the same, named":          {slipped.steps("⬜", "⬛", ""), "-marks ⬜⬛", "^wrong at step 2, row 5, column 5"},
		"blanks are alive, named":  {slipped.steps(" ", "#", ""), "-marks", "^wrong at step 2, row 5, column 5"},
		"d is never alive":         {right.steps("d", "A", " "), "", "^wrong at step 1"},
		"ages":                     {ages, "", "^not judged"},
		"two boards, then ages":    {draw(right.grids[0], "*", ".", "") + "\n" + draw(right.grids[1], "*", ".", "") + "\n" + ages, "", "^not judged"},
		"only colors":              {right.steps("\x1b[7m \x1b[m", " ", ""), "", "^not judged.*colors"},
		"a box that follows cells": {boxes, "", "^not judged.*-size"},
		"every other step":         {strings.NewReplacer("Step 1", "Step 2", "Step 2", "Step 4").Replace(right.steps("A", "d", " ")), "", "^not judged"},
		"another size":             {right.steps("A", "d", " "), "-size 12", "^not judged.*14x14.*-size"},
	} {
		var more []string
		if c[1] == "-marks" {
			more = []string{" #"}
		}
		if v := check(t, c[0], "-rule Life "+c[1], more...); !regexp.MustCompile(c[2]).MatchString(v) {
			t.Errorf("%s: %s", name, v)
		}
	}
}

func TestOtherDialogues(t *testing.T) {
	s := submit(seeded(11), 14, 4, conway(), under(conway()))
	asked, played, start := s.questions(), s.steps("A", "d", " "), draw(s.grids[0], "A", "d", " ")
	unnumbered, empty, one := replace(played, `Step \d:`, "Next:"), draw(newBoard(14, 14), "A", "d", " "), newBoard(14, 14)
	one.set(3, 3, true)
	for name, c := range map[string][3]string{
		"prompts that end in >":       {strings.ReplaceAll(asked, ": ", " > ") + played, "", "ok, 4 steps"},
		"the start twice":             {asked + "Initial board:\n" + start + played, "", "ok, 4 steps"},
		"the same, without numbers":   {asked + "Initial board:\n" + start + unnumbered, "", "ok, 4 steps"},
		"step 1 is step 0 again":      {asked + "Step 0:\n" + start + replace(played, `Step 0`, "Step 1")[:len(start)+8], "", "wrong at step 1"},
		"an empty board first":        {empty + "Cells?\n" + unnumbered, "-rule Life", "ok, 4 steps"},
		"a board that is being drawn": {empty + "Next:\n" + draw(one, "A", "d", " ") + "Next:\n" + empty, "-rule Life", "ok, 1 steps"},
		"a menu, and cells added":     {"Cells to add: " + empty + "Cells to add: " + draw(one, "A", "d", " ") + "Next:\n" + empty, "-rule Life", "ok, 1 steps"},
		"boards before the numbers":   {start + "Y?\n" + empty + "Y?\n" + played, "-rule Life", "ok, 4 steps"},
		"the last step twice":         {asked + played + "Step 4:\n" + draw(s.grids[4], "A", "d", " "), "", "ok, 4 steps"},
		"the same, renumbered":        {asked + played + "Step 5:\nGame over\n" + draw(s.grids[4], "A", "d", " "), "", "ok, 4 steps"},
		"the same, with a claim":      {asked + played + "Step 5:\nIt has stabilized\n" + draw(s.grids[4], "A", "d", " "), "", "wrong at step 5"},
		"numbers below, from step 1":  {start + "\n" + replace(played[strings.Index(played, "Step 1"):], `(?s)Step (\d):\n(.*?)Press.*?\n`, "${2}Iteration $1\n"), "-rule Life", "ok, 4 steps"},
		"the end again, in new words": {asked + unnumbered + "Done.\nNext:\n" + draw(s.grids[4], "A", "d", " "), "", "ok, 4 steps"},
		"questions of its own":        {"Percent of cells alive: 35\nGrid size: 196\n" + played, "-rule Life", "ok, 4 steps"},
		"numbers from 1, below":       {replace(played, `(?s)Step (\d):\n(.*?)Press.*?\n`, "${2}Day 1$1\n"), "-rule Life", "ok, 4 steps"},
	} {
		if v := check(t, c[0], c[1]); !strings.HasPrefix(v, c[2]) {
			t.Errorf("%s: %s", name, v)
		}
	}
	for script, want := range map[string]string{"14\n3,2\n3\n99\n1\n68\n\n": "ok", "\n\n\n": "ok", "9\n2 3\n3\n1\n68\n": `wrong at step 0: it echoes the answer "14"`} {
		contains(t, check(t, asked+played, "-answers", tempFile(t, "script.txt", script)), want)
	}
	contains(t, life(asked+played, "-check -").succeeds(t), "-: ok, 4 steps")
	sameText(t, "-replay -", life(asked+played, "-replay -").succeeds(t), asked+played)
	contains(t, life("", "-check examples/?ight.t*").succeeds(t), "right.txt: ok")
}

func TestAClaimIsKnownByItsWordsAndItsPlace(t *testing.T) {
	s := submit(seeded(17), 14, 3, conway(), under(conway()))
	last := draw(s.grids[3], "A", "d", " ")
	for _, line := range []string{
		"stabilized=False changed=4", "Stabilized: No (4 cells changed)", "Board hasn’t stabilized yet", "Looking for a stable state...",
		"Press enter to continue (stops at a stable state):", "The board has yet to reach equilibrium.", "Stable? Let us see", "Unchanged: 150", "No change in row 3",
	} {
		if v := check(t, strings.ReplaceAll(s.String(), pausePrompt, line), ""); !strings.HasPrefix(v, "ok, 3 steps") {
			t.Errorf("%q between the steps: %s", line, v)
		}
	}
	for _, line := range []string{
		"No changes! Board has stabilized, final state:", "No change - board has stabilized", "No change detected. Final state:",
		"Nothing changes any more:", "Steady state", "The board didn't change.", "stabilized=True",
	} {
		for _, text := range []string{s.String() + line + "\n" + last, s.String() + line, replace(s.String(), `Step \d`, "Next") + line + "\n" + last} {
			if v := check(t, text, ""); !strings.HasPrefix(v, "wrong at step 3: claims") {
				t.Errorf("%q at the end: %s", line, v)
			}
		}
	}
	for _, line := range []string{"Gave up without stabilizing.", "Stable cells: 12", "Done (stable or out of steps)"} {
		contains(t, check(t, s.String()+line+"\n", ""), "ok, 3 steps")
	}
	contains(t, check(t, strings.ReplaceAll(s.String(), pausePrompt, "The board has stabilized!"), ""), "wrong at step 0")
}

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
		contains(t, v, "  not tested: the number of tiles; -neighbors cross; -wrap; updates in place\n")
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

func TestTheCauseWithFewestDeparturesIsNamed(t *testing.T) {
	// These stripes hold still if a cell counts itself, and also with a cross on a torus.
	const stripes = "*.*.* *.*.* *.*.* *.*.*"
	text := drawnRun(stripes, stripes).String()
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
			want: "not judged: line 23:",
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
