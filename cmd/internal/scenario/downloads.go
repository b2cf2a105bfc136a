package scenario

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

// buildWithin bounds compiling the browser game with a cold cache.
const buildWithin = 8 * time.Minute

// browser fetches pages from a home. Every name leads to the lab's server.
func (s *scene) browser(home string) *http.Client {
	roots := x509.NewCertPool()
	certificate, _ := os.ReadFile(filepath.Join(s.dir, "cert.pem")) // a scene without HTTPS has none
	roots.AppendCertsFromPEM(certificate)
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
		DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
			if host, port, _ := net.SplitHostPort(address); net.ParseIP(host) == nil {
				address = net.JoinHostPort(natlab.ServerIPv4, port)
			}
			return s.dial(home, address)
		},
	}}
}

// internetCrowd has ten visitors download the browser game through a host's
// uplink of 10 Mbit/s, while Bob plays on a direct path and Eve through the tunnel.
func internetCrowd(s *scene) {
	const visitors, megabits, duration = 10, 10, 10 * time.Second
	s.upWithProviders("ada=cone", "bob=cone", "eve=symmetric", "crowd=cone")
	s.must(s.lab.Uplink("ada", megabits))
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	s.must(err)
	userCache, err := os.UserCacheDir()
	s.must(err)
	goCache, modCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	s.env = append(s.env, "GOCACHE="+goCache, "GOMODCACHE="+modCache, "XDG_CACHE_HOME="+userCache)

	ada, hosting, _ := s.hostOnInternet("ada", "--bots", "5")
	// Nobody has asked for the game yet.
	for _, err := ada.AwaitText("the browser game is ready"); err != nil; _, err = ada.AwaitText("the browser game is ready") {
		if time.Since(ada.Started) > buildWithin || strings.Contains(ada.Log(), "cannot provide") {
			s.must(err)
		}
	}
	bob, eve := s.join("bob", hosting.Invite), s.join("eve", hosting.Invite)
	s.reach(bob, bob.Started, "direct")
	s.agree(ada, bob, eve)
	idle := map[*drive.Process]int{bob: s.status(bob, playing).RTT, eve: s.status(eve, playing).RTT}

	relay, _, _ := strings.Cut(hosting.Invite, "j/")
	browser := s.browser("crowd")
	response, err := browser.Get(relay + "client/status")
	s.must(err)
	var game struct{ Wasm string }
	s.must(json.NewDecoder(response.Body).Decode(&game))
	s.must(response.Body.Close())

	began := time.Now()
	browser.Timeout = duration
	var downloads sync.WaitGroup
	var bytes, served atomic.Int64
	for range visitors {
		downloads.Go(func() {
			request, _ := http.NewRequest(http.MethodGet, relay+game.Wasm, nil) // the host made the URL
			request.Header.Set("Accept-Encoding", "gzip")
			if response, err := browser.Do(request); err == nil && response.StatusCode == http.StatusOK {
				n, _ := io.Copy(io.Discard, response.Body) // it ends with the time
				_ = response.Body.Close()
				bytes.Add(n)
				served.Add(1)
			}
		})
	}
	if downloads.Wait(); served.Load() != visitors {
		s.Fatalf("%d of %d visitors were served", served.Load(), visitors)
	}
	s.agree(ada, bob, eve)
	s.never("stalled", began, bob, eve)
	for _, guest := range []*drive.Process{bob, eve} {
		during := slices.DeleteFunc(guest.Events("status"), func(e drive.Event) bool { return e.At.Before(began) })
		name := map[*drive.Process]string{bob: "direct guest", eve: "tunnel's guest"}[guest]
		s.took(name+": longest wait for the host", milliseconds(slices.MaxFunc(during, func(a, b drive.Event) int { return a.Silence - b.Silence }).Silence), 150*time.Millisecond)
		s.took(name+": most added to the round trip", milliseconds(slices.MaxFunc(during, func(a, b drive.Event) int { return a.RTT - b.RTT }).RTT-idle[guest]), 60*time.Millisecond)
	}
	used := 100 * 8 * bytes.Load() / (megabits * 1e6 * int64(duration.Seconds()))
	s.figures = append(s.figures, Figure{"share of the uplink that the downloads did not get", 100 - int(used), 33, "%"})
}
