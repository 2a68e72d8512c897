package main

// The fourth stage of reading a transcript: finding the five answers, whatever the wording of the prompts.
//
// The text above the boards is cut into exchanges, each a prompt and its answer. Any five of them in order
// are an answer set. Its price is how much it asks us to believe, and the cheapest is the likeliest:
//
//	Version: 2   Size: 8   Stay alive: 2 3   Born: 3   Distance: 1   Tiles: 20   Error, again: 10
//
//	8, 2 3, 3, 1, 10    costs 1, for passing over a title
//	8, 2 3, 3, 1, 20    costs 7, as it also takes an answer that was refused, and passes over the next
//
// The first can make a run ok. The second has a doubt: if the run has 20 tiles, it is not judged, since
// the program may have been right. A set that costs far more is dropped. No single rule would do in
// place of prices, because programs refuse, confirm and ask again in any words, or in none.

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
)

// maxExchanges bounds the prompts of a transcript and the lines of a script that are read.
const maxExchanges = 10 * maxRefusals

// An answerSet is one way that the questions may have been answered.
type answerSet struct {
	settings

	// The prompt of each question and every try at it, the accepted one last.
	// Both are empty for a question that was not asked.
	prompts [questionCount]string
	tries   [questionCount][]string

	echoed  bool   // The transcript shows what was typed.
	unasked string // an answer that it echoes, and that the script does not have

	doubt error
	price int
}

func (set answerSet) asks(q question) bool { return len(set.tries[q]) > 0 }

// asksTheRule is false for a program with questions of its own, or none.
func (set answerSet) asksTheRule() bool { return set.asks(askSurvive) }

func (set answerSet) accepted(q question) string { return set.tries[q][len(set.tries[q])-1] }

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

