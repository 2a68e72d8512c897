package main

// What differs between languages: their tools, how a source is known to be the main one,
// how it is compiled, and how the tools word a failure.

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
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A language says how to run the sources with some endings.
type language struct {
	endings []string
	tools   []string // Of these commands, the first that is on the user's PATH is used.

	// loads matches where a source names others that it uses. Its groups hold their names.
	loads func() *regexp.Regexp

	// A compiled language has these two. compile returns the words that run the program.
	main    func() *regexp.Regexp
	compile func(b builder, tool []string, main file) ([]string, error)
}

var (
	pythonLoads = lazy(`(?m)^[ \t]*(?:import[ \t]+([\w., ]+)` +
		`|from[ \t]+\.+[ \t]+import[ \t]+([\w, ]+)` +
		`|from[ \t]+([\w.]+))`)
	nodeLoads  = lazy(`\b(?:require|import|from)\s*\(?\s*['"](\.[^'"]+)['"]`)
	lispLoads  = lazy(`(?im)^[^;\n]*\((?:load|require|compile-file)\s[^"\n]*"([^"]+)"`)
	shellLoads = lazy(`(?m)^[^#\n]*?([\w-]+)\.sh\b`)
	javaLoads  = lazy(`(?m)^[^/*\n]*?(?:\bnew\s+(\w+)|\b([A-Z]\w*)\.main\()`)
	cLoads     = lazy(`(?m)^\s*#\s*include\s*"([^"]+)\.(?:c|cc|cpp|cxx)"`)

	cMain    = lazy(`(?m)^\s*(?:(?:int|void|auto|signed|int32_t)\s+)?main\s*\(`)
	javaMain = lazy(`(?m)^[^/*\n]*\bvoid\s+main\s*\(`)
	goMain   = lazy(`(?m)^func main\(`)
)

func languages() []language {
	python := []string{"python3", "python"}
	if runtime.GOOS == "windows" {
		python = []string{"py -3", "python"} // There, python3 is often a stub that opens the Store.
	}
	return []language{
		{endings: []string{".py"}, tools: python, loads: pythonLoads},
		{endings: []string{".js", ".mjs"}, tools: []string{"node", "nodejs"}, loads: nodeLoads},
		{endings: lispEndings(), tools: []string{"sbcl --script", "clisp"}, loads: lispLoads},
		{endings: []string{".sh"}, tools: []string{"bash", "sh"}, loads: shellLoads},
		{endings: []string{".c"}, tools: cTools(), loads: cLoads, main: cMain, compile: builder.compileC},
		{endings: cppEndings(), tools: cppTools(), loads: cLoads, main: cMain, compile: builder.compileC},
		{endings: []string{".java"}, tools: []string{"javac"}, loads: javaLoads, main: javaMain, compile: builder.compileJava},
		{endings: []string{".go"}, tools: []string{"go"}, main: goMain, compile: builder.compileGo},
	}
}

func lispEndings() []string   { return []string{".lisp", ".lsp", ".cl"} }
func cppEndings() []string    { return []string{".cpp", ".cc", ".cxx"} }
func cTools() []string        { return []string{"cc", "gcc", "clang"} }
func cppTools() []string      { return []string{"c++", "g++", "clang++"} }
func headerEndings() []string { return []string{".h", ".hpp", ".hh", ".hxx"} }

// usualMainNames settle a choice between files or between functions, the first before the second.
func usualMainNames() []string { return []string{"main", "life"} }

func languageOf(name string) (language, bool) {
	for _, l := range languages() {
		if hasEnding(name, l.endings...) {
			return l, true
		}
	}
	return language{}, false
}

func isSource(f file) bool {
	_, ok := languageOf(f.name)
	return ok && !f.mode.IsDir()
}

// mayBeMain is true of any script, and of a compiled source with a function main.
func mayBeMain(f file) bool {
	l, _ := languageOf(f.name)
	return l.main == nil || l.main().Match(blockComment().ReplaceAll(f.content, nil))
}

