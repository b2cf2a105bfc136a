//go:build linux

package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
)

// buildTimeout allows for compiling the whole client on a busy machine.
const buildTimeout = 8 * time.Minute

// An installation is what go install made, with its relay running on loopback.
// That relay has built the browser client into a cache that all others share.
type installation struct {
	drive.Programs
	env      []string
	relayURL string
	client   clientStatus
	// progress is what the relay reported while it built.
	progress []float64
}

type clientStatus struct {
	Progress               float64
	Problem, Wasm, Runtime string
}

// installed is made once, for the first test that asks.
var installed func() (*installation, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "shunt-browser")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	stop := func() {}
	installed = sync.OnceValues(func() (*installation, error) {
		in, err := install(dir)
		if err != nil {
			return nil, err
		}
		cmd := exec.Command(in.Relay, "--listen", "127.0.0.1:0", "--turn-listen", "127.0.0.1:0", "--data", filepath.Join(dir, "data"))
		cmd.Dir, cmd.Env = dir, in.env
		relay, err := drive.Start("the installed relay", cmd)
		if err != nil {
			return nil, err
		}
		stop = relay.Kill
		return in, in.awaitClient(relay)
	})
	// A browser that draws in software keeps a processor busy.
	_ = flag.Set("test.parallel", "2") // the command line still overrides it
	m.Run()
	stop()
}

func install(dir string) (*installation, error) {
	e2e.DependOnSource()
	cmd := exec.Command("go", "install", "-ldflags=-s -w", "../../../shunt", "../../../shunt-relay")
	cmd.Env = append(os.Environ(), "GOBIN="+dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go install: %w\n%s", err, out)
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		return nil, err
	}
	in := &installation{Programs: drive.Programs{Shunt: filepath.Join(dir, "shunt"), Relay: filepath.Join(dir, "shunt-relay")}}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		if !strings.HasPrefix(name, "SHUNT_") && !strings.HasSuffix(name, "_PROXY") {
			in.env = append(in.env, pair)
		}
	}
	in.env = append(in.env, "GOCACHE="+strings.TrimSpace(string(goCache)), "XDG_CACHE_HOME="+cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(dir, "cache")))
	return in, nil
}

func (in *installation) awaitClient(relay *drive.Process) error {
	line, err := relay.AwaitText("http://127.0.0.1:")
	if err != nil {
		return err
	}
	in.relayURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	for poll := time.Tick(100 * time.Millisecond); time.Since(relay.Started) < buildTimeout; <-poll {
		resp, err := http.Get(in.relayURL + "/client/status")
		if err != nil {
			return err
		}
		if err := errors.Join(json.NewDecoder(resp.Body).Decode(&in.client), resp.Body.Close()); err != nil {
			return err
		}
		in.progress = append(in.progress, in.client.Progress)
		if in.client.Wasm != "" {
			return nil
		} else if in.client.Problem != "" {
			break
		}
	}
	return fmt.Errorf("the relay built no client: %s\n%s", in.client.Problem, relay.Log())
}
