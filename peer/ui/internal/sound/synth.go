// Package sound synthesises the game's noises and music, and plays them, if there is
// anything to play them on.
package sound

import (
	"encoding/binary"
	"math"
	"sync"
)

const (
	sampleRate = 44100
	// maxVoices bounds the notes sounding at once; more are dropped.
	maxVoices = 48
	// Engines is how many engines can be heard: one for each couch player.
	Engines = 8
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
	n := len(p) / frame * frame
	for i := 0; i < n; i += frame {
		left, right := s.next()
		binary.LittleEndian.PutUint32(p[i:], math.Float32bits(limit(left)*s.volume))
		binary.LittleEndian.PutUint32(p[i+4:], math.Float32bits(limit(right)*s.volume))
	}
	live := s.voices[:0]
	for _, v := range s.voices {
		if v.age < v.length {
			live = append(live, v)
		}
	}
	s.voices = live
	return n, nil
}

// limit squeezes a pile-up into (-1, 1) without the crackle of clipping.
func limit(x float32) float32 { return x / (1 + max(x, -x)) }

func (s *Synth) next() (left, right float32) {
	s.seed = s.seed*1664525 + 1013904223
	white := float32(int32(s.seed)) / (1 << 31)
	s.rumble += (white - s.rumble) * 0.12
	for i := range s.engines {
		left += s.engines[i].next(s.rumble)
	}
	left += s.music.next(white)
	right = left
	for i := range s.voices {
		v := &s.voices[i]
		x := v.next(white)
		left, right = left+x*(1-0.6*v.pan), right+x*(1+0.6*v.pan)
	}
	return left, right
}

// advance moves an oscillator's phase on by a sample, and reports a new cycle.
func advance(phase *float32, hertz float32) bool {
	if *phase += hertz / sampleRate; *phase < 1 {
		return false
	}
	*phase--
	return true
}

// round is a sine of a phase in [0, 1), near enough, made of two parabolas.
func round(phase float32) float32 {
	x := 2*phase - 1
	return 4 * x * (1 - max(x, -x))
}

func (v *voice) next(white float32) float32 {
	if v.age += 1.0 / sampleRate; v.age < 0 || v.age >= v.length {
		return 0
	}
	t := v.age / v.length
	if advance(&v.phase, v.from+(v.to-v.from)*t) {
		v.held = white
	}
	x := v.held
	switch v.wave {
	case sine:
		x = round(v.phase)
	case square:
		x = min(max(4*round(v.phase), -1), 1) * 0.6
	case saw:
		x = (2*v.phase - 1) * 0.7
	case noise:
	}
	const attack = 0.003 // seconds; a sudden start would click
	return x * v.gain * min(v.age/attack, 1) * (1 - t) * (1 - t)
}

func (e *engineVoice) next(rumble float32) float32 {
	if e.target == (Engine{}) && e.now.Load+e.now.Boost+e.now.Skid < 1e-4 {
		return 0
	}
	const glide = 20.0 / sampleRate
	e.now.Revs += (e.target.Revs - e.now.Revs) * glide
	e.now.Load += (e.target.Load - e.now.Load) * glide
	e.now.Boost += (e.target.Boost - e.now.Boost) * glide
	e.now.Skid += (e.target.Skid - e.now.Skid) * glide
	advance(&e.phase, 44+120*e.now.Revs+12*rumble)
	advance(&e.squeal, 880+900*rumble)
	// A filter that opens under load makes the engine bark when it pulls.
	e.toned += (2*e.phase - 1 - e.toned) * (0.03 + 0.09*e.now.Load)
	return 0.3*e.toned*e.now.Load + 0.7*rumble*e.now.Boost + 0.06*round(e.squeal)*e.now.Skid
}
