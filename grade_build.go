package main

// From a student's file or folder to a command that runs it. No shell is
// involved, and a name is never looked up in PATH or read as an option.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxCompileTime = time.Minute
	maxFolderBytes = 64 << 20
)

// A language says how to run the source files with some endings.
type language struct {
	endings []string

	// Of these commands, the first that is on the user's PATH is used.
	tools []string

	// compile returns the words that run the program. Without it, the tool runs the source itself.
	compile func(b builder, tool, sources []string) ([]string, error)
}

func languages() []language {
	python := []string{"python3", "python"}
	if runtime.GOOS == "windows" {
		python = []string{"py -3", "python"} // There, python3 is often a stub that opens the Store.
	}
	// The compilers are told the language, since they would take LIFE.C for C++, and LIFE.CC for no source.
	c := []string{"cc -x c", "gcc -x c", "clang -x c"}
	cpp := []string{"c++ -x c++", "g++ -x c++", "clang++ -x c++"}
	return []language{
		{endings: []string{".py"}, tools: python},
		{endings: []string{".c"}, tools: c, compile: builder.compileC},
		{endings: []string{".cpp", ".cc"}, tools: cpp, compile: builder.compileC},
		{endings: []string{".java"}, tools: []string{"javac"}, compile: builder.compileJava},
		{endings: []string{".go"}, tools: []string{"go build"}, compile: builder.compileGo},
		{endings: []string{".js"}, tools: []string{"node", "nodejs"}},
		{endings: []string{".lisp", ".lsp"}, tools: []string{"sbcl --script", "clisp"}},
		{endings: []string{".sh"}, tools: []string{"bash", "sh"}},
	}
}

func (l language) has(name string) bool {
	return slices.Contains(l.endings, strings.ToLower(filepath.Ext(name)))
}

func languageOf(name string) (language, bool) {
	for _, l := range languages() {
		if l.has(name) {
			return l, true
		}
	}
	return language{}, false
}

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

// errCompile is the fault of a program that does not compile. Any other error
// of building is no fault of the student's.
type errCompile string

func (e errCompile) Error() string { return "does not compile: " + string(e) }

// A program is a submission that is ready to run.
type program struct {
	words []string

	// Each run of a folder gets a copy of these files as its working directory.
	// Any other program has none, and runs in the grader's.
	files []folderFile

	// If it is a script that another one imports, it may be a mere module. This then says so.
	doubt error
}

// A builder builds one submission.
type builder struct {
	ctx     context.Context
	scratch string // The builder may fill this empty folder. Its path is absolute.
	dir     string // The compiler runs here.
}

// build returns the program that a name stands for. With some words to run it, that may be any name.
func build(ctx context.Context, name, with, scratch string) (program, error) {
	if with != "" {
		return program{words: commandWith(with, name)}, nil
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return program{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return program{}, fmt.Errorf("cannot start %s: %w", name, withoutPath(err))
	}
	b := builder{ctx: ctx, scratch: scratch, dir: filepath.Dir(path)}
	if info.IsDir() {
		return b.buildFolder(path)
	}
	if !info.Mode().IsRegular() {
		return program{}, fmt.Errorf("cannot start %s: not a regular file", name)
	}
	l, isSource := languageOf(name)
	if !isSource || isRunnableScript(path, info) {
		return program{words: []string{path}}, checkBatchName(path)
	}
	return b.buildSources(l, []string{path})
}

// commandWith puts a name after the words of -with, or in the place of {} among them.
func commandWith(with, name string) []string {
	words := strings.Fields(with)
	if info, err := os.Stat(with); err == nil && !info.IsDir() {
		words = []string{with} // It is one path, which may have spaces.
	}
	words[0] = filepath.FromSlash(words[0]) // Windows would take the / of ./run.bat for a switch.
	name = asOperand(name)
	if !strings.Contains(with, "{}") {
		return append(words, name)
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "{}", name)
	}
	if words[0] == filepath.Base(name) {
		words[0] = inThisFolder(name) // A student's "make" is not the one on the PATH.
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

func inThisFolder(name string) string { return "." + string(filepath.Separator) + name }

// checkBatchName refuses a name that Windows would let its shell read, since it runs a batch file with one.
func checkBatchName(path string) error {
	isBatch := slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(path)))
	if runtime.GOOS == "windows" && isBatch && strings.ContainsAny(path, "&^%!") {
		return errors.New("a batch file cannot be started safely with &, ^, % or ! in its path")
	}
	return nil
}

