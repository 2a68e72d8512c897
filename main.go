// Life is Conway's Game of Life as a question-and-answer program.
//
// It asks for a board size, a rule and a number of live tiles, then shows one
// step for each Enter until the board repeats:
//
//	Enter the size of the board: 2
//	Enter the number of live neighbors for a live cell to stay alive: 2 3
//	Enter the number of live neighbors for a dead cell to become alive: 3
//	Distance for the neighbor rule: 1
//	Number of live tiles to begin with: 4
//	Step 0:
//	A A
//	A A
//	Press enter to continue:
//
// It can also start from a pattern file, grade other programs that play the
// same game, and search for still lifes and oscillators: see life -h.
//
// The course program is life.go and prompts.go, best read in that order. This
// file turns the command line into small typed values, and picks the job.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const version = "1.1.0"

const usage = `Conway's Game of Life. Run life with no arguments, answer five questions, and
press Enter for each step until the board stabilizes; q quits. The answers
10, 2 3, 3, 1 and 30 play Conway's own rule on a 10 by 10 board.

  life [flags]            ask the five questions, then show one step per Enter
  life [flags] PATTERN    start from a file, a built-in name, or - to type one in
  life -grade PROGRAM...  run other programs on five test scripts, and judge them
  life -check FILE...     judge transcripts, from any program
  life -replay FILE       print the run that a transcript should have been
  life -find N            search N random boards for still lifes and oscillators
  life -list              name the built-in patterns
  life -version           print the version

The world:
  -size N or WxH    the board, up to 16384 on a side
  -rule RULE        such as B3/S23, HighLife, B36/S23:T40 or Immigration
  -neighbors SHAPE  square (the default), cross, diamond or hex
  -edges EDGES      dead (the default), wrap, klein, or none for an endless plane
  -wrap             short for -edges wrap
  -tiles N          live cells to begin with (not with a PATTERN)
  -marks XO         the live mark and the dead one, where a grid leaves doubt

A run:
  -seed N           the same random start every time (dialogue and -find)
  -steps N          end at step N; with -find, give up on a board there
  -until WHEN       stop at any repeat (the default), when still, or never
  -auto             do not wait for Enter
  -delay TIME       wait this long instead, such as 100ms; animates a terminal,
                    with keys to pause, pan and zoom
  -summary          print only one line, about the last step
  -final            print that line and the last board
  -style STYLE      tiles, stars, dots, big or compact
  -save FILE        write the last board to a .rle or .cells file
  -echo             repeat each line read; on unless input is a terminal

Judging:
  -with 'WORDS'     what runs each PROGRAM, such as python3; there is no sandbox
  -csv              print a gradebook
  -timeout TIME     stop a program after this long (10s)
  -steps N          a run must show N steps or stabilize (5 with -grade)
  -answers FILE     the script that was piped in; with -grade, the only test

Examples:
  life -neighbors cross
  life -seed 1 < script.txt | diff - golden.txt
  life -grade -with python3 class/*.py
  life -check class/*.txt -answers script.txt
  life gosper-gun -edges none -delay 50ms
  life acorn -edges none -steps 5206 -summary -save acorn.rle
  life -find 2000 -seed 1

Exit status: 0 done, 1 a wrong program or transcript, 2 bad input or a failed
write, 130 Ctrl-C, 141 a closed output pipe.
`

func main() {
	ctx := watchSignals()
	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if signal, ok := context.Cause(ctx).(interruption); ok && status == 128+int(signal) {
		dieOf(syscall.Signal(signal))
	}
	os.Exit(status)
}

// run is the whole program, and returns its exit status. Ctrl-C ends ctx.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := newConsole(ctx, stdin, stdout, stderr)
	worst := judgedRight
	cmd, err := parseCommand(args)
	if err == nil {
		worst, err = cmd.run(c)
	}
	if failed := c.out.Flush(); err == nil {
		err = failed
	}
	var signal interruption
	switch {
	case errors.As(err, &signal):
		if onTerminal(stdout) {
			fmt.Fprintln(stdout) // or the shell's prompt would follow the ^C
		}
		return 128 + int(signal)
	case isClosedPipe(err):
		return 141
	case err != nil:
		c.note("%v", err)
		return 2
	}
	return int(worst)
}

// A mode is one of the program's jobs. Each is a bit, so that a flag can list those that use it.
type mode int

const (
	dialogueMode mode = 1 << iota
	patternMode
	gradeMode
	checkMode
	replayMode
	findMode
	listMode
)

// A command is the command line.
type command struct {
	mode  mode
	names []string // what is no flag

	help, version, list, grade, check, replay bool
	find                                      int64

	given settings // what the flags say about the game
	marks marks
	seed  uint64
	end   ending

	auto, summary, final bool
	delay                *time.Duration
	style                *style
	echo                 *bool
	save                 string

	answers, with string
	timeout       time.Duration
	csv           bool
}

