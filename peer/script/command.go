package script

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
)

// A Command is one thing to do. Name says which, and docs/scripts.md lists the
// fields that each takes. Any other field must be left zero.
type Command struct {
	Name string `json:"command"`

	Player   string  `json:"player"` // a key or a name
	Text     string  `json:"text"`
	Reason   string  `json:"reason"`
	On       *bool   `json:"on"` // true unless given
	All      bool    `json:"all"`
	Team     string  `json:"team"`
	Password *string `json:"password"`

	// Of "rules". What is not given stays as it is.
	Mode     string    `json:"mode"`
	Ruleset  string    `json:"rules"`
	Arena    string    `json:"arena"` // a name or a file
	Mutators []string  `json:"mutators"`
	Round    *Duration `json:"round"`
	Rounds   *int      `json:"rounds"`
	Bots     *int      `json:"bots"`

	// Of "score".
	Score *int `json:"score"`
	Add   *int `json:"add"`

	// Of "move", in metres, metres a second and degrees.
	Ball  bool     `json:"ball"`
	X     *float64 `json:"x"`
	Y     *float64 `json:"y"`
	VX    *float64 `json:"vx"`
	VY    *float64 `json:"vy"`
	Angle *float64 `json:"angle"`

	// Of "intercept". What is not given stays as it is.
	Chat    *bool     `json:"chat"`
	Joins   *bool     `json:"joins"`
	Starts  *bool     `json:"starts"`
	Timeout *Duration `json:"timeout"`
	Default string    `json:"default"` // "approve" or "reject"
}

// A Duration is, in JSON, a number of seconds or a text such as "90s".
type Duration time.Duration

// An order is a command with all that is needed to turn it into changes.
type order struct {
	Command
	state   room.State
	me      room.MemberID
	waiting []Player
	hooks   room.Hooks
	arenas  arenas.Library
}

type commandKind struct {
	fields  string // that it takes, by their names in JSON
	changes func(*order) ([]room.Change, error)
}

var commandKinds = map[string]commandKind{
	"chat":      {"text", (*order).chat},
	"announce":  {"text player", (*order).announce},
	"kick":      {"player reason", (*order).kick},
	"ban":       {"player reason", (*order).ban},
	"unban":     {"player all", (*order).unban},
	"admin":     {"player on", (*order).admin},
	"owner":     {"player", (*order).owner},
	"team":      {"player team", (*order).team},
	"bench":     {"player on", (*order).bench},
	"mute":      {"player on", (*order).mute},
	"rules":     {"mode rules arena mutators round rounds bots", (*order).rules},
	"start":     {"", (*order).start},
	"stop":      {"", always(&room.SetMatch{})},
	"pause":     {"", always(&room.SetPause{On: true})},
	"resume":    {"", always(&room.SetPause{})},
	"password":  {"password", (*order).password},
	"lock":      {"on", (*order).lock},
	"score":     {"player team score add", (*order).score},
	"move":      {"player ball x y vx vy angle", (*order).move},
	"intercept": {"chat joins starts timeout default", (*order).intercept},
	"approve":   {"player", func(o *order) ([]room.Change, error) { return o.answerJoin(true) }},
	"reject":    {"player", func(o *order) ([]room.Change, error) { return o.answerJoin(false) }},
}

func problemf(format string, args ...any) error { return problem(fmt.Sprintf(format, args...)) }

func word(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func findKind(name string) (commandKind, error) {
	kind, ok := commandKinds[word(name)]
	if ok {
		return kind, nil
	}
	known := strings.Join(slices.Sorted(maps.Keys(commandKinds)), ", ")
	if word(name) == "" {
		return kind, problemf(`Give "command", which is one of: %s.`, known)
	}
	return kind, problemf("There is no command %.40q. The commands are: %s.", name, known)
}

// checkField refuses a field that a command would ignore, since that is a mistake which its author should hear of.
func (k commandKind) checkField(name string) error {
	fields := strings.Fields(k.fields)
	switch {
	case name == "command" || name == "id" || slices.Contains(fields, name):
		return nil
	case len(fields) == 0:
		return problemf("This command takes no field %.40q, nor any other.", name)
	}
	return problemf("This command takes no field %.40q. It takes: %s.", name, strings.Join(fields, ", "))
}

func (c *Command) kind() (commandKind, error) {
	kind, err := findKind(c.Name)
	for field, value := range reflect.ValueOf(*c).Fields() {
		if err == nil && !value.IsZero() {
			err = kind.checkField(field.Tag.Get("json"))
		}
	}
	return kind, err
}

// one returns a change, unless there was an error in making it.
func one(change room.Change, err error) ([]room.Change, error) {
	if err != nil {
		return nil, err
	}
	return []room.Change{change}, nil
}

func always(change room.Change) func(*order) ([]room.Change, error) {
	return func(*order) ([]room.Change, error) { return one(change, nil) }
}

func (o *order) on() bool { return o.On == nil || *o.On }
