//go:build !js

package main

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASpanOfAReplayBecomesAGIF(t *testing.T) {
	t.Parallel()
	const sample = "../../game/replay/testdata/v1-ships.shunt"
	out := filepath.Join(t.TempDir(), "a clip.gif")
	launch(t, "clip", "replay", sample, "--gif", out, "--from", "12s", "--to", "12.5s").exits(0)
	file, _ := os.ReadFile(out)
	if got, err := gif.DecodeAll(bytes.NewReader(file)); err != nil || len(got.Image) != 10 || got.Delay[0] != 5 {
		t.Fatalf("half a second gave %d bytes: %v", len(file), err)
	}

	letter := filepath.Join(t.TempDir(), "letter")
	if err := os.WriteFile(letter, []byte("Dear Ada,"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"not a GIF":          {"--gif", letter},
		"lasts only":         {"--gif", out, "--from", "1h"},
		"at most 20 seconds": {"--gif", out, "--from", "0s", "--to", "21s"},
	} {
		if got := launch(t, "bad", append([]string{"replay", sample}, args...)...).fails("bad_file"); !strings.Contains(got, want) {
			t.Errorf("%q does not say %q", got, want)
		}
	}
	launch(t, "backward", "replay", sample, "--gif", out, "--from", "5s", "--to", "2s").exits(exitUsage)
	if kept, _ := os.ReadFile(out); !bytes.Equal(kept, file) {
		t.Error("a failure changed the earlier GIF")
	}
}
