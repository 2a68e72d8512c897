package main

// Reading another program's transcript: its answers, its boards and its claim.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxTranscriptBytes = 256 << 20

// A transcript is the first run in a file.
type transcript struct {
	settings
	knowsTiles bool
	echoed     bool                     // it shows what was typed
	asked      [questionCount]*exchange // nil where the question was not asked

	oldLayout oldLayout
	firstStep int    // the number of the first board
	boards    int    // how many, the final state aside
	cells     []byte // all of them, eight cells to a byte: a tiny board would waste most of a patch
	final     *board // shown after the last step, if any is
	claim     *claim // the first one
	enters    []byte // a line for each Enter taken
	partial   bool   // the text ends within a board
}

// A claim says that the board has stabilized.
type claim struct {
	after                 int // the last board shown by then
	step, earlier, period int // from "Step 7 repeats step 5 (period 2)", or all 0
}

func (t *transcript) boardBytes() int { return ceilDiv(t.width, 8) * t.height }

func (t *transcript) packed(i int) []byte { return t.cells[i*t.boardBytes():][:t.boardBytes()] }

// board returns a new copy of board i.
func (t *transcript) board(i int) *board { return t.unpack(t.packed(i)) }

func (t *transcript) unpack(cells []byte) *board {
	b := newBoard(t.width, t.height)
	for y := range b.height {
		for x := 0; x < b.width; x += 8 {
			b.add(x, y, uint64(cells[0]))
			cells = cells[1:]
		}
	}
	return b
}

// hints is what the grader says about a transcript.
type hints struct {
	given  settings
	script []string // the lines that were piped in, or nil
}

func loadTranscript(name string, o hints) (t *transcript, err error) {
	err = readFile(name, maxTranscriptBytes, func(r io.Reader) error {
		t, err = readTranscript(r, o.script, o)
		return err
	})
	return t, err
}

// readTranscript takes the answers from r or else from script, and lets the
// flags override them.
func readTranscript(r io.Reader, script []string, o hints) (*transcript, error) {
	text, err := readAll(cleanText(r))
	if err != nil {
		return nil, err
	}
	text = withoutEscapes(text)
	tooFew := errors.New("fewer than two boards: the file is empty")
	if trimmed := strings.TrimSpace(text); trimmed != "" {
		last := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
		tooFew = fmt.Errorf("fewer than two boards; the last line is %q", last[max(0, len(last)-200):])
	}
	all := passage{text: text, line: 1, flat: !strings.Contains(strings.TrimSpace(text), "\n")}
	if all.flat && mayHoldBoards(text) {
		all.text = restoreLines(text)
	}

	start, found := firstBoard(all)
	if !found {
		return nil, tooFew
	}
	t, head := new(transcript), all
	head.text = all.text[:start]
	end, err := t.readAnswers(head, script, o)
	if err != nil {
		return nil, err
	}
	body := all.from(end)
	guessed := !t.knows(sizeTopic)
	if guessed {
		common := commonBlock(body)
		if t.width, t.height = common.width, common.height; all.flat || t.width == 0 || max(t.width, t.height) > maxSide {
			return nil, errors.New("the size of the board is not shown; pass -answers FILE or -size")
		}
	}
	if err := t.readBoards(body); err != nil && guessed {
		return nil, fmt.Errorf("%w; pass -size if the boards are not %dx%d", err, t.width, t.height)
	} else if err != nil {
		return nil, err
	}
	if t.boards < 2 && (t.boards == 0 || t.final == nil) {
		return nil, tooFew
	}
	return t, nil
}

// readAll joins chunks at the end, so that an endless input costs no more than
// its limit before it is refused.
func readAll(r io.Reader) (string, error) {
	var chunks []string
	for buffer := make([]byte, 1<<16); ; {
		n, err := io.ReadFull(r, buffer)
		chunks = append(chunks, string(buffer[:n]))
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return strings.Join(chunks, ""), nil
		} else if err != nil {
			return "", err
		}
	}
}

// A passage is a part of a transcript that knows its line numbers.
type passage struct {
	text string
	line int  // of the first
	flat bool // the file had no line breaks, so all of it is line 1
}

func (p passage) from(offset int) passage {
	if !p.flat {
		p.line += strings.Count(p.text[:offset], "\n")
	}
	p.text = p.text[offset:]
	return p
}

