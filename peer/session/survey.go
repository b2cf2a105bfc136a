package session

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	// surveyTime leaves a far room the time to move before its scoreboard ends.
	surveyTime = 4 * time.Second
	// surveyLinger keeps the links open for those who heard of the survey later.
	surveyLinger = time.Second
)

// A survey is a guest's part in the search for a better host. It opens the links that
// it would have under each candidate, measures them, and tells the host.
type survey struct {
	signal.Survey
	began    time.Duration
	reported bool
}

// joinSurvey links this guest to each candidate, and a candidate to all who take part.
func (g *guestRole) joinSurvey(s signal.Survey) {
	l := g.loop
	if g.survey != nil || !l.peer.Following() || len(s.Candidates) > signal.MaxCandidates || len(s.Players) > signal.MaxMembers {
		return
	}
	g.survey = &survey{Survey: s, began: l.now}
	all := slices.Concat(s.Candidates, s.Players)
	me := slices.Index(all, l.self())
	for i, other := range all {
		if me >= 0 && i != me && min(i, me) < len(s.Candidates) && l.links.remotes[other] == nil {
			l.links.connectForSurvey(l.relay.member(other), i < me)
		}
	}
}

func (g *guestRole) advanceSurvey() {
	l, s := g.loop, g.survey
	if l.now > s.began+surveyTime+surveyLinger {
		g.survey = nil
		for player, r := range l.links.remotes {
			if r != g.host {
				l.links.disconnect(player)
			}
		}
		return
	}
	report, done := surveyReport{id: s.ID}, true
	for i, candidate := range s.Candidates {
		if r := l.links.remotes[candidate]; r != nil && r != g.host {
			r.probe(l.now, probeEvery)
			done = done && r.meter.done()
			if line, ok := r.meter.reading(); ok {
				report.lines[i] = line
				report.lines[i].rtt = max(line.rtt, time.Millisecond)
			}
		}
	}
	if !s.reported && (done || l.now >= s.began+surveyTime) {
		s.reported = true
		l.relay.Signal(l.host, append([]byte{reportSignal}, report.encode()...))
	}
}

// A surveyReport is a guest's lines to the candidates, in their order. One that it could not measure is zero.
type surveyReport struct {
	id    uint8
	lines [signal.MaxCandidates]reading
}

func (r surveyReport) encode() []byte {
	data := []byte{r.id}
	for _, line := range r.lines {
		data = append(binary.BigEndian.AppendUint16(data, milliseconds(line.rtt)), line.lossPercent)
	}
	return data
}

func parseSurveyReport(data []byte) (r surveyReport, ok bool) {
	if len(data) != 1+3*len(r.lines) {
		return r, false
	}
	r.id = data[0]
	for i := range r.lines {
		line := data[1+3*i:]
		r.lines[i] = reading{rtt: time.Duration(binary.BigEndian.Uint16(line)) * time.Millisecond, lossPercent: min(line[2], 100)}
	}
	return r, true
}

func milliseconds(d time.Duration) uint16 { return uint16(min(d.Milliseconds(), math.MaxUint16)) }
