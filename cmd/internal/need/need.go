// Package need lets a test ask for what a plain machine may lack: root, or a
// program such as Xvfb. A test that cannot have it skips with the reason, or
// fails when SHUNT_TEST_ALL=1, so that CI never passes by leaving tests out.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Root ends the test unless it runs as root.
func Root(t testing.TB) {
	t.Helper()
	if os.Geteuid() != 0 {
		skipOrFail(t, "needs root to make network namespaces")
	}
}

// Programs ends the test unless every named program is on the PATH.
func Programs(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			skipOrFail(t, fmt.Sprintf("needs %s on the PATH", name))
		}
	}
}

// File returns a file that .ci/run installs, and ends the test if it cannot be read.
func File(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		skipOrFail(t, fmt.Sprintf("needs a file that .ci/run installs: %v", err))
	}
	return data
}

// Time skips a slow test under -short, which the race detector's pass uses.
// The full pass runs it.
func Time(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func skipOrFail(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("SHUNT_TEST_ALL") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
