package signal

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxRoomList = 4 << 20 // bytes

// PublicRoom is one entry of a relay's list.
type PublicRoom struct {
	Code     Code   `json:"code"`
	Name     string `json:"name"`
	Mode     string `json:"mode"`
	Rules    string `json:"rules,omitempty"` // as in Listing
	Players  int    `json:"players"`
	Locked   bool   `json:"locked"` // it needs a password, or the host admits nobody
	Capacity int    `json:"capacity"`
	Game     int    `json:"game"`
	// HostPingMS is the host's round trip to the relay.
	HostPingMS int `json:"host_ping_ms"`
	// Ping estimates the round trip to the host as that through the relay. A
	// direct path is usually shorter. ListRooms fills it in.
	Ping time.Duration `json:"-"`
}

// open reports whether a stranger could join now.
func (r PublicRoom) open() bool { return !r.Locked && (r.Capacity == 0 || r.Players < r.Capacity) }

// RoomFilter narrows a list. Its zero value lets everything through.
type RoomFilter struct {
	Mode   string
	Search string // part of the name, in any letter case
	Open   bool   // neither locked nor full
	Game   int    // only rooms of this game protocol
	Limit  int    // at most this many, the fullest first; 0 leaves it to the relay
}

// Match reports whether r passes the filter.
func (f RoomFilter) Match(r PublicRoom) bool {
	return (f.Mode == "" || strings.EqualFold(f.Mode, r.Mode)) && (!f.Open || r.open()) &&
		(f.Game == 0 || f.Game == r.Game) &&
		(f.Search == "" || strings.Contains(strings.ToLower(r.Name), strings.ToLower(f.Search)))
}

func (f RoomFilter) query() string {
	q := url.Values{"mode": {f.Mode}, "q": {f.Search}, "game": {strconv.Itoa(f.Game)}, "limit": {strconv.Itoa(f.Limit)}}
	if f.Open {
		q.Set("open", "1")
	}
	return q.Encode()
}

// ListRooms fetches a relay's public rooms, the fullest first.
func ListRooms(ctx context.Context, relay string, filter RoomFilter) ([]PublicRoom, error) {
	relay, err := ParseRelay(relay)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	body, rtt, err := get(ctx, relay+"/api/rooms?"+filter.query(), maxRoomList)
	if err != nil {
		return nil, unreachable(relay, err)
	}
	rooms, err := parseRooms(body, rtt)
	if err != nil {
		return nil, unreachable(relay, err)
	}
	return rooms, nil
}

// parseRooms reads the list of a relay that is rtt away.
func parseRooms(body []byte, rtt time.Duration) ([]PublicRoom, error) {
	var rooms []PublicRoom
	err := json.Unmarshal(body, &rooms)
	if err != nil {
		return nil, fmt.Errorf("its answer is no list of rooms: %w", err)
	}
	valid := rooms[:0]
	for _, r := range rooms {
		if r.Code, err = ParseCode(string(r.Code)); err == nil {
			l := Listing{Name: r.Name, Mode: r.Mode, Rules: r.Rules, Players: r.Players, Capacity: r.Capacity}.Cleaned()
			r.Name, r.Mode, r.Rules, r.Players, r.Capacity = l.Name, l.Mode, l.Rules, l.Players, l.Capacity
			r.Ping = rtt + time.Duration(min(max(r.HostPingMS, 0), 10_000))*time.Millisecond
			valid = append(valid, r)
		}
	}
	return valid, nil
}

// BestRoom picks Quick Play's room: an open one with many players and a short ping.
// With none, the player should host.
func BestRoom(rooms []PublicRoom) (best PublicRoom, ok bool) {
	// Each player, up to six, counts as this much less ping.
	const playerBonus, mostCounted = 25 * time.Millisecond, 6
	cost := func(r PublicRoom) time.Duration {
		return r.Ping - time.Duration(min(r.Players, mostCounted))*playerBonus
	}
	for _, r := range rooms {
		if r.open() && (!ok || cost(r) < cost(best)) {
			best, ok = r, true
		}
	}
	return best, ok
}
