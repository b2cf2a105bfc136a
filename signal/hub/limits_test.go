package hub

import (
	"bytes"
	"context"
	"net/netip"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/internal/frame"
)

func TestGuessingIsLimitedButTheHouseGetsIn(t *testing.T) {
	inRig(t, Config{Accounts: names{}}, func(r *rig) {
		open, _ := r.room(0)
		locked, guesser := r.player("Locked"), r.player("Guesser")
		locked.cfg.Password = "right"
		r.must(locked.open(signal.Listing{}))
		sibling := func(password string) *player {
			p := r.player("Sibling")
			p.addr, p.cfg.Password = guesser.addr, password
			return p
		}
		guessesUntilLimited := func(wrong signal.Reason, guess func() error) {
			r.t.Helper()
			for n := 0; ; n++ {
				err := guess()
				if signal.ReasonOf(err) == signal.RateLimited && n >= 4 {
					return
				}
				if r.refused(err, wrong); n > guessBurst+2 {
					r.t.Fatalf("%s is never limited", wrong)
				}
			}
		}
		// Sixteen friends each find out that there is a password, slip once, and get in.
		for range 16 {
			r.refused(sibling("").join(locked.code()), signal.WrongPassword)
			r.refused(sibling("Right").join(locked.code()), signal.WrongPassword)
			r.must(sibling("right").join(locked.code()))
		}
		guesser.cfg.Password = "wrong"
		guessesUntilLimited(signal.WrongPassword, func() error { return guesser.join(locked.code()) })
		r.refused(sibling("right").join(locked.code()), signal.RateLimited)
		elsewhere := r.player("Elsewhere")
		elsewhere.cfg.Password = "right"
		r.must(elsewhere.join(locked.code()))
		if n := len(seen[signal.Joined](locked)); n > 17 {
			r.t.Errorf("the host heard of %d players", n)
		}

		guessesUntilLimited(signal.NoSuchRoom, func() error { return guesser.join(signal.NewCode()) })
		_, err := r.hub.Load().LookUp(guesser.addr, open.code())
		r.refused(err, signal.RateLimited)
		time.Sleep(guessEvery)
		r.must(sibling("").join(open.code()))
		r.refused(guesser.join(signal.NewCode()), signal.NoSuchRoom)
		r.must(sibling("").join(open.code())) // a code that the house knows costs nothing

		guessesUntilLimited(signal.BadLinkCode, func() error {
			conn, m := guesser.rawHello(signal.Hello{Account: &signal.AccountRequest{Action: signal.AccountRedeem}})
			conn.Close()
			return m.Error
		})
	})
}

func TestRoomsAndConnectionsAreLimited(t *testing.T) {
	inRig(t, Config{Limits: Limits{Rooms: 3, Connections: 5, PerAddress: 2}}, func(r *rig) {
		at := func(addr string) *player {
			time.Sleep(time.Second)
			p := r.player(addr)
			p.addr = netip.MustParseAddr(addr)
			return p
		}
		host, second := at("2001:db8::1"), at("2001:db8::2")
		r.must(host.open(signal.Listing{}))
		r.must(second.open(signal.Listing{}))
		r.refused(at("2001:db8::3").join(host.code()), signal.RateLimited)
		second.kill()
		r.refused(at("2001:db8::4").open(signal.Listing{}), signal.RateLimited)
		r.must(at("2001:db8:1::1").open(signal.Listing{}))
		r.refused(at("192.0.2.1").open(signal.Listing{}), signal.RelayFull)
		for _, addr := range []string{"192.0.2.2", "192.0.2.3", "192.0.2.4"} {
			r.must(at(addr).join(host.code()))
		}
		r.refused(at("192.0.2.5").join(host.code()), signal.RelayFull)
	})
}

func TestBandwidthIsLimitedAndCanBeCapped(t *testing.T) {
	const limit = 10_000
	inRig(t, Config{Limits: Limits{Bandwidth: limit}}, func(r *rig) {
		host, guests := r.room(1)
		for range 500 {
			guests[0].Send(host.Self(), make([]byte, 1000))
			time.Sleep(20 * time.Millisecond)
		}
		time.Sleep(time.Second)
		got := len(seen[signal.Datagram](host))
		if got*1000 < 9*limit || got*1000 > (10+bandwidthBurst)*limit {
			r.t.Errorf("%d kB passed in 10 s", got)
		}
		r.hub.Load().SetCapped(true)
		guests[0].Send(host.Self(), []byte("x"))
		guests[0].Signal(host.Self(), []byte("x"))
		r.refused(r.player("New").open(signal.Listing{}), signal.RelayFull)
		if len(seen[signal.Datagram](host)) != got || len(seen[signal.Signal](host)) != 1 {
			r.t.Error("a capped hub should pass signals and no datagrams")
		}
	})
}

func TestAFloodingGuestIsDroppedAndTheRestPlayOn(t *testing.T) {
	for _, junk := range [][]byte{
		frame.New(frame.Datagram, 1, make([]byte, 100)), frame.New(frame.Signal, 1, make([]byte, signal.MaxSignal)),
		frame.New(frame.Ping, 0, nil), []byte(`{"silent":1}`), []byte(`{"rename":"x"}`), []byte("garbage"),
	} {
		inRig(t, Config{}, func(r *rig) {
			host, guests := r.room(1)
			conn, _ := r.player("Flood").rawHello(signal.Hello{Code: host.code()})
			defer conn.Close()
			for range 100 {
				for range 100 {
					r.must(conn.Write(junk))
				}
				guests[0].Send(host.Self(), []byte("input"))
				time.Sleep(16 * time.Millisecond)
			}
			time.Sleep(time.Second)
			inputs := 0
			for _, d := range seen[signal.Datagram](host) {
				if d.From == guests[0].Self() {
					inputs++
				}
			}
			if room := host.Room(); inputs != 100 || room.Epoch != 1 || len(room.Members) != 2 || len(seen[signal.Offline](host)) != 0 {
				r.t.Errorf("under %.12q: %d inputs arrived, in %+v", junk, inputs, room)
			}
		})
	}
}

