package main

// The scripts that are typed at a program: the seven that are built in, or the grader's own.

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// A program must show defaultSteps, or stabilize. Some bugs are rare, so the steps
	// that follow soon after are judged too, up to mostSteps.
	defaultSteps = 5
	mostSteps    = 50

	// So many Enters follow the answers of a script. On a pipe, a C program shows
	// nothing until its buffer is full, and that may take many steps.
	scriptEnters = 200

	// A program is stopped once it has printed this much. The grader's own tests may
	// ask for a far larger board, or far more steps, than the built-in ones do.
	maxOutput    = 256 << 10
	maxOwnOutput = 16 << 20
)

// A script is what is typed at one run, and how far that run is followed.
type script struct {
	name    string
	input   []byte
	lines   int      // how many lines the input has
	answers []answer // its lines up to the last answer; nil unless it is for a program of the course's
	isOwn   bool     // It is the grader's own.

	// told is what the flags say of the run. For a script of the grader's own it also has the
	// script's lines, so that the reader can work out which of them the program has refused.
	told  instructions
	asked settings // what life itself makes of the answers

	leastSteps     int  // The run must show so many steps, or stabilize.
	stepsBeforeEnd int  // It must not end by itself before so many, while its board is changing.
	mostSteps      int  // No later step is judged.
	hasExactSteps  bool // All three come from -steps, and are due even if the Enters run out.
	maxOutput      int

	testsWaiting bool // The run is to show whether the program waits for Enter.
	settlesSoon  bool // By these answers the board is still within a few steps.
}

// testsStopping reports whether the run is to show what the program does at a still board.
func (s script) testsStopping() bool { return s.settlesSoon || (s.isOwn && s.answers != nil) }

// An answer is a line of a script, with the question at which life would read it.
type answer struct {
	question question
	text     string
	isBad    bool
}

