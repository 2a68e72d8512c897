package main

// The private folder of each run, and what else it may reach. Nothing here knows Life.
//
//	life-grade-123/      one grading; no program can see into it
//	    built-456/       what a compiler has made of one submission, which its runs may read
//	    run-789/         one run, or one compiler's, which may write here
//	        submission/  a fresh copy of the student's files, and of the shared ones
//	        home/  tmp/

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A sandbox is where all the programs of one grading run.
type sandbox struct {
	folder    string
	shared    []file  // copied into each run
	allowed   *access // nil if the programs are trusted
	variables []string
}

// newSandbox fails if the programs cannot be confined, unless they are trusted. Every run is given the shares, and
// may use the tools wherever those are installed. None may read what is private: the submissions and the report.
func newSandbox(trust bool, shares, tools, private []string) (*sandbox, error) {
	copied, inPlace, err := readShares(shares, private)
	if err != nil {
		return nil, err
	}
	if !trust {
		if err := checkConfining(); err != nil {
			return nil, fmt.Errorf("cannot confine the programs: %w; -trust runs them with your own rights", err)
		}
	}
	folder, err := os.MkdirTemp("", "life-grade-")
	if err == nil {
		folder, err = realPath(folder)
	}
	if err != nil {
		return nil, fmt.Errorf("making a folder for the runs: %w", err)
	}
	box := &sandbox{folder: folder, shared: copied, variables: os.Environ()}
	if !trust {
		allowed := commonAccess(tools, append(slices.Clone(private), folder))
		allowed.readable = append(allowed.readable, allBut([]string{folder}, inPlace)...)
		box.allowed = &allowed
		box.variables = commonVariables()
	}
	return box, nil
}

// readShares returns the files that each run gets a copy of, and the paths that it may read where they are.
func readShares(shares, private []string) (copied []file, inPlace []string, err error) {
	var set fileSet
	for _, share := range shares {
		path, err := realPath(share)
		if err == nil {
			err = checkShare(path, private)
		}
		if err == nil && filepath.IsLocal(share) {
			err = set.addPath(path, filepath.Clean(share))
		} else {
			inPlace = append(inPlace, path)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("cannot share %s: %w", share, withoutPath(err))
		}
	}
	return set.files, inPlace, nil
}

func checkShare(share string, private []string) error {
	for _, name := range private {
		if path, err := realPath(name); err == nil && isWithin(path, share) {
			return fmt.Errorf("every student could then read %s", name)
		}
	}
	return nil
}

func (box *sandbox) close() { removeFolder(box.folder) }

// newFolder makes an empty folder, which the caller should remove.
func (box *sandbox) newFolder(purpose string) (string, error) {
	return os.MkdirTemp(box.folder, purpose+"-")
}

// A task is a command, and what it needs beyond what all may have.
type task struct {
	words     []string
	files     []file
	dir       string // where it runs, among the files
	needs     access
	variables []string
}

// run runs a task in a folder of its own, which is gone afterwards. The caller sets the input and the limits of x.
func (box *sandbox) run(ctx context.Context, t task, x execution) (recording, error) {
	folder, err := box.newFolder("run")
	if err != nil {
		return recording{}, err
	}
	defer removeFolder(folder)
	top := filepath.Join(folder, "submission")
	home := filepath.Join(folder, "home")
	temporary := filepath.Join(folder, "tmp")

	x.words = t.words
	x.folder = folder
	x.dir = filepath.Join(top, t.dir)
	x.env = slices.Concat(box.variables, t.variables, []string{"TMPDIR=" + temporary, box.javaOptions(home, temporary)})
	if box.allowed != nil {
		allowed := box.allowed.plus(t.needs).plus(access{writable: []string{folder}})
		x.allowed = &allowed
		x.env = append(x.env, "HOME="+home)
	}
	err = errors.Join(
		os.Mkdir(home, privateFolder),
		os.Mkdir(temporary, privateFolder),
		copyFiles(t.files, top),
		copyFiles(box.shared, x.dir),
	)
	if err != nil {
		return recording{}, err
	}
	r, err := x.run(ctx)
	if errors.Is(err, fs.ErrPermission) && !allowsPrograms(temporary) {
		return r, fmt.Errorf("programs cannot be executed in %s; set TMPDIR to a folder where they can", os.TempDir())
	}
	// The student knows these files by their own names.
	for _, output := range []*[]byte{&r.stderr, &r.lastOfStderr, &r.lastOfStdout} {
		*output = bytes.ReplaceAll(*output, []byte(top+string(filepath.Separator)), nil)
	}
	return r, err
}

