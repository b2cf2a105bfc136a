package session

import (
	"encoding/binary"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/signal"
)

// A handover is what a guest sends to a successor once it has stopped following the old host.
type handover struct {
	epoch signal.Epoch
	state *room.State // nil if the guest has none that is newer than the successor's
	// resume is the furthest that earlier hosts can have counted by now.
	resume game.Tick
}

const handoverHeader = 8 // bytes: the epoch and the tick to resume from

func (h handover) encode() []byte {
	data := binary.BigEndian.AppendUint32(nil, uint32(h.epoch))
	data = binary.BigEndian.AppendUint32(data, uint32(h.resume))
	if h.state != nil {
		// The successor has the other arenas. The fullest room on the largest arena is left to its own state.
		if state := encodeState(new(h.state.WithoutSpareArenas())); handoverHeader+len(state) <= 2*(signal.MaxSignal-1) {
			data = append(data, state...)
		}
	}
	return data
}

// signals returns the one or two signals that carry the handover.
func (h handover) signals() (signals [][]byte) {
	const most = signal.MaxSignal - 1
	data := h.encode()
	if len(data) > most {
		signals, data = append(signals, append([]byte{firstPartSignal}, data[:most]...)), data[most:]
	}
	return append(signals, append([]byte{handoverSignal}, data...))
}

// encodeState returns a checkpoint, without its recap if that is too much for one signal.
func encodeState(state *room.State) []byte {
	data := (&wire.Checkpoint{State: *state}).Encode()
	if handoverHeader+len(data) >= signal.MaxSignal {
		return (&wire.Checkpoint{State: state.For(room.NoMember)}).Encode()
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

// mergeHandover returns a guest's newer state under the successor's own roster.
// The guest is believed about the game, but its word lets nobody in, keeps out
// nobody who is connected, and changes nobody's rights.
func mergeHandover(own *room.State, handed room.State, connected []signal.Member) room.State {
	merged := handed
	merged.MergeEvening(own)
	merged.TakeArenas(own)
	merged.Host, merged.MinPlayers, merged.Settings = own.Host, own.MinPlayers, own.Settings
	merged.Rights, merged.Policy = own.Rights, own.Policy
	merged.Settings.Locked = own.Settings.Locked || handed.Settings.Locked
	merged.Bans = slices.Clone(own.Bans)
	for _, key := range handed.Bans {
		here := slices.ContainsFunc(connected, func(m signal.Member) bool { return room.Key(m.Player.Key) == key })
		if !here && own.KeyRank(key) == room.Guest && len(merged.Bans) < room.MaxBans && !slices.Contains(merged.Bans, key) {
			merged.Bans = append(merged.Bans, key)
		}
	}
	for id := range room.NoMember {
		known, m := &own.Members[id], &merged.Members[id]
		switch {
		case known.Presence != room.Absent && m.Presence != room.Absent && m.Player == known.Player:
			// Presence decides who stands in, so it is believed only of one who has gone.
			here := slices.ContainsFunc(connected, func(c signal.Member) bool { return roomPlayer(c.Player) == m.Player })
			if m.Presence > known.Presence || m.Presence < known.Presence && here {
				merged.Apply(&room.SetPresence{Member: id, Presence: known.Presence})
			}
			m.Name, m.Admitted, m.Ballot, m.Hooks = known.Name, known.Admitted, known.Ballot, known.Hooks
			m.Benched, m.Activity, m.Unattended = known.Benched, known.Activity, known.Unattended
			m.Relieved, m.RestsUntil = known.Relieved, known.RestsUntil
		case known.Presence == room.Absent && m.Presence != room.Absent && !own.Settings.Locked && !own.Policy.ReservedOnly &&
			own.Find(m.Player) == room.NoMember && merged.Find(m.Player) == id:
			// A newcomer's seat and score are kept, but they must be admitted again.
			merged.Apply(&room.SetPresence{Member: id, Presence: room.Left})
			m.Relieved = false
		default:
			merged.Apply(&room.SetPresence{Member: id, Presence: room.Absent})
			*m = *known
		}
	}
	for seat := range game.NoSeat {
		d := merged.Drivers[seat]
		if d.Name == "" || d.Bot == room.Human && merged.CouchSeats(d.Member)[d.Local] != seat {
			merged.Apply(&room.SetDriver{Seat: seat}) // nobody could drive a vehicle that is there
		}
	}
	return merged
}