// eachLine visits each line with its number and offset, while visit returns true.
func (p passage) eachLine(visit func(line string, number, offset int) bool) {
	for offset, number := 0, p.line; offset < len(p.text); {
		line, _, _ := strings.Cut(p.text[offset:], "\n")
		if !visit(line, number, offset) {
			return
		}
		if offset += len(line) + 1; !p.flat {
			number++
		}
	}
}

var escapeCode = lazy(`^\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])?`)

// withoutEscapes leaves what a terminal would have shown: no colors, no
// clearing, and no characters rubbed out with a backspace.
func withoutEscapes(text string) string {
	const special = "\x1b\b\f\a\x00"
	text = strings.ReplaceAll(text, bom, "")
	if !strings.ContainsAny(text, special) {
		return text
	}
	var shown []byte
	for {
		i := strings.IndexAny(text, special)
		if i < 0 {
			return string(append(shown, text...))
		}
		shown, text = append(shown, text[:i]...), text[i:]
		size := 1
		if text[0] == '\x1b' {
			size = len(escapeCode().FindString(text[:min(len(text), 500)]))
		} else if text[0] == '\b' && !bytes.HasSuffix(shown, []byte("\n")) {
			_, last := utf8.DecodeLastRune(shown)
			shown = shown[:len(shown)-last]
		}
		text = text[size:]
	}
}

var (
	flatHeading = lazy(`(?i)` + stepWord + ` *#? *\d+(?: repeats step \d+ \(period \d+\)\.?| ?:)?`)
	flatRefusal = lazy(`(?i)error`)
	flatAnswer  = lazy(`[:?] *(?:[-+\[("']*\d[-\d ,\])"']*(?:[xX] ?\d+)?|(?i:none|quit|q)\b)`)
	flatDigits  = lazy(`(?m)^ *[01][01 ]*|[01][01 ]{16,}`)
	flatCells   = lazy(`(?m)(?:^ *|\b)[Ad](?: ?[Ad]){3,}|[*.](?: ?[*.]){3,}|^ *[Ad](?: [Ad])*\b|^ *[*.][*. ]*`)
)

// mayHoldBoards spares restoreLines the megabytes of a prompt stuck in a loop.
func mayHoldBoards(text string) bool {
	run := 0
	for i := 0; i < len(text) && run < 4; i++ {
		if strings.IndexByte("Ad*.01", text[i]) >= 0 {
			run++
		} else if text[i] != ' ' {
			run = 0
		}
	}
	return run == 4 || strings.Contains(text, "Step 1")
}

// restoreLines gives each heading, prompt and run of cells a line of its own,
// in a transcript that has lost its line breaks.
func restoreLines(text string) string {
	text = flatHeading().ReplaceAllString(text, "\n$0\n")
	text = flatRefusal().ReplaceAllString(text, "\n$0")
	text = flatDigits().ReplaceAllStringFunc(text, func(run string) string {
		return "\n" + strings.ReplaceAll(run, " ", "") + "\n"
	})
	text = flatAnswer().ReplaceAllString(text, "$0\n")
	return flatCells().ReplaceAllString(text, "\n$0\n")
}

// firstBoard returns an offset that all the questions come before: that of the
// first heading over a row or, without headings, of the first likely board.
func firstBoard(p passage) (start int, found bool) {
	start, headed := -1, false
	p.eachLine(func(line string, _, offset int) bool {
		switch {
		case strings.TrimSpace(line) == "":
		case start >= 0 && isAnyRow(line):
			found = true
		default:
			start = -1
			if h, ok := findHeading(line); ok {
				start, headed = offset+h.offset, true
				_, tail := cutAtLast(line, separators)
				found = strings.TrimSpace(tail) != "" && isAnyRow(tail)
			}
		}
		return !found
	})
	if found {
		return start, true
	}
	if common := commonBlock(p); common.width > 0 {
		return common.offset, true
	}
	return len(p.text), headed // perhaps its boards are blank
}

// cutAtLast splits text after the last of the given characters, or else at its start.
func cutAtLast(text, chars string) (before, after string) {
	i := strings.LastIndexAny(text, chars) + 1
	return text[:i], text[i:]
}

// separators are what a prompt ends in.
const separators = ":?"

// maxTries bounds the prompts of a transcript and the lines of a script that are read.
const maxTries = 20 * maxRefusals

