package main

// The dialogue: five questions, another try after a bad answer, and a pause
// after each step.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// settings holds the five answers, whether they were typed or came from flags or a file.
type settings struct {
	width, height int
	rule          rule
	tiles         int
}

func (s settings) sized() bool { return s.width > 0 }

// A question is one of the five, in the order they are asked.
type question int

const (
	askSize question = iota
	askSurvive
	askBirth
	askDistance
	askTiles
	questionCount
)

func isList(q question) bool { return q == askSurvive || q == askBirth }

func (q question) prompt() string {
	return [...]string{
		askSize:     "Enter the size of the board: ",
		askSurvive:  "Enter the number of live neighbors for a live cell to stay alive: ",
		askBirth:    "Enter the number of live neighbors for a dead cell to become alive: ",
		askDistance: "Distance for the neighbor rule: ",
		askTiles:    "Number of live tiles to begin with: ",
	}[q]
}

const (
	reenterPrompt = ", re-enter: "
	pausePrompt   = "Press enter to continue: "
	maxRefusals   = 1000 // in a row from a script, which may well be endless
)

// playDialogue is the course program.
func playDialogue(c *console, o options) error {
	s, err := askQuestions(c, o)
	if err != nil {
		return err
	}
	b, err := slowly(c, "placing tiles", func() (*board, error) {
		return randomBoard(s.width, s.height, s.tiles, rand.New(rand.NewPCG(o.seed, 0))), nil
	})
	if err != nil {
		return err
	}
	return runGame(c, newGame(b, s.rule), o)
}

// askQuestions asks for whatever the flags leave open.
func askQuestions(c *console, o options) (settings, error) {
	s := o.over(settings{})
	var lists []string // as typed
	for q := range questionCount {
		if !o.answersFor(q) {
			answer, err := ask(c, q, &s)
			if err != nil {
				return s, err
			}
			if isList(q) {
				lists = append(lists, answer)
			}
		}
		switch q {
		case askSize:
			if err := s.checkFit(); err != nil {
				return s, err
			}
		case askDistance:
			c.noteOutOfReach(s.rule, lists...)
		}
	}
	return s, nil
}

// answersFor says whether a flag answers q, which is then not asked.
func (o options) answersFor(q question) bool {
	switch q {
	case askSize:
		return o.given["size"] || o.rule.sized()
	case askTiles:
		return o.given["tiles"]
	}
	return o.given["rule"]
}

// ask repeats a question until s accepts the answer.
func ask(c *console, q question, s *settings) (string, error) {
	prompt := q.prompt()
	for refusals := 1; ; refusals++ {
		answer, err := c.prompt(prompt)
		if err == io.EOF {
			return "", fmt.Errorf("input ended before %q was answered", strings.TrimSuffix(q.prompt(), ": "))
		} else if err != nil {
			return "", err
		}
		refusal := s.set(q, answer)
		if refusal == nil {
			return answer, nil
		}
		if refusals == maxRefusals && !c.interactive {
			c.endLine()
			return "", fmt.Errorf("gave up after %d bad answers in a row; the last, %q: %w", refusals, shorten(answer), refusal)
		}
		prompt = "Error: " + refusal.Error() + reenterPrompt
	}
}

// runGame plays g in the way the flags ask for, and saves it however it ends.
func runGame(c *console, g *game, o options) (err error) {
	switch {
	case o.summary:
		err = playQuietly(c, g, o)
	case o.given["delay"] && canAnimate(c.stdout):
		err = playAnimated(c, g, o)
	default:
		err = playPrinted(c, g, o)
	}
	if o.given["save"] {
		return saveAfter(c, g, o.save, err)
	}
	return err
}

// playPrinted prints every step, and the final state if the board stabilizes.
func playPrinted(c *console, g *game, o options) error {
	p := newPrinter(o.style)
	period, err := play(c, g, o, func() error {
		c.print("Step " + strconv.FormatInt(g.step, 10) + ":\n")
		return p.display(c.out, g.board)
	})
	if err != nil || period == 0 || g.step == o.steps {
		return err
	}
	c.print(stabilized(g, period))
	return p.display(c.out, g.board)
}

// stabilized is the text over the final state.
func stabilized(g *game, period int) (text string) {
	if period > 1 {
		text = fmt.Sprintf("Step %d %s.\n", g.step, repeats(g, period))
	}
	return text + "Board has stabilized, final state:\n"
}

func repeats(g *game, period int) string {
	return fmt.Sprintf("repeats step %d (period %d)", g.step-int64(period), period)
}

// play is the loop of every run: show, pause, generation. It returns the period
// if the board stabilized, and otherwise 0.
func play(c *console, g *game, o options, show func() error) (period int, err error) {
	for {
		if err := show(); err != nil {
			return 0, err
		}
		last := g.step == o.steps
		if !last {
			if more, err := pause(c, o); !more || err != nil {
				return 0, err
			}
		}
		period = g.period(c.ctx, o.longest)
		if err := c.interrupted(); err != nil || period > 0 || last {
			return period, err
		}
		g.generation()
	}
}

// pause waits for Enter or for the delay, and says whether to go on.
func pause(c *console, o options) (more bool, err error) {
	if o.auto {
		if o.delay > 0 {
			err = c.out.Flush()
			select {
			case <-time.After(o.delay):
			case <-c.ctx.Done():
			}
		}
		return true, err
	}
	line, err := c.prompt(pausePrompt)
	if err == io.EOF {
		return false, nil
	}
	return !isQuit(line), err
}

