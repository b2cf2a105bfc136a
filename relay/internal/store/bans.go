package store

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

const bansFile = "bans.json"

// Ban is what the operator needs to recognise a banned key. Either part may be unknown.
type Ban struct {
	Name  string    `json:"name,omitempty"` // the player's, when banned
	Since time.Time `json:"since,omitzero"`
}

// Bans has the banned keys.
type Bans map[signal.Key]Ban

// bans keeps the details apart from the keys, which are all that older releases read.
type bans struct {
	header
	Keys    []string       `json:"keys"`
	Details map[string]Ban `json:"details,omitempty"`
}

// Bans returns the saved bans.
func (d Dir) Bans() (Bans, error) {
	var file bans
	if _, err := read(d, bansFile, &file); err != nil {
		return nil, err
	}
	all := Bans{}
	for _, text := range file.Keys {
		var key signal.Key
		if err := key.UnmarshalText([]byte(text)); err != nil {
			return nil, fmt.Errorf("%s holds %q, which is no key; correct or remove it", filepath.Join(string(d), bansFile), text)
		}
		all[key] = file.Details[key.String()]
	}
	return all, nil
}

// SaveBans replaces the bans.
func (d Dir) SaveBans(all Bans) error {
	details := map[string]Ban{}
	for key, ban := range all {
		details[key.String()] = ban
	}
	return write(d, bansFile, bans{header{version}, slices.Sorted(maps.Keys(details)), details}, os.Rename)
}
