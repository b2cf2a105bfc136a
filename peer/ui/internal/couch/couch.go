// Package couch shares one computer's keyboard, gamepads and phones among up to
// eight players, and turns what each holds into a game input.
package couch

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/phone"
)

const (
	// deadZone is how far a stick at rest may lean.
	deadZone = 0.2
	// unpluggedWait is the seconds that a seat is kept for a gamepad to come back.
	unpluggedWait = 30
	// joinButtons make a gamepad a player. The others may be pressed by accident.
	joinButtons = input.South | input.West | input.North | input.RightTrigger | input.Start
)

// Player is what one person at the computer holds.
type Player struct {
	Playing bool
	// Layouts says which keyboard layouts are theirs. Someone who has the
	// keyboard to themselves may use both.
	Layouts [2]bool
	HasPad  bool
	// Unplugged is set while their gamepad is gone.
	Unplugged bool
	Phone     *phone.Phone

	pad    int
	waited float32
}

// Couch is the players at one computer. The zero value has none.
type Couch struct {
	Players [room.MaxCouch]Player
	// typed is set once somebody has driven by keyboard. Until then a gamepad
	// belongs to the first player, and is not a second one.
	typed bool
}

// Solo returns a couch with one player, who may use any device.
func Solo() Couch {
	return Couch{Players: [room.MaxCouch]Player{{Playing: true, Layouts: [2]bool{true, true}}}}
}

// Sit is the request for these players' seats, with their saved names and colours.
func (c *Couch) Sit(s *settings.Settings) (sit room.Sit) {
	for i, p := range c.Players {
		if !p.Playing {
			continue
		}
		want := sit.Player(i)
		if want.Playing, want.Colour = true, room.Colour(*SavedColour(s, i)); i > 0 {
			want.Name = room.CleanText(s.Couch[i-1].Name, room.MaxName)
		}
	}
	return sit
}

// SavedColour is where a player's colour is kept.
func SavedColour(s *settings.Settings, player int) *int {
	if player == 0 {
		return &s.Colour
	}
	return &s.Couch[player-1].Colour
}

// Count is the number of players.
func (c *Couch) Count() (n int) {
	for _, p := range c.Players {
		if p.Playing {
			n++
		}
	}
	return n
}

func (c *Couch) find(match func(Player) bool) *Player {
	if i := slices.IndexFunc(c.Players[:], match); i >= 0 {
		return &c.Players[i]
	}
	return nil
}

func (c *Couch) free() *Player { return c.find(func(p Player) bool { return !p.Playing }) }

// KeyboardHasRoom reports whether AddKeyboard would add a player.
func (c *Couch) KeyboardHasRoom() bool {
	return c.free() != nil && c.find(func(p Player) bool { return p.Layouts[0] != p.Layouts[1] }) == nil
}

// AddKeyboard seats one more player at the keyboard, if there is room.
func (c *Couch) AddKeyboard() {
	if !c.KeyboardHasRoom() {
		return
	}
	added := Player{Playing: true, Layouts: [2]bool{true, true}}
	if owner := c.find(func(p Player) bool { return p.Layouts[0] }); owner != nil && (owner.HasPad || owner.Phone != nil) {
		owner.Layouts = [2]bool{}
	} else if owner != nil {
		owner.Layouts[1], added.Layouts[0] = false, false
	}
	*c.free(), c.typed = added, true
}

// SharesKeyboard reports whether the first two players have half of the keyboard each.
func (c *Couch) SharesKeyboard() bool { return c.Players[0].Layouts[0] && c.Players[1].Layouts[1] }

// KeyboardIdle reports whether the keyboard belongs to someone who has a gamepad or phone too.
func (c *Couch) KeyboardIdle() bool {
	return c.find(func(p Player) bool { return (p.HasPad || p.Phone != nil) && p.Layouts == [2]bool{true, true} }) != nil
}

// Remove takes a player off the couch. Whoever shared their keyboard gets all of it.
func (c *Couch) Remove(player int) {
	left := c.Players[player]
	if c.Players[player] = (Player{}); left.Phone != nil {
		left.Phone.Remove()
	}
	if other := c.find(func(p Player) bool { return p.Layouts[0] != p.Layouts[1] }); other != nil && left.Layouts != [2]bool{} {
		other.Layouts = [2]bool{true, true}
	}
}

// Update notices gamepads that have gone and, if open, seats those that ask.
// It reports whether that made a new player.
func (c *Couch) Update(in *input.State, dt float32, open bool) (seated bool) {
	for i := range c.Players {
		p := &c.Players[i]
		if p.HasPad && !slices.ContainsFunc(in.Pads, func(pad input.Pad) bool { return pad.ID == p.pad }) {
			p.HasPad, p.Unplugged, p.waited = false, true, 0
		}
		if p.waited += dt; p.Unplugged && p.waited > unpluggedWait {
			if p.Unplugged = false; p.Layouts == [2]bool{} {
				c.Remove(i)
			}
		}
	}
	for _, pad := range in.Pads {
		if open && in.JustPressed(pad)&joinButtons != 0 && c.owner(pad) < 0 {
			before := c.Count()
			c.adopt(pad)
			seated = seated || c.Count() > before
		}
	}
	return seated
}

// adopt gives a gamepad to a player who lost one, or else to a new player.
func (c *Couch) adopt(pad input.Pad) {
	p := c.find(func(p Player) bool { return p.Unplugged })
	if first := &c.Players[0]; p == nil && first.Playing && !first.HasPad && first.Phone == nil && !c.typed {
		p = first
	}
	if p == nil {
		p = c.free()
	}
	if p != nil {
		*p = Player{Playing: true, Layouts: p.Layouts, HasPad: true, Phone: p.Phone, pad: pad.ID}
	}
}

// owner returns the player who has a gamepad, or -1.
func (c *Couch) owner(pad input.Pad) int {
	return slices.IndexFunc(c.Players[:], func(p Player) bool { return p.HasPad && p.pad == pad.ID })
}

// Input is what a player is asking of their vehicle.
func (c *Couch) Input(player int, in *input.State, keys *Keymap, pads *Padmap) game.Input {
	p := &c.Players[player]
	var held [settings.Actions]bool
	for l, mine := range p.Layouts {
		for a, key := range keys[l] {
			held[a] = held[a] || mine && in.Down[key]
			c.typed = c.typed || held[a]
		}
	}
	steer := 0
	for _, pad := range in.Pads {
		if c.owner(pad) != player {
			continue
		}
		for a, buttons := range pads {
			held[a] = held[a] || pad.Buttons&buttons != 0
		}
		if lean := paint.Abs(pad.Stick.X); lean > deadZone {
			steer = int(pad.Stick.X / lean * min(1+game.MaxSteer*(lean-deadZone)/(1-deadZone), game.MaxSteer))
		}
	}
	return pack(held, steer)
}

// pack makes an input of the actions held and a stick's steering.
func pack(held [settings.Actions]bool, steer int) (out game.Input) {
	for a, button := range [settings.Actions]game.Input{
		settings.Throttle: game.Throttle, settings.Brake: game.Brake, settings.Drift: game.Drift, settings.Boost: game.Boost,
	} {
		if held[a] {
			out |= button
		}
	}
	if held[settings.Left] {
		steer -= game.MaxSteer
	}
	if held[settings.Right] {
		steer += game.MaxSteer
	}
	return out.WithSteer(steer)
}
