package session

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/signal"
)

func longRound(o *Options) {
	o.Rules = game.DefaultRules(game.Sumo)
	o.Rules.Round = game.MaxRound
}

// The near guest is back, with an old world and old packets, just as the host goes.
func TestAFarGuestsScoresOutliveAnOutageThatEndsAtAChangeOfHost(t *testing.T) {
	playsMinutes(t)
	for _, outage := range []time.Duration{2500 * time.Millisecond, 20 * time.Second} {
		for lead := time.Duration(0); lead <= 600*time.Millisecond; lead += 120 * time.Millisecond {
			t.Run(fmt.Sprint(outage, "/", lead), func(t *testing.T) {
				onTestNetwork(t, func(w *testNetwork) {
					audit := newAudit(w.t)
					defer audit.close()
					w.observe = audit.observe
					// The audit expects p0 to own the room.
					ada := w.boot(home{name: "p0", delay: 25 * time.Millisecond}, func(l Launcher, o Options) *Session {
						longRound(&o)
						return l.Host(o)
					})
					w.until("the room open", ada.in(Playing))
					near := w.tryJoin(home{name: "near", delay: 20 * time.Millisecond}, ada, nil)
					far := w.tryJoin(home{name: "far", delay: 300 * time.Millisecond}, ada, nil)
					ada.Request(&room.SetMatch{Running: true})
					far.SetInput(0, game.Brake)
					time.Sleep(4 * time.Second)
					audit.troubled(near, outage)
					near.setCut(true)
					time.Sleep(outage)
					near.setCut(false)
					time.Sleep(lead)
					seen := far.view().World
					audit.goes(ada)
					ada.Leave()
					w.until("a new host", func() bool { return far.view().Roster.HostName() != ada.name })
					time.Sleep(time.Second)
					if now := far.view().World; now.Tick <= seen.Tick || now.Match.Clock > seen.Match.Clock || now.Vehicles[2].Score > seen.Vehicles[2].Score {
						w.t.Errorf("tick %d with %d points became tick %d with %d", seen.Tick, seen.Vehicles[2].Score, now.Tick, now.Vehicles[2].Score)
					}
				})
			})
		}
	}
}

func TestABannedKeyOnTheRelayNeitherHandsOverNorGetsIn(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		bob, eve := w.join("bob", ada), w.join("eve", ada)
		w.tryJoin(home{name: "far", delay: 300 * time.Millisecond}, ada, nil) // so that the successor waits
		forged := room.State{World: eve.view().World, Roster: eve.view().Roster}
		ada.Request(&room.Expel{Member: ada.member(eve), Ban: true})
		w.wantReason(eve, signal.Kicked)
		time.Sleep(time.Second)

		config := signal.Config{Relay: "relay.test", Identity: identityOf("eve"), Game: wire.Version, Dial: eve.line.Dial}
		client, err := signal.Join(w.t.Context(), config, ada.State().Invite.Code)
		if err != nil {
			w.t.Fatal(err)
		}
		defer client.Close()
		ctx, stop := context.WithCancel(w.t.Context())
		var forger sync.WaitGroup
		defer forger.Wait()
		defer stop()
		forger.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				event, _ := client.Next()
				switch e := event.(type) {
				case signal.Poll:
					client.Answer(e, signal.Standing{HasWorld: true})
				case signal.HostChanged:
					forged.World.Tick, forged.World.Vehicles[2].Score = game.Tick(e.Tick)+30, 99
					h := handover{epoch: e.Epoch, state: &forged, resume: forged.World.Tick}
					client.Signal(e.Host, append([]byte{handoverSignal}, h.encode()...))
					time.Sleep(time.Second)
					client.Send(e.Host, wire.Encode(wire.Packet{Epoch: wire.Epoch(e.Epoch), Body: &wire.Hello{Version: wire.Version, Sit: room.Solo(0)}}))
				}
			}
		})
		ada.kill()
		time.Sleep(5 * time.Second)
		if v := bob.view(); !bob.State().Hosting || bob.member(eve) != room.NoMember || v.World.Vehicles[2].Score != 0 {
			w.t.Errorf("%s hosts, and eve is member %d with %d", v.Roster.HostName(), bob.member(eve), v.World.Vehicles[2].Score)
		}
	})
}

func TestEveryoneSeesThePasswordAndListingAsTheyAre(t *testing.T) {
	for _, on := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			w := newTestNetwork(t, 1)
			before, after := "sesame", ""
			if on {
				before, after = after, before
			}
			ada := w.host(func(o *Options) { o.Password, o.Public = before, !on })
			var guests []*machine
			for _, name := range []string{"bob", "eve"} {
				guests = append(guests, w.tryJoin(home{name: name, delay: 25 * time.Millisecond}, ada, func(o *Options) { o.Password = before }))
			}
			check := func(when string, machines ...*machine) {
				time.Sleep(3 * time.Second)
				for _, m := range machines {
					if s := m.State(); s.Password != on || s.Listing.Public != on {
						t.Errorf("%s, %s shows a password: %v, and a listing: %v", when, m.name, s.Password, s.Listing.Public)
					}
				}
			}
			guests[1].setCut(true)
			ada.SetPassword(after)
			ada.SetPublic(on)
			check("at first", ada, guests[0])
			guests[1].line.Rebind()
			guests[1].setCut(false)
			check("after an outage", guests[1])
			ada.Leave()
			check("under a new host", guests...)
		})
	}
}

func TestASuccessorWaitsForAsManyPlayersAsTheFirstHost(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) { o.Unattended, o.MinPlayers, o.Sit = true, 3, room.Sit{} })
		bob := w.tryJoin(home{name: "bob"}, ada, func(o *Options) { o.Unattended = true })
		ada.Leave()
		w.until("bob hosting", func() bool { return bob.State().Hosting })
		eve := w.join("eve", bob)
		time.Sleep(3 * time.Second)
		if phase := eve.view().World.Match.Phase; phase != game.Lobby {
			w.t.Errorf("phase %d with two players of three", phase)
		}
		w.join("joe", bob)
		w.until("the match", func() bool { return eve.view().World.Match.Phase == game.Countdown })
	})
}
