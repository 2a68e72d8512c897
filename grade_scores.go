package main

// What comes of grading one program: its scorecard, as text, as a row of the gradebook, and as a report.

import (
	"cmp"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A scorecard is how one program did in all the tests.
type scorecard struct {
	program  string
	choice   string // which of several programs was started, or ""
	results  []finding
	noScore  *verdict // If the program is not judged as a whole, this says why, and every result repeats it.
	untested []string // Under a full score, these are the things that no run could have shown.

	reportErr error // why its report could not be kept
}

// newScorecard asks each test for its verdict, unless an error has cut the evidence short or that has no step.
func newScorecard(program string, tests []test, e evidence, err error) scorecard {
	card := scorecard{program: program, noScore: whyNoScore(e, err)}
	for i, t := range tests {
		var result finding
		switch {
		case card.noScore == nil:
			result = t.ask(e)
		case e.own != nil:
			result = finding{verdict: *card.noScore, run: e.own[i]}
		default:
			result = finding{verdict: *card.noScore, run: cmp.Or(e.conway, &gradedRun{})}
		}
		result.test = t.name
		card.results = append(card.results, result)
	}
	if card.worst() == judgedRight {
		card.untested = e.untested()
	}
	return card
}

func (card scorecard) failures() []finding {
	return keep(card.results, func(result finding) bool { return result.outcome != judgedRight })
}

func (card scorecard) passed() int { return len(card.results) - len(card.failures()) }

func (card scorecard) worst() outcome {
	worst := judgedRight
	for _, result := range card.results {
		worst = max(worst, result.outcome)
	}
	return worst
}

// print prints a scorecard. What was not judged needs the grader's attention, so it is noted on standard error too.
func (card scorecard) print(c *console, asCSV bool) {
	if asCSV {
		card.printGradebookRow(c)
		if card.choice != "" {
			c.note("%s: %s", card.program, card.choice)
		}
	} else {
		// One bug may fail several tests, so only the first failure is explained.
		failures := card.failures()
		for i := 1; i < len(failures); i++ {
			failures[i].detail = nil
		}
		c.print(card.text(failures))
	}
	if why := card.whyNotFinal(); why != "" {
		c.note("%s: %s", card.program, why)
	}
}

// whyNotFinal returns the first verdict of "not judged" in one line, or "" if there is none.
func (card scorecard) whyNotFinal() string {
	if card.noScore != nil {
		return card.noScore.line
	}
	for _, result := range card.results {
		if result.outcome == notJudged {
			return result.test + ": " + result.line
		}
	}
	return ""
}

// text is the score with some of the results below it, or else the reason why there is no score.
func (card scorecard) text(results []finding) string {
	v := verdict{line: fmt.Sprintf("%d of %d", card.passed(), len(card.results))}
	if card.noScore != nil {
		v = *card.noScore
		results = nil
	}
	if card.choice != "" {
		v.detail = append([]string{card.choice}, v.detail...)
	}
	text := v.text("", card.program)
	for _, result := range results {
		text += result.text("  ", result.test)
	}
	if len(card.untested) > 0 {
		text += "  not tested: " + strings.Join(card.untested, "; ") + "\n"
	}
	return text
}

// No score without a step. Whether a program fails to build or to play through its author's fault or ours
// cannot be told: we may have another compiler, lack a library, confine it, or type answers in a form that it
// does not expect. So we do not guess. We say what happened, and what the grader can try.

const whatToTry = "If it works for its author: -with starts it in another way, -share gives it a file " +
	"that it needs, and -trust runs it unconfined."

// whyNoScore returns nil if the program has shown a step, and no error has cut the evidence short.
func whyNoScore(e evidence, err error) *verdict {
	var v verdict
	switch {
	case err != nil:
		v = unjudged(err)
		var messages errCompile // It stays empty for any other error, and then nothing is quoted.
		errors.As(err, &messages)
		v.quote("The compiler said:", linesOf([]byte(messages)))
	case !e.hasAStep():
		v = whyItShowsNoStep(e.runs()[0])
	default:
		return nil
	}
	if e.alsoTried != "" {
		v.say("%s", e.alsoTried)
	}
	v.say(whatToTry)
	return &v
}

// cursorMove matches how a library such as curses goes to a row and a column.
var cursorMove = lazy(`\x1b\[(?:[2-9]|\d\d+)(?:;\d+H|d)`)

func whyItShowsNoStep(r *gradedRun) verdict {
	// A program that plays to the end of its input may well crash there, and that explains nothing.
	failedEarly := r.hasFailed() && r.hasLinesLeft()
	v := unjudged(errors.New("shows no step: " + r.describeEnd()))
	switch {
	case r.playsOnStderr:
		v = unjudged(errors.New("it prints its boards on standard error, and not on standard output"))
	case !failedEarly && cursorMove().Match(r.stdout):
		v = unjudged(errors.New("it draws by moving the cursor, and no boards can be read from that"))
	case !failedEarly && r.doubt != nil:
		v = unjudged(r.doubt)
	}
	v.quote("On standard error it began:", linesOf(r.stderr))
	v.quote("On standard output it began:", linesOf(r.stdout))
	if r.answers != nil {
		v.say("%s", r.describeAnswers())
	}
	v.say("It read %d of the script's %d lines. If it expects others, use -answers.", r.linesRead(), r.lines)
	return v
}

// quote adds the first of some lines to the detail, under a heading, unless they are all blank.
func (v *verdict) quote(heading string, lines []string) {
	const mostLines = 6
	lines = keep(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if len(lines) > 0 {
		v.say("%s", heading)
	}
	for _, line := range lines[:min(len(lines), mostLines)] {
		v.say("| %s", quotable(strings.TrimRightFunc(line, isBlank)))
	}
}

// The gradebook.

func printGradebookHeading(c *console, tests []test) {
	heading := []string{"program", "passed", "tests"}
	for _, t := range tests {
		heading = append(heading, forSpreadsheet(t.name))
	}
	printCSV(c, heading)
}

func (card scorecard) printGradebookRow(c *console) {
	passed := strconv.Itoa(card.passed())
	if card.worst() == notJudged {
		passed = "" // Nobody should import it as a score.
	}
	row := []string{forSpreadsheet(card.program), passed, strconv.Itoa(len(card.results))}
	for _, result := range card.results {
		row = append(row, result.outcome.String())
	}
	printCSV(c, row)
}

// printCSV checks for no error, since c.out keeps any until it is flushed.
func printCSV(c *console, record []string) {
	w := csv.NewWriter(c.out)
	w.Write(record)
	w.Flush()
}

// forSpreadsheet keeps a spreadsheet from taking a name for a formula.
func forSpreadsheet(name string) string {
	const formulaSigns = "=+-@"
	name = harmless(strings.ReplaceAll(name, "\t", "\uFFFD"))
	if strings.IndexAny(strings.TrimSpace(name), formulaSigns) == 0 {
		return "'" + name
	}
	return name
}

// Reports.

const newFolderPermissions = 0o777 // The user's umask takes some of these away.

// keepReport keeps the evidence on one program in a folder of dir, for a student who appeals.
func keepReport(dir string, card scorecard) error {
	// The hash keeps a/life.py apart from a_life.py, and from A/life.py on any disk.
	hash := sha256.Sum256([]byte(filepath.Clean(card.program)))
	folder := filepath.Join(dir, fmt.Sprintf("%s-%x", safeName(card.program), hash[:4]))
	if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
		os.Remove(folder) // A link would lead out of dir.
	}

	results, _ := json.MarshalIndent(card.forGradescope(), "", "  ") // Texts and numbers cannot fail.
	files := []file{
		{name: "feedback.txt", content: []byte(card.text(card.results))},
		{name: "results.json", content: append(results, '\n')},
	}
	for _, result := range card.results {
		name := safeName(result.test)
		files = append(files,
			file{name: name + ".in", content: result.run.input},
			file{name: name + ".out", content: result.run.stdout},
			file{name: name + ".err", content: result.run.stderr},
		)
	}
	if err := writeAnew(folder, files); err != nil {
		return fmt.Errorf("-report %s: %w", folder, withoutPath(err))
	}
	return nil
}

// writeAnew removes each old file first, since a link in its place would lead out of the folder.
func writeAnew(folder string, files []file) error {
	if err := os.MkdirAll(folder, newFolderPermissions); err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(folder, f.name)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.WriteFile(path, f.content, newFilePermissions); err != nil {
			return err
		}
	}
	return nil
}

// gradescopeResults is results.json, as Gradescope reads it.
type gradescopeResults struct {
	Score  int              `json:"score"`
	Output string           `json:"output,omitempty"`
	Tests  []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name     string `json:"name"`
	Score    int    `json:"score"`
	MaxScore int    `json:"max_score"`
	Status   string `json:"status"`
	Output   string `json:"output"`
}

func (card scorecard) forGradescope() gradescopeResults {
	results := gradescopeResults{Score: card.passed(), Output: harmless(card.choice)}
	if why := card.whyNotFinal(); why != "" {
		const notFinal = "This score is not final, and the grader must look at it.\n"
		results.Output = strings.TrimSpace(notFinal + harmless(why) + "\n" + results.Output)
	}
	for _, result := range card.results {
		t := gradescopeTest{
			Name:     harmless(result.test),
			MaxScore: 1,
			Status:   "failed",
			Output:   result.text("", result.test),
		}
		if result.outcome == judgedRight {
			t.Score = 1
			t.Status = "passed"
		}
		results.Tests = append(results.Tests, t)
	}
	return results
}
