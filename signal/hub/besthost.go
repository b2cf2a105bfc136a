package hub

import (
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

// A host may have its guests measure their round trips to a few of them, and pass the room to one.

const (
	surveyLife = 10 * time.Second
	// What a guest may send to other guests in surveys, in bytes as signals are counted.
	// The burst lets a candidate negotiate with a full room, and answer its probes.
	surveyRate  = 32 << 10
	surveyBurst = 1 << 20
)

type survey struct {
	signal.Survey
	ends time.Time
}

func (s *survey) names(p signal.Player) bool {
	return slices.Contains(s.Candidates, p) || slices.Contains(s.Players, p)
}

// pairs reports whether two guests may reach each other.
func (s *survey) pairs(a, b signal.Player) bool {
	return a != b && time.Now().Before(s.ends) && s.names(a) && s.names(b) &&
		(slices.Contains(s.Candidates, a) || slices.Contains(s.Candidates, b))
}

func (r *room) handleSurvey(s signal.Survey) {
	if len(s.Candidates) > signal.MaxCandidates || len(s.Players) > signal.MaxMembers {
		return
	}
	r.survey = survey{Survey: s, ends: time.Now().Add(surveyLife)}
	f := signal.Message{Survey: &s}.Encode()
	for _, m := range r.present() {
		if m.Player != r.Host && r.survey.names(m.Player) {
			m.conn.send(f)
		}
	}
}

func (r *room) handlePass(pass signal.Pass) {
	if m := r.find(pass.To); m != nil && m.conn != nil && r.mayHost(m.Player) {
		r.moveTo(m, pass.Epoch)
	}
}

// moveTo makes a member the host while the last one is still there, if epoch is the current one.
func (r *room) moveTo(m *member, epoch signal.Epoch) {
	if m.Player != r.Host && epoch == r.Epoch {
		r.migrate(m, signal.HostChanged{Freshest: r.Host})
	}
}
