package session

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/signal"
)

const (
	// longestSleep bounds how late the session's own timeouts can be.
	longestSleep = 50 * time.Millisecond
	// slowTurn is longer than a browser's timer resolution, and shorter than a
	// tick shared among a room's packets.
	slowTurn = 2 * time.Millisecond
)

// A loop is the state of a session's goroutine: what all roles have in common.
type loop struct {
	session  *Session
	launcher Launcher
	options  Options
	identity signal.Identity
	workers  sync.WaitGroup

	now   time.Duration
	state State
	err   error // ends play

	role  role
	epoch signal.Epoch
	host  signal.Player // of epoch

	relay   *relayConn    // nil in offline play
	builtIn *builtInRelay // nil unless the relay runs in this program
	links   links
	monitor monitor
	saver   saver
	keeper  *keeper // nil unless this player keeps a lasting room

	peer *peer.Peer
	view peer.View
	// toHost and toPeer carry this player's packets, through lag if that is set.
	toHost, toPeer func(packet []byte)
	lag            *lagSimulator
	due            room.Change // the peer takes no request while it confirms a tick, so this waits
	hooks          room.Hooks  // as this program last asked for them
}

func newLoop(s *Session, launcher Launcher, o Options) *loop {
	l := &loop{session: s, launcher: launcher, options: o, state: s.state}
	l.links = links{loop: l, remotes: map[signal.Player]*remote{}}
	l.toHost, l.toPeer = l.sendToHost, l.receiveFromHost
	if launcher.Lag > 0 || launcher.Loss > 0 {
		l.lag = &lagSimulator{delay: launcher.Lag / 2, loss: launcher.Loss, now: &l.now}
		l.toHost, l.toPeer = l.lag.wrap(l.toHost), l.lag.wrap(l.toPeer)
	}
	l.setIdentity(launcher.Identity())
	return l
}

// setIdentity makes a new peer, and so is only for before a world has arrived.
func (l *loop) setIdentity(identity signal.Identity) {
	l.identity = identity
	config := peer.Config{
		Player: roomPlayer(l.self()), Sit: l.options.Sit, Feel: l.options.Feel, Stream: wire.Stream(rand.Uint32()),
		Send: func(packet []byte) { l.toHost(packet) }, Confirmed: l.confirmed,
	}
	if !l.options.Unattended {
		config.Show = l.session.addEvent
	}
	if l.options.Autopilot {
		config.Pilot = bot.New(room.Normal, rand.Uint32()).Drive
	}
	l.peer = peer.New(config)
}

func (l *loop) self() signal.Player { return l.identity.Player() }

func roomPlayer(p signal.Player) room.Player { return room.Player{Key: room.Key(p.Key), Copy: p.Copy} }

func relayPlayer(p room.Player) signal.Player {
	return signal.Player{Key: signal.Key(p.Key), Copy: p.Copy}
}

// play takes turns until the player leaves, or returns what stopped it. A role must be set.
func (l *loop) play(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var relayReady <-chan struct{}
	if l.relay != nil {
		relayReady = l.relay.Ready()
		if l.launcher.Announce != nil && !l.options.RelayOnly && !onLoopback(l.state.Invite.Relay) {
			l.workers.Go(func() { l.launcher.Announce(ctx, l.session.homeState) })
		}
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for l.err == nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-timer.C:
		case <-l.session.wake:
		case <-relayReady:
		}
		l.turn()
		l.yieldToBrowser()
		timer.Reset(l.session.clock.until(min(l.now+longestSleep, l.peer.Next(), l.role.next(), l.lag.next())))
	}
	return l.err
}

// turn takes in all that has arrived before it judges anyone's silence, so that
// a stall of this program is not blamed on others.
func (l *loop) turn() {
	l.now = l.session.Now()
	if l.relay != nil {
		l.relay.takeEvents()
	}
	l.takePackets()
	for _, command := range l.session.takeCommands() {
		command(l)
	}
	l.role.advance()
	viewChanged := l.peer.Advance(l.now)
	l.fail(refusal(l.peer.Err()))
	l.monitor.review(l)
	if l.keeper != nil {
		l.keeper.review()
	}
	if l.builtIn != nil {
		l.builtIn.review(l)
	}
	if l.due != nil {
		_ = l.peer.Request(l.now, l.due) // asked again in a second
		l.due = nil
	}
	l.publish(viewChanged)
}

