//go:build !js

package relay

import (
	"path/filepath"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal/hub"
)

// startHub starts signaling, with the statistics that it feeds and the accounts
// that it consults. It stops before they do, so they miss none of its events.
func (s *Server) startHub(cfg hub.Config) {
	file := func(name string) string {
		if s.cfg.DataDir == "" {
			return ""
		}
		return filepath.Join(s.cfg.DataDir, name)
	}
	started := make(chan struct{})
	defer close(started)
	s.stats = stats.Open(stats.Config{Path: file("stats.db"), Retention: s.cfg.Retention, Logger: s.log, Sample: func() stats.Sample {
		<-started
		return s.sample()
	}})
	s.accounts = accounts.Open(accounts.Config{Path: file("accounts.db"), Forget: s.stats.Forget, Logger: s.log})
	s.closers = append(s.closers, s.stats.Close, s.accounts.Close)
	cfg.Record, cfg.Accounts = s.stats.Record, s.accounts
	s.hub = hub.New(cfg)
	s.onClose(s.hub.Close)
}

func (s *Server) sample() stats.Sample {
	counts := s.hub.Counts()
	sample := stats.Sample{Players: counts.Players, Relayed: counts.ForwardedBytes, Dropped: counts.DroppedReports}
	if s.turn != nil {
		sample.Relayed += s.turn.Stats().Bytes
	}
	return sample
}
