package arenas

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
)

func TestALinkCarriesEveryArenaHoweverItIsPasted(t *testing.T) {
	for _, m := range BuiltIn() {
		link := Link("https://relay.example/shunt", m)
		if !strings.HasPrefix(link, "https://relay.example/shunt/#arena=") || len(link) > 2000 {
			t.Errorf("%s has the link %s, which should fit a chat message", m.About().ID, link)
		}
		for _, text := range []string{
			link, Link("", m), "Try <" + link + ">.", link + " is mine", "[mine](" + link + ")", link[:76] + "\r\n" + link[76:] + "\r\nSee you",
		} {
			if got, err := (Library{}).Find(text); err != nil || got.ID() != m.ID() {
				t.Errorf("%q gives another arena, or %v", text, err)
			}
		}
	}
}

// A link that a release gave out must open in every later one.
func TestALinkOfVersion1Opens(t *testing.T) {
	m, err := ParseLink("https://relay.example/#arena=eJxi5AjJSFUIysxLZw3OKM0r0XBUKMhJzMxTKMovzUsBsUvS8oty9RT88sszUotSFUryFTIyU1L1GBgYTxx_wdQ9_y_7jsv_2U89uMK-YA7jgjmMDIwHtjIf2Mr84BYjE8P9W4wMB_6INtQyPrjFyMDQUMvIwMDA0PALTDEAAgAA__9N2i0Q")
	if err != nil || m.About().Name != "The Ring" || len(m.Document().Pieces) != 1 {
		t.Fatalf("it gives another arena, or %v", err)
	}
}

func TestADamagedLinkIsRefusedAndNeverGivesAnotherArena(t *testing.T) {
	want, random := game.Pinball.Map(), rand.New(rand.NewPCG(1, 2))
	link := Link("", want)
	start := strings.Index(link, "=") + 1
	for cut := start; cut < len(link); cut++ {
		if _, err := ParseLink(link[:cut]); !errors.Is(err, errDamagedLink) {
			t.Fatalf("cut to %d of %d characters, it gives %v", cut, len(link), err)
		}
		changed := []byte(link)
		changed[cut] = byte('A' + random.IntN(26))
		if m, err := ParseLink(string(changed)); err == nil && m.ID() != want.ID() {
			t.Fatalf("%s gives another arena", changed)
		}
	}
	if _, err := ParseLink("https://relay.example/j/ABCDEF"); !errors.Is(err, ErrNoLink) {
		t.Errorf("an invite gives %v", err)
	}
}

func TestALinkThatUnpacksToMegabytesIsRefused(t *testing.T) {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	if _, err := w.Write(make([]byte, 8<<20)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	if _, err := ParseLink(linkMark + base64.RawURLEncoding.EncodeToString(packed.Bytes())); err == nil || !strings.Contains(err.Error(), "larger than") {
		t.Errorf("it gives %v", err)
	}
}

func FuzzParseLink(f *testing.F) {
	f.Add(Link("https://relay.example", game.Atoll.Map()))
	f.Add("#arena=")
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := ParseLink(text); err == nil {
			if again, err := ParseLink(Link("", m)); err != nil || again.ID() != m.ID() {
				t.Errorf("its own link gives another arena, or %v", err)
			}
		}
	})
}
