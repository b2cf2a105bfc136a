package scenario

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

const (
	linkTarget         = 3 * time.Second
	deadProviderTarget = 3 * time.Second
	failureTarget      = 10 * time.Second
)

// upWithProviders builds a lab that has no relay: only stand-ins for the public tunnels, and coturn for STUN.
func (s *scene) upWithProviders(homes ...string) *natlab.Providers {
	s.Helper()
	s.up(append(homes, natlab.ProviderHomes()...)...)
	certificate, err := tls.LoadX509KeyPair(s.certificate(natlab.ProviderNames()...))
	s.must(err)
	providers, err := s.lab.StartProviders(certificate)
	s.Cleanup(providers.Close)
	s.must(err)
	s.coturn()
	return providers
}

func (s *scene) coturn() {
	s.Helper()
	p := s.start(natlab.Server, "coturn", "turnserver", natlab.STUNFlags(s.dir)...)
	s.awaitPort(p, natlab.Server, natlab.ServerIPv4+":3478")
}

// hostOnInternet opens a room with --internet, and returns its hosting event and how long that took.
func (s *scene) hostOnInternet(who string, args ...string) (*drive.Process, drive.Event, time.Duration) {
	s.Helper()
	p, _ := s.host(who, append([]string{"--internet"}, args...)...)
	hosting := p.Events("hosting")[0]
	return p, hosting, hosting.At.Sub(p.Started)
}

// wantLink checks how an event's link leads to the host, and what it holds.
func (s *scene) wantLink(p *drive.Process, e drive.Event, via, part string) {
	s.Helper()
	if e.LANOnly || e.Via != via || !strings.Contains(e.Invite, part) {
		s.Fatalf("want a link by %s that holds %q, got %+v\n%s", via, part, e, p.Log())
	}
}

func (s *scene) stop(players ...*drive.Process) {
	s.Helper()
	for _, p := range slices.Backward(players) {
		p.Signal(os.Interrupt)
	}
	for _, p := range players {
		_, err := p.Wait()
		s.must(err)
	}
}

func internetMatrix(s *scene) {
	kinds := []string{"open", "cone", "symmetric", "cgnat", "tcponly"}
	var homes []string
	for _, kind := range kinds {
		homes = append(homes, "h"+kind+"="+kind, "g"+kind+"="+kind)
	}
	s.upWithProviders(homes...)
	for _, hostKind := range kinds {
		host, hosting, took := s.hostOnInternet("h" + hostKind)
		if hostKind == "tcponly" {
			s.wantLink(host, hosting, "tunnel", ".pinggy.link/j/")
			s.took("tcponly host: link, from the third provider", took, linkTarget+2*deadProviderTarget)
		} else {
			s.wantLink(host, hosting, "tunnel", ".srv.us/j/")
			s.took(hostKind+" host: link", took, linkTarget)
		}
		players := []*drive.Process{host}
		for _, kind := range kinds {
			players = append(players, s.join("g"+kind, hosting.Invite))
		}
		for i, kind := range kinds {
			path := "websocket"
			if bestPath(hostKind, kind) == "direct" {
				path = "direct"
			}
			s.getsInWithin(hostKind+" host, "+kind+" guest", players[i+1], path, time.Second)
		}
		s.agree(players...)
		s.stop(players...)
	}
}

// internetFaults drops the tunnel and renames it. Bob plays on a direct path, and Eve through the tunnel.
func internetFaults(s *scene) {
	providers := s.upWithProviders("ada=cone", "bob=cone", "eve=symmetric")
	ada, hosting, _ := s.hostOnInternet("ada")
	bob, eve := s.join("bob", hosting.Invite), s.join("eve", hosting.Invite)
	settled := s.reach(bob, bob.Started, "direct").At
	seat := func() int {
		car, _ := s.status(eve, playing).Players.Find("eve")
		return car.Seat
	}
	before := seat()

	dropped := time.Now()
	providers.SrvUS.SetDown(true)
	s.await(eve, dropped, drive.Is("stalled"))
	s.await(bob, dropped.Add(4*time.Second), drive.Is("status"))
	back := time.Now()
	providers.SrvUS.SetDown(false)
	s.took("a tunnel's guest plays again after the provider is back", s.await(eve, back, drive.Is("resumed")).At.Sub(back), 3*time.Second)
	if after := seat(); after != before {
		s.Fatalf("Eve had seat %d, and now has %d", before, after)
	}
	s.agree(ada, bob, eve)
	s.never("stalled", settled, bob)
	s.never("invite", ada.Started, ada)
	s.never("host_changed", ada.Started, bob, eve)
	s.stop(ada, bob, eve)

	providers.SrvUS.SetDown(true)
	ada, hosting, _ = s.hostOnInternet("ada")
	s.wantLink(ada, hosting, "tunnel", "https://n1.lhr.life/j/")
	bob, eve = s.join("bob", hosting.Invite), s.join("eve", hosting.Invite)
	settled = s.reach(bob, bob.Started, "direct").At
	learn := func(name string, players ...*drive.Process) {
		for _, p := range players {
			s.await(p, p.Started, func(e drive.Event) bool { return e.Event == "invite" && e.Invite == "https://"+name+"/j/"+hosting.Code })
		}
	}
	providers.LocalhostRun.Rename()
	learn("n2.lhr.life", ada, bob, eve)
	s.stop(eve)

	// The next connection has a third name, which Bob can learn only on his direct path.
	dropped = time.Now()
	providers.LocalhostRun.SetDown(true)
	providers.LocalhostRun.SetDown(false)
	learn("n3.lhr.life", ada, bob)
	s.took("a direct guest learns the new name after a drop", time.Since(dropped), 3*time.Second)
	_, err := bob.AwaitText("back on the relay")
	s.must(err)
	s.agree(ada, bob, s.join("eve", bob.Events("invite")[1].Invite))
	s.never("stalled", settled, bob)
}

