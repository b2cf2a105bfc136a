package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

const (
	wakeLife    = 2.2 // seconds
	wakeSpacing = 1.1 // metres
	sinkTicks   = 5 * game.Second / 2
	// The damage at which a ship starts to smoke, and to burn.
	smoking, burning = 0.3, 0.62
)

// wakeMark is a place that a ship's stern has passed.
type wakeMark struct {
	at, across  paint.Vec
	born, speed float32
}

// shipMotion is what a ship's animation remembers between frames.
type shipMotion struct {
	life            uint8
	wake            [20]wakeMark
	marks           int
	roll, rollSpeed float32
	brace           float32
	// struck fades from 1 after a hit, and shownDamage follows the damage slowly.
	struck, shownDamage float32
	loaded              [2]bool
}

// sunk is how far a ship has gone down: 1 if it is not going down at all.
func sunk(v *game.Vehicle) float32 {
	switch {
	case v.State == game.Falling:
		return float32(v.Since) / float32(sinkTicks)
	case v.State == game.Waiting && (v.Ship.Damage.Float() >= 1 || v.Cause == game.Fell && v.Ship != game.Ship{}):
		return min(float32(v.Since+game.FallTicks)/float32(sinkTicks), 1)
	}
	return 1
}

// windOver is the way the wind blows, as a ship sees it.
func windOver(w *game.World, v *game.Vehicle) paint.Vec {
	return paint.Polar(1, radians(w.Wind.Toward-v.Angle))
}

// update rocks a ship, and leaves its wake and smoke.
func (m *shipMotion) update(s *Stage, f *Frame, seat game.Seat) {
	v := &f.World.Vehicles[seat]
	if v.Life != m.life {
		*m = shipMotion{life: v.Life}
	}
	at, ahead, speed := vec(v.Pos), paint.Polar(1, radians(v.Angle)), velocity(&v.Body).Len()
	m.struck = max(m.struck-5*f.Dt, 0)
	if v.State != game.Driving {
		if sunk(v) < 0.9 && s.atRate(14, f.Dt) {
			s.scatter(particle{kind: puff, pos: at, climb: 1.5, life: 0.6, size: 0.6, colour: foam}, 1, 16)
		}
		return
	}
	wind, dt := windOver(f.World, v), min(f.Dt, 0.05)
	m.rollSpeed += ((0.13*wind.Y*num(v.Ship.Sail)-m.roll)*30 - 4*m.rollSpeed) * dt
	m.roll = paint.Clamp(m.roll+m.rollSpeed*dt, -0.4, 0.4)
	// The yards swing toward the camera, or a sail would show only its edge.
	onScreen := s.camera.turned(ahead)
	square := paint.V(paint.Abs(onScreen.Y), onScreen.X*float32(math.Copysign(1, float64(onScreen.Y+0.3)))).Angle()
	m.brace += (paint.Clamp(0.6*square+0.2*wind.Y, -0.8, 0.8) - m.brace) * paint.Approach(f.Dt, 0.15)
	damage := num(v.Ship.Damage)
	m.shownDamage = min(m.shownDamage+0.3*f.Dt, damage)

	stern := at.Sub(ahead.Mul(2))
	if last := &m.wake[m.marks%len(m.wake)]; stern.Sub(last.at).Len() > wakeSpacing {
		m.marks++
		m.wake[m.marks%len(m.wake)] = wakeMark{stern, ahead.Perp(), s.time, min(speed/8, 1)}
	}
	downwind := paint.Polar(9, radians(f.World.Wind.Toward))
	if damage > smoking && s.atRate(12*damage, f.Dt) {
		s.scatter(particle{kind: puff, pos: at.Sub(ahead.Mul(2.2)), vel: downwind, height: 2.4, climb: 3, life: 1.1, size: 0.4 + 0.6*damage, colour: soot}, 1, 3)
	}
	for side := range m.loaded {
		loaded := v.Ship.Guns[side].Reload == 0
		if loaded && !m.loaded[side] && f.Mine(seat) && f.Dt > 0 {
			s.play(sound.Loaded, 1, at)
		}
		m.loaded[side] = loaded
	}
}

