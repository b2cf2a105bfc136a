package sound

import (
	"regexp"
	"strings"
	"testing"
)

func TestScoresHaveWholeBars(t *testing.T) {
	step := regexp.MustCompile(`^(-?\d+|[-.])$`)
	for tune := MenuTune; tune < tunes; tune++ {
		s := scores[tune]
		bar := len(strings.Fields(s.bass))
		if got := len(strings.Fields(s.melody)); got != bar*len(strings.Fields(s.roots)) || len(strings.Fields(s.drums)) != bar {
			t.Errorf("tune %d: %d steps do not fill its bars of %d", tune, got, bar)
		}
		for _, word := range strings.Fields(s.melody + " " + s.roots + " " + s.bass) {
			if !step.MatchString(word) {
				t.Errorf("tune %d has the step %q", tune, word)
			}
		}
	}
}

func TestMusicRepeatsAndStaysUnderAHit(t *testing.T) {
	hit := loud()
	hit.Play(Hit, 1, 0)
	hitPeak, _ := listen(t, hit, 0.3)
	for tune := MenuTune; tune < tunes; tune++ {
		s := loud()
		s.SetMusic(tune, 1)
		first, _ := listen(t, s, float64(scores[tune].step)*float64(len(s.music.steps)))
		if again, _ := listen(t, s, 2); first >= hitPeak || again < 0.2 || len(s.music.voices) > 8 {
			t.Errorf("tune %d: peak %.2f, then %.2f from %d voices; a hit has %.2f", tune, first, again, len(s.music.voices), hitPeak)
		}
	}
}

func TestMusicHasItsOwnVolume(t *testing.T) {
	s := loud()
	s.SetMusic(CarTune, 0)
	music, _ := listen(t, s, 1)
	s.Play(Hit, 1, 0)
	if effect, _ := listen(t, s, 0.3); music != 0 || effect < 0.1 {
		t.Fatalf("with the music off: music %v, effect %v", music, effect)
	}
	s.SetMusic(CarTune, 1)
	s.SetVolume(0)
	if peak, _ := listen(t, s, 1); peak != 0 {
		t.Fatalf("the main volume left the music at %v", peak)
	}
}
