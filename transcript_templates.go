package main

// Finding the rows of boards on a screen, by their shape alone. transcript.go explains the terms.
//
// A program prints every row from one template, and only the cells differ. So the marks are two
// characters that often take each other's place, and the rows are the lines that become equal once both
// marks are masked. Frames, row numbers and padding are whatever else those lines share:
//
//	Step 1:                          aaaa 9:
//	 1 | # . # |    masked, is        9 | _ _ _ |
//	 2 | . . # |                      9 | _ _ _ |

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// swappedMarks returns the pairs of characters that most often take each
// other's place in lines of one length.
func swappedMarks(screen string) []marks {
	const enoughCompared, mostPairs = 1 << 17, 4
	swaps := map[string]int{}
	lastOfLength := map[int]string{}
	seen := map[string]bool{}
	compared := 0
	// The top of a long screen is sample enough, and stopping there saves time.
	for lines := scanLines(screen); lines.next() && compared < enoughCompared; {
		if seen[lines.line] {
			continue // Or a divider between the rows would be all that they are compared with.
		}
		seen[lines.line] = true
		length := utf8.RuneCountInString(lines.line)
		compared += length
		for _, m := range swapsBetween(lastOfLength[length], lines.line) {
			swaps[string(m.live)+string(m.dead)]++
		}
		lastOfLength[length] = lines.line
	}
	var pairs []marks
	for _, text := range commonest(swaps, mostPairs) {
		live, dead := pair([]rune(text))
		pairs = append(pairs, marks{live, dead})
	}
	return pairs
}

// swapsBetween returns the pairs in which two lines of one length differ. Rows differ in their marks and
// perhaps their numbers, as "2 *." and "3 .*" do. With more pairs they are words, and it returns none.
func swapsBetween(first, second string) []marks {
	const mostInRows = 3
	var swaps []marks
	for _, a := range first {
		b, size := utf8.DecodeRuneInString(second)
		second = second[size:]
		isCounting := unicode.IsDigit(a) && unicode.IsDigit(b) && max(a, b) != '1'
		if a == b || isCounting {
			continue
		}
		if m := marksOf(a, b); !slices.Contains(swaps, m) {
			swaps = append(swaps, m)
		}
		if len(swaps) > mostInRows {
			return nil
		}
	}
	return swaps
}

// commonMarks are tried where no marks swap: the boards may be all dead, or have no line breaks.
// After those that most programs use come the commonest characters of the text itself.
func commonMarks(screen string) []marks {
	pairs := []marks{{'A', 'd'}, {'A', 'D'}, {'1', '0'}, {'*', '.'}, {'*', ' '}}
	const sampleSize = 1 << 16
	times := map[rune]int{}
	for _, r := range screen[max(0, len(screen)-sampleSize):] {
		times[r]++
	}
	delete(times, ' ')
	delete(times, '\n')
	first, second := pair(commonest(times, 2))
	if strings.ContainsRune(deadMarks, first) {
		return append(pairs, marks{'*', first}, marksOf(first, second))
	}
	return append(pairs, marks{first, ' '}, marksOf(first, second))
}

// Templates.

// A masked line has a byte for each of its characters: one of these, or else the character itself.
// So rows that begin with other numbers or letters are still equal.
const (
	markSign   = "\x00"
	letterSign = "a"
	digitSign  = "9"
)

// A masker masks one line after another.
type masker struct {
	marks
	liveText, deadText     string
	asciiSigns, asciiCells [utf8.RuneSelf]byte

	// These are of the last line. The cells have a 1 for each live mark, and a 0 for anything else.
	masked, cells []byte
}

func newMasker(m marks) *masker {
	k := &masker{marks: m, liveText: string(m.live), deadText: string(m.dead)}
	for c := range rune(utf8.RuneSelf) {
		k.asciiSigns[c] = k.signOf(c)
		k.asciiCells[c] = bit(c == m.live)
	}
	return k
}

func (k *masker) signOf(r rune) byte {
	switch {
	case r == k.live || r == k.dead:
		return markSign[0]
	case unicode.IsLetter(r):
		return letterSign[0]
	case unicode.IsDigit(r):
		return digitSign[0]
	case r >= utf8.RuneSelf:
		return byte(r) | utf8.RuneSelf // That is enough to tell the parts of a frame apart.
	}
	return byte(r)
}

// countMarks counts the marks in a line, which is much quicker than masking it.
func (k *masker) countMarks(line string) int {
	return strings.Count(line, k.liveText) + strings.Count(line, k.deadText)
}

// mask leaves its results in k.
func (k *masker) mask(line string) {
	masked := slices.Grow(k.masked[:0], len(line))[:len(line)]
	cells := slices.Grow(k.cells[:0], len(line))[:len(line)]
	n := 0
	for _, r := range line {
		if r < utf8.RuneSelf { // Tables spare a branch, which in a random board would be a coin toss.
			masked[n] = k.asciiSigns[r]
			cells[n] = k.asciiCells[r]
		} else {
			masked[n] = k.signOf(r)
			cells[n] = bit(r == k.live)
		}
		n++
	}
	k.masked = masked[:n]
	k.cells = cells[:n]
}

