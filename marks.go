package main

// What the grids of pattern files and of transcripts have in common: their two
// marks, and the words that stand around them.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// marks are the characters for a live cell and for a dead one. A mark that has
// not been seen or given is 0.
type marks struct{ live, dead rune }

// deadMarks is in order: of two marks, the one that comes first here is dead.
const deadMarks = " .-_·□░⬜0d"

// parseMarks reads the live mark and then the dead one.
func parseMarks(text string) (marks, error) {
	both := []rune(withoutVariants(text))
	if len(both) != 2 || both[0] == both[1] || harmless(text) != text {
		return marks{}, errors.New("must be two different characters, the live one and then the dead one, such as XO")
	}
	return marks{both[0], both[1]}, nil
}

// withoutVariants takes away the selectors that follow some emoji, so that each is one character.
func withoutVariants(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\uFE0F", ""), "\uFE0E", "")
}

func (m marks) swapped() marks { return marks{m.dead, m.live} }

func (m marks) hasBlank() bool { return m.live == ' ' || m.dead == ' ' }

func (m marks) digits() bool { return unicode.IsDigit(m.live) || unicode.IsDigit(m.dead) }

// standard is true of the two pairs that always fill a whole board. The course's
// own may be in either case, since Lisp prints its symbols in capitals.
func (m marks) standard() bool {
	isTheCourses := strings.ContainsRune("Aa", m.live) && strings.ContainsRune("Dd", m.dead)
	return isTheCourses || m == marks{'1', '0'}
}

// inDoubt is true if nothing says which of two marks is the dead one.
func (m marks) inDoubt() bool {
	return m.dead != 0 && !strings.ContainsRune(deadMarks, m.dead) && !m.standard()
}

// mayBeBackwards is true if nothing but custom says which mark is alive, as with X and O or ■ and □.
// A program that prints "A" or "1" for dead, or "*" on dots, has made a mistake, and is not read backwards.
func (m marks) mayBeBackwards() bool {
	isStarOnADeadMark := m.live == '*' && !m.inDoubt()
	return !m.standard() && !isStarOnADeadMark
}

func errInDoubt(m marks) error {
	return fmt.Errorf("it is not clear which of %q and %q is alive; pass -marks %q or -marks %q, the live one first",
		m.live, m.dead, string(m.live)+string(m.dead), string(m.dead)+string(m.live))
}

// marksOf sorts two marks into live and dead. The second may be 0.
func marksOf(a, b rune) marks {
	m := marks{live: a, dead: b}
	if deadness(a) > deadness(b) {
		m = m.swapped()
	}
	if m.swapped().standard() {
		return m.swapped()
	}
	// One mark of a standard pair stands for both.
	switch m {
	case marks{'A', 0}, marks{0, 'd'}:
		return marks{'A', 'd'}
	case marks{'D', 0}:
		return marks{'A', 'D'}
	case marks{'1', 0}, marks{0, '0'}:
		return marks{'1', '0'}
	}
	return m
}

// deadness orders marks by how likely they are to be dead. Those that nothing
// speaks for go by their codes, so that a pair always comes out the same way round.
func deadness(mark rune) int {
	if i := strings.IndexRune(deadMarks, mark); i >= 0 {
		return len(deadMarks) - i
	}
	return -int(mark)
}

// marksIn returns the different characters in a row besides blanks, but stops at most of them.
func marksIn(row string, most int) []rune {
	var found []rune
	for _, mark := range row {
		if mark == ' ' || mark == '\t' || slices.Contains(found, mark) {
			continue
		}
		found = append(found, mark)
		if len(found) == most {
			break
		}
	}
	return found
}

// commonest returns at most n keys of a count, the highest first. Ties go by the keys themselves.
func commonest[K cmp.Ordered](times map[K]int, n int) []K {
	keys := make([]K, 0, len(times))
	for key := range times {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b K) int {
		return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a, b))
	})
	return keys[:min(n, len(keys))]
}

// commonestOr returns the key with the highest count, or another value if there are none.
func commonestOr[K cmp.Ordered](none K, times map[K]int) K {
	if len(times) == 0 {
		return none
	}
	return commonest(times, 1)[0]
}

// pair returns the first two marks, with 0 for any that is missing.
func pair(found []rune) (first, second rune) {
	found = append(slices.Clone(found), 0, 0)
	return found[0], found[1]
}

// isWide is true of the marks that take two columns of a terminal.
func isWide(mark rune) bool {
	isEmoji := mark >= 0x1F000 || strings.ContainsRune("⬛⬜⚫⚪✅❌⭐", mark)
	isEastAsian := 0x2E80 <= mark && mark < 0xD7A4
	return isEmoji || isEastAsian
}

// Words.

// stepWords are what a heading calls a step, in lower case. They go into the expressions for a
// heading in a transcript and in a pattern file, and are filler in a claim.
const stepWords = "step|generation|gen|iteration|round|turn|cycle|tick"

// hasWord looks for three different letters in a row, which two marks cannot be. It misses "all" and
// "Good", but few lines have only such words.
func hasWord(line string) bool {
	var a, b rune // the two characters before c, or 0 for one that is no letter
	for _, c := range line {
		if !unicode.IsLetter(c) {
			c = 0
		}
		areLetters := a != 0 && b != 0 && c != 0
		allDiffer := a != b && b != c && a != c
		if areLetters && allDiffer {
			return true
		}
		a, b = b, c
	}
	return false
}

// isPause is true of a line that waits for the user, in any usual words.
func isPause(line string) bool {
	words := strings.ToLower(line)
	namesAKey := containsAny(words, "enter", "return", "key")
	asksForIt := containsAny(words, "press", "hit ", "push", "next", "more")
	return strings.Contains(words, "continue") || (namesAKey && asksForIt)
}
