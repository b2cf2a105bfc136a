// Package bot drives a seat: world in, input out. A bot sees only the world and
// presses only the keys that a person has, after a person's reaction time.
package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// Bot is one driver. Ask it once a tick, with either Plan or Drive.
type Bot struct {
	skill room.Skill
	// queue holds the inputs decided on but not yet in effect, oldest first.
	queue []game.Input
	clock uint32
}

// thinkTicks is how often a bot changes its mind. People change keys about five
// times a second, and each change costs a packet.
const thinkTicks = 6

// New makes a bot. Bots with different seeds do not move in step.
func New(skill room.Skill, seed uint32) *Bot {
	reaction := [...]int{room.Human: 12, room.Easy: 18, room.Normal: 13, room.Hard: 10}[skill]
	return &Bot{skill: skill, queue: make([]game.Input, reaction), clock: seed}
}

// Skill is the skill that the bot was made with.
func (b *Bot) Skill() room.Skill { return b.skill }

// Reaction is the ticks between seeing a thing and acting on it.
func (b *Bot) Reaction() game.Tick { return game.Tick(len(b.queue)) }

// Plan gives the input to apply Reaction ticks after the world's next. A host
// logs it at once, so that guests know a bot's moves before they happen.
func (b *Bot) Plan(w *game.World, seat game.Seat) game.Input {
	last := len(b.queue) - 1
	in := b.queue[last]
	b.clock++
	switch state := w.Vehicles[seat].State; {
	case w.Match.Phase != game.Playing && w.Match.Phase != game.Countdown, state != game.Driving && state != game.Ghost:
		in = 0
	case b.clock%thinkTicks == 0:
		in = b.driveCar(w, seat)
	}
	copy(b.queue, b.queue[1:])
	b.queue[last] = in
	return in
}

// Drive gives the input for the world's next tick, planned Reaction ticks ago.
func (b *Bot) Drive(w *game.World, seat game.Seat) game.Input {
	now := b.queue[0]
	b.Plan(w, seat)
	return now
}