func internetFailure(s *scene) {
	s.upWithProviders("ada=cone", "bob=cone")
	ada, _, usual := s.hostOnInternet("ada")
	s.stop(ada)
	if log := ada.Log(); !strings.Contains(log, "may contact") || !strings.Contains(log, "stun.l.google.com") {
		s.Fatalf("the first use did not list the services:\n%s", log)
	}

	s.must(s.lab.Cut("srvus"))
	ada, hosting, took := s.hostOnInternet("ada")
	s.wantLink(ada, hosting, "tunnel", ".lhr.life/j/")
	s.took("added by a dead provider", took-usual, deadProviderTarget)
	if s.stop(ada); strings.Contains(ada.Log(), "may contact") {
		s.Fatalf("the answer was not remembered:\n%s", ada.Log())
	}

	s.must(s.lab.Cut("ada"))
	ada, hosting, took = s.hostOnInternet("ada")
	s.took("total failure reported", took, failureTarget)
	_, err := ada.AwaitText("let a friend host")
	if s.must(err); !hosting.LANOnly || !strings.Contains(ada.Log(), "Pinggy: no") || !strings.Contains(ada.Log(), "Your router: it does not answer") {
		s.Fatalf("want a room for this network, and what failed:\n%s", ada.Log())
	}
	s.must(s.lab.Mend("ada"))
	later := s.await(ada, ada.Started, drive.Is("invite"))
	s.wantLink(ada, later, "tunnel", "/j/"+hosting.Code)
	s.agree(ada, s.join("bob", later.Invite))
}

// internetHidden records what reaches a guest of a host who hides her address.
func internetHidden(s *scene) {
	providers := s.upWithProviders("ada=open", "bob=open", "eve=cone")
	quiet, _ := s.host("eve")
	s.status(quiet, playing)
	if down, up, err := s.lab.Count("eve"); err != nil || down+up > 0 {
		s.Fatalf("without --internet, %d bytes left the home (%v)", up, err)
	}

	captured := s.capture("bob")
	ada, hosting, _ := s.hostOnInternet("ada", "--relay-only")
	bob := s.join("bob", hosting.Invite)
	s.await(bob, bob.Started.Add(pathTarget), drive.Is("status"))
	s.agree(ada, bob)
	s.stop(ada, bob)
	if packets := captured(); len(bob.Events("path")) != 1 || shows(packets, s.lab.Address("ada")) || !shows(packets, natlab.ServerIPv4) {
		s.Fatalf("want all play in the tunnel, and the host's address nowhere:\n%s", bob.Log())
	}

	providers.SrvUS.SetDown(true)
	providers.LocalhostRun.SetDown(true)
	if ada, hosting, _ = s.hostOnInternet("eve/again", "--relay-only"); !hosting.LANOnly || providers.Pinggy.Logins() > 0 {
		s.Fatalf("want no link rather than Pinggy's:\n%s", ada.Log())
	}
}

// internetSSHD uses a plain OpenSSH server as the provider.
func internetSSHD(s *scene) {
	s.up("ada=cone", "bob=cone")
	s.coturn()
	public, keys := "http://"+natlab.ServerIPv4+":8080", filepath.Join(s.dir, "authorized_keys")
	sshd := s.sshd("first", keys, public)
	me, err := user.Current()
	s.must(err)
	flags := []string{"--tunnel", "ssh://" + me.Username + "@" + natlab.ServerIPv4 + ":2222/8080", "--stun", natlab.ServerIPv4}
	diagnose := func(wantStatus int, wantText ...string) {
		s.Helper()
		doctor := s.shunt("ada", append([]string{"doctor", "--internet"}, flags...)...)
		status, err := doctor.Wait()
		for _, text := range wantText {
			if s.must(err); status != wantStatus || !strings.Contains(doctor.Log(), text) {
				s.Fatalf("want status %d and %q, got %d:\n%s\n%s", wantStatus, text, status, doctor.Log(), sshd.Log())
			}
		}
	}
	publicKey := filepath.Join(s.dir, "ada", "tunnel", "id_ed25519.pub")
	diagnose(1, publicKey)
	key, err := os.ReadFile(publicKey)
	s.must(err)
	s.must(os.WriteFile(keys, key, 0o600))
	diagnose(0, `"tunnel","ok":true`, `"router","ok":false`, "sees this machine as "+s.lab.Address("ada"))

	ada, hosting, took := s.hostOnInternet("ada", flags...)
	s.wantLink(ada, hosting, "tunnel", public+"/j/")
	s.took("link from OpenSSH", took, linkTarget)
	bob := s.join("bob", hosting.Invite)
	s.getsInWithin("guest through OpenSSH", bob, "direct", time.Second)
	s.agree(ada, bob)
	s.wantOnlyTheRoom("bob", public, hosting.Code)
	s.stop(ada, bob, sshd)

	sshd = s.sshd("second", keys, public)
	diagnose(1, "its key has changed")
}

