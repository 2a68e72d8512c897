package main

import (
	"context"
	"encoding/binary"
	"io"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

const sampleScript = "10\n1 2 4\n4 6\n12\n2\n200\n20\n"

// spellings returns text as other systems save it.
func spellings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	var little, big []byte
	for _, unit := range utf16.Encode([]rune(bom + crlf)) {
		little, big = binary.LittleEndian.AppendUint16(little, unit), binary.BigEndian.AppendUint16(big, unit)
	}
	return map[string]string{
		"as it is": text, "CRLF": crlf, "CR": strings.ReplaceAll(text, "\n", "\r"), "BOM": bom + text,
		"UTF-16LE": string(little), "UTF-16BE": string(big),
		"trailing spaces": strings.ReplaceAll(text, "\n", "  \n"),
	}
}

func TestRefusals(t *testing.T) {
	const vast = "999999999999999999999999"
	for _, c := range []struct {
		q       question
		refusal string
		answers []string
	}{
		{askSize, "", []string{"1", "+7", "010", "80x22", "80 X 22", "16384"}},
		{askSize, "not a whole number", []string{"", "ten", "2.5", "1e3", "5x", "x5", "1x2x3", "--5", "1 0", "0xq", vast + "abc"}},
		{askSize, "size must be from 1 to 16384", []string{"0", "-3", "16385", "5x0", "0x10", vast, "-" + vast}},
		{askBirth, "", []string{"0", "NONE", "[none]", "3-3", "23", vast, "1-" + vast}},
		{askBirth, "not a list of counts (such as 2 3, or none)",
			[]string{"", ",", "[]", "two", "2 -1", "5-3", "2-", "1-2-3", "2 - 3", "none 2", "(2 3]", "2.5", vast + "-1" + vast[1:]}},
		{askDistance, "", []string{"1", "500"}},
		{askDistance, "greater than the dimensions of the board", []string{"601", vast}},
		{askDistance, "distance must be at least 1", []string{"0", "-" + vast}},
		{askDistance, "distance must be at most 500", []string{"501", "600"}},
		{askTiles, "", []string{"0", "-0", "1200"}},
		{askTiles, "too many live tiles", []string{"1201", vast}},
		{askTiles, "must not be negative", []string{"-1"}},
	} {
		for _, answer := range c.answers {
			got := ""
			if err := (&settings{width: 2, height: 600}).set(c.q, answer); err != nil {
				got = err.Error()
			}
			if got != c.refusal {
				t.Errorf("%s%q: refusal %q, want %q", c.q.prompt(), answer, got, c.refusal)
			}
		}
	}
}

func TestSpellingsOfAList(t *testing.T) {
	for _, answer := range []string{"2 3 4", "4,2,3", "2-4", "2\t3  4 4", `"2 3 4"`, "'2-3, 4'", "“2 3 4”", "(2 3 4)", "[2, 3, 4]"} {
		if got, err := parseCounts(answer); err != nil || !reflect.DeepEqual(got.upTo(99), counts{{2, 4}}) {
			t.Errorf("%q: %v, %v", answer, got, err)
		}
	}
}

func TestCountsOutOfReachGetANote(t *testing.T) {
	r := life("9\n23\n3 99999999999999999999\n1\n30\n", "")
	contains(t, r.succeeds(t), "Step 0:")
	contains(t, r.err, "23 is", "99999999999999999999 is", "at most 8 ")
	contains(t, life("", "block -rule B3/S235V").err, "5 is", "at most 4 ")
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	script := "𝟙 é\n" + sampleScript + "\nnext\nq\n"
	want := life(script, "-seed 5").succeeds(t)
	all := spellings(script)
	all["no last newline"] = strings.TrimSpace(script)
	for name, saved := range all {
		sameText(t, name, life(saved, "-seed 5").succeeds(t), want)
		var out strings.Builder
		run(context.Background(), []string{"-seed", "5"}, iotest.OneByteReader(strings.NewReader(saved)), &out, io.Discard)
		sameText(t, name+", a byte at a time", out.String(), want)
	}
}

func TestEachPromptIsShownBeforeItsAnswerIsRead(t *testing.T) {
	for _, end := range []string{"\n", "\r", "\r\n"} {
		var out strings.Builder
		answers := []string{"7", "x", "2 3", "3", "1", "9", "", "q"}
		typist := readerFunc(func(p []byte) (int, error) {
			if !strings.HasSuffix(out.String(), ": ") || len(answers) == 0 {
				t.Errorf("%q: reads after %q", end, out.String())
				return 0, io.EOF
			}
			n := copy(p, answers[0]+end)
			answers = answers[1:]
			return n, nil
		})
		if status := run(context.Background(), nil, typist, &out, io.Discard); status != 0 || len(answers) > 0 {
			t.Errorf("%q: status %d with %q unread", end, status, answers)
		}
	}
}

