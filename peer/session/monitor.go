package session

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

const (
	// stallAfter is the host's silence that the player is told about.
	stallAfter = 750 * time.Millisecond
	// currentWithin, plus a round trip, is how old the confirmed world may be for
	// play to count as current.
	currentWithin = 250 * time.Millisecond
	// offsetWindow is longer than any run of packets that an outage holds back.
	offsetWindow = 30 * game.Second
	// Each host that came and went unseen may have used this many tick numbers
	// beyond the time that passed.
	unseenHostTicks = 3 * game.Second
	maxUnseenHosts  = 8
)

// A monitor follows how the host is doing, in every role, and sets the session's phase.
type monitor struct {
	heardAt        time.Duration // when a host whose world this player has last spoke
	epoch          signal.Epoch  // that host's, or 0
	longestSilence time.Duration // since the last Tick
	rtt            time.Duration

	// offsets is the most that the room's clock was ahead of this session's, in this
	// window of ticks and the last. Packets that come late do not lower it.
	offsets   [2]time.Duration
	windowEnd game.Tick

	announced signal.Epoch  // the latest host that observers know of
	gap       time.Duration // between the last two hosts
	stalledAt time.Duration
}

func (m *monitor) heardHost(now time.Duration, epoch signal.Epoch) {
	if m.epoch != 0 {
		m.longestSilence = max(m.longestSilence, now-m.heardAt)
	}
	if epoch != m.epoch {
		m.gap = now - m.heardAt
	}
	m.heardAt, m.epoch = now, epoch
}

func (m *monitor) confirmed(l *loop, tick game.Tick) {
	offset := tick.Duration() - l.now
	if l.state.Phase == Connecting {
		m.offsets[0], m.announced = offset, l.epoch
		l.state.Phase, l.state.Message = Playing, ""
		if l.host != l.self() {
			l.launcher.Observe(Joined{Invite: l.state.Invite, Took: l.now})
		}
	}
	if tick >= m.windowEnd {
		m.offsets, m.windowEnd = [2]time.Duration{offset, m.offsets[0]}, tick+offsetWindow
	}
	m.offsets[0] = max(m.offsets[0], offset)
}

// hostTick estimates how far the hosts before an epoch have counted by now, even
// if this player has been cut off for long. It adds a round trip, since this player
// sees the host's clock late, and the host hears this player's last packet late.
func (m *monitor) hostTick(now time.Duration, epoch signal.Epoch) game.Tick {
	unseenHosts := min(epoch-m.epoch-1, maxUnseenHosts)
	return game.Ticks(now+max(m.offsets[0], m.offsets[1])+m.rtt) + game.Tick(unseenHosts)*unseenHostTicks
}

// review tells observers what has changed.
func (m *monitor) review(l *loop) {
	if l.state.Phase == Connecting {
		return
	}
	if m.announced < m.epoch {
		m.announced = m.epoch
		l.launcher.Observe(HostChanged{Host: hostName(l), Gap: m.gap})
	}
	switch silence := l.now - m.heardAt; {
	case silence == 0:
		stats := l.peer.Stats()
		m.rtt = stats.RTT
		if l.state.Phase == Reconnecting && !stats.Stalled && stats.Ahead <= game.Ticks(stats.RTT+currentWithin) {
			l.state.Phase, l.state.Message = Playing, ""
			l.launcher.Observe(Resumed{Gap: l.now - m.stalledAt})
		}
	case silence >= stallAfter && l.relay != nil:
		if l.state.Phase == Playing {
			l.state.Phase, m.stalledAt = Reconnecting, m.heardAt
			l.launcher.Observe(Stalled{})
		}
		l.state.Message = m.explainStall(l)
	}
}

func (m *monitor) explainStall(l *loop) string {
	switch {
	case l.relay.failedAtFarEnd() && l.relay.embedded:
		return waitingForHostsGame
	case l.relay.failedAtFarEnd():
		return waitingForLostRelay
	case l.state.RelayLost || l.state.Hosting:
		return waitingForConnection
	case m.epoch != l.epoch:
		return waitingForNewHost
	}
	return waitingForSilentHost
}

func hostName(l *loop) string {
	state, _ := l.peer.Confirmed()
	if id := state.Find(roomPlayer(l.host)); id != room.NoMember {
		return state.Members[id].Name
	}
	return l.relay.member(l.host).Name
}
