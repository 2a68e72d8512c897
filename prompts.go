package main

// The dialogue, as the course's handout sets it: ask five questions, and ask
// again after a bad answer. Place the live tiles at random. Then show one step
// for each Enter, until the board stabilizes.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
)

// The questions. Each has a prompt, and a method that either stores an answer
// or returns the reason why it is refused.

// A question is one of the five, in the order that they are asked.
type question int

const (
	askSize question = iota
	askSurvive
	askBirth
	askDistance
	askTiles
	questionCount
)

var errNotWhole = errors.New("not a whole number")

const sizePrompt = "Enter the size of the board: "

// setSize takes "10" for a square board, or "80x22" with the width first.
func (s *settings) setSize(answer string) error {
	width, height, ok := parseSize(answer)
	if !ok {
		return errNotWhole
	}
	if min(width, height) < 1 || max(width, height) > maxSide {
		return errSizeRange
	}
	s.width = width
	s.height = height
	s.known |= sizeTopic
	return nil
}

var errNotCounts = errors.New("not a list of counts (such as 2 3, or none)")

const survivePrompt = "Enter the number of live neighbors for a live cell to stay alive: "

func (s *settings) setSurvive(answer string) error {
	list, ok := parseCounts(answer)
	if !ok {
		return errNotCounts
	}
	s.rule.survive = list
	return nil
}

const birthPrompt = "Enter the number of live neighbors for a dead cell to become alive: "

func (s *settings) setBirth(answer string) error {
	list, ok := parseCounts(answer)
	if !ok {
		return errNotCounts
	}
	s.rule.birth = list
	return nil
}

const distancePrompt = "Distance for the neighbor rule: "

func (s *settings) setDistance(answer string) error {
	distance, ok := wholeNumber(answer)
	if !ok {
		return errNotWhole
	}
	s.rule.distance = distance
	return s.checkDistance()
}

func (s settings) checkDistance() error {
	distance := s.rule.distance
	switch {
	case distance > max(s.width, s.height):
		return errors.New("greater than the dimensions of the board")
	case distance < 1:
		return errors.New("distance must be at least 1")
	case distance > maxDistance:
		return fmt.Errorf("distance must be at most %d", maxDistance)
	case distance > 1 && s.rule.edges.twisted():
		return errTwistedDistance
	}
	return nil
}

const tilesPrompt = "Number of live tiles to begin with: "