// drawWake draws two lines of foam that spread and fade, and churned water between them.
func (m *shipMotion) drawWake(s *Stage) {
	s.level(0)
	for i := max(m.marks-len(m.wake)+2, 2); i <= m.marks; i++ {
		from, to := &m.wake[(i-1)%len(m.wake)], &m.wake[i%len(m.wake)]
		age := (s.time - to.born) / wakeLife
		if age >= 1 || to.at.Sub(from.at).Len() > 4*wakeSpacing {
			continue
		}
		strength := to.speed * (1 - age)
		s.Disc(to.at.Add(to.across.Mul(paint.Noise(i)*0.7-0.35)), (0.6+0.5*paint.Noise(i+99))*strength, foam.Fade(0.5))
		for _, side := range [...]float32{-1, 1} {
			spread := func(mark *wakeMark) paint.Vec {
				return mark.at.Add(mark.across.Mul(side * (1.4 + mark.speed*(s.time-mark.born))))
			}
			s.Line(spread(from), spread(from).Lerp(spread(to), 0.4+0.6*(1-age)), 0.42*strength, foam.Fade(0.85))
		}
	}
}

// sideColour is a ship's lights: red to port and green to starboard.
func sideColour(side game.Side) paint.Colour { return [...]paint.Colour{paint.Red, paint.Mint}[side] }

// drawUnderShip draws the water about a hull and, for a local player, how far
// each side has reloaded and where it would shoot, or where the ship will come back.
func drawUnderShip(s *Stage, f *Frame, seat game.Seat) {
	v := &f.World.Vehicles[seat]
	if v.State == game.Waiting && (f.Mine(seat) || v.Away) {
		s.level(0)
		home, colour := vec(f.World.SpawnPoint(v.Home)), f.Look(seat).Body
		s.Disc(home, 3, colour.Fade(0.35))
		s.Ring(home, 3+2.5*(1-paint.Frac(s.time*2)), colour, 0.4)
		s.placeTag(seat, home, 1)
	}
	if v.State != game.Driving {
		return
	}
	if f.Mine(seat) {
		drawGunSights(s, f.World, v)
	}
	s.Use(s.ground.At(vec(v.Pos)).Turned(radians(v.Angle)))
	swell, speed := 0.15*paint.Sin(s.time*4+float32(seat)), min(velocity(&v.Body).Len()/8, 1)
	s.Box(paint.Around(paint.V(-0.1, 0), shipLength+0.4+swell, 3.1+swell), 2, foam.Fade(0.75))
	for _, side := range [...]float32{-1, 1} {
		s.Line(paint.V(3.4, 0), paint.V(3-2*speed, side*(0.6+1.3*speed)), 0.6*speed+swell*speed, foam)
	}
}

func drawGunSights(s *Stage, w *game.World, v *game.Vehicle) {
	const radius = 4.7
	s.level(0)
	at, heading := vec(v.Pos), radians(v.Angle)
	s.Disc(at, radius, paint.White.Fade(0.16))
	for side := range game.Side(len(v.Ship.Guns)) {
		const sweep = 1.7
		ready := 1 - min(float32(v.Ship.Guns[side].Reload)/float32(w.ReloadTicks()), 1)
		abeam, colour := heading+sign(side)*math.Pi/2, paint.White
		if ready == 1 {
			colour = sideColour(side)
			volley := v.Broadside(side)
			for age := 9 + game.Tick(s.time*14)%6; age <= game.FlightTicks; age += 6 {
				spot := volley.Ball(game.VolleyBalls/2, age)
				if w.Layout.Obstacle(spot, 0) != nil {
					break
				}
				s.InkDisc(vec(spot), 0.36, colour, 0.1)
			}
		}
		s.Arc(at, radius, abeam-sweep/2, sweep, 0.85, paint.Ink)
		s.Arc(at, radius, abeam-ready*sweep/2, ready*sweep, 0.52, colour)
	}
}

