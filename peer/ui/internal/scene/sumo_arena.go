package scene

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Sizes in metres.
const (
	slabDepth = 2.3
	tileDepth = 1.5
	kerbWidth = 0.8
	inkWidth  = 0.2
	// stripeLength is roughly the length of one colour of the kerb.
	stripeLength = 2
	emblemRadius = 5.4
)

const (
	sandTrap   paint.Colour = 0xe8b45cff
	beltColour paint.Colour = 0x5d5380ff
)

// drawGround paints all that cars drive on, from the bottom up.
func (m *sumo) drawGround(s *Stage, w *game.World) {
	// The markings lie on the first floors and ice, and under everything else.
	grounds, edges, marked := m.arena.grounds, m.edges.list, 0
	football := w.Rules.Ruleset == game.Football
	for marked < len(grounds) && grounds[marked].Kind <= game.Ice && (football || !grounds[marked].Crumbles && !m.arena.moves(&grounds[marked])) {
		marked++
	}
	draw := func(pieces []game.Piece) {
		for run := range runsOf(pieces) {
			m.drawRun(s, w, run)
			n := 0
			for n < len(edges) && edges[n].piece <= run[len(run)-1].Index() {
				n++
			}
			m.drawKerb(s, w, edges[:n])
			edges = edges[n:]
		}
	}
	if draw(grounds[:marked]); football {
		drawPitch(s, &w.Layout)
	} else if hasRoomForEmblem(grounds, marked, w.Layout.Scale) {
		m.drawEmblem(s, num(w.Layout.Scale))
	}
	draw(grounds[marked:])
	m.arena.drawTracks(s, num(w.Layout.Scale), paint.Ink.Fade(0.25))
}

// drawRun paints ground of one kind.
func (m *sumo) drawRun(s *Stage, w *game.World, run []game.Piece) {
	scale := num(w.Layout.Scale)
	switch run[0].Kind {
	case game.Floor:
		if run[0].Crumbles {
			m.drawTiles(s, run, scale)
		} else {
			m.drawSlabs(s, w, run)
		}
	case game.Ice:
		m.arena.drawIce(s, run, scale)
	case game.Shoal:
		s.fillAll(run, 0, 0, sandTrap.Mix(timber, 0.5))
		s.fillAll(run, 0, -0.18, sandTrap)
		m.arena.printAll(s, run, 0, -0.3, paint.Dots, 0.55*scale, sandTrap.Mix(timber, 0.3))
	case game.Whirl:
		s.fillAll(run, 0, 0.12, paint.Ink)
		for i := range run {
			drawWhirl(s, &run[i], m.theme.floor.Mix(m.theme.skyTop, 0.2), m.theme.skyTop, paint.White)
		}
	case game.Hole:
		m.drawHoles(s, run)
	case game.BoostPad:
		s.fillAll(run, 0, 0.06, paint.Ink)
		s.fillAll(run, 0, -0.1, paint.Mint)
		m.arena.drawArrows(s, run, 1.3*scale, paint.White)
	case game.Conveyor:
		s.fillAll(run, 0, 0.06, paint.Ink)
		s.fillAll(run, 0, -0.08, paint.Lilac)
		s.fillAll(run, 0, -0.3, beltColour)
		m.arena.drawArrows(s, run, 1.2*scale, paint.Yellow.Mix(beltColour, 0.25))
	default:
	}
	for i := range run {
		drawCracks(s, &run[i], 0)
	}
}

func (m *sumo) floorColour(w *game.World) paint.Colour {
	switch {
	case w.Rules.Mutators.Has(game.BlackIce):
		return iceColour
	case w.Rules.Ruleset == game.Football && w.Layout.Map().Rulesets()[0] != game.Football:
		return 0xa6e887ff // An arena that was made for football has its own grass.
	}
	return m.theme.floor
}

func (m *sumo) drawSlabs(s *Stage, w *game.World, run []game.Piece) {
	floor := m.floorColour(w)
	for i := range run {
		p, colour, cell, margin := &run[i], floor, 4*num(w.Layout.Scale), float32(0.03)
		if m.arena.moves(p) {
			s.shapes.fill(s.ground, &p.Shape, 0.05, paint.Ink)
			colour, cell, margin = floor.Mix(m.theme.kerb, 0.2), cell/2, -0.08
		}
		if s.shapes.place(s.ground, &p.Shape, margin) {
			s.OutlineTiles(s.shapes.outlineOf(&p.Shape, margin), m.arena.anchor(p), cell, colour)
		}
	}
}

func (m *sumo) drawTiles(s *Stage, run []game.Piece, scale float32) {
	for i := range run {
		p, colour := &run[i], m.theme.floor
		if p.Index()%2 == 0 {
			colour = colour.Mix(m.theme.kerb, 0.14)
		}
		colour, plane := reddened(p, colour), s.planeOf(p, 0)
		s.shapes.fill(plane, &p.Shape, 0, paint.Ink)
		s.shapes.fill(plane, &p.Shape, -0.16, colour)
		s.shapes.fill(plane, &p.Shape, -0.45*scale, colour.Mix(paint.White, 0.4))
		s.shapes.fill(plane, &p.Shape, -0.45*scale-0.12, colour)
	}
}

// hasRoomForEmblem reports whether the middle is on the first piece, and not covered by one after the markings.
func hasRoomForEmblem(grounds []game.Piece, marked int, scale fixed.Num) bool {
	return marked > 0 && grounds[0].Near(fixed.Vec{}, -fixed.Num(emblemRadius*float32(scale))) &&
		!slices.ContainsFunc(grounds[marked:], func(p game.Piece) bool { return p.Near(fixed.Vec{}, 0) })
}

// drawEmblem paints the game's name on the floor.
func (m *sumo) drawEmblem(s *Stage, scale float32) {
	size := scale * s.metre()
	s.Use(paint.Transform{X: paint.V(size, 0), Y: paint.V(0, size*squash), Origin: s.ground.Origin}.Turned(-0.14))
	paintwork := m.theme.kerb.Fade(0.3)
	s.Ring(paint.Vec{}, emblemRadius, paintwork, 0.4)
	s.Ring(paint.Vec{}, 4.75, paintwork, 0.12)
	s.Text("Shunt", paint.Vec{}, paint.Label(2.35, paintwork).Centred())
	for _, y := range [...]float32{-2.6, 2.6} {
		s.Star(paint.V(0, y), 1.1, 0.48, 5, 0, 0, paintwork, 0)
	}
}
