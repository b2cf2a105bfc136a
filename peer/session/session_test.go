package session

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

func onTestNetwork(t *testing.T, test func(*testNetwork)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(newTestNetwork(t, 1)) })
}

func playsMinutes(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func (w *testNetwork) wantReason(m *machine, want signal.Reason) {
	w.t.Helper()
	w.until(m.name+" ended", m.in(Ended))
	if s := m.State(); s.Err == nil || s.Err.Reason != want || s.Message == "" {
		w.t.Fatalf("%s ended with %+v, want %s", m.name, s.Err, want)
	}
}

func (w *testNetwork) offline(h home) *machine {
	m := w.boot(h, Launcher.Offline)
	w.until("a car", func() bool { return m.view().World.Count(game.Driving) == 1 })
	return m
}

func (m *machine) member(of *machine) room.MemberID {
	return m.view().Roster.Find(roomPlayer(of.player))
}

func TestOfflinePlayDrivesPausesAndKeepsItsLastView(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		m := w.offline(home{name: "ada"})
		start := m.view().World.Vehicles[0].Pos
		m.SetInput(0, game.Throttle)
		w.until("the car moving", func() bool { return m.view().World.Vehicles[0].Pos != start })

		m.Pause(true)
		synctest.Wait()
		paused := m.view().World.Tick
		time.Sleep(time.Minute)
		m.Pause(false)
		time.Sleep(time.Second)
		if ran := m.view().World.Tick - paused; ran < 59 || ran > 61 {
			w.t.Errorf("%d ticks passed in a minute's pause and a second's play", ran)
		}

		m.Leave()
		<-m.Done()
		if s := m.State(); s.Phase != Ended || s.Err != nil || m.view().World.Seated() != 1 {
			w.t.Errorf("after leaving: %+v", s)
		}
	})
}

func TestLagIsAddedToTheRoundTrip(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		m := w.offline(home{name: "ada", lag: 150 * time.Millisecond})
		time.Sleep(3 * time.Second)
		if rtt := m.view().Stats.RTT; rtt < 145*time.Millisecond || rtt > 155*time.Millisecond {
			w.t.Errorf("the round trip is %v", rtt)
		}
	})
}

func TestLossDropsItsShare(t *testing.T) {
	lag, arrived := lagSimulator{loss: 0.2, now: new(time.Duration)}, 0
	send := lag.wrap(func([]byte) { arrived++ })
	for range 10_000 {
		send(nil)
		lag.deliverDue()
	}
	if arrived < 7600 || arrived > 8400 {
		t.Errorf("%d of 10,000 arrived", arrived)
	}
}

func TestChatArrivesAndTooMuchIsRefused(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		bob := w.join("bob", ada)
		for range 50 {
			bob.Request(&room.Say{Text: "hello"})
		}
		w.until("the chat", func() bool {
			return slices.ContainsFunc(ada.News().Notices, func(n room.Notice) bool { return n.Name == "bob" && n.Text == "hello" })
		})
		if len(bob.News().Refusals) == 0 {
			w.t.Error("fifty lines at once were not refused")
		}
	})
}

func TestARoomsSettingsBansAndPasswordOutliveItsHost(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) {
			o.Settings, o.Public = room.Settings{Size: 9, Bots: 2, Skill: room.Hard}, true
			o.Rules = game.DefaultRules(game.Sumo)
			o.Rules.Ruleset = game.Football
		})
		bob, eve := w.join("bob", ada), w.join("eve", ada)
		time.Sleep(time.Second)
		ada.Request(&room.Expel{Member: ada.member(eve), Ban: true})
		ada.SetPassword("sesame")
		w.wantReason(eve, signal.Kicked)
		time.Sleep(time.Second)
		before := ada.view()

		ada.kill()
		w.until("bob hosting", func() bool { return bob.State().Hosting && bob.view().Roster.HostName() == "bob" })
		after := bob.view()
		if after.Roster.Settings != before.Roster.Settings || after.World.Rules != before.World.Rules || !bob.State().Listing.Public {
			w.t.Errorf("the room became %+v, %+v, %+v", after.Roster.Settings, after.World.Rules, bob.State().Listing)
		}
		w.wantReason(w.tryJoin(home{name: "joe"}, bob, nil), signal.WrongPassword)
		signals := bob.signals.Load()
		w.wantReason(w.tryJoin(eve.home, bob, func(o *Options) { o.Password = "sesame" }), signal.Kicked)
		if bob.signals.Load() != signals {
			w.t.Error("the host's link took an offer from someone banned, and would have answered with its address")
		}
	})
}

func TestALockedRoomTurnsStrangersAwayButNotItsOwn(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		bob := w.join("bob", ada)
		settings := room.DefaultSettings()
		settings.Locked = true
		ada.Request(&room.SetSettings{Settings: settings})
		bob.kill()
		w.wantReason(w.tryJoin(home{name: "eve"}, ada, nil), signal.RoomLocked)
		w.join("bob", ada)
	})
}

func TestASeatWaitsTwoMinutesForARestartedProgram(t *testing.T) {
	playsMinutes(t)
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) {
			o.Rules = game.DefaultRules(game.Sumo)
			o.Rules.Round = game.MaxRound
		})
		bob := w.join("bob", ada)
		ada.Request(&room.SetMatch{Running: true})
		bob.SetInput(0, game.Brake)
		w.until("a score", func() bool { return ada.view().World.Vehicles[1].Score < 0 })
		bob.kill()
		time.Sleep(119 * time.Second)
		score := ada.view().World.Vehicles[1].Score

		bob = w.join("bob", ada)
		time.Sleep(time.Second)
		if v := bob.view(); v.Seats[0] != 1 || v.World.Vehicles[1].Score != score || score == 0 {
			w.t.Errorf("back in seat %d with %d, having had %d", v.Seats[0], v.World.Vehicles[1].Score, score)
		}
	})
}

