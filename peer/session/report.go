package session

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/signal"
)

const (
	// trafficEvery is how often a host tells the relay's statistics its bytes.
	trafficEvery = 5 * time.Second
	// A link falls back to the WebSocket also when its guest has gone. So that is
	// reported only if the guest is still heard fallbackCountsAfter later.
	fallbackCountsAfter = time.Second
)

// A reporter tells the relay about the room that this player hosts.
type reporter struct {
	loop       *loop
	core       *host.Host
	reported   link.Stats
	trafficDue time.Duration
}

// updateListing keeps the room's entry in lists up to date.
func (p *reporter) updateListing() {
	state, listing := p.core.State(), &p.loop.state.Listing
	listing.Mode, listing.Players = state.World.Rules.Mode.String(), state.People()
	listing.Capacity, listing.Closed = int(state.Settings.Size), state.Settings.Locked
	seated := state.World.Seated()
	listing.Rules = state.World.Rules.Ruleset.About().Name
	listing.Empty = listing.Players == 0
	listing.Full = seated >= listing.Capacity && (!state.Settings.Fill || seated == listing.Players)
	p.loop.relay.SetListing(*listing)
}

func (p *reporter) reportLinks() {
	for player, r := range p.loop.links.remotes {
		path := roomPath(r.link.Path())
		if path != room.WebSocket {
			r.onWebRTCAt = p.loop.now
		} else if r.reportedPath != room.NoPath && r.heardAt < r.onWebRTCAt+fallbackCountsAfter {
			continue
		}
		if r.admitted && path != r.reportedPath {
			r.reportedPath = path
			p.report(signal.Report{Path: &signal.Path{Player: player, Path: path.String()}})
		}
	}
	if p.loop.now >= p.trafficDue {
		p.reportTraffic()
	}
}

func (p *reporter) reportTraffic() {
	total := p.loop.links.traffic()
	traffic := signal.Traffic{In: uint32(total.BytesIn - p.reported.BytesIn), Out: uint32(total.BytesOut - p.reported.BytesOut)}
	p.reported, p.trafficDue = total, p.loop.now+trafficEvery
	if traffic != (signal.Traffic{}) {
		p.report(signal.Report{Traffic: &traffic})
	}
}

func (p *reporter) report(r signal.Report) {
	r.Tick = uint32(p.core.State().World.Tick)
	p.loop.relay.Report(r)
}

// reportOutcomes tells the statistics of one tick's knockouts and round result.
func (p *reporter) reportOutcomes(state *room.State) {
	w := &state.World
	events := w.Events.All()
	// The knockout that ends a round leaves it no longer being played.
	counts := w.Match.Phase == game.Playing || w.Match.Phase == game.Scoreboard && w.Match.Since == 0
	for _, event := range events {
		switch {
		case event.Kind == game.Out && counts:
			knockout := signal.Knockout{Victim: actor(state, event.Seat), Sunk: w.Rules.Mode == game.Ships}
			if event.Other != game.NoSeat {
				knockout.By = new(actor(state, event.Other))
			}
			p.loop.relay.Report(signal.Report{Tick: uint32(w.Tick), Knockout: &knockout})
		case event.Kind == game.RoundEnd:
			p.loop.relay.Report(signal.Report{Tick: uint32(w.Tick), Round: roundResult(state)})
		}
	}
}

func roundResult(state *room.State) *signal.Round {
	w := &state.World
	round := &signal.Round{Mode: w.Rules.Mode.String(), Rules: w.Rules.Ruleset.About().Name}
	for _, seat := range w.Standings() {
		score := signal.Score{Actor: actor(state, seat), Points: int32(w.Vehicles[seat].Score), Won: w.Match.Winners.Has(seat)}
		if w.Match.Teams {
			score.Team = w.Vehicles[seat].Team.Name()
		}
		round.Scores = append(round.Scores, score)
	}
	if w.Match.Teams {
		for team, goals := range w.Match.Goals {
			round.Teams = append(round.Teams, signal.Team{Name: game.Team(team).Name(), Points: int32(goals)})
		}
	}
	return round
}

func actor(state *room.State, seat game.Seat) signal.Actor {
	driver := &state.Drivers[seat]
	if driver.Name == "" || driver.Member == room.NoMember {
		return signal.Actor{Seat: uint8(seat), Name: driver.Name}
	}
	a := signal.Actor{Seat: uint8(seat), Player: relayPlayer(state.Members[driver.Member].Player)}
	if driver.Local > 0 {
		a.Couch, a.Local, a.Name = true, driver.Local, driver.Name
	}
	return a
}
