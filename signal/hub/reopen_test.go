package hub

import (
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

// restarted returns a new run of the same player, which can host.
func (p *player) restarted() *player {
	again := p.rig.player(p.cfg.Name)
	again.cfg.Identity, again.cfg.Snapshot = p.cfg.Identity, func() []byte { return nil }
	return again
}

func (r *rig) reopens(p *player, code signal.Code) {
	r.t.Helper()
	if r.must(p.join(code)); p.Room().Host != p.Self() || p.Room().Epoch == 1 {
		r.t.Fatalf("%s entered %+v", p.cfg.Name, p.Room())
	}
}

func TestALoneHostReopensTheRoomWithItsPassword(t *testing.T) {
	for _, away := range []time.Duration{0, time.Hour} {
		inRig(t, Config{}, func(r *rig) {
			host, _ := r.room(0)
			host.SetPassword("sesame")
			time.Sleep(time.Second)
			host.kill()
			time.Sleep(away)
			again := host.restarted()
			if away > awayLimit {
				r.refused(again.join(host.code()), signal.NoSuchRoom)
				again.cfg.OldTicket = host.Ticket()
			}
			r.reopens(again, host.code())
			r.refused(r.player("Stranger").join(host.code()), signal.WrongPassword)
		})
	}
}

func TestALoneHostsOtherDeviceGetsTheRoomAndItsState(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host := r.player("Host")
		host.cfg.Snapshot = func() []byte { return []byte("state") }
		r.must(host.open(signal.Listing{}))
		phone := host.restarted()

		canHost := phone.cfg.Snapshot
		phone.cfg.Snapshot = nil // as in an older game
		r.refused(phone.join(host.code()), signal.Replaced)
		if !host.Stats().Online {
			r.t.Fatal("a device that cannot host displaced the host")
		}

		phone.cfg.Snapshot = canHost
		if r.reopens(phone, host.code()); string(phone.Room().Snapshot) != "state" {
			r.t.Errorf("the state is %q", phone.Room().Snapshot)
		}
		r.refused(await[signal.Closed](host, 1, time.Second).Err, signal.Replaced)
	})
}

func TestOnlyAMemberReopensAndNoEmptyLobbyReplacesAnAbsentGuestsGame(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		guests[0].line.Cut()
		time.Sleep(dropAfter + time.Second)
		host.kill()
		r.refused(host.restarted().join(host.code()), signal.RoomClosed)
		stranger := r.player("Stranger").restarted()
		stranger.cfg.OldTicket = host.Ticket()
		r.refused(stranger.join(host.code()), signal.RoomClosed)

		guests[0].kill()
		again := guests[0].restarted()
		again.cfg.OldTicket = guests[0].Ticket()
		r.reopens(again, host.code())
	})
}

func TestACodeSaysWhetherItsRoomHasClosedOrMayComeBack(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		left, _ := r.room(0)
		frozen, _ := r.room(0)
		left.leave()
		frozen.line.Cut()
		time.Sleep(awayLimit + time.Minute)
		friend := r.player("Friend")
		says := func(code signal.Code, reason signal.Reason, text string) {
			t.Helper()
			err := friend.join(code)
			if r.refused(err, reason); !strings.Contains(err.Error(), text) {
				t.Errorf("got %q, want %q", err, text)
			}
		}
		for range 2 * guessBurst {
			says(frozen.code(), signal.RoomClosed, "away")
		}
		if _, err := r.hub.Load().LookUp(friend.addr, frozen.code()); err != nil || len(r.recorded(JoinFailed)) != 0 {
			t.Errorf("the invite's page got %v, and %d joins failed", err, len(r.recorded(JoinFailed)))
		}
		says(left.code(), signal.NoSuchRoom, "The room has closed")
		time.Sleep(dormantLife)
		says(frozen.code(), signal.NoSuchRoom, "may have closed")

		again := left.restarted()
		again.cfg.OldTicket = left.Ticket()
		r.refused(again.join(left.code()), signal.NoSuchRoom)
	})
}
