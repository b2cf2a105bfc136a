package ui

import (
	"fmt"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const confetti = 70

// drawPodium fills the screen with the match's best three, and lists the rest.
func (p *play) drawPodium(a *app, uncovered bool) {
	since := float32(p.world.Match.Since) / float32(game.Second)
	standings := p.world.Standings()
	floor := a.tall(a.Screen.H/2+128, a.Screen.H*0.72)
	a.Backdrop(a.Screen, paint.V(a.Screen.W/2, floor-190), 0x6a23d8ff, paint.Pink, a.Time*0.12)
	for i := range confetti {
		fall := paint.Frac(paint.Noise(4*i) + a.Time*(0.1+0.1*paint.Noise(4*i+1)))
		at := paint.V(paint.Noise(4*i+2)*a.Screen.W+18*paint.Sin(a.Time*2+float32(i)), fall*(floor+10)-10)
		flat := a.Use(a.Transform().At(at).Turned(a.Time*2 + float32(i)))
		colour := [...]paint.Colour{paint.Yellow, paint.Mint, paint.Sky, paint.White, paint.Orange}[i%5]
		a.Box(paint.Around(paint.Vec{}, 11, 1+6*paint.Abs(paint.Sin(a.Time*5+float32(i)))), 1, colour)
		a.Use(flat)
	}
	ground := paint.R(-10, floor, a.Screen.W+20, a.Screen.H)
	a.InkBox(ground, 0, paint.Night, 4)
	a.Print(paint.R(0, floor+4, a.Screen.W, 24), 0, paint.Checks, 12, paint.White)

	width := min(190, (a.Screen.W-30)/3)
	for _, rank := range [...]int{2, 1, 0} {
		if rank < len(standings) {
			x := a.Screen.W/2 + [...]float32{0, -1, 1}[rank]*(width-4)
			// They rise in turn, the winner last.
			height := [...]float32{156, 128, 106}[rank] * paint.Pop(since*2.5-float32(2-rank)*0.6)
			p.drawStep(a, paint.R(x-width/2, floor+4-height, width, height), rank, standings[rank])
		}
	}
	if len(standings) > 0 {
		name, colour := p.victor(standings[0])
		headline := " wins!"
		if p.drawn(standings) {
			name, headline = "", "Honours even!"
		}
		a.drawVictor(name, colour, headline, paint.V(a.Screen.W/2, floor-342), 1+57*paint.Pop(since*3))
	}
	p.drawAlsoRans(a, paint.R(margin, floor+34, a.Screen.W-2*margin, 26), standings)
	if uncovered {
		a.PointerOnly(func() { p.drawRematch(a, floor+100) })
	}
}

func (p *play) drawStep(a *app, r paint.Rect, rank int, seat game.Seat) {
	if r.H < 8 {
		return
	}
	v := &p.world.Vehicles[seat]
	colour := [...]paint.Colour{paint.Yellow, 0xd8d4f0ff, 0xf09a52ff}[rank]
	a.InkBox(r, 8, colour, 4)
	a.Print(r.Inset(4, 4), 4, paint.Dots, 7, paint.Ink.Fade(0.08))
	a.InkBox(paint.R(r.X-4, r.Y-8, r.W+8, 20), 8, colour.Mix(paint.White, 0.55), 4)
	size, hop, angle := r.W*0.56, float32(0), [...]float32{0, 0.6, 2.54}[rank]
	if rank == 0 {
		size, hop, angle = r.W*0.7, 14*paint.Abs(paint.Sin(a.Time*4)), 1.57+0.9*paint.Sin(a.Time*1.1)
	}
	at := paint.V(r.Centre().X, r.Y-size*0.26-hop)
	p.art().Portrait(a.Canvas, at, size, angle, p.shown.Look(seat))
	if rank == 0 {
		drawCrown(a.Canvas, at.Plus(-size*0.12, -size*0.62), 24)
	}
	if r.H < 80 {
		return
	}
	foot := paint.V(r.Centre().X, r.Y+r.H)
	a.Text(strconv.Itoa(rank+1), paint.V(foot.X, (r.Y+foot.Y-46)/2), paint.Headline(r.H*0.6-36, paint.White).Centred())
	a.Text(p.view.Roster.Drivers[seat].Name, foot.Plus(0, -44), paint.Body(21, paint.Ink).Centred().Within(r.W-20))
	a.Text(fmt.Sprintf("%s · %s", plural(int(v.Wins), "win"), plural(int(v.Total+v.Score), "point")), foot.Plus(0, -21),
		paint.Body(14, paint.Ink).Centred().Within(r.W-20))
}

// drawAlsoRans lists those off the podium in a line, local players first if not all fit.
func (p *play) drawAlsoRans(a *app, r paint.Rect, standings []game.Seat) {
	const narrowest = 110
	fit := int(r.W / narrowest)
	var ranks []int
	for rank := len(standings) - 1; rank >= 3; rank-- {
		if p.shown.Mine(standings[rank]) || rank-3+len(ranks) < fit {
			ranks = append(ranks, rank)
		}
	}
	width := min(r.W/float32(max(len(ranks), 1)), 150)
	for i, rank := range ranks {
		seat := standings[rank]
		at := r.Centre().Plus(width*(float32(len(ranks))/2-float32(i+1))+14, 0)
		p.shown.Look(seat).Badge(a.Canvas, at, 11)
		a.Text(fmt.Sprintf("%dth %s", rank+1, p.view.Roster.Drivers[seat].Name), at.Plus(15, 0), paint.Body(14, paint.White).Within(width-34))
	}
}

func (p *play) drawRematch(a *app, y float32) {
	r := paint.Around(paint.V(a.Screen.W/2, y), 250, 50)
	beside := paint.V(220, 0)
	if a.Portrait() {
		beside = paint.V(0, 62)
		if p.state.Hosting {
			beside.X = 94
		}
	}
	save, lobby := paint.Around(r.Centre().Plus(-beside.X, beside.Y), 170, 40), paint.Around(r.Centre().Add(beside), 170, 40)
	if p.state.Hosting && a.Button(lobby, "Lobby") {
		p.session.Request(&room.SetMatch{})
	}
	if a.lastMatch != nil && a.Button(save, "Save replay") {
		a.saveLastMatch(func() {})
	}
	p.drawReadyButton(a, r, "Rematch")
}
