package main

// What one line of a transcript is: a row of cells, a heading, a pause or a claim.

import (
	"strings"
	"unicode"
)

// A layout is a way of writing a row of cells.
type layout int

const (
	letters      layout = iota // A and d, with or without spaces
	dots                       // * and . likewise
	spacedDigits               // 1 and 0, in two layouts to tell rows from lone numbers
	packedDigits
	stars // * and blank
	layoutCount
)

func (l layout) marks() (live, dead byte) {
	pair := [...]string{letters: "Ad", dots: "*.", spacedDigits: "10", packedDigits: "10", stars: "* "}[l]
	return pair[0], pair[1]
}

func (l layout) digits() bool { return l == spacedDigits || l == packedDigits }

// cells appends the marks of line to marks, or returns false if it is no row.
func (l layout) cells(marks []byte, line string) ([]byte, bool) {
	live, dead := l.marks()
	if l != stars {
		line = strings.TrimSpace(line)
	}
	for i := range len(line) {
		switch c := line[i]; {
		case c == live || c == dead:
			if l == spacedDigits && i > 0 && line[i-1] > ' ' {
				return marks, false
			}
			marks = append(marks, c)
		case c != ' ' && c != '\t' || l == packedDigits || l == stars:
			return marks, false
		}
	}
	return marks, line != "" || l == stars
}

func isAnyRow(line string) bool {
	for l := range layoutCount {
		if _, ok := l.cells(nil, line); ok {
			return true
		}
	}
	return false
}

// A block is some rows in a row, all as wide.
type block struct {
	layout        layout
	width, height int
	offset        int
}

// commonBlock returns the first block of the shape that holds the most cells in
// p. That is the shape of its boards, if it has any.
func commonBlock(p passage) (best block) {
	type tally struct{ cells, offset int }
	var (
		tallies = map[block]tally{}
		open    [layoutCount]block
		marks   []byte
		most    int
		padding int // the spaces after the last heading, which rows of stars then have too
	)
	finish := func(b *block) {
		// A column of lone numbers is debugging output.
		if b.width > 1 || b.width == 1 && !b.layout.digits() {
			shape := block{layout: b.layout, width: b.width, height: b.height}
			t, seen := tallies[shape]
			if !seen {
				t.offset = b.offset
			}
			t.cells += b.width * b.height
			if tallies[shape] = t; t.cells > most {
				best, most = block{b.layout, b.width, b.height, t.offset}, t.cells
			}
		}
		*b = block{}
	}
	p.eachLine(func(line string, _, offset int) bool {
		for l := range layoutCount {
			var ok bool
			marks, ok = l.cells(marks[:0], line)
			width := len(marks)
			if l == stars {
				width -= padding
			}
			if !ok || width != open[l].width {
				finish(&open[l])
			}
			if ok && width > 0 {
				if open[l].height++; open[l].height == 1 {
					open[l] = block{l, width, 1, offset}
				}
			}
		}
		if h, ok := findHeading(line); ok && h.alone {
			padding = len(line) - len(strings.TrimRight(line, " "))
		}
		return true
	})
	for l := range open {
		finish(&open[l])
	}
	return best
}

// chooseLayout returns the layout that has the most rows of the right width, and
// whether its rows have lost their trailing blanks.
func chooseLayout(p passage, width, height int) (best layout, trimmed bool) {
	var (
		rows      [layoutCount]int
		fullStars int
		marks     []byte
	)
	p.eachLine(func(line string, _, _ int) bool {
		for l := range layoutCount {
			var ok bool
			switch marks, ok = l.cells(marks[:0], line); {
			case !ok:
			case l != stars:
				if len(marks) == width || p.flat && len(marks) > width {
					rows[l] += len(marks) / width
				}
			case len(strings.TrimRight(line, " ")) > width:
			case len(line) >= width:
				rows[l]++
				fullStars++
			case strings.Contains(line, "*"):
				rows[l]++
			}
		}
		return rows[letters] < height // nothing else looks like those
	})
	for l := range layoutCount {
		if rows[l] > rows[best] && rows[letters] < height {
			best = l
		}
	}
	// Untrimmed, some row would end in a blank.
	return best, best == stars && fullStars < rows[stars] && !strings.Contains(p.text, "* \n") && !strings.Contains(p.text, "  \n")
}

const stepWord = `\b(step|generation|gen|iteration|round|turn|cycle|tick)`

var (
	headingText = lazy(`(?i)` + stepWord + `\s*(?:#|no\.|number|:|=)?\s*(\d+)(?:$|[^\d ]| +(?:\D|$))`)
	repeatText  = lazy(`(?i)step (\d+) repeats step (\d+) \(period (\d+)\)`)
	claimText   = lazy(`stabili[sz]ed|\b(?:is|now|became|become|reached an?) stable|\bstable (?:state|board|configuration|after|at)\b|^\W*stable\W*$|steady[ -]state|equilibrium|converged|no (?:more|further) change|stopped changing`)
	doubtBefore = lazy(`\b(?:not|no|never|until|unless|if|when|whether|once|check\w*|test\w*)\b|n't`)
	doubtAfter  = lazy(`^\w*\s*(?:\?|\W*(?:false|no|not yet|0)\W*$)`)
)

// A heading is a step number in a line.
type heading struct {
	word   string // such as "step"
	step   int
	offset int
	alone  bool // no other words are with it, so it is not a mere mention
}

func findHeading(line string) (h heading, ok bool) {
	if !strings.ContainsAny(line, "0123456789") || !containsAny(strings.ToLower(line), "step", "gen", "iteration", "round", "turn", "cycle", "tick") {
		return h, false
	}
	all := headingText().FindAllStringSubmatchIndex(line, 10)
	if all == nil {
		return h, false
	}
	at := all[len(all)-1]
	h.step, _ = wholeNumber(line[at[4]:at[5]])
	h.word = strings.ToLower(line[at[2]:at[3]])
	_, before := cutAtLast(line[:at[0]], separators+".")
	h.offset, h.alone = at[0], !strings.ContainsFunc(before+line[at[5]:], unicode.IsLetter)
	return h, true
}

func isPause(line string) bool {
	words := strings.ToLower(line)
	return strings.Contains(words, "continue") ||
		containsAny(words, "enter", "return", "key") && containsAny(words, "press", "hit ", "push", "next")
}

// findClaim tells "Board has stabilized" from "not stable yet" and "stable: false".
func findClaim(line string) (c claim, ok bool) {
	words := strings.ToLower(line)
	if !containsAny(words, "stab", "steady", "equilibrium", "converged", "chang", "repeats") {
		return c, false
	}
	if m := repeatText().FindStringSubmatch(words); m != nil {
		c.step, _ = wholeNumber(m[1])
		c.earlier, _ = wholeNumber(m[2])
		c.period, _ = wholeNumber(m[3])
		return c, true
	}
	for _, at := range claimText().FindAllStringIndex(words, 10) {
		_, before := cutAtLast(words[:at[0]], separators+".,;")
		if !doubtBefore().MatchString(before) && !doubtAfter().MatchString(words[at[1]:]) {
			return c, true
		}
	}
	return c, false
}

// isClosing is true of a line over the board that a run ends with.
func isClosing(line string) bool {
	words := strings.ToLower(line)
	return strings.Contains(words, "game over") ||
		containsAny(words, "final", "last") && containsAny(words, "state", "board", "grid", "result", "generation", "configuration")
}
