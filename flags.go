package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The command line: the usage, and the flags as small typed values. command.go acts on them.

const usage = `Conway's Game of Life. Run life with no arguments, answer five questions, and
press Enter for each step until the board stabilizes; q quits. The answers
10, 2 3, 3, 1 and 30 play Conway's own rule on a 10 by 10 board.

  life [flags]            ask the five questions, then show one step per Enter
  life [flags] PATTERN    start from a file, a built-in name, or - to type one in
  life -grade PROGRAM...  build, run and judge students' files, folders or zips
  life -check FILE...     judge transcripts, from any program
  life -replay FILE       print the run that a transcript should have been
  life -find N            search N random boards for still lifes and oscillators
  life -identify PATTERN  say if it is a still life, an oscillator or a spaceship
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
  -start PATTERN    the dialogue's step 0, in place of a random one
  -steps N          end at step N; with -find and -identify, give up there
  -until WHEN       stop at any repeat (the default), when still, or never
  -auto             do not wait for Enter
  -delay TIME       wait this long instead, such as 100ms; animates a terminal,
                    with keys to pause, pan and zoom
  -summary          print only one line, about the last step
  -final            print that line and the last board
  -style STYLE      tiles, stars, dots, big or compact
  -save FILE        write the last board to a .rle or .cells file
  -echo             repeat each line read; on unless input is a terminal

Judging (-grade confines each program to a private folder, which needs Linux):
  -with 'WORDS'     what runs each PROGRAM, whose name goes last or at {}; needed
                    only beyond Python, C, C++, Java, Go, JavaScript, Lisp and sh
  -share PATH       give every run this file or folder too; may be repeated
  -trust            run the programs with your own rights, on any system
  -csv              print a gradebook
  -report DIR       keep each run, the feedback and Gradescope's results.json
  -timeout TIME     stop a program after this long (10s)
  -steps N          a run must show N steps or stabilize (5 with -grade)
  -answers FILE     the script that was piped in; with -grade, a test of your own,
                    and there it may be repeated or a folder
  -rule RULE        the rule of a program that asks nothing
  -start PATTERN    a run must begin with these cells
  -echo=false       with -replay, for a program that does not echo its answers

Examples:
  life -neighbors cross
  life -seed 1 < script.txt | diff - golden.txt
  life -start board.txt < script.txt > golden.txt
  life -grade class/* -report feedback
  life -check class/*.txt -answers script.txt
  life gosper-gun -edges none -delay 50ms
  life acorn -edges none -steps 5206 -summary -save acorn.rle
  life -find 2000 -seed 1

Exit status: 0 done, 1 a wrong program or transcript, 2 bad input, a failed
write or something not judged, 130 Ctrl-C, 141 a closed output pipe.
`

// A command is what the command line asks for. A field that is a pointer is nil
// unless its flag was given.
type command struct {
	mode  mode
	names []string // the arguments that are not flags

	switchedOn     mode  // a bit for each switch that chooses a mode, such as -grade
	boardsToSearch int64 // the value of -find, or 0

	// These describe the game.
	given settings
	marks marks
	seed  uint64
	start string
	end   ending

	// These say how it is shown and saved.
	auto, summary, final bool
	delay                *time.Duration
	style                *style
	echo                 *bool
	save                 string

	// These are for judging.
	answers []string
	timeout time.Duration
	grading gradeOptions
}

// isQuiet reports whether the run shows only its last step.
func (cmd *command) isQuiet() bool { return cmd.summary || cmd.final }

// A mode is one of the program's jobs. Each is a bit, so that a flag can list those that use it.
// If the command line asks for several, the first of these is chosen.
type mode int

const (
	helpMode mode = 1 << iota
	versionMode
	listMode
	gradeMode
	checkMode
	replayMode
	findMode
	identifyMode
	patternMode
	startMode // the dialogue with -start
	dialogueMode

	playingModes = dialogueMode | startMode | patternMode
	judgingModes = gradeMode | checkMode | replayMode
	worldModes   = playingModes | judgingModes | findMode // those with a board and a rule
)

func (m mode) isAmong(modes mode) bool { return m&modes != 0 }

// A modeSyntax says how a mode is written on the command line.
type modeSyntax struct {
	title    string // Messages call the mode by this.
	needs    string // If the mode cannot do without a name, this says of what.
	maxNames int
}

