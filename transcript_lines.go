package main

// The third stage of reading a transcript: what the lines between its boards say. A word
// that is not known here must never make a verdict. transcript.go explains the terms.
//
// Headings need no list of their forms. The word whose number counts the boards is found from
// the numbers (findCounter), so "Day 0", "Day 1", "Day 2" works. A word that should count on fewer
// boards, or from any number, belongs in stepWords in marks.go. The words for a pause are
// in isPause, and those for a claim in the expressions below.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A lineBetween is one line between the boards, or some stray rows one under another.
// A damaged row ends it, so that rows which go on below that show as a second one.
type lineBetween struct {
	text   string // without the blanks around it
	offset int    // in the screen

	strayRows int
	wholeRows int // how many of those fit the template
	isUsual   bool
	isPause   bool
	endingWords

	hasStep bool // It is a heading.
	step    int
}

// isNew is true of words that the program does not print at every step.
func (line lineBetween) isNew() bool {
	isExpected := line.isUsual || line.hasStep
	return !isExpected && line.strayRows == 0 && strings.ContainsFunc(line.text, unicode.IsLetter)
}

// closes reports whether a line announces the end, so that a board below it is a final state.
func (line lineBetween) closes() bool { return line.isClosing || line.claim != nil }

func (line lineBetween) isWhole() bool { return line.wholeRows == line.strayRows }

// A textBetween is the lines above a board, or below the last.
type textBetween []lineBetween

func (between textBetween) has(is func(lineBetween) bool) bool {
	return slices.ContainsFunc(between, is)
}

// pauses counts only the usual pause, and not such a last word as "Press enter to exit".
func (between textBetween) pauses() int {
	total := 0
	for _, line := range between {
		if line.isPause && line.isUsual {
			total++
		}
	}
	return total
}

// strays returns how many stray rows there are, and the offset of the first.
func (between textBetween) strays() (rows, offset int) {
	for _, line := range between {
		if rows == 0 {
			offset = line.offset
		}
		rows += line.strayRows
	}
	return rows, offset
}

// heading returns the last line that has a step. In "End of step 0  Step 1:" that is the one for the board below.
func (between textBetween) heading() (lineBetween, bool) {
	for i := len(between) - 1; i >= 0; i-- {
		if between[i].hasStep {
			return between[i], true
		}
	}
	return lineBetween{}, false
}

// saysMoreThan reports whether a text has a line that another lacks, their numbers aside.
func (between textBetween) saysMoreThan(other textBetween) bool {
	return between.has(func(line lineBetween) bool { return !other.hasLineLike(line) })
}

func (between textBetween) hasLineLike(line lineBetween) bool {
	masked := maskNumbers(line.text)
	return between.has(func(line lineBetween) bool { return maskNumbers(line.text) == masked })
}

func (between textBetween) closes() bool { return between.has(lineBetween.closes) }

// readTextsBetween returns the text above each board, and then the one below the last.
func readTextsBetween(p *printedBoards) []textBetween {
	k := newMasker(p.marks)
	texts := make([]textBetween, p.count()+1)
	for i := range texts {
		texts[i] = p.linesIn(k, p.textAbove(i))
	}
	usual := findUsualLines(texts)
	for _, between := range texts {
		between.interpret(usual, p.screen)
	}
	if word, ok := findCounter(texts); ok {
		for _, between := range texts {
			between.numberSteps(word)
		}
	}
	return texts
}

// linesIn lists the lines of some text that have a word, a number or a row.
func (p *printedBoards) linesIn(k *masker, text textRange) textBetween {
	const mostKept = 1000 // Of a flood of debugging output, only the start and the end can matter.
	var kept textBetween
	afterRow := false
	for lines := scanLines(p.screen[text.start:text.end]); lines.next(); {
		line := lineBetween{text: strings.TrimSpace(lines.line), offset: text.start + lines.start}
		if p.fits(k, lines.line) && !hasWord(lines.line) {
			line.wholeRows = 1
		}
		// By itself "...." is a divider, but below a row it is what a cut or a bug has left of the next.
		isRestOfBoard := afterRow && line.text != "" && k.countMarks(line.text) == utf8.RuneCountInString(line.text)
		isRow := line.wholeRows == 1 || p.resemblesRow(lines.line) || isRestOfBoard
		switch {
		case isRow && afterRow && kept[len(kept)-1].isWhole():
			kept[len(kept)-1].strayRows++
			kept[len(kept)-1].wholeRows += line.wholeRows
		case isRow:
			line.strayRows = 1
			kept = append(kept, line)
		case strings.ContainsFunc(line.text, isWordy):
			kept = append(kept, line)
		}
		afterRow = isRow
		if len(kept) == 3*mostKept {
			kept = slices.Delete(kept, mostKept, 2*mostKept) // This only saves memory.
		}
	}
	return kept
}

