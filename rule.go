package main

// Sizes, counts and rules as text, and the settings that they add up to.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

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
	known         topics // the other fields mean nothing
}

// topics is a set of the parts of settings.
type topics int

const (
	sizeTopic topics = 1 << iota
	ruleTopic        // the lists, the distance and the colors
	shapeTopic
	edgesTopic
	tilesTopic
)

func (s settings) knows(t topics) bool { return s.known&t == t }

// over takes from under whatever s leaves open. Wherever sources meet, the order is
//
//	flags.over(the -rule flag).over(a file, or the answers).over(defaults)
func (s settings) over(under settings) settings {
	if !s.knows(sizeTopic) {
		s.width, s.height = under.width, under.height
	}
	if !s.knows(ruleTopic) {
		s.rule.survive, s.rule.birth = under.rule.survive, under.rule.birth
		s.rule.distance, s.rule.twoColors = under.rule.distance, under.rule.twoColors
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

// textbook is the default for a run that asks nothing. With its heading and its
// pause, a step fills a terminal of 80x24.
func textbook() settings { return settings{width: 80, height: 22, rule: conway()} }

var errTwistedDistance = errors.New("distance must be 1 with twisted edges")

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

// huge stands for every number too big for a 32-bit int.
const huge = math.MaxInt32

// wholeNumber reads a decimal number, with or without a sign.
func wholeNumber(text string) (int, bool) {
	text = strings.TrimSpace(text)
	// ParseInt would call 99999999999abc too large, before it got to the letters.
	n, err := strconv.ParseInt(text, 10, 32)
	if errors.Is(err, strconv.ErrSyntax) || !isDigits(strings.TrimLeft(text, "+-")) {
		return 0, false
	}
	return int(n), true
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// compareDigits orders two numbers of any length.
func compareDigits(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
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
		from, to, isRange := strings.Cut(strings.TrimPrefix(item, "+"), "-")
		if !isRange {
			to = from
		}
		if !isDigits(from) || !isDigits(to) || compareDigits(from, to) > 0 {
			return nil, false
		}
		low, _ := wholeNumber(from)
		high, _ := wholeNumber(to)
		list = append(list, span{low, high})
	}
	return list, true
}

// listItems takes off the quotes or brackets around a list, and splits it.
func listItems(text string) []string {
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"(", ")"}, {"[", "]"}} {
		if inside, ok := strings.CutPrefix(text, pair[0]); ok && strings.HasSuffix(inside, pair[1]) {
			text = strings.TrimSuffix(inside, pair[1])
		}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// noteOutOfReach points out counts that no cell can have, such as 23 typed for
// 2 3. It quotes the lists as typed if there are any, since a span cannot hold
// the digits of a huge number.
func noteOutOfReach(c *console, r rule, typed ...string) {
	if len(typed) == 0 {
		typed = []string{r.survive.String(), r.birth.String()}
	}
	most := r.neighborhood()
	for _, list := range typed {
		var beyond []string
		for _, item := range listItems(list) {
			if one, _ := parseCounts(item); len(one) == 1 && one[0].high > most {
				beyond = append(beyond, item)
			}
		}
		if len(beyond) > 0 {
			c.note("note: %s is out of reach, as a cell has at most %d neighbors", shorten(strings.Join(beyond, " ")), most)
		}
	}
}

// A shapeName is a shape after -neighbors, at the end of B3/S23, and after N in the higher ranges.
type shapeName struct{ word, suffix, letter string }

func shapeNames() []shapeName {
	return []shapeName{
		square:  {"square", "", "M"},
		cross:   {"cross", "V", "+"}, // at distance 1, a cross is a diamond
		diamond: {"diamond", "V", "N"},
		hex:     {"hex", "H", "H"},
	}
}

func (s shape) String() string { return shapeNames()[s].word }

// An edgesName is edges after -edges, if it can say them, and as a rule's grid suffix.
type edgesName struct{ word, grid string }

func edgesNames() []edgesName {
	return []edgesName{
		deadEdges:     {"dead", "P%d,%d"},
		noEdges:       {"none", ""},
		torus:         {"wrap", "T%d,%d"},
		klein:         {"klein", "K%d*,%d"},
		sidewaysKlein: {"", "K%d,%d*"},
		crossSurface:  {"", "C%d,%d"},
	}
}

func (e edges) String() string { return edgesNames()[e].word }

// These see a rule in capitals and without spaces. The letters that make a rule
// non-totalistic, and the like, are matched so that they can be refused by name.
const digitList, ruleEnding = `([\dCEKAINYQJRTWZ-]*)`, `(?:/[CG]?(\d+))?([VH]?)$`

var (
	birthFirst   = lazy(`^B` + digitList + `(?:[/_]?S` + digitList + `)?` + ruleEnding)
	halfLettered = lazy(`^(?:[BS]\d*/\d*|\d*/[BS]\d*)[VH]?$`)
	surviveFirst = lazy(`^S` + digitList + `/?B` + digitList + ruleEnding)
	bareRule     = lazy(`^` + digitList + `/` + digitList + ruleEnding)
	rangeRule    = lazy(`^R(\d+),C(\d+)(?:,M([01]))?,S([\d,.-]*),B([\d,.-]*)(?:,N(.+))?$`)
	evansRule    = lazy(`^(\d+),(\d+),(\d+),(\d+),(\d+)$`)
	gridSuffix   = lazy(`^([A-Z])(\d+)(\*?)(?:,(\d+)(\*?))?$`)
)

// errStates is the refusal of a rule with that many states.
type errStates string

func (e errStates) Error() string {
	return fmt.Sprintf("rules with more than two states are not supported (this has %s)", string(e))
}

// splitRule parts a rule from its grid suffix, both in capitals and without spaces.
func splitRule(text string) (name, grid string, hasGrid bool) {
	return strings.Cut(strings.ToUpper(strings.Join(strings.Fields(text), "")), ":")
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

// looksLikeRule is true of a rule that is supported, or that is refused for what it is.
func looksLikeRule(text string) bool {
	name, _, _ := splitRule(text)
	_, err := parseRuleName(name)
	return err == nil && strings.Trim(name, "BS/") != "" || err != errNoRule && strings.ContainsAny(name, "0123456789")
}

var errNoRule = errors.New("not a rule such as B3/S23; rule tables and other names are not supported")

func parseRuleName(name string) (rule, error) {
	switch name {
	case "LIFE", "CONWAY", "LIFEHISTORY", "IMMIGRATION":
		r := conway()
		r.twoColors = name == "IMMIGRATION"
		return r, nil
	case "HIGHLIFE":
		name = "B36/S23"
	case "SEEDS":
		name = "B2/S"
	}
	if halfLettered().MatchString(name) { // the bare half is the other list
		other := "S"
		if strings.Contains(name, "S") {
			other = "B"
		}
		if name[0] == 'B' || name[0] == 'S' {
			name = strings.Replace(name, "/", "/"+other, 1)
		} else {
			name = other + name
		}
	}
	if m := rangeRule().FindStringSubmatch(name); m != nil {
		return higherRange(m[1], m[2], m[3], m[4], m[5], m[6])
	}
	if m := evansRule().FindStringSubmatch(name); m != nil {
		return higherRange(m[1], "2", "1", m[4]+"-"+m[5], m[2]+"-"+m[3], "")
	}
	if m := birthFirst().FindStringSubmatch(name); m != nil {
		return birthSurvive(m[1], m[2], m[3], m[4])
	}
	for _, form := range []*regexp.Regexp{surviveFirst(), bareRule()} {
		if m := form.FindStringSubmatch(name); m != nil {
			return birthSurvive(m[2], m[1], m[3], m[4])
		}
	}
	return rule{}, errNoRule
}

func birthSurvive(birth, survive, states, suffix string) (rule, error) {
	r := rule{distance: 1}
	switch {
	case compareDigits(states, "2") > 0:
		return r, errStates(states)
	case !isDigits("0" + birth + survive):
		return r, errors.New("letters among the counts (non-totalistic rules) are not supported")
	}
	for s, name := range shapeNames() {
		if name.suffix == suffix {
			r.shape = shape(s)
		}
	}
	digits := func(text string) (list counts) {
		for _, digit := range text {
			list = append(list, span{int(digit - '0'), int(digit - '0')})
		}
		return list.upTo(9)
	}
	r.birth, r.survive = digits(birth), digits(survive)
	return r, nil
}

// higherRange reads both Golly 4's notation and the older Larger than Life.
func higherRange(distance, states, middle, survive, birth, letter string) (rule, error) {
	var r rule
	if compareDigits(states, "2") > 0 {
		return r, errStates(states)
	}
	if r.distance, _ = wholeNumber(distance); r.distance < 1 || r.distance > maxDistance {
		return r, fmt.Errorf("distance must be from 1 to %d", maxDistance)
	}
	r.shape = shape(slices.IndexFunc(shapeNames(), func(n shapeName) bool { return n.letter == cmp.Or(letter, "M") }))
	if r.shape < 0 {
		return rule{}, fmt.Errorf("the neighborhood N%s is not supported, only NM, NN, N+ and NH", shorten(letter))
	}
	list := func(text string) (counts, bool) {
		return parseCounts(cmp.Or(strings.ReplaceAll(text, "..", "-"), "none"))
	}
	var surviveOK, birthOK bool
	r.survive, surviveOK = list(survive)
	r.birth, birthOK = list(birth)
	if !surviveOK || !birthOK {
		return r, errors.New("the lists take counts and rising ranges, such as S2,4-6")
	}
	if middle == "1" {
		r.survive = r.survive.withoutSelf()
	}
	return r, nil
}

// withoutSelf turns survive counts that include the live cell into counts of its neighbors.
func (c counts) withoutSelf() counts {
	var lower counts
	for _, s := range c {
		lower = append(lower, span{s.low - 1, s.high - 1})
	}
	return lower.upTo(huge - 1)
}

// setGrid reads a rule's suffix, such as T80,22.
func (s *settings) setGrid(grid string) error {
	unsupported := errors.New("this grid is not supported, only a plane (:P80,22), a torus (:T80,22), " +
		"a Klein bottle (:K80*,22) or a cross-surface (:C80,22), without a shift")
	m := gridSuffix().FindStringSubmatch(grid)
	if m == nil {
		return unsupported
	}
	if m[1] == "K" && m[3]+m[5] == "" {
		m[5] = "*"
	}
	form := m[1] + "%d" + m[3] + ",%d" + m[5]
	e := edges(slices.IndexFunc(edgesNames(), func(n edgesName) bool { return n.grid == form }))
	width, height := m[2], cmp.Or(m[4], m[2])
	noWidth, noHeight := compareDigits(width, "0") == 0, compareDigits(height, "0") == 0
	switch {
	case e < 0:
		return unsupported
	case noWidth && noHeight && !e.twisted():
		s.rule.edges, s.known = noEdges, s.known|edgesTopic
		return nil
	case noWidth || noHeight:
		return errors.New("a grid with a side of 0 is not supported, other than the endless plane (:P0,0)")
	}
	s.rule.edges, s.known = e, s.known|edgesTopic
	s.width, s.height, _ = parseSize(width + "x" + height)
	if max(s.width, s.height) > maxSide {
		s.width, s.height = 0, 0
		return fmt.Errorf("size must be from 1 to %d", maxSide)
	}
	s.known |= sizeTopic
	return nil
}

// on writes the rule with the grid suffix for a board. The endless plane has none.
func (r rule) on(b *board) string {
	if r.edges == noEdges {
		return r.String()
	}
	return r.String() + ":" + fmt.Sprintf(edgesNames()[r.edges].grid, b.width, b.height)
}

// String writes the rule in the oldest notation that can say it, which the most
// programs read, and without the counts out of reach, which Golly rejects.
func (r rule) String() string {
	survive, birth, name := r.survive.upTo(r.neighborhood()), r.birth.upTo(r.neighborhood()), shapeNames()[r.shape]
	switch {
	case r.twoColors:
		return "Immigration"
	case r.distance == 1:
		return "B" + birth.digits() + "/S" + survive.digits() + name.suffix
	case len(survive) == 1 && len(birth) == 1 && (r.shape == square || r.shape == diamond):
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
	var items counts
	for _, s := range c.upTo(huge - 1) {
		for ; s.low < s.high && s.high-s.low < 3; s.low++ {
			items = append(items, span{s.low, s.low})
		}
		items = append(items, s)
	}
	if len(items) == 0 {
		return "none"
	}
	return strings.ReplaceAll(items.String(), ",", " ")
}

// digits writes counts below ten as "2567".
func (c counts) digits() (text string) {
	for _, s := range c {
		text += "0123456789"[s.low : s.high+1]
	}
	return text
}
