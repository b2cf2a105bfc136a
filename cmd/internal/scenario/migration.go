package scenario

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

const (
	leaveTarget = 500 * time.Millisecond
	killTarget  = 500 * time.Millisecond
	deathTarget = 1500 * time.Millisecond
)

// handover does something to the host, checks that the others carry the room
// on, and returns their new host and its guests.
func (s *scene) handover(name string, target time.Duration, others []*drive.Process, befall func()) (*drive.Process, []*drive.Process) {
	s.Helper()
	before := s.status(others[0], func(drive.Event) bool { return true })
	began := time.Now()
	befall()
	var successor string
	var gap int
	for _, p := range others {
		changed := s.await(p, began, drive.Is("host_changed"))
		if successor != "" && changed.Host != successor {
			s.Fatalf("%s follows %s, but another follows %s", p.Name, changed.Host, successor)
		}
		successor, gap = changed.Host, max(gap, changed.Gap)
	}
	s.took(name, milliseconds(gap), target)
	after := s.await(others[0], began, func(e drive.Event) bool { return e.Event == "status" && e.Host == successor })
	s.carriesOn(before, after)
	s.agree(others...)
	i := slices.IndexFunc(others, func(p *drive.Process) bool { return p.Name == successor })
	return others[i], slices.Delete(slices.Clone(others), i, i+1)
}

func (s *scene) carriesOn(before, after drive.Event) {
	s.Helper()
	elapsed := int(after.At.Sub(before.At).Milliseconds())
	if after.Phase != before.Phase || after.Round != before.Round || after.Clock > before.Clock || after.Clock < before.Clock-elapsed-1000 {
		s.Fatalf("the round did not carry on from %+v to %+v", before, after)
	}
	// A fall or a knockout may come between the two reports, but not for everyone.
	had, wiped := 0, 0
	for _, was := range before.Players {
		if was.Name == before.Host || was.Away {
			continue
		}
		is := s.seat(after, was.Name)
		if is.Seat != was.Seat || is.Bot != was.Bot || is.Score < was.Score-2 || is.Score > was.Score+2 {
			s.Fatalf("%+v became %+v", was, is)
		}
		if was.Score != 0 {
			if had++; is.Score == 0 {
				wiped++
			}
		}
	}
	if had > 2 && wiped == had {
		s.Fatalf("the scores were lost between %+v and %+v", before, after)
	}
}

// scored reports whether enough players have a score for its loss to show.
func scored(e drive.Event) bool {
	return len(slices.DeleteFunc(slices.Clone(e.Players), func(p drive.Player) bool { return p.Score == 0 })) > 3
}

// migration loses three hosts in a row, in the middle of one round.
func migration(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric", "joe=open", "kim=cgnat", "lou=cone")
	s.relay()
	ada, invite := s.host("ada", "--bots", "2", "--arena", "crumble")
	guests := []*drive.Process{s.idle("eve", invite), s.idle("bob", invite), s.idle("joe", invite), s.idle("kim", invite)}
	s.reach(guests[0], ada.Started, "turn-udp")
	s.status(ada, scored)

	second, guests := s.handover("the host leaves", leaveTarget, guests, func() { ada.Signal(os.Interrupt) })
	if second.Name != "joe" {
		s.Fatalf("%s took over, though joe has a public address", second.Name)
	}
	third, guests := s.handover("the host is killed", killTarget, guests, second.Kill)
	fourth, guests := s.handover("the host's line dies", deathTarget, guests, func() { s.must(s.lab.Cut(third.Name)) })

	mended := time.Now()
	s.must(s.lab.Mend(third.Name))
	if changed := s.await(third, mended, drive.Is("host_changed")); changed.Host != fourth.Name {
		s.Fatalf("the old host follows %s, not %s", changed.Host, fourth.Name)
	}
	s.status(fourth, away(third.Name, false))
	s.agree(fourth, third, guests[0], s.join("lou", invite))
	s.never("host_changed", mended, fourth, guests[0])
	_, err := drive.Agree(ada, second, third, fourth, guests[0])
	s.must(err)
}

