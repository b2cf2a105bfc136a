package tunnel

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/shunt/shunt/cmd/internal/internet/tunneltest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a target that greets each visitor, and stand-ins on loopback.
type rig struct {
	*testing.T
	cfg      Config
	standIns []*tunneltest.Provider
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func newRig(t *testing.T) *rig {
	target := listen(t)
	go func() {
		for conn, err := target.Accept(); err == nil; conn, err = target.Accept() {
			fmt.Fprintln(conn, "target")
			_ = conn.Close()
		}
	}()
	r := &rig{T: t, cfg: Config{Dir: t.TempDir(), Target: netip.MustParseAddrPort(target.Addr().String())}}
	r.cfg.Check = func(_ context.Context, url string) error {
		for _, standIn := range r.standIns {
			if conn, err := standIn.Dial(strings.TrimPrefix(url, "https://")); err == nil {
				defer conn.Close()
				if line, _ := bufio.NewReader(conn).ReadString('\n'); line == "target\n" {
					return nil
				}
			}
		}
		return errors.New("no such tunnel")
	}
	return r
}

// add puts a stand-in in the place of a provider.
func (r *rig) add(p Provider, kind tunneltest.Kind) *tunneltest.Provider {
	standIn, l := tunneltest.New(kind), listen(r.T)
	go standIn.Serve(l)
	p.address = l.Addr().String()
	r.cfg.Providers, r.standIns = append(r.cfg.Providers, p), append(r.standIns, standIn)
	return standIn
}

// keep runs Keep, and returns a function that waits for a status.
func (r *rig) keep() func(what string, match func(Status) bool) Status {
	reports, done := make(chan Status, 1000), make(chan struct{})
	go func() {
		defer close(done)
		Keep(r.Context(), r.cfg, func(s Status) { reports <- s })
	}()
	r.Cleanup(func() { <-done })
	return func(what string, match func(Status) bool) Status {
		r.Helper()
		for deadline := time.After(time.Minute); ; {
			select {
			case s := <-reports:
				if match(s) {
					return s
				}
			case <-deadline:
				r.Fatalf("waited in vain for %s", what)
			}
		}
	}
}

func openAt(url string) func(Status) bool {
	return func(s Status) bool { return s.Link.URL == url && !s.Dropped }
}

func TestEachProviderGivesItsLink(t *testing.T) {
	r := newRig(t)
	sish, _ := Parse("ssh://me@sish.example:2222/80")
	kinds := []tunneltest.Kind{tunneltest.SrvUS, tunneltest.LocalhostRun, tunneltest.Pinggy, tunneltest.Sish}
	for i, p := range append(publicProviders(0), sish) {
		r.add(p, kinds[i])
	}
	for i, result := range Try(t.Context(), r.cfg) {
		if want := "https://" + kinds[i].Name(1, "127.0.0.1"); result != (Result{URL: want}) {
			t.Errorf("got %+v, want %s", result, want)
		}
	}
}

func TestOneKeyKeepsItsNameAndTwoCopiesGetTwo(t *testing.T) {
	r := newRig(t)
	r.add(publicProviders(0)[0], tunneltest.SrvUS)
	first, again := Try(t.Context(), r.cfg)[0], Try(t.Context(), r.cfg)[0]
	r.cfg.Providers[0].remotePort = publicProviders(1)[0].remotePort
	if second := Try(t.Context(), r.cfg)[0]; first.URL == "" || again != first || second.URL == "" || second == first {
		t.Fatalf("got %+v, then %+v, and for another copy %+v", first, again, second)
	}
}

func TestADroppedTunnelComesBackAtTheSameProvider(t *testing.T) {
	r := newRig(t)
	first, second := r.add(publicProviders(0)[0], tunneltest.SrvUS), r.add(publicProviders(0)[1], tunneltest.LocalhostRun)
	await := r.keep()
	link := await("a link", func(s Status) bool { return s.Link.URL != "" }).Link
	if link.Provider != "srv.us" {
		first = second // on a busy machine the second may win
	}
	if err := link.RoundTrip(t.Context()); err != nil {
		t.Fatal(err)
	}
	first.SetDown(true)
	await("the drop", func(s Status) bool { return s.Dropped })
	await("a failed attempt", func(Status) bool { return first.Logins() > 1 })
	first.SetDown(false)
	if back := await("the return", func(s Status) bool { return !s.Dropped }); back.Link.Provider != link.Provider {
		t.Fatalf("the tunnel moved from %s to %+v", link.Provider, back)
	}
}

func TestTheNextProviderServesWhenOneIsSilentAndItsNewNameIsFollowed(t *testing.T) {
	r := newRig(t)
	silent := publicProviders(0)[0]
	silent.address = listen(t).Addr().String()
	r.cfg.Providers = []Provider{silent}
	standIn := r.add(publicProviders(0)[1], tunneltest.LocalhostRun)
	await := r.keep()
	await("the first name", openAt("https://n1.lhr.life"))
	standIn.Rename()
	await("the second name", openAt("https://n2.lhr.life"))
}

func TestALinkThatLeadsElsewhereIsNeverShown(t *testing.T) {
	r := newRig(t)
	r.add(publicProviders(0)[0], tunneltest.SrvUS)
	ctx, stop := context.WithCancel(t.Context())
	checks := make(chan struct{}, 100)
	r.cfg.Check = func(context.Context, string) error {
		if checks <- struct{}{}; len(checks) == 2 {
			stop()
		}
		return errors.New("something else answered")
	}
	Keep(ctx, r.cfg, func(s Status) {
		if s.Link.URL != "" {
			t.Errorf("%s was shown", s.Link.URL)
		}
	})
}

func TestAChangedHostKeyIsRefusedUntilItsLineIsDeleted(t *testing.T) {
	r := newRig(t)
	r.add(publicProviders(0)[0], tunneltest.SrvUS)
	if result := Try(t.Context(), r.cfg)[0]; result.Err != nil {
		t.Fatal(result.Err)
	}
	before, path := r.cfg.Providers[0].address, filepath.Join(r.cfg.Dir, knownHostsFile)
	r.cfg.Providers, r.standIns = nil, nil
	r.add(publicProviders(0)[0], tunneltest.SrvUS)
	known, _ := os.ReadFile(path)
	port := func(address string) string { return address[strings.LastIndex(address, ":"):] }
	// As an editor on Windows would leave it.
	edited := strings.NewReplacer(port(before), port(r.cfg.Providers[0].address), "\n", "\r\n").Replace(string(known))
	if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Try(t.Context(), r.cfg)[0].Err; err == nil || !strings.Contains(err.Error(), "delete line 2 of "+path) {
		t.Fatalf("got %v", err)
	}
	if err := errors.Join(os.WriteFile(path, nil, 0o600), Try(t.Context(), r.cfg)[0].Err); err != nil {
		t.Fatal(err)
	}
}

func TestADamagedKeyIsNamedAndKept(t *testing.T) {
	r := newRig(t)
	r.add(publicProviders(0)[0], tunneltest.SrvUS)
	path := filepath.Join(r.cfg.Dir, keyFile)
	if err := os.WriteFile(path, []byte("half a key"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Try(t.Context(), r.cfg)[0].Err
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path+" is damaged") || string(kept) != "half a key" {
		t.Fatalf("got %v, and the file holds %q", err, kept)
	}
}

func TestCloudflaredOnThePathIsOneMoreProvider(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	r, dir := newRig(t), t.TempDir()
	script := `#!/bin/sh
[ "$*" = "tunnel --no-autoupdate --url http://` + r.cfg.Target.String() + `" ] || exit 2
echo "INF Thank you. See https://www.cloudflare.com/website-terms/" >&2
echo "INF |  https://four-plain-words.trycloudflare.com  |" >&2
exec /bin/sleep 60
`
	if err := os.WriteFile(filepath.Join(dir, "cloudflared"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	all := Defaults(0)
	if len(all) != 4 || all[2].Name != "Cloudflare" || all[3].Name != "Pinggy" {
		t.Fatalf("got %+v", all)
	}
	r.cfg.Providers, r.cfg.Check = all[2:3], func(context.Context, string) error { return nil }
	if result := Try(t.Context(), r.cfg)[0]; result != (Result{URL: "https://four-plain-words.trycloudflare.com"}) {
		t.Fatalf("got %+v", result)
	}
}

func TestOutputAfterAnOverlongLineIsDrained(t *testing.T) {
	output := strings.NewReader(strings.Repeat("x", 3*maxLine))
	(&attempt{}).readLinks(io.MultiReader(output))
	if output.Len() > 0 {
		t.Fatalf("%d bytes were left, which would block the server", output.Len())
	}
}
