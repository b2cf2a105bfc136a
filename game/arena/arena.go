// Package arena reads, checks and writes arena files. A Document is the file as
// an editor changes it, and game.Compile turns it into something to play on.
// docs/arenas.md describes the format. The package does no I/O.
//
// Lengths are in metres, with X to the right and Y down the screen. Angles are in
// degrees, clockwise from the X axis. Every number counts to three decimals.
package arena

// The limits of an arena.
const (
	MaxFile    = 512 << 10 // bytes of JSON
	MaxBinary  = 16 << 10  // bytes from MarshalBinary; every valid document fits
	MaxPieces  = 256
	MaxCorners = 32  // of one polygon
	MaxStops   = 16  // of one path
	MaxPoints  = 512 // corners and stops together, in all pieces
	MaxSpawns  = 32
	MaxGoals   = 4
	MaxName    = 40 // characters, of the name and of the author
	// MaxCoordinate is how far from the middle anything can be placed, along each axis.
	MaxCoordinate = 100
)

// Document is an arena file. Its middle is the origin.
type Document struct {
	Name, Author, Description string
	// Game is the ID of a game.Mode, and Rules the IDs of the rule sets that the
	// arena suits, the best first. With none, it suits them all.
	Game    string
	Rules   []string
	Colours Colours

	// Vehicles appear either at Spawns, or round an ellipse whose radii are SpawnRing.
	SpawnRing Point
	Spawns    []Spawn

	// Pitch fences in the ball, but not the cars. If it is zero, the fence is round the whole floor.
	Pitch Pitch
	// Without Goals, there is one at the left and one at the right end of the pitch.
	Goals []Goal

	// Later pieces lie on top of earlier ones. For ships the first is the sea, whose edge is a reef.
	Pieces []Piece
}

// Point is a place, or a size.
type Point struct{ X, Y float64 }

// Colour is 0xRRGGBB.
type Colour uint32

// Colours is an arena's look. For ships, Sky and Horizon are the ocean beyond the reef.
type Colours struct{ Sky, Horizon, Floor, Trim Colour }

// DefaultColours returns the colours of a game's arena whose file gives none.
func DefaultColours(game string) Colours {
	if game == ships {
		return Colours{0x1668c9, 0x1a3f9e, 0x2fc4e0, 0xffe3a1}
	}
	return Colours{0x5a23c8, 0xff4f8b, 0xffe9b8, 0xf5304a}
}

// Team says whose a spawn point or a goal is.
type Team uint8

// The teams. A spawn point for AnyTeam goes to the team on whose half it is: Orange has the left.
const (
	AnyTeam Team = iota
	Orange
	Blue
)

// Spawn is a point at which vehicles appear, facing the middle.
type Spawn struct {
	At   Point
	Team Team
}

// Pitch is a rounded box about the middle.
type Pitch struct {
	Size  Point
	Round float64
}

// Goal is a line that Team defends. At is its middle, and Angle the way that a ball goes in.
type Goal struct {
	Team  Team
	At    Point
	Angle float64
	Width float64
}

// Kind says what a piece does. The values are those of game.PieceKind.
type Kind uint8

// The kinds of piece.
const (
	Floor Kind = iota
	Ice
	Shoal
	Whirlpool // always a Disc
	Hole
	Wall
	Bumper
	Boost
	Conveyor
)

// String returns the kind's name in a file.
func (k Kind) String() string { return nameOf(k, kindNames) }

// Shape says which fields give a piece its outline.
type Shape uint8

// The shapes.
const (
	Disc    Shape = iota // Radius
	Box                  // Size and Round
	Polygon              // Corners
	Arc                  // Radius, Sweep and Thickness: a curved band about At, whose middle lies toward Angle
)

// String returns the shape's name in a file.
func (s Shape) String() string { return nameOf(s, shapeNames) }

// Piece is one part of an arena. Fields that its kind and shape do not use are ignored.
type Piece struct {
	Kind  Kind
	Shape Shape
	At    Point
	// Angle turns the piece about At. It is also the way that a Boost or a Conveyor pushes.
	Angle float64

	Radius           float64
	Size             Point
	Round            float64 // the radius of a box's corners, at most half its shorter side
	Corners          []Point // from At, before turning
	Sweep, Thickness float64

	Speed   float64 // of a Boost or a Conveyor, in metres a second
	Spin    float64 // about At, in degrees a second
	Path    Path
	Crumble Crumble
	// Rules, if there are any, are the only rule sets in which the piece is there.
	Rules []string
}

// Path takes a piece to each stop in turn and then back to its start, for ever.
type Path struct {
	Stops []Point // from the piece's At; with none, it stays
	Speed float64 // in metres a second
	Wait  float64 // seconds at the start and at each stop
}

// Crumble makes a piece give way. It is zero for a piece that does not.
type Crumble struct {
	After float64 // seconds of being driven on; a hit on a solid piece counts as one
	Back  float64 // seconds for which it is gone
}

func nameOf[T ~uint8](v T, names []string) string {
	if int(v) >= len(names) {
		return "unknown"
	}
	return names[v]
}
