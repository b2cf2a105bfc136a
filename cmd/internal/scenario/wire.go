package scenario

import (
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// costWindow is how long traffic is counted.
const costWindow = 20 * time.Second

// wireCost counts every IP byte on a guest's line, signaling included.
func wireCost(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric", "joe=cone", "kim=cone", "lou=symmetric")
	s.relay()
	ada, invite := s.host("ada", "--bots", "5")
	bob, eve := s.join("bob", invite), s.join("eve", invite)
	joe := s.shunt("joe", "host", "--relay", s.relayURL, "--min-players", "16")
	idle := s.await(joe, joe.Started, drive.Is("hosting")).Invite
	kim, lou := s.idle("kim", idle), s.idle("lou", idle)
	s.reach(bob, bob.Started, "direct")
	s.reach(eve, eve.Started, "turn-udp")
	s.reach(kim, kim.Started, "direct")
	s.reach(lou, lou.Started, "turn-udp")
	s.status(ada, func(e drive.Event) bool { return playing(e) && len(e.Players) == 8 })

	direct, relayed, lobby, relayedLobby := s.meter("bob"), s.meter("eve"), s.meter("kim"), s.meter("lou")
	s.await(ada, time.Now().Add(costWindow), drive.Is("status"))
	rate := func(name string, value, target int) {
		s.figures = append(s.figures, Figure{name, value, target, "B/s"})
	}
	down, up := direct()
	rate("8 cars, direct: down", down, 7000)
	rate("8 cars, direct: up", up, 4500)
	down, up = relayed()
	rate("8 cars, turn-udp: down", down, 7000)
	rate("8 cars, turn-udp: up", up, 4500)
	down, up = lobby()
	rate("idle lobby, direct: down and up together", down+up, 1000)
	down, up = relayedLobby()
	rate("idle lobby, turn-udp: down and up together", down+up, 1000)
	s.agree(ada, bob, eve)
}

// meter starts counting on a home's line. Its result gives bytes a second since.
func (s *scene) meter(home string) func() (down, up int) {
	down0, up0, err := s.lab.Count(home)
	s.must(err)
	began := time.Now()
	return func() (int, int) {
		down, up, err := s.lab.Count(home)
		s.must(err)
		seconds := time.Since(began).Seconds()
		return int(float64(down-down0) / seconds), int(float64(up-up0) / seconds)
	}
}
