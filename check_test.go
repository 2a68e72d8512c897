package main

// Judging other programs: by their transcripts, and by running them.

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A submission is a run as a student's program might compute it.
type submission struct {
	settings
	grids []*board
}

func submit(random *rand.Rand, side, steps int, r rule, step func(*board) *board) submission {
	s := submission{settings: settings{width: side, height: side, rule: r, tiles: side * side * 35 / 100}}
	s.grids = []*board{randomBoard(side, side, s.tiles, random)}
	for i := range steps {
		s.grids = append(s.grids, step(s.grids[i]))
	}
	return s
}

func under(r rule) func(*board) *board { return func(b *board) *board { return plainStep(b, r) } }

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

func (s submission) questions() (text string) {
	for q := range questionCount {
		text += q.prompt() + s.answer(q) + "\n"
	}
	return text
}

func (s submission) steps(live, dead, gap string) (text string) {
	for n, g := range s.grids {
		text += fmt.Sprintf("Step %d:\n%s%s\n", n, draw(g, live, dead, gap), pausePrompt)
	}
	return text
}

func (s submission) String() string { return s.questions() + s.steps("A", "d", " ") }

// check returns the verdict on text, without the file's name.
func check(t *testing.T, text, flags string, more ...string) string {
	t.Helper()
	path := tempFile(t, "t.txt", text)
	r := life("", "-check "+flags, append(more, path)...)
	verdict := strings.TrimPrefix(r.out, path+": ")
	want := slices.IndexFunc([]string{"ok, ", "wrong at ", "not judged: "}, func(s string) bool { return strings.HasPrefix(verdict, s) })
	if r.status != want || (r.err != "") != (want == 2) {
		t.Errorf("status %d with %q and error %q", r.status, verdict, r.err)
	}
	return verdict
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
	for range 400 {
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
	for name, show := range map[string]func(*board) string{
		"lists":          func(b *board) string { return replace(draw(b, "1", "0", ", "), "(?m)^.+$", "[$0]") + "\n" },
		"# and dots":     func(b *board) string { return draw(b, "#", ".", "  ") + "\n" },
		"the textbook's": func(b *board) string { return draw(b, "*", " ", "") + "Return for more: " },
	} {
		text := ""
		for b, step := paste(newBoard(80, 22), picture(glider), 38, 9), 0; step < 13; b, step = plainStep(b, conway()), step+1 {
			text += show(b)
		}
		if v := check(t, text, "-rule Life"); !strings.HasPrefix(v, "ok, 12 steps") {
			t.Errorf("%s: %s", name, v)
		}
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

func TestWhatAVerdictOwnsUpTo(t *testing.T) {
	crashed := submit(seeded(17), 14, 1, conway(), under(conway())).String() + "Traceback (most recent call last):\nIndexError: list index\n"
	contains(t, check(t, crashed, ""), "ok, 1 steps", "IndexError")
	contains(t, check(t, crashed, "-steps 2"), "wrong at step 1")
	if v := check(t, crashed, "-steps 1"); !strings.HasPrefix(v, "ok") || strings.Contains(v, "not tested") {
		t.Error(v)
	}
	contains(t, check(t, life("\n", "block -steps 1").out, "-rule Life -steps 5"), "ok, 1 steps", "not tested: the number of tiles; -neighbors cross; -wrap; updates in place\n")
	lonely := submit(seeded(3), 14, 8, conway(), under(ruleOf("B3/S023")))
	contains(t, check(t, lonely.questions()+lonely.steps("X", "-", " "), ""), "matches: survive 0 2 3, birth 3\n", "[X]")
}

func TestOurOwnRunsPassAndReplayExactly(t *testing.T) {
	random := seeded(12)
	for range 200 {
		s := settings{width: pick(random, 1, 2, 3, 5, 20, 65), height: pick(random, 1, 2, 3, 7)}
		s.rule = randomRule(random, min(pick(random, 1, 1, 2, 3), max(s.width, s.height)), deadEdges, torus)
		s.tiles = random.IntN(s.width*s.height + 1)
		flags := fmt.Sprintf("-neighbors %v -edges %v", s.rule.shape, s.rule.edges)
		var script string
		for q := range questionCount {
			script += pick(random, "", "", "\n", "what: is this?\n", "error\n-1\n") + s.answer(q) + "\n"
		}
		script += strings.Repeat(pick(random, "\n", "\n", "next\n", "a: 1\n"), 1+random.IntN(12)) + pick(random, "", "q\n")
		text := life(script, flags+" -seed", fmt.Sprint(random.Uint64())).succeeds(t)
		if v := check(t, text, flags); !strings.HasPrefix(v, fmt.Sprintf("ok, %d steps\n", strings.Count(text, ":\n")-1-strings.Count(text, "final"))) {
			t.Fatalf("%s\n%s", v, text)
		}
		sameText(t, text, life("", "-replay "+flags, tempFile(t, "t.txt", text)).succeeds(t), text)
	}
}

// On a tiny board, a row such as A d A could pass for a d in a frame.
func TestTinyBoardsInEveryStyle(t *testing.T) {
	for seed := range 300 {
		flags := fmt.Sprintf("-seed %d -steps 2 -until never -style %s", seed, style(seed%3))
		text := life(fmt.Sprintf("3x%d\n1\n1 2\n1\n%d\n\n\n", 1+seed%2, seed%4), flags).succeeds(t)
		if v := life(text, "-check - -neighbors square").out; !strings.HasPrefix(v, "-: ok, 2 steps") {
			t.Fatalf("%s%s", v, text)
		}
	}
}

func TestRunsWithFewerQuestions(t *testing.T) {
	for _, c := range []struct{ run, script, flags string }{
		{"glider", "\n\nq\n", "-rule Life"},
		{"diehard", strings.Repeat("\n", 200), "-rule Life"},
		{"-seed 1 -size 9", "2 3\n3\n1\n30\n\n\n", ""},
		{"-seed 1 -rule Life", "9x4\n20\n\n\n", "-rule Life"},
		{"-seed 1 -size 9 -rule Life -tiles 30", "\n\n", "-size 9 -rule Life -tiles 30"},
	} {
		text := life(c.script, c.run).succeeds(t)
		for _, spelled := range spellings(text) {
			contains(t, check(t, spelled, c.flags), "ok, ")
			sameText(t, c.run, life("", "-replay "+c.flags, tempFile(t, "t.txt", spelled)).succeeds(t), text)
		}
	}
	contains(t, check(t, life("\n\n", "glider").out, ""), "not judged", "-rule")
}

func TestAnyFlippedCellIsLocated(t *testing.T) {
	random := seeded(13)
	for range 100 {
		r := randomRule(random, pick(random, 1, 2), deadEdges, torus)
		when, x, y, step := 1+random.IntN(4), random.IntN(9), random.IntN(9), 0
		s := submit(random, 9, 4, r, func(g *board) *board {
			if g, step = plainStep(g, r), step+1; step == when {
				flip(g, x, y)
			}
			return g
		})
		contains(t, check(t, s.String(), fmt.Sprintf("-neighbors %v -edges %v", r.shape, r.edges)),
			fmt.Sprintf("wrong at step %d, row %d, column %d:", when, y+1, x+1), "1 of 324 cells wrong",
			fmt.Sprintf("has %d live neighbor", r.neighbors(s.grids[when-1], x, y)))
	}
}

func TestTheCauseIsNamed(t *testing.T) {
	const wide = "R2,C2,S2-4,B3"
	for want, c := range map[string]struct {
		asked string
		step  func(*board) *board
	}{
		"-wrap":                              {"Life", under(ruleOf("Life:T1"))},
		"-neighbors cross -wrap":             {wide, under(ruleOf(wide + ",N+:T1"))},
		"-neighbors diamond":                 {wide, under(ruleOf(wide + ",NN"))},
		"updates in place":                   {"Life", inPlaceUnder(conway())},
		"counts itself":                      {"Life", under(ruleOf("B3/S12"))},
		"lists swapped":                      {"Life", under(ruleOf("B23/S3"))},
		"-neighbors cross, updates in place": {wide, inPlaceUnder(ruleOf(wide + ",N+"))},
		"-wrap, updates in place, births use the survive list": {"Life", inPlaceUnder(ruleOf("B23/S23:T1"))},
	} {
		v := check(t, submit(seeded(14), 14, 5, ruleOf(c.asked), c.step).String(), "")
		if contains(t, v, want+"\n"); !regexp.MustCompile(`matches: (-neighbors square,? )?` + want + "\n").MatchString(v) {
			t.Errorf("want matches: %s in %s", want, v)
		}
		if !strings.Contains(want, "cross") && strings.Contains(v, "cross") {
			t.Errorf("the verdict reads as if the program used cross: %s", v)
		}
	}
	s := submit(seeded(14), 14, 5, conway(), under(ruleOf("Life:T1")))
	flip(s.grids[5], 7, 7)
	contains(t, check(t, s.String(), ""), "closest: -wrap (1 of 980 cells wrong)")
	contains(t, check(t, submit(seeded(14), 14, 5, conway(), under(conway())).String(), "-wrap"), "matches: -wrap=false\n")
	noise := seeded(15)
	contains(t, check(t, submit(noise, 14, 5, conway(), func(*board) *board { return soup(noise, 14, 14) }).String(), ""), "no simple explanation")
}

// The checker counts with running sums, which must agree with the plain step on one board.
func TestUpdatingInPlaceIsRecognizedInEveryWorld(t *testing.T) {
	random := seeded(24)
	for range 60 {
		r := randomRule(random, pick(random, 1, 2, 5), deadEdges, torus)
		if r.distance == 1 {
			r.edges = pick(random, r.edges, klein)
		}
		s := submit(random, pick(random, 6, 9), 3, r, inPlaceUnder(r))
		v := check(t, s.String(), fmt.Sprintf("-neighbors %v -edges %v", r.shape, r.edges))
		if !strings.HasPrefix(v, "ok") && !strings.Contains(v, "matches: ") || strings.HasPrefix(v, "ok") && !strings.Contains(v, "updates in place") {
			t.Errorf("%v, -edges %v: %s", r, r.edges, v)
		}
	}
}

func TestEitherNeighborhoodIsAccepted(t *testing.T) {
	handout := rule{survive: counts{{1, 2}}, birth: counts{{2, 2}}, distance: 2, shape: cross}
	text := submit(seeded(16), 14, 3, handout, under(handout)).String()
	contains(t, check(t, text, ""), "ok, 3 steps (-neighbors cross)\n")
	contains(t, check(t, text, "-neighbors square"), "wrong at step 1", "matches: -neighbors cross\n")
	sameText(t, "-replay", life("", "-replay", tempFile(t, "t.txt", text)).succeeds(t), text)
}

func TestClaims(t *testing.T) {
	const flat, upright, corner, block = "... *** ...", ".*. .*. .*.", "**. *.. ...", "**. **. ..."
	const stable = "Board has stabilized, final state:\n"
	drawn := func(rows string) string { return draw(picture(rows), "A", "d", " ") }
	run := func(tiles int, boards ...string) string {
		s := submission{settings: settings{width: 3, height: 3, rule: conway(), tiles: tiles}}
		for _, rows := range boards {
			s.grids = append(s.grids, picture(rows))
		}
		return s.String()
	}
	moving := submit(seeded(17), 14, 3, conway(), under(conway()))
	last, next := draw(moving.grids[3], "A", "d", " "), draw(plainStep(moving.grids[3], conway()), "A", "d", " ")
	for _, c := range [][2]string{
		{run(3, corner, block, block) + stable + drawn(block), "ok, 2 steps\n  The run stabilized."},
		{run(3, corner, block) + stable + drawn(block), "ok, 1 steps"},
		{run(3, corner) + stable + drawn(block), "ok, 0 steps"},
		{run(3, corner, block) + "The board is stable.\n", "ok, 1 steps\n  The run stabilized."},
		{run(3, flat, upright, flat, upright, flat), "ok, 4 steps"},
		{run(3, flat, upright, flat) + "Step 2 repeats step 0 (period 2).\n" + stable + drawn(flat), "ok, 2 steps"},
		{run(3, flat, upright, flat) + "Step 2 repeats step 1 (period 1).\n" + stable + drawn(flat), "wrong at step 2: claims to have stabilized"},
		{run(3, corner, block, block) + stable + drawn(corner), "wrong at step 2, row 2, column 2: claims to have stabilized"},
		{run(3, corner, block, block) + stable + "A A d\nA\nd d d\n", "not judged: line 23"},
		{run(4, corner, block), "wrong at step 0: 3 live tiles, but 4"},
		{moving.String() + stable + last, "wrong at step 3: claims to have stabilized"},
		{moving.String() + stable + next, "wrong at step 3: claims to have stabilized"},
		{flatten(moving.String() + stable + last), "wrong at step 3: claims to have stabilized"},
		{moving.String() + "No more changes!\n", "wrong at step 3: claims to have stabilized"},
		{moving.String() + "Goodbye. Final board:\n" + last, "ok, 3 steps\n  The run was cut off"},
	} {
		if v := check(t, c[0], ""); !strings.HasPrefix(v, c[1]) {
			t.Errorf("got %swant %s, for\n%s", v, c[1], c[0])
		}
	}
}

func TestDamagedBoardsAreNeverSkipped(t *testing.T) {
	s := submit(seeded(18), 6, 4, conway(), under(conway()))
	for _, played := range []string{s.steps("A", "d", " "), s.steps("1", "0", " "), s.steps("*", ".", ""), s.steps("*", " ", "")} {
		for _, body := range []string{played, replace(played, `Step \d+:`, "Next step:"), strings.Replace(played, "Step 0", "Start", 1)} {
			lines := strings.SplitAfter(s.questions()+body, "\n")
			for step := range 5 {
				top := 6 + 8*step
				damaged := map[string][]string{"no board": slices.Delete(slices.Clone(lines), top, top+6)}
				if step == 0 { // which some programs never show
					clear(damaged)
				}
				for _, i := range []int{top, top + 3, top + 5} {
					damaged[fmt.Sprint("a missing row ", i)] = slices.Delete(slices.Clone(lines), i, i+1)
					damaged[fmt.Sprint("an extra row ", i)] = slices.Insert(slices.Clone(lines), i, lines[i])
					damaged[fmt.Sprint("a short row ", i)] = slices.Replace(slices.Clone(lines), i, i+1, lines[i][2:])
					damaged[fmt.Sprint("a stray mark ", i)] = slices.Replace(slices.Clone(lines), i, i+1, "?"+lines[i][1:])
				}
				for name, lines := range damaged {
					if text := strings.Join(lines, ""); !strings.HasPrefix(check(t, text, ""), "not judged: line ") {
						t.Fatalf("%s in step %d: %s%s", name, step, check(t, text, ""), text)
					}
				}
			}
		}
	}
	for _, number := range []string{"0", "1", "3"} {
		contains(t, check(t, strings.Replace(s.String(), "Step 2", "Step "+number, 1), ""), "not judged: line 22", "step 2 should")
	}
	contains(t, check(t, s.questions()+"Step 0:\n"+draw(s.grids[0], "A", "d", " ")+"panic: \x1b[31mindex out of range\n", ""),
		"not judged: fewer than two boards", `"panic: index out of range"`)
}

func TestATranscriptCutAnywhereIsJudgedAsFarAsItIsWhole(t *testing.T) {
	s := submit(seeded(19), 6, 3, conway(), under(conway()))
	for _, text := range []string{s.String(), s.questions() + s.steps("1", "0", " "), s.questions() + s.steps("*", " ", ""), flatten(s.String())} {
		for end := strings.Index(text, "Step 2"); end < len(text); end++ {
			whole := strings.Count(text[:min(len(text), end+len("\nPress"))], "Press")
			if v := check(t, text[:end], ""); !strings.HasPrefix(v, fmt.Sprintf("ok, %d steps\n", whole-1)) {
				t.Fatalf("%s%s", v, text[:end])
			}
		}
	}
}

func TestAnswersFromAScript(t *testing.T) {
	script := sampleScript + "\n\n\n"
	quiet, answers := life(script, "-echo=false -seed 3").succeeds(t), tempFile(t, "script.txt", script)
	contains(t, check(t, quiet, ""), "not judged", "-answers")
	contains(t, check(t, quiet, "-size 10 -rule R2,C2,S1,2,4,B4,6 -tiles 20"), "ok, 3 steps")
	contains(t, check(t, quiet, "-answers", tempFile(t, "short.txt", "10\n2\n")), "not judged", "ends before")
	sameText(t, "-replay", life("", "-replay -answers", answers, tempFile(t, "t.txt", quiet)).succeeds(t), life(script, "-seed 3").out)

	s := submit(seeded(20), 14, 3, conway(), under(conway()))
	answers = tempFile(t, "script.txt", fmt.Sprintf("25\n30\n14\n2 3\n3\n9\n1\n%d\n", s.tiles))
	for _, head := range []string{
		"Size: ERROR: 20 at most; re-enter: ERROR: 20 at most; re-enter: Survive: Birth: Distance: Error, re-enter: Tiles: ",
		"Life: a game\nSize (max: 20):\nError: too big\nError: too big\nStay alive:\nBecome alive:\nDistance:\nError: too far\nTiles:\n",
		"Size? Error!\nSize? Error!\nSize? Survive? Birth? Distance? Error!\nDistance? Tiles? ",
		"Enter the size\nPlease re-enter the size\nPlease re-enter the size\nStay alive\nBecome alive\nDistance\nRe-enter\nTiles\n",
		"N: Error: bad size.\nRe-enter: Error: bad size.\nRe-enter: S: B: D: error, try again: T: ",
		"Size: Error: too big. Enter a smaller size: Error: too big. Enter a smaller size: Survive: Birth: Distance: Error: too far. Again: Tiles: ",
	} {
		text := head + strings.ReplaceAll(s.steps("A", "d", " "), ": \n", ": ")
		if v := check(t, text, "-answers", answers); !strings.HasPrefix(v, "ok, 3 steps") {
			t.Errorf("%s: %s", head, v)
		}
		// This program accepts every answer that the other refused.
		sameText(t, head, life("", "-replay -answers", answers, tempFile(t, "t.txt", text)).out, s.String())
	}
}

func TestAClassGetsTheWorstStatus(t *testing.T) {
	r := life("", "-check examples/wrong.txt absent.txt examples/right.txt")
	r.refused(t, "absent.txt")
	contains(t, r.out, "examples/wrong.txt: wrong at", "\nabsent.txt: not judged", "\nexamples/right.txt: ok")
}

// student is a made-up submission. Its file lists its habits and its faults, and may start with a seed.
func student(file string) (status int) {
	text, err := os.ReadFile(file)
	if err != nil {
		return 2
	}
	does := func(habit string) bool { return strings.Contains(string(text), habit) }
	in, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	read := func(prompt string) string {
		if out.WriteString(prompt); !does("buffers") {
			out.Flush()
		}
		for !in.Scan() {
			if !does("spins") {
				os.Exit(3)
			}
			time.Sleep(time.Hour)
		}
		return in.Text()
	}
	number := func(prompt string, most int, trusting bool) int {
		n, _ := strconv.Atoi(read(prompt))
		for n > most && !trusting {
			n, _ = strconv.Atoi(read("Smaller, please: "))
		}
		return n
	}
	var r rule
	side := number("How big? ", 100, false)
	r.survive, _ = parseCounts(read("Counts to survive? "))
	r.birth, _ = parseCounts(read("Counts to be born? "))
	r.distance = number("Distance? ", side, does("takes any distance"))
	tiles := min(side*side, number("Tiles? ", side*side, does("takes any tiles")))
	for habit, change := range map[string]func(){
		"cross": func() { r.shape = cross }, "diamond": func() { r.shape = diamond }, "wraps": func() { r.edges = torus },
		"nearsighted": func() { r.distance = 1 }, "counts itself": func() { r.survive = r.survive.withoutSelf() },
		"swaps": func() { r.survive, r.birth = r.birth, r.survive }, "one list": func() { r.birth = r.survive },
		"knows only Conway": func() { r = conway() }, "drops a tile": func() { tiles-- },
	} {
		if does(habit) {
			change()
		}
	}
	step, seed := under(r), uint64(0)
	if fmt.Sscan(string(text), &seed); does("in place") {
		step = inPlaceUnder(r)
	}
	for n, b := 0, randomBoard(side, side, tiles, seeded(seed)); ; n++ {
		fmt.Fprintf(out, "Step %d:\n%s", n, draw(b, "X", "-", " "))
		switch {
		case n == 1 && does("crashes"):
			out.Flush()
			fmt.Fprint(os.Stderr, "Traceback:\nIndexError: off the \x1b[31mboard\n  at error.py\nbye")
			return 1
		case n == 1 && does("quits"):
			out.Flush()
			return 0
		case n == 1 && does("hangs"):
			out.Flush()
			time.Sleep(time.Hour)
		case n == 6 && does("dawdles"):
			time.Sleep(time.Hour)
		}
		for does("floods") {
			out.WriteString("debugging\n")
		}
		if !does("never stops") {
			read(pausePrompt)
		}
		next := step(b)
		if next.equal(b) && !does("never stops") || does("stops early") && n == 2 {
			fmt.Fprintf(out, "Nothing changes any more:\n%s", draw(b, "X", "-", " "))
			out.Flush()
			return 0
		}
		b = next
	}
}

// gradeStudents runs -grade on one student for each list of habits.
func gradeStudents(t *testing.T, flags string, habits ...string) (r result, names []string) {
	t.Helper()
	for _, text := range habits {
		names = append(names, tempFile(t, "a b; c.student", text))
	}
	return life("", "-grade "+flags, append([]string{"-with", ownBinary(t)}, names...)...), names
}

func ownBinary(t testing.TB) string {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return self
}

func TestRightProgramsGetFullMarks(t *testing.T) {
	t.Parallel()
	r, names := gradeStudents(t, "-timeout 1h", "1", "2 cross", "3 buffers", "4 buffers, spins", "5 dawdles")
	sameText(t, "-grade", r.succeeds(t), strings.Join(names, ": 5 of 5\n")+": 5 of 5\n")
	sameText(t, "life itself", life("", "-grade", ownBinary(t)).succeeds(t), ownBinary(t)+": 5 of 5\n")
	r, _ = gradeStudents(t, "-neighbors square", "cross")
	contains(t, r.out, "matches: -neighbors cross")
}

func TestNoClassicMistakeSlipsThrough(t *testing.T) {
	t.Parallel()
	for habit, told := range map[string]string{
		"wraps": "-wrap", "diamond": "-neighbors diamond", "in place": "updates in place", "counts itself": "counts itself", "swaps": "lists swapped",
		"one list": "births use the survive list", "nearsighted": "distance: wrong at step 1", "knows only Conway": "counts: wrong at step 1",
		"drops a tile": "59 live tiles, but 60", "stops early": "claims to have stabilized", "takes any tiles": "sample: wrong at step 0: 200 tiles were not refused",
		"takes any distance": "sample: wrong at step 0: distance 12 was not refused", "never stops": "4 of 5\n  stable: wrong at step 5: goes on",
		"quits": "conway: wrong at step 1: ended", "floods": "conway: wrong at step 0: printed too much",
		"crashes": "conway: wrong at step 1: crashed (exit status 1): IndexError: off the board\n",
	} {
		var habits []string
		for seed := range 4 {
			habits = append(habits, fmt.Sprint(seed, " ", habit))
			if seed%2 == 1 && habit != "diamond" {
				habits[seed] += ", cross"
			}
		}
		if r, _ := gradeStudents(t, "", habits...); r.status != 1 || strings.Contains(r.out, "5 of 5") || !strings.Contains(r.out, told) {
			t.Errorf("%s: status %d, want %q in\n%s", habit, r.status, told, r.out)
		}
	}
	r, _ := gradeStudents(t, "-timeout 100ms", "hangs")
	contains(t, r.out, "0 of 5", "timed out after 100ms")
}

func TestOnlyTheFirstFailureIsExplained(t *testing.T) {
	r, _ := gradeStudents(t, "", "swaps")
	if strings.Count(r.out, ": wrong at") < 3 || strings.Count(r.out, "\n    matches: ") != 1 {
		t.Error(r.out)
	}
}

func TestProgramsThatCannotBeJudged(t *testing.T) {
	for _, args := range []string{"absent", "go", "-with absent main.go", "README.md"} { // go is in PATH
		r := life("", "-grade "+args)
		r.refused(t, "cannot start")
		contains(t, r.out, ": 0 of 5\n  sample: not judged")
	}
	life("", "-grade absent.student -with", ownBinary(t)).refused(t, "absent.student", "not judged")
}

func TestTheGradebook(t *testing.T) {
	r, names := gradeStudents(t, "-csv", "", "takes any distance")
	sameText(t, "-csv", r.out, "program,passed,tests,sample,conway,counts,distance,stable\n"+
		names[0]+",5,5,ok,ok,ok,ok,ok\n"+names[1]+",4,5,wrong,ok,ok,ok,ok\n")
	for name, want := range map[string]string{"=1+1, x": `"'=1+1, x",0,5,not judged,`, " @a": "' @a,", "-b": "'-b,", "c\x1b[2J": "\nc\uFFFD[2J,"} {
		contains(t, life("", "-grade -csv --", name).out, want)
	}
}

func TestTheGradersOwnScript(t *testing.T) {
	// With -with, this program's last argument is a pattern, which makes it the textbook's.
	args := []string{"-with", ownBinary(t), "-answers", tempFile(t, "enters.txt", strings.Repeat("\n", 8)), "examples/patterns/gosper-gun.cells"}
	contains(t, life("", "-grade -rule Life", args...).succeeds(t), ": 1 of 1\n")
	contains(t, life("", "-grade -rule B2/S23", args...).out, "0 of 1\n  answers: wrong at step 1")
	contains(t, life("", "-grade -rule Life -steps 20", args...).out, "answers: wrong at step 8: ended")
	contains(t, life("", "-grade", args...).out, "not judged", "-rule")
	contains(t, life("", "-grade -answers examples/sample.txt", ownBinary(t)).succeeds(t), ": 1 of 1\n")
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

func FuzzTranscript(f *testing.F) {
	s := submit(seeded(21), 4, 4, conway(), under(conway()))
	f.Add(s.String()+"Step 4 repeats step 3 (period 1).\nBoard has stabilized, final state:\n"+draw(s.grids[4], "A", "d", " "), false)
	f.Add(flatten(s.questions()+s.steps("1", "0", " ")), false)
	f.Add("Size: Error, re-enter: Stay: Born: Distance: Tiles: "+s.steps("*", " ", ""), true)
	f.Add(s.questions()+framed(s.steps("🌱", " ", " "), "|", "+", "-")+"\x1b[H[[0, 1], [1, 1]]\nNo change\n", false)
	f.Add("0\n#.\n.#\nDay 1\n..\n..\n\n..\n..", true)
	f.Fuzz(func(t *testing.T, text string, scripted bool) {
		var flags []string
		if scripted {
			flags = []string{"-answers", tempFile(t, "script.txt", "0\n4\n2 3\n3\n1\n5\n")}
		}
		check(t, text, "-rule Life")
		// A run that is right replays to the same boards, so the replay is right too.
		if v := check(t, text, "", flags...); strings.HasPrefix(v, "ok") {
			again := life("", "-replay", append(flags, tempFile(t, "t.txt", text))...)
			if v := check(t, again.out, ""); strings.HasPrefix(v, "wrong") {
				t.Errorf("the replay is %s", v)
			}
		}
	})
}

// Ten times the steps should take ten times the time and the memory.
func BenchmarkCheckALongRun(b *testing.B) {
	for _, steps := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			text := life(strings.Repeat("\n", steps), "-seed 1 -size 20 -rule B357/S1357 -tiles 150 -until never").succeeds(b)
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

// 200 transcripts of 100 steps on 20x20, half of them wrong in four different ways.
func BenchmarkCheckAClass(b *testing.B) {
	random, torus := seeded(22), ruleOf("Life:T1")
	slip := func(g *board) *board {
		g = plainStep(g, conway())
		g.set(random.IntN(20), random.IntN(20), true)
		return g
	}
	noise := func(*board) *board { return soup(random, 20, 20) }
	var files []string
	for n := range 200 {
		step := under(conway())
		if n%2 == 1 {
			step = []func(*board) *board{under(torus), inPlaceUnder(conway()), slip, noise}[n/2%4]
		}
		files = append(files, tempFile(b, "t.txt", submit(random, 20, 100, conway(), step).String()))
	}
	b.ResetTimer()
	for range b.N {
		if r := life("", "-check", files...); strings.Count(r.out, ": ok, 100 steps") != 100 {
			b.Fatal(r.out)
		}
	}
}
