package host_test

import (
	"errors"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

func TestCommandsOverABadLineTakeEffectOnceAndKeepChecksums(t *testing.T) {
	r := openSimRoom(t, options{playing: true, settings: bots(3)})
	far := r.join(ocean, driving)
	add := &room.SetScore{Seat: r.seat(far), Points: 100, Add: true}
	r.ask(far, &room.Command{ID: 1, Change: add})
	r.ask(r.Players[0], &room.SetAdmin{Key: far.ID.Key, On: true})
	for id := range uint16(4) {
		r.ask(far, &room.Command{ID: 2 + id, Change: add})
	}
	r.ask(r.Players[0], &room.SetPause{On: true})
	r.ask(far, &room.Command{ID: 6, Change: &room.MoveBody{Seat: game.NoSeat, SetPos: true}})
	r.ask(r.Players[0], &room.SetMatch{Running: true})
	r.ask(far, &room.Command{ID: 7, Change: &room.MoveBody{Seat: r.seat(far), Pos: fixed.V(3, -2), SetPos: true}})
	if r.car(far).Pos != fixed.V(3, -2) {
		t.Errorf("the car is at %v", r.car(far).Pos)
	}
	r.sim.Run(time.Second)

	want := []string{"Only an admin can do that.", "", "", "", "", "These rules have no ball.", ""}
	replies := r.heard("guest1", room.Replied)
	if len(replies) != len(want) {
		t.Fatalf("%d replies, want %d", len(replies), len(want))
	}
	for i, reply := range replies {
		if int(reply.ID) != i+1 || reply.Text != want[i] {
			t.Errorf("reply %d is %q, want %q", reply.ID, reply.Text, want[i])
		}
	}
	if far.Stats().Mismatches != 0 {
		t.Errorf("%d wrong checksums", far.Stats().Mismatches)
	}
	// A successor has the same state, so it would not grant the last command again.
	state := *r.state()
	id := state.Find(far.ID)
	state.Apply(&room.Reply{Member: id, Serial: 9})
	if state.Check(id, &room.Command{Serial: 9, Change: add}) == nil {
		t.Error("a command that has its reply would be granted again")
	}
}

func TestANewcomerWaitsForAScriptUntilTheTimeLimit(t *testing.T) {
	for _, c := range []struct {
		name           string
		reject, answer bool
		in             bool
	}{
		{name: "silence lets in", in: true},
		{name: "silence turns away", reject: true},
		{name: "approved", reject: true, answer: true, in: true},
		{name: "rejected", answer: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := openSimRoom(t, options{playing: true})
			bot := r.join(good, driving)
			r.ask(r.Players[0], &room.SetAdmin{Key: bot.ID.Key, On: true})
			r.ask(bot, &room.SetHooks{Hooks: room.Hooks{JoinWait: 4000, Reject: c.reject}})
			before := r.world().Tick
			p := r.Join(r.sim.Machine(0), good, "Cy", driving)
			r.sim.Run(2 * time.Second)
			asked := r.heard("guest1", room.AskedToJoin)
			if !p.AwaitsApproval() || len(asked) != 1 || asked[0].Name != "Cy" || r.world().Tick < before+2*game.Second-1 {
				t.Fatalf("waiting %v, asked %v, %d ticks", p.AwaitsApproval(), asked, r.world().Tick-before)
			}
			limit := 2500 * ms
			if c.answer {
				r.ask(bot, &room.AnswerJoin{Key: p.ID.Key, Approve: c.in})
				limit = 10 * ms
			}
			r.within(limit, "the verdict", func() bool { return p.Joined() || p.Err() != nil })
			if p.Joined() != c.in || errors.Is(p.Err(), wire.NotApproved) == c.in {
				t.Errorf("joined %v, %v", p.Joined(), p.Err())
			}
		})
	}
}

func TestHooksCountOnlyWhileTheirScriptIsHereAndAnAdmin(t *testing.T) {
	r := openSimRoom(t, options{})
	bot, hooks := r.join(good, driving), room.Hooks{Chat: true, Starts: true, JoinWait: 500, Reject: true}
	expect := func(when string, want room.Hooks) {
		t.Helper()
		r.ask(r.Players[0], &room.Say{Text: "!hello"})
		said := r.heard("host", room.Said)
		if got, hidden := r.state().Hooks(), said[len(said)-1].Hidden; got != want || hidden != want.Chat {
			t.Errorf("%s: hooks %+v, line hidden %v", when, got, hidden)
		}
	}
	r.ask(bot, &room.SetHooks{Hooks: hooks})
	expect("a guest", room.Hooks{})
	r.ask(r.Players[0], &room.SetAdmin{Key: bot.ID.Key, On: true})
	r.ask(bot, &room.SetHooks{Hooks: hooks})
	expect("an admin", hooks)
	cut(bot, true)
	r.sim.Run(4 * time.Second)
	expect("away", room.Hooks{JoinWait: 500, Reject: true})
	cut(bot, false)
	r.sim.Run(2 * time.Second)
	expect("back", hooks)
	r.ask(r.Players[0], &room.SetAdmin{Key: bot.ID.Key})
	expect("demoted", room.Hooks{})
}