// Usual lines.

// maskNumbers puts a # for each number and drops the blanks, so that "Step 9 :" equals "Step 10:".
func maskNumbers(text string) string {
	masked := make([]byte, 0, len(text))
	inNumber := false
	for _, c := range []byte(text) {
		isDigit := '0' <= c && c <= '9'
		if c == ' ' || c == '\t' {
			continue
		}
		if !isDigit {
			masked = append(masked, c)
		} else if !inNumber {
			masked = append(masked, '#')
		}
		inNumber = isDigit
	}
	return string(masked)
}

// learnedFrom is how many texts it takes to learn a program's ways. More would only take time.
const learnedFrom = 40

// findUsualLines returns the lines that stand between most boards, with their numbers masked. A line must
// be there twice at least, or with only two boards whatever stands between them would be usual.
func findUsualLines(texts []textBetween) map[string]bool {
	last := len(texts) - 1
	sample := texts[:min(len(texts), learnedFrom)]
	anywhere, inner := map[string]int{}, map[string]int{}
	for i, between := range sample {
		seen := map[string]bool{}
		for _, line := range between {
			seen[maskNumbers(line.text)] = true
		}
		for text := range seen {
			anywhere[text]++
			// A title that is printed above the first board and again below the last is not usual.
			if 0 < i && i < last {
				inner[text]++
			}
		}
	}
	innerTexts := min(len(sample), last) - 1
	usual := map[string]bool{}
	for text := range anywhere {
		if anywhere[text] >= 2 && 2*inner[text] >= innerTexts {
			usual[text] = true
		}
	}
	return usual
}

// interpret fills in what each line says, but for its step.
func (between textBetween) interpret(usual map[string]bool, screen string) {
	inBacktrace := false
	for i := range between {
		line := &between[i]
		words := strings.ToLower(line.text[:min(len(line.text), maxPromptLength)])
		line.isUsual = usual[maskNumbers(line.text)]
		line.isPause = isPause(words)

		// A cut can leave "Stable" of "Stable: false", which would be a false claim. So an unfinished
		// last line says nothing, if the program has printed those words before.
		unfinished := strings.Trim(screen[line.offset:], " \t") == line.text
		if unfinished && strings.Contains(screen[:line.offset], line.text) {
			line.isUsual = true
			continue
		}
		// A backtrace quotes the program's source and names its functions, as in "line 9, in stable".
		inBacktrace = inBacktrace || containsAny(words, "traceback", "backtrace", "exception", "panic")
		if !inBacktrace {
			line.endingWords = endingWordsOf(words, line.isUsual)
		}
	}
}

// Step numbers.

// A namedNumber is a number in a line, with the word before it.
type namedNumber struct {
	word   string // in lower case, or "" for a number that starts its line
	number int
	opens  bool // The word starts its clause, as in "Step 3" but not in "Saved at step 3".
}

func isStepWord(word string) bool {
	return strings.Contains("|"+stepWords+"|", "|"+word+"|")
}

// namedNumbersIn finds "generation" and 3 in "Generation #3" and in "Generation number: 3".
func namedNumbersIn(line string) []namedNumber {
	const digits, mostLabels = "0123456789", 10
	var numbers []namedNumber
	for len(numbers) < mostLabels {
		start := strings.IndexAny(line, digits)
		if start < 0 {
			break
		}
		rest := strings.TrimLeft(line[start:], digits)
		before, word := cutLastWord(line[:start])
		if word == "number" || word == "no" {
			before, word = cutLastWord(before)
		}
		clause := before[strings.LastIndexAny(before, separators+".,|")+1:]
		l := namedNumber{word: word, opens: !strings.ContainsFunc(clause, unicode.IsLetter)}
		l.number, _ = wholeNumber(line[start : len(line)-len(rest)])
		if word != "" || len(numbers) == 0 { // In "3, 17" only the first can be a heading.
			numbers = append(numbers, l)
		}
		line = rest
	}
	return numbers
}

