package paint

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestTrianglesCoverAConcaveOutlineExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var o Outline
		radii := rapid.SliceOfN(rapid.IntRange(1, 20), 3, 32).Draw(t, "radii")
		for i, radius := range radii {
			o.Points = append(o.Points, Polar(float32(radius), 2*math.Pi*float32(i)/float32(len(radii))))
		}
		o.Triangulate()
		var area, covered float32
		for i, p := range o.Points {
			area += p.Cross(o.Points[(i+1)%len(o.Points)])
		}
		for i := 0; i < len(o.triangles); i += 3 {
			covered += Abs(o.turn(o.triangles[i], o.triangles[i+1], o.triangles[i+2]))
		}
		if Abs(covered-area) > area/1000 {
			t.Fatalf("the triangles cover %v of %v", covered/2, area/2)
		}
	})
}
