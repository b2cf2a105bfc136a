//go:build !js

package relay

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/shunt/shunt/signal"
)

// exposed returns a built-in relay with a room that is open to a tunnel, and the tunnel's URL.
func exposed(t *testing.T, access Access) (s *Server, host *signal.Client, outside string) {
	t.Helper()
	t.Setenv("PATH", "") // so that the browser game is not compiled
	s = start(t, Config{Embedded: true})
	host = open(t, player(s, "Ada"), signal.Listing{Public: true})
	tunnel, err := s.ListenForTunnel()
	must(t, err)
	access.Room, access.URL = host.Room().Invite.Code, "https://tunnel.example"
	s.SetAccess(access)
	return s, host, "http://" + tunnel.String()
}

func visitor(relay string) signal.Config {
	return signal.Config{Relay: relay, Identity: signal.NewIdentity(), Name: "Bo"}
}

func TestVisitorsFromOutsideGetOneRoomAndNothingElse(t *testing.T) {
	s, host, outside := exposed(t, Access{})
	neighbour := open(t, player(s, "Cy"), signal.Listing{Public: true}).Room().Invite.Code
	if invite := join(t, visitor(outside), host).Room().Invite; invite.Relay != "https://tunnel.example" {
		t.Errorf("the guest's invite is %v", invite)
	}
	c, err := signal.Open(t.Context(), visitor(outside), signal.Listing{})
	refused(t, signal.BadRequest, c, err)
	c, err = signal.Join(t.Context(), visitor(outside), neighbour)
	refused(t, signal.NoSuchRoom, c, err)
	for _, path := range []string{"/", "/metrics", "/stats", "/api/rooms", "/players/ab", "/healthz", "/j/" + string(neighbour), "/j/../stats", "/assets/../metrics"} {
		if status, _ := get(t, outside+path, "X-Forwarded-For", "127.0.0.1"); status != http.StatusNotFound {
			t.Errorf("%s answered %d", path, status)
		}
	}
	if status, _ := get(t, s.LocalURL()+"/stats"); status != http.StatusOK {
		t.Errorf("at home, the statistics answered %d", status)
	}
}

func TestOneTunnelGuestWhoGuessesCodesShutsNobodyOut(t *testing.T) {
	_, host, outside := exposed(t, Access{})
	for range 60 { // three times what an address is allowed
		c, err := signal.Join(t.Context(), visitor(outside), signal.NewCode())
		refused(t, signal.NoSuchRoom, c, err)
		get(t, outside+"/j/"+string(signal.NewCode()))
	}
	if status, _ := get(t, outside+"/j/"+string(host.Room().Invite.Code)); status != http.StatusOK {
		t.Errorf("the invite page answered %d", status)
	}
	join(t, visitor(outside), host)
}

func TestGuestsOutsideGetOnlyServersThatTheyCanReach(t *testing.T) {
	mapped, stun := netip.MustParseAddrPort("203.0.113.9:3478"), []string{"stun.example:3478"}
	for name, c := range map[string]struct {
		access Access
		want   []string
	}{
		"a tunnel":  {Access{STUN: stun}, []string{"stun:stun.example:3478"}},
		"a mapping": {Access{UDP: mapped}, []string{"stun:203.0.113.9:3478", "turn:203.0.113.9:3478?transport=udp"}},
		"hiding":    {Access{STUN: stun, UDP: mapped, HideAddress: true}, nil},
	} {
		_, host, outside := exposed(t, c.access)
		var urls []string
		for _, server := range join(t, visitor(outside), host).Room().ICE {
			urls = append(urls, server.URLs...)
		}
		if !slices.Equal(urls, c.want) {
			t.Errorf("%s: got %v", name, urls)
		}
	}
}

func TestCheckURLTellsThisRelayFromAnother(t *testing.T) {
	s, _, outside := exposed(t, Access{})
	_, _, other := exposed(t, Access{})
	must(t, s.CheckURL(t.Context(), outside))
	if err := s.CheckURL(t.Context(), other); err == nil || !strings.Contains(err.Error(), "something else") {
		t.Fatalf("got %v", err)
	}
}
