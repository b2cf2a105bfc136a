package hub

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/signaltest"
)

// listing is a directory that names peers, all of which are the same hub.
type listing struct {
	Directory
	nearIsLost atomic.Bool
}

func (l *listing) Survey() Survey {
	s := Survey{Peers: []string{"https://dead.test", "http://plain.test", "https://middle.test", "https://near.test", "nonsense here"}}
	if l.nearIsLost.Load() {
		s.Lost = []string{"nonsense here", "https://near.test"}
	}
	return s
}

// atNearest opens a room by way of a far relay, and gives test the line to the nearest.
func atNearest(t *testing.T, test func(p *player, near *signaltest.Line, cluster *listing)) {
	cluster := &listing{Directory: NewMemoryDirectory()}
	cfg := Config{Directory: cluster, ICE: func(o Origin, _ signal.Player) []signal.ICEServer {
		return []signal.ICEServer{{URLs: []string{o.Host}}}
	}}
	inRig(t, cfg, func(r *rig) {
		lines := map[string]*signaltest.Line{}
		for url, delay := range map[string]time.Duration{"wss://relay.test/ws": 100, "wss://middle.test/ws": 40, "wss://near.test/ws": 20, "ws://plain.test/ws": 1} {
			lines[url] = signaltest.NewLine(delay*time.Millisecond, func(c signal.Conn) { r.hub.Load().Serve(c, Origin{Host: url}) })
		}
		p := r.player("Ada")
		p.cfg.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
			if lines[url] == nil {
				return nil, errors.New("refused")
			}
			return lines[url].Dial(ctx, url)
		}
		r.must(p.open(signal.Listing{}))
		if room := p.Room(); room.ICE[0].URLs[0] != "wss://near.test/ws" || room.Invite.Relay != "https://near.test" {
			r.t.Errorf("it started at %+v", room)
		}
		test(p, lines["wss://near.test/ws"], cluster)
	})
}

func TestAPlayerStartsAtTheNearestRelayAndFailsOverToTheNext(t *testing.T) {
	for lost, budget := range map[bool]time.Duration{false: 7 * time.Second, true: 4500 * time.Millisecond} {
		for phase := time.Duration(0); phase < 2*time.Second; phase += 150 * time.Millisecond {
			atNearest(t, func(p *player, near *signaltest.Line, cluster *listing) {
				time.Sleep(2*time.Second + phase)
				near.Cut()
				const clusterNotices = 2500 * time.Millisecond
				time.AfterFunc(clusterNotices, func() { cluster.nearIsLost.Store(lost) })
				await[signal.Online](p, 1, budget)
				if room := p.Room(); room.ICE[0].URLs[0] != "wss://middle.test/ws" || room.Epoch != 1 {
					p.rig.t.Errorf("it moved to %+v", room)
				}
			})
		}
	}
}

func TestAHostPassesOverANearerRelayThatOpensNoRooms(t *testing.T) {
	inRig(t, Config{Directory: &listing{Directory: NewMemoryDirectory()}}, func(r *rig) {
		draining := New(Config{})
		defer draining.Close()
		draining.Drain()
		p := r.player("Ada")
		near := signaltest.NewLine(time.Millisecond, func(c signal.Conn) { draining.Serve(c, Origin{}) })
		p.cfg.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
			if url == "wss://near.test/ws" {
				return near.Dial(ctx, url)
			}
			return p.line.Dial(ctx, url)
		}
		r.must(p.open(signal.Listing{}))
		if draining.Counts().Refusals[signal.RelayUnavailable] != 1 {
			r.t.Error("the nearer relay was not asked")
		}
	})
}

func TestAPlayerLeavesNoRelayOnOneSignAlone(t *testing.T) {
	atNearest(t, func(p *player, near *signaltest.Line, cluster *listing) {
		for range 20 {
			near.Cut()
			time.Sleep(2800 * time.Millisecond)
			near.Restore()
			time.Sleep(300 * time.Millisecond)
		}
		cluster.nearIsLost.Store(true)
		time.Sleep(time.Minute)
		if n := len(seen[signal.Offline](p)); n > 0 {
			p.rig.t.Errorf("it gave up its line %d times", n)
		}
	})
}
