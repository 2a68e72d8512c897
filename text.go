package main

// Text as people save it, and text that is safe to print.

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxAnswer = 64 << 10
	maxLine   = 1 << 20 // what is held of any one line at a time
	bom       = "\uFEFF"
)

// cleanText reads r as UTF-8 with \n line ends, whether it has a byte-order
// mark, UTF-16, CRLF or CR. It never waits for more input than the line at hand.
func cleanText(r io.Reader) *bufio.Reader {
	in := bufio.NewReaderSize(untilError(r), maxAnswer)
	r = in
	switch {
	case skipPrefix(in, bom):
	case skipPrefix(in, "\xff\xfe"):
		r = fromUTF16(in, binary.LittleEndian)
	case skipPrefix(in, "\xfe\xff"):
		r = fromUTF16(in, binary.BigEndian)
	}
	return bufio.NewReaderSize(withNewlines(r), maxLine)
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

func skipPrefix(in *bufio.Reader, prefix string) bool {
	if !hasPrefix(in, prefix) {
		return false
	}
	in.Discard(len(prefix))
	return true
}

// untilError repeats the first error of r for good. Peek forgets one, and a
// terminal would then wait for a second end of input.
func untilError(r io.Reader) io.Reader {
	var err error
	return readerFunc(func(p []byte) (n int, _ error) {
		if err == nil {
			n, err = r.Read(p)
		}
		return n, err
	})
}

func fromUTF16(in *bufio.Reader, order binary.ByteOrder) io.Reader {
	var decoded bytes.Buffer
	return readerFunc(func(p []byte) (int, error) {
		for decoded.Len() == 0 || in.Buffered() >= 2 {
			unit, err := in.Peek(2)
			if len(unit) == 1 && err == io.EOF { // half a character
				in.Discard(1)
				decoded.WriteRune(utf8.RuneError)
				break
			} else if err != nil {
				return 0, err
			}
			r := rune(order.Uint16(unit))
			in.Discard(2)
			if utf16.IsSurrogate(r) {
				if unit, err := in.Peek(2); err == nil && utf16.IsSurrogate(rune(order.Uint16(unit))) {
					r = utf16.DecodeRune(r, rune(order.Uint16(unit)))
					in.Discard(2)
				}
			}
			decoded.WriteRune(r)
			if decoded.Len() >= len(p) {
				break
			}
		}
		return decoded.Read(p)
	})
}

// withNewlines ends a line at a CR at once, and drops an LF if one comes next.
func withNewlines(r io.Reader) io.Reader {
	afterCR := false
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if !afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
			return n, err
		}
		kept := p[:0]
		for _, b := range p[:n] {
			if b == '\r' {
				kept = append(kept, '\n')
			} else if b != '\n' || !afterCR {
				kept = append(kept, b)
			}
			afterCR = b == '\r'
		}
		return len(kept), err
	})
}

// readLine returns the next line, trimmed. One longer than maxAnswer comes back
// cut short with an ellipsis, which no question accepts.
func readLine(in *bufio.Reader) (string, error) {
	raw, err := in.ReadSlice('\n')
	if len(raw) == 0 {
		return "", err
	}
	raw = bytes.TrimSuffix(raw, []byte("\n"))
	line := strings.TrimFunc(string(raw), isBlank)
	if len(raw) > maxAnswer {
		line = strings.TrimSuffix(shorten(line), "...") + "..."
	}
	for err == bufio.ErrBufferFull {
		_, err = in.ReadSlice('\n')
	}
	if err == io.EOF {
		err = nil
	}
	return line, err
}

// isBlank includes the byte-order mark, which joined files have in mid-text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// harmless replaces whatever a terminal might obey instead of showing.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// shorten cuts text to a length that fits in a message.
func shorten(text string) string {
	if start := fmt.Sprintf("%.70s", text); len(start) < len(text) {
		return start + "..."
	}
	return text
}

// errTooLarge is the refusal of input over a limit in bytes.
type errTooLarge int64

func (e errTooLarge) Error() string { return fmt.Sprintf("larger than the limit of %d MiB", e>>20) }

// atMost fails once r has given more than limit bytes.
func atMost(r io.Reader, limit int64) io.Reader {
	var total int64
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if total += int64(n); total > limit {
			return 0, errTooLarge(limit)
		}
		return n, err
	})
}

// readFile passes a file to read, unless its size alone rules it out. Errors
// leave out the name, which the caller knows.
func readFile[T any](name string, limit int64, read func(io.Reader) (T, error)) (result T, err error) {
	file, err := os.Open(name)
	if err != nil {
		return result, withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return result, errTooLarge(limit)
	}
	result, err = read(atMost(file, limit))
	return result, withoutPath(err)
}

func withoutPath(err error) error {
	if failed := new(fs.PathError); errors.As(err, &failed) {
		return failed.Err
	}
	return err
}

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
