//go:build !js

package relay

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/signal"
)

// doctorVariable makes this test program act as the doctor. Unlike shunt doctor, it takes a timeout.
const doctorVariable = "SHUNT_TEST_DOCTOR"

func TestMain(m *testing.M) {
	if os.Getenv(doctorVariable) == "" {
		e2e.Main(m)
		return
	}
	patience, _ := time.ParseDuration(os.Args[2])
	doctor.Run(context.Background(), doctor.Config{Relay: os.Args[1], Patience: patience}, func(c doctor.Check) {
		_ = json.NewEncoder(os.Stdout).Encode(c)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// launch runs a program until the test ends, and shows its output if the test fails.
func launch(t *testing.T, cmd *exec.Cmd) *drive.Process {
	t.Helper()
	p, err := drive.Start(cmd.Path, cmd)
	must(t, err)
	t.Cleanup(func() {
		if p.Kill(); t.Failed() {
			t.Log(p.Log())
		}
	})
	return p
}

// launchRelay returns once the relay has printed its URL.
func launchRelay(t *testing.T, cmd *exec.Cmd) (*drive.Process, string) {
	t.Helper()
	p := launch(t, cmd)
	line, err := p.AwaitText("running at ")
	must(t, err)
	_, url, _ := strings.Cut(line, "running at ")
	return p, strings.TrimSpace(url)
}

// relayCommand listens on free loopback ports, unless flags say otherwise.
func relayCommand(t *testing.T, flags ...string) *exec.Cmd {
	cmd := exec.Command(e2e.Programs(t).Relay, flags...)
	cmd.Env = append(os.Environ(), "SHUNT_RELAY_LISTEN=127.0.0.1:0", "SHUNT_RELAY_TURN_LISTEN=127.0.0.1:0", "SHUNT_RELAY_DATA="+t.TempDir())
	return cmd
}

func freePort(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return strings.TrimPrefix(l.Addr().String(), "127.0.0.1:")
}

// eventually polls for what another program does not announce.
func eventually(t *testing.T, try func() error) {
	t.Helper()
	tick, deadline := time.NewTicker(50*time.Millisecond), time.Now().Add(drive.Patience)
	defer tick.Stop()
	for err := try(); err != nil; err = try() {
		if now := <-tick.C; now.After(deadline) {
			t.Fatal(err)
		}
	}
}

func awaitPort(t *testing.T, port string) {
	t.Helper()
	eventually(t, func() error {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		if err == nil {
			_ = conn.Close()
		}
		return err
	})
}

func fetch(t *testing.T, client *http.Client, url string) (int, string) {
	t.Helper()
	response, err := client.Get(url)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(body)
}

type checks map[string]doctor.Check

// examine runs the doctor, whose arguments are a URL and its patience, trusting a file of roots.
func examine(t *testing.T, cmd *exec.Cmd, roots string) checks {
	t.Helper()
	cmd.Env = append(cmd.Environ(), doctorVariable+"=1", "SSL_CERT_FILE="+roots)
	out, err := cmd.Output()
	must(t, err)
	found := checks{}
	for line := range strings.Lines(string(out)) {
		var c doctor.Check
		must(t, json.Unmarshal([]byte(line), &c))
		found[c.Name] = c
	}
	return found
}

func (cs checks) pass(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		cs.say(t, name, true, "Round trip")
	}
}

func (cs checks) say(t *testing.T, name string, ok bool, words string) {
	t.Helper()
	if c := cs[name]; c.OK != ok || !strings.Contains(c.Message, words) {
		t.Errorf("%s: want OK %v and %q among %+v", name, ok, words, cs)
	}
}

func TestSIGTERMDrainsAndTheLogHoldsNoSecret(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM to send")
	}
	t.Parallel()
	relay, url := launchRelay(t, relayCommand(t, "--drain", "1h", "--log-level", "debug", "--log-format", "json",
		"--turn-secret", "hush-turn", "--host-key", "hush-key"))
	host, err := signal.Open(t.Context(), signal.Config{Relay: url, Identity: signal.NewIdentity(), HostKey: "hush-key", Password: "hush-room"}, signal.Listing{})
	must(t, err)
	defer host.Close()
	room := host.Room()

	relay.Signal(syscall.SIGTERM)
	_, err = relay.AwaitText(`"msg":"draining"`)
	must(t, err)
	if status, _ := fetch(t, http.DefaultClient, url+"/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("a draining relay's health is %d", status)
	}
	host.End()
	if status, err := relay.Wait(); status != 0 || err != nil {
		t.Errorf("the relay ended with %d, %v", status, err)
	}
	for _, secret := range []string{"hush", string(room.Invite.Code), room.ICE[1].Credential} {
		if strings.Contains(relay.Log(), secret) {
			t.Errorf("the output holds %q", secret)
		}
	}
	if !strings.Contains(relay.Log(), "--public-ip") {
		t.Error("a relay on a private address does not name the flag to set")
	}
}