// String is such as "distance 12" or "200 tiles".
func (a answer) String() string {
	text := shorten(a.text)
	if !isAnswer(text) {
		text = fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf([...]string{"size %s", "survive %s", "birth %s", "distance %s", "%s tiles"}[a.question], text)
}

// describeAnswers tells a student what was typed.
func (s script) describeAnswers() string {
	var typed []string
	for _, a := range s.answers {
		typed = append(typed, a.String())
		if a.isBad {
			typed[len(typed)-1] += " (to be refused)"
		}
	}
	return fmt.Sprintf("The answers were: %s.", quotable(strings.Join(typed, "; ")))
}

func badAmong(answers []answer) []answer {
	return keep(answers, func(a answer) bool { return a.isBad })
}

// A testPlan is what the flags say about the tests.
type testPlan struct {
	own   []namedScript // If the grader has given any, they are the only tests.
	steps int           // A program must show exactly so many steps, unless this is noLastStep.
	told  instructions  // The flags say this about every run.

	timeout time.Duration // for each run
}

// ownScripts returns the grader's own scripts, or none if the built-in ones are to be used.
func (plan testPlan) ownScripts() ([]script, error) {
	switch {
	case len(plan.own) > 0:
		var scripts []script
		for _, s := range plan.own {
			scripts = append(scripts, plan.ownScript(s))
		}
		return scripts, nil
	case plan.told.given.knows(ruleTopic):
		s := plan.ownScript(namedScript{name: "enters", text: string(plan.enters())})
		s.stepsBeforeEnd = s.leastSteps // Many a textbook program plays a set number of steps.
		return []script{s}, nil
	case plan.told.given.knows(sizeTopic):
		return nil, errors.New("-size needs -answers or -rule with -grade, since each built-in test has its own size")
	case plan.told.start != nil:
		return nil, errors.New("-start needs -answers or -rule with -grade, since each built-in test has its own tiles")
	}
	return nil, nil
}

func (plan testPlan) ownScript(own namedScript) script {
	s := plan.scriptOf(own)
	s.isOwn = true
	s.told.script = scriptLines([]byte(own.text))
	s.maxOutput = maxOwnOutput
	if plan.told.given.knows(ruleTopic) {
		s.answers = nil // The program need not be one of the course's at all.
	}
	s.testsWaiting = s.answers != nil
	return s
}

//go:embed examples/grading/*.txt
var builtinScripts embed.FS

// builtinScript returns one of the seven. examples/grading.md says why each has the answers that it has.
func (plan testPlan) builtinScript(name string) script {
	text, _ := builtinScripts.ReadFile("examples/grading/" + name + ".txt") // It is embedded, so it is there.

	// A size and a start are meant for the grader's own scripts, beside which these may be run too.
	plan.told.given.known &^= sizeTopic
	plan.told.start = nil

	settlesSoon := name == "stable" || name == "stable-full"
	if settlesSoon {
		plan.steps = noLastStep // The program must be seen to stop, whatever -steps says.
	}
	s := plan.scriptOf(namedScript{name: name, text: string(text)})
	s.settlesSoon = settlesSoon
	s.testsWaiting = name == "counts"
	return s
}

// scriptOf types a text as it is, unless it ends with the last answer and so would show no step.
func (plan testPlan) scriptOf(named namedScript) script {
	s := script{name: named.name, input: []byte(named.text), told: plan.told, maxOutput: maxOutput}
	lines := scriptLines(s.input)
	if accepted, isComplete := answeredAsWeWould(lines, settings{}); isComplete {
		s.asked = accepted.settings
		s.answers = answersIn(accepted)
		if len(s.answers) == len(lines) {
			s.input = append([]byte(strings.TrimRightFunc(named.text, unicode.IsSpace)+"\n"), plan.enters()...)
		}
	}
	if len(s.input) > 0 {
		s.lines = 1 + bytes.Count(s.input[:len(s.input)-1], []byte("\n"))
	}

	if plan.steps == noLastStep {
		enters := s.lines - len(s.answers)
		s.leastSteps = min(defaultSteps, enters)
		s.stepsBeforeEnd = min(mostSteps, enters)
		s.mostSteps = mostSteps
		return s
	}
	s.hasExactSteps = true
	s.leastSteps = plan.steps
	s.stepsBeforeEnd = plan.steps
	s.mostSteps = max(1, plan.steps)
	s.maxOutput = maxOwnOutput
	return s
}

func answersIn(set answerSet) []answer {
	var answers []answer
	for q, tries := range set.tries {
		for i, text := range tries {
			answers = append(answers, answer{question: question(q), text: text, isBad: i < len(tries)-1})
		}
	}
	return answers
}

func (plan testPlan) enters() []byte {
	// No program can show more steps than it may print bytes.
	extraSteps := min(max(0, plan.steps-defaultSteps), maxOwnOutput)
	return bytes.Repeat([]byte("\n"), scriptEnters+extraSteps)
}

// A namedScript is the text of a script, before anything is known of it.
type namedScript struct{ name, text string }

// readScripts reads the grader's own scripts from some files and folders.
func readScripts(paths []string) ([]namedScript, error) {
	var scripts []namedScript
	for _, path := range paths {
		found, err := scriptsAt(path)
		if err != nil {
			return nil, fmt.Errorf("-answers %s: %w", path, err)
		}
		if len(paths) == 1 && !isFolder(path) {
			found[0].name = "answers"
		}
		for _, s := range found {
			// Two tests that differ only so could not be told apart in a report.
			isTaken := func(other namedScript) bool { return strings.EqualFold(safeName(other.name), safeName(s.name)) }
			if slices.ContainsFunc(scripts, isTaken) {
				return nil, fmt.Errorf("-answers %s: another test is named %q too", path, s.name)
			}
			scripts = append(scripts, s)
		}
	}
	return scripts, nil
}

// scriptsAt reads a file, or the scripts of a folder in the order of their names.
func scriptsAt(path string) ([]namedScript, error) {
	if !isFolder(path) {
		text, err := readTextFile(path, maxTranscriptBytes)
		return []namedScript{{name: stemOf(path), text: text}}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	var scripts []namedScript
	for _, entry := range entries {
		name := entry.Name()
		isOfATool := isHidden(name) || isLitter(name)
		if entry.IsDir() || isOfATool || !mayNameAScript(name) {
			continue
		}
		text, err := readTextFile(filepath.Join(path, name), maxTranscriptBytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		// A golden may have any name, but no script has a line such as "Step 0:".
		if _, isGolden := firstHeading(text); !isGolden {
			scripts = append(scripts, namedScript{name: stemOf(name), text: text})
		}
	}
	if len(scripts) == 0 {
		return nil, errors.New("the folder has no scripts")
	}
	return scripts, nil
}

// mayNameAScript is false of the goldens and the pages that are kept beside scripts.
func mayNameAScript(name string) bool {
	isGolden := hasEnding(name, ".golden", ".expected", ".out", ".err")
	isPage := hasEnding(name, ".md", ".html", ".pdf") || strings.EqualFold(stemOf(name), "README")
	return !isGolden && !isPage
}

// safeName makes of any text a name that every system takes for a plain file.
func safeName(text string) string {
	const longest = 50 // A name has 255 bytes, and a character up to four.
	name := []rune(strings.Map(func(r rune) rune {
		if isWordy(r) || r == '-' {
			return r
		}
		return '_'
	}, text))
	return cmp.Or(strings.Trim(string(name[max(0, len(name)-longest):]), "_-"), "unnamed")
}
