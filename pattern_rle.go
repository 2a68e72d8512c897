package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Run-length encoding, or RLE, is the usual format for Life. This is a glider:
//
//	x = 3, y = 3, rule = B3/S23
//	bo$2bo$3o!
//
// Below the header, b is a dead cell, o is a live one, $ ends a row and ! ends
// the pattern. A count before a mark repeats it, and the two make a run.

// Text that was copied from a web page may have no-break spaces, which are \xa0.
const (
	rleEquals = `[\s\xa0]*=`
	rleNumber = `[\s\xa0]*(\d+)[\s\xa0,]*`

	// Some programs add fields such as "h = 0". None has a slash, so a misspelled "rule" is not passed over.
	rleOtherFields = `(?:[a-qs-z]\w*` + rleEquals + `[^,=/$]*(?:,[\s\xa0]*|$))*`
)

var (
	rleHeaderStart = lazy(`^[xX]` + rleEquals)
	rleHeaderLine  = lazy(`^(?i)x` + rleEquals + rleNumber + `y` + rleEquals + rleNumber +
		rleOtherFields + `(?:rule` + rleEquals + `(.*?))?` + `(?:,[\s\xa0]*` + rleOtherFields + `)?$`)
	secondRLEHeader = lazy(`(?im)^\s*x` + rleEquals + rleNumber + `y` + rleEquals)
	rlePosition     = lazy(`Pos\s*=\s*([-+]?\d+)\s*,\s*([-+]?\d+)(?:\s|$)`)
)

// An rleHeader is the line above the cells. Its numbers stay as they were
// written, so that a refusal can quote one of any length.
type rleHeader struct {
	width, height string
	rule          string // "" if the header has no rule
	line          int
}

// startsLikeRLEHeader reports whether a trimmed line starts with "x =". Every
// row of a grid comes by here, so two quick tests go before the slow one.
func startsLikeRLEHeader(text []byte) bool {
	startsWithX := len(text) > 0 && (text[0] == 'x' || text[0] == 'X')
	return startsWithX && bytes.IndexByte(text, '=') > 0 && rleHeaderStart().Match(text)
}

func parseRLEHeader(text string, line int) (rleHeader, error) {
	const widthGroup, heightGroup, ruleGroup = 1, 2, 3
	groups := rleHeaderLine().FindStringSubmatch(text)
	if groups == nil {
		err := fmt.Errorf("%q is not a header such as x = 3, y = 3, rule = B3/S23", shorten(text))
		return rleHeader{}, atLine(line, err)
	}
	return rleHeader{
		width:  groups[widthGroup],
		height: groups[heightGroup],
		rule:   strings.TrimSpace(groups[ruleGroup]),
		line:   line,
	}, nil
}

// parseRLEPosition reads a comment such as "#CXRLE Pos=-3,5".
func parseRLEPosition(comment string) (image.Point, error) {
	const xGroup, yGroup = 1, 2
	groups := rlePosition().FindStringSubmatch(comment)
	if groups == nil {
		return image.Point{}, fmt.Errorf("%q above this header has no position such as Pos=-3,5", shorten(comment))
	}
	x, _ := wholeNumber(groups[xGroup])
	y, _ := wholeNumber(groups[yGroup])
	return image.Pt(x, y), nil
}

// readRLE takes in what a header says, and reads the cells below it.
func (p *pattern) readRLE(in io.Reader, header rleHeader, positionComment string) error {
	p.isRLE = true
	if header.rule != "" {
		p.setRule(header.rule, header.line)
	}
	ruleName, _, hasGrid := splitRule(p.rule)

	// A position means something only if the file also says what board it is on.
	namesItsBoard := hasGrid || p.endless
	if namesItsBoard && positionComment != "" {
		corner, err := parseRLEPosition(positionComment)
		if err != nil {
			return atLine(header.line, err)
		}
		p.corner = &corner
	}

	width, _ := wholeNumber(header.width)
	height, _ := wholeNumber(header.height)
	if width > 0 && height > 0 {
		if err := p.coverUpTo(int64(width)-1, int64(height)-1, header.line); err != nil {
			err = fmt.Errorf("x = %s, y = %s: %w", shorten(header.width), shorten(header.height), err)
			return atLine(header.line, err)
		}
	}
	r := &rleReader{pattern: p, lifeHistory: isHistoryRule(ruleName), line: header.line + 1}
	return r.readRest(in)
}

