package main

// From the arguments of -grade to submissions: which files are one student's, under their own names, unpacked,
// spelled as the tools here expect, and with the one to start.
//
// Each argument becomes a submission or a part of one, unless its name is a system's litter.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// A handIn is the arguments that belong to one student: a file, a folder, or the files that a course system has named.
type handIn struct {
	name    string // in the results
	paths   []string
	program string // If several of the paths are programs, this is the one to start.
}

// handInsAmong sorts some arguments by student, in the order in which each first appears.
func handInsAmong(paths []string) []handIn {
	var groups []handIn
	placeOf := map[string]int{} // for each student that a course system has named
	for _, path := range paths {
		if isLitter(path) {
			continue
		}
		d, isDownload := parseDownload(path)
		if isDownload && isRegularFile(path) {
			if place, isKnown := placeOf[d.student]; isKnown && !slices.Contains(groups[place].paths, path) {
				groups[place].name = d.student
				groups[place].paths = append(groups[place].paths, path)
				continue
			}
			placeOf[d.student] = len(groups)
		}
		groups = append(groups, handIn{name: path, paths: []string{path}})
	}
	var handIns []handIn
	for _, group := range groups {
		handIns = append(handIns, group.split()...)
	}
	return handIns
}

// split makes a hand-in of each program, if Canvas seems to have named several for one student. Other
// names look just like Canvas's: cs101_2026_4410023_life.py and cs101_2026_4410077_life.py are two students.
func (h handIn) split() []handIn {
	if canvasIDOf(h.paths[0]) == "" || len(h.paths) == 1 {
		return []handIn{h}
	}
	var files []file
	for _, path := range h.paths {
		// Each is read by itself, since a whole class may be too large. One that fails is known by its name.
		var set fileSet
		if err := set.addPath(path, filepath.Base(path)); err != nil {
			set.files = []file{{name: filepath.Base(path), path: path}}
		}
		files = append(files, set.files...)
	}
	programs := separatePrograms(asOnThisSystem(withoutTxt(withOwnNames(files))))
	if len(programs) < 2 {
		return []handIn{h}
	}
	others := keep(h.paths, func(path string) bool {
		return !slices.ContainsFunc(programs, func(f file) bool { return f.path == path && isArchive(f) })
	})
	var handIns []handIn
	for _, f := range programs {
		if isArchive(f) {
			handIns = append(handIns, handIn{name: f.path, paths: []string{f.path}})
		} else {
			handIns = append(handIns, handIn{name: f.path, paths: others, program: f.path})
		}
	}
	return handIns
}

// separatePrograms returns the files that may each be all that some student has written.
func separatePrograms(files []file) []file {
	// A .sh file that names another source is only a way to start that.
	standsAlone := func(sh file) bool {
		isNamed := func(f file) bool { return f.name != sh.name && bytes.Contains(sh.content, []byte(f.name)) }
		return hasEnding(sh.name, ".sh") && !slices.ContainsFunc(keep(files, isSource), isNamed)
	}
	programs := slices.Concat(programsAmong(files), programsAmong(keep(files, standsAlone)), keep(files, isArchive))
	return keep(files, func(f file) bool {
		hasItsName := func(other file) bool { return other.name == f.name }
		if len(programs) > 0 {
			return slices.ContainsFunc(programs, hasItsName) // Its namesake is a program too, even a broken one.
		}
		return !isDocument(f) && len(keep(files, hasItsName)) > 1 // They are in a language that -with can run.
	})
}

// A download is a file that a course system has put its own name on.
type download struct {
	student  string // the folder, and the part of the name that all of a student's files share
	name     string // the student's own name for it, or "" for a receipt
	canvasID string // Canvas gives a later file a higher one.
}

var (
	// Each of these expressions has two groups: the part that all of a student's files share, and the file's own name.
	downloadName = lazy(strings.Join([]string{
		// Blackboard: Project 4_jdoe_attempt_2026-04-17-23-10-05_life.lisp, and a receipt with .txt for _life.lisp
		`^(.+_attempt_\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$`,
		// Moodle: Jo Doe_482201_assignsubmission_file_Life.java
		`^(.+_\d+)_assignsubmission_[a-z]+_(.+)$`,
		// Brightspace: 13394-80551 - Jo Doe - Mar 29, 2018 1205 PM - Life.java
		`^(\d+-\d+ - .+? \d{4} \d{3,4}(?: [AP]M)?) - (.+)$`,
	}, "|"))

	// doejo_48220_9920460_game.h, and doejo_LATE_48220_9920461_main-2.cpp
	canvasName = lazy(`^(.+?)(?i:_late)?(_\d{4,})_(\d{4,})_(.+)$`)

	// Canvas numbers a name that it has seen before: main-2.cpp, p4-1.tar.gz or life.lisp-1.txt.
	copyNumber = lazy(`^(.+)(-\d+)((?:\.\w+){0,2})$`)
)