// firstHeading returns where the first line such as "Step 0:" or "Step 1" ends. It is needed before the
// boards are found, so it cannot watch the numbers as findCounter does, and knows only stepWords.
func firstHeading(screen string) (offset int, ok bool) {
	for lines := scanLines(screen); lines.next(); {
		if len(lines.line) > maxPromptLength {
			continue // It would take long to read, and is no heading.
		}
		numbers := namedNumbersIn(lines.line)
		if len(numbers) == 0 {
			continue
		}
		l := numbers[len(numbers)-1]
		endsLine := strings.HasSuffix(strings.TrimRightFunc(lines.line, isNotWordy), fmt.Sprint(l.number))
		isHeading := isStepWord(l.word) && l.opens && endsLine
		if isHeading && l.number <= 1 {
			return lines.start + len(lines.line), true
		}
	}
	return 0, false
}

func isNotWordy(r rune) bool { return !isWordy(r) }

func cutLastWord(text string) (before, word string) {
	text = strings.TrimRight(text, " \t#:=.[(")
	before = strings.TrimRightFunc(text, unicode.IsLetter)
	return before, strings.ToLower(text[len(before):])
}

// A numberTally is how the number after one word goes from text to text.
type numberTally struct {
	first, last  int
	lastAt       int         // the text that had the last number
	strides      map[int]int // how often it has gone up by so much between two texts in a row
	pairs        int         // all of those together
	opensAClause bool        // The word opens a clause somewhere.
}

// findCounter returns the word whose number counts the boards. Of "Day 0, alive 17", "Day 1, alive 12" and
// "Day 2, alive 12", that is "day". Without such a word, the boards count from 0.
func findCounter(texts []textBetween) (word string, ok bool) {
	tallies := map[string]*numberTally{}
	for i, between := range texts[:min(len(texts), learnedFrom)] {
		for word, l := range between.lastNumbers() {
			t := tallies[word]
			if t == nil {
				t = &numberTally{first: l.number, strides: map[int]int{}}
				tallies[word] = t
			} else if t.lastAt == i-1 {
				t.strides[l.number-t.last]++
				t.pairs++
			}
			t.last = l.number
			t.lastAt = i
			t.opensAClause = t.opensAClause || l.opens
		}
	}
	ranks := map[string]int{}
	for word, t := range tallies {
		if t.counts(isStepWord(word)) {
			// The word that most often goes up by one wins, and a known word wins a tie.
			ranks[word] = 2 * t.strides[1]
			if isStepWord(word) {
				ranks[word]++
			}
		}
	}
	return commonestOr("", ranks), len(ranks) > 0
}

// lastNumbers returns the last number after each word. Those in a stray row or in a claim, such
// as "Stable after step 2", number no board.
func (between textBetween) lastNumbers() map[string]namedNumber {
	numbers := map[string]namedNumber{}
	for _, line := range between {
		if line.strayRows == 0 && line.claim == nil {
			for _, l := range namedNumbersIn(line.text) {
				numbers[l.word] = l
			}
		}
	}
	return numbers
}

// counts reports whether the numbers are meant as steps. The less the word says so, the more the numbers
// must: an unknown word needs three boards, a steady stride, and a first number no greater than that stride.
func (t *numberTally) counts(isStepWord bool) bool {
	if isStepWord && t.opensAClause { // Under "Step 1:" at every board, the program has no count.
		return t.pairs == 0 || t.strides[0] < t.pairs
	}
	stride := commonestOr(0, t.strides)
	steady := stride > 0 && 2*t.strides[stride] > t.pairs
	if isStepWord { // "This is step 1" and "This is step 2" are enough. "Will save at step 5" and "... 10" are not.
		return steady && (stride == 1 || t.pairs >= 2)
	}
	// "Day 0", "Day 1", "Day 2" count. "Alive 17", "Alive 18", "Alive 19" do not start low enough.
	return steady && t.pairs >= 2 && t.first <= stride
}

