package arena

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxReach is how far from the middle any part of a piece may get, in metres.
	// It leaves the fixed-point range a hundred times larger than an arena.
	maxReach = 200
	// maxRimSpeed is for the farthest point of a piece that spins, in metres a second. Faster ones would pass through cars.
	maxRimSpeed = 40
	// maxMarks is the combining marks allowed on one letter. More paint over other lines.
	maxMarks = 3
)

// A Problem is something wrong with an arena: an error, or a warning about one that can be played.
type Problem struct {
	Line    int    // in the file, from 1; 0 if there is no file
	Field   string // such as pieces[3].radius, counting from 0
	Message string
}

// Error says where the problem is, and what is allowed there.
func (p *Problem) Error() string {
	text := p.Message
	if p.Field != "" {
		text = p.Field + ": " + text
	}
	if p.Line > 0 {
		text = fmt.Sprintf("line %d: %s", p.Line, text)
	}
	return text
}

// Check returns the first thing that is wrong with d, as a *Problem, or nil.
func (d *Document) Check() error {
	if problem := d.check(); problem != nil {
		return problem
	}
	return nil
}

func (d *Document) check() *Problem {
	var c checker
	if d.visit(&c); c.problem != nil {
		return c.problem
	}
	if ring := rounded(d.SpawnRing.X) != 0; ring && len(d.Spawns) > 0 {
		c.fail("spawns", `give either "spawns" or "spawn_ring", and not both`)
	} else if !ring && len(d.Spawns) == 0 {
		c.fail("spawns", `vehicles have nowhere to start; give either "spawns" or "spawn_ring", such as "spawn_ring": [10, 10]`)
	}
	c.checkRound("pitch.round", d.Pitch.Size, d.Pitch.Round)
	if sea := &d.Pieces[0]; d.Game == ships &&
		(sea.Kind != Floor || sea.Shape == Arc || rounded(sea.Spin) != 0 || len(sea.Path.Stops)+len(sea.Rules) > 0 || sea.Crumble != Crumble{}) {
		c.fail("pieces[0]", "the first piece is the sea: a floor that is a disc, a box or a polygon, with no spin, path, crumble or rules")
	}
	points := 0
	for i := range d.Pieces {
		p := &d.Pieces[i]
		if points += len(p.Path.Stops); p.Shape == Polygon {
			points += len(p.Corners)
		}
		c.within("pieces", func() { c.within(indexKey(i), func() { c.checkPiece(p) }) })
	}
	if points > MaxPoints {
		c.fail("pieces", "there are %d corners and stops in all; the most is %d", points, MaxPoints)
	}
	return c.problem
}

func (c *checker) checkPiece(p *Piece) {
	var reach float64
	switch p.Shape {
	case Disc:
		reach = rounded(p.Radius)
	case Box:
		reach = length(p.Size) / 2
		c.checkRound("round", p.Size, p.Round)
	case Polygon:
		reach = farthest(p.Corners)
		if crosses(p.Corners) {
			c.fail("corners", "the sides cross or touch each other; list the corners in order round the outline, each once")
		}
	case Arc:
		reach = float64(2*thousandths(p.Radius)+thousandths(p.Thickness)) / 2000
		if thousandths(p.Thickness) > 2*thousandths(p.Radius) {
			c.fail("thickness", "%v is more than twice the radius", rounded(p.Thickness))
		}
	}
	if p.Kind == Whirlpool && p.Shape != Disc {
		c.fail("shape", "a whirlpool must be a disc")
	}
	if most := math.Floor(maxRimSpeed * 180 / math.Pi / reach); math.Abs(rounded(p.Spin)) > most {
		c.fail("spin", "a piece of this size may spin at up to %v degrees a second, since its rim may not pass %d metres a second", most, maxRimSpeed)
	}
	far := length(p.At)
	for _, stop := range p.Path.Stops {
		far = max(far, length(Point{rounded(p.At.X) + rounded(stop.X), rounded(p.At.Y) + rounded(stop.Y)}))
	}
	if thousandths(far)+thousandths(reach) > 1000*maxReach {
		c.fail("at", "the piece reaches more than %d metres from the middle", maxReach)
	}
}

func (c *checker) checkRound(key string, size Point, round float64) {
	if side := min(size.X, size.Y); 2*thousandths(round) > thousandths(side) {
		c.fail(key, "%v is more than half the shorter side, which is %v", rounded(round), rounded(side))
	}
}

