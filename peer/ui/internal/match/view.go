// Package match draws what goes over a world, whether it is live, a replay or the
// menu's demo: the clock, scores, commentary, results and podium. It takes no input.
package match

import (
	"fmt"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const (
	// hurryTime is when the clock turns red.
	hurryTime  = 10 * game.Second
	clockWidth = 116
	chipHeight = 28
	// chipsAcross is how many scores fit a row of a tall screen.
	chipsAcross = 8
)

// View is a world on show, live or from a replay, with the clock, scores and
// commentary that go over it.
type View struct {
	// World has its bodies where they are at this very moment.
	World game.World
	// LastRound is room.State.LastRound.
	LastRound *room.Result
	// Shown is what the stage draws.
	Shown scene.Frame
	Stage *scene.Stage
	// Me is the member whose lines of a result are marked. A replay draws no such lines.
	Me         room.MemberID
	Commentary Commentary
}

// React turns events into banners, lines of the feed and sounds.
func (m *View) React(u *screen.UI, events []game.Event) {
	for _, ev := range events {
		m.Commentary.react(u, &m.Shown, m.Scene(), ev)
	}
}

// HUDHeight is how much of the top of the screen the clock and scores take.
func (m *View) HUDHeight(u *screen.UI) float32 {
	if !u.Portrait() || m.World.Match.Teams {
		return max(50, u.Target(0)+4)
	}
	return max(72, u.Target(0)+18) + float32((m.World.Seated()+chipsAcross-1)/chipsAcross)*(chipHeight+5)
}

// DrawProgress draws the clock, the scores and the latest knockouts.
func (m *View) DrawProgress(u *screen.UI) {
	m.drawClock(u)
	if m.World.Match.Teams {
		m.drawGoals(u)
	} else {
		m.drawScores(u)
	}
	m.Commentary.drawFeed(u, paint.V(u.Screen.W-screen.Margin, max(m.HUDHeight(u), m.Shown.Window.Y)+14))
}

func (m *View) drawClock(u *screen.UI) {
	now := &m.World.Match
	r := paint.R((u.Screen.W-clockWidth)/2, 6, clockWidth, 40)
	fill, size := paint.Night, float32(29)
	if now.Phase == game.Playing && (now.Clock <= hurryTime || now.SuddenDeath) {
		fill, size = paint.Red, size+5*float32(now.Clock%game.Second)/float32(game.Second)
	}
	label := lang.F("Round %d/%d", now.Round, m.World.Rules.Rounds)
	if now.SuddenDeath {
		label = "Sudden death"
	}
	style := paint.Label(10.5, paint.Ink).Centred()
	tab := paint.Around(r.Centre().Plus(-2, 26), u.Measure(label, style)+22, 21)
	u.InkBox(tab, 7, paint.Yellow, 2.5)
	u.Text(label, tab.Centre().Plus(0, 2), style)
	u.Slab(r, fill, 0)
	u.Text(screen.ClockText(now.Clock), r.Centre(), paint.Label(size, paint.White).Centred())
}

func (m *View) drawGoals(u *screen.UI) {
	for team, side := range [...]float32{-1, 1} {
		r := paint.Around(paint.V(u.Screen.W/2+side*(clockWidth/2+40), 26), 76, 40)
		u.Slab(r, scene.TeamColour(game.Team(team)), 3)
		u.Text(strconv.Itoa(int(m.World.Match.Goals[team])), r.Centre().Plus(0, -1), paint.Headline(28, paint.White).Centred())
	}
}

// drawScores puts a chip for each seat along the top, best first.
func (m *View) drawScores(u *screen.UI) {
	standings := m.World.Standings()
	count := len(standings)
	perSide := (count + 1) / 2
	side := (u.Screen.W-clockWidth)/2 - max(54, 2*u.Target(0)+18) // clear of the corner buttons
	for i, seat := range standings {
		var r paint.Rect
		if u.Portrait() {
			across := min(count, chipsAcross)
			width := min((u.Screen.W-screen.Margin)/float32(across), 132)
			r = paint.R(u.Screen.W/2+width*(float32(i%across)-float32(across)/2)+2, max(70, u.Target(0)+16)+float32(i/across)*(chipHeight+5), width-4, chipHeight)
		} else {
			width := min(side/float32(perSide), 132)
			r = paint.R(u.Screen.W/2+width*float32(i-perSide)-clockWidth/2-2, 10, width-4, chipHeight)
			if i >= perSide {
				r.X += clockWidth + 8
			}
		}
		m.drawChip(u, r, seat, i == 0 && (count == 1 || m.World.Vehicles[seat].Score > m.World.Vehicles[standings[1]].Score))
	}
}

func (m *View) drawChip(u *screen.UI, r paint.Rect, seat game.Seat, leads bool) {
	v := &m.World.Vehicles[seat]
	fill, ink := paint.Night, paint.White
	if m.Shown.Mine(seat) {
		fill, ink = paint.Paper, paint.Ink
	}
	if v.Away || m.World.Match.Elimination && v.State != game.Driving {
		defer u.Opacity(u.Opacity(0.45))
	}
	u.InkBox(r, r.H/2, fill, 2.5)
	badge := min(r.H/2, r.W*0.26)
	m.Shown.Look(seat).Badge(u.Canvas, r.Left().Plus(badge, 0), badge)
	if leads {
		drawCrown(u.Canvas, paint.V(r.X+5, r.Y+1), 9)
	}
	r.Lead(2*badge, 2)
	r.Trail(min(r.W*0.2, 9), 0)
	r.Trail(u.Text(strconv.Itoa(int(v.Score)), r.Right(), paint.Label(17, ink).Ended().Within(r.W)), 4)
	if r.W > 22 {
		u.Text(lang.Verbatim(m.Shown.Roster.Drivers[seat].Name), r.Left().Plus(1, 0), paint.Body(12.5, ink).Within(r.W))
	}
}

func drawCrown(c *paint.Canvas, at paint.Vec, size float32) {
	flat := c.Use(c.Transform().At(at).Turned(-0.35).Scaled(size, size))
	c.InkPolygon(paint.Yellow, 1.8/size, paint.V(-1, -0.65), paint.V(-0.45, -0.2), paint.V(0, -0.85), paint.V(0.45, -0.2),
		paint.V(1, -0.65), paint.V(0.75, 0.55), paint.V(-0.75, 0.55))
	c.Use(flat)
}

// Scene is the art of the game being played.
func (m *View) Scene() scene.Scene { return m.Stage.Scene(m.World.Rules.Mode) }

// Result ranks the round, or on the podium the match.
func (m *View) Result() *room.Result {
	state := room.State{World: m.World, Roster: *m.Shown.Roster, LastRound: m.LastRound}
	return state.Result()
}

// lookOf is how a line of a result was painted.
func lookOf(r *room.Result, s room.Score) scene.Look {
	if len(r.Teams) > 0 {
		return scene.LookOf(s.Colour).InTeam(s.Team)
	}
	return scene.LookOf(s.Colour)
}

// winner names the player or team that won. The name is empty after a draw.
func winner(r *room.Result) screen.Span {
	switch {
	case len(r.Teams) > 0 && r.Teams[0].Won:
		return screen.Span{Text: lang.T(r.Teams[0].Team.Name()), Colour: scene.TeamColour(r.Teams[0].Team)}
	case len(r.Teams) == 0 && len(r.Scores) > 0 && r.Scores[0].Won:
		return screen.Span{Text: r.Scores[0].Name, Colour: lookOf(r, r.Scores[0]).Tint()}
	}
	return screen.Span{}
}

// DrawWinner says who won the round, or on the podium the match.
func (m *View) DrawWinner(u *screen.UI, r *room.Result, at paint.Vec, size float32) {
	who, spans := winner(r), screen.Spans("It's a draw", paint.White)
	switch podium := m.World.Match.Phase == game.Podium; {
	case podium && who.Text != "":
		spans = screen.Spans("%s wins!", paint.White, who)
	case podium:
		spans = screen.Spans("Honours even!", paint.White)
	case who.Text != "" && len(r.Teams) > 0:
		spans = screen.Spans("%s takes it", paint.White, who)
	case who.Text != "":
		spans = screen.Spans("%s takes round %s", paint.White, who, screen.Span{Text: fmt.Sprint(r.Round), Colour: paint.White})
	}
	if len(r.Teams) > 0 && m.World.Match.Phase != game.Podium {
		spans = append(spans, screen.Span{Text: fmt.Sprintf(" %d-%d", r.Teams[0].Points, r.Teams[1].Points), Colour: paint.White})
	}
	look := func(s screen.Span) (string, paint.Style) {
		style := paint.Headline(size, s.Colour)
		if s == who {
			style.Display = paint.Displayable(s.Text)
			return lang.Verbatim(s.Text), style
		}
		return s.Text, style
	}
	var width float32
	for _, s := range spans {
		width += u.Measure(look(s))
	}
	shrink := min((2*at.X-120)/width, 1)
	size, at.X = size*shrink, at.X-width*shrink/2
	for _, s := range spans {
		text, style := look(s)
		at.X += u.Text(text, at, style)
	}
}

// DrawCountdown draws the seconds to the start, and the arena's name.
func (m *View) DrawCountdown(u *screen.UI) {
	now := &m.World.Match
	at := m.Stage.ClearOfOwn(&m.Shown, m.Shown.Window.Centre(), 160)
	beat := float32(now.Since%game.Second) / float32(game.Second)
	number := max(int(game.CountdownTicks/game.Second)-int(now.Since/game.Second), 1)
	colour := [...]paint.Colour{paint.Yellow, paint.Orange, paint.Red}[min(number, 3)-1]
	drawBurst(u, strconv.Itoa(number), at.Plus(0, -12), 84*paint.Pop(beat*5), colour, number)
	arena, small := screen.AboutArena(m.World.Layout.Map()), paint.Body(12, paint.White).Centred()
	// It widens as far as its text grows for a finger.
	width := paint.Clamp(u.Measure(arena.Blurb, small)+31, 310, min(310*u.TextSize(small.Size)/small.Size, u.Screen.W-screen.Margin))
	plate := paint.R(screen.Margin+6, m.HUDHeight(u)+14, width, 52+u.Growth(0.2))
	if u.Portrait() {
		plate.X = (u.Screen.W - plate.W) / 2
	} else if m.World.Rules.Mode == game.Ships {
		plate.X += scene.WindDialWidth
	}
	u.Slab(plate, paint.Night, 3)
	u.Text(arena.Name, plate.Centre().Plus(0, -9), paint.Label(20, paint.Yellow).Centred().Within(plate.W-30))
	u.Text(arena.Blurb, plate.Centre().Plus(0, 12), small.Within(plate.W-30))
}
