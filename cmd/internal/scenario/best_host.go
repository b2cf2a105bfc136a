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

// bestHostWithHiddenAddresses moves a lobby in which the host and one candidate hide theirs.
func bestHostWithHiddenAddresses(s *scene) {
	s.up("ada=cone:125", "bob=open:10", "eve=open:10", "kim=cone:10")
	s.relay()
	atBob, atEve := s.capture("bob"), s.capture("eve")
	ada, invite := s.host("ada", "--best-host", "--relay-only", "--min-players", "16")
	room := []*drive.Process{s.idle("kim", invite, "--relay-only"), s.idle("bob", invite), s.idle("eve", invite), ada}
	for _, p := range room {
		if moving := s.await(p, p.Started, drive.Is("host_moving")); s.await(p, moving.At, drive.Is("host_changed")).Host != p.Name {
			s.await(p, moving.At, func(e drive.Event) bool { return e.Event == "path" && e.Path != "websocket" })
		}
	}
	s.agree(room...)
	// Under ada, only the survey linked these two.
	for other, packets := range map[string][]byte{"eve": atBob(), "bob": atEve()} {
		if !shows(packets, s.lab.Address(other)) {
			s.Fatalf("the capture lacks %s's address, which is not hidden", other)
		}
		for _, address := range []string{s.lab.Address("ada"), "192.168.1.2", s.lab.Address("kim"), "192.168.4.2"} {
			if shows(packets, address) {
				s.Fatalf("another player was shown the hidden address %s", address)
			}
		}
	}
}

// bestSuccessor kills a host whose guests with the best NATs have the worst lines.
func bestSuccessor(s *scene) {
	s.up("ada=cone", "far=open:200", "lossy=open:10", "bob=cone:10", "eve=cone:10")
	s.relay()
	ada, invite := s.host("ada")
	guests := []*drive.Process{s.join("far", invite), s.join("lossy", invite), s.join("bob", invite), s.join("eve", invite)}
	for _, guest := range guests {
		s.reach(guest, guest.Started, "direct")
	}
	s.must(s.lab.Loss("lossy", 20))
	s.await(ada, time.Now().Add(4*time.Second), drive.Is("status"))
	killed := time.Now()
	ada.Kill()
	bob, eve := guests[2], guests[3]
	other := map[string]*drive.Process{"bob": eve, "eve": bob}[s.await(bob, killed, drive.Is("host_changed")).Host]
	if other == nil {
		s.Fatalf("a guest with a bad line took over:\n%s", bob.Log())
	}
	settled := s.reach(other, killed, "direct").At.Add(2 * time.Second)
	s.took("a near guest's round trip to the successor", milliseconds(s.await(other, settled, drive.Is("status")).RTT), 70*time.Millisecond)
	s.agree(guests...)
}