// sshd starts OpenSSH on the lab's server with a new host key. All that a login does is print a link.
func (s *scene) sshd(name, authorizedKeys, link string) *drive.Process {
	s.Helper()
	hostKey := filepath.Join(s.dir, name)
	s.must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", hostKey).Run())
	s.must(os.MkdirAll("/run/sshd", 0o755))
	program, err := exec.LookPath("sshd")
	s.must(err)
	args := []string{"-D", "-e", "-f", os.DevNull, "-p", "2222", "-h", hostKey}
	for _, option := range []string{
		"PidFile none", "StrictModes no", "PasswordAuthentication no", "GatewayPorts yes",
		"AuthorizedKeysFile " + authorizedKeys, "ForceCommand echo Your link is " + link + ".",
	} {
		args = append(args, "-o", option)
	}
	p := s.start(natlab.Server, "sshd", program, args...)
	s.awaitPort(p, natlab.Server, "127.0.0.1:2222")
	return p
}

// wantOnlyTheRoom checks what a relay shows to a home outside.
func (s *scene) wantOnlyTheRoom(home, relay, code string) {
	s.Helper()
	for _, path := range []string{"/", "/metrics", "/stats", "/api/rooms", "/healthz", "/j/" + code} {
		want := http.StatusNotFound
		if strings.HasPrefix(path, "/j/") {
			want = http.StatusOK
		}
		response, err := s.browser(home).Get(relay + path)
		s.must(err)
		if s.must(response.Body.Close()); response.StatusCode != want {
			s.Fatalf("%s%s answered %s, want %d", relay, path, response.Status, want)
		}
	}
	stranger := s.shunt(home+"/stranger", "host", "--relay", relay)
	if refusal := s.await(stranger, stranger.Started, drive.Is("error")); !strings.Contains(refusal.Message, "serves only their room") {
		s.Fatalf("a stranger who opened a room got %+v", refusal)
	}
}

// internetRouter has hosts behind symmetric NATs, whose routers each map ports by one protocol.
func internetRouter(s *scene) {
	guests := []string{"open", "cone", "symmetric", "cgnat"}
	homes := []string{"pcp=symmetric", "natpmp=symmetric", "upnp=symmetric", "double=cgnat"}
	for _, kind := range guests {
		homes = append(homes, "g"+kind+"="+kind)
	}
	providers := s.upWithProviders(homes...)
	wantMappings := func(home string, want int) {
		s.Helper()
		if n, err := s.lab.Mappings(home); n != want {
			s.Fatalf("the %s router has %d mappings, want %d (%v)", home, n, want, err)
		}
	}

	// With a tunnel, the link is the tunnel's and the mapping carries play.
	s.must(s.lab.Map("pcp", "pcp"))
	host, hosting, _ := s.hostOnInternet("pcp")
	s.wantLink(host, hosting, "tunnel", "https://")
	players := []*drive.Process{host}
	for _, kind := range guests {
		players = append(players, s.join("g"+kind, hosting.Invite))
	}
	for i, kind := range guests {
		s.getsInWithin("mapping router, "+kind+" guest", players[i+1], bestPath("symmetric", kind), time.Second)
	}
	s.await(host, hosting.At.Add(7*time.Second), drive.Is("status")) // the first lease was for 4 s
	wantMappings("pcp", 2)
	s.wantOnlyTheRoom("gcone", "http://"+s.lab.Address("pcp")+":9293", hosting.Code)
	s.agree(players...)
	s.stop(players...)
	wantMappings("pcp", 0)

	providers.Close()
	for _, protocol := range []string{"natpmp", "upnp"} {
		s.must(s.lab.Map(protocol, protocol))
		host, hosting, took := s.hostOnInternet(protocol)
		s.wantLink(host, hosting, "router", fmt.Sprintf("http://%s:9293/j/", s.lab.Address(protocol)))
		s.took("link from the router by "+protocol, took, linkTarget)
		guest := s.join("gsymmetric", hosting.Invite)
		s.getsIn("guest by that link", guest, "turn-udp")
		wantMappings(protocol, 2)
		s.stop(host, guest)
		wantMappings(protocol, 0)
	}

	s.must(s.lab.Map("double", "upnp"))
	if host, hosting, _ = s.hostOnInternet("double"); !hosting.LANOnly || !strings.Contains(hosting.Invite, "//192.168.") {
		s.Fatalf("a router behind a carrier's NAT was believed:\n%s", host.Log())
	}
	wantMappings("double", 0)
}