// An rleReader reads the cells of RLE. The text may be divided between any two
// characters, so that a large file need never be held whole.
type rleReader struct {
	*pattern
	lifeHistory bool // The rule is LifeHistory, which has more letters for dead and alive.

	x, y     int64 // The next run starts at this cell.
	count    int64 // The digits since the last mark make this number.
	hasCount bool  // There have been such digits, if only a 0.
	previous rune  // This character came last, or it is 0 at the start of a line.

	// To look up a patch for every run would be slow, so the live cells of row y
	// wait in these words until flush adds them to the pattern. The first word
	// starts at column left. The last is a spare, for a short run to spill into.
	waiting [rleWaitingWords + 1]uint64
	left    int64

	line, column int  // A refusal points at this spot in the file.
	lineHasText  bool // The line has had something besides blanks.
	inComment    bool // The line is a comment.

	ended    bool   // The closing ! has been read.
	afterEnd []byte // the start of what follows it
}

const (
	rleWaitingWords = 64
	rleWaitingCells = rleWaitingWords * patchSide
)

// readRest reads to the end of in, even past the !, because damage to an
// archive shows only at its end.
func (r *rleReader) readRest(in io.Reader) error {
	buffer := make([]byte, readBufferSize)
	held := 0 // The buffer starts with this many bytes of an unfinished character.
	for {
		n, readErr := io.ReadAtLeast(in, buffer[held:], 1)
		text := buffer[:held+n]
		ready := text
		if readErr == nil {
			ready = wholeCharacters(text)
		}
		if err := r.read(ready); err != nil {
			return err
		}
		if readErr == io.EOF {
			return r.finish()
		}
		if readErr != nil {
			return readErr
		}
		held = copy(buffer, text[len(ready):])
	}
}

// wholeCharacters returns text without any character that is cut off at its end.
func wholeCharacters(text []byte) []byte {
	for i := max(0, len(text)-utf8.UTFMax); i < len(text); i++ {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return text[:i]
		}
	}
	return text
}

// finish looks for signs that the file was cut off, and adds the last row.
func (r *rleReader) finish() error {
	if r.hasCount {
		return atLine(r.line, errors.New("the pattern ends in a count with nothing to repeat; is it cut off?"))
	}
	if !r.ended {
		r.notes = append(r.notes, "the RLE has no ! at its end, so the file may be cut off")
	}
	if secondRLEHeader().Match(r.afterEnd) {
		r.notes = append(r.notes, "it has a second RLE header, and only the first pattern was read")
	}
	return atLine(r.line, r.flush())
}

// read takes in the next part of the text.
func (r *rleReader) read(text []byte) error {
	for len(text) > 0 && !r.ended {
		size := 1 // how many bytes are dealt with
		switch next := text[0]; {
		case next == '\n':
			r.startLine()
			text = text[1:]
			continue
		case next == ' ' || r.inComment:
			// There is nothing to read here.
		case next == '#' && !r.lineHasText:
			r.inComment = true
		default:
			size = r.readShortRuns(text)
			if size == 0 {
				var mark rune
				mark, size = utf8.DecodeRune(text)
				if err := r.readMark(mark, text[:size]); err != nil {
					return atLine(r.line, err)
				}
			}
		}
		text = text[size:]
		r.column += size
	}
	room := readBufferSize - len(r.afterEnd)
	r.afterEnd = append(r.afterEnd, text[:min(len(text), room)]...)
	return nil
}

