package main

// Building a submission: compiling it as its author would, and making the command that runs it, or
// taking that from -with. No shell is involved, and no student's file is looked up in PATH or read as an option.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A builder builds one submission.
type builder struct {
	ctx   context.Context
	box   *sandbox
	files []file
	built string // A compiler puts its result in this folder.
}

// build returns the task that runs the program which begins in some file.
func (b builder) build(main file) (task, error) {
	l, isSource := languageOf(main.name)
	if !isSource || runsByItself(main) {
		main.mode |= executeBits // A download has lost the permission to be executed.
		return b.interpret(nil, main), nil
	}
	tool, err := findTool(l.tools...)
	if err != nil {
		return task{}, err
	}
	if l.main == nil {
		return b.interpret(tool, main), nil
	}
	words, err := b.compileProgram(tool, main)
	return task{words: words, files: b.files, needs: access{readable: []string{b.built}}}, err
}

// interpret returns the task of giving a file to a tool, or of executing it if there is none.
func (b builder) interpret(tool []string, main file) task {
	return task{
		words: append(slices.Clone(tool), inThisFolder(filepath.Base(main.name))),
		files: append(slices.Clone(b.files), main), // The later copy counts, and main may have been changed.
		dir:   filepath.Dir(main.name),
	}
}

// runsByItself reports whether a source is marked executable, and names an interpreter that is installed.
func runsByItself(f file) bool {
	line, _, _ := bytes.Cut(f.content, []byte("\n"))
	command, hasInterpreter := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(command)
	if !hasInterpreter || f.mode&executeBits == 0 || len(words) == 0 {
		return false
	}
	if len(words) == 2 && filepath.Base(words[0]) == "env" {
		words = words[1:]
	}
	_, err := exec.LookPath(words[0])
	return err == nil
}

// Tools.

// findTool returns the words of the first command that is installed.
func findTool(commands ...string) ([]string, error) {
	var names []string
	for _, command := range commands {
		words := strings.Fields(command)
		if path, err := exec.LookPath(words[0]); err == nil {
			return append([]string{path}, words[1:]...), nil
		}
		names = append(names, words[0])
	}
	return nil, fmt.Errorf("it needs %s, which is not on the PATH", strings.Join(names, " or "))
}

// installedTools returns the tool of each language that is installed. A program in
// one language may well start another, so they all count as needed.
func installedTools() []string {
	commands := [][]string{{"java"}, {clisp}}
	for _, l := range languages() {
		commands = append(commands, l.tools)
	}
	var paths []string
	for _, choices := range commands {
		if tool, err := findTool(choices...); err == nil {
			paths = append(paths, tool[0])
		}
	}
	return paths
}

// Compiling.

// compileProgram returns the words that run the compiled program.
func (b builder) compileProgram(tool []string, main file) ([]string, error) {
	switch {
	case hasEnding(main.name, ".java"):
		return b.compileJava(tool, main)
	case hasEnding(main.name, ".go"):
		return b.compileGo(tool, main)
	case hasEnding(main.name, cAndCppEndings()...):
		return b.compileC(tool, main)
	}
	panic("a compiled language has no case here")
}

// errCompile is all that a compiler has said of a program that it cannot compile.
type errCompile string

// Error is the first of the messages that is no warning.
func (e errCompile) Error() string {
	lines := strings.Split(strings.TrimSpace(string(e)), "\n")
	i := slices.IndexFunc(lines, func(line string) bool {
		return containsAny(line, "error:", "undefined reference", "multiple definition", ".go:")
	})
	return "does not compile: " + quotable(strings.TrimSpace(lines[max(0, i)]))
}

// compile runs a compiler, on all the submission's files unless the task has its own.
func (b builder) compile(t task) error {
	if t.files == nil {
		t.files = b.files
	}
	t.needs.writable = append(t.needs.writable, b.built)
	r, err := b.box.run(b.ctx, t, execution{limits: limits{time: time.Minute, output: 256 << 10, memory: 4 << 30}})
	switch {
	case err != nil, r.end == exitedNormally:
		return err
	case r.end == crashed:
		output := strings.Join(linesOf(slices.Concat(r.stderr, r.stdout)), "\n")
		return errCompile(cmp.Or(strings.TrimSpace(output), r.how))
	}
	return fmt.Errorf("%s %s", filepath.Base(t.words[0]), r.how)
}

