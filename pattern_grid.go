package main

// Reading a pattern that is written as rows of cells: a drawing such as LifeWiki's
// plaintext, or a grid as courses, spreadsheets and students' programs write it.
//
// People write those in many ways, so the way is settled first, from the head of the file. Take this one:
//
//	# my blinker
//	3 4
//	0,0,0,0
//	1,1,1,0
//	0,0
//
// Each line is first made bare, with one character to a cell: "0000". Then each stage returns a value:
//
//	syntax    which lines are comments, or a frame                      # begins a comment
//	sample    the first rows, and the heading and the size above them   three rows, under the size 3 and 4
//	alphabet  which characters are live cells, and which dead ones      1 and 0
//	spacing   whether blanks and empty lines are cells, or only gaps    gaps
//	extent    whether rows may stop short                               they may, under a size
//
// Then the rows are read one at a time, so a file need never be held whole. This one becomes a whole
// board of 4x3, with a note that its last row was filled up.
//
// A silent misread is the worst outcome. So where two ways are both likely, the file is refused with a cure.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxGridRows is more than any board has, since the endless plane can take a taller pattern.
const maxGridRows = 4 * maxSide

const knownForms = "the known forms are RLE, plaintext, Life 1.05 and 1.06, a grid in two marks, " +
	"and a list of cells under the line \"x y\""

// A gridFile is a file that is taken for a drawing or a grid.
type gridFile struct {
	head   []byte
	isCut  bool      // The head is only the start of the file.
	rest   io.Reader // the text after the head
	isJSON bool      // It is a list of lists, which may be laid out in any way.
	given  marks     // empty unless the user has chosen them
}

// readGrid fills in p from a drawing or a grid.
func (p *pattern) readGrid(f gridFile) error {
	r, err := f.newRowReader(p)
	if err != nil && f.isCut {
		return fmt.Errorf("no header in the first %d MiB, and they are no drawing: %w", len(f.head)>>20, err)
	}
	if err != nil {
		return err
	}
	err = eachGridLine(io.MultiReader(bytes.NewReader(f.head), f.rest), f.isJSON, r.readLine)
	if err != nil {
		return err
	}
	return r.finish()
}

func (f gridFile) newRowReader(into *pattern) (*rowReader, error) {
	lines, err := f.headLines()
	if err != nil {
		return nil, err
	}
	s := f.sampleOf(lines, chooseSyntax(lines, f.given))
	if len(s.rows) == 0 && s.heading == "" && s.size == nil {
		return nil, errors.New("no pattern in it: it is empty, or has only comments")
	}
	letters, err := chooseAlphabet(s, f.given)
	if err != nil {
		return nil, err
	}
	space := chooseSpacing(s, letters)
	if s.heading != "" && letters.hasDots && s.looksBig() {
		return nil, errStyle(bigStyle)
	}
	reach := chooseExtent(s, letters, space)
	return &rowReader{sample: s, alphabet: letters, spacing: space, extent: reach, into: into, lastY: -1}, nil
}

// Lines.

// A gridLine is a line of the file.
type gridLine struct {
	number  int
	raw     string
	trimmed string
	text    string // as bare leaves it
	framed  bool   // It has the sides of a frame, which the text leaves out.
}

func (l gridLine) isBlank() bool { return !l.framed && strings.TrimSpace(l.text) == "" }

// eachGridLine visits every line. In JSON, line breaks mean nothing, and each list counts as a line.
func eachGridLine(r io.Reader, isJSON bool, visit func(gridLine) error) error {
	if isJSON {
		r = withAListToALine(r)
	}
	return eachTextLine(r, 0, func(raw string, number int) (bool, error) {
		l := gridLine{number: number, raw: raw, trimmed: strings.TrimFunc(raw, isBlank)}
		if isJSON && l.trimmed != "" && !isComment(l.trimmed) {
			l.raw = "[" + strings.TrimLeft(raw, "[, \t") + "]"
		}
		l.text = bare(l.raw)
		_, l.framed = insideOf(l.trimmed, bars)
		return l.trimmed != "" && !isComment(l.trimmed), visit(l)
	})
}

// withAListToALine ends a line at each ], in place of the line breaks.
func withAListToALine(r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		for i, c := range p[:n] {
			switch c {
			case '\n':
				p[i] = ' '
			case ']':
				p[i] = '\n'
			}
		}
		return n, err
	})
}

// headLines returns the whole lines of the head, but for the empty ones.
func (f gridFile) headLines() ([]gridLine, error) {
	const mostLines = 2 * maxGridRows // That leaves room for comments.
	head := f.head
	if f.isCut {
		head = head[:bytes.LastIndexAny(head, "\n]")+1]
	}
	var lines []gridLine
	err := eachGridLine(bytes.NewReader(head), f.isJSON, func(l gridLine) error {
		if l.raw != "" {
			lines = append(lines, l)
		}
		if len(lines) > mostLines {
			return errPatternSize
		}
		return nil
	})
	return lines, err
}

// bars stand at the sides of a frame.
const bars = "|│┃║"

// insideOf returns what stands between two of the same of some characters, at the ends of text.
func insideOf(text, ends string) (inside string, ok bool) {
	first, size := utf8.DecodeRuneInString(text)
	if len(text) <= 2*size || !strings.ContainsRune(ends, first) || !strings.HasSuffix(text, text[:size]) {
		return text, false
	}
	return text[size : len(text)-size], true
}

