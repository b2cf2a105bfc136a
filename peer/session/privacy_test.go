package session

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
	"github.com/shunt/shunt/signal/signaltest"
)

// A tap notes the passwords that pass through it.
type tap struct {
	signal.Conn
	passwords *sync.Map
}

func (c tap) Write(frame []byte) error {
	if m, err := signal.DecodeMessage(frame); err == nil && m.Hello != nil {
		c.passwords.Store(m.Hello.Password, true)
	}
	return c.Conn.Write(frame)
}

func TestThePasswordOfABareCodeReachesOnlyTheRelayWithTheRoom(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(func(o *Options) { o.Password = "sesame" })
		other := hub.New(hub.Config{})
		defer other.Close()
		toOther := signaltest.NewLine(time.Millisecond, func(c signal.Conn) { other.Serve(c, hub.Origin{}) })
		var told sync.Map
		join := func(name, password string) *machine {
			return w.boot(home{name: name}, func(l Launcher, o Options) *Session {
				dial := l.Dial
				l.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
					if !strings.Contains(url, "other.test") {
						return dial(ctx, url)
					}
					conn, err := toOther.Dial(ctx, url)
					return tap{conn, &told}, err
				}
				o.Relay, o.LastRelay, o.Password = "other.test", o.Relay, password
				return l.Join(string(ada.State().Invite.Code), o)
			})
		}
		w.until("bob playing", join("bob", "sesame").in(Playing))
		w.wantReason(join("eve", "guess"), signal.WrongPassword)
		w.wantReason(join("joe", ""), signal.WrongPassword)
		_, asked := told.Load("")
		if _, leaked := told.Load("sesame"); leaked || !asked {
			w.t.Errorf("the other relay was asked: %v; it was told the password: %v", asked, leaked)
		}
	})
}

func TestAHiddenGuestDoesNotAskTheLocalNetwork(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		w.wantReason(w.boot(home{name: "bob"}, func(l Launcher, o Options) *Session {
			l.Nearby = func(context.Context) []signal.Invite {
				w.t.Error("every host on the network was shown this address")
				return nil
			}
			o.RelayOnly = true
			return l.Join(string(signal.NewCode()), o)
		}), signal.NoSuchRoom)
	})
}

func TestAHiddenGuestIsWarnedInTimeToLeaveBeforeDiallingWhatMayBeTheHost(t *testing.T) {
	onTestNetwork(t, func(w *testNetwork) {
		code := string(w.host(nil).State().Invite.Code)
		for _, c := range []struct {
			relay, chosen string
			warned        bool
		}{
			{"http://192.0.2.7:9293", "", true},
			{"http://192.0.2.7:9293", "192.0.2.7:9293", false},
			{"https://relay.test", "", false},
		} {
			var dialled atomic.Bool
			bob := w.boot(home{name: "bob"}, func(l Launcher, o Options) *Session {
				dial := l.Dial
				l.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
					dialled.Store(true)
					return dial(ctx, url)
				}
				o.RelayOnly, o.Relay = true, c.chosen
				return l.Join(c.relay+"/j/"+code, o)
			})
			time.Sleep(3 * time.Second)
			warned := slices.Contains(strings.Fields(bob.State().Message), "address.")
			bob.Leave()
			if <-bob.Done(); warned != c.warned || dialled.Load() == warned {
				w.t.Errorf("%+v: warned %v, dialled %v", c, warned, dialled.Load())
			}
		}
	})
}
