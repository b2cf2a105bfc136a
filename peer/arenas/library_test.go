package arenas

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
)

func named(t *testing.T, name string, radius float64) *game.Map {
	t.Helper()
	d := game.Ring.Map().Document()
	d.Name, d.Pieces[0].Radius = name, radius
	m, err := game.Compile(d)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSavingReplacesNothingAndStaysInTheFolder(t *testing.T) {
	library := Library{Dir(filepath.Join(t.TempDir(), "arenas"))}
	for _, c := range []struct {
		name   string
		radius float64
		want   string
	}{
		{"My Moat", 20, "my-moat.json"}, {"My Moat", 20, "my-moat.json"}, {"my moat!", 21, "my-moat-2.json"},
		{`../..\x/.ssh`, 20, "x-ssh.json"}, {"NUL", 20, "arena-nul.json"}, {"???", 20, "arena.json"}, {"Ров", 20, "ров.json"},
	} {
		m := named(t, c.name, c.radius)
		file, err := library.Save(m)
		found, findErr := library.Find(file)
		if err = errors.Join(err, findErr); err != nil || file != c.want || found.ID() != m.ID() {
			t.Errorf("%s became %s: %v", c.name, file, err)
		}
	}
	if entries, err := library.List(); len(entries) != 6 || err != nil {
		t.Errorf("%d files: %v", len(entries), err)
	}
}

func TestFindTakesAnyNameThatAPlayerWouldGive(t *testing.T) {
	dir, mine := t.TempDir(), named(t, "The Ring", 30)
	for name, data := range map[string][]byte{"Big.JSON": mine.Document().Encode(), "broken.json": []byte("{\n]"), "notes.txt": nil} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	library := Library{Dir(dir)}
	for name, want := range map[string]*game.Map{
		" RING": game.Ring.Map(), "the cays": game.Cays.Map(), "big": mine, "big.json": mine, "the ring": mine, filepath.Join(dir, "Big.JSON"): mine,
	} {
		if got, err := library.Find(name); err != nil || got.ID() != want.ID() {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := library.Find("broken"); err == nil || !strings.Contains(err.Error(), "broken.json: line 2") {
		t.Errorf("a broken file: %v", err)
	}
	if _, err := library.Find("notes"); !errors.Is(err, ErrUnknown) || !strings.HasSuffix(err.Error(), ", Big") {
		t.Errorf("an unknown name: %v", err)
	}
}
