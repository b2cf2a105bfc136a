package scenario

import (
	"os"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func bestHost(s *scene) {
	s.up("ada=cone:125", "bob=cone:10", "eve=cone:10", "joe=cone:10")
	s.relay()
	s.movesFromFarHost()
}

// bestHostOnBuiltInRelay leaves the relay at the far end, so that only the guests' own lines show how near they are.
func bestHostOnBuiltInRelay(s *scene) {
	s.up("ada=open:125", "bob=cone:10", "eve=cone:10", "joe=cone:10")
	ada, guests := s.movesFromFarHost("--public-url", "http://"+s.lab.Address("ada")+":9293")
	left := time.Now()
	ada.Signal(os.Interrupt)
	for _, guest := range guests {
		s.await(guest, left, drive.Is("error"))
	}
}

// movesFromFarHost plays two rounds, and records the slowest guest's round trip in each.
func (s *scene) movesFromFarHost(args ...string) (*drive.Process, []*drive.Process) {
	s.Helper()
	ada, invite := s.host("ada", append(args, "--best-host", "--round", "5s", "--rounds", "3", "--min-players", "4", "--rules", "last-car")...)
	guests := []*drive.Process{s.join("bob", invite), s.join("eve", invite), s.join("joe", invite)}
	slowest := func(round int) (host string, rtt time.Duration) {
		for _, guest := range guests {
			e := s.await(guest, guest.Started, func(e drive.Event) bool { return e.Event == "status" && playing(e) && e.Round == round })
			host, rtt = e.Host, max(rtt, milliseconds(e.RTT))
		}
		return host, rtt
	}
	first, before := slowest(1)
	second, after := slowest(2)
	if first != "ada" || second == "ada" {
		s.Fatalf("the rounds were hosted by %s and %s:\n%s", first, second, ada.Log())
	}
	s.took("the guests' round trip under a far host", before, 300*time.Millisecond)
	s.took("the guests' round trip as the second round begins", after, 70*time.Millisecond)
	gap := 0
	for _, p := range append(guests, ada) {
		changes := p.Events("host_changed")
		if len(changes) != 1 || len(p.Events("host_moving")) != 1 {
			s.Fatalf("%s was not told of exactly one move:\n%s", p.Name, p.Log())
		}
		gap = max(gap, changes[0].Gap)
	}
	s.took("the longest pause, on the scoreboard", milliseconds(gap), time.Second)
	s.agree(append(guests, ada)...)
	return ada, guests
}