// An exchange is one question, with every try at it.
type exchange struct {
	prompt   string
	topic    question // what its words suggest, or questionCount
	answers  []string // the last one was accepted
	refusals int
	line     int
	end      int // the offset after its last text

	refusing bool // an error has been shown, but no "re-enter" yet
	waiting  bool // it has prompted, and no answer has followed on that line
}

func (e *exchange) answer() string {
	if len(e.answers) == 0 {
		return ""
	}
	return e.answers[len(e.answers)-1]
}

// readScript takes the first lines of a file as those that were piped in.
func (h *hints) readScript(name string) error {
	return readFile(name, maxTranscriptBytes, func(r io.Reader) error {
		for in := cleanText(r); len(h.script) < maxTries; {
			line, err := readLine(in)
			if err == io.EOF {
				break
			} else if err != nil {
				return err
			}
			h.script = append(h.script, line)
		}
		return nil
	})
}

// readAnswers fills in the settings, and returns the offset where the questions end.
func (t *transcript) readAnswers(head passage, script []string, o hints) (end int, err error) {
	asked, echoed, err := findQuestions(head)
	if err != nil {
		return 0, err
	}
	noQuestions := asked == [questionCount]*exchange{}
	t.echoed = echoed || noQuestions && script == nil
	tries := asked
	if !echoed && script != nil {
		if tries, err = answerFrom(script, asked, o); err != nil {
			return 0, err
		}
	}
	if s, b := tries[askSurvive], tries[askBirth]; s != nil && b != nil && s.topic == askBirth && b.topic == askSurvive {
		tries[askSurvive], tries[askBirth] = b, s
	}
	for q := range questionCount {
		e := tries[q]
		if asked[q] != nil {
			t.asked[q], end = e, max(end, e.end)
		}
		switch known := e != nil && (echoed || script != nil); {
		case o.given.knows(q.topic()):
		case known:
			if err := t.accept(q, e.answer()); err != nil {
				return 0, e.blame(echoed, err)
			}
			t.knowsTiles = q == askTiles
		case q != askSize && q != askTiles: // the boards show those two
			if noQuestions {
				return 0, errors.New("it shows no questions; pass -rule, or -answers with the script that was piped in")
			}
			return 0, errors.New("it does not show its answers; pass -answers with the script that was piped in, or -size, -rule and -tiles")
		}
	}
	t.settings, t.knowsTiles = o.given.over(t.settings), t.knowsTiles || o.given.knows(tilesTopic)
	return end, nil
}

func (e *exchange) blame(echoed bool, err error) error {
	if echoed {
		return atLine(e.line, fmt.Errorf("cannot use the answer %q: %w", shorten(e.answer()), err))
	}
	return fmt.Errorf("cannot use the answer %q from -answers: %w", shorten(e.answer()), err)
}

// accept takes an answer that another program accepted, under its own limits.
func (t *transcript) accept(q question, answer string) error {
	refusal := t.set(q, answer)
	_, notNumber := wholeNumber(answer)
	switch {
	case isList(q) && len(listItems(answer)) == 0,
		q == askDistance && 1 <= t.rule.distance && t.rule.distance <= maxDistance,
		q == askTiles && notNumber == nil:
		return nil
	}
	return refusal
}

// answerFrom deals out the lines of a script: to each question one, and one more
// for each refusal that the transcript shows.
func answerFrom(script []string, asked [questionCount]*exchange, o hints) ([questionCount]*exchange, error) {
	for q := range questionCount {
		if asked[q] == nil && o.given.knows(q.topic()) {
			continue
		} else if asked[q] == nil {
			asked[q] = &exchange{topic: q}
		}
		e := asked[q]
		if len(script) <= e.refusals {
			return asked, fmt.Errorf("the script from -answers ends before an answer to %q", strings.TrimSuffix(q.prompt(), ": "))
		}
		e.answers, script = script[:e.refusals+1], script[e.refusals+1:]
	}
	return asked, nil
}

