package scenario

import (
	"maps"
	"slices"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

const returnTarget = 2 * time.Second

// seat is a player's entry in a status event.
func (s *scene) seat(e drive.Event, name string) drive.Player {
	s.Helper()
	player, ok := e.Players.Find(name)
	if !ok {
		s.Fatalf("%s has no seat in %+v", name, e)
	}
	return player
}

// crumbling opens a room whose floor gives way under guests who stand idle. So
// they soon have scores to lose, which can only go down.
func (s *scene) crumbling(who string) (*drive.Process, string) {
	s.Helper()
	return s.host(who, "--arena", "crumble", "--autopilot=false")
}

func (s *scene) idle(who, invite string, args ...string) *drive.Process {
	s.Helper()
	return s.join(who, invite, append(args, "--autopilot=false")...)
}

func fallen(names ...string) func(drive.Event) bool {
	return func(e drive.Event) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			player, _ := e.Players.Find(name)
			return player.Score >= 0
		})
	}
}

func away(name string, want bool) func(drive.Event) bool {
	return func(e drive.Event) bool {
		player, seated := e.Players.Find(name)
		return seated && player.Away == want
	}
}

// keeps checks that an idle player has the same seat, and the same score but for
// one more fall.
func (s *scene) keeps(name string, before, after drive.Event) {
	s.Helper()
	was, is := s.seat(before, name), s.seat(after, name)
	if is.Seat != was.Seat || is.Score < was.Score-1 || is.Score > was.Score {
		s.Fatalf("%s was %+v and came back as %+v", name, was, is)
	}
}

// outage cuts lines for a time, and records how soon each guest plays again.
// Each guest's home bears its name.
func (s *scene) outage(length, target time.Duration, meanwhile func(), guests map[string]*drive.Process) {
	s.Helper()
	over := map[string]time.Time{}
	for what, guest := range guests {
		s.must(s.lab.Cut(guest.Name))
		over[what] = time.Now().Add(length)
	}
	meanwhile()
	for what, guest := range guests {
		time.Sleep(time.Until(over[what])) // the outage itself
		over[what] = time.Now()
		s.must(s.lab.Mend(guest.Name))
	}
	for _, what := range slices.Sorted(maps.Keys(guests)) {
		resumed := s.await(guests[what], over[what].Add(-length/2), drive.Is("resumed"))
		s.took(what+": playing after a "+length.String()+" outage", resumed.At.Sub(over[what]), target)
	}
}

func blackout(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric", "joe=cone")
	s.relay()
	ada, invite := s.host("ada", "--bots", "4")
	bob, eve, joe := s.join("bob", invite), s.join("eve", invite), s.join("joe", invite)
	s.reach(bob, bob.Started, "direct")
	s.reach(eve, eve.Started, "turn-udp")
	s.status(ada, playing)
	s.outage(2*time.Second, 500*time.Millisecond, func() {}, map[string]*drive.Process{"direct": bob, "turn-udp": eve})
	s.agree(ada, bob, eve, joe)
	s.never("host_changed", ada.Started, ada, bob, eve, joe)
}

func longOutage(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=tcponly")
	s.relay()
	ada, invite := s.crumbling("ada")
	bob, eve := s.idle("bob", invite), s.idle("eve", invite)
	s.reach(bob, bob.Started, "direct")
	s.reach(eve, eve.Started, "turn-tcp")
	s.status(ada, fallen("bob", "eve"))
	var before drive.Event
	cut := time.Now()
	s.outage(30*time.Second, returnTarget, func() {
		before = s.await(ada, cut.Add(20*time.Second), away("bob", true))
	}, map[string]*drive.Process{"direct": bob, "turn-tcp": eve})
	for _, guest := range []*drive.Process{bob, eve} {
		s.keeps(guest.Name, before, s.await(ada, before.At, away(guest.Name, false)))
	}
	s.reach(bob, before.At, "direct")
	s.reach(eve, before.At, "turn-tcp")
	s.agree(ada, bob, eve)
	s.never("host_changed", ada.Started, ada, bob, eve)
}

func newAddress(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric")
	s.relay()
	ada, invite := s.crumbling("ada")
	bob, eve := s.idle("bob", invite), s.idle("eve", invite)
	guests := map[string]*drive.Process{"direct": bob, "turn-udp": eve}
	for _, path := range slices.Sorted(maps.Keys(guests)) {
		guest := guests[path]
		s.reach(guest, guest.Started, path)
		before := s.status(ada, fallen(guest.Name))
		changed := time.Now()
		s.must(s.lab.Rebind(guest.Name))
		s.took(path+": playing after a change of address", s.await(guest, changed, drive.Is("resumed")).At.Sub(changed), returnTarget)
		s.keeps(guest.Name, before, s.status(ada, away(guest.Name, false)))
		s.reach(guest, changed, path)
	}
	s.agree(ada, bob, eve)
	s.never("host_changed", ada.Started, ada, bob, eve)

	// The host may or may not be back on the relay before it is replaced.
	changed := time.Now()
	s.must(s.lab.Rebind("ada"))
	s.took("playing after the host's address changes", s.await(eve, changed, drive.Is("resumed")).At.Sub(changed), returnTarget)
	s.agree(eve, bob, ada)
}

func restart(s *scene) {
	s.up("ada=cone", "bob=cone")
	s.relay()
	ada, invite := s.crumbling("ada")
	bob := s.idle("bob", invite)
	twin := s.idle("bob/twin", invite)
	both := s.status(ada, fallen("bob"))
	if s.seat(both, "bob").Seat == s.seat(both, "twin").Seat {
		s.Fatalf("two copies on one computer share a seat: %+v", both)
	}
	bob.Kill()
	before := s.status(ada, away("bob", true))
	again := s.idle("bob", invite)
	after := s.status(ada, away("bob", false))
	s.keeps("bob", before, after)
	if len(after.Players) != len(both.Players) {
		s.Fatalf("the players went from %+v to %+v", both.Players, after.Players)
	}
	s.getsIn("restarted guest", again, "direct")
	s.agree(ada, again, twin)
}

func relayRestart(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric", "joe=cone")
	relay := s.relay()
	ada, invite := s.host("ada", "--bots", "2")
	bob, eve := s.join("bob", invite), s.join("eve", invite)
	settled := s.reach(bob, bob.Started, "direct").At
	s.reach(eve, eve.Started, "turn-udp")
	s.status(ada, playing)

	relay.Kill()
	killed := time.Now()
	s.await(bob, killed.Add(2*time.Second), drive.Is("status"))
	back := s.relay().Started
	joe := s.join("joe", invite)
	s.took("a new guest plays under the same code", joe.Events("joined")[0].At.Sub(back), 5*time.Second)
	s.took("a relayed guest plays again", s.await(eve, back, drive.Is("resumed")).At.Sub(back), 5*time.Second)
	s.reach(eve, back, "turn-udp")
	s.agree(ada, bob, eve, joe)
	s.never("path", settled, bob)
	s.never("stalled", killed, bob)
	s.never("host_changed", ada.Started, ada, bob, eve, joe)
}
