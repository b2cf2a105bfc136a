package match

import (
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// Seconds that things stay on the screen.
const (
	feedTime        = 5
	bannerTime      = 0.9
	ownKnockoutTime = 1.8
	scorerTime      = 2.2
	maxFeed         = 4 // lines
)

// timedLine is a line of text and when it appeared.
type timedLine struct {
	spans []screen.Span
	shown float32
}

// Commentary says what is happening: the knockout feed, and banners.
type Commentary struct {
	feed []timedLine
	// ownKnockout tells a local player why they went out.
	ownKnockout timedLine
	// scorer is shown under the banner of a goal.
	banner, scorer timedLine
}

func driverName(f *scene.Frame, seat game.Seat) screen.Span {
	return screen.Span{Text: f.Roster.Drivers[seat].Name, Colour: f.Look(seat).Tint()}
}

// KnockoutText says why a seat went out. blamed may be game.NoSeat.
func KnockoutText(f *scene.Frame, art scene.Scene, victim, blamed game.Seat, cause game.Cause) []screen.Span {
	format, _ := art.KnockoutText(cause, blamed != game.NoSeat)
	return naming(f, format, victim, blamed)
}

// GoalText names a goal's scorer, or its team if nobody had touched the ball.
func GoalText(f *scene.Frame, goal game.Event) []screen.Span {
	switch {
	case goal.Seat == game.NoSeat:
		return screen.Spans("%s scored", paint.White, screen.Span{Text: lang.T(goal.Team.Name()), Colour: scene.TeamColour(goal.Team)})
	case f.World.Vehicles[goal.Seat].Team != goal.Team:
		return naming(f, "%s scored an own goal", goal.Seat)
	}
	return naming(f, "%s scored", goal.Seat)
}

// naming fills a format with as many of some drivers' names as it has places for.
func naming(f *scene.Frame, format string, seats ...game.Seat) []screen.Span {
	var names []screen.Span
	for _, seat := range seats[:strings.Count(format, "%s")] {
		names = append(names, driverName(f, seat))
	}
	return screen.Spans(format, paint.White, names...)
}

func (c *Commentary) react(u *screen.UI, f *scene.Frame, art scene.Scene, ev game.Event) {
	shout := func(text string, colour paint.Colour) {
		c.banner = timedLine{[]screen.Span{{Text: text, Colour: colour}}, u.Time}
	}
	switch ev.Kind {
	case game.Beep:
		u.Synth.Play(sound.Count, 1, 0)
	case game.Go:
		u.Synth.Play(sound.Go, 1, 0)
		shout("Go!", paint.Mint)
	case game.SuddenDeath:
		u.Synth.Play(sound.Whistle, 1, 0)
		shout("Sudden death!", paint.Red)
	case game.RoundEnd:
		u.Synth.Play(sound.Whistle, 1, 0)
	case game.MatchEnd:
		u.Synth.Play(sound.Fanfare, 1, 0)
	case game.Goal:
		shout("Goal!", scene.TeamColour(ev.Team))
		if ev.Seat != game.NoSeat {
			c.add(u, GoalText(f, ev)...)
			c.scorer = c.feed[len(c.feed)-1]
		}
	case game.Out:
		spans := KnockoutText(f, art, ev.Seat, ev.Other, ev.Cause)
		c.add(u, spans...)
		if f.Mine(ev.Seat) {
			c.ownKnockout = timedLine{spans, u.Time}
			if f.Players() == 1 {
				_, format := art.KnockoutText(ev.Cause, ev.Other != game.NoSeat)
				c.ownKnockout.spans = naming(f, format, ev.Other)
			}
		}
	default:
	}
}

func (c *Commentary) add(u *screen.UI, spans ...screen.Span) {
	c.feed = append(c.feed[max(len(c.feed)-maxFeed+1, 0):], timedLine{spans, u.Time})
}

// drawFeed draws the latest knockouts, down from a top right corner.
func (c *Commentary) drawFeed(u *screen.UI, at paint.Vec) {
	for _, line := range c.feed {
		if age := u.Time - line.shown; age < feedTime {
			was := u.Opacity((feedTime - age) * 3)
			u.DrawSpans(line.spans, at.Plus(80*(1-paint.Pop(age*5)), 0), 12.5, paint.End)
			u.Opacity(was)
			at.Y += u.TextSize(13.5) * 1.7
		}
	}
}

// ShowingOwnKnockout reports whether a local player is being told why they went out.
func (c *Commentary) ShowingOwnKnockout(u *screen.UI) bool {
	return c.ownKnockout.spans != nil && u.Time-c.ownKnockout.shown < ownKnockoutTime
}

// DrawBanner draws the latest large announcement.
func (m *View) DrawBanner(u *screen.UI) {
	c := &m.Commentary
	at := paint.V(u.Screen.W/2, u.Screen.H*0.3)
	if u.Target(0) > 0 { // On a touch screen the camera keeps the player's own vehicle near the middle.
		at.Y = u.Screen.H * 0.21
	}
	if age := u.Time - c.banner.shown; c.banner.spans != nil && age < bannerTime {
		s := c.banner.spans[0]
		size := 84 * paint.Pop(age*6) * min((bannerTime-age)*7, 1)
		if len(s.Text) > 6 {
			size *= 0.6
		}
		drawBurst(u, s.Text, at, size, s.Colour, len(s.Text))
	}
	if age := u.Time - c.scorer.shown; c.scorer.spans != nil && age < scorerTime {
		u.DrawSpans(c.scorer.spans, at.Plus(0, 92), 1+23*paint.Pop(age*6), paint.Middle)
	}
	if age := u.Time - c.ownKnockout.shown; c.ShowingOwnKnockout(u) {
		aboveHints := m.Shown.Window.Y + m.Shown.Window.H - 24
		u.DrawSpans(c.ownKnockout.spans, paint.V(u.Screen.W/2, min(u.ByShape(u.Screen.H-66, u.Screen.H*0.72), aboveHints)), 1+23*paint.Pop(age*6), paint.Middle)
	}
}

// drawBurst draws large words on a starburst.
func drawBurst(u *screen.UI, text string, at paint.Vec, size float32, colour paint.Colour, seed int) {
	if size < 1 {
		return
	}
	style := paint.Headline(size, paint.White).Centred().Within(u.Screen.W - 60)
	style.Outline = 0.09
	wide := min(max(u.Measure(text, style)/size*0.62+0.3, 0.85), u.Screen.W/size/2)
	flat := u.Use(u.Transform().At(at).Turned(-0.07))
	level := u.Use(u.Transform().Scaled(wide/0.85, 1))
	u.Star(paint.Vec{}, size*0.9, size*0.62, 11+int(wide), 0, 77*seed, colour, 4)
	u.Use(level)
	u.Text(text, paint.V(-2, -2), style)
	u.Use(flat)
}
