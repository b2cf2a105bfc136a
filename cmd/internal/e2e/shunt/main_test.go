//go:build !js

package shunt

import (
	"flag"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/relay"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so more run at once than there are processors.
	_ = flag.Set("test.parallel", "6") // the command line still overrides it
	e2e.Main(m)
}

func TestSignalsAndForEndTheRealProgramCleanly(t *testing.T) {
	t.Parallel()
	need.Time(t)
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send these signals")
	}
	built := e2e.Programs(t)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, nil} {
		if stop != nil && signal.Ignored(stop) {
			continue // as under nohup, which the program would inherit
		}
		args := []string{"host", "--headless", "--json", "--listen", "127.0.0.1:0", "--home", t.TempDir()}
		if stop == nil {
			args = append(args, "--for", "2s")
		}
		p, err := drive.Start("host", exec.Command(built.Shunt, args...))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(p.Kill)
		if stop != nil {
			if _, err := p.Await(p.Started, drive.Is("hosting")); err != nil {
				t.Fatal(err)
			}
			p.Signal(stop)
		}
		if status, err := p.Wait(); status != 0 || err != nil {
			t.Errorf("after %v: status %d, %v\n%s", stop, status, err, p.Log())
		}
	}
}

func TestRecordingToAFullDiskFails(t *testing.T) {
	t.Parallel()
	need.Time(t)
	need.Programs(t, "sh")
	built := e2e.Programs(t)
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	url, dir := server.URL(), t.TempDir()
	// No file may grow past one block, which the identity fits in and a replay does not.
	ada, err := drive.Start("ada", exec.Command("sh", "-c", `ulimit -f 1 && exec "$@"`, "sh", built.Shunt, "host", "--headless", "--json",
		"--no-lan", "--home", dir, "--relay", url, "--bots", "16", "--record", filepath.Join(dir, "full.shunt")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ada.Kill)
	if _, err := ada.AwaitText("Recording has stopped"); err != nil {
		t.Fatal(err)
	}
	ada.Signal(os.Interrupt)
	status, err := ada.Wait()
	if failures := ada.Events("error"); err != nil || status != 1 || len(failures) != 1 || failures[0].Reason != "bad_file" {
		t.Errorf("it ended with %d, %v, and printed %s", status, err, ada.Log())
	}
}
