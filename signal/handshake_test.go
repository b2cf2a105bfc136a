package signal

import (
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func printable(text string) bool { return !strings.ContainsFunc(text, unicode.IsControl) }

// checkGreeting has a relay answer a join, and a question about an account, with two frames.
func checkGreeting(t *testing.T, first, second string) {
	cfg := Config{Relay: "relay.test", Identity: sampleIdentity(), Pinned: true, Dial: func(context.Context, string) (Conn, error) {
		return &script{[]string{first, second, `{"error":{"reason":"kicked"}}`}}, nil
	}}
	account, err := LookUpAccount(t.Context(), cfg)
	if !printable(account.Name+account.Profile) || err != nil && (ReasonOf(err) == "" || !printable(err.Error())) {
		t.Errorf("%q and %q gave %+v, %q", first, second, account, err)
	}
	c, err := Join(t.Context(), cfg, "222222")
	if err != nil {
		if reason := ReasonOf(err); reason == "" || !printable(string(reason)+err.Error()) {
			t.Errorf("%q and %q gave %q", first, second, err)
		}
		return
	}
	c.Close()
	room := c.Room()
	dirty := slices.ContainsFunc(room.Members, func(m Member) bool { return m.Name != CleanText(m.Name, MaxName) })
	if dirty || len(room.Members) > MaxMembers || room.Listing != room.Listing.Cleaned() || !printable(room.Invite.String()) {
		t.Errorf("%q and %q gave %+v", first, second, room)
	}
	if len(c.relays) > 1+maxPeers || slices.ContainsFunc(c.relays, func(r string) bool { return !strings.HasPrefix(r, "https://") }) {
		t.Errorf("%q and %q leave it to dial %q", first, second, c.relays)
	}
}

const dirtyText = `"(\\u001b|\\n|https?://)?[a-z.]{0,27}"`

func TestNoGreetingGetsPastTheClientsLimits(t *testing.T) {
	replies := rapid.StringMatching(`\{("error":\{"reason":` + dirtyText + `,"message":` + dirtyText + `\}|"account":\{"name":` + dirtyText + `,"profile":` + dirtyText + `\}|` +
		`"welcome":\{"code":"2{5,6}","public_url":` + dirtyText + `,"listing":\{"name":` + dirtyText + `\},"peers":\[(` + dirtyText + `,){0,30}""\],` +
		`"members":\[(\{"name":` + dirtyText + `\},){0,34}\{\}\]\})\}`)
	for seed := range 200 {
		checkGreeting(t, challenge, replies.Example(seed))
	}
}

func FuzzGreeting(f *testing.F) {
	for _, reply := range []string{welcome, `{"account":{"name":"Ada","profile":"/players/00"}}`, `{"error":{"reason":"room_full","message":"Full."}}`,
		`{"welcome":{"code":"222222","public_url":"https://a.test/x","peers":["https://b.test","http://c.test"],"listing":{"name":"x"}}}`} {
		f.Add(challenge, reply)
	}
	f.Fuzz(checkGreeting)
}

func checkRoomList(t *testing.T, body []byte) {
	rooms, _ := parseRooms(body, 0) // a bad list has none
	for _, r := range rooms {
		l := Listing{Name: r.Name, Mode: r.Mode, Players: r.Players, Capacity: r.Capacity}
		if code, err := ParseCode(string(r.Code)); err != nil || code != r.Code || l != l.Cleaned() || r.Ping < 0 {
			t.Errorf("%q lists %+v", body, r)
		}
	}
}

func TestNoListOfRoomsGetsPastTheClientsLimits(t *testing.T) {
	lists := rapid.StringMatching(`\[(\{"code":"[2a0]{5,6}","name":` + dirtyText + `,"mode":` + dirtyText + `,"(players|capacity|host_ping_ms)":-?[1-9]{1,18}\},){0,5}null\]`)
	for seed := range 200 {
		checkRoomList(t, []byte(lists.Example(seed)))
	}
}

func FuzzRoomList(f *testing.F) {
	f.Add([]byte(`[{"code":"k7q25v","name":"Friday","mode":"sumo","players":5,"capacity":16,"host_ping_ms":24}]`))
	f.Fuzz(checkRoomList)
}

// The two devices that a link code joins may run different releases.
func TestVersionOneOfALinkCodeStillOpens(t *testing.T) {
	sealed, _ := hex.DecodeString("91fe88ec7172e113bb2263e695a359e5b7863b397258d0f84d12e2f9893c7b0fb87a4f04452bb0cee0ff8e65d7e119427fd4569b66a407e3425b8500")
	link, box, err := linkKeys("7KQ2MX4D9RWA")
	if err != nil {
		t.Fatal(err)
	}
	seed, err := box.Open(nil, nil, sealed, nil)
	if got := hex.EncodeToString(link); got != "bc567307fa22fbbabc922452a27bf092" || string(seed) != "the secret, of thirty-two bytes." {
		t.Errorf("the link is %s and the secret %q (%v)", got, seed, err)
	}
}
