package hub

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	// probeWait is how long a suspected host has to answer, unless its round trip is
	// known to be longer.
	probeWait    = 500 * time.Millisecond
	maxProbeWait = 1500 * time.Millisecond
	// answerWait is how long guests have to answer a poll, on top of the slowest
	// one's round trip. Guests report their own round trips, so maxGuestRTT caps them.
	answerWait  = 200 * time.Millisecond
	maxGuestRTT = 2 * time.Second
	// maxTicksBehind is how far a guest's state may be behind the newest for the
	// guest to be as good a host. A successor keeps its own list of members and bans.
	maxTicksBehind = 30
	// lateAnswerWait is how long the rest have to answer, once most guests have confirmed that the host is gone.
	lateAnswerWait = 100 * time.Millisecond
	// pollPause spaces the polls that one guest's bad connection can cause.
	pollPause = 200 * time.Millisecond
	// newHostGrace lets a new host be heard before anyone may report it.
	newHostGrace = 400 * time.Millisecond
	// returnWait lets the host come back too, after an outage that cut off everyone.
	returnWait = time.Second
	// redialWait lets all who are there come back to a restarted relay. They dial every 400 ms.
	redialWait = 600 * time.Millisecond
	// epochUnit is less than the mean time between a room's migrations.
	epochUnit     = 100 * time.Millisecond
	directoryWait = time.Second
)

// election is the part of a room that decides who hosts.
type election struct {
	poll           *poll
	polls          uint32
	noPollBefore   time.Time // reports of silence are ignored until then
	hostLost       time.Time // when the host's connection ended
	hostGone       bool      // the host will not be back as host
	restored       bool      // the epoch came from a ticket, which may have been stale
	freshest       signal.Player
	tick, hostTick uint32
	admitted       []signal.Player // those who may host; nil until a host has said
}

type poll struct {
	signal.Poll
	began     time.Time
	due       bool // the wait is over
	shortened bool // most guests have confirmed that the host is gone
	timer     *time.Timer
	answers   []pollAnswer
}

type pollAnswer struct {
	signal.Standing
	member *member
	took   time.Duration
}

func (r *room) hosting() signal.HostChanged {
	return signal.HostChanged{Epoch: r.Epoch, Host: r.Host, Freshest: r.freshest, Tick: r.tick, HostTick: r.hostTick}
}

// handleSilence takes a guest's report that it hears nothing of the host.
func (r *room) handleSilence(m *member, epoch signal.Epoch) {
	switch {
	case epoch != r.Epoch || m.Player == r.Host:
	case r.poll != nil:
		// Guests fall silent a few ticks apart, so one may change its answer.
		if i := r.poll.index(m); i >= 0 {
			r.poll.answers[i].HearsHost = false
			r.advanceElection()
		}
	case !time.Now().Before(r.noPollBefore):
		r.startPoll()
	}
}

func (p *poll) index(m *member) int {
	return slices.IndexFunc(p.answers, func(b pollAnswer) bool { return b.member == m })
}

func (r *room) startPoll() {
	r.endPoll()
	r.polls++
	slowest := time.Millisecond
	for _, m := range r.present() {
		if m.Player != r.Host && r.mayHost(m.Player) {
			slowest = max(slowest, min(m.rtt, maxGuestRTT))
		}
	}
	p := &poll{Poll: signal.Poll{ID: r.polls, Final: r.hostGone, SlowestMS: int(slowest.Milliseconds())}, began: time.Now()}
	wait := slowest + answerWait
	if !p.Final {
		wait = max(wait, probeWait, time.Until(r.membersBackBy.Add(probeWait))) // after a restart the host may be slow to return
		if host := r.host(); host != nil {
			wait = max(wait, min(2*host.rtt, maxProbeWait))
		}
	}
	p.timer = time.AfterFunc(wait, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.poll == p {
			p.due = true
			r.advanceElection()
		}
	})
	r.poll = p
	r.broadcast(signal.Message{Poll: &p.Poll}, nil)
}

// mayHost is false for a member whom the game has not let in, such as one that it has banned.
func (r *room) mayHost(p signal.Player) bool {
	return r.admitted == nil || slices.Contains(r.admitted, p)
}

func (r *room) endPoll() {
	if r.poll != nil {
		r.poll.timer.Stop()
		r.poll = nil
	}
}

// keepHost ends a poll with the host still in place.
func (r *room) keepHost() {
	r.endPoll()
	r.noPollBefore = time.Now().Add(pollPause)
}

func (r *room) handleAnswer(m *member, a signal.Answer) {
	switch p := r.poll; {
	case p == nil || p.ID != a.Poll:
	case m.Player == r.Host:
		r.keepHost()
	case p.index(m) < 0:
		if !r.mayHost(m.Player) {
			a.Standing = signal.Standing{}
		}
		p.answers = append(p.answers, pollAnswer{Standing: a.Standing, member: m, took: min(time.Since(p.began), time.Since(m.attached))})
		r.advanceElection()
	}
}

// joinElection brings a member that has just connected into the election.
func (r *room) joinElection(m *member) {
	switch p := r.poll; {
	case m.Player == r.Host:
		r.keepHost()
	case p != nil:
		if i := p.index(m); i >= 0 {
			p.answers = slices.Delete(p.answers, i, i+1)
		}
		m.conn.sendMessage(signal.Message{Poll: &p.Poll})
	default:
		r.advanceElection()
	}
}

