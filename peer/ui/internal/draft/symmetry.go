package draft

import (
	"slices"

	"github.com/shunt/shunt/game/arena"
)

// Symmetry says which images each item has. An item's twins are found by where
// they lie, so the file needs no record of them and any symmetric arena has them.
type Symmetry struct {
	// Turns is how many images there are round the middle. With 0 there is one.
	Turns int
	// Mirror adds the reflection of each, from left to right.
	Mirror bool
}

// Symmetries lists those that the editor offers.
func Symmetries() []Symmetry {
	return []Symmetry{{}, {0, true}, {2, true}, {2, false}, {3, false}, {4, false}, {5, false}, {6, false}, {8, false}}
}

// images returns an item, and then its image under each of the other transforms.
func (s Symmetry) images(it Item) []Item {
	images := []Item{it}
	for i := 1; i < s.Turns; i++ {
		images = append(images, it.turned(360*float64(i)/float64(s.Turns)))
	}
	if s.Mirror {
		for _, image := range images {
			images = append(images, image.mirrored())
		}
	}
	for i := range images[1:] {
		// What lands on the far side belongs to the other team.
		image := &images[i+1]
		if across := it.At.X * image.At.X; it.Team != arena.AnyTeam && (across < -tolerance || across < tolerance && it.At.Y*image.At.Y < 0) {
			image.Team = arena.Orange + arena.Blue - it.Team
		}
		image.limit()
	}
	return images
}

func (it Item) turned(angle float64) Item {
	it = it.clone()
	it.At, it.Angle = turn(it.At, angle), it.Angle+angle
	for i, stop := range it.Path.Stops {
		it.Path.Stops[i] = turn(stop, angle)
	}
	return it
}

func (it Item) mirrored() Item {
	it = it.clone()
	it.At.X, it.Angle, it.Spin = -it.At.X, 180-it.Angle, -it.Spin
	for i := range it.Corners {
		it.Corners[i].Y *= -1
	}
	for i := range it.Path.Stops {
		it.Path.Stops[i].X *= -1
	}
	return it
}

// symmetryOf returns the symmetry with the most images that all pieces have. If
// no piece has a twin, any would fit, and it returns none.
func symmetryOf(items []Item) (best Symmetry) {
	most := 0
	for _, s := range Symmetries() {
		twins, whole := 0, true
		for i := 0; i < len(items) && whole && items[i].Type == Piece; i++ {
			for _, image := range s.images(items[i])[1:] {
				if !image.coincides(items[i]) {
					twins, whole = twins+1, whole && slices.ContainsFunc(items, image.coincides)
				}
			}
		}
		if whole && twins > most {
			best, most = s, twins
		}
	}
	return best
}
