package main

// Explaining a wrong run. It is played again in each of the ways that students
// mistake the rule, so that the verdict can say which mistake was made, and a right
// run's can say which mistakes it would not have shown.

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// The ways in which students mistake the rule.

// mistakes is a set of the classic ones.
type mistakes uint

const (
	inPlace mistakes = 1 << iota
	countsItself
	listsSwapped
	birthsUseSurvive
	onlyFirstCount
	mistakeSets // Every set is less than this.
)

func (m mistakes) has(one mistakes) bool { return m&one != 0 }

// A mistakeText names one mistake, and tells the student what it means.
type mistakeText struct{ name, advice string }

// texts has one for each mistake of the set.
func (m mistakes) texts() []mistakeText {
	inOrderOfBits := []mistakeText{
		{"updates in place", "Cells change while their neighbors are being counted; write each step to a new board."},
		{"counts itself", "A live cell is counted as one of its own neighbors; leave it out."},
		{"lists swapped", "The list for staying alive and the list for becoming alive are used the wrong way round."},
		{"births use the survive list", "Dead cells are tested against the list for staying alive, not their own."},
		{"reads only the first count of a list", "A list may have several numbers; read them all from the line."},
	}
	var texts []mistakeText
	for i, text := range inOrderOfBits {
		if m.has(1 << i) {
			texts = append(texts, text)
		}
	}
	return texts
}

// A mistakenRule is one way that a program may have misunderstood the game.
type mistakenRule struct {
	shape    shape
	edges    edges
	distance int
	mistakes mistakes
}

// applyTo returns the rule that such a program follows. Only updating in place
// is more than a change of rule.
func (m mistakenRule) applyTo(right rule) rule {
	wrong := right
	wrong.shape = m.shape
	wrong.edges = m.edges
	wrong.distance = m.distance
	if m.mistakes.has(onlyFirstCount) {
		wrong.survive = wrong.survive.onlyFirst()
		wrong.birth = wrong.birth.onlyFirst()
	}
	if m.mistakes.has(listsSwapped) {
		wrong.survive, wrong.birth = wrong.birth, wrong.survive
	}
	if m.mistakes.has(birthsUseSurvive) {
		wrong.birth = wrong.survive
	}
	if m.mistakes.has(countsItself) {
		wrong.survive = wrong.survive.withoutSelf()
	}
	return wrong
}

func (c counts) onlyFirst() counts {
	if len(c) == 0 {
		return nil
	}
	return counts{{low: c[0].low, high: c[0].low}}
}

