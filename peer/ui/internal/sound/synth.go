// Package sound synthesises the game's noises and music, and plays them, if there is
// anything to play them on.
package sound

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

const (
	sampleRate = 44100
	// maxVoices bounds the notes sounding at once; more are dropped.
	maxVoices = 48
	// Engines is how many engines can be heard: one for each couch player.
	Engines = 8
	// blockFrames are mixed at once, a voice at a time. A call for each sample would cost more than the sample does.
	blockFrames = 256
)

type wave uint8

const (
	sine wave = iota
	square
	saw
	// noise is resampled at the note's frequency: low rumbles, high hisses.
	noise
)

// note is one tone that glides between two pitches as it dies away.
type note struct {
	wave          wave
	delay, length float32 // seconds
	from, to      float32 // hertz
	gain          float32
}

type voice struct {
	note
	age, phase, held, pan float32
}

// Engine is how one vehicle sounds now. The zero value is silent.
type Engine struct {
	// Revs and Load run from 0 to 1.
	Revs, Load float32
	// Boost and Skid are the levels of the rocket's roar and the tyres' squeal.
	Boost, Skid float32
}

type engineVoice struct {
	target, now          Engine
	phase, squeal, toned float32
}

// Synth mixes effects, engines and music into a stream of stereo float32 samples. It
// is safe for concurrent use.
type Synth struct {
	mu      sync.Mutex
	volume  float32
	voices  []voice
	engines [Engines]engineVoice
	music   sequencer
	seed    uint32
	rumble  float32
	block   block
}

// A block is a stretch of the mix, and the noises that its voices share.
type block struct {
	frames        int
	white, rumble [blockFrames]float32
	// middle is heard on both sides; side is added on the right and taken away on the left.
	middle, side [blockFrames]float32
}

// SetVolume sets the loudness, from 0 to 1.
func (s *Synth) SetVolume(v float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.volume = v * v // Ears hear ratios, so a linear slider would do little until its end.
}

// SetEngines replaces the running engines.
func (s *Synth) SetEngines(engines [Engines]Engine) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, e := range engines {
		s.engines[i].target = e
	}
}

// Stop switches the engines off. Effects play out.
func (s *Synth) Stop() { s.SetEngines([Engines]Engine{}) }

// Play starts an effect at a gain up to 1, panned from -1 (left) to 1.
func (s *Synth) Play(e Effect, gain, pan float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, n := range e.notes() {
		if len(s.voices) < maxVoices {
			n.gain *= gain
			s.voices = append(s.voices, voice{note: n, age: -n.delay, pan: min(max(pan, -1), 1)})
		}
	}
}

// Read implements io.Reader. The stream never ends.
func (s *Synth) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	const frame = 8
	n, b := len(p)/frame*frame, &s.block
	for part := range slices.Chunk(p[:n], blockFrames*frame) {
		s.mix(len(part) / frame)
		for i, middle := range b.middle[:b.frames] {
			left, right := limit(middle-b.side[i])*s.volume, limit(middle+b.side[i])*s.volume
			binary.LittleEndian.PutUint64(part[i*frame:], uint64(math.Float32bits(left))|uint64(math.Float32bits(right))<<32)
		}
	}
	return n, nil
}

// limit squeezes a pile-up into (-1, 1) without the crackle of clipping.
func limit(x float32) float32 { return x / (1 + abs(x)) }

// abs avoids max, which in a browser is a call for floats.
func abs(x float32) float32 { return float32(math.Abs(float64(x))) }

// mix fills the block with the next frames.
func (s *Synth) mix(frames int) {
	b := &s.block
	b.frames = frames
	clear(b.middle[:])
	clear(b.side[:])
	for i := range b.white[:frames] {
		s.seed = s.seed*1664525 + 1013904223
		white := float32(int32(s.seed)) / (1 << 31)
		s.rumble += (white - s.rumble) * 0.12
		b.white[i], b.rumble[i] = white, s.rumble
	}
	for i := range s.engines {
		s.engines[i].addTo(b)
	}
	s.music.addTo(b)
	s.voices = b.add(s.voices, 1)
}

// add mixes voices in, and returns those that have not ended.
func (b *block) add(voices []voice, gain float32) []voice {
	for i := range voices {
		voices[i].addTo(b, gain)
	}
	return slices.DeleteFunc(voices, func(v voice) bool { return v.age >= v.length })
}

// advance moves an oscillator's phase on by a sample. A new cycle makes it smaller.
func advance(phase, hertz float32) float32 {
	if phase += hertz * (1.0 / sampleRate); phase < 1 {
		return phase
	}
	return phase - 1
}

// round is a sine of a phase in [0, 1), near enough, made of two parabolas.
func round(phase float32) float32 {
	x := 2*phase - 1
	return 4 * x * (1 - abs(x))
}

func (v *voice) addTo(b *block, gain float32) {
	const attack = 0.003 // seconds; a sudden start would click
	age, phase, pace, side := v.age, v.phase, 1/v.length, 0.6*v.pan
	gain *= v.gain
	for i, white := range b.white[:b.frames] {
		if age += 1.0 / sampleRate; age < 0 || age >= v.length {
			continue
		}
		t, before := age*pace, phase
		phase = advance(phase, v.from+(v.to-v.from)*t)
		var x float32
		switch v.wave {
		case sine:
			x = round(phase)
		case square: // a loud sine, clipped at -1 and 1
			x = 4 * round(phase)
			x = (abs(x+1) - abs(x-1)) * (0.6 / 2)
		case saw:
			x = (2*phase - 1) * 0.7
		case noise:
			if phase < before {
				v.held = white
			}
			x = v.held
		}
		if x *= gain * (1 - t) * (1 - t); age < attack {
			x *= age / attack
		}
		b.middle[i] += x
		b.side[i] += x * side
	}
	v.age, v.phase = age, phase
}

func (e *engineVoice) addTo(b *block) {
	if e.target == (Engine{}) && e.now.Load+e.now.Boost+e.now.Skid < 1e-4 {
		return
	}
	const glide = 20.0 / sampleRate
	now := e.now
	for i, rumble := range b.rumble[:b.frames] {
		now.Revs += (e.target.Revs - now.Revs) * glide
		now.Load += (e.target.Load - now.Load) * glide
		now.Boost += (e.target.Boost - now.Boost) * glide
		now.Skid += (e.target.Skid - now.Skid) * glide
		e.phase, e.squeal = advance(e.phase, 44+120*now.Revs+12*rumble), advance(e.squeal, 880+900*rumble)
		// A filter that opens under load makes the engine bark when it pulls.
		e.toned += (2*e.phase - 1 - e.toned) * (0.03 + 0.09*now.Load)
		b.middle[i] += 0.3*e.toned*now.Load + 0.7*rumble*now.Boost + 0.06*round(e.squeal)*now.Skid
	}
	// A level that glides to 0 would end as a subnormal number, on which processors are many times slower.
	e.now = Engine{audible(now.Revs), audible(now.Load), audible(now.Boost), audible(now.Skid)}
}

func audible(level float32) float32 {
	if level < 1e-9 {
		return 0
	}
	return level
}
