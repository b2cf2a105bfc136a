package fixed

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestTheSineTableFollowsTheSine(t *testing.T) {
	for a := range int(Circle) {
		if got, want := Angle(a).sin().Float(), math.Sin(Angle(a).Radians()); math.Abs(got-want) > 4e-5 {
			t.Fatalf("sin(%d) = %v, want %v", a, got, want)
		}
	}
}

func TestAHeadingSurvivesBecomingAVector(t *testing.T) {
	for a := 0; a < int(Circle); a += 7 {
		if off := Angle(a).To(Angle(a).Dir().Scale(20 * One).Angle()); off.Abs() > 3 {
			t.Fatalf("angle %d came back %d out", a, off)
		}
	}
}

func TestSquareRootsRoundDown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Uint64Max(1<<63).Draw(t, "n")
		square := sqrt(n) * sqrt(n) // a float is most likely to be wrong beside one
		for _, n := range [...]uint64{n, square, max(square, 1) - 1} {
			if r := sqrt(n); r*r > n || (r+1)*(r+1) <= n {
				t.Fatalf("sqrt(%d) = %d", n, r)
			}
		}
	})
}

func TestNoDirectionIsFavoured(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		num := rapid.Int32Range(-100<<16, 100<<16)
		v, k := Vec{Num(num.Draw(t, "x")), Num(num.Draw(t, "y"))}, Num(num.Draw(t, "k"))
		if v.Neg().Scale(k) != v.Scale(k).Neg() {
			t.Fatalf("%v scales differently from its opposite", v)
		}
	})
}

func TestDividingByZeroGivesZero(t *testing.T) {
	if dir, length := (Vec{}).Unit(); One.Div(0) != 0 || length != 0 || dir != V(1, 0) {
		t.Fatalf("got %v, %v, %v", One.Div(0), dir, length)
	}
}
