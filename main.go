package main

// Flags, streams and the exit status: what to run, and how it ended.

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const version = "1.0.0"

func main() {
	os.Exit(run(watchSignals(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program, and returns its exit status. Ctrl-C ends ctx.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := newConsole(ctx, stdin, stdout, stderr)
	o, err := parseFlags(args)
	if err == nil {
		err = start(c, o)
	}
	if failed := c.out.Flush(); err == nil {
		err = failed
	}
	var (
		verdict exitStatus
		signal  interruption
	)
	switch {
	case errors.As(err, &verdict):
		return int(verdict)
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
	return 0
}

// An exitStatus ends a run that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// start runs the mode that the flags chose.
func start(c *console, o options) error {
	if o.given["echo"] {
		c.echo = o.echo
	}
	if o.given["save"] {
		if err := checkDestination(o.save); err != nil {
			return err
		}
	}
	switch {
	case o.help:
		return c.print(usage)
	case o.version:
		return c.print("life " + version + "\n")
	case o.list:
		return listBuiltins(c)
	case o.check:
		return checkTranscripts(c, o)
	case o.replay:
		return replay(c, o)
	case o.given["find"]:
		return find(c, o)
	case len(o.files) > 0:
		return playPattern(c, o)
	}
	return playDialogue(c, o)
}

// options is the command line.
type options struct {
	given map[string]bool // the flags that were on it
	files []string

	help, version, list, check, replay bool
	find                               int64
	answers                            string

	size, rule settings // what -size and -rule say
	tiles      int
	shape      shape
	wrap       bool
	seed       uint64

	steps                      int64 // the last step to show, or -1
	longest                    int   // the longest period that counts as stabilized
	echo, auto, summary, final bool
	delay                      time.Duration
	style                      style
	save                       string
}

// over lays the flags over s: -rule beats s, and a flag for one setting beats both.
func (o options) over(s settings) settings {
	if o.given["rule"] {
		wrap := s.rule.wrap
		s.rule = o.rule.rule
		if o.rule.sized() {
			s.width, s.height = o.rule.width, o.rule.height
		} else {
			s.rule.wrap = wrap
		}
	}
	if o.given["size"] {
		s.width, s.height = o.size.width, o.size.height
	}
	if o.given["tiles"] {
		s.tiles = o.tiles
	}
	if o.given["neighbors"] {
		s.rule.shape = o.shape
	}
	if o.given["wrap"] {
		s.rule.wrap = o.wrap
	}
	return s
}

func defaultOptions() options {
	return options{given: map[string]bool{}, seed: rand.Uint64(), steps: -1, longest: maxPeriod, style: tilesStyle}
}

func parseFlags(args []string) (options, error) {
	o := defaultOptions()
	flags := o.flagSet()
	// The flag package stops at a file name, but flags may follow one.
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return o, fmt.Errorf("%w (life -h lists the flags)", err)
		}
		rest := flags.Args()
		names := min(1, len(rest))
		if used := len(args) - len(rest); used > 0 && args[used-1] == "--" {
			names = len(rest)
		}
		o.files, args = append(o.files, rest[:names]...), rest[names:]
	}
	if o.help || o.version {
		return o, nil
	}
	flags.Visit(func(f *flag.Flag) { o.given[f.Name] = true })
	o.summary = o.summary || o.final
	o.auto = o.auto || o.summary || o.given["delay"]
	return o, o.checkMode(flags)
}

func (o *options) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("life", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for name, on := range map[string]*bool{
		"h": &o.help, "help": &o.help, "version": &o.version, "list": &o.list, "check": &o.check, "replay": &o.replay,
		"wrap": &o.wrap, "echo": &o.echo, "auto": &o.auto, "summary": &o.summary, "final": &o.final,
	} {
		flags.BoolVar(on, name, false, "")
	}
	flags.StringVar(&o.answers, "answers", "", "")
	flags.StringVar(&o.save, "save", "", "")
	flags.Func("size", "", o.size.setSize)
	flags.Func("rule", "", into(&o.rule, parseRule))
	flags.Func("tiles", "", into(&o.tiles, decimal(0, maxSide*maxSide)))
	flags.Func("seed", "", into(&o.seed, decimal[uint64](0, math.MaxUint64)))
	flags.Func("steps", "", into(&o.steps, decimal[int64](0, math.MaxInt64)))
	flags.Func("find", "", into(&o.find, decimal[int64](1, math.MaxInt64)))
	flags.Func("delay", "", into(&o.delay, parseDelay))
	flags.Func("neighbors", "", into(&o.shape, oneOf("square cross diamond", square, cross, diamond)))
	flags.Func("until", "", into(&o.longest, oneOf("repeat still never", maxPeriod, 1, 0)))
	flags.Func("style", "", into(&o.style, oneOf("tiles stars dots big compact",
		tilesStyle, starsStyle, dotsStyle, bigStyle, compactStyle)))
	return flags
}

// checkMode refuses the flags and file names that the chosen mode would ignore.
func (o options) checkMode(flags *flag.FlagSet) (err error) {
	const (
		world = " size rule neighbors wrap"
		play  = " steps until auto delay summary final style save echo"
	)
	mode, uses, least, most := "the dialogue", "tiles seed"+world+play, 0, 0
	switch {
	case o.list:
		mode, uses = "-list", "list"
	case o.check:
		mode, uses, least, most = "-check", "check answers tiles"+world, 1, math.MaxInt
	case o.replay:
		mode, uses, least, most = "-replay", "replay answers tiles"+world, 1, 1
	case o.given["find"]:
		mode, uses = "-find", "find tiles seed steps"+world
	case len(o.files) > 0:
		mode, uses, most = "a pattern", world+play, 1
	}
	flags.Visit(func(f *flag.Flag) {
		if err == nil && !slices.Contains(strings.Fields(uses), f.Name) {
			err = fmt.Errorf("-%s is not used with %s", f.Name, mode)
		}
	})
	switch {
	case err != nil:
		return err
	case len(o.files) < least:
		return fmt.Errorf("%s needs a transcript file", mode)
	case len(o.files) > most:
		return fmt.Errorf("%q is one name too many for %s", o.files[most], mode)
	case o.summary && o.longest < maxPeriod && o.steps < 0:
		return errors.New("-summary and -final need -steps with -until still or never, or they might never print")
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

// oneOf parses a word into the value at the same place in the list of names.
func oneOf[T shape | style | int](names string, values ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		i := slices.Index(strings.Fields(names), strings.ToLower(text))
		if i < 0 {
			return 0, fmt.Errorf("must be one of %s", strings.ReplaceAll(names, " ", ", "))
		}
		return values[i], nil
	}
}

func parseDelay(text string) (time.Duration, error) {
	delay, err := time.ParseDuration(text)
	if err != nil || delay < 0 {
		return 0, errors.New("must be a length of time with its unit, such as 100ms or 1.5s")
	}
	return delay, nil
}
