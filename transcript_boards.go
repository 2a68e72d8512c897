package main

// The second stage of reading a transcript: which of its rows make boards, and which of their slots are
// cells. Nothing here knows a word or a rule. transcript.go explains the terms.
//
// findBoards tries a few pairs of marks, for each a few templates, and for each a few heights. Of all the
// boards that those give it prefers, in this order: those that are more than one row or two columns, those
// that change, those that show a picture in both marks more than once, and those that cover the most cells.

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode/utf8"
)

// A rowGroup is rows that stand one under another, from the first up to but not including the end.
type rowGroup struct{ first, end int }

func (b rowGroup) height() int { return b.end - b.first }

// groupRows joins rows that are the commonest number of lines apart, since some
// programs put a divider or an empty line under each.
func groupRows(rows []printedRow) []rowGroup {
	distances := map[int32]int{}
	for _, row := range rows {
		if row.linesApart > 0 {
			distances[row.linesApart]++
		}
	}
	usual := commonestOr(1, distances)
	var groups []rowGroup
	for i, row := range rows {
		if row.linesApart != usual {
			groups = append(groups, rowGroup{first: i})
		}
		groups[len(groups)-1].end = i + 1
	}
	return groups
}

// printedBoards is the boards of one size that a screen shows.
type printedBoards struct {
	template
	screen  string
	grids   packedBoards // the boards as printed, with any gaps that are blanks and any border
	places  []textRange  // where each stands in the screen
	layouts []layout     // the likeliest first

	sized bool // The size was known beforehand.

	// Finding them took a guess, such as where one board ends and the next
	// begins. If they seem to follow no rule, the guess may be why.
	uncertain bool

	// The rows have lost the blanks at their ends, and nothing says how many. The boards
	// are a cell wider than the longest, so what is right here is right at any width.
	isTrimmed bool
}

// A textRange is the text from one offset up to another.
type textRange struct{ start, end int }

func (p *printedBoards) count() int { return len(p.places) }

// textAbove returns what stands between board i and the one before it. For i one
// past the last board, that is the rest of the screen.
func (p *printedBoards) textAbove(i int) textRange {
	text := textRange{start: 0, end: len(p.screen)}
	if i > 0 {
		text.start = p.places[i-1].end
	}
	if i < p.count() {
		text.end = p.places[i].start
	}
	return text
}

// covered is how many cells the boards have in all, with any border rows.
func (p *printedBoards) covered() int { return p.count() * p.grids.height * p.size().X }

// size is that of the boards in cells, by the likeliest layout.
func (p *printedBoards) size() image.Point { return image.Pt(p.layouts[0].width, p.layouts[0].height) }

func (p *printedBoards) changes() bool {
	for i := 1; i < p.count(); i++ {
		if !p.grids.same(0, i) {
			return true
		}
	}
	return false
}

// repeatsAPicture is true of several boards with live and dead cells, and false of their empty rows alone.
func (p *printedBoards) repeatsAPicture() bool { return p.count() > 1 && p.showsBothMarks() }

func (p *printedBoards) showsBothMarks() bool {
	return len(p.grids.columnFacts(0, p.grids.height).varying()) > 0
}

// isThin is true of one row, or of one or two columns. Those may well be a divider or a few numbers, and no board.
func (p *printedBoards) isThin() bool {
	return !p.sized && (p.grids.height == 1 || p.grids.width < 3)
}

// printedBoardsOn returns the boards that the rows make, for each likely height. The size is zero if it is not known.
func (t template) printedBoardsOn(screen string, size image.Point) []*printedBoards {
	const mostHeights = 3
	rows, slots := t.rowsIn(screen)
	groups := groupRows(rows)
	sized := size != image.Point{}
	heights := []int{size.Y, size.Y + 2} // The second has a border, printed in the cells' own marks.
	if !sized {
		rowsAtHeight := map[int]int{}
		for _, b := range groups {
			rowsAtHeight[b.height()] += b.height()
		}
		heights = commonest(rowsAtHeight, mostHeights)
	}
	var found []*printedBoards
	for _, height := range heights {
		grids := packedBoards{width: slots.width, height: height}
		p := &printedBoards{template: t, screen: screen, sized: sized, grids: grids}
		// Twelve rows together are two boards of six only if that height is known, or most other boards show it.
		standAlone := 0
		for _, b := range groups {
			if b.height() == height {
				standAlone++
			}
		}
		mayTouch := height == size.Y || standAlone >= max(2, len(groups)/2)
		for i, b := range groups {
			end := b.first + height*b.boards(height, mayTouch, i == len(groups)-1)
			for first := b.first; first < end; first += height {
				p.places = append(p.places, textRange{int(rows[first].start), int(rows[first+height-1].end)})
				p.grids.cells = append(p.grids.cells, slots.cells[first*slots.rowBytes():][:p.grids.boardBytes()]...)
			}
		}
		p.uncertain = 2*standAlone < p.count() // Most of the boards come of cutting a group up.
		if p.count() == 0 {
			continue
		}
		p.layouts = p.findLayouts(size)
		// No game is larger than maxSide, which bounds the memory that judging takes.
		if len(p.layouts) > 0 && max(p.size().X, p.size().Y) <= maxSide {
			found = append(found, p)
		}
	}
	return found
}