// mistakenRules lists those with at most so many departures. The simplest explanation is
// the likeliest, so those with the fewest come first.
func (rd *reading) mistakenRules(mostDepartures int) []mistakenRule {
	right := mistakenRule{shape: rd.rule.shape, edges: rd.rule.edges, distance: rd.rule.distance}
	otherEdges := slices.DeleteFunc([]edges{deadEdges, torus}, func(e edges) bool { return e == right.edges })
	var worlds []mistakenRule
	for _, distance := range likelyDistances(rd.rule) {
		for _, e := range append([]edges{right.edges}, otherEdges...) {
			for _, s := range likelyShapes(rd.rule.shape, distance) {
				worlds = append(worlds, mistakenRule{shape: s, edges: e, distance: distance})
			}
		}
	}
	// With one count in each list, a program that reads only the first makes no mistake.
	hasLongerList := !slices.Equal(rd.rule.survive.onlyFirst(), rd.rule.survive) ||
		!slices.Equal(rd.rule.birth.onlyFirst(), rd.rule.birth)

	var all []mistakenRule
	for set := range mistakeSets {
		if set.has(onlyFirstCount) && !hasLongerList {
			continue
		}
		for _, m := range worlds {
			m.mistakes = set
			if m != right && rd.departures(m) <= mostDepartures {
				all = append(all, m)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mistakenRule) int {
		return cmp.Compare(rd.departures(a), rd.departures(b))
	})
	return all
}

// likelyDistances lists the right distance, and then those of a program that ignores it or is off by one.
func likelyDistances(right rule) []int {
	likely := []int{right.distance}
	for _, distance := range []int{1, right.distance - 1, right.distance + 1} {
		isPlayable := 1 <= distance && distance <= maxDistance && !right.edges.twisted()
		if isPlayable && !slices.Contains(likely, distance) {
			likely = append(likely, distance)
		}
	}
	return likely
}

// likelyShapes lists the right shape among those that a student might use instead.
func likelyShapes(right shape, distance int) []shape {
	likely := []shape{square, cross, diamond}
	if distance == 1 { // A cross is a diamond then, and one name for it is enough.
		likely = []shape{square, cross}
		if right == diamond {
			likely = []shape{square, diamond}
		}
	}
	if right == hex {
		likely = append(likely, hex)
	}
	return likely
}

// departures counts the things that a mistaken rule gets wrong.
func (rd *reading) departures(m mistakenRule) int {
	n := bits.OnesCount(uint(m.mistakes))
	if m.edges != rd.rule.edges {
		n++
	}
	if !rd.accepts(m.shape) {
		n++
	}
	if m.distance != rd.rule.distance {
		n++
	}
	return n
}

// explainsAll reports whether a mistaken rule gets every cell as the program did.
// Most are ruled out within a few cells.
func (rd *reading) explainsAll(m mistakenRule) bool { return rd.unexplained(m, 0) == 0 }

// unexplained counts the cells that a mistaken rule does not explain. It gives up
// once there are more than limit.
func (rd *reading) unexplained(m mistakenRule, limit int64) int64 {
	r := m.applyTo(rd.rule)
	if m.mistakes.has(inPlace) {
		return rd.unexplainedInPlace(r, limit)
	}
	return rd.deviationFrom(r, limit).wrongCells
}

func (rd *reading) unexplainedInPlace(r rule, limit int64) int64 {
	var wrong int64
	update := func(cell situation, found bool) (now, goOn bool) {
		now = r.lives(cell.alive, cell.neighbors)
		if now != found {
			wrong++
		}
		return now, wrong <= limit
	}
	for i := 1; i < rd.boardCount && wrong <= limit; i++ {
		sameStepAgain := i > 1 && rd.cells.same(i-2, i-1) && rd.cells.same(i-1, i)
		if sameStepAgain && wrong == 0 {
			continue
		}
		rd.stepCellByCell(i, r, update)
	}
	return wrong
}

// Stepping cell by cell. The engine changes all cells at once and keeps its
// counts to itself, so it can neither update in place nor tell what a cell saw.

// A situation is all that a rule knows about a cell.
type situation struct {
	alive     bool
	neighbors int
}

// A cellVisitor is told the situation of a cell, and whether the program made it
// alive. The cells after it are counted with this one set to now.
type cellVisitor func(cell situation, found bool) (now, goOn bool)

// stepCellByCell goes through the step to board i as a student's loop does: on
// one board, row by row, and from left to right.
func (rd *reading) stepCellByCell(i int, r rule, visit cellVisitor) {
	if r.edges.twisted() {
		visitPlainly(rd.board(i-1), rd.board(i), r, visit)
	} else {
		visitWithSums(rd.cells, i, r, visit)
	}
}

// visitPlainly counts with life.go's neighbors, and changes b as it goes.
func visitPlainly(b, found *board, r rule, visit cellVisitor) {
	for y := range b.height {
		for x := range b.width {
			now, goOn := visit(situation{alive: b.alive(x, y), neighbors: r.neighbors(b, x, y)}, found.alive(x, y))
			if !goOn {
				return
			}
			b.set(x, y, now)
		}
	}
}

// visitWithSums does the same much faster, for dead edges or a torus. While one
// row is visited the others hold still, so running sums can count their cells.
//
// A run that nothing explains is played so some hundreds of times. Counted plainly, five
// steps of 100x100 at distance 10 took over 20 seconds; this takes under one.
func visitWithSums(cells packedBoards, i int, r rule, visit cellVisitor) {
	sums := newRunningSums(cells.width, cells.height, r)
	var row, found []uint8
	rowBefore := func(y int) []uint8 {
		return append(cells.row(row[:0], i-1, y), 0) // The extra cell stands for all beyond a dead edge.
	}
	for y := range cells.height {
		row = rowBefore(y)
		sums.setRow(y, row)
	}
	inOtherRows := make([]int, cells.width)
	var inOwnRow []int
	for y := range cells.height {
		row = rowBefore(y)
		found = cells.row(found[:0], i, y)
		sums.countOtherRows(inOtherRows, y)
		inOwnRow = sums.appendOwnRow(inOwnRow[:0], y)
		for x, neighbors := range inOtherRows {
			for _, offset := range inOwnRow {
				neighbors += int(row[sums.columns[x+offset]])
			}
			now, goOn := visit(situation{alive: row[x] == 1, neighbors: neighbors}, found[x] == 1)
			if !goOn {
				return
			}
			row[x] = bit(now)
		}
		sums.setRow(y, row)
	}
}

// runningSums counts the live cells in any part of a row with one subtraction.
// Each row is widened on both sides by the rule's distance, so that no
// neighborhood reaches beyond it.
type runningSums struct {
	rule   rule
	height int

	// columns says which column of the board stands at each index of a widened
	// row. Beyond a dead edge it is the board's width, where rows have a dead cell.
	columns []int

	// totals holds, row after row, how many live cells are left of each index.
	totals []int16
}

func newRunningSums(width, height int, r rule) *runningSums {
	columns := make([]int, width+2*r.distance)
	for index := range columns {
		column, exists := onBoard(index-r.distance, width, r.edges)
		if !exists {
			column = width
		}
		columns[index] = column
	}
	totals := make([]int16, height*(len(columns)+1))
	return &runningSums{rule: r, height: height, columns: columns, totals: totals}
}

// onBoard returns the row or the column that n stands for. Beyond a dead edge there is none.
func onBoard(n, side int, e edges) (int, bool) {
	inside := wrapped(n, side)
	return inside, inside == n || e == torus
}

func (s *runningSums) totalsOf(y int) []int16 { return s.totals[y*(len(s.columns)+1):] }

func (s *runningSums) setRow(y int, row []uint8) {
	totals := s.totalsOf(y)
	for index, x := range s.columns {
		totals[index+1] = totals[index] + int16(row[x])
	}
}

// countOtherRows sets, for each cell of row y, how many live neighbors it has in other rows.
func (s *runningSums) countOtherRows(neighbors []int, y int) {
	clear(neighbors)
	distance := s.rule.distance
	for dy := -distance; dy <= distance; dy++ {
		other, exists := onBoard(y+dy, s.height, s.rule.edges)
		if !exists || other == y {
			continue
		}
		left, right := s.rule.shape.row(s.rule.distance, dy)
		totals := s.totalsOf(other)
		atStart := totals[distance+left:]
		atEnd := totals[distance+right+1:]
		for x := range neighbors {
			neighbors[x] += int(atEnd[x] - atStart[x])
		}
	}
}

// appendOwnRow appends the neighbors that a cell has in its own row y, each as
// what to add to the cell's column to get an index of the widened row. On a low
// torus, the rows above and below come round to row y too.
func (s *runningSums) appendOwnRow(offsets []int, y int) []int {
	distance := s.rule.distance
	for dy := -distance; dy <= distance; dy++ {
		other, exists := onBoard(y+dy, s.height, s.rule.edges)
		if !exists || other != y {
			continue
		}
		left, right := s.rule.shape.row(s.rule.distance, dy)
		for dx := left; dx <= right; dx++ {
			if dx != 0 || dy != 0 {
				offsets = append(offsets, distance+dx)
			}
		}
	}
	return offsets
}

// Finding the lists that a program acts on.

// fates returns whether a cell lived on, for each situation that the run shows
// under a rule's neighborhood. It fails if one situation had both fates.
func (rd *reading) fates(r rule) (lived map[situation]bool, consistent bool) {
	lived = map[situation]bool{}
	consistent = true
	record := func(cell situation, lives bool) (now, goOn bool) {
		earlier, seen := lived[cell]
		if !seen {
			lived[cell] = lives
		} else if earlier != lives {
			consistent = false
		}
		return cell.alive, consistent
	}
	// A mere slip shows soonest at the first wrong step, so the round starts there.
	for n := 0; n < rd.steps() && consistent; n++ {
		i := 1 + (rd.firstWrong-1+n)%rd.steps()
		rd.stepCellByCell(i, r, record)
	}
	return lived, consistent
}

// listsUsed returns the rule with the lists that explain every step in some shape. A count that
// the run never shows stays as it was asked for. With few wrong cells for each count that
// differs, it fails: any single slip at a rare count would be "explained" so.
func (rd *reading) listsUsed(s shape) (used rule, ok bool) {
	const fewestCellsToACount = 2
	asked := rd.rule
	asked.shape = s
	lived, consistent := rd.fates(asked)
	if !consistent {
		return rule{}, false
	}
	differing := 0
	listFor := func(alive bool) counts {
		var list counts
		for n := range asked.shape.size(asked.distance) + 1 {
			lives, seen := lived[situation{alive: alive, neighbors: n}]
			if !seen {
				lives = asked.lives(alive, n)
			}
			if lives != asked.lives(alive, n) {
				differing++
			}
			if lives {
				list = append(list, span{n, n})
			}
		}
		return list
	}
	used = rule{survive: listFor(true), birth: listFor(false)}
	return used, rd.wrongCells >= int64(fewestCellsToACount*differing)
}

// showsEveryCount reports whether live and dead cells were both seen with every
// count up to one past the highest listed. If not, other lists would give the same run.
func (rd *reading) showsEveryCount() bool {
	most := rd.rule.shape.size(rd.rule.distance)
	highest := 0
	for _, s := range slices.Concat(rd.rule.survive, rd.rule.birth).upTo(most) {
		highest = s.high
	}
	needed := min(highest+1, most) + 1
	seen := [2][]bool{make([]bool, needed), make([]bool, needed)} // for dead cells, and for live ones
	unseen := 2 * needed
	record := func(cell situation, _ bool) (now, goOn bool) {
		counts := seen[bit(cell.alive)]
		if cell.neighbors < needed && !counts[cell.neighbors] {
			counts[cell.neighbors] = true
			unseen--
		}
		return cell.alive, unseen > 0
	}
	for i := 1; i < rd.boardCount && unseen > 0; i++ {
		rd.stepCellByCell(i, rd.rule, record)
	}
	return unseen == 0
}

// Finding the cause.

// A cause says why the cells of a run are wrong.
type cause struct {
	lines       []string // The first names it, and any others tell the student what it means.
	unexplained int64    // It leaves so many cells wrong.

	knowsShape bool
	shape      shape // The program counts its neighbors in this.
}

// fewestToBlame is how many wrong cells it takes to name more than one departure,
// other lists or the edges. Fewer fit some such cause by chance.
const fewestToBlame = 5

func (rd *reading) cellsJudged() int64 {
	return int64(rd.steps()) * int64(rd.cells.width) * int64(rd.cells.height)
}

// findCause returns the plainest cause that the run is evidence of.
func (rd *reading) findCause() cause {
	if c, ok := rd.plainCause(); ok {
		return c
	}
	mostDepartures := math.MaxInt
	if rd.wrongCells < fewestToBlame {
		mostDepartures = 1
	}
	likely := rd.mistakenRules(mostDepartures)
	if i := slices.IndexFunc(likely, rd.explainsAll); i >= 0 {
		m := likely[i]
		lines := append([]string{"matches: " + rd.nameOf(m)}, rd.adviceOn(m)...)
		return cause{lines: lines, knowsShape: true, shape: m.shape}
	}
	if rd.wrongCells >= fewestToBlame {
		if c, ok := rd.otherLists(); ok {
			return c
		}
		if c, ok := rd.onlyAtTheEdges(); ok {
			return c
		}
	}
	// Each of these takes long to rule out, and four mistakes that do not quite fit would explain nothing.
	const mostWhenOnlyClose = 3
	if m, wrong, ok := rd.closestOf(rd.mistakenRules(min(mostDepartures, mostWhenOnlyClose))); ok {
		line := fmt.Sprintf("closest: %s (%d of %d cells wrong)", rd.nameOf(m), wrong, rd.cellsJudged())
		return cause{lines: []string{line}, unexplained: wrong}
	}
	return cause{lines: []string{noExplanation}, unexplained: rd.wrongCells}
}

const noExplanation = "no simple explanation"

func (c cause) isNamed() bool { return c.lines[0] != noExplanation }

// plainCause finds a program that does not play at all. It uses no neighbors, so its shape is no cross.
func (rd *reading) plainCause() (cause, bool) {
	neverChanges := true
	allDie := true
	for i := 1; i < rd.boardCount; i++ {
		neverChanges = neverChanges && rd.cells.same(0, i)
		allDie = allDie && rd.cells.isEmpty(i)
	}
	c := cause{knowsShape: true, shape: square}
	switch {
	case neverChanges:
		c.lines = []string{"matches: the board never changes", "The new step is not computed, or not kept."}
	case allDie:
		c.lines = []string{
			"matches: every cell dies",
			"No count is ever found in a list, or the new step starts empty and stays so.",
		}
	}
	return c, c.lines != nil
}

func (rd *reading) otherLists() (cause, bool) {
	for _, s := range rd.acceptedShapes() {
		if used, ok := rd.listsUsed(s); ok {
			lines := []string{
				fmt.Sprintf("matches: survive %s, birth %s",
					shorten(used.survive.spelled()), shorten(used.birth.spelled())),
				fmt.Sprintf("The program acts on those lists, counting its neighbors in a %v, "+
					"and not on the lists that it was given.", s),
			}
			return cause{lines: lines, knowsShape: true, shape: s}, true
		}
	}
	return cause{}, false
}

// sides is a set of the four sides of a board.
type sides uint

const (
	topSide sides = 1 << iota
	bottomSide
	leftSide
	rightSide
	allSides = 1<<iota - 1
)

func (s sides) count() int { return bits.OnesCount(uint(s)) }

func (s sides) String() string {
	var names []string
	for i, name := range []string{"top", "bottom", "left", "right"} {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// inland is the part of an area that is out of reach of the outermost row or column of some sides.
// A program that tests x > 0 for x >= 0 never counts column 0, so at distance 1 it gets column 1 wrong too.
func (s sides) inland(area image.Rectangle, reach int) image.Rectangle {
	margin := func(one sides) int { return (1 + reach) * int(bit(s&one != 0)) }
	area.Min = area.Min.Add(image.Pt(margin(leftSide), margin(topSide)))
	area.Max = area.Max.Sub(image.Pt(margin(rightSide), margin(bottomSide)))
	return area.Intersect(area) // That makes it empty, and not inside out, if nothing is left.
}

// onlyAtTheEdges finds the fewest sides that have every wrong cell within reach,
// unless that could well be chance.
func (rd *reading) onlyAtTheEdges() (cause, bool) {
	const likeliestChance = 0.01
	everWrong := newBoard(rd.cells.width, rd.cells.height)
	for i := rd.firstWrong; i < rd.boardCount; i++ {
		following(rd.board(i-1), rd.rule).xor(rd.board(i)).eachLiveWord(everWrong.add)
	}
	wrongCells := everWrong.liveCells()
	var fewest sides
	for s := sides(1); s <= allSides; s++ {
		isInland := func(at image.Point) bool { return at.In(s.inland(everWrong.area(), rd.rule.distance)) }
		isFewer := fewest == 0 || s.count() < fewest.count()
		if isFewer && !slices.ContainsFunc(wrongCells, isInland) {
			fewest = s
		}
	}
	if fewest == 0 {
		return cause{}, false
	}
	inland := fewest.inland(everWrong.area(), rd.rule.distance)
	shareInReach := 1 - float64(inland.Dx()*inland.Dy())/float64(everWrong.width*everWrong.height)
	lines := []string{
		"only at the edges: " + fewest.String(),
		"Every wrong cell is near the edge there, so look at the bounds of the count, such as x > 0 for x >= 0.",
	}
	chance := math.Pow(shareInReach, float64(rd.wrongCells))
	return cause{lines: lines, unexplained: rd.wrongCells}, chance < likeliestChance
}

// Explaining a verdict.

// explainCell works the rule through for one cell, and draws the boards around it.
func (rd *reading) explainCell(v *verdict, c wrongCell) {
	alive := c.before.alive(c.at.X, c.at.Y)
	neighbors := rd.rule.neighbors(c.before, c.at.X, c.at.Y)
	noun := "neighbors"
	if neighbors == 1 {
		noun = "neighbor"
	}
	v.say("In step %d this cell is %s and has %d live %s.", c.step-1, aliveOrDead(alive), neighbors, noun)

	law := "A dead cell becomes alive"
	list := rd.rule.birth
	if alive {
		law = "A live cell stays alive"
		list = rd.rule.survive
	}
	v.say("%s only with a count in the list (%s), so in step %d it should be %s.",
		law, shorten(list.spelled()), c.step, aliveOrDead(rd.rule.lives(alive, neighbors)))
	v.compare(c.expected, c.found, c.at, rd.marks)
}

// closestOf returns the first of the mistaken rules that leave the fewest cells
// unexplained, if that is at most half as many as the right rule leaves.
func (rd *reading) closestOf(all []mistakenRule) (closest mistakenRule, fewest int64, ok bool) {
	limit := rd.wrongCells / 2
	for _, m := range all {
		if limit == 0 {
			break // It is known by now that none explains every cell.
		}
		if wrong := rd.unexplained(m, limit); wrong <= limit {
			closest = m
			fewest = wrong
			ok = true
			limit = wrong - 1
		}
	}
	return closest, fewest, ok
}

// nameOf names a mistaken rule by the flags that would play it, and by its mistakes.
func (rd *reading) nameOf(m mistakenRule) string {
	if m.shape == square && rd.rule.shape == square {
		return rd.nameAfter(nil, m)
	}
	return rd.nameAfter([]string{"-neighbors " + m.shape.String()}, m)
}

// nameAfter adds the edges and the mistakes of a mistaken rule to some flags.
func (rd *reading) nameAfter(flags []string, m mistakenRule) string {
	if m.edges == torus {
		flags = append(flags, "-wrap")
	} else if m.edges != rd.rule.edges {
		flags = append(flags, "-wrap=false")
	}
	var names []string
	if len(flags) > 0 {
		names = append(names, strings.Join(flags, " "))
	}
	if m.distance != rd.rule.distance {
		names = append(names, fmt.Sprint("uses distance ", m.distance))
	}
	for _, mistake := range m.mistakes.texts() {
		names = append(names, mistake.name)
	}
	return strings.Join(names, ", ")
}

// adviceOn tells the student, in a sentence for each departure, what the program does.
func (rd *reading) adviceOn(m mistakenRule) []string {
	neighborsInWords := map[shape]string{
		square:  "all the cells within the distance, diagonals included.",
		cross:   "only the cells straight up, down, left and right.",
		diamond: "the cells whose rows plus columns away are within the distance.",
	}
	var advice []string
	if !rd.accepts(m.shape) {
		advice = append(advice, "The program takes as neighbors "+neighborsInWords[m.shape])
	}
	switch {
	case m.edges == torus && rd.rule.edges == deadEdges:
		advice = append(advice,
			"The count carries on over the edges to the far side; cells beyond an edge should count as dead.")
	case m.edges == deadEdges && rd.rule.edges != deadEdges:
		advice = append(advice, "The count stops at the edges, but should carry on at the far side.")
	}
	if m.distance != rd.rule.distance {
		advice = append(advice, fmt.Sprintf("The count reaches %d away from the cell, but the distance given was %d.",
			m.distance, rd.rule.distance))
	}
	for _, mistake := range m.mistakes.texts() {
		advice = append(advice, mistake.advice)
	}
	return advice
}

func (rd *reading) explainStart(v *verdict) {
	first := rd.board(0)
	if size := rd.start.size; rd.start.hasSize() && size != first.area().Size() {
		v.say("The start is a whole board of %dx%d, and this run's is %dx%d.",
			size.X, size.Y, first.width, first.height)
		return
	}
	v.say("The first board (population %d) is neither the start (population %d) nor the step after it.",
		first.population(), rd.start.tiles)
}

// explainEnding draws what the run should have ended with, beside what it did.
func (rd *reading) explainEnding(v *verdict) {
	if rd.claim != nil && !rd.hasStabilized(rd.rule, rd.claimAfter) {
		claimed := rd.board(rd.claimAfter)
		next := following(claimed, rd.rule)
		v.say("One more step was due, and would have changed the last board:")
		v.compare(next, claimed, firstDifference(next, claimed), rd.marks)
		return
	}
	last := rd.lastBoard()
	final := rd.final()
	if final != nil && !final.equal(last) {
		v.compare(last, final, firstDifference(last, final), rd.marks)
	}
}

// unseenMistakes names the single mistakes that a program could make, and still print these right steps.
func (rd *reading) unseenMistakes() []string {
	var names []string
	for _, m := range rd.mistakenRules(1) {
		switch {
		case m.shape == rd.rule.shape && rd.explainsAll(m):
			names = append(names, rd.nameAfter(nil, m))
		case !rd.accepts(m.shape) && rd.explainsAll(m):
			names = append(names, rd.nameOf(m))
		}
	}
	if !rd.showsEveryCount() {
		names = append(names, "other lists")
	}
	return names
}

// The picture of two boards side by side.
//
//	row  expected   found
//	  1  A A d      A A d
//	  2  A[A]d      A[d]d

// maxComparedSide is the most rows and columns that are drawn of each board.
const maxComparedSide = 20

// compare draws two boards side by side in the student's own marks or, if they are large, the part around one cell.
func (v *verdict) compare(expected, found *board, around image.Point, m marks) {
	left, right := comparedRange(around.X, found.width)
	top, bottom := comparedRange(around.Y, found.height)
	v.say("Columns %d to %d, with the differences in [brackets]:", left+1, right)

	// A narrow mark beside a wide one is padded, so that every cell takes as many columns.
	cellWidth := max(columnsOf(m.live), columnsOf(m.dead))
	padded := func(mark rune) string { return string(mark) + strings.Repeat(" ", cellWidth-columnsOf(mark)) }
	markFor := map[bool]string{true: padded(m.live), false: padded(m.dead)}
	row := func(b *board, y int) string {
		text := ""
		inBrackets := false
		for x := left; x < right; x++ {
			differs := expected.alive(x, y) != found.alive(x, y)
			text += gapBetween(inBrackets, differs) + markFor[b.alive(x, y)]
			inBrackets = differs
		}
		return text + gapBetween(inBrackets, false)
	}

	const heading = " expected"
	labelWidth := max(len("row"), len(strconv.Itoa(bottom)))
	rowWidth := (cellWidth+1)*(right-left) + 1 // There is a gap on both sides of each cell.
	fill := strings.Repeat(" ", max(0, len(heading)-rowWidth))
	v.say("%*s %-*s   found", labelWidth, "row", rowWidth, heading)
	for y := top; y < bottom; y++ {
		line := fmt.Sprintf("%*d %s%s  %s", labelWidth, y+1, row(expected, y), fill, row(found, y))
		v.say("%s", strings.TrimRight(line, " "))
	}
}

func columnsOf(mark rune) int { return 1 + int(bit(isWide(mark))) }

// comparedRange chooses the rows or the columns to draw, with n as near to their
// middle as the sides of the board allow.
func comparedRange(n, side int) (start, end int) {
	length := min(maxComparedSide, side)
	start = max(0, min(n-maxComparedSide/2, side-length))
	return start, start + length
}

// gapBetween opens a bracket where differences begin, and closes it where they end.
// The brackets stand in the gaps, so that the columns stay in line.
func gapBetween(leftDiffers, rightDiffers bool) string {
	switch {
	case leftDiffers == rightDiffers:
		return " "
	case rightDiffers:
		return "["
	default:
		return "]"
	}
}
