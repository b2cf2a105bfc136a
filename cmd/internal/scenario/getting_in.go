package scenario

import (
	"bytes"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

const (
	joinTarget = 500 * time.Millisecond
	pathTarget = 3 * time.Second
)

// getsIn records how soon a guest played and reached its best path, both counted
// from the start of its attempt.
func (s *scene) getsIn(name string, guest *drive.Process, path string) {
	s.Helper()
	s.getsInWithin(name, guest, path, joinTarget)
}

// getsInWithin is getsIn with another target, for a join that has further to go.
func (s *scene) getsInWithin(name string, guest *drive.Process, path string, joinTarget time.Duration) {
	s.Helper()
	joined := guest.Events("joined")[0]
	moved := s.reach(guest, guest.Started, path)
	s.took(name+": playing", milliseconds(joined.MS), joinTarget)
	s.took(name+": on "+path, milliseconds(joined.MS)+moved.At.Sub(joined.At), pathTarget)
}

func threeHomes(s *scene) {
	s.up("ada=cone", "bob=cone", "eve=symmetric")
	s.relayURL = "http://" + natlab.ServerIPv4 + ":9293"
	s.relayAt(natlab.Server, "9293")
	ada, invite := s.host("ada", "--bots", "3")
	s.status(ada, playing)
	bob, eve := s.join("bob", invite), s.join("eve", invite)
	s.getsIn("cone guest", bob, "direct")
	s.getsIn("symmetric guest", eve, "turn-udp")
	s.agree(ada, bob, eve)
	s.agree(ada, bob, eve)
	for _, guest := range []*drive.Process{bob, eve} {
		if paths := guest.Events("path"); paths[0].Path != "websocket" {
			s.Fatalf("%s did not start on the bridge:\n%s", guest.Name, guest.Log())
		}
		longest := slices.MaxFunc(guest.Events("status"), func(a, b drive.Event) int { return a.Silence - b.Silence })
		s.took(guest.Name+": longest wait for the host, across the move", milliseconds(longest.Silence), 150*time.Millisecond)
	}
}

// bestPath is what two kinds of home allow.
func bestPath(a, b string) string {
	switch {
	case a == "tcponly" || b == "tcponly":
		return "turn-tcp"
	case a != "open" && b != "open" && (a == "symmetric" || b == "symmetric"):
		return "turn-udp"
	default:
		return "direct"
	}
}

func matrix(s *scene) {
	kinds := []string{"open", "cone", "symmetric", "cgnat", "tcponly"}
	var homes []string
	for _, kind := range kinds {
		homes = append(homes, "h"+kind+"="+kind, "g"+kind+"="+kind)
	}
	s.up(homes...)
	s.relay()
	for _, hostKind := range kinds {
		host, invite := s.host("h" + hostKind)
		players := []*drive.Process{host}
		for _, kind := range kinds {
			players = append(players, s.join("g"+kind, invite))
		}
		for i, kind := range kinds {
			s.getsIn(hostKind+" host, "+kind+" guest", players[i+1], bestPath(hostKind, kind))
		}
		s.agree(players...)
		for _, p := range slices.Backward(players) {
			p.Signal(os.Interrupt)
		}
	}
}

func turnTLS(s *scene) {
	s.up("ada=cone", "bob=tlsonly", "eve=tcponly")
	cert, key := s.certificate()
	s.relayURL = "https://" + natlab.ServerIPv4
	s.relayAt(natlab.Server, "443", "--tls-cert", cert, "--tls-key", key)
	ada, invite := s.host("ada")
	bob, eve := s.join("bob", invite), s.join("eve", invite)
	s.getsIn("only TLS on port 443", bob, "turn-tls")
	s.getsIn("any TCP on port 443", eve, "turn-tcp")
	s.agree(ada, bob, eve)
}

func ipv6(s *scene) {
	s.up("ada=dual", "bob=dual", "eve=ipv6", "joe=symmetric")
	s.relay()
	ada, invite := s.host("ada")
	bob := s.join("bob", invite)
	eve := s.join("eve", strings.Replace(invite, natlab.ServerIPv4, "["+natlab.ServerIPv6+"]", 1))
	joe := s.join("joe", invite)
	s.getsIn("dual-stack homes behind symmetric NATs", bob, "direct")
	s.getsIn("IPv6-only guest", eve, "direct")
	s.getsIn("IPv4-only guest", joe, "turn-udp")
	s.agree(ada, bob, eve, joe)
}

func cloud(s *scene) {
	s.up("vm=cloud", "ada=symmetric", "bob=symmetric")
	s.relayURL = "http://" + s.lab.Address("vm") + ":9293"
	s.relayAt("vm", "9293", "--public-ip", s.lab.Address("vm"))
	ada, invite := s.host("ada", "--relay-only")
	bob := s.join("bob", invite, "--relay-only")
	s.reach(bob, bob.Started, "turn-udp")
	s.agree(ada, bob)
}

func expiredCredentials(s *scene) {
	const life = 2 * time.Second
	s.up("ada=symmetric", "bob=symmetric", "eve=symmetric")
	s.relay("--credential-ttl", life.String())
	ada, invite := s.host("ada", "--relay-only")
	bob := s.join("bob", invite, "--relay-only")
	settled := s.reach(bob, bob.Started, "turn-udp").At
	s.await(bob, settled.Add(2*life), drive.Is("status"))
	eve := s.join("eve", invite, "--relay-only")
	s.getsIn("guest after the host's credentials expired", eve, "turn-udp")
	s.agree(ada, bob, eve)
	s.never("path", settled, bob)
}

// relayOnly records everything that reaches the other players. Eve, who hides
// nothing, shows that the search would find an address.
func relayOnly(s *scene) {
	s.up("ada=open", "bob=cone", "eve=cone", "joe=dual")
	s.relay()
	captured := s.capture("ada")

	ada, invite := s.host("ada")
	bob, eve := s.join("bob", invite, "--relay-only"), s.join("eve", invite)
	joe, hidden := s.host("joe", "--relay-only")
	visitor := s.join("ada/visitor", hidden)
	s.reach(bob, bob.Started, "turn-udp")
	s.reach(eve, eve.Started, "direct")
	s.reach(visitor, visitor.Started, "turn-udp")
	s.agree(ada, bob, eve)
	s.agree(joe, visitor)

	packets := captured()
	for _, address := range []string{s.lab.Address("eve"), "192.168.3.2"} {
		if !shows(packets, address) {
			s.Fatalf("the capture lacks %s, which is not hidden", address)
		}
	}
	for _, address := range []string{s.lab.Address("bob"), "192.168.2.2", s.lab.Address("joe"), "192.168.4.2", "2001:db8:4::2"} {
		if shows(packets, address) {
			s.Fatalf("another player was shown the hidden address %s", address)
		}
	}
}

// capture starts recording a machine's packets. Its result ends that, and gives them.
func (s *scene) capture(home string) func() []byte {
	s.Helper()
	file := filepath.Join(s.dir, home+".pcap")
	tcpdump := s.start(home, "tcpdump", "tcpdump", "-i", "wan", "--immediate-mode", "-U", "-Z", "root", "-w", file)
	_, err := tcpdump.AwaitText("listening on")
	s.must(err)
	return func() []byte {
		s.stop(tcpdump)
		packets, err := os.ReadFile(file)
		s.must(err)
		return packets
	}
}

// shows looks for an address as text, as in an IP header, and as STUN masks it.
func shows(packets []byte, address string) bool {
	raw := netip.MustParseAddr(address).AsSlice()
	forms := [][]byte{[]byte(address), raw}
	if len(raw) == 4 {
		forms = append(forms, []byte{raw[0] ^ 0x21, raw[1] ^ 0x12, raw[2] ^ 0xa4, raw[3] ^ 0x42})
	}
	return slices.ContainsFunc(forms, func(form []byte) bool { return bytes.Contains(packets, form) })
}

// sameNetwork has no relay but the host's own, which a bare code finds by mDNS.
func sameNetwork(s *scene) {
	s.up("ada=cone", "bob=lan")
	ada, invite := s.host("ada", "--bots", "2")
	_, err := ada.AwaitText("this network only")
	s.must(err)
	code := invite[strings.LastIndex(invite, "/")+1:]
	if listed, err := s.shunt("bob", "rooms", "--lan").AwaitText(`"event":"room"`); err != nil || !strings.Contains(listed, code) {
		s.Fatalf("the room %s is not listed: %s %v", code, listed, err)
	}
	bob := s.join("bob", strings.ToLower(code[:3]+"-"+code[3:]))
	s.reach(bob, bob.Started, "direct")
	s.status(bob, playing)
	s.agree(ada, bob)

	ada.Kill()
	killed := time.Now()
	closed := s.await(bob, killed, drive.Is("error"))
	results := bob.Events("result")
	if closed.Reason != "room_closed" || len(results) != 1 || len(results[0].Players) != 4 {
		s.Fatalf("want the final scores of four and room_closed:\n%s", bob.Log())
	}
	s.took("told that the embedded relay's host was killed", closed.At.Sub(killed), 5*time.Second)
}