// length squares in integers, so that every machine accepts the same arenas.
func length(p Point) float64 {
	x, y := thousandths(p.X), thousandths(p.Y)
	return math.Sqrt(float64(x*x+y*y)) / 1000
}

func farthest(points []Point) (far float64) {
	for _, p := range points {
		far = max(far, length(p))
	}
	return far
}

// crosses reports whether a polygon's sides meet anywhere but at the corners that they share.
func crosses(corners []Point) bool {
	type vec struct{ x, y int64 }
	n := len(corners)
	at := make([]vec, n+1)
	for i := range at {
		at[i] = vec{thousandths(corners[i%n].X), thousandths(corners[i%n].Y)}
	}
	side := func(a, b, p vec) int64 { return max(min((b.x-a.x)*(p.y-a.y)-(b.y-a.y)*(p.x-a.x), 1), -1) }
	for i := range n {
		a, b := at[i], at[i+1]
		for j := range n {
			p, q := at[j], at[j+1]
			onSide := side(a, b, p) == 0 && (p.x-a.x)*(p.x-b.x)+(p.y-a.y)*(p.y-b.y) <= 0
			if onSide && j != i && j != (i+1)%n || side(a, b, p)*side(a, b, q) < 0 && side(p, q, a)*side(p, q, b) < 0 {
				return true
			}
		}
	}
	return false
}

// A trail knows which field a visitor is at, and keeps its first problem.
type trail struct {
	keys    []string
	problem *Problem
}

func indexKey(i int) string { return "[" + strconv.Itoa(i) + "]" }

func (t *trail) within(key string, do func()) {
	t.keys = append(t.keys, key)
	do()
	t.keys = t.keys[:len(t.keys)-1]
}

// field returns the full name of a field of the current object.
func (t *trail) field(key string) string {
	var name strings.Builder
	for _, key := range append(t.keys, key) {
		if key != "" && key[0] != '[' && name.Len() > 0 {
			name.WriteByte('.')
		}
		name.WriteString(key)
	}
	return name.String()
}

func (t *trail) fail(key, format string, args ...any) {
	if t.problem == nil {
		t.problem = &Problem{Field: t.field(key), Message: fmt.Sprintf(format, args...)}
	}
}

func (t *trail) checkRange(key string, x float64, l limit) {
	if math.IsNaN(x) || rounded(x) < l.lo || rounded(x) > l.hi {
		t.fail(key, "%v is out of range; it must be %v", x, l)
	}
}

// A checker is the visitor that holds each field to its limits.
type checker struct{ trail }

func (c *checker) number(key string, v *float64, l limit, _ presence) { c.checkRange(key, *v, l) }

func (c *checker) point(key string, v *Point, l limit, p presence) {
	if p == required || *v != (Point{}) {
		c.number(key, &v.X, l, p)
		c.number(key, &v.Y, l, p)
	}
}

func (c *checker) text(key string, v *string, most int, p presence) {
	if n := utf8.RuneCountInString(*v); n > most {
		c.fail(key, "it has %d characters; the most is %d", n, most)
		return
	}
	shows := func(r rune) bool { return !unicode.In(r, unicode.White_Space, unicode.Cf, unicode.M) }
	if p == required && !strings.ContainsFunc(*v, shows) {
		c.fail(key, "it is empty; give from 1 to %d characters", most)
	}
	marks := 0
	for _, r := range *v {
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		if r == utf8.RuneError {
			c.fail(key, "it is not UTF-8 text; save the file as UTF-8")
		} else if marks > maxMarks || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			c.fail(key, "it holds the character %U; only plain text on one line is allowed", r)
		}
	}
}

func (c *checker) colour(key string, v *Colour) {
	if *v > 0xffffff {
		c.fail(key, "%#x is not a colour of the form 0xRRGGBB", *v)
	}
}

func (c *checker) choice(key string, i int, names []string, _ presence) int {
	if i < 0 || i >= len(names) {
		c.fail(key, "it must be one of: %s", strings.Join(names, ", "))
	}
	return i
}

func (c *checker) object(key string, set bool, fields func()) {
	if set {
		c.within(key, fields)
	}
}

func (c *checker) list(key string, n, least, most int, _ func(int), item func(int)) {
	if n < least || n > most {
		c.fail(key, wrongCount, n, least, most)
		return
	}
	c.within(key, func() {
		for i := range n {
			c.within(indexKey(i), func() { item(i) })
		}
	})
}

const wrongCount = "there are %d; there must be from %d to %d"