// bare leaves one character for each cell of a row, and makes every blank a space:
//
//	[0, 1, 1],    |*| |*|    "1";"0"    become    011    * *    10
//
// It does nothing to a line that such things do not divide into cells, so that a refusal can quote it.
func bare(line string) string {
	if isBare(line) || !utf8.ValidString(line) {
		return line
	}
	row := withoutEnds(withPlainBlanks(withoutVariants(line)))
	for _, separator := range [...]string{",", ";", "\t", "|", "│", "][", "] ["} {
		if strings.Contains(strings.TrimLeft(row, "\t"), separator) {
			return joinFields(row, separator)
		}
	}
	if inside, ok := insideOf(strings.TrimSpace(row), quotes); ok {
		return inside
	}
	return row
}

const quotes = `"'`

// isBare is a quick test that most rows pass.
func isBare(line string) bool {
	for _, c := range []byte(line) {
		switch c {
		case ',', ';', '"', ')', ']':
			return false
		}
		if c < ' ' || c >= '{' {
			return false
		}
	}
	return true
}

// withPlainBlanks makes a space of a NUL and of any blank but a tab.
func withPlainBlanks(line string) string {
	return strings.Map(func(r rune) rune {
		if r == 0 || (r != '\t' && unicode.IsSpace(r)) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(line, bom, ""))
}

// withoutEnds takes off the bars of a frame, or the brackets of a list.
func withoutEnds(line string) string {
	trimmed := strings.TrimSpace(line)
	if inside, ok := insideOf(trimmed, bars); ok {
		return inside
	}
	list := strings.TrimRight(trimmed, ",;")
	items := strings.TrimRight(list, "])}")
	if items == list {
		return line
	}
	items = strings.TrimLeft(strings.TrimPrefix(items, "#2A"), "[({")
	return strings.TrimSuffix(listWords().Replace(items+" "), " ")
}

// listWords is how Python, JSON and NumPy write 1 and 0.
var listWords = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("true", "1", "false", "0", "True", "1", "False", "0", "1. ", "1 ", "0. ", "0 ")
})

// joinFields returns the row as it is unless each field is one mark, or blank.
func joinFields(row, separator string) string {
	var joined strings.Builder
	for rest := row; rest != ""; {
		var field string
		field, rest, _ = strings.Cut(rest, separator)
		field, _ = insideOf(strings.TrimSpace(field), quotes)
		if utf8.RuneCountInString(field) > 1 {
			return row
		}
		joined.WriteString(cmp.Or(field, " "))
	}
	return joined.String()
}

// Syntax. A # is the trouble: it starts a comment, but is also a common mark for
// a live cell, and some people draw a frame with it.

// A hashUse is what a # at the start of a line means in a file.
type hashUse int

const (
	hashComments hashUse = iota
	hashCells            // It starts a row, if the line has nothing but cells.
	hashFrame            // It is a side of a frame, if the line ends in one too.
)

// A syntax tells the rows of a file from its other lines.
type syntax struct {
	hash     hashUse
	hashRow  string // With hashCells, a row that starts with # is made of these characters.
	isFramed bool
}

// chooseSyntax decides what # is. Taken wrongly, a row vanishes as a comment, or a comment becomes live cells.
//
//	# glider      #.#      #####
//	.O.           ..#      # * #
//	a comment     a mark   a frame
func chooseSyntax(lines []gridLine, given marks) syntax {
	isGiven := given.live == '#' || given.dead == '#'
	if !isGiven && hasHashFrame(lines) {
		return syntax{hash: hashFrame, isFramed: true}
	}
	s := syntax{
		hash:     hashCells,
		hashRow:  "#,;\t|" + deadMarks + string(given.live) + string(given.dead),
		isFramed: slices.ContainsFunc(lines, func(l gridLine) bool { return l.framed }),
	}
	// The rows that do not start with # decide. It is a mark if they have it too, as "..#" does, or if
	// they have no live mark at all, as when "###" stands among rows of dots.
	others := string(marksOfRows(slices.DeleteFunc(s.sortLines(lines).rows, startsWithHash)))
	needsIt := given == marks{} && isMadeOf(others, deadMarks)
	if !isGiven && !needsIt && !strings.Contains(others, "#") {
		s.hash = hashComments
	}
	return s
}

func startsWithHash(l gridLine) bool {
	return strings.HasPrefix(l.trimmed, "#") && isComment(l.trimmed)
}

// hasHashFrame reports whether every row has a # at both ends, and another live mark is between them.
func hasHashFrame(lines []gridLine) bool {
	rows := syntax{hash: hashFrame, isFramed: true}.sortLines(lines).filled()
	for _, l := range rows {
		if !l.framed || !startsWithHash(l) || strings.Contains(l.text, "#") {
			return false
		}
	}
	if isMadeOf(string(marksOfRows(rows)), deadMarks) {
		return false
	}
	// A line of nothing but # between the rows would be dropped as the frame's. It is a row of live cells.
	crossesTheMiddle := func(l gridLine) bool {
		return isDividerOfHashes(l) && rows[0].number < l.number && l.number < rows[len(rows)-1].number
	}
	return !slices.ContainsFunc(lines, crossesTheMiddle)
}

func isMadeOf(text, characters string) bool { return strings.Trim(text, characters) == "" }

// rowOf returns a line as a row, which may be blank. It fails for a comment, and for the top or the bottom of a frame.
func (s syntax) rowOf(l gridLine) (row gridLine, ok bool) {
	isOutsideTheFrame := s.isFramed && !l.framed
	switch {
	case isOutsideTheFrame && isEdgeOfFrame(l.raw) && s.hash != hashFrame:
		return l, false
	case !isComment(l.trimmed):
		return l, true
	case s.hash == hashCells:
		return l, startsWithHash(l) && isMadeOf(l.trimmed, s.hashRow)
	case s.hash == hashFrame:
		return insideHashFrame(l)
	}
	return l, false
}