func (between textBetween) numberSteps(word string) {
	for i := range between {
		line := &between[i]
		if line.strayRows > 0 || line.claim != nil {
			continue
		}
		for _, l := range namedNumbersIn(line.text) {
			if l.word == word {
				line.hasStep = true
				line.step = l.number
			}
		}
	}
}

// Claims. A list of the ways to deny something could never be complete. So a
// clause is a claim only if all of it is known: a claim's phrase, and filler.

// endingWords is what a line says about the end of the run.
type endingWords struct {
	claim     *claim
	isClosing bool // It announces the last board, as "Final state:" does.
}

// A claim says that the board has stabilized.
type claim struct {
	// A sure claim is a whole statement, and counts wherever it stands. "No
	// change" is not, and counts only after the last step.
	sure    bool
	allDied bool // It says that no cell is left.

	// These are from "Step 7 repeats step 5 (period 2)", or all 0.
	step, earlier, period int
}

var (
	repeatClaim = lazy(`step (\d+) repeats step (\d+) \(period (\d+)\)`)

	// A number is filler only as a time. "12 stable cells" is a count.
	timePhrase = lazy(`\b(?:(?:` + stepWords + `) \d+|\d+ (?:` + stepWords + `)s?)\b`)
	fillerWord = lazy(`^(?:the|an?|this|your|our|it|it's|here|here's|all|every|` +
		`board|grid|game|world|pattern|population|simulation|system|universe|colony|life|program|` +
		`configuration|state|result|cells?|tiles?|(?:` + stepWords + `)s?|` +
		`has|have|is|are|was|been|became|become|reached|detected|found|achieved|entered|occurred|` +
		`now|finally|already|completely|more|any|anymore|further|longer|` +
		`after|at|in|on|of|from|since|between|previous|last|final)$`)
	statementVerb = lazy(`\b(?:has|have|is|are|it's|became|reached|detected|found|achieved)\b`)

	stabilizedPhrase = lazy(`^(?:stabili[sz]ed|converged)$`)
	stablePhrase     = lazy(`^(?:stable|steady|equilibrium|stability|stabili[sz]ation)$`)
	unchangedPhrase  = lazy(`^(?:(?:no|nothing|not|stopped|did not|didn't|does not|doesn't|hasn't|isn't) ` +
		`chang(?:e|es|ed|ing)|unchanged|same(?: as)?|identical(?: to)?|still|static|settled)$`)
	diedPhrase = lazy(`^(?:(?:everything|everyone|everybody|living|live) )?(?:died|dead)(?: out| off)?$`)
	allWord    = lazy(`\b(?:all|every|everything|everyone|everybody|population|colony|life)\b`)
	gonePhrase = lazy(`^(?:(?:gone |went )?extinct(?:ion)?|no (?:live|living|alive) (?:left|remain|remaining))$`)
)

// A clause is some words of a line, and the sign that ends them.
type clause struct {
	words []string
	end   byte
}

// punctuationSpacer sets signs off from the words that follow them, and makes a dash a comma.
var punctuationSpacer = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"’", "'", " (", " ( ", " - ", " , ",
		// Where an Enter is not echoed, the next words touch the end of the pause.
		":", ": ", "=", "= ", ".", ". ", "?", "? ", "**", " , ",
	)
})

// clausesOf splits a line in lower case at its punctuation, and at words such as "because".
func clausesOf(line string) []clause {
	const stops = ".,;:=!?()|"
	line = punctuationSpacer().Replace(line)
	var clauses []clause
	var words []string
	finish := func(end byte) {
		if len(words) > 0 {
			clauses = append(clauses, clause{words: words, end: end})
		}
		words = nil
	}
	for _, field := range strings.Fields(line) {
		word := strings.TrimFunc(field, isNotWordy)
		if slices.Contains([]string{"because", "and", "so"}, word) {
			finish(',')
			continue
		}
		if word != "" {
			words = append(words, word)
		}
		signs := field[len(strings.TrimRightFunc(field, isNotWordy)):]
		if i := strings.IndexAny(signs, stops); i >= 0 {
			finish(signs[i])
		}
	}
	finish('.')
	return clauses
}

func (c clause) String() string { return strings.Join(c.words, " ") }

