package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

const (
	// leastGain, and a third of the typical round trip, is what a move must save.
	leastGain = 40 * time.Millisecond
	// tabCost makes a program the host, unless a tab is this much nearer. A phone is never chosen.
	tabCost = 100 * time.Millisecond

	// settleTime lets a newcomer find its path, and the rest of a group arrive.
	settleTime = 3 * time.Second
	// surveyPause spaces the surveys, and surveyRest follows once all candidates have been tried.
	surveyPause = 15 * time.Second
	surveyRest  = 10 * time.Minute
	// reportWait, after surveyTime, is for the reports to arrive.
	reportWait = time.Second
	// pingHistory is for how many seconds the pings must have been high, so that a busy moment moves no room.
	pingHistory = 30

	// On a scoreboard, a move waits for the deciding knockout to be read from the
	// tape, and leaves time to find the new paths before the next round.
	earliestMove = 5 * game.Second / 2
	latestMove   = game.ScoreboardTicks - 3*game.Second/2
	latestSurvey = 2 * game.Second
)

// A hostSearch is a host's search for a member whom the players would reach sooner.
//
//	waiting -> surveying -> announcing -> waiting, or the relay names that member
type hostSearch struct {
	loop *loop
	core *host.Host

	players  []signal.Player // the machines with a person in a seat, this one included
	pings    []time.Duration // their typical one, each second since they last changed
	reviewAt time.Duration
	possible bool // the relay is there, and can move a room
	tried    []signal.Player
	idleTill time.Duration // no survey or move starts before this
	restTill time.Duration // nor a survey of the same players before this

	survey  *survey // or nil
	surveys uint8
	reports map[signal.Player]surveyReport
	target  *signal.Player // of the move that is being announced
}

func (s *hostSearch) advance() {
	l := s.loop
	switch {
	case s.target != nil && s.core.MoveAnnounced():
		l.relay.PassHosting(*s.target)
		l.relay.Check() // a request that is stuck must not arrive in the next round
		s.target = nil
	case s.target != nil && l.now >= s.idleTill:
		s.target = nil
	case s.survey != nil:
		s.advanceSurvey()
	}
	if l.now >= s.reviewAt {
		s.reviewAt, s.possible = l.now+time.Second, l.relay.Room().Moves && !l.state.RelayLost
		s.notePlayers()
	}
	if s.survey != nil || l.now < s.idleTill || !s.possible {
		return
	}
	state := s.core.State()
	switch usual := state.UsualHost(); {
	case usual == room.NoMember:
	case s.allowed():
		if inBreak(state, 0, latestSurvey) && l.now >= s.restTill && s.usualPing() >= leastGain {
			s.startSurvey()
		}
	case usual != state.Host && state.KeyRank(state.Members[usual].Player.Key) >= room.Admin && s.reachable(usual):
		s.move(room.MoveHost{Member: usual})
	}
}

func (s *hostSearch) allowed() bool {
	l, state := s.loop, s.core.State()
	unattended := l.options.Unattended
	if usual := state.UsualHost(); usual != state.Host {
		unattended = state.Members[usual].Unattended
	}
	return state.Policy.BestHost == room.BestHostOn || state.Policy.BestHost == room.BestHostAuto && !l.state.Listing.Public && !unattended
}

// inBreak reports whether no round is on, and any scoreboard has been shown for a time within bounds.
func inBreak(state *room.State, from, until game.Tick) bool {
	switch m := &state.World.Match; m.Phase {
	case game.Lobby, game.Podium:
		return true
	case game.Scoreboard:
		return m.Since >= from && (m.Since <= until || m.Round >= state.World.Rules.Rounds)
	default:
		return false
	}
}

func (s *hostSearch) reachable(id room.MemberID) bool {
	m := &s.core.State().Members[id]
	player := relayPlayer(m.Player)
	return m.Presence == room.Here && s.loop.links.remotes[player] != nil && s.loop.relay.member(player).Slot != 0
}