// isEdgeOfFrame is true of a line such as "+---+".
func isEdgeOfFrame(line string) bool {
	return strings.ContainsAny(line, "-=_─━═") && !strings.ContainsFunc(line, isWordy)
}

// isDividerOfHashes is true of the top or the bottom of a frame, such as "####" or "# # #".
func isDividerOfHashes(l gridLine) bool {
	const sides = 2
	return strings.Count(l.trimmed, "#") > sides && isMadeOf(l.trimmed, "# ") && pitchOf(l.trimmed) != unevenPitch
}

func insideHashFrame(l gridLine) (row gridLine, ok bool) {
	inside, hasSides := insideOf(l.trimmed, "#")
	if !hasSides || isDividerOfHashes(l) || hasWord(inside) {
		return l, false
	}
	l.text = bare(inside)
	l.framed = true
	return l, true
}

// The sample.

// A sample is the first rows of a grid, and what stands around them.
type sample struct {
	syntax
	rows        []gridLine // Some may be blank, but none is an empty line.
	firstLength int        // that of the first row that is not blank, or 0

	heading string
	size    []int // nil, or two numbers in either order
	top     int   // So many lines of the file are taken by the heading and the size, and whatever is above those.

	isCut           bool // More rows may follow.
	isJSON          bool
	isPlaintext     bool // The file opens with !, as LifeWiki's do.
	hasHashComments bool
	endsEmpty       bool // An empty line follows the last row.
}

var (
	gridHeading = lazy(`^(?i)[\s=*-]*(?:` +
		`(?:` + stepWords + `)\s*[#:]?\s*\d+(?:[\s=*:-]*|: population (\d+).*| repeats step .*)` +
		`|board has stabilized, final state:)$`)
	sizeLine = lazy(`^([1-9]\d{0,4})(?:(?:\s*[,xX]\s*|\s+)(\d+))?$`)
)

func (f gridFile) sampleOf(lines []gridLine, lineSyntax syntax) sample {
	s := lineSyntax.sortLines(lines)
	if filled := s.filled(); len(filled) > 0 {
		s.firstLength = fullLength(filled[0])
	}
	s.isCut = f.isCut
	s.isJSON = f.isJSON
	opensLikePlaintext := bytes.HasPrefix(bytes.TrimLeftFunc(f.head, isBlank), []byte("!"))
	s.isPlaintext = opensLikePlaintext && s.top == 0
	blanksAtTheEnd := f.head[len(bytes.TrimRight(f.head, " \n")):]
	s.endsEmpty = bytes.Count(blanksAtTheEnd, []byte("\n")) > 1
	return s
}

// sortLines makes a sample of what the lines themselves say. A syntax is chosen by trying it so.
func (lineSyntax syntax) sortLines(lines []gridLine) sample {
	const longestPause = 200
	s := sample{syntax: lineSyntax}
	isAtTheTop := true
	for _, l := range lines {
		row, isRow := s.rowOf(l)
		if !isRow {
			s.hasHashComments = s.hasHashComments || startsWithHash(l)
			continue
		}
		if len(l.raw) < longestPause && isPause(l.raw) {
			break // The board was copied from a run, along with its "Press enter to continue".
		}
		if isAtTheTop && gridHeading().MatchString(l.trimmed) {
			s.heading = l.raw
			s.top = l.number
			s.rows = nil
			continue
		}
		isAtTheTop = isAtTheTop && mayBeAboveTheGrid(row)
		s.rows = append(s.rows, row)
	}
	if size, lastLine := sizeAbove(s.rows); size != nil {
		s.size = size
		s.top = lastLine
		s.rows = slices.DeleteFunc(s.rows, func(l gridLine) bool { return l.number <= lastLine })
	}
	return s
}

// mayBeAboveTheGrid is true of a row such as "####", which is a comment if a heading or a size follows it.
func mayBeAboveTheGrid(l gridLine) bool { return l.isBlank() || (startsWithHash(l) && !l.framed) }

// sizeAbove finds a size on the first two rows or on the first, and returns the number of its last line.
func sizeAbove(rows []gridLine) (size []int, lastLine int) {
	for len(rows) > 0 && mayBeAboveTheGrid(rows[0]) {
		rows = rows[1:]
	}
	filled := withoutBlankRows(rows)
	for count := min(2, len(filled)); count > 0; count-- {
		size = numbersOfASize(filled[:count])
		lastLine = filled[count-1].number
		if size == nil {
			continue
		}
		if passForRows(filled[:count], filled[count:]) {
			break
		}
		return size, lastLine
	}
	return nil, 0
}

// numbersOfASize returns two numbers, or nil. A single one is both sides of a square.
func numbersOfASize(lines []gridLine) []int {
	var numbers []int
	for _, l := range lines {
		groups := sizeLine().FindStringSubmatch(l.trimmed)
		if groups == nil {
			return nil
		}
		for _, digits := range groups[1:] {
			if n, ok := wholeNumber(digits); ok {
				numbers = append(numbers, n)
			}
		}
	}
	if len(numbers) > 2 {
		return nil
	}
	return []int{numbers[0], numbers[len(numbers)-1]}
}

// passForRows reports whether some numbers are like the rows below them.
// Above "01", the line "10" is a row and no size.
func passForRows(numbers, below []gridLine) bool {
	for _, l := range numbers {
		if !isMadeOf(l.text, "01 \t") || pitchOf(l.text) == unevenPitch {
			return false
		}
	}
	return len(below) == 0 || trimmedLength(numbers[0]) == trimmedLength(below[0])
}