// isRunnableScript reports whether the system can execute a source file. Files
// that came by way of Windows are often marked executable, and yet cannot be.
func isRunnableScript(path string, info fs.FileInfo) bool {
	const anyoneExecutes = 0o111
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadSlice('\n')
	command, isScript := strings.CutPrefix(string(line), "#!")
	if !isScript || info.Mode()&anyoneExecutes == 0 || strings.Contains(command, "\r") {
		return false
	}
	words := strings.Fields(command)
	if len(words) == 2 && filepath.Base(words[0]) == "env" {
		words = words[1:]
	}
	_, err = exec.LookPath(append(words, "")[0])
	return err == nil
}

// buildSources returns the program that some files of one language make.
func (b builder) buildSources(l language, sources []string) (program, error) {
	tool, err := findTool(l.tools...)
	if err != nil {
		return program{}, err
	}
	if l.compile != nil {
		words, err := l.compile(b, tool, sources)
		return program{words: words}, err
	}
	script, err := b.mainScript(sources)
	if err != nil {
		return program{}, err
	}
	p := program{words: append(tool, script)}
	if importers := b.importersOf(script, sources); len(importers) > 0 {
		p.doubt = errUnclear(append(importers, script))
	}
	return p, nil
}

// mainScript also knows two names that are less sure signs than main and life.
// They count only for a script that no other imports.
func (b builder) mainScript(scripts []string) (string, error) {
	main, err := mainAmong(scripts)
	if err == nil {
		return main, nil
	}
	likely := slices.Concat(named("index", scripts), named("gameoflife", scripts))
	if len(likely) != 1 || len(named("main", scripts)) > 0 || len(b.importersOf(likely[0], scripts)) > 0 {
		return "", err
	}
	return likely[0], nil
}

// importersOf returns the other scripts that seem to import one.
func (b builder) importersOf(module string, scripts []string) []string {
	importsIt := func(line string) bool {
		return strings.Contains(line, stemOf(module)) && containsAny(line, "import", "require", "load", "source")
	}
	return slices.DeleteFunc(slices.Clone(scripts), func(script string) bool {
		return script == module || !slices.ContainsFunc(strings.Split(string(b.textOf(script)), "\n"), importsIt)
	})
}

// mainAmong returns the only one of some files, or the one that is named main or life.
func mainAmong(names []string) (string, error) {
	if len(names) == 1 {
		return names[0], nil
	}
	for _, wanted := range []string{"main", "life"} {
		candidates := named(wanted, names)
		if len(candidates) == 1 {
			return candidates[0], nil
		}
		if len(candidates) > 1 {
			return "", errUnclear(candidates)
		}
	}
	return "", fmt.Errorf("none is named main or life, so %w", errUnclear(names))
}

// named returns the files that have some name, apart from capitals, dashes and underscores.
func named(wanted string, paths []string) []string {
	withoutDashes := strings.NewReplacer("-", "", "_", "")
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !strings.EqualFold(withoutDashes.Replace(stemOf(path)), wanted)
	})
}

// stemOf is the name of a file without its folder and its ending.
func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func errUnclear(candidates []string) error {
	var names []string
	for _, name := range candidates {
		names = append(names, filepath.ToSlash(filepath.Clean(name)))
	}
	return fmt.Errorf("it is not clear which of these is the program: %s", shorten(strings.Join(names, ", ")))
}

// Compiling.

// compile runs a compiler, whose output goes to the scratch folder.
func (b builder) compile(words ...string) error {
	job := execution{
		words:     words,
		dir:       b.dir,
		env:       []string{"TMPDIR=" + b.scratch}, // A compiler that is stopped leaves its files behind.
		timeout:   maxCompileTime,
		maxOutput: maxOutput,
	}
	r, err := job.run(b.ctx)
	switch {
	case err != nil:
		return err
	case r.end == exitedNormally:
		return nil
	case r.end == crashed:
		messages := string(r.stderr) + string(r.stdout)
		return errCompile(firstError(strings.ReplaceAll(messages, b.dir+string(filepath.Separator), "")))
	}
	return errCompile("the compiler " + r.how)
}

// firstError picks from a compiler's messages the first that is no warning.
func firstError(messages string) string {
	lines := strings.Split(strings.TrimSpace(escapeCode().ReplaceAllString(messages, "")), "\n")
	i := slices.IndexFunc(lines, func(line string) bool {
		return containsAny(line, "error:", "undefined reference", "multiple definition", ".go:")
	})
	line := strings.TrimSpace(lines[max(0, i)])
	return line[:min(len(line), longestQuote)]
}

// textOf returns a source file. If it cannot be read, the compiler will say so.
func (b builder) textOf(source string) []byte {
	if !filepath.IsAbs(source) {
		source = filepath.Join(b.dir, source)
	}
	text, _ := os.ReadFile(source)
	return text
}

// withMain returns the sources that define a function main.
func (b builder) withMain(sources []string) []string {
	return slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		return !mainFunction().Match(b.textOf(source))
	})
}