// findQuestions reads the text above the boards twice: as a prompt and its echo
// on each line, and as bare prompts, which may all share one line.
func findQuestions(head passage) (asked [questionCount]*exchange, echoed bool, err error) {
	withEcho, err := readExchanges(head, func(line string) []string { return []string{line} })
	if err != nil {
		return asked, false, err
	}
	withEcho = slices.DeleteFunc(withEcho, func(e *exchange) bool {
		return !isAnswer(e.answer()) && !isList(e.topic) && (e.answer() == "" || e.topic == questionCount)
	})
	asked, hits := align(withEcho)
	if !slices.Contains(asked[:], nil) {
		return asked, true, nil
	}
	bare, err := readExchanges(head, splitPrompts)
	askedBare, bareHits := align(bare)
	if hits >= bareHits && slices.ContainsFunc(asked[:], func(e *exchange) bool { return e != nil && isAnswer(e.answer()) }) {
		return asked, true, err
	}
	for _, e := range bare {
		e.answers = nil // a blank for each prompt, and not what was typed
	}
	return askedBare, false, err
}

func isAnswer(text string) bool {
	_, notList := parseCounts(text)
	_, notNumber := wholeNumber(text)
	return notList == nil || notNumber == nil || new(settings).setSize(text) == nil
}

// splitPrompts cuts a line after each prompt in it.
func splitPrompts(line string) (pieces []string) {
	start, depth := 0, 0
	for i := 0; i < len(line) && len(pieces) <= maxTries; i++ {
		switch {
		case line[i] == '(' || line[i] == '[':
			depth++
		case line[i] == ')' || line[i] == ']':
			depth = max(0, depth-1)
		case depth == 0 && strings.IndexByte(separators, line[i]) >= 0 && !isErrorLabel(line[:i+1]):
			pieces, start = append(pieces, line[start:i+1]), i+1
		}
	}
	return append(pieces, line[start:])
}

// isErrorLabel is true if what follows text is a reason, and not an answer.
func isErrorLabel(text string) bool {
	return strings.EqualFold(text[max(0, len(text)-len("error:")):], "error:")
}

// cutPrompt parts a prompt from its answer. After one of our own prompts, the
// answer can hold any text at all.
func cutPrompt(text string) (prompt, answer string) {
	prompt, answer = cutAtLast(text, separators)
	for q := range questionCount {
		if own := strings.TrimSpace(q.prompt()); strings.HasPrefix(text, own) {
			prompt, answer = own, text[len(own):]
		}
	}
	if i := strings.Index(text, reenterPrompt); i >= 0 && strings.HasPrefix(text, "Error: ") {
		prompt, answer = text[:i+len(reenterPrompt)], text[i+len(reenterPrompt):]
	}
	return strings.TrimSpace(prompt), strings.TrimSpace(answer)
}

// readExchanges lists everything above the boards that might be a question.
func readExchanges(head passage, split func(line string) []string) (all []*exchange, err error) {
	pieces := 0
	head.eachLine(func(line string, number, offset int) bool {
		for _, piece := range split(line) {
			offset += len(piece)
			if piece = strings.TrimSpace(piece); piece == "" {
				continue
			}
			if pieces++; len(all) == 0 || !all[len(all)-1].continueWith(piece, offset) {
				if e := newExchange(piece); e != nil {
					e.line, e.end = number, offset
					all = append(all, e)
				}
			}
		}
		if pieces > 5*maxTries {
			err = atLine(number, errors.New("too much text before the first board to find the questions in"))
		}
		return err == nil
	})
	return all, err
}

// newExchange returns nil if text is no question.
func newExchange(text string) *exchange {
	prompt, answer := cutPrompt(text)
	asks := prompt != ""
	if !asks {
		prompt, answer = text, ""
	}
	topic := topicOf(prompt)
	if _, heading := findHeading(prompt); topic == questionCount && (!asks || heading || isPause(prompt)) {
		return nil
	}
	return &exchange{prompt: prompt, topic: topic, answers: []string{answer}, waiting: answer == ""}
}

