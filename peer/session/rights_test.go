package session

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func keyOf(name string) room.Key { return room.Key(identityOf(name).Player().Key) }

func (m *machine) rank() room.Rank {
	v := m.view()
	return v.Roster.Rank(v.Me)
}

// ask makes a request, and returns the refusals that it brought.
func (m *machine) ask(change room.Change) string {
	m.Request(change)
	time.Sleep(time.Second)
	return strings.Join(m.News().Refusals, " ")
}

func TestAHiccupMovesTheHostingButNotTheRights(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		bob, eve := w.join("bob", ada), w.join("eve", ada)
		ada.ask(&room.SetMatch{Running: true})
		ada.setCut(true)
		w.until("a stand-in", func() bool { return bob.rank() == room.StandIn })
		if why := bob.ask(&room.Expel{Member: 0}); why == "" || eve.rank() != room.Guest {
			w.t.Errorf("the stand-in may remove the owner, or eve has rank %d", eve.rank())
		}
		bob.ask(&room.SetSettings{Settings: room.Settings{Size: 2, Skill: room.Easy, Locked: true}})
		ada.setCut(false)
		w.until("the owner back", func() bool { return bob.rank() == room.Guest && ada.in(Playing)() })
		host, other := bob, eve
		if eve.State().Hosting {
			host, other = eve, bob
		}
		if !host.State().Hosting || !strings.Contains(host.ask(&room.SetMatch{}), "Only an admin") || ada.view().World.Match.Phase == game.Lobby {
			w.t.Fatal("the new host has the owner's rights, or there is none")
		}

		// The owner can even remove the one who hosts, and the room goes on.
		ada.ask(&room.Expel{Member: host.view().Me, Ban: true})
		<-host.Done()
		w.until("another host", func() bool { return ada.State().Hosting || other.State().Hosting })
		time.Sleep(2 * time.Second)
		if roster := other.view().Roster; host.State().Err.Reason != signal.Kicked || ada.rank() != room.Owner ||
			!slices.Equal(roster.Bans, []room.Key{keyOf(host.name)}) || roster.FindKey(keyOf(host.name)) != room.NoMember {
			w.t.Errorf("the host ended with %v, and the bans are %x", host.State().Err, roster.Bans)
		}

		// A lock and a lack of seats keep no owner out.
		ada.Leave()
		<-ada.Done()
		other.ask(&room.SetSettings{Settings: room.Settings{Size: 1, Skill: room.Easy, Locked: true}})
		if back := w.join("ada", other); w.until("her view", func() bool { return back.rank() == room.Owner }) > time.Second {
			w.t.Error("the owner was slow to get her rights back")
		}
	})
}

func TestAnAdminOfAServerSetsThePasswordAndListingAndOutlastsIt(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		server := w.host(func(o *Options) {
			o.Unattended, o.Sit, o.Admins[3], o.Policy.Welcome = true, room.Sit{}, keyOf("bob"), "Be\nkind"
		})
		eve, bob := w.join("eve", server), w.join("bob", server)
		eve.SetPassword("mine")
		if why := eve.ask(&room.SetListing{Public: true}); why == "" || server.State().Password || server.State().Listing.Public {
			w.t.Fatal("a guest changed the room")
		}
		bob.SetPassword("sesame")
		bob.Request(&room.SetListing{Public: true, Title: "Friday"})
		bob.Request(&room.Announce{To: keyOf("bob"), Text: "for bob"})
		bob.Request(&room.Announce{Text: "for all"})
		cy := home{name: "cy"}
		time.Sleep(2 * time.Second)
		if s := eve.State(); !s.Password || !s.Listing.Public || s.Listing.Name != "Friday" || w.tryJoin(cy, server, nil).State().Err.Reason != signal.WrongPassword {
			w.t.Fatalf("the room is %+v", s)
		}
		late := w.tryJoin(cy, server, func(o *Options) { o.Password = "sesame" })
		for m, want := range map[*machine][]string{eve: {"for all"}, bob: {"Be kind", "for bob", "for all"}, late: {"Be kind"}} {
			var got []string
			for _, n := range m.News().Notices {
				if n.Kind == room.Announced {
					got = append(got, n.Text)
				}
			}
			if !slices.Equal(got, want) {
				w.t.Errorf("%s was told %q", m.name, got)
			}
		}

		server.kill()
		w.until("a new host", func() bool { return eve.view().Roster.Host != 0 })
		bob.ask(&room.SetPassword{})
		if v := eve.view(); eve.State().Password || v.Roster.KeyName(v.Roster.Owner) != "ada" || eve.rank() != room.Guest || bob.rank() != room.Admin {
			w.t.Errorf("after the server died: %+v", v.Roster.Rights)
		}
	})
}