// bodyOf finds the part of a masked line that could hold cells: the longest without a letter or a digit,
// from its first mark to its last. In "Wait... row 2: #.#.." that is "#.#..", and not the dots before.
func bodyOf(masked []byte) (start, end int) {
	for from := 0; from < len(masked); {
		length := bytes.IndexAny(masked[from:], letterSign+digitSign)
		if length < 0 {
			length = len(masked) - from
		}
		part := masked[from : from+length]
		first := bytes.IndexByte(part, markSign[0])
		last := bytes.LastIndexByte(part, markSign[0])
		if first >= 0 && last+1-first > end-start {
			start = from + first
			end = from + last + 1
		}
		from += length + 1
	}
	return start, end
}

// A template is a masked row, in three parts. For "12 [0, 1, 0]" the
// body is that of "0, 1, 0", with "12 [" before it and "]" after it.
type template struct {
	marks
	before, body, after string
	slots               []int // the columns of the body that hold a mark
}

// isMostOf reports whether a body is at least half of its line, and holds nearly all of its marks. Otherwise
// the dots of "Press enter to continue..." would be a row, and so would half of a row with a third mark in it.
func isMostOf(masked, body []byte) bool {
	inside := bytes.Count(body, []byte(markSign))
	outside := bytes.Count(masked, []byte(markSign)) - inside
	return 2*len(body) >= len(bytes.TrimSpace(masked)) && outside <= max(mostMarksInAPrompt, inside/4)
}

// longestLoneRow is the most marks that a row by itself plausibly has. More may be whole boards.
const longestLoneRow = 30

// templatesIn returns the templates that account for the most text near the top of a screen.
func templatesIn(screen string, m marks) []template {
	const enoughCovered, mostBytesToAMark, mostTemplates = 1 << 18, 16, 3
	k := newMasker(m)
	coverOf := map[string]int{}
	covered := 0
	// Both limits only save time on a long screen.
	for lines := scanLines(screen); lines.next() && lines.start <= maxHead && covered < enoughCovered; {
		if k.countMarks(lines.line) <= len(lines.line)/mostBytesToAMark {
			continue // Prose is spared the masking.
		}
		k.mask(lines.line)
		start, end := bodyOf(k.masked)
		if isMostOf(k.masked, k.masked[start:end]) {
			coverOf[string(k.masked)] += end - start
			covered += end - start
		}
	}
	// Lines may share a body and differ in their numbers. The commonest speaks for them all.
	bodies := map[string]int{}
	byBody := map[string]template{}
	for _, masked := range commonest(coverOf, len(coverOf)) {
		start, end := bodyOf([]byte(masked))
		body := masked[start:end]
		if bodies[body] == 0 {
			byBody[body] = template{marks: m, before: masked[:start], body: body, after: masked[end:]}
		}
		bodies[body] += coverOf[masked]
	}
	var templates []template
	for _, body := range commonest(bodies, mostTemplates) {
		t := byBody[body]
		isOnOneLine := bodies[body] == len(body)
		if isOnOneLine && len(body) < longestLoneRow {
			continue // One short line is no board. A long one may be a folded board, which checkBoards points out.
		}
		for column := range len(body) {
			if body[column] == markSign[0] {
				t.slots = append(t.slots, column)
			}
		}
		templates = append(templates, t)
	}
	return templates
}

// A printedRow is a line that fits a template. It is small, as there may be many millions.
type printedRow struct {
	start, end int32 // offsets in the screen, without any text that shares the line
	linesApart int32 // It is this far below the row before it, or this is 0 if text parts them.
}

// A fit says how the text on one side of a body compares with the template's.
type fit int

const (
	misfit     fit = iota
	exactFit       // It is the same, but for blanks and the row's number.
	sharedLine     // It has more text.
)

// fewestSlotsAmongText is how many slots a row needs to share its line. A shorter body is found in any sentence.
const fewestSlotsAmongText = 4

// match returns the column at which a line has the template's body, and leaves the line's cells in k.
// If the line is no row, before is a misfit.
func (t template) match(k *masker, line string) (column int, before, after fit) {
	longest := utf8.UTFMax * (len(t.before) + len(t.body) + len(t.after) + 1)
	if k.countMarks(line) < len(t.slots) || (len(t.slots) < fewestSlotsAmongText && len(line) > longest) {
		return 0, misfit, misfit // Most lines are spared the masking.
	}
	k.mask(line)
	masked := k.masked

	// Text on one side may hold marks itself, so the other side says where the body is.
	for _, column := range [...]int{len(masked) - len(t.after) - len(t.body), len(t.before)} {
		if before, after := t.matchAt(masked, column); before != misfit {
			return column, before, after
		}
	}
	column, _ = bodyOf(masked)
	before, after = t.matchAt(masked, column)
	return column, before, after
}

