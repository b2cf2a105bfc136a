package match

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	demoCars  = 8
	demoRound = 14 * game.Second
	// demoSkip is how much of a round goes by before there is anything to see.
	demoSkip = game.Second / 2
	// pageLinksHeight is what a browser page's links to rooms and statistics take of a wide screen's top, in CSS pixels.
	pageLinksHeight = 62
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
	match *Local
	game  int // in demoGames
	shown game.World
}

// NewDemo starts a demo.
func NewDemo(k *widget.Kit) *Demo {
	rules := game.DefaultRules(game.Sumo)
	rules.Round = game.MaxRound
	d := &Demo{stage: scene.NewStage(k.Canvas, k.Synth), match: NewLocal(rules, rand.Uint32())}
	for seat := range game.Seat(demoCars) {
		d.match.SeatBot(seat, "Bot", room.Colour(seat), room.Normal)
	}
	d.match.Start(demoSkip)
	return d
}

func (d *Demo) nextGame() {
	d.game = (d.game + 1) % len(demoGames)
	next := demoGames[d.game]
	rules := game.DefaultRules(next.mode).WithRuleset(next.ruleset)
	arenas := slices.DeleteFunc(next.mode.Arenas(), func(a game.Arena) bool { return !a.Map().Suits(next.ruleset) })
	rules.Arena, rules.Round = arenas[rand.IntN(len(arenas))], game.MaxRound
	d.match.state.World.SetRules(rules)
	d.match.Start(demoSkip)
}

// Frame draws the demo, beside the main menu if that is showing.
func (d *Demo) Frame(k *widget.Kit, besideMenu bool) {
	if d.shown.Match.Age > demoRound {
		d.nextGame()
	}
	events := d.match.Advance(k.Dt, 0, &d.shown)
	window := k.Screen
	var cards paint.Rect
	switch {
	case !besideMenu:
	case k.Portrait():
		window = paint.R(-40, 170, window.W+80, window.H-540)
		cards = window.Top(48, 0).Inset(54, 0).Move(0, 36)
	default:
		window = paint.R(window.W*0.36, 10, window.W*0.66, window.H-20)
		if screen.InBrowser {
			window.Top(pageLinksHeight*max(k.Density, 1)/k.Scale(), 0)
		}
		cards = window.Top(48, 0).Inset((window.W-560)/2, 0).Move(-10, 0)
	}
	d.stage.Draw(k.Screen, &scene.Frame{
		World: &d.shown, Roster: d.match.Roster(), Local: scene.Nobody(), Window: window, Dt: k.Dt, Background: true,
	}, events)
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
		k.Caption(g.name, card.Centre().Plus(-4, 0), paint.Label(16.5, ink).Centred().Within(card.W-14))
	}
}
