package match

import (
	"math/rand/v2"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	demoCars  = 8
	demoRound = 25 * game.Second
)

// Demo is the match among bots that plays behind the menus.
type Demo struct {
	stage *scene.Stage
	state room.State
	bots  [demoCars]*bot.Bot
	// ahead is the share of the latest tick that has yet to be shown.
	ahead  float32
	before [game.Bodies]game.Body
	shown  game.World
	events []game.Event
}

// NewDemo starts a demo.
func NewDemo(k *widget.Kit) *Demo {
	rules := game.DefaultRules(game.Sumo)
	rules.Round = game.MaxRound
	d := &Demo{stage: scene.NewStage(k.Canvas, k.Synth), state: room.NewState(rules, room.DefaultSettings(), rand.Uint32())}
	for seat := range game.Seat(demoCars) {
		d.state.Apply(&room.SetDriver{Seat: seat, Driver: room.Driver{Name: "Bot", Member: room.NoMember, Colour: room.Colour(seat)}})
		d.bots[seat] = bot.New(room.Normal, rand.Uint32())
	}
	d.start()
	return d
}

// start begins a round, and skips to where the action is.
func (d *Demo) start() {
	d.state.World.StartMatch()
	for range game.CountdownTicks + game.Second/2 {
		d.step()
	}
	d.events = d.events[:0]
}

func (d *Demo) step() {
	w := &d.state.World
	var in game.Inputs
	for seat, b := range d.bots {
		in[seat] = b.Drive(w, game.Seat(seat))
	}
	for i := range d.before {
		d.before[i] = *w.Body(i)
	}
	game.Step(w, &in)
	d.events = append(d.events, w.Events.All()...)
}

// Frame draws the demo, beside the main menu if that is showing.
func (d *Demo) Frame(k *widget.Kit, besideMenu bool) {
	w := &d.state.World
	if w.Match.Age > demoRound {
		arenas := slices.DeleteFunc(w.Rules.Mode.Arenas(), func(a game.Arena) bool { return !a.Map().Suits(w.Rules.Ruleset) })
		w.Rules.Arena = arenas[rand.IntN(len(arenas))]
		d.start()
	}
	for d.ahead -= k.Dt * float32(game.Second); d.ahead < 0; d.ahead++ {
		d.step()
	}
	d.shown = *w
	for i, from := range d.before {
		if to := d.shown.Body(i); to.Life == from.Life {
			back := fixed.Num(d.ahead * float32(fixed.One))
			to.Pos, to.Angle = to.Pos.Add(from.Pos.Sub(to.Pos).Scale(back)), to.Angle.Add(to.Angle.To(from.Angle).Scale(back))
		}
	}
	window := k.Screen
	switch {
	case !besideMenu:
	case k.Portrait():
		window = paint.R(-40, 170, window.W+80, window.H-540)
	default:
		window = paint.R(window.W*0.36, 10, window.W*0.66, window.H-20)
	}
	d.stage.Draw(k.Screen, &scene.Frame{
		World: &d.shown, Roster: &d.state.Roster, Local: scene.Nobody(), Window: window, Dt: k.Dt, Background: true,
	}, d.events)
	d.events = d.events[:0]
}
