package lan

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestRoomsSurviveAnnouncement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Room{
			Invite:  "http://[2001:db8::1]:9293/j/" + rapid.StringMatching("[A-Z2-9]{6}").Draw(t, "code"),
			Name:    rapid.StringMatching(`[a-zА-яα-ω "\\=%|<>]{0,40}`).Draw(t, "name"),
			Mode:    "sumo",
			Players: rapid.IntRange(0, 16).Draw(t, "players"),
			Locked:  rapid.Bool().Draw(t, "locked"),
		}
		if got, ok := parseRoom(want.txtStrings()); !ok || got != want {
			t.Fatalf("got %+v, %v", got, ok)
		}
	})
}

func TestLongNamesAreCutToFitARecord(t *testing.T) {
	fields := Room{Invite: "http://a/j/B", Name: strings.Repeat("車", 200)}.txtStrings()
	got, ok := parseRoom(fields)
	if !ok || len(fields[1]) > maxField || !strings.HasPrefix(got.Name, "車車") || strings.Trim(got.Name, "車") != "" {
		t.Fatalf("got %+v, %v from a field of %d bytes", got, ok, len(fields[1]))
	}
}

func FuzzRoom(f *testing.F) {
	f.Add("invite=http:%2F%2Fa|name=%1B[2J%E2%80%AE|players=-4|locked=true")
	f.Fuzz(func(t *testing.T, record string) {
		r, _ := parseRoom(strings.Split(record, "|"))
		unprintable := strings.ContainsFunc(r.Invite+r.Name+r.Mode, func(c rune) bool { return !unicode.IsPrint(c) })
		if unprintable || utf8.RuneCountInString(r.Name) > maxText || r.Players < 0 || r.Players > maxPlayers {
			t.Fatalf("accepted %+v", r)
		}
	})
}