func (m *ships) drawSeat(s *Stage, f *Frame, seat game.Seat) {
	w := f.World
	v, motion := &w.Vehicles[seat], &m.fleet[seat]
	at, ahead := vec(v.Pos), paint.Polar(1, radians(v.Angle))
	pose := shipPose{
		look: f.Look(seat), base: s.ground.At(at).Facing(ahead), metre: s.metre(), time: s.time + float32(seat),
		wind: windOver(w, v), sail: num(v.Ship.Sail), belly: (num(game.Draw(v.Angle.Dir(), w.Wind.Toward.Dir())) - 0.3) / 0.7,
		brace: motion.brace, rudder: num(v.Ship.Rudder), damage: num(v.Ship.Damage),
		heel: motion.roll + 0.03*paint.Sin(s.time*1.7+float32(seat)),
	}
	for side, guns := range v.Ship.Guns {
		pose.runOut[side] = 1 - min(seconds(guns.Reload)*2, 1)
	}
	switch {
	case motion.struck > 0.5:
		pose.look.Body = pose.look.Body.Mix(paint.White, 0.7)
	case v.Away:
		pose.look.Body = pose.look.Body.Mix(paint.Lilac, 0.7)
	}
	if v.State != game.Driving {
		pose.sunk = sunk(v)
		if v.Cause == game.Fell {
			pose.base = pose.base.Turned(9*pose.sunk).Scaled(1-pose.sunk, 1-pose.sunk)
		}
		defer s.Opacity(s.Opacity(3 * (1 - pose.sunk)))
	}
	pose.draw(s.Canvas)
	if v.State != game.Driving {
		return
	}
	s.placeTag(seat, at, 6.2)
	if pose.damage > burning {
		drawFire(s, at.Sub(ahead.Mul(2.4)), pose.time)
		drawFire(s, at.Add(ahead.Mul(2.4)).Add(ahead.Perp().Mul(0.3)), pose.time+5)
	}
	if v.Shield > 0 && (v.Shield > game.Second || s.blink(5)) {
		s.upright(at, 1.8)
		s.Disc(paint.Vec{}, 4.4, paint.White.Fade(0.2))
		s.Ring(paint.Vec{}, 4.4, paint.White, 0.18)
		s.Arc(paint.Vec{}, 3.7, -2.6, 0.7, 0.3, paint.White)
	}
}

func drawFire(s *Stage, at paint.Vec, time float32) {
	s.upright(at, 1.7)
	for i, colour := range [...]paint.Colour{paint.Orange, paint.Yellow} {
		size, line := (0.75-0.33*float32(i))*(1+0.15*paint.Sin(time*19)), 0.11*float32(1-i)
		tip := paint.V(0.3*paint.Sin(time*11), -2.6*size)
		s.InkPolygon(colour, line, tip, paint.V(size, -0.5*size), paint.V(0.6*size, 0.4*size), paint.V(-0.6*size, 0.4*size), paint.V(-size, -0.5*size))
	}
}

// drawHullBar shows a ship's number, and how much of its hull is left.
func drawHullBar(s *Stage, f *Frame, seat game.Seat, shownDamage float32) {
	v := &f.World.Vehicles[seat]
	if v.State != game.Driving || f.Background {
		return
	}
	s.upright(vec(v.Pos), 6.9)
	bar, left := paint.R(-1.7, -0.42, 4.2, 0.84), 1-num(v.Ship.Damage)
	s.Box(bar, 0.42, paint.Ink)
	inside := bar.Inset(0.17, 0.17)
	s.Box(paint.R(inside.X, inside.Y, inside.W*(1-shownDamage), inside.H), 0.25, paint.White)
	colour := paint.Mint
	if 1-left > burning {
		colour = paint.Red
	} else if 1-left > smoking {
		colour = paint.Yellow
	}
	s.Box(paint.R(inside.X, inside.Y, inside.W*max(left, 0.06), inside.H), 0.25, colour)
	f.Look(seat).Badge(s.Canvas, bar.Left().Plus(-0.5, 0), 0.8)
}