func (s *settings) setTiles(answer string) error {
	tiles, ok := wholeNumber(answer)
	if !ok {
		return errNotWhole
	}
	s.tiles = tiles
	return s.checkTiles()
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

func (q question) prompt() string {
	return [...]string{sizePrompt, survivePrompt, birthPrompt, distancePrompt, tilesPrompt}[q]
}

// set stores the answer to q, or returns its refusal.
func (s *settings) set(q question, answer string) error {
	switch q {
	case askSize:
		return s.setSize(answer)
	case askSurvive:
		return s.setSurvive(answer)
	case askBirth:
		return s.setBirth(answer)
	case askDistance:
		return s.setDistance(answer)
	default:
		return s.setTiles(answer)
	}
}

// Asking.

// startDialogue asks what the given settings leave open, and places the tiles.
func startDialogue(c *console, given settings, seed uint64) (*game, error) {
	s, err := askQuestions(c, given, noObjection)
	if err != nil {
		return nil, err
	}
	var g *game
	err = c.slowly("placing tiles", func() error {
		random := rand.New(rand.NewPCG(seed, 0))
		g = newRandomGame(randomBoard(s.width, s.height, s.tiles, random), s.rule)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// askQuestions asks the five in turn, but for any that a flag has answered.
func askQuestions(c *console, given settings, objectTo objection) (settings, error) {
	s := given
	var answers [questionCount]string
	for q := range questionCount {
		var err error
		if !given.knows(q.topic()) {
			answers[q], err = ask(c, q, &s, objectTo)
			if err != nil {
				return s, err
			}
		}
		// A good answer can still rule out a flag, as a size of 3 does -tiles 10.
		if err := s.check(); err != nil {
			return s, err
		}
		if q == askDistance {
			if err := reviewLists(c, &s, answers); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

const (
	reenterPrompt = ", re-enter: "

	// A script may never run out of bad answers, so it gets only this many in a row.
	maxRefusals = 1000
)

// errQuit ends the run, for a person who has typed q at a question.
var errQuit = errors.New("quit")

// ask repeats a question until s accepts the answer, and returns that answer.
func ask(c *console, q question, s *settings, objectTo objection) (string, error) {
	prompt := q.prompt()
	for tries := 1; ; tries++ {
		answer, err := c.prompt(prompt)
		if err == io.EOF {
			return "", fmt.Errorf("input ended before %q was answered", q)
		}
		if err != nil {
			return "", err
		}
		if c.interactive && isQuit(answer) {
			return "", errQuit
		}
		refusal := s.set(q, answer)
		if refusal != nil && tries == 1 {
			giveExamples(c, q)
		}
		if refusal == nil {
			refusal = objectTo(q, *s)
		}
		if refusal == nil {
			return answer, nil
		}
		if tries == maxRefusals && !c.asksForEver {
			c.endLine()
			return "", fmt.Errorf("gave up after %d bad answers in a row; the last, %q: %w",
				tries, shorten(answer), refusal)
		}
		prompt = "Error: " + refusal.Error() + reenterPrompt
	}
}

// The game.

// play is the loop of every run that is shown: display the board, pause, stop if the board
// has stabilized, and otherwise go on to the next generation.
func play(ctx context.Context, g *game, end ending, display func() error, wait pause) error {
	for {
		if err := display(); err != nil {
			return err
		}
		if g.step == end.lastStep {
			return nil
		}
		if goOn, err := wait(); !goOn {
			return err
		}
		if g.hasStabilized(ctx, end.longestPeriod) {
			return nil
		}
		if err := g.advance(ctx); err != nil { // This leads to generation, in life.go.
			return err
		}
	}
}

// An ending says when a run is over.
type ending struct {
	lastStep      int64 // No step after this one is shown.
	longestPeriod int   // A board has stabilized if it equals one at most this many steps before.
}

// noLastStep is the lastStep of a run that only stabilizing can end.
const noLastStep = -1

// A pause waits between two steps. It returns false to end the run, with an
// error if something went wrong.
type pause func() (goOn bool, err error)

const pausePrompt = "Press enter to continue: "

// waitForEnter goes on at any line but q. The end of input ends the run too.
func waitForEnter(c *console) pause {
	return func() (bool, error) {
		line, err := c.prompt(pausePrompt)
		if err == io.EOF {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		return !isQuit(line), nil
	}
}

func isQuit(line string) bool {
	return strings.EqualFold(line, "q") || strings.EqualFold(line, "quit")
}

// playPrinted prints every step, and the final state if the board stabilizes.
func playPrinted(c *console, g *game, end ending, look style, wait pause) error {
	printer := newPrinter(look)
	displayStep := func() error {
		c.print("Step " + strconv.FormatInt(g.step, 10) + ":\n")
		return printer.displayGame(c.out, g)
	}
	if err := play(c.ctx, g, end, displayStep, wait); err != nil {
		return err
	}
	if g.period == 0 {
		return nil // The run was ended before the board stabilized.
	}
	announceStabilized(c, g)
	return printer.displayGame(c.out, g)
}

// announceStabilized prints the lines above the final state.
func announceStabilized(c *console, g *game) {
	if g.period > 1 {
		c.print(fmt.Sprintf("Step %d %s.\n", g.step, repeats(g)))
	}
	c.print("Board has stabilized, final state:\n")
}

// That is the whole handout. The rest of this file fits it to the flags, and helps a person at a terminal.

// giveExamples helps a person whose size was refused, since its prompt does not say how to write one.
func giveExamples(c *console, q question) {
	if c.interactive && q == askSize {
		c.note("note: a size is one number, such as 10, or a width and a height, such as 80x22")
	}
}

// reviewLists points out counts that no cell can have, which only the distance shows. A person
// who seems to have typed 23 for 2 3 is asked for that list once more. A script goes on as it is.
func reviewLists(c *console, s *settings, answers [questionCount]string) error {
	for _, q := range []question{askSurvive, askBirth} {
		// A list from -rule was not typed.
		typed := cmp.Or(answers[q], s.list(q).String())
		offeredDigits := noteCountsOutOfReach(c, s.rule, typed)
		if !offeredDigits || !c.interactive || answers[q] == "" {
			continue
		}
		typed, err := ask(c, q, s, noObjection)
		if err != nil {
			return err
		}
		noteCountsOutOfReach(c, s.rule, typed)
	}
	return s.check()
}

func (s settings) list(q question) counts {
	if q == askBirth {
		return s.rule.birth
	}
	return s.rule.survive
}

// An objection is a further reason to refuse the answer to q, which s has just
// accepted. A start from a file has some, and a random one has none.
type objection func(q question, s settings) error

func noObjection(question, settings) error { return nil }

// check refuses settings that do not go together. Nobody is there to re-enter
// what came from flags or a file, so this ends the run.
func (s settings) check() error {
	if err := s.rule.check(); err != nil {
		return err
	}
	// The distance is 0 until it is asked for, and the endless plane has room for any.
	if s.rule.distance != 0 && s.rule.edges != noEdges {
		if err := s.checkDistance(); err != nil {
			return fmt.Errorf("the rule's distance %d is %w (%dx%d)", s.rule.distance, err, s.width, s.height)
		}
	}
	if err := s.checkTiles(); err != nil {
		return fmt.Errorf("-tiles %d is %w for a %dx%d board", s.tiles, err, s.width, s.height)
	}
	return nil
}

// topic is the part of the settings that q asks about.
func (q question) topic() topics {
	switch q {
	case askSize:
		return sizeTopic
	case askTiles:
		return tilesTopic
	default:
		return ruleTopic
	}
}

func (q question) isList() bool { return q == askSurvive || q == askBirth }

// String is the prompt without its colon, to be quoted in a message.
func (q question) String() string { return strings.TrimSuffix(q.prompt(), ": ") }
