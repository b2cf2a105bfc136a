package scenario

import (
	"strings"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

const relayName = "play.example"

// relayAtHome starts a relay behind two forwarded ports, and gives it a name.
func (s *scene) relayAtHome(args ...string) {
	s.Helper()
	s.must(s.lab.DNS(relayName, s.lab.Address("home")))
	s.relayURL = "http://" + relayName + ":9293"
	s.relayAt("home", "9293", args...)
}

// doctorPasses runs the doctor in a home.
func (s *scene) doctorPasses(home string) {
	s.Helper()
	doctor := s.start(home, "doctor", s.programs.Shunt, "doctor", s.relayURL)
	if status, err := doctor.Wait(); status != 0 || err != nil {
		s.Fatalf("the doctor fails a relay that carries games (%v):\n%s", err, doctor.Log())
	}
}

func homeRelay(s *scene) {
	s.up("home=forwarded", "ada=symmetric", "bob=symmetric", "eve=symmetric")
	s.relayAtHome()
	s.changeRelayAddress()
}

func homeRelayWithPublicIP(s *scene) {
	s.up("home=forwarded", "ada=symmetric", "bob=symmetric", "eve=symmetric")
	s.relayAtHome("--public-ip", s.lab.Address("home"))
	s.changeRelayAddress()
}

// changeRelayAddress gives the relay's home a new address during a game, and updates its name.
func (s *scene) changeRelayAddress() {
	ada, invite := s.host("ada")
	bob := s.join("bob", invite)
	s.reach(bob, bob.Started, "turn-udp")

	changed := time.Now()
	s.must(s.lab.Rebind("home"))
	s.must(s.lab.DNS(relayName, s.lab.Address("home")))
	s.await(bob, changed, drive.Is("resumed"))
	s.reach(bob, changed, "turn-udp")

	s.relayURL = "http://" + s.lab.Address("home") + ":9293"
	eve := s.join("eve", strings.Replace(invite, relayName, s.lab.Address("home"), 1))
	s.reach(eve, eve.Started, "turn-udp")
	s.agree(ada, bob, eve)
	s.doctorPasses("eve")
}

// nat64 has a guest on an IPv6-only mobile network, and an IPv4-only relay.
func nat64(s *scene) {
	s.up("home=forwarded", "ada=symmetric", "bob=nat64")
	s.relayAtHome("--public-ip", s.lab.Address("home"))
	ada, invite := s.host("ada")
	bob := s.join("bob", invite)
	s.reach(bob, bob.Started, "turn-udp")
	s.agree(ada, bob)
	s.doctorPasses("bob")
}
