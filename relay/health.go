//go:build !js

package relay

import (
	"fmt"
	"net/http"
)

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if s.draining.Load() {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	if !s.accounts.Loaded() && !s.cfg.Embedded {
		http.Error(w, "the reserved names cannot be read; the log says why", http.StatusServiceUnavailable)
		return
	}
	if s.turn != nil {
		if err := s.turn.Probe(); err != nil {
			s.log.Error("the health check failed", "error", err)
			http.Error(w, "TURN does not answer", http.StatusServiceUnavailable)
			return
		}
	}
	if s.node != nil {
		if err := s.node.Err(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
	}
	fmt.Fprintln(w, "ok")
}
