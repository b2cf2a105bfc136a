//go:build !js

package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/bundle"
	"github.com/shunt/shunt/relay/internal/certs"
	"github.com/shunt/shunt/relay/internal/cluster"
	"github.com/shunt/shunt/relay/internal/holds"
	"github.com/shunt/shunt/relay/internal/portmux"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/relay/internal/turn"
	"github.com/shunt/shunt/signal/hub"
)

const (
	// drainInterval is how often a draining relay checks whether its rooms have ended.
	drainInterval = 50 * time.Millisecond
	// hangUpWait is how long a closing relay waits for the players of rooms that have ended.
	hangUpWait = time.Second
	// spareConns is how many more connections an address may hold, for loading pages.
	spareConns = 16
)

// Server is a running relay.
type Server struct {
	cfg     Config
	log     *slog.Logger
	data    store.Dir
	machine machine
	webAddr netip.AddrPort

	certs *certs.Source // nil without TLS
	turn  *turn.Server  // nil when another server is handed out
	mux   *portmux.Mux
	hub   *hub.Hub
	bans  *bans
	meter *meter

	stats    *stats.Store
	accounts *accounts.Service
	holds    *holds.Service
	node     *cluster.Node // nil for a relay that is alone

	browserGame *bundle.Provider
	access      atomic.Pointer[Access]
	proof       string // known only to this run, for CheckURL

	draining     atomic.Bool
	proxyWarning sync.Once

	closers   []func() error // run last to first
	closeOnce sync.Once
	closeErr  error
}

// Start returns a relay that is serving.
func Start(cfg Config) (*Server, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.PublicIP = cfg.PublicIP.Unmap()
	cfg.PublicURL = strings.TrimRight(cfg.PublicURL, "/")
	cfg.TLS.Domain = strings.ToLower(cfg.TLS.Domain)
	if ip := cfg.TLS.domainIP(); ip.IsValid() {
		cfg.TLS.Domain = ip.String()
	}
	cfg.TURN.CredentialTTL = cmp.Or(cfg.TURN.CredentialTTL, defaultTTL)
	s := &Server{
		cfg:  cfg,
		log:  cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)),
		data: store.Dir(cfg.DataDir),
	}
	s.proof = rand.Text()
	s.access.Store(new(Access))
	if err := s.start(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) start() error {
	secrets, err := s.data.Secrets()
	if err != nil {
		return fmt.Errorf("the data folder (--data): %w", err)
	}
	s.cfg.TURN.Secret = cmp.Or(s.cfg.TURN.Secret, secrets.TURN)
	if s.bans, err = loadBans(s.data); err != nil {
		return err
	}
	s.machine.readInterfaces()
	listeners, err := s.listen()
	if err != nil {
		return err
	}
	s.watchAddresses()
	if err := s.loadCertificate(listeners.redirect); err != nil {
		return err
	}

	s.mux = portmux.New(s.muxConfig())
	if err := s.startHub(s.hubConfig(secrets)); err != nil {
		return err
	}
	if s.meter, err = s.startMeter(); err != nil {
		return err
	}
	s.closers = append(s.closers, s.meter.close)
	s.serveWeb()
	s.mux.Serve(listeners.web, true)
	if listeners.turn != nil {
		s.mux.Serve(listeners.turn, false)
	}
	if listeners.redirect != nil {
		s.mux.Serve(listeners.redirect, true)
	}
	s.serveOrders()
	if s.certs != nil {
		return s.certs.Start()
	}
	return nil
}

func (s *Server) loadCertificate(redirect net.Listener) (err error) {
	switch t := s.cfg.TLS; {
	case t.CertFile != "":
		s.certs, err = certs.FromFiles(t.CertFile, t.KeyFile, s.log)
	case t.Domain != "":
		acme := certs.ACME{
			Domain: t.Domain, Directory: t.ACMEDirectory, RootsFile: t.ACMERoots, Email: t.ACMEEmail,
			Dir: filepath.Join(s.cfg.DataDir, "certificates"), TLSAddr: s.webAddr,
		}
		// On 443 the TLS challenge needs no other port, and port 80 may well be shut.
		if redirect != nil && s.webAddr.Port() != 443 {
			acme.HTTPPort = listenerAddr(redirect).Port()
		}
		s.certs, err = certs.FromACME(acme, s.log)
	}
	if s.certs != nil {
		s.onClose(s.certs.Close)
	}
	return err
}

// muxConfig sets limits above the sum of those of signaling and TURN, so that a
// player meets those first and is told the reason.
func (s *Server) muxConfig() portmux.Config {
	cfg := portmux.Config{
		TURN:   func(net.Conn) {},
		Shared: func(ip netip.Addr) bool { return containsIP(s.cfg.TrustedProxies, ip) },
		Logger: s.log,
	}
	if n := s.cfg.MaxPerIP.or(defaultMaxPerIP); n != 0 {
		cfg.MaxPerAddress = 2*n + spareConns
	}
	if n := s.cfg.MaxConnections.or(defaultMaxConnections); n != 0 {
		cfg.MaxConns = 2*n + cfg.MaxPerAddress + spareConns
	}
	if s.turn != nil {
		cfg.TURN = s.turn.ServeConn
	}
	if s.certs != nil {
		cfg.TLS = s.certs.TLS
	}
	return cfg
}

func (s *Server) onClose(f func()) {
	s.closers = append(s.closers, func() error {
		f()
		return nil
	})
}

// Drain fails the health check and opens no more rooms. It returns when the last
// room has ended, or ctx has; running games and their joiners are served until Close.
func (s *Server) Drain(ctx context.Context) {
	s.draining.Store(true)
	s.hub.Drain()
	s.log.Info("draining", "rooms", s.hub.Counts().Rooms)
	tick := time.NewTicker(drainInterval)
	defer tick.Stop()
	for counts := s.hub.Counts(); counts.Rooms > 0 && counts.Connections > 0; counts = s.hub.Counts() {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// Close stops the relay and waits for its goroutines. Rooms come back to the
// next relay that has the same data folder.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		s.awaitHangUps()
		for _, closer := range slices.Backward(s.closers) {
			s.closeErr = errors.Join(s.closeErr, closer())
		}
	})
	return s.closeErr
}

// awaitHangUps lets the players of the last room read that it has ended, which closing their sockets
// could prevent. In a cluster, connections may be for other relays' rooms, and would not end.
func (s *Server) awaitHangUps() {
	if s.hub == nil || s.node != nil {
		return
	}
	for began := time.Now(); time.Since(began) < hangUpWait; time.Sleep(drainInterval) {
		if counts := s.hub.Counts(); counts.Rooms > 0 || counts.Connections == 0 {
			return
		}
	}
}
