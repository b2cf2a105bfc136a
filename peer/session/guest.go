package session

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

const (
	// A newcomer without a world is told after hostAwayAfter that the host is
	// away, and asks the relay anew after rejoinAfter.
	hostAwayAfter = 3 * time.Second
	rejoinAfter   = 15 * time.Second
	// giveUpAfter is how long a guest keeps trying: as long as its seat is kept.
	giveUpAfter = 2 * time.Minute
	// A built-in relay ends with its host. These say how soon a guest believes that
	// it has, if its machine refuses connections; if it closed this guest's and takes
	// no new one; and if there is only silence, which may be this guest's own line.
	builtInRefusedFor = 2 * time.Second
	builtInClosedFor  = 5 * time.Second
	builtInSilentFor  = 40 * time.Second

	// A host whose connection to the relay has closed is probed every suspectProbeEvery. It counts as
	// dead if it has been silent for suspectSilence, and for a round trip and suspectWait of that probing.
	suspectProbeEvery = 10 * time.Millisecond
	suspectSilence    = 220 * time.Millisecond
	suspectWait       = 60 * time.Millisecond
	// quickReturnFor is the outage of a relay after which its players dial it less often.
	quickReturnFor = 40 * time.Second
)

// A guestRole follows another machine's room.
type guestRole struct {
	loop  *loop
	host  *remote
	since time.Duration
	// handover is the signals for a successor, kept in case they are lost on the way.
	handover [][]byte
	survey   *survey // or nil

	heardOn link.Path // when the host was last heard
	// suspectedAt is when the relay said that the host's connection had closed, or 0.
	suspectedAt time.Duration
}

func newGuestRole(l *loop) *guestRole {
	return &guestRole{loop: l, host: l.links.connect(l.relay.member(l.host)), since: l.now}
}

func (g *guestRole) send(packet []byte)  { g.host.link.Send(packet) }
func (g *guestRole) next() time.Duration { return math.MaxInt64 }
func (g *guestRole) leave()              { g.loop.peer.Leave() }

func (g *guestRole) receive(from *remote, packet []byte) {
	if from != g.host {
		return
	}
	g.heardOn = from.link.Path()
	if notice, ok := parseLinkNotice(packet); ok {
		g.loop.relay.learnAddress(notice)
	} else {
		g.loop.toPeer(packet)
	}
}

// handOver reports to a successor, which has got to hostTick. state is nil if this guest has none to offer.
func (g *guestRole) handOver(state *room.State, hostTick game.Tick) {
	l := g.loop
	h := handover{epoch: l.epoch, state: state}
	if state != nil {
		h.resume = max(l.monitor.hostTick(l.now, l.epoch), state.World.Tick)
		if state.World.Tick <= hostTick {
			h.state = nil // a full room's states would all queue on the successor's one connection
		}
	}
	g.handover = h.signals()
	g.sendHandover()
}

func (g *guestRole) sendHandover() {
	for _, data := range g.handover {
		g.loop.relay.Signal(g.loop.host, data)
	}
}

// onRelay also repeats the handover when either end has reconnected.
func (g *guestRole) onRelay(event signal.Event) {
	l := g.loop
	switch e := event.(type) {
	case signal.Survey:
		g.joinSurvey(e)
	case signal.Left:
		if e.Player == l.host && e.Away && !l.state.RelayLost {
			g.suspectedAt, g.host.meter = l.now, lineMeter{}
		}
	}
	joined, _ := event.(signal.Joined)
	if _, online := event.(signal.Online); (online || joined.Player == l.host) && !l.peer.Following() {
		g.sendHandover()
	}
}

func (g *guestRole) advance() {
	l := g.loop
	if g.suspects() {
		g.host.probe(l.now, suspectProbeEvery)
	}
	if l.now-l.peer.Heard() >= signal.SilenceLimit+l.launcher.Lag || g.hostDied() {
		l.relay.ReportSilence()
	}
	if g.survey != nil {
		g.advanceSurvey()
	}
	if l.peer.Following() {
		g.reviewPath()
	}
	switch waited := l.now - g.since; {
	case l.peer.Joined():
		l.fail(g.reasonToGiveUp(l.now - l.monitor.heardAt))
	case l.peer.AwaitsApproval() && waited < 2*rejoinAfter:
		l.showWait(waitingForApproval)
	case waited > rejoinAfter:
		l.fail(errHostNeverAnswered())
	case waited > hostAwayAfter:
		l.showWait(waitingForAbsentHost)
	}
}

// suspects reports whether the host has just left the relay, and could be heard without it.
func (g *guestRole) suspects() bool {
	return g.suspectedAt != 0 && g.loop.now < g.suspectedAt+signal.SilenceLimit && g.heardOn != link.WebSocket && g.loop.peer.Following()
}

// hostDied finds out sooner than by silence alone that the host's program has ended.
func (g *guestRole) hostDied() bool {
	l := g.loop
	return g.suspects() && l.now-g.host.heardAt >= suspectSilence && l.now-max(g.suspectedAt, g.host.heardAt) >= l.monitor.rtt+suspectWait
}

// witnessPath is the path on which the host was last heard. It is left unsaid after a long
// outage of the relay, so that a host who is slow to return to it is waited for.
func (g *guestRole) witnessPath() room.Path {
	if r := g.loop.relay; r.backAt-r.lostAt > quickReturnFor && g.loop.now < r.backAt+quickReturnFor {
		return room.NoPath
	}
	return roomPath(g.heardOn)
}

func (g *guestRole) reviewPath() {
	l := g.loop
	if reach := g.host.link.Reach(); reach != link.Unknown {
		l.relay.reach = reach
	}
	if path := roomPath(g.host.link.Path()); path != l.state.Path {
		l.state.Path = path
		l.peer.SetPath(path)
		l.launcher.Observe(PathChanged{Path: path})
	}
}

// reasonToGiveUp says why to stop waiting for a silent host, or is nil.
func (g *guestRole) reasonToGiveUp(silence time.Duration) error {
	l := g.loop
	if !l.state.RelayLost {
		if silence < giveUpAfter {
			return nil
		}
		return errHostSilent()
	}
	outage, r := l.relay.Stats().Outage, l.relay.Room()
	// A tunnel that drops looks just like a host that has gone, and may come back. So may a lasting room.
	if r.Embedded && !r.Proxied && r.Keeper == (signal.Key{}) {
		switch {
		case outage == signal.OutageRefused && silence > builtInRefusedFor,
			outage == signal.OutageClosed && min(silence, l.now-l.relay.lostAt) > builtInClosedFor:
			return errHostGone()
		case outage == signal.OutageUnexplained && silence > builtInSilentFor:
			return errHostOrLineGone()
		}
	}
	switch {
	case silence < giveUpAfter:
		return nil
	case r.Embedded && l.relay.failedAtFarEnd():
		return errHostGone()
	}
	return errConnectionDown()
}
