//go:build !js

package cluster_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/relay/internal/cluster"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func TestBothDirectoriesKeepOneRoomACodeAndOneHostAnEpoch(t *testing.T) {
	t.Parallel()
	node, err := cluster.Join(oneNATS(t).ClientURL(), "", nil)
	must(t, err)
	defer node.Close()
	for name, d := range map[string]hub.Directory{"memory": hub.NewMemoryDirectory(), "nats": node} {
		t.Run(name, func(t *testing.T) {
			first, rival := hub.Lease{Code: "222222", Room: 1, Epoch: 1}, hub.Lease{Code: "222222", Room: 2, Epoch: 1}
			claim := func(l hub.Lease) error { _, err := d.Claim(t.Context(), l); return err }
			must(t, claim(first))
			if err := claim(rival); !errors.Is(err, hub.ErrConflict) {
				t.Errorf("another room claiming the code got %v", err)
			}
			var racing sync.WaitGroup
			var winners atomic.Int32
			for n := range uint8(8) {
				racing.Go(func() {
					next := first
					next.Epoch, next.Host.Copy = 2, n
					if err := d.Advance(t.Context(), 1, next); err == nil {
						winners.Add(1)
					} else if !errors.Is(err, hub.ErrConflict) {
						t.Error(err)
					}
				})
			}
			racing.Wait()
			if held, err := d.Claim(t.Context(), first); winners.Load() != 1 || err != nil || held.Epoch != 2 {
				t.Errorf("%d hosts won epoch 2, and a stale claim got %+v, %v", winners.Load(), held, err)
			}
			d.Release(first, false)
			eventually(t, "the code is free", func() bool { return claim(rival) == nil })
			eventually(t, "an ended room stays ended", func() bool {
				d.Release(rival, true)
				return errors.Is(claim(rival), hub.ErrConflict)
			})
		})
	}
}

// onBoth runs a test on one relay alone, and on three that should pass for one.
func onBoth(t *testing.T, test func(t *testing.T, a, b, c *relay.Server)) {
	t.Parallel()
	t.Run("alone", func(t *testing.T) {
		t.Parallel()
		s := startRelay(t, relay.Config{})
		test(t, s, s, s)
	})
	t.Run("cluster", func(t *testing.T) {
		t.Parallel()
		cfg := relay.Config{NATS: oneNATS(t).ClientURL()}
		test(t, startRelay(t, cfg), startRelay(t, cfg), startRelay(t, cfg))
	})
}

func TestACodeWorksAnywhere(t *testing.T) {
	onBoth(t, func(t *testing.T, a, b, c *relay.Server) {
		ctx, ada, bob, cy := t.Context(), player(a, "Ada"), player(b, "Bob"), player(c, "Cy")
		ada.Password, bob.Password = "pw", "pw"
		host := enter(t)(signal.Open(ctx, ada, signal.Listing{}))
		guest := enter(t)(signal.Join(ctx, bob, host.code()))
		reaches(t, host, guest)
		reaches(t, guest, host)
		guest.RefreshICE()
		own := fmt.Sprintf("stun:127.0.0.1:%d", b.Ports().UDP)
		if room, fresh := guest.Room(), await[signal.FreshICE](t, guest); room.ICE[0].URLs[0] != own || fresh.Servers[0].URLs[0] != own || room.Invite.Relay != b.URL() {
			t.Errorf("the guest was not given its own relay: %+v, %+v", room, fresh)
		}
		if got := [...]signal.Reason{refusal(signal.Join(ctx, cy, host.code())), refusal(signal.Join(ctx, cy, "222222"))}; got != [...]signal.Reason{signal.WrongPassword, signal.NoSuchRoom} {
			t.Errorf("refusals: %v", got)
		}
		eventually(t, "the invite page may reach the room's relay", func() bool {
			status, policy, _ := fetch(t, c.URL()+"/j/"+string(host.code()))
			return status == http.StatusOK && strings.Contains(policy, "ws"+strings.TrimPrefix(a.URL(), "http"))
		})

		host.Leave()
		if got := await[signal.HostChanged](t, guest); got.Epoch != 2 || got.Host != guest.Self() {
			t.Errorf("got %+v", got)
		}
		cy.Password = "pw"
		late := enter(t)(signal.Join(ctx, cy, host.code()))
		reaches(t, guest, late)
		guest.End()
		if got := await[signal.Closed](t, late).Err.Reason; got != signal.RoomClosed {
			t.Errorf("the end came as %s", got)
		}
		eventually(t, "the code is gone", func() bool { return refusal(signal.Join(ctx, cy, host.code())) == signal.NoSuchRoom })
	})
}

