package session

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestALinkNoticeRoundTrips(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		sent := linkNotice{
			revision: rapid.Uint16().Draw(t, "revision"),
			url:      rapid.StringMatching(`https?://[a-z][a-z0-9-]{0,40}\.example(:9293)?`).Draw(t, "url"),
		}
		if got, ok := parseLinkNotice(sent.encode()); !ok || got != sent {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzLinkNotice(f *testing.F) {
	f.Add(linkNotice{revision: 1, url: "https://a.example"}.encode())
	f.Add(linkNotice{revision: 1, url: "javascript:alert(1)"}.encode())
	f.Fuzz(func(t *testing.T, datagram []byte) {
		if n, ok := parseLinkNotice(datagram); ok && (!strings.HasPrefix(n.url, "http") || strings.ContainsAny(n.url, " \n\x1b<")) {
			t.Fatalf("%q was taken for an address", n.url)
		}
	})
}
