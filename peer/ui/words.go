package ui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// sentence makes an error's text fit to show.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func clockText(t game.Tick) string {
	seconds := (t + game.Second - 1) / game.Second
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// lineText describes a guest's connection to the host.
func lineText(l room.Line) string {
	if l.Path == room.NoPath {
		return ""
	}
	return fmt.Sprintf("%d ms %s", l.Ping, l.Path)
}
