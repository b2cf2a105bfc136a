package session

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// heldCodes is a hub.Holds that never releases a code.
type heldCodes struct {
	hub.Holds
	keys sync.Map
}

func (h *heldCodes) Keeper(code signal.Code) (signal.Key, bool) {
	value, _ := h.keys.Load(code)
	key, held := value.(signal.Key)
	return key, held
}

func (h *heldCodes) Hold(_ context.Context, key signal.Key, code signal.Code) error {
	h.keys.Store(code, key)
	return nil
}

// A server is ada's headless program, with the folder that outlasts its runs.
type server struct {
	*testNetwork
	folder myrooms.Folder
}

func withServer(t *testing.T, config hub.Config, test func(server)) {
	folder := myrooms.Folder{Storage: myrooms.Dir(t.TempDir())}
	synctest.Test(t, func(t *testing.T) {
		w := newTestNetwork(t, 1)
		w.useHub(config)
		test(server{w, folder})
	})
}

func (s server) file() *myrooms.File {
	file, err := s.folder.Open("friday")
	if err != nil {
		s.t.Fatal(err)
	}
	return file
}

// start returns once the server hosts. edit stands for its flags.
func (s server) start(edit func(*myrooms.Room)) *machine {
	file := s.file()
	saved := file.Room()
	if saved.Relay = "https://relay.test"; edit != nil {
		edit(&saved)
	}
	file.Set(saved)
	m := s.host(func(o *Options) { o.Lasting, o.Unattended, o.Sit, o.MinPlayers = file, true, room.Sit{}, 2 })
	s.until("the server hosting", func() bool { return m.State().Hosting })
	return m
}

func (s server) saves(what string, holds func(myrooms.Room) bool) {
	s.t.Helper()
	s.until(what+" saved", func() bool { time.Sleep(200 * time.Millisecond); return holds(s.file().Room()) })
}

func stop(m *machine) {
	m.Leave()
	<-m.Done()
}

func person(name string) myrooms.Person {
	return myrooms.Person{Key: identityOf(name).Player().Key, Name: name}
}

func TestALastingRoomOpensAgainAsItWasAndItsGuestWaits(t *testing.T) {
	withServer(t, hub.Config{Holds: &heldCodes{}}, func(s server) {
		ada := s.start(func(r *myrooms.Room) { r.Admins = []myrooms.Person{person("bob")} })
		bob, eve := s.join("bob", ada), person("eve")
		bob.Request(&room.Ban{Key: room.Key(eve.Key), Name: "eve"})
		bob.Request(&room.SetRules{Rules: game.DefaultRules(game.Ships)})
		bob.Request(&room.SetListing{Public: true, Title: "Fridays"})
		bob.SetPassword("sesame")
		s.saves("the password", func(r myrooms.Room) bool { return r.Password == "sesame" })
		stop(bob)
		ada.kill()
		time.Sleep(10 * time.Minute)

		cy := s.boot(home{name: "cy"}, func(l Launcher, o Options) *Session {
			o.Password = "sesame"
			return l.Join(ada.State().Invite.String(), o)
		})
		if time.Sleep(2 * hostPatience); cy.State().Message != waitingForShutRoom {
			t.Fatalf("the guest has %+v", cy.State())
		}
		again := s.start(nil)
		s.until("cy playing", cy.in(Playing))
		v, state := cy.view(), cy.State()
		if state.Invite != ada.State().Invite || !state.Password || !state.Listing.Public || state.Listing.Name != "Fridays" ||
			v.Roster.KeyName(room.Key(bob.player.Key)) != "bob" || !slices.Contains(v.Roster.Bans, room.Key(eve.Key)) || v.World.Rules.Mode != game.Ships {
			t.Errorf("the room came back as %+v, with %+v", again.State(), v.Roster.Rights)
		}
	})
}

func TestARestartedServerTakesBackTheRoomWithWhatHappenedMeanwhile(t *testing.T) {
	for name, end := range map[string]func(*machine){"crash": (*machine).kill, "stop": stop} {
		t.Run(name, func(t *testing.T) {
			withServer(t, hub.Config{Holds: &heldCodes{}}, func(s server) {
				ada := s.start(func(r *myrooms.Room) {
					r.Admins, r.Rules.Round, r.Rules.Rounds, r.Rules.Ruleset = []myrooms.Person{person("bob")}, 2*game.Second, 1, game.LastCar
				})
				bob, cy := s.join("bob", ada), s.join("cy", ada)
				s.saves("the guests", func(r myrooms.Room) bool { return r.HadGuests })
				end(ada)
				s.until("a guest hosting", func() bool { return bob.State().Hosting || cy.State().Hosting })
				time.Sleep(time.Second)
				bob.Request(&room.Ban{Key: room.Key(person("eve").Key), Name: "eve"})
				bob.SetPassword("changed meanwhile")
				bob.Request(&room.SetMatch{Running: true})
				s.until("a match counted", func() bool { return cy.view().Roster.Standings.Matches > 0 })

				began := time.Now()
				s.start(func(r *myrooms.Room) { r.Policy.Welcome = "From a new flag" })
				s.until("the guests following", func() bool { return bob.view().Roster.HostName() == "ada" && cy.view().Roster.HostName() == "ada" })
				if took := time.Since(began); took > 2*time.Second {
					t.Errorf("it took %v", took)
				}
				s.saves("all", func(r myrooms.Room) bool {
					return r.Standings.Matches > 0 && len(r.Standings.Lines) == 2 && slices.Equal(r.Bans, []myrooms.Person{person("eve")}) &&
						r.Password == "changed meanwhile" && r.Policy.Welcome == "From a new flag"
				})
				if v := cy.view(); v.Roster.Policy.Welcome != "From a new flag" || v.Roster.Owner != room.Key(ada.player.Key) || !cy.State().Password {
					t.Errorf("the guest has %+v and %+v", v.Roster.Policy, v.Roster.Rights)
				}
			})
		})
	}
}

func TestAStandInChangesNothingThatIsSaved(t *testing.T) {
	withServer(t, hub.Config{Holds: &heldCodes{}}, func(s server) {
		ada := s.start(nil)
		bob := s.join("bob", ada)
		s.saves("the guest", func(r myrooms.Room) bool { return r.HadGuests })
		before := s.file().Room()
		stop(ada)
		s.until("bob hosting", func() bool { return bob.State().Hosting })
		time.Sleep(time.Second)
		bob.Request(&room.SetRules{Rules: game.DefaultRules(game.Ships)})
		bob.Request(&room.Ban{Key: room.Key{5}})
		bob.SetPassword("mine")
		bob.SetPublic(true)
		time.Sleep(time.Second)
		again := s.start(nil)
		time.Sleep(time.Second)
		if r := s.file().Room(); r.Rules != before.Rules || len(r.Bans) > 0 || r.Password != "" || r.Public || again.State().Password {
			t.Errorf("the room is saved as %+v", r)
		}
	})
}

func TestARelayThatHoldsNoCodesIsExplained(t *testing.T) {
	withServer(t, hub.Config{}, func(s server) {
		ada := s.start(func(r *myrooms.Room) { r.Code = "K7Q25V" })
		if said := ada.News().Refusals; len(said) != 1 || !strings.Contains(said[0], "too old to hold") {
			t.Errorf("it said %q", said)
		}
		if stop(ada); s.file().Room().Code != "K7Q25V" {
			t.Errorf("the saved code became %q", s.file().Room().Code)
		}
	})
}
