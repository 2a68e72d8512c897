package main

import (
	"strings"
	"testing"
)

func TestStyles(t *testing.T) {
	for s, want := range map[style]string{
		tilesStyle:   "A d A d\nd A A d\nA d d d",
		starsStyle:   "* * \n ** \n*   ",
		dotsStyle:    "*.*.\n.**.\n*...",
		compactStyle: "▀▄█ \n▀   ",
		bigStyle: strings.Repeat("*** ... *** ...\n", 3) + "\n" + strings.Repeat("... *** *** ...\n", 3) +
			strings.Repeat("\n*** ... ... ...", 3),
	} {
		sameText(t, want, strings.Join(newPrinter(s).lines(picture("*.*. .**. *...")), "\n"), want)
	}
}

// draw is display the plain way.
func (g grid) draw(live, dead, gap string) string {
	var text strings.Builder
	for _, row := range g {
		marks := make([]string, len(row))
		for x, alive := range row {
			if marks[x] = dead; alive {
				marks[x] = live
			}
		}
		text.WriteString(strings.Join(marks, gap) + "\n")
	}
	return text.String()
}

func TestDisplayAtEveryAwkwardWidth(t *testing.T) {
	random := seeded(7)
	for _, s := range []style{tilesStyle, starsStyle, dotsStyle} {
		p := newPrinter(s)
		live, dead, gap, _ := s.marks()
		for _, width := range []int{1, 7, 8, 9, 63, 64, 65, 128, 129, 1000, 2} {
			b := soup(random, width, 70)
			sameText(t, live+dead, strings.Join(p.lines(b), "\n")+"\n", gridOf(b).draw(live, dead, gap))
		}
	}
}

func TestAFrameFitsTheTerminal(t *testing.T) {
	g := newGame(soup(seeded(8), 200, 100), conway())
	for s := range compactStyle + 1 {
		for _, size := range [][2]int{{80, 24}, {21, 8}, {3, 2}, {900, 500}} {
			a := &animation{printer: newPrinter(s), rule: "B3/S23", colored: true}
			lines := strings.Split(withoutEscapes(a.frame(g, size[0], size[1])), "\r\n")
			for _, line := range lines {
				if len(lines) > size[1] || len([]rune(line)) > size[0] {
					t.Fatalf("style %d in %v: %d lines, one of them %q", s, size, len(lines), line)
				}
			}
		}
	}
}

func TestCellsAreColoredByAge(t *testing.T) {
	for _, colored := range []bool{true, false} {
		g := newGame(picture("... *** ..."), conway())
		a := &animation{printer: newPrinter(starsStyle), rule: "B3/S23", colored: colored}
		for ; g.step < 20; g.generation() {
			a.frame(g, 80, 24)
		}
		want := "***"
		if colored {
			want = ageColor(1) + "*" + ageColor(21) + "*" + ageColor(1) + "*" + plainColor
		}
		contains(t, a.frame(g, 80, 24), "Step 20: population 3, rule B3/S23", "\r\n"+want)
	}
}
