package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Reading text as people save it, within a limit, and making text safe and short enough to print.

// These turn a function into a reader or a writer.
type (
	readerFunc func([]byte) (int, error)
	writerFunc func([]byte) (int, error)
)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// These limits are in bytes.
const (
	maxAnswer    = 64 << 10  // A longer line is no answer to any question.
	maxInputLine = 256 << 20 // Input without a line end must not go on for ever.
)

// Some editors begin a file with a byte-order mark, whose bytes give the encoding away.
const (
	bom             = "\uFEFF"
	bomLittleEndian = "\xff\xfe"
	bomBigEndian    = "\xfe\xff"
)

// cleanText reads r as UTF-8 with \n line ends, whether it has a byte-order
// mark, UTF-16, CRLF or CR. It never waits for more input than the line at hand.
func cleanText(r io.Reader) io.Reader { return &newlineReader{in: asUTF8(r)} }

// cleanPatternText also takes CR CR LF for one line end, since in a pattern an empty line can be a
// row. A program on Windows writes that for "\r\n". In a script it stays two: an answer, and an Enter.
func cleanPatternText(r io.Reader) io.Reader { return &newlineReader{in: asUTF8(r), joinsTwoCRs: true} }

func cleanLines(r io.Reader) *bufio.Reader { return bufio.NewReader(cleanText(r)) }

// readText joins chunks at the end, so that an endless input costs no more than
// its limit before it is refused.
func readText(r io.Reader) (string, error) {
	const chunkSize = 16 << 10
	in := bufio.NewReaderSize(cleanText(r), chunkSize)
	var chunks []string
	for {
		chunk, err := in.Peek(chunkSize)
		chunks = append(chunks, string(chunk))
		in.Discard(len(chunk))
		if err == io.EOF {
			return strings.Join(chunks, ""), nil
		}
		if err != nil {
			return "", err
		}
	}
}

// withoutPath leaves only the reason in an error about a file, for a message that names the file itself.
func withoutPath(err error) error {
	var failed *fs.PathError
	if errors.As(err, &failed) {
		return failed.Err
	}
	return err
}

// readFile passes a file to read, unless its size alone rules it out. Errors
// leave out the name, which the caller knows.
func readFile(name string, limit int64, read func(io.Reader) error) error {
	file, err := os.Open(name)
	if err != nil {
		return withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return errTooLarge(limit)
	}
	return withoutPath(read(atMost(file, limit)))
}

// readTextFile reads a whole file.
func readTextFile(name string, limit int64) (text string, err error) {
	err = readFile(name, limit, func(r io.Reader) error {
		text, err = readText(r)
		return err
	})
	return text, err
}

// asUTF8 takes off any byte-order mark, and decodes the rest as that says.
func asUTF8(r io.Reader) io.Reader {
	in := bufio.NewReader(untilError(r))
	switch {
	case hasPrefix(in, bom):
		in.Discard(len(bom))
		return in
	case hasPrefix(in, bomLittleEndian):
		in.Discard(len(bomLittleEndian))
		return fromUTF16(in, binary.LittleEndian)
	case hasPrefix(in, bomBigEndian):
		in.Discard(len(bomBigEndian))
		return fromUTF16(in, binary.BigEndian)
	default:
		return in
	}
}

// hasPrefix looks one byte further only while the bytes match, because looking
// past the end of a short line would wait for the next.
func hasPrefix(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if start, _ := in.Peek(n); string(start) != prefix[:n] {
			return false
		}
	}
	return true
}

// untilError repeats the first error of r for good. Peek forgets one, and a
// terminal would then wait for a second end of input.
func untilError(r io.Reader) io.Reader {
	var firstErr error
	return readerFunc(func(p []byte) (int, error) {
		if firstErr != nil {
			return 0, firstErr
		}
		n, err := r.Read(p)
		firstErr = err
		return n, err
	})
}

