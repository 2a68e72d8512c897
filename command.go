package main

// Carrying out what the flags ask for beyond the plain dialogue: other starts, other
// ways to show a game, saving it, and handing the other jobs what they need.

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

// playDialogueFromStart asks the same questions, but takes step 0 from -start.
func (cmd *command) playDialogueFromStart(c *console) error {
	start, err := cmd.loadStart(c, cmd.marks)
	if err != nil {
		return err
	}
	g, err := start.askAndPlace(c, cmd.given)
	if err != nil {
		return err
	}
	return cmd.showAndSave(c, g, tilesStyle)
}

// loadStart reads the pattern of -start, and holds it against the other flags.
func (cmd *command) loadStart(c *console, m marks) (*chosenStart, error) {
	start, err := readStart(c, cmd.start, m, cmd.given.rule)
	if err != nil {
		return nil, fmt.Errorf("-start %w", err)
	}
	return start, start.checkGiven(cmd.given)
}

// playPattern plays a game that starts from a pattern, and asks no questions.
func (cmd *command) playPattern(c *console) error {
	// A pattern on standard input changes where the pauses read their lines.
	g, c, err := startPattern(c, cmd.names[0], cmd.given, cmd.marks)
	if err != nil {
		return err
	}
	// The flags' rule has been checked, but this one may come from the file.
	if err := cmd.allows(g.rule); err != nil {
		return err
	}
	return cmd.showAndSave(c, g, starsStyle)
}

// prepare applies -echo, and tries out -save, since the end of a long run
// is a bad time to learn that the board cannot be saved.
func (cmd *command) prepare(c *console) error {
	if cmd.echo != nil {
		c.echo = *cmd.echo
	}
	if cmd.save == "" {
		return nil
	}
	if err := checkReplaceable(cmd.save); err != nil {
		return fmt.Errorf("-save %q: %w", cmd.save, err)
	}
	return nil
}

// showAndSave shows a game, in the given look unless -style names another. With
// -save, it then saves the last board, however the run has ended.
func (cmd *command) showAndSave(c *console, g *game, look style) error {
	if cmd.style != nil {
		look = *cmd.style
	}
	showErr := cmd.show(c, g, look)
	if endedByItself := g.period > 0 || g.step == cmd.end.lastStep; endedByItself && showErr == nil {
		noteWall(c, g)
	}
	if cmd.save == "" {
		return showErr
	}
	if err := saveLastBoard(c, g, cmd.save); err != nil {
		return err // A lost board matters more than why the run ended.
	}
	return showErr
}

// show plays a game to its end: printed step by step, unless a flag says otherwise.
func (cmd *command) show(c *console, g *game, look style) error {
	// This note comes below a board, where it does not scroll away: at the first Enter, or else at the end.
	noteWidth := sync.OnceFunc(func() { noteTooWide(c, g.board(), look) })
	wait := cmd.pauseBetweenSteps(c, noteWidth)
	var err error
	switch {
	case cmd.final:
		if err = cmd.playQuietly(c, g, wait); err == nil {
			err = newPrinter(look).displayGame(c.out, g)
		}
	case cmd.summary:
		return cmd.playQuietly(c, g, wait)
	case cmd.delay != nil && canAnimate(c.stdout):
		isOnlyAView, err := playAnimated(c, g, cmd.end, look, *cmd.delay)
		if isOnlyAView && cmd.save == "" {
			c.note("note: that is only a view of the board; -save keeps it all")
		}
		return err
	default:
		err = playPrinted(c, g, cmd.end, look, wait)
	}
	if err == nil {
		noteWidth()
	}
	return err
}

func (cmd *command) pauseBetweenSteps(c *console, beforeEnter func()) pause {
	switch {
	case cmd.delay != nil:
		return waitFor(c, *cmd.delay)
	case cmd.auto || cmd.isQuiet():
		return waitFor(c, 0)
	}
	wait := waitForEnter(c)
	return func() (bool, error) {
		beforeEnter()
		return wait()
	}
}

// waitFor is the pause of a run that does not wait for Enter.
func waitFor(c *console, delay time.Duration) pause {
	return func() (bool, error) {
		err := c.sleep(delay)
		return err == nil, err
	}
}

// playQuietly prints nothing but a line about the last step.
func (cmd *command) playQuietly(c *console, g *game, wait pause) error {
	report, stopProgress := c.showCount("step")
	err := playUnseen(c.ctx, g, cmd.end, report, wait, cmd.delay == nil)
	stopProgress()
	if err != nil {
		return err
	}
	return c.print(summary(g) + "\n")
}

