package replays

import (
	"testing"

	"github.com/shunt/shunt/game/replay"
)

func TestAClipShrinksUntilItFits(t *testing.T) {
	r, err := replay.Open("../../../../game/replay/testdata/v1-sumo.shunt")
	if err != nil {
		t.Fatal(err)
	}
	clip, found := LastKnockout(r.Clone(), r.Length)
	if !found {
		t.Fatal("the sample has no knockout")
	}
	clip.To = clip.From + replaySecond/4
	whole, err := clip.GIF(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if small, err := clip.gifWithin(t.Context(), len(whole)/2); err != nil || len(small) >= len(whole)/2 || len(small) < len(whole)/4 {
		t.Fatalf("%d bytes became %d: %v", len(whole), len(small), err)
	}
}

func BenchmarkClip(b *testing.B) {
	for _, name := range []string{"sumo", "ships"} {
		b.Run(name, func(b *testing.B) {
			r, err := replay.Open("../../../../game/replay/testdata/v1-" + name + ".shunt")
			if err != nil {
				b.Fatal(err)
			}
			clip, _ := LastKnockout(r, r.Length)
			for b.Loop() {
				file, err := clip.GIF(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(file))/1e6, "MB")
			}
		})
	}
}
