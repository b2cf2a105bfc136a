package picture

import (
	"image"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

func TestAPictureShowsEveryWallAndWhereItGoes(t *testing.T) {
	m, err := game.ParseMap([]byte(`{"version": 1, "name": "Test", "game": "sumo", "spawn_ring": [9, 9], "pieces": [
		{"kind": "wall", "shape": "disc", "at": [-5, 0], "radius": 2, "path": {"stops": [[10, 0]], "speed": 1}},
		{"kind": "floor", "shape": "disc", "at": [0, 0], "radius": 12},
		{"kind": "bumper", "shape": "disc", "at": [25, 0], "radius": 2}]}`))
	if err != nil {
		t.Fatal(err)
	}
	picture := Draw(m, 1200) // 20 pixels to a metre
	middle := picture.Bounds().Max.Div(2)
	for metres, want := range map[image.Point]arena.Colour{{-5, 1}: kindColours[game.Wall], {25, 0}: kindColours[game.Bumper], {5, 0}: ink} {
		if at := middle.Add(metres.Mul(20)); picture.At(at.X, at.Y) != rgba(want) {
			t.Errorf("at %v is %v", metres, picture.At(at.X, at.Y))
		}
	}
}