// boards says how many boards of some height a group is. Of those that touch, the very last may be cut off.
func (b rowGroup) boards(height int, mayTouch, isLast bool) int {
	comesOut := b.height()%height == 0 || (isLast && b.height() >= 2*height)
	if b.height() == height || (mayTouch && comesOut) {
		return b.height() / height
	}
	return 0
}

// outranks orders boards by what tells them from a decoration. Indentation, banners and
// dividers fit a template perfectly too, and may cover more of the screen, but they never change.
func (p *printedBoards) outranks(other *printedBoards) bool {
	if other == nil {
		return true
	}
	tests := []func(*printedBoards) bool{
		func(p *printedBoards) bool { return !p.isThin() },
		(*printedBoards).changes,
		(*printedBoards).repeatsAPicture,
	}
	for _, passes := range tests {
		if passes(p) != passes(other) {
			return passes(p)
		}
	}
	return p.covered() > other.covered()
}

func (p *printedBoards) isConvincing() bool { return p != nil && !p.isThin() && p.changes() }

// hasTwoVisibleMarks is true of boards that cannot have lost any cells as blanks.
func (p *printedBoards) hasTwoVisibleMarks() bool {
	if p == nil || p.dead == ' ' {
		return false
	}
	return p.grids.height > 1 && p.repeatsAPicture()
}

// findBoards returns the boards of the first run on any of the screens, or nil.
// The size is zero and the marks are empty unless they are known.
func findBoards(screens []string, size image.Point, given marks) *printedBoards {
	s := boardSearch{size: size, given: given}
	for _, screen := range screens {
		s.try(screen, swappedMarks(screen))
	}
	for _, screen := range screens {
		if !s.best.isConvincing() {
			s.try(screen, commonMarks(screen))
		}
	}
	s.tryRepairs(screens[0])
	return firstRunAmong(s.all, s.best)
}

// A boardSearch collects all that the boards of a text may be.
type boardSearch struct {
	size  image.Point
	given marks

	all  []*printedBoards
	best *printedBoards
}

// try looks for boards in some marks, or else in those that are given.
func (s *boardSearch) try(screen string, pairs []marks) {
	if s.given != (marks{}) {
		pairs = []marks{s.given}
	}
	for _, m := range pairs {
		for _, t := range templatesIn(screen, m) {
			for _, p := range t.printedBoardsOn(screen, s.size) {
				s.all = append(s.all, p)
				if p.outranks(s.best) {
					s.best = p
				}
			}
		}
	}
}

// tryRepairs looks for boards that have lost their blanks or their line breaks.
// A repair invents text, so it waits for a sign that it is needed, and is uncertain.
func (s *boardSearch) tryRepairs(screen string) {
	sized := s.size != image.Point{}
	var repair blankRepair
	if !s.best.hasTwoVisibleMarks() {
		repair = restoreBlanks(screen, s.size.X)
	}
	if repair.lengthsDiffer {
		s.drop(repair.marks) // Those rows that happen to be of one length are no boards.
	}
	unrepaired := len(s.all)
	s.try(repair.screen, []marks{repair.marks})
	for _, p := range s.all[unrepaired:] {
		p.isTrimmed = repair.needsSize && !sized
	}
	// One row of our own style big, "*** ... *** ...", would pass for a whole board of 4x3.
	const smallestFoldedSide = 4
	if min(s.size.X, s.size.Y) >= smallestFoldedSide && (s.best == nil || s.best.count() < 2) {
		for _, m := range append(commonMarks(screen), marks{'.', ' '}, s.given) {
			if repaired, ok := unfolded(screen, m, s.size); ok {
				s.try(repaired, []marks{m})
			}
		}
	}
	for _, p := range s.all[unrepaired:] {
		p.uncertain = true
	}
}

