package phone

import (
	"encoding/json"
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

const (
	// A token is a phone's lasting secret, in bytes.
	minToken, maxToken = 8, 64
	// directions is how many ways the stick can point.
	directions = 64
	buttons    = game.Brake | game.Drift | game.Boost
)

// fromPhone is a phone's message. One field is set.
type fromPhone struct {
	Hello    *hello          `json:"hello,omitempty"`
	Controls *controls       `json:"controls,omitempty"`
	Rename   *string         `json:"rename,omitempty"`
	Press    string          `json:"press,omitempty"` // "ready" or "colour"
	Signal   json.RawMessage `json:"signal,omitempty"`
}

type hello struct {
	Token string `json:"token"`
	// Page differs each time that the page is loaded.
	Page string `json:"page"`
	Name string `json:"name"`
}

type controls struct {
	Sequence uint32     `json:"sequence"`
	Buttons  game.Input `json:"buttons"`
	// Stick is 0 at rest, or else counts clockwise from 1 for right.
	Stick uint8 `json:"stick,omitempty"`
}

// parse returns the zero message for one that makes no sense, and cleans any other.
func parse(data []byte) (m fromPhone) {
	if json.Unmarshal(data, &m) != nil {
		return fromPhone{}
	}
	if h := m.Hello; h != nil {
		if h.Name = room.CleanText(h.Name, room.MaxName); len(h.Token) < minToken || max(len(h.Token), len(h.Page)) > maxToken {
			return fromPhone{}
		}
	}
	if c := m.Controls; c != nil {
		if c.Buttons &= buttons; c.Stick > directions {
			return fromPhone{}
		}
	}
	if m.Rename != nil {
		*m.Rename = room.CleanText(*m.Rename, room.MaxName)
	}
	return m
}

func (c controls) angle() float32 { return float32(c.Stick-1) * 2 * math.Pi / directions }

// toPhone is a message for a phone. One field is set.
type toPhone struct {
	Status *namedStatus    `json:"status,omitempty"`
	Buzz   int64           `json:"buzz,omitempty"` // milliseconds
	Signal json.RawMessage `json:"signal,omitempty"`
}

// A Notice says why a phone has no seat. The page has the words, in the phone's own language.
type Notice string

// The notices. After the last two the page stops.
const (
	Waiting  Notice = "waiting" // the screen is in no room
	Full     Notice = "full"
	closed   Notice = "closed" // the code has not been shown lately
	replaced Notice = "replaced"
	removed  Notice = "removed"
)

// Status is all that a phone shows.
type Status struct {
	Notice Notice `json:"notice,omitempty"`
	// Name is what the room calls the player.
	Name string `json:"name,omitempty"`
	// FixedName is set where the phone cannot change the name.
	FixedName bool `json:"fixedName,omitempty"`
	// Colour, and the Ink to write Number on it, are as in CSS. They are empty without a seat.
	Colour string `json:"colour,omitempty"`
	Ink    string `json:"ink,omitempty"`
	Number int    `json:"number,omitempty"`
	// Ships picks the pictures and words on the buttons.
	Ships    bool `json:"ships,omitempty"`
	CanReady bool `json:"canReady,omitempty"`
}

type namedStatus struct {
	Status
	// Chosen is the name for the page to keep, and to say hello with on another evening.
	Chosen string `json:"chosen,omitempty"`
}

func noticeOf(n Notice) toPhone { return toPhone{Status: &namedStatus{Status: Status{Notice: n}}} }