// continueWith adds text to e if it is a refusal, a second prompt or a late answer.
func (e *exchange) continueWith(text string, end int) bool {
	prompt, answer := cutPrompt(text)
	asks := prompt != "" && !isErrorLabel(prompt)
	if !asks {
		prompt = text
	}
	words := strings.ToLower(prompt)
	errorCount, again := strings.Count(words, "error"), containsAny(words, "re-enter", "reenter", "re enter", "try again")
	switch {
	case errorCount > 0:
		e.refusals += errorCount
	case again || strings.Contains(words, "invalid") || prompt == e.prompt && (e.refusing || e.topic != questionCount):
		if again = again || prompt == e.prompt; !e.refusing {
			e.refusals++
		}
	case !asks && (e.waiting || e.refusing) && isAnswer(text):
		if e.waiting {
			e.answers = e.answers[:len(e.answers)-1]
		}
		e.answers, e.waiting, e.refusing, e.end = append(e.answers, text), false, false, end
		return true
	case !e.refusing || e.waiting:
		return false
	case !asks: // more about the error
		return true
	case topicOf(prompt) == e.topic || topicOf(prompt) == questionCount:
		again = true
	default:
		return false
	}
	e.refusing, e.waiting, e.end = !again, false, end
	if asks {
		e.answers, e.waiting = append(e.answers, answer), answer == ""
		e.refusing = e.refusing && e.waiting
	}
	return true
}

// topicOf guesses a question from its words, trying the most telling first.
func topicOf(prompt string) question {
	switch words := strings.ToLower(prompt); {
	case containsAny(words, "stay", "surviv", "remain", "keep"):
		return askSurvive
	case containsAny(words, "become", "born", "birth", "dead", "to life", "reviv"):
		return askBirth
	case containsAny(words, "distance", "radius", "how far", "neighborhood", "neighbourhood"):
		return askDistance
	case containsAny(words, "size", "dimension", "how big", "how large"):
		return askSize
	case containsAny(words, "tiles", "cells", "population"):
		return askTiles
	}
	return questionCount
}

// align picks the five questions out of the candidates, and counts those whose
// words agree with their place. Among equals it takes the last five, because
// titles stand above the questions. With fewer than five it trusts only words.
func align(candidates []*exchange) (best [questionCount]*exchange, bestHits int) {
	const lookAhead = 3 // past lines that confirm an answer
	for start := range candidates {
		var picked [questionCount]*exchange
		rest, hits := candidates[start:], 0
		for q := askSize; q < questionCount && len(rest) > 0; q++ {
			// Either list may come first.
			i := slices.IndexFunc(rest[:min(len(rest), lookAhead)], func(e *exchange) bool {
				return e.topic == q || isList(q) && isList(e.topic)
			})
			if i == 0 || i > 0 && q != askSize {
				rest, hits = rest[i:], hits+1
			}
			picked[q], rest = rest[0], rest[1:]
		}
		if picked[askTiles] != nil && hits >= bestHits {
			best, bestHits = picked, hits
		}
	}
	var named [questionCount]*exchange
	hits, next := 0, askSize
	for _, e := range candidates {
		if next <= e.topic && e.topic < questionCount {
			named[e.topic], next, hits = e, e.topic+1, hits+1
		}
	}
	if best[askTiles] == nil || hits > bestHits+1 {
		return named, hits
	}
	return best, bestHits
}

// A boardReader is the state of readBoards between two lines.
type boardReader struct {
	t        *transcript
	flat     bool
	trimmed  bool     // rows of stars have lost their trailing blanks
	prompts  []string // of the questions, which a second run asks again
	numbered bool     // the last board had a step number
	stepWord string   // in its heading
	label    string   // the line of text above it
	final    []byte   // a board that is the final state, unless another follows
	marks    []byte

	since // the last board

	rows     []byte // the block being read, packed
	rowCount int
	firstRow int   // its line
	badRow   error // its first row of the wrong width
	shortEnd bool  // that is its last row, and too short
	onLabel  bool  // its first row was the end of a line of text
}

// since is what has been seen since the last board.
type since struct {
	heading     *heading
	headingLine int
	lastText    string
	labels      int    // times that the last board's label has come again
	pause       string // the last line with one
	typed       string // at that pause
	closing     bool   // a claim, or words such as "final state"
	askedAgain  int    // how many of the prompts
	doubt       error
	notCutOff   bool // the run went on after the doubt
}

var errNextRun = errors.New("the next run begins")

func (t *transcript) readBoards(body passage) (err error) {
	r := &boardReader{t: t, flat: body.flat}
	t.oldLayout, r.trimmed = chooseOld(body, t.width, t.height)
	for _, e := range t.asked {
		if e != nil {
			r.prompts = append(r.prompts, e.prompt)
		}
	}
	if r.trimmed { // the rest of a last line without its end is unknown, not blank
		body.text, _ = cutAtLast(body.text, "\n")
	}
	body.eachLine(func(line string, number, offset int) bool {
		// What is left of the last question's line is not a row of blanks.
		if offset == 0 && strings.TrimSpace(line) == "" || r.readRow(line, number) {
			return true
		}
		if err = r.endBlock(); err == nil {
			err = r.readText(line, number)
		}
		return err == nil
	})
	if err == nil {
		err = r.endBlock()
	}
	if err != nil && err != errNextRun {
		return err
	}
	return r.finish()
}

