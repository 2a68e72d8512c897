package main

// Printing a transcript as it should have been: -replay.

import (
	"fmt"
	"strconv"
	"strings"
)

// replay types the transcript's own answers and Enters into the dialogue, and
// plays from the transcript's own first board.
func replay(c *console, o options) error {
	script, err := scriptOf(c, o)
	if err != nil {
		return err
	}
	name := o.files[0]
	t, err := slowly(c, "reading "+name, func() (*transcript, error) {
		t, err := loadTranscript(name, script, o)
		if err == nil {
			t.settleShape(o)
		}
		return t, err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	g := newGame(t.board(0), t.rule)
	g.step = int64(t.firstStep)
	if !t.knowsTiles {
		t.tiles = g.board.population()
	}
	answers, err := t.retype()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.in, c.echo, c.interactive = cleanText(strings.NewReader(answers+string(t.enters))), true, true
	for q := range questionCount {
		if t.asked[q] != nil {
			if _, err := ask(c, q, &t.settings); err != nil {
				return err
			}
		}
	}
	if answers == "" && (t.layout == stars || t.layout == dots) { // a pattern's run
		o.style = starsStyle
	}
	return playPrinted(c, g, o)
}

// retype returns the lines that answer the questions which the transcript asked.
func (t *transcript) retype() (string, error) {
	var lines strings.Builder
	for q := range questionCount {
		e := t.asked[q]
		if e == nil {
			continue
		}
		for _, try := range e.answers[:max(0, len(e.answers)-1)] {
			if trial := t.settings; trial.set(q, try) != nil {
				lines.WriteString(try + "\n")
			}
		}
		// Keep the answer as it was typed, unless it is missing or a flag overrides it.
		answer, trial := e.answer(), t.settings
		if trial.set(q, answer) != nil || trial.answer(q) != t.answer(q) {
			answer, trial = t.answer(q), t.settings
		}
		if err := trial.set(q, answer); err != nil {
			return "", fmt.Errorf("cannot replay the answer %q, which this program refuses: %w", shorten(answer), err)
		}
		lines.WriteString(answer + "\n")
	}
	return lines.String(), nil
}

// answer is what a person would type at q to get these settings.
func (s settings) answer(q question) string {
	switch q {
	case askSize:
		if s.width != s.height {
			return fmt.Sprintf("%dx%d", s.width, s.height)
		}
		return strconv.Itoa(s.width)
	case askSurvive:
		return s.rule.survive.spelled()
	case askBirth:
		return s.rule.birth.spelled()
	case askDistance:
		return strconv.Itoa(s.rule.distance)
	}
	return strconv.Itoa(s.tiles)
}
