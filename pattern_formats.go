package main

// Pattern files, in and out. In order: where the text comes from, telling the
// formats apart, Life 1.05 and lists of cells, and saving a file whole or not at all.

import (
	"bufio"
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Where the text comes from: a file, the program itself, or standard input.

// load reads the file of that name or, failing that, the built-in pattern.
func (p *pattern) load(name string, m marks) error {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		for _, b := range builtins() {
			if strings.EqualFold(b.name, name) {
				return p.read(strings.NewReader(b.text), marks{})
			}
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("no such file or built-in pattern (life -list names those)")
	}
	return readFile(name, maxPatternBytes, func(file io.Reader) error {
		text, err := unpacked(file)
		if err != nil {
			return err
		}
		// The limit applies once more, because a small archive can unpack to any length.
		return p.read(cleanPatternText(atMost(text, maxPatternBytes)), m)
	})
}

//go:embed examples/patterns/*.cells
var builtinFiles embed.FS

// A builtin is a pattern file that is compiled into the program.
type builtin struct {
	name string // the name of the file, without its ending
	text string
}

// builtins lists the built-in patterns, in the order of their file names.
func builtins() []builtin {
	const folder = "examples/patterns"
	var all []builtin
	// The files are part of the program, so reading them cannot fail.
	entries, _ := builtinFiles.ReadDir(folder)
	for _, entry := range entries {
		text, _ := builtinFiles.ReadFile(path.Join(folder, entry.Name()))
		name := strings.TrimSuffix(entry.Name(), plaintextEnding)
		all = append(all, builtin{name: name, text: string(text)})
	}
	return all
}

func listBuiltins(c *console) error {
	for _, b := range builtins() {
		description := strings.Split(b.text, "\n")[1] // That is the comment below the name.
		fmt.Fprintf(c.out, "%-15s %s\n", b.name, strings.Trim(description, "!\r"))
	}
	return nil
}

// boardOfText returns a pattern on a board of just its box. The text must be known to be sound.
func boardOfText(text string) *board {
	p := newPattern()
	p.read(strings.NewReader(text), marks{})
	return p.cells.moved(p.box.Min.Mul(-1), p.box.Dx(), p.box.Dy())
}

// readTyped reads standard input up to a line that says "end". It returns a
// console whose prompts go on from there.
func (p *pattern) readTyped(c *console, m marks) (*console, error) {
	if c.interactive {
		fmt.Fprintln(c.stderr, "Draw the pattern with * for a live cell and . or a space for a dead one, or")
		fmt.Fprintln(c.stderr, "paste a pattern file. Finish with a line that says end.")
	}
	source, err := unpacked(c.source)
	if err != nil {
		return c, err
	}
	in := bufio.NewReaderSize(cleanPatternText(source), readBufferSize)
	typed := untilError(&untilEndReader{in: in})
	err = p.read(atMost(typed, maxPatternBytes), m)
	return c.readingFrom(in), err
}

// An untilEndReader passes text on, and reports io.EOF at a line that says
// "end". It never waits for more than the line at hand, as a person may be typing.
type untilEndReader struct {
	in      *bufio.Reader
	pending []byte // taken from in, and not passed on yet
	midLine bool   // It stops short of the end of a very long line.
}

func (r *untilEndReader) Read(p []byte) (int, error) {
	if len(r.pending) == 0 {
		line, err := r.in.ReadSlice('\n')
		if len(line) == 0 {
			return 0, err
		}
		if !r.midLine && bytes.EqualFold(bytes.TrimFunc(line, isBlank), []byte("end")) {
			return 0, io.EOF
		}
		r.pending = line
		r.midLine = err == bufio.ErrBufferFull
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// Telling the formats apart. The content decides, and never the file's name.

// A format is one of the ways to write a pattern.
type format int

const (
	gridFormat        format = iota // Whatever is in no other format is taken for a drawing or a grid.
	rleFormat                       // under a header such as "x = 3, y = 3"
	bareRLEFormat                   // RLE without one
	blocksFormat                    // Life 1.05
	looseBlocksFormat               // Life 1.05 without its first line
	listFormat                      // Life 1.06
	namedListFormat                 // pairs under a line such as "row column"
	unnamedListFormat               // pairs in an order that is anybody's guess
	jsonFormat                      // a grid as a list of lists
)

// read fills in p from clean text in any format. After an error, p still holds
// the file's rule.
func (p *pattern) read(r io.Reader, m marks) error {
	in := bufio.NewReaderSize(r, readBufferSize)
	h, err := readHead(in, p.headLimit)
	p.setRule(h.rule, h.ruleLine)
	p.endless = h.endless
	if err != nil {
		return err
	}
	switch f := h.format(m); f {
	case rleFormat:
		return p.readRLE(in, h.header, h.positionComment)
	case bareRLEFormat:
		linesAbove := bytes.Count(h.text[:h.bodyStart], []byte("\n"))
		r := &rleReader{pattern: p, line: linesAbove + 1}
		return r.readRest(io.MultiReader(bytes.NewReader(h.body()), in))
	case blocksFormat, listFormat:
		return eachTextLine(in, h.lines, (&lifeFileReader{pattern: p, isList: f == listFormat}).readLine)
	case namedListFormat:
		return p.readNamedList(io.MultiReader(bytes.NewReader(h.text[h.order.end:]), in), h.order)
	case unnamedListFormat:
		return errors.New("it seems to be a list of cells, but does not say which number comes first; " + listCures)
	case jsonFormat:
		err := p.readGrid(gridFile{head: h.body(), isCut: h.isCut, rest: in, isJSON: true, given: m})
		if err != nil {
			return fmt.Errorf("with each list counted as a line: %w", err)
		}
		return nil
	case looseBlocksFormat:
		whole := io.MultiReader(bytes.NewReader(h.text), in)
		return eachTextLine(whole, 0, (&lifeFileReader{pattern: p, loose: true}).readLine)
	default:
		return p.readGrid(gridFile{head: h.text, isCut: h.isCut, rest: in, given: m})
	}
}

// A head is the start of a file, and what its lines have shown. It is held until
// a header names the format, or else until it is clear that there is no header.
type head struct {
	text  []byte
	lines int
	isCut bool // The text has reached maxHeadBytes, and more may follow.

	named  format    // A header names this format. It is gridFormat if none does.
	header rleHeader // for rleFormat

	// These come from comments.
	rule            string
	ruleLine        int
	endless         bool
	hasBlocks       bool   // There is a line such as "#P -1 2", which starts a block of Life 1.05.
	positionComment string // Golly's "#CXRLE Pos=-3,5", or "" if there is none

	// These are about the lines that are neither blank nor comments.
	textLines int
	bodyStart int // The first starts at this offset in the text.
	rle       rleSigns
	list      listSigns
	order     listOrder // from the first line that names one
}

// readHead looks at each line once.
func readHead(in *bufio.Reader, limit int) (*head, error) {
	h := &head{}
	var badHeader error // reported only if no good header follows
	for !h.isCut {
		start := len(h.text)
		var readErr error
		h.text, readErr = appendLine(h.text, in, limit)
		h.lines++
		h.isCut = len(h.text) > limit
		if readErr != nil && readErr != io.EOF && readErr != bufio.ErrBufferFull {
			return h, readErr
		}
		text := bytes.TrimFunc(h.text[start:], isBlank)
		var err error
		if startsLikeRLEHeader(text) {
			h.header, err = parseRLEHeader(string(text), h.lines)
			if err == nil {
				h.named = rleFormat
			}
			badHeader = cmp.Or(badHeader, err)
		} else if err := h.takeLine(text, start); err != nil {
			return h, err
		}
		if h.named != gridFormat {
			return h, nil
		}
		if readErr == io.EOF {
			break
		}
	}
	return h, badHeader
}

// takeLine takes note of a trimmed line, which stands at an offset in the text.
func (h *head) takeLine(text []byte, start int) (err error) {
	if len(text) == 0 {
		return nil
	}
	if h.textLines == 0 {
		h.bodyStart = start
		h.named, err = formatNamedBy(text)
	}
	if isComment(text) {
		h.takeComment(string(text))
	} else {
		h.textLines++
		h.list.take(text)
	}
	if rowFirst, ok := parseOrder(text); ok && h.order.line == 0 {
		h.order = listOrder{rowFirst: rowFirst, line: h.lines, end: len(h.text), isComment: isComment(text)}
		h.order.pairsAbove = h.list.pairs
		h.order.linesAbove = h.textLines
	}
	if h.textLines > 0 && text[0] != '#' { // Below the first runs, a ! ends them.
		h.rle.take(text)
	}
	return atLine(h.lines, err)
}

var (
	lifeHeader = lazy(`^#(?i:life)\s*(\d\.\d+)`)
	jsonLists  = lazy(`^\s*\[(?:\s*\[|[^\]\n]*\n)`)
	jsonObject = lazy(`^\{\s*(?:"[^"]*"\s*:|$)`)
)

// formatNamedBy knows some formats by a line at the top, and says what to do about those that cannot be read.
func formatNamedBy(text []byte) (format, error) {
	const zipSignature, versionGroup = "PK\x03\x04", 1
	switch {
	case bytes.HasPrefix(text, []byte("[M2]")):
		return gridFormat, errors.New("the macrocell format is not supported; save the pattern as RLE")
	case bytes.HasPrefix(text, []byte("#MCell")):
		return gridFormat, errors.New("the MCell format is not supported; save the pattern as RLE")
	case bytes.HasPrefix(text, []byte(zipSignature)):
		return gridFormat, errors.New("zip archives are not supported; unpack the pattern first")
	case text[0] == '{' && jsonObject().Match(text):
		return gridFormat, errors.New("JSON objects are not supported; " + knownForms)
	case text[0] != '#' || !lifeHeader().Match(text):
		return gridFormat, nil
	}
	switch version := string(lifeHeader().FindSubmatch(text)[versionGroup]); version {
	case "1.05":
		return blocksFormat, nil
	case "1.06":
		return listFormat, nil
	default:
		return gridFormat, fmt.Errorf("the format Life %s is not supported, only 1.05 and 1.06", shorten(version))
	}
}

// takeComment takes note of the few comments that mean something.
func (h *head) takeComment(text string) {
	switch {
	case strings.HasPrefix(text, "#CXRLE") && strings.Contains(text, "Pos"):
		h.positionComment = text
	case text == planeComment:
		h.endless = true
	case strings.HasPrefix(text, "#P"), strings.HasPrefix(text, "#p"):
		h.hasBlocks = h.hasBlocks || blockStart().MatchString(text)
	case strings.HasPrefix(text, "#R"), strings.HasPrefix(text, "#r"):
		if rest := text[len("#R"):]; looksLikeRule(rest) {
			h.rule = strings.TrimSpace(rest)
			h.ruleLine = h.lines
		}
	}
}

// format returns the first format that the head fits.
func (h *head) format(given marks) format {
	marksGiven := given != marks{} // Only a grid has marks to choose.
	switch {
	case h.named != gridFormat:
		return h.named
	case !marksGiven && h.isANamedList():
		return namedListFormat
	case !marksGiven && h.rle.areSound(h.textLines):
		return bareRLEFormat
	case h.hasBlocks:
		return looseBlocksFormat
	case !marksGiven && h.rle.endsARun: // It is faulty, and the reader will say where.
		return bareRLEFormat
	case !marksGiven && h.isAList():
		return unnamedListFormat
	case h.textLines > 0 && jsonLists().Match(h.body()):
		return jsonFormat
	}
	return gridFormat
}

// body is the text from the first line that is neither blank nor a comment.
func (h *head) body() []byte { return h.text[h.bodyStart:] }

// rleSigns is what some lines show of being RLE, as far as its closing !.
type rleSigns struct {
	isBroken bool // They have something that RLE has not.
	ended    bool
	hasLive  bool
	hasRows  bool
	ownMark  bool // They have a digit, a b or a $, which no drawing has.
	endsARun bool // They have "o$" or "b$", broken or not.

	// These are about the digits since the last mark.
	hasCount, countsAny bool
}

func (s *rleSigns) take(line []byte) {
	s.endsARun = s.endsARun || bytes.Contains(line, []byte("o$")) || bytes.Contains(line, []byte("b$"))
	for len(line) > 0 && !s.isBroken && !s.ended {
		mark, size := utf8.DecodeRune(line)
		line = line[size:]
		if !isBlank(mark) {
			s.takeMark(mark)
		}
	}
}

func (s *rleSigns) takeMark(mark rune) {
	if '0' <= mark && mark <= '9' {
		s.ownMark = true
		s.hasCount = true
		s.countsAny = s.countsAny || mark != '0'
		return
	}
	isLive := strings.ContainsRune("oAB", mark) || isStatePrefix(mark)
	hasBadCount := s.hasCount && (!s.countsAny || mark == '!') // Those digits are a grid's cells.
	s.isBroken = hasBadCount || !(isLive || strings.ContainsRune("b.$!", mark))
	s.hasLive = s.hasLive || isLive
	s.hasRows = s.hasRows || mark == '$'
	s.ownMark = s.ownMark || mark == '$' || mark == 'b'
	s.ended = mark == '!'
	s.hasCount = false
	s.countsAny = false
}

// areSound needs more than that nothing is broken, since a drawing in o and . is sound RLE too.
func (s *rleSigns) areSound(lines int) bool {
	if s.isBroken || !(s.ended || s.hasLive) {
		return false
	}
	// One sign is enough on a single line. Several lines need two, as they look more like rows.
	if lines == 1 {
		return s.ended || s.ownMark
	}
	return s.ownMark && (s.ended || s.hasRows)
}

// listSigns is what some lines show of being a list of cells.
type listSigns struct {
	pairs       int
	loneNumbers int  // Those may be a size or a count, and speak for neither a list nor a grid.
	hasSize     bool // The first pair is no row of 0 and 1, but may be the size above such rows.
	hasCell     bool // Some pair can be neither.
}

func (s *listSigns) take(line []byte) {
	if len(line) > longestPair {
		return
	}
	x, y, isPair := parsePair(string(line))
	if !isPair {
		if isDigits(string(line)) {
			s.loneNumbers++
		}
		return
	}
	isRowOfDigits := min(x, y) >= 0 && max(x, y) <= 1
	isDrawnInOnes := isMadeOf(bare(string(line)), "1 ")
	switch {
	case isRowOfDigits || isDrawnInOnes:
	case s.pairs == 0 && min(x, y) >= 1:
		s.hasSize = true
	default:
		s.hasCell = true
	}
	s.pairs++
}

// A listOrder is the line that names the two numbers of a pair. People put the row first about as often as x.
type listOrder struct {
	rowFirst  bool
	isComment bool
	line, end int // its number, or 0 if there is none; and the offset below it

	// These are passed over, so that a size or a count can stay there.
	// The lines include this one, unless it is a comment.
	pairsAbove, linesAbove int
}

// orderLine matches "x y", "Row,Col", "# col row" and "(y, x)". It has a group for each word.
var orderLine = lazy(`^(?i)[#!(\["'\s]*(x|y|row|col|column)[,;"'\s]+(x|y|row|col|column)[)\]"':,;\s]*$`)

func parseOrder(line []byte) (rowFirst, ok bool) {
	const longest = 40
	if len(line) > longest || !bytes.ContainsAny(line, "yYrR") {
		return false, false // That spares a million pairs the expression.
	}
	words := orderLine().FindSubmatch(line)
	if words == nil {
		return false, false
	}
	isRow := func(word []byte) bool { return bytes.ContainsAny(word, "yYrR") }
	return isRow(words[1]), isRow(words[1]) != isRow(words[2])
}

// isANamedList asks more of a comment, since "# row col" may also label the size above a grid.
func (h *head) isANamedList() bool {
	pairs := h.list.pairs - h.order.pairsAbove
	otherLines := h.textLines - h.order.linesAbove - pairs
	isMeant := !h.order.isComment || pairs > otherLines
	return h.order.line > 0 && pairs > 0 && isMeant
}

func (h *head) isAList() bool {
	otherLines := h.textLines - h.list.pairs - h.list.loneNumbers
	isMostlyCells := h.list.hasCell && h.list.pairs > otherLines
	isOneCell := h.list.hasSize && !bytes.Contains(bytes.TrimSuffix(h.body(), []byte("\n")), []byte("\n"))
	return isMostlyCells || isOneCell
}

// Life 1.05 draws blocks of cells, each under the position of its top left
// corner. Life 1.06 lists the x and y of each live cell. Here is a blinker in both:
//
//	#Life 1.05      #Life 1.06
//	#P -1 0         -1 0
//	***             0 0
//	                1 0

var blockStart = lazy(`^#[Pp]\s+[-+]?\d+\s+[-+]?\d+$`)

// A lifeFileReader reads Life 1.05 or 1.06.
type lifeFileReader struct {
	*pattern
	isList   bool
	rowFirst bool // Each pair has y before x.

	// A loose file has no #Life line. Its blocks may be a drawing that someone
	// has added positions to, with a drawing's marks and comments.
	loose bool

	// The first position in the file is the origin, from which all are measured.
	// So a small pattern can be read however far out it lies.
	hasOrigin        bool
	originX, originY int64

	x, y int64  // The next row starts at this cell.
	row  []byte // Every row is read into this buffer.
}

// readNamedList reads the lines below the one that names their order.
func (p *pattern) readNamedList(below io.Reader, order listOrder) error {
	if order.pairsAbove > 1 {
		note := fmt.Sprintf("the %d pairs above line %d were passed over", order.pairsAbove, order.line)
		p.notes = append(p.notes, note)
	}
	r := &lifeFileReader{pattern: p, isList: true, loose: true, rowFirst: order.rowFirst}
	return eachTextLine(below, order.line, r.readLine)
}

// failedPair matches a line such as "#N/A,3" or "#DIV/0!;3", which only looks like a comment.
var failedPair = lazy(`^#(?:N/A|[A-Z/0]+[!?])[,;\t]`)

func (r *lifeFileReader) readLine(raw string, line int) (addsCells bool, err error) {
	text := strings.TrimFunc(raw, isBlank)
	cannotBeADirective := r.isList || strings.HasPrefix(text, "!")
	switch {
	case text == "":
		return false, nil
	case r.isList && text[0] == '#' && failedPair().MatchString(text):
		return false, fmt.Errorf("%q has a spreadsheet's error in place of a number", shorten(text))
	case isComment(text) && r.loose && cannotBeADirective:
		if _, namesAnOrder := parseOrder([]byte(text)); namesAnOrder && r.isList {
			return false, fmt.Errorf("%q names the two numbers once more; "+
				"keep only the one such line above the cells", text)
		}
		return false, nil // The head has taken in what little those can mean.
	case text[0] == '#':
		return false, r.readDirective(text, line)
	case r.isList:
		return r.readListedCell(text, line)
	default:
		return r.readBlockRow(raw, text, line)
	}
}

// readDirective reads a line that starts with #. All but a few such lines are
// comments, and in a loose file so is any that only starts like one of those few.
func (r *lifeFileReader) readDirective(text string, line int) error {
	nameLength := min(len("#P"), len(text))
	name := strings.ToUpper(text[:nameLength])
	rest := strings.TrimSpace(text[nameLength:])
	switch name {
	case "#N":
		// Alone, this asks for the normal rule. With more, it gives the pattern's name.
		if rest == "" {
			r.setRule("Life", line)
		}
	case "#R":
		// A missing rule becomes "?", so that it is refused like any other that is unknown.
		if !r.loose || looksLikeRule(rest) {
			r.setRule(cmp.Or(rest, "?"), line)
		}
	case "#P":
		if r.isList {
			return errors.New("#P places a block of Life 1.05, but this file says it is Life 1.06")
		}
		if rest == "" && !r.hasOrigin {
			return r.moveTo("0 0") // The first block needs no position.
		}
		if !r.loose || blockStart().MatchString(text) {
			return r.moveTo(rest)
		}
	}
	return nil
}

// longestPair is more bytes than two numbers and their brackets take.
const longestPair = 200

// parsePair reads two numbers, as in "2 3", "2,3", "(2, 3)" or "[2, 3],".
func parsePair(text string) (x, y int64, ok bool) {
	const positionBits = 62 // The difference of two such numbers cannot overflow.
	text = strings.TrimSpace(strings.TrimRight(strings.TrimLeft(text, "([{"), ")]},;"))
	end := strings.IndexAny(text, ",;")
	if end < 0 {
		end = strings.IndexFunc(text, isBlank)
	}
	if end < 0 {
		return 0, 0, false
	}
	_, separatorSize := utf8.DecodeRuneInString(text[end:])
	number := func(field string) (int64, error) {
		digits, _ := insideOf(strings.TrimSpace(field), quotes)
		return strconv.ParseInt(digits, 10, positionBits)
	}
	x, xErr := number(text[:end])
	y, yErr := number(text[end+separatorSize:])
	return x, y, xErr == nil && yErr == nil
}

// moveTo goes to a position such as "-3 5".
func (r *lifeFileReader) moveTo(text string) error {
	x, y, ok := parsePair(text)
	if !ok {
		return fmt.Errorf("%q is not a position such as -3 5", shorten(text))
	}
	if r.rowFirst {
		x, y = y, x
	}
	if !r.hasOrigin {
		r.hasOrigin = true
		r.originX, r.originY = x, y
	}
	r.x = x - r.originX
	r.y = y - r.originY
	return nil
}

func (r *lifeFileReader) readListedCell(text string, line int) (addsCells bool, err error) {
	if err := r.moveTo(text); err != nil {
		return false, fmt.Errorf("%w; if the line is no cell, put # before it", err)
	}
	r.row = append(r.row[:0], 1)
	return r.addRow(r.x, r.y, r.row, line)
}

// readBlockRow takes a line both as it stands and trimmed.
func (r *lifeFileReader) readBlockRow(raw, text string, line int) (addsCells bool, err error) {
	r.hasOrigin = true // Rows above the first position start at 0, 0.
	if r.loose && !strings.Contains(text, ".") {
		// Without dots, the dead cells are blanks, and so the indent counts.
		text = strings.TrimRightFunc(raw, isBlank)
	}
	letters := drawingAlphabet()
	letters.isDrawing = r.loose
	var unread string
	r.row, unread = letters.readRow(r.row[:0], text, false)
	if !r.loose {
		// readRow takes a blank for a dead cell, but the strict format has none.
		if blank := strings.IndexAny(text, " \t"); blank >= 0 {
			unread = text[blank:]
		}
	}
	if unread != "" {
		return false, unexpected(unread, strings.LastIndex(raw, unread), "where Life 1.05 has only . and *")
	}
	addsCells, err = r.addRow(r.x, r.y, r.row, line)
	r.y++
	return addsCells, err
}

// Saving.

// plaintextEnding ends the name of a file that draws its cells as O and dots.
const plaintextEnding = ".cells"

func isPlaintextName(name string) bool {
	return strings.EqualFold(filepath.Ext(name), plaintextEnding)
}

// savePattern writes the game's board in the format that the name's ending says.
func savePattern(name string, g *game) error {
	return replaceFile(name, func(w *bufio.Writer) {
		if isPlaintextName(name) {
			writePlaintext(w, g.board())
		} else {
			writeRLE(w, g.board(), g.colorB(), g.rule)
		}
	})
}

// writePlaintext writes full rows, so that the margins come back too. The
// format is the style dots, but with O for a live cell.
func writePlaintext(w io.Writer, b *board) {
	starsToLetters := writerFunc(func(rows []byte) (int, error) {
		return w.Write(bytes.ReplaceAll(rows, []byte("*"), []byte("O")))
	})
	newPrinter(dotsStyle).display(starsToLetters, b, nil)
}

// checkReplaceable tries all of replaceFile but the writing, before a run that may be long.
func checkReplaceable(name string) error {
	temporary, _, err := createBeside(name)
	if err != nil {
		return withoutPath(err)
	}
	temporary.Close()
	return os.Remove(temporary.Name())
}

// replaceFile writes a new file beside the old one, and then gives it the old
// one's name, so that a failure never harms the old one.
func replaceFile(name string, write func(*bufio.Writer)) error {
	temporary, target, err := createBeside(name)
	if err != nil {
		return withoutPath(err)
	}
	if err := writeAndClose(temporary, write); err != nil {
		os.Remove(temporary.Name())
		return withoutPath(err)
	}
	if err := os.Rename(temporary.Name(), target); err != nil {
		return fmt.Errorf("%w; the finished file is kept as %q", errors.Unwrap(err), temporary.Name())
	}
	return nil
}

// writeAndClose returns once all is on the disk. The file is closed even after an error.
func writeAndClose(file *os.File, write func(*bufio.Writer)) error {
	const bufferSize = 64 << 10
	w := bufio.NewWriterSize(file, bufferSize)
	write(w)
	return cmp.Or(w.Flush(), file.Sync(), file.Close()) // The writer has kept any earlier error.
}

const (
	newFilePermissions = 0o666 // The user's umask takes some of these away.
	writePermissions   = 0o222
)

// createBeside makes an empty file that can be renamed to target, the file that
// name leads to. It has the permissions of that file, or those of a new one.
func createBeside(name string) (temporary *os.File, target string, err error) {
	old, err := statWritable(name)
	if err != nil {
		return nil, "", err
	}
	target = followLinks(name)
	folder, _ := filepath.Split(target)
	// os.CreateTemp would give it other permissions than any new file has.
	unusedName := fmt.Sprintf("%s.life-%x.tmp", folder, rand.Uint64())
	temporary, err = os.OpenFile(unusedName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, newFilePermissions)
	if err != nil {
		return nil, "", err
	}
	if old == nil {
		return temporary, target, nil
	}
	if err := temporary.Chmod(old.Mode().Perm()); err != nil {
		temporary.Close()
		os.Remove(temporary.Name())
		return nil, "", err
	}
	return temporary, target, nil
}

// statWritable describes a file that may be replaced, or returns nil if there is no such file yet.
func statWritable(name string) (fs.FileInfo, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Mode().Perm()&writePermissions == 0:
		return nil, errors.New("the file is read-only")
	}
	// Renaming would get around the file's own permissions, so they are tried here.
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	file.Close()
	return info, nil
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(name string) string {
	const mostLinks = 255 // only a safeguard, since os.Stat has refused a loop already
	for range mostLinks {
		link, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			// filepath.Join would shorten a .. after a linked folder, and end up elsewhere.
			folder, _ := filepath.Split(name)
			link = folder + link
		}
		name = link
	}
	return name
}