// run does the job that the command names.
func (cmd *command) run(c *console) (outcome, error) {
	var err error
	switch {
	case cmd.help:
		err = c.print(usage)
	case cmd.version:
		err = c.print("life " + version + "\n")
	case cmd.mode == listMode:
		err = listBuiltins(c)
	case cmd.mode == findMode:
		err = find(c, search{cmd.given, cmd.find, cmd.end.lastStep, cmd.seed})
	case cmd.mode == dialogueMode, cmd.mode == patternMode:
		err = cmd.play(c)
	default:
		return cmd.judge(c)
	}
	return judgedRight, err
}

// play starts a game, shows it, and saves it however it ends.
func (cmd *command) play(c *console) (err error) {
	if cmd.echo != nil {
		c.echo = *cmd.echo
	}
	if cmd.save != "" {
		if err := checkReplaceable(cmd.save); err != nil {
			return fmt.Errorf("-save %q: %w", cmd.save, err)
		}
	}
	var g *game
	look := tilesStyle
	if cmd.mode == dialogueMode {
		g, err = startDialogue(c, cmd.given, cmd.seed)
	} else {
		look = starsStyle
		g, c, err = startPattern(c, cmd.names[0], cmd.given, cmd.marks)
	}
	if err == nil {
		err = cmd.allows(g.rule) // which may have come from the file
	}
	if err != nil {
		return err
	}
	err = cmd.show(c, g, *cmp.Or(cmd.style, &look))
	if cmd.save == "" {
		return err
	}
	c.out.Flush() // a failure shows again at the last flush
	defer c.showProgress(time.Now(), func() string { return "saving " + cmd.save + "..." })()
	if failed := savePattern(cmd.save, g); failed != nil { // a lost board matters more than why the run ended
		return fmt.Errorf("saving %q: %v", cmd.save, failed)
	}
	return err
}

func (cmd *command) show(c *console, g *game, look style) error {
	wait := waitForEnter(c)
	if cmd.auto || cmd.summary || cmd.delay != nil {
		wait = waitFor(c, *cmp.Or(cmd.delay, new(time.Duration)))
	}
	switch {
	case cmd.summary:
		if err := playQuietly(c, g, cmd.end, wait); err != nil || !cmd.final {
			return err
		}
		return newPrinter(look).displayGame(c.out, g)
	case cmd.delay != nil && canAnimate(c.stdout):
		return playAnimated(c, g, cmd.end, look, *cmd.delay)
	}
	return playPrinted(c, g, cmd.end, look, wait)
}

// waitFor is the pause of a run that does not wait for Enter.
func waitFor(c *console, delay time.Duration) pause {
	return func() (bool, error) {
		err := c.sleep(delay)
		return err == nil, err
	}
}

// playQuietly prints nothing but a line about the last step.
func playQuietly(c *console, g *game, end ending, wait pause) error {
	report, stop := c.showCount("step")
	reportStep := func() error {
		report(g.step)
		return nil
	}
	err := play(c.ctx, g, end, reportStep, wait)
	if err == nil && g.step == end.lastStep {
		// The loop stops before it looks at this step, but the summary says if it is a repeat.
		g.hasStabilized(c.ctx, end.longestPeriod)
	}
	stop()
	if err != nil {
		return err
	}
	return c.print(summary(g) + "\n")
}

func (cmd *command) judge(c *console) (outcome, error) {
	told := hints{given: cmd.given, marks: cmd.marks}
	var script []byte
	if cmd.answers != "" {
		if err := c.await(func() error {
			return readFile(cmd.answers, maxTranscriptBytes, func(r io.Reader) (err error) {
				script, err = io.ReadAll(r)
				return err
			})
		}); err != nil {
			return notJudged, fmt.Errorf("-answers %s: %w", cmd.answers, err)
		}
		told.script = scriptLines(script)
	}
	steps := int(min(cmd.end.lastStep, huge-1))
	switch cmd.mode {
	case replayMode:
		return judgedRight, replay(c, cmd.names[0], told)
	case gradeMode:
		return grade(c, class{expand(cmd.names), cmd.with, cmd.timeout, steps, script, told, cmd.csv})
	}
	return checkTranscripts(c, expand(cmd.names), told, steps)
}

// expand does for names with * or ? what a Unix shell does, and those of Windows do not.
func expand(names []string) (all []string) {
	for _, name := range names {
		var matches []string
		if _, err := os.Lstat(name); err != nil && strings.ContainsAny(name, "*?") {
			matches, _ = filepath.Glob(strings.ReplaceAll(name, "[", "[[]"))
		}
		if matches == nil {
			matches = []string{name}
		}
		all = append(all, matches...)
	}
	return all
}

