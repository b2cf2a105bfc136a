package scene

import (
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Sizes in metres.
const (
	shipLength = 6.8
	deckHeight = 1.0
	shipInk    = 0.13
)

// shipPose is all that it takes to draw a ship. Its own X runs to the bow, and Y to starboard.
type shipPose struct {
	look  Look
	base  paint.Transform // from the ship's metres to pixels
	metre float32         // in pixels
	time  float32

	wind         paint.Vec // the way it blows, as the ship sees it
	sail, belly  float32   // how much is set, and how well it draws
	brace        float32   // the yards' angle
	rudder, heel float32
	damage       float32
	// runOut is how far each side's guns stand out of their ports.
	runOut [2]float32
	// sunk is from 0 to 1, as it goes down by the stern.
	sunk float32
}

// at is the pixel of a point of the ship. What has gone under lies flat on the water.
func (p *shipPose) at(x, y, height float32) paint.Vec {
	height += p.sunk * (x*1.1 - 8*p.sunk)
	return p.base.Apply(paint.V(x*(1-0.35*p.sunk), y+p.heel*height)).Plus(0, -max(height, 0)*rise*p.metre)
}

// outline is the hull's shape at a height and a share of its size.
func (p *shipPose) outline(size, height float32) (corners [11]paint.Vec) {
	for i, c := range [...]paint.Vec{{X: -3.1, Y: 0.85}, {X: -1.9, Y: 1.28}, {X: 0.5, Y: 1.35}, {X: 1.9, Y: 1.08}, {X: 2.9, Y: 0.55}} {
		x, y := c.X*(0.4+0.6*size), c.Y*size
		corners[i], corners[10-i] = p.at(x, y, height), p.at(x, -y, height)
	}
	corners[5] = p.at(3.6*(0.4+0.6*size), 0, height)
	return corners
}

// spar draws an inked pole.
func (p *shipPose) spar(c *paint.Canvas, from, to paint.Vec, width float32, colour paint.Colour) {
	c.Line(from, to, (width+2*shipInk)*p.metre, paint.Ink)
	c.Line(from, to, width*p.metre, colour)
}

func (p *shipPose) draw(c *paint.Canvas) {
	c.Use(paint.Transform{X: paint.V(1, 0), Y: paint.V(0, 1)})
	p.drawHull(c)
	masts := [...]struct{ x, height, width float32 }{{-0.7, 4.6, 1.9}, {1.5, 3.6, 1.5}}
	if p.base.X.Y < 0 { // the bow points away
		masts[0], masts[1] = masts[1], masts[0]
	}
	for _, m := range masts {
		p.drawMast(c, m.x, m.height, m.width)
	}
}

func (p *shipPose) drawHull(c *paint.Canvas) {
	ink := shipInk * p.metre
	p.spar(c, p.at(-2.8, 0, 0.2), p.at(-3.7, 0.7*p.rudder, 0.2), 0.22, timber)
	low, mid, top := p.outline(0.86, 0), p.outline(0.96, deckHeight/2), p.outline(1, deckHeight)
	for _, layer := range [...]*[11]paint.Vec{&low, &mid, &top} {
		c.InkPolygon(paint.Ink, ink, layer[:]...)
	}
	c.Polygon(timber.Mix(paint.Ink, 0.3), low[:]...)
	c.Polygon(p.look.Body.Mix(paint.Ink, 0.35), mid[:]...)
	for side, out := range p.runOut {
		y := 2*float32(side) - 1
		for gun := range 3 {
			x := 1.3 * float32(gun-1)
			p.spar(c, p.at(x, y, 0.75), p.at(x, y*(1.2+0.6*out), 0.75), 0.26, soot)
		}
	}
	c.Polygon(p.look.Body, top[:]...)
	deck := p.outline(0.7, deckHeight)
	c.InkPolygon(planking.Mix(soot, 0.45*p.damage), ink/2, deck[:]...)
	for i := range int(p.damage * 7) {
		hole := p.at(4.2*paint.Noise(31+i)-1.9, 1.6*paint.Noise(57+i)-0.8, deckHeight)
		c.Star(hole, 0.55*p.metre, 0.26*p.metre, 5, float32(i), 9+i, paint.Ink, 0)
	}
	for i, colour := range [...]paint.Colour{p.look.Body.Mix(paint.Ink, 0.35), p.look.Own} {
		h := deckHeight + 0.2 + 0.45*float32(i)
		c.InkPolygon(colour, ink, p.at(-3.1, 0.8, h), p.at(-1.9, 1.1, h), p.at(-1.9, -1.1, h), p.at(-3.1, -0.8, h))
	}
	p.spar(c, p.at(2.9, 0, deckHeight), p.at(4.3, 0, deckHeight+0.5), 0.14, timber)
}

// The cloth of a sail is a grid.
const sailColumns, sailRows = 4, 2

// drawMast draws a mast with its sail, which leans forward so that it shows from any side.
func (p *shipPose) drawMast(c *paint.Canvas, x, height, width float32) {
	yard := paint.Polar(1, p.brace)
	drop := (height - deckHeight - 0.7) * (0.12 + 0.88*p.sail)
	var grid [sailRows + 1][sailColumns + 1]paint.Vec
	for row := range grid {
		down := float32(row) / sailRows
		for column := range grid[row] {
			across := 2*float32(column)/sailColumns - 1
			flap := (1 - p.belly) * 0.3 * down * paint.Sin(p.time*13+2*float32(column))
			bulge := p.sail * (down*(1.5-0.6*down)*(0.5+0.7*p.belly) + (1-across*across)*0.55*p.belly + flap)
			on := yard.Mul(bulge).Add(yard.Perp().Mul(across * width))
			grid[row][column] = p.at(x+on.X, on.Y, height-drop*down)
		}
	}
	foot, head := p.at(x, 0, deckHeight), p.at(x, 0, height+0.9)
	behind := p.base.X.Mul(yard.X).Add(p.base.Y.Mul(yard.Y)).Y > 0 // the mast is, of the sail
	if behind {
		p.spar(c, foot, head, 0.18, timber)
	}
	p.drawCloth(c, &grid)
	if !behind {
		p.spar(c, foot, head, 0.18, timber)
	}
	if height > 4 {
		tip := p.wind.Mul(2).Add(p.wind.Perp().Mul(0.25 * paint.Sin(p.time*9)))
		c.InkPolygon(p.look.Own, 0.7*shipInk*p.metre, head, p.at(x+tip.X, tip.Y, height+0.7), p.at(x, 0, height+0.2))
	}
}

func (p *shipPose) drawCloth(c *paint.Canvas, grid *[sailRows + 1][sailColumns + 1]paint.Vec) {
	const ink = 2 * shipInk
	for i := range sailColumns {
		c.Line(grid[0][i], grid[0][i+1], 1.6*ink*p.metre, paint.Ink)
		c.Line(grid[sailRows][i], grid[sailRows][i+1], ink*p.metre, paint.Ink)
	}
	for i := range sailRows {
		c.Line(grid[i][0], grid[i+1][0], ink*p.metre, paint.Ink)
		c.Line(grid[i][sailColumns], grid[i+1][sailColumns], ink*p.metre, paint.Ink)
	}
	// Of a sail seen edge on, the nearer half hides the farther.
	for i := range sailColumns {
		column := i
		if grid[0][0].Y > grid[0][sailColumns].Y {
			column = sailColumns - 1 - i
		}
		for row := range sailRows {
			corners := [4]paint.Vec{grid[row][column], grid[row][column+1], grid[row+1][column+1], grid[row+1][column]}
			c.Facet(p.cloth(row, column).Mix(paint.Grape, 0.05*float32(i)), corners)
			if tear := paint.Noise(11 + row*sailColumns + column); tear < p.damage-0.15 && p.sail > 0.4 {
				c.Star(corners[0].Lerp(corners[2], 0.5), 0.42*p.metre, 0.2*p.metre, 4, 9*tear, 5+column, paint.Ink, 0)
			}
		}
	}
}

// cloth is the colour of one square of a sail, which carries the seat's livery.
func (p *shipPose) cloth(row, column int) paint.Colour {
	marked := [...]bool{
		twinStripes: column == 0 || column == sailColumns-1,
		chequers:    (row+column)%2 == 0,
		tiger:       column%2 == 0,
		spots:       row == 0,
		broadStripe: column == 1 || column == 2,
		unmarked:    true,
	}[p.look.livery]
	if marked {
		return p.look.Body
	}
	return paint.Paper
}
