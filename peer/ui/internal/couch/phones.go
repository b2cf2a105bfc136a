package couch

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/phone"
)

// SeatPhones makes a player of each phone, as far as there is room, and drops the
// players whose phone has gone. owner is the first player's name.
func (c *Couch) SeatPhones(phones []*phone.Phone, owner string, s *settings.Settings) {
	for i := range c.Players {
		if p := &c.Players[i]; p.Phone != nil && !slices.Contains(phones, p.Phone) {
			p.Phone, p.Playing = nil, p.HasPad || p.Layouts != [2]bool{}
		}
	}
	for _, ph := range phones {
		if c.PlayerOf(ph) >= 0 {
			continue
		}
		if i := c.placeFor(ph, owner, s); i >= 0 {
			if i > 0 && c.lastPhone[i] != ph {
				s.Couch[i-1].Name = ph.Name()
			}
			c.Players[i].Playing, c.Players[i].Phone, c.lastPhone[i] = true, ph, ph
		}
	}
}

// PlayerOf returns the player who has a phone, or -1.
func (c *Couch) PlayerOf(ph *phone.Phone) int {
	return slices.IndexFunc(c.Players[:], func(p Player) bool { return p.Phone == ph })
}

// placeFor picks a phone's place on the couch, or -1. Scores and careers go with
// the place, so the same person should get the same one.
func (c *Couch) placeFor(ph *phone.Phone, owner string, s *settings.Settings) int {
	name, first := ph.Name(), &c.Players[0]
	if first.Phone == nil && (c.lastPhone[0] == ph || strings.EqualFold(name, owner)) {
		return 0
	}
	for _, suits := range []func(i int) bool{
		func(i int) bool { return c.lastPhone[i] == ph },
		func(i int) bool { return name != "" && strings.EqualFold(name, s.Couch[i-1].Name) },
		func(i int) bool { return s.Couch[i-1].Name == "" && c.lastPhone[i] == nil },
		func(int) bool { return true },
	} {
		for i := 1; i < len(c.Players); i++ {
			if !c.Players[i].Playing && suits(i) {
				return i
			}
		}
	}
	if first.Phone == nil && !first.HasPad && !(first.Playing && c.typed) {
		return 0
	}
	return -1
}

// PhoneInput is what a phone's player asks of their vehicle. turn is as for Touch.Input.
func PhoneInput(ph *phone.Phone, turn func(paint.Vec) float32) game.Input {
	held := ph.Read()
	if !held.Pointing {
		return held.Buttons
	}
	return steerBy(held.Buttons, turn(paint.Polar(1, held.Angle)))
}

// steerBy adds to some buttons the steering and throttle for a turn, in radians clockwise.
func steerBy(buttons game.Input, angle float32) game.Input {
	// A vehicle facing the wrong way turns first: it may be at the edge.
	if !buttons.Has(game.Brake) && paint.Abs(angle) < 2 {
		buttons |= game.Throttle
	}
	return buttons.WithSteer(int(math.Round(float64(angle / lockAngle * game.MaxSteer))))
}

// Rumble shakes a player's gamepad or phone, with a strength up to 1.
func (c *Couch) Rumble(player int, in *input.State, strength float32) {
	length := time.Duration(float32(250*time.Millisecond) * max(strength, 0.2))
	if p := &c.Players[player]; p.Phone != nil {
		p.Phone.Buzz(length)
	} else if p.HasPad {
		in.Rumble(p.pad, strength, length)
	}
}