// UTF-16 is made of units of two bytes. A character takes one, or a pair of those called surrogates.
const utf16UnitSize = 2

// fromUTF16 reads in as UTF-8. A read waits for one character, and then takes
// only those that have arrived with it.
func fromUTF16(in *bufio.Reader, order binary.ByteOrder) io.Reader {
	var decoded bytes.Buffer
	return readerFunc(func(p []byte) (int, error) {
		for decoded.Len() == 0 || in.Buffered() >= utf16UnitSize {
			r, err := readUTF16Rune(in, order)
			if err != nil {
				return 0, err
			}
			decoded.WriteRune(r)
			if decoded.Len() >= len(p) {
				break
			}
		}
		return decoded.Read(p)
	})
}

// readUTF16Rune reads one character. A damaged one comes back as utf8.RuneError.
func readUTF16Rune(in *bufio.Reader, order binary.ByteOrder) (rune, error) {
	unit, err := in.Peek(utf16UnitSize)
	if len(unit) == 1 && err == io.EOF { // The input ends in the middle of a unit.
		in.Discard(1)
		return utf8.RuneError, nil
	}
	if err != nil {
		return 0, err
	}
	first := rune(order.Uint16(unit))
	in.Discard(utf16UnitSize)
	if !utf16.IsSurrogate(first) {
		return first, nil
	}

	unit, err = in.Peek(utf16UnitSize)
	if err != nil {
		return utf8.RuneError, nil // The next call meets the error again.
	}
	second := rune(order.Uint16(unit))
	if !utf16.IsSurrogate(second) {
		return utf8.RuneError, nil
	}
	in.Discard(utf16UnitSize)
	return utf16.DecodeRune(first, second), nil
}

// fromLatin1 takes each byte that is not UTF-8 for the character with its number.
func fromLatin1(text string) string {
	var runes strings.Builder
	for offset, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
			r = rune(text[offset])
		}
		runes.WriteRune(r)
	}
	return runes.String()
}

// A newlineReader turns CR and CRLF into LF. It ends a line at the CR, without
// waiting to see whether an LF comes next.
type newlineReader struct {
	in          io.Reader
	joinsTwoCRs bool

	afterCR bool
	heldCR  bool // A second CR has come, and the next byte will show if it ends a line of its own.
	ready   bytes.Buffer
	err     error // to be returned after what is ready
}

func (r *newlineReader) Read(p []byte) (int, error) {
	for r.ready.Len() == 0 && r.err == nil {
		n, err := r.in.Read(p)
		if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
			return n, err // Most text ends here, and is not copied.
		}
		for _, b := range p[:n] {
			r.take(b)
		}
		r.err = err
		if err != nil && r.heldCR {
			r.ready.WriteByte('\n')
		}
	}
	if r.ready.Len() == 0 {
		return 0, r.err
	}
	return r.ready.Read(p)
}

func (r *newlineReader) take(b byte) {
	if r.heldCR && b != '\n' {
		r.ready.WriteByte('\n')
	}
	r.heldCR = b == '\r' && r.afterCR && r.joinsTwoCRs
	switch {
	case r.heldCR, b == '\n' && r.afterCR:
		// The first CR has ended this line already.
	case b == '\r':
		r.ready.WriteByte('\n')
	default:
		r.ready.WriteByte(b)
	}
	r.afterCR = b == '\r'
}

// appendLine appends the rest of a line, with its end. It stops early, with
// bufio.ErrBufferFull, once the result is longer than limit.
func appendLine(text []byte, in *bufio.Reader, limit int) ([]byte, error) {
	for {
		part, err := in.ReadSlice('\n')
		text = append(text, part...)
		if err != bufio.ErrBufferFull || len(text) > limit {
			return text, err
		}
	}
}

// skipLine reads to the end of a line, and fails if that takes more than limit bytes.
func skipLine(in *bufio.Reader, limit int64) error {
	for skipped := int64(0); skipped < limit; {
		part, err := in.ReadSlice('\n')
		if err != bufio.ErrBufferFull {
			return err
		}
		skipped += int64(len(part))
	}
	return errTooLarge(limit)
}

