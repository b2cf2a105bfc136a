//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWithNoHomeNothingIsMadeInTheWorkingFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("HOME", "")
	if dir, err := defaultHome(); err == nil && !filepath.IsAbs(dir) {
		t.Errorf("the account would go to %q", dir)
	}

	t.Setenv("HOME", "")
	if err := os.Mkdir(localHome, 0o700); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	a := newApp(t.Context(), commonFlags{}, &stdout, &stderr)
	err := a.openHome()
	a.close()
	if _, missing := os.Stat(".shunt/identity.json"); err != nil || missing != nil || !strings.Contains(stderr.String(), "HOME is not set") {
		t.Errorf("an older folder gave %v, %v and the note %q", err, missing, stderr.String())
	}
}
