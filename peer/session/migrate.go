package session

import (
	"encoding/binary"
	"runtime"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

const (
	// handoverWait, plus a round trip to the relay, is how long a successor waits
	// for a fresher world than its own.
	handoverWait = 250 * time.Millisecond
	// Each host that came and went unseen may have used this many tick numbers
	// beyond the time that passed.
	unseenHostTicks = 3 * game.Second
	maxUnseenHosts  = 8
	// A handover holds the epoch and the tick to resume from, then a checkpoint.
	handoverHeader = 8
	// maxHandoverLead is how far past its own reckoning a successor will believe.
	maxHandoverLead = 60 * game.Second
)

// An heir is a successor waiting for the freshest member's world.
type heir struct {
	from     signal.Player
	deadline time.Duration
}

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
	d.follow(e.Epoch, e.Host)
	state, _ := d.peer.Confirmed()
	switch {
	case state == nil:
		if e.Host == d.self {
			d.err = signal.RoomClosed.Err()
		}
	case e.Host != d.self:
		if e.Freshest == d.self {
			d.handOver(state)
		}
	case e.Freshest == d.self || uint32(state.World.Tick) >= e.Tick:
		d.takeOver(nil)
	default:
		d.heir = &heir{from: e.Freshest, deadline: d.now + handoverWait + d.relay.Stats().RTT}
		for _, member := range d.relay.Room().Members {
			d.welcome(member)
		}
	}
}

// reckon is the furthest that earlier hosts can have counted by now. Resuming
// from there keeps tick numbers unique even after a long outage of this player's.
func (d *driver) reckon(state *room.State) game.Tick {
	unseen := min(d.epoch-d.watch.epoch-1, maxUnseenHosts)
	return state.World.Tick + game.Ticks(d.now-d.watch.heard) + game.Tick(unseen)*unseenHostTicks
}

func (d *driver) handOver(state *room.State) {
	message := binary.BigEndian.AppendUint32([]byte{handoverSignal}, uint32(d.epoch))
	message = binary.BigEndian.AppendUint32(message, uint32(d.reckon(state)))
	d.relay.Signal(d.leader, append(message, (&wire.Checkpoint{State: *state}).Encode()...))
}

// inherit takes a handover. One that makes no sense is ignored, and the wait
// then ends with this player's own world.
func (d *driver) inherit(from signal.Player, message []byte) {
	if d.heir == nil || from != d.heir.from {
		return
	}
	own, _ := d.peer.Confirmed()
	if state := parseHandover(message, d.epoch, d.reckon(own)+maxHandoverLead); state != nil {
		d.takeOver(state)
	}
}

// parseHandover returns the state in a handover, at the tick to resume from.
func parseHandover(message []byte, epoch signal.Epoch, latest game.Tick) *room.State {
	if len(message) < handoverHeader || signal.Epoch(binary.BigEndian.Uint32(message)) != epoch {
		return nil
	}
	tick := game.Tick(binary.BigEndian.Uint32(message[4:]))
	checkpoint, err := wire.DecodeCheckpoint(message[handoverHeader:])
	if err != nil || tick < checkpoint.State.World.Tick || tick > latest {
		return nil
	}
	checkpoint.State.World.Tick = tick
	return &checkpoint.State
}

// takeOver starts hosting from a fresher world, or with nil from this player's own.
func (d *driver) takeOver(fresher *room.State) {
	own, _ := d.peer.Confirmed()
	state, tick := *own, d.reckon(own)
	if fresher != nil {
		state = *fresher
	}
	state.World.Tick = max(state.World.Tick, tick)
	r := d.relay.Room()
	d.heir, d.state.Listing = nil, r.Listing
	d.startHosting(host.Resume(d.hostConfig(), state, d.now))
}
