package host_test

import (
	"errors"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
)

func TestAPauseStopsTheWorldButNotTheTicks(t *testing.T) {
	r := openSimRoom(t, options{playing: true, settings: bots(4)})
	far := r.join(ocean, r.randomDriver())
	if r.ask(far, &room.SetPause{On: true}); r.world().Pause != 0 {
		t.Fatal("a guest paused the game")
	}
	r.ask(r.Players[0], &room.SetPause{On: true})
	held := *r.world()
	still := func() bool {
		for i := range game.Bodies {
			if *r.world().Body(i) != *held.Body(i) {
				return false
			}
		}
		return r.world().Match == held.Match && r.world().Rand == held.Rand
	}
	if r.sim.Run(5 * time.Second); !still() || r.world().Tick < held.Tick+5*game.Second-1 {
		t.Fatalf("after 5 s of pause: still %v, %d ticks", still(), r.world().Tick-held.Tick)
	}
	v := view(far)
	for seat := range game.Seats {
		if gap := v.World.Body(seat).Pos.Sub(held.Body(seat).Pos).Len().Float(); gap > 0.001 {
			t.Errorf("a far guest shows seat %d %.3f m from where it stopped", seat, gap)
		}
	}
	r.ask(r.Players[0], &room.SetPause{})
	if r.sim.Run(1900 * ms); !still() {
		t.Error("it moved before the countdown's end")
	}
	if r.sim.Run(200 * ms); still() || far.Stats().Mismatches != 0 {
		t.Errorf("after the countdown: still %v, %d wrong checksums", still(), far.Stats().Mismatches)
	}
}

func TestAnIdlePlayerIsMarkedThenBenchedAndComesBackWithAKey(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	idler, program, busy := r.join(good, driving), r.join(good, driving), r.join(good, r.randomDriver())
	r.ask(program, &room.SetUnattended{On: true})
	r.ask(r.Players[0], &room.SetPolicy{Policy: room.Policy{IdleAfter: 3}})
	r.ask(r.Players[0], &room.SetPause{On: true})
	if r.sim.Run(10 * time.Second); r.member(idler).Activity != room.Active {
		t.Fatal("a pause counted as idleness")
	}
	r.ask(r.Players[0], &room.SetPause{})
	r.await("the mark", func() bool { return r.member(idler).Activity == room.Idle })
	if r.seat(idler) == game.NoSeat {
		t.Fatal("the mark took the seat")
	}
	r.await("the bench", func() bool { return r.seat(idler) == game.NoSeat })
	if r.sim.Run(2 * time.Second); r.seat(idler) != game.NoSeat || r.seat(program) == game.NoSeat || r.member(busy).Activity != room.Active {
		t.Fatalf("the seats are %d and %d, and the driver is %+v", r.seat(idler), r.seat(program), r.member(busy))
	}
	idler.Press(0, game.Throttle)
	r.within(time.Second, "a seat", func() bool { return r.seat(idler) != game.NoSeat && r.member(idler).Activity == room.Active })
}

func TestTheBenchAndAMuteOutlastComingAnew(t *testing.T) {
	r := openSimRoom(t, options{})
	guest := r.join(good, driving)
	id := r.state().Find(guest.ID)
	r.ask(r.Players[0], &room.SetBench{Member: id, On: true})
	r.ask(r.Players[0], &room.SetMute{Key: guest.ID.Key, On: true})
	guest.Leave()
	r.sim.Run(time.Second)
	guest.Start("another name", driving)
	r.await("the return", guest.Joined)
	guest.Press(0, game.Throttle)
	for _, request := range []room.Change{new(room.Solo(1)), &room.SetBench{Member: id}, &room.Say{Text: "hi"}, &room.Emote{}} {
		r.ask(guest, request)
	}
	if r.seat(guest) != game.NoSeat || len(r.heard("host", room.Said))+len(r.heard("host", room.Emoted)) != 0 {
		t.Fatalf("has seat %d, and the host heard %+v", r.seat(guest), r.notices["host"])
	}
	if r.ask(r.Players[0], &room.SetBench{Member: id}); r.seat(guest) == game.NoSeat {
		t.Error("got no seat back")
	}
}

func TestGuestsOfAServerVoteToSkipAndToKick(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	a, b, c := r.join(good, driving), r.join(good, driving), r.join(good, peer.Config{})
	r.ask(r.Players[0], &room.SetUnattended{On: true})
	if r.ask(a, &room.Petition{}); r.world().Match.Phase != game.Playing {
		t.Fatal("one of three skipped the match")
	}
	if r.ask(b, &room.Petition{}); r.world().Match.Phase != game.Countdown {
		t.Fatalf("after the vote the phase is %d", r.world().Match.Phase)
	}
	if r.ask(c, &room.Petition{}); r.world().Match.Phase != game.Countdown {
		t.Fatal("votes against the last match counted against this one")
	}
	r.ask(a, &room.Petition{Kick: c.ID.Key})
	if r.ask(b, &room.Petition{Kick: c.ID.Key}); !errors.Is(c.Err(), wire.Kicked) {
		t.Fatalf("the vote ended in %v", c.Err())
	}
	c.Start("again", driving)
	if r.sim.Run(time.Second); !errors.Is(c.Err(), wire.Kicked) {
		t.Errorf("coming straight back gave %v", c.Err())
	}
	// Any successor has it from the log or from a checkpoint.
	confirmed, _ := a.Confirmed()
	sent, err := wire.DecodeCheckpoint((&wire.Checkpoint{State: *confirmed}).Encode())
	if err != nil || !sent.State.VotedOut(c.ID.Key) || sent.State.VotedOut(b.ID.Key) {
		t.Fatalf("a successor would not know who was voted out (%v)", err)
	}
	if sent.State.World.Tick += 10 * 60 * game.Second; sent.State.VotedOut(c.ID.Key) {
		t.Error("the vote lasts beyond ten minutes")
	}
}
