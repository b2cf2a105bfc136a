package arenas

import (
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
)

func TestReplaceOverwritesOnlyWhatItWrote(t *testing.T) {
	l := Library{Dir(t.TempDir())}
	replace := func(old Entry, name string, radius float64, want ...string) Entry {
		t.Helper()
		d := game.Ring.Map().Document()
		d.Name, d.Pieces[0].Radius = name, radius
		m, err := game.Compile(d)
		if err != nil {
			t.Fatal(err)
		}
		file, err := l.Replace(old, m)
		if files, _ := l.files(); err != nil || !slices.Equal(files, want) || l.read(file).Map.ID() != m.ID() {
			t.Fatalf("the files are %v, not %v: %v", files, want, err)
		}
		return Entry{File: file, Map: m}
	}
	first := replace(Entry{}, "Mine", 10, "mine.json")
	second := replace(first, "Mine", 11, "mine.json")
	// Another window has changed the file since first was read.
	replace(first, "Mine", 12, "mine-2.json", "mine.json")
	renamed := replace(second, "Moat", 11, "mine-2.json", "moat.json")

	if err := l.Storage.Write(renamed.File, append([]byte("// My notes\n"), renamed.Map.Document().Encode()...)); err != nil {
		t.Fatal(err)
	}
	replace(renamed, "Moat", 13, "mine-2.json", "moat-2.json", "moat.json")
}