func (s *hostSearch) notePlayers() {
	state := s.core.State()
	var players []signal.Player
	var pings []time.Duration
	for id := range room.NoMember {
		if m := &state.Members[id]; m.Presence.InRoom() && hasSeat(state, id) {
			if players = append(players, relayPlayer(m.Player)); m.Line.Ping > 0 {
				pings = append(pings, ping(m))
			}
		}
	}
	if !slices.Equal(players, s.players) {
		s.players, s.pings, s.tried, s.restTill = players, nil, nil, 0
		s.idleTill = max(s.idleTill, s.loop.now+settleTime)
	}
	// Two machines are as far from each other whichever hosts.
	if len(pings) >= 2 {
		s.pings = append(s.pings[max(len(s.pings)+1-pingHistory, 0):], median(pings))
	}
}

func hasSeat(state *room.State, id room.MemberID) bool {
	seats := state.CouchSeats(id)
	return slices.Min(seats[:]) != game.NoSeat
}

func ping(m *room.Member) time.Duration { return time.Duration(m.Line.Ping) * time.Millisecond }

// usualPing is the lowest that the players' typical ping has been of late, or 0 if unknown.
func (s *hostSearch) usualPing() time.Duration {
	if len(s.pings) == 0 {
		return 0
	}
	return slices.Min(s.pings)
}

// mayHost reports whether the room could move to a member.
func (s *hostSearch) mayHost(id room.MemberID) bool {
	state := s.core.State()
	m := &state.Members[id]
	return s.reachable(id) && !m.Relieved && state.World.Tick >= m.RestsUntil && !m.Benched && !slices.Contains(state.Muted, m.Player.Key) &&
		s.loop.relay.member(relayPlayer(m.Player)).Device != signal.Phone
}

func (s *hostSearch) deviceCost(player signal.Player) time.Duration {
	if s.loop.relay.member(player).Device == signal.Tab {
		return tabCost
	}
	return 0
}

// startSurvey tries those who are as far from this host as the typical player, and so likely to be near that player.
func (s *hostSearch) startSurvey() {
	l, state := s.loop, s.core.State()
	var untried []*room.Member
	for id := range room.NoMember {
		if m := &state.Members[id]; s.mayHost(id) && !slices.Contains(s.tried, relayPlayer(m.Player)) {
			untried = append(untried, m)
		}
	}
	if len(untried) == 0 {
		s.tried, s.restTill = nil, l.now+surveyRest
		return
	}
	typical := s.usualPing()
	odds := func(m *room.Member) time.Duration {
		return (ping(m) - typical).Abs() + s.deviceCost(relayPlayer(m.Player))
	}
	slices.SortStableFunc(untried, func(a, b *room.Member) int { return cmp.Compare(odds(a), odds(b)) })

	s.surveys++
	s.survey, s.reports = &survey{Survey: signal.Survey{ID: s.surveys}, began: l.now}, map[signal.Player]surveyReport{}
	for _, m := range untried[:min(len(untried), signal.MaxCandidates)] {
		s.survey.Candidates = append(s.survey.Candidates, relayPlayer(m.Player))
	}
	s.survey.Players = slices.DeleteFunc(slices.Clone(s.players), func(p signal.Player) bool {
		return p == l.self() || slices.Contains(s.survey.Candidates, p)
	})
	for _, r := range l.links.remotes {
		r.meter = lineMeter{}
	}
	l.relay.StartSurvey(s.survey.Survey)
}

func (s *hostSearch) takeReport(from signal.Player, data []byte) {
	if report, ok := parseSurveyReport(data); ok && s.survey != nil && report.id == s.survey.ID {
		s.reports[from] = report
	}
}

func (s *hostSearch) advanceSurvey() {
	l, state, done := s.loop, s.core.State(), true
	for _, player := range slices.Concat(s.survey.Candidates, s.survey.Players) {
		if r := l.links.remotes[player]; r != nil {
			r.probe(l.now, probeEvery)
			_, reported := s.reports[player]
			done = done && reported && len(r.meter.decided()) == enoughProbes
		}
	}
	switch {
	case !inBreak(state, 0, latestMove) || !s.allowed():
		// These candidates are tried again in the next break.
	case !done && l.now < s.survey.began+surveyTime+reportWait, !inBreak(state, earliestMove, latestMove):
		return
	case s.playersChanged():
	default:
		s.tried = append(s.tried, s.survey.Candidates...)
		if change, ok := s.best(); ok {
			s.move(change)
		}
		s.idleTill = l.now + surveyPause
	}
	s.survey, s.idleTill = nil, max(s.idleTill, s.survey.began+surveyTime+surveyLinger+reportWait)
}

