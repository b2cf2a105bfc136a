// Package scenario plays out, with real programs behind real NATs, the things
// that go wrong when friends connect. A scenario fails if the programs do not
// behave, and returns how long they took. The end-to-end tests and the connect
// benchmark run the same ones.
package scenario

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

// T is the part of testing.T that a scenario needs. Fatalf must not return.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	TempDir() string
}

// A Figure is one measurement, with the most that it should be.
type Figure struct {
	Name   string `json:"name"`
	Value  int    `json:"value"`
	Target int    `json:"target"`
	Unit   string `json:"unit"`
}

// A Scenario is one story.
type Scenario struct {
	Name string
	play func(*scene)
}

// All lists the scenarios, the longest first.
func All() []Scenario {
	return []Scenario{
		{"long-outage", longOutage},
		{"matrix", matrix},
		{"internet-matrix", internetMatrix},
		{"internet-faults", internetFaults},
		{"internet-crowd", internetCrowd},
		{"internet-router", internetRouter},
		{"internet-failure", internetFailure},
		{"best-host", bestHost},
		{"best-host-built-in", bestHostOnBuiltInRelay},
		{"wire-cost", wireCost},
		{"home-relay", homeRelay},
		{"home-relay-public-ip", homeRelayWithPublicIP},
		{"migration", migration},
		{"lossy-migration", lossyMigration},
		{"host-and-relay-die", hostAndRelayDie},
		{"bad-line", badLine},
		{"relay-restart", relayRestart},
		{"blackout", blackout},
		{"new-address", newAddress},
		{"restart", restart},
		{"http-tunnel", httpTunnel},
		{"relay-only", relayOnly},
		{"expired-credentials", expiredCredentials},
		{"lobby-migration", lobbyMigration},
		{"best-host-hidden", bestHostWithHiddenAddresses},
		{"best-successor", bestSuccessor},
		{"internet-sshd", internetSSHD},
		{"internet-hidden", internetHidden},
		{"lan", sameNetwork},
		{"vpn", homeLinkBesideVPN},
		{"three-homes", threeHomes},
		{"tls", turnTLS},
		{"ipv6", ipv6},
		{"nat64", nat64},
		{"cloud", cloud},
	}
}

// Play runs the scenario. It needs root and what Programs lists.
func (s Scenario) Play(t T, programs drive.Programs) []Figure {
	stage := &scene{T: t, programs: programs, dir: t.TempDir()}
	s.play(stage)
	return stage.figures
}

// Programs lists what the scenarios need on the PATH.
func Programs() []string {
	return append(natlab.Programs(), "tcpdump", "tc", "miniupnpd", "sshd", "turnserver")
}

// A scene is one lab and the programs running in it.
type scene struct {
	T
	programs drive.Programs
	dir      string
	lab      *natlab.Lab
	relayURL string
	env      []string // for the programs started from now on
	figures  []Figure
}

// up builds the lab, with 25 ms each way on the line of every home that names no delay.
func (s *scene) up(homes ...string) {
	s.Helper()
	for i := range homes {
		if !strings.Contains(homes[i], ":") {
			homes[i] += ":25"
		}
	}
	var err error
	s.lab, err = natlab.Up(homes...)
	s.must(err)
	s.Cleanup(func() { s.must(s.lab.Down()) })
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatalf("%v", err)
	}
}

func (s *scene) took(name string, d, target time.Duration) {
	s.figures = append(s.figures, Figure{name, int(d.Milliseconds()), int(target.Milliseconds()), "ms"})
}

func (s *scene) start(home, name, program string, args ...string) *drive.Process {
	s.Helper()
	cmd := s.lab.Command(home, program, args...)
	// Nothing is inherited, so that no proxy or relay setting of this machine applies.
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "SHUNT_HOME=" + filepath.Join(s.dir, home)}, s.env...)
	p, err := drive.Start(name, cmd)
	s.must(err)
	s.Cleanup(p.Kill)
	return p
}

