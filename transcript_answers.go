package main

// Finding the five answers in a transcript, whatever the wording of its prompts.

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// separators are what a prompt ends in.
const separators = ":?"

// maxTries bounds the prompts of a transcript and the lines of a script that are read.
const maxTries = 20 * maxRefusals

// An exchange is one question, with every try at it.
type exchange struct {
	prompt   string
	topic    question // what its words suggest, or questionCount
	answers  []string // the last one was accepted
	refusals int
	line     int
	end      int // the offset after its last text

	refusing bool // an error has been shown, but no "re-enter" yet
	waiting  bool // it has prompted, and no answer has followed on that line
}

func (e *exchange) answer() string {
	if len(e.answers) == 0 {
		return ""
	}
	return e.answers[len(e.answers)-1]
}

// readScript returns the first lines of the file named by -answers.
func readScript(name string) ([]string, error) {
	script, err := readFile(name, maxTranscriptBytes, func(r io.Reader) ([]string, error) {
		script, in := []string{}, cleanText(r)
		for len(script) < maxTries {
			line, err := readLine(in)
			if err == io.EOF {
				break
			} else if err != nil {
				return nil, err
			}
			script = append(script, line)
		}
		return script, nil
	})
	if err != nil {
		return nil, fmt.Errorf("-answers %s: %w", name, err)
	}
	return script, nil
}

// readAnswers fills in the settings, and returns the offset where the questions end.
func (t *transcript) readAnswers(head passage, script []string, o options) (end int, err error) {
	asked, echoed, err := findQuestions(head)
	if err != nil {
		return 0, err
	}
	noQuestions := asked == [questionCount]*exchange{}
	t.echoed = echoed || noQuestions && script == nil
	tries := asked
	if !echoed && script != nil {
		if tries, err = answerFrom(script, asked, o); err != nil {
			return 0, err
		}
	}
	if s, b := tries[askSurvive], tries[askBirth]; s != nil && b != nil && s.topic == askBirth && b.topic == askSurvive {
		tries[askSurvive], tries[askBirth] = b, s
	}
	for q := range questionCount {
		e := tries[q]
		if asked[q] != nil {
			t.asked[q], end = e, max(end, e.end)
		}
		switch known := e != nil && (echoed || script != nil); {
		case o.answersFor(q):
		case known:
			if err := t.accept(q, e.answer()); err != nil {
				return 0, e.blame(echoed, err)
			}
			t.knowsTiles = q == askTiles
		case q != askSize && q != askTiles: // the boards show those two
			if noQuestions {
				return 0, errors.New("it shows no questions; pass -rule, or -answers with the script that was piped in")
			}
			return 0, errors.New("it does not show its answers; pass -answers with the script that was piped in, or -size, -rule and -tiles")
		}
	}
	t.settings, t.knowsTiles = o.over(t.settings), t.knowsTiles || o.given["tiles"]
	return end, nil
}

func (e *exchange) blame(echoed bool, err error) error {
	if echoed {
		return atLine(e.line, fmt.Errorf("cannot use the answer %q: %w", shorten(e.answer()), err))
	}
	return fmt.Errorf("cannot use the answer %q from -answers: %w", shorten(e.answer()), err)
}

// accept takes an answer that another program accepted, under its own limits.
func (t *transcript) accept(q question, answer string) error {
	refusal := t.set(q, answer)
	_, notNumber := wholeNumber(answer)
	switch {
	case isList(q) && len(listItems(answer)) == 0,
		q == askDistance && 1 <= t.rule.distance && t.rule.distance <= maxDistance,
		q == askTiles && notNumber == nil:
		return nil
	}
	return refusal
}

// answerFrom deals out the lines of a script: to each question one, and one more
// for each refusal that the transcript shows.
func answerFrom(script []string, asked [questionCount]*exchange, o options) ([questionCount]*exchange, error) {
	for q := range questionCount {
		if asked[q] == nil && o.answersFor(q) {
			continue
		} else if asked[q] == nil {
			asked[q] = &exchange{topic: q}
		}
		e := asked[q]
		if len(script) <= e.refusals {
			return asked, fmt.Errorf("the script from -answers ends before an answer to %q", strings.TrimSuffix(q.prompt(), ": "))
		}
		e.answers, script = script[:e.refusals+1], script[e.refusals+1:]
	}
	return asked, nil
}

// findQuestions reads the text above the boards twice: as a prompt and its echo
// on each line, and as bare prompts, which may all share one line.
func findQuestions(head passage) (asked [questionCount]*exchange, echoed bool, err error) {
	withEcho, err := readExchanges(head, func(line string) []string { return []string{line} })
	if err != nil {
		return asked, false, err
	}
	withEcho = slices.DeleteFunc(withEcho, func(e *exchange) bool {
		return !isAnswer(e.answer()) && !isList(e.topic) && (e.answer() == "" || e.topic == questionCount)
	})
	asked, hits := align(withEcho)
	if !slices.Contains(asked[:], nil) {
		return asked, true, nil
	}
	bare, err := readExchanges(head, splitPrompts)
	askedBare, bareHits := align(bare)
	if hits >= bareHits && slices.ContainsFunc(asked[:], func(e *exchange) bool { return e != nil && isAnswer(e.answer()) }) {
		return asked, true, err
	}
	for _, e := range bare {
		e.answers = nil // a blank for each prompt, and not what was typed
	}
	return askedBare, false, err
}

func isAnswer(text string) bool {
	_, notList := parseCounts(text)
	_, notNumber := wholeNumber(text)
	return notList == nil || notNumber == nil || new(settings).setSize(text) == nil
}

