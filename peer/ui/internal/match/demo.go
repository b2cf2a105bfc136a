package match

import (
	"math"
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
	demoRound = 14 * game.Second
)

// demoGames take turns in the demo.
var demoGames = [...]struct {
	mode    game.Mode
	ruleset game.Ruleset
	name    string
}{
	{game.Sumo, game.Points, game.Sumo.About().Name},
	{game.Ships, game.FreeForAll, game.Ships.About().Name},
	{game.Sumo, game.Football, game.Football.About().Name},
}

// Demo is the match among bots that plays behind the menus.
type Demo struct {
	stage *scene.Stage
	state room.State
	game  int // in demoGames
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

func (d *Demo) nextGame() {
	d.game = (d.game + 1) % len(demoGames)
	next := demoGames[d.game]
	rules := game.DefaultRules(next.mode).WithRuleset(next.ruleset)
	arenas := slices.DeleteFunc(next.mode.Arenas(), func(a game.Arena) bool { return !a.Map().Suits(next.ruleset) })
	rules.Arena, rules.Round = arenas[rand.IntN(len(arenas))], game.MaxRound
	d.state.World.SetRules(rules)
	d.start()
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
		d.nextGame()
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
	var cards paint.Rect
	switch {
	case !besideMenu:
	case k.Portrait():
		window = paint.R(-40, 170, window.W+80, window.H-540)
		cards = window.Top(48, 0).Inset(54, 0).Move(0, 36)
	default:
		window = paint.R(window.W*0.36, 10, window.W*0.66, window.H-20)
		cards = window.Top(48, 0).Inset((window.W-560)/2, 0).Move(-10, 0)
	}
	d.stage.Draw(k.Screen, &scene.Frame{
		World: &d.shown, Roster: &d.state.Roster, Local: scene.Nobody(), Window: window, Dt: k.Dt, Background: true,
	}, d.events)
	d.events = d.events[:0]
	if besideMenu {
		d.drawGames(k, cards)
	}
}

// drawGames shows a card for each game, and lights the one that is playing.
func (d *Demo) drawGames(k *widget.Kit, r paint.Rect) {
	for i, g := range demoGames {
		card, fill, ink := r.Column(i, len(demoGames), 8), paint.Night, paint.White
		if i == d.game {
			fill, ink = paint.Yellow, paint.Ink
		}
		k.InkBox(card, 12, fill, 3)
		picture := card.Lead(58, 0).Centre().Plus(3, 0)
		if g.ruleset == game.Football {
			k.InkDisc(picture, 17, paint.White, 2.5)
			k.Star(picture, 6.5, 5.3, 5, 0, 0, paint.Night, 0)
			for patch := range 5 {
				k.Disc(picture.Add(paint.Polar(12.5, float32(patch)*2*math.Pi/5)), 3.2, paint.Night)
			}
		} else {
			scene.For(g.mode).Portrait(k.Canvas, picture.Plus(0, 5), 38, -0.4, scene.LookOf(room.Colour(i)))
		}
		k.Text(g.name, card.Centre().Plus(-4, 0), paint.Label(16.5, ink).Centred().Within(card.W-14))
	}
}
