//go:build linux

package browser

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// askForClip joins a match of bots and presses G after a knockout. It returns the folder of downloads.
func askForClip(tb testing.TB) (guest *tab, downloads string) {
	n := newNetwork(tb, "ada=open", "bob=open")
	n.relay()
	_, invite := n.host("--bots", "7", "--skill", "hard")
	guest = n.chromium("bob").tab("Bob")
	downloads = guest.saveDownloads()
	guest.join(invite, "autopilot")
	n.await(guest.events, time.Now(), drive.Is("knockout")) // One from before the guest came is not in its recording.
	guest.awaitFrames()
	guest.keyDown("KeyG", "g", 0)
	guest.keyUp("KeyG", "g")
	guest.awaitFrames()
	guest.stopDrawing()
	return guest, downloads
}

func (t *tab) downloadedClip(downloads string) []byte {
	t.Helper()
	var paths []string
	t.eventually("a clip is downloaded", func() bool {
		paths, _ = filepath.Glob(filepath.Join(downloads, "shunt-*.gif"))
		return len(paths) > 0
	})
	file, err := os.ReadFile(paths[0])
	t.must(err)
	return file
}

// BenchmarkClip measures how long a page's one thread is kept from play at a stretch,
// while it makes a clip and then for as long while it does not.
func BenchmarkClip(b *testing.B) {
	guest, downloads := askForClip(b)
	guest.until(`(() => {
		window.waits = [];
		let last = performance.now();
		return setInterval(() => { const now = performance.now(); waits.push(now - last); last = now; }, 4);
	})()`)
	report := func(when string) {
		waits := slices.Sorted(slices.Values(eval[[]float64](guest, "waits.splice(0)")))
		b.ReportMetric(waits[len(waits)*99/100], "ms-p99-"+when)
		b.ReportMetric(waits[len(waits)-1], "ms-most-"+when)
	}
	began := time.Now()
	file := guest.downloadedClip(downloads)
	took := time.Since(began)
	report("during")
	time.Sleep(took)
	report("after")
	if _, err := gif.DecodeAll(bytes.NewReader(file)); err != nil {
		b.Fatal(err)
	}
	guest.must(os.WriteFile(filepath.Join(b.ArtifactDir(), "clip.gif"), file, 0o600))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds(), "s/clip")
	b.ReportMetric(float64(len(file))/1e6, "MB")
}
