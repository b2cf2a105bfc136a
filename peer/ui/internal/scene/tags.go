package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// emoteTime is how many seconds an emote stays up.
const emoteTime = 2.5

// tag is the name over a vehicle.
type tag struct {
	shown     bool
	at        paint.Vec // drawing units
	emote     uint8
	emoteEnds float32
}

// placeTag asks for a seat's name to be shown some metres up the screen from a point.
func (s *Stage) placeTag(seat game.Seat, at paint.Vec, clearance float32) {
	s.tags[seat].shown, s.tags[seat].at = true, s.view.Apply(at).Plus(0, -clearance*s.camera.zoom)
}

// drawNames labels the other players' vehicles.
func (s *Stage) drawNames(f *Frame) {
	for seat := range game.NoSeat {
		if t := &s.tags[seat]; t.shown && !f.Mine(seat) {
			name, style := f.Roster.Drivers[seat].Name, paint.Body(12.5, f.Look(seat).Tint()).Centred().Inked().Within(96)
			s.Text(lang.Verbatim(name), t.at.Plus(0, -5), style)
			if f.World.Vehicles[seat].Away {
				s.speechBubble(t.at.Plus(0, -24), "Line down", paint.Orange, 11)
			}
		}
	}
}

// drawMarkers draws what nothing may hide: the local players' markers, and emotes.
func (s *Stage) drawMarkers(f *Frame) {
	for _, seat := range f.Local {
		if seat == game.NoSeat || !s.tags[seat].shown {
			continue
		}
		// The marker is largest when a player has to find their vehicle anew.
		label, size := "You", float32(13)
		if f.Players() > 1 {
			label = lang.Verbatim(f.Roster.Drivers[seat].Name)
		}
		at := s.tags[seat].at.Plus(0, -14)
		if v := &f.World.Vehicles[seat]; f.World.Match.Phase == game.Countdown || v.Since < game.Second || v.State == game.Waiting {
			size, at.Y = 20, at.Y-8-5*paint.Abs(paint.Sin(s.time*7))
		}
		s.speechBubble(at, label, f.Look(seat).Body, size)
	}
	for seat := range s.tags {
		t := &s.tags[seat]
		if left := t.emoteEnds - s.time; t.shown && left > 0 {
			DrawEmote(s.Canvas, t.emote, t.at.Plus(0, -48), 22*paint.Pop((emoteTime-left)*6)*min(left*8, 1))
		}
		t.shown = false
	}
}

// speechBubble is a speech bubble that points down.
func (s *Stage) speechBubble(at paint.Vec, text string, fill paint.Colour, size float32) {
	size = s.TextSize(size)
	style := paint.Label(size, fill.Legible()).Centred().Within(size * 8)
	style.Display = paint.Displayable(lang.Plain(lang.T(text)))
	box := paint.Around(at, min(s.Measure(text, style), style.Width)+size*1.2, size*1.5)
	base := at.Plus(0, size*0.5)
	tip := [...]paint.Vec{base.Plus(-size*0.4, 0), base.Plus(size*0.4, 0), base.Plus(0, size*0.65)}
	s.InkPolygon(fill, 2, tip[:]...)
	s.InkBox(box, size*0.5, fill, 2)
	s.Polygon(fill, tip[:]...)
	s.Text(text, at, style)
}
