package session

import (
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
	// A host that has heard nobody for checkAfter tests its line to the relay. In
	// a match guests are heard several times a second, and in a lobby once.
	checkAfter     = 400 * time.Millisecond
	idleCheckAfter = 1200 * time.Millisecond
	// holdAfter is when a host that hears nobody stops its clock, since it may
	// have been replaced. A successor skips more tick numbers than that.
	holdAfter = 2 * time.Second
	// strangerLimit is how long a machine that the room has not admitted keeps its
	// place on the relay.
	strangerLimit = 30 * time.Second
)

// hosting is the state of a session while it is the host.
type hosting struct {
	core     *host.Host
	held     bool
	chores   time.Duration // when they are next due
	reported link.Stats
	reportAt time.Duration
}

func (d *driver) hostConfig() host.Config {
	return host.Config{
		Epoch: wire.Epoch(d.epoch), Owner: inRoom(d.self),
		AutoStart: d.options.Unattended, MinPlayers: d.options.MinPlayers,
		Send: func(to room.Player, packet []byte) {
			if player := onRelay(to); player == d.self {
				d.down.put(d.now, packet)
			} else if r := d.remotes[player]; r != nil {
				r.link.Send(packet)
			}
		},
	}
}

func (d *driver) startHosting(core *host.Host) {
	d.hosting = &hosting{core: core, reported: d.traffic(), reportAt: d.now + trafficEvery}
	core.Connect(inRoom(d.self), d.options.Name)
	if d.relay != nil {
		for _, member := range d.relay.Room().Members {
			d.welcome(member)
		}
	}
}

// welcome prepares for a member's packets. The name is the relay's, which has
// checked it against those reserved.
func (d *driver) welcome(member signal.Member) {
	if r := d.remotes[member.Player]; member.Player != d.self && (r == nil || r.member.Run != member.Run) {
		d.disconnect(member.Player)
		d.connect(member)
	}
	if d.hosting != nil {
		d.hosting.core.Connect(inRoom(member.Player), member.Name)
	}
}

func (d *driver) seeOff(player signal.Player) {
	if d.hosting != nil {
		d.hosting.core.Disconnect(inRoom(player))
	} else if d.heir != nil {
		delete(d.heir.awaited, player)
	}
	d.disconnect(player)
}

// expel has the relay enforce a kick, which the guest's program might ignore.
func (d *driver) expel(notices []room.Notice) {
	for _, notice := range notices {
		if notice.Kind == room.Kicked {
			d.relay.Dismiss(onRelay(notice.Player), signal.Kicked)
		}
	}
}

func (d *driver) advanceHost() {
	h := d.hosting
	if h.held = d.cutOff(); h.held {
		return
	}
	h.core.Advance(d.now)
	for _, r := range d.remotes {
		if !r.admitted && d.present(r) {
			for _, message := range r.held {
				r.link.FromSignal(message)
			}
			r.admitted, r.held = true, nil
		}
	}
	if d.relay == nil {
		return
	}
	// The relay tells joins from refusals by these two, so they do not wait.
	d.describe()
	d.reportLinks()
	if d.now >= h.chores {
		h.chores = d.now + time.Second
		d.pruneRemotes()
	}
}

// cutOff reports whether this host should hold its clock.
func (d *driver) cutOff() bool {
	if d.relay == nil || !d.hasCompany() {
		d.relayHeard = d.now
		return false
	}
	heard := d.relayHeard
	for _, r := range d.remotes {
		heard = max(heard, r.heard)
	}
	silence := d.now - heard
	if silence > idleCheckAfter || silence > checkAfter && d.hosting.core.State().World.Match.Phase == game.Playing {
		d.relay.Check()
	}
	// In the end a host carries on alone, so that a dedicated one outlives any outage.
	return silence > holdAfter && silence < giveUpAfter
}

// hasCompany reports whether anyone else could be hosting this room.
func (d *driver) hasCompany() bool {
	members := &d.hosting.core.State().Members
	for i := range members {
		if members[i].Presence.InRoom() && members[i].Player != inRoom(d.self) {
			return true
		}
	}
	return false
}

func (d *driver) present(r *remote) bool {
	state := d.hosting.core.State()
	id := state.Find(inRoom(r.member.Player))
	return id != room.NoMember && state.Members[id].Presence.InRoom()
}

// pruneRemotes closes the links of machines that the room has forgotten or refused.
func (d *driver) pruneRemotes() {
	state := d.hosting.core.State()
	for player, r := range d.remotes {
		if d.present(r) {
			r.stranger = d.now
		} else if d.now-r.stranger > strangerLimit {
			why := signal.RoomFull
			if slices.Contains(state.Bans, room.Key(player.Key)) {
				why = signal.Kicked
			} else if state.Settings.Locked {
				why = signal.RoomLocked
			}
			d.relay.Dismiss(player, why)
			d.disconnect(player)
		}
	}
}