// javaOptions returns the variable by which any JVM learns a run's folders. Java asks the system for those, and
// heeds neither HOME nor TMPDIR. It would also leave a file of statistics behind when it is stopped.
func (box *sandbox) javaOptions(home, temporary string) string {
	const name = "JAVA_TOOL_OPTIONS"
	graders := ""
	if box.allowed == nil {
		graders = os.Getenv(name)
	}
	return fmt.Sprintf(`%s=%s -Duser.home="%s" -Djava.io.tmpdir="%s" -XX:-UsePerfData`, name, graders, home, temporary)
}

// allowsPrograms is false of a folder on a disk that is mounted with noexec, as /tmp is on many a server.
func allowsPrograms(folder string) bool {
	probe := filepath.Join(folder, "probe.exe")
	os.WriteFile(probe, nil, privateFolder)
	_, err := exec.LookPath(probe)
	return !errors.Is(err, fs.ErrPermission)
}

// What a confined program may reach: which files, and which variables.

// commonAccess is what every program may reach: the system, the folders on the PATH,
// and some tools with their installations. The private paths are kept out of those,
// and so are the places where the grader is likely to keep other things.
func commonAccess(tools, private []string) access {
	home, _ := os.UserHomeDir()
	personal := []string{".", home, filepath.Join(home, ".local")}
	for _, path := range private {
		personal = append(personal, filepath.Dir(path)) // Classmates who are not being graded lie there too.
	}
	system := realPaths("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store", "/snap")
	// Even somebody who works in /usr/lib needs the programs to run.
	isTheSystems := func(path string) bool { return slices.Contains(system, path) }
	personal = slices.DeleteFunc(realPaths(personal...), isTheSystems)
	hidden := slices.Concat(personal, realPaths(private...), rootsSecrets("/etc"))

	wanted := slices.Concat(system, []string{filepath.Join(pythonUserBase(), "lib")})
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) {
			wanted = append(wanted, folder)
			wanted = append(wanted, programsIn(folder, hidden)...)
		}
	}
	for _, tool := range tools {
		wanted = append(wanted, installationOf(tool)...)
	}
	return access{
		readable: allBut(hidden, realPaths(wanted...)),
		writable: []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"},
	}
}

// realPaths returns where some paths lead, each place once, and leaves out those that lead nowhere.
func realPaths(paths ...string) []string {
	var real []string
	for _, path := range paths {
		if resolved, err := realPath(path); err == nil {
			real = append(real, resolved)
		}
	}
	slices.Sort(real)
	return slices.Compact(real)
}

// allBut returns paths that cover all of some others, but for what is hidden within them.
//
// Landlock can allow a folder only as a whole. So to allow /usr and hide /usr/src/class,
// it is given /usr/bin, /usr/lib and the rest of /usr but src, and all of /usr/src but class.
// A path that lies inside a hidden one stays, as a Python in the grader's home must.
func allBut(hidden, paths []string) []string {
	var covering []string
	for _, path := range paths {
		inside := keep(hidden, func(other string) bool { return isWithin(other, path) })
		switch {
		case len(inside) == 0:
			covering = append(covering, path)
		case !slices.Contains(inside, path):
			covering = append(covering, allBut(inside, entriesOf(path))...)
		}
	}
	return covering
}

