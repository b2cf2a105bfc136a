package hub

import (
	"context"
	"maps"
	"sync"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

type testHolds struct {
	mu    sync.Mutex
	keys  map[signal.Code]signal.Key
	asked int
}

func holding() Config { return Config{Holds: &testHolds{keys: map[signal.Code]signal.Key{}}} }

func (h *testHolds) Keeper(code signal.Code) (signal.Key, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	key, held := h.keys[code]
	return key, held
}

func (h *testHolds) Hold(_ context.Context, key signal.Key, code signal.Code) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if keeper, held := h.keys[code]; held && keeper != key {
		return signal.CodeTaken.Err()
	}
	h.keys[code] = key
	h.asked++
	return nil
}

func (h *testHolds) Release(_ context.Context, key signal.Key, code signal.Code) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.keys, func(c signal.Code, k signal.Key) bool { return k == key && (c == code || code == "") })
	return nil
}

func (h *testHolds) ReleaseAll(ctx context.Context, key signal.Key) error {
	return h.Release(ctx, key, "")
}

func (p *player) openLasting(code signal.Code) error {
	return p.begin(signal.OpenLasting(context.Background(), p.cfg, code, signal.Listing{}))
}

func (r *rig) lastingRoom(guests int) (keeper *player, others []*player) {
	keeper = r.player("Keeper")
	r.must(keeper.openLasting(""))
	for range guests {
		others = append(others, r.player("Guest"))
		r.must(others[len(others)-1].join(keeper.code()))
	}
	time.Sleep(time.Second)
	return keeper, others
}

func TestAShutRoomSaysSoAndOpensOnlyForItsKeeper(t *testing.T) {
	inRig(t, holding(), func(r *rig) {
		keeper, _ := r.lastingRoom(0)
		code, friend := keeper.code(), r.player("Friend")
		r.refused(friend.openLasting(code), signal.CodeTaken)
		keeper.leave()
		for range 2 * guessBurst {
			r.refused(friend.join(code), signal.RoomShut)
		}
		if failed := r.recorded(JoinFailed); len(failed) != 1 {
			t.Errorf("waiting counted as failing: %v", failed)
		}
		r.restart(time.Hour)
		r.refused(friend.openLasting(code), signal.CodeTaken)
		again := keeper.restarted()
		r.must(again.openLasting(code))
		r.must(friend.join(code))
		if got := friend.Room(); got.Host != keeper.Self() || got.Keeper != keeper.Self().Key {
			t.Errorf("the room is %+v", got)
		}
	})
}

func TestAFreeCodeCanBeAskedForButNoOtherRooms(t *testing.T) {
	inRig(t, holding(), func(r *rig) {
		host, _ := r.room(0)
		keeper := r.player("Keeper")
		r.refused(keeper.openLasting(host.code()), signal.CodeTaken)
		host.line.Cut()
		time.Sleep(awayLimit + time.Minute)
		r.refused(keeper.openLasting(host.code()), signal.CodeTaken)
		if r.must(keeper.openLasting("K7Q25V")); keeper.code() != "K7Q25V" {
			t.Errorf("the code is %s", keeper.code())
		}
		keeper.leave()
		r.must(signal.ReleaseCode(context.Background(), keeper.cfg, "K7Q25V"))
		r.refused(r.player("Friend").join("K7Q25V"), signal.NoSuchRoom)
	})
}

func TestARestartedKeeperRejoinsAndTakesOver(t *testing.T) {
	for name, stop := range map[string]func(*rig, *player){
		"at once":        func(_ *rig, p *player) { p.kill() },
		"after goodbye":  func(_ *rig, p *player) { p.leave(); time.Sleep(awayLimit + time.Minute) },
		"with the relay": func(r *rig, p *player) { p.kill(); r.restart(5 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, holding(), func(r *rig) {
				keeper, guests := r.lastingRoom(2)
				keeper.SetPassword("unknown to its next run")
				time.Sleep(time.Second)
				stop(r, keeper)
				again := keeper.restarted()
				r.must(again.openLasting(keeper.code()))
				if got := again.Room(); got.Host == again.Self() {
					t.Fatalf("it opened a twin: %+v", got)
				}
				time.Sleep(time.Second)
				epoch := again.Room().Epoch
				guests[0].TakeOver()
				guests[1].TakeOver()
				if time.Sleep(time.Second); again.Room().Epoch != epoch {
					t.Error("a guest took over")
				}
				again.TakeOver()
				r.until(time.Second, "all follow the keeper", func() bool {
					return guests[0].Room().Host == again.Self() && guests[1].Room().Host == again.Self()
				})
			})
		})
	}
}

func TestAKeeperStartsAnewIfThereIsNoGameToRejoin(t *testing.T) {
	for name, spoil := range map[string]func(keeper, guest, again *player){
		"the guest has gone too": func(keeper, guest, _ *player) { guest.kill(); keeper.kill() },
		"it is another version":  func(keeper, _, again *player) { keeper.kill(); again.cfg.Game++ },
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, holding(), func(r *rig) {
				keeper, guests := r.lastingRoom(1)
				again := keeper.restarted()
				spoil(keeper, guests[0], again)
				r.must(again.openLasting(keeper.code()))
				if got := again.Room(); got.Host != again.Self() || got.Epoch != 1 || got.Invite.Code != keeper.code() {
					t.Errorf("the room is %+v", got)
				}
			})
		})
	}
}

func TestAnOpenRoomRenewsItsHold(t *testing.T) {
	cfg := holding()
	inRig(t, cfg, func(r *rig) {
		r.lastingRoom(0)
		holds := cfg.Holds.(*testHolds)
		asked := func() int { holds.mu.Lock(); defer holds.mu.Unlock(); return holds.asked }
		before := asked()
		if time.Sleep(ticketRenew + time.Minute); asked() == before {
			t.Error("the hold was not renewed")
		}
	})
}

func TestWithoutHoldsTheRoomIsAnOrdinaryOne(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		keeper := r.player("Keeper")
		if r.must(keeper.openLasting("K7Q25V")); keeper.Room().Keeper != (signal.Key{}) {
			t.Errorf("the room is %+v", keeper.Room())
		}
	})
}

func TestAnEmptyServerHasNoPlayers(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		r.must(r.player("Server").open(signal.Listing{Public: true, Capacity: 16, Empty: true}))
		if info := r.hub.Load().Rooms()[0]; info.Players != 0 || !info.Empty {
			t.Errorf("the room is %+v", info)
		}
	})
}