// playersChanged reports whether someone who plays has no part in the survey.
func (s *hostSearch) playersChanged() bool {
	return slices.ContainsFunc(s.players, func(p signal.Player) bool {
		return p != s.loop.self() && !slices.Contains(s.survey.Candidates, p) && !slices.Contains(s.survey.Players, p)
	})
}

// best returns the move to the survey's best candidate, if any is worth it.
func (s *hostSearch) best() (change room.MoveHost, ok bool) {
	l, state := s.loop, s.core.State()
	before, ok := s.typical(l.self(), s.ownLine)
	if !ok {
		return change, false
	}
	// What the room has shown of late counts, if it is better than this moment.
	excess := max(before.rtt-s.usualPing(), 0)
	before.rtt, before.cost = before.rtt-excess, before.cost-excess
	var least time.Duration
	found := false
	for i, candidate := range s.survey.Candidates {
		id := state.Find(roomPlayer(candidate))
		_, reported := s.reports[candidate]
		if id == room.NoMember || !s.mayHost(id) || !reported {
			continue
		}
		after, ok := s.typical(candidate, func(player signal.Player) (reading, bool) { return s.lineTo(i, player) })
		l.launcher.Log.Debug("measured a host", "name", state.Members[id].Name, "typical", after.rtt, "with_loss", after.cost, "now", before.rtt, "now_with_loss", before.cost)
		cost := after.cost + s.deviceCost(candidate)
		if ok && worthAMove(before.rtt, after.rtt) && worthAMove(before.cost, after.cost) && (!found || cost < least) {
			change, least, found = room.MoveHost{Member: id, Before: milliseconds(before.rtt), After: milliseconds(after.rtt)}, cost, true
		}
	}
	return change, found
}

func worthAMove(before, after time.Duration) bool { return before-after >= max(before/3, leastGain) }

// A typicalLine is the medians over the players' lines to one host.
type typicalLine struct{ rtt, cost time.Duration }

func (s *hostSearch) typical(host signal.Player, lineOf func(signal.Player) (reading, bool)) (typicalLine, bool) {
	var rtts, costs []time.Duration
	for _, player := range s.players {
		if player == host {
			continue
		}
		line, ok := lineOf(player)
		if !ok {
			return typicalLine{}, false
		}
		rtts, costs = append(rtts, line.rtt), append(costs, line.cost())
	}
	if len(rtts) == 0 {
		return typicalLine{}, false
	}
	return typicalLine{median(rtts), median(costs)}, true
}

// ownLine is this host's line to a guest, as it has measured it itself.
func (s *hostSearch) ownLine(player signal.Player) (reading, bool) {
	if r := s.loop.links.remotes[player]; r != nil {
		if line, ok := r.meter.reading(); ok {
			return line, true
		}
	}
	state := s.core.State()
	if id := state.Find(roomPlayer(player)); id != room.NoMember {
		return reading{rtt: ping(&state.Members[id])}, state.Members[id].Line.Ping > 0
	}
	return reading{}, false
}

// lineTo is a player's line to a candidate, by the player's word and never the candidate's.
// Without that, it is taken to be as long as the way through this host.
func (s *hostSearch) lineTo(candidate int, player signal.Player) (reading, bool) {
	toCandidate, ok := s.ownLine(s.survey.Candidates[candidate])
	if player == s.loop.self() {
		return toCandidate, ok
	}
	if line := s.reports[player].lines[candidate]; line.rtt > 0 {
		return line, true
	}
	toPlayer, known := s.ownLine(player)
	return reading{rtt: toCandidate.rtt + toPlayer.rtt, lossPercent: toCandidate.lossPercent + toPlayer.lossPercent}, ok && known
}

func (s *hostSearch) move(change room.MoveHost) {
	if state := s.core.State(); inBreak(state, earliestMove, latestMove) {
		s.core.AnnounceMove(change)
		s.target, s.idleTill = new(relayPlayer(state.Members[change.Member].Player)), s.loop.now+surveyPause
	}
}
