//go:build !js

package statspages

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	defaultListed = 500
	maxListed     = 10_000
	maxShown      = 12 // rooms under "playing now"
)

// live is the relay at one moment.
type live struct {
	Players int              `json:"players"`
	Rooms   int              `json:"rooms"`
	Paths   map[string]int64 `json:"paths"`
	Busiest []liveRoom       `json:"busiest"`

	public  []signal.PublicRoom // the fullest first
	busiest []hub.RoomInfo      // from which each report makes Busiest
}

// liveRoom has a code and a name only if it is public.
type liveRoom struct {
	Code    signal.Code `json:"code,omitempty"`
	Name    string      `json:"name,omitempty"`
	Mode    string      `json:"mode"`
	Rules   string      `json:"rules,omitempty"`
	Locked  bool        `json:"locked,omitempty"`
	Members []stats.Who `json:"members"`
	ID      hub.RoomID  `json:"-"`
}

func (p *pages) readLive() *live {
	all := p.Rooms()
	rooms := make([]*hub.RoomInfo, 0, len(all))
	for i := range all {
		if len(all[i].Members) > 0 && !all[i].Trial {
			rooms = append(rooms, &all[i])
		}
	}
	slices.SortFunc(rooms, func(x, y *hub.RoomInfo) int {
		if x.Players != y.Players {
			return y.Players - x.Players
		}
		return x.Opened.Compare(y.Opened)
	})
	now := &live{Rooms: len(rooms), Paths: map[string]int64{}}
	for _, r := range rooms {
		if now.Players += len(r.Members); r.Empty && r.Alive {
			now.Players-- // its host is only a server
		}
		for _, m := range r.Members {
			if m.Path != "" && !m.Host {
				now.Paths[m.Path]++
			}
		}
		if r.Public && r.Alive {
			now.public = append(now.public, r.PublicRoom)
		}
		if len(now.busiest) < maxShown {
			now.busiest = append(now.busiest, *r)
		}
	}
	return now
}

// describeRooms returns rooms as a page may show them.
func (p *pages) describeRooms(ctx context.Context, rooms []hub.RoomInfo, everyone bool) []liveRoom {
	var keys []signal.Key
	for _, r := range rooms {
		for _, m := range r.Members {
			keys = append(keys, m.Player.Key)
		}
	}
	careers, _ := p.Stats.Careers(ctx, keys) // without them, fewer players are named
	described := []liveRoom{}
	for _, r := range rooms {
		room := liveRoom{ID: r.ID, Mode: r.Mode, Rules: r.Rules, Locked: r.Locked}
		if r.Public {
			room.Code, room.Name = r.Code, r.Name
		}
		for _, m := range r.Members {
			var who stats.Who
			if !m.Deleted {
				who = stats.Who{Key: m.Player.Key, Name: m.Name, PublicName: careers[m.Player.Key].PublicName}
			}
			p.chooseName(&who, everyone || r.Public)
			room.Members = append(room.Members, who)
		}
		described = append(described, room)
	}
	return described
}

func (p *pages) roomsJSON(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	game, badGame := strconv.ParseUint(cmp.Or(q.Get("game"), "0"), 10, 31)
	limit, badLimit := strconv.ParseUint(cmp.Or(q.Get("limit"), "0"), 10, 31)
	open, badOpen := strconv.ParseBool(cmp.Or(q.Get("open"), "0"))
	if cmp.Or(badGame, badLimit, badOpen) != nil {
		writeJSON(w, http.StatusBadRequest, &signal.Error{Reason: signal.BadRequest, Message: "game and limit are whole numbers, and open is 1 or 0."})
		return
	}
	filter := signal.RoomFilter{
		Mode: q.Get("mode"), Search: signal.CleanText(q.Get("q"), signal.MaxTitle), Open: open,
		Game: int(game), Limit: min(cmp.Or(int(limit), defaultListed), maxListed),
	}
	beginJSON(w, http.StatusOK)
	// Room by room, so that a visitor who reads a long list slowly holds no copy of it.
	_, err := io.WriteString(w, "[")
	listed, comma := 0, ""
	for _, room := range p.live.get(p.readLive).public {
		if listed == filter.Limit || err != nil {
			break
		}
		if filter.Match(room) {
			entry, _ := json.Marshal(room) // text and numbers always encode
			_, err = fmt.Fprintf(w, "%s%s", comma, entry)
			listed, comma = listed+1, ","
		}
	}
	_, _ = io.WriteString(w, "]\n") // the visitor may have gone
}
