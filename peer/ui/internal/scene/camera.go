package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	// The camera looks down at a slant: the ground is squashed, and a metre of
	// height shows as rise metres up the screen.
	squash = 0.8
	rise   = 0.8

	// vehicleMargin is the metres kept in view around each vehicle, and arenaMargin
	// around the arena.
	vehicleMargin = 7.5
	arenaMargin   = 1.8
	// closest limits the zoom, as a multiple of the one that shows the whole
	// arena: a driver must see the edge coming.
	closest = 1.25

	// Half-lives in seconds. The camera backs off faster than it closes in,
	// so that nobody leaves the picture.
	panTime     = 0.3
	zoomOutTime = 0.15
	zoomInTime  = 0.9
	shakeTime   = 0.07
)

// Viewpoint is a camera that its user moves.
type Viewpoint struct {
	// Focus, in metres, appears at Anchor, in drawing units.
	Focus, Anchor paint.Vec
	Zoom          float32 // drawing units a metre
}

// ViewOf returns the viewpoint at which an area of the ground fills a window.
func ViewOf(ground, window paint.Rect) Viewpoint {
	return Viewpoint{ground.Centre(), window.Centre(), fit(ground, window)}
}

// Screen is where a point of the ground appears.
func (v Viewpoint) Screen(ground paint.Vec) paint.Vec {
	d := ground.Sub(v.Focus).Mul(v.Zoom)
	return v.Anchor.Plus(d.X, d.Y*squash)
}

// Ground is the point of the ground that appears at a place on the screen.
func (v Viewpoint) Ground(screen paint.Vec) paint.Vec {
	d := screen.Sub(v.Anchor).Mul(1 / v.Zoom)
	return v.Focus.Plus(d.X, d.Y/squash)
}

// camera maps the ground to the screen.
type camera struct {
	// sideways turns a wide arena to suit a tall screen. Steering is relative
	// to the vehicle, so it does not change the controls.
	sideways bool
	// focus, in turned metres, appears at anchor, in drawing units.
	focus, anchor paint.Vec
	zoom          float32 // drawing units a metre
	shake         float32 // drawing units
	counting      bool    // the last frame was of a countdown
}

func (c *camera) turned(p paint.Vec) paint.Vec {
	if c.sideways {
		return p.Perp()
	}
	return p
}

// subject is the part of the ground to show, in turned metres, and the most to zoom.
func (c *camera) subject(f *Frame) (paint.Rect, float32) {
	layout := &f.World.Layout
	extent := c.turned(vec(layout.Extent).Mul(max(num(layout.Scale), 0.45)))
	arena := paint.Around(paint.V(0, slabDepth/2), 2*(paint.Abs(extent.X)+arenaMargin), 2*(paint.Abs(extent.Y)+arenaMargin)+slabDepth/2)
	limit := fit(arena, f.Window) * closest * max(num(layout.Scale), 1)
	if f.Follow != 0 {
		limit *= 1.5
	}
	var cast paint.Rect
	elbow := vehicleMargin * max(num(layout.Extent.X)/24, 1) // a wide sea has longer reaches
	include := func(b *game.Body) {
		at := c.turned(vec(b.Pos))
		if cast.W == 0 {
			cast = paint.Around(at, 0, 0)
		}
		cast = cast.Include(at, elbow).Include(at.Add(c.turned(velocity(b)).Mul(0.35)), elbow)
	}
	for seat := range game.NoSeat {
		v := &f.World.Vehicles[seat]
		if v.State == game.Vacant || f.Follow != 0 && !f.Follow.Has(seat) {
			continue
		}
		if v.State == game.Waiting {
			include(&game.Body{Pos: f.World.SpawnPoint(v.Home)})
		} else {
			include(&v.Body)
		}
	}
	if f.Follow == 0 && (cast.W == 0 || f.World.Match.Phase <= game.Countdown || f.World.Match.Teams || f.Background) {
		return arena, limit
	}
	low := paint.V(paint.Clamp(cast.X, arena.X, arena.X+arena.W-1), paint.Clamp(cast.Y, arena.Y, arena.Y+arena.H-1))
	high := paint.V(min(cast.X+cast.W, arena.X+arena.W), min(cast.Y+cast.H, arena.Y+arena.H))
	return paint.R(low.X, low.Y, max(high.X-low.X, 1), max(high.Y-low.Y, 1)), limit
}

func fit(ground, window paint.Rect) float32 {
	return max(min(window.W/ground.W, window.H/(ground.H*squash)), 0.1)
}

func (c *camera) track(f *Frame, dt float32) {
	if v := f.Viewpoint; v != nil {
		*c = camera{focus: v.Focus, anchor: v.Anchor, zoom: v.Zoom}
		return
	}
	c.sideways = f.Window.H > 1.1*f.Window.W && f.World.Layout.Extent.X > f.World.Layout.Extent.Y
	subject, limit := c.subject(f)
	focus, zoom := c.keepClose(f, subject.Centre(), min(fit(subject, f.Window), limit))
	// A round starts with a cut, since everyone has been moved and the arena may have another size.
	counting := f.World.Match.Phase == game.Countdown
	if c.zoom == 0 || counting && !c.counting {
		c.focus, c.anchor, c.zoom = focus, f.Window.Centre(), zoom
	}
	c.counting = counting
	halfLife := float32(zoomInTime)
	if zoom < c.zoom || f.World.Match.Phase <= game.Countdown {
		halfLife = zoomOutTime
	}
	c.zoom += (zoom - c.zoom) * paint.Approach(dt, halfLife)
	_, least := c.closeUp(f)
	c.zoom = max(c.zoom, least)
	c.focus = c.focus.Lerp(focus, paint.Approach(dt, panTime))
	c.anchor = c.anchor.Lerp(f.Window.Centre(), paint.Approach(dt, zoomOutTime))
	c.shake -= c.shake * paint.Approach(dt, shakeTime)
	if !f.Shake {
		c.shake = 0
	}
}

// view maps metres to drawing units at a time in seconds.
func (c *camera) view(time float32) paint.Transform {
	jolt := paint.V(paint.Sin(time*71), paint.Sin(time*89)).Mul(c.shake)
	t := paint.Transform{X: paint.V(c.zoom, 0), Y: paint.V(0, c.zoom*squash), Origin: c.anchor.Add(jolt)}.At(c.focus.Mul(-1))
	if c.sideways {
		t = t.Turned(math.Pi / 2)
	}
	return t
}
