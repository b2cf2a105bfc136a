package hub

import (
	"crypto/sha256"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/shunt/shunt/signal"
)

// A room's reports beyond these are dropped. Sixteen cars make about one a
// second; the burst takes a client's whole backlog. Each of a round's scores
// counts as a report, since it is stored as a row.
const (
	reportRate  = 20
	reportBurst = 700
	maxScores   = 64
	maxTeams    = 4
	maxPoints   = 10_000
	maxTraffic  = 64 << 20 // bytes in one report: minutes of a full room
)

// reporting is the part of a room that takes its host's reports.
type reporting struct {
	reports       *rate.Limiter
	membersBackBy time.Time       // until when members may still be returning to a restarted hub
	held          []signal.Report // until membersBackBy
	release       *time.Timer
	// The acknowledgement that waits with what is held.
	reporter *conn
	sequence uint64
}

// acknowledge lets the host forget its reports up to sequence, once none is held.
func (r *room) acknowledge(c *conn, sequence uint64) {
	switch {
	case sequence == 0:
	case len(r.held) > 0:
		r.reporter, r.sequence = c, sequence
	default:
		c.sendMessage(signal.Message{Reported: sequence})
	}
}

// hold keeps a report back while the members that it may name are still
// returning to a restarted relay.
func (r *room) hold(rep signal.Report) bool {
	wait := time.Until(r.membersBackBy)
	if wait < 0 {
		return false
	}
	if r.held = append(r.held, rep); len(r.held) == 1 {
		r.release = time.AfterFunc(wait, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.releaseReports()
		})
	}
	return true
}

func (r *room) releaseReports() {
	if r.release != nil {
		r.release.Stop()
	}
	for _, rep := range r.held {
		r.accept(rep)
	}
	r.held, r.membersBackBy = nil, time.Time{}
	r.acknowledge(r.reporter, r.sequence)
	r.reporter, r.sequence = nil, 0
}

// report records what the host says, so far as it concerns the room's members.
func (r *room) report(rep signal.Report) {
	cost := 1
	if rep.Round != nil {
		// A copy, so that a report which is held does not keep the rest in memory.
		rep.Round.Scores = slices.Clone(rep.Round.Scores[:min(len(rep.Round.Scores), maxScores)])
		rep.Round.Teams = slices.Clone(rep.Round.Teams[:min(len(rep.Round.Teams), maxTeams)])
		cost = max(cost, len(rep.Round.Scores))
	}
	if !r.reports.AllowN(time.Now(), cost) {
		r.hub.counters.droppedReports.Add(1)
	} else if !r.hold(rep) {
		r.accept(rep)
	}
}

func (r *room) accept(rep signal.Report) {
	switch {
	case rep.Knockout != nil:
		r.reportKnockout(rep.Tick, *rep.Knockout)
	case rep.Round != nil:
		r.reportRound(rep.Tick, *rep.Round)
	case rep.Path != nil:
		known := slices.Contains([]string{"direct", "turn-udp", "turn-tcp", "turn-tls", "websocket"}, rep.Path.Path)
		if m := r.find(rep.Path.Player); known && m != nil {
			r.countJoin(m)
			// A host's link falls back to the WebSocket also when its guest has gone.
			if m.conn != nil || rep.Path.Path != "websocket" {
				m.path = rep.Path.Path
			}
		}
	case rep.Traffic != nil:
		r.record(Event{Kind: TrafficMoved, Tick: rep.Tick, In: uint64(min(rep.Traffic.In, maxTraffic)), Out: uint64(min(rep.Traffic.Out, maxTraffic))})
	}
}

func (r *room) reportRound(tick uint32, round signal.Round) {
	clamp := func(points int32) int32 { return min(max(points, -maxPoints), maxPoints) }
	names := signal.Listing{Mode: round.Mode, Rules: round.Rules}.Cleaned()
	e := Event{Kind: RoundEnded, Tick: tick, Mode: names.Mode, Rules: names.Rules}
	for _, team := range round.Teams {
		e.Teams = append(e.Teams, signal.Team{Name: signal.CleanText(team.Name, signal.MaxName), Points: clamp(team.Points)})
	}
	for _, s := range round.Scores {
		if p, ok := r.identify(s.Actor); ok {
			e.Results = append(e.Results, Result{Person: p, Points: clamp(s.Points), Won: s.Won, Team: signal.CleanText(s.Team, signal.MaxName)})
		}
	}
	if len(e.Results) > 0 {
		r.record(e)
	}
}

func (r *room) reportKnockout(tick uint32, k signal.Knockout) {
	victim, ok := r.identify(k.Victim)
	e := Event{Kind: KnockedOut, Tick: tick, Who: victim}
	if k.Sunk {
		e.Kind = Sunk
	}
	if ok && k.By != nil {
		e.By = new(Person)
		*e.By, ok = r.identify(*k.By)
	}
	if ok {
		r.record(e)
	}
}

// identify names an actor, and refuses one who was never in the room.
func (r *room) identify(a signal.Actor) (Person, bool) {
	p := Person{Key: a.Player.Key, Seat: a.Seat}
	if a.Player == (signal.Player{}) {
		p.Name, p.Bot = signal.CleanText(a.Name, signal.MaxName), true
		return p, true
	}
	if m := r.find(a.Player); m != nil {
		p.Name = m.Name
	} else if i := slices.IndexFunc(r.former, func(f formerMember) bool { return f.player == a.Player }); i >= 0 {
		p.Name = r.former[i].name
	} else {
		return Person{}, false
	}
	if a.Couch {
		p.Key, p.Name = signal.Key{}, "Couch guest"
		if name := signal.CleanText(a.Name, signal.MaxName); name != "" && r.hub.mayUse(signal.Key{}, name) {
			p.Name = name
		}
		if a.Local > 0 && a.Local <= couchGuests {
			p.Key, p.GuestOf = CouchKeys(a.Player.Key)[a.Local-1], a.Player.Key
		}
	}
	return p, true
}

// couchGuests is how many further players a member's computer can have.
const couchGuests = 7

// CouchKeys stand for the further players at an account's computer, in the
// statistics. Nobody can sign with them.
func CouchKeys(account signal.Key) []signal.Key {
	keys := make([]signal.Key, couchGuests)
	for i := range keys {
		keys[i] = sha256.Sum256(append([]byte{'c', 'o', 'u', 'c', 'h', byte(i + 1)}, account[:]...))
	}
	return keys
}