// compileAny tries some ways to compile, until one works. If none does, it returns the error of the first.
func compileAny[Way task | []file](compile func(Way) error, ways ...Way) error {
	var first error
	for _, way := range ways {
		err := compile(way)
		if !errors.As(err, new(errCompile)) {
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (b builder) executable() string { return filepath.Join(b.built, "program.exe") }

// helpersOf returns the sources with some endings that may belong with the main one. Those in a
// usual place come first, since of two with one name the other is likely to be a copy.
func (b builder) helpersOf(main file, endings ...string) []file {
	helpers := keep(b.files, func(f file) bool {
		isOurs := hasEnding(f.name, endings...) && !f.mode.IsDir() && f.name != main.name
		return isOurs && (!isSetAside(f) || isSetAside(main))
	})
	isInUsualPlace := func(f file) bool {
		folder := filepath.Dir(f.name)
		top, _, _ := strings.Cut(filepath.ToSlash(folder), "/")
		isForSources := slices.Contains([]string{"src", "source", "lib", "include", "inc"}, top)
		return folder == filepath.Dir(main.name) || isForSources
	}
	return append(keep(helpers, isInUsualPlace), keep(helpers, func(f file) bool { return !isInUsualPlace(f) })...)
}

// withoutCopies leaves out the likes of game_old.c and console_win.c, and all but the first of each name.
func withoutCopies(sources []file) []file {
	seen := map[string]bool{}
	return keep(sources, func(f file) bool {
		isFirst := !seen[filepath.Base(f.name)]
		seen[filepath.Base(f.name)] = true
		return isFirst && !copyName().MatchString(stemOf(f.name))
	})
}

var copyName = lazy(`(?i)[ _.-](?:old|bak|backup|copy|win|win32|windows)$`)

// compileC compiles C and C++. These alone have no tool that finds the sources, so it tries all
// that have no main of their own, then those that are no copies, those beside the main one, and that alone.
func (b builder) compileC(tool []string, main file) ([]string, error) {
	helpers := b.helpersOf(main, cAndCppEndings()...)
	included := namesLoadedBy(slices.Concat(helpers, []file{main}, b.helpersOf(main, headerEndings()...)))
	helpers = keep(helpers, func(f file) bool { return !mayBeMain(f) && !included.has(f) })
	beside := keep(helpers, func(f file) bool { return filepath.Dir(f.name) == filepath.Dir(main.name) })
	choices := slices.CompactFunc([][]file{helpers, withoutCopies(helpers), beside, nil},
		func(a, b []file) bool {
			return slices.EqualFunc(a, b, func(a, b file) bool { return a.name == b.name })
		})

	withMain := func(others []file) error { return b.compileCSources(tool, append([]file{main}, others...)) }
	return []string{b.executable()}, compileAny(withMain, choices...)
}

// compileCSources tries each standard, since no one serves all. C++20 adds set.contains, but
// since C++17 a global named size or data clashes with "using namespace std".
func (b builder) compileCSources(tool []string, sources []file) error {
	standards := [][]string{nil, {"-std=gnu11", "-fcommon"}} // The second allows a variable in a header.
	if slices.ContainsFunc(sources, func(f file) bool { return hasEnding(f.name, cppEndings()...) }) {
		var err error
		if tool, err = findTool(cppTools()...); err != nil {
			return err
		}
		standards = [][]string{nil, {"-std=gnu++2a"}, {"-std=gnu++14"}}
	}
	// The compiler is told each language, since it would take LIFE.C for C++, and LIFE.CC for no source.
	var asNamed, allAsCpp []string
	for _, f := range sources {
		name := "c++"
		if hasEnding(f.name, ".c") {
			name = "c"
		}
		asNamed = append(asNamed, "-x", name, inThisFolder(f.name))
		allAsCpp = append(allAsCpp, "-x", "c++", inThisFolder(f.name))
	}
	command := func(standard, sources []string) task {
		output := []string{"-o", b.executable()}
		return task{words: slices.Concat(tool, standard, b.headerOptions(), output, sources, []string{"-lm"})}
	}

	// With the wrong standard, a typing mistake hides among many other errors, so the fewest count.
	var fewest errCompile
	for _, standard := range standards {
		var messages errCompile
		if err := b.compile(command(standard, asNamed)); !errors.As(err, &messages) {
			return err
		}
		if fewest == "" || strings.Count(string(messages), "error") < strings.Count(string(fewest), "error") {
			fewest = messages
		}
	}
	// "g++ *.cpp *.c" compiles the C as C++, and its headers then need no extern "C".
	if slices.Contains(asNamed, "c") && slices.Contains(asNamed, "c++") && b.compile(command(nil, allAsCpp)) == nil {
		return nil
	}
	return fewest
}

// headerOptions lets a header in any folder be found, as "game.h", <game.h> or "life/game.h".
func (b builder) headerOptions() []string {
	folders := []string{"."}
	for _, header := range b.helpersOf(file{}, headerEndings()...) {
		isNew := func(folder string) bool { return !slices.Contains(folders, folder) }
		folders = append(folders, keep(pathsTo(filepath.Dir(header.name)), isNew)...)
	}
	var options []string
	for _, folder := range folders {
		// With -I, a student's time.h would take the place of the system's.
		options = append(options, "-iquote", inThisFolder(folder), "-idirafter", inThisFolder(folder))
	}
	return options
}

// compileGo builds the package that holds the main source, or else that source alone.
func (b builder) compileGo(tool []string, main file) ([]string, error) {
	t := task{variables: []string{
		"GOFLAGS=-buildvcs=false",
		"GO_TELEMETRY_CHILD=2", // or Go tries to start a reporter in a session of its own, and warns that it cannot
	}}
	if b.box.allowed != nil {
		t.variables = append(t.variables, "GOPROXY=off", "GOTOOLCHAIN=local") // Go then says what is missing.
	}
	// With an empty cache, every student's program would take ten seconds or more.
	if cache, err := goCache(); err == nil {
		t.needs.writable = []string{cache}
		t.variables = append(t.variables, "GOCACHE="+cache)
	}
	build := append(slices.Clone(tool), "build", "-o", b.executable())

	whole := t
	whole.words = append(slices.Clone(build), ".")
	whole.dir = filepath.Dir(main.name)
	whole.files = keep(b.files, func(f file) bool { return f.name == main.name || !goMain().Match(f.content) })
	if !slices.ContainsFunc(b.files, func(f file) bool { return filepath.Base(f.name) == "go.mod" }) {
		whole.files = append(whole.files, file{name: "go.mod", content: []byte("module life\ngo 1.22\n")})
	}
	// Go passes over a file named _late.go or life_test.go, and a course's website may have renamed it.
	alone := t
	alone.words = append(build, "main.go")
	alone.files = []file{{name: "main.go", content: main.content}}

	if len(b.helpersOf(main, ".go")) == 0 {
		return []string{b.executable()}, compileAny(b.compile, alone, whole)
	}
	return []string{b.executable()}, compileAny(b.compile, whole, alone)
}

// goCache returns the grader's own build cache.
func goCache() (string, error) {
	cache := os.Getenv("GOCACHE")
	if !filepath.IsAbs(cache) {
		caches, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(caches, "go-build")
	}
	if err := os.MkdirAll(cache, privateFolder); err != nil {
		return "", err
	}
	return realPath(cache)
}

var misnamedJava = lazy(`(?m)^(.+):\d+: error: .* should be declared in a file named (\S+\.java)`)

// compileJava lets javac find the sources from the main one. It finds a class only in a file of
// that name, so if it fails, it is given all the sources.
func (b builder) compileJava(tool []string, main file) ([]string, error) {
	java, err := findTool("java")
	if err != nil {
		return nil, err
	}
	// javac's messages are read in English. And it is done too soon for the slower of Java's two compilers to pay.
	javac := append(slices.Clone(tool), "-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1")
	roots := append(pathsTo(filepath.Dir(main.name)), ".") // One of these is the top of its package.
	javac = append(javac, "-encoding", "UTF-8", "-d", b.built,
		"-sourcepath", strings.Join(roots, string(filepath.ListSeparator)))

	// javac also insists on the ending in lower case.
	sources := append([]file{main}, b.helpersOf(main, ".java")...)
	sources[0].name = strings.TrimSuffix(main.name, filepath.Ext(main.name)) + ".java"
	compile := func(count int) error {
		t := task{words: slices.Clone(javac), files: slices.Concat(b.files, sources)}
		for _, f := range sources[:count] {
			t.words = append(t.words, inThisFolder(f.name))
		}
		return b.compile(t)
	}
	for _, count := range slices.Compact([]int{1, len(sources)}) {
		err = compile(count)
		if renameAsJavacAsks(sources, err) {
			err = compile(count)
		}
		if !errors.As(err, new(errCompile)) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	class, err := mainClassIn(b.built, stemOf(sources[0].name))
	// Without UTF-8 any special marks would both be "?".
	options := []string{"-Dfile.encoding=UTF-8", "-Dsun.stdout.encoding=UTF-8"}
	// A program may read the files beside its sources as resources.
	path := slices.Concat([]string{b.built}, roots, []string{filepath.Join("src", "main", "resources")})
	return slices.Concat(java, options, []string{"-cp", strings.Join(path, string(filepath.ListSeparator)), class}), err
}

// renameAsJavacAsks gives sources the names of their public classes, and reports whether any needed that.
func renameAsJavacAsks(sources []file, err error) bool {
	var messages errCompile
	errors.As(err, &messages)
	complaints := misnamedJava().FindAllStringSubmatch(string(messages), -1)
	for _, complaint := range complaints {
		for i, f := range sources {
			if f.name == filepath.Clean(complaint[1]) {
				sources[i].name = filepath.Join(filepath.Dir(f.name), filepath.Base(complaint[2]))
			}
		}
	}
	return len(complaints) > 0
}

// mainClassIn finds the compiled class that has a main method, and returns its name with its package.
// Of several, it takes the one that was compiled from the main source.
func mainClassIn(folder, sourceStem string) (string, error) {
	// A class file spells out the name of its source, and the name and type of each method.
	// Each text follows its length in two bytes.
	spelled := func(text string) []byte { return append([]byte{0, byte(len(text))}, text...) }
	var mains []file
	for _, path := range pathsBelow(folder, func(info fs.FileInfo) bool { return !info.IsDir() }) {
		if code, _ := os.ReadFile(path); bytes.Contains(code, spelled("main")) {
			name, _ := filepath.Rel(folder, path)
			mains = append(mains, file{name: filepath.ToSlash(name), content: code})
		}
	}
	if len(mains) == 0 {
		return "", errors.New("none of its classes has a main method")
	}
	mains = prefer(mains, func(f file) bool { return bytes.Contains(f.content, spelled(sourceStem+".java")) })
	mains = prefer(mains, func(f file) bool { return bytes.Contains(f.content, spelled("([Ljava/lang/String;)V")) })
	mains = prefer(mains, func(f file) bool { return stemOf(f.name) == sourceStem })
	return strings.ReplaceAll(strings.TrimSuffix(mains[0].name, ".class"), "/", "."), nil
}

// Running programs with the grader's own words.

// A withCommand is the words of -with, ready for use in any folder.
type withCommand struct {
	words  []string // nil without -with
	tools  []string // the first word, unless that is the submission
	shares []string // the later words that name files
	err    error    // why it cannot start anything
}

// submissionWord stands for the submission among the words of -with.
const submissionWord = "{}"

func parseWith(with string) withCommand {
	words := strings.Fields(with)
	if isRegularFile(with) {
		words = []string{with} // It is one path, which may have spaces.
	}
	// With a private HOME, "go run" would compile the standard library anew for each
	// test and time out. Building the submission comes to the same, and takes a moment.
	if len(words) == 0 || slices.Equal(words, []string{"go", "run"}) {
		return withCommand{}
	}
	w := withCommand{words: words}
	if !strings.Contains(words[0], submissionWord) {
		tool, err := exec.LookPath(filepath.FromSlash(words[0]))
		if err != nil {
			w.err = fmt.Errorf("cannot start %s: %w", words[0], withoutPath(errors.Unwrap(err)))
			return w
		}
		words[0], w.err = filepath.Abs(tool)
		w.tools = words[:1]
	}
	for i := 1; i < len(words); i++ {
		if !isRegularFile(words[i]) {
			continue
		}
		if !filepath.IsLocal(words[i]) { // It is not copied, and ../run.lisp means another file to a run.
			words[i], _ = filepath.Abs(words[i])
		}
		w.shares = append(w.shares, words[i])
	}
	return w
}

// wordsFor puts a name after the words, or in the place of {} among them.
func (w withCommand) wordsFor(name string) []string {
	var words []string
	for _, word := range w.words {
		words = append(words, strings.ReplaceAll(word, submissionWord, asOperand(name)))
	}
	if slices.Equal(words, w.words) {
		return append(words, asOperand(name))
	}
	if w.words[0] == submissionWord {
		words[0] = inThisFolder(words[0])
	}
	return words
}

// asOperand keeps a name from reading as an option, or as a file of options.
func asOperand(name string) string {
	if strings.IndexAny(name, "-+@") == 0 {
		return inThisFolder(name)
	}
	return name
}