func withoutBlankRows(rows []gridLine) []gridLine {
	return slices.DeleteFunc(slices.Clone(rows), gridLine.isBlank)
}

func (s sample) filled() []gridLine { return withoutBlankRows(s.rows) }

// padding is how many blanks follow the heading. Every line is taken to have as many, which are then no dead cells.
func (s sample) padding() int { return len(s.heading) - len(strings.TrimRight(s.heading, " ")) }

// pitchOf returns how many columns apart the marks of a row are, or else one of these.
const (
	unevenPitch = 0
	anyPitch    = -1 // The row has fewer than two marks.
)

func pitchOf(row string) int {
	pitch := anyPitch
	sinceMark := 0
	for i, mark := range strings.TrimSpace(row) {
		sinceMark++
		if mark == ' ' {
			continue
		}
		if i > 0 {
			pitch = commonPitch(pitch, sinceMark)
		}
		sinceMark = 0
	}
	return pitch
}

func commonPitch(a, b int) int {
	if a == b || min(a, b) == anyPitch {
		return max(a, b)
	}
	return unevenPitch
}

func (s sample) pitch() int {
	pitch := anyPitch
	for _, l := range s.rows {
		pitch = commonPitch(pitch, pitchOf(l.text))
	}
	return pitch
}

// isEven reports whether the marks of all rows stand in the same columns, so that no blank need be a cell.
func (s sample) isEven() bool { return s.pitch() != unevenPitch && allAlike(s.filled(), marginOf) }

// isRectangle reports whether every row is as long from its first mark to its last.
func (s sample) isRectangle() bool { return allAlike(s.filled(), trimmedLength) }

// isSheet reports whether the rows are all of one length, blanks and all, with no other line among them.
func (s sample) isSheet() bool {
	lines := s.rows[len(s.rows)-1].number - s.rows[0].number + 1
	return lines == len(s.rows) && allAlike(s.rows, fullLength)
}

// looksBig reports whether the rows could be in the style big, with three lines and a gap to each cell.
// Read as a drawing, each cell would become nine.
func (s sample) looksBig() bool {
	return s.pitch() == unevenPitch && s.isRectangle() && len(s.filled())%3 == 0
}

func allAlike(rows []gridLine, measure func(gridLine) int) bool {
	if len(rows) == 0 {
		return true
	}
	first := measure(rows[0])
	return !slices.ContainsFunc(rows, func(l gridLine) bool { return measure(l) != first })
}

func marginOf(l gridLine) int      { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }
func fullLength(l gridLine) int    { return utf8.RuneCountInString(l.text) }
func trimmedLength(l gridLine) int { return utf8.RuneCountInString(strings.TrimSpace(l.text)) }

// The alphabet.

// drawingMarks are all alive in a drawing, among dots and blanks.
const drawingMarks = "Oo*Xx"

// An alphabet says which characters are cells.
type alphabet struct {
	marks
	isDrawing bool // All of drawingMarks are alive.
	isGiven   bool
	hasDots   bool // The dead mark is a dot, and the file does use it.
}

func drawingAlphabet() alphabet { return alphabet{marks: marks{'*', '.'}, isDrawing: true} }

// marksOfRows returns enough of the marks to show whether the rows are a drawing.
func marksOfRows(rows []gridLine) []rune {
	const most = len(drawingMarks) + 2
	var found []rune
	for _, l := range rows {
		found = marksIn(string(found)+string(marksIn(l.text, most)), most)
	}
	return slices.DeleteFunc(found, isNoMark)
}

func isNoMark(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }

func chooseAlphabet(s sample, given marks) (alphabet, error) {
	if given != (marks{}) {
		return alphabet{marks: given, isGiven: true, hasDots: given.dead == '.'}, nil
	}
	found := marksOfRows(s.rows)
	a, err := alphabetOf(s, found)
	a.hasDots = a.dead == '.' && slices.Contains(found, '.')
	return a, err
}

func alphabetOf(s sample, found []rune) (alphabet, error) {
	text := string(found)
	first, second := pair(found)
	hasHalves := strings.ContainsAny(text, "▀▄")
	isPrintedInBlocks := text == "█" && s.heading != ""
	hasOAndX := strings.ContainsAny(text, "Oo") && strings.ContainsAny(text, "Xx")
	switch {
	case isMadeOf(text, "▀▄█") && (hasHalves || isPrintedInBlocks):
		return alphabet{}, errStyle(compactStyle)
	case hasOAndX && isMadeOf(text, "OoXx") && s.isEven():
		// In a drawing both are alive. But with no dots or blanks one must be dead,
		// and people use them both ways round.
		return alphabet{}, errInDoubt(marks{first, second})
	case isMadeOf(text, "."+drawingMarks):
		return drawingAlphabet(), nil
	case len(found) == 1:
		return alphabetOfOneMark(s, first)
	case len(found) > 2 && isMadeOf(text, "ABd"):
		return alphabet{}, errColors
	case len(found) > 2:
		return alphabet{}, errStrayMark(s)
	case !marksOf(first, second).inDoubt():
		return alphabet{marks: marksOf(first, second)}, nil
	case !s.isEven(): // The blanks are cells, then, and one of the two marks is astray.
		return alphabet{}, errStrayMark(s)
	}
	return alphabet{}, errInDoubt(marks{first, second})
}