// advanceElection moves the election on, after anything that may bear on it.
func (r *room) advanceElection() {
	p, guests := r.poll, slices.DeleteFunc(r.present(), func(m *member) bool { return m.Player == r.Host })
	switch {
	case r.closed:
		return
	case len(guests) == 0:
		r.endPoll()
		return
	case r.hostGone && (p == nil || !p.Final):
		r.startPoll()
		return
	case p == nil:
		return
	}
	p.answers = slices.DeleteFunc(p.answers, func(b pollAnswer) bool { return b.member.conn == nil })
	complete := len(p.answers) == len(guests)
	heard := !p.Final && slices.ContainsFunc(p.answers, func(b pollAnswer) bool { return b.HearsHost })
	candidates := slices.DeleteFunc(slices.Clone(p.answers), func(b pollAnswer) bool { return !b.HasWorld })
	dead := !p.Final && len(candidates) > 0 && r.host() == nil && silentOnDirectPath(p.answers)
	switch {
	case dead && (complete || p.due):
		r.elect(candidates)
	case dead && !p.shortened && 2*len(p.answers) > len(guests):
		// With packet loss, some answer is always late. The successor still waits for that guest's state.
		p.shortened = true
		p.timer.Reset(lateAnswerWait)
	case !p.due && (!complete || heard || !p.Final && !r.hostTimedOut(guests)):
	case !heard && len(candidates) > 0:
		r.elect(candidates)
	case p.Final && !complete:
		// Someone who has yet to answer may be able to host.
	case p.Final || !heard && complete && r.host() == nil && time.Since(r.hostLost) > restartWait:
		// Nobody here has the game's state, and nobody is left to send it.
		r.endPoll()
		for _, m := range guests {
			m.conn.finish(signal.Message{Error: errHostAway})
			r.remove(m, true)
		}
	default:
		r.keepHost()
	}
}

// silentOnDirectPath reports whether a host that is off the relay is also silent on a direct
// path. A guest on the WebSocket who claims to hear the host is out of date, and is ignored.
func silentOnDirectPath(answers []pollAnswer) bool {
	return slices.ContainsFunc(answers, func(a pollAnswer) bool { return a.Path == "direct" }) &&
		!slices.ContainsFunc(answers, func(a pollAnswer) bool { return a.HearsHost && a.Path != "websocket" })
}

// hostTimedOut reports whether the host has been off the relay for
// probeWait, while its guests stayed connected to the relay.
func (r *room) hostTimedOut(guests []*member) bool {
	return r.host() == nil && time.Since(r.hostLost) >= probeWait && time.Now().After(r.membersBackBy) &&
		!slices.ContainsFunc(guests, func(m *member) bool { return m.attached.After(r.hostLost) })
}

func (r *room) elect(candidates []pollAnswer) {
	freshest := slices.MaxFunc(candidates, func(a, b pollAnswer) int { return cmp.Compare(a.Tick, b.Tick) })
	behind := func(b pollAnswer) bool { return freshest.Tick-b.Tick > maxTicksBehind }
	best := slices.MinFunc(candidates, func(a, b pollAnswer) int {
		return cmp.Or(falseFirst(a.Declines, b.Declines), falseFirst(behind(a), behind(b)),
			cmp.Compare(a.cost(), b.cost()), cmp.Compare(b.Tick, a.Tick), cmp.Compare(a.member.Slot, b.member.Slot))
	})
	if best.Tick == freshest.Tick {
		freshest = best
	}
	if !r.migrate(best.member, signal.HostChanged{Freshest: freshest.member.Player, Tick: freshest.Tick, HostTick: best.Tick}) {
		r.keepHost() // a guest's next report of silence tries again
	}
}

// migrate makes m the host of the next epoch, and counts that. It fills in those two fields of h.
func (r *room) migrate(m *member, h signal.HostChanged) bool {
	if h.Epoch, h.Host = r.nextEpoch(), m.Player; !r.setHost(h) {
		return false
	}
	r.restored = false
	r.hub.counters.migrations.Add(1)
	r.record(Event{Kind: HostMigrated, Who: m.person()})
	return true
}

func (r *room) nextEpoch() signal.Epoch {
	if r.restored {
		// An earlier hub may have used epochs that this one never saw, but fewer
		// than the room's age in epochUnits.
		return max(r.Epoch+1, signal.Epoch(time.Since(r.Opened)/epochUnit))
	}
	return r.Epoch + 1
}

// falseFirst orders false before true.
func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// setHost moves the room to a later epoch, if the directory agrees.
func (r *room) setHost(h signal.HostChanged) bool {
	ctx, cancel := context.WithTimeout(r.hub.ctx, directoryWait)
	defer cancel()
	if err := r.hub.cfg.Directory.Advance(ctx, r.Epoch, Lease{Code: r.Code, Room: r.id, Epoch: h.Epoch, Host: h.Host}); err != nil {
		if errors.Is(err, ErrConflict) {
			r.surrender() // resuming members bring it back as the directory has it
		}
		r.hub.cfg.Logger.Debug("cannot change a room's host", "error", err)
		return false
	}
	r.endPoll()
	r.Epoch, r.Host, r.freshest, r.tick, r.hostTick = h.Epoch, h.Host, h.Freshest, h.Tick, h.HostTick
	r.hostGone, r.hostLost, r.survey = false, time.Now(), survey{}
	if until := time.Now().Add(newHostGrace); until.After(r.noPollBefore) || r.host() != nil {
		r.noPollBefore = until
	}
	if m := r.host(); m != nil {
		m.conn.hosting.Store(true)
	}
	r.reissue(signal.Message{Hosting: new(r.hosting())})
	return true
}