func (r *rleReader) startLine() {
	r.line++
	r.column = 0
	r.lineHasText = false
	r.inComment = false
	r.previous = 0
}

// readMark takes in one character. Its bytes are in text, so that a refusal can
// name one that is not UTF-8.
func (r *rleReader) readMark(mark rune, text []byte) error {
	previous := r.previous
	r.previous = mark
	if isBlank(mark) {
		return nil
	}
	r.lineHasText = true
	if '0' <= mark && mark <= '9' {
		return r.readDigit(int64(mark - '0'))
	}
	if r.hasCount && (r.count == 0 || mark == '!') {
		return r.refuse(text, fmt.Sprint("after the count ", r.count))
	}

	n := r.takeCount()
	switch {
	case mark == '$':
		return r.endRows(n)
	case mark == '!':
		r.ended = true
		return nil
	case isStateLetter(mark) && isStatePrefix(previous):
		return r.refuse(text, fmt.Sprintf("as %c%c is a state beyond the two supported", previous, mark))
	case r.meansDead(mark):
		r.x += n
		return r.flushIfFull()
	case r.meansAlive(mark):
		return r.addLive(n, false)
	case mark == 'B':
		if r.colored == nil {
			r.colored = atLine(r.line, r.refuse(text, "which only the rule Immigration has, as its second color"))
		}
		return r.addLive(n, true)
	case mark == 'F' && r.lifeHistory:
		return r.refuse(text, "as LifeHistory's walls are not supported")
	default:
		return r.refuse(text, "where two-state RLE has b, o, $, ! or a count")
	}
}

func (r *rleReader) refuse(text []byte, why string) error {
	return unexpected(string(text), r.column, why)
}

// For rules with many states, RLE writes state 0 as a dot, the next ones as A
// to X, and those beyond as pA to yX. Old files use a lone p to y for a live cell.
func isStateLetter(mark rune) bool { return 'A' <= mark && mark <= 'X' }
func isStatePrefix(mark rune) bool { return 'p' <= mark && mark <= 'y' }

func (r *rleReader) meansDead(mark rune) bool {
	if mark == 'B' || mark == 'D' {
		return r.lifeHistory
	}
	return mark == 'b' || mark == '.'
}

func (r *rleReader) meansAlive(mark rune) bool {
	if mark == 'C' || mark == 'E' {
		return r.lifeHistory
	}
	return mark == 'o' || mark == 'A' || isStatePrefix(mark)
}

func (r *rleReader) readDigit(digit int64) error {
	r.hasCount = true
	r.count = 10*r.count + digit
	if r.count > maxPatternSide {
		return errPlaneSize
	}
	return nil
}

// takeCount uses up the count before a mark. A mark without one stands once.
func (r *rleReader) takeCount() int64 {
	n := max(r.count, 1)
	r.count = 0
	r.hasCount = false
	return n
}

// endRows moves to the start of the row that is n further down.
func (r *rleReader) endRows(n int64) error {
	err := r.flush()
	r.x = 0
	r.left = 0
	// Empty rows at the end do no harm, so a row too far down is refused only once it has cells.
	r.y = min(r.y+n, huge)
	return err
}

