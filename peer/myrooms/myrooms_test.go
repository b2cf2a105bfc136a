package myrooms

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/v1.json")
	must(t, err)
	return data
}

// folderWith returns a folder in which the sample has been opened and saved, and its file then replaced with data.
func folderWith(t *testing.T, data []byte) (f Folder, path string) {
	dir := Dir(t.TempDir())
	must(t, dir.Write("friday.json"+backupSuffix, sample(t)))
	must(t, dir.Write("friday.json", data))
	return Folder{dir}, filepath.Join(string(dir), "friday.json")
}

func open(t *testing.T, f Folder) *File {
	t.Helper()
	file, err := f.Open("Friday!")
	must(t, err)
	return file
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func replaced(t *testing.T, old, with string) []byte {
	if !bytes.Contains(sample(t), []byte(old)) {
		t.Fatalf("the sample has no %s", old)
	}
	return bytes.Replace(sample(t), []byte(old), []byte(with), 1)
}

func encoded(r Room) string { return string(encode(&r)) }

func TestVersionOneIsStillRead(t *testing.T) {
	folder, _ := folderWith(t, sample(t))
	file := open(t, folder)
	r, keeper := file.Room(), room.Key{9}
	if file.Problem() != "" || r.Code != "K7Q25V" || r.Relay != "https://relay.example" || r.Title != "Friday <night>" || !r.Public || r.Password != "sésame" {
		t.Errorf("got %q and %+v", file.Problem(), r)
	}
	s := r.NewState(keeper, 1)
	rules, best := s.World.Rules, s.Standings.Lines[0]
	for what, ok := range map[string]bool{
		"rights":    s.Saved && s.Owner == keeper && s.KeyRank(room.Key{1}) == room.Admin && s.KeyName(room.Key{1}) == "Ada",
		"bans":      slices.Equal(s.Bans, []room.Key{{2}}) && s.BanName(room.Key{2}) == "Eve",
		"policy":    s.Policy == room.Policy{Welcome: "Be kind.", IdleAfter: 45, ReservedOnly: true, Intermission: 20, BestHost: room.BestHostAuto},
		"seats":     s.Settings == room.Settings{Size: 8, Bots: 4, Fill: true, Skill: room.Hard},
		"rules":     rules.Map().About().Name == "Back yard" && rules.Round == 90*game.Second && rules.Rounds == 2 && rules.Mutators.Has(game.HotPotato),
		"playlist":  s.Playlist.Order == room.Voted && len(s.Playlist.Items) == 2 && s.Playlist.Items[1].Ruleset == game.Fleets,
		"standings": s.Standings.Matches == 7 && best == room.Standing{Key: room.Key{1}, Name: "Ada", Total: room.Tally{Points: 21, Matches: 7, Wins: 4}},
	} {
		if !ok {
			t.Errorf("the %s came out wrong", what)
		}
	}
	r.LastMatch = time.Now()
	if s = r.NewState(keeper, 1); s.Standings.Lines[0].Evening.Points != 4 || encoded(r.With(&s, keeper)) != encoded(r) {
		t.Errorf("on the same evening the room became %s", encoded(r.With(&s, keeper)))
	}
}

func TestAFileAsEditorsSaveItIsTheSameRoom(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(sample(t))
	must(t, err)
	clean, _ := folderWith(t, sample(t))
	for name, data := range map[string][]byte{
		"UTF-16":         utf16,
		"BOM and CRLF":   append([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(sample(t), []byte("\n"), []byte("\r\n"))...),
		"comment":        replaced(t, `"public"`, "// for now\n\"Public\""),
		"trailing comma": replaced(t, `"hard"`, `"Hard",`),
		"typed code":     replaced(t, `"code": "K7Q25V"`, `"code": "k7q 25v"`),
	} {
		folder, _ := folderWith(t, data)
		if file := open(t, folder); file.Problem() != "" || encoded(file.Room()) != encoded(open(t, clean).Room()) {
			t.Errorf("%s gave %q and %s", name, file.Problem(), encoded(file.Room()))
		}
	}
}

func TestDamageLosesNothing(t *testing.T) {
	clean, _ := folderWith(t, sample(t))
	for says, data := range map[string][]byte{
		"not valid JSON: line":          sample(t)[:700],
		"not valid JSON":                nil,
		`"bans", a key is 64`:           replaced(t, `"0200`, `"02`),
		`mode "golf" is not one of`:     replaced(t, `"sumo"`, `"golf"`),
		`"password", it must be text`:   replaced(t, `"sésame"`, `1234`),
		`"password", it is not saved`:   replaced(t, "é", "\xe9"),
		`unknown field "bot"`:           replaced(t, `"bots"`, `"bot"`),
		`"title", it is given twice`:    replaced(t, `"public"`, `"title": "x", "public"`),
		`"seats", size must be a plain`: replaced(t, `"size": 8`, `"size": 800`),
	} {
		folder, path := folderWith(t, data)
		file := open(t, folder)
		if !strings.Contains(file.Problem(), says) || encoded(file.Room()) != encoded(open(t, clean).Room()) || read(t, path+".kept-1") != string(data) {
			t.Errorf("want %q, got %q and %s", says, file.Problem(), encoded(file.Room()))
		}
		if again := open(t, folder); again.Problem() != "" {
			t.Errorf("it was not mended: %s", again.Problem())
		}

		folder, path = folderWith(t, data)
		must(t, os.Remove(path+backupSuffix))
		if _, err := folder.Open("friday"); signal.ReasonOf(err) != signal.BadFile || !strings.Contains(err.Error(), says) || read(t, path) != string(data) {
			t.Errorf("with no backup, want %q, got %v", says, err)
		}
	}
}

func TestANewerFileIsLeftAlone(t *testing.T) {
	data := replaced(t, `"version": 1`, `"version": 2`)
	folder, path := folderWith(t, data)
	if _, err := folder.Open("friday"); err == nil || !strings.Contains(err.Error(), "newer Shunt") || read(t, path) != string(data) {
		t.Errorf("got %v", err)
	}
}

func TestSavingKeepsEditsMadeMeanwhile(t *testing.T) {
	folder, path := folderWith(t, sample(t))
	file := open(t, folder)
	save := func(change func(*Room)) string {
		r := file.Room()
		change(&r)
		file.Set(r)
		keptAs, err := file.Save()
		must(t, err)
		return keptAs
	}
	must(t, os.WriteFile(path, replaced(t, `"welcome": "Be kind."`, "// mine\n\"motto\": 1, \"welcome\": \"Edited\""), 0o600))
	keptAs := save(func(r *Room) { r.Bans = nil })
	if text := read(t, path); keptAs != "" || strings.Contains(text, "Eve") || !strings.Contains(text, "// mine\n\"motto\": 1, \"welcome\": \"Edited\"") {
		t.Errorf("kept %q, and wrote %s", keptAs, text)
	}

	// On a return to guests the edit wins, and their changes stay.
	next, live := open(t, folder), file.Room()
	live.Title = "Changed by an admin"
	if got := next.Merge(live); got.Policy.Welcome != "Edited" || got.Title != live.Title || !strings.Contains(next.Problem(), "motto") {
		t.Errorf("got %q and %s", next.Problem(), encoded(got))
	}

	keptAs = save(func(r *Room) { r.Policy.Welcome = "From the game" })
	if !strings.Contains(read(t, path), "From the game") || !strings.Contains(read(t, filepath.Join(filepath.Dir(path), keptAs)), "Edited") {
		t.Errorf("the edit is not in %q", keptAs)
	}
}

func TestNamesStayInsideTheFolder(t *testing.T) {
	folder := Folder{Dir(t.TempDir())}
	for _, name := range []string{"", "..", "🎉", strings.Repeat("x", MaxName+1)} {
		if _, err := folder.Open(name); signal.ReasonOf(err) != signal.BadFile {
			t.Errorf("%q gave %v", name, err)
		}
	}
	file, err := folder.Open("../Пятница night")
	must(t, err)
	_, err = file.Save()
	must(t, err)
	if rooms, _ := folder.List(); len(rooms) != 1 || rooms[0].Name != "пятница-night" || rooms[0].Err != nil {
		t.Errorf("the rooms are %+v", rooms)
	}
	must(t, folder.Delete("ПЯТНИЦА NIGHT"))
	if left, _ := folder.Storage.List(); len(left) != 0 {
		t.Errorf("%q are left", left)
	}
}

// checkParse requires that whatever is read can be hosted, and is written back as it was read.
func checkParse(t interface{ Fatalf(string, ...any) }, data []byte) {
	doc, err := parse(data)
	if err != nil {
		return
	}
	first, second := defaults("x"), defaults("y")
	doc.read(&first)
	if state := first.NewState(room.Key{9}, 1); state.World.Rules.Check() != nil || !state.Settings.Valid() {
		t.Fatalf("it cannot be hosted: %s", encoded(first))
	}
	if doc, err = parse(encode(&first)); err != nil || len(doc.read(&second)) > 0 || encoded(first) != encoded(second) {
		t.Fatalf("%s came back as %s (%v)", encoded(first), encoded(second), err)
	}
}

func TestChangedBytesGiveAValidRoomOrAFault(t *testing.T) {
	must(t, flag.Set("rapid.seed", "1"))
	original := sample(t)
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Clone(original)
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("019azZ -.\\\"\xff")).Draw(t, "to")
		}
		checkParse(t, data)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, data []byte) { checkParse(t, data) })
}
