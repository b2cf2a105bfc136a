//go:build !js

package sound

import (
	"context"
	"fmt"
	"time"

	"github.com/ebitengine/oto/v3"
)

// deviceBuffer is how much sound the device holds: little enough that a hit is
// heard when it is seen.
const deviceBuffer = 30 * time.Millisecond

// Run plays the synthesiser until ctx ends. It fails when there is no sound
// device, and the game then carries on in silence. That is why it uses Oto
// directly: Ebitengine's audio package would end the game with the same error.
// A process can call it only once.
func (s *Synth) Run(ctx context.Context) error {
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: deviceBuffer, ApplicationName: "Shunt",
	})
	if err == nil {
		select {
		case <-ready: // A browser is ready only after the first tap or key.
			err = device.Err()
		case <-ctx.Done():
			return nil
		}
	}
	if err != nil {
		return fmt.Errorf("opening the sound device: %w", err)
	}
	player := device.NewPlayer(s)
	player.SetBufferSize(int(2*deviceBuffer.Seconds()*sampleRate) * 8)
	player.Play()
	<-ctx.Done()
	player.Pause()
	return nil
}
