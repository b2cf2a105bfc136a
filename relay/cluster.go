//go:build !js

package relay

import (
	"fmt"

	"github.com/shunt/shunt/relay/internal/cluster"
	"github.com/shunt/shunt/signal/hub"
)

// joinCluster connects to NATS. It keeps a copy of the cluster's secret, so that
// players' tickets outlive the loss of NATS's data and a restart of every relay.
func (s *Server) joinCluster() error {
	secrets, err := s.data.Secrets()
	if err != nil {
		return err
	}
	if s.node, err = cluster.Join(s.cfg.NATS, secrets.Cluster, s.log); err != nil {
		return err
	}
	s.onClose(s.node.Close)
	if secrets.Cluster != s.node.Secret() {
		secrets.Cluster = s.node.Secret()
		if err := s.data.SaveSecrets(secrets); err != nil {
			s.log.Warn("cannot keep a copy of the cluster's secret", "error", err)
		}
	}
	return nil
}

// serveCluster shares this relay's bans and rooms with the others.
func (s *Server) serveCluster() error {
	if err := s.node.ShareBans(s.bans.all(), s.applyClusterBans); err != nil {
		return fmt.Errorf("share the bans with the cluster (--nats): %w", err)
	}
	return s.node.Serve(s.hub, s.URL())
}

// rooms returns the rooms of this relay and of the rest of its cluster.
func (s *Server) rooms() []hub.RoomInfo {
	if s.node == nil {
		return s.hub.Rooms()
	}
	return s.node.AddPeerRooms(s.hub.Rooms())
}