var (
	mainFunction = lazy(`(?m)^\s*(?:(?:int|void|func)\s+)?main\s*\(`)
	includeLine  = lazy(`(?m)^\s*#\s*include\s*"([^"]+)"`)
	blockComment = lazy(`(?ms)^\s*/\*.*?\*/`)
	publicClass  = lazy(`(?m)^\s*public\s+(?:(?:final|abstract)\s+)*class\s+([\pL\d_$]+)`)
)

func (b builder) executable() string { return filepath.Join(b.scratch, "program.exe") }

// compileC compiles C or C++. A source that another includes is compiled only as part of that.
func (b builder) compileC(tool, sources []string) ([]string, error) {
	included := map[string]bool{}
	for _, source := range sources {
		for _, match := range includeLine().FindAllSubmatch(b.textOf(source), -1) {
			included[filepath.Base(string(match[1]))] = true
		}
	}
	if len(sources) > 1 {
		sources = slices.DeleteFunc(sources, func(source string) bool { return included[filepath.Base(source)] })
	}
	err := b.compile(slices.Concat(tool, []string{"-o", b.executable()}, sources, []string{"-lm"})...)
	if mains := b.withMain(sources); err != nil && len(mains) > 1 {
		return nil, errUnclear(mains)
	}
	return []string{b.executable()}, err
}

// withCopyNamed returns a builder whose folder has a copy of a lone source. Some compilers
// care what a file is called, and a course's website may have renamed it.
func (b builder) withCopyNamed(name, source string) (builder, error) {
	text := b.textOf(source)
	b.dir = b.scratch
	return b, os.WriteFile(filepath.Join(b.dir, name), text, privateFile)
}

// compileGo compiles the sources beside the one with main, since a package is one folder.
func (b builder) compileGo(tool, sources []string) ([]string, error) {
	if len(sources) == 1 {
		const name = "main.go"
		var err error
		if b, err = b.withCopyNamed(name, sources[0]); err != nil {
			return nil, err
		}
		sources = []string{name}
	}
	sources = slices.DeleteFunc(sources, func(source string) bool { return strings.HasSuffix(source, "_test.go") })
	mains := b.withMain(sources)
	if len(mains) > 1 {
		return nil, errUnclear(mains)
	}
	if len(mains) == 0 {
		return nil, errCompile("it has no function main")
	}
	sources = slices.DeleteFunc(sources, func(source string) bool {
		return filepath.Dir(source) != filepath.Dir(mains[0])
	})
	return []string{b.executable()}, b.compile(slices.Concat(tool, []string{"-o", b.executable()}, sources)...)
}

func (b builder) compileJava(tool, sources []string) ([]string, error) {
	java, err := findTool("java")
	if err != nil {
		return nil, err
	}
	classes := filepath.Join(b.scratch, "classes")
	if err := os.Mkdir(classes, privateFolder); err != nil {
		return nil, err
	}
	if len(sources) == 1 {
		name := publicClassIn(b.textOf(sources[0])) + ".java"
		if b, err = b.withCopyNamed(name, sources[0]); err != nil {
			return nil, err
		}
		sources = []string{name}
	}
	// An accent in a comment that was saved on Windows is an error in UTF-8, but any byte is Latin-1.
	encoding := "UTF-8"
	if slices.ContainsFunc(sources, func(source string) bool { return !utf8.Valid(b.textOf(source)) }) {
		encoding = "ISO-8859-1"
	}
	if err := b.compile(slices.Concat(tool, []string{"-encoding", encoding, "-d", classes}, sources)...); err != nil {
		return nil, err
	}
	class, err := mainClassIn(classes)
	// Without UTF-8 any special marks would both be "?". And a JVM that is stopped leaves its statistics behind.
	options := []string{"-Dfile.encoding=UTF-8", "-Dsun.stdout.encoding=UTF-8", "-XX:-UsePerfData"}
	return slices.Concat(java, options, []string{"-cp", classes, class}), err
}

// publicClassIn returns the name that Java wants a source file to have. Without a public class, any will do.
func publicClassIn(source []byte) string {
	match := publicClass().FindSubmatch(blockComment().ReplaceAll(source, []byte("\n")))
	if match == nil {
		return "Main"
	}
	return string(match[1])
}