// drop forgets the boards in some marks.
func (s *boardSearch) drop(m marks) {
	s.all = slices.DeleteFunc(s.all, func(p *printedBoards) bool { return p.marks == m })
	s.best = nil
	for _, p := range s.all {
		if p.outranks(s.best) {
			s.best = p
		}
	}
}

// firstRunAmong returns the best boards, with two exceptions:
//
//	[5x5] [5x5]  Play again?  [20x20] [20x20]     the small ones end before the best begin, and are the first run
//	Old: [1/0]  New: [1/0]  [A/d] [A/d] [A/d]     more boards of one size in other marks are the game, and not a dump
//
// The result is uncertain if other boards cover more, since it might be a menu of patterns.
func firstRunAmong(all []*printedBoards, best *printedBoards) *printedBoards {
	first := best
	for _, p := range all {
		alike := p.marks == best.marks && p.screen == best.screen
		isRun := !p.isThin() && p.count() > 1
		isEarlierRun := alike && isRun && p.places[p.count()-1].end <= first.places[0].start
		isDisplay := p.marks != best.marks && p.size() == best.size() && p.count() > max(1, best.count())
		if isEarlierRun || isDisplay {
			first = p
		}
	}
	for _, p := range all {
		if !p.isThin() && p.covered() > first.covered() {
			first.uncertain = true
		}
	}
	return first
}

// touchesDamagedRows reports whether most boards touch a line that resembles a row and is not always the same, as
// a frame would be. If a program prints its top rows too short, what was found is only the rest, and its
// first row would be judged without its neighbors.
func (p *printedBoards) touchesDamagedRows() bool {
	above, below := map[string]int{}, map[string]int{}
	for i := range p.count() + 1 {
		text := p.textAbove(i)
		// The first and the last of these lines are what a board's own lines have left over.
		lines := strings.Split(p.screen[text.start:text.end], "\n")
		if i == p.count() {
			lines = append(lines, "") // No board follows.
		}
		if len(lines) < 3 {
			continue
		}
		if i > 0 {
			below[lines[1]]++
		}
		if i < p.count() {
			above[lines[len(lines)-2]]++
		}
	}
	for _, touching := range []map[string]int{above, below} {
		boards, different := 0, 0
		for line, times := range touching {
			if p.resemblesRow(line) {
				boards += times
				different++
			}
		}
		if 2*boards > p.count() && different > 1 {
			return true
		}
	}
	return false
}

// gridRows counts the lines that look like rows in any marks at all: those without
// a word that are as long as the line above, and those made of just two words.
func gridRows(screen string) int {
	const fewestCells = 4
	rows := 0
	lengthAbove := 0
	for lines := scanLines(screen); lines.next(); {
		length := utf8.RuneCountInString(lines.line)
		if length < fewestCells {
			continue
		}
		if hasWord(lines.line) {
			words := strings.Fields(lines.line)
			slices.Sort(words)
			if len(words) >= fewestCells && len(slices.Compact(words)) <= 2 { // "alive dead dead alive"
				rows++
			}
		} else if length == lengthAbove {
			rows++
		}
		lengthAbove = length
	}
	return rows
}

// Layouts.

// A layout says which slots of a printed board are its cells. Where a blank is a mark, that takes a guess:
//
//	"* *   *"    7 cells, or 4 with a gap after each (pitch 2), or fewer within a margin
//	"████  ██"   4 cells, each printed twice to look square (pitch 2)
type layout struct {
	left, top     int
	pitch         int // The cells of a row are this many slots apart.
	width, height int
	inverted      bool // The mark that was taken for the dead one is alive.

	doubt error
}

const maxPitch = 8

// cellsBy returns the cells of some of the boards, by a layout.
func (s packedBoards) cellsBy(l layout, boards []int) packedBoards {
	seen := packedBoards{width: l.width, height: l.height}
	seen.cells = make([]byte, 0, len(boards)*seen.boardBytes())
	columns := make([]int, l.width)
	for x := range columns {
		columns[x] = l.left + x*l.pitch
	}
	asPrinted := l.width == s.width && l.height == s.height && !l.inverted
	var row []byte
	for _, i := range boards {
		if asPrinted { // Copying is much quicker than going cell by cell.
			seen.cells = append(seen.cells, s.packed(i)...)
			continue
		}
		for y := range l.height {
			row = s.row(row[:0], i, l.top+y)
			for _, x := range columns {
				row[x] ^= bit(l.inverted)
			}
			seen.addRow(row, columns)
		}
	}
	return seen
}