func isQuit(line string) bool { return strings.EqualFold(line, "q") || strings.EqualFold(line, "quit") }

// set stores the answer to q, or returns its refusal.
func (s *settings) set(q question, answer string) (refusal error) {
	switch q {
	case askSize:
		return s.setSize(answer)
	case askSurvive:
		s.rule.survive, refusal = parseCounts(answer)
	case askBirth:
		s.rule.birth, refusal = parseCounts(answer)
	case askDistance:
		s.rule.distance, refusal = wholeNumber(answer)
		return cmp.Or(refusal, s.checkDistance())
	case askTiles:
		s.tiles, refusal = wholeNumber(answer)
		return cmp.Or(refusal, s.checkTiles())
	}
	return refusal
}

// setSize reads "10", or "80x22" with the width first.
func (s *settings) setSize(answer string) error {
	first, second, oblong := strings.Cut(strings.ToLower(answer), "x")
	if !oblong {
		second = first
	}
	width, badWidth := wholeNumber(first)
	height, badHeight := wholeNumber(second)
	if err := cmp.Or(badWidth, badHeight); err != nil {
		return err
	}
	if min(width, height) < 1 || max(width, height) > maxSide {
		return fmt.Errorf("size must be from 1 to %d", maxSide)
	}
	s.width, s.height = width, height
	return nil
}

func (s settings) checkDistance() error {
	switch d := s.rule.distance; {
	case d > max(s.width, s.height):
		return errors.New("greater than the dimensions of the board")
	case d < 1:
		return errors.New("distance must be at least 1")
	case d > maxDistance:
		return fmt.Errorf("distance must be at most %d", maxDistance)
	}
	return nil
}

func (s settings) checkTiles() error {
	switch {
	case s.tiles > s.width*s.height:
		return errors.New("too many live tiles")
	case s.tiles < 0:
		return errors.New("must not be negative")
	}
	return nil
}

// checkFit holds what flags or a file have settled against the size of the
// board. Nobody is there to re-enter those, so a refusal ends the run.
func (s settings) checkFit() error {
	if err := s.checkDistance(); err != nil && s.rule.distance != 0 {
		return fmt.Errorf("the rule's distance %d is %w (%dx%d)", s.rule.distance, err, s.width, s.height)
	}
	if err := s.checkTiles(); err != nil {
		return fmt.Errorf("-tiles %d is %w for a %dx%d board", s.tiles, err, s.width, s.height)
	}
	return nil
}

// huge stands for every number too big for a 32-bit int.
const huge = math.MaxInt32

// wholeNumber reads a decimal number, with or without a sign.
func wholeNumber(text string) (int, error) {
	text = strings.TrimSpace(text)
	// ParseInt would call 99999999999abc too large, before it got to the letters.
	n, err := strconv.ParseInt(text, 10, 32)
	if errors.Is(err, strconv.ErrSyntax) || !isDigits(strings.TrimLeft(text, "+-")) {
		return 0, errors.New("not a whole number")
	}
	return int(n), nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// parseCounts reads a list such as "2 3", "[2, 3]", "34-58" or "none".
func parseCounts(answer string) (counts, error) {
	const refusal = "not a list of counts (such as 2 3, or none)"
	items := listItems(answer)
	if len(items) == 0 {
		return nil, errors.New(refusal)
	}
	if len(items) == 1 && strings.EqualFold(items[0], "none") {
		return nil, nil
	}
	var list counts
	for _, item := range items {
		from, to, isRange := strings.Cut(strings.TrimPrefix(item, "+"), "-")
		if !isRange {
			to = from
		}
		if !isDigits(from) || !isDigits(to) || compareDigits(from, to) > 0 {
			return nil, errors.New(refusal)
		}
		low, _ := wholeNumber(from)
		high, _ := wholeNumber(to)
		list = append(list, span{low, high})
	}
	return list, nil
}

// listItems takes off the quotes or brackets around a list, and splits it.
func listItems(answer string) []string {
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"(", ")"}, {"[", "]"}} {
		if inside, ok := strings.CutPrefix(answer, pair[0]); ok && strings.HasSuffix(inside, pair[1]) {
			answer = strings.TrimSuffix(inside, pair[1])
		}
	}
	return strings.FieldsFunc(answer, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// compareDigits orders two numbers of any length.
func compareDigits(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// noteOutOfReach points out counts that no cell can have, such as 23 typed for
// 2 3. It quotes the lists as typed if there are any, since a span cannot hold
// the digits of a huge number.
func (c *console) noteOutOfReach(r rule, typed ...string) {
	if len(typed) == 0 {
		typed = []string{r.survive.String(), r.birth.String()}
	}
	for _, list := range typed {
		var beyond []string
		for _, item := range listItems(list) {
			if one, _ := parseCounts(item); len(one) == 1 && one[0].high > r.neighborhood() {
				beyond = append(beyond, item)
			}
		}
		if len(beyond) > 0 {
			c.note("note: %s is out of reach, as a cell has at most %d neighbors",
				shorten(strings.Join(beyond, " ")), r.neighborhood())
		}
	}
}