// readRow adds line to the block if it is a row, whole or damaged.
func (r *boardReader) readRow(line string, number int) bool {
	width, l := r.t.width, r.t.oldLayout
	marks, ok := l.cells(r.marks[:0], line)
	r.marks = marks
	if l == stars && ok {
		marks = bytes.TrimRight(marks, " ")
		if len(marks) <= width && (r.trimmed || len(line) >= width) {
			r.addRow(marks, number, nil)
			return true
		}
		marks = r.marks
	}
	switch {
	case !ok:
		if r.flat || !hasOneStray(line, l, width) {
			return false
		}
		r.addRow(nil, number, fmt.Errorf("%q is a row with a stray character", shorten(line)))
		return true
	case len(marks) == width:
	case len(marks) == 0:
		return false
	case 0 < r.rowCount && r.rowCount < r.t.height && !r.onLabel: // within a board
	case len(marks) < min(2, width-1), l.digits() && len(marks) < max(4, width/2):
		return false // debugging output
	case (l == dots || l == stars) && !r.flat && strings.Trim(line, string(marks[:1])) == "":
		return false // a ruled line
	}
	for r.flat && len(marks) > width {
		r.addRow(marks[:width], number, nil)
		marks = marks[width:]
	}
	if len(marks) == width {
		r.addRow(marks, number, nil)
	} else {
		first := r.badRow == nil
		r.addRow(nil, number, fmt.Errorf("a row of %d cells on a board %d wide", len(marks), width))
		r.shortEnd = first && len(marks) < width
	}
	return true
}

// hasOneStray is true of a line that would be a row but for one character.
func hasOneStray(line string, l oldLayout, width int) bool {
	live, dead := l.marks()
	if l.digits() || l == stars || width < 5 {
		return false
	}
	marks := strings.Count(line, string(live)) + strings.Count(line, string(dead))
	return marks == width-1 && len(line)-strings.Count(line, " ") == width
}

func (r *boardReader) addRow(marks []byte, number int, damage error) {
	if r.rowCount == 0 {
		r.firstRow = number
	}
	if r.badRow == nil {
		r.badRow = atLine(number, damage)
	}
	r.rowCount, r.shortEnd = r.rowCount+1, false
	if r.badRow != nil || r.rowCount > r.t.height+1 {
		return
	}
	live, _ := r.t.oldLayout.marks()
	start := len(r.rows)
	r.rows = append(r.rows, make([]byte, ceilDiv(r.t.width, 8))...)
	for x, mark := range marks {
		if mark == live {
			r.rows[start+x/8] |= 1 << (x % 8)
		}
	}
}

// endBlock takes the rows read so far as a board, or else as a doubt.
func (r *boardReader) endBlock() error {
	rows, count, damage, height := r.rows, r.rowCount, r.badRow, r.t.height
	cutOff := count <= height && (damage == nil || r.shortEnd)
	if r.onLabel && damage == nil && count != height && (count == 1 || count == height+1) {
		rows, count = rows[ceilDiv(r.t.width, 8):], count-1 // it only looked like a row
	}
	r.rows, r.rowCount, r.badRow, r.shortEnd, r.onLabel = r.rows[:0], 0, nil, false, false
	switch {
	case count == 0:
	case count == height && damage == nil:
		return r.addBoard(rows)
	case r.t.oldLayout.digits() && r.numbered && r.heading == nil && !r.closing:
		// Between numbered steps, these are rows of a table of neighbor counts.
	case r.trimmed && damage == nil && len(bytes.Trim(rows, "\x00")) == 0 && r.heading == nil:
		// Empty lines.
	case damage != nil:
		r.suspect(damage, cutOff)
	default:
		r.suspect(atLine(r.firstRow, fmt.Errorf("a board of %d rows starts here, but the boards are %d high", count, height)), cutOff)
	}
	return nil
}

