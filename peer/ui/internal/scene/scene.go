// Package scene draws a world and makes its noises. A Stage holds what every
// mode shares: the camera, particles and name tags. A Scene is one mode's art.
// Nothing here knows where the world came from, so live play, the menu's demo
// and replays all use it.
package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// Scene is the art and sound of one mode.
type Scene interface {
	// Draw paints the backdrop, arena and vehicles, and places the name tags.
	Draw(s *Stage, f *Frame)
	// React shows and sounds an event, once.
	React(s *Stage, f *Frame, ev game.Event)
	// Engine is how a vehicle sounds to its own driver.
	Engine(v *game.Vehicle) sound.Engine
	// Portrait draws a vehicle for a menu, about size units long.
	Portrait(c *paint.Canvas, at paint.Vec, size, angle float32, look Look)
	// Map draws an arena small, for the host to choose from.
	Map(c *paint.Canvas, r paint.Rect, arena *game.Map)
	// ActionNames says what each control does in this mode.
	ActionNames() [settings.Actions]string
	// KnockoutText says why a vehicle went out: to everyone, and to its own driver. They are
	// formats, for the driver's name in the first, and then that of whoever is to blame.
	KnockoutText(cause game.Cause, blamed bool) (toAll, toDriver string)
}

// For returns a new scene for a mode.
func For(mode game.Mode) Scene {
	return map[game.Mode]Scene{
		game.Sumo:  &sumo{},
		game.Ships: &ships{},
	}[mode]
}

// Frame is one moment to draw.
type Frame struct {
	World  *game.World
	Roster *room.Roster
	// Local holds the seat of each player at this computer, or game.NoSeat.
	Local [room.MaxCouch]game.Seat
	// Predicted, when set, is drawn in outline beside the vehicles.
	Predicted *[game.Bodies]game.Body
	// Window is where on the screen the action must stay.
	Window paint.Rect
	// Follow, when not empty, keeps the camera close on those seats.
	Follow game.SeatSet
	// OwnLength, when set, is the least length of a lone local player's vehicle, in drawing units.
	OwnLength float32
	// Viewpoint, when set, holds the camera still.
	Viewpoint *Viewpoint
	// Dt is the seconds of play since the last frame.
	Dt    float32
	Shake bool
	// Background marks a world that only decorates a menu: it is silent and has no tags.
	Background bool
}

// Nobody is the Local of a computer where nobody plays.
func Nobody() (seats [room.MaxCouch]game.Seat) {
	for i := range seats {
		seats[i] = game.NoSeat
	}
	return seats
}

// Mine reports whether a seat is played at this computer.
func (f *Frame) Mine(seat game.Seat) bool {
	for _, local := range f.Local {
		if local == seat && seat != game.NoSeat {
			return true
		}
	}
	return false
}

// nearness scales an event's sound and shake: what happens to others gets less.
func (f *Frame) nearness(ev game.Event) float32 {
	if f.Mine(ev.Seat) || f.Mine(ev.Other) {
		return 1
	}
	return 0.45
}

// Players counts the seats played at this computer.
func (f *Frame) Players() (n int) {
	for _, local := range f.Local {
		if local != game.NoSeat {
			n++
		}
	}
	return n
}

// Look returns how a seat is painted: in a team game, mostly in the team's colour.
func (f *Frame) Look(seat game.Seat) Look {
	look := LookOf(f.Roster.Drivers[seat].Colour)
	if f.World.Match.Teams {
		return look.InTeam(f.World.Vehicles[seat].Team)
	}
	return look
}

func num(n fixed.Num) float32 { return float32(n.Float()) }

func vec(v fixed.Vec) paint.Vec { return paint.V(num(v.X), num(v.Y)) }

func radians(a fixed.Angle) float32 { return float32(a.Radians()) }

// velocity is in metres a second.
func velocity(b *game.Body) paint.Vec { return vec(b.Vel).Mul(float32(game.Second)) }

func seconds(t game.Tick) float32 { return float32(t) / float32(game.Second) }