// scriptLines returns the first lines of a script, as its answers.
func scriptLines(script []byte) []string {
	lines := []string{}
	in := cleanLines(bytes.NewReader(script))
	for len(lines) < maxExchanges {
		line, err := readLine(in)
		if err != nil {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

// readAnswers returns the answer sets of the lines above the boards, the likeliest
// first. The given settings are laid over each, and the script may be nil.
func readAnswers(head []string, given settings, script []string) ([]answerSet, error) {
	head = head[max(0, len(head)-maxExchanges):]
	echoes := echoedExchanges(head)
	sets := cheapestAnswerSets(echoes, given, nil)
	if strings.Join(script, "") != "" { // A script of bare Enters holds no answers.
		sets = withScript(sets, promptsIn(head), given, script)
	}
	if given.knows(ruleTopic) {
		sets = onlyTheCourses(sets, echoes)
	}
	if len(sets) == 0 {
		return nil, whyNoAnswers(head, script)
	}
	for i := range sets {
		sets[i].settings = given.over(sets[i].settings)
	}
	return sets, nil
}

func whyNoAnswers(head, script []string) error {
	named := slices.ContainsFunc(promptsIn(head), func(e exchange) bool { return e.question.isList() })
	switch {
	case strings.Join(script, "") != "":
		return errors.New("the script from -answers ends before all five questions are answered")
	case !named:
		return errors.New("it shows no questions about the rule; pass -rule")
	case script == nil:
		return errors.New("it does not show its answers; pass -answers with the script that was piped in, or -rule")
	}
	return errors.New("neither it nor the script has the answers; pass -rule")
}

// onlyTheCourses is for a program whose rule is given, and which need not ask the course's questions at all.
// Any four or five numbers would otherwise pass for the answers, and "Cells: 50" for the tiles:
//
//	Frames to keep: 5   Delay: 3   Zoom: 1   Cells: 50
//
// So a set stays only if both its prompts for the lists name a list. If none does, it returns one with just a
// size, and with tiles if they were asked for in the course's own words. Otherwise the tiles go untested.
func onlyTheCourses(sets []answerSet, echoes []exchange) []answerSet {
	sets = slices.DeleteFunc(sets, func(set answerSet) bool {
		return !questionNamedBy(set.prompts[askSurvive]).isList() || !questionNamedBy(set.prompts[askBirth]).isList()
	})
	if len(sets) > 0 {
		return sets
	}
	own := answerSet{echoed: len(echoes) == 0}
	for _, e := range echoes {
		words := strings.ToLower(e.prompt)
		asksOurTiles := e.question == askTiles && (e.isRetry || containsAny(words, "live tiles"))
		isOurs := e.question == askSize || asksOurTiles
		if isOurs && (e.answer != "" || e.isRefused) {
			own.prompts[e.question] = e.prompt
			own.tries[e.question] = append(own.tries[e.question], e.answer)
			own.echoed = true
		}
	}
	for _, q := range []question{askSize, askTiles} {
		if own.asks(q) && !own.take(q, own.accepted(q)) {
			own.tries[q] = nil
		}
	}
	return []answerSet{own}
}

// take stores an answer that another program accepted, whose limits need not be
// ours. It fails if the answer means nothing.
func (s *settings) take(q question, answer string) bool {
	refusal := s.set(q, answer)
	_, isNumber := wholeNumber(answer)
	isPlayable := 1 <= s.rule.distance && s.rule.distance <= maxDistance
	switch {
	case q.isList() && len(listItems(answer)) == 0: // "" or "[]", for our "none"
	case q == askDistance && isNumber && isPlayable: // 12 on a board of 10
	case q == askTiles && isNumber: // 200 on 100 cells, for which the first board will be found wrong
	case refusal != nil:
		return false
	}
	s.known |= q.topic()
	return true
}

// Exchanges.

// noQuestion is what a prompt such as "N:" or "Again:" names.
const noQuestion = questionCount

// An exchange is a prompt, and its answer if that is echoed.
type exchange struct {
	prompt, answer string
	question       question
	waits          bool // The prompt ends as one does that waits for an answer.
	isRetry        bool // It asks the question before it again.
	isRefused      bool // The next one does that.
}

// questionNamedBy guesses a question from its words. The most telling come first, since "live cells to
// stay alive" names cells too. A wrong guess raises a price. At worst, as with "Tiles to keep:", it is then
// cheaper that the tiles were never asked for, and the verdict lists their number as not tested.
func questionNamedBy(prompt string) question {
	words := strings.ToLower(prompt)
	switch {
	case containsAny(words, "stay", "surviv", "remain", "keep"):
		return askSurvive
	case containsAny(words, "become", "born", "birth", "dead", "to life", "reviv"):
		return askBirth
	case containsAny(words, "distance", "radius", "how far", "neighborhood", "neighbourhood"):
		return askDistance
	case containsAny(words, "size", "dimension", "how big", "how large"):
		return askSize
	case containsAny(words, "tiles", "cells", "population"):
		return askTiles
	}
	return noQuestion
}

func isAnswer(text string) bool {
	_, isList := parseCounts(text)
	_, _, isSize := parseSize(text)
	return isList || isSize
}

// echoedExchanges reads each line as a prompt and its answer.
func echoedExchanges(head []string) []exchange {
	var exchanges []exchange
	for _, line := range head {
		e := cutPrompt(line)
		// An answer on the next line belongs to the question above: "How big?" and then "> 8", or just "8".
		last := len(exchanges) - 1
		if strings.Trim(e.prompt, ">") == "" && last >= 0 && !isAnswer(exchanges[last].answer) {
			exchanges[last].answer = e.answer
			exchanges[last].waits = true
			continue
		}
		exchanges = append(exchanges, e)
	}
	return withRetries(exchanges)
}

// cutPrompt parts a prompt from its answer, at the last separator. After one of our own
// prompts the answer can hold any text at all, a colon too, and must come back whole in a replay.
func cutPrompt(line string) exchange {
	end := strings.LastIndexAny(line, separators) + 1
	if endsInError(line[:end]) { // "Error: 20 at most" has no answer.
		end = 0
	}
	// With no echo our prompts share a line, which then ends in a colon.
	for q := range questionCount {
		if own := strings.TrimSpace(q.prompt()); strings.HasPrefix(line, own) && !strings.HasSuffix(line, ":") {
			end = len(own)
		}
	}
	ownReenter := strings.TrimRight(reenterPrompt, " ")
	if i := strings.Index(line, ownReenter); i >= 0 && strings.HasPrefix(line, "Error: ") {
		end = i + len(ownReenter)
	}
	switch {
	case end > 0:
		return exchange{prompt: line[:end], answer: strings.TrimSpace(line[end:]), waits: true}
	case isAnswer(line):
		return exchange{answer: line}
	}
	return exchange{prompt: line}
}

// endsInError is true if what follows text is a reason, and not an answer.
func endsInError(text string) bool {
	const word = "error:"
	return strings.EqualFold(text[max(0, len(text)-len(word)):], word)
}

// promptsIn reads lines as bare prompts, whose answers are in a script. With no echo to end them, many
// share a line: "Size: Survive: Birth: Distance: Error, re-enter: Tiles: ".
func promptsIn(head []string) []exchange {
	var exchanges []exchange
	for _, line := range head {
		// The limit bounds the time and the memory that a flood of prompts takes.
		for line != "" && len(exchanges) < maxExchanges {
			end := promptEnd(line)
			prompt := strings.TrimSpace(line[:end])
			line = strings.TrimSpace(line[end:])
			if last := len(exchanges) - 1; last >= 0 && strings.Trim(prompt, ">") == "" {
				exchanges[last].waits = true
				continue
			}
			if _, isHeading := firstHeading(prompt); isHeading {
				continue // "Step 0:" ends as a prompt does, but reads no line of a script.
			}
			waits := strings.ContainsAny(prompt[len(prompt)-1:], separators)
			exchanges = append(exchanges, exchange{prompt: prompt, waits: waits})
		}
	}
	return withRetries(exchanges)
}

// promptEnd returns where the first prompt in a line ends. A separator in brackets ends none, as in
// "Size (max: 20):", and nor does one that a number follows, as in "size > 0:". One prompt that is
// taken for two would use up two lines of the script.
func promptEnd(line string) int {
	depth := 0
	for i, c := range []byte(line) {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth = max(0, depth-1)
		case depth == 0 && strings.IndexByte(separators, c) >= 0:
			next := strings.TrimLeft(line[i+1:], "= ")
			beforeNumber := next != "" && isDigits(next[:1])
			if !beforeNumber && !endsInError(line[:i+1]) {
				return i + 1
			}
		}
	}
	return len(line)
}

// withRetries finds which question each exchange names, and which of them ask again.
// It leaves out the lines that are no question.
func withRetries(all []exchange) []exchange {
	var kept []exchange
	for _, e := range all {
		e.question = questionNamedBy(e.prompt)
		if last := len(kept) - 1; last >= 0 && e.asksAgain(kept[last]) {
			e.isRetry = true
			e.question = kept[last].question
			if kept[last].isComplaint() && !e.isComplaint() {
				// "Size: 30  Error!  Size: 8" has one retry. With two, it would take two more lines of a script.
				kept = kept[:last]
			}
			kept[len(kept)-1].isRefused = true
		}
		isQuestion := e.waits || e.question != noQuestion || e.answer != ""
		if isQuestion || e.isRetry {
			kept = append(kept, e)
		}
	}
	return kept
}

func (e exchange) asksAgain(before exchange) bool {
	words := strings.ToLower(e.prompt)
	sameQuestion := e.question != noQuestion && e.question == before.question
	switch {
	case containsAny(words, "error", "invalid", "re-enter", "reenter", "try again"):
		return true
	case sameQuestion && (e.prompt == before.prompt || before.isComplaint()): // "Size: 30  Size: 8"
		return true
	}
	// A first prompt may have these words too, as "Distance (at most 10):" does.
	mayBeTheSame := sameQuestion || e.question == noQuestion
	return mayBeTheSame && containsAny(words, "again", "too ", "smaller", "must", "at most")
}

// isComplaint is true of a line such as "Error!" that refuses an answer, but does not ask for another.
func (e exchange) isComplaint() bool {
	return e.isRetry && !e.waits && containsAny(strings.ToLower(e.prompt), "error", "invalid")
}

// The prices. Only their order and sums matter, and the tests named TestQuestions... hold them in place. Above all:
//
//	a refused answer costs more than one that we would refuse      the program's word counts more than ours
//	not asking and a title cost less than other words              "Seed to keep: 7" is not taken for the tiles
//	a refused answer and a title stay under maxExtraPrice          "Error" may be about something else: a doubt
const (
	// A set pays these for each exchange that it takes as a question's accepted answer.
	priceOfUnknownWords = 1 // "N: 8" names no question.
	priceOfRepeating    = 1 // "You chose: 3" repeats the answer above.
	priceOfTrusting     = 3 // We would refuse the answer, as 200 tiles on 100 cells.
	priceOfRefused      = 5 // The program asks again after it.
	priceOfOtherWords   = 6 // The prompt names another question.

	// It pays these for each that it passes over, unless that was refused or is a confirmation.
	priceOfTitle       = 1  // It stands above or below the questions, or waits for nothing.
	priceOfGoodAnswer  = 3  // It would do for the question at hand.
	priceOfNoAnswer    = 4  // It asks a question, but would take no line of the script.
	priceOfOtherAnswer = 10 // It answers another question, out of turn.

	priceOfNotAsking     = 3 // for the size or the tiles, which the boards show
	priceOfListsReversed = 1

	// A set that costs this much more than the cheapest is dropped.
	maxExtraPrice = 7
)

// A partialSet is an answer set in the making, up to some exchange.
type partialSet struct {
	price   int
	next    question    // the question at hand
	size    image.Point // what it has taken for the size, or what is given
	line    int         // how many lines of the script it has used
	answers [questionCount]string
	taken   [questionCount]int // at which exchange, or notAsked
	lines   [questionCount]int // at which line of the script
}

const notAsked = -1

// asksAsMuchAs reports whether a has an answer to each question that another has one to.
func (a partialSet) asksAsMuchAs(other partialSet) bool {
	for q := range questionCount {
		if a.taken[q] == notAsked && other.taken[q] != notAsked {
			return false
		}
	}
	return true
}

// partialSets holds the cheapest few for each question at hand, and for none. To keep
// them all would take time that doubles with each exchange.
type partialSets [questionCount + 1][]partialSet

func (all *partialSets) add(a partialSet) {
	const mostKept = 8
	list := all[a.next]
	if list == nil {
		// Growing it bit by bit would be a quarter of all that -check allocates.
		list = make([]partialSet, 0, mostKept+1)
	}
	if len(list) == mostKept && list[mostKept-1].price <= a.price {
		return // It would be dropped, or has a twin that is no dearer.
	}
	twin := slices.IndexFunc(list, func(b partialSet) bool { return a.line == b.line && a.answers == b.answers })
	if twin >= 0 {
		if list[twin].price <= a.price {
			return
		}
		list = slices.Delete(list, twin, twin+1)
	}
	place := len(list)
	for place > 0 && list[place-1].price > a.price {
		place--
	}
	list = slices.Insert(list, place, a)
	all[a.next] = list[:min(len(list), mostKept)]
}

// A pricer prices the answer sets of some exchanges. Their answers are echoed if the script is nil.
type pricer struct {
	exchanges []exchange
	given     settings
	script    []string

	// These are known of each exchange, whichever partial set comes to it.
	hasAnswer []bool
	confirms  []bool // It only repeats the answer before it.
}

func newPricer(exchanges []exchange, given settings, script []string) pricer {
	p := pricer{exchanges: exchanges, given: given, script: script}
	for i, e := range exchanges {
		p.hasAnswer = append(p.hasAnswer, isAnswer(e.answer))
		p.confirms = append(p.confirms, i > 0 && e.repeats(exchanges[i-1]))
	}
	return p
}

// cheapestAnswerSets goes through the exchanges once, and extends each partial set by each.
func cheapestAnswerSets(exchanges []exchange, given settings, script []string) []answerSet {
	p := newPricer(exchanges, given, script)
	var all, extended partialSets
	p.add(&all, partialSet{size: given.size()})
	for i := range exchanges {
		for q := range extended {
			extended[q] = extended[q][:0]
		}
		for _, list := range all {
			for _, a := range list {
				p.extend(&extended, a, i)
			}
		}
		all, extended = extended, all
	}
	var sets []answerSet
	finished := all[questionCount]
	for _, a := range finished {
		// A set in which the tiles were never asked for is right with any number of them, and would save
		// every program that places the wrong number. One that skips the size has all its answers
		// shifted by one, and could blame a right program. So none may ask less than the cheapest.
		if a.asksAsMuchAs(finished[0]) {
			sets = append(sets, p.answerSetsOf(a)...)
		}
	}
	slices.SortStableFunc(sets, func(a, b answerSet) int { return a.price - b.price })
	return sets
}

// add adds a partial set, and another in which the question at hand is never asked. Some
// programs have a fixed size, or fill the board by chance, but none does without the rule.
func (p pricer) add(all *partialSets, a partialSet) {
	all.add(a)
	if a.next == askSize || a.next == askTiles {
		if !p.given.knows(a.next.topic()) {
			a.price += priceOfNotAsking
		}
		a.taken[a.next] = notAsked
		a.next++
		all.add(a)
	}
}

// extend adds each thing that a partial set could make of exchange i: it passes over it, has
// it refuse a line of the script, or takes its answer.
func (p pricer) extend(all *partialSets, a partialSet, i int) {
	passed := a
	passed.price += p.priceOfPassing(a, i)
	all.add(passed)
	if a.next == questionCount {
		return
	}
	answer := p.exchanges[i].answer
	if p.script != nil {
		if a.line == len(p.script) {
			return
		}
		answer = p.script[a.line]
		a.line++
		refused := a
		refused.price += p.priceOfRefusing(a, i, answer)
		all.add(refused)
	}
	s := a.settings()
	if !s.take(a.next, answer) || (answer == "" && !p.mayBeEmpty(i)) {
		return
	}
	a.price += p.priceOfTaking(a, i, answer)
	a.size = image.Pt(s.width, s.height)
	a.answers[a.next] = answer
	a.taken[a.next] = i
	a.lines[a.next] = a.line
	a.next++
	p.add(all, a)
}

// mayBeEmpty reports whether nothing at all may be the answer at exchange i, as an empty list.
func (p pricer) mayBeEmpty(i int) bool {
	return p.exchanges[i].question.isList() && p.exchanges[i].waits
}

// settings has the size so far, or the largest if there is none, so that no distance is refused for want of one.
func (a partialSet) settings() settings {
	if a.size == (image.Point{}) {
		return settings{width: maxSide, height: maxSide}
	}
	return settings{width: a.size.X, height: a.size.Y}
}

func (a partialSet) wouldRefuse(answer string) bool {
	s := a.settings()
	return s.set(a.next, answer) != nil
}

// suits reports whether a prompt that names one question could ask q. Either list may come first.
func (named question) suits(q question) bool { return named == q || (named.isList() && q.isList()) }

func (e exchange) repeats(before exchange) bool {
	sameAnswer := e.answer != "" && slices.Equal(listItems(e.answer), listItems(before.answer))
	return sameAnswer && (e.question == noQuestion || e.question == before.question)
}

func (p pricer) priceOfTaking(a partialSet, i int, answer string) int {
	e := p.exchanges[i]
	price := 0
	switch {
	case e.question == noQuestion:
		price += priceOfUnknownWords
	case !e.question.suits(a.next):
		price += priceOfOtherWords
	}
	if e.isRefused {
		price += priceOfRefused
	}
	if a.wouldRefuse(answer) {
		price += priceOfTrusting
	}
	if p.confirms[i] {
		price += priceOfRepeating
	}
	return price
}

// priceOfRefusing is for a line of the script that a prompt read, but did not accept.
func (p pricer) priceOfRefusing(a partialSet, i int, answer string) int {
	switch {
	case p.exchanges[i].isRefused:
		return 0
	case a.wouldRefuse(answer):
		return priceOfTitle
	}
	return priceOfNoAnswer
}

func (p pricer) priceOfPassing(a partialSet, i int) int {
	e := p.exchanges[i]
	if p.script != nil {
		if e.question != noQuestion && e.waits {
			return priceOfNoAnswer
		}
		return priceOfTitle
	}
	isTitle := a.next == questionCount || (a.next == askSize && e.question != askSize)
	switch {
	case e.isRefused || !p.hasAnswer[i] || p.confirms[i]:
		return 0
	case isTitle: // "Version: 2"
		return priceOfTitle
	case e.question != noQuestion && !e.question.suits(a.next): // "Distance: 1", while a list is due
		return priceOfOtherAnswer
	case a.wouldRefuse(e.answer): // the 14 of "D: 14  D: 1", refused without a word
		return 0
	}
	return priceOfGoodAnswer
}

// isOutOfTurn reports whether exchange i names another question than q, while some other exchange names q. The
// program then asks in an order of its own, such as the distance first, and to take its answers in ours would wrong it.
func (p pricer) isOutOfTurn(q question, i int) bool {
	named := p.exchanges[i].question
	namesAnother := named != noQuestion && !named.suits(q)
	return namesAnother && slices.ContainsFunc(p.exchanges, func(e exchange) bool { return e.question == q })
}

// answerSetsOf spells a finished set out. Unless its prompts name survival and then birth, there is a second
// with the lists in the other order: after "First list: 3  Second list: 2 3", nothing says which is which.
func (p pricer) answerSetsOf(a partialSet) []answerSet {
	set := answerSet{echoed: p.script == nil, price: a.price}
	usedLines := 0
	for q := range questionCount {
		i := a.taken[q]
		if i == notAsked {
			continue
		}
		first := i
		for first > 0 && p.exchanges[first-1].isRefused {
			first--
		}
		set.prompts[q] = p.exchanges[first].prompt
		if p.script != nil {
			set.tries[q] = p.script[usedLines:a.lines[q]]
			usedLines = a.lines[q]
		} else {
			for _, e := range p.exchanges[first : i+1] {
				set.tries[q] = append(set.tries[q], e.answer)
			}
		}
		set.take(q, set.accepted(q))
		if p.isOutOfTurn(q, i) {
			set.doubt = fmt.Errorf("its questions do not seem to be the usual five in order, as %q shows",
				shorten(p.exchanges[i].prompt))
		}
	}

	first := p.exchanges[a.taken[askSurvive]].question
	second := p.exchanges[a.taken[askBirth]].question
	if first == askSurvive && second == askBirth {
		return []answerSet{set}
	}
	reversed := set
	reversed.rule.survive, reversed.rule.birth = set.rule.birth, set.rule.survive
	reversed.tries[askSurvive], reversed.tries[askBirth] = set.tries[askBirth], set.tries[askSurvive]
	if first == askBirth && second == askSurvive {
		set.price += priceOfListsReversed
	} else {
		reversed.price += priceOfListsReversed
	}
	return []answerSet{set, reversed}
}

// Scripts.

// withScript returns the answer sets of a transcript whose script is known. The echoed ones have
// been read from the transcript alone, and may come of mere examples or confirmations. The cheapest
// sets can make a run ok, and any others have a doubt:
//
//	the echo agrees with the script      the echo is the cheapest, unless the script's own sets cost less
//	there is no echo                     the script's own sets
//	the echo has other answers           those too, and the echo, by which the run is wrong at step 0
func withScript(echoed []answerSet, prompts []exchange, given settings, script []string) []answerSet {
	sets := cheapestAnswerSets(prompts, given, script)
	if len(echoed) > 0 && echoed[0].notIn(script) == "" {
		// The echo agrees with the script. But "Survive: You chose: 2 3  Birth: Distance:" confirms
		// some answers and echoes none, and then the script's own sets are cheaper.
		if len(sets) > 0 && sets[0].price < echoed[0].price {
			return append(sets, echoed...)
		}
		for i := range sets {
			sets[i].price++ // So they get a doubt, and the echo alone can make the run ok.
		}
		return append(echoed, sets...)
	}

	// A program may also ask again without a word, or ask nothing at all.
	silent, ok := answeredAsWeWould(script, given)
	if ok {
		if len(sets) > 0 {
			silent.price = sets[0].price + priceOfNotAsking
		}
		sets = append(sets, silent)
	}
	// Here the price is held against nothing: a far-fetched echo is no echo.
	if len(echoed) == 0 || echoed[0].price > maxExtraPrice {
		return sets
	}

	// The transcript seems to echo answers that the script does not have, for which it would be wrong.
	// But "Example: 8x6" looks like an echo too. So it is priced as the script's own sets are, and the run is
	// ok if one of those fits. If they are far-fetched, it is priced just below them, which gives them a doubt.
	other := echoed[0]
	other.unasked = other.notIn(script)
	if len(sets) > 0 {
		other.price = sets[0].price
		if other.price > maxExtraPrice {
			other.price--
		}
	}
	return append([]answerSet{other}, sets...)
}

// answeredAsWeWould gives each question the next line of a script that this program would accept.
func answeredAsWeWould(script []string, given settings) (answerSet, bool) {
	var set answerSet
	set.settings = settings{width: given.width, height: given.height}
	for q := range questionCount {
		if given.knows(q.topic()) {
			continue
		}
		accepted := slices.IndexFunc(script, func(line string) bool { return set.set(q, line) == nil })
		if accepted < 0 {
			return answerSet{}, false
		}
		set.known |= q.topic()
		set.tries[q] = script[:accepted+1]
		script = script[accepted+1:]
	}
	return set, true
}

// notIn returns the first accepted answer that a script does not have in its turn, or "".
func (set answerSet) notIn(script []string) string {
	meaning := func(q question, answer string) string {
		var s settings
		if !s.take(q, answer) {
			return answer
		}
		return s.answer(q)
	}
	order := []question{askSize, askSurvive, askBirth, askDistance, askTiles}
	if questionNamedBy(set.prompts[askSurvive]) == askBirth && questionNamedBy(set.prompts[askBirth]) == askSurvive {
		order[askSurvive], order[askBirth] = askBirth, askSurvive
	}
	for _, q := range order {
		if !set.asks(q) {
			continue
		}
		want := meaning(q, set.accepted(q))
		i := slices.IndexFunc(script, func(line string) bool { return meaning(q, line) == want })
		if i < 0 {
			return want
		}
		script = script[i+1:]
	}
	return ""
}

// credible returns the answer sets that boards of some size do not rule out, and
// that are cheap enough to believe. All but the cheapest have a doubt.
func credible(sets []answerSet, size image.Point) []answerSet {
	var kept []answerSet
	for _, set := range sets {
		if set.knows(sizeTopic) && set.size() != size {
			continue
		}
		if len(kept) > 0 && set.price > kept[0].price {
			set.doubt = fmt.Errorf("it is not clear which answers were accepted, and the run is right for %s",
				set.spelled())
		}
		if len(kept) == 0 || set.price < kept[0].price+maxExtraPrice {
			kept = append(kept, set)
		}
	}
	return kept
}

func (set answerSet) spelled() string {
	text := fmt.Sprintf("survive %s, birth %s, distance %d",
		shorten(set.answer(askSurvive)), shorten(set.answer(askBirth)), set.rule.distance)
	if set.knows(tilesTopic) {
		text += fmt.Sprintf(" and %d tiles", set.tiles)
	}
	return text
}
