package room

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
)

func TestCleanText(t *testing.T) {
	for text, want := range map[string]string{
		"  Ada \t\r\n Lovelace ":     "Ada Love",
		"\x1b[31mred\x00":            "[31mred",
		"a\u202eb\u2066c":            "abc",
		"a\u0301\u0301\u0301\u0301b": "a\u0301\u0301\u0301b",
		"Ζωή Юля":                    "Ζωή Юля",
		"1234567👨\u200d🎨9":           "1234567👨\u200d🎨",
		"123456e\u0301e\u03019":      "123456e\u0301e\u0301",
		"1234567 9":                  "1234567",
		"\xff\xfe":                   "",
	} {
		if got := CleanText(text, 8); got != want {
			t.Errorf("CleanText(%q) = %q, want %q", text, got, want)
		}
	}
}

func checkClean(t rapid.TB, text string) {
	clean := CleanText(text, MaxName)
	if !utf8.ValidString(clean) || len(clean) > MaxName*utf8.UTFMax || firstCharacters(clean, MaxName) != clean || strings.ContainsFunc(clean, unicode.IsControl) ||
		CleanText(clean, MaxName) != clean {
		t.Fatalf("%q became %q", text, clean)
	}
}

func TestCleanTextIsShortPlainAndStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkClean(t, rapid.String().Draw(t, "text")) })
}

func FuzzCleanText(f *testing.F) {
	f.Add(" a\u202e\xff\n b")
	f.Fuzz(func(t *testing.T, text string) { checkClean(t, text) })
}

func TestTheOldestBanMakesWayWithoutTouchingCopies(t *testing.T) {
	s := NewState(game.DefaultRules(game.Sumo), DefaultSettings(), 1)
	var earlier Roster
	for i := range byte(MaxBans + 1) {
		earlier = s.Roster
		s.Apply(&Admit{Player: Player{Key: Key{i}}, Name: "x"})
		s.Apply(&Expel{Ban: true})
	}
	if len(s.Bans) != MaxBans || s.Bans[0] != (Key{1}) || earlier.Bans[0] != (Key{0}) {
		t.Fatalf("%d bans from %v; the copy's are from %v", len(s.Bans), s.Bans[0], earlier.Bans[0])
	}
}

func TestTheRecapKeepsTheLatestLinesAndNoneFromBeforeAMemberCame(t *testing.T) {
	s := NewState(game.DefaultRules(game.Sumo), DefaultSettings(), 1)
	step := func(c Change) { s.Step([]Entry{{Tick: s.World.Tick + 1, Change: c}}, nil) }
	step(&Admit{Member: 0, Name: "ada"})
	for range 1000 {
		step(&Say{Text: "old"})
	}
	step(&Admit{Member: 1, Name: "bob"})
	step(&Say{Text: "new"})
	forAda, forBob := s.For(0), s.For(1)
	if all := forAda.Recap(nil, 0); len(all) < 40 || len(all) > maxRecapEntries || all[len(all)-1].Text != "new" {
		t.Errorf("the first member has %d lines", len(all))
	}
	if since := forBob.Recap(nil, 0); len(since) != 1 || since[0].Text != "new" {
		t.Errorf("the newcomer has %+v", since)
	}
}

func TestAScoreFromBeforeSittingOutJoinsTheTotalOfALaterRound(t *testing.T) {
	s := NewState(game.DefaultRules(game.Sumo), DefaultSettings(), 1)
	ada := Driver{Name: "ada"}
	for _, c := range []Change{&Admit{Name: "ada"}, &SetDriver{Driver: ada}, &SetMatch{Running: true}} {
		s.Apply(c)
	}
	s.World.Vehicles[0].Score, s.World.Vehicles[0].Total, s.World.Vehicles[0].Wins = -2, 5, 1
	s.Apply(&SetDriver{})
	s.World.Match.Round++
	s.Apply(&SetDriver{Seat: 3, Driver: ada})
	if v := s.World.Vehicles[3]; v.Score != 0 || v.Total != 3 || v.Wins != 1 {
		t.Errorf("back with %d, %d in all and %d wins", v.Score, v.Total, v.Wins)
	}
}

func TestOneBanIsLiftedAndTheRestKeepTheirNames(t *testing.T) {
	s := NewState(game.DefaultRules(game.Sumo), DefaultSettings(), 1)
	for i, name := range []string{"ada", "bob"} {
		s.Apply(&Admit{Player: Player{Key: Key{byte(i + 1)}}, Name: name})
		s.Apply(&Expel{Ban: true})
	}
	earlier := s.Roster
	if s.Apply(&Pardon{Key: Key{1}}); len(s.Bans) != 1 || s.BanName(s.Bans[0]) != "bob" || earlier.BanName(earlier.Bans[0]) != "ada" {
		t.Errorf("the bans are %x, and the copy's %x", s.Bans, earlier.Bans)
	}
	if s.Apply(&Pardon{}); s.Bans != nil {
		t.Errorf("%x outlasted a pardon for all", s.Bans)
	}
}
