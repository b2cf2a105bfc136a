//go:build !js

package internet

import (
	"flag"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheHomeLinkPrefersThePhysicalNetwork(t *testing.T) {
	adapter := func(name, prefix, router string) network {
		gateway, _ := netip.ParseAddr(router)
		return network{name: name, prefix: netip.MustParsePrefix(prefix), router: gateway, ethernet: !strings.HasPrefix(name, "raw")}
	}
	wifi := adapter("Wi-Fi", "192.168.1.20/24", "192.168.1.1")
	for name, c := range map[string]struct {
		best, other network
		public      bool
	}{
		"a gaming VPN":           {wifi, adapter("Ethernet 2", "26.14.7.9/8", "26.0.0.1"), false},
		"a full-tunnel VPN":      {adapter("en0", "10.0.0.5/24", ""), adapter("raw0", "10.8.0.6/24", "10.8.0.1"), false},
		"a VPN like Ethernet":    {adapter("Wi-Fi", "10.0.0.5/24", "10.0.0.1"), adapter("ProtonVPN", "192.168.99.2/24", "192.168.99.1"), false},
		"an unnamed VPN":         {wifi, adapter("Ethernet 3", "10.8.0.6/24", "10.8.0.1"), false},
		"a virtual machine's":    {adapter("Wi-Fi", "10.0.0.5/24", "10.0.0.1"), adapter("Ethernet 4", "192.168.56.1/24", ""), false},
		"containers":             {adapter("eth0", "172.20.0.5/16", ""), adapter("docker0", "172.17.0.1/16", ""), false},
		"IPv6 behind a firewall": {wifi, adapter("Wi-Fi", "2001:db8::5/64", ""), false},
		"a server":               {adapter("eth0", "203.0.113.5/32", ""), adapter("eth1", "10.0.0.5/24", ""), true},
		"only a gaming VPN":      {adapter("Ethernet 2", "26.14.7.9/8", ""), adapter("raw0", "169.254.0.6/16", ""), false},
	} {
		networks := []network{c.other, c.best}
		if sortNetworks(networks); networks[0] != c.best || c.best.public() != c.public {
			t.Errorf("%s: chose %+v, public %v", name, networks[0], networks[0].public())
		}
	}
}

func TestHidingLeavesOutWhateverShowsTheAddress(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for hide, want := range map[bool][]string{
		false: {"srv.us", "localhost.run", "Pinggy", "stun.cloudflare.com", "stun.l.google.com", "your router"},
		true:  {"srv.us", "localhost.run"},
	} {
		var names []string
		for _, s := range (Config{}).Services(hide) {
			names = append(names, s.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("hiding %v: got %v", hide, names)
		}
	}
}

func TestParseSTUN(t *testing.T) {
	for text, want := range map[string]string{
		"stun.example.org": "stun.example.org:3478", " STUN:Stun.Example.org:19302 ": "stun.example.org:19302", "[2001:db8::1]": "[2001:db8::1]:3478",
		"": "", "turn:example.org": "", "example.org:0": "", "example.org/x": "", "a b": "", "me@example.org": "", "example.org?transport=udp": "",
	} {
		if got, err := ParseSTUN(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		server := fmt.Sprint(rapid.StringMatching(`[a-z][a-z0-9-]{0,20}\.example`).Draw(t, "host"), ":", rapid.Uint16Min(1).Draw(t, "port"))
		if got, err := ParseSTUN(rapid.SampledFrom([]string{"", "stun:", "stun://"}).Draw(t, "scheme") + server); got != server {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func FuzzParseSTUN(f *testing.F) {
	f.Add("stun:example.org:3478")
	f.Fuzz(func(t *testing.T, text string) {
		if server, err := ParseSTUN(text); err == nil && strings.ContainsAny(server, "/?@ \n") {
			t.Fatalf("%q would change the meaning of a stun: URL", server)
		}
	})
}
