package main

// Reading another program's transcript. This file cleans the text and parts the
// questions from the boards; transcript_answers.go and transcript_boards.go read
// the two halves.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const maxTranscriptBytes = 256 << 20

// A transcript is the first run in a file.
type transcript struct {
	settings
	knowsTiles bool
	echoed     bool                     // it shows what was typed
	asked      [questionCount]*exchange // nil where the question was not asked

	layout    layout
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
			*b.word(x, y) |= uint64(cells[0]) << (x % patchSide)
			cells = cells[1:]
		}
	}
	return b
}

func loadTranscript(name string, script []string, o options) (*transcript, error) {
	return readFile(name, maxTranscriptBytes, func(r io.Reader) (*transcript, error) {
		return readTranscript(r, script, o)
	})
}

// readTranscript takes the answers from r or else from script, and lets the
// flags override them.
func readTranscript(r io.Reader, script []string, o options) (*transcript, error) {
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
	guessed := !t.sized()
	if guessed {
		common := commonBlock(body)
		if t.width, t.height = common.width, common.height; all.flat || !t.sized() || max(t.width, t.height) > maxSide {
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
