package session

import (
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

// The first byte of a signal says what it holds.
const (
	linkSignal     = 'L'
	handoverSignal = 'H'
)

func (d *driver) hearRelay() {
	// Read before the events, so that a frame never counts before it is acted on.
	if bytes := d.relay.Stats().BytesIn; bytes != d.relayBytes {
		d.relayBytes, d.relayHeard = bytes, d.now
	}
	for d.err == nil {
		event, ok := d.relay.Next()
		if !ok {
			return
		}
		d.onRelay(event)
	}
}

func (d *driver) onRelay(event signal.Event) {
	switch e := event.(type) {
	case signal.Datagram:
		if r := d.remotes[e.From]; r != nil {
			r.link.FromBridge(e.Data)
		}
	case signal.Signal:
		d.onSignal(e)
	case signal.Joined:
		if d.leader == d.self {
			d.welcome(e.Member)
		}
	case signal.Left:
		// One who is only away from the relay may still be playing on a direct path.
		if !e.Away && d.leader == d.self {
			d.seeOff(e.Player)
		}
	case signal.Poll:
		d.catchUp()
		d.relay.Answer(e, d.standing())
	case signal.HostChanged:
		d.catchUp()
		d.changeHost(e)
	case signal.FreshICE:
		d.credentials.renewed()
	case signal.Offline:
		d.launcher.Log.Debug("lost the relay")
		d.state.RelayLost = true
	case signal.Online:
		d.launcher.Log.Debug("back on the relay")
		d.state.RelayLost, d.relayHeard = false, d.now
		d.credentials.renewed()
		if d.embedded == nil {
			d.state.Invite = d.relay.Room().Invite // in a cluster, it may be another relay
		}
	case signal.Refused:
		d.session.refuse(e.Err.Message)
	case signal.Closed:
		d.catchUp()
		d.err = e.Err
	}
}

// catchUp gives the peer the packets that came before the event in hand.
func (d *driver) catchUp() {
	d.takePackets()
	d.flush()
}

func (d *driver) onSignal(s signal.Signal) {
	r := d.remotes[s.From]
	switch {
	case r == nil || len(s.Data) == 0:
	case s.Data[0] == handoverSignal:
		d.inherit(s.From, s.Data[1:])
	case s.Data[0] != linkSignal:
	case r.admitted:
		r.link.FromSignal(s.Data[1:])
	case len(r.held) < maxHeldSignals:
		r.held = append(r.held, s.Data[1:])
	}
}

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

func (c *credentials) start(relay *signal.Client) {
	c.relay, c.issued, c.arrived = relay, time.Now(), make(chan struct{})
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