func TestAHostThatIsCutOffHoldsItsClockAndReturnsAsAGuest(t *testing.T) {
	playsMinutes(t)
	onTestNetwork(t, func(w *testNetwork) {
		var adaTick atomic.Uint32
		w.observe = func(m *machine, e Event) {
			if tick, ok := e.(Tick); ok && m.name == "ada" {
				adaTick.Store(uint32(tick.State.World.Tick))
			}
		}
		ada := w.host(nil)
		bob := w.join("bob", ada)
		ada.setCut(true)
		w.until("bob hosting", func() bool { return bob.view().Roster.HostName() == "bob" })
		first := bob.view().World.Tick
		time.Sleep(time.Minute)
		if s := ada.State(); s.Phase != Reconnecting || s.Message == "" || game.Tick(adaTick.Load()) >= first {
			w.t.Errorf("the old host is at tick %d with %+v; the new one began at %d", adaTick.Load(), s, first)
		}
		ada.setCut(false)
		w.until("ada a guest", func() bool { return !ada.State().Hosting && ada.State().Phase == Playing })
		if !bob.State().Hosting {
			w.t.Error("the old host's return deposed the new one")
		}
	})
}

func TestAHostThatRestartsJoinsItsRoomAsAGuest(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		bob := w.join("bob", ada)
		ada.kill()
		if again := w.join("ada", bob); again.State().Hosting || !bob.State().Hosting {
			w.t.Error("the room did not pass to the guest who had its world")
		}
	})
}

func TestAGuestGivesUpAfterTwoMinutes(t *testing.T) {
	playsMinutes(t)
	onTestNetwork(t, func(w *testNetwork) {
		bob := w.join("bob", w.host(nil))
		bob.setCut(true)
		if waited := w.until("the end", bob.in(Ended)); waited < giveUpAfter-time.Second {
			w.t.Errorf("gave up after %v", waited)
		}
		w.wantReason(bob, signal.RelayUnreachable)
	})
}

// The flood goes down a guest's own link, so it passes for that guest.
func TestOneGuestsGarbageAndFloodsChangeNothingForTheOthers(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		var troubles, ticks atomic.Int32
		var last atomic.Pointer[[]byte]
		w.observe = func(m *machine, e Event) {
			switch e.(type) {
			case Stalled, HostChanged:
				if m.name != "eve" {
					troubles.Add(1)
				}
			case Tick:
				if m.name == "bob" {
					ticks.Add(1)
				}
			}
		}
		w.sniff = func(from *machine, _ bool, datagram []byte) {
			if from.name == "bob" {
				last.Store(new(bytes.Clone(datagram)))
			}
		}
		ada := w.host(nil)
		bob, eve := w.join("bob", ada), w.join("eve", ada)
		bob.SetInput(0, game.Drift)
		time.Sleep(time.Second)
		w.mu.Lock()
		fromEve := w.links[[2]signal.Player{ada.player, eve.player}].config.Receive
		w.mu.Unlock()

		random := rand.NewChaCha8([32]byte{})
		ticks.Store(0)
		for range 100 {
			for size := range 400 {
				garbage := make([]byte, size*size/40)
				_, _ = random.Read(garbage) // it never fails
				fromEve(garbage)
				fromEve(*last.Load()) // bob's own moves, for a seat that is not hers
			}
			time.Sleep(30 * time.Millisecond)
		}
		v := bob.view()
		if troubles.Load() != 0 || ticks.Load() < 170 || v.Stats.Mismatches != 0 || v.World.Vehicles[v.Seats[0]].Input != game.Drift {
			w.t.Errorf("in 3 s bob saw %d troubles, %d ticks and %+v", troubles.Load(), ticks.Load(), v.Stats)
		}
	})
}

func TestAnUnattendedRoomWaitsForItsPlayers(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) { o.Unattended, o.MinPlayers, o.Sit = true, 2, room.Sit{} })
		bob := w.join("bob", ada)
		time.Sleep(3 * time.Second)
		if phase := bob.view().World.Match.Phase; phase != game.Lobby {
			w.t.Errorf("phase %d with one player of two", phase)
		}
		w.join("eve", ada)
		w.until("the match", func() bool { return bob.view().World.Match.Phase == game.Countdown })
	})
}

func TestADedicatedHostGetsItsRoomBackWhenTheGuestsHaveGone(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) { o.Unattended, o.Sit = true, room.Sit{} })
		bob := w.join("bob", ada)
		ada.setCut(true)
		w.until("bob hosting", func() bool { return bob.State().Hosting })
		ada.setCut(false)
		w.until("ada a guest", func() bool { return !ada.State().Hosting && ada.State().Phase == Playing })
		bob.Leave()
		w.until("ada hosting", func() bool { return ada.State().Hosting })
		eve := w.join("eve", ada)
		w.until("a match", func() bool { return eve.view().World.Match.Phase == game.Playing })
	})
}

func TestAnUnattendedGuestIsReadyOnceAPersonIs(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		w.tryJoin(home{name: "bob", delay: 25 * time.Millisecond}, ada, func(o *Options) { o.Unattended = true })
		time.Sleep(2 * time.Second)
		if ready, of := ada.view().Roster.Ready(); ready != 0 || of != 2 {
			w.t.Errorf("%d of %d are ready unasked", ready, of)
		}
		ada.Request(&room.SetReady{Ready: true})
		w.until("the match", func() bool { return ada.view().World.Match.Phase == game.Countdown })
	})
}
