//go:build !js

package relay

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func proxies() []netip.Prefix { return []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")} }

func via(remote string, forwardedFor ...string) *http.Request {
	return &http.Request{RemoteAddr: remote, Header: http.Header{"X-Forwarded-For": forwardedFor}}
}

func TestOnlyTrustedProxiesNameTheClient(t *testing.T) {
	for want, r := range map[string]*http.Request{
		"192.0.2.1":   via("192.0.2.1:1", "192.0.2.99"),
		"192.0.2.2":   via("10.0.0.1:1", "192.0.2.2"),
		"192.0.2.3":   via("10.0.0.1:1", "192.0.2.99, 192.0.2.3 , 10.0.0.2"),
		"192.0.2.4":   via("[::ffff:10.0.0.1]:1", "192.0.2.99", "192.0.2.4:5000"),
		"2001:db8::5": via("10.0.0.1:1", "[2001:db8::5]:5000"),
		"10.0.0.6":    via("10.0.0.6:1", "192.0.2.99, unknown"),
		"10.0.0.7":    via("10.0.0.7:1"),
	} {
		if got := clientAddr(r, proxies()); got.String() != want {
			t.Errorf("%s with %q is taken for %s, want %s", r.RemoteAddr, r.Header, got, want)
		}
	}
}

func expectNoForgery(fatalf func(string, ...any), claim string) {
	if got := clientAddr(via("10.0.0.1:1", claim+", 192.0.2.1"), proxies()); got.String() != "192.0.2.1" {
		fatalf("a client that claims %q is taken for %s", claim, got)
	}
	if got := clientAddr(via("10.0.0.1:1", claim), proxies()); !got.IsValid() {
		fatalf("%q leaves no address", claim)
	}
}

func TestNoClaimOfAClientIsBelieved(t *testing.T) {
	part := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"10.0.0.2", "127.0.0.1", "::1", ""}))
	rapid.Check(t, func(t *rapid.T) { expectNoForgery(t.Fatalf, strings.Join(rapid.SliceOf(part).Draw(t, "claims"), ",")) })
}

func FuzzForwardedFor(f *testing.F) {
	f.Add("10.0.0.2, [::1]:80,")
	f.Fuzz(func(t *testing.T, claim string) { expectNoForgery(t.Fatalf, claim) })
}
