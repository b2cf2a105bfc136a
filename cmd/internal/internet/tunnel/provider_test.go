package tunnel

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
)

func TestParseTakesWhatPeopleTypeAndNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"ssh://me@example.org:2222/8080":  "me example.org:2222 8080",
		" SSH://me@Example.org/ ":         "me example.org:22 80", //nolint:gocritic // pasted with spaces
		"ssh://me@[2001:db8::1]:22/0":     "me [2001:db8::1]:22 0",
		"me@example.org":                  "is not an ssh URL",
		"ssh://example.org/80":            "names no user",
		"ssh://me@example.org:99999/80":   "no usable host and port",
		"ssh://me@/80":                    "no usable host and port",
		"ssh://me@example.org/http":       "not from 0 to 65535",
		"ssh://me:hunter2@example.org/80": "holds a password",
	} {
		p, err := Parse(text)
		got := fmt.Sprint(p.user, " ", p.address, " ", p.remotePort)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if p, _ := Parse("ssh://x@free.pinggy.io:443/0"); !p.ShowsAddress {
		t.Error("Pinggy, named by hand, is not known to show the address")
	}
}

func TestParseAndLinksRoundTrip(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		host := rapid.StringMatching(`[a-z][a-z0-9-]{0,20}\.example`).Draw(t, "host")
		port, remote := rapid.Uint16Min(1).Draw(t, "port"), rapid.Uint16().Draw(t, "remote")
		p, err := Parse(fmt.Sprintf("ssh://me@%s:%d/%d", host, port, remote))
		if err != nil || p.address != fmt.Sprint(host, ":", port) || p.remotePort != remote {
			t.Fatalf("got %+v, %v", p, err)
		}
		before := rapid.SampledFrom([]string{"", "HTTPS: ", "\x1b[44mHTTP\x1b[0m: \x1b[1m", "(see "}).Draw(t, "before")
		after := rapid.SampledFrom([]string{"", "/", "\r", ".", "\x1b[0m", ", https://other.example", ")"}).Draw(t, "after")
		if got := firstLink(before + "https://" + host + after); got != "https://"+host {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzProviderText(f *testing.F) {
	for _, seed := range []string{"ssh://me@example.org:22/80", "1: https://a.srv.us/", `{"event":"tcpip-forward","address":"a.lhr.life"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Parse(text); err == nil && (p.user == "" || p.Name == "") {
			t.Fatalf("got %+v", p)
		}
		for _, find := range []func(string) string{firstLink, numberedLink, eventLink, cloudflareLink} {
			if link := find(text); link != "" {
				if _, err := signal.ParseRelay(link); err != nil || strings.ContainsAny(link, "\x1b\r\n ") {
					t.Fatalf("%q is no link", link)
				}
			}
		}
	})
}
