package session

import (
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

const (
	// credentialsFresh is below the shortest life that a relay gives credentials.
	credentialsFresh = 500 * time.Millisecond
	// credentialsWait is how long a link waits for new ones before trying the old.
	credentialsWait = time.Second
)

// credentials gives links their TURN servers. Links ask from their own
// goroutines, so waiting here holds up no tick.
type credentials struct {
	relay *signal.Client

	mu      sync.Mutex
	issued  time.Time
	asked   time.Time
	arrived chan struct{}
}

func newCredentials(relay *signal.Client) *credentials {
	return &credentials{relay: relay, issued: time.Now(), arrived: make(chan struct{})}
}

func (c *credentials) renewed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.arrived)
	c.issued, c.arrived = time.Now(), make(chan struct{})
}

func (c *credentials) servers(fresh bool) []link.Server {
	c.mu.Lock()
	stale, arrived := fresh && time.Since(c.issued) > credentialsFresh, c.arrived
	if stale && (c.asked.Before(c.issued) || time.Since(c.asked) > credentialsWait) {
		c.asked = time.Now()
		c.relay.RefreshICE()
	}
	c.mu.Unlock()
	if stale {
		select {
		case <-arrived:
		case <-time.After(credentialsWait):
		}
	}
	var servers []link.Server
	for _, s := range c.relay.Room().ICE {
		servers = append(servers, link.Server{URLs: slices.Clone(s.URLs), Username: s.Username, Password: s.Credential})
	}
	return servers
}