func parseDownload(path string) (d download, ok bool) {
	folder, name := filepath.Split(path)
	if parts := downloadName().FindStringSubmatch(name); parts != nil {
		parts = append(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "")
		d = download{student: folder + parts[1], name: parts[2]}
	} else if parts := canvasName().FindStringSubmatch(name); parts != nil {
		d = download{student: folder + parts[1] + parts[2], canvasID: parts[3], name: parts[4]}
	}
	// A student's file may be called anything, ".." too.
	if d.name != "" && !isPlainName(d.name) {
		return download{}, false
	}
	return d, d.student != ""
}

func canvasIDOf(path string) string {
	d, _ := parseDownload(path)
	return d.canvasID
}

func isPlainName(name string) bool { return name != "." && filepath.IsLocal(name) }

// withOwnNames takes a course system's names off a student's files, and puts the later ones last.
func withOwnNames(files []file) []file {
	slices.SortStableFunc(files, func(a, b file) int { return compareDigits(canvasIDOf(a.name), canvasIDOf(b.name)) })

	var own []file
	for _, f := range files {
		d, isDownload := parseDownload(f.name)
		if isDownload && d.name == "" {
			continue
		}
		f.name = cmp.Or(d.name, f.name)
		if parts := copyNumber().FindStringSubmatch(f.name); parts != nil && d.canvasID != "" {
			// In part-1.lisp the number is the student's own, if another file loads it so.
			namesIt := func(other file) bool { return bytes.Contains(other.content, []byte(parts[1]+parts[2])) }
			if plain := parts[1] + parts[3]; isPlainName(plain) && !slices.ContainsFunc(files, namesIt) {
				f.name = plain
			}
		}
		own = append(own, f)
	}
	return own
}

// A submission is what one student has handed in.
type submission struct {
	files       []file
	nameForWith string // what -with calls it within a copy: its one file, or "." for the whole
	wasPacked   bool   // The files come from archives.

	main       file   // the file to start, once that is known
	passedOver []file // the other programs that it was chosen from
}

func (h handIn) read() (submission, error) {
	if _, err := os.Stat(h.paths[0]); err != nil {
		return submission{}, fmt.Errorf("cannot start %s: %w", h.paths[0], withoutPath(err))
	}
	files, err := h.readFiles()
	if err != nil {
		return submission{}, err
	}
	hasLooseSource := slices.ContainsFunc(files, func(f file) bool { return isSource(f) && !isSetAside(f) })
	s := submission{wasPacked: h.program == "" && !hasLooseSource && slices.ContainsFunc(files, isArchive)}
	if s.wasPacked {
		// A README or a receipt beside an archive is no part of the program.
		if files, err = contentsOf(keep(files, isArchive)); err != nil {
			return submission{}, err
		}
	}
	if h.program != "" || !slices.ContainsFunc(files, isSource) {
		files = withoutTxt(files)
	}
	files = asOnThisSystem(files)
	if h.program != "" {
		// Canvas gives each file an id of its own. So in cs101_2026_4410023_board.py it
		// is a student's, and that file counts before a classmate's of the same name.
		files = append(files, keep(files, func(f file) bool { return canvasIDOf(f.path) == canvasIDOf(h.program) })...)
		s.main = files[slices.IndexFunc(files, func(f file) bool { return f.path == h.program })]
		files = append(files, s.main)
	}
	s.files = latestOfEachName(files)
	s.nameForWith = "."
	if s.wasPacked || !isFolder(h.paths[0]) {
		s.nameForWith = cmp.Or(s.main.name, loneProgramAmong(s.files))
	}
	return s, nil
}

func (h handIn) readFiles() ([]file, error) {
	var set fileSet
	if isFolder(h.paths[0]) {
		err := set.addPath(h.paths[0], ".")
		return set.files, err
	}
	for _, path := range h.paths {
		if err := set.addPath(path, filepath.Base(path)); err != nil {
			return nil, err
		}
	}
	return withOwnNames(set.files), nil
}