// columnFacts says what each column of slots does, in some rows of all the boards.
type columnFacts struct {
	top, height int
	live, dead  []byte // A column has a 1 if it ever holds that mark.
	differs     []byte // It has a 1 if it is ever unlike the column on its left.
}

func (s packedBoards) columnFacts(top, height int) columnFacts {
	found := packedBoards{width: s.width, height: 3, cells: make([]byte, 3*s.rowBytes())}
	live := found.packedRow(0, 0)
	dead := found.packedRow(0, 1)
	differs := found.packedRow(0, 2)
	for i := range s.count() {
		for y := top; y < top+height; y++ {
			var carry byte
			for x, eight := range s.packedRow(i, y) {
				live[x] |= eight
				dead[x] |= ^eight
				differs[x] |= eight ^ (eight<<1 | carry)
				carry = eight >> 7
			}
		}
	}
	return columnFacts{
		top:     top,
		height:  height,
		live:    found.row(nil, 0, 0),
		dead:    found.row(nil, 0, 1),
		differs: found.row(nil, 0, 2),
	}
}

// varying lists the columns that hold both marks.
func (facts columnFacts) varying() []int {
	var columns []int
	for x := range facts.live {
		if facts.live[x]&facts.dead[x] == 1 {
			columns = append(columns, x)
		}
	}
	return columns
}

// rowIsFixed reports whether row y is the same on every board.
func (s packedBoards) rowIsFixed(y int) bool {
	for i := range s.count() {
		if !bytes.Equal(s.packedRow(i, y), s.packedRow(0, y)) {
			return false
		}
	}
	return true
}

// holds reports whether a layout leaves out nothing that varies. The slots between
// its cells must be blanks, or else all repeat their cells to make them look square.
func (p *printedBoards) holds(facts columnFacts, l layout) bool {
	last := l.left + (l.width-1)*l.pitch
	if last >= len(facts.live) {
		return false
	}
	visible := facts.live
	if p.live == ' ' {
		visible = facts.dead
	}
	spaced := p.hasBlank()
	repeated := true
	for x := range facts.live {
		inCell := l.left <= x && x < last+l.pitch
		switch {
		case !inCell && facts.live[x]&facts.dead[x] == 1:
			return false
		case inCell && (x-l.left)%l.pitch != 0:
			spaced = spaced && visible[x] == 0
			repeated = repeated && facts.differs[x] == 0
		case inCell && x >= l.left+2*l.pitch && !p.evenlySpaced(x-2*l.pitch, l.pitch):
			return false
		}
	}
	return spaced || repeated
}

func (p *printedBoards) findLayouts(size image.Point) []layout {
	if p.sized {
		return p.layoutsOfSize(size)
	}
	return p.layoutsOfAnySize()
}

// layoutsOfSize tries every offset, and first the pitch that comes closest to filling the rows.
func (p *printedBoards) layoutsOfSize(size image.Point) []layout {
	top := (p.grids.height - size.Y) / 2
	bordered := top > 0
	if bordered && !(p.grids.rowIsFixed(0) && p.grids.rowIsFixed(size.Y+1)) {
		return nil
	}
	facts := p.grids.columnFacts(top, size.Y)
	spare := func(l layout) int { return p.grids.width - l.width*l.pitch }
	var layouts []layout
	for pitch := 1; pitch <= maxPitch; pitch++ {
		for left := range maxMargin + 1 {
			l := layout{left: left, top: top, pitch: pitch, width: size.X, height: size.Y}
			mayHaveMargins := p.hasBlank() || bordered
			if (spare(l) == 0 || mayHaveMargins) && p.holds(facts, l) {
				layouts = append(layouts, l)
			}
		}
	}
	// A border is as wide as it is high.
	distance := func(n int) int { return max(n, -n) }
	slices.SortStableFunc(layouts, func(a, b layout) int {
		return cmp.Or(
			cmp.Compare(distance(spare(a)), distance(spare(b))),
			cmp.Compare(distance(a.left-top*a.pitch), distance(b.left-top*b.pitch)),
		)
	})
	return layouts
}

