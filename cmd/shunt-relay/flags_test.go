//go:build !js

package main

import (
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/relay"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, args ...string) relay.Config {
	t.Helper()
	var c commands
	_, err := newParser(&c, io.Discard, io.Discard).Parse(args)
	must(t, err)
	cfg, err := c.Flags.config()
	must(t, err)
	return cfg
}

func TestBadUsageIsStatusTwoAndNamesTheFlag(t *testing.T) {
	for _, line := range []string{
		"--no-such-flag", "--listen 9293", "--listen :99999", "--turn-listen nowhere", "--public-ip example.org", "--public-ip 0.0.0.0",
		"--public-url example.org", "--public-url https://example.org/?a", "--allow-peers 10.0.0.0/33", "--trusted-proxies nginx",
		"--domain https://example.org", "--domain 192.168.1.2", "--domain [::1]", "--domain 203.0.113.1:443",
		"--tls-cert alone.pem", "--credential-ttl 0s", "--credential-ttl soon", "--max-per-ip=-1",
		"--relay-ports 9-1", "--relay-ports 80-90", "--monthly-traffic lots", "--bandwidth 5", "--drain=-1s", "--log-level loud",
		"--turn-url http://example.org", "--turn-url turn:example.org", "--turn-username alone",
	} {
		var stderr strings.Builder
		flag := regexp.MustCompile(`^[a-z-]+`).FindString(line)
		if status := run(strings.Fields(line), io.Discard, &stderr); status != exitUsage || !strings.Contains(stderr.String(), flag) {
			t.Errorf("%s: status %d, %q", line, status, stderr.String())
		}
	}
}

func TestFailureIsStatusOneAndSaysWhy(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	dir := t.TempDir()
	file := filepath.Join(dir, "a file")
	must(t, os.WriteFile(file, nil, 0o600))
	t.Setenv("SHUNT_RELAY_DATA", dir)
	t.Setenv("SHUNT_RELAY_LISTEN", "127.0.0.1:0")
	t.Setenv("SHUNT_RELAY_TURN_LISTEN", "127.0.0.1:0")
	for words, args := range map[string][]string{
		"--listen":         {"--listen", taken.Addr().String()},
		"--data":           {"--data", file},
		"missing.key":      {"--tls-cert", file, "--tls-key", "missing.key"},
		"no relay answers": {"close", "ACDEFG"},
	} {
		var stderr strings.Builder
		if status := run(args, io.Discard, &stderr); status != exitFailed || !strings.Contains(stderr.String(), words) {
			t.Errorf("%q: status %d, %q", args, status, stderr.String())
		}
	}
}

func TestEveryFlagIsAVariableAndIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/relay.md")
	must(t, err)
	for _, flag := range newParser(&commands{}, io.Discard, io.Discard).Model.Flags {
		if flag.Name == "help" || flag.Name == "version" {
			continue
		}
		if want := "SHUNT_RELAY_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_")); !slices.Equal(flag.Envs, []string{want}) {
			t.Errorf("--%s is read from %q", flag.Name, flag.Envs)
		}
		if !strings.Contains(string(manual), "`--"+flag.Name) {
			t.Errorf("docs/relay.md leaves out --%s", flag.Name)
		}
	}
}

func TestFlagsBecomeTheConfig(t *testing.T) {
	t.Setenv("SHUNT_RELAY_PUBLIC_IP", "203.0.113.1")
	t.Setenv("SHUNT_RELAY_ALLOW_PEERS", "10.1.2.3/8, ::1")
	t.Setenv("SHUNT_RELAY_TRUSTED_PROXIES", "")
	cfg := parse(t, "--data", "here", "--max-per-ip", "0", "--monthly-traffic", "1.5 TB", "--domain", "play.example")
	allowed := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	if cfg.PublicIP.String() != "203.0.113.1" || !slices.Equal(cfg.TURN.AllowPeers, allowed) || cfg.MaxPerIP != relay.NoLimit ||
		cfg.MonthlyTraffic != 1.5e12 || cfg.Listen != ":443" || cfg.TLS.RedirectListen != ":80" || cfg.TURNListen != ":3478" {
		t.Errorf("the config is %+v", cfg)
	}
	if cfg := parse(t, "--data", "here"); cfg.Listen != ":9293" || cfg.TLS.RedirectListen != "" {
		t.Errorf("the default config is %+v", cfg)
	}
}

func TestPortRangesAreReadAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low, high := rapid.IntRange(0, 70000).Draw(t, "low"), rapid.IntRange(0, 70000).Draw(t, "high")
		var r portRange
		err := r.UnmarshalText([]byte(strconv.Itoa(low) + "-" + strconv.Itoa(high)))
		if valid := low <= high && high <= 65535; valid != (err == nil) || valid && r != (portRange{uint16(low), uint16(high)}) {
			t.Fatalf("read %v, %v", r, err)
		}
	})
}

func FuzzFlagValues(f *testing.F) {
	for _, seed := range []string{"10.0.0.0/8", "::ffff:1.2.3.4", "fe80::1%eth0", "1-2", "1e99GB"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var b block
		var r portRange
		if b.UnmarshalText(text) == nil && !netip.Prefix(b).IsValid() || r.UnmarshalText(text) == nil && r.low > r.high {
			t.Fatalf("%q is read as %v and %v", text, netip.Prefix(b), r)
		}
		_, _ = new(size).UnmarshalText(text), new(address).UnmarshalText(text)
	})
}