// addLive adds a run of n live cells, as many at a time as share a word.
func (r *rleReader) addLive(n int64, isColorB bool) error {
	// readShortRuns may have left no room.
	if err := r.flushIfFull(); err != nil {
		return err
	}
	for n > 0 {
		inWord := r.x % patchSide
		length := min(n, patchSide-inWord)
		cells := lowBits(int(length)) << inWord
		r.waiting[(r.x-r.left)/patchSide] |= cells
		// The second color does not wait for flush and its checks, so it needs one of its own.
		if isColorB && max(r.x, r.y) < 2*maxReach {
			r.colorB.add(int(r.x-inWord), int(r.y), cells)
		}
		r.x += length
		n -= length
		if err := r.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (r *rleReader) flushIfFull() error {
	if r.x-r.left < rleWaitingCells {
		return nil
	}
	return r.flush()
}

// flush moves the waiting cells to the pattern, and makes room for more of the row.
func (r *rleReader) flush() error {
	if r.x == 0 {
		return nil // An empty row does not grow the box.
	}
	if err := r.coverUpTo(r.x-1, r.y, r.line); err != nil {
		return err
	}
	wordsReached := (r.x - r.left + patchSide - 1) / patchSide
	for i := range min(wordsReached, int64(len(r.waiting))) {
		r.cells.add(int(r.left+i*patchSide), int(r.y), r.waiting[i])
		r.waiting[i] = 0
	}
	r.left = r.x - r.x%patchSide
	return nil
}

// readShortRuns is readMark made quick, for what nearly all of a large file is:
// b and o, with a count of one digit or none. It stops at anything else, and
// returns how many bytes it has read.
//
// In a random pattern it is a coin toss whether a digit comes next, and whether
// a run is alive. A processor guesses which way each if will go, and every wrong
// guess costs more than reading a run. So this loop computes those two answers
// as numbers, and branches only to stop.
func (r *rleReader) readShortRuns(text []byte) int {
	if r.hasCount {
		return 0 // It is left to readMark to finish a count.
	}
	x := uint64(r.x - r.left)
	i := 0
	for i+1 < len(text) && x < rleWaitingCells {
		length, digits := shortCount(text[i])
		mark := text[i+digits]
		if !isShortRunMark(mark) {
			break
		}
		cells := shortRunCells(mark, length)
		word, inWord := x/patchSide, x%patchSide
		r.waiting[word] |= cells << inWord
		r.waiting[word+1] |= spilledCells(cells, inWord)
		x += length
		i += digits + 1
	}
	if i > 0 {
		r.x = r.left + int64(x)
		r.lineHasText = true
		r.previous = 'b' // It may have been o, but all that matters is that it was no state prefix.
	}
	return i
}

// shortCount returns the length of the run that starts with c, and how many digits
// its count has: 1 or 0. A byte below '1' wraps around to a large one, so a single
// comparison finds the digits from 1 to 9. The compiler needs no branch for an
// if that only picks 1 or 0.
func shortCount(c byte) (length uint64, digits int) {
	beyondOne := uint64(c - '1')
	if beyondOne < 9 {
		digits = 1
	}
	return 1 + beyondOne*uint64(digits), digits
}

// isShortRunMark is mark == 'b' || mark == 'o' in one test. It looks the mark up
// in a set that has a bit for each letter from b on.
func isShortRunMark(mark byte) bool {
	const set = 1 | 1<<('o'-'b')
	return set>>(mark-'b')&1 == 1
}

// shortRunCells returns lowBits(length) for the mark o, and 0 for b. The code of o
// is odd and that of b is even, so the lowest bit of the mark says if it is alive.
// The remainder changes nothing, but spares the compiler a test for a long shift.
func shortRunCells(mark byte, length uint64) uint64 {
	alive := uint64(mark & 1)
	return alive<<(length%patchSide) - alive
}

// spilledCells returns the cells that cells << shift pushes into the next word.
// It shifts twice because one shift might be by all 64 bits, which takes an extra test.
func spilledCells(cells, shift uint64) uint64 {
	return cells >> 1 >> (patchSide - 1 - shift)
}

// Writing.

// planeComment marks a file that was saved from the endless plane. Its rule has no
// grid, and without this comment it would be read onto a board with edges.
const planeComment = "#C edges: none"

// writeRLE writes the whole board as the box and its grid in the rule, so that
// reading the file brings back the size, the rule and the edges too. The endless
// plane has no size, so there the box is that of the live cells, with its position.
func writeRLE(w io.Writer, b, colorB *board, r rule) {
	box := b.area()
	if r.edges == noEdges {
		box = b.bounds()
		if box.Empty() {
			box = box.Add(b.middle())
		}
		at := box.Min.Sub(b.middle())
		fmt.Fprintf(w, "#CXRLE Pos=%d,%d\n", at.X, at.Y)
		fmt.Fprintln(w, planeComment)
	}
	fmt.Fprintf(w, "x = %d, y = %d, rule = %s\n", box.Dx(), box.Dy(), r.on(b))
	writeRLELines(w, b, colorB, box.Min)
}

// writeRLELines writes the cells from a corner on. A run that does not fit on a
// line goes whole to the next.
func writeRLELines(w io.Writer, b, colorB *board, corner image.Point) {
	const lineLength = 70
	var line []byte
	eachRun(b, colorB, corner, func(n int, mark byte) {
		runStart := len(line)
		line = appendRun(line, n, mark)
		if len(line) > lineLength {
			w.Write(line[:runStart])
			io.WriteString(w, "\n")
			line = append(line[:0], line[runStart:]...)
		}
	})
	w.Write(append(line, '\n'))
}

// rleBody is b in RLE, on one line and without a header.
func rleBody(b *board) string {
	var text []byte
	eachRun(b, nil, image.Point{}, func(n int, mark byte) {
		text = appendRun(text, n, mark)
	})
	return string(text)
}

// appendRun appends a mark and, if it stands more than once, its count before it.
func appendRun(text []byte, n int, mark byte) []byte {
	if n > 1 {
		text = strconv.AppendInt(text, int64(n), 10)
	}
	return append(text, mark)
}

// eachRun visits the runs of RLE for the cells from a corner on, down to the
// closing !. With two colors the marks are . A and B, and otherwise b and o.
func eachRun(b, colorB *board, corner image.Point, visit func(n int, mark byte)) {
	runs := rleEncoder{visit: visit, dead: 'b', live: 'o', left: corner.X, next: corner}
	if colorB != nil {
		runs.dead = '.'
		runs.live = 'A'
	}
	b.eachLiveWord(func(x, y int, cells uint64) {
		var cellsB uint64
		if colorB != nil {
			cellsB = colorB.wordAt(x, y)
		}
		runs.addWord(x, y, cells, cellsB)
	})
	runs.releaseHeld()
	visit(1, '!')
}

// An rleEncoder turns words of live cells, given in reading order, into runs.
type rleEncoder struct {
	visit      func(n int, mark byte)
	dead, live byte        // the marks, where live is for the first color
	left       int         // Every row starts at this column.
	next       image.Point // the cell after the latest live one

	// The latest live run is held back, because it may go on in the next word.
	heldLength int
	heldMark   byte
}

// addWord adds the live cells of a word that starts at left, y. Those that are
// also in cellsB have the second color.
func (e *rleEncoder) addWord(left, y int, cells, cellsB uint64) {
	for cells != 0 {
		start := bits.TrailingZeros64(cells)
		mark := e.live
		sameColor := cells &^ cellsB
		if cellsB>>start&1 == 1 {
			mark = 'B'
			sameColor = cellsB
		}
		// The run is the ones from start on, which are zeros once the word is inverted.
		length := bits.TrailingZeros64(^(sameColor >> start))
		at := image.Pt(left+start, y)
		if at != e.next || mark != e.heldMark {
			e.releaseHeld()
			e.skipTo(at)
		}
		e.heldMark = mark
		e.heldLength += length
		e.next = image.Pt(at.X+length, y)
		cells &^= lowBits(start + length)
	}
}

func (e *rleEncoder) releaseHeld() {
	if e.heldLength > 0 {
		e.visit(e.heldLength, e.heldMark)
	}
	e.heldLength = 0
}

// skipTo visits the ends of rows and the dead cells that come before a live cell.
func (e *rleEncoder) skipTo(at image.Point) {
	x := e.next.X
	if at.Y > e.next.Y {
		e.visit(at.Y-e.next.Y, '$')
		x = e.left
	}
	if at.X > x {
		e.visit(at.X-x, e.dead)
	}
}
