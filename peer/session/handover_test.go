package session

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

func lobbyAt(tick game.Tick, seed uint32) *room.State {
	state := room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), seed)
	state.World.Tick = tick
	return &state
}

func TestAHandoverSurvivesEncodingUnlessItWouldTurnTimeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ticks := rapid.Uint32Range(0, 1<<24)
		sent := handover{
			epoch: signal.Epoch(rapid.Uint32().Draw(t, "epoch")), resume: game.Tick(ticks.Draw(t, "resume")),
			state: lobbyAt(game.Tick(ticks.Draw(t, "tick")), rapid.Uint32().Draw(t, "seed")),
		}
		got, ok := parseHandover(sent.encode())
		if ok != (sent.resume >= sent.state.World.Tick) {
			t.Fatalf("accepted: %v", ok)
		}
		if ok && (got.epoch != sent.epoch || got.resume != sent.resume || got.state.World.Checksum() != sent.state.World.Checksum()) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestAHandoverAddsBansButNeitherLiftsThemNorUnlocksTheRoom(t *testing.T) {
	own, handed, guest := lobbyAt(100, 1), lobbyAt(105, 1), signal.Player{Key: signal.Key{9}}
	own.Bans, own.Settings.Locked = []room.Key{{1}, {2}}, true
	handed.Bans = []room.Key{{2}, {3}}
	d := &driver{epoch: 2, heir: &heir{best: *own, sound: true, resume: 110, awaited: map[signal.Player]time.Duration{guest: time.Second}}}
	d.inherit(guest, handover{epoch: 2, state: handed, resume: 110}.encode())
	if got := &d.heir.best; got.World.Tick != 105 || !got.Settings.Locked || !slices.Equal(got.Bans, []room.Key{{1}, {2}, {3}}) {
		t.Fatalf("took tick %d with %+v and the bans %x", got.World.Tick, got.Settings, got.Bans)
	}
}

func FuzzHandover(f *testing.F) {
	f.Add(handover{epoch: 2}.encode())
	f.Add(handover{epoch: 2, state: lobbyAt(5, 1), resume: 9}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if h, ok := parseHandover(data); ok && h.state != nil && h.resume < h.state.World.Tick {
			t.Fatalf("accepted a resume at %d from tick %d", h.resume, h.state.World.Tick)
		}
	})
}

func TestTheFullestRoomsHandoverFitsASignal(t *testing.T) {
	state := room.NewState(game.DefaultRules(game.Ships), room.DefaultSettings(), 1)
	state.World.Tick = 1 << 30
	state.World.StartMatch()
	name := strings.Repeat("😀", room.MaxName)
	for i := range byte(room.MaxBans) {
		state.Apply(&room.Admit{Player: room.Player{Key: room.Key{i}}, Name: name})
		state.Apply(&room.Expel{Ban: true})
	}
	for id := range room.NoMember {
		state.Apply(&room.Admit{Member: id, Name: name})
		state.Apply(&room.Say{Member: id, Serial: 60_000, Text: name})
		for local := range uint8(room.MaxLocal) {
			seat := game.Seat(id) % game.Seats
			state.Apply(&room.SetDriver{Seat: seat, Driver: room.Driver{Name: name, Member: id, Local: local}})
			v := &state.World.Vehicles[seat]
			v.Score, v.Total = -9000, -9000
			v.Ship.Guns[game.Port].Volley, v.Ship.Guns[game.Starboard].Volley = v.Broadside(game.Port), v.Broadside(game.Starboard)
		}
	}
	state.LastRound = state.Result()
	if size := 1 + len(handover{state: &state}.encode()); size > signal.MaxSignal {
		t.Errorf("it takes %d bytes", size)
	}
}
