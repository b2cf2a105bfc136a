// Package e2e holds, in its folders, the end-to-end tests: those that start the
// project's programs as real processes. This package has what they share.
package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// Checkout is the root of the source, as seen from a test's folder.
const Checkout = "../../../.."

var build func() (drive.Programs, error)

// Main is the TestMain of a package that calls Programs.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "shunt-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SHUNT_") && !strings.HasPrefix(name, "SHUNT_TEST_") {
			_ = os.Unsetenv(name) // a player's own settings must not change the tests
		}
	}
	build = sync.OnceValues(func() (drive.Programs, error) {
		DependOnSource()
		return drive.Build(dir)
	})
	m.Run()
}

// Programs builds the programs for the first test that asks.
func Programs(t testing.TB) drive.Programs {
	t.Helper()
	programs, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return programs
}

// DependOnSource makes go test run a test again after any change to the source.
// Its cache knows only what a test imports or opens, not what go build reads.
func DependOnSource() {
	_ = fs.WalkDir(os.DirFS(filepath.FromSlash(Checkout)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
}