// playUnseen is play for steps that nobody sees. Unless there is a wait between them, they may be skipped.
func playUnseen(ctx context.Context, g *game, end ending, report func(step int64), wait pause, maySkip bool) error {
	reportStep := func() error {
		report(g.step)
		return nil
	}
	const fewestLegs = 8 // Skipping takes one leg more, which a shorter run does not repay.
	isLongOnThePlane := g.rule.edges == noEdges && end.lastStep >= fewestLegs*legSteps
	if maySkip && isLongOnThePlane && end.longestPeriod > 0 {
		// The first leg is played as ever, so that an early repeat wastes nothing.
		firstLeg := ending{lastStep: legSteps, longestPeriod: end.longestPeriod}
		if err := play(ctx, g, firstLeg, reportStep, wait); err != nil || g.period > 0 {
			return err
		}
		if skipped, err := g.skipTo(ctx, end.lastStep, report); skipped {
			return err
		}
	}
	err := play(ctx, g, end, reportStep, wait)
	if err == nil && g.step == end.lastStep {
		// The loop stops before it looks at this step, but the summary says if it is a repeat.
		g.hasStabilized(ctx, end.longestPeriod)
	}
	return err
}

// saveLastBoard does not heed Ctrl-C, which may be just what has ended the run.
func saveLastBoard(c *console, g *game, name string) error {
	c.out.Flush() // If this fails, so will the flush at the end of run.
	stopProgress := c.showProgress(time.Now(), func() string { return "saving " + name + "..." })
	defer stopProgress()
	if err := savePattern(name, g); err != nil {
		return fmt.Errorf("saving %q: %v", name, err)
	}
	return nil
}

// judge does -grade, -check or -replay, and returns the worst of the outcomes.
func (cmd *command) judge(c *console) (outcome, error) {
	// A script may be a pipe that never ends, so this gives up at Ctrl-C.
	var scripts []namedScript
	err := c.await(func() (err error) {
		scripts, err = readScripts(expand(cmd.answers))
		return err
	})
	if err != nil {
		return notJudged, err
	}
	told := instructions{hints: hints{given: cmd.given, marks: cmd.marks}}
	if told.start, err = cmd.startToJudgeBy(c); err != nil {
		return notJudged, err
	}
	steps := int(min(cmd.end.lastStep, huge-1)) // An int may have only 32 bits.
	if cmd.mode == gradeMode {
		cmd.grading.programs = expand(cmd.names)
		return grade(c, cmd.grading, testPlan{own: scripts, steps: steps, told: told, timeout: cmd.timeout})
	}

	if len(scripts) > 1 {
		title := cmd.mode.syntax().title
		return notJudged, fmt.Errorf("%s takes one script from -answers, the one that was piped in", title)
	}
	if len(scripts) == 1 {
		told.script = scriptLines([]byte(scripts[0].text))
	}
	if cmd.mode == checkMode {
		return checkTranscripts(c, expand(cmd.names), told, steps)
	}
	return judgedRight, replay(c, cmd.names[0], told, cmd.echo == nil || *cmd.echo)
}

// startToJudgeBy returns nil without -start. Here -marks is about the
// transcripts, so the start is read with them only if it is refused without them.
func (cmd *command) startToJudgeBy(c *console) (*chosenStart, error) {
	if cmd.start == "" {
		return nil, nil
	}
	start, err := cmd.loadStart(c, marks{})
	if err != nil && cmd.marks != (marks{}) {
		if inMarks, err := cmd.loadStart(c, cmd.marks); err == nil {
			return inMarks, nil
		}
	}
	return start, err
}

// expand replaces each name that has a * or a ? with the files that match it.
// A Unix shell has done that already, but those of Windows leave it to the program.
func expand(names []string) []string {
	var all []string
	for _, name := range names {
		all = append(all, filesMatching(name)...)
	}
	return all
}

// filesMatching returns name itself if it has no wildcard, is the very name of
// a file, or matches nothing.
func filesMatching(name string) []string {
	_, err := os.Lstat(name)
	if err == nil || !strings.ContainsAny(name, "*?") {
		return []string{name}
	}
	// To Glob, [ opens a set of characters, but in "lab [late]/*.txt" it is just a bracket.
	pattern := strings.ReplaceAll(name, "[", "[[]")
	if runtime.GOOS == "windows" {
		pattern = inEitherCase(pattern)
	}
	matches, _ := filepath.Glob(pattern)
	matches = slices.DeleteFunc(matches, func(match string) bool { return revealsHidden(name, match) })
	if len(matches) == 0 {
		return []string{name}
	}
	return matches
}

// revealsHidden reports whether a wildcard has matched the dot at the start of a name, which in a
// shell it does not: class/* leaves out class/.git. It compares the two paths' names from the last.
func revealsHidden(pattern, match string) bool {
	for strings.ContainsAny(pattern, "*?") {
		if isHidden(match) && !isHidden(pattern) {
			return true
		}
		if filepath.Dir(pattern) == pattern {
			break // The ? was that of a Windows path such as \\?\C:\.
		}
		pattern = filepath.Dir(pattern)
		match = filepath.Dir(match)
	}
	return false
}

// inEitherCase makes a pattern for Glob ignore letter case, as Windows does: *.py becomes *.[pP][yY].
// What comes before the first name with a wildcard is left for the system to look up.
func inEitherCase(pattern string) string {
	folder, _ := filepath.Split(pattern[:strings.IndexAny(pattern, "*?")])
	result := folder
	for _, r := range pattern[len(folder):] {
		lower, upper := unicode.ToLower(r), unicode.ToUpper(r)
		if lower == upper {
			result += string(r)
		} else {
			result += fmt.Sprintf("[%c%c]", lower, upper)
		}
	}
	return result
}
