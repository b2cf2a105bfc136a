package arenas

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

const (
	linkMark = "#arena="
	// maxLink is in characters. The largest arena takes two thirds of it.
	maxLink = 2 * arena.MaxBinary
)

var (
	// ErrNoLink is the error for a text that has no arena's link in it.
	ErrNoLink = errors.New("this is not a link to an arena")

	errDamagedLink = errors.New("the arena's link is cut short or damaged")
)

// Link returns a link that carries an arena in its fragment, which a browser sends to no
// server. It opens the game at a relay's address. With none, it can only be pasted into the game.
func Link(relay string, m *game.Map) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(m.Binary()) // A buffer takes everything.
	_ = w.Close()
	page := "shunt:"
	if relay != "" {
		page = strings.TrimSuffix(relay, "/") + "/"
	}
	return page + linkMark + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// ParseLink reads the arena from a link, which may come from anyone, have words around it and be broken into lines.
func ParseLink(text string) (*game.Map, error) {
	_, text, found := strings.Cut(text, linkMark)
	if !found {
		return nil, ErrNoLink
	}
	// The packed form says where it ends, so what follows is never read.
	text = text[:min(len(text), maxLink)]
	if end := strings.IndexFunc(text, endsLink); end >= 0 {
		text = text[:end]
	}
	r, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(text)))
	if err != nil {
		return nil, errDamagedLink
	}
	data, err := io.ReadAll(io.LimitReader(r, arena.MaxBinary+1))
	if err != nil {
		return nil, errDamagedLink
	}
	return game.DecodeMap(data)
}

func endsLink(r rune) bool {
	return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && !strings.ContainsRune("-_\r\n", r)
}
