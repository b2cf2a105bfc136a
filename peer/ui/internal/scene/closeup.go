package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// closeUp reports the vehicle that the camera must keep large, and the least zoom that does so.
func (c *camera) closeUp(f *Frame) (own *game.Vehicle, zoom float32) {
	if f.OwnLength == 0 || f.Players() != 1 || f.Local[0] == game.NoSeat {
		return nil, 0
	}
	own, length := &f.World.Vehicles[f.Local[0]], float32(shipLength)
	if f.World.Rules.Mode == game.Sumo {
		length = carLength * carSize(own)
	}
	// It looks shortest when it points up the screen.
	return own, f.OwnLength / (length * squash)
}

// keepClose changes a shot so that the player's own vehicle is large enough and,
// with the ground ahead of it, in the picture. Others may then be outside it.
func (c *camera) keepClose(f *Frame, focus paint.Vec, zoom float32) (paint.Vec, float32) {
	own, least := c.closeUp(f)
	if zoom >= least {
		return focus, zoom
	}
	at := vec(own.Pos).Add(velocity(&own.Body).Mul(2 * panTime)) // the camera lags by about so much
	if own.State == game.Waiting {
		at = vec(f.World.SpawnPoint(own.Home))
	}
	// The vehicle stays in the middle third of the window.
	at, slack := c.turned(at), paint.V(f.Window.W/least/6, f.Window.H/(least*squash)/6)
	return paint.V(paint.Clamp(focus.X, at.X-slack.X, at.X+slack.X), paint.Clamp(focus.Y, at.Y-slack.Y, at.Y+slack.Y)), least
}

// drawOffScreen points from the window's edge to each vehicle outside it, and to the ball.
func (s *Stage) drawOffScreen(f *Frame) {
	const radius = 14
	if own, _ := s.camera.closeUp(f); own == nil {
		return
	}
	edge := f.Window.Inset(2*radius, 2*radius)
	point := func(b *game.Body, fill paint.Colour) (at paint.Vec, outside bool) {
		target := s.view.Apply(vec(b.Pos))
		if f.Window.Has(target) {
			return at, false
		}
		at = paint.V(paint.Clamp(target.X, edge.X, edge.X+edge.W), paint.Clamp(target.Y, edge.Y, edge.Y+edge.H))
		way := target.Sub(at).Unit().Mul(radius)
		s.InkPolygon(fill, 2, at.Add(way.Mul(1.8)), at.Add(way.Perp()), at.Sub(way.Perp()))
		return at, true
	}
	for seat := range game.NoSeat {
		if v, look := &f.World.Vehicles[seat], f.Look(seat); v.State == game.Driving {
			if at, outside := point(&v.Body, look.Body); outside {
				look.Badge(s.Canvas, at, radius)
			}
		}
	}
	if f.World.Match.Teams && f.World.Rules.Mode == game.Sumo {
		if at, outside := point(&f.World.Ball.Body, paint.Yellow); outside {
			s.InkDisc(at, radius, paint.White, 3)
			s.Star(at, 7, 5.7, 5, 0, 0, paint.Ink, 0)
		}
	}
}

// ClearOfOwn moves a point on the screen to a distance from the vehicle that the camera keeps
// close, which is near the middle, where words would otherwise hide it.
func (s *Stage) ClearOfOwn(f *Frame, at paint.Vec, distance float32) paint.Vec {
	own, _ := s.camera.closeUp(f)
	if own == nil {
		return at
	}
	from := s.view.Apply(vec(own.Pos))
	if at.Sub(from).Len() >= distance {
		return at
	}
	// It goes along the window's longer side, to where there is more room.
	way := paint.V(1, 0)
	if f.Window.H > f.Window.W {
		way = paint.V(0, 1)
	}
	if from.Sub(f.Window.Centre()).Dot(way) > 1 {
		way = way.Mul(-1)
	}
	return at.Add(way.Mul(from.Sub(at).Dot(way) + distance))
}