// A flagUse is a flag's name, and the modes that use it.
type flagUse struct {
	name  string
	modes mode
}

// A flagSet notes which of its flags were given.
type flagSet struct {
	*flag.FlagSet
	used []flagUse
}

func (f *flagSet) value(name string, modes mode, set func(string) error) {
	f.Func(name, "", func(text string) error {
		f.used = append(f.used, flagUse{name, modes})
		return set(text)
	})
}

// toggle is a flag that needs no value, but takes =false.
func (f *flagSet) toggle(name string, modes mode, set func(on bool)) {
	f.BoolFunc(name, "", func(text string) error {
		f.used = append(f.used, flagUse{name, modes})
		on, err := strconv.ParseBool(text)
		if set(on); err != nil {
			return errors.New("must be true or false")
		}
		return nil
	})
}

func parseCommand(args []string) (*command, error) {
	const (
		playing = dialogueMode | patternMode
		judging = gradeMode | checkMode | replayMode
		world   = playing | judging | findMode
	)
	var (
		cmd              = &command{timeout: defaultTimeout, seed: rand.Uint64(), end: ending{lastStep: noLastStep, longestPeriod: maxPeriod}}
		flags            = &flagSet{FlagSet: flag.NewFlagSet("life", flag.ContinueOnError)}
		single, ruleFlag settings // what the flags for one setting say, and what -rule does
		byEdges, byWrap  bool
	)
	flags.SetOutput(io.Discard)
	knowing := func(t topics, set func(string) error) func(string) error {
		return func(text string) error {
			single.known |= t
			return set(text)
		}
	}
	flags.BoolVar(&cmd.help, "h", false, "")
	flags.BoolVar(&cmd.help, "help", false, "")
	flags.BoolVar(&cmd.version, "version", false, "")
	flags.toggle("list", listMode, func(on bool) { cmd.list = on })
	flags.toggle("grade", gradeMode, func(on bool) { cmd.grade = on })
	flags.toggle("check", checkMode, func(on bool) { cmd.check = on })
	flags.toggle("replay", replayMode, func(on bool) { cmd.replay = on })
	flags.value("find", findMode, into(&cmd.find, decimal[int64](1, math.MaxInt64)))

	flags.value("size", world, single.setSize)
	flags.value("rule", world, into(&ruleFlag, parseRule))
	flags.value("tiles", world&^patternMode&^gradeMode, knowing(tilesTopic, into(&single.tiles, decimal(0, maxSide*maxSide))))
	flags.value("neighbors", world, knowing(shapeTopic, into(&single.rule.shape, oneOf(square, cross, diamond, hex))))
	flags.value("edges", world, knowing(edgesTopic, func(text string) (err error) {
		byEdges = true
		single.rule.edges, err = oneOf(deadEdges, torus, klein, noEdges)(text)
		return err
	}))
	flags.toggle("wrap", world, func(on bool) {
		byWrap, single.known, single.rule.edges = true, single.known|edgesTopic, deadEdges
		if on {
			single.rule.edges = torus
		}
	})

	flags.value("marks", patternMode|judging, into(&cmd.marks, parseMarks))
	flags.value("seed", dialogueMode|findMode, into(&cmd.seed, decimal[uint64](0, math.MaxUint64)))
	flags.value("steps", playing|findMode|gradeMode|checkMode, into(&cmd.end.lastStep, decimal[int64](0, math.MaxInt64)))
	flags.value("until", playing, into(&cmd.end.longestPeriod, parseUntil))
	flags.toggle("auto", playing, func(on bool) { cmd.auto = on })
	flags.toggle("summary", playing, func(on bool) { cmd.summary = on })
	flags.toggle("final", playing, func(on bool) { cmd.final = on })
	flags.toggle("echo", playing, func(on bool) { cmd.echo = &on })
	flags.value("delay", playing, optional(&cmd.delay, duration(0)))
	flags.value("style", playing, optional(&cmd.style, oneOf(tilesStyle, starsStyle, dotsStyle, bigStyle, compactStyle)))
	flags.value("save", playing, into(&cmd.save, parseDestination))

	flags.value("answers", judging, into(&cmd.answers, parseName))
	flags.value("with", gradeMode, into(&cmd.with, parseName))
	flags.value("timeout", gradeMode, into(&cmd.timeout, duration(1)))
	flags.toggle("csv", gradeMode, func(on bool) { cmd.csv = on })

	// The flag package stops at a name, but flags may follow one.
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, fmt.Errorf("%w (life -h lists the flags)", err)
		}
		rest := flags.Args()
		names := min(1, len(rest))
		if used := len(args) - len(rest); used > 0 && args[used-1] == "--" {
			names = len(rest)
		}
		cmd.names, args = append(cmd.names, rest[:names]...), rest[names:]
	}
	switch {
	case cmd.help || cmd.version:
		return cmd, nil
	case byEdges && byWrap:
		return nil, errors.New("-edges and -wrap both set the edges; give one of them")
	}
	cmd.given, cmd.summary = single.over(ruleFlag), cmd.summary || cmd.final
	return cmd, cmd.chooseMode(flags.used)
}