// alphabetOfOneMark tells a live mark among blanks from a board that is all dead, or all alive.
func alphabetOfOneMark(s sample, mark rune) (alphabet, error) {
	amongBlanks := alphabet{marks: marks{mark, ' '}}
	byItself := alphabet{marks: marksOf(mark, 0)}
	hasGaps := s.pitch() > 1
	fillsARectangle := s.isEven() && s.isRectangle() && !hasGaps
	isSolid := fillsARectangle && !s.isFramed
	switch {
	case mark == 'A' || mark == 'd': // "d d d" is one of our own boards.
		return byItself, nil
	case mark == '1' || mark == 'D' || strings.ContainsRune(deadMarks, mark):
		// "0 0 0" in every row is an empty board. But "0 0" above " 0" is a drawing, with 0 for alive.
		blanksAreCells := !s.isEven() || (hasGaps && !s.isRectangle())
		isDrawnInAFrame := s.isFramed && mark != '-'
		if blanksAreCells || isDrawnInAFrame {
			return amongBlanks, nil
		}
		return byItself, nil
	case isSolid && mark != '#' && mark != '█': // "~~" above "~~" is a block, or an empty sea.
		err := fmt.Errorf("it is not clear whether %q is alive; if it is, pass -marks %q", mark, string(mark)+" ")
		return alphabet{}, err
	}
	return amongBlanks, nil
}

// errStrayMark refuses rows with too many marks. It names the first that is not one of their usual ones.
func errStrayMark(s sample) error {
	a := usualAlphabet(s)
	rows := s.filled()
	strayIn := func(l gridLine) string {
		_, rest := a.readRow(nil, l.text, true)
		return rest
	}
	i := max(0, slices.IndexFunc(rows, func(l gridLine) bool { return strayIn(l) != "" }))
	if i > 0 {
		return atLine(rows[i].number, a.errUnexpected(rows[i], strayIn(rows[i])))
	}
	why := fmt.Sprintf("%q is no row of cells", shorten(rows[0].trimmed))
	if strayIn(rows[len(rows)-1]) == "" {
		why += "; if it is a title, put # before it"
	}
	return atLine(rows[0].number, fmt.Errorf("%s (%s)", why, knownForms))
}

// likelyRows are the lines that decide what is usual, so that a refusal names the odd one out. A script
// may have a small grid and then forty commands such as "r", which must not outvote it.
func (s sample) likelyRows() []gridLine {
	rows := slices.DeleteFunc(s.filled(), func(l gridLine) bool { return hasWord(l.text) })
	if len(rows) == 0 {
		return nil
	}
	firstLength := trimmedLength(rows[0])
	return slices.DeleteFunc(rows, func(l gridLine) bool { return 2*trimmedLength(l) < firstLength })
}

// usualAlphabet goes by the two commonest marks. A line that is repeated, as a command is, counts once.
func usualAlphabet(s sample) alphabet {
	s.rows = s.likelyRows()
	times := map[rune]int{}
	seen := map[string]bool{}
	for _, l := range s.rows {
		if seen[l.text] {
			continue
		}
		seen[l.text] = true
		for _, r := range l.text {
			times[r]++
		}
	}
	delete(times, ' ')
	first, second := pair(slices.DeleteFunc(commonest(times, 2), isNoMark))
	m := marksOf(first, second)
	switch {
	case isMadeOf(string(first)+string(second), "\x00."+drawingMarks):
		return drawingAlphabet()
	case m.inDoubt() && !s.isEven():
		return alphabet{marks: marks{first, ' '}}
	}
	return alphabet{marks: m}
}

var errColors = errors.New("a printed board in Immigration's two colors cannot be read back; -save keeps one as RLE")

func errStyle(s style) error {
	return fmt.Errorf("a board in the style %v cannot be read back; print it with -style dots, or use -save", s)
}

// readRow appends a 1 or a 0 for each cell in a row. With gaps, blanks only stand between
// the cells. It returns the rest of the row from a character that has no place in it, if any.
func (a alphabet) readRow(to []byte, row string, gaps bool) (cells []byte, rest string) {
	for i, mark := range row {
		switch {
		case mark == a.live:
			to = append(to, 1)
		case mark == a.dead:
			to = append(to, 0)
		case mark == ' ' || mark == '\t':
			if !gaps {
				to = append(to, 0)
			}
		case a.isDrawing && strings.ContainsRune(drawingMarks, mark):
			to = append(to, 1)
		default:
			return to, row[i:]
		}
	}
	return to, ""
}

func (a alphabet) spells(text string) bool {
	_, rest := a.readRow(nil, text, true)
	return rest == ""
}

// errUnexpected refuses the character that the rest of a line starts with.
func (a alphabet) errUnexpected(l gridLine, rest string) error {
	where := "where a drawing has * or O for a live cell, and . or a space for a dead one"
	if !a.isDrawing {
		where = fmt.Sprintf("where this grid has only %q for a live cell and %q for a dead one",
			cmp.Or(a.live, '*'), cmp.Or(a.dead, ' '))
	}
	return unexpected(rest, max(0, strings.Index(l.raw, rest[:1])), where)
}

// Spacing.

// A spacing says what the blanks and the empty lines of a grid are.
type spacing struct {
	gaps bool // Blanks only stand between cells. Otherwise they are dead ones.

	// A whole board whose dead cells are blanks has them at its sides too.
	// Around any other grid, blanks are a mere margin.
	blankSides bool

	isDouble bool // An empty line follows each row, and is no row itself.
}

func (s sample) isWhole(a alphabet) bool { return a.standard() || s.heading != "" || s.size != nil }

