package sound

import (
	"context"
	"encoding/binary"
	"errors"
	"syscall/js"
	"time"
)

const (
	// chunk is the frames handed to the browser at once: 12 ms.
	chunk = 512
	// Sound is made this many frames ahead. It shares a thread with drawing, so
	// the lead grows with each gap and shrinks again while there is none.
	shortestLead, longestLead = 4 * chunk, 16 * chunk
	// feedEvery keeps the lead topped up, and restEvery looks for a reason to start.
	feedEvery, restEvery = 12 * time.Millisecond, 100 * time.Millisecond
)

// Run plays the synthesiser until ctx ends, starting with the player's first
// tap or key. It queues plain buffers, since a page on plain http has no audio worklets.
func (s *Synth) Run(ctx context.Context) error {
	if !js.Global().Get("AudioContext").Truthy() {
		return errors.New("this browser has no Web Audio")
	}
	page, out := js.Global().Get("shunt"), speaker{lead: shortestLead}
	for ctx.Err() == nil {
		if device := page.Call("audioContext", sampleRate, s.muted()); device.Truthy() {
			out.feed(device, s)
			time.Sleep(feedEvery)
		} else {
			out.next = 0
			time.Sleep(restEvery)
		}
	}
	return nil
}

func (s *Synth) muted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.volume == 0
}

// A speaker counts in frames of the device's clock, so that chunks meet exactly.
type speaker struct{ next, lead int64 }

func (p *speaker) feed(device js.Value, s *Synth) {
	now := int64(device.Get("currentTime").Float() * sampleRate)
	if p.lead = max(p.lead-2, shortestLead); p.next < now {
		p.next, p.lead = now+chunk, min(p.lead+chunk, longestLead)
	}
	for ; p.next < now+p.lead; p.next += chunk {
		source := device.Call("createBufferSource")
		source.Set("buffer", nextBuffer(device, s))
		source.Call("connect", device.Get("destination"))
		source.Call("start", float64(p.next)/sampleRate)
	}
}

func nextBuffer(device js.Value, s *Synth) js.Value {
	const channels, sample = 2, 4
	var mixed [chunk * channels * sample]byte
	var one [chunk * sample]byte
	_, _ = s.Read(mixed[:]) // it cannot fail
	buffer := device.Call("createBuffer", channels, chunk, sampleRate)
	for channel := range channels {
		for i := range chunk {
			binary.LittleEndian.PutUint32(one[i*sample:], binary.LittleEndian.Uint32(mixed[(i*channels+channel)*sample:]))
		}
		floats := buffer.Call("getChannelData", channel)
		js.CopyBytesToJS(js.Global().Get("Uint8Array").New(floats.Get("buffer"), floats.Get("byteOffset"), len(one)), one[:])
	}
	return buffer
}
