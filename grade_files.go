package main

// Sets of files: reading them from a folder or an archive, writing copies, and listing those that may be reached.
// Nothing here knows Life.

import (
	"archive/tar"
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
	executeBits   = 0o111
)

// A file is a file or a folder, ready to be copied.
type file struct {
	name    string // its path from the top of the copy
	path    string // the argument that it comes from; "" within an archive
	mode    fs.FileMode
	content []byte
}

// canBeExecuted goes by what a file is. Whatever came by way of Windows is marked executable, an essay too.
func canBeExecuted(f file) bool {
	if runtime.GOOS == "windows" {
		return hasEnding(f.name, ".exe", ".bat", ".cmd")
	}
	const shebang, elf, machO, universalMachO = "#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"
	beginsWith := func(sign string) bool { return bytes.HasPrefix(f.content, []byte(sign)) }
	if runtime.GOOS == "darwin" {
		return slices.ContainsFunc([]string{shebang, machO, universalMachO}, beginsWith)
	}
	return beginsWith(shebang) || beginsWith(elf)
}

// A fileSet collects files, up to maxSetBytes.
type fileSet struct {
	files []file
	bytes int64
}

type opener func() (io.ReadCloser, error)

// add adds a folder, or reads a file. It takes no more memory than the file claims
// to need, and fails if there is more, as there may be in a zip that lies.
func (set *fileSet) add(f file, info fs.FileInfo, open opener) error {
	const leastBytes = 512 // Even an empty file takes room.
	size := max(info.Size(), leastBytes)
	if info.Size() < 0 || size > maxSetBytes-set.bytes {
		return fmt.Errorf("it is %w", errTooLarge(maxSetBytes))
	}
	set.bytes += size
	f.mode = info.Mode()
	if !info.IsDir() {
		source, err := open()
		if err != nil {
			return fmt.Errorf("reading %s: %w", f.name, withoutPath(err))
		}
		defer source.Close()
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := content.ReadFrom(atMost(source, size)); err != nil {
			return fmt.Errorf("reading %s: %w", f.name, withoutPath(err))
		}
		f.content = content.Bytes()
	}
	set.files = append(set.files, f)
	return nil
}

// addPath adds a file or a whole folder under some name. Of a folder it leaves out what isLeftOut says,
// whatever is no file at all, and a link, unless that leads to a file within the folder.
func (set *fileSet) addPath(given, name string) error {
	top, err := realPath(given)
	if err != nil {
		return withoutPath(err)
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path != top && isLeftOut(path, isRegularFile) {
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
			f := file{name: filepath.Join(name, below), path: given}
			return set.add(f, info, func() (io.ReadCloser, error) { return os.Open(source) })
		case path == top:
			return errors.New("it is neither a regular file nor a folder")
		}
		return nil
	})
}

// Archives.

// isArchive is true too of the kinds that cannot be unpacked, so that the grader is told.
func isArchive(f file) bool {
	isPackedTar := hasEnding(f.name, ".gz", ".bz2", ".xz") && hasEnding(stemOf(f.name), ".tar")
	return !f.mode.IsDir() && (isPackedTar || hasEnding(f.name, ".zip", ".tar", ".tgz", ".rar", ".7z"))
}

// contentsOf unpacks some archives. Each gets a folder, since several may be a whole class.
func contentsOf(archives []file) ([]file, error) {
	var set fileSet
	for _, archive := range archives {
		if err := set.addArchive(archive); err != nil {
			return nil, fmt.Errorf("%s is an archive that cannot be read: %w", archive.name, err)
		}
	}
	return withoutOuterFolders(set.files), nil
}

