package session

import "github.com/shunt/shunt/signal"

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
		if d.embedded == nil && d.link.revision == 0 {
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