// loneProgramAmong returns the name of the only file, or of the only one that is no document. Else it returns ".".
func loneProgramAmong(files []file) string {
	if len(files) > 1 {
		files = slices.DeleteFunc(slices.Clone(files), isDocument)
	}
	if len(files) != 1 {
		return "."
	}
	return files[0].name
}

func isDocument(f file) bool {
	return f.name == "." || hasEnding(f.name, ".txt", ".md", ".pdf", ".docx", ".png", ".jpg")
}

// chooseProgram finds the file to start, unless that is known. The submission is called name in the results.
func (s *submission) chooseProgram(name string) error {
	if s.main.name != "" {
		return nil
	}
	s.files = withoutOuterFolders(s.files)
	programs := programsAmong(s.files)
	archives := keep(s.files, isArchive)
	var err error
	switch candidates := slices.Concat(programs, archives); {
	case isSeveralStudents(candidates):
		err = fmt.Errorf("%w (%s)", errLooksLikeAClass, namesOf(candidates))
	case len(programs) == 0 && len(archives) > 0:
		return fmt.Errorf("it holds only other archives (%s); unpack it, and grade those", namesOf(archives))
	case len(programs) == 0:
		return errors.New("it has no source in a known language, and nothing to execute")
	default:
		s.main, err = chooseAmong(programs)
		s.passedOver = keep(candidates, func(f file) bool { return err == nil && f.name != s.main.name })
	}
	switch {
	case !errors.Is(err, errLooksLikeAClass):
		return err
	case s.wasPacked && !isFolder(name):
		return fmt.Errorf("%w; if it is a class, unpack it and grade what is in it", err)
	}
	return fmt.Errorf("%w; if it is a class, grade %s", err, filepath.Join(name, "*"))
}

// describeChoice says which of several programs was started, or returns "" if there was only one.
func (s submission) describeChoice() string {
	if len(s.passedOver) == 0 {
		return ""
	}
	return fmt.Sprintf("ran %s, and not %s", namesOf([]file{s.main}), namesOf(s.passedOver))
}

// isSeveralStudents is true of a course system's download as a whole.
func isSeveralStudents(files []file) bool {
	students := map[string]bool{}
	for _, f := range files {
		if d, ok := parseDownload(f.name); ok {
			students[d.student] = true
		}
	}
	return len(students) > 1
}

// Sources that were saved on Windows.

// withoutTxt takes off the .txt that Notepad adds to life.py.
func withoutTxt(files []file) []file {
	for i, f := range files {
		plain := strings.TrimSuffix(f.name, filepath.Ext(f.name))
		if hasEnding(f.name, ".txt") && isCode(file{name: plain}) {
			files[i].name = plain
		}
	}
	return files
}

func isCode(f file) bool { return isSource(f) || hasEnding(f.name, headerEndings()...) }

// asOnThisSystem gives the sources the line ends and the encoding that the tools here expect. A
// carriage return ends no line for sh or for Lisp's ~ directive, and javac stops at a byte-order mark.
func asOnThisSystem(files []file) []file {
	for i, f := range files {
		if !isCode(f) {
			continue
		}
		text, _ := readText(bytes.NewReader(f.content)) // Reading from memory cannot fail.
		switch {
		case hasEnding(f.name, append(cAndCppEndings(), headerEndings()...)...):
			text = withIntMain(text) // C takes any bytes, and may hold one in a char.
		case !utf8.ValidString(text) && !namesItsEncoding().MatchString(text):
			text = fromLatin1(text)
		}
		files[i].content = []byte(text)
	}
	return files
}

var (
	namesItsEncoding = lazy(`^(?:.*\n)?#.*coding[:=]`)                // as Python allows
	voidMain         = lazy(`(?ms)^\s*void\s+main\s*\(.*?(?:^\}|\z)`) // up to its closing brace
	bareReturn       = lazy(`\breturn\s*;`)
)

// withIntMain mends Microsoft's "void main". Elsewhere that does not compile as C++,
// and as C it ends with whatever status is lying about, which would count as a crash.
func withIntMain(source string) string {
	return voidMain().ReplaceAllStringFunc(source, func(main string) string {
		return bareReturn().ReplaceAllString(strings.Replace(main, "void", "int", 1), "return 0;")
	})
}
