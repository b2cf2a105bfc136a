package session

import (
	"runtime"
	"slices"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

// standing answers the relay's poll about the host.
func (d *driver) standing() signal.Standing {
	s := signal.Standing{
		HearsHost: d.now-d.peer.Heard() < signal.SilenceLimit,
		Browser:   runtime.GOOS == "js",
		NAT: [...]signal.NAT{
			link.Unknown: signal.NATUnknown, link.RelayedOnly: signal.NATBlocked,
			link.Strict: signal.NATStrict, link.Cone: signal.NATCone, link.Open: signal.NATOpen,
		}[d.reach],
	}
	if state, sound := d.peer.Confirmed(); state != nil {
		s.HasWorld, s.Declines = true, !sound
		if sound {
			s.Tick = uint32(state.World.Tick)
		}
	}
	return s
}

// follow turns to the host of an epoch, which may be this player.
func (d *driver) follow(epoch signal.Epoch, leader signal.Player) {
	d.disconnectAll()
	d.epoch, d.leader, d.hosting, d.heir = epoch, leader, nil, nil
	d.up.packets, d.down.packets = nil, nil
	d.state.Path = room.NoPath
	d.peer.SetPath(room.NoPath)
	d.peer.Follow(d.now, wire.Epoch(epoch))
	if leader != d.self {
		d.connect(d.member(leader))
	}
}

func (d *driver) member(player signal.Player) signal.Member {
	members := d.relay.Room().Members
	if i := slices.IndexFunc(members, func(m signal.Member) bool { return m.Player == player }); i >= 0 {
		return members[i]
	}
	return signal.Member{Player: player}
}

func (d *driver) changeHost(e signal.HostChanged) {
	if e.Epoch <= d.epoch {
		return
	}
	d.launcher.Log.Debug("new host", "epoch", e.Epoch, "name", d.member(e.Host).Name)
	old := d.leader
	d.follow(e.Epoch, e.Host)
	state, sound := d.peer.Confirmed()
	switch {
	case e.Host != d.self:
		fresher := sound && old != d.self && (e.Freshest == d.self || uint32(state.World.Tick) > e.Tick)
		if !fresher {
			state = nil
		}
		d.handOver(state)
	case state == nil:
		d.err = signal.RoomClosed.Err()
	default:
		d.awaitHandovers(e, old, state, sound)
	}
}
