package main

// The dialogue: five questions, another try after a bad answer, and then the
// loop of display, pause, generation.

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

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

func (q question) prompt() string {
	return [...]string{
		askSize:     "Enter the size of the board: ",
		askSurvive:  "Enter the number of live neighbors for a live cell to stay alive: ",
		askBirth:    "Enter the number of live neighbors for a dead cell to become alive: ",
		askDistance: "Distance for the neighbor rule: ",
		askTiles:    "Number of live tiles to begin with: ",
	}[q]
}

// topic is the part of the settings that q asks about.
func (q question) topic() topics {
	switch q {
	case askSize:
		return sizeTopic
	case askTiles:
		return tilesTopic
	}
	return ruleTopic
}

func isList(q question) bool { return q == askSurvive || q == askBirth }

const (
	reenterPrompt = ", re-enter: "
	pausePrompt   = "Press enter to continue: "
	maxRefusals   = 1000 // in a row from a script, which may well be endless
)

// startDialogue asks what the given settings leave open, and places the tiles.
func startDialogue(c *console, given settings, seed uint64) (*game, error) {
	s, err := askQuestions(c, given)
	if err != nil {
		return nil, err
	}
	var g *game
	err = c.slowly("placing tiles", func() error {
		var colorB *board
		live := randomBoard(s.width, s.height, s.tiles, rand.New(rand.NewPCG(seed, 0)))
		if s.rule.twoColors {
			colorB = live.everyOther()
		}
		g = newGame(live, colorB, s.rule)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

func askQuestions(c *console, given settings) (settings, error) {
	s := given
	var lists []string // as typed
	for q := range questionCount {
		if !given.knows(q.topic()) {
			answer, err := ask(c, q, &s)
			if err != nil {
				return s, err
			}
			if isList(q) {
				lists = append(lists, answer)
			}
		}
		if err := s.check(); err != nil { // an answer can rule out a flag
			return s, err
		}
		if q == askDistance {
			noteOutOfReach(c, s.rule, lists...)
		}
	}
	return s, nil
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

// An ending says when a run is over.
type ending struct {
	last    int64 // the last step to show, or -1 for no limit
	longest int   // the longest period that counts as stabilized
}

// A pause waits between two steps, and says whether to go on.
type pause func() (more bool, err error)

// play is the loop of every run. It returns the period if the board stabilized,
// and otherwise 0.
func play(c *console, g *game, end ending, display func() error, wait pause) (period int, err error) {
	for {
		if err := display(); err != nil {
			return 0, err
		}
		last := g.step == end.last
		if !last {
			if more, err := wait(); !more || err != nil {
				return 0, err
			}
		}
		period = g.period(c.ctx, end.longest)
		if err := c.interrupted(); err != nil || period > 0 || last {
			return period, err
		}
		if err := g.advance(); err != nil { // one generation
			return 0, fmt.Errorf("after step %d, %w", g.step, err)
		}
	}
}

// waitForEnter goes on at any line but q. The end of input ends the run too.
func waitForEnter(c *console) pause {
	return func() (bool, error) {
		line, err := c.prompt(pausePrompt)
		if err == io.EOF {
			return false, nil
		}
		return !isQuit(line), err
	}
}

func isQuit(line string) bool { return strings.EqualFold(line, "q") || strings.EqualFold(line, "quit") }

func waitFor(c *console, delay time.Duration) pause {
	return func() (bool, error) { return true, c.sleep(delay) }
}

// playPrinted prints every step, and the final state if the board stabilizes.
func playPrinted(c *console, g *game, end ending, s style, wait pause) error {
	p := newPrinter(s)
	period, err := play(c, g, end, func() error {
		c.print("Step " + strconv.FormatInt(g.step, 10) + ":\n")
		return p.display(c.out, g.board(), g.colorB())
	}, wait)
	if err != nil || period == 0 || g.step == end.last {
		return err
	}
	c.print(stabilized(g, period))
	return p.display(c.out, g.board(), g.colorB())
}

// playQuietly prints nothing but a line about the last step.
func playQuietly(c *console, g *game, end ending, wait pause) error {
	report, stop := c.showCount("step")
	period, err := play(c, g, end, func() error {
		report(g.step)
		return nil
	}, wait)
	stop()
	if err != nil {
		return err
	}
	return c.print(summary(g, period) + "\n")
}

// stabilized is the text over the final state.
func stabilized(g *game, period int) (text string) {
	if period > 1 {
		text = fmt.Sprintf("Step %d %s.\n", g.step, repeats(g, period))
	}
	return text + "Board has stabilized, final state:\n"
}

func summary(g *game, period int) string {
	live, colorB := g.population()
	line := fmt.Sprintf("Step %d: population %d", g.step, live)
	if g.rule.twoColors {
		line += fmt.Sprintf(" (%d A, %d B)", live-colorB, colorB)
	}
	if period > 0 {
		line += ", " + repeats(g, period)
	}
	return line
}

func repeats(g *game, period int) string {
	return fmt.Sprintf("repeats step %d (period %d)", g.step-int64(period), period)
}
