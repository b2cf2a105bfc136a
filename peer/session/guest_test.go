package session

import (
	"context"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// guestOfBuiltInRelay returns a guest whose dials fail with *dialErr, once that is set.
func (w *testNetwork) guestOfBuiltInRelay(relay string, dialErr *atomic.Pointer[error]) (host, guest *machine) {
	w.useHub(hub.Config{Embedded: true})
	host = w.host(nil)
	guest = w.boot(home{name: "bob", delay: 25 * time.Millisecond}, func(l Launcher, o Options) *Session {
		dial := l.Dial
		l.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
			if err := dialErr.Load(); err != nil {
				return nil, *err
			}
			return dial(ctx, url)
		}
		return l.Join(signal.Invite{Relay: relay, Code: host.State().Invite.Code}.String(), o)
	})
	w.until("bob playing", guest.in(Playing))
	return host, guest
}

func TestAKilledHostBehindASilentFirewallIsNoticedInSeconds(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		var dialErr atomic.Pointer[error]
		ada, bob := w.guestOfBuiltInRelay("http://192.0.2.7:9293", &dialErr)
		dialErr.Store(&context.DeadlineExceeded)
		ada.kill()
		w.hub.Close()
		if took := w.until("the end", bob.in(Ended)); took > 6*time.Second || bob.State().Message != errHostGone().Error() {
			w.t.Errorf("after %v bob has %+v", took, bob.State())
		}
	})
}

func TestAGuestOfABuiltInRelayOutlastsItsOwnOutageAndATunnels(t *testing.T) {
	playsMinutes(t)
	for name, c := range map[string]struct {
		relay   string
		dialErr error // with one, the connection is closed; otherwise the line falls silent
		outage  time.Duration
		message string
	}{
		"its line is silent":  {"http://192.0.2.7:9293", nil, 30 * time.Second, waitingForConnection},
		"its network is down": {"http://192.0.2.7:9293", &net.DNSError{}, 90 * time.Second, waitingForConnection},
		"the tunnel drops":    {"https://tunnel.test", context.DeadlineExceeded, 90 * time.Second, waitingForHostsGame},
	} {
		t.Run(name, func(t *testing.T) {
			onTestNetwork(t, func(w *testNetwork) {
				var dialErr atomic.Pointer[error]
				ada, bob := w.guestOfBuiltInRelay(c.relay, &dialErr)
				if c.dialErr == nil {
					bob.setCut(true)
				} else {
					dialErr.Store(&c.dialErr)
					bob.closeConns()
				}
				time.Sleep(c.outage)
				if s := bob.State(); s.Phase != Reconnecting || s.Message != c.message {
					w.t.Fatalf("bob has %+v", s)
				}
				dialErr.Store(nil)
				bob.setCut(false)
				if w.until("bob playing", bob.in(Playing)); bob.view().Seats[0] != 1 || !ada.State().Hosting {
					w.t.Errorf("bob is in seat %d", bob.view().Seats[0])
				}
			})
		})
	}
}