func chooseSpacing(s sample, a alphabet) spacing {
	const widestPitchOfDots = 3
	space := spacing{gaps: a.live != ' ' && a.dead != ' '}
	if a.dead == '.' {
		// Among dots, a blank is one more dead cell: "*. *" has four. But ". * * ." has four too, if
		// the marks of every row stand that evenly.
		hasGaps := 1 < s.pitch() && s.pitch() <= widestPitchOfDots
		space.gaps = a.hasDots && hasGaps && s.isEven()
	}
	space.blankSides = s.isWhole(a) && !space.gaps && !a.hasDots
	space.isDouble = isDoubleSpaced(s, a, space)
	return space
}

// isLikeADrawing is true where it is usual to leave out dead cells: the end of a row, or all of it.
func isLikeADrawing(a alphabet, space spacing) bool { return a.dead == '.' || !space.gaps }

// isDoubleSpaced reports whether the empty line after each row is only spacing, as print(row + "\n")
// leaves it. Taken for dead rows, such lines would pull the pattern apart.
func isDoubleSpaced(s sample, a alphabet, space spacing) bool {
	rows := s.filled()
	if space.blankSides {
		isEmpty := func(l gridLine) bool { return l.isBlank() && len(l.text) <= s.padding() }
		rows = slices.DeleteFunc(slices.Clone(s.rows), isEmpty)
	}
	if !areOnEveryOtherLine(rows) {
		return false
	}
	hasFullRows := a.hasDots && s.isRectangle()
	hasRowsOfBlanks := !a.hasDots && s.isSheet()
	switch {
	case s.size != nil && !space.blankSides: // The size says how many rows there are.
		return s.needsEveryRow(a, space)
	case !isLikeADrawing(a, space) && s.isRectangle(): // Who writes "0 1 0" writes a dead row as "0 0 0".
		return true
	case s.isPlaintext || hasRowsOfBlanks: // The format says that those lines are rows, or their blanks do.
		return false
	}
	// In a drawing an empty line can be a dead row, so it takes more to show that they are mere spacing:
	// one after the last row too, or rows that spell out all their dots. finish then adds a note.
	if s.endsEmpty && (hasFullRows || space.blankSides) {
		return true
	}
	return len(rows) > 2 && (s.endsEmpty || hasFullRows)
}

func areOnEveryOtherLine(rows []gridLine) bool {
	for i, l := range rows {
		if l.number != rows[0].number+2*i {
			return false
		}
	}
	return len(rows) > 1
}

// needsEveryRow reports whether the size of a grid leaves no room for the empty lines between its rows.
func (s sample) needsEveryRow(a alphabet, space spacing) bool {
	rows := s.filled()
	first, _ := a.readRow(nil, strings.TrimSpace(rows[0].text), space.gaps)
	isFull := slices.Contains(s.sizes(), image.Pt(len(first), len(rows)))
	return isFull || s.isCut || 2*len(rows)-1 > slices.Max(s.size)
}

// sizes returns the two things that the size may mean, the taller first.
func (s sample) sizes() []image.Point {
	short, long := slices.Min(s.size), slices.Max(s.size)
	return []image.Point{{short, long}, {long, short}}
}

// The extent.

// An extent says what the rows of a grid must be like.
type extent struct {
	width       int  // Every row has this many cells. It is 0 if they may stop short.
	hasEmptyRow bool // An empty line among the rows is a dead row.
}

func chooseExtent(s sample, a alphabet, space spacing) extent {
	isRagged := !s.isRectangle()
	// Among "#.#" and "# a comment", the line "###" may be either. Only rows of one width can tell.
	commentsMayPassForRows := a.live == '#' && s.hasHashComments && isRagged
	// "_X" above "XXX" is how people draw. "0 1" above "1 1 1" has more likely lost a cell.
	deadMarksMayBeLeftOut := a.dead == '-' || a.dead == '_' || a.isGiven
	mayStopShort := s.size != nil || (isRagged && deadMarksMayBeLeftOut)

	// Unless the marks are evenly spaced, nothing says where the cells of a short row belong.
	shortRowsAreClear := isLikeADrawing(a, space) || (mayStopShort && s.isEven())
	if shortRowsAreClear && !commentsMayPassForRows {
		return extent{hasEmptyRow: true}
	}
	return extent{width: usualWidth(s, a, space)}
}

// usualWidth is that of most rows, so that a refusal names the odd one out. The first row breaks a tie.
func usualWidth(s sample, a alphabet, space spacing) int {
	times := map[int]int{}
	usual := 0
	var cells []byte
	for _, l := range s.likelyRows() {
		text, _ := space.cellsOf(l, a)
		cells, _ = a.readRow(cells[:0], text, space.gaps)
		times[len(cells)]++
		if times[len(cells)] > times[usual] {
			usual = len(cells)
		}
	}
	return usual
}

// cellsOf returns the part of a row that holds its cells. A tab has no width in
// cells, so all up to the last one at the start of the row is its indent.
func (space spacing) cellsOf(l gridLine, a alphabet) (text, indent string) {
	text = l.text
	if !space.blankSides && a.live != ' ' {
		text = strings.TrimRight(text, " \t")
	}
	if !space.gaps {
		margin := text[:min(len(text), marginOf(l))]
		indent = margin[:strings.LastIndexByte(margin, '\t')+1]
	}
	return text[len(indent):], indent
}

// Reading the rows.

// A rowReader reads the lines of a file in the way that has been chosen.
type rowReader struct {
	sample
	alphabet
	spacing
	extent
	into  *pattern
	cells []byte // Every row is read into this buffer.

	lines  int    // So many lines below the top could be rows, the empty ones too.
	lastY  int    // the latest row that was read, or -1
	indent string // that row's
	paused bool   // A pause has ended the board.

	box       image.Rectangle // holds the cells that the rows spell out
	lastLive  int             // No live cell is right of this column.
	liveCells int64
	stopShort bool // The rows differ in length, or some are empty lines.

	sheet       image.Rectangle // holds all the lines that are not empty
	sheetFilled int             // They have so many characters in all.
}

