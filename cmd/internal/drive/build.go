// Package drive builds the project's programs, runs them as real processes and
// reads their events, for end-to-end tests and benchmarks.
package drive

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
)

const commands = "github.com/shunt/shunt/cmd/"

// Programs holds the paths of built programs.
type Programs struct{ Shunt, Relay string }

// Build compiles shunt and shunt-relay into dir. The working directory must be
// inside the project's source.
func Build(dir string) (Programs, error) {
	// Leaving out debug information halves the time spent linking.
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), commands+"shunt", commands+"shunt-relay")
	if out, err := build.CombinedOutput(); err != nil {
		return Programs{}, fmt.Errorf("building the programs (run this inside a clone, with Go on the PATH): %w\n%s", err, out)
	}
	suffix := ""
	if runtime.GOOS == "windows" {
		suffix = ".exe"
	}
	return Programs{Shunt: filepath.Join(dir, "shunt"+suffix), Relay: filepath.Join(dir, "shunt-relay"+suffix)}, nil
}
