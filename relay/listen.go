//go:build !js

package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"

	"github.com/shunt/shunt/relay/internal/turn"
)

// freePortTries is how often to look for a port that is free for both TCP and UDP.
const freePortTries = 20

// listeners are the relay's TCP ports. Only web is always there.
type listeners struct{ web, turn, redirect net.Listener }

// listen binds every port, and starts TURN on its UDP one.
func (s *Server) listen() (ls listeners, err error) {
	s.onClose(func() {
		// The multiplexer has closed them already, unless the relay failed to start.
		for _, l := range []net.Listener{ls.web, ls.turn, ls.redirect} {
			if l != nil {
				_ = l.Close()
			}
		}
	})
	if ls.web, err = listenTCP(s.cfg.Listen, defaultWebPort); err != nil {
		return ls, listenError("--listen", err)
	}
	s.webAddr = listenerAddr(ls.web)
	if addr := s.cfg.TLS.RedirectListen; addr != "" {
		if ls.redirect, err = net.Listen("tcp", addr); err != nil {
			s.log.Warn("plain HTTP will not lead to HTTPS", "error", err)
		}
	}
	if len(s.cfg.TURN.Outside) > 0 {
		return ls, nil
	}
	ls.turn, err = s.listenTURN(turn.Config{
		MinPort:        s.cfg.TURN.MinPort,
		MaxPort:        s.cfg.TURN.MaxPort,
		Secret:         s.cfg.TURN.Secret,
		AllowPeers:     s.cfg.TURN.AllowPeers,
		NoPublicPeers:  s.cfg.Embedded,
		MaxAllocations: s.cfg.MaxAllocations.or(defaultMaxAllocations),
		MaxPerClient:   s.cfg.MaxPerIP.or(defaultMaxPerIP),
		Bandwidth:      s.cfg.Bandwidth.or(defaultBandwidth),
		Logger:         s.log,
	})
	if err == nil {
		s.onClose(s.turn.Close)
	}
	return ls, err
}

// listenTCP listens on addr. If that is empty, it takes the usual port, or else any free one.
func listenTCP(addr string, usualPort int) (net.Listener, error) {
	l, err := net.Listen("tcp", cmp.Or(addr, ":"+strconv.Itoa(usualPort)))
	if err != nil && addr == "" {
		return net.Listen("tcp", ":0")
	}
	return l, err
}

// listenTURN starts the TURN server and returns its own TCP listener, or nil if
// it shares the web's.
func (s *Server) listenTURN(cfg turn.Config) (net.Listener, error) {
	addrs := []string{s.cfg.TURNListen}
	if s.cfg.TURNListen == "" {
		host, port, err := splitListen(s.cfg.Listen)
		if addrs = []string{net.JoinHostPort(host, "0")}; err != nil || port != 0 {
			addrs = append([]string{net.JoinHostPort(host, strconv.Itoa(defaultTURNPort))}, addrs...)
		}
	}
	var err error
	for _, addr := range addrs {
		_, port, _ := splitListen(addr) // validated
		for range freePortTries {
			var l net.Listener
			if l, err = s.listenTURNAt(addr, cfg); err == nil {
				return l, nil
			} else if port != 0 {
				break
			}
		}
	}
	return nil, listenError("--turn-listen", err)
}

func (s *Server) listenTURNAt(addr string, cfg turn.Config) (l net.Listener, err error) {
	if cfg.Listen = s.webAddr; addr != s.cfg.Listen || s.cfg.TURNListen == "" || s.anyWebPort() {
		if l, err = net.Listen("tcp", addr); err != nil {
			return nil, err
		}
		cfg.Listen = listenerAddr(l)
	}
	s.lookUpDomain(context.Background(), cfg.Listen.Addr())
	cfg.RelayIP = func() netip.Addr { return s.relayIP(cfg.Listen.Addr()) }
	if s.turn, err = turn.Start(cfg); err != nil && l != nil {
		_ = l.Close()
	}
	return l, err
}

func (s *Server) anyWebPort() bool {
	_, port, _ := splitListen(s.cfg.Listen) // an empty address has no port either
	return port == 0
}

func listenerAddr(l net.Listener) netip.AddrPort {
	addr, _ := netip.ParseAddrPort(l.Addr().String()) // a TCP address always parses
	return addr
}

func listenError(flag string, err error) error {
	if errors.Is(err, os.ErrPermission) {
		return fmt.Errorf("%w; a port below 1024 needs root or CAP_NET_BIND_SERVICE, or choose another with %s", err, flag)
	}
	return fmt.Errorf("%w; choose another address with %s", err, flag)
}
