package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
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

type hostMovingEvent struct {
	Host   string `json:"host"`
	Before uint16 `json:"before_ms,omitempty"`
	After  uint16 `json:"after_ms,omitempty"`
}

func (hostMovingEvent) kind() string   { return "host_moving" }
func (hostMovingEvent) String() string { return "" }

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
	Tick     game.Tick        `json:"tick"`
	Checksum string           `json:"checksum"`
	Host     string           `json:"host"`
	RTT      int64            `json:"rtt_ms"`
	Silence  int64            `json:"silence_ms"`
	Phase    string           `json:"phase"`
	Round    uint8            `json:"round"`
	Clock    int64            `json:"clock_ms"`
	Players  []statusPlayer   `json:"players"`
	Owner    string           `json:"owner"`
	Admins   []string         `json:"admins"`
	StandIn  string           `json:"stand_in,omitempty"`
	Paused   bool             `json:"paused"`
	Members  []statusMember   `json:"members"`
	Teams    map[string]int16 `json:"teams,omitempty"`
	Ball     *statusBody      `json:"ball,omitempty"`
}

// A statusMember is a machine in the room, with seats or without.
type statusMember struct {
	Name    string     `json:"name"`
	Key     signal.Key `json:"key"`
	Admin   bool       `json:"admin"`
	Benched bool       `json:"benched"`
	Muted   bool       `json:"muted"`
	Me      bool       `json:"me"`
}

type statusBody struct {
	X  float64 `json:"x"`
	Y  float64 `json:"y"`
	VX float64 `json:"vx"`
	VY float64 `json:"vy"`
}

func bodyOf(b *game.Body) statusBody {
	round := func(n fixed.Num) float64 { return math.Round(n.Float()*1000) / 1000 }
	const second = fixed.Num(game.Second)
	return statusBody{X: round(b.Pos.X), Y: round(b.Pos.Y), VX: round(b.Vel.X * second), VY: round(b.Vel.Y * second)}
}

type statusPlayer struct {
	Name  string `json:"name"`
	Bot   bool   `json:"bot"`
	Score int16  `json:"score"`
	statusBody
	Seat game.Seat  `json:"seat"`
	Away bool       `json:"away"`
	Key  signal.Key `json:"key,omitzero"`
	Team string     `json:"team,omitempty"`
}

func (statusEvent) kind() string   { return "status" }
func (statusEvent) String() string { return "" }

func statusOf(state *room.State, me room.MemberID, rtt, silence time.Duration) statusEvent {
	w := &state.World
	phases := [...]string{
		game.Lobby: "lobby", game.Countdown: "countdown", game.Playing: "playing",
		game.Scoreboard: "scoreboard", game.Podium: "podium",
	}
	e := statusEvent{
		Tick: w.Tick, Checksum: fmt.Sprintf("%08x", w.Checksum()), Host: state.HostName(),
		RTT: rtt.Milliseconds(), Silence: silence.Milliseconds(),
		Phase: phases[w.Match.Phase], Round: w.Match.Round, Clock: w.Match.Clock.Duration().Milliseconds(),
		Players: []statusPlayer{}, Owner: state.KeyName(state.Owner), Admins: []string{}, Members: []statusMember{}, Paused: w.Pause != 0,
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
			p := statusPlayer{Name: driver.Name, Bot: driver.Bot != room.Human, Score: v.Score, statusBody: bodyOf(&v.Body), Seat: seat, Away: v.Away}
			if driver.Member != room.NoMember {
				p.Key = signal.Key(state.Members[driver.Member].Player.Key)
			}
			if w.Match.Teams {
				p.Team = v.Team.Name()
			}
			e.Players = append(e.Players, p)
		}
	}
	for id := range room.NoMember {
		if m := &state.Members[id]; m.Presence.InRoom() {
			e.Members = append(e.Members, statusMember{
				Name: m.Name, Key: signal.Key(m.Player.Key), Admin: state.Rank(id) >= room.Admin,
				Benched: m.Benched, Muted: slices.Contains(state.Muted, m.Player.Key), Me: id == me,
			})
		}
	}
	if w.Match.Teams {
		e.Teams = map[string]int16{game.Team(0).Name(): w.Match.Goals[0], game.Team(1).Name(): w.Match.Goals[1]}
	}
	if w.Rules.Ruleset == game.Football {
		e.Ball = new(bodyOf(&w.Ball.Body))
	}
	return e
}

type waitingEvent struct {
	Message string `json:"message"`
}

func (waitingEvent) kind() string { return "waiting" }

// String is empty, since people get the message as a note.
func (waitingEvent) String() string { return "" }
