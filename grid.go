package main

// Reading rows of cells in any two marks, for pattern files and transcripts alike.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// marks are the characters for a live cell and for a dead one. A mark that has
// not been seen or given is 0.
type marks struct{ live, dead rune }

// deadMarks is in order: of two marks, the one that comes first here is dead.
const deadMarks = " .-_·□░⬜0d"

// drawingMarks are all alive in a drawing, among dots and blanks.
const drawingMarks = "Oo*Xx"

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

func (m marks) digits() bool { return unicode.IsDigit(m.live) || unicode.IsDigit(m.dead) }

// standard is true of the two pairs that always fill a whole board.
func (m marks) standard() bool { return m == marks{'A', 'd'} || m == marks{'1', '0'} }

// inDoubt is true if nothing says which of two marks is the dead one.
func (m marks) inDoubt() bool { return m.dead != 0 && !strings.ContainsRune(deadMarks, m.dead) }

func errInDoubt(m marks) error {
	return fmt.Errorf("it is not clear which of %q and %q is alive; pass -marks %q or -marks %q, the live one first",
		m.live, m.dead, string(m.live)+string(m.dead), string(m.dead)+string(m.live))
}

// marksOf sorts one mark or two into live and dead.
func marksOf(a, b rune) marks {
	m := marks{a, b}
	if i, j := strings.IndexRune(deadMarks, a), strings.IndexRune(deadMarks, b); i >= 0 && (j < 0 || i < j) || i < 0 && j < 0 && b > a {
		m = m.swapped()
	}
	switch m {
	case marks{'A', 0}, marks{0, 'd'}:
		return marks{'A', 'd'}
	case marks{'1', 0}, marks{0, '0'}:
		return marks{'1', '0'}
	}
	return m
}

// A layout is a way of writing a row of cells.
type layout struct {
	marks
	gaps    bool // blanks only stand between cells; otherwise they are cells, and dead
	drawing bool // all of drawingMarks are alive
}

func layoutOf(m marks) layout { return layout{marks: m, gaps: m.live != ' ' && m.dead != ' '} }

// readRow appends a 1 or a 0 for each cell in a row, which has been through bare.
// It returns the rest of the row from a character that has no place in it, if any.
func (l layout) readRow(to []byte, row string) (cells []byte, rest string) {
	for i, mark := range row {
		switch {
		case mark == l.live:
			to = append(to, 1)
		case mark == l.dead:
			to = append(to, 0)
		case mark == ' ' || mark == '\t':
			if !l.gaps {
				to = append(to, 0)
			}
		case l.drawing && strings.ContainsRune(drawingMarks, mark):
			to = append(to, 1)
		default:
			return to, row[i:]
		}
	}
	return to, ""
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// hasWord looks for three different letters in a row, which two marks cannot be.
func hasWord(line string) bool {
	var a, b rune
	for _, c := range line {
		if !unicode.IsLetter(c) {
			c = 0
		}
		if a != 0 && b != 0 && c != 0 && a != b && b != c && a != c {
			return true
		}
		a, b = b, c
	}
	return false
}

// between returns what stands between two of the same of some characters, at the ends of text.
func between(text, ends string) (string, bool) {
	first, size := utf8.DecodeRuneInString(text)
	if len(text) <= 2*size || !strings.ContainsRune(ends, first) || !strings.HasSuffix(text, text[:size]) {
		return text, false
	}
	return text[size : len(text)-size], true
}

// bars stand at the sides of a frame.
const bars = "|│┃║"

// bare leaves one character for each cell of a row: it takes away bars,
// brackets, quotes and separators, and makes every blank a space. It does
// nothing to a line that such things do not divide into cells.
func bare(line string) string {
	plain := true
	for i := 0; i < len(line) && plain; i++ {
		c := line[i]
		plain = ' ' <= c && c < '{' && c != ',' && c != ';' && c != '"' && c != ')' && c != ']'
	}
	if plain || !utf8.ValidString(line) {
		return line
	}
	line = strings.Map(func(r rune) rune {
		if r == '\uFEFF' {
			return -1
		} else if r == 0 || r != '\t' && unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, withoutVariants(line))
	row, trimmed := line, strings.TrimSpace(line)
	if inside, ok := between(trimmed, bars); ok {
		row = inside
	} else if list := strings.TrimRight(trimmed, ",;"); strings.HasSuffix(list, "]") || strings.HasSuffix(list, ")") || strings.HasSuffix(list, "}") {
		row = strings.TrimRight(strings.TrimLeft(strings.TrimPrefix(list, "#2A"), "[({"), "])}")
		row = strings.TrimSuffix(listWords().Replace(row+" "), " ")
	}
	for _, separator := range [...]string{",", ";", "\t", "|", "│", "][", "] ["} {
		if strings.Contains(strings.TrimLeft(row, "\t"), separator) {
			return joinFields(row, separator)
		}
	}
	if inside, ok := between(strings.TrimSpace(row), `"'`); ok {
		return inside
	}
	return row
}

// listWords is how Python, JSON and NumPy write 1 and 0.
var listWords = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("true", "1", "false", "0", "True", "1", "False", "0", "1. ", "1 ", "0. ", "0 ")
})

// joinFields returns the row as it is unless each field is one mark, or blank.
func joinFields(row, separator string) string {
	var marks strings.Builder
	for rest, more := row, true; more && rest != ""; {
		var field string
		field, rest, more = strings.Cut(rest, separator)
		if field, _ = between(strings.TrimSpace(field), `"'`); utf8.RuneCountInString(field) > 1 {
			return row
		}
		marks.WriteString(cmp.Or(field, " "))
	}
	return marks.String()
}

// pitchOf returns how many columns apart the marks in a row are, or 0 if that
// varies. A row with fewer than two marks fits any pitch, and gets -1.
func pitchOf(row string) int {
	pitch, since := -1, 0
	for i, mark := range strings.TrimSpace(row) {
		if since++; mark == ' ' {
			continue
		}
		if i > 0 && pitch > 0 && since != pitch {
			return 0
		} else if i > 0 {
			pitch = since
		}
		since = 0
	}
	return pitch
}

// marksIn returns the different characters in a row besides blanks, but stops at most of them.
func marksIn(row string, most int) (found []rune) {
	for _, mark := range row {
		if mark != ' ' && mark != '\t' && !slices.Contains(found, mark) {
			if found = append(found, mark); len(found) == most {
				break
			}
		}
	}
	return found
}

// pair returns the first two marks, with 0 for any that is missing.
func pair(found []rune) (first, second rune) {
	found = append(slices.Clone(found), 0, 0)
	return found[0], found[1]
}

// isWide is true of the marks that take two columns of a terminal: emoji, and the scripts of East Asia.
func isWide(mark rune) bool {
	return mark >= 0x1F000 || 0x2E80 <= mark && mark < 0xD7A4 || strings.ContainsRune("⬛⬜⚫⚪✅❌⭐", mark)
}

// isPause is true of a line that waits for the user, in any usual words.
func isPause(line string) bool {
	words := strings.ToLower(line)
	return strings.Contains(words, "continue") ||
		containsAny(words, "enter", "return", "key") && containsAny(words, "press", "hit ", "push", "next", "more")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// stepWords are what a heading calls a step.
const stepWords = "step|generation|gen|iteration|round|turn|cycle|tick"
