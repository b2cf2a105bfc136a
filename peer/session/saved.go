package session

import (
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/signal"
)

// maxSavedAge is the life of the ticket in a savedRoom.
const maxSavedAge = 6 * time.Hour

// A savedRoom is what Launcher.SaveRoom keeps. It is no stored format: another
// version of the game ignores it.
type savedRoom struct {
	Game   int
	Code   signal.Code
	At     time.Time
	Ticket []byte
	State  []byte // a checkpoint
}

// A saver keeps the room's latest state, with which this player can reopen the
// room after a reload or on another device.
type saver struct {
	latest atomic.Pointer[[]byte]
	due    game.Tick
	phase  game.Phase
}

// snapshot is a signal.Config.Snapshot.
func (s *saver) snapshot() []byte {
	if data := s.latest.Load(); data != nil {
		return *data
	}
	return nil
}

// save takes each confirmed tick, and keeps one a second and those in which something happened.
func (s *saver) save(l *loop, state *room.State, notices []room.Notice) {
	outcome := slices.ContainsFunc(state.World.Events.All(), func(e game.Event) bool { return e.Kind.Outcome() })
	if state.World.Tick < s.due && len(notices) == 0 && !outcome && state.World.Match.Phase == s.phase {
		return
	}
	checkpoint := encodeState(state)
	if len(checkpoint) <= signal.MaxSignal {
		s.latest.Store(&checkpoint)
	} else {
		s.latest.Store(new(encodeState(new(state.WithoutSpareArenas()))))
	}
	s.due, s.phase = state.World.Tick+game.Second, state.World.Match.Phase
	if l.launcher.SaveRoom != nil {
		saved := savedRoom{Game: wire.Version, Code: l.state.Invite.Code, At: time.Now(), Ticket: l.relay.Ticket(), State: checkpoint}
		data, _ := json.Marshal(saved) // none of its fields can fail to encode
		l.launcher.SaveRoom(data)
	}
}

// parseSavedRoom returns the ticket and the state in data, or nils unless it is
// whole and for this code. The state's tick has moved on by the time since.
func parseSavedRoom(data []byte, code signal.Code) (ticket []byte, state *room.State) {
	var saved savedRoom
	if json.Unmarshal(data, &saved) != nil || saved.Game != wire.Version || saved.Code != code || len(saved.Ticket) > signal.MaxSignal {
		return nil, nil
	}
	checkpoint, err := wire.DecodeCheckpoint(saved.State)
	if err != nil {
		return nil, nil
	}
	checkpoint.State.World.Tick += game.Ticks(min(max(time.Since(saved.At), 0), maxSavedAge))
	return saved.Ticket, &checkpoint.State
}
