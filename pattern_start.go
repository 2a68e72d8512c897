package main

// From a pattern that has been read to step 0 of a game: which settings hold,
// and where the cells go. A pattern may start a game by itself, as in the
// textbook, or take the place of the dialogue's random tiles.

import (
	"errors"
	"fmt"
	"image"
)

// startPattern starts a game from a file, a built-in pattern or, for "-",
// standard input. The console that it returns reads what follows the pattern.
func startPattern(c *console, name string, given settings, m marks) (*game, *console, error) {
	var g *game
	c, err := usePattern(c, name, m, func(p *pattern) error {
		s, err := p.settings(given)
		if err != nil {
			return err
		}
		g, err = p.gameOf(s)
		return err
	})
	if err != nil {
		return nil, c, err
	}
	noteOutOfReach(c, g.rule)
	return g, c, nil
}

// usePattern reads a pattern and passes it to use, which may be slow. If that
// goes well it prints the file's notes, and otherwise adds its name to the error.
func usePattern(c *console, name string, m marks, use func(*pattern) error) (*console, error) {
	p := newPattern()
	var err error
	if name == "-" {
		name = "standard input"
		c, p.damage = p.readTyped(c, m)
		err = use(p)
	} else {
		err = c.slowly("reading "+name, func() error {
			p.damage = p.load(name, m)
			return use(p)
		})
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", name, err)
	}
	for _, note := range p.notes {
		c.note("note: %s: %s", name, note)
	}
	if len(p.cells.patches) == 0 {
		c.note("note: %s: it has no live cell", name)
	}
	return c, nil
}

// settings lays the given settings over the file's, and those over the textbook's.
// It refuses a damaged file, but a rule that is not supported comes first, since
// that is the likely cause of any fault in the cells.
func (p *pattern) settings(given settings) (settings, error) {
	var own settings
	if p.whole {
		own = settings{width: p.box.Dx(), height: p.box.Dy(), known: sizeTopic}
	}
	if p.rule != "" {
		if err := own.setFileRule(p.rule, given); err != nil {
			return own, atLine(p.ruleLine, fmt.Errorf("rule %q: %w", shorten(p.rule), err))
		}
	}
	if p.endless && !own.knows(edgesTopic) {
		own.rule.edges = noEdges
		own.known |= edgesTopic
	}
	s := given.over(own).over(textbook())
	if !s.knows(sizeTopic) && s.rule.edges != noEdges {
		s.width = roomySide(s.width, p.box.Dx())
		s.height = roomySide(s.height, p.box.Dy())
	}
	return s, p.damage
}

// setFileRule takes in a file's rule and its grid suffix. Whichever of them the
// given settings replace need not be supported. The exception is a rule with
// more than two states, since the file's cells would lose their meaning.
func (s *settings) setFileRule(text string, given settings) error {
	name, grid, hasGrid := splitRule(text)
	r, err := parseRuleName(name)
	hasMoreStates := errors.As(err, new(errStates))
	if hasMoreStates || (err != nil && !given.knows(ruleTopic)) {
		return err
	}
	s.rule = r
	s.known |= ruleTopic | shapeTopic
	if !hasGrid {
		return nil
	}
	err = s.setGrid(grid)
	gridIsReplaced := given.knows(sizeTopic|edgesTopic) || given.rule.edges == noEdges
	if gridIsReplaced {
		return nil
	}
	return err
}

// roomySide chooses a side of the board when nobody has given one. It is the
// usual length if the pattern fits in that, and otherwise leaves it some room to grow.
func roomySide(usual, needed int) int {
	const margin = 32
	if needed <= usual {
		return usual
	}
	return min(needed, maxSide-margin) + margin
}

// gameOf puts the pattern on the board of some settings.
func (p *pattern) gameOf(s settings) (*game, error) {
	p = p.fittedTo(s)
	if err := p.checkSuits(s.rule); err != nil {
		return nil, err
	}
	by, err := p.offsetOnBoard(s)
	if err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	g := newGame(p.cells.moved(by, s.width, s.height), p.colorB.moved(by, s.width, s.height), s.rule)
	wallsWereChosen := s.knows(sizeTopic) || s.knows(edgesTopic)
	if !wallsWereChosen && !s.rule.birth.has(0) {
		g.watchWalls()
	}
	return g, nil
}

