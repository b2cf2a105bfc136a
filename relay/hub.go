//go:build !js

package relay

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/holds"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// startHub starts signaling, with the statistics that it feeds and the accounts
// that it consults. It stops before they do, so they miss none of its events.
func (s *Server) startHub(cfg hub.Config) (err error) {
	file := func(name string) string {
		if s.cfg.DataDir == "" {
			return ""
		}
		return filepath.Join(s.cfg.DataDir, name)
	}
	started := make(chan struct{})
	defer close(started)
	statsCfg := stats.Config{Path: file("stats.db"), Retention: s.cfg.Retention, Logger: s.log, Sample: func() stats.Sample {
		<-started
		return s.sample()
	}}
	statsCfg.Rooms = func() ([]hub.RoomInfo, bool) {
		<-started
		return s.rooms(), s.node == nil || s.node.HearsAll()
	}
	statsCfg.Deleted = func(key signal.Key, at time.Time) {
		<-started
		s.hub.ForgetAccount(key, at)
		s.accounts.DeleteFromCopies(key)
	}
	accountsCfg := accounts.Config{Path: file("accounts.db"), Logger: s.log}
	holdsCfg := holds.Config{Path: file("holds.db"), NoKeyLimit: s.cfg.Embedded, Logger: s.log}
	if s.cfg.NATS != "" {
		if err := s.joinCluster(); err != nil {
			return err
		}
		cfg.Directory, statsCfg.Journal, accountsCfg.Cluster, holdsCfg.Cluster = s.node, s.node, s.node, s.node
		cfg.Secret, cfg.Restarted = []byte(s.node.Secret()), false // the directory knows every code
	}
	s.stats = stats.Open(statsCfg)
	s.holds = holds.Open(holdsCfg)
	accountsCfg.Careers, accountsCfg.Codes = s.stats, s.holds
	s.accounts = accounts.Open(accountsCfg)
	s.closers = append(s.closers, s.stats.Close, s.accounts.Close, s.holds.Close)
	cfg.Record, cfg.Accounts, cfg.Holds = s.stats.Record, s.accounts, s.holds
	s.hub = hub.New(cfg)
	s.onClose(s.hub.Close)
	if s.node == nil {
		return nil
	}
	return s.serveCluster()
}

func (s *Server) sample() stats.Sample {
	counts := s.hub.Counts()
	sample := stats.Sample{Players: counts.Players, Relayed: counts.ForwardedBytes, Dropped: counts.DroppedReports}
	if s.turn != nil {
		sample.Relayed += s.turn.Stats().Bytes
	}
	if s.node != nil {
		sample.Players += s.node.Players()
	}
	return sample
}

func (s *Server) hubConfig(secrets store.Secrets) hub.Config {
	limit := func(l Limit, fallback int) int { return cmp.Or(int(l), fallback) }
	return hub.Config{
		Secret:    []byte(secrets.Tickets),
		HostKey:   s.cfg.HostKey,
		Embedded:  s.cfg.Embedded,
		Restarted: secrets.Kept && !s.cfg.Embedded,
		Limits: hub.Limits{
			Rooms:       limit(s.cfg.MaxRooms, defaultMaxRooms),
			Connections: limit(s.cfg.MaxConnections, defaultMaxConnections),
			PerAddress:  limit(s.cfg.MaxPerIP, defaultMaxPerIP),
			Bandwidth:   limit(s.cfg.Bandwidth, defaultBandwidth),
		},
		Origin:    s.origin,
		OwnsName:  s.ownsName,
		PublicURL: s.inviteBase,
		ICE:       s.iceServers,
		Banned:    s.bans.has,
		Logger:    s.log,
	}
}
