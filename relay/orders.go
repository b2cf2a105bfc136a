//go:build !js

package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// orderSocket is in the data folder, so whoever can read the secrets can
	// give orders, and nobody on the network can.
	orderSocket  = "orders.sock"
	orderTimeout = 10 * time.Second

	formatText = "text"
	formatJSON = "json"
)

// Order sends an operator's command to the relay that runs on a data folder, and
// returns its answer. The orders and their arguments are:
//
//	close  a room's code
//	ban    a key, the first digits of one, or a player's name
//	unban  the same
//	rooms  "text" or none, or "json"
//	bans   "text" or "json", or none for only the keys
func Order(ctx context.Context, dataDir, order, argument string) (string, error) {
	client := http.Client{Timeout: orderTimeout, Transport: &http.Transport{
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
		answer, err := s.runOrder(r.FormValue("order"), strings.TrimSpace(r.FormValue("argument")))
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

func (s *Server) runOrder(order, argument string) (string, error) {
	switch order {
	case "rooms":
		return s.listRooms(argument)
	case "close":
		return s.closeRoom(argument)
	case "bans":
		return s.listBans(argument)
	case "ban":
		return s.ban(argument)
	case "unban":
		return s.unban(argument)
	}
	return "", fmt.Errorf("this relay knows no order %q", order)
}

func toJSON[T any](list []T) (string, error) {
	data, err := json.MarshalIndent(list, "", "  ")
	return string(data) + "\n", err
}
