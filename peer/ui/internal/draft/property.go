package draft

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game/arena"
)

// Property is a number of an item that is changed in steps.
type Property struct {
	Name string
	// Unit follows the value. If ZeroIsOff, a value of 0 turns the feature off.
	Unit      string
	ZeroIsOff bool
	Value     float64

	step, low, high float64
	set             func(*Item, float64)
}

// Step changes a property of the selected item by some steps, up or down.
func (d *Draft) Step(p Property, steps int) error {
	return d.Change(func(it *Item) { p.set(it, clamp(snap(p.Value+float64(steps)*p.step, p.step), p.low, p.high)) })
}

// Properties lists those of the selected item.
func (d *Draft) Properties() (list []Property) {
	it, selected := d.Selected()
	if !selected || it.Type == Spawn {
		return nil
	}
	number := func(name, unit string, step, low, high float64, field func(*Item) *float64) {
		list = append(list, Property{name, unit, false, *field(&it), step, low, high, func(it *Item, v float64) { *field(it) = v }})
	}
	size := func(name string, field func(*Item) *float64) {
		number(name, " m", 0.5, 0, 2*arena.MaxCoordinate, field)
	}
	switch {
	case it.Type == Goal:
		size("Width", func(it *Item) *float64 { return &it.Size.Y })
	case it.Shape == arena.Disc:
		size("Radius", func(it *Item) *float64 { return &it.Radius })
	case it.Shape == arena.Box:
		size("Length", func(it *Item) *float64 { return &it.Size.X })
		if size("Width", func(it *Item) *float64 { return &it.Size.Y }); it.Type != Ring {
			size("Rounding", func(it *Item) *float64 { return &it.Round })
		}
	case it.Shape == arena.Arc:
		size("Radius", func(it *Item) *float64 { return &it.Radius })
		size("Width", func(it *Item) *float64 { return &it.Thickness })
		number("Curve", "°", angleStep, angleStep, 360, func(it *Item) *float64 { return &it.Sweep })
	default:
		list = append(list, Property{"Size", " m", false, it.reach(), 0.5, 1, arena.MaxCoordinate, (*Item).setReach})
	}
	if it.Turns() {
		number("Angle", "°", angleStep, math.Inf(-1), math.Inf(1), func(it *Item) *float64 { return &it.Angle })
	}
	if it.Type != Piece || d.IsSea() {
		return list
	}
	if it.Pushes() {
		number("Push", " m/s", 1, 1, 40, func(it *Item) *float64 { return &it.Speed })
	}
	list = append(list,
		Property{"Spin", "°/s", true, it.Spin, 10, -360, 360, func(it *Item, v float64) { it.Spin = v }},
		Property{"Path stops", "", true, float64(len(it.Path.Stops)), 1, 0, arena.MaxStops, (*Item).setStops})
	if len(it.Path.Stops) > 0 {
		number("Speed", " m/s", 0.5, 0.5, 20, func(it *Item) *float64 { return &it.Path.Speed })
		number("Wait", " s", 0.5, 0, 60, func(it *Item) *float64 { return &it.Path.Wait })
	}
	if it.Kind != arena.Hole {
		list = append(list, Property{"Crumbles", " s", true, it.Crumble.After, 1, 0, 60, (*Item).setCrumble})
	}
	if it.Crumble.After > 0 {
		number("Back after", " s", 1, 1, 600, func(it *Item) *float64 { return &it.Crumble.Back })
	}
	return list
}

func (it *Item) setReach(reach float64) {
	k := reach / it.reach()
	for i, corner := range it.Corners {
		it.Corners[i] = scale(corner, k)
	}
}

// setStops drops the last stops, or adds one a little way on, turning right each time.
func (it *Item) setStops(count float64) {
	stops := it.Path.Stops[:min(int(count), len(it.Path.Stops))]
	for len(stops) < int(count) {
		var last Point
		if len(stops) > 0 {
			last = stops[len(stops)-1]
		}
		stops = append(slices.Clip(stops), add(last, polar(8, 90*float64(len(stops)+1))))
	}
	if it.Path.Stops = stops; it.Path.Speed == 0 {
		it.Path.Speed = 4
	}
}

func (it *Item) setCrumble(after float64) {
	if it.Crumble.After = after; after == 0 {
		it.Crumble = arena.Crumble{}
	} else if it.Crumble.Back == 0 {
		it.Crumble.Back = 5
	}
}