func lobbyMigration(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=cone", "joe=cone", "kim=cone")
	s.relay()
	ada, invite := s.host("ada", "--min-players", "16")
	var guests []*drive.Process
	for _, home := range []string{"bob", "eve", "joe", "kim"} {
		guests = append(guests, s.join(home, invite, "--min-players", "16"))
	}
	s.reach(guests[3], ada.Started, "direct")
	second, guests := s.handover("the host leaves the lobby", leaveTarget, guests, func() { ada.Signal(os.Interrupt) })
	third, guests := s.handover("the host is killed in the lobby", killTarget, guests, second.Kill)
	fourth, _ := s.handover("the host's line dies in the lobby", deathTarget, guests, func() { s.must(s.lab.Cut(third.Name)) })
	s.status(fourth, func(e drive.Event) bool { return e.Phase == "lobby" })
}

// badLine leaves the host with one witness, whose line is terrible.
func badLine(s *scene) {
	s.up("ada=cone", "bob=cone")
	s.relay()
	ada, invite := s.host("ada", "--bots", "2")
	bob := s.join("bob", invite)
	s.reach(bob, bob.Started, "direct")
	for _, percent := range []int{50, 90, 100, 70} {
		s.must(s.lab.Loss("bob", percent))
		s.await(ada, time.Now().Add(2*time.Second), drive.Is("status"))
	}
	s.must(s.lab.Loss("bob", 0))
	s.status(bob, away("bob", false))
	s.agree(ada, bob)
	s.never("host_changed", ada.Started, ada, bob)
}

// lossyMigration kills the host of a full room in which every line loses 15% of its packets each way.
func lossyMigration(s *scene) {
	const players, lossPercent = 16, 15
	var homes []string
	for i := range players {
		homes = append(homes, fmt.Sprintf("p%d=cone", i))
	}
	s.up(homes...)
	s.relay()
	host, invite := s.host("p0")
	var guests []*drive.Process
	for i := 1; i < players; i++ {
		guests = append(guests, s.idle(fmt.Sprint("p", i), invite))
	}
	for _, guest := range guests {
		s.reach(guest, guest.Started, "direct")
	}
	for i := range players {
		s.must(s.lab.Loss(fmt.Sprint("p", i), lossPercent))
	}
	// Sixteen programs can starve the first host for long enough that it is replaced.
	name := s.await(host, time.Now().Add(3*time.Second), drive.Is("status")).Host
	if i := slices.IndexFunc(guests, func(p *drive.Process) bool { return p.Name == name }); i >= 0 {
		host, guests[i] = guests[i], host
	}

	killed := time.Now()
	host.Kill()
	var gaps []int
	for _, guest := range guests {
		gaps = append(gaps, s.await(guest, killed, drive.Is("host_changed")).Gap)
	}
	slices.Sort(gaps)
	s.took("the host of 16 is killed at 15% loss: the median guest", milliseconds(gaps[len(gaps)/2]), 2*time.Second)
	s.took("the host of 16 is killed at 15% loss: the worst guest", milliseconds(slices.Max(gaps)), 2*time.Second)
	s.agree(guests...)
}

func hostAndRelayDie(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric", "joe=cone")
	relay := s.relay()
	ada, invite := s.host("ada", "--bots", "2")
	bob, eve, joe := s.join("bob", invite), s.join("eve", invite), s.join("joe", invite)
	s.reach(bob, bob.Started, "direct")
	s.reach(joe, joe.Started, "direct")
	s.status(ada, playing)

	relay.Kill()
	ada.Kill()
	time.Sleep(2 * time.Second) // the outage itself
	s.relay()
	back := time.Now()
	var latest time.Duration
	for _, guest := range []*drive.Process{bob, eve, joe} {
		latest = max(latest, s.await(guest, back, drive.Is("host_changed")).At.Sub(back))
	}
	s.took("playing after the relay is back, without the host", latest, deathTarget)
	s.agree(bob, eve, joe)
}
