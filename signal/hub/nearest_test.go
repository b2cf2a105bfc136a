package hub

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/signaltest"
)

// listing is a directory that names peers, all of which are the same hub.
type listing struct{ Directory }

func (listing) Peers() []string {
	return []string{"https://dead.test", "http://plain.test", "https://middle.test", "https://near.test", "nonsense here"}
}

func TestAPlayerStartsAtTheNearestRelayAndFailsOverToTheNext(t *testing.T) {
	cfg := Config{Directory: listing{NewMemoryDirectory()}, ICE: func(o Origin, _ signal.Player) []signal.ICEServer {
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
		lines["wss://near.test/ws"].Cut()
		await[signal.Online](p, 1, 7*time.Second)
		if room := p.Room(); room.ICE[0].URLs[0] != "wss://middle.test/ws" || room.Epoch != 1 {
			r.t.Errorf("it moved to %+v", room)
		}
	})
}
