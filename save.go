package main

// Saving the last board, so that a failure never harms the file it replaces.

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// checkDestination tries everything but the writing, before a run that may be long.
func checkDestination(name string) error {
	if ext := extension(name); ext != ".rle" && ext != ".cells" {
		return fmt.Errorf("-save %q: the name must end in .rle or .cells", name)
	}
	temporary, _, err := createBeside(name)
	if err != nil {
		return fmt.Errorf("-save %q: %w", name, withoutPath(err))
	}
	temporary.Close()
	return os.Remove(temporary.Name())
}

// saveAfter saves a game whose run ended with runErr, and returns the error to
// report. A lost board matters more than why the run ended.
func saveAfter(c *console, g *game, name string, runErr error) error {
	c.out.Flush() // a failure shows again at the last flush
	defer c.showProgress(func() string { return "saving " + name + "..." })()
	if err := save(name, g.board, g.rule); err != nil {
		return fmt.Errorf("saving %q: %v", name, withoutPath(err))
	}
	return runErr
}

// save writes a new file beside the old one, and then renames it into place.
func save(name string, b *board, r rule) error {
	temporary, target, err := createBeside(name)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(temporary, 1<<16) // which keeps any error for Flush
	if extension(name) == ".rle" {
		writeRLE(w, b, r)
	} else {
		writePlaintext(w, b)
	}
	if err = cmp.Or(w.Flush(), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		os.Remove(temporary.Name())
	}
	return err
}

// createBeside makes an empty file that can be renamed to target, the file that
// name leads to. It has the permissions of that file, or those of a new one.
func createBeside(name string) (temporary *os.File, target string, err error) {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, "", err
	case !old.Mode().IsRegular():
		return nil, "", errors.New("not a regular file")
	case old.Mode().Perm()&0o222 == 0:
		return nil, "", errors.New("the file is read-only")
	default: // renaming would get around the file's own permissions
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return nil, "", err
		}
		file.Close()
	}
	target = followLinks(name)
	folder, _ := filepath.Split(target)
	temporary, err = os.OpenFile(fmt.Sprintf("%s.life-%x.tmp", folder, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil && old != nil {
		if err = temporary.Chmod(old.Mode().Perm()); err != nil {
			temporary.Close()
			os.Remove(temporary.Name())
		}
	}
	return temporary, target, err
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(name string) string {
	for range 255 { // os.Stat has refused a loop already
		link, err := os.Readlink(name)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(name); !filepath.IsAbs(link) {
			link = folder + link // not Join, which would shorten .. past a linked folder
		}
		name = link
	}
	return name
}
