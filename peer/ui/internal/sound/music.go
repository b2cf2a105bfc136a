package sound

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tune is a piece of music that repeats.
type Tune uint8

// The tunes.
const (
	NoTune Tune = iota
	MenuTune
	CarTune
	ShipTune
	tunes
)

// score is a tune written as steps of equal length, with spaces between them. A number is
// semitones above the key note, "-" holds the note before, and "." is a rest.
type score struct {
	step float32 // seconds
	key  float32 // hertz
	lead wave
	// melody has the whole tune, and roots the root of each bar's chord.
	melody, roots string
	// bass and drums have one bar. The bass counts from the root; k is a kick, s a snare and h a hi-hat.
	bass, drums string
}

var scores = [tunes]score{
	MenuTune: {
		step: 0.27, key: 261.63, lead: sine, roots: "0 -3 -7 -5 0 -3 -7 -5",
		melody: `4 - 7 - 12 - 7 .   9 - - 7 4 - - .   5 - 9 - 12 - 9 .   7 - - 5 2 - - .
			4 7 12 - 16 - 14 12   9 - 12 - 4 - - .   5 9 12 - 14 - 12 9   11 - 14 - 7 - - .`,
		bass: "0 - . 0 7 - 0 .", drums: "k . h . k . h h",
	},
	CarTune: {
		step: 0.2, key: 220, lead: square, roots: "0 0 -4 -2 0 0 -4 -5 5 5 0 0 -4 -2 -5 -5",
		melody: `12 . 12 10 12 - 15 .   12 . 10 7 10 - - .   8 . 8 12 15 - 12 .   14 - 10 - 5 - - .
			12 . 12 10 12 - 15 17   19 - 17 15 12 - - .   15 - 12 8 12 - 15 .   14 - 11 - 7 - - .
			17 - - 12 8 - 12 .   17 - 20 - 19 - 17 .   15 - - 12 7 - 12 .   15 - 19 - 12 - - .
			8 12 15 - 20 - 15 .   10 14 17 - 22 - 17 .   19 - 14 - 11 - 14 -   7 - - - . . . .`,
		bass: "0 0 12 0 0 12 0 7", drums: "k h s h k k s h",
	},
	ShipTune: {
		step: 0.22, key: 293.66, lead: saw, roots: "0 0 -2 -2 0 0 -5 0 3 3 -2 -2 0 -4 -5 0",
		melody: `0 - 3 7 - 7   7 5 3 0 - .   -2 - 2 5 - 5   5 3 2 -2 - .
			0 - 3 7 - 10   12 - 10 7 - 3   2 - 7 2 - -2   0 - - - - .
			10 - 10 7 - 3   7 10 15 10 - .   10 - 5 2 - 5   10 12 14 10 - .
			12 - 7 3 - 7   8 - 12 8 - 3   7 5 2 -2 - 2   0 - - - - .`,
		bass: "0 - 12 7 - 12", drums: "k . h s . h",
	},
}

// notes returns the notes that start at each step of the tune.
func (s *score) notes() [][]note {
	melody, roots := strings.Fields(s.melody), strings.Fields(s.roots)
	bass, drums := strings.Fields(s.bass), strings.Fields(s.drums)
	steps := make([][]note, len(melody))
	for i := range steps {
		root, _ := strconv.Atoi(roots[i/len(bass)]) // A test checks the scores.
		steps[i] = slices.Concat(
			s.pitched(melody[i:], s.lead, 0, 0.3), s.pitched(bass[i%len(bass):], square, root-24, 0.34), drum(drums[i%len(drums)]))
	}
	return steps
}

// pitched returns the note that starts at the first of some steps, if one does.
func (s *score) pitched(steps []string, w wave, transpose int, gain float32) []note {
	semitones, err := strconv.Atoi(steps[0])
	if err != nil {
		return nil
	}
	held := 1
	for held < len(steps) && steps[held] == "-" {
		held++
	}
	// A note fades over its whole length, so it must overlap the next to sound joined.
	length := (float32(held) + 0.6) * s.step
	return []note{tone(w, 0, length, s.key*float32(math.Exp2(float64(semitones+transpose)/12)), gain)}
}

func drum(step string) []note {
	switch step {
	case "k":
		return []note{{sine, 0, 0.14, 130, 40, 0.6}}
	case "s":
		return []note{{noise, 0, 0.13, 6000, 3000, 0.25}}
	case "h":
		return []note{{noise, 0, 0.04, 16000, 14000, 0.1}}
	}
	return nil
}

// sequencer plays a tune. Its voices are its own, so that a pile-up of effects drops no note.
type sequencer struct {
	tune   Tune
	volume float32
	steps  [][]note
	// step comes next, after wait more samples.
	step, wait int
	voices     []voice
}

// SetMusic sets the tune, and its loudness from 0 to 1 within that of SetVolume.
// A new tune starts from its beginning.
func (s *Synth) SetMusic(tune Tune, volume float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := &s.music
	if m.volume = volume * volume; tune != m.tune {
		m.tune, m.steps, m.step, m.wait = tune, scores[tune].notes(), 0, 0
	}
}

func (m *sequencer) addTo(b *block) {
	if m.volume == 0 {
		return
	}
	if len(m.steps) > 0 {
		if m.wait < b.frames { // A step is many blocks long.
			for _, n := range m.steps[m.step] {
				m.voices = append(m.voices, voice{note: n, age: -float32(m.wait) / sampleRate})
			}
			m.step, m.wait = (m.step+1)%len(m.steps), m.wait+int(scores[m.tune].step*sampleRate)
		}
		m.wait -= b.frames
	}
	m.voices = b.add(m.voices, m.volume)
}
