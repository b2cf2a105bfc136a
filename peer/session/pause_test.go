package session

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal/hub"
)

// A pauseRoom is a match on direct paths, 25 ms from the relay. It notes each change of host.
type pauseRoom struct {
	*testNetwork
	ada *machine

	changesMu sync.Mutex
	gaps      []time.Duration
}

var keptSecret = []byte("kept across restarts")

func inPauseRoom(t *testing.T, seed uint64, guests int, loss float64, test func(*pauseRoom)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &pauseRoom{testNetwork: newTestNetwork(t, seed)}
		if loss == 0 { // a clean line is steady too
			r.jitter = time.Millisecond
		}
		r.useHub(hub.Config{Secret: keptSecret})
		r.observe = func(_ *machine, e Event) {
			if changed, ok := e.(HostChanged); ok {
				r.changesMu.Lock()
				defer r.changesMu.Unlock()
				r.gaps = append(r.gaps, changed.Gap)
			}
		}
		r.ada = r.boot(home{name: "ada", delay: 25 * time.Millisecond, direct: true, loss: loss}, func(l Launcher, o Options) *Session {
			longRound(&o)
			o.Unattended = true
			return l.Host(o)
		})
		r.until("ada hosting", r.ada.in(Playing))
		for i := range guests {
			r.tryJoin(home{name: fmt.Sprint("p", i), delay: 25 * time.Millisecond, direct: true}, r.ada, func(o *Options) { o.Unattended = true })
		}
		r.ada.Request(&room.SetMatch{Running: true})
		time.Sleep(4*time.Second + time.Duration(seed)*37*time.Millisecond)
		test(r)
	})
}

func (r *pauseRoom) changes() []time.Duration {
	r.changesMu.Lock()
	defer r.changesMu.Unlock()
	return slices.Clone(r.gaps)
}

func (r *pauseRoom) restartRelay(down time.Duration) {
	r.hub.Close()
	time.Sleep(down)
	r.useHub(hub.Config{Secret: keptSecret, Restarted: true})
}

func TestThePauseWhenAHostDies(t *testing.T) {
	var killed, withRelay []time.Duration
	for seed := range uint64(11) {
		inPauseRoom(t, seed, 3, 0, func(r *pauseRoom) {
			r.ada.kill()
			r.until("a new host", func() bool { return len(r.changes()) == 3 })
			killed = append(killed, slices.Max(r.changes()))
		})
		inPauseRoom(t, seed, 3, 0, func(r *pauseRoom) {
			r.hub.Close()
			r.ada.kill()
			r.restartRelay(2*time.Second + time.Duration(seed)*37*time.Millisecond)
			withRelay = append(withRelay, r.until("a new host", func() bool { return len(r.changes()) == 3 }))
		})
	}
	slices.Sort(killed)
	slices.Sort(withRelay)
	t.Logf("killed: %v\nwith its relay, from the relay's return: %v", killed, withRelay)
	if killed[len(killed)/2] > 500*time.Millisecond || slices.Max(withRelay) > 1500*time.Millisecond {
		t.Error("the pauses are too long")
	}
}

// One guest is the fewest witnesses that a host can have.
func TestALivingHostOnAPoorLineIsKept(t *testing.T) {
	trials := 40
	if testing.Short() {
		trials = 3
	}
	for name, fault := range map[string]func(*pauseRoom){
		"its connection to the relay is closed": func(r *pauseRoom) { r.ada.closeConns(); time.Sleep(30 * time.Millisecond) },
		"the relay restarts":                    func(r *pauseRoom) { r.restartRelay(time.Second) },
	} {
		for _, loss := range []float64{0.15, 0.3} {
			deposed := 0
			for seed := range uint64(trials) {
				inPauseRoom(t, seed, 1, loss, func(r *pauseRoom) {
					fault(r)
					r.ada.line.Cut() // its first attempts to return are lost
					time.Sleep(1500 * time.Millisecond)
					r.ada.line.Restore()
					time.Sleep(2 * time.Second)
					deposed += min(len(r.changes()), 1)
				})
			}
			t.Logf("%s, at %.0f%% loss: deposed in %d of %d rooms", name, 100*loss, deposed, trials)
			if loss < 0.2 && deposed > 0 {
				t.Error("a living host was replaced")
			}
		}
	}
}
