package link

import (
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNoAddressSurvivesScrubbing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		address := netip.AddrFrom4([4]byte{198, 51, rapid.Byte().Draw(t, "c"), rapid.Byte().Draw(t, "d")}).String()
		if rapid.Bool().Draw(t, "IPv6") {
			address = "2001:db8::" + rapid.StringMatching("[1-9a-f]{1,4}").Draw(t, "host")
		}
		sdp := strings.ReplaceAll("v=0\r\no=- 1 2 IN IP4 @\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n"+
			"c=IN IP4 @\r\na=rtcp:9 IN IP4 @\r\na=candidate:1 1 udp 1 @ 5 typ host\r\na=ice-ufrag:abcd\r\n", "@", address)
		if got := withoutAddresses(sdp); strings.Contains(got, address) || !strings.Contains(got, "a=ice-ufrag:abcd\r\n") {
			t.Fatalf("description became %q", got)
		}
		got, _ := parseCandidate("candidate:1 1 udp 9 203.0.113.1 7 typ relay raddr " + address + " rport 4000 generation 0 network-cost 999")
		if got.text != "candidate:1 1 udp 9 203.0.113.1 7 typ relay raddr 0.0.0.0 rport 9" {
			t.Fatalf("candidate became %q", got)
		}
	})
}

func TestCandidatesAreReadAsBrowsersAndPionWriteThem(t *testing.T) {
	for line, want := range map[string]candidate{
		"candidate:1 1 udp 9 2001:db8::2 7 typ srflx raddr :: rport 5 generation 0 ufrag abcd": {
			"2001:db8::2", "7", "srflx", "5", "candidate:1 1 udp 9 2001:db8::2 7 typ srflx raddr 0.0.0.0 rport 9",
		},
		"candidate:0 1 UDP 9 f00d.local 7 typ host":                   {"f00d.local", "7", hostCandidate, "", "candidate:0 1 UDP 9 f00d.local 7 typ host"},
		"candidate:0 1 udp 9 192.0.2.1 7 typ host ufrag abcdef rport": {"192.0.2.1", "7", hostCandidate, "", "candidate:0 1 udp 9 192.0.2.1 7 typ host"},
		"":           {},
		"candidate:": {},
	} {
		if got, ok := parseCandidate(line); got != want || ok != (want != candidate{}) {
			t.Errorf("%q became %+v", line, got)
		}
	}
}

func TestSignalsSurviveEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := signal{
			Kind:    rapid.SampledFrom([]signalKind{kindCandidate, kindBridge, kindNoData}).Draw(t, "kind"),
			Run:     rapid.Uint32().Draw(t, "run"),
			Channel: rapid.Uint32().Draw(t, "channel"),
			Choice:  rapid.Uint32().Draw(t, "choice"),
			Text:    rapid.StringN(0, -1, maxCandidate).Draw(t, "text"),
		}
		if got, err := parseSignal(want.encode()); err != nil || got != want {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func FuzzMessages(f *testing.F) {
	f.Add(signal{Kind: kindOffer, InUse: WebSocket, Text: "v=0\r\nm=application 9\r\na=candidate:1\r\n"}.encode())
	f.Add([]byte(probe{Choice: 3, Path: TURNTLS}.encode()))
	f.Add([]byte("candidate:1 1 udp 9 203.0.113.1 7 typ relay raddr 192.0.2.1 rport 4000"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, ok := parseCandidate(string(data)); ok && c.kind == relayCandidate && !strings.HasSuffix(c.text, " typ relay raddr 0.0.0.0 rport 9") {
			t.Fatalf("the other end is told %q", c.text)
		}
		if s, err := parseSignal(data); err == nil && s.Kind == kindOffer {
			if !s.InUse.valid() || strings.Contains(s.Text, "\na=candidate:") {
				t.Fatalf("accepted %+v", s)
			}
		}
		if p, ok := parseProbe(data); ok && p.Path >= WebSocket {
			t.Fatalf("accepted %+v", p)
		}
	})
}
