package main

// Rule strings, such as B3/S23:T80,22, read and written.

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// These see a rule in capitals and without spaces. The letters that make a rule
// non-totalistic, and the like, are matched so that they can be refused by name.
const digitList, ruleEnding = `([\dCEKAINYQJRTWZ-]*)`, `(?:/[CG]?(\d+))?([VH]?)$`

var (
	birthFirst   = lazy(`^B` + digitList + `(?:[/_]?S` + digitList + `)?` + ruleEnding)
	surviveFirst = lazy(`^S` + digitList + `/?B` + digitList + ruleEnding)
	bareRule     = lazy(`^` + digitList + `/` + digitList + ruleEnding)
	rangeRule    = lazy(`^R(\d+),C(\d+)(?:,M([01]))?,S([\d,.-]*),B([\d,.-]*)(?:,N(.+))?$`)
	gridSuffix   = lazy(`^([PT])(\d+)(?:,(\d+))?$`)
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
func parseRule(text string) (s settings, err error) {
	name, grid, hasGrid := splitRule(text)
	if s.rule, err = parseRuleName(name); err == nil && hasGrid {
		err = s.setGrid(grid)
	}
	return s, err
}

func parseRuleName(name string) (rule, error) {
	switch name {
	case "LIFE", "CONWAY", "LIFEHISTORY":
		return conway(), nil
	case "HIGHLIFE":
		name = "B36/S23"
	case "SEEDS":
		name = "B2/S"
	}
	if m := rangeRule().FindStringSubmatch(name); m != nil {
		return higherRange(m[1], m[2], m[3], m[4], m[5], m[6])
	}
	if m := birthFirst().FindStringSubmatch(name); m != nil {
		return birthSurvive(m[1], m[2], m[3], m[4])
	}
	for _, form := range []*regexp.Regexp{surviveFirst(), bareRule()} {
		if m := form.FindStringSubmatch(name); m != nil {
			return birthSurvive(m[2], m[1], m[3], m[4])
		}
	}
	return rule{}, errors.New("not a rule such as B3/S23; rule tables and other names are not supported")
}

func birthSurvive(birth, survive, states, suffix string) (rule, error) {
	r := rule{distance: 1}
	switch {
	case compareDigits(states, "2") > 0:
		return r, errStates(states)
	case suffix == "H":
		return r, errors.New("hexagonal neighborhoods are not supported")
	case !isDigits("0" + birth + survive):
		return r, errors.New("letters among the counts (non-totalistic rules) are not supported")
	case suffix == "V":
		r.shape = diamond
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
func higherRange(distance, states, middle, survive, birth, neighborhood string) (rule, error) {
	var r rule
	if compareDigits(states, "2") > 0 {
		return r, errStates(states)
	}
	if r.distance, _ = wholeNumber(distance); r.distance < 1 || r.distance > maxDistance {
		return r, fmt.Errorf("distance must be from 1 to %d", maxDistance)
	}
	var known bool
	if r.shape, known = map[string]shape{"": square, "M": square, "+": cross, "N": diamond}[neighborhood]; !known {
		return r, fmt.Errorf("the neighborhood N%s is not supported, only NM, NN and N+", shorten(neighborhood))
	}
	list := func(text string) (counts, error) {
		return parseCounts(cmp.Or(strings.ReplaceAll(text, "..", "-"), "none"))
	}
	var badSurvive, badBirth error
	r.survive, badSurvive = list(survive)
	r.birth, badBirth = list(birth)
	if badSurvive != nil || badBirth != nil {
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

func (s *settings) setGrid(grid string) error {
	m := gridSuffix().FindStringSubmatch(grid)
	if m == nil {
		return errors.New("this grid is not supported, only a plane (:P80,22) or a torus without a shift (:T80,22)")
	}
	width, height := m[2], cmp.Or(m[3], m[2])
	if compareDigits(width, "0") == 0 || compareDigits(height, "0") == 0 {
		return errors.New("a grid with a side of 0 (unbounded) is not supported")
	}
	s.rule.wrap = m[1] == "T"
	return s.setSize(width + "x" + height)
}

// String writes the rule in the oldest notation that can say it, which the most
// programs read, and without the counts out of reach, which Golly rejects.
func (r rule) String() string {
	survive, birth := r.survive.upTo(r.neighborhood()), r.birth.upTo(r.neighborhood())
	if r.distance == 1 {
		text := "B" + birth.digits() + "/S" + survive.digits()
		if r.shape != square { // at distance 1, a cross is a diamond
			text += "V"
		}
		return text
	}
	letter := [...]string{square: "M", cross: "+", diamond: "N"}[r.shape]
	if len(survive) == 1 && len(birth) == 1 && r.shape != cross {
		return fmt.Sprintf("R%d,C0,M0,S%d..%d,B%d..%d,N%s",
			r.distance, survive[0].low, survive[0].high, birth[0].low, birth[0].high, letter)
	}
	return fmt.Sprintf("R%d,C2,S%v,B%v,N%s", r.distance, survive, birth, letter)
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
