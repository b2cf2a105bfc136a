package session

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

// A role is what this machine does for the room. All changes of role are in this file.
//
//	Offline -> offlineRole
//	Host    -> hostRole
//	Join    -> guestRole, or hostRole if this player was the only one left in the room
//
//	any role on a relay -> guestRole      when the relay names another host
//	any role on a relay -> successorRole  when the relay names this player
//	successorRole       -> hostRole       when the guests have handed over
type role interface {
	// send takes a packet from this player's peer to the host.
	send(packet []byte)
	// receive takes a packet from another machine.
	receive(from *remote, packet []byte)
	// onRelay takes a signal.Joined, signal.Left, signal.Online or signal.Survey.
	onRelay(event signal.Event)
	// advance does the work that is due, and next says when more will be.
	advance()
	next() time.Duration
	// leave sends the role's last packets.
	leave()
}

// follow turns the peer to the host of an epoch, which may be this player.
func (l *loop) follow(epoch signal.Epoch, host signal.Player) {
	l.peer.SetPath(room.NoPath)
	l.peer.Follow(l.now, wire.Epoch(epoch))
	l.links.disconnectAll()
	l.epoch, l.host = epoch, host
	l.state.Hosting, l.state.Path = false, room.NoPath
}

func (l *loop) becomeOffline(state room.State) {
	l.follow(1, l.self())
	l.role, l.state.Hosting = newOfflineRole(l, host.New, state), true
}

// becomeHost hosts the epoch that is being followed. start is host.New or host.Resume.
func (l *loop) becomeHost(start hostConstructor, state room.State) {
	l.keeper.restore(&state)
	l.role, l.state.Hosting = newHostRole(l, start, state), true
	// If the peer has said hello already, no host heard it. This repeats it at once.
	l.peer.Follow(l.now, wire.Epoch(l.epoch))
}

func (l *loop) becomeGuest(epoch signal.Epoch, host signal.Player) *guestRole {
	l.follow(epoch, host)
	guest := newGuestRole(l)
	l.role = guest
	return guest
}

// changeHost acts on the relay's choice of a new host.
func (l *loop) changeHost(e signal.HostChanged) {
	if e.Epoch <= l.epoch {
		return
	}
	l.launcher.Log.Debug("new host", "epoch", e.Epoch, "name", l.relay.member(e.Host).Name)
	oldHost := l.host
	state, sound := l.peer.Confirmed()
	switch {
	case e.Host != l.self():
		if !sound {
			state = nil
		}
		l.becomeGuest(e.Epoch, e.Host).handOver(state, game.Tick(e.HostTick))
	case state == nil:
		l.fail(signal.RoomClosed.Err())
	default:
		l.follow(e.Epoch, e.Host)
		l.role = newSuccessorRole(l, oldHost, e.Freshest == oldHost && e.Tick == 0, *state, sound)
	}
}