func TestEndOfInput(t *testing.T) {
	lines := strings.SplitAfter(sampleScript, "\n")
	for n := range 7 {
		r := life(strings.Join(lines[:n], ""), "")
		if r.refused(t, "input ended"); !strings.HasSuffix(r.out, ": \n") {
			t.Errorf("after %d lines: %q", n, r.out)
		}
	}
	for typed, end := range map[string]string{"": "", "Q\n\n": "Q", " quit \n\n": "quit"} {
		if out := life(sampleScript+typed, "").succeeds(t); !strings.HasSuffix(out, pausePrompt+end+"\n") || strings.Contains(out, "Step 1") {
			t.Errorf("after %q: %s", typed, out)
		}
	}
}

func TestEndlessBadAnswersEnd(t *testing.T) {
	life(strings.Repeat("\n", 999)+sampleScript, "").succeeds(t)
	r := life(strings.Repeat("\n", 1000)+sampleScript, "")
	if r.refused(t, "1000"); strings.Count(r.out, "Error") != 999 {
		t.Errorf("%d refusals shown", strings.Count(r.out, "Error"))
	}
}

func TestEcho(t *testing.T) {
	contains(t, life(sampleScript, "-echo=false").out, askSize.prompt()+askSurvive.prompt())
	contains(t, life("\x1b[2J\u009b\xff\u202e\n"+sampleScript, "").out, ": \uFFFD[2J\uFFFD\uFFFD\uFFFD\nError")
	for _, size := range []int{maxAnswer + 1, 3 * maxLine} {
		out := life(strings.Repeat("0", size-1)+"7\n"+sampleScript, "").succeeds(t)
		if contains(t, out, "000...\nError: not a whole number, re-enter: 10\n"); len(out) > 1000 {
			t.Errorf("echoed %d bytes", len(out))
		}
	}
	contains(t, life(strings.Repeat("0", maxAnswer-1)+"7\n", "").out, "7\n"+askSurvive.prompt())
}

func TestFlagsAnswerQuestions(t *testing.T) {
	out := life("4\n", "-rule B3/S23:P2").succeeds(t)
	sameText(t, "-rule", out, askTiles.prompt()+"4\nStep 0:\nA A\nA A\n"+pausePrompt+"\n")
	r := life("3\n2 3\n", "-tiles 10")
	r.refused(t, "-tiles 10", "3x3")
	sameText(t, "-tiles", r.out, askSize.prompt()+"3\n")
}

func TestHowARunEnds(t *testing.T) {
	const flat, upright = "...\n***\n...\n", ".*.\n.*.\n.*.\n"
	const steps = "Step 0:\n" + flat + "Step 1:\n" + upright + "Step 2:\n" + flat
	for flags, want := range map[string]string{
		"-auto":                           steps + "Step 2 repeats step 0 (period 2).\nBoard has stabilized, final state:\n" + flat,
		"-auto -steps 2":                  steps,
		"-delay 1ms -steps 2":             steps,
		"-auto -until still -steps 3":     steps + "Step 3:\n" + upright,
		"-steps 1":                        "Step 0:\n" + flat + pausePrompt + "\nStep 1:\n" + upright,
		"-summary":                        "Step 2: population 3, repeats step 0 (period 2)\n",
		"-summary -steps 2":               "Step 2: population 3, repeats step 0 (period 2)\n",
		"-final -until never -steps 1001": "Step 1001: population 3\n" + upright,
		"-summary -until still -steps 9 -rule B/S": "Step 2: population 0, repeats step 1 (period 1)\n",
	} {
		sameText(t, flags, life("\n\n\n", "blinker -size 3 -style dots "+flags).succeeds(t), want)
	}
}

func FuzzAnswers(f *testing.F) {
	for _, seed := range []string{"10", "80 X 22", "[2, 3-5]", "none", "-99999999999999999999", "1-2-3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		exact, isNumber := new(big.Int).SetString(strings.TrimSpace(answer), 10)
		if n, err := wholeNumber(answer); isNumber != (err == nil) || isNumber && exact.BitLen() < 32 && exact.Int64() != int64(n) {
			t.Errorf("%q is read as %d, %v", answer, n, err)
		}
		for q := range questionCount {
			s := settings{width: 20, height: 30}
			if s.set(q, answer) != nil {
				continue
			}
			again := s
			if err := again.set(q, s.answer(q)); err != nil || again.answer(q) != s.answer(q) {
				t.Errorf("%q is accepted as %q, which gives %v", answer, s.answer(q), err)
			}
		}
	})
}

func FuzzLines(f *testing.F) {
	for _, text := range spellings("10\n\n𝟙\x1b\n") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, slow := cleanText(strings.NewReader(text)), cleanText(iotest.OneByteReader(strings.NewReader(text)))
		for {
			line, err := readLine(whole)
			if other, otherErr := readLine(slow); other != line || otherErr != err || strings.ContainsAny(harmless(line), "\r\n\x1b") {
				t.Fatalf("read %q, %v at once and %q, %v slowly", line, err, other, otherErr)
			}
			if err != nil {
				return
			}
		}
	})
}
