package game

import (
	"crypto/sha256"
	"slices"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

// MapID identifies an arena by its content.
type MapID [12]byte

// Map is an arena that is ready to play, whether built in or from a file. It
// never changes, so any number of worlds and goroutines can share one.
type Map struct {
	id      MapID
	binary  []byte
	about   About
	author  string
	colours arena.Colours
	mode    Mode
	suits   []Ruleset

	extent fixed.Vec
	ring   fixed.Vec // the radii of the ellipse on which vehicles appear, unless there are spawns
	spawns []spawnPoint
	pitch  Shape
	goals  []GoalLine

	// pieces are as they stand at the start, at a scale of 1, and traits says how each changes.
	pieces []Piece
	traits []trait
	// grounds and solids are the pieces that each rule set has. The holes are among the grounds.
	grounds, solids, movingHoles, stillHoles [rulesetCount]pieceSet
	crumbling, travelling                    pieceSet
	index                                    *pieceIndex
}

// ParseMap reads an arena file. An error is an *arena.Problem.
func ParseMap(file []byte) (*Map, error) {
	d, err := arena.Parse(file)
	if err != nil {
		return nil, err
	}
	return Compile(d)
}

// DecodeMap reads what Map.Binary returns, which may come from anyone. An error is an *arena.Problem.
func DecodeMap(data []byte) (*Map, error) {
	var d arena.Document
	if err := d.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	return Compile(&d)
}

// Compile checks a document and turns its numbers into fixed point. An error is
// an *arena.Problem. The map keeps no reference to d.
func Compile(d *arena.Document) (*Map, error) {
	binary, err := d.MarshalBinary()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(binary)
	m := &Map{id: MapID(sum[:]), binary: binary}
	// Building from the bytes makes this machine's map the one that others will build.
	m.compile(m.Document())
	return m, nil
}

// ID is the same for all maps that have the same Binary.
func (m *Map) ID() MapID { return m.id }

// Binary returns the arena's compact form, of at most arena.MaxBinary bytes. The caller must not change it.
func (m *Map) Binary() []byte { return m.binary }

// Document returns a new copy of the arena's file, to edit or to Encode.
func (m *Map) Document() *arena.Document {
	d := new(arena.Document)
	_ = d.UnmarshalBinary(m.binary) // only a map that holds no file fails, and its document is empty
	return d
}

// About describes the arena. Unless it is built in, its ID is its name.
func (m *Map) About() About { return m.about }

// Author is who made the arena, or empty.
func (m *Map) Author() string { return m.author }

// Colours is the arena's look.
func (m *Map) Colours() arena.Colours { return m.colours }

// Mode is the game that the arena is for.
func (m *Map) Mode() Mode { return m.mode }

// Rulesets lists the rule sets that the arena suits, the best first. The mode's others can be played on it too.
func (m *Map) Rulesets() []Ruleset {
	if len(m.suits) == 0 {
		return m.mode.Rulesets()
	}
	return slices.Clone(m.suits)
}

// Suits reports whether r is one of Rulesets.
func (m *Map) Suits(r Ruleset) bool {
	return rulesets[r].mode == m.mode && (len(m.suits) == 0 || slices.Contains(m.suits, r))
}

// Layout is the arena under a rule set, some ticks into a round, at a scale and with nothing worn.
func (m *Map) Layout(r Ruleset, age Tick, scale fixed.Num) Layout {
	l := Layout{Extent: m.extent, Scale: scale, Pitch: m.pitch, m: m, ruleset: r}
	l.setAge(age)
	return l
}

// Preview is the arena's layout at its usual size.
func (m *Map) Preview() Layout { return m.Layout(m.Rulesets()[0], 0, fixed.One) }