// fittedTo returns the pattern with only its live cells' box, where an RLE header's box does not fit the board.
func (p *pattern) fittedTo(s settings) *pattern {
	if !p.isRLE || !s.knows(sizeTopic) || s.rule.edges == noEdges {
		return p
	}
	if _, err := p.offsetOnBoard(s); err == nil {
		return p
	}
	fitted := *p
	fitted.box = p.cells.bounds()
	if fitted.fitsIn(image.Pt(maxSide, maxSide)) {
		fitted.oversize = nil
	}
	if p.corner != nil {
		corner := p.corner.Add(fitted.box.Min)
		fitted.corner = &corner
	}
	return &fitted
}

// checkSuits refuses a rule under which the pattern cannot be played on a board of any size.
func (p *pattern) checkSuits(r rule) error {
	switch {
	case p.colored != nil && !r.twoColors:
		return p.colored
	case r.edges != noEdges:
		return p.oversize
	}
	return nil
}

func (p *pattern) fitsIn(size image.Point) bool { return p.box.Dx() <= size.X && p.box.Dy() <= size.Y }

func (p *pattern) errNoFit(s settings) error {
	return fmt.Errorf("the pattern is %dx%d and does not fit a %dx%d board", p.box.Dx(), p.box.Dy(), s.width, s.height)
}

// offsetOnBoard returns how far the cells move from the file's columns and rows to the board's.
func (p *pattern) offsetOnBoard(s settings) (image.Point, error) {
	if s.rule.edges != noEdges && !p.fitsIn(s.size()) {
		return image.Point{}, p.errNoFit(s)
	}
	if p.sheet.Size() == s.size() {
		return p.sheet.Min.Mul(-1), nil // So it stays where it is drawn.
	}
	corner, err := p.cornerOnBoard(s)
	return corner.Sub(p.box.Min), err
}

// cornerOnBoard returns where the top left cell of the box goes. The pattern is
// centered, unless its file gives a position.
func (p *pattern) cornerOnBoard(s settings) (image.Point, error) {
	b := newBoard(s.width, s.height)
	size := p.box.Size()
	centered := b.middle().Sub(size.Div(2))
	if p.corner == nil || p.box.Empty() {
		return centered, nil
	}

	room := b.area()
	if s.rule.edges == noEdges {
		room = b.plane()
	}
	// The room is moved and not the position, which may be so large that it would overflow.
	room = room.Sub(b.middle())
	at := *p.corner
	fits := at.In(room) && size.X <= room.Max.X-at.X && size.Y <= room.Max.Y-at.Y
	switch {
	case fits:
		return at.Add(b.middle()), nil
	case s.rule.edges == noEdges:
		return image.Point{}, fmt.Errorf("at Pos=%d,%d, %w", at.X, at.Y, errTooFar)
	case p.endless:
		return centered, nil // A position on the endless plane was never meant for a board.
	default:
		return image.Point{}, fmt.Errorf("%w at Pos=%d,%d", p.errNoFit(s), at.X, at.Y)
	}
}

// noteWall says, after a run, that the board which nobody chose was too small for it.
func noteWall(c *console, g *game) {
	if g.wall != nil && g.wall.reached {
		c.note("note: live cells ran into the edge of the %dx%d board at step %d; "+
			"-edges none gives them endless room", g.board().width, g.board().height, g.wall.step)
	}
}

// A start of one's own, in the dialogue.

// A chosenStart is a pattern that gives step 0 and nothing else. The rule is the dialogue's.
type chosenStart struct {
	*pattern
	tiles int
	size  image.Point // zero unless the file is a whole board or has a grid suffix
}

