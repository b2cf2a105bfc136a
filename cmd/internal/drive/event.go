package drive

import (
	"encoding/json"
	"fmt"
	"time"
)

// An Event is one line of shunt's --json output, with the fields of every kind.
type Event struct {
	At time.Time `json:"-"` // when the line was read

	Event    string  `json:"event"`
	Code     string  `json:"code"`
	Invite   string  `json:"invite"`
	LANOnly  bool    `json:"lan_only"`
	Via      string  `json:"via"`
	RTT      int     `json:"rtt_ms"`
	MS       int     `json:"ms"`
	Path     string  `json:"path"`
	Tick     int     `json:"tick"`
	Checksum string  `json:"checksum"`
	Host     string  `json:"host"`
	Gap      int     `json:"gap_ms"`
	Silence  int     `json:"silence_ms"`
	Phase    string  `json:"phase"`
	Round    int     `json:"round"`
	Clock    int     `json:"clock_ms"`
	Mode     string  `json:"mode"`
	Name     string  `json:"name"`
	LinkCode string  `json:"link_code"`
	Locked   bool    `json:"locked"`
	OK       bool    `json:"ok"`
	Reason   string  `json:"reason"`
	Message  string  `json:"message"`
	Text     string  `json:"text"`
	Players  Players `json:"players"`
}

// A Player is an entry of a status or result event.
type Player struct {
	Name  string  `json:"name"`
	Seat  int     `json:"seat"`
	Bot   bool    `json:"bot"`
	Away  bool    `json:"away"`
	Score int     `json:"score"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
}

// Players is an event's list of players.
type Players []Player

// UnmarshalJSON reads a list, and passes over the count that a room event has instead.
func (players *Players) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return nil
	}
	return json.Unmarshal(data, (*[]Player)(players))
}

// Find looks a player up by name.
func (players Players) Find(name string) (Player, bool) {
	for _, p := range players {
		if p.Name == name {
			return p, true
		}
	}
	return Player{}, false
}

// Is matches every event of one kind.
func Is(kind string) func(Event) bool {
	return func(e Event) bool { return e.Event == kind }
}

// Agree checks that processes report equal checksums and hosts at equal ticks,
// and that each one's ticks only rise. It returns how many reports it could compare.
func Agree(processes ...*Process) (compared int, err error) {
	first := map[int]Event{}
	for _, p := range processes {
		last := -1
		for _, e := range p.Events("status") {
			if e.Tick <= last {
				return 0, fmt.Errorf("%s reported tick %d after %d", p.Name, e.Tick, last)
			}
			last = e.Tick
			other, seen := first[e.Tick]
			if !seen {
				first[e.Tick] = e
				continue
			}
			if compared++; other.Checksum != e.Checksum || other.Host != e.Host {
				return 0, fmt.Errorf("at tick %d %s has %s from %s, another has %s from %s",
					e.Tick, p.Name, e.Checksum, e.Host, other.Checksum, other.Host)
			}
		}
	}
	return compared, nil
}