// addArchive leaves out what isLeftOut says, links, and names that lead out. To know
// which folders are virtual environments, it first goes through all the names.
func (set *fileSet) addArchive(archive file) error {
	names := map[string]bool{}
	err := walkArchive(archive, func(name string, _ fs.FileInfo, _ opener) error {
		names[name] = true
		return nil
	})
	if err != nil {
		return err
	}
	exists := func(name string) bool { return names[name] }
	return walkArchive(archive, func(name string, info fs.FileInfo, open opener) error {
		isUnwanted := func(path string) bool { return isLeftOut(path, exists) }
		if !filepath.IsLocal(name) || slices.ContainsFunc(pathsTo(name), isUnwanted) {
			return nil
		}
		return set.add(file{name: filepath.Join(archive.name, name)}, info, open)
	})
}

// An entryVisitor is told of each file and folder of an archive.
type entryVisitor func(name string, info fs.FileInfo, open opener) error

func walkArchive(archive file, visit entryVisitor) error {
	packed := bytes.NewReader(archive.content)
	switch {
	case hasEnding(archive.name, ".zip"):
		return walkZip(packed, visit)
	case hasEnding(archive.name, ".tar", ".gz", ".tgz"):
		stream, err := unpacked(packed)
		if err != nil {
			return err
		}
		// What is left out must be unpacked too, to get past it. This bounds the time that takes.
		return walkTar(atMost(stream, 16*maxSetBytes), visit)
	}
	return errors.New("only .zip, .tar, .tar.gz and .tgz can be; unpack it yourself")
}

func walkZip(packed *bytes.Reader, visit entryVisitor) error {
	const isEncrypted = 1 // a bit of an entry's flags
	r, err := zip.NewReader(packed, packed.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, entry := range r.File {
		if entry.Flags&isEncrypted != 0 {
			return errors.New("it is encrypted")
		}
		entry.Name = strings.ReplaceAll(entry.Name, `\`, "/") // PowerShell writes backslashes.
		if info := entry.FileInfo(); info.IsDir() || info.Mode().IsRegular() {
			if err := visit(filepath.Clean(entry.Name), info, entry.Open); err != nil {
				return err
			}
		}
	}
	return nil
}

func walkTar(stream io.Reader, visit entryVisitor) error {
	r := tar.NewReader(stream)
	open := func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
	for {
		entry, err := r.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if entry.Typeflag == tar.TypeDir || entry.Typeflag == tar.TypeReg {
			if err := visit(filepath.Clean(entry.Name), entry.FileInfo(), open); err != nil {
				return err
			}
		}
	}
}

// Names.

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

// isLeftOut is true of litter, and of the parts of a virtual environment. The folder of the
// environment stays, since after "python -m venv ." the student's own files lie in it.
func isLeftOut(path string, exists func(path string) bool) bool {
	name := filepath.Base(path)
	isForTools := slices.Contains([]string{"bin", "Scripts", "share"}, name)
	isInEnvironment := isForTools && exists(filepath.Join(filepath.Dir(path), environmentSign))
	return isLitter(path) || name == "site-packages" || isInEnvironment
}

// isLitter is true of a name that only a system or an editor gives.
func isLitter(path string) bool {
	name := filepath.Base(path)
	known := []string{
		".DS_Store", "__MACOSX", "desktop.ini", "Thumbs.db",
		".git", ".idea", ".vs", ".vscode", "__pycache__",
	}
	isSame := func(other string) bool { return strings.EqualFold(name, other) }
	// macOS keeps what it knows of life.py in ._life.py.
	return slices.ContainsFunc(known, isSame) || strings.HasPrefix(name, "._")
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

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

// copyFiles writes files into a folder, over any that have their names. Of several with one name, the last counts.
func copyFiles(files []file, folder string) error {
	if err := os.MkdirAll(folder, privateFolder); err != nil {
		return err
	}
	for _, f := range latestOfEachName(files) {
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

func latestOfEachName(files []file) []file {
	copiesLeft := map[string]int{}
	for _, f := range files {
		copiesLeft[f.name]++
	}
	return keep(files, func(f file) bool {
		copiesLeft[f.name]--
		return copiesLeft[f.name] == 0
	})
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