// programsIn is for a folder on the PATH that is hidden itself, as after
// "PATH=$PWD:$PATH". Its programs can be run all the same, but its gradebook cannot be read.
func programsIn(folder string, hidden []string) []string {
	folder, err := realPath(folder)
	if err != nil || !slices.Contains(hidden, folder) {
		return nil
	}
	return keep(entriesOf(folder), func(path string) bool {
		return canBeExecuted(file{name: path, content: firstBytesOf(path)})
	})
}

// firstBytesOf returns the few bytes that tell what kind of file it is, or none if it is no regular file.
func firstBytesOf(path string) []byte {
	if !isRegularFile(path) {
		return nil
	}
	first := make([]byte, len("\x7fELF"))
	readFile(path, math.MaxInt64, func(r io.Reader) error {
		_, err := io.ReadFull(r, first)
		return err
	})
	return first
}

// installationOf returns a tool and what it needs around it, at each link on the way there:
//
//	course/venv/bin/python             leads to the next, and needs course/venv/lib
//	~/.pyenv/versions/3.12/bin/python  needs ~/.pyenv/versions/3.12/lib
func installationOf(tool string) []string {
	const mostLinks = 40
	paths := []string{tool}
	for range mostLinks {
		folder, err := realPath(filepath.Dir(tool))
		if err != nil {
			break
		}
		paths = append(paths, partsAround(folder)...)
		target, err := os.Readlink(tool)
		if err != nil {
			break
		}
		tool = target
		if !filepath.IsAbs(target) {
			tool = filepath.Join(folder, target)
		}
	}
	return paths
}

// partsAround returns what a tool in some folder needs. That is all of the folder above only where
// it is plainly an installation, or -with course/bin/run.sh would open course/solutions too.
func partsAround(folder string) []string {
	name := filepath.Base(folder)
	if name != "bin" && name != "shims" {
		return nil
	}
	top := filepath.Dir(folder)
	inTop := func(names ...string) []string {
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(top, name))
		}
		return realPaths(paths...)
	}
	parts := inTop(name, "lib", "lib64", "libexec", "include", "jre", environmentSign)
	// These are the signs of pyenv and its kin, Go, Java, conda and Homebrew.
	if len(inTop("shims", "go.env", "lib/modules", "conda-meta", "Cellar")) > 0 {
		parts = append(parts, top)
	}
	return parts
}

// rootsSecrets lists the settings that not everybody may read, such as /etc/shadow. A
// program that root has started owns those, even after it has lost root's powers.
func rootsSecrets(settings string) []string {
	const everybodyReads = 0o004
	if os.Geteuid() != 0 {
		return nil
	}
	return pathsBelow(settings, func(info fs.FileInfo) bool { return info.Mode()&everybodyReads == 0 })
}

// pythonUserBase is where "pip install --user" puts its packages.
func pythonUserBase() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("PYTHONUSERBASE"), filepath.Join(home, ".local"))
}

// commonVariables returns those of the grader's variables that a program may see. Any other may be a token.
func commonVariables() []string {
	kept := []string{
		"PATH", "TERM", "LANG", "LANGUAGE",
		// With these, the tools find their own parts.
		"GOROOT", "JAVA_HOME", "SBCL_HOME", "LD_LIBRARY_PATH",
		"PYTHONHOME", "PYENV_ROOT", "PYENV_VERSION", "VIRTUAL_ENV", "CONDA_PREFIX",
		// These are the locale. Other names that begin so are used to send secrets through ssh.
		"LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY", "LC_NUMERIC", "LC_TIME",
	}
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(kept, name)
	})
	// Python would look for these packages in the run's own HOME.
	variables = append(variables, "PYTHONUSERBASE="+pythonUserBase())
	return append(variables, "USER=student") // A program that greets its user must not crash for want of one.
}
