package session

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func (w *testNetwork) startJoin(h home, invite signal.Invite) *machine {
	return w.boot(h, func(l Launcher, o Options) *Session { return l.Join(invite.String(), o) })
}

// The friend comes before the relay has noticed, after that, and after the room has timed out.
func TestAFriendWaitsTwoMinutesForALoneHostAndSeesWhy(t *testing.T) {
	playsMinutes(t)
	for _, late := range []time.Duration{0, 10 * time.Second, 5 * time.Minute} {
		t.Run(fmt.Sprint(late), func(t *testing.T) {
			onTestNetwork(t, func(w *testNetwork) {
				ada := w.host(nil)
				ada.setCut(true)
				time.Sleep(late)
				bob := w.startJoin(home{name: "bob", delay: 25 * time.Millisecond}, ada.State().Invite)
				for range 25 {
					time.Sleep(5 * time.Second)
					if s := bob.State(); s.Phase != Connecting || s.Message != waitingForAbsentHost {
						w.t.Fatalf("bob has %+v", s)
					}
				}
				ada.setCut(false)
				if took := w.until("bob playing", bob.in(Playing)); took > 6*time.Second || !ada.State().Hosting {
					w.t.Errorf("bob got in after %v", took)
				}
			})
		})
	}
}

func TestAFriendIsToldOfAHostWhoNeverComesBack(t *testing.T) {
	playsMinutes(t)
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		ada.kill()
		w.wantReason(w.startJoin(home{name: "bob"}, ada.State().Invite), signal.RoomClosed)
	})
}

func TestAFirstJoinOutlastsLostAttemptsButNotADeadRelay(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		invite := w.host(nil).State().Invite
		bob, eve := w.startJoin(home{name: "bob", delay: time.Millisecond}, invite), w.startJoin(home{name: "eve", delay: time.Millisecond}, invite)
		bob.setCut(true)
		eve.setCut(true)
		time.Sleep(10 * time.Second)
		if s := bob.State(); s.Phase != Connecting || s.Message != waitingForSlowRelay {
			w.t.Errorf("bob has %+v", s)
		}
		bob.setCut(false)
		w.until("bob playing", bob.in(Playing))
		w.wantReason(eve, signal.RelayUnreachable)
	})
}

// tab is a browser tab's storage, which outlasts a reload.
type tab struct{ saved atomic.Pointer[[]byte] }

func (b *tab) open(w *testNetwork, name string, start func(Launcher, Options) *Session) *machine {
	var m atomic.Pointer[machine]
	m.Store(w.boot(home{name: name, delay: 25 * time.Millisecond}, func(l Launcher, o Options) *Session {
		l.SaveRoom = func(data []byte) {
			if !m.Load().dead.Load() {
				b.saved.Store(&data)
			}
		}
		if saved := b.saved.Load(); saved != nil {
			l.LoadRoom = func() []byte { return *saved }
		}
		longRound(&o)
		return start(l, o)
	}))
	w.until(name+" playing", m.Load().in(Playing))
	return m.Load()
}

func joining(invite signal.Invite) func(Launcher, Options) *Session {
	return func(l Launcher, o Options) *Session { return l.Join(invite.String(), o) }
}

// customize bans a player, locks the room and has the host score.
func (w *testNetwork) customize(host *machine) {
	eve := w.join("eve", host)
	host.Request(&room.Expel{Member: host.member(eve), Ban: true})
	host.Request(&room.SetSettings{Settings: room.Settings{Size: 5, Skill: room.Hard, Locked: true}})
	host.SetPassword("sesame")
	host.Request(&room.SetMatch{Running: true})
	host.SetInput(0, game.Brake)
	w.until("a score", func() bool { return host.view().World.Vehicles[host.view().Seats[0]].Score < 0 })
}

func (w *testNetwork) wantSameRoom(before, after *machine) {
	w.t.Helper()
	time.Sleep(time.Second)
	was, is, s := before.view(), after.view(), after.State()
	if !s.Hosting || !s.Password || s.Invite != before.State().Invite || is.Roster.Settings != was.Roster.Settings || !slices.Equal(is.Roster.Bans, was.Roster.Bans) {
		w.t.Errorf("the room came back as %+v with %+v", s, is.Roster.Settings)
	}
	if seat := was.Seats[0]; is.Seats[0] != seat || is.World.Vehicles[seat].Score != was.World.Vehicles[seat].Score || is.World.Tick <= was.World.Tick {
		w.t.Errorf("seat %d came back as seat %d with %d", seat, is.Seats[0], is.World.Vehicles[seat].Score)
	}
}