func (r *rowReader) readLine(l gridLine) error {
	l, isRow := r.rowOf(l)
	if !isRow {
		return r.checkComment(l)
	}
	if l.number <= r.top || (r.paused && l.isBlank()) {
		return nil
	}
	text, indent := r.cellsOf(l, r.alphabet)
	var rest string
	r.cells, rest = r.readRow(r.cells[:0], text, r.gaps)
	if rest != "" && !r.paused && isPause(l.raw) {
		r.paused = true
		return nil
	}
	if rest != "" {
		return r.errUnexpected(l, rest)
	}

	y := r.lines
	r.lines++
	r.sheet = r.sheet.Union(image.Rect(0, y, fullLength(l), y+1))
	r.sheetFilled += fullLength(l)
	if l.isBlank() && !r.blanksMakeARow() {
		return nil
	}
	if r.isDouble || r.isJSON {
		y = r.lastY + 1
	}
	if err := r.checkRow(l, y, indent); err != nil {
		return err
	}
	r.lastY = y
	r.indent = indent
	return r.addRow(y, text, l.number)
}

// blanksMakeARow reports whether the blank line that has just been read is as wide as the board.
func (r *rowReader) blanksMakeARow() bool {
	width := r.box.Max.X
	if width == 0 {
		width = r.firstLength
	}
	return r.blankSides && len(r.cells) > r.padding() && len(r.cells) >= width
}

// checkComment keeps a row that starts with # from vanishing as a comment, as "#1 0 1" or "#N/A,1,0" would.
func (r *rowReader) checkComment(l gridLine) error {
	isDecoration := isMadeOf(l.text, "# \t-_")
	if !startsWithHash(l) || isDecoration {
		return nil
	}
	withoutHashes := strings.ReplaceAll(l.text, "#", "")
	isAsLongAsARow := len(r.rows) > 0 && fullLength(l) == fullLength(r.rows[0])
	hasOtherLiveMarks := r.hash == hashCells && isAsLongAsARow && isMadeOf(withoutHashes, deadMarks+drawingMarks)
	if r.spells(withoutHashes) || hasOtherLiveMarks || r.hasCellsAfterItsFirstField(l.trimmed) {
		return fmt.Errorf("%q starts like a comment, but goes on like a row; a comment may start with ! instead",
			shorten(l.trimmed))
	}
	return nil
}

// hasCellsAfterItsFirstField is true of a spreadsheet's row such as "#N/A,1,0".
func (r *rowReader) hasCellsAfterItsFirstField(line string) bool {
	separators := []string{",", ";", "\t"}
	if r.gaps && len(strings.Fields(line)) == r.width {
		separators = append(separators, " ")
	}
	return slices.ContainsFunc(separators, func(separator string) bool {
		_, others, _ := strings.Cut(line, separator)
		cells := joinFields(others, separator)
		isUsedInRows := len(r.rows) > 0 && strings.Contains(r.rows[0].trimmed, separator)
		return isUsedInRows && strings.TrimSpace(cells) != "" && r.spells(cells)
	})
}

func (r *rowReader) checkRow(l gridLine, y int, indent string) error {
	isFirst := r.lastY < 0
	skipsLines := !isFirst && y > r.lastY+1
	mustBeEven := r.gaps && (r.digits() || r.dead == '.')
	switch {
	case r.paused:
		return errors.New("more rows after the end of the board; a file holds one")
	case skipsLines && !r.hasEmptyRow:
		return errors.New("more rows after the end of the board; a file holds one, with no empty line in it")
	case r.width > 0 && len(r.cells) != r.width:
		return r.errWidth()
	case mustBeEven && pitchOf(l.text) == unevenPitch:
		return errors.New("the cells of this row are not evenly spaced")
	case r.isFramed && !l.framed:
		return errors.New("this row has no bars at its sides, though others have")
	case !isFirst && !l.isBlank() && indent != r.indent:
		return errors.New("tabs indent this row and the first one differently; use spaces or dots")
	case !isFirst && y-r.box.Min.Y >= maxGridRows:
		return errPatternSize
	}
	return nil
}

func (r *rowReader) errWidth() error {
	err := fmt.Errorf("this row has %d cells, but others have %d", len(r.cells), r.width)
	if r.live == '#' && r.hasHashComments {
		return fmt.Errorf("%w; where # is a mark and rows stop short, comments must start with ! instead", err)
	}
	return err
}

// addRow passes on the cells of the row that has just been read.
func (r *rowReader) addRow(y int, text string, line int) error {
	left := 0
	if !r.gaps && !r.blankSides && r.live != ' ' {
		left = len(text) - len(strings.TrimLeft(text, " "))
	}
	row := image.Rect(left, y, len(r.cells), y+1)
	if row.Empty() {
		return nil
	}
	if !r.box.Empty() && (row.Max.X != r.box.Max.X || y != r.box.Max.Y) {
		r.stopShort = true
	}
	r.box = r.box.Union(row)
	r.lastLive = max(r.lastLive, bytes.LastIndexByte(r.cells, 1))
	r.liveCells += int64(bytes.Count(r.cells, []byte{1}))
	_, err := r.into.addRow(int64(left), int64(y), r.cells[left:], line)
	return err
}

