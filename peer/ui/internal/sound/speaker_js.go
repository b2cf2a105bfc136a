package sound

import (
	"context"
	"errors"
	"syscall/js"
	"time"
)

const (
	// chunk is the frames handed to the browser at once: 23 ms.
	chunk      = 1024
	chunkBytes = chunk * 2 * 4 // two channels of float32
	// More is made when only this many frames are left. Sound shares a thread with drawing,
	// so the lead grows with each gap, and shrinks again with each chunk while there is none.
	shortestLead, longestLead = 1536, 8192
	leadGrowth, leadDecay     = 512, 4
	// clockStep allows for a device's clock, which moves in steps, and restEvery looks for a reason to start.
	clockStep, restEvery = 4 * time.Millisecond, 100 * time.Millisecond
)

// Run plays the synthesiser until ctx ends, starting with the player's first
// tap or key. It queues plain buffers, since a page on plain http has no audio worklets.
func (s *Synth) Run(ctx context.Context) error {
	if !js.Global().Get("AudioContext").Truthy() {
		return errors.New("this browser has no Web Audio")
	}
	out := speaker{page: js.Global().Get("shunt"), array: js.Global().Get("Uint8Array").New(chunkBytes), lead: shortestLead}
	for ctx.Err() == nil {
		if now := out.page.Call("soundClock", sampleRate, s.muted()); !now.IsNull() {
			time.Sleep(out.feed(int64(now.Float()*sampleRate), s) + clockStep)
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
type speaker struct {
	page, array js.Value
	mixed       [chunkBytes]byte
	next, lead  int64
}

// feed fills the queue, and returns how long it is until more is needed.
func (p *speaker) feed(now int64, s *Synth) time.Duration {
	if p.next < now {
		p.next, p.lead = now+leadGrowth, min(p.lead+leadGrowth, longestLead)
	}
	for ; p.next < now+p.lead; p.next += chunk {
		_, _ = s.Read(p.mixed[:]) // it cannot fail
		js.CopyBytesToJS(p.array, p.mixed[:])
		p.page.Call("queueSound", p.array, float64(p.next)/sampleRate)
		p.lead = max(p.lead-leadDecay, shortestLead)
	}
	return time.Duration(p.next-now-p.lead) * time.Second / sampleRate
}
