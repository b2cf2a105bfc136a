package sound

import (
	"encoding/binary"
	"math"
	"testing"
)

// listen returns the next seconds of the left channel.
func listen(t *testing.T, s *Synth, seconds float64) (peak float64, cycles int) {
	t.Helper()
	p := make([]byte, 8*int(seconds*sampleRate))
	if n, err := s.Read(p); n != len(p) || err != nil {
		t.Fatal(n, err)
	}
	last := 0.0
	for i := 0; i < len(p); i += 8 {
		x := float64(math.Float32frombits(binary.LittleEndian.Uint32(p[i:])))
		if last < 0 && x >= 0 {
			cycles++
		}
		peak, last = max(peak, math.Abs(x)), x
	}
	return peak, cycles
}

func loud() *Synth {
	s := &Synth{}
	s.SetVolume(1)
	return s
}

func TestEveryEffectSoundsAndEnds(t *testing.T) {
	for e := range effects {
		s := loud()
		s.Play(e, 1, 0)
		during, _ := listen(t, s, 2.5)
		if after, _ := listen(t, s, 0.1); during < 0.1 || after != 0 || len(s.voices) != 0 {
			t.Errorf("effect %d: peak %.2f, then %.2f", e, during, after)
		}
	}
}

func TestAPileUpNeitherClipsNorQueues(t *testing.T) {
	s := loud()
	for range 1000 {
		s.Play(Explosion, 1, -5)
	}
	if peak, _ := listen(t, s, 0.2); !(peak < 1) || len(s.voices) > maxVoices {
		t.Fatalf("peak %v from %d voices", peak, len(s.voices))
	}
}

func TestNoVolumeIsSilence(t *testing.T) {
	s := &Synth{}
	s.Play(Fanfare, 1, 0)
	if peak, _ := listen(t, s, 0.2); peak != 0 {
		t.Fatal(peak)
	}
}

func TestEnginePitchFollowsRevs(t *testing.T) {
	s := loud()
	s.SetEngines([Engines]Engine{{Load: 1}})
	_, idle := listen(t, s, 1)
	s.SetEngines([Engines]Engine{{Revs: 1, Load: 1}})
	if _, flatOut := listen(t, s, 1); idle == 0 || flatOut < 3*idle {
		t.Fatalf("%d Hz idle, %d Hz flat out", idle, flatOut)
	}
}