func (m mode) syntax() modeSyntax {
	return map[mode]modeSyntax{
		dialogueMode: {title: "the dialogue"},
		startMode:    {title: "-start"},
		patternMode:  {title: "a pattern", maxNames: 1},
		identifyMode: {title: "-identify", needs: "a pattern", maxNames: 1},
		gradeMode:    {title: "-grade", needs: "a program to run", maxNames: math.MaxInt},
		checkMode:    {title: "-check", needs: "a transcript file", maxNames: math.MaxInt},
		replayMode:   {title: "-replay", needs: "a transcript file", maxNames: 1},
		findMode:     {title: "-find"},
		listMode:     {title: "-list"},
	}[m]
}

// parseCommand reads the command line, and refuses a flag of another job, and
// whatever this one could not do.
func parseCommand(args []string) (*command, error) {
	cmd := &command{
		seed:    rand.Uint64(),
		end:     ending{lastStep: noLastStep, longestPeriod: maxPeriod},
		timeout: defaultTimeout,
	}
	var world worldOptions
	flags := defineFlags(cmd, &world)
	names, err := flags.parse(args)
	if err != nil {
		return nil, fmt.Errorf("%w (life -h lists the flags)", err)
	}
	cmd.names = names
	cmd.given = world.single.over(world.fromRule)
	cmd.mode = cmd.chooseMode()
	if cmd.mode.isAmong(helpMode | versionMode) {
		return cmd, nil // Whoever asks for help gets it, even beside flags that clash.
	}
	if err := flags.checkUse(cmd.mode); err != nil {
		return nil, err
	}
	if err := cmd.checkNames(); err != nil {
		return nil, err
	}
	if err := cmd.checkRule(); err != nil {
		return nil, err
	}
	return cmd, nil
}

// chooseMode returns the first mode that the command line asks for. The flag of
// a second one is then refused like any other that the first does not use.
func (cmd *command) chooseMode() mode {
	asked := cmd.switchedOn | dialogueMode
	if cmd.boardsToSearch > 0 {
		asked |= findMode
	}
	if len(cmd.names) > 0 {
		asked |= patternMode
	}
	if cmd.start != "" {
		asked |= startMode
	}
	return 1 << bits.TrailingZeros(uint(asked)) // The lowest bit is the first mode.
}

// checkNames refuses too few names for the mode, or too many.
func (cmd *command) checkNames() error {
	syntax := cmd.mode.syntax()
	if len(cmd.names) == 0 && syntax.needs != "" {
		return fmt.Errorf("%s needs %s", syntax.title, syntax.needs)
	}
	if len(cmd.names) > syntax.maxNames {
		return fmt.Errorf("%q is one name too many for %s", cmd.names[syntax.maxNames], syntax.title)
	}
	firstDash := slices.Index(cmd.names, "-")
	if firstDash >= 0 && slices.Contains(cmd.names[firstDash+1:], "-") {
		return errors.New("standard input (-) can be read only once")
	}
	return nil
}

// checkRule refuses the rule of the flags if it does not go with the mode, with
// itself, or with the other flags.
func (cmd *command) checkRule() error {
	r := cmd.given.rule
	if cmd.mode == identifyMode {
		return nil // It has edges of its own, and checks the rule once it has the file's too.
	}
	if !cmd.mode.isAmong(playingModes) {
		title := cmd.mode.syntax().title
		if r.edges == noEdges {
			return fmt.Errorf("-edges none is not supported with %s", title)
		}
		if r.twoColors {
			return fmt.Errorf("the rule Immigration is not supported with %s", title)
		}
	}
	if err := r.check(); err != nil {
		return err
	}
	return cmd.allows(r)
}

// allows refuses a rule under which the run could not be shown or saved as asked.
func (cmd *command) allows(r rule) error {
	silentUntilStable := cmd.isQuiet() && cmd.end.lastStep == noLastStep
	switch {
	case silentUntilStable && cmd.end.longestPeriod < maxPeriod:
		return errors.New("-summary and -final need -steps with -until still or never, or they might never print")
	case silentUntilStable && r.edges == noEdges:
		return errors.New("-summary and -final need -steps with -edges none, or they might never print")
	case isPlaintextName(cmd.save) && r.edges == noEdges:
		return errors.New("a .cells file cannot hold the plane of -edges none; save it as .rle")
	case isPlaintextName(cmd.save) && r.twoColors:
		return errors.New("a .cells file cannot hold Immigration's colors; save them as .rle")
	}
	return nil
}

// The flags, grouped much as in the usage. Each has a name, the modes that
// use it, and a function that takes its value.

// defineFlags returns flags that store their values in cmd and world.
func defineFlags(cmd *command, world *worldOptions) *flagSet {
	flags := &flagSet{FlagSet: flag.NewFlagSet("life", flag.ContinueOnError), modesOf: map[string]mode{}}
	flags.SetOutput(io.Discard) // Errors are printed by reportFailure, on one line.
	cmd.defineModeFlags(flags)
	world.define(flags)
	cmd.defineRunFlags(flags)
	cmd.defineJudgingFlags(flags)
	return flags
}