// reservedNames is a hub.Accounts.
type reservedNames map[string]room.Key

func (r reservedNames) MayUse(key signal.Key, name string) bool {
	holder, taken := r[name]
	return !taken || holder == room.Key(key)
}

func (reservedNames) Handle(context.Context, signal.Key, signal.AccountRequest) (signal.Account, error) {
	return signal.Account{}, signal.BadRequest.Err()
}

func TestARoomCanAdmitReservedNamesOnly(t *testing.T) {
	for relay, accounts := range map[string]hub.Accounts{"vouching": reservedNames{"bob": keyOf("bob")}, "silent": nil} {
		t.Run(relay, func(t *testing.T) {
			onTestNetwork(t, func(w *testNetwork) {
				w.useHub(hub.Config{Accounts: accounts})
				ada := w.host(func(o *Options) { o.Policy.ReservedOnly, o.Admins[0] = true, keyOf("cy") })
				if warned := slices.Contains(ada.News().Refusals, warnRelayCannotVouch); warned != (accounts == nil) {
					w.t.Errorf("warned: %v", warned)
				}
				for name, admitted := range map[string]bool{"bob": accounts != nil, "cy": true, "eve": false} {
					if s := w.tryJoin(home{name: name}, ada, nil).State(); (s.Err == nil) != admitted || !admitted && s.Err.Reason != nameNotReserved {
						w.t.Errorf("%s got %v", name, s.Err)
					}
				}
			})
		})
	}
}

func TestAHandoverGrantsNoRights(t *testing.T) {
	const owner, senior, forger = 1, 2, 3
	own := roomOf(100, owner, senior, forger)
	own.Members[1].Admitted, own.Members[2].Admitted = 10, 20
	for _, c := range []room.Change{
		&room.SetOwner{Key: room.Key{owner}}, &room.SetAdmin{Key: room.Key{5}, On: true}, &room.Ban{Key: room.Key{7}},
		&room.SetPresence{Member: 0, Presence: room.Away}, &room.SetPolicy{Policy: room.Policy{ReservedOnly: true}},
	} {
		own.Apply(c)
	}
	own.Saved = true
	forged := roomOf(105, owner, senior, forger, 6)
	forged.Members[1].Admitted = 50
	for _, c := range []room.Change{
		&room.Ban{Key: room.Key{owner}}, &room.Ban{Key: room.Key{5}}, &room.Ban{Key: room.Key{7}, ByStandIn: true},
		&room.SetOwner{Key: room.Key{forger}}, &room.SetAdmin{Key: room.Key{9}, On: true}, &room.SetMute{Key: room.Key{senior}, On: true},
		&room.SetBench{Member: 1, On: true}, &room.Petition{Member: 1, Kick: room.Key{4}}, &room.SetPresence{Member: 1, Presence: room.Left},
	} {
		forged.Apply(c)
	}
	got := mergeHandover(own, *forged, []signal.Member{{Player: signal.Player{Key: signal.Key{senior}}}, {Player: signal.Player{Key: signal.Key{forger}}}})
	if got.Owner != own.Owner || !slices.Equal(got.Admins, own.Admins) || got.Muted != nil || !got.Saved || got.Policy != own.Policy {
		t.Errorf("the rights became %+v", got.Rights)
	}
	if got.Members[3].Presence != room.Absent {
		t.Error("a stranger got past the rule of reserved names")
	}
	if got.StandIn() != 1 || got.Members[1].Ballot != (room.Ballot{}) {
		t.Errorf("member %d stands in, and the senior is %+v", got.StandIn(), got.Members[1])
	}
	if got.Saved = false; !slices.Equal(got.Bans, own.Bans) || got.Check(1, &room.Pardon{Key: room.Key{7}}) == nil {
		t.Errorf("the bans became %x, or a stand-in can lift the owner's", got.Bans)
	}
}