func (r *boardReader) suspect(doubt error, mayBeCutOff bool) {
	if r.secondRun() {
		return
	}
	r.notCutOff = r.notCutOff || r.doubt != nil || !mayBeCutOff
	if r.doubt == nil {
		r.doubt = doubt
	}
}

func (r *boardReader) secondRun() bool { return r.askedAgain > 0 && r.askedAgain == len(r.prompts) }

// nextStep is the number that the next board should have.
func (r *boardReader) nextStep() int {
	if r.final != nil {
		return r.t.firstStep + r.t.boards + 1
	}
	return r.t.firstStep + r.t.boards
}

// readText notes what a line that is no row says about the boards around it.
func (r *boardReader) readText(line string, number int) error {
	text := strings.TrimSpace(line)
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return nil
	}
	for r.t.boards > 0 && r.askedAgain < len(r.prompts) && strings.Contains(text, r.prompts[r.askedAgain]) {
		r.askedAgain++
	}
	h, headed := findHeading(text)
	c, claimed := findClaim(text)
	// Debugging output has its own counters, such as "iteration 55".
	headed = headed && !claimed && (!r.numbered || h.word == r.stepWord)
	paused := isPause(text)
	if headed && h.alone && h.step <= r.t.firstStep && r.t.boards > 0 &&
		(len(r.prompts) == 0 || r.secondRun() || r.t.claim != nil || isQuit(r.typed)) {
		return errNextRun
	}
	if r.askedAgain == 0 {
		r.noteMissingBoard(text, number, paused, paused || claimed || headed && h.alone)
	}
	if claimed && r.t.boards > 0 && r.t.claim == nil && !r.secondRun() {
		c.after = r.nextStep() - r.t.firstStep - 1
		r.t.claim = &c
	}
	closing := claimed || isClosing(text)
	r.closing = r.closing || closing && r.t.boards > 0
	if headed && (h.alone || r.heading == nil || !r.heading.alone) {
		r.heading, r.headingLine = &h, number
	} else if r.heading != nil && !r.heading.alone {
		r.heading = nil // a mention counts only right above its board
	}
	r.lastText = text

	// A board can start on the line of its heading, or of a pause without echo.
	label, tail := cutAtLast(line, separators)
	if marks, ok := r.t.oldLayout.cells(nil, tail); ok && label != "" && r.t.oldLayout != stars && (len(marks) == r.t.width || r.flat && len(marks) > r.t.width) {
		r.onLabel = r.readRow(tail, number)
		r.lastText = strings.TrimSpace(label)
	}
	if paused && !r.secondRun() {
		r.pause = text
		if r.typed = ""; !headed && !closing && !r.onLabel {
			r.typed = r.t.typedAt(text)
		}
	}
	return nil
}

// noteMissingBoard looks for signs that the run went on without a whole board.
func (r *boardReader) noteMissingBoard(text string, number int, paused, goesOn bool) {
	if text == r.label {
		r.labels++
		goesOn = true
	}
	switch {
	case r.doubt != nil:
		r.notCutOff = r.notCutOff || goesOn
	case r.heading != nil && r.heading.alone && r.heading.step >= r.nextStep() && paused:
		r.suspect(atLine(r.headingLine, fmt.Errorf("no board of %dx%d follows this heading", r.t.width, r.t.height)), false)
	case !r.numbered && r.t.boards > 0 && !r.closing && (r.labels > 1 || text == r.pause):
		r.suspect(atLine(number, errors.New("a board is missing above this line")), false)
	}
}

// typedAt returns the echo in a line with a pause.
func (t *transcript) typedAt(line string) string {
	typed, own := strings.CutPrefix(line, strings.TrimSpace(pausePrompt))
	if !own {
		var prompt string
		if prompt, typed = cutAtLast(line, separators); prompt == "" {
			return ""
		}
	}
	if !t.echoed || strings.HasSuffix(typed, ":") {
		return ""
	}
	return strings.TrimSpace(typed)
}

