package hub

import (
	"time"

	"github.com/shunt/shunt/signal"
)

// EventKind says what an Event is about.
type EventKind uint8

// The kinds of event. The values are stored.
const (
	RoomOpened   EventKind = 1
	RoomClosed   EventKind = 2
	PlayerJoined EventKind = 3  // Who, Visit
	PlayerLeft   EventKind = 4  // Who, Visit, and for a guest the Path it ended on
	HostMigrated EventKind = 5  // Who is the new host
	KnockedOut   EventKind = 6  // Who, Tick, and By unless it fell unaided
	Sunk         EventKind = 7  // likewise
	RoundEnded   EventKind = 8  // Tick, Mode, Rules, Results, Teams
	TrafficMoved EventKind = 9  // Tick, In, Out
	JoinFailed   EventKind = 10 // Reason, and no room
)

// Event is one fact for the statistics. It holds no address and no code. The
// same fact may come twice, after a reconnection, a migration or a restart.
type Event struct {
	Kind    EventKind     `json:"kind"`
	At      time.Time     `json:"at"`
	Room    RoomID        `json:"room"`
	Epoch   signal.Epoch  `json:"epoch"`
	Title   string        `json:"title,omitempty"` // of a public room
	Author  signal.Key    `json:"author,omitzero"` // of Title
	Mode    string        `json:"mode,omitempty"`
	Rules   string        `json:"rules,omitempty"`
	Teams   []signal.Team `json:"teams,omitempty"`
	Tick    uint32        `json:"tick,omitempty"`
	Visit   uint64        `json:"visit,omitempty"`
	Who     Person        `json:"who,omitzero"`
	By      *Person       `json:"by,omitempty"`
	Path    string        `json:"path,omitempty"`
	Results []Result      `json:"results,omitempty"`
	In      uint64        `json:"in,omitempty"`
	Out     uint64        `json:"out,omitempty"`
	Reason  signal.Reason `json:"reason,omitempty"` // of JoinFailed
}

// Person is a member, a bot or a couch guest. A bot has no Key, and a couch
// guest has one of the CouchKeys of GuestOf, or none.
type Person struct {
	Key  signal.Key `json:"key,omitzero"`
	Name string     `json:"name,omitempty"`
	Seat uint8      `json:"seat,omitempty"`
	Bot  bool       `json:"bot,omitempty"`

	GuestOf signal.Key `json:"guest_of,omitzero"`
}

// Result is how one person did in a round.
type Result struct {
	Person
	Points int32  `json:"points"`
	Won    bool   `json:"won,omitempty"`
	Team   string `json:"team,omitempty"`
}

func (m *member) person() Person { return Person{Key: m.Player.Key, Name: m.Name} }

func (r *room) record(e Event) {
	if r.Trial {
		return
	}
	e.At, e.Room, e.Epoch = time.Now(), r.id, r.Epoch
	if r.Listing.Public {
		e.Title, e.Author = r.title()
	}
	if e.Mode == "" {
		e.Mode = r.Listing.Mode
	}
	r.hub.cfg.Record(e)
}
