//go:build !js

package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// programs builds the real programs, once, for the tests that run them.
var programs func() (drive.Programs, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "shunt-test")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SHUNT_") && name != "SHUNT_TEST_ALL" {
			_ = os.Unsetenv(name) // a player's own settings must not steer the tests
		}
	}
	programs = sync.OnceValues(func() (drive.Programs, error) { return drive.Build(dir) })
	// These tests mostly wait, so more run at once than there are processors.
	_ = flag.Set("test.parallel", "6") // the command line still overrides it
	m.Run()
}