// splitPrompts cuts a line after each prompt in it.
func splitPrompts(line string) (pieces []string) {
	start, depth := 0, 0
	for i := 0; i < len(line) && len(pieces) <= maxTries; i++ {
		switch {
		case line[i] == '(' || line[i] == '[':
			depth++
		case line[i] == ')' || line[i] == ']':
			depth = max(0, depth-1)
		case depth == 0 && strings.IndexByte(separators, line[i]) >= 0 && !isErrorLabel(line[:i+1]):
			pieces, start = append(pieces, line[start:i+1]), i+1
		}
	}
	return append(pieces, line[start:])
}

// isErrorLabel is true if what follows text is a reason, and not an answer.
func isErrorLabel(text string) bool {
	return strings.EqualFold(text[max(0, len(text)-len("error:")):], "error:")
}

// cutPrompt parts a prompt from its answer. After one of our own prompts, the
// answer can hold any text at all.
func cutPrompt(text string) (prompt, answer string) {
	prompt, answer = cutAtLast(text, separators)
	for q := range questionCount {
		if own := strings.TrimSpace(q.prompt()); strings.HasPrefix(text, own) {
			prompt, answer = own, text[len(own):]
		}
	}
	if i := strings.Index(text, reenterPrompt); i >= 0 && strings.HasPrefix(text, "Error: ") {
		prompt, answer = text[:i+len(reenterPrompt)], text[i+len(reenterPrompt):]
	}
	return strings.TrimSpace(prompt), strings.TrimSpace(answer)
}

// readExchanges lists everything above the boards that might be a question.
func readExchanges(head passage, split func(line string) []string) (all []*exchange, err error) {
	pieces := 0
	head.eachLine(func(line string, number, offset int) bool {
		for _, piece := range split(line) {
			offset += len(piece)
			if piece = strings.TrimSpace(piece); piece == "" {
				continue
			}
			if pieces++; len(all) == 0 || !all[len(all)-1].continueWith(piece, offset) {
				if e := newExchange(piece); e != nil {
					e.line, e.end = number, offset
					all = append(all, e)
				}
			}
		}
		if pieces > 5*maxTries {
			err = atLine(number, errors.New("too much text before the first board to find the questions in"))
		}
		return err == nil
	})
	return all, err
}

// newExchange returns nil if text is no question.
func newExchange(text string) *exchange {
	prompt, answer := cutPrompt(text)
	asks := prompt != ""
	if !asks {
		prompt, answer = text, ""
	}
	topic := topicOf(prompt)
	if _, heading := findHeading(prompt); topic == questionCount && (!asks || heading || isPause(prompt)) {
		return nil
	}
	return &exchange{prompt: prompt, topic: topic, answers: []string{answer}, waiting: answer == ""}
}

// continueWith adds text to e if it is a refusal, a second prompt or a late answer.
func (e *exchange) continueWith(text string, end int) bool {
	prompt, answer := cutPrompt(text)
	asks := prompt != "" && !isErrorLabel(prompt)
	if !asks {
		prompt = text
	}
	words := strings.ToLower(prompt)
	errorCount, again := strings.Count(words, "error"), containsAny(words, "re-enter", "reenter", "re enter", "try again")
	switch {
	case errorCount > 0:
		e.refusals += errorCount
	case again || strings.Contains(words, "invalid") || prompt == e.prompt && (e.refusing || e.topic != questionCount):
		if again = again || prompt == e.prompt; !e.refusing {
			e.refusals++
		}
	case !asks && (e.waiting || e.refusing) && isAnswer(text):
		if e.waiting {
			e.answers = e.answers[:len(e.answers)-1]
		}
		e.answers, e.waiting, e.refusing, e.end = append(e.answers, text), false, false, end
		return true
	case !e.refusing || e.waiting:
		return false
	case !asks: // more about the error
		return true
	case topicOf(prompt) == e.topic || topicOf(prompt) == questionCount:
		again = true
	default:
		return false
	}
	e.refusing, e.waiting, e.end = !again, false, end
	if asks {
		e.answers, e.waiting = append(e.answers, answer), answer == ""
		e.refusing = e.refusing && e.waiting
	}
	return true
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// topicOf guesses a question from its words, trying the most telling first.
func topicOf(prompt string) question {
	switch words := strings.ToLower(prompt); {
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
	return questionCount
}

// align picks the five questions out of the candidates, and counts those whose
// words agree with their place. Among equals it takes the last five, because
// titles stand above the questions. With fewer than five it trusts only words.
func align(candidates []*exchange) (best [questionCount]*exchange, bestHits int) {
	const lookAhead = 3 // past lines that confirm an answer
	for start := range candidates {
		var picked [questionCount]*exchange
		rest, hits := candidates[start:], 0
		for q := askSize; q < questionCount && len(rest) > 0; q++ {
			// Either list may come first.
			i := slices.IndexFunc(rest[:min(len(rest), lookAhead)], func(e *exchange) bool {
				return e.topic == q || isList(q) && isList(e.topic)
			})
			if i == 0 || i > 0 && q != askSize {
				rest, hits = rest[i:], hits+1
			}
			picked[q], rest = rest[0], rest[1:]
		}
		if picked[askTiles] != nil && hits >= bestHits {
			best, bestHits = picked, hits
		}
	}
	var named [questionCount]*exchange
	hits, next := 0, askSize
	for _, e := range candidates {
		if next <= e.topic && e.topic < questionCount {
			named[e.topic], next, hits = e, e.topic+1, hits+1
		}
	}
	if best[askTiles] == nil || hits > bestHits+1 {
		return named, hits
	}
	return best, bestHits
}
