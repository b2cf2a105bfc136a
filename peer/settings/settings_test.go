package settings

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func stored(t *testing.T, content string) Dir {
	t.Helper()
	dir := Dir(t.TempDir())
	if err := dir.Write(fileName, []byte(content)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVersionOneSampleReadsAndWritesBack(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	want := Settings{
		Name: "Ζωή", Colour: 5, Volume: 40, Fullscreen: true, Relay: "https://relay.example",
		LastRelay: "http://192.168.1.4:9293", HideAddress: true, Record: true, Keys: Default().Keys,
		Buttons: Default().Buttons, Rumble: true, Couch: Default().Couch, Music: Default().Music,
	}
	want.Keys[0][Throttle] = "I"
	f := Open(stored(t, string(sample)))
	if f.Get() != want || f.Problem() != "" {
		t.Fatalf("got %+v, problem %q", f.Get(), f.Problem())
	}
	// Keys may be added, but each of version 1 is still written as it was.
	got := encode(want, nil)
	for line := range bytes.Lines(sample) {
		if !bytes.Contains(got, bytes.TrimSpace(line)) {
			t.Errorf("%s is not in %s", line, got)
		}
	}
}

func TestEditedFilesAreReadAndDamagedOnesKept(t *testing.T) {
	const good = `{"name": "Ada", "volume": 30}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	for name, c := range map[string]struct {
		content string
		volume  int
		damaged bool
	}{
		"byte order mark": {"\ufeff" + good, 30, false},
		"UTF-16":          {wide, 30, false},
		"loose values":    {`{"Name": "Ada", "volume": "30%", "shake": "on", "relay": null}`, 30, false},
		"version 1.0":     {`{"version": 1.0, "name": "Ada", "volume": 30.0}`, 30, false},
		"not UTF-8":       {"{\"name\": \"Ada\", \"volume\": 30, \"relay\": \"caf\xe9\"}", 30, true},
		"trailing comma":  {`{"name": "Ada", "volume": 30,}`, 30, true},
		"comments":        {"{name: 'Ada',\nvolume: 30\n// \"volume\": 5,\n}", 30, true},
		"a bad line":      {"{\r\n\"name\": \"Ada\"\r\n# mine\r\n\"relay\": \"oops,\r\n\"volume\": 30\r\n", 30, true},
		"equals signs":    {"name = Ada\nvolume = 30\n", 30, true},
		"cut short":       {`{"name": "Ada", "volume": 3`, 70, true},
		"out of range":    {`{"name": "Ada", "volume": 900}`, 70, true},
		"newer version":   {`{"version": 2, "name": "Ada", "volume": 30}`, 30, true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := stored(t, c.content)
			f := Open(dir)
			if s := f.Get(); s.Name != "Ada" || s.Volume != c.volume || (f.Problem() != "") != c.damaged {
				t.Fatalf("got %+v, problem %q", s, f.Problem())
			}
			if kept, _ := dir.Read("settings-damaged-1.json"); c.damaged && string(kept) != c.content {
				t.Fatalf("kept %q", kept)
			}
			if again := Open(dir); again.Get() != f.Get() || again.Problem() != "" {
				t.Fatalf("next run: %+v, problem %q", again.Get(), again.Problem())
			}
		})
	}
}

func TestASlipInTheJSONIsLocated(t *testing.T) {
	if problem := Open(stored(t, "{\n\"name\": \"Ada\",\nvolume: 30\n}")).Problem(); !strings.Contains(problem, "line 3") {
		t.Fatal(problem)
	}
}

func TestEarlierDamagedFilesAreNotOverwritten(t *testing.T) {
	dir := stored(t, strings.Repeat("x", maxFile+1))
	Open(dir)
	if err := dir.Write(fileName, []byte("junk")); err != nil {
		t.Fatal(err)
	}
	if problem := Open(dir).Problem(); !strings.Contains(problem, "settings-damaged-2.json") {
		t.Fatal(problem)
	}
}

func TestSavingKeepsUnknownEntries(t *testing.T) {
	dir := stored(t, `{"horn": {"tune": 3}}`)
	if err := Open(dir).Update(func(s *Settings) { s.Name = "Ada" }); err != nil {
		t.Fatal(err)
	}
	if data, _ := dir.Read(fileName); !strings.Contains(string(data), `"horn": {"tune": 3}`) || Open(dir).Get().Name != "Ada" {
		t.Fatalf("saved %s", data)
	}
}

func TestTwoCopiesKeepEachOthersChanges(t *testing.T) {
	dir := stored(t, `{"name": "Ada"}`)
	first, second := Open(dir), Open(dir)
	err := errors.Join(
		first.Update(func(s *Settings) { s.HideAddress, s.Volume = true, 10 }),
		second.Update(func(s *Settings) { s.LastRelay, s.Volume = "https://relay.example", 20 }),
		first.Update(func(s *Settings) { s.Name = "" }),
	)
	want := Default()
	want.HideAddress, want.LastRelay, want.Volume = true, "https://relay.example", 20
	if got := Open(dir).Get(); err != nil || got != want {
		t.Fatalf("saved %+v, %v", got, err)
	}
}

func TestAFileDamagedWhileTheGameRunsIsKeptAndReported(t *testing.T) {
	const edited = `{"name": "Ada",`
	dir := stored(t, "{}")
	f := Open(dir)
	if err := dir.Write(fileName, []byte(edited)); err != nil {
		t.Fatal(err)
	}
	err := f.Update(func(s *Settings) { s.Volume = 1 })
	if kept, _ := dir.Read("settings-damaged-1.json"); string(kept) != edited || err == nil {
		t.Fatalf("kept %q, error %v", kept, err)
	}
	if got := Open(dir).Get(); got.Name != "Ada" || got.Volume != 1 {
		t.Fatalf("saved %+v", got)
	}
}

type immovable struct{ Dir }

func (immovable) Rename(_, _ string) error { return errors.New("read-only") }

func TestAFileThatCannotBeSetAsideIsNeverReplaced(t *testing.T) {
	dir := stored(t, "junk")
	f := Open(immovable{dir})
	err := f.Update(func(s *Settings) { s.Volume = 1 })
	if data, _ := dir.Read(fileName); err == nil || string(data) != "junk" || f.Get().Volume != 1 {
		t.Fatalf("error %v, file %q, volume %d", err, data, f.Get().Volume)
	}
}

func TestBindingATakenKeySwapsTheTwo(t *testing.T) {
	s := Default()
	s.Bind(1, Boost, "Space")
	if s.Keys[1][Boost] != "Space" || s.Keys[0][Boost] != "Slash" {
		t.Fatal(s.Keys)
	}
}

func TestAFileCutAnywhereYieldsOnlyTrueOrDefaultValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Default()
		s.Name = rapid.StringN(0, 24, -1).Draw(t, "name")
		s.Volume = rapid.IntRange(0, MaxVolume).Draw(t, "volume")
		data := encode(s, nil)
		if whole, _, faults := decode(data); whole != s || faults != nil {
			t.Fatalf("read %+v, %v", whole, faults)
		}
		got, _, _ := decode(data[:rapid.IntRange(0, len(data)).Draw(t, "cut")])
		if got.Name != s.Name && got.Name != "" || got.Volume != s.Volume && got.Volume != Default().Volume {
			t.Fatalf("read %+v", got)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(Default(), nil))
	f.Add([]byte("{name: 'Ada', horn = 3,"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, unknown, _ := decode(data)
		if again, _, faults := decode(encode(s, unknown)); faults != nil || again.Volume != s.Volume {
			t.Fatalf("what was recovered does not read back: %+v, %v", again, faults)
		}
	})
}
