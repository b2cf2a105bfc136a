//go:build !js

package ui

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
)

func savingToHome(c *computer, cfg *Config) { cfg.Files = folder(c.home) }

// savedClip waits for a clip to be saved, and returns how long it plays.
func (c *computer) savedClip() (length time.Duration) {
	c.party.t.Helper()
	c.sees("Saved as")
	paths, _ := filepath.Glob(filepath.Join(string(c.home), "shunt-*.gif"))
	if len(paths) != 1 {
		c.party.t.Fatalf("the clips are %q", paths)
	}
	file, _ := os.ReadFile(paths[0])
	clip, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		c.party.t.Fatal(err)
	}
	for _, delay := range clip.Delay {
		length += time.Duration(delay) * 10 * time.Millisecond
	}
	return length
}

func TestOneKeySavesTheLastKnockout(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(savingToHome)
		c.press(ebiten.KeyEnter)
		c.reaches(game.Lobby)
		c.press(ebiten.KeyG)
		c.sees("no recent knockout")
		c.press(ebiten.KeyEnter)
		c.reaches(game.Playing)
		c.hold(true, ebiten.KeySpace)
		c.until("a knockout", func() bool { return c.play.World.Count(game.Falling) > 0 })
		p.wait(time.Second / 2)
		c.press(ebiten.KeyG)
		c.press(ebiten.KeyEscape) // The menu does the same, for gamepads and fingers.
		c.click("Save clip")
		c.sees("still being made")
		if length := c.savedClip(); length != 4500*time.Millisecond {
			t.Errorf("the clip lasts %v", length)
		}
	})
}

func TestTheViewerSavesASpan(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(watching(t), savingToHome)
		c.press(ebiten.KeyG)
		p.wait(400 * time.Millisecond)
		c.click("Save clip")
		if length := c.savedClip(); length < 450*time.Millisecond || length > 650*time.Millisecond {
			t.Errorf("the clip lasts %v", length)
		}
	})
}

func TestReplaysAreListedWithGamePlayersAndWinner(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Dir(sampleBattle))); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "letter.shunt"), []byte("Dear Ada,"), 0o600); err != nil {
			t.Fatal(err)
		}
		c := p.start(func(_ *computer, cfg *Config) { cfg.Replays = replay.Folder(dir) })
		c.click("Replays")
		c.sees("cannot be played")
		for _, text := range []string{"Ship Battle · Fleets", "Blue wins!", "Car Sumo · Points", "Бот 1 wins!", "Not finished"} {
			c.sees(text)
		}
	})
}