// mainClassIn finds the compiled class that has a main method, and returns its name with its package.
func mainClassIn(folder string) (string, error) {
	// A class file spells out the name and the type of each method. This is the name with its length.
	const mainName, mainType = "\x00\x04main", "([Ljava/lang/String;)V"
	var mains []string
	classes := os.DirFS(folder)
	err := fs.WalkDir(classes, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		code, err := fs.ReadFile(classes, path)
		if bytes.Contains(code, []byte(mainName)) && bytes.Contains(code, []byte(mainType)) {
			mains = append(mains, path)
		}
		return err
	})
	if err != nil || len(mains) == 0 {
		return "", cmp.Or(err, errors.New("none of its classes has a main method"))
	}
	path, err := mainAmong(mains)
	return strings.ReplaceAll(strings.TrimSuffix(path, ".class"), "/", "."), err
}

// Folders.

// Nobody but the grader has any business with a student's copies.
const (
	privateFolder = 0o700
	privateFile   = 0o600
)

// A folderFile is a file or a folder within a submission.
type folderFile struct {
	name   string // This is its path from the top of the submission.
	source string // It is read from here, which differs for a link.
	mode   fs.FileMode
}

func (b builder) buildFolder(folder string) (program, error) {
	files, err := listFolder(folder)
	if err != nil {
		return program{}, err
	}
	l, sources, err := sourcesAmong(files)
	if err != nil {
		return program{}, err
	}
	b.dir = filepath.Join(b.scratch, "source")
	if err := copyFiles(files, b.dir); err != nil {
		return program{}, err
	}
	p, err := b.buildSources(l, sources)
	p.files = files
	return p, err
}

// listFolder lists what a copy of a folder holds. It leaves out a link, unless
// that leads to a file within the folder, and whatever is no file at all.
func listFolder(folder string) ([]folderFile, error) {
	const leastBytes = 512 // Even an empty file takes room.
	top, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, withoutPath(err)
	}
	var files []folderFile
	var total int64
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == top {
			return err
		}
		source, info, ok := resolveWithin(top, path)
		if !ok || (info.IsDir() && !entry.IsDir()) {
			return nil
		}
		total += max(info.Size(), leastBytes)
		if total > maxFolderBytes {
			return fmt.Errorf("the folder is %w", errTooLarge(maxFolderBytes))
		}
		name, err := filepath.Rel(top, path)
		files = append(files, folderFile{name: name, source: source, mode: info.Mode()})
		return err
	})
	return files, err
}

// resolveWithin follows any link at path, and fails unless that ends at a file or a folder below top.
func resolveWithin(top, path string) (source string, info fs.FileInfo, ok bool) {
	source, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, false
	}
	if name, err := filepath.Rel(top, source); err != nil || !filepath.IsLocal(name) {
		return "", nil, false
	}
	info, err = os.Stat(source)
	return source, info, err == nil && (info.IsDir() || info.Mode().IsRegular())
}

func copyFiles(files []folderFile, to string) error {
	if err := os.Mkdir(to, privateFolder); err != nil {
		return err
	}
	for _, f := range files {
		if err := f.copyTo(filepath.Join(to, f.name)); err != nil {
			return fmt.Errorf("copying %s: %w", f.name, withoutPath(err))
		}
	}
	return nil
}

func (f folderFile) copyTo(path string) error {
	if f.mode.IsDir() {
		return os.Mkdir(path, privateFolder)
	}
	content, err := os.ReadFile(f.source)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, f.mode.Perm()|privateFile)
}

// removeScratch removes a temporary folder, even if a program has locked parts of it.
func removeScratch(folder string) {
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			os.Chmod(path, privateFolder)
		}
		return nil
	})
	os.RemoveAll(folder)
}

// sourcesAmong returns the language of a folder, and its sources. Beside a
// program there may be a script that builds it or plots its results.
func sourcesAmong(files []folderFile) (language, []string, error) {
	var all []string
	for _, f := range files {
		if _, isSource := languageOf(f.name); isSource && !f.mode.IsDir() && !isByProduct(f.name) {
			all = append(all, inThisFolder(f.name))
		}
	}
	if len(all) == 0 {
		return language{}, nil, errors.New("the folder has no source file in a known language; -with can run it")
	}
	isShell := func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".sh") }
	if others := slices.DeleteFunc(slices.Clone(all), isShell); len(others) > 0 {
		all = others
	}
	l, _ := languageOf(all[0])
	if slices.ContainsFunc(all, func(name string) bool { return !l.has(name) }) {
		main, err := mainAmong(all)
		if err != nil {
			return language{}, nil, err
		}
		l, _ = languageOf(main)
	}
	return l, slices.DeleteFunc(all, func(name string) bool { return !l.has(name) }), nil
}

// isByProduct is true of what an editor, an archiver or a build tool has left in a folder.
func isByProduct(name string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(name), "/"), func(part string) bool {
		isHidden := strings.HasPrefix(part, ".")
		return isHidden || slices.Contains([]string{"__MACOSX", "node_modules", "venv", "CMakeFiles"}, part)
	})
}
