//go:build !js

package relay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
)

const (
	minKeyPrefix = 4  // digits; fewer would too often match a stranger by chance
	maxMatches   = 20 // listed when a name or prefix fits several keys
)

// playerNames has the names of each key that an order could mean.
type playerNames map[signal.Key][]string

// find returns the one key that the operator means by a key, the start of one,
// or a name. It reports false if there is none, and fails if there are several.
func (players playerNames) find(typed string) (key signal.Key, found bool, err error) {
	if key.UnmarshalText([]byte(typed)) == nil {
		return key, true, nil
	}
	var matches []string
	for k, names := range players {
		byPrefix := len(typed) >= minKeyPrefix && strings.HasPrefix(k.String(), strings.ToLower(typed))
		byName := typed != "" && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, typed) })
		if byPrefix || byName {
			key, matches = k, append(matches, fmt.Sprintf("\n  %s  %q", k, names[0]))
		}
	}
	if len(matches) > 1 {
		slices.Sort(matches)
		return key, false, fmt.Errorf("%q fits %d keys; give one of them:%s", typed, len(matches), strings.Join(matches[:min(len(matches), maxMatches)], ""))
	}
	return key, len(matches) == 1, nil
}

func (s *Server) ban(typed string) (string, error) {
	players, playing := playerNames{}, map[signal.Key]int{}
	for _, room := range s.rooms() {
		for _, m := range room.Members {
			players[m.Player.Key] = append(players[m.Player.Key], m.Name)
			playing[m.Player.Key]++
		}
	}
	if owner, ok := s.accounts.OwnerOf(typed); ok {
		players[owner] = append(players[owner], s.accounts.NameOf(owner))
	}
	key, found, err := players.find(typed)
	if !found {
		return "", cmp.Or(err, fmt.Errorf("%q is no reserved name, and nobody in a room has that name or a key that starts so (give %d digits or more); a whole key always works", typed, minKeyPrefix))
	}
	ban, already := s.bans.all()[key]
	if !already {
		ban = store.Ban{Name: cmp.Or(append(players[key], s.accounts.NameOf(key))...), Since: time.Now().UTC().Truncate(time.Second)}
	}
	if err := s.setBan(key, &ban); err != nil {
		return "", err
	}
	s.log.Info("the operator banned a key", "key", key)
	return fmt.Sprintf("Banned. Players removed: %d.\n%s", playing[key], listedBan{key, ban}), nil
}

func (s *Server) unban(typed string) (string, error) {
	all, players := s.bans.all(), playerNames{}
	for key, ban := range all {
		players[key] = []string{ban.Name}
	}
	key, found, err := players.find(typed)
	ban, banned := all[key]
	switch {
	case !found:
		return "", cmp.Or(err, fmt.Errorf("no ban has the name %q, or a key that starts so; 'bans' lists them", typed))
	case !banned:
		return "", errors.New("that key is not banned")
	}
	if err := s.setBan(key, nil); err != nil {
		return "", err
	}
	s.log.Info("the operator lifted a ban", "key", key)
	return fmt.Sprintf("The ban is lifted.\n%s", listedBan{key, ban}), nil
}

type listedBan struct {
	Key signal.Key `json:"key"`
	store.Ban
}

// String is one line that starts with the key. The name is quoted, so that it stays text in a terminal.
func (b listedBan) String() string {
	since := "date unknown"
	if !b.Since.IsZero() {
		since = b.Since.UTC().Format("2006-01-02 15:04 UTC")
	}
	return fmt.Sprintf("%s  %-20s  %q\n", b.Key, since, b.Name)
}

func (s *Server) listBans(format string) (string, error) {
	list := []listedBan{}
	for key, ban := range s.bans.all() {
		ban.Name = cmp.Or(ban.Name, s.accounts.NameOf(key))
		list = append(list, listedBan{key, ban})
	}
	slices.SortFunc(list, func(a, b listedBan) int { return slices.Compare(a.Key[:], b.Key[:]) })
	if format != "" {
		slices.SortStableFunc(list, func(a, b listedBan) int { return a.Since.Compare(b.Since) })
	}
	if format == formatJSON {
		return toJSON(list)
	}
	var out strings.Builder
	for _, ban := range list {
		if format == formatText {
			out.WriteString(ban.String())
		} else {
			fmt.Fprintln(&out, ban.Key)
		}
	}
	return out.String(), nil
}