// relay starts the usual relay, with ports that even a tcponly home can reach.
func (s *scene) relay(args ...string) *drive.Process {
	s.Helper()
	s.relayURL = "http://" + natlab.ServerIPv4
	return s.relayAt(natlab.Server, "80", append([]string{"--turn-listen", ":443"}, args...)...)
}

func (s *scene) relayAt(home, port string, args ...string) *drive.Process {
	s.Helper()
	p := s.start(home, "relay", s.programs.Relay, append([]string{"--listen", ":" + port, "--data", filepath.Join(s.dir, "relay")}, args...)...)
	s.awaitPort(p, home, "127.0.0.1:"+port)
	return p
}

func (s *scene) awaitPort(p *drive.Process, home, address string) {
	s.Helper()
	for poll := time.Tick(10 * time.Millisecond); ; <-poll {
		conn, err := s.dial(home, address)
		if err == nil {
			s.must(conn.Close())
			return
		}
		if time.Since(p.Started) > drive.Patience {
			s.Fatalf("%s does not listen: %v\n%s", p.Name, err, p.Log())
		}
	}
}

func (s *scene) dial(home, address string) (conn net.Conn, err error) {
	err = s.lab.Inside(home, func() error {
		conn, err = net.DialTimeout("tcp", address, time.Second)
		return err
	})
	return conn, err
}

// shunt starts a headless player. Who is "home" or "home/name".
func (s *scene) shunt(who string, args ...string) *drive.Process {
	s.Helper()
	home, _, _ := strings.Cut(who, "/")
	name := who[strings.Index(who, "/")+1:]
	return s.start(home, name, s.programs.Shunt, append(args, "--headless", "--json", "--verbose", "--name", name)...)
}

// host opens a room whose round outlasts any scenario, and returns its invite.
func (s *scene) host(who string, args ...string) (*drive.Process, string) {
	s.Helper()
	base := []string{"host", "--autopilot", "--round", "10m"}
	if s.relayURL != "" {
		base = append(base, "--relay", s.relayURL)
	}
	p := s.shunt(who, append(base, args...)...)
	return p, s.await(p, p.Started, drive.Is("hosting")).Invite
}

// join returns once the guest is playing.
func (s *scene) join(who, invite string, args ...string) *drive.Process {
	s.Helper()
	p := s.shunt(who, append([]string{"join", invite, "--autopilot"}, args...)...)
	s.await(p, p.Started, drive.Is("joined"))
	return p
}

func (s *scene) await(p *drive.Process, since time.Time, match func(drive.Event) bool) drive.Event {
	s.Helper()
	e, err := p.Await(since, match)
	s.must(err)
	return e
}

// reach waits for a guest to move to a path.
func (s *scene) reach(p *drive.Process, since time.Time, path string) drive.Event {
	s.Helper()
	return s.await(p, since, func(e drive.Event) bool { return e.Event == "path" && e.Path == path })
}

// status waits for the next status event that matches.
func (s *scene) status(p *drive.Process, match func(drive.Event) bool) drive.Event {
	s.Helper()
	return s.await(p, time.Now(), func(e drive.Event) bool { return e.Event == "status" && match(e) })
}

// agree waits until all have reported a tick from now on, and checks that every
// tick so far has one checksum.
func (s *scene) agree(players ...*drive.Process) {
	s.Helper()
	tick := s.status(players[0], func(drive.Event) bool { return true }).Tick
	for _, p := range players {
		s.await(p, p.Started, func(e drive.Event) bool { return e.Event == "status" && e.Tick >= tick })
	}
	compared, err := drive.Agree(players...)
	s.must(err)
	if compared < len(players)-1 {
		s.Fatalf("only %d checksums could be compared", compared)
	}
}

// never fails if any of the players has reported an event of a kind since then.
func (s *scene) never(kind string, since time.Time, players ...*drive.Process) {
	s.Helper()
	for _, p := range players {
		for _, e := range p.Events(kind) {
			if e.At.After(since) {
				s.Fatalf("%s reported %s:\n%s", p.Name, kind, p.Log())
			}
		}
	}
}

func playing(e drive.Event) bool { return e.Phase == "playing" }

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }
