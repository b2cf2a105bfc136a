// Package lan announces rooms on the local network and finds them, by mDNS. It
// imports nothing of the project. A browser has no UDP, and gets only the types.
package lan

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxField is the most that one TXT string holds, in bytes.
	maxField = 255
	// maxText bounds a name or mode, in characters.
	maxText = 40
	// maxPlayers is above any room's size.
	maxPlayers = 99
)

// A Room is what a host says about itself. Anyone on the network can say
// anything, so its invite deserves the same checks as a typed one.
type Room struct {
	Invite  string
	Name    string
	Mode    string
	Players int
	Locked  bool
}

// txtStrings encodes r as TXT strings, in ASCII that DNS libraries leave alone.
func (r Room) txtStrings() []string {
	return []string{
		txtString("invite", r.Invite), txtString("name", r.Name), txtString("mode", r.Mode),
		txtString("players", strconv.Itoa(r.Players)), txtString("locked", strconv.FormatBool(r.Locked)),
	}
}

func txtString(key, value string) string {
	out := key + "="
	for _, r := range value {
		escaped := url.PathEscape(string(r))
		if len(out)+len(escaped) > maxField {
			break
		}
		out += escaped
	}
	return out
}

func parseRoom(fields []string) (Room, bool) {
	var r Room
	for _, f := range fields {
		key, escaped, _ := strings.Cut(f, "=")
		value, err := url.PathUnescape(escaped)
		if err != nil {
			return Room{}, false
		}
		switch key {
		case "invite":
			r.Invite = printable(value, maxField)
		case "name":
			r.Name = printable(value, maxText)
		case "mode":
			r.Mode = printable(value, maxText)
		case "players":
			n, _ := strconv.Atoi(value) // an unreadable count shows as 0
			r.Players = min(max(n, 0), maxPlayers)
		case "locked":
			r.Locked = value == "true"
		}
	}
	return r, strings.HasPrefix(r.Invite, "http://") || strings.HasPrefix(r.Invite, "https://")
}

// printable keeps the first limit printable characters of text.
func printable(text string, limit int) string {
	var kept []rune
	for _, r := range text {
		if unicode.IsPrint(r) && len(kept) < limit {
			kept = append(kept, r)
		}
	}
	return string(kept)
}