var blockComment = lazy(`(?ms)^\s*/\*.*?\*/`)

var (
	testName    = lazy(`^(?:[Tt]ests?(?:[_A-Z-].*)?|.*(?:[_.-][Tt]ests?|[a-z]Tests?|\.spec))$`)
	asideFolder = lazy(`(?i)^(?:tests?|docs?|old|backups?|bak|build|target|cmake-build-.*|CMakeFiles|node_modules)$`)
)

// isSetAside is true of unit tests, old copies, and what other tools have written.
func isSetAside(name string) bool {
	isAside := func(folder string) bool {
		return isHidden(filepath.Base(folder)) || asideFolder().MatchString(filepath.Base(folder))
	}
	isPythonsOwn := slices.Contains([]string{"setup.py", "conftest.py", "__init__.py"}, filepath.Base(name))
	isByName := isHidden(filepath.Base(name)) || testName().MatchString(stemOf(name)) || isPythonsOwn
	return isByName || slices.ContainsFunc(pathsTo(filepath.Dir(name)), isAside)
}

// loadedNames holds the names of the sources that others use, in lower case and without their endings.
type loadedNames map[string]bool

func (names loadedNames) has(f file) bool {
	stem := strings.ToLower(stemOf(f.name))
	folder := strings.ToLower(filepath.Base(filepath.Dir(f.name)))
	return names[stem] || names[folder+"/"+stem]
}

// pythonFrom matches "from model import board, rules". Those may be files in the folder model, or mere functions.
var pythonFrom = lazy(`(?m)^[ \t]*from[ \t]+(?:[\w.]*\.)?(\w+)[ \t]+import[ \t(]+([\w, ]+)`)

func namesLoadedBy(sources []file) loadedNames {
	loaded := loadedNames{}
	for _, f := range sources {
		// The names are such as "board.lisp", or "game.board, rules as r".
		add := func(folder, names string) {
			for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == '.' }) {
				name, _, _ = strings.Cut(strings.TrimSpace(name), " as ")
				if !strings.EqualFold(name, stemOf(f.name)) {
					loaded[strings.ToLower(folder+name)] = true
				}
			}
		}
		if l, _ := languageOf(f.name); l.loads != nil {
			for _, groups := range l.loads().FindAllStringSubmatch(string(f.content), -1) {
				add("", filepath.Base(strings.Join(groups[1:], "")))
			}
		}
		if hasEnding(f.name, ".py") {
			for _, groups := range pythonFrom().FindAllStringSubmatch(string(f.content), -1) {
				add(groups[1]+"/", groups[2])
			}
		}
	}
	return loaded
}

// prefer is keep, but returns them all if none passes.
func prefer[T file | lispFunction](items []T, passes func(T) bool) []T {
	if kept := keep(items, passes); len(kept) > 0 {
		return kept
	}
	return items
}

// asOnThisSystem gives a source the line ends and the encoding that the tools here expect. A
// carriage return ends no line for sh or for Lisp's ~ directive, and javac stops at a byte-order mark.
func asOnThisSystem(f file) file {
	isC := hasEnding(f.name, slices.Concat([]string{".c"}, cppEndings(), headerEndings())...)
	if !isSource(f) && !isC {
		return f
	}
	text, _ := readText(bytes.NewReader(f.content)) // Reading from memory cannot fail.
	if hasEnding(f.name, ".c") || hasEnding(f.name, cppEndings()...) {
		text = withIntMain(text)
	}
	// C takes any bytes, and may hold one in a char.
	if !isC && !utf8.ValidString(text) && !namesItsEncoding().MatchString(text) {
		text = fromLatin1(text)
	}
	f.content = []byte(text)
	return f
}

var (
	namesItsEncoding = lazy(`^(?:.*\n)?#.*coding[:=]`) // as Python allows
	voidMain         = lazy(`(?m)^(\s*)void(\s+main\s*\()`)
	bareReturn       = lazy(`\breturn\s*;`)
)

