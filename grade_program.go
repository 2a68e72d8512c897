package main

// Finding a student's program, from the names and the text of their files: which languages there
// are, which file is the one to start, and in Lisp which function. Nothing is run here.

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A language says how to run the sources with some endings.
type language struct {
	endings []string
	tools   []string // Of these commands, the first that is on the user's PATH is used.

	// loads matches where a source names others that it uses. One of its groups holds their
	// names, which may have folders and endings, and commas between them.
	loads func() *regexp.Regexp

	// main matches the function at which a program begins. It is nil unless the language
	// is compiled, and builder.compileProgram then says how.
	main func() *regexp.Regexp
}

var (
	pythonLoads = lazy(`(?m)^[ \t]*(?:import[ \t]+([\w., ]+)` +
		`|from[ \t]+\.+[ \t]+import[ \t]+([\w, ]+)` +
		`|from[ \t]+([\w.]+)[ \t]+import)`)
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
		{endings: lispEndings(), tools: []string{"sbcl --script", clisp}, loads: lispLoads},
		{endings: []string{".sh"}, tools: []string{"bash", "sh"}, loads: shellLoads},
		{endings: []string{".c"}, tools: cTools(), loads: cLoads, main: cMain},
		{endings: cppEndings(), tools: cppTools(), loads: cLoads, main: cMain},
		{endings: []string{".java"}, tools: []string{"javac"}, loads: javaLoads, main: javaMain},
		{endings: []string{".go"}, tools: []string{"go"}, main: goMain},
	}
}

// clisp would take a source for ASCII, unless the locale says otherwise.
const clisp = "clisp -E utf-8"

func lispEndings() []string    { return []string{".lisp", ".lsp", ".cl"} }
func cAndCppEndings() []string { return append(cppEndings(), ".c") }
func cppEndings() []string     { return []string{".cpp", ".cc", ".cxx"} }
func cTools() []string         { return []string{"cc", "gcc", "clang"} }
func cppTools() []string       { return []string{"c++", "g++", "clang++"} }
func headerEndings() []string  { return []string{".h", ".hpp", ".hh", ".hxx"} }

// preferUsualName settles a choice between files or between functions: the one named main, or else life.
func preferUsualName[T file | lispFunction](items []T, nameOf func(T) string) []T {
	items = prefer(items, func(item T) bool { return nameOf(item) == "main" })
	return prefer(items, func(item T) bool { return nameOf(item) == "life" })
}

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

// mayBeMain is true of any interpreted source, and of a compiled source with a function main.
func mayBeMain(f file) bool {
	l, _ := languageOf(f.name)
	return l.main == nil || l.main().Match(blockComment().ReplaceAll(f.content, nil))
}

var blockComment = lazy(`(?ms)^\s*/\*.*?\*/`)

var (
	testName    = lazy(`^(?:[Tt]ests?(?:[_A-Z-].*)?|.*(?:[_.-][Tt]ests?|[a-z]Tests?|\.spec))$`)
	testLibrary = lazy(`(?m)^(?:import|from) (?:unittest|pytest)\b`)
	asideFolder = lazy(`(?i)^(?:tests?|docs?|old|backups?|bak|build|target|cmake-build-.*|CMakeFiles|node_modules)$`)
)