func TestEachScoreOfARoundCountsAgainstTheRoomsReports(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		for tick := range uint32(100) {
			host.Report(signal.Report{Tick: tick, Round: &signal.Round{Scores: make([]signal.Score, 2*maxScores)}})
		}
		time.Sleep(time.Second)
		rows := 0
		for _, e := range r.recorded(RoundEnded) {
			rows += len(e.Results)
		}
		if want := reportBurst / maxScores * maxScores; rows != want || r.hub.Load().Counts().DroppedReports == 0 {
			r.t.Errorf("%d scores were recorded, want %d", rows, want)
		}
	})
}

// stalled is a connection whose far end has stopped reading.
type stalled struct {
	signal.Conn
	stall, closed chan struct{}
}

func (s stalled) Write(f []byte) error {
	select {
	case <-s.stall:
		<-s.closed
		return context.Canceled
	default:
		return s.Conn.Write(f)
	}
}

func TestSilentAndStalledConnectionsAreDropped(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		h := r.hub.Load()
		mute, _ := r.player("Mute").raw()
		defer mute.Close()
		r.until(helloWait, "a connection with no hello is dropped", func() bool { return h.Counts().Connections == 0 })

		host, _ := r.room(0)
		slow, stall, closed := r.player("Slow"), make(chan struct{}), make(chan struct{})
		slow.serveThrough(func(c signal.Conn) signal.Conn { return stalled{c, stall, closed} })
		conn, _ := slow.rawHello(signal.Hello{Code: host.code()})
		defer conn.Close()
		defer close(closed)
		close(stall)
		guest := await[signal.Joined](host, 1, time.Second).Player
		for range 12 {
			r.must(conn.Write(frame.New(frame.Ping, 0, nil)))
			for range 100 {
				host.Send(guest, []byte("state"))
			}
			time.Sleep(time.Second)
		}
		if c := h.Counts(); c.Connections != 1 || c.DroppedFrames == 0 {
			r.t.Errorf("a guest that never reads left %+v", c)
		}
	})
}

func TestAClientThatIsNotDrainedKeepsTheNewestDatagrams(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		host, guests := r.room(1)
		g := guests[0]
		host.stop()
		g.stop()
		const sent = 700
		for i := range sent {
			g.Send(host.Self(), []byte{byte(i >> 8), byte(i)})
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(time.Second)
		var last signal.Event
		kept := uint64(0)
		for e, ok := host.Next(); ok; e, ok = host.Next() {
			last, kept = e, kept+1
		}
		dropped := host.Stats().DroppedIn
		if dropped == 0 || kept+dropped != sent || !bytes.Equal(last.(signal.Datagram).Data, []byte{(sent - 1) >> 8, (sent - 1) & 0xff}) {
			r.t.Errorf("kept %d, dropped %d, ending with %v", kept, dropped, last)
		}
	})
}

func frameSamples() [][]byte {
	return [][]byte{
		frame.New(frame.Datagram, 1, []byte("x")), frame.New(frame.Signal, 9, nil), frame.New(frame.Ping, 9, nil), {}, {1},
		[]byte(`{"goodbye":{"end":true}}`), []byte(`{"silent":1}`), []byte(`{"answer":{"poll":1,"world":true,"nat":99}}`),
		[]byte(`{"report":{"round":{"scores":[{}]}},"sequence":1}`), []byte(`{"password":"x"}`), []byte(`{"hello":{"version":1}}`),
		[]byte(`{"want_ice":true}`), []byte(`{"rename":"\u0000"}`), []byte(`{"listing":{"public":true}}`), []byte(`{"error":{}}`),
	}
}

// withstand has a stranger and a guest send frames, and checks that the room is as it was.
func withstand(t *testing.T, frames ...[]byte) {
	inRig(t, Config{}, func(r *rig) {
		host, _ := r.room(0)
		stranger, _ := r.player("Stranger").raw()
		defer stranger.Close()
		guest, _ := r.player("Guest").rawHello(signal.Hello{Code: host.code()})
		defer guest.Close()
		for _, f := range frames {
			r.must(stranger.Write(f))
			r.must(guest.Write(f))
		}
		time.Sleep(time.Second)
		if info := r.hub.Load().Rooms()[0]; host.Room().Epoch != 1 || !info.Alive || info.Locked || info.Public || len(r.recorded(RoundEnded)) != 0 {
			r.t.Errorf("%q changed the room to %+v", frames, info)
		}
	})
}

func TestNoGuestsFramesChangeTheRoom(t *testing.T) {
	frames := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(frameSamples()), rapid.SampledFrom(frameSamples()), rapid.SliceOf(rapid.Byte())), 1, 8)
	for seed := range 40 {
		withstand(t, frames.Example(seed)...)
	}
}

func FuzzGuestFrame(f *testing.F) {
	for _, sample := range frameSamples() {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, data []byte) { withstand(t, data) })
}
