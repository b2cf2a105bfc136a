package script

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

// A Watcher turns a session's events into a script's. Its zero value is ready.
// It is for a program that only listens, and for one goroutine at a time.
//
// Joins, leaves, rules and matches are found by comparing each state with the
// last, so that they are not missed when an outage skips ticks.
type Watcher struct {
	session *session.Session
	seen    bool
	last    room.State
	events  []Event
}

// Watch takes what session.Launcher.Observe is given, and returns what happened.
func (w *Watcher) Watch(event session.Event) []Event {
	w.events = nil
	switch e := event.(type) {
	case session.Tick:
		if !w.seen || e.Session != w.session {
			w.session, w.seen, w.last = e.Session, true, *e.State
		}
		w.watchMembers(e)
		w.watchPlay(e.State)
		for _, notice := range e.Notices {
			w.watchNotice(e.State, notice)
		}
		w.watchMatch(e.State)
		w.last = *e.State
	case session.Finished:
		if e.State != nil && e.Err != nil && e.Err.Reason == signal.RoomClosed {
			result := ResultOf(e.State.Result(), &e.State.Roster)
			result.Final = true
			w.add(result)
		}
	}
	return w.events
}

func (w *Watcher) add(e Event) { w.events = append(w.events, e) }

func (w *Watcher) watchMembers(t session.Tick) {
	for id := range room.NoMember {
		was, is := &w.last.Members[id], &t.State.Members[id]
		if id == t.Me || was.Player == is.Player && was.Presence.InRoom() == is.Presence.InRoom() {
			continue
		}
		if was.Presence.InRoom() {
			w.add(PlayerLeft{playerOf(was.Name, was.Player.Key), reasonForLeaving(was, t)})
		}
		if is.Presence.InRoom() {
			w.add(PlayerJoined{playerOf(is.Name, is.Player.Key)})
		}
	}
	for seat := range game.NoSeat {
		was, is := &w.last.World.Vehicles[seat], &t.State.World.Vehicles[seat]
		stayed := was.State != game.Vacant && is.State != game.Vacant && w.last.Drivers[seat].Name == t.State.Drivers[seat].Name
		if stayed && was.Team != is.Team && t.State.World.Match.Teams {
			w.add(TeamChanged{driverOf(t.State, seat), is.Team.Name()})
		}
	}
}

func reasonForLeaving(m *room.Member, t session.Tick) string {
	switch {
	case slices.Contains(t.State.Bans, m.Player.Key):
		return "banned"
	case slices.ContainsFunc(t.Notices, func(n room.Notice) bool { return n.Kind == room.Kicked && n.Player == m.Player }):
		return "kicked"
	case m.Presence == room.Away:
		return "lost"
	}
	return "left"
}

var causes = [...]string{
	game.Fell: "fell", game.Overheated: "overheated", game.Bombed: "bombed",
	game.Shot: "shot", game.Rammed: "rammed", game.Wrecked: "wrecked",
}

// watchPlay leaves out what happens between rounds, which does not count.
func (w *Watcher) watchPlay(state *room.State) {
	world := &state.World
	events := world.Events.All()
	if world.Match.Phase != game.Playing && !slices.ContainsFunc(events, func(e game.Event) bool { return e.Kind == game.RoundEnd }) {
		return
	}
	for _, e := range events {
		switch e.Kind {
		case game.Out:
			victim, by := driverOf(state, e.Seat), driverOf(state, e.Other)
			w.add(Knockout{Victim: victim.Name, By: by.Name, Cause: causes[e.Cause], VictimKey: victim.Key, ByKey: by.Key})
		case game.Kick:
			w.add(BallKick{driverOf(state, e.Seat), world.Vehicles[e.Seat].Team.Name()})
		case game.Goal:
			w.add(Goal{
				Player: driverOf(state, e.Seat), Team: e.Team.Name(), OwnGoal: e.Seat != game.NoSeat && world.Vehicles[e.Seat].Team != e.Team,
				Score: int(world.Match.Goals[e.Team]), Against: int(world.Match.Goals[e.Team^1]),
			})
		default:
		}
	}
}

func (w *Watcher) watchNotice(state *room.State, n room.Notice) {
	switch player := playerOf(n.Name, n.Player.Key); n.Kind {
	case room.Said:
		w.add(Chat{player, n.Text, n.Hidden})
	case room.Announced:
		w.add(Announcement{n.Text, n.To != room.Key{}})
	case room.AskedToJoin:
		w.add(JoinRequest{player})
	case room.BecameIdle:
		w.add(Idle{player})
	case room.BecameActive:
		w.add(Active{player})
	case room.MadeAdmin, room.MadeOwner, room.Demoted:
		w.add(AdminChanged{player, n.Kind != room.Demoted})
	case room.Paused, room.Resumed:
		w.add(PauseChanged{n.Kind == room.Paused, n.Name})
	case room.RoundOver:
		w.add(ResultOf(n.Result, &state.Roster))
	default:
	}
}

func running(m *game.Match) bool { return m.Phase != game.Lobby && m.Phase != game.Podium }

func (w *Watcher) watchMatch(state *room.State) {
	was, is := &w.last.World.Match, &state.World.Match
	wentBack := cmp.Or(cmp.Compare(is.Round, was.Round), cmp.Compare(is.Phase, was.Phase), cmp.Compare(is.Since, was.Since)) < 0
	restarted := running(is) && (is.Round < was.Round || wentBack && is.Round == 1 && is.Phase == game.Countdown)
	if running(was) && (!running(is) || restarted) {
		ended := w.matchEnded(state)
		ended.Standings = standingsOf(&state.Roster)
		w.add(ended)
	}
	if before, now := w.last.World.Rules, state.World.Rules; !sameRules(before, now) {
		w.add(RulesChanged{rulesOf(now)})
	}
	if running(is) && (!running(was) || restarted) {
		started := MatchStarted{Rules: rulesOf(state.World.Rules), Players: []Player{}}
		for seat := range game.NoSeat {
			if state.World.Vehicles[seat].State != game.Vacant {
				started.Players = append(started.Players, driverOf(state, seat))
			}
		}
		w.add(started)
	}
}

func (w *Watcher) matchEnded(state *room.State) MatchEnded {
	if state.World.Match.Phase == game.Podium {
		return MatchEnded{Result: ResultOf(state.Result(), &state.Roster)}
	}
	last := &w.last.World
	ended := MatchEnded{
		Result:  ResultOf(w.last.Result().Match(), &w.last.Roster),
		Stopped: last.Match.Phase != game.Scoreboard || last.Match.Round < last.Rules.Rounds,
	}
	if ended.Stopped {
		ended.Winner = ""
		for i := range ended.Players {
			ended.Players[i].Won = false
		}
		for i := range ended.Teams {
			ended.Teams[i].Won = false
		}
	}
	return ended
}

// sameRules compares arenas by content, since a checkpoint brings its own copy of a custom one.
func sameRules(a, b game.Rules) bool {
	sameMap := a.Map().ID() == b.Map().ID()
	a.Custom, b.Custom = nil, nil
	return sameMap && a == b
}