// addBoard takes a whole board as the next step, or as the final state.
func (r *boardReader) addBoard(rows []byte) error {
	t, h := r.t, r.heading
	if t.boards == 0 && h != nil && (h.step <= 1 || len(r.prompts) == 0 && h.step < huge/2) {
		t.firstStep = h.step
	}
	inOrder := h != nil && h.step == r.nextStep()
	switch {
	case r.secondRun() && !inOrder:
		return errNextRun
	case r.doubt != nil && (!inOrder || r.closing || t.boards == 0 && h.step > 0):
		return r.doubt
	case h != nil && !inOrder && !(r.closing && h.step == r.nextStep()-1):
		return atLine(r.headingLine, fmt.Errorf("the board of step %d comes where step %d should", h.step, r.nextStep()))
	}
	if r.final != nil {
		t.cells, t.boards, r.final = append(t.cells, r.final...), t.boards+1, nil
	}
	if t.boards > 0 {
		r.takeEnter()
	}
	// After numbered steps, the last one again is the final state in any wording.
	if !inOrder && (r.closing || r.numbered && t.boards > 1 && bytes.Equal(rows, t.packed(t.boards-1))) {
		r.final = bytes.Clone(rows)
	} else {
		t.cells, t.boards, r.numbered = append(t.cells, rows...), t.boards+1, inOrder
	}
	if inOrder {
		r.stepWord = h.word
	}
	if r.label = ""; strings.HasSuffix(r.lastText, ":") {
		r.label = r.lastText
	}
	r.since = since{}
	return nil
}

// takeEnter records the last pause as answered, with whatever was typed there.
func (r *boardReader) takeEnter() { r.t.enters = append(append(r.t.enters, r.typed...), '\n') }

func (r *boardReader) finish() error {
	t := r.t
	if r.final != nil {
		t.final = t.unpack(r.final)
		if r.heading == nil || r.secondRun() {
			return nil // whatever follows is not this run
		}
	}
	if r.notCutOff {
		return r.doubt
	}
	t.partial = r.doubt != nil
	// Something after the last pause shows that its Enter was taken.
	if r.typed != "" || t.partial || r.closing || r.pause != "" && r.heading != nil && r.heading.step == r.nextStep() {
		r.takeEnter()
	}
	return nil
}

// A oldLayout is a way of writing a row of cells.
type oldLayout int

const (
	letters      oldLayout = iota // A and d, with or without spaces
	dots                          // * and . likewise
	spacedDigits                  // 1 and 0, in two oldLayouts to tell rows from lone numbers
	packedDigits
	stars // * and blank
	oldLayoutCount
)

func (l oldLayout) marks() (live, dead byte) {
	pair := [...]string{letters: "Ad", dots: "*.", spacedDigits: "10", packedDigits: "10", stars: "* "}[l]
	return pair[0], pair[1]
}

func (l oldLayout) digits() bool { return l == spacedDigits || l == packedDigits }

// cells appends the marks of line to marks, or returns false if it is no row.
func (l oldLayout) cells(marks []byte, line string) ([]byte, bool) {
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
	for l := range oldLayoutCount {
		if _, ok := l.cells(nil, line); ok {
			return true
		}
	}
	return false
}

// A block is some rows in a row, all as wide.
type block struct {
	oldLayout     oldLayout
	width, height int
	offset        int
}

// commonBlock returns the first block of the shape that holds the most cells in
// p. That is the shape of its boards, if it has any.
func commonBlock(p passage) (best block) {
	type tally struct{ cells, offset int }
	var (
		tallies = map[block]tally{}
		open    [oldLayoutCount]block
		marks   []byte
		most    int
		padding int // the spaces after the last heading, which rows of stars then have too
	)
	finish := func(b *block) {
		// A column of lone numbers is debugging output.
		if b.width > 1 || b.width == 1 && !b.oldLayout.digits() {
			shape := block{oldLayout: b.oldLayout, width: b.width, height: b.height}
			t, seen := tallies[shape]
			if !seen {
				t.offset = b.offset
			}
			t.cells += b.width * b.height
			if tallies[shape] = t; t.cells > most {
				best, most = block{b.oldLayout, b.width, b.height, t.offset}, t.cells
			}
		}
		*b = block{}
	}
	p.eachLine(func(line string, _, offset int) bool {
		for l := range oldLayoutCount {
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

// chooseOld returns the oldLayout that has the most rows of the right width, and
// whether its rows have lost their trailing blanks.
func chooseOld(p passage, width, height int) (best oldLayout, trimmed bool) {
	var (
		rows      [oldLayoutCount]int
		fullStars int
		marks     []byte
	)
	p.eachLine(func(line string, _, _ int) bool {
		for l := range oldLayoutCount {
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
	for l := range oldLayoutCount {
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