// readLine returns the next line, trimmed. One longer than maxAnswer comes back
// cut short with an ellipsis, which no question accepts.
func readLine(in *bufio.Reader) (string, error) {
	raw, err := appendLine(nil, in, maxAnswer)
	if len(raw) == 0 {
		return "", err
	}
	raw = bytes.TrimSuffix(raw, []byte("\n"))
	line := strings.TrimFunc(string(raw), isBlank)
	if len(raw) > maxAnswer {
		line = strings.TrimSuffix(shorten(line), "...") + "..."
	}
	if err == bufio.ErrBufferFull {
		err = skipLine(in, maxInputLine)
	}
	switch err {
	case io.EOF:
		return line, nil // The last line needs no line end.
	case errTooLarge(maxInputLine):
		return "", fmt.Errorf("a line of input is %w", err)
	}
	return line, err
}

// isBlank includes the byte-order mark, which joined files have in mid-text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigits(text string) bool {
	isNoDigit := func(r rune) bool { return r < '0' || r > '9' }
	return text != "" && !strings.ContainsFunc(text, isNoDigit)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// harmless replaces whatever a terminal might obey instead of showing.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if steersTerminal(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// steersTerminal is true of the control characters but the tab, and of those
// that end a line or change the direction of writing.
func steersTerminal(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return r != '\t' && unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// escapeCode matches any instruction to a terminal, and one that is cut off at the end of the text.
var escapeCode = lazy(`\x1b(?:\[[0-?]*[ -/]*(?:[@-~]|$)|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])?`)

// colorCode matches what tells a terminal to change its color or its type.
var colorCode = lazy(`\x1b\[[\d;]*m`)

// shorten cuts text to a length that fits in a message.
func shorten(text string) string { return shortenTo(70, text) }

// quotable cuts a line that another program has printed, and may be all that explains its failure.
func quotable(line string) string { return shortenTo(300, line) }

// lastLine returns the last line that shows anything, or the end of it if it is long.
func lastLine(text string) string {
	const mostBytes = 300
	text = strings.TrimRightFunc(text, func(r rune) bool { return isBlank(r) || unicode.IsControl(r) })
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.ToValidUTF8(strings.TrimSpace(line[max(0, len(line)-mostBytes):]), "")
}

func shortenTo(mostCharacters int, text string) string {
	characters := 0
	for offset := range text {
		if characters == mostCharacters {
			return text[:offset] + "..."
		}
		characters++
	}
	return text
}

// gzipSignature is how every file from gzip begins.
const gzipSignature = "\x1f\x8b"

// unpacked undoes gzip, if r has been through it.
func unpacked(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(untilError(r))
	if !hasPrefix(in, gzipSignature) {
		return in, nil
	}
	archive, err := gzip.NewReader(in)
	if err != nil {
		return nil, whileUnpacking(err)
	}
	return readerFunc(func(p []byte) (int, error) {
		n, err := archive.Read(p)
		return n, whileUnpacking(err)
	}), nil
}

// whileUnpacking says where an error comes from. The end of the text is no fault.
func whileUnpacking(err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return fmt.Errorf("unpacking: %w", err)
}

// errTooLarge is the refusal of input over a limit in bytes.
type errTooLarge int64

func (e errTooLarge) Error() string { return fmt.Sprintf("larger than the limit of %d MiB", e>>20) }

// atMost fails once r has given more than limit bytes.
func atMost(r io.Reader, limit int64) io.Reader {
	var total int64
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		total += int64(n)
		if total > limit {
			return 0, errTooLarge(limit)
		}
		return n, err
	})
}

// atLine adds a line number to an error, if there is one.
func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// lazy compiles an expression at its first use, so that a run pays only for those it needs.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// keep returns the items that pass a test.
func keep[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}
