package main

// Sizes, counts and rules as text, and the settings that they add up to.

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// These limits hold wherever a size or a rule comes from.
const (
	maxSide     = 16384
	maxDistance = 500
)

// settings is what one source, such as the flags, a file or the five answers,
// says about a game.
type settings struct {
	width, height int
	rule          rule
	tiles         int
	known         topics // A field means something only if its topic is in this set.
}

// topics is a set of the parts of settings.
type topics int

const (
	sizeTopic topics = 1 << iota
	ruleTopic        // the two lists, the distance and the colors
	shapeTopic
	edgesTopic
	tilesTopic
)

// knows reports whether s says something about every topic in t.
func (s settings) knows(t topics) bool { return s.known&t == t }

// size is zero if no source has given one.
func (s settings) size() image.Point { return image.Pt(s.width, s.height) }

// over takes from under whatever s leaves open. Wherever sources meet, the order is
//
//	flags.over(the -rule flag).over(a file, or the answers).over(defaults)
func (s settings) over(under settings) settings {
	if !s.knows(sizeTopic) {
		s.width, s.height = under.width, under.height
	}
	if !s.knows(ruleTopic) {
		s.rule.survive = under.rule.survive
		s.rule.birth = under.rule.birth
		s.rule.distance = under.rule.distance
		s.rule.twoColors = under.rule.twoColors
	}
	if !s.knows(shapeTopic) {
		s.rule.shape = under.rule.shape
	}
	if !s.knows(edgesTopic) {
		s.rule.edges = under.rule.edges
	}
	if !s.knows(tilesTopic) {
		s.tiles = under.tiles
	}
	s.known |= under.known
	return s
}

// conway is the rule that John Conway chose: a cell survives with two or three
// live neighbors, and is born with exactly three.
func conway() rule {
	return rule{
		survive:  counts{{low: 2, high: 3}},
		birth:    counts{{low: 3, high: 3}},
		distance: 1,
		shape:    square,
		edges:    deadEdges,
	}
}

var errSizeRange = fmt.Errorf("size must be from 1 to %d", maxSide)

// textbook is the default for a run that asks nothing. With its heading and its
// pause, a step fills a terminal of 80x24.
func textbook() settings { return settings{width: 80, height: 22, rule: conway()} }

var errTwistedDistance = errors.New("distance must be 1 with twisted edges")

// check refuses a rule whose parts do not go together.
func (r rule) check() error {
	switch {
	case r.edges == noEdges && r.birth.has(0):
		return errors.New("birth on 0 would fill the endless plane at once, so it cannot go with -edges none")
	case r.edges.twisted() && r.distance > 1:
		return fmt.Errorf("%w, but the rule's is %d", errTwistedDistance, r.distance)
	case r.twoColors && r.shape != square:
		return fmt.Errorf("the rule Immigration has square neighbors, not -neighbors %v", r.shape)
	}
	return nil
}

// onThePlane returns the rule without its edges. There is none for a birth on 0, which would fill the plane.
func (r rule) onThePlane() (endless rule, ok bool) {
	r.edges = noEdges
	return r, !r.birth.has(0)
}

// Numbers and lists, as people type them.

// huge stands for every number too big for a 32-bit int.
const huge = math.MaxInt32

// wholeNumber reads a decimal number, with or without a sign. One that does not
// fit in 32 bits comes back as the nearest that does, so that the caller refuses
// it for its size, and not for being no number.
func wholeNumber(text string) (int, bool) {
	text = strings.TrimSpace(text)
	// ParseInt would call 99999999999abc too large, before it got to the letters.
	if !isDigits(strings.TrimLeft(text, "+-")) {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, false
	}
	return int(n), true
}

// compareDigits is cmp.Compare for two numbers that may be too long for an int.
func compareDigits(a, b string) int {
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return cmp.Compare(a, b)
}

// parseSize reads "10", or "80x22" with the width first.
func parseSize(text string) (width, height int, ok bool) {
	first, second, oblong := strings.Cut(strings.ToLower(text), "x")
	if !oblong {
		second = first
	}
	width, widthOK := wholeNumber(first)
	height, heightOK := wholeNumber(second)
	return width, height, widthOK && heightOK
}

