package script

import (
	"encoding/hex"
	"encoding/json"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// An Event is something that happened in the room. Its JSON is a line of
// "shunt --json", without the field "event", which is Kind. Later releases may add kinds.
type Event interface{ Kind() string }

// Player names a person or a bot.
type Player struct {
	Name string `json:"name"`
	Key  string `json:"key"` // 64 hexadecimal digits; empty for a bot
}

// PlayerJoined says that another machine has come into the room.
type PlayerJoined struct{ Player }

// PlayerLeft says that another machine is gone.
type PlayerLeft struct {
	Player
	Reason string `json:"reason"` // "left", "lost", "kicked" or "banned"
}

// JoinRequest says that a newcomer waits for the command "approve" or "reject".
type JoinRequest struct{ Player }

// Chat is a line of chat, this player's own included.
type Chat struct {
	Player
	Text string `json:"text"`
	// Hidden says that a script has taken the line over, so the other players do not see it.
	Hidden bool `json:"hidden"`
}

// Announcement is a line from the room, for everyone or for this player.
type Announcement struct {
	Text    string `json:"text"`
	Private bool   `json:"private"`
}

// Idle says that a player has stopped pressing keys.
type Idle struct{ Player }

// Active says that an idle player has pressed a key again.
type Active struct{ Player }

// AdminChanged says that a key has gained or lost its rights.
type AdminChanged struct {
	Player
	Admin bool `json:"admin"`
}

// TeamChanged says that a seated player is now on the other side.
type TeamChanged struct {
	Player
	Team string `json:"team"`
}

// PauseChanged says that the game was paused, or that the countdown to go on has begun.
type PauseChanged struct {
	Paused bool   `json:"paused"`
	By     string `json:"by"`
}

// Rules is what a match plays, by the names that the command "rules" takes.
type Rules struct {
	Mode     string   `json:"mode"`
	Ruleset  string   `json:"rules"`
	Arena    string   `json:"arena"` // of the first round
	Mutators []string `json:"mutators"`
	RoundMS  int64    `json:"round_ms"`
	Rounds   int      `json:"rounds"`
}

// RulesChanged says that an admin or the playlist has chosen other rules.
type RulesChanged struct{ Rules }

// MatchStarted says that the first round's countdown has begun.
type MatchStarted struct {
	Rules
	Players []Player `json:"players"`
}

// MatchEnded ranks a whole match.
type MatchEnded struct {
	Result
	// Stopped says that the match was cut short, and so has no winner.
	Stopped bool `json:"stopped"`
	// Standings has the best of all evenings first, and counts this match unless it was stopped.
	Standings []Standing `json:"standings"`
}

// Knockout says that a vehicle went out during a round.
type Knockout struct {
	Victim    string `json:"victim"`
	By        string `json:"by"`    // empty if nobody did it
	Cause     string `json:"cause"` // "fell", "overheated", "bombed", "shot", "rammed" or "wrecked"
	VictimKey string `json:"victim_key"`
	ByKey     string `json:"by_key"`
}

// BallKick says that a player hit the ball during a round.
type BallKick struct {
	Player
	Team string `json:"team"`
}

// Goal says that Team scored during a round. Player touched the ball last, and is empty if nobody did.
type Goal struct {
	Player
	Team    string `json:"team"`
	OwnGoal bool   `json:"own_goal"`
	Score   int    `json:"score"` // Team's, with this goal
	Against int    `json:"against"`
}

// Reply answers a line that Script.Serve has read.
type Reply struct {
	ID      json.RawMessage `json:"id,omitempty"`
	OK      bool            `json:"ok"`
	Message string          `json:"message"`
}

// Kind implements Event.
func (PlayerJoined) Kind() string { return "player_joined" }

// Kind implements Event.
func (PlayerLeft) Kind() string { return "player_left" }

// Kind implements Event.
func (JoinRequest) Kind() string { return "join_request" }

// Kind implements Event.
func (Chat) Kind() string { return "chat" }

// Kind implements Event.
func (Announcement) Kind() string { return "announcement" }

// Kind implements Event.
func (Idle) Kind() string { return "idle" }

// Kind implements Event.
func (Active) Kind() string { return "active" }

// Kind implements Event.
func (AdminChanged) Kind() string { return "admin_changed" }

// Kind implements Event.
func (TeamChanged) Kind() string { return "team_changed" }

// Kind implements Event.
func (PauseChanged) Kind() string { return "pause_changed" }

// Kind implements Event.
func (RulesChanged) Kind() string { return "rules_changed" }

// Kind implements Event.
func (MatchStarted) Kind() string { return "match_started" }

// Kind implements Event.
func (MatchEnded) Kind() string { return "match_ended" }

// Kind implements Event.
func (Knockout) Kind() string { return "knockout" }

// Kind implements Event.
func (BallKick) Kind() string { return "ball_kick" }

// Kind implements Event.
func (Goal) Kind() string { return "goal" }

// Kind implements Event.
func (Reply) Kind() string { return "reply" }

func playerOf(name string, key room.Key) Player { return Player{name, hex.EncodeToString(key[:])} }

// driverOf is whoever has a seat, which may be game.NoSeat.
func driverOf(state *room.State, seat game.Seat) Player {
	if seat == game.NoSeat {
		return Player{}
	}
	d := &state.Drivers[seat]
	if d.Name == "" || d.Member == room.NoMember {
		return Player{Name: d.Name}
	}
	return playerOf(d.Name, state.Members[d.Member].Player.Key)
}

func rulesOf(r game.Rules) Rules {
	rules := Rules{
		Mode: r.Mode.String(), Ruleset: r.Ruleset.About().ID, Arena: r.Map().About().ID,
		Mutators: []string{}, RoundMS: r.Round.Duration().Milliseconds(), Rounds: int(r.Rounds),
	}
	for _, m := range r.Mode.Mutators() {
		if r.Mutators.Has(m) {
			rules.Mutators = append(rules.Mutators, m.About().ID)
		}
	}
	return rules
}
