package scene

import (
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// livery is the pattern on a vehicle.
type livery uint8

const (
	twinStripes livery = iota
	chequers
	tiger
	spots
	broadStripe
	unmarked
)

// Look is what tells one seat from another: colour, pattern and number, so
// that no player has to rely on colour alone.
type Look struct {
	Name string
	// Own is the seat's colour. Body is too, unless a team's takes its place.
	Own, Body paint.Colour
	number    string
	livery    livery
}

// LookOf returns the look of a palette entry. Colours that a colour-blind
// player could confuse never share a livery.
func LookOf(c room.Colour) Look {
	entry := [room.Colours]struct {
		name   string
		colour paint.Colour
		livery livery
	}{
		{"Cherry", 0xf5304aff, twinStripes},
		{"Cobalt", 0x2f6bffff, broadStripe},
		{"Banana", 0xffd92eff, chequers},
		{"Jade", 0x00bd8cff, spots},
		{"Ghost", 0xf7f5ffff, twinStripes},
		{"Grape", 0x741fa8ff, tiger},
		{"Tiger", 0xff8a1fff, tiger},
		{"Sky", 0x5fd4ffff, chequers},
		{"Bubblegum", 0xff8fc7ff, unmarked},
		{"Midnight", 0x423a5cff, chequers},
		{"Lime", 0xa0e82eff, broadStripe},
		{"Cocoa", 0xa05c2eff, spots},
		{"Navy", 0x24409eff, twinStripes},
		{"Mint", 0xa5f7d6ff, tiger},
		{"Plum", 0xb0145cff, unmarked},
		{"Forest", 0x176b33ff, tiger},
	}[c%room.Colours]
	return Look{entry.name, entry.colour, entry.colour, strconv.Itoa(int(c) + 1), entry.livery}
}

// InTeam is the look with a team's colour and livery.
func (l Look) InTeam(t game.Team) Look {
	l.Body, l.livery = TeamColour(t), [...]livery{unmarked, twinStripes}[t]
	return l
}

// TeamColour is orange or blue, the pair that the most people can tell apart.
func TeamColour(t game.Team) paint.Colour { return [...]paint.Colour{0xff7a1fff, 0x2f8bffff}[t] }

// Badge draws the seat's number on its colour.
func (l Look) Badge(c *paint.Canvas, at paint.Vec, radius float32) {
	c.InkDisc(at, radius, l.Own, radius/5)
	c.Text(l.number, at, paint.Label(radius*1.15, l.Own.Legible()).Centred().Within(radius*1.35))
}

// Tint is the body's colour, made light enough to read on ink.
func (l Look) Tint() paint.Colour {
	if l.Body.Legible() == paint.White {
		return l.Body.Mix(paint.White, 0.48)
	}
	return l.Body.Mix(paint.White, 0.2)
}

// Emote is a quick emote in words, for the chat.
func Emote(n uint8) string {
	return [room.Emotes]string{"GG!", "Ha ha!", "Oops", "Nice!", "Grrr!", "Sorry", "Help!", "Bring it!"}[n%room.Emotes]
}