// layoutsOfAnySize takes the fullest stretch of evenly spaced slots that holds all that
// varies. Gaps are likelier than columns that never live, so wide pitches go first.
func (p *printedBoards) layoutsOfAnySize() []layout {
	facts := p.grids.columnFacts(0, p.grids.height)
	first := 0
	last := p.grids.width - 1
	if inner, left, right, ok := p.frameOfLiveMarks(); ok {
		facts = inner
		first = left + 1
		last = right - 1
	}
	varying := facts.varying()
	var layouts, unproven []layout
	for pitch := maxPitch; pitch > 1; pitch-- {
		l := p.fullestLayout(facts, pitch, first, last)
		if !p.holds(facts, l) {
			continue
		}
		if showsPitch(varying, pitch) {
			layouts = append(layouts, l)
			break
		}
		l.doubt = fmt.Errorf("too few cells live to show how wide one is; pass -size %dx%d if that is the size",
			l.width, l.height)
		unproven = append(unproven, l)
	}
	if l := p.fullestLayout(facts, 1, first, last); p.holds(facts, l) {
		layouts = append(layouts, l)
	}
	if len(layouts) == 0 {
		return nil
	}
	return slices.Concat(layouts, p.croppedLayouts(layouts[0], varying), unproven)
}

// showsPitch reports whether enough columns vary to tell that the cells are so far apart. A lone block
// "**" must not pass for one cell that is printed twice, which would die.
func showsPitch(varying []int, pitch int) bool {
	if len(varying) < 2 {
		return false
	}
	isPrintedTwice := varying[1] == varying[0]+1
	if isPrintedTwice {
		return len(varying) >= 3*pitch
	}
	return true
}

// frameOfLiveMarks finds a frame that is printed in the live mark, and would otherwise be cells that
// wrongly survive. It returns the facts of the rows inside, and the columns of the frame's two sides.
//
//	#####
//	#.#.#
//	#####
//
// A still life may look the same, so it takes boards that change inside it.
func (p *printedBoards) frameOfLiveMarks() (inner columnFacts, left, right int, ok bool) {
	bottom := p.grids.height - 1
	if !p.changes() {
		return columnFacts{}, 0, 0, false
	}
	inner = p.grids.columnFacts(1, bottom-1)
	left = bytes.IndexByte(inner.live, 1)
	right = bytes.LastIndexByte(inner.live, 1)
	hasSides := left < right && inner.dead[left] == 0 && inner.dead[right] == 0
	hasTopAndBottom := p.grids.rowIsFixed(0) && p.grids.rowIsFixed(bottom)
	return inner, left, right, hasSides && hasTopAndBottom
}

// fullestLayout grows a layout from the first column that varies, as far as the slots from first to last
// stay evenly spaced. So the sides of ".  # . .  ." are left out, which stand further off than cells do.
func (p *printedBoards) fullestLayout(facts columnFacts, pitch, first, last int) layout {
	left := first
	if varying := facts.varying(); len(varying) > 0 {
		left = varying[0]
	}
	right := left
	for right+pitch <= last && (right == left || p.evenlySpaced(right-pitch, pitch)) {
		right += pitch
	}
	for left-pitch >= first && (right == left || p.evenlySpaced(left-pitch, pitch)) {
		left -= pitch
	}
	return layout{left: left, top: facts.top, pitch: pitch, width: (right-left)/pitch + 1, height: facts.height}
}

// croppedLayouts leave out the outermost rows and columns that never change. They may be an indent, or a
// border of dead cells around the real board, where a birth would be due. But a program that wrongly skips its
// edge cells prints the same, so these layouts have a doubt.
func (p *printedBoards) croppedLayouts(whole layout, varying []int) []layout {
	if len(varying) == 0 {
		return nil
	}
	fixedLeft := (varying[0] - whole.left) / whole.pitch
	fixedRight := whole.width - 1 - (varying[len(varying)-1]-whole.left)/whole.pitch
	var above, below int
	if p.grids.rowIsFixed(whole.top) {
		above = 1
	}
	if p.grids.rowIsFixed(whole.top + whole.height - 1) {
		below = 1
	}
	widest := 1
	if p.hasBlank() {
		widest = whole.width // Lines may be padded to the width of a terminal.
	}
	var layouts []layout
	crop := func(left, right, above, below int) {
		l := whole
		l.left += left * l.pitch
		l.width -= left + right
		l.top += above
		l.height -= above + below
		if l == whole || l.height < 1 {
			return
		}
		l.doubt = fmt.Errorf("the outermost cells are never alive, or always, and without them the run is right; "+
			"pass -size %dx%d if they are a margin", l.width, l.height)
		layouts = append(layouts, l)
	}
	crop(min(fixedLeft, widest), min(fixedRight, widest), 0, 0)
	crop(0, 0, above, below)
	crop(min(fixedLeft, 1), min(fixedRight, 1), above, below)
	return layouts
}
