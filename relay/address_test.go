//go:build !js

package relay

import (
	"net/netip"
	"strings"
	"testing"
)

func TestTheBestAddressIsPublicThenRoutedThenAny(t *testing.T) {
	for want, addrs := range map[string]string{ // the first of each is the route's
		"203.0.113.1": "10.0.0.5 127.0.0.1 10.0.0.5 203.0.113.1",
		"192.168.1.2": "192.168.1.2 172.17.0.1 100.100.1.1 2001:db8::1 192.168.1.2",
		"2001:db8::1": "none 127.0.0.1 fe80::1 2001:db8::1",
		"169.254.7.7": "none 127.0.0.1 169.254.7.7",
		"127.0.0.1":   "none ::1",
	} {
		var all []netip.Addr
		for text := range strings.FieldsSeq(addrs) {
			all = append(all, parseIP(text))
		}
		if got := (&machine{route: all[0], addrs: all[1:]}).best(); got.String() != want {
			t.Errorf("of %s, the best is %s, want %s", addrs, got, want)
		}
	}
}

func TestARelayWithANameRefusesProofsMadeForAnother(t *testing.T) {
	s := &Server{cfg: Config{PublicURL: "https://play.example/shunt"}}
	for dialled, want := range map[string]bool{
		"play.example": true, "PLAY.example.:443": true, "localhost:9293": true, "192.168.1.2:9293": true, "[::1]:9293": true,
		"other.example": false, "198.51.100.7:9293": false, "": false,
	} {
		if got := s.ownsName(dialled, netip.MustParseAddr("192.168.1.7")); got != want {
			t.Errorf("ownsName(%q) = %v", dialled, got)
		}
	}
}

func TestAProofForAnotherNetworksRelayIsRefusedFromTheInternet(t *testing.T) {
	s := &Server{cfg: Config{PublicURL: "https://play.example", PublicIP: netip.MustParseAddr("203.0.113.1")}}
	stranger := netip.MustParseAddr("198.51.100.7")
	for dialled, want := range map[string]bool{
		"play.example": true, "203.0.113.1:9293": true,
		"192.168.1.2:9293": false, "100.64.0.9:9293": false, "localhost:9293": false, "127.0.0.1:9293": false, "[fe80::1]:9293": false,
	} {
		if got := s.ownsName(dialled, stranger); got != want {
			t.Errorf("ownsName(%q) = %v", dialled, got)
		}
	}
	if s = (&Server{cfg: Config{TLS: TLS{Domain: "play.example"}}}); s.ownsName("[fe80::1%eth0]:9293", stranger) {
		t.Error("a name that cannot be read matched the --public-url that is not set")
	}
}
