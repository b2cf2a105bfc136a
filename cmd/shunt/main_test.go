//go:build !js

package main

import (
	"flag"
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SHUNT_") && name != "SHUNT_TEST_ALL" {
			_ = os.Unsetenv(name) // a player's own settings must not steer the tests
		}
	}
	// These tests mostly wait, so more run at once than there are processors.
	_ = flag.Set("test.parallel", "6") // the command line still overrides it
	m.Run()
}