// withIntMain mends Microsoft's "void main". Elsewhere that does not compile as C++,
// and as C it ends with whatever status is lying about, which would count as a crash.
func withIntMain(source string) string {
	start := voidMain().FindStringIndex(source)
	if start == nil || bareReturn().MatchString(source[start[0]:]) {
		return source
	}
	return voidMain().ReplaceAllString(source, "${1}int$2")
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

// installedTools returns the tool of each language that is installed. A script in
// one language may well start another, so they all count as needed.
func installedTools() []string {
	commands := [][]string{{"java"}}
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

// A program is a submission that is ready to run.
type program struct {
	task

	// second is another way to start it, if this one turns out to do nothing. It may be nil.
	second func() (task, error)
}

// A builder builds one submission.
type builder struct {
	ctx   context.Context
	box   *sandbox
	files []file
	built string // A compiler puts its result in this folder.
}

// buildSource returns the program that starts from one source.
func (b builder) buildSource(l language, main file) (program, error) {
	tool, err := findTool(l.tools...)
	if err != nil && !isRunnableScript(main) {
		return program{}, err
	}
	var p program
	p.task, err = b.taskFor(l, tool, main)
	definesFunctions := func(f file) bool { return bytes.Contains(bytes.ToLower(f.content), []byte("(defun")) }
	if hasEnding(main.name, lispEndings()...) && slices.ContainsFunc(keep(b.files, isSource), definesFunctions) {
		p.second = func() (task, error) { return callingLisp(p.task, main) }
	}
	return p, err
}

func (b builder) taskFor(l language, tool []string, main file) (task, error) {
	if l.compile == nil {
		words := []string{inThisFolder(filepath.Base(main.name))}
		if !isRunnableScript(main) {
			words = slices.Concat(tool, words)
		}
		return task{words: words, files: b.files, dir: filepath.Dir(main.name)}, nil
	}
	words, err := l.compile(b, tool, main)
	return task{words: words, files: b.files, needs: access{readable: []string{b.built}}}, err
}

// isRunnableScript reports whether a source is marked executable, and names an interpreter that is installed.
func isRunnableScript(f file) bool {
	line, _, _ := bytes.Cut(f.content, []byte("\n"))
	command, isScript := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(command)
	if !isScript || !isExecutable(f.mode) || len(words) == 0 {
		return false
	}
	if len(words) == 2 && filepath.Base(words[0]) == "env" {
		words = words[1:]
	}
	_, err := exec.LookPath(words[0])
	return err == nil
}

// Compiling.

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
		output := escapeCode().ReplaceAllString(string(r.stderr)+string(r.stdout), "")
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
		return isOurs && (!isSetAside(f.name) || isSetAside(main.name))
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
	helpers := b.helpersOf(main, append(cppEndings(), ".c")...)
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
		var refusal errCompile
		if err := b.compile(command(standard, asNamed)); !errors.As(err, &refusal) {
			return err
		}
		if fewest == "" || strings.Count(string(refusal), "error") < strings.Count(string(fewest), "error") {
			fewest = refusal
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
		for _, folder := range pathsTo(filepath.Dir(header.name)) {
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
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
	if !slices.ContainsFunc(b.files, func(f file) bool { return filepath.Base(f.name) == "go.mod" }) {
		whole.files = append(slices.Clone(b.files), file{name: "go.mod", content: []byte("module life\ngo 1.22\n")})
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
	// A JVM that is stopped leaves its statistics behind. And javac's messages are read in English.
	javac := append(slices.Clone(tool), "-J-XX:-UsePerfData", "-J-Duser.language=en")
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
	options := []string{"-Dfile.encoding=UTF-8", "-Dsun.stdout.encoding=UTF-8", "-XX:-UsePerfData"}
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
	classes := os.DirFS(folder)
	err := fs.WalkDir(classes, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		code, err := fs.ReadFile(classes, path)
		if bytes.Contains(code, spelled("main")) {
			mains = append(mains, file{name: path, content: code})
		}
		return err
	})
	if err != nil || len(mains) == 0 {
		return "", cmp.Or(err, errors.New("none of its classes has a main method"))
	}
	mains = prefer(mains, func(f file) bool { return bytes.Contains(f.content, spelled(sourceStem+".java")) })
	mains = prefer(mains, func(f file) bool { return bytes.Contains(f.content, spelled("([Ljava/lang/String;)V")) })
	mains = prefer(mains, func(f file) bool { return stemOf(f.name) == sourceStem })
	return strings.ReplaceAll(strings.TrimSuffix(mains[0].name, ".class"), "/", "."), nil
}

// Lisp. The course's students load their file at a prompt and then call a function, so many a file only defines some.

// A lispFunction is a defun at the top level. Its name is in lower case.
type lispFunction struct {
	name          string
	needsArgument bool
}

// callingLisp returns a task whose main source ends by calling the function that its author would.
func callingLisp(t task, main file) (task, error) {
	loaded := namesLoadedBy(t.files)
	var text []byte
	for _, f := range t.files {
		isLoaded := hasEnding(f.name, lispEndings()...) && loaded.has(f)
		if f.name == main.name || (isLoaded && !isSetAside(f.name)) {
			text = slices.Concat(text, f.content, []byte("\n"))
		}
	}
	functions, called := functionsIn(string(text))
	functions = keep(functions, func(f lispFunction) bool { return !f.needsArgument })
	if len(functions) == 0 {
		return task{}, errors.New("it only defines functions, and each of them needs an argument")
	}
	// If each is called, as when "Play again?" leads back to the start, only its name can tell.
	starts := keep(functions, func(f lispFunction) bool {
		return !called[f.name] || slices.Contains(usualMainNames(), f.name)
	})
	starts = prefer(starts, func(f lispFunction) bool { return !called[f.name] })
	for _, name := range usualMainNames() {
		starts = prefer(starts, func(f lispFunction) bool { return f.name == name })
	}
	if len(starts) != 1 {
		return task{}, errors.New("it only defines functions, and it is not clear which to call; name that one main")
	}
	main.content = fmt.Appendf(slices.Clone(main.content), "\n(%s)\n", starts[0].name)
	t.files = append(slices.Clone(t.files), main)
	return t, nil
}

// lispToken matches a comment of either kind, a string, a character such as #\(, a parenthesis, a quote, or a word.
var lispToken = lazy(`(?s);[^\n]*|#\|.*?\|#|"(?:\\.|[^"\\])*"|#\\.[^\s()]*|[()']|[^\s()'";]+`)

// functionsIn returns the functions that a text defines, and the names that one of them calls, other than its own.
func functionsIn(text string) (functions []lispFunction, called map[string]bool) {
	isComment := func(token string) bool { return strings.HasPrefix(token, ";") || strings.HasPrefix(token, "#|") }
	tokens := slices.DeleteFunc(lispToken().FindAllString(strings.ToLower(text), -1), isComment)
	called = map[string]bool{}
	depth := 0
	within := "" // the function that is being defined
	for i, token := range tokens {
		// A definition begins: ( defun NAME ( FIRST-PARAMETER, or has nil for its parameters.
		if form := tokens[i:]; depth == 0 && token == "(" {
			within = ""
			if len(form) >= 5 && form[1] == "defun" {
				within = form[2]
				needsArgument := form[3] == "(" && form[4] != ")" && !strings.HasPrefix(form[4], "&")
				functions = slices.DeleteFunc(functions, func(f lispFunction) bool { return f.name == within })
				functions = append(functions, lispFunction{name: within, needsArgument: needsArgument})
			}
		}
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth = max(0, depth-1)
		case i >= 3 && tokens[i-3] == "defun":
			// This is the first parameter, which follows a parenthesis as a call does.
		case within != "" && token != within && (tokens[i-1] == "(" || tokens[i-1] == "'"):
			called[token] = true
		}
	}
	return functions, called
}
