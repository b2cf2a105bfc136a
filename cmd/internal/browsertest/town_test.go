//go:build linux

package browsertest

import (
	"math"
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

// A town is one lab, and the programs and browsers in its homes.
type town struct {
	testing.TB
	*installation
	lab *natlab.Lab
	dir string
	url string // of the relay, once there is one
}

func newTown(t testing.TB, homes ...string) *town {
	t.Helper()
	need.Time(t)
	need.Root(t)
	need.Programs(t, append(natlab.Programs(), "chromium", "setpriv")...)
	w := &town{TB: t, dir: t.TempDir()}
	var err error
	w.installation, err = installed()
	w.must(err)
	w.lab, err = natlab.Up(homes...)
	w.must(err)
	t.Cleanup(func() { w.must(w.lab.Down()) })
	return w
}

func (w *town) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *town) start(name string, cmd *exec.Cmd) *drive.Process {
	w.Helper()
	cmd.Env = append(slices.Clone(w.env), "SHUNT_HOME="+filepath.Join(w.dir, name))
	p, err := drive.Start(name, cmd)
	w.must(err)
	w.Cleanup(func() {
		if w.Failed() {
			w.Logf("%s:\n%s", name, p.Log())
		}
	})
	return p // Down ends it
}

// relay serves plain http, unless args say otherwise. A tlsonly home cannot then reach its TURN.
func (w *town) relay(args ...string) {
	w.Helper()
	w.url = "http://" + natlab.ServerIPv4
	args = append([]string{"--listen", ":80", "--data", filepath.Join(w.dir, "relay")}, args...)
	_, err := w.start("relay", w.lab.Command(natlab.Server, w.Relay, args...)).AwaitText("://" + natlab.ServerIPv4)
	w.must(err)
}

// native starts the program, with no window.
func (w *town) native(home, name string, args ...string) *drive.Process {
	w.Helper()
	return w.start(name, w.lab.Command(home, w.Shunt, append(args, "--headless", "--json", "--name", name)...))
}

// host has the program open a room as Ada, in her home, and returns its invite.
func (w *town) host(args ...string) (*drive.Process, string) {
	w.Helper()
	p := w.native("ada", "Ada", append([]string{"host", "--relay", w.url, "--round", "10m"}, args...)...)
	return p, w.await(p, p.Started, drive.Is("hosting")).Invite
}

// stop has a program leave cleanly.
func (w *town) stop(p *drive.Process) {
	w.Helper()
	p.Signal(os.Interrupt)
	_, err := p.Wait()
	w.must(err)
}

func (w *town) await(p *drive.Process, since time.Time, match func(drive.Event) bool) drive.Event {
	w.Helper()
	e, err := p.Await(since, match)
	w.must(err)
	return e
}

// status waits for the next status event that matches.
func (w *town) status(p *drive.Process, match func(drive.Event) bool) drive.Event {
	w.Helper()
	return w.await(p, time.Now(), func(e drive.Event) bool { return e.Event == "status" && match(e) })
}

// car waits until p sees a player's car in a state that matches.
func (w *town) car(p *drive.Process, name string, match func(drive.Player) bool) drive.Player {
	w.Helper()
	car, _ := w.status(p, func(e drive.Event) bool {
		car, ok := e.Players.Find(name)
		return ok && match(car)
	}).Players.Find(name)
	return car
}

func present(car drive.Player) bool { return !car.Away }

// rest waits until a car has stood still for a second.
func (w *town) rest(host *drive.Process, name string) (car drive.Player) {
	w.Helper()
	w.eventually(name+" comes to rest", func() bool {
		last := car
		car = w.car(host, name, present)
		return car == last
	})
	return car
}

func (w *town) eventually(what string, done func() bool) {
	w.Helper()
	for began, poll := time.Now(), time.Tick(50*time.Millisecond); !done(); <-poll {
		if time.Since(began) > drive.Patience {
			w.Fatalf("it never happened that %s", what)
		}
	}
}

// moves checks that a car at rest is set moving by press, as its host sees it.
func (w *town) moves(host *drive.Process, name string, press, release func()) {
	w.Helper()
	const metres = 2
	rest := w.rest(host, name)
	press()
	w.car(host, name, func(car drive.Player) bool { return math.Hypot(car.X-rest.X, car.Y-rest.Y) > metres })
	release()
}

// reach waits for a guest to move to a path.
func (w *town) reach(p *drive.Process, since time.Time, path string) {
	w.Helper()
	w.await(p, since, func(e drive.Event) bool { return e.Event == "path" && e.Path == path })
}

// settleOn waits until a guest is playing on a path.
func (w *town) settleOn(p *drive.Process, path string) {
	w.Helper()
	w.eventually(p.Name+" plays on "+path, func() bool {
		w.hostOf(p)
		paths := p.Events("path")
		return len(paths) > 0 && paths[len(paths)-1].Path == path
	})
}

// hostOf returns who hosts, by a player's next status.
func (w *town) hostOf(p *drive.Process) string {
	w.Helper()
	return w.status(p, func(drive.Event) bool { return true }).Host
}

// agree waits until each guest has reported a tick from now on that the host
// has too, and checks that every tick so far has one checksum.
func (w *town) agree(host *drive.Process, guests ...*drive.Process) {
	w.Helper()
	for _, guest := range guests {
		tick := w.status(guest, func(drive.Event) bool { return true }).Tick
		w.await(host, host.Started, func(e drive.Event) bool { return e.Event == "status" && e.Tick >= tick })
		compared, err := drive.Agree(host, guest)
		if w.must(err); compared == 0 {
			w.Fatalf("%s and %s have no tick in common", host.Name, guest.Name)
		}
	}
}
