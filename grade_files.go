package main

// Sets of files: reading them from a folder or a zip, writing copies, and listing those that may be reached.
// Nothing here knows Life.

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// maxSetBytes is the most that a submission may have, unpacked, and the shares together.
const maxSetBytes = 64 << 20

// Nobody but the grader has any business with a student's copies.
const (
	privateFolder = 0o700
	privateFile   = 0o600
)

// A file is a file or a folder, ready to be copied.
type file struct {
	name    string // its path from the top of the copy
	mode    fs.FileMode
	content []byte
}

func isExecutable(mode fs.FileMode) bool { return mode&0o111 != 0 }

// canBeExecuted goes by what a file is. Whatever came by way of Windows is marked executable, an essay too.
func canBeExecuted(f file) bool {
	if runtime.GOOS == "windows" {
		return hasEnding(f.name, ".exe", ".bat", ".cmd")
	}
	const script, elf, machO, universalMachO = "#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"
	beginsWith := func(start string) bool { return bytes.HasPrefix(f.content, []byte(start)) }
	if runtime.GOOS == "darwin" {
		return slices.ContainsFunc([]string{script, machO, universalMachO}, beginsWith)
	}
	return beginsWith(script) || beginsWith(elf)
}

// A fileSet collects files, up to maxSetBytes.
type fileSet struct {
	files []file
	bytes int64
}

// add adds a folder, or reads a file. It takes no more memory than the file claims
// to need, and fails if there is more, as there may be in a zip that lies.
func (set *fileSet) add(name string, info fs.FileInfo, open func() (io.ReadCloser, error)) error {
	const leastBytes = 512 // Even an empty file takes room.
	size := max(info.Size(), leastBytes)
	if info.Size() < 0 || size > maxSetBytes-set.bytes {
		return fmt.Errorf("it is %w", errTooLarge(maxSetBytes))
	}
	set.bytes += size
	f := file{name: name, mode: info.Mode()}
	if !info.IsDir() {
		source, err := open()
		if err != nil {
			return fmt.Errorf("reading %s: %w", name, withoutPath(err))
		}
		defer source.Close()
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := content.ReadFrom(atMost(source, size)); err != nil {
			return fmt.Errorf("reading %s: %w", name, withoutPath(err))
		}
		f.content = content.Bytes()
	}
	set.files = append(set.files, f)
	return nil
}

// addPath adds a file or a whole folder under some name. Of a folder it leaves out any leftovers,
// whatever is no file at all, and a link, unless that leads to a file within the folder.
func (set *fileSet) addPath(path, name string) error {
	top, err := realPath(path)
	if err != nil {
		return withoutPath(err)
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path != top && isLeftover(path) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		source, err := realPath(path)
		if err != nil || !isWithin(source, top) {
			return nil
		}
		info, err := os.Stat(source)
		switch {
		case err != nil:
			return err
		case entry.IsDir() || info.Mode().IsRegular():
			below, _ := filepath.Rel(top, path)
			return set.add(filepath.Join(name, below), info, func() (io.ReadCloser, error) { return os.Open(source) })
		case path == top:
			return errors.New("it is neither a regular file nor a folder")
		}
		return nil
	})
}