// isSetAside is true of unit tests, old copies, and what other tools have written.
func isSetAside(f file) bool {
	name := filepath.Base(f.name)
	// A name such as testlife.py or latest.py does not tell by itself.
	mayBeATest := strings.Contains(strings.ToLower(name), "test")
	isATest := testName().MatchString(stemOf(name)) || (mayBeATest && testLibrary().Match(f.content))
	isPythonsOwn := slices.Contains([]string{"setup.py", "conftest.py", "__init__.py"}, name)
	isInAsideFolder := slices.ContainsFunc(pathsTo(filepath.Dir(f.name)), func(folder string) bool {
		return asideFolder().MatchString(filepath.Base(folder))
	})
	isOfATool := isPythonsOwn || slices.ContainsFunc(pathsTo(f.name), isHidden)
	return isATest || isOfATool || isInAsideFolder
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
				declaresIt := hasEnding(f.name, ".java") && bytes.Contains(f.content, []byte("class "+name+" "))
				if !declaresIt && !strings.EqualFold(name, stemOf(f.name)) {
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

// Choosing the main file.

var errLooksLikeAClass = errors.New("it holds several programs")

// programsAmong returns the files that a student might start, or give to the compiler.
// Each step narrows the choice, unless it would leave nothing:
//
//	life.py  board.py  test_board.py  old/life.py  run.sh  README
//	life.py  board.py  test_board.py  old/life.py  run.sh          sources
//	life.py  board.py                              run.sh          not set aside
//	life.py  board.py                                              no .sh file, which would only start them
//	life.py                                                        not loaded by another
func programsAmong(files []file) []file {
	sources := keep(files, isSource)
	if len(sources) == 0 {
		sources = keep(files, canBeExecuted)
	}
	// If what is left has no main, the program was wrongly set aside: it may well be called test.c.
	inUse := keep(sources, func(f file) bool { return !isSetAside(f) })
	if !slices.ContainsFunc(inUse, mayBeMain) {
		inUse = sources
	}
	inUse = prefer(inUse, func(f file) bool { return !hasEnding(f.name, ".sh") })

	mains := keep(inUse, mayBeMain)
	if len(mains) == 0 {
		return inUse[:min(1, len(inUse))] // Its main is in a header or a macro, or nowhere. The compiler will know.
	}
	loaded := namesLoadedBy(inUse)
	return prefer(mains, func(f file) bool { return !loaded.has(f) })
}

// chooseAmong is for several files that could each be the program.
func chooseAmong(mains []file) (file, error) {
	// A folder that holds the others is the project's own, and those are copies or tools. But two
	// side by side are more likely two students, even if the teacher's solution lies above them.
	outermost := filepath.Dir(mains[0].name)
	for _, a := range mains {
		for _, b := range mains {
			if !isWithin(a.name, filepath.Dir(b.name)) && !isWithin(b.name, filepath.Dir(a.name)) {
				return file{}, fmt.Errorf("%w (%s)", errLooksLikeAClass, namesOf(mains))
			}
		}
		if !isWithin(a.name, outermost) {
			outermost = filepath.Dir(a.name)
		}
	}
	// A source in another language is no copy: plot.py may lie above src/game.c.
	inOtherLanguage := func(f file) bool { return filepath.Ext(f.name) != filepath.Ext(mains[0].name) }
	if !slices.ContainsFunc(mains, inOtherLanguage) {
		mains = keep(mains, func(f file) bool { return filepath.Dir(f.name) == outermost })
	}
	mains = preferUsualName(mains, func(f file) string { return strings.ToLower(strings.Trim(stemOf(f.name), "_")) })
	if len(mains) > 1 {
		return file{}, fmt.Errorf("it is not clear which of these is the program: %s", namesOf(mains))
	}
	return mains[0], nil
}

func namesOf(files []file) string {
	var names []string
	for _, f := range files {
		names = append(names, filepath.ToSlash(f.name))
	}
	return shorten(strings.Join(names, ", "))
}

// Lisp. The course's students load their file at a prompt and then call a function, so many a file only defines some.

// A lispFunction is a defun at the top level. Its name is in lower case.
type lispFunction struct {
	name          string
	needsArgument bool
}

func definesFunctions(f file) bool {
	return isSource(f) && strings.Contains(strings.ToLower(string(f.content)), "(defun")
}

// withLispCall returns a main source that ends by calling the function that its author would.
func withLispCall(main file, files []file) (file, error) {
	loaded := namesLoadedBy(files)
	var text []byte
	for _, f := range files {
		isLoaded := hasEnding(f.name, lispEndings()...) && loaded.has(f)
		if f.name == main.name || (isLoaded && !isSetAside(f)) {
			text = slices.Concat(text, f.content, []byte("\n"))
		}
	}
	functions, called := functionsIn(string(text))
	functions = keep(functions, func(f lispFunction) bool { return !f.needsArgument })
	if len(functions) == 0 {
		return file{}, errors.New("it only defines functions, and each of them needs an argument")
	}
	// If each is called, as when "Play again?" leads back to the first, only its name can tell.
	entries := keep(functions, func(f lispFunction) bool { return !called[f.name] })
	if len(entries) == 0 {
		entries = keep(functions, func(f lispFunction) bool { return f.name == "main" || f.name == "life" })
	}
	entries = preferUsualName(entries, func(f lispFunction) string { return f.name })
	if len(entries) != 1 {
		return file{}, errors.New("it only defines functions, and it is not clear which to call; name that one main")
	}
	main.content = fmt.Appendf(slices.Clone(main.content), "\n(%s)\n", entries[0].name)
	return main, nil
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
		case within == "" || token == within:
			// Only a call from another function counts.
		case tokens[i-1] == "(" || tokens[i-1] == "'":
			called[token] = true
		}
	}
	return functions, called
}