func (cmd *command) defineModeFlags(flags *flagSet) {
	switches := map[string]mode{
		"h": helpMode, "help": helpMode, "version": versionMode, "list": listMode,
		"grade": gradeMode, "check": checkMode, "replay": replayMode, "identify": identifyMode,
	}
	for name, m := range switches {
		flags.modeSwitch(name, m, &cmd.switchedOn)
	}
	flags.value("find", findMode, into(&cmd.boardsToSearch, decimal[int64](1, math.MaxInt64)))
}

// worldOptions holds what the flags say about the board and the rule. It has two
// parts so that -size 10 beats the size in -rule B3/S23:T40, whichever comes first.
type worldOptions struct {
	single   settings // from the flags that set one thing each
	fromRule settings // from -rule
}

func (w *worldOptions) define(flags *flagSet) {
	// A pattern has tiles of its own, and so has each test of -grade.
	const tilesModes = worldModes &^ (patternMode | gradeMode)
	setTiles := into(&w.single.tiles, decimal(0, maxSide*maxSide))
	setShape := into(&w.single.rule.shape, oneOf(square, cross, diamond, hex))
	setEdges := into(&w.single.rule.edges, oneOf(deadEdges, torus, klein, noEdges))
	setWrap := into(&w.single.rule.edges, parseWrap)

	flags.value("size", worldModes, w.single.setSize)
	flags.value("rule", worldModes|identifyMode, into(&w.fromRule, parseRule))
	flags.value("tiles", tilesModes, w.settling(tilesTopic, setTiles))
	flags.value("neighbors", worldModes|identifyMode, w.settling(shapeTopic, setShape))
	flags.value("edges", worldModes, w.settling(edgesTopic, setEdges))
	flags.toggle("wrap", worldModes, w.settling(edgesTopic, setWrap))
}

// settling makes set also mark a topic as known, so that nothing overrides it.
func (w *worldOptions) settling(topic topics, set flagSetter) flagSetter {
	return func(text string) error {
		w.single.known |= topic
		return set(text)
	}
}

func (cmd *command) defineRunFlags(flags *flagSet) {
	const stepsModes = worldModes&^replayMode | identifyMode
	parseStyle := oneOf(tilesStyle, starsStyle, dotsStyle, bigStyle, compactStyle)

	flags.value("start", startMode|checkMode|gradeMode, into(&cmd.start, parseStart))
	flags.value("marks", startMode|patternMode|identifyMode|judgingModes, into(&cmd.marks, parseMarks))
	flags.value("seed", dialogueMode|findMode, into(&cmd.seed, decimal[uint64](0, math.MaxUint64)))
	flags.value("steps", stepsModes, into(&cmd.end.lastStep, decimal[int64](0, math.MaxInt64)))
	flags.value("until", playingModes, into(&cmd.end.longestPeriod, parseUntil))
	flags.toggle("auto", playingModes, into(&cmd.auto, parseToggle))
	flags.value("delay", playingModes, optional(&cmd.delay, duration(0)))
	flags.toggle("summary", playingModes, into(&cmd.summary, parseToggle))
	flags.toggle("final", playingModes, into(&cmd.final, parseToggle))
	flags.value("style", playingModes, optional(&cmd.style, parseStyle))
	flags.value("save", playingModes, into(&cmd.save, parseDestination))
	flags.toggle("echo", playingModes|replayMode, optional(&cmd.echo, parseToggle))
}

func (cmd *command) defineJudgingFlags(flags *flagSet) {
	flags.value("with", gradeMode, into(&cmd.grading.with, parseName))
	flags.toggle("csv", gradeMode, into(&cmd.grading.csv, parseToggle))
	flags.value("timeout", gradeMode, into(&cmd.timeout, duration(time.Nanosecond)))
	flags.value("report", gradeMode, into(&cmd.grading.report, parseName))
	flags.toggle("trust", gradeMode, into(&cmd.grading.trust, parseToggle))
	flags.value("share", gradeMode, appending(&cmd.grading.shares))
	flags.value("answers", judgingModes, appending(&cmd.answers))
}

// A flagSet knows which modes use each flag.
type flagSet struct {
	*flag.FlagSet
	modesOf map[string]mode
}

// A flagSetter stores the value of a flag, or returns the reason why it is refused.
type flagSetter func(text string) error

// value defines a flag that needs a value, as -size 10 does.
func (f *flagSet) value(name string, modes mode, set flagSetter) {
	f.modesOf[name] = modes
	f.Func(name, "", set)
}

