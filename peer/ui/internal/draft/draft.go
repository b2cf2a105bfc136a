// Package draft is an arena while it is being edited: its items, the selection,
// the grid, symmetry and undo. It knows nothing of screens or devices.
//
// A draft can always be played. An edit that would break a limit of the format
// returns an error and changes nothing.
package draft

import (
	"errors"
	"slices"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

// maxUndo is how many steps can be undone.
const maxUndo = 200

const none = -1

var (
	errLastPiece = errors.New("an arena needs at least one piece")
	errSea       = errors.New("the sea must stay, beneath everything else")
	errFixed     = errors.New("this can only be resized")
)

// Draft is an arena and its history.
type Draft struct {
	// Grid is the metres to which points snap, or 0.
	Grid float64
	// Symmetry is applied to each item as it is placed or changed.
	Symmetry Symmetry

	now version
	// settled is the version before the step that is under way.
	settled    version
	undo, redo []version
	shown      game.Ruleset
}

// A version is the arena at one moment. It is never changed in place.
type version struct {
	arena    *game.Map
	items    []Item
	selected int
}

// New starts from an arena, with the symmetry that it has.
func New(m *game.Map) *Draft {
	d := &Draft{Grid: 1, now: version{m, itemsOf(m.Document()), none}, shown: m.Rulesets()[0]}
	d.settled, d.Symmetry = d.now, symmetryOf(d.now.items)
	return d
}

// Map is the arena as it now stands.
func (d *Draft) Map() *game.Map { return d.now.arena }

// Ruleset is the one whose pieces are shown and can be picked.
func (d *Draft) Ruleset() game.Ruleset {
	if d.Map().Suits(d.shown) {
		return d.shown
	}
	return d.Map().Rulesets()[0]
}

// Show chooses among the rule sets that the arena suits.
func (d *Draft) Show(r game.Ruleset) { d.shown, d.now.selected = r, none }

// Items lists what is there in the rule set that is shown.
func (d *Draft) Items() []Item {
	return slices.DeleteFunc(slices.Clone(d.now.items), func(it Item) bool { return !d.shows(it) })
}

func (d *Draft) shows(it Item) bool {
	if it.Type == Goal || it.Type == Pitch {
		return d.Ruleset() == game.Football
	}
	return len(it.Rules) == 0 || slices.Contains(it.Rules, d.Ruleset().About().ID)
}

// Selected returns the selected item, if there is one.
func (d *Draft) Selected() (Item, bool) {
	if d.now.selected == none {
		return Item{}, false
	}
	return d.now.items[d.now.selected].clone(), true
}

// IsSea reports whether the selected item is the sea of an arena for ships.
func (d *Draft) IsSea() bool { return d.now.selected == 0 && d.Map().Mode() == game.Ships }

// Deselect selects nothing.
func (d *Draft) Deselect() { d.now.selected = none }

// Select selects the topmost item that is within reach of a point, or nothing.
func (d *Draft) Select(at Point, reach float64) { d.now.selected = d.find(at, reach) }

// Under returns what Select would select, and whether that is selected already.
func (d *Draft) Under(at Point, reach float64) (it Item, found, selected bool) {
	i := d.find(at, reach)
	if i == none {
		return Item{}, false, false
	}
	return d.now.items[i], true, i == d.now.selected
}

func (d *Draft) find(at Point, reach float64) int {
	// Rings and pitches are only lines, so a small piece that lies on one comes first.
	for _, anything := range []bool{false, true} {
		for i, it := range slices.Backward(d.now.items) {
			if !d.shows(it) || !it.hit(at, reach) {
				continue
			}
			if anything || it.Small() {
				return i
			}
			if it.Type == Piece {
				break
			}
		}
	}
	return none
}

// set makes items the arena, under the name and colours of a document.
func (d *Draft) set(header *arena.Document, items []Item, selected int) error {
	m, err := game.Compile(document(header, items))
	if problem := (*arena.Problem)(nil); errors.As(err, &problem) {
		return explain(problem)
	}
	if err == nil {
		d.now = version{m, items, selected}
	}
	return err
}

// Settle ends a step: all that has changed since the last is undone together.
func (d *Draft) Settle() {
	if d.now.arena.ID() != d.settled.arena.ID() {
		d.undo, d.redo = append(d.undo[max(len(d.undo)+1-maxUndo, 0):], d.settled), nil
	}
	d.settled = d.now
}

// Cancel drops what has changed since the last step.
func (d *Draft) Cancel() { d.now = d.settled }

// CanUndo reports whether Undo would do anything.
func (d *Draft) CanUndo() bool { return len(d.undo) > 0 }

// CanRedo reports whether Redo would do anything.
func (d *Draft) CanRedo() bool { return len(d.redo) > 0 }

// Undo goes back one step.
func (d *Draft) Undo() { d.travel(&d.undo, &d.redo) }

// Redo goes forward one step.
func (d *Draft) Redo() { d.travel(&d.redo, &d.undo) }

func (d *Draft) travel(from, to *[]version) {
	if d.Settle(); len(*from) > 0 {
		last := len(*from) - 1
		*to, d.now, *from = append(*to, d.now), (*from)[last], (*from)[:last]
		d.settled = d.now
	}
}

// Describe changes the arena's name, author, description or colours.
func (d *Draft) Describe(change func(*arena.Document)) error {
	header := d.Map().Document()
	change(header)
	return d.set(header, d.now.items, none)
}

// Suit says whether the arena suits a rule set. If so, that is shown, and for football it gets a pitch and goals to move about.
func (d *Draft) Suit(r game.Ruleset, suits bool) error {
	header, items := d.Map().Document(), slices.Clip(d.now.items)
	header.Rules = nil
	for _, other := range d.Map().Rulesets() {
		if other != r {
			header.Rules = append(header.Rules, other.About().ID)
		}
	}
	if suits {
		header.Rules, d.shown = append(header.Rules, r.About().ID), r
	}
	if suits && r == game.Football {
		items = withPitch(items, d.Map())
	}
	if len(header.Rules) == 0 {
		return errors.New("an arena needs at least one rule set")
	}
	return d.set(header, items, none)
}

// Change edits the selected item, and its images with it.
func (d *Draft) Change(change func(*Item)) error {
	it, selected := d.Selected()
	if !selected {
		return nil
	}
	change(&it)
	return d.replace(d.now, it)
}

// images returns an item under each of the symmetry's transforms, or alone if it can have no twin.
func (d *Draft) images(it Item, index int) []Item {
	if it.Type == Ring || it.Type == Pitch || index == 0 && d.Map().Mode() == game.Ships {
		return []Item{it}
	}
	return d.Symmetry.images(it)
}

// twins returns where each image of a version's selected item is among its items.
// It is none for an image that is missing, or is the same as an earlier one.
func (d *Draft) twins(v version) []int {
	found := []int{v.selected}
	for _, image := range d.images(v.items[v.selected], v.selected)[1:] {
		i := slices.IndexFunc(v.items, image.coincides)
		if slices.Contains(found, i) || image.coincides(v.items[v.selected]) {
			i = none
		}
		found = append(found, i)
	}
	return found
}

// Twins returns the other items that change with the selected one.
func (d *Draft) Twins() (twins []Item) {
	if d.now.selected != none {
		for _, i := range d.twins(d.now)[1:] {
			if i != none {
				twins = append(twins, d.now.items[i])
			}
		}
	}
	return twins
}

// replace makes the arena a version with another item in place of its selected
// one. Twins keep their places in the order, and missing ones are added.
func (d *Draft) replace(v version, it Item) error {
	it.limit()
	images := d.images(it, v.selected)
	replaced, added := map[int][]Item{}, []Item{}
	for k, i := range d.twins(v) {
		var image []Item
		if !slices.ContainsFunc(images[:k], images[k].coincides) {
			image = images[k : k+1]
		}
		if i == none {
			added = append(added, image...)
		} else {
			replaced[i] = image
		}
	}
	var items []Item
	var selected int
	for i, old := range v.items {
		if i == v.selected {
			selected, items = len(items), append(append(items, it), added...)
		} else if image, twin := replaced[i]; twin {
			items = append(items, image...)
		} else {
			items = append(items, old)
		}
	}
	return d.set(v.arena.Document(), items, selected)
}

// add puts an item and its images on top of a version, and selects it.
func (d *Draft) add(v version, it Item) error {
	it.limit()
	items := slices.Clone(v.items)
	if i := slices.IndexFunc(items, func(it Item) bool { return it.Type == Ring }); i >= 0 && it.Type == Spawn {
		items = slices.Replace(items, i, i+1, items[i].spawns()...)
	}
	selected := len(items)
	for _, image := range d.images(it, selected) {
		if !slices.ContainsFunc(items[selected:], image.coincides) {
			items = append(items, image)
		}
	}
	return d.set(v.arena.Document(), items, selected)
}

// Nudge moves the selected item by some steps of the grid.
func (d *Draft) Nudge(steps Point) error {
	return d.Change(func(it *Item) { it.At = add(it.At, scale(steps, max(d.Grid, 0.1))) })
}

// Turn turns the selected item by some steps, clockwise.
func (d *Draft) Turn(steps int) error {
	return d.Change(func(it *Item) {
		if it.Turns() {
			it.Angle = snap(it.Angle, angleStep) + float64(steps)*angleStep
		}
	})
}

// Duplicate puts a copy of the selected item beside it, and selects that.
func (d *Draft) Duplicate() error {
	it, selected := d.Selected()
	switch {
	case !selected:
		return nil
	case it.Type == Ring || it.Type == Pitch:
		return errFixed
	}
	step := max(d.Grid, 2)
	it.At = add(it.At, Point{X: step, Y: step})
	return d.add(d.now, it)
}

// Delete removes the selected item and its twins. A ring takes the place of the last spawn point.
func (d *Draft) Delete() error {
	it, selected := d.Selected()
	switch {
	case !selected:
		return nil
	case d.IsSea():
		return errSea
	case it.Type == Ring || it.Type == Pitch:
		return errFixed
	}
	_, items := d.split()
	has := func(t Type) bool { return slices.ContainsFunc(items, func(it Item) bool { return it.Type == t }) }
	if !has(Piece) {
		return errLastPiece
	}
	if !has(Spawn) && !has(Ring) {
		extent := d.Map().Preview().Extent
		items = append(items, ringOf(scale(pointOf(extent), 0.6)))
	}
	return d.set(d.Map().Document(), items, none)
}

// split returns the selected item and then its twins, and all other items.
func (d *Draft) split() (group, others []Item) {
	twins := d.twins(d.now)
	group = append([]Item{d.now.items[d.now.selected]}, d.Twins()...)
	for i, it := range d.now.items {
		if !slices.Contains(twins, i) {
			others = append(others, it)
		}
	}
	return group, others
}

// Restack puts the selected piece and its twins on top of all others, or beneath all but the first.
func (d *Draft) Restack(top bool) error {
	switch {
	case d.now.selected == none:
		return nil
	case d.IsSea():
		return errSea
	}
	group, others := d.split()
	at := len(others)
	if !top {
		// Beneath the main floor, a piece would be lost from sight.
		at = min(1, at, d.now.selected)
	}
	return d.set(d.Map().Document(), slices.Insert(others, at, group...), at)
}

// explain puts a broken limit in the editor's words, where the file's would not do.
func explain(problem *arena.Problem) error {
	switch field := problem.Field; {
	case field == "pieces":
		return errors.New("the arena is full. It can have 256 pieces, and 512 corners and stops")
	case field == "spawns":
		return errors.New("an arena can have 32 spawn points")
	case field == "goals":
		return errors.New("an arena can have 4 goals")
	case field == "name":
		return errors.New("an arena needs a name, in plain text")
	case strings.HasSuffix(field, ".corners"):
		return errors.New("the sides of a piece cannot cross")
	case strings.HasSuffix(field, ".at"), strings.Contains(field, ".corners["), strings.Contains(field, ".stops["):
		return errors.New("that is too far from the middle")
	}
	return problem
}
