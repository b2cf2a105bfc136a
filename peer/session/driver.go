package session

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

// longestSleep bounds how late the session's own timeouts can be.
const longestSleep = 50 * time.Millisecond

// slowTurn is over a browser's timer resolution, and under a tick shared among a room's packets.
const slowTurn = 2 * time.Millisecond

// A driver is the state of a session's goroutine.
type driver struct {
	session  *Session
	launcher Launcher
	options  Options
	identity signal.Identity
	self     signal.Player
	workers  sync.WaitGroup

	now   time.Duration
	state State
	view  peer.View
	err   error // ends the session

	relay    *signal.Client // nil in offline play
	embedded *Embedded      // nil unless the relay is in this program
	// relayEmbedded says that the relay is in some player's program, and
	// relayRefuses that its machine has just said that nothing listens there.
	relayEmbedded bool
	relayRefuses  atomic.Bool
	relayHeard    time.Duration
	relayBytes    uint64
	credentials   credentials
	internet      InternetPhase // of the built-in relay
	link          linkNotice

	epoch    signal.Epoch
	leader   signal.Player // the host of epoch
	remotes  map[signal.Player]*remote
	retired  link.Stats // of links since closed
	reach    link.Reach
	hosting  *hosting // nil on a guest
	heir     *heir    // set while a successor waits for handovers
	peer     *peer.Peer
	up, down badLine
	watch    watch
	readyDue bool // set while the peer confirms a tick, when it cannot be asked
}

func newDriver(s *Session, l Launcher, o Options) *driver {
	d := &driver{
		session: s, launcher: l, options: o, identity: l.Identity(), state: s.state,
		remotes: map[signal.Player]*remote{},
		up:      badLine{delay: l.Lag / 2, loss: l.Loss}, down: badLine{delay: l.Lag / 2, loss: l.Loss},
	}
	d.self = d.identity.Player()
	config := peer.Config{
		Player: inRoom(d.self), Sit: o.Sit, Stream: wire.Stream(rand.Uint32()),
		Send:      func(packet []byte) { d.up.put(d.now, packet) },
		Confirmed: d.confirmed,
	}
	if !o.Unattended {
		config.Show = s.show
	}
	if o.Autopilot {
		config.Pilot = bot.New(room.Normal, rand.Uint32()).Drive
	}
	d.peer = peer.New(config)
	return d
}

func inRoom(p signal.Player) room.Player { return room.Player{Key: room.Key(p.Key), Copy: p.Copy} }

func onRelay(p room.Player) signal.Player { return signal.Player{Key: signal.Key(p.Key), Copy: p.Copy} }

func (d *driver) run(ctx context.Context, enter func(context.Context, *driver) error) {
	defer close(d.session.done)
	if d.err = enter(ctx, d); ctx.Err() != nil {
		d.err = nil
	}
	var relayReady <-chan struct{}
	if d.relay != nil {
		relayReady = d.relay.Ready()
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for d.err == nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-timer.C:
		case <-d.session.wake:
		case <-relayReady:
		}
		d.turn()
		d.rest()
		timer.Reset(d.session.clock.until(d.next()))
	}
	d.finish()
}

// turn takes in all that has arrived before it judges anyone's silence, so that
// a stall of this program is not blamed on others.
func (d *driver) turn() {
	d.now = d.session.Now()
	if d.relay != nil {
		d.hearRelay()
	}
	d.takePackets()
	d.takeCommands()
	if d.heir != nil && d.heir.ready(d.now) {
		d.takeOver()
	}
	d.flush()
	if d.hosting != nil {
		d.advanceHost()
		d.flush()
	}
	changed := d.peer.Advance(d.now)
	d.flush()
	d.review()
	d.reviewAccess()
	d.readyWithOthers()
	d.publish(changed)
}

// readyWithOthers keeps a seat that nobody attends from holding up those who are
// ready. It never goes first, which would start a match in an unattended room early.
func (d *driver) readyWithOthers() {
	if d.readyDue {
		d.readyDue = false
		_ = d.peer.Request(d.now, &room.SetReady{Ready: true}) // asked again in a second
	}
}

// rest follows a slow turn in a browser with a pause as long. A page hands over
// one packet at a time, so a slow device would otherwise take a turn for each
// and fall ever further behind; during the pause they gather for one turn.
func (d *driver) rest() {
	if runtime.GOOS != "js" {
		return
	}
	if took := d.session.Now() - d.now; took > slowTurn {
		time.Sleep(min(took, longestSleep))
	}
}

func (d *driver) next() time.Duration {
	next := min(d.now+longestSleep, d.peer.Next(), d.up.next(), d.down.next())
	if d.hosting != nil && !d.hosting.held {
		next = min(next, d.hosting.core.Next())
	}
	return next
}

// flush delivers the packets that are due between this player and the host.
func (d *driver) flush() {
	for packet := range d.up.due(d.now) {
		if d.hosting != nil {
			d.hosting.core.Receive(d.now, inRoom(d.self), packet)
		} else if r := d.remotes[d.leader]; r != nil {
			r.link.Send(packet)
		}
	}
	for packet := range d.down.due(d.now) {
		before := d.peer.Heard()
		d.peer.Receive(d.now, packet)
		if d.peer.Following() && d.peer.Heard() != before {
			d.watch.hear(d.now, d.epoch)
		}
	}
}

func (d *driver) takeCommands() {
	s := d.session
	s.mu.Lock()
	commands := s.commands
	s.commands = nil
	s.mu.Unlock()
	for _, command := range commands {
		command(d)
	}
}

func (d *driver) confirmed(state *room.State, notices []room.Notice) {
	d.greet()
	if !d.options.Unattended {
		d.session.tape.Add(state)
		for _, notice := range notices {
			d.session.tell(notice)
		}
	} else if me := state.Find(inRoom(d.self)); state.World.Tick%game.Second == 0 && state.Seats(me)[0] != game.NoSeat {
		ready, _ := state.Ready()
		d.readyDue = ready > 0 && !state.Members[me].Ready
	}
	if d.hosting != nil && d.relay != nil {
		d.expel(notices)
		d.reportOutcomes(state)
	}
	d.launcher.Observe(Tick{State: state, Notices: notices, RTT: d.watch.rtt, Silence: d.watch.longest})
	d.watch.longest = 0
}

func (d *driver) publish(viewChanged bool) {
	viewChanged = viewChanged && !d.options.Unattended
	if viewChanged {
		d.peer.View(&d.view)
	}
	total := d.traffic()
	d.state.BytesIn, d.state.BytesOut = total.BytesIn, total.BytesOut
	d.state.PacketsIn, d.state.PacketsOut = total.PacketsIn, total.PacketsOut
	d.state.Hosting = d.hosting != nil
	s := d.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = d.state
	if viewChanged {
		s.view, s.viewable = d.view, true
	}
}