// toggle defines a flag that needs none: -auto is short for -auto=true.
func (f *flagSet) toggle(name string, modes mode, set flagSetter) {
	f.modesOf[name] = modes
	f.BoolFunc(name, "", set)
}

// modeSwitch defines a flag that chooses a mode. Set to false, it is as if absent, and so goes with any.
func (f *flagSet) modeSwitch(name string, m mode, switchedOn *mode) {
	f.toggle(name, m, func(text string) error {
		isOn, err := parseToggle(text)
		*switchedOn |= m
		f.modesOf[name] = m
		if !isOn {
			*switchedOn &^= m
			delete(f.modesOf, name)
		}
		return err
	})
}

// parse sets the flags in args, and returns the names among them. The flag
// package stops at the first name, so it is started again after each.
func (f *flagSet) parse(args []string) (names []string, err error) {
	for {
		if err := f.Parse(args); err != nil {
			return nil, err
		}
		rest := f.Args()
		parsed := args[:len(args)-len(rest)]
		onlyNamesFollow := len(parsed) > 0 && parsed[len(parsed)-1] == "--"
		if onlyNamesFollow || len(rest) == 0 {
			return append(names, rest...), nil
		}
		names = append(names, rest[0])
		args = rest[1:]
	}
}

// checkUse refuses a flag that would be ignored, for another flag or by the mode.
func (f *flagSet) checkUse(m mode) error {
	var given []string
	f.Visit(func(set *flag.Flag) { given = append(given, set.Name) })
	if slices.Contains(given, "edges") && slices.Contains(given, "wrap") {
		return errors.New("-edges and -wrap both set the edges; give one of them")
	}
	for _, name := range given {
		if modes, ok := f.modesOf[name]; ok && !m.isAmong(modes) {
			return fmt.Errorf("-%s is not used with %s", name, m.syntax().title)
		}
	}
	return nil
}

// The values of flags.

// into returns a setter that parses a flag's value, and stores it in target.
func into[T any](target *T, parse func(string) (T, error)) flagSetter {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// appending returns the setter of a flag that may be repeated, with a name each time.
func appending(names *[]string) flagSetter {
	return func(text string) error {
		name, err := parseName(text)
		*names = append(*names, name)
		return err
	}
}

// optional is like into, for a pointer that stays nil unless the flag is given.
func optional[T bool | style | time.Duration](target **T, parse func(string) (T, error)) flagSetter {
	return func(text string) error {
		value, err := parse(text)
		*target = &value
		return err
	}
}

// decimal returns a parser of the numbers from least to most. The flag
// package's own would read 010 as eight.
func decimal[T int | int64 | uint64](least, most T) func(string) (T, error) {
	return func(text string) (T, error) {
		digits := strings.TrimPrefix(strings.TrimSpace(text), "+")
		n, err := strconv.ParseUint(digits, 10, 64)
		if err != nil || n < uint64(least) || n > uint64(most) {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return T(n), nil
	}
}

// oneOf returns a parser of the names of some values, in upper or lower case.
func oneOf[T fmt.Stringer](values ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		var names []string
		for _, value := range values {
			if strings.EqualFold(text, value.String()) {
				return value, nil
			}
			names = append(names, value.String())
		}
		var none T
		return none, fmt.Errorf("must be one of %s", strings.Join(names, ", "))
	}
}

// duration returns a parser of the lengths of time from least up.
func duration(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil || d < least {
			return 0, errors.New("must be a length of time with its unit, such as 100ms or 1.5s")
		}
		return d, nil
	}
}

func parseToggle(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("must be true or false")
	}
	return on, nil
}

// parseWrap takes -wrap=false to mean dead edges, even for a file that names others.
func parseWrap(text string) (edges, error) {
	wraps, err := parseToggle(text)
	if wraps {
		return torus, nil
	}
	return deadEdges, err
}

// parseUntil returns the longest period that counts as stabilized.
func parseUntil(text string) (int, error) {
	periods := map[string]int{"repeat": maxPeriod, "still": 1, "never": 0}
	if period, ok := periods[strings.ToLower(text)]; ok {
		return period, nil
	}
	return 0, errors.New("must be one of repeat, still, never")
}

func parseName(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("must not be empty")
	}
	return text, nil
}

func parseStart(name string) (string, error) {
	if name == "-" {
		return "", errors.New("must be a file or a built-in pattern, since standard input has other uses")
	}
	return parseName(name)
}

// parseDestination checks the name after -save, whose ending chooses the format.
func parseDestination(name string) (string, error) {
	if !isPlaintextName(name) && !strings.EqualFold(filepath.Ext(name), ".rle") {
		return "", errors.New("the name must end in .rle or .cells")
	}
	return name, nil
}