func TestListsAndStatisticsCoverEveryRelay(t *testing.T) {
	onBoth(t, func(t *testing.T, a, b, c *relay.Server) {
		ctx := t.Context()
		host := enter(t)(signal.Open(ctx, player(a, "Ada"), signal.Listing{Public: true}))
		private := enter(t)(signal.Open(ctx, player(b, "Bob"), signal.Listing{}))
		enter(t)(signal.Join(ctx, player(c, "Cy"), host.code()))
		for range 2 {
			host.Report(signal.Report{Tick: 1, Knockout: &signal.Knockout{Victim: signal.Actor{Player: host.Self()}}})
		}
		refusal(signal.Join(ctx, player(b, "Lost"), "222222"))
		for _, s := range []*relay.Server{a, b, c} {
			eventually(t, "the list and the figures agree", func() bool {
				rooms, err := signal.ListRooms(ctx, s.URL(), signal.RoomFilter{})
				sum := summary(t, s)
				_, _, page := fetch(t, s.URL()+"/stats")
				return err == nil && len(rooms) == 1 && rooms[0].Code == host.code() && rooms[0].Players == 2 &&
					sum.Totals == stats.Totals{Rooms: 2, Joins: 3, Falls: 1} && sum.FailedJoins["no_such_room"] == 1 &&
					sum.Hour[len(sum.Hour)-1].Players == 3 && strings.Contains(page, "Cy") &&
					!strings.Contains(page, "Bob") && !strings.Contains(page, string(private.code()))
			})
		}
	})
}

func TestAnAccountHoldsOnEveryRelay(t *testing.T) {
	onBoth(t, func(t *testing.T, a, b, c *relay.Server) {
		ctx := t.Context()
		rivals := []signal.Config{player(a, "Ada"), player(b, "ADA"), player(c, "Аda")}
		var racing sync.WaitGroup
		winners := make(chan signal.Config, len(rivals))
		for _, cfg := range rivals {
			racing.Go(func() {
				if _, err := signal.ReserveName(ctx, cfg, cfg.Name); err == nil {
					winners <- cfg
				} else if signal.ReasonOf(err) != signal.NameReserved {
					t.Error(err)
				}
			})
		}
		if racing.Wait(); len(winners) != 1 {
			t.Fatalf("%d players reserved one name", len(winners))
		}
		owner := <-winners
		everywhere := func(want signal.Reason, profile int) {
			t.Helper()
			for _, s := range []*relay.Server{a, b, c} {
				eventually(t, "the account's state is known", func() bool {
					status, _, _ := fetch(t, s.URL()+"/players/"+owner.Identity.Player().Key.String())
					return status == profile && refusal(signal.Open(ctx, player(s, "ada"), signal.Listing{})) == want
				})
			}
		}
		enter(t)(signal.Open(ctx, owner, signal.Listing{})).Leave()
		everywhere(signal.NameReserved, http.StatusOK)

		owner.Relay = a.URL()
		code, err := signal.OfferLink(ctx, owner)
		must(t, err)
		id, _, err := signal.RedeemLink(ctx, player(b, ""), code)
		if must(t, err); id.Player() != owner.Identity.Player() {
			t.Error("the link gave another account")
		}
		if _, _, err := signal.RedeemLink(ctx, player(c, ""), code); signal.ReasonOf(err) != signal.BadLinkCode {
			t.Errorf("a used link gave %v", err)
		}
		must(t, signal.DeleteAccount(ctx, owner))
		everywhere("", http.StatusNotFound)
		_, err = signal.ReserveName(ctx, player(c, ""), "Ada")
		must(t, err)
	})
}
