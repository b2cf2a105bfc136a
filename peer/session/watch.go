package session

import (
	"errors"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

const (
	// stallAfter is the host's silence that the player is told about.
	stallAfter = 750 * time.Millisecond
	// currentWithin, plus a round trip, is how old the confirmed world may be for
	// play to count as current.
	currentWithin = 250 * time.Millisecond

	// admitWithin bounds the wait for a first world.
	admitWithin = 15 * time.Second
	// giveUpAfter is how long a guest keeps trying: as long as its seat is kept.
	giveUpAfter = 2 * time.Minute
	// A relay inside the host's program never comes back. If its machine says that
	// it has stopped, that is believed soon; silence may be this player's own line.
	embeddedStopped = 2 * time.Second
	embeddedSilent  = 40 * time.Second
)

// watch is what a session knows of how its host is doing.
type watch struct {
	entered time.Duration // when the relay let this player in
	heard   time.Duration // when a host whose world this player has last spoke
	epoch   signal.Epoch  // that host's, or 0
	longest time.Duration // wait between packets, since the last Tick
	rtt     time.Duration

	announced signal.Epoch  // the latest host that observers know of
	gap       time.Duration // between the last two hosts
	stalledAt time.Duration
}

func (w *watch) hear(now time.Duration, epoch signal.Epoch) {
	if w.epoch != 0 {
		w.longest = max(w.longest, now-w.heard)
	}
	if epoch != w.epoch {
		w.gap = now - w.heard
	}
	w.heard, w.epoch = now, epoch
}

// greet notes the arrival of the first world.
func (d *driver) greet() {
	if d.state.Phase != Connecting {
		return
	}
	d.state.Phase, d.state.Message, d.watch.announced = Playing, "", d.epoch
	if d.leader != d.self {
		d.launcher.Observe(Joined{Invite: d.state.Invite, Took: d.now})
	}
}

// review notices what has changed, tells observers, and gives up when it must.
func (d *driver) review() {
	if why, refused := errors.AsType[wire.Reason](d.peer.Err()); refused && d.err == nil {
		d.err = refusal(why)
	}
	if d.leader != d.self && d.now-d.peer.Heard() >= signal.SilenceLimit+d.launcher.Lag {
		d.relay.ReportSilence()
	}
	if d.state.Phase == Connecting {
		if d.now-d.watch.entered > admitWithin && d.err == nil {
			d.err = &signal.Error{Reason: signal.RoomClosed, Message: "The host does not answer. Ask whether their game is still running."}
		}
		return
	}
	if w := &d.watch; w.announced < w.epoch {
		w.announced = w.epoch
		d.launcher.Observe(HostChanged{Host: d.hostName(), Gap: w.gap})
	}
	if r := d.remotes[d.leader]; r != nil && d.peer.Following() {
		d.reviewLink(r.link)
	}
	d.reviewSilence()
}

func (d *driver) hostName() string {
	state, _ := d.peer.Confirmed()
	if id := state.Find(inRoom(d.leader)); id != room.NoMember {
		return state.Members[id].Name
	}
	return d.member(d.leader).Name
}

func (d *driver) reviewLink(l carrier) {
	if reach := l.Reach(); reach != link.Unknown {
		d.reach = reach
	}
	if path := roomPath(l.Path()); path != d.state.Path {
		d.state.Path = path
		d.peer.SetPath(path)
		d.launcher.Observe(PathChanged{Path: path})
	}
}

func (d *driver) reviewSilence() {
	w := &d.watch
	silence := d.now - w.heard
	if silence == 0 {
		stats := d.peer.Stats()
		w.rtt = stats.RTT
		if d.state.Phase == Reconnecting && !stats.Stalled && stats.Ahead <= game.Ticks(stats.RTT+currentWithin) {
			d.state.Phase, d.state.Message = Playing, ""
			d.launcher.Observe(Resumed{Gap: d.now - w.stalledAt})
		}
	}
	if silence < stallAfter || d.relay == nil {
		return
	}
	if d.state.Phase == Playing {
		d.state.Phase, w.stalledAt = Reconnecting, w.heard
		d.launcher.Observe(Stalled{})
	}
	switch {
	case d.state.RelayLost || d.hosting != nil:
		d.state.Message = "The connection is down. Reconnecting…"
	case w.epoch != d.epoch:
		d.state.Message = "Moving to a new host…"
	default:
		d.state.Message = "The host is not answering…"
	}
	if d.hosting == nil && d.err == nil {
		d.err = d.hopeless(silence)
	}
}

// hopeless says why a guest should stop waiting for its host, if it should.
func (d *driver) hopeless(silence time.Duration) error {
	switch lost := d.state.RelayLost; {
	case lost && d.relayEmbedded && (silence > embeddedSilent || silence > embeddedStopped && d.relayRefuses.Load()):
		return hostGone()
	case silence < giveUpAfter:
		return nil
	case lost:
		return &signal.Error{Reason: signal.RelayUnreachable, Message: "The connection has been down for two minutes. Check it, then join again."}
	}
	return &signal.Error{Reason: signal.RoomClosed, Message: "The host has not answered for two minutes. Ask for a new invite."}
}

func hostGone() error {
	return &signal.Error{
		Reason:  signal.RoomClosed,
		Message: "The host has gone, and the room ran on their computer, so the game is over. On a separate relay a room outlives its host.",
	}
}

func refusal(why wire.Reason) error {
	switch why {
	case wire.VersionMismatch:
		return signal.VersionMismatch.Err()
	case wire.RoomFull:
		return signal.RoomFull.Err()
	case wire.RoomLocked:
		return signal.RoomLocked.Err()
	case wire.Banned:
		return &signal.Error{Reason: signal.Kicked, Message: "The host has banned you from this room. Join another, or host your own."}
	default:
		return signal.Kicked.Err()
	}
}
