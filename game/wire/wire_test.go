package wire

import (
	"encoding/hex"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

var timing = Timing{Tick: 1000, Phase: 3, Echo: 0x1234, Held: 20}

// golden is the packets that docs/protocol.md spells out.
var golden = []Body{
	&Hello{Version: Version, Sent: 0x1234, Sit: room.Solo(5)},
	&Refusal{Reason: RoomFull},
	&Bye{},
	&Report{
		Sent: 0x1234, Generation: 1, Log: 40, Echo: 9, Held: 12, FirstMove: 7,
		Moves: []Move{{Tick: 1004, Input: game.Throttle}, {Tick: 1006, Local: 1, Input: game.Boost.WithSteer(-3)}},
	},
	&Chunk{Generation: 1, Timing: timing, Index: 0, Last: 1, Data: []byte{0xaa, 0xbb}},
	&Update{
		Generation: 1, Serial: 9, Timing: timing, Whole: true, Checksum: 0xbeef, Moves: 8, Delay: 1, First: 40,
		Entries: []room.Entry{{Tick: 1004, Seat: 2, Input: game.Throttle}, {Tick: 990, Change: &room.Say{Member: 1, Serial: 3, Text: "hi"}}},
	},
}

func TestTheStandardHoldsTheGoldenPackets(t *testing.T) {
	doc, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	standard := strings.ReplaceAll(string(doc), " ", "")
	for _, body := range golden {
		p := Packet{Epoch: 1, Stream: 0x0102, Body: body}
		data := Encode(p)
		if !strings.Contains(standard, "`"+hex.EncodeToString(data)+"`") {
			t.Errorf("the standard lacks %T as % x", body, data)
		}
		if back, err := Decode(data); err != nil || !reflect.DeepEqual(back, p) {
			t.Errorf("%T came back as %+v, %v", body, back.Body, err)
		}
	}
}

func inputs() *rapid.Generator[game.Input] {
	return rapid.Map(rapid.Uint8(), func(b uint8) game.Input { return game.Input(b).WithSteer(game.Input(b).Steer()) })
}

func changes() *rapid.Generator[room.Change] {
	return rapid.Custom(func(t *rapid.T) room.Change {
		member, seat := room.MemberID(rapid.IntRange(0, room.MaxMembers-1).Draw(t, "member")), game.Seat(rapid.IntRange(0, game.Seats-1).Draw(t, "seat"))
		text, flag := rapid.String().Draw(t, "text"), rapid.Bool().Draw(t, "flag")
		name := room.CleanText("n"+text, room.MaxName)
		return rapid.SampledFrom([]room.Change{
			&room.Admit{Member: member, Player: room.Player{Key: room.Key{byte(seat)}, Copy: 2}, Name: name},
			&room.SetPresence{Member: member, Presence: room.Presence(seat % 4)},
			&room.Expel{Member: member, Ban: flag}, &room.Pardon{Key: room.Key{byte(seat)}}, &room.SetHost{Member: member},
			&room.SetDriver{Seat: seat, Driver: room.Driver{Name: name, Member: member, Local: uint8(seat % 4), Colour: room.Colour(seat)}},
			&room.SetDriver{Seat: seat}, &room.SetTeam{Seat: seat, Team: game.Team(member % 2)},
			&room.SetReady{Member: member, Ready: flag}, &room.SetLine{Member: member, Line: room.Line{Path: room.TurnTLS, Ping: 300}},
			&room.SetRules{Rules: game.DefaultRules(rapid.SampledFrom(game.Modes()).Draw(t, "mode"))},
			&room.SetSettings{Settings: room.DefaultSettings()}, &room.SetMatch{Running: flag},
			&room.Say{Member: member, Text: room.CleanText(text, room.MaxChat)}, &room.Emote{Member: member, Local: 1, Emote: 7},
			new(room.Solo(3)),
			&room.SetPlaylist{Playlist: room.PartyMix()}, &room.SetPlaylist{}, &room.PlayItem{Item: room.Item(member) % (room.NoItem + 1)},
			&room.Vote{Member: member, Item: room.Item(seat)}, &room.ClearStandings{All: flag}, &room.ArrangeTeams{Balance: flag},
		}).Draw(t, "change")
	})
}

func entries(around game.Tick) *rapid.Generator[room.Entry] {
	return rapid.Custom(func(t *rapid.T) room.Entry {
		e := room.Entry{Tick: around + game.Tick(rapid.IntRange(-70, 70).Draw(t, "step"))}
		if rapid.Bool().Draw(t, "is a change") {
			e.Change = changes().Draw(t, "change")
		} else {
			e.Seat, e.Input = game.Seat(rapid.IntRange(0, game.Seats-1).Draw(t, "seat")), inputs().Draw(t, "input")
		}
		return e
	})
}

func survives(t rapid.TB, body Body) {
	p := Packet{Epoch: ^Epoch(0), Stream: 7, Body: body}
	if back, err := Decode(Encode(p)); err != nil || !reflect.DeepEqual(back, p) {
		t.Fatalf("%+v came back as %+v, %v", body, back.Body, err)
	}
}

func TestWhatFitsAnUpdateSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tick := game.Tick(rapid.Uint32Max(uint32(lastTick)).Draw(t, "tick"))
		list := rapid.SliceOfN(entries(tick), 1, 150).Draw(t, "entries")
		survives(t, &Update{
			Timing: Timing{Tick: tick, Held: 65535}, Whole: true, Moves: 65535, Requests: 65535, First: ^Seq(0),
			Entries: list[:Fit(list, tick)],
		})
	})
}

func TestTheLongestReportSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &Report{Log: ^Seq(0), Held: 65535, FirstMove: 65535, Requests: []room.Change{&room.Say{Text: strings.Repeat("😀", room.MaxChat)}}}
		for range MaxMoves {
			r.Moves = append(r.Moves, Move{
				Tick:  game.Tick(rapid.Uint32Max(1<<24).Draw(t, "tick")),
				Local: rapid.Uint8Max(room.MaxCouch-1).Draw(t, "local"), Input: inputs().Draw(t, "input"),
			})
		}
		survives(t, r)
	})
}

func TestTheLongestPlaylistFitsAReport(t *testing.T) {
	rules := game.DefaultRules(game.Ships)
	rules.Custom, rules.Round, rules.Mutators = game.Cays.Map(), game.MaxRound, rules.Mutators.With(game.Plunder, true)
	request := &room.SetPlaylist{Playlist: room.Playlist{Items: slices.Repeat([]game.Rules{rules}, room.MaxPlaylist)}}
	longestChat := &room.Say{Text: strings.Repeat("😀", room.MaxChat)}
	if size, most := Size([]room.Entry{{Change: request}}, 0), Size([]room.Entry{{Change: longestChat}}, 0); size > most {
		t.Errorf("it takes %d bytes, and the longest chat %d", size, most)
	}
}

func TestAnyChangesLeaveAStateThatSurvivesACheckpoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := Checkpoint{State: room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1)}
		for _, change := range rapid.SliceOf(changes()).Draw(t, "changes") {
			p.State.Step([]room.Entry{{Tick: p.State.World.Tick + 1, Change: change}}, nil)
		}
		back, err := DecodeCheckpoint(p.Encode())
		if err != nil || back.State.World.Checksum() != p.State.World.Checksum() || back.State.Drivers != p.State.Drivers {
			t.Fatalf("came back different, or %v", err)
		}
	})
}

func fullest() *Checkpoint {
	p := &Checkpoint{State: room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1), Next: 99}
	name := strings.Repeat("😀", room.MaxName)
	for i := range byte(room.MaxBans) {
		p.State.Apply(&room.Admit{Player: room.Player{Key: room.Key{i}}, Name: name})
		p.State.Apply(&room.Expel{Ban: true})
	}
	for id := range room.NoMember {
		p.State.Apply(&room.Admit{Member: id, Name: name})
	}
	for s := range game.NoSeat {
		p.State.Apply(&room.SetDriver{Seat: s, Driver: room.Driver{Name: name, Member: room.MemberID(s)}})
		for tick := range MaxLead + 1 {
			p.Future = append(p.Future, room.Entry{Tick: tick * 8 % 61, Seat: s})
		}
	}
	for range 10 {
		p.State.Apply(&room.Say{Text: strings.Repeat("😀", room.MaxChat)})
	}
	p.State.LastRound = p.State.Result()
	return p
}