// chooseMode refuses the flags and the names that the mode would ignore.
func (cmd *command) chooseMode(used []flagUse) error {
	var (
		name, needs string
		most        int // names
	)
	switch {
	case cmd.list:
		cmd.mode, name = listMode, "-list"
	case cmd.grade:
		cmd.mode, name, needs, most = gradeMode, "-grade", "a program to run", math.MaxInt
	case cmd.check:
		cmd.mode, name, needs, most = checkMode, "-check", "a transcript file", math.MaxInt
	case cmd.replay:
		cmd.mode, name, needs, most = replayMode, "-replay", "a transcript file", 1
	case cmd.find > 0:
		cmd.mode, name = findMode, "-find"
	case len(cmd.names) > 0:
		cmd.mode, name, most = patternMode, "a pattern", 1
	default:
		cmd.mode, name = dialogueMode, "the dialogue"
	}
	for _, f := range used {
		if f.modes&cmd.mode == 0 {
			return fmt.Errorf("-%s is not used with %s", f.name, name)
		}
	}
	switch r, plays := cmd.given.rule, cmd.mode == dialogueMode || cmd.mode == patternMode; {
	case needs != "" && len(cmd.names) == 0:
		return fmt.Errorf("%s needs %s", name, needs)
	case len(cmd.names) > most:
		return fmt.Errorf("%q is one name too many for %s", cmd.names[most], name)
	case len(slices.DeleteFunc(slices.Clone(cmd.names), func(name string) bool { return name != "-" })) > 1:
		return errors.New("standard input (-) can be read only once")
	case !plays && r.edges == noEdges:
		return fmt.Errorf("-edges none is not supported with %s", name)
	case !plays && r.twoColors:
		return fmt.Errorf("the rule Immigration is not supported with %s", name)
	}
	return cmp.Or(cmd.given.rule.check(), cmd.allows(cmd.given.rule))
}

// allows refuses a rule under which the run could not be shown or saved as asked.
func (cmd *command) allows(r rule) error {
	endless := cmd.summary && cmd.end.lastStep < 0
	switch {
	case endless && cmd.end.longestPeriod < maxPeriod:
		return errors.New("-summary and -final need -steps with -until still or never, or they might never print")
	case endless && r.edges == noEdges:
		return errors.New("-summary and -final need -steps with -edges none, or they might never print")
	case isPlaintextName(cmd.save) && r.edges == noEdges:
		return errors.New("a .cells file cannot hold the plane of -edges none; save it as .rle")
	case isPlaintextName(cmd.save) && r.twoColors:
		return errors.New("a .cells file cannot hold Immigration's colors; save them as .rle")
	}
	return nil
}

// into makes a flag that stores what parse makes of its value.
func into[T any](target *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// optional is into for a flag whose absence means something too.
func optional[T style | time.Duration](target **T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		*target = new(T)
		return into(*target, parse)(text)
	}
}

// decimal parses a number in a range. The flag package would read 010 as eight.
func decimal[T int | int64 | uint64](least, most T) func(string) (T, error) {
	return func(text string) (T, error) {
		n, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(text), "+"), 10, 64)
		if err != nil || n < uint64(least) || n > uint64(most) {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return T(n), nil
	}
}

// oneOf parses the name of one of some values.
func oneOf[T fmt.Stringer](values ...T) func(string) (T, error) {
	return func(text string) (none T, _ error) {
		var names []string
		for _, value := range values {
			if names = append(names, value.String()); strings.EqualFold(text, value.String()) {
				return value, nil
			}
		}
		return none, fmt.Errorf("must be one of %s", strings.Join(names, ", "))
	}
}

func duration(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil || d < least {
			return 0, errors.New("must be a length of time with its unit, such as 100ms or 1.5s")
		}
		return d, nil
	}
}

// parseUntil returns the longest period that counts as stabilized.
func parseUntil(text string) (int, error) {
	switch strings.ToLower(text) {
	case "repeat":
		return maxPeriod, nil
	case "still":
		return 1, nil
	case "never":
		return 0, nil
	}
	return 0, errors.New("must be one of repeat, still, never")
}

func parseName(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("must not be empty")
	}
	return text, nil
}

func parseDestination(name string) (string, error) {
	if !isPlaintextName(name) && !strings.EqualFold(filepath.Ext(name), ".rle") {
		return "", errors.New("the name must end in .rle or .cells")
	}
	return name, nil
}