func (t template) matchAt(masked []byte, column int) (before, after fit) {
	end := column + len(t.body)
	if column < 0 || end > len(masked) || string(masked[column:end]) != t.body {
		return misfit, misfit
	}
	if string(masked[:column]) == t.before && string(masked[end:]) == t.after {
		return exactFit, exactFit // Most rows end here, which saves the time that fitOf takes.
	}
	after = t.fitOf(string(masked[end:]), t.after)
	if after == misfit {
		return misfit, misfit
	}
	return t.fitOf(backwards(string(masked[:column])), backwards(t.before)), after
}

func backwards(masked string) string {
	signs := []byte(masked)
	slices.Reverse(signs)
	return string(signs)
}

// fitOf compares what stands beside a body with what usually does. Both are read away from the body.
func (t template) fitOf(found, usual string) fit {
	ignored := " \t" + digitSign
	// Row 10's number is made of the marks 1 and 0, and where a blank is a mark it fills the padding of " 9".
	numberHasMarks := t.digits() || (t.hasBlank() && !strings.HasPrefix(found, markSign))
	if numberHasMarks && strings.Contains(usual, digitSign) && len(found) <= len(usual)+1 {
		ignored += markSign
	}
	text := without(found, ignored)
	usualText := without(usual, ignored)
	if text == usualText {
		return exactFit
	}

	// In "More... .#.." the dots belong to the prompt. But more marks than a prompt ends in, or
	// marks and nothing else, make a longer row, which must not be cut down to fit.
	strayMarks := len(text) - len(strings.TrimLeft(text, markSign))
	if len(t.slots) < fewestSlotsAmongText || strayMarks > mostMarksInAPrompt || strayMarks == len(text) {
		return misfit
	}
	// Where "-" is a mark, this keeps "+---+" from passing for a row such as "|-X-|".
	if usualText != "" && text[0] != usualText[0] {
		return misfit
	}
	return sharedLine
}

// without takes some signs out of a masked line.
func without(masked, signs string) string {
	kept := slices.DeleteFunc([]byte(masked), func(sign byte) bool { return strings.IndexByte(signs, sign) >= 0 })
	return string(kept)
}

// rowsIn returns the lines of a screen that fit, and their slots as boards of one row each.
func (t template) rowsIn(screen string) ([]printedRow, packedBoards) {
	k := newMasker(t.marks)
	slots := packedBoards{width: len(t.slots), height: 1}
	var rows []printedRow
	var linesSinceRow int32
	parted := true
	for lines := scanLines(screen); lines.next(); {
		linesSinceRow++
		column, before, after := t.match(k, lines.line)
		if before == misfit {
			parted = parted || lines.line == cleared || strings.ContainsFunc(lines.line, isWordy)
			continue
		}
		// A piped Enter is not echoed, so a prompt may stand before a board's first
		// row. And a program may forget the line end after its last.
		row := printedRow{start: int32(lines.start), end: int32(lines.start + len(lines.line))}
		if before == sharedLine {
			row.start += int32(offsetOfColumn(lines.line, column))
		} else if !parted {
			row.linesApart = linesSinceRow
		}
		if after == sharedLine {
			row.end = int32(lines.start + offsetOfColumn(lines.line, column+len(t.body)))
		}
		rows = append(rows, row)
		slots.addRow(k.cells[column:], t.slots)
		linesSinceRow = 0
		parted = after == sharedLine
	}
	return rows, slots
}

func offsetOfColumn(line string, column int) int {
	for offset := range line {
		if column == 0 {
			return offset
		}
		column--
	}
	return len(line)
}

// fits reports whether a line is a row.
func (t template) fits(k *masker, line string) bool {
	_, before, _ := t.match(k, line)
	return before != misfit
}

// resemblesRow reports whether a line could be a damaged row, or one of another board: it has a
// mark that can be seen, is at least half as long as a row, and is no words and no divider.
func (t template) resemblesRow(line string) bool {
	visibleMarks := strings.TrimSpace(string(t.live) + string(t.dead))
	if !strings.ContainsAny(line, visibleMarks) || 2*utf8.RuneCountInString(line) < len(t.body) {
		return false
	}
	// With the marks 1 and 0, a heading may be made of marks too.
	isStepNumber := len(line) <= len("10") && isDigits(line)
	return !hasWord(line) && !isDivider(line) && !isStepNumber
}

// evenlySpaced reports whether three slots, from the first on, are evenly spaced in the line.
func (t template) evenlySpaced(first, pitch int) bool {
	return t.slots[first+pitch]-t.slots[first] == t.slots[first+2*pitch]-t.slots[first+pitch]
}