// parseCounts reads a list such as "2 3", "[2, 3]", "34-58" or "none".
func parseCounts(text string) (counts, bool) {
	items := listItems(text)
	if len(items) == 0 {
		return nil, false
	}
	if len(items) == 1 && strings.EqualFold(items[0], "none") {
		return nil, true
	}
	var list counts
	for _, item := range items {
		s, ok := parseCountSpan(item)
		if !ok {
			return nil, false
		}
		list = append(list, s)
	}
	return list, true
}

// parseCountSpan reads one item of a list: a count such as "3", or a rising range such as "34-58".
func parseCountSpan(item string) (span, bool) {
	from, to, isRange := strings.Cut(strings.TrimPrefix(item, "+"), "-")
	if !isRange {
		to = from
	}
	if !isDigits(from) || !isDigits(to) || compareDigits(from, to) > 0 {
		return span{}, false
	}
	low, _ := wholeNumber(from)
	high, _ := wholeNumber(to)
	return span{low, high}, true
}

// listItems takes off the quotes or brackets around a list, and splits it at commas and spaces.
func listItems(text string) []string {
	pairs := [...]struct{ left, right string }{
		{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"(", ")"}, {"[", "]"},
	}
	for _, pair := range pairs {
		rest, opens := strings.CutPrefix(text, pair.left)
		inside, closes := strings.CutSuffix(rest, pair.right)
		if opens && closes {
			text = inside
		}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// noteOutOfReach points out the counts of a rule that no cell can have.
func noteOutOfReach(c *console, r rule) {
	noteCountsOutOfReach(c, r, r.survive.String())
	noteCountsOutOfReach(c, r, r.birth.String())
}

// noteCountsOutOfReach does that for one list, such as 23 typed for 2 3, and reports whether it has
// offered the digits. It takes the list as text, since a span cannot hold the digits of a huge number.
func noteCountsOutOfReach(c *console, r rule, list string) (offeredDigits bool) {
	most := r.shape.size(r.distance)
	beyond := keep(listItems(list), func(item string) bool {
		s, ok := parseCountSpan(item)
		return ok && s.high > most
	})
	if len(beyond) == 0 {
		return false
	}
	offer := offerOfDigits(beyond, most)
	unreachable := shorten(strings.Join(beyond, " "))
	c.note("note: %s is out of reach, as a cell has at most %d neighbors%s", unreachable, most, offer)
	return offer != ""
}

// offerOfDigits suggests that some numbers were meant a digit at a time, if all those digits are in reach.
func offerOfDigits(numbers []string, most int) string {
	digits := strings.Join(numbers, "")
	if !isDigits(digits) || int(slices.Max([]byte(digits))-'0') > most {
		return ""
	}
	return "; for separate counts, write " + shorten(strings.Join(strings.Split(digits, ""), " "))
}

// The names of shapes and edges.

// A shapeName holds the three ways to write a shape.
type shapeName struct {
	word   string // follows -neighbors
	suffix string // ends a rule of distance 1, as V does in B3/S23V
	letter string // follows the N of a rule of any distance, as M does in R2,C2,S2,B3,NM
}

// shapeNames is indexed by shape.
func shapeNames() []shapeName {
	return []shapeName{
		square:  {word: "square", suffix: "", letter: "M"},
		cross:   {word: "cross", suffix: "V", letter: "+"}, // At distance 1, a cross is a diamond.
		diamond: {word: "diamond", suffix: "V", letter: "N"},
		hex:     {word: "hex", suffix: "H", letter: "H"},
	}
}

func (s shape) String() string { return shapeNames()[s].word }

// shapeWithLetter returns the shape that follows a rule's N, or a square if it has no N.
func shapeWithLetter(letter string) (shape, error) {
	if letter == "" {
		return square, nil
	}
	for s, name := range shapeNames() {
		if name.letter == letter {
			return shape(s), nil
		}
	}
	return square, fmt.Errorf("the neighborhood N%s is not supported, only NM, NN, N+ and NH", shorten(letter))
}

// An edgesName holds the two ways to write a kind of edges. Some kinds have only one.
type edgesName struct {
	word string // follows -edges
	grid string // the format of a rule's grid suffix, given the width and the height
}

// edgesNames is indexed by edges.
func edgesNames() []edgesName {
	return []edgesName{
		deadEdges:     {word: "dead", grid: "P%d,%d"},
		noEdges:       {word: "none"},
		torus:         {word: "wrap", grid: "T%d,%d"},
		klein:         {word: "klein", grid: "K%d*,%d"},
		sidewaysKlein: {grid: "K%d,%d*"},
		crossSurface:  {grid: "C%d,%d"},
	}
}

func (e edges) String() string { return edgesNames()[e].word }

// Reading a rule. Other programs, such as Golly, have many ways to write one,
// and each has an expression here. They see a rule in capitals and without
// spaces. They also match what is not supported, such as letters among the
// counts, so that the refusal can say what is wrong.

const (
	digitList     = `[\dCEKAINYQJRTWZ-]*`
	birthDigits   = `(?P<birth>` + digitList + `)`
	surviveDigits = `(?P<survive>` + digitList + `)`
	ruleEnding    = `(?:/[CG]?(?P<states>\d+))?(?P<shape>[VH]?)$`
)

// These are the notations with one digit to a count. Each example is Conway's rule.
var (
	birthFirst   = lazy(`^B` + birthDigits + `(?:[/_]?S` + surviveDigits + `)?` + ruleEnding) // B3/S23
	surviveFirst = lazy(`^S` + surviveDigits + `/?B` + birthDigits + ruleEnding)              // S23/B3
	bareRule     = lazy(`^` + surviveDigits + `/` + birthDigits + ruleEnding)                 // 23/3
	halfLettered = lazy(`^(?:[BS]\d*/\d*|\d*/[BS]\d*)[VH]?$`)                                 // B3/23
)

var (
	// rangeRule matches Golly 4's R5,C2,S33-57,B34-45 and the older R5,C0,M1,S34..58,B34..45,NM.
	rangeRule = lazy(`^R(?P<distance>\d+),C(?P<states>\d+)(?:,M(?P<middle>[01]))?` +
		`,S(?P<survive>[\d,.-]*),B(?P<birth>[\d,.-]*)(?:,N(?P<shape>.+))?$`)

	// evansRule matches the same rule as Kellie Evans writes it, 5,34,45,34,58: the
	// distance, the range for birth, and the range for survival with the middle cell.
	evansRule = lazy(`^(\d+),(\d+),(\d+),(\d+),(\d+)$`)

	// gridSuffix matches what follows a rule's colon, such as T40 or K80*,22.
	gridSuffix = lazy(`^(?P<kind>[A-Z])(?P<width>\d+)(?P<widthStar>\*?)(?:,(?P<height>\d+)(?P<heightStar>\*?))?$`)
)

// A ruleMatch has the text of each named group of one of those expressions, or "" if the rule leaves that out.
type ruleMatch map[string]string

func matchRule(form *regexp.Regexp, text string) (m ruleMatch, ok bool) {
	m = ruleMatch{}
	for i, group := range form.FindStringSubmatch(text) {
		m[form.SubexpNames()[i]] = group
	}
	return m, len(m) > 0
}

var errNoRule = errors.New("not a rule such as B3/S23; rule tables and other names are not supported")

// errStates is the refusal of a rule with that many states.
type errStates string

func (e errStates) Error() string {
	return fmt.Sprintf("rules with more than two states are not supported (this has %s)", string(e))
}

// checkRuleStates accepts 0 and 1 as well, which the older notation writes for two states.
func checkRuleStates(states string) error {
	if compareDigits(states, "2") > 0 {
		return errStates(states)
	}
	return nil
}

// parseRule returns the rule in text and, if it has a grid suffix, the size and edges.
func parseRule(text string) (settings, error) {
	name, grid, hasGrid := splitRule(text)
	r, err := parseRuleName(name)
	s := settings{rule: r, known: ruleTopic | shapeTopic}
	if err == nil && hasGrid {
		err = s.setGrid(grid)
	}
	return s, err
}

// splitRule parts a rule from its grid suffix, both in capitals and without spaces.
func splitRule(text string) (name, grid string, hasGrid bool) {
	withoutSpaces := strings.Join(strings.Fields(text), "")
	return strings.Cut(strings.ToUpper(withoutSpaces), ":")
}

// looksLikeRule tells a rule, supported or not, from a comment in a pattern file.
func looksLikeRule(text string) bool {
	name, _, _ := splitRule(text)
	_, err := parseRuleName(name)
	if err == errNoRule {
		return false
	}
	// A plain word such as "Bar" has the form of a rule with letters among its counts.
	if err != nil {
		return strings.ContainsAny(name, "0123456789")
	}
	// A lone "B" or "/" is a rule too, but hardly meant as one.
	return strings.Trim(name, "BS/") != ""
}

// A rule such as LifeHistory or B36/S23History plays as the rule without the suffix.
// Its files have more states, which only record where cells have lived.
const historySuffix = "HISTORY"

func isHistoryRule(name string) bool {
	return strings.HasSuffix(name, historySuffix) && !strings.HasPrefix(name, "IMMIGRATION")
}

// parseRuleName reads a rule as splitRule returns it, in any notation.
func parseRuleName(name string) (rule, error) {
	if isHistoryRule(name) {
		name = strings.TrimSuffix(name, historySuffix)
	}
	switch name {
	case "LIFE", "CONWAY":
		return conway(), nil
	case "IMMIGRATION":
		r := conway()
		r.twoColors = true
		return r, nil
	case "HIGHLIFE":
		name = "B36/S23"
	case "SEEDS":
		name = "B2/S"
	}
	if halfLettered().MatchString(name) {
		name = withBothLetters(name)
	}
	name = evansRule().ReplaceAllString(name, "R$1,C2,M1,S$4-$5,B$2-$3")
	if m, ok := matchRule(rangeRule(), name); ok {
		return parseRangeRule(m)
	}
	for _, form := range []func() *regexp.Regexp{birthFirst, surviveFirst, bareRule} {
		if m, ok := matchRule(form(), name); ok {
			return parseDigitRule(m)
		}
	}
	return rule{}, errNoRule
}

// withBothLetters turns B3/23 or 3/S23 into B3/S23: the half without a letter is the other list.
func withBothLetters(name string) string {
	missing := "S"
	if strings.Contains(name, "S") {
		missing = "B"
	}
	if name[0] == 'B' || name[0] == 'S' {
		return strings.Replace(name, "/", "/"+missing, 1)
	}
	return missing + name
}

// parseDigitRule reads a rule of distance 1, in which each digit is a count.
func parseDigitRule(m ruleMatch) (rule, error) {
	if err := checkRuleStates(m["states"]); err != nil {
		return rule{}, err
	}
	survive, surviveOK := parseDigitCounts(m["survive"])
	birth, birthOK := parseDigitCounts(m["birth"])
	if !surviveOK || !birthOK {
		return rule{}, errors.New("letters among the counts (non-totalistic rules) are not supported")
	}
	shapeBySuffix := map[string]shape{"": square, "V": diamond, "H": hex}
	return rule{survive: survive, birth: birth, distance: 1, shape: shapeBySuffix[m["shape"]]}, nil
}

// parseDigitCounts reads "236" as the counts 2, 3 and 6.
func parseDigitCounts(text string) (counts, bool) {
	var list counts
	for _, digit := range text {
		if digit < '0' || digit > '9' {
			return nil, false
		}
		count := int(digit - '0')
		list = append(list, span{count, count})
	}
	return list.merged(), true
}

// parseRangeRule reads a rule of any distance.
func parseRangeRule(m ruleMatch) (rule, error) {
	if err := checkRuleStates(m["states"]); err != nil {
		return rule{}, err
	}
	distance, _ := wholeNumber(m["distance"])
	if distance < 1 || distance > maxDistance {
		return rule{}, fmt.Errorf("distance must be from 1 to %d", maxDistance)
	}
	shape, err := shapeWithLetter(m["shape"])
	if err != nil {
		return rule{}, err
	}
	survive, surviveOK := parseRangeCounts(m["survive"])
	birth, birthOK := parseRangeCounts(m["birth"])
	if !surviveOK || !birthOK {
		return rule{}, errors.New("the lists take counts and rising ranges, such as S2,4-6")
	}
	if m["middle"] == "1" { // A live cell is among its own neighbors in the survive list.
		survive = survive.withoutSelf()
	}
	return rule{survive: survive, birth: birth, distance: distance, shape: shape}, nil
}

// parseRangeCounts is parseCounts for a list in a rule, which may be empty, or write 4-6 as 4..6.
func parseRangeCounts(text string) (counts, bool) {
	if text == "" {
		return nil, true
	}
	return parseCounts(strings.ReplaceAll(text, "..", "-"))
}

// withoutSelf turns survive counts that include the live cell into counts of its neighbors.
func (c counts) withoutSelf() counts {
	var lower counts
	for _, s := range c {
		lower = append(lower, span{s.low - 1, s.high - 1})
	}
	return lower.merged()
}

// merged returns the counts in order, and in as few spans as possible. It stops
// short of huge, so that adding 1 to a count cannot overflow.
func (c counts) merged() counts { return c.upTo(huge - 1) }

var errUnsupportedGrid = errors.New("this grid is not supported, only a plane (:P80,22), a torus (:T80,22), " +
	"a Klein bottle (:K80*,22) or a cross-surface (:C80,22), without a shift")

// setGrid takes the edges and the size from a rule's suffix, such as T80,22.
func (s *settings) setGrid(grid string) error {
	m, ok := matchRule(gridSuffix(), grid)
	if !ok {
		return errUnsupportedGrid
	}
	e, ok := edgesOfGrid(m)
	if !ok {
		return errUnsupportedGrid
	}
	width, _ := wholeNumber(m["width"])
	height, hasHeight := wholeNumber(m["height"])
	if !hasHeight {
		height = width
	}

	// A side of 0 has no end.
	if width == 0 && height == 0 && !e.twisted() {
		s.rule.edges = noEdges
		s.known |= edgesTopic
		return nil
	}
	if width == 0 || height == 0 {
		return errors.New("a grid with a side of 0 is not supported, other than the endless plane (:P0,0)")
	}
	s.rule.edges = e
	s.known |= edgesTopic
	if max(width, height) > maxSide {
		return errSizeRange
	}
	s.width, s.height = width, height
	s.known |= sizeTopic
	return nil
}

// edgesOfGrid finds the edges whose format a grid suffix has. A star marks the
// sides of a Klein bottle that are mirrored, and K9,8 is short for K9,8*.
func edgesOfGrid(m ruleMatch) (e edges, ok bool) {
	format := m["kind"] + "%d" + m["widthStar"] + ",%d" + m["heightStar"]
	if format == "K%d,%d" {
		return sidewaysKlein, true
	}
	i := slices.IndexFunc(edgesNames(), func(name edgesName) bool { return name.grid == format })
	return edges(i), i >= 0
}

// Writing a rule.

// on writes the rule with the grid suffix for a board. For the endless plane it writes none.
func (r rule) on(b *board) string {
	if r.edges == noEdges {
		return r.String()
	}
	return r.String() + ":" + fmt.Sprintf(edgesNames()[r.edges].grid, b.width, b.height)
}

// String writes the rule in the oldest notation that can say it, which the most
// programs read, and without the counts out of reach, which Golly rejects.
func (r rule) String() string {
	if r.twoColors {
		return "Immigration"
	}
	survive := r.survive.upTo(r.shape.size(r.distance))
	birth := r.birth.upTo(r.shape.size(r.distance))
	name := shapeNames()[r.shape]
	if r.distance == 1 {
		return "B" + birth.digits() + "/S" + survive.digits() + name.suffix
	}
	// The older notation has room for one range in each list, and knows two shapes.
	oneRangeEach := len(survive) == 1 && len(birth) == 1
	if oneRangeEach && (r.shape == square || r.shape == diamond) {
		return fmt.Sprintf("R%d,C0,M0,S%d..%d,B%d..%d,N%s",
			r.distance, survive[0].low, survive[0].high, birth[0].low, birth[0].high, name.letter)
	}
	return fmt.Sprintf("R%d,C2,S%v,B%v,N%s", r.distance, survive, birth, name.letter)
}

// String writes counts as "2,5-7".
func (c counts) String() string {
	items := make([]string, len(c))
	for i, s := range c {
		items[i] = strconv.Itoa(s.low)
		if s.high > s.low {
			items[i] += "-" + strconv.Itoa(s.high)
		}
	}
	return strings.Join(items, ",")
}

// spelled writes counts as a person would answer: "2 3", "34-58" or "none".
func (c counts) spelled() string {
	const shortestRange = 4 // Fewer counts in a row are written one by one.
	var items counts
	for _, s := range c.merged() {
		if s.high-s.low+1 >= shortestRange {
			items = append(items, s)
			continue
		}
		for count := s.low; count <= s.high; count++ {
			items = append(items, span{count, count})
		}
	}
	if len(items) == 0 {
		return "none"
	}
	return strings.ReplaceAll(items.String(), ",", " ")
}

// digits writes counts below ten as "2567".
func (c counts) digits() string {
	text := ""
	for _, s := range c {
		text += "0123456789"[s.low : s.high+1]
	}
	return text
}
