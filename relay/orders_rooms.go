//go:build !js

package relay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func (s *Server) closeRoom(typed string) (string, error) {
	code, err := signal.ParseCode(typed)
	closed := err == nil && s.hub.CloseRoom(code)
	if err == nil && !closed && s.node != nil {
		if closed, err = s.node.CloseRoom(code); err != nil {
			return "", fmt.Errorf("the room is not on this relay, and the rest of the cluster does not answer: %w", err)
		}
	}
	if !closed {
		return "", fmt.Errorf("no room has the code %q", typed)
	}
	s.log.Info("the operator closed a room")
	return fmt.Sprintf("Closed %s.\n", code), nil
}

func (s *Server) listRooms(format string) (string, error) {
	rooms := s.rooms()
	slices.SortFunc(rooms, func(a, b hub.RoomInfo) int { return a.Opened.Compare(b.Opened) })
	if format == formatJSON {
		return roomsAsJSON(rooms)
	}
	return roomsAsText(rooms), nil
}

// roomsAsText quotes what players have typed, so that it stays text in a terminal.
func roomsAsText(rooms []hub.RoomInfo) string {
	if len(rooms) == 0 {
		return "No rooms are open.\n"
	}
	var out strings.Builder
	for _, room := range rooms {
		kind := "private"
		if room.Public {
			kind = "public"
		}
		fmt.Fprintf(&out, "%s  %s, %q, open for %s\n", room.Code, kind, room.Name, time.Since(room.Opened).Round(time.Second))
		for _, m := range room.Members {
			role := cmp.Or(m.Path, "guest")
			if m.Host {
				role = "host"
			}
			fmt.Fprintf(&out, "  %s  %-9s  %q\n", m.Player.Key, role, m.Name)
		}
	}
	return out.String()
}

func roomsAsJSON(rooms []hub.RoomInfo) (string, error) {
	type member struct {
		Key  signal.Key `json:"key"`
		Name string     `json:"name"`
		Host bool       `json:"host"`
		Path string     `json:"path,omitempty"`
	}
	type room struct {
		signal.PublicRoom
		ID      hub.RoomID `json:"id,string"` // too large for JavaScript's numbers
		Public  bool       `json:"public"`
		Opened  time.Time  `json:"opened"`
		Members []member   `json:"members"`
	}
	list := make([]room, len(rooms))
	for i, r := range rooms {
		list[i] = room{PublicRoom: r.PublicRoom, ID: r.ID, Public: r.Public, Opened: r.Opened.UTC().Truncate(time.Second), Members: []member{}}
		for _, m := range r.Members {
			list[i].Members = append(list[i].Members, member{m.Player.Key, m.Name, m.Host, m.Path})
		}
	}
	return toJSON(list)
}
