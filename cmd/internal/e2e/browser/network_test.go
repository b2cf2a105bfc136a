//go:build linux

package browser

import (
	"context"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
	"github.com/shunt/shunt/cmd/internal/need"
)

// A network is one lab, and the programs and browsers in its homes.
type network struct {
	testing.TB
	*installation
	lab *natlab.Lab
	dir string
	url string // of the relay, once there is one
}

func newNetwork(t testing.TB, homes ...string) *network {
	t.Helper()
	need.Time(t)
	need.Root(t)
	need.Programs(t, append(natlab.Programs(), "chromium", "setpriv")...)
	n := &network{TB: t, dir: t.TempDir()}
	var err error
	n.installation, err = installed()
	n.must(err)
	n.lab, err = natlab.Up(homes...)
	n.must(err)
	t.Cleanup(func() { n.must(n.lab.Down()) })
	return n
}

func (n *network) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n *network) start(name string, cmd *exec.Cmd) *drive.Process {
	n.Helper()
	cmd.Env = append(slices.Clone(n.env), "SHUNT_HOME="+filepath.Join(n.dir, name))
	p, err := drive.Start(name, cmd)
	n.must(err)
	n.Cleanup(func() {
		if n.Failed() {
			n.Logf("%s:\n%s", name, p.Log())
		}
	})
	return p // Down ends it
}

// relay serves plain http, unless args say otherwise. A tlsonly home cannot then reach its TURN.
func (n *network) relay(args ...string) *drive.Process {
	n.Helper()
	n.url = "http://" + natlab.ServerIPv4
	args = append([]string{"--listen", ":80", "--data", filepath.Join(n.dir, "relay")}, args...)
	relay := n.start("relay", n.lab.Command(natlab.Server, n.Relay, args...))
	_, err := relay.AwaitText("://" + natlab.ServerIPv4)
	n.must(err)
	return relay
}

// serve runs a web server on the relay's machine, and returns its address.
func (n *network) serve(handler http.HandlerFunc) string {
	n.Helper()
	server := &httptest.Server{Config: &http.Server{Handler: handler}}
	n.must(n.lab.Inside(natlab.Server, func() (err error) {
		server.Listener, err = net.Listen("tcp", natlab.ServerIPv4+":0")
		return err
	}))
	server.Start()
	n.Cleanup(server.Close)
	return server.URL
}

// transport makes requests from a home's machine.
func (n *network) transport(home string) *http.Transport {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(_ context.Context, kind, address string) (conn net.Conn, err error) {
		err = n.lab.Inside(home, func() error {
			conn, err = net.Dial(kind, address)
			return err
		})
		return conn, err
	}}
}

// native starts the program, with no window.
func (n *network) native(home, name string, args ...string) *drive.Process {
	n.Helper()
	return n.start(name, n.lab.Command(home, n.Shunt, append(args, "--headless", "--json", "--name", name)...))
}

// host has the program open a room as Ada, in her home, and returns its invite.
func (n *network) host(args ...string) (*drive.Process, string) {
	n.Helper()
	p := n.native("ada", "Ada", append([]string{"host", "--relay", n.url, "--round", "10m"}, args...)...)
	return p, n.await(p, p.Started, drive.Is("hosting")).Invite
}

// stop has a program leave cleanly.
func (n *network) stop(p *drive.Process) {
	n.Helper()
	p.Signal(os.Interrupt)
	_, err := p.Wait()
	n.must(err)
}

func (n *network) await(p *drive.Process, since time.Time, match func(drive.Event) bool) drive.Event {
	n.Helper()
	e, err := p.Await(since, match)
	n.must(err)
	return e
}

// status waits for the next status event that matches.
func (n *network) status(p *drive.Process, match func(drive.Event) bool) drive.Event {
	n.Helper()
	return n.await(p, time.Now(), func(e drive.Event) bool { return e.Event == "status" && match(e) })
}

// car waits until p sees a player's car in a state that matches.
func (n *network) car(p *drive.Process, name string, match func(drive.Player) bool) drive.Player {
	n.Helper()
	car, _ := n.status(p, func(e drive.Event) bool {
		car, ok := e.Players.Find(name)
		return ok && match(car)
	}).Players.Find(name)
	return car
}

func present(car drive.Player) bool { return !car.Away }

// rest waits until a car has stood still for a second.
func (n *network) rest(host *drive.Process, name string) (car drive.Player) {
	n.Helper()
	n.eventually(name+" comes to rest", func() bool {
		last := car
		car = n.car(host, name, present)
		return car == last
	})
	return car
}

func (n *network) eventually(what string, done func() bool) {
	n.Helper()
	for began, poll := time.Now(), time.Tick(50*time.Millisecond); !done(); <-poll {
		if time.Since(began) > drive.Patience {
			n.Fatalf("it never happened that %s", what)
		}
	}
}

// moves checks that a car at rest is set moving by press, as its host sees it.
func (n *network) moves(host *drive.Process, name string, press, release func()) {
	n.Helper()
	const metres = 2
	rest := n.rest(host, name)
	press()
	n.car(host, name, func(car drive.Player) bool { return math.Hypot(car.X-rest.X, car.Y-rest.Y) > metres })
	release()
}

// awaitPath waits for a guest to move to a path.
func (n *network) awaitPath(p *drive.Process, since time.Time, path string) {
	n.Helper()
	n.await(p, since, func(e drive.Event) bool { return e.Event == "path" && e.Path == path })
}

// awaitPlayOn waits until a guest is playing on a path.
func (n *network) awaitPlayOn(p *drive.Process, path string) {
	n.Helper()
	n.eventually(p.Name+" plays on "+path, func() bool {
		n.hostOf(p)
		paths := p.Events("path")
		return len(paths) > 0 && paths[len(paths)-1].Path == path
	})
}

// hostOf returns who hosts, by a player's next status.
func (n *network) hostOf(p *drive.Process) string {
	n.Helper()
	return n.status(p, func(drive.Event) bool { return true }).Host
}

// agree waits until each guest has reported a tick from now on that the host
// has too, and checks that every tick so far has one checksum.
func (n *network) agree(host *drive.Process, guests ...*drive.Process) {
	n.Helper()
	for _, guest := range guests {
		tick := n.status(guest, func(drive.Event) bool { return true }).Tick
		n.await(host, host.Started, func(e drive.Event) bool { return e.Event == "status" && e.Tick >= tick })
		compared, err := drive.Agree(host, guest)
		if n.must(err); compared == 0 {
			n.Fatalf("%s and %s have no tick in common", host.Name, guest.Name)
		}
	}
}
