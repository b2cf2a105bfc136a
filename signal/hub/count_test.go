package hub

import (
	"maps"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

func (r *rig) counted(joins, leaves int, failed map[signal.Reason]int) {
	r.t.Helper()
	time.Sleep(time.Second)
	got := map[signal.Reason]int{}
	for _, e := range r.recorded(JoinFailed) {
		got[e.Reason]++
	}
	if j, l := len(r.recorded(PlayerJoined)), len(r.recorded(PlayerLeft)); j != joins || l != leaves || !maps.Equal(got, failed) {
		r.t.Errorf("counted %d joins, %d leaves and %v; want %d, %d and %v", j, l, got, joins, leaves, failed)
	}
}

func (r *rig) playing(want int) {
	r.t.Helper()
	if h := r.hub.Load(); h.Counts().Players != want || len(h.Rooms()[0].Members) != want {
		r.t.Errorf("%d are playing and %d are listed; want %d", h.Counts().Players, len(h.Rooms()[0].Members), want)
	}
}

func TestAGuestWhomTheHostRefusesIsNoJoin(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		try := func(p *player) {
			time.Sleep(time.Second)
			r.must(p.join(host.code()))
			p.leave()
		}
		host.SetListing(signal.Listing{Players: 2, Capacity: 2})
		for range 3 {
			try(r.player("Late"))
		}
		r.counted(2, 0, map[signal.Reason]int{signal.RoomFull: 3})

		spectator := r.player("Spectator")
		r.must(spectator.join(host.code()))
		r.playing(2)
		host.Report(signal.Report{Path: &signal.Path{Player: spectator.Self(), Path: "direct"}})
		host.SetListing(signal.Listing{Closed: true})
		try(r.player("Locked out"))
		host.Dismiss(guests[0].Self(), signal.Kicked)
		r.counted(3, 1, map[signal.Reason]int{signal.RoomFull: 3, signal.RoomLocked: 1})

		r.must(r.player("Never reported").join(host.code()))
		time.Sleep(2 * refusedWithin)
		r.counted(4, 1, map[signal.Reason]int{signal.RoomFull: 3, signal.RoomLocked: 1})
		r.playing(3)
	})
}

func TestAPasswordPromptAndAnAccountErrorTurnNobodyAway(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		host.SetPassword("secret")
		time.Sleep(time.Second)
		guest := r.player("Guest")
		r.refused(guest.join(host.code()), signal.WrongPassword)
		_, err := signal.LookUpAccount(r.t.Context(), guest.cfg)
		r.refused(err, signal.RelayUnavailable)
		r.counted(1, 0, nil)
		guest.cfg.Password = "guess"
		r.refused(guest.join(host.code()), signal.WrongPassword)
		r.counted(1, 0, map[signal.Reason]int{signal.WrongPassword: 1})
	})
}

func TestAGuestWhoHasGoneDoesNotMoveToTheWebSocket(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		path := func(p string) { host.Report(signal.Report{Path: &signal.Path{Player: guests[0].Self(), Path: p}}) }
		path("direct")
		guests[0].kill()
		await[signal.Left](host, 1, 10*time.Second)
		path("websocket")
		time.Sleep(awayLimit + time.Second)
		if left := r.recorded(PlayerLeft); len(left) != 1 || left[0].Path != "direct" {
			r.t.Errorf("recorded %+v", left)
		}
	})
}

func TestADeletedAccountStaysOutOfItsRoomAcrossARestart(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		ada, bob := r.player("Ada"), r.player("Bob")
		r.must(ada.open(signal.Listing{Public: true, Name: "Ada's room"}))
		r.must(bob.join(ada.code()))
		shows := func(title string, deleted bool) {
			r.t.Helper()
			time.Sleep(10 * time.Second)
			info := r.hub.Load().Rooms()[0]
			for _, m := range info.Members {
				if info.Name != title || m.Deleted != (deleted && m.Player == ada.Self()) {
					r.t.Errorf("want %q, got %+v", title, info)
				}
			}
		}
		r.hub.Load().ForgetAccount(ada.Self().Key, time.Now().Add(-time.Hour))
		shows("Ada's room", false)
		r.hub.Load().ForgetAccount(ada.Self().Key, time.Now())
		ada.SetListing(signal.Listing{Public: true, Name: "Ada's room", Players: 2})
		shows("Somebody's room", true)
		r.restart(time.Second)
		shows("Somebody's room", true)
		ada.leave()
		shows("Bob's room", true)
	})
}
