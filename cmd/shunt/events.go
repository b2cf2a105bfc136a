package main

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

type hostingEvent struct {
	Code    signal.Code `json:"code"`
	Invite  string      `json:"invite"`
	LANOnly bool        `json:"lan_only"`
	Via     string      `json:"via,omitempty"`
}

func (hostingEvent) kind() string { return "hosting" }
func (e hostingEvent) String() string {
	return fmt.Sprintf("Hosting room %s. Invite: %s", e.Code, e.Invite)
}

type inviteEvent struct {
	Invite  string `json:"invite"`
	LANOnly bool   `json:"lan_only"`
	Via     string `json:"via"`
}

func (inviteEvent) kind() string { return "invite" }
func (e inviteEvent) String() string {
	if e.LANOnly {
		return "The invite is now " + e.Invite + ", and works on this network only."
	}
	return "The invite is now " + e.Invite
}

type joinedEvent struct {
	Code signal.Code `json:"code"`
	MS   int64       `json:"ms"`
}

func (joinedEvent) kind() string     { return "joined" }
func (e joinedEvent) String() string { return fmt.Sprintf("Joined room %s in %d ms.", e.Code, e.MS) }

type pathEvent struct {
	Path string `json:"path"`
}

func (pathEvent) kind() string     { return "path" }
func (e pathEvent) String() string { return "Path to the host: " + e.Path + "." }

type hostChangedEvent struct {
	Host string `json:"host"`
	Gap  int64  `json:"gap_ms"`
}

func (hostChangedEvent) kind() string     { return "host_changed" }
func (e hostChangedEvent) String() string { return e.Host + " hosts now." }

type stalledEvent struct{}

func (stalledEvent) kind() string   { return "stalled" }
func (stalledEvent) String() string { return "Waiting for the connection…" }

type resumedEvent struct {
	Gap int64 `json:"gap_ms"`
}

func (resumedEvent) kind() string     { return "resumed" }
func (e resumedEvent) String() string { return fmt.Sprintf("Playing again after %d ms.", e.Gap) }

type errorEvent struct {
	Reason  signal.Reason `json:"reason"`
	Message string        `json:"message"`
}

func (errorEvent) kind() string   { return "error" }
func (errorEvent) String() string { return "" }

type statusEvent struct {
	Tick     game.Tick      `json:"tick"`
	Checksum string         `json:"checksum"`
	Host     string         `json:"host"`
	RTT      int64          `json:"rtt_ms"`
	Silence  int64          `json:"silence_ms"`
	Phase    string         `json:"phase"`
	Round    uint8          `json:"round"`
	Clock    int64          `json:"clock_ms"`
	Players  []statusPlayer `json:"players"`
	Owner    string         `json:"owner"`
	Admins   []string       `json:"admins"`
	StandIn  string         `json:"stand_in,omitempty"`
	Paused   bool           `json:"paused"`
}

type statusPlayer struct {
	Name  string    `json:"name"`
	Bot   bool      `json:"bot"`
	Score int16     `json:"score"`
	X     float64   `json:"x"`
	Y     float64   `json:"y"`
	Seat  game.Seat `json:"seat"`
	Away  bool      `json:"away"`
}

func (statusEvent) kind() string   { return "status" }
func (statusEvent) String() string { return "" }

func statusOf(state *room.State, rtt, silence time.Duration) statusEvent {
	w := &state.World
	phases := [...]string{
		game.Lobby: "lobby", game.Countdown: "countdown", game.Playing: "playing",
		game.Scoreboard: "scoreboard", game.Podium: "podium",
	}
	e := statusEvent{
		Tick: w.Tick, Checksum: fmt.Sprintf("%08x", w.Checksum()), Host: state.HostName(),
		RTT: rtt.Milliseconds(), Silence: silence.Milliseconds(),
		Phase: phases[w.Match.Phase], Round: w.Match.Round, Clock: w.Match.Clock.Duration().Milliseconds(),
		Players: []statusPlayer{}, Owner: state.KeyName(state.Owner), Admins: []string{}, Paused: w.Pause != 0,
	}
	for _, key := range state.Admins {
		if name := state.KeyName(key); name != "" {
			e.Admins = append(e.Admins, name)
		}
	}
	if id := state.StandIn(); id != room.NoMember {
		e.StandIn = state.Members[id].Name
	}
	for seat := range game.NoSeat {
		if v, driver := &w.Vehicles[seat], &state.Drivers[seat]; v.State != game.Vacant {
			x, y := v.Pos.Floats()
			e.Players = append(e.Players, statusPlayer{
				Name: driver.Name, Bot: driver.Bot != room.Human, Score: v.Score,
				X: math.Round(x*1000) / 1000, Y: math.Round(y*1000) / 1000, Seat: seat, Away: v.Away,
			})
		}
	}
	return e
}

type resultEvent struct {
	Mode    string         `json:"mode"`
	Players []resultPlayer `json:"players"`
	Teams   []resultTeam   `json:"teams,omitempty"`
	// Final marks the scores as they stood when the room closed.
	Final bool `json:"final,omitempty"`
}

type resultPlayer struct {
	Name  string `json:"name"`
	Score int16  `json:"score"`
	Place uint8  `json:"place"`
	Won   bool   `json:"won"`
	Total int16  `json:"total"`
	Wins  uint8  `json:"wins"`
	Team  string `json:"team,omitempty"`
}

type resultTeam struct {
	Team  string `json:"team"`
	Score int16  `json:"score"`
	Place uint8  `json:"place"`
	Won   bool   `json:"won"`
	Wins  uint8  `json:"wins"`
}

func (resultEvent) kind() string { return "result" }

func (e resultEvent) String() string {
	title := "Round over: "
	if e.Final {
		title = "Final scores: "
	}
	if len(e.Teams) == 0 {
		return title + e.scoresOf("")
	}
	var teams []string
	for _, t := range e.Teams {
		teams = append(teams, fmt.Sprintf("%s %d (%s)", t.Team, t.Score, e.scoresOf(t.Team)))
	}
	return title + strings.Join(teams, ", ")
}

func (e resultEvent) scoresOf(team string) string {
	var scores []string
	for _, p := range e.Players {
		if p.Team == team {
			scores = append(scores, fmt.Sprintf("%s %d", p.Name, p.Score))
		}
	}
	return strings.Join(scores, ", ")
}

func resultOf(result *room.Result, final bool) resultEvent {
	e := resultEvent{Mode: result.Mode.String(), Players: []resultPlayer{}, Final: final}
	for _, s := range result.Scores {
		p := resultPlayer{Name: s.Name, Score: s.Points, Place: s.Place, Won: s.Won, Total: s.Total, Wins: s.Wins}
		if len(result.Teams) > 0 {
			p.Team = s.Team.Name()
		}
		e.Players = append(e.Players, p)
	}
	for _, t := range result.Teams {
		e.Teams = append(e.Teams, resultTeam{Team: t.Team.Name(), Score: t.Points, Place: t.Place, Won: t.Won, Wins: t.Wins})
	}
	return e
}

type waitingEvent struct {
	Message string `json:"message"`
}

func (waitingEvent) kind() string { return "waiting" }

// String is empty, since people get the message as a note.
func (waitingEvent) String() string { return "" }
