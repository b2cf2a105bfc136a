// Package bot drives a seat: world in, input out. A bot sees only the world and
// presses only the keys that a person has, after a person's reaction time.
//
// Several times a second it picks a goal, tries a handful of ways to hold the
// keys in a game.Forecast, and takes the one that turns out best. So it knows
// no figure of the physics, and follows any retuning or mutator.
package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/chance"
	"github.com/shunt/shunt/game/room"
)

// level is what sets one skill apart from another.
type level struct {
	reaction game.Tick
	// interval is the ticks between decisions. It keeps a bot near a person's five
	// changes of keys a second, each of which costs a packet.
	interval game.Tick
	// positionError is how wrong its idea of where others are can be.
	positionError fixed.Num
	// idle is the chance, in percent, that it slows down for a while, and bold that it is willing to boost or ram.
	idle, bold uint32
	// dazeSkid, if set, is the skid beyond which a hit leaves the bot too dazed to react.
	dazeSkid game.Tick
	// wary bots see what others are about to do, and what a collision would cost them.
	wary bool
}

// lapseTicks is how long a bot's lapses last.
const lapseTicks = 48

func levelOf(skill room.Skill) level {
	switch skill {
	case room.Easy:
		return level{reaction: 18, interval: 12, positionError: 4 * metre, idle: 55, bold: 25, dazeSkid: 8}
	case room.Hard:
		return level{reaction: 10, interval: 8, bold: 100, wary: true}
	}
	return level{reaction: 14, interval: 8, positionError: 8 * metre / 5, idle: 15, bold: 65, dazeSkid: 24, wary: true}
}

// Bot is one driver. Ask it once a tick, with either Plan or Drive.
type Bot struct {
	skill room.Skill
	level
	// queue holds the inputs decided on but not yet in effect, oldest first.
	queue       []game.Input
	clock, rand uint32
	lapses      lapses
	forecast    game.Forecast
	pieces      []game.Piece // the arena's, at the latest decision
	car         carPlanner
	ship        shipPlanner
}

// lapses is the mistakes that a bot makes for a while, as a person would.
type lapses struct {
	idle, bold bool
	error      fixed.Vec // added to where others are
}

// New makes a bot. Bots with different seeds do not move in step.
func New(skill room.Skill, seed uint32) *Bot {
	l := levelOf(skill)
	b := &Bot{skill: skill, level: l, queue: make([]game.Input, l.reaction), clock: seed % lapseTicks, rand: seed}
	b.ship.decisions = b.random(steerEvery)
	b.pickLapses()
	return b
}

// Skill is the skill that the bot was made with.
func (b *Bot) Skill() room.Skill { return b.skill }

// Reaction is the ticks between seeing a thing and acting on it.
func (b *Bot) Reaction() game.Tick { return b.reaction }

// Plan gives the input to apply Reaction ticks after the world's next. A host
// logs it at once, so that guests know a bot's moves before they happen.
func (b *Bot) Plan(w *game.World, seat game.Seat) game.Input {
	in := b.held()
	if b.clock++; b.clock%lapseTicks == 0 {
		b.pickLapses()
	}
	m := &w.Match
	racing := m.Phase == game.Playing || m.Phase == game.Countdown && m.Since+b.reaction >= game.CountdownTicks
	switch state := w.Vehicles[seat].State; {
	case state == game.Waiting && w.Rules.Mode == game.Ships && b.wary && racing:
		if b.clock%uint32(b.interval) == 0 {
			b.pieces = w.Layout.AppendPieces(b.pieces[:0])
			in = awaitShip(b.pieces, w.SpawnPoint(w.Vehicles[seat].Home))
		}
	case state != game.Driving && state != game.Ghost:
		in = 0
	case !racing:
		in = b.rest(w, seat)
	case b.clock%uint32(b.interval) == 0:
		b.forecast.Begin(w)
		b.pieces = w.Layout.AppendPieces(b.pieces[:0])
		in = b.decide(w, seat)
	}
	copy(b.queue, b.queue[1:])
	b.queue[len(b.queue)-1] = in
	return in
}

// Drive gives the input for the world's next tick, planned Reaction ticks ago.
func (b *Bot) Drive(w *game.World, seat game.Seat) game.Input {
	now := b.queue[0]
	b.Plan(w, seat)
	return now
}

func (b *Bot) decide(w *game.World, seat game.Seat) game.Input {
	if w.Rules.Mode == game.Ships {
		return b.ship.decide(b, w, seat)
	}
	return b.car.decide(b, w, seat)
}

// rest lets go of the keys, so that a lobby of bots costs no packets. When a
// round has just ended it brakes first, or the winner would roll off the edge.
func (b *Bot) rest(w *game.World, seat game.Seat) game.Input {
	if w.Match.Phase == game.Scoreboard {
		if me := w.Foresee(seat, b.queue); me.Vel.Dot(me.Angle.Dir()) > metrePerSecond || me.Ship.Sail > 0 {
			return game.Brake
		}
	}
	return 0
}

// held is the latest input decided on.
func (b *Bot) held() game.Input { return b.queue[len(b.queue)-1] }

func (b *Bot) pickLapses() {
	b.lapses = lapses{
		idle:  b.random(100) < b.idle,
		bold:  b.random(100) < b.bold,
		error: fixed.Angle(b.random(uint32(fixed.Circle))).Dir().Scale(b.positionError),
	}
}

// random is a number below n.
func (b *Bot) random(n uint32) uint32 { return uint32(chance.Below(&b.rand, int(n))) }
