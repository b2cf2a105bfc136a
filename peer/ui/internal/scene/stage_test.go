package scene

import (
	"math"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// watch draws some seconds of bots playing with every mutator, and calls look after each frame.
func watch(rules game.Rules, seats int, screen paint.Rect, shake bool, look func(*Stage, *Frame)) {
	const ticksPerFrame = 4
	for _, m := range rules.Ruleset.Mutators() {
		rules.Mutators = rules.Mutators.With(m, true)
	}
	state, bots := room.NewState(rules, room.DefaultSettings(), 1), make([]*bot.Bot, seats)
	for seat := range game.Seat(seats) {
		state.Apply(&room.SetDriver{Seat: seat, Driver: room.Driver{Name: "Bot", Member: room.NoMember, Colour: room.Colour(seat)}})
		bots[seat] = bot.New(room.Easy, uint32(seat))
	}
	w, stage := &state.World, NewStage(paint.NewCanvas(), &sound.Synth{})
	f := &Frame{World: w, Roster: &state.Roster, Local: Nobody(), Window: screen, Dt: seconds(ticksPerFrame), Shake: shake}
	f.Local[0] = 0
	for w.StartMatch(); w.Tick < 16*game.Second; {
		var events []game.Event
		for range ticksPerFrame {
			var in game.Inputs
			for seat, b := range bots {
				in[seat] = b.Drive(w, game.Seat(seat))
			}
			game.Step(w, &in)
			events = append(events, w.Events.All()...)
		}
		stage.Reset(1)
		stage.Draw(screen, f, events)
		look(stage, f)
	}
}

func TestTheCameraKeepsEveryoneInView(t *testing.T) {
	for _, mode := range game.Modes() {
		for i, arena := range mode.Arenas() {
			for j, ruleset := range mode.Rulesets() {
				if testing.Short() && i > 0 {
					continue
				}
				rules := game.DefaultRules(mode)
				rules.Arena, rules.Ruleset, rules.Tour = arena, ruleset, false
				screen := [...]paint.Rect{paint.R(0, 0, 960, 540), paint.R(0, 0, 540, 960)}[(i+j)%2]
				watch(rules, [...]int{2, 5, game.Seats}[(i+2*j)%3], screen, true, func(s *Stage, f *Frame) {
					for seat := range f.World.Vehicles {
						v := &f.World.Vehicles[seat]
						if at := s.view.Apply(vec(v.Pos)); v.State == game.Driving && !screen.Has(at) {
							t.Fatalf("%s, %s: seat %d is at %v in tick %d", arena.About().ID, ruleset.About().ID, seat, at, f.World.Tick)
						}
					}
				})
			}
		}
	}
}

func TestScreenShakeCanBeTurnedOff(t *testing.T) {
	for _, shake := range []bool{false, true} {
		shook := false
		watch(game.DefaultRules(game.Sumo), 8, paint.R(0, 0, 960, 540), shake, func(s *Stage, _ *Frame) {
			shook = shook || s.view.Apply(s.camera.focus).Sub(s.camera.anchor).Len() > 0.1
		})
		if shook != shake {
			t.Errorf("with shake %v, shook is %v", shake, shook)
		}
	}
}

// seen returns a colour in Oklab, after mixing its linear channels as an eye does.
func seen(c paint.Colour, eye [3][3]float64) [3]float64 {
	apply := func(m [3][3]float64, v [3]float64, then func(float64) float64) (out [3]float64) {
		for i, row := range m {
			out[i] = then(row[0]*v[0] + row[1]*v[1] + row[2]*v[2])
		}
		return out
	}
	var rgb [3]float64
	for i := range rgb {
		rgb[i] = math.Pow(float64(c>>(24-8*i)&0xff)/255, 2.2)
	}
	rgb = apply(eye, rgb, func(v float64) float64 { return min(max(v, 0), 1) })
	cones := apply([3][3]float64{{0.4122, 0.5363, 0.0514}, {0.2119, 0.6807, 0.1074}, {0.0883, 0.2817, 0.6300}}, rgb, math.Cbrt)
	return apply([3][3]float64{{0.2105, 0.7936, -0.0041}, {1.9780, -2.4286, 0.4506}, {0.0259, 0.7828, -0.8087}}, cones, func(v float64) float64 { return v })
}

func TestColourBlindPlayersCanTellSeatsAndTeamsApart(t *testing.T) {
	// The smallest difference that an eye notices is about 0.02.
	const plain = 0.14
	// Machado, Oliveira and Fernandes's matrices for each full deficiency.
	for name, eye := range map[string][3][3]float64{
		"typical":      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		"protanopia":   {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
		"deuteranopia": {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
		"tritanopia":   {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
	} {
		apart := func(a, b paint.Colour) float64 {
			p, q := seen(a, eye), seen(b, eye)
			return math.Hypot(p[0]-q[0], math.Hypot(p[1]-q[1], p[2]-q[2]))
		}
		if d := apart(TeamColour(0), TeamColour(1)); d < plain {
			t.Errorf("%s: the teams are %.2f apart", name, d)
		}
		for i := range room.Colour(room.Colours) {
			for j := range i {
				a, b := LookOf(i), LookOf(j)
				if d := apart(a.Own, b.Own); d < plain && a.livery == b.livery || d < plain/2 && i < 6 {
					t.Errorf("%s: %s and %s are %.2f apart", name, a.Name, b.Name, d)
				}
			}
		}
	}
}

func TestAPhonesCameraKeepsItsOwnVehicleLargeAndInView(t *testing.T) {
	for _, mode := range game.Modes() {
		for _, ruleset := range mode.Rulesets() {
			var state room.State
			w := &state.World
			w.SetRules(game.DefaultRules(mode).WithRuleset(ruleset))
			for seat := range game.NoSeat {
				w.Enter(seat, false)
			}
			w.StartMatch()
			f := &Frame{World: w, Roster: &state.Roster, Local: Nobody(), Window: paint.R(0, 140, 540, 800), OwnLength: 44}
			f.Local[0] = 3
			var c camera
			for range 8 * game.Second {
				game.Step(w, &game.Inputs{3: game.Throttle})
				c.track(f, seconds(1))
				own, length := &w.Vehicles[3], float32(shipLength)
				if mode == game.Sumo {
					length = carLength * carSize(own)
				}
				view, half := c.view(0), paint.Polar(length/2, radians(own.Angle))
				nose, tail := view.Apply(vec(own.Pos).Add(half)), view.Apply(vec(own.Pos).Sub(half))
				if own.State == game.Driving && (nose.Sub(tail).Len() < 43.9 || !f.Window.Has(nose) || !f.Window.Has(tail)) {
					t.Fatalf("%s, tick %d: it reaches from %v to %v", ruleset.About().Name, w.Tick, tail, nose)
				}
			}
		}
	}
}
