package couch

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/phone"
)

// Places has the phone that each place on the couch had last. It is kept from room to
// room: scores and careers go with the place, so the same person should get the same one.
type Places [room.MaxCouch]*phone.Phone

// SeatPhones makes a player of each phone, as far as there is room, and drops the
// players whose phone has gone. owner is the first player's name.
func (c *Couch) SeatPhones(phones []*phone.Phone, last *Places, owner string, s *settings.Settings) {
	for i, p := range c.Players {
		if p.Phone != nil && !slices.Contains(phones, p.Phone) {
			c.takePhone(i)
		}
	}
	for _, ph := range phones {
		if c.PlayerOf(ph) >= 0 {
			continue
		}
		if i := c.placeFor(ph, last, owner, s); i >= 0 {
			if i > 0 && (ph.Name() != "" || !Unnamed(s.Couch[i-1].Name)) {
				s.Couch[i-1].Name = ph.Name()
			}
			if was := slices.Index(last[:], ph); was >= 0 {
				last[was] = nil
			}
			c.Players[i].Playing, c.Players[i].Phone, last[i] = true, ph, ph
		}
	}
}

func (c *Couch) takePhone(player int) {
	p := &c.Players[player]
	p.Phone, p.Playing = nil, p.HasPad || p.Layouts != [2]bool{}
}

// Reseat frees the place of a player whose phone has taken the name of another
// place, and reports whether it did. SeatPhones then gives them that one.
func (c *Couch) Reseat(player int, owner string, s *settings.Settings) bool {
	place := c.placeNamed(c.Players[player].Phone.Name(), owner, s)
	if place >= 0 {
		c.takePhone(player)
	}
	return place >= 0
}

// PlayerOf returns the player who has a phone, or -1.
func (c *Couch) PlayerOf(ph *phone.Phone) int {
	return slices.IndexFunc(c.Players[:], func(p Player) bool { return p.Phone == ph })
}

// freePlace returns the first place after the owner's that is free and suits, or -1.
func (c *Couch) freePlace(suits func(i int) bool) int {
	for i := 1; i < len(c.Players); i++ {
		if !c.Players[i].Playing && suits(i) {
			return i
		}
	}
	return -1
}

// placeNamed returns the place that a phone can take by its name, or -1.
func (c *Couch) placeNamed(name, owner string, s *settings.Settings) int {
	if name != "" && c.Players[0].Phone == nil && strings.EqualFold(name, owner) {
		return 0
	}
	return c.freePlace(func(i int) bool { return name != "" && strings.EqualFold(name, s.Couch[i-1].Name) })
}

// placeFor picks a phone's place on the couch, or -1.
func (c *Couch) placeFor(ph *phone.Phone, last *Places, owner string, s *settings.Settings) int {
	for _, place := range []int{
		c.placeNamed(ph.Name(), owner, s),
		c.freePlace(func(i int) bool { return last[i] == ph }),
		c.freePlace(func(i int) bool { return Unnamed(s.Couch[i-1].Name) && last[i] == nil }),
		c.freePlace(func(i int) bool { return Unnamed(s.Couch[i-1].Name) }),
		c.freePlace(func(int) bool { return true }),
	} {
		if place >= 0 {
			return place
		}
	}
	if first := &c.Players[0]; first.Phone == nil && !first.HasPad && (!first.Playing || !c.typed) {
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
