// Package picture draws an arena from above, with no window.
package picture

import (
	"image"
	"image/color"
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

const (
	ink   arena.Colour = 0x1b1235
	white arena.Colour = 0xffffff
	// border is the metres left round the arena.
	border = 3
)

var (
	teamColours = [...]arena.Colour{0xff8a1f, 0x2f7bff}
	kindColours = map[game.PieceKind]arena.Colour{
		game.Ice: 0xb5ecff, game.Shoal: 0xe8c47a, game.Whirl: 0x4658c9, game.Hole: ink, game.Wall: 0xffd23f,
		game.Bumper: 0xff6fb5, game.BoostPad: 0x3ee08f, game.Conveyor: 0x8d8aa3,
	}
)

// canvas is an image with the arena's middle at its centre.
type canvas struct {
	*image.RGBA
	zoom float64 // pixels to a metre
}

// Draw returns an arena as it stands at the start of a round, on an image whose longer side has size pixels.
func Draw(m *game.Map, size int) image.Image {
	ruleset := m.Rulesets()[0]
	w := game.NewWorld(game.DefaultRules(m.Mode()).WithRuleset(ruleset).WithMap(m), 1)
	layout := m.Preview()
	pieces := layout.Pieces()
	x, y := frame(&layout, pieces).Add(fixed.V(border, border)).Floats()
	zoom := float64(size) / (2 * max(x, y))
	c := canvas{image.NewRGBA(image.Rect(0, 0, max(int(math.Round(2*x*zoom)), 1), max(int(math.Round(2*y*zoom)), 1))), zoom}
	colours := m.Colours()
	for row := range c.Rect.Dy() {
		sky := mix(rgba(colours.Sky), colours.Horizon, float64(row)/float64(c.Rect.Dy()))
		for column := range c.Rect.Dx() {
			c.SetRGBA(column, row, sky)
		}
	}
	// No ground hides a wall, which is solid wherever it is in the file.
	for _, solid := range [...]bool{false, true} {
		for i := range pieces {
			if pieces[i].Kind.Solid() == solid {
				c.drawPiece(&pieces[i], colours)
			}
		}
	}
	written := m.Document().Pieces
	for i := range pieces {
		c.drawMotion(&pieces[i], written[pieces[i].Index()].Path.Stops)
	}
	if ruleset == game.Football {
		c.paint(&layout.Pitch, white, func(gap float64) float64 { return math.Abs(gap) - 0.12 })
		for _, g := range layout.Goals() {
			c.inked(goalShape(g), teamColours[g.Team], ink)
		}
	}
	for seat := range game.Seat(game.Seats) {
		w.Enter(seat, false)
	}
	w.StartMatch()
	for _, v := range w.Vehicles {
		fill := white
		if ruleset.Teams() {
			fill = teamColours[v.Team]
		}
		c.inked(&game.Shape{Center: v.Pos, Round: 2 * fixed.One / 3}, fill, ink)
	}
	return c.RGBA
}

// frame is the half-size of a box about the middle that holds the ground, and the walls and goals beside it.
func frame(layout *game.Layout, pieces []game.Piece) fixed.Vec {
	half := layout.Extent
	hold := func(s *game.Shape) {
		lo, hi := s.Bounds()
		half = fixed.Vec{X: max(half.X, -lo.X, hi.X), Y: max(half.Y, -lo.Y, hi.Y)}
	}
	for i := range pieces {
		if pieces[i].Kind.Solid() {
			hold(&pieces[i].Shape)
		}
	}
	for _, g := range layout.Goals() {
		hold(goalShape(g))
	}
	return half
}

func goalShape(g game.GoalLine) *game.Shape {
	return &game.Shape{Center: g.Center, Angle: g.Angle, Half: fixed.Vec{Y: g.HalfWidth}, Round: fixed.One / 2}
}

func (c canvas) drawPiece(p *game.Piece, colours arena.Colours) {
	fill, edge := kindColours[p.Kind], ink
	if p.Kind == game.Floor {
		fill, edge = colours.Floor, colours.Trim
	}
	c.inked(&p.Shape, fill, edge)
	if p.Crumbles {
		// A second line, inside the edge, marks a piece that gives way.
		inset := max(0.5, 4/c.zoom)
		c.paint(&p.Shape, edge, func(gap float64) float64 { return math.Abs(gap+inset) - 0.4/c.zoom })
	}
	if p.Kind == game.BoostPad || p.Kind == game.Conveyor {
		middle, arm := p.Center, min(p.Reach()/4, fixed.One)
		if p.Radius > 0 {
			middle, arm = middle.Add(p.Angle.Dir().Scale(p.Radius)), min(arm, p.Round/2)
		}
		c.arrowhead(middle.Add(p.Angle.Dir().Scale(arm)), p.Angle, arm, white)
	}
}

// drawMotion draws a piece's path as dots, and its spin as a curved arrow.
func (c canvas) drawMotion(p *game.Piece, stops []arena.Point) {
	pen := fixed.Num(max(0.12, 1/c.zoom) * float64(fixed.One))
	dot := func(at fixed.Vec, radius fixed.Num) { c.inked(&game.Shape{Center: at, Round: radius}, ink, ink) }
	from := p.Center
	for _, stop := range append(stops, arena.Point{}) {
		to := p.Center.Add(fixed.Vec{X: fixed.Num(stop.X * float64(fixed.One)), Y: fixed.Num(stop.Y * float64(fixed.One))})
		way, length := to.Sub(from).Unit()
		// With one stop, the way back is the way there.
		for along := fixed.Num(0); along < length && (len(stops) > 1 || from == p.Center); along += 6 * pen {
			dot(from.Add(way.Scale(along)), pen)
		}
		if from = to; len(stops) > 0 {
			dot(to, 2*pen)
		}
	}
	if p.Spin() == 0 {
		return
	}
	turn := game.Shape{Center: p.Center, Radius: 12 * pen, HalfSweep: fixed.Quarter, Angle: 3 * fixed.Quarter, Round: pen}
	if p.Radius > turn.Radius { // Arcs often share a centre, so each has its arrow on its band.
		turn.Radius, turn.Angle, turn.HalfSweep = p.Radius, p.Angle, fixed.Angle(fixed.Turn(fixed.Quarter).Scale((6 * pen).Div(p.Radius)))
	}
	c.inked(&turn, ink, ink)
	end, toward := turn.Angle+turn.HalfSweep, fixed.Quarter
	if p.Spin() < 0 {
		end, toward = turn.Angle-turn.HalfSweep, -toward
	}
	c.arrowhead(p.Center.Add(end.Dir().Scale(turn.Radius)).Add((end + toward).Dir().Scale(2*pen)), end+toward, 3*pen, ink)
}

func (c canvas) arrowhead(tip fixed.Vec, toward fixed.Angle, arm fixed.Num, colour arena.Colour) {
	for _, turn := range [...]fixed.Angle{fixed.Half - fixed.Quarter/2, fixed.Half + fixed.Quarter/2} {
		way := toward + turn
		c.inked(&game.Shape{Center: tip.Add(way.Dir().Scale(arm)), Half: fixed.Vec{X: arm}, Round: arm / 3, Angle: way}, colour, colour)
	}
}

func (c canvas) inked(s *game.Shape, fill, edge arena.Colour) {
	width := max(0.15, 1.5/c.zoom)
	c.paint(s, edge, func(gap float64) float64 { return gap })
	c.paint(s, fill, func(gap float64) float64 { return gap + width })
}

// paint colours the pixels about a shape at which outside, given the gap to the shape, is negative.
func (c canvas) paint(s *game.Shape, colour arena.Colour, outside func(gap float64) float64) {
	middle := c.Rect.Max.Div(2)
	pixel := func(p fixed.Vec) image.Point {
		return middle.Add(image.Pt(int(p.X.Float()*c.zoom), int(p.Y.Float()*c.zoom)))
	}
	metres := func(pixels int) fixed.Num { return fixed.Num((float64(pixels) + 0.5) / c.zoom * float64(fixed.One)) }
	lo, hi := s.Bounds()
	area := image.Rectangle{pixel(lo), pixel(hi)}.Inset(-2 - int(c.zoom/4)).Intersect(c.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			_, gap := s.Gap(fixed.Vec{X: metres(x - middle.X), Y: metres(y - middle.Y)})
			if cover := min(0.5-outside(gap.Float())*c.zoom, 1); cover > 0 {
				c.SetRGBA(x, y, mix(c.RGBAAt(x, y), colour, cover))
			}
		}
	}
}

func rgba(c arena.Colour) color.RGBA {
	return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff}
}

func mix(under color.RGBA, colour arena.Colour, share float64) color.RGBA {
	over := rgba(colour)
	blend := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return color.RGBA{blend(under.R, over.R), blend(under.G, over.G), blend(under.B, over.B), 0xff}
}
