package session

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

// The old host's packets can still arrive after a guest has told the relay how
// fresh its world is. So each guest reports to the successor once it has stopped
// following, with its world if that is the freshest known of, and nothing that
// any of them has shown is taken back.
const (
	// Each wait is on top of a round trip to the relay. The longer one is for a
	// member known to hold a fresher world.
	handoverWait = 100 * time.Millisecond
	freshestWait = 300 * time.Millisecond
	// Each host that came and went unseen may have used this many tick numbers
	// beyond the time that passed.
	unseenHostTicks = 3 * game.Second
	maxUnseenHosts  = 8
	// maxHandoverLead is how far past its own reckoning a successor will believe.
	maxHandoverLead = 60 * game.Second
)

// A handover is one guest's word to a successor.
type handover struct {
	epoch signal.Epoch
	state *room.State // nil if the guest has nothing fresher
	// resume is the furthest that earlier hosts can have counted by now.
	resume game.Tick
}

const handoverHeader = 8 // bytes: the epoch and the tick to resume from

func (h handover) encode() []byte {
	data := binary.BigEndian.AppendUint32(nil, uint32(h.epoch))
	data = binary.BigEndian.AppendUint32(data, uint32(h.resume))
	if h.state != nil {
		checkpoint := (&wire.Checkpoint{State: *h.state}).Encode()
		if handoverHeader+len(checkpoint) >= signal.MaxSignal { // Only the fullest room must leave its recap out.
			checkpoint = (&wire.Checkpoint{State: h.state.For(room.NoMember)}).Encode()
		}
		data = append(data, checkpoint...)
	}
	return data
}

func parseHandover(data []byte) (h handover, ok bool) {
	if len(data) < handoverHeader {
		return h, false
	}
	h.epoch, h.resume = signal.Epoch(binary.BigEndian.Uint32(data)), game.Tick(binary.BigEndian.Uint32(data[4:]))
	if len(data) == handoverHeader {
		return h, true
	}
	checkpoint, err := wire.DecodeCheckpoint(data[handoverHeader:])
	if err != nil || h.resume < checkpoint.State.World.Tick {
		return h, false
	}
	h.state = &checkpoint.State
	return h, true
}

// reckon counts on from a confirmed state by the time since, which keeps tick
// numbers unique even after a long outage of this player's.
func (d *driver) reckon(state *room.State) game.Tick {
	unseen := min(d.epoch-d.watch.epoch-1, maxUnseenHosts)
	return state.World.Tick + game.Ticks(d.now-d.watch.heard) + game.Tick(unseen)*unseenHostTicks
}

func (d *driver) handOver(state *room.State) {
	h := handover{epoch: d.epoch, state: state}
	if state != nil {
		h.resume = d.reckon(state)
	}
	d.relay.Signal(d.leader, append([]byte{handoverSignal}, h.encode()...))
}

// An heir is a successor that is collecting handovers.
type heir struct {
	best    room.State
	sound   bool // best has no checksum against it
	resume  game.Tick
	awaited map[signal.Player]time.Duration // until when
}

func (d *driver) awaitHandovers(e signal.HostChanged, old signal.Player, own *room.State, sound bool) {
	d.heir = &heir{best: *own, sound: sound, resume: d.reckon(own), awaited: map[signal.Player]time.Duration{}}
	soonest := d.now + d.relay.Stats().RTT
	for _, member := range d.relay.Room().Members {
		d.welcome(member)
		switch player := member.Player; player {
		case d.self, old:
		case e.Freshest:
			d.heir.awaited[player] = soonest + freshestWait
		default:
			d.heir.awaited[player] = soonest + handoverWait
		}
	}
}

func (h *heir) ready(now time.Duration) bool {
	for _, until := range h.awaited {
		if now < until {
			return false
		}
	}
	return true
}

// inherit takes a handover. One that makes no sense is ignored.
func (d *driver) inherit(from signal.Player, data []byte) {
	if d.heir == nil || d.heir.awaited[from] == 0 {
		return
	}
	h, ok := parseHandover(data)
	if !ok || h.epoch != d.epoch || h.resume > d.heir.resume+maxHandoverLead {
		return
	}
	delete(d.heir.awaited, from)
	if h.state != nil && (h.state.World.Tick > d.heir.best.World.Tick || !d.heir.sound) {
		keepShut(&h.state.Roster, &d.heir.best.Roster)
		d.heir.best, d.heir.sound, d.heir.resume = *h.state, true, max(d.heir.resume, h.resume)
	}
}

// keepShut carries known bans and a lock into a roster that a guest has handed
// over, so that no guest's word opens the room. At worst it undoes a pardon or
// an unlocking from the old host's last moments.
func keepShut(handed, known *room.Roster) {
	bans := slices.Clone(known.Bans)
	for _, key := range handed.Bans {
		if len(bans) < room.MaxBans && !slices.Contains(bans, key) {
			bans = append(bans, key)
		}
	}
	handed.Bans, handed.Settings.Locked = bans, handed.Settings.Locked || known.Settings.Locked
}

func (d *driver) takeOver() {
	state := d.heir.best
	state.World.Tick = d.heir.resume
	d.heir, d.state.Listing = nil, d.relay.Room().Listing
	d.startHosting(host.Resume(d.hostConfig(), state, d.now))
	// This player's first hello found no host, and the next would be some ticks away.
	d.peer.Follow(d.now, wire.Epoch(d.epoch))
}