// fail ends play with err, unless that is nil or play has already failed.
func (l *loop) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// yieldToBrowser follows a slow turn with a pause as long. A page hands over one
// packet at a time, so a slow device would otherwise take a turn for each and
// fall ever further behind. During the pause they gather for one turn.
func (l *loop) yieldToBrowser() {
	if took := l.session.Now() - l.now; runtime.GOOS == "js" && took > slowTurn {
		time.Sleep(min(took, longestSleep))
	}
}

func (l *loop) takePackets() {
	for _, p := range l.links.takePackets() {
		if !p.from.takeProbe(l.now, p.data) {
			l.role.receive(p.from, p.data)
		}
	}
	l.lag.deliverDue()
}

func (l *loop) sendToHost(packet []byte) { l.role.send(packet) }

func (l *loop) receiveFromHost(packet []byte) {
	if l.peer.Receive(l.now, packet); l.peer.Following() && l.peer.Heard() == l.now {
		l.monitor.heardHost(l.now, l.epoch)
	}
}

// confirmed takes each tick that the peer confirms.
func (l *loop) confirmed(state *room.State, notices []room.Notice) {
	notices = l.ownNotices(state, notices)
	l.monitor.confirmed(l, state.World.Tick)
	if !l.options.Unattended {
		l.session.tape.Add(state)
		for _, notice := range notices {
			l.session.addNotice(notice)
		}
	}
	if l.due == nil && state.World.Tick%game.Second == 0 {
		l.due = l.speakForSelf(state)
	}
	if host, ok := l.role.(*hostRole); ok {
		host.confirmed(state, notices)
	}
	if l.relay != nil {
		l.saver.save(l, state, notices)
	}
	if l.keeper != nil {
		l.keeper.confirmed(state, notices)
	}
	l.launcher.Observe(Tick{
		Session: l.session, Me: state.Find(roomPlayer(l.self())),
		State: state, Notices: notices, RTT: l.monitor.rtt, Silence: l.monitor.longestSilence,
	})
	l.monitor.longestSilence = 0
}

// publish copies the state, and the view if it has changed, to the Session.
func (l *loop) publish(viewChanged bool) {
	viewChanged = viewChanged && !l.options.Unattended
	if viewChanged {
		l.peer.View(&l.view)
	}
	total := l.links.traffic()
	l.state.BytesIn, l.state.BytesOut = total.BytesIn, total.BytesOut
	l.state.PacketsIn, l.state.PacketsOut = total.PacketsIn, total.PacketsOut
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = l.state
	if viewChanged {
		s.view, s.viewable = l.view, true
	}
}

// finish says goodbye and releases everything. err is nil if the player left.
func (l *loop) finish(err error) {
	defer close(l.session.done)
	l.session.leave()
	l.now = l.session.Now()
	l.toHost, l.toPeer = l.sendToHost, l.receiveFromHost // the goodbye cannot wait for lag
	if l.role != nil {
		l.role.leave()
	}
	final, _ := l.peer.Confirmed()
	if final != nil && l.relay != nil && l.launcher.SaveRoom != nil && signal.ReasonOf(err) != signal.RelayUnreachable {
		l.launcher.SaveRoom(nil)
	}
	l.state.Phase, l.state.Message = Ended, ""
	if err != nil {
		failure, ok := errors.AsType[*signal.Error](err)
		if !ok {
			failure = &signal.Error{Reason: signal.RelayUnreachable, Message: err.Error()}
		}
		l.state.Err, l.state.Message = failure, failure.Message
	}
	l.publish(false)
	l.launcher.Observe(Finished{Err: l.state.Err, State: final})

	if host, ok := l.role.(*hostRole); ok {
		host.flush()
	}
	l.leaveRelay()
	l.workers.Wait()
	if l.builtIn != nil {
		l.builtIn.Close()
	}
}