func TestAnAdminsHandoverCountsAsTheirRequest(t *testing.T) {
	const owner, admin, guest, pest = 1, 2, 3, 4
	own := roomOf(100, owner, admin, guest, pest)
	for _, c := range []room.Change{&room.SetOwner{Key: room.Key{owner}}, &room.SetAdmin{Key: room.Key{admin}, On: true}, &room.Ban{Key: room.Key{7}}} {
		own.Apply(c)
	}
	newer := *own
	for _, c := range []room.Change{
		&room.Pardon{Key: room.Key{7}}, &room.Expel{Member: 3, Ban: true}, &room.SetMute{Key: room.Key{8}, On: true}, &room.SetBench{Member: 2, On: true},
		&room.SetPolicy{Policy: room.Policy{Welcome: "Hi"}}, &room.SetAdmin{Key: room.Key{9}, On: true}, &room.SetOwner{Key: room.Key{guest}},
	} {
		newer.Apply(c)
	}
	for _, c := range []struct {
		from          byte
		tick          game.Tick
		setup, rights bool
	}{{owner, 105, true, true}, {admin, 105, true, false}, {guest, 105, false, false}, {owner, 100, false, false}} {
		got := *own
		newer.World.Tick = c.tick
		takeAdminsWord(&got, own, addAdminState(nil, own, room.Player{Key: room.Key{c.from}}, &newer))
		setup, rights := own, own
		if c.setup {
			setup = &newer
		}
		if c.rights {
			rights = &newer
		}
		if got.Members != setup.Members || got.Policy != setup.Policy || !slices.Equal(got.Bans, setup.Bans) || !slices.Equal(got.Muted, setup.Muted) {
			t.Errorf("%+v: the bans are %x, the mutes %x and the policy %+v", c, got.Bans, got.Muted, got.Policy)
		}
		if got.Owner != rights.Owner || !slices.Equal(got.Admins, rights.Admins) {
			t.Errorf("%+v: %x owns the room, with the admins %x", c, got.Owner, got.Admins)
		}
	}
}

func TestAnAdminNamedAsTheHostsLineFailsStaysOne(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		eve, bob := w.join("eve", ada), w.tryJoin(home{name: "bob", delay: 40 * time.Millisecond}, ada, nil)
		ada.ask(&room.SetOwner{Key: keyOf("bob")})
		ada.ask(&room.SetMatch{Running: true})
		time.Sleep(4 * time.Second)
		// Only the owner hears of his change, and he is the worse choice for a host.
		eve.cut.Store(true)
		bob.Request(&room.SetAdmin{Key: keyOf("cy"), On: true})
		w.until("the change", func() bool { return len(bob.view().Roster.Admins) == 2 })
		ada.kill()
		time.Sleep(100 * time.Millisecond)
		eve.cut.Store(false)
		w.until("another host", func() bool { return bob.State().Hosting || eve.State().Hosting })
		time.Sleep(2 * time.Second)
		if roster := eve.view().Roster; !eve.State().Hosting || roster.KeyRank(keyOf("cy")) != room.Admin {
			w.t.Errorf("%s hosts, with the admins %x", roster.HostName(), roster.Admins)
		}
	})
}

func TestWhatACrashedProgramSaidOfItselfIsForgotten(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) { o.Admins[0] = keyOf("bob") })
		bot := w.tryJoin(home{name: "bob"}, ada, func(o *Options) { o.Unattended = true })
		bot.Request(&room.Command{Change: &room.SetHooks{Hooks: room.Hooks{Chat: true, Starts: true}}})
		time.Sleep(3 * time.Second)
		member := func() room.Member { return ada.view().Roster.Members[ada.member(bot)] }
		if m := member(); !m.Hooks.Starts || !m.Unattended {
			w.t.Fatalf("the script is %+v", m)
		}
		bot.kill()
		w.join("bob", ada)
		if time.Sleep(3 * time.Second); member().Hooks != (room.Hooks{}) || member().Unattended {
			w.t.Errorf("the person is %+v", member())
		}
	})
}
