package hub

import (
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
)

func TestTheSuccessorIsTheOneWhoseGuestsWouldFareBest(t *testing.T) {
	type guest struct {
		ms     int // each way
		nat    signal.NAT
		loss   uint8
		device signal.Device
	}
	for name, c := range map[string]struct{ worse, better guest }{
		"near, whatever its NAT":     {guest{200, signal.NATOpen, 0, ""}, guest{10, signal.NATStrict, 0, ""}},
		"clean, whatever its NAT":    {guest{5, signal.NATOpen, 20, ""}, guest{20, signal.NATCone, 0, ""}},
		"the better NAT of equals":   {guest{20, signal.NATStrict, 0, ""}, guest{20, signal.NATCone, 0, ""}},
		"a program before a tab":     {guest{5, signal.NATCone, 0, signal.Tab}, guest{30, signal.NATCone, 0, ""}},
		"a tab before a phone":       {guest{5, signal.NATCone, 0, signal.Phone}, guest{30, signal.NATCone, 0, signal.Tab}},
		"a near tab before far ones": {guest{200, signal.NATOpen, 0, ""}, guest{10, signal.NATCone, 0, signal.Tab}},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, Config{}, func(r *rig) {
				host, _ := r.room(0)
				var p *player
				for _, g := range []guest{c.worse, c.better} {
					p = r.player("Guest")
					p.standing.NAT, p.standing.LossPercent, p.cfg.Device = g.nat, g.loss, g.device
					p.setDelay(time.Duration(g.ms) * time.Millisecond)
					r.must(p.join(host.code()))
				}
				time.Sleep(time.Second)
				host.kill()
				if await[signal.HostChanged](p, 1, 3*time.Second).Host != p.Self() {
					r.t.Error("the worse one was chosen")
				}
			})
		})
	}
}

func TestGuestsReachEachOtherOnlyAsTheHostsSurveySays(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(4)
		candidate, first, second, outsider := guests[0], guests[1], guests[2], guests[3]
		want := func(when string, from, to *player, reaches bool) {
			before := len(seen[signal.Signal](to))
			from.Signal(to.Self(), []byte("offer"))
			time.Sleep(4 * oneWay)
			if got := len(seen[signal.Signal](to)) > before; got != reaches {
				r.t.Errorf("%s, %s reaches %s: %v", when, from.cfg.Name, to.cfg.Name, got)
			}
		}
		survey := signal.Survey{Candidates: []signal.Player{candidate.Self()}, Players: []signal.Player{first.Self(), second.Self()}}
		first.StartSurvey(survey)
		want("by a guest's survey", first, candidate, false)
		host.StartSurvey(survey)
		await[signal.Survey](first, 1, time.Second)
		want("in the survey", first, candidate, true)
		want("in the survey", candidate, second, true)
		want("in the survey", first, second, false)
		want("in the survey", outsider, candidate, false)
		time.Sleep(surveyLife)
		want("afterwards", first, candidate, false)
	})
}

func TestOnlyTheHostPassesTheRoomOnAndOnlyToOneItAdmitted(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(2)
		friend, stranger := guests[0], guests[1]
		host.SetAdmitted([]signal.Player{host.Self(), friend.Self()})
		friend.PassHosting(friend.Self())
		host.PassHosting(stranger.Self())
		time.Sleep(time.Second)
		host.PassHosting(friend.Self())
		host.PassHosting(host.Self())
		time.Sleep(time.Second)
		want := signal.HostChanged{Epoch: 2, Host: friend.Self(), Freshest: host.Self()}
		if got := seen[signal.HostChanged](stranger); len(got) != 1 || got[0] != want {
			r.t.Errorf("announced %+v", got)
		}
	})
}