// finish holds the rows against what the heading and the size say, and gives the pattern its box.
func (r *rowReader) finish() error {
	if r.box.Empty() && r.heading != "" {
		return errors.New("a heading with no board under it")
	}
	if r.lastY < 0 && r.size == nil {
		return errors.New("no pattern in it: it is empty, or has only comments")
	}
	if err := r.checkSummary(); err != nil {
		return err
	}
	p := r.into
	p.box = r.drawnBox()
	p.whole = r.isWhole(r.alphabet)
	if r.isDouble && r.size == nil && r.hasEmptyRow {
		const note = "its empty lines were taken for spacing; if they are dead rows, open the file with a line !"
		p.notes = append(p.notes, note)
	}
	if r.opensWithADivider() {
		const note = "line %d was read as a row of live cells; a comment may start with ! instead"
		p.notes = append(p.notes, fmt.Sprintf(note, r.filled()[0].number))
	}
	isFullSheet := r.sheetFilled == r.sheet.Dx()*r.sheet.Dy()
	if !p.whole && !r.gaps && isFullSheet {
		p.sheet = r.sheet
	}
	if r.size != nil {
		sized, err := r.sizedBox(p.box)
		if err != nil {
			return err
		}
		if !r.blankSides && (r.stopShort || sized != p.box) {
			const note = "some rows stop short or are empty, and were filled up with dead cells to %dx%d"
			p.notes = append(p.notes, fmt.Sprintf(note, sized.Dx(), sized.Dy()))
		}
		p.box = sized
	}
	if max(p.box.Dx(), p.box.Dy()) > maxSide { // Its margins may have made it so.
		p.oversize = cmp.Or(p.oversize, errPatternSize)
	}
	return nil
}

// opensWithADivider reports whether the first row is nothing but #, and the only one of its length.
func (s sample) opensWithADivider() bool {
	rows := s.filled()
	if len(rows) < 3 || !isMadeOf(rows[0].trimmed, "#") {
		return false
	}
	return allAlike(rows[1:], trimmedLength) && !allAlike(rows, trimmedLength)
}

// drawnBox is the area that the rows cover, with any blanks that are part of the board.
func (r *rowReader) drawnBox() image.Rectangle {
	box := r.box
	if !r.blankSides {
		return box
	}
	box.Min = image.Point{}
	if !r.isFramed && box.Max.X > r.padding() {
		box.Max.X = max(box.Max.X-r.padding(), r.lastLive+1)
	}
	return box
}

// checkSummary notices, from a heading that -final has printed, a board that cannot be read back.
func (r *rowReader) checkSummary() error {
	const populationGroup, cellsInABigOne = 1, 9
	groups := gridHeading().FindStringSubmatch(strings.TrimFunc(r.heading, isBlank))
	if groups == nil {
		return nil
	}
	said, _ := wholeNumber(groups[populationGroup])
	switch {
	case strings.Contains(r.heading, " B)") && !strings.Contains(r.heading, ", 0 B)"):
		return errColors
	case said > 0 && r.liveCells == cellsInABigOne*int64(said):
		return errStyle(bigStyle)
	}
	return nil
}

// sizedBox returns the board of the size above the grid that holds the drawn rows. People write the
// width first or the height, so the rows decide.
func (r *rowReader) sizedBox(drawn image.Rectangle) (image.Rectangle, error) {
	widest := drawn.Dx()
	if r.blankSides {
		widest = r.lastLive + 1 // Blanks at the end of a row are easily lost, or gained.
	}
	sizes := slices.DeleteFunc(r.sizes(), func(size image.Point) bool {
		hasNoCells := size.X == 0 || size.Y == 0 // "2 0" alone would agree with its lack of rows.
		return hasNoCells || size.X < widest
	})
	at := func(top int, size image.Point) image.Rectangle {
		return image.Rectangle{Max: size}.Add(image.Pt(drawn.Min.X, top))
	}
	for _, size := range sizes {
		if size.Y == drawn.Dy() && (size.X == drawn.Dx() || r.blankSides) {
			return at(drawn.Min.Y, size), nil
		}
	}
	for _, size := range sizes {
		emptyLinesFillIt := drawn.Max.Y <= size.Y && size.Y <= r.lines
		if emptyLinesFillIt && !r.isDouble {
			return at(0, size), nil
		}
		if size.Y == r.box.Dy() { // Any empty lines above the rows are a mere gap, then.
			return at(r.box.Min.Y, size), nil
		}
	}
	err := fmt.Errorf("the size above the grid is %d and %d, but the grid is %dx%d",
		r.size[0], r.size[1], drawn.Dx(), drawn.Dy())
	if len(sizes) == 2 && r.size[0] > r.size[1] {
		slices.Reverse(sizes) // The cure keeps the order in which they were written, if it can.
	}
	holdingIt := slices.IndexFunc(sizes, func(size image.Point) bool { return size.Y >= drawn.Dy() })
	mayBeAList := drawn.Empty() || (r.digits() && drawn.Dx() == 2)
	if mayBeAList {
		err = fmt.Errorf("%w; if each line is a cell, %s", err, listCures)
	}
	if holdingIt >= 0 && !drawn.Empty() {
		comment := "#"
		if r.spells(fmt.Sprint(r.size[0], r.size[1])) {
			comment = "!" // Above a grid of 0 and 1, "#10 10" would be refused as a row.
		}
		err = fmt.Errorf("%w; to place the grid on a board of that size, put %s before the size and pass -size %dx%d",
			err, comment, sizes[holdingIt].X, sizes[holdingIt].Y)
	}
	return drawn, atLine(r.top, err)
}

// listCures says how to make a list of cells readable.
const listCures = `put the line "x y" or the line "row column" above the cells, and below any size or count`
