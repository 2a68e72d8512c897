package main

// The first stage of reading a transcript: its text as a terminal would have shown it, and that
// text mended where boards have lost their blanks or their line breaks. transcript.go explains the terms.

import (
	"image"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A screen is a transcript's text as a terminal would show it. Where that needs
// a line break that the file does not have, the screen has an addedBreak, which
// line numbers do not count.
const (
	addedBreak = "\r\n"
	cleared    = "\x7f" // A line of this stands where the screen was cleared.
)

const (
	maxHead         = 4 << 20 // how much text may stand above the first board, which bounds the time of a search
	maxPromptLength = 500     // how much of a line is read for its words
	maxMargin       = 8       // how many blanks may indent a row, or pad every line, without being cells
)

// A lineScanner goes through the lines of a screen.
type lineScanner struct {
	screen     string
	line       string
	start, end int // The line starts here, and the next one there.
}

func scanLines(screen string) *lineScanner { return &lineScanner{screen: screen} }

func (s *lineScanner) next() bool {
	if s.end >= len(s.screen) {
		return false
	}
	s.start = s.end
	line, _, _ := strings.Cut(s.screen[s.start:], "\n")
	s.end = s.start + len(line) + len("\n")
	s.line = strings.TrimSuffix(line, "\r")
	return true
}

// isUnfinished reports whether the screen ends within the line.
func (s *lineScanner) isUnfinished() bool { return s.end > len(s.screen) }

// The first matches the codes that clear the screen or go back up to redraw it, and the second those
// that go to the start of some other line.
var (
	clearCode   = lazy(`\x1b(?:\[(?:[01]?(?:;[01]?)?[Hf]|[23]J|\d*[AF])|c)`)
	newLineCode = lazy(`\x1b\[(?:\d+(?:;[01]?)?[Hf]|1?E)`)
)

// screensOf returns the text as a terminal would have shown it. Where a guess is needed, it returns
// a screen for each way, the plainest first, and findBoards takes the one with the best boards.
func screensOf(text string) []string {
	const formFeed = "\f"
	text = replaceCodes(decoded(text), clearCode(), formFeed)
	shown := func(clearing string) string {
		screen := strings.ReplaceAll(text, formFeed, clearing)
		screen = replaceCodes(screen, newLineCode(), addedBreak)
		screen = replaceCodes(screen, escapeCode(), "")
		screen = rubbedOut(strings.ReplaceAll(screen, "\a", ""))
		return withLinesRestored(withoutPadding(screen))
	}
	// Where output is buffered, the clearing of a screen lands anywhere, even
	// within a row. But it may also be all that parts two boards.
	screens := []string{shown("")}
	if strings.Contains(text, formFeed) {
		screens = append(screens, shown(addedBreak+cleared+addedBreak))
	}
	for _, screen := range screens {
		if other := respelled(screen); other != screen {
			screens = append(screens, other)
		}
	}
	return screens
}

func replaceCodes(text string, code *regexp.Regexp, with string) string {
	if !strings.Contains(text, "\x1b") {
		return text // A regular expression would copy it twice.
	}
	return code.ReplaceAllLiteralString(text, with)
}

// decoded gives each character that a terminal would show one rune. Bytes that
// are not UTF-8 may be marks from an old code page, so each stays itself.
func decoded(text string) string {
	if !utf8.ValidString(text) {
		text = fromLatin1(text)
	}
	// A NUL is a dead cell in an array of chars that was never set. But where words appear
	// only without the NULs, as in "G\x00e\x00n\x00", the file is UTF-16 without its byte-order mark.
	nul := " "
	start := text[:min(len(text), maxPromptLength)]
	if !hasWord(start) && hasWord(strings.ReplaceAll(start, "\x00", "")) {
		nul = ""
	}
	return withoutVariants(strings.ReplaceAll(strings.ReplaceAll(text, bom, ""), "\x00", nul))
}

// rubbedOut takes away each backspace, and the character before it on its line.
func rubbedOut(text string) string {
	if !strings.Contains(text, "\b") {
		return text // This spares a copy of four times its size.
	}
	var shown []rune
	for _, r := range text {
		if r != '\b' {
			shown = append(shown, r)
		} else if last := len(shown) - 1; last >= 0 && shown[last] != '\n' {
			shown = shown[:last]
		}
	}
	return string(shown)
}

// withoutPadding takes away blanks that end every line, as some editors and web pages add them. Where
// a blank is the dead mark they would widen the board, and cells at its edge would seem wrong.
//
//	"Next:  "  "* *   "    become    "Next:"  "* * "
//
// A line with words must show just that many, since after rows alone they may be cells. One blank is too
// little to go by: many a prompt ends in one. And many blanks fill the lines up to one width instead.
func withoutPadding(screen string) string {
	const fewestBlanks = 2
	padding := len(screen)
	afterWords := len(screen) // the padding of the lines with words
	for lines := scanLines(screen); lines.next() && !lines.isUnfinished(); {
		blanks := len(lines.line) - len(strings.TrimRight(lines.line, " "))
		if blanks < fewestBlanks {
			return screen
		}
		padding = min(padding, blanks)
		if hasWord(lines.line) {
			afterWords = min(afterWords, blanks)
		}
	}
	if afterWords != padding || padding > maxMargin {
		return screen
	}
	return strings.ReplaceAll(screen, strings.Repeat(" ", padding)+"\n", "\n")
}

var (
	flatHeading = lazy(`(?i)\b(?:` + stepWords + `) *#? *\d+(?: repeats step \d+ \(period \d+\)\.?| ?:)?`)
	flatRefusal = lazy(`(?i)error`)
	flatAnswer  = lazy(`[:?>] *(?:[-+\[("']*\d[-\d ,\])"']*(?:[xX] ?\d+)?|(?i:none|quit|q)\b)`)
)

// withLinesRestored gives headings and answers their lines back, in a transcript that was
// pasted as one paragraph, as the course's own sample was:
//
//	... to begin with: 20 Step 0: d d A d ...
//
// The rows stay joined, for unfolded to part. It leaves a huge text alone, which would take long.
func withLinesRestored(screen string) string {
	if strings.Contains(strings.TrimSpace(screen), "\n") || len(screen) > maxHead {
		return screen
	}
	screen = flatHeading().ReplaceAllString(screen, addedBreak+"$0"+addedBreak)
	screen = flatRefusal().ReplaceAllString(screen, addedBreak+"$0")
	return flatAnswer().ReplaceAllString(screen, "$0"+addedBreak)
}

// respelled rewrites rows whose cells are not one character each, and so fit no template:
//
//	[[0, 1], [1, 1]]     a whole board on a line becomes a row to a line
//	[True, False]        becomes [1, 0]
//	[][]  []             becomes ████  ██
func respelled(screen string) string {
	const newBoard = addedBreak + cleared + addedBreak
	if containsAny(screen, "], [", "],[", ") (", "[]", "rue", "alse") {
		screen = strings.NewReplacer(
			// A list of lists may be on one line.
			"], [", "]"+addedBreak+"[", "],[", "]"+addedBreak+"[", ") (", ")"+addedBreak+"(",
			"[[", newBoard+"[", "((", newBoard+"(",
			"[]", "██",
			"True,", "1,", "True]", "1]", "False,", "0,", "False]", "0]",
			"true,", "1,", "true]", "1]", "false,", "0,", "false]", "0]",
		).Replace(screen)
	}
	// An emoji fills two columns, so beside it a dead cell is two blanks. Most
	// screens lack one or the other, and are spared the copy.
	if !strings.Contains(screen, "  ") || !strings.ContainsFunc(screen, isWide) {
		return screen
	}
	var doubled strings.Builder
	for _, r := range screen {
		doubled.WriteRune(r)
		if isWide(r) {
			doubled.WriteRune(r)
		}
	}
	return doubled.String()
}

// Repairs. Each invents text, so findBoards asks for one only when it has a sign that it is needed.

// rowsOfOneMark returns the character that most often has lines to itself among blanks, or 0.
func rowsOfOneMark(screen string) rune {
	times := map[rune]int{}
	// The limit only saves time on a long screen.
	for lines := scanLines(screen); lines.next() && lines.start <= maxHead; {
		if found := marksIn(lines.line, 2); len(found) == 1 && !isDividerAmongBlanks(lines.line) {
			times[found[0]]++
		}
	}
	return commonestOr(0, times)
}

// isDivider is true of a line such as "*****".
func isDivider(line string) bool {
	line = strings.TrimSpace(line)
	first, _ := utf8.DecodeRuneInString(line)
	return strings.Trim(line, string(first)) == ""
}

// isDividerAmongBlanks is isDivider, but lets a few live marks pass for a row, such as a block's or a blinker's.
func isDividerAmongBlanks(line string) bool {
	const usualLiveMarks, mostInARow = "*#@OoXx█■", 4
	text := strings.TrimSpace(line)
	mayBeARow := strings.ContainsAny(text, usualLiveMarks) && utf8.RuneCountInString(text) <= mostInARow
	return isDivider(line) && !mayBeARow
}

// A blankRepair is a screen whose rows have been given back their dead cells.
type blankRepair struct {
	screen string
	marks  marks

	// If every row was trimmed, the longest may be short too, and only the size can say by how much.
	needsSize     bool
	lengthsDiffer bool // They were trimmed to different lengths.
}

// restoreBlanks repairs rows of a mark among blanks, which fit no template once their lengths differ:
//
//	"* *"   become   "* *  "
//	"*"              "*    "
//
// The width is 0 if it is not known. If there is nothing that it can repair, the screen it returns is empty.
func restoreBlanks(screen string, width int) blankRepair {
	live := rowsOfOneMark(screen)
	if live == 0 {
		return blankRepair{}
	}
	lines := strings.Split(screen, "\n")
	whole := lines[:len(lines)-1] // What the last line lacks is cut off, and not blank.
	isRow := func(line string) bool { return strings.Trim(line, string(live)+" ") == "" }
	shortest := math.MaxInt
	longest := 0
	trimmed := true
	for _, line := range whole {
		if isRow(line) && !isDividerAmongBlanks(line) {
			shortest = min(shortest, utf8.RuneCountInString(line))
			longest = max(longest, utf8.RuneCountInString(line))
			trimmed = trimmed && !strings.HasSuffix(line, " ")
		}
	}
	if !trimmed && !padStrippedBoards(whole, isRow, longest) {
		return blankRepair{}
	}
	pitch := pitchAmongBlanks(screen, live)
	fullLength := max(longest, width*pitch)
	if width == 0 {
		fullLength = longest + pitch
	}
	for i, line := range whole {
		if trimmed && isRow(line) {
			whole[i] += blanksFor(line, fullLength)
		}
	}
	return blankRepair{
		screen:        strings.Join(lines, "\n"),
		marks:         marks{live, ' '},
		needsSize:     trimmed,
		lengthsDiffer: trimmed && shortest < longest,
	}
}

// pitchAmongBlanks is 2 if a blank follows each cell, so that no two live marks touch.
func pitchAmongBlanks(screen string, live rune) int {
	if strings.Contains(screen, string(live)+string(live)) {
		return 1
	}
	return 2
}

func blanksFor(line string, width int) string {
	return strings.Repeat(" ", max(0, width-utf8.RuneCountInString(line)))
}

// padStrippedBoards is for a program that trims each board as a whole, which
// shortens its first and last row. It fails if any board has a blank at either end.
func padStrippedBoards(lines []string, isRow func(string) bool, width int) bool {
	inBoard := func(i int) bool {
		exists := 0 <= i && i < len(lines)
		return exists && lines[i] != "" && isRow(lines[i])
	}
	for i, line := range lines {
		switch {
		case !inBoard(i) || inBoard(i-1) == inBoard(i+1):
		case inBoard(i+1) && !strings.HasPrefix(line, " "):
			lines[i] = blanksFor(line, width) + line
		case inBoard(i-1) && !strings.HasSuffix(line, " "):
			lines[i] = line + blanksFor(line, width)
		case i < len(lines)-1: // The last board may be cut off.
			return false
		}
	}
	return true
}

// unfolded gives each row a line of its own, where a program prints whole boards without a line
// break and leaves it to a terminal of 80 columns to fold them. It reports whether there were any.
func unfolded(screen string, m marks, size image.Point) (string, bool) {
	rowLength := size.X
	if m.dead == ' ' {
		rowLength *= pitchAmongBlanks(screen, m.live)
	}
	boardLength := rowLength * size.Y
	isMark := func(r rune) bool { return r == m.live || r == m.dead || r == ' ' }

	var repaired strings.Builder
	copied := 0
	for end := 0; end < len(screen); {
		skipped := strings.IndexFunc(screen[end:], isMark)
		if skipped < 0 {
			break
		}
		start := end + skipped
		end = len(screen) - len(strings.TrimLeftFunc(screen[start:], isMark))
		if end-start < boardLength {
			continue
		}
		cells := wholeBoards(screen[start:end], m, boardLength, end == len(screen))
		if len(cells) == 0 {
			continue
		}
		repaired.WriteString(screen[copied:start] + addedBreak)
		for ; len(cells) >= rowLength; cells = cells[rowLength:] {
			repaired.WriteString(string(cells[:rowLength]) + addedBreak)
		}
		copied = end
	}
	return repaired.String() + screen[copied:], copied > 0
}

// mostMarksInAPrompt is how many a prompt may end in, as "More..." does.
const mostMarksInAPrompt = 3

// wholeBoards returns the cells in a stretch of marks and blanks, or nil if they do not come out
// as boards. A few marks too many at the start are the end of a prompt, such as "More...".
func wholeBoards(stretch string, m marks, boardLength int, mayBeCutOff bool) []rune {
	if !m.hasBlank() {
		stretch = strings.ReplaceAll(stretch, " ", "")
	}
	cells := []rune(stretch)
	if extra := len(cells) % boardLength; extra <= mostMarksInAPrompt && (len(cells) < 2*boardLength || !mayBeCutOff) {
		return cells[extra:]
	}
	if mayBeCutOff {
		return cells
	}
	return nil
}
