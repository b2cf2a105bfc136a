package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// span is a range of this process's addresses.
type span struct{ start, end uintptr }

// dropStartupPages gives back the memory that holds the program's own file. Starting
// runs a little of every library, and the kernel reads far round each page, which leaves
// 19 MB resident of which a working relay uses a third. What it needs comes back from
// the disk, once and a page at a time.
func dropStartupPages() error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return err
	}
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return err
	}
	defer program.Close()
	// A file that was only just installed cannot leave memory until it is on the disk.
	_ = program.Sync() // a read-only file system refuses, and has no need of it
	for _, s := range unchanged(string(smaps), path) {
		for _, advice := range []uintptr{unix.MADV_RANDOM, unix.MADV_DONTNEED} {
			if _, _, errno := unix.Syscall(unix.SYS_MADVISE, s.start, s.end-s.start, advice); errno != 0 {
				err = errors.Join(err, errno)
			}
		}
	}
	return errors.Join(err, unix.Fadvise(int(program.Fd()), 0, 0, unix.FADV_DONTNEED))
}

// unchanged lists the mappings of a file that are read-only and still equal to it. One
// that a loader or a debugger has written to would lose those writes if it were dropped.
func unchanged(smaps, path string) (spans []span) {
	var candidate span
	for line := range strings.Lines(smaps) {
		var s span
		var access string
		field := strings.Join(strings.Fields(line), " ")
		switch _, err := fmt.Sscanf(line, "%x-%x %s", &s.start, &s.end, &access); {
		case err == nil && !strings.Contains(access, "w") && strings.HasSuffix(line, " "+path+"\n"):
			candidate = s
		case err == nil, strings.HasPrefix(field, "Anonymous:") && field != "Anonymous: 0 kB":
			candidate = span{}
		case field == "Swap: 0 kB" && candidate != span{}: // the kernel lists it after Anonymous
			spans = append(spans, candidate)
		}
	}
	return spans
}
