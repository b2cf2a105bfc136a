package ui

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// Seconds that things stay up.
const (
	feedTime    = 5
	shoutTime   = 0.9
	verdictTime = 1.8
	maxFeed     = 4 // lines
)

// span is a run of text in one colour.
type span struct {
	text   string
	colour paint.Colour
}

// remark is a line of text and when it appeared.
type remark struct {
	spans []span
	shown float32
}

// commentary says what is happening: the knockout feed, and banners.
type commentary struct {
	feed []remark
	// verdict tells a local player why they went out.
	verdict remark
	shout   remark
}

func driverName(f *scene.Frame, seat game.Seat) span {
	return span{f.Roster.Drivers[seat].Name, f.Look(seat).Tint()}
}

// obituary says why a seat went out. blamed may be game.NoSeat.
func obituary(f *scene.Frame, art scene.Scene, victim, blamed game.Seat, cause game.Cause) []span {
	spans := []span{driverName(f, victim), {" " + art.Obituary(cause, blamed != game.NoSeat), paint.White}}
	if blamed != game.NoSeat {
		spans = append(spans, span{" ", paint.White}, driverName(f, blamed))
	}
	return spans
}

func (c *commentary) hear(a *app, f *scene.Frame, art scene.Scene, ev game.Event) {
	shout := func(text string, colour paint.Colour) { c.shout = remark{[]span{{text, colour}}, a.Time} }
	switch ev.Kind {
	case game.Beep:
		a.Synth.Play(sound.Count, 1, 0)
	case game.Go:
		a.Synth.Play(sound.Go, 1, 0)
		shout("Go!", paint.Mint)
	case game.SuddenDeath:
		a.Synth.Play(sound.Whistle, 1, 0)
		shout("Sudden death!", paint.Red)
	case game.RoundEnd:
		a.Synth.Play(sound.Whistle, 1, 0)
	case game.MatchEnd:
		a.Synth.Play(sound.Fanfare, 1, 0)
	case game.Goal:
		shout("Goal!", scene.TeamColour(ev.Team))
		if ev.Seat != game.NoSeat && f.World.Vehicles[ev.Seat].Team != ev.Team {
			c.add(a, driverName(f, ev.Seat), span{" scored an own goal", paint.White})
		} else if ev.Seat != game.NoSeat {
			c.add(a, driverName(f, ev.Seat), span{" scored", paint.White})
		}
	case game.Out:
		spans := obituary(f, art, ev.Seat, ev.Other, ev.Cause)
		c.add(a, spans...)
		if f.Mine(ev.Seat) {
			c.verdict = remark{slices.Clone(spans), a.Time}
			if f.Players() == 1 {
				c.verdict.spans[0].text = "You"
			}
		}
	default:
	}
}

func (c *commentary) add(a *app, spans ...span) {
	c.feed = append(c.feed[max(len(c.feed)-maxFeed+1, 0):], remark{spans, a.Time})
}

// drawSpans draws a line on a dark plate, aligned on a point.
func (a *app) drawSpans(spans []span, at paint.Vec, size float32, align paint.Align) {
	var width float32
	for _, s := range spans {
		width += a.Measure(s.text, paint.Body(size, s.colour))
	}
	if most := a.Screen.W - 2*margin - 1.4*size; width > most {
		size, width = size*most/width, most
	}
	plate := paint.R(at.X, at.Y-size*0.8, width+1.4*size, size*1.6)
	plate.X -= plate.W * float32(align) / 2
	a.Box(plate, size*0.55, paint.Ink.Fade(0.82))
	pen := plate.Left().Plus(0.7*size, 0)
	for _, s := range spans {
		pen.X += a.Text(s.text, pen, paint.Body(size, s.colour))
	}
}

// drawFeed draws the latest knockouts, down from a top right corner.
func (c *commentary) drawFeed(a *app, at paint.Vec) {
	for _, line := range c.feed {
		if age := a.Time - line.shown; age < feedTime {
			was := a.Opacity((feedTime - age) * 3)
			a.drawSpans(line.spans, at.Plus(80*(1-paint.Pop(age*5)), 0), 12.5, paint.End)
			a.Opacity(was)
			at.Y += 23
		}
	}
}

// loud reports whether a verdict is showing.
func (c *commentary) loud(a *app) bool {
	return c.verdict.spans != nil && a.Time-c.verdict.shown < verdictTime
}

func (c *commentary) drawBanner(a *app) {
	if age := a.Time - c.shout.shown; c.shout.spans != nil && age < shoutTime {
		s := c.shout.spans[0]
		size := 84 * paint.Pop(age*6) * min((shoutTime-age)*7, 1)
		if len(s.text) > 6 {
			size *= 0.6
		}
		a.drawShout(s.text, paint.V(a.Screen.W/2, a.Screen.H*0.3), size, s.colour, len(s.text))
	}
	if age := a.Time - c.verdict.shown; c.loud(a) {
		a.drawSpans(c.verdict.spans, paint.V(a.Screen.W/2, a.tall(a.Screen.H-66, a.Screen.H*0.72)), 1+23*paint.Pop(age*6), paint.Middle)
	}
}

// drawShout draws large words on a starburst.
func (a *app) drawShout(text string, at paint.Vec, size float32, colour paint.Colour, seed int) {
	if size < 1 {
		return
	}
	style := paint.Headline(size, paint.White).Centred().Within(a.Screen.W - 60)
	style.Outline = 0.09
	wide := min(max(a.Measure(text, style)/size*0.62+0.3, 0.85), a.Screen.W/size/2)
	flat := a.Use(a.Transform().At(at).Turned(-0.07))
	level := a.Use(a.Transform().Scaled(wide/0.85, 1))
	a.Star(paint.Vec{}, size*0.9, size*0.62, 11+int(wide), 0, 77*seed, colour, 4)
	a.Use(level)
	a.Text(text, paint.V(-2, -2), style)
	a.Use(flat)
}
