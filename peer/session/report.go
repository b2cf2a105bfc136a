package session

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

const (
	// trafficEvery is how often a host tells the relay's statistics its bytes.
	trafficEvery = 5 * time.Second
	// A link falls back to the WebSocket also when its guest has gone. So that is
	// reported only if the guest is still heard fallbackCountsAfter later.
	fallbackCountsAfter = time.Second
)

// describe keeps the room's entry in lists up to date.
func (d *driver) describe() {
	state, listing := d.hosting.core.State(), &d.state.Listing
	listing.Mode, listing.Players = state.World.Rules.Mode.String(), state.People()
	listing.Capacity, listing.Closed = int(state.Settings.Size), state.Settings.Locked
	seated := state.World.Seated()
	listing.Rules = state.World.Rules.Ruleset.About().Name
	listing.Full = seated >= listing.Capacity && (!state.Settings.Fill || seated == listing.Players)
	if d.relay != nil {
		d.relay.SetListing(*listing)
	}
}

func (d *driver) reportLinks() {
	for player, r := range d.remotes {
		path := roomPath(r.link.Path())
		if path != room.WebSocket {
			r.lastOnWebRTC = d.now
		} else if r.path != room.NoPath && r.heard < r.lastOnWebRTC+fallbackCountsAfter {
			continue
		}
		if r.admitted && path != r.path {
			r.path = path
			d.report(signal.Report{Path: &signal.Path{Player: player, Path: path.String()}})
		}
	}
	if d.now >= d.hosting.reportAt {
		d.reportTraffic()
	}
}

func (d *driver) reportTraffic() {
	h, total := d.hosting, d.traffic()
	traffic := signal.Traffic{In: uint32(total.BytesIn - h.reported.BytesIn), Out: uint32(total.BytesOut - h.reported.BytesOut)}
	h.reported, h.reportAt = total, d.now+trafficEvery
	if traffic != (signal.Traffic{}) {
		d.report(signal.Report{Traffic: &traffic})
	}
}

func (d *driver) report(r signal.Report) {
	r.Tick = uint32(d.hosting.core.State().World.Tick)
	d.relay.Report(r)
}

// reportOutcomes tells the statistics of one tick's knockouts and round result.
func (d *driver) reportOutcomes(state *room.State) {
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
			d.relay.Report(signal.Report{Tick: uint32(w.Tick), Knockout: &knockout})
		case event.Kind == game.RoundEnd:
			d.relay.Report(signal.Report{Tick: uint32(w.Tick), Round: roundResult(state)})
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
	return signal.Actor{Seat: uint8(seat), Player: onRelay(state.Members[driver.Member].Player), Couch: driver.Local > 0}
}