// addZip unpacks an archive into a folder. It leaves out any leftovers, links, and names that lead out.
func (set *fileSet) addZip(archive file, folder string) error {
	r, err := zip.NewReader(bytes.NewReader(archive.content), int64(len(archive.content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("unpacking %s: %w", archive.name, err)
	}
	// PowerShell writes the names with backslashes.
	nameOf := func(entry *zip.File) string { return filepath.Clean(strings.ReplaceAll(entry.Name, `\`, "/")) }
	environments := map[string]bool{}
	for _, entry := range r.File {
		if name := nameOf(entry); filepath.Base(name) == environmentSign {
			environments[filepath.Dir(name)] = true
		}
	}
	isLeftOut := func(path string) bool { return environments[path] || hasLeftoverName(path) }

	for _, entry := range r.File {
		name := nameOf(entry)
		info := entry.FileInfo()
		isFile := info.Mode().IsRegular() && !strings.HasSuffix(entry.Name, `\`)
		isSpecial := !isFile && !info.IsDir() // such as a link
		if !filepath.IsLocal(name) || isSpecial || slices.ContainsFunc(pathsTo(name), isLeftOut) {
			continue
		}
		if err := set.add(filepath.Join(folder, name), info, entry.Open); err != nil {
			return err
		}
	}
	return nil
}

// pathsTo returns a/b/c, a/b and a for the relative path a/b/c, and nothing for ".".
func pathsTo(name string) []string {
	var paths []string
	for ; name != "."; name = filepath.Dir(name) {
		paths = append(paths, name)
	}
	return paths
}

// environmentSign is the file at the top of one of Python's virtual environments, whatever that is called.
const environmentSign = "pyvenv.cfg"

// isLeftover is true of what a system, an editor or a tool has left behind.
func isLeftover(path string) bool { return hasLeftoverName(path) || isOnlyAnEnvironment(path) }

// isOnlyAnEnvironment is false after "python -m venv .", where the student's own files lie beside it.
func isOnlyAnEnvironment(folder string) bool {
	if !isRegularFile(filepath.Join(folder, environmentSign)) {
		return false
	}
	return !slices.ContainsFunc(entriesOf(folder), func(path string) bool { return hasEnding(path, ".py") })
}

func hasLeftoverName(path string) bool {
	name := filepath.Base(path)
	known := []string{
		".DS_Store", "__MACOSX", "desktop.ini", "Thumbs.db",
		".git", ".idea", ".vs", ".vscode", "__pycache__", "site-packages",
	}
	isSame := func(other string) bool { return strings.EqualFold(name, other) }
	// macOS keeps what it knows of life.py in ._life.py.
	return slices.ContainsFunc(known, isSame) || strings.HasPrefix(name, "._")
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// entriesOf returns the paths of what is in a folder, or none if that cannot be read.
func entriesOf(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}

// pathsBelow returns those at any depth in a folder that pass a test. It skips what cannot be read.
func pathsBelow(folder string, passes func(fs.FileInfo) bool) []string {
	var paths []string
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil && passes(info) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// keep returns the items that pass a test.
func keep[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// stemOf is the name of a file without its folder and its ending.
func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func hasEnding(path string, endings ...string) bool {
	return slices.Contains(endings, strings.ToLower(filepath.Ext(path)))
}

func inThisFolder(name string) string { return "." + string(filepath.Separator) + name }

// withoutOuterFolders returns the files as seen from the deepest folder that holds them all.
func withoutOuterFolders(files []file) []file {
	top := ""
	for _, f := range files {
		if f.mode.IsDir() {
			continue
		}
		if top == "" {
			top = filepath.Dir(f.name)
		}
		for !isWithin(f.name, top) {
			top = filepath.Dir(top)
		}
	}
	var inner []file
	for _, f := range files {
		if name, err := filepath.Rel(top, f.name); err == nil && filepath.IsLocal(name) {
			f.name = name
			inner = append(inner, f)
		}
	}
	return inner
}

// copyFiles writes files into a folder, over any that have their names.
func copyFiles(files []file, folder string) error {
	if err := os.MkdirAll(folder, privateFolder); err != nil {
		return err
	}
	for _, f := range files {
		if err := f.writeTo(filepath.Join(folder, f.name)); err != nil {
			return fmt.Errorf("copying %s: %w", f.name, withoutPath(err))
		}
	}
	return nil
}

func (f file) writeTo(path string) error {
	if old, err := os.Lstat(path); err == nil && !(old.IsDir() && f.mode.IsDir()) {
		os.RemoveAll(path)
	}
	if f.mode.IsDir() {
		return os.MkdirAll(path, privateFolder)
	}
	if err := os.MkdirAll(filepath.Dir(path), privateFolder); err != nil {
		return err
	}
	// A process that another core starts just now would hold this file open for a moment, and Linux
	// does not execute a file that is open for writing. No process is started under this lock.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, f.content, f.mode.Perm()|privateFile)
}

// removeFolder removes a folder, even if a program has locked parts of it.
func removeFolder(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			os.Chmod(path, privateFolder)
		}
		return nil
	})
	os.RemoveAll(folder)
}

// An access lists files, and folders with all that is below them. All else is forbidden.
// The paths are absolute. A link allows nothing: what it leads to must be listed in its own right.
type access struct {
	readable []string // may be executed too
	writable []string // may be read too
}

// plus returns the access to all that either allows.
func (a access) plus(more access) access {
	return access{
		readable: slices.Concat(a.readable, more.readable),
		writable: slices.Concat(a.writable, more.writable),
	}
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// isWithin reports whether path is folder itself, or lies below it.
func isWithin(path, folder string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}
