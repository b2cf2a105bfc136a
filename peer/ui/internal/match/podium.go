package match

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const confetti = 70

// DrawPodium fills the screen with the match's best places, and lists the rest.
// They stand within a width from the left. It returns the height at which a row of buttons fits.
func (m *View) DrawPodium(u *screen.UI, width float32) (free float32) {
	since := float32(m.World.Match.Since) / float32(game.Second)
	result := m.Result()
	floor := u.ByShape(u.Screen.H/2+128, u.Screen.H*0.72)
	u.Backdrop(u.Screen, paint.V(width/2, floor-190), 0x6a23d8ff, paint.Pink, u.Time*0.12)
	for i := range confetti {
		fall := paint.Frac(paint.Noise(4*i) + u.Time*(0.1+0.1*paint.Noise(4*i+1)))
		at := paint.V(paint.Noise(4*i+2)*u.Screen.W+18*paint.Sin(u.Time*2+float32(i)), fall*(floor+10)-10)
		flat := u.Use(u.Transform().At(at).Turned(u.Time*2 + float32(i)))
		colour := [...]paint.Colour{paint.Yellow, paint.Mint, paint.Sky, paint.White, paint.Orange}[i%5]
		u.Box(paint.Around(paint.Vec{}, 11, 1+6*paint.Abs(paint.Sin(u.Time*5+float32(i)))), 1, colour)
		u.Use(flat)
	}
	ground := paint.R(-10, floor, u.Screen.W+20, u.Screen.H)
	u.InkBox(ground, 0, paint.Night, 4)
	u.FillPattern(paint.R(0, floor+4, u.Screen.W, 24), 0, paint.Checks, 12, paint.White)

	steps, rest := podiumSteps(result)
	if len(steps) > 1 && steps[1].place > 1 { // The best stand in the middle.
		steps[0], steps[1] = steps[1], steps[0]
	}
	var shares float32
	for _, s := range steps {
		shares += s.share()
	}
	unit := min(190, (width-30)/max(shares, 1))
	x := (width - unit*shares) / 2
	for _, s := range steps {
		// They rise in turn, the winner last.
		height := [...]float32{156, 128, 106}[s.place-1] * paint.Pop(since*2.5-float32(3-s.place)*0.6)
		m.drawStep(u, paint.R(x-2, floor+4-height, unit*s.share()+4, height), result, s)
		x += unit * s.share()
	}
	m.DrawWinner(u, result, paint.V(width/2, floor-342), 1+57*paint.Pop(since*3))
	m.drawOffPodium(u, paint.R(screen.Margin, floor+34, width-2*screen.Margin, 26), result, rest)
	return floor + 100
}

// step is one block of the podium. It holds a team, or all who share a place.
type step struct {
	place   int // 1 to 3
	record  string
	players []room.Score
}

// share is the step's width, where that of a step for one player is 1.
func (s step) share() float32 { return min(0.6+0.4*float32(len(s.players)), 2.2) }

// podiumSteps puts the teams, or the first three places, on steps. rest is the other players.
func podiumSteps(r *room.Result) (steps []step, rest []room.Score) {
	for _, team := range r.Teams {
		players := slices.DeleteFunc(slices.Clone(r.Scores), func(s room.Score) bool { return s.Team != team.Team })
		record := lang.T(team.Team.Name()) + " · " + lang.N(int(team.Wins), "%d win", "%d wins")
		steps = append(steps, step{place: int(team.Place), record: record, players: players})
	}
	for _, s := range r.Scores {
		switch last := len(steps) - 1; {
		case len(r.Teams) > 0:
		case s.Place > 3:
			rest = append(rest, s)
		case last >= 0 && steps[last].place == int(s.Place):
			steps[last].players = append(steps[last].players, s)
		default:
			record := lang.N(int(s.Wins), "%d win", "%d wins") + " · " + lang.N(int(s.Total), "%d point", "%d points")
			steps = append(steps, step{place: int(s.Place), record: record, players: []room.Score{s}})
		}
	}
	return steps, rest
}

func (m *View) drawStep(u *screen.UI, r paint.Rect, result *room.Result, s step) {
	if r.H < 8 {
		return
	}
	colour := [...]paint.Colour{paint.Yellow, 0xd8d4f0ff, 0xf09a52ff}[s.place-1]
	u.InkBox(r, 8, colour, 4)
	u.FillPattern(r.Inset(4, 4), 4, paint.Dots, 7, paint.Ink.Fade(0.08))
	u.InkBox(paint.R(r.X-4, r.Y-8, r.W+8, 20), 8, colour.Mix(paint.White, 0.55), 4)
	var names []string
	for i, player := range s.players {
		names = append(names, lang.Verbatim(player.Name))
		spot := r.Column(i, len(s.players), 0)
		size, hop, angle := min(spot.W*0.75, 106, r.W*0.56), float32(0), [...]float32{1.57, 0.6, 2.54}[s.place-1]
		if player.Won {
			size, hop, angle = size*1.25, 14*paint.Abs(paint.Sin(u.Time*4+float32(i))), 1.57+0.9*paint.Sin(u.Time*1.1)
		}
		at := paint.V(spot.Centre().X, r.Y-size*0.26-hop)
		m.Scene().Portrait(u.Canvas, at, size, angle, lookOf(result, player))
		if player.Won {
			drawCrown(u.Canvas, at.Plus(-size*0.12, -size*0.62), size*0.18)
		}
	}
	if r.H < 80 {
		return
	}
	text, style := strings.Join(names, ", "), paint.Body(21, paint.Ink).Centred()
	r = r.Inset(10, 10)
	u.Text(s.record, r.Bottom(22, 0).Centre(), paint.Body(14, paint.Ink).Centred().Within(r.W))
	if len(names) > 1 && u.Measure(text, style) > r.W {
		style.Size = 14
	}
	lines := u.Wrap(text, style, r.W)
	if len(lines) > 2 || len(names) == 1 {
		lines = []string{text}
	}
	for _, line := range slices.Backward(lines) {
		u.Text(line, r.Bottom(style.Size+3, 0).Centre(), style.Within(r.W))
	}
	u.Text(strconv.Itoa(s.place), r.Centre(), paint.Headline(max(r.H*0.62, 16), paint.White).Centred())
}

// drawOffPodium lists players in a line. If not all fit, those at this computer are among those shown.
func (m *View) drawOffPodium(u *screen.UI, r paint.Rect, result *room.Result, players []room.Score) {
	const narrowest = 110
	for i := len(players) - 1; i >= 0 && len(players) > int(r.W/narrowest); i-- {
		if !m.mine(players[i]) {
			players = slices.Delete(players, i, i+1)
		}
	}
	width := min(r.W/float32(max(len(players), 1)), 150)
	for i, s := range players {
		at := r.Centre().Plus(width*(float32(i)-float32(len(players))/2)+14, 0)
		lookOf(result, s).Badge(u.Canvas, at, 11)
		u.Text(lang.F("%dth %s", s.Place, lang.Verbatim(s.Name)), at.Plus(15, 0), paint.Body(14, paint.White).Within(width-34))
	}
}
