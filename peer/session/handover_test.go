package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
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

// roomOf returns a lobby in which each key has a seat, and the first hosts.
func roomOf(tick game.Tick, keys ...byte) *room.State {
	state := lobbyAt(tick, 1)
	for i, key := range keys {
		id, name := room.MemberID(i), fmt.Sprint("player ", key)
		state.Apply(&room.Admit{Member: id, Player: room.Player{Key: room.Key{key}}, Name: name})
		if i < game.Seats {
			state.Apply(&room.SetDriver{Seat: game.Seat(i), Driver: room.Driver{Name: name, Member: id, Colour: room.Colour(i)}})
		}
	}
	state.Host = 0
	return state
}

func TestAHandoverLiftsNoBanOrLockAndBansNobodyWhoIsConnected(t *testing.T) {
	own, handed := roomOf(100, 1, 2), roomOf(105, 1, 2, 9)
	own.Bans, own.Settings.Locked = []room.Key{{7}}, true
	handed.Bans, handed.Settings.Size = []room.Key{{2}, {8}}, 1
	got := mergeHandover(own, *handed, []signal.Member{{Player: signal.Player{Key: signal.Key{2}}}})
	if got.World.Tick != 105 || got.Settings != own.Settings || !slices.Equal(got.Bans, []room.Key{{7}, {8}}) {
		t.Errorf("took tick %d with %+v and the bans %x", got.World.Tick, got.Settings, got.Bans)
	}
	if got.Members[2].Presence != room.Absent || got.World.Seated() != 2 {
		t.Errorf("the locked room gained %+v", got.Members[2])
	}
}

func TestANewcomerInAHandoverKeepsTheirScoreButMustBeAdmitted(t *testing.T) {
	handed := roomOf(105, 1, 2, 9)
	handed.World.Vehicles[2].Score = 4
	got := mergeHandover(roomOf(100, 1, 2), *handed, nil)
	if got.Members[2].Presence != room.Left || got.Seats(2)[0] != 2 || got.World.Vehicles[2].Score != 4 {
		t.Errorf("the newcomer is %+v with %d", got.Members[2], got.World.Vehicles[2].Score)
	}
}

// checkResume has player 2 take over with a guest's handover, and play a second.
func checkResume(t rapid.TB, data []byte) {
	h, ok := parseHandover(data)
	if !ok || h.state == nil || h.state.World.Tick > maxHandoverLead {
		return
	}
	own := roomOf(0, 1, 2, 3)
	own.Bans, own.Settings.Locked = []room.Key{{7}}, len(data)%2 == 0
	owner, banned := own.Members[1].Player, room.Player{Key: room.Key{7}}
	core := host.Resume(host.Config{Epoch: 2, Owner: owner, Send: func(room.Player, []byte) {}}, mergeHandover(own, *h.state, nil), 0)
	for _, player := range []room.Player{banned, owner} {
		core.Connect(player, "Ada")
		core.Receive(0, player, wire.Encode(wire.Packet{Epoch: 2, Body: &wire.Hello{Version: wire.Version, Sit: room.Solo(0)}}))
	}
	for tick := range game.Second {
		core.Advance(tick.Duration())
	}
	state := core.State()
	if state.Host != state.Find(owner) || state.Members[1].Presence != room.Here {
		t.Fatalf("the successor is %+v, and member %d hosts", state.Members[1], state.Host)
	}
	for _, m := range state.Members {
		if m.Presence.InRoom() && own.Find(m.Player) == room.NoMember {
			t.Fatalf("%+v got in", m)
		}
	}
	if _, err := wire.DecodeCheckpoint(encodeState(state)); err != nil {
		t.Fatalf("the room is no longer valid: %v", err)
	}
}

func strangers() *room.State {
	keys := make([]byte, room.MaxMembers)
	for i := range keys {
		keys[i] = byte(7 + i)
	}
	return roomOf(5, keys...)
}

func TestNoHandedRosterKeepsTheSuccessorOutOrLetsAStrangerIn(t *testing.T) {
	checkResume(t, handover{state: strangers(), resume: 9}.encode())
	rapid.Check(t, func(t *rapid.T) {
		state := roomOf(5, rapid.SliceOfN(rapid.ByteRange(1, 9), 0, room.MaxMembers).Draw(t, "keys")...)
		for range rapid.IntRange(0, 8).Draw(t, "changes") {
			seat, id := rapid.IntRange(0, game.Seats-1).Draw(t, "seat"), rapid.IntRange(0, 4).Draw(t, "member")
			state.Drivers[seat] = room.Driver{Name: rapid.SampledFrom([]string{"", "x"}).Draw(t, "name"), Member: room.MemberID(id)}
		}
		checkResume(t, handover{state: state, resume: 9}.encode())
	})
}

func FuzzHandover(f *testing.F) {
	f.Add(handover{epoch: 2}.encode())
	f.Add(handover{epoch: 2, state: roomOf(5, 1, 2, 3), resume: 9}.encode())
	f.Add(handover{epoch: 2, state: strangers(), resume: 9}.encode())
	f.Fuzz(func(t *testing.T, data []byte) { checkResume(t, data) })
}

func TestTheFullestRoomsHandoverFitsTwoSignals(t *testing.T) {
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
	for i := range byte(room.MaxMembers) {
		state.Apply(&room.SetAdmin{Key: room.Key{1, i + 1}, Name: name, On: true})
		state.Apply(&room.SetMute{Key: room.Key{2, i + 1}, On: true})
		state.Apply(&room.Petition{Member: room.MemberID(i), Kick: room.Key{3}})
	}
	most := room.Tally{Points: 1 << 20, Matches: 1 << 20, Wins: 1 << 20}
	var lines []room.Standing
	for i := range byte(room.MaxStandings) {
		lines = append(lines, room.Standing{Key: room.Key{i}, Name: name, Evening: most, Total: most})
	}
	state.Standings = room.NewStandings(1<<20, lines)
	state.Apply(&room.SetPlaylist{Playlist: room.Playlist{Items: slices.Repeat([]game.Rules{state.World.Rules}, room.MaxPlaylist)}})
	state.Policy.Welcome = strings.Repeat("😀", room.MaxChat)
	signals := handover{state: &state, resume: state.World.Tick}.signals()
	if len(signals) != 2 || len(signals[0]) > signal.MaxSignal || len(signals[1]) > signal.MaxSignal {
		t.Fatalf("it takes %d signals, the last of %d bytes", len(signals), len(signals[len(signals)-1]))
	}
	if got, ok := parseHandover(slices.Concat(signals[0][1:], signals[1][1:])); !ok || !slices.Equal(got.state.Admins, state.Admins) {
		t.Error("it did not come back whole")
	}
}
