//go:build !js

package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	// orderSocket lies in the data folder, so whoever can read the secrets can
	// give orders, and nobody on the network can.
	orderSocket = "orders.sock"
	orderWithin = 10 * time.Second
)

// Order has the relay that runs on a data folder carry out one of the orders
// rooms, close CODE, ban KEY, unban KEY and bans, and returns its answer.
func Order(ctx context.Context, dataDir, order, argument string) (string, error) {
	client := http.Client{Timeout: orderWithin, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(dataDir, orderSocket))
		},
	}}
	query := url.Values{"order": {order}, "argument": {argument}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://relay/?"+query.Encode(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("no relay answers in %s; give the --data of the running one, as its user or as root: %w", dataDir, errors.Unwrap(err))
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		return "", errors.New(strings.TrimSpace(string(answer)))
	}
	return string(answer), err
}

// serveOrders only warns if it cannot, since players need none of it.
func (s *Server) serveOrders() {
	if s.cfg.DataDir == "" || s.cfg.Embedded {
		return
	}
	l, err := listenUnix(filepath.Join(s.cfg.DataDir, orderSocket))
	if err != nil {
		s.log.Warn("the commands rooms, close and ban will not reach this relay", "error", err)
		return
	}
	s.serveHTTP(l, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, err := s.obey(r.FormValue("order"), strings.TrimSpace(r.FormValue("argument")))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, answer)
	}))
}

func listenUnix(path string) (net.Listener, error) {
	if conn, err := net.Dial("unix", path); err == nil {
		_ = conn.Close()
		return nil, errors.New("another relay uses the same data folder")
	}
	_ = os.Remove(path) // left by a crash, if it is there at all
	l, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (s *Server) obey(order, argument string) (string, error) {
	switch order {
	case "rooms":
		return describeRooms(s.rooms()), nil
	case "bans":
		return strings.Join(append(s.bans.list(), ""), "\n"), nil
	case "close":
		return s.closeRoom(argument)
	case "ban", "unban":
		var key signal.Key
		if err := key.UnmarshalText([]byte(argument)); err != nil {
			return "", fmt.Errorf("%q is not a key of 64 hexadecimal digits", argument)
		}
		if order == "unban" {
			return s.unban(key)
		}
		return s.ban(key)
	}
	return "", fmt.Errorf("this relay knows no order %q", order)
}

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

func (s *Server) ban(key signal.Key) (string, error) {
	playing := 0
	for _, room := range s.rooms() {
		for _, m := range room.Members {
			if m.Player.Key == key {
				playing++
			}
		}
	}
	if err := s.setBan(key, true); err != nil {
		return "", err
	}
	s.log.Info("the operator banned a key", "key", key)
	return fmt.Sprintf("Banned. Players removed: %d.\n", playing), nil
}

func (s *Server) unban(key signal.Key) (string, error) {
	if !s.bans.has(key) {
		return "", errors.New("that key is not banned")
	}
	if err := s.setBan(key, false); err != nil {
		return "", err
	}
	s.log.Info("the operator lifted a ban", "key", key)
	return "The ban is lifted.\n", nil
}

// describeRooms quotes what players have typed, so that it stays text in a terminal.
func describeRooms(rooms []hub.RoomInfo) string {
	if len(rooms) == 0 {
		return "No rooms are open.\n"
	}
	slices.SortFunc(rooms, func(a, b hub.RoomInfo) int { return a.Opened.Compare(b.Opened) })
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