// phrase is what is left of a clause without its filler: "stable" of "the board is now stable after 3 steps".
func (c clause) phrase() string {
	words := strings.Fields(timePhrase().ReplaceAllString(c.String(), ""))
	return strings.Join(slices.DeleteFunc(words, fillerWord().MatchString), " ")
}

// claim returns what a clause claims if it is meant as it stands, or nil. Any unknown word stays in
// the phrase, so "failed to stabilize" and "has yet to reach equilibrium" match nothing.
func (c clause) claim() *claim {
	phrase := c.phrase()
	isStatement := statementVerb().MatchString(c.String())
	firstWord, _, _ := strings.Cut(phrase, " ")
	switch {
	case stabilizedPhrase().MatchString(phrase):
		return &claim{sure: true}
	case stabilizedPhrase().MatchString(firstWord) && strings.Contains(c.String(), "has "+firstWord):
		return &claim{sure: true} // Whatever follows "the board has stabilized", it is said by then.
	case stablePhrase().MatchString(phrase):
		return &claim{sure: isStatement}
	case unchangedPhrase().MatchString(phrase):
		return &claim{}
	case gonePhrase().MatchString(phrase), diedPhrase().MatchString(phrase) && allWord().MatchString(c.String()):
		return &claim{sure: isStatement, allDied: true}
	}
	return nil
}

func (c clause) isClosing() bool {
	namesTheLast := slices.Contains(c.words, "final") || slices.Contains(c.words, "last")
	return c.String() == "game over" || (namesTheLast && c.phrase() == "")
}

// isAsserted reports whether a clause is neither a question nor the label of a
// value, as in "Stable: false". The rest are the clauses after it.
func (c clause) isAsserted(rest []clause) bool {
	if c.end == '?' {
		return false
	}
	if len(rest) == 0 || (c.end != ':' && c.end != '=') {
		return true
	}
	value := rest[0]
	return slices.Contains([]string{"true", "yes", ""}, value.phrase()) || value.claim() != nil
}

// endingWordsOf reads a line in lower case. A usual line stands between the steps too, so it can announce no
// end, as "Last generation:" above every board would. And it claims only in a whole statement.
func endingWordsOf(line string, isUsual bool) endingWords {
	stems := []string{
		"stab", "converge", "stead", "equilib", "chang", "same", "identical", "still", "static", "settled",
		"died", "dead", "extinct", "no ", "repeats", "final", "last", "over",
	}
	if !containsAny(line, stems...) {
		return endingWords{} // Most lines end here, which saves much time.
	}
	if numbers := repeatClaim().FindStringSubmatch(line); numbers != nil {
		c := &claim{sure: true}
		for i, field := range []*int{&c.step, &c.earlier, &c.period} {
			*field, _ = wholeNumber(numbers[i+1])
		}
		return endingWords{claim: c}
	}
	var s endingWords
	clauses := clausesOf(line)
	for i, c := range clauses {
		if slices.Contains([]string{"if", "when", "once", "until", "unless"}, c.words[0]) {
			break // "If nothing changes, the board is stable" says nothing of this board.
		}
		if c.isAsserted(clauses[i+1:]) {
			s.claim = s.claim.with(c.claim())
			s.isClosing = s.isClosing || (c.isClosing() && !isUsual)
		}
	}
	if s.claim != nil && !s.claim.sure && isUsual {
		s.claim = nil
	}
	return s
}

// with returns what two claims say together. Either may be nil.
func (c *claim) with(other *claim) *claim {
	if c == nil || other == nil {
		return cmp.Or(c, other)
	}
	both := *c
	both.sure = c.sure || other.sure
	both.allDied = c.allDied || other.allDied
	return &both
}

// separators are what a prompt ends in.
const separators = ":?>"

// typedAtPause returns the echo in a line with a pause: "q" of "Continue? q".
func typedAtPause(line lineBetween) string {
	typed, isOurs := strings.CutPrefix(line.text, strings.TrimSpace(pausePrompt))
	if !isOurs {
		end := strings.LastIndexAny(line.text, separators)
		if end < 0 {
			return ""
		}
		typed = line.text[end+1:]
	}
	// Where the Enter is not echoed, the program's next words follow on the same line.
	if line.hasStep || line.claim != nil || strings.HasSuffix(typed, ":") {
		return ""
	}
	return strings.TrimSpace(typed)
}