func TestALoneHostWhoReloadsGetsTheRoomBackAsItWas(t *testing.T) {
	for _, away := range []time.Duration{time.Second, time.Hour} {
		t.Run(fmt.Sprint(away), func(t *testing.T) {
			onTestNetwork(t, func(w *testNetwork) {
				var storage tab
				ada := storage.open(w, "ada", Launcher.Host)
				w.customize(ada)
				ada.kill()
				time.Sleep(away)
				again := storage.open(w, "ada", joining(ada.State().Invite))
				w.wantSameRoom(ada, again)
				again.Leave()
				if <-again.Done(); *storage.saved.Load() != nil {
					w.t.Error("a room that was left stays saved")
				}
			})
		})
	}
}

func TestAReloadAsARoundBeginsComesBackInTheRound(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		var storage tab
		ada := storage.open(w, "ada", Launcher.Host)
		ada.Request(&room.SetMatch{Running: true})
		// A notice moves the regular saves off the countdown's whole seconds.
		time.Sleep(2500 * time.Millisecond)
		w.join("bob", ada).Leave()
		w.until("the round", func() bool { return ada.view().World.Match.Phase == game.Playing })
		time.Sleep(100 * time.Millisecond)
		ada.kill()
		again := storage.open(w, "ada", joining(ada.State().Invite))
		if phase := again.view().World.Match.Phase; phase != game.Playing {
			w.t.Errorf("the room came back in %v", phase)
		}
	})
}

// The host goes a while before the reload, or at the same moment.
func TestALastGuestWhoReloadsGetsTheRoomBack(t *testing.T) {
	for _, before := range []time.Duration{0, 5 * time.Second} {
		t.Run(fmt.Sprint(before), func(t *testing.T) {
			onTestNetwork(t, func(w *testNetwork) {
				var storage tab
				ada := w.host(nil)
				bob := storage.open(w, "bob", joining(ada.State().Invite))
				ada.kill()
				time.Sleep(before)
				bob.kill()
				bob = storage.open(w, "bob", joining(ada.State().Invite))
				if w.join("joe", ada); !bob.State().Hosting || bob.view().Seats[0] != 1 {
					w.t.Errorf("bob is in seat %d with %+v", bob.view().Seats[0], bob.State())
				}
			})
		})
	}
}

func TestALoneHostWhoRestartsWithNothingSavedGetsALobbyUnderTheSameCode(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		ada.kill()
		bob := w.startJoin(home{name: "bob"}, ada.State().Invite)
		if again := w.join("ada", ada); !again.State().Hosting {
			w.t.Errorf("ada has %+v", again.State())
		}
		w.until("bob playing", bob.in(Playing))
	})
}

func TestALinkedDeviceTakesOverALoneHostsRoomAsItWas(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		computer := w.host(longRound)
		w.customize(computer)
		phone := w.join("ada", computer)
		w.wantReason(computer, signal.Replaced)
		w.wantSameRoom(computer, phone)
	})
}

func TestALinkedDeviceIsASecondPlayerOnTheHostsBuiltInRelay(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		w.useHub(hub.Config{Embedded: true})
		computer := w.host(nil)
		w.join("ada", computer)
		w.until("two seats", func() bool { return computer.view().World.Seated() == 2 })
		if s := computer.State(); !s.Hosting || s.Phase != Playing {
			w.t.Errorf("the computer has %+v", s)
		}
	})
}

func checkSavedRoom(t rapid.TB, data []byte) {
	if ticket, state := parseSavedRoom(data, "222222"); state == nil && ticket != nil || len(ticket) > signal.MaxSignal {
		t.Fatalf("%q gave the ticket %q", data, ticket)
	}
}

func savedSample(code signal.Code, version int) []byte {
	data, _ := json.Marshal(savedRoom{Game: version, Code: code, Ticket: []byte("ticket"), State: encodeState(roomOf(5, 1))})
	return data
}

func TestASavedRoomIsUsedOnlyIfWholeAndForThisCodeAndVersion(t *testing.T) {
	good := savedSample("222222", wire.Version)
	for i, data := range [][]byte{good, nil, good[:len(good)-1], savedSample("333333", wire.Version), savedSample("222222", wire.Version+1)} {
		if _, state := parseSavedRoom(data, "222222"); (state != nil) != (i == 0) {
			t.Errorf("sample %d gave a state: %v", i, state != nil)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		damaged := slices.Clone(good)
		damaged[rapid.IntRange(0, len(good)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		checkSavedRoom(t, damaged)
	})
}

func FuzzSavedRoom(f *testing.F) {
	f.Add(savedSample("222222", wire.Version))
	f.Fuzz(func(t *testing.T, data []byte) { checkSavedRoom(t, data) })
}
