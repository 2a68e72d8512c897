package main

// Noticing that a running program has passed a limit of time, memory, processes or file size. Nothing
// here knows Life. Processes are measured in Linux's /proc, and elsewhere that finds none.

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// limits are those that differ between a run and a compiler. Sizes are in bytes.
type limits struct {
	time   time.Duration
	output int
	memory int64 // in use, and not just reserved, as Java and SBCL do with gigabytes
}

const (
	maxProcesses = 100
	maxFileBytes = 64 << 20

	// However busy the machine is, a program is stopped after this many times its limit.
	maxSlowdown = 5

	timeBetweenLooks = 50 * time.Millisecond

	// If more time than this has passed between two looks, the grader was suspended, as by Ctrl-Z.
	// The program has then waited for its next line, so the rest of that time is not held against it.
	longestLook = 250 * time.Millisecond
)

// A meter measures a program together with its children, which share its process group.
type meter struct {
	limits
	group  int
	folder string // It writes its files here.

	waitOf    map[string]time.Duration // how long each thread had waited for a core in all, at the last look
	outsiders map[string]bool          // processes that need no second look, by their numbers
}

// waitForALimit returns the first limit that the program passes, in words, or "" once ctx has ended.
func (m *meter) waitForALimit(ctx context.Context) string {
	const looksBetweenWalks = 10 // A folder may have thousands of files.
	ticker := time.NewTicker(timeBetweenLooks)
	defer ticker.Stop()
	var elapsed, used time.Duration // The second leaves out the time in which no core was free.
	lastLook := time.Now()
	for looks := 1; ; looks++ {
		select {
		case <-ctx.Done():
			return ""
		case <-ticker.C:
		}
		processes, memory, waited := m.measure()
		sinceLastLook := min(time.Since(lastLook), longestLook)
		lastLook = time.Now()
		elapsed += sinceLastLook
		used += sinceLastLook - waited
		switch {
		case processes > maxProcesses:
			return fmt.Sprintf("started too many processes (over %d)", maxProcesses)
		case memory > m.memory:
			return fmt.Sprintf("used too much memory (over %d GiB)", m.memory>>30)
		case looks%looksBetweenWalks == 0 && hasTooLargeAFile(m.folder):
			return wroteTooMuch()
		case used > m.time, elapsed/maxSlowdown > m.time:
			return fmt.Sprintf("timed out after %v", m.time)
		}
	}
}

// measure counts the group's processes and memory, and how long it has waited for a core since the last look.
func (m *meter) measure() (processes int, memory int64, waited time.Duration) {
	outsiders := map[string]bool{}
	waitOf := map[string]time.Duration{}
	for _, process := range numberedFolders("/proc") {
		if m.outsiders[process] {
			outsiders[process] = true
			continue
		}
		group, pages := groupAndPages(process)
		if group != m.group {
			outsiders[process] = true
			continue
		}
		processes++
		memory += pages * int64(os.Getpagesize())
		for _, thread := range numberedFolders(process + "/task") {
			waitOf[thread] = waitForACore(thread)
			waited = max(waited, waitOf[thread]-m.waitOf[thread]) // Threads wait at the same time.
		}
	}
	m.outsiders = outsiders
	m.waitOf = waitOf
	return processes, memory, waited
}

func numberedFolders(folder string) []string {
	return keep(entriesOf(folder), func(path string) bool { return isDigits(filepath.Base(path)) })
}

// groupAndPages returns the group of a process and the pages that it has in memory, or zeros if it has gone.
// Its status reads "4711 (my life) S 4700 4711 ...", and the name may hold any text.
func groupAndPages(process string) (group int, pages int64) {
	const groupField, pagesField = 2, 21 // counted from the one after the name
	status, _ := os.ReadFile(process + "/stat")
	afterName := string(status)[strings.LastIndexByte(string(status), ')')+1:]
	fields := strings.Fields(afterName)
	if len(fields) <= pagesField {
		return 0, 0
	}
	group, _ = strconv.Atoi(fields[groupField])
	pages, _ = strconv.ParseInt(fields[pagesField], 10, 64)
	return group, pages
}

// waitForACore is how long a thread has waited in all, or 0 if the system does not tell.
func waitForACore(thread string) time.Duration {
	var running, waiting time.Duration
	statistics, _ := os.ReadFile(thread + "/schedstat")
	fmt.Sscan(string(statistics), &running, &waiting)
	return waiting
}

// hasTooLargeAFile finds the file that the system has stopped a byte past the limit. How a
// program ends does not show that: C dies of a signal, Python of an error, and some go on.
func hasTooLargeAFile(folder string) bool {
	isTooLarge := func(info fs.FileInfo) bool { return info.Size() > maxFileBytes }
	return len(pathsBelow(folder, isTooLarge)) > 0
}

func wroteTooMuch() string {
	return fmt.Sprintf("wrote too much (over %d MiB in a file)", maxFileBytes>>20)
}