func TestTheFullestCheckpointAssemblesInAnyOrder(t *testing.T) {
	want := fullest()
	chunks, old := want.Split(0), want.Split(255)
	rapid.Check(t, func(t *rapid.T) {
		var a Assembly
		for i, chunk := range rapid.Permutation(chunks).Draw(t, "order") {
			survives(t, &chunk)
			if stale, _ := a.Add(&old[0]); stale != nil {
				t.Fatal("a stale chunk finished a checkpoint")
			}
			got, err := a.Add(&chunk)
			if last := i == len(chunks)-1; err != nil || (got != nil) != last {
				t.Fatalf("chunk %d of %d gave %v, %v", i, len(chunks), got != nil, err)
			}
			if got != nil && (!reflect.DeepEqual(got.State.Roster, want.State.Roster) || !reflect.DeepEqual(got.Future, want.Future) ||
				!reflect.DeepEqual(got.State.Recap(nil, 0), want.State.Recap(nil, 0))) {
				t.Fatal("came back different")
			}
		}
	})
}

func TestBadPacketsAreErrors(t *testing.T) {
	for _, body := range golden {
		data := Encode(Packet{Body: body})
		for n := range data {
			if _, err := Decode(data[:n]); err == nil {
				t.Errorf("%T cut to %d bytes decoded", body, n)
			}
		}
		if _, err := Decode(append(data, 0)); err == nil {
			t.Errorf("%T with a byte more decoded", body)
		}
	}
	future := append(Encode(Packet{Body: &Hello{Version: Version + 1}}), "anything at all"...)
	if p, err := Decode(future); err != nil || !reflect.DeepEqual(p.Body, &Hello{Version: Version + 1}) {
		t.Errorf("another version's Hello gave %+v, %v", p.Body, err)
	}
	if _, err := Decode(append(future, make([]byte, MaxPacket)...)); err == nil {
		t.Error("an oversized packet decoded")
	}
}

func TestABudgetAllowsABurstAndThenItsRate(t *testing.T) {
	var b Budget
	taken := 0
	for now := time.Duration(0); now <= 10*time.Second; now += time.Millisecond {
		if b.Take(ChatRate(), now, 1) {
			taken++
		}
	}
	if want := ChatRate().Burst + 10; taken != want {
		t.Fatalf("took %d, want %d", taken, want)
	}
}

func FuzzDecode(f *testing.F) {
	for _, body := range golden {
		f.Add(Encode(Packet{Body: body}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Decode(data)
		if err != nil {
			return
		}
		if again, err := Decode(Encode(p)); err != nil || !reflect.DeepEqual(again, p) {
			t.Fatalf("%+v came back as %+v, %v", p.Body, again.Body, err)
		}
		if u, ok := p.Body.(*Update); ok {
			state := fullest().State
			for i := range u.Entries {
				u.Entries[i].Tick = 1
			}
			state.Step(u.Entries, nil)
		}
	})
}

func FuzzCheckpoint(f *testing.F) {
	small := Checkpoint{State: room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1)}
	small.State.Apply(&room.Admit{Name: "a"})
	small.State.Apply(&room.SetDriver{Driver: room.Driver{Name: "a"}})
	f.Add(small.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := DecodeCheckpoint(data)
		if err != nil {
			return
		}
		if _, err := DecodeCheckpoint(p.Encode()); err != nil {
			t.Fatalf("it decoded once, but not again: %v", err)
		}
		p.State.Step(p.Future, nil)
		p.State.Ready()
		p.State.HostName()
	})
}