// readStart reads a start, and refuses one that the given rule rules out.
func readStart(c *console, name string, m marks, given rule) (*chosenStart, error) {
	start := new(chosenStart)
	_, err := usePattern(c, name, m, func(p *pattern) error {
		hasItsOwnRule := settings{known: ruleTopic} // So the file's need not be one that is supported.
		own, err := p.settings(hasItsOwnRule)
		if err != nil {
			return err
		}
		start.pattern = p
		start.tiles = p.cells.population()
		if own.knows(sizeTopic) {
			start.size = own.size()
			own.rule.edges = given.edges // Unless these are none, the cells must fit that size.
			start.pattern = p.fittedTo(own)
			if _, err := start.offsetOnBoard(own); err != nil {
				return err
			}
		}
		return start.checkSuits(given)
	})
	if err != nil {
		return nil, err
	}
	return start, nil
}

func (start *chosenStart) hasSize() bool { return start.size != image.Point{} }

// wholeBoard is for a start that has a size. That its cells fit was checked when it was read.
func (start *chosenStart) wholeBoard() *board {
	by, _ := start.offsetOnBoard(settings{width: start.size.X, height: start.size.Y})
	return start.cells.moved(by, start.size.X, start.size.Y)
}

// objection refuses an answer that is good in itself, but contradicts the start.
func (start *chosenStart) objection(q question, s settings) error {
	fitted := start.fittedTo(s)
	hasRoom := fitted.fitsIn(s.size())
	if s.rule.edges == noEdges {
		hasRoom = start.tiles <= s.width*s.height // Otherwise no number of tiles would be accepted.
	}
	switch {
	case q == askSize && start.hasSize() && s.size() != start.size:
		return fmt.Errorf("the start board is %dx%d", start.size.X, start.size.Y)
	case q == askSize && !hasRoom:
		return fmt.Errorf("too small for the start pattern (%dx%d)", fitted.box.Dx(), fitted.box.Dy())
	case q == askTiles && s.tiles != start.tiles:
		return fmt.Errorf("the start has %d live tiles", start.tiles)
	}
	return nil
}

// checkGiven refuses a size or a number of tiles that contradicts the start, and cannot be asked for again.
func (start *chosenStart) checkGiven(given settings) error {
	if err := start.objection(askSize, given); err != nil && given.knows(sizeTopic) {
		return fmt.Errorf("the size is given as %dx%d: %w", given.width, given.height, err)
	}
	if err := start.objection(askTiles, given); err != nil && given.knows(tilesTopic) {
		return fmt.Errorf("-tiles %d: %w", given.tiles, err)
	}
	return nil
}

// askAndPlace is startDialogue for a chosen start.
func (start *chosenStart) askAndPlace(c *console, given settings) (*game, error) {
	s, err := askQuestions(c, given, start.objection)
	if err != nil {
		return nil, err
	}
	return start.gameOf(s)
}

// Knowing a start again, on the first board of another program.

// isOn reports whether a board has the start's cells and no others. They may be anywhere, unless it has a size.
func (start *chosenStart) isOn(b *board) bool {
	if start.hasSize() {
		return b.area().Size() == start.size && start.wholeBoard().equal(b)
	}
	return start.cells.trimmed().equal(b.trimmed())
}

// leadsTo reports whether a board is the step after the start, in any place where that may be.
func (start *chosenStart) leadsTo(b *board, r rule) bool {
	if start.hasSize() {
		return b.area().Size() == start.size && following(start.wholeBoard(), r).equal(b)
	}
	cells := start.cells.trimmed()
	corners := image.Rectangle{Max: image.Pt(b.width-cells.width+1, b.height-cells.height+1)}
	if corners.Empty() {
		return false
	}
	endless, fitsThePlane := r.onThePlane()
	if fitsThePlane && following(cells, endless).trimmed().equal(b.trimmed()) {
		return true
	}
	// Near an edge the step comes out differently, so each place there is tried, within a bound on the time.
	const mostCellSteps = 1 << 28
	tries := mostCellSteps / max(b.width*b.height, patchSide*patchSide)
	inOpenSpace := corners.Inset(r.distance)
	for y := 0; y < corners.Max.Y && tries > 0; y++ {
		for x := 0; x < corners.Max.X && tries > 0; x++ {
			corner := image.Pt(x, y)
			if corner.In(inOpenSpace) && fitsThePlane {
				continue
			}
			if following(cells.moved(corner, b.width, b.height), r).equal(b) {
				return true
			}
			tries--
		}
	}
	return false
}
