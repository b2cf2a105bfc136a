//go:build !js

package browserbench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

const (
	// The line between the relay and the visitor has these megabits a second, and 25 ms each way.
	megabits    = 10
	visitorHome = "visitor"
	visitorLine = visitorHome + "=cone:25"
	hostHome    = "host"
	// warmUp lets the round start and Chromium optimise the code, before frames are timed for span.
	warmUp, span = 8 * time.Second, 10 * time.Second
	cars         = 8
)

// Figures are the results of one trial.
type Figures struct {
	// Download is the bytes of all bodies that a first visit fetches, and Encoding that of the game among them.
	Download int    `json:"download_bytes"`
	Encoding string `json:"encoding"`
	// FirstVisit and SecondVisit run from following the link to the first frame in the room.
	FirstVisit  float64 `json:"first_visit_ms"`
	SecondVisit float64 `json:"second_visit_ms"`
	// Script is the processor time of all the page's scripts, over the frames drawn.
	Script    float64 `json:"script_ms_a_frame"`
	FrameRate float64 `json:"frames_a_second"`
}

// A trial is a lab with one release's relay in it.
type trial struct {
	lab           *natlab.Lab
	programs, dir string
	relay         string // its URL
	certificate   string // a file, or empty on plain http
}

// Try has a new player join a room of a release, whose programs are in a folder, and
// drive. They then quit the browser, start it again, and join another room.
func Try(ctx context.Context, programs string, https bool) (f Figures, err error) {
	t := &trial{programs: programs}
	if t.dir, err = os.MkdirTemp("", "shunt-visit"); err != nil {
		return f, err
	}
	defer os.RemoveAll(t.dir)
	if t.lab, err = natlab.Up(hostHome+"=open", visitorLine); err != nil {
		return f, err
	}
	defer func() { err = errors.Join(err, t.lab.Down()) }()
	if err := errors.Join(t.lab.Uplink(natlab.Server, megabits), t.startRelay(https)); err != nil {
		return f, err
	}
	if f.FirstVisit, err = t.visit(ctx, func(b *browser) error { return errors.Join(b.weigh(&f), b.drive(&f)) }); err != nil {
		return f, err
	}
	f.SecondVisit, err = t.visit(ctx, func(*browser) error { return nil })
	return f, err
}

func (t *trial) start(home, program string, args ...string) (*drive.Process, error) {
	cmd := t.lab.Command(home, filepath.Join(t.programs, program), args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SHUNT_HOME=" + filepath.Join(t.dir, home), "SSL_CERT_FILE=" + t.certificate}
	return drive.Start(program, cmd)
}

func (t *trial) startRelay(https bool) error {
	t.relay = "http://" + natlab.ServerIPv4
	args := []string{"--listen", ":80"}
	if https {
		certificate, key, err := natlab.Certificate(t.dir)
		if err != nil {
			return err
		}
		t.relay, t.certificate = "https://"+natlab.ServerIPv4, certificate
		args = []string{"--listen", ":443", "--tls-cert", certificate, "--tls-key", key}
	}
	relay, err := t.start(natlab.Server, "shunt-relay", append(args, "--data", filepath.Join(t.dir, "relay"))...)
	if err == nil {
		_, err = relay.AwaitText("://" + natlab.ServerIPv4)
	}
	return err
}

// visit joins a new room in a new browser, does something there, and returns the milliseconds to a seat.
func (t *trial) visit(ctx context.Context, seated func(*browser) error) (took float64, err error) {
	host, err := t.start(hostHome, "shunt", "host", "--relay", t.relay, "--headless", "--json", "--autopilot", "--bots", fmt.Sprint(cars-2), "--round", "10m")
	if err != nil {
		return 0, err
	}
	defer host.Kill()
	hosting, err := host.Await(host.Started, drive.Is("hosting"))
	if err != nil {
		return 0, err
	}
	b, err := t.openBrowser(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, b.quit()) }()
	if took, err = b.follow(hosting.Invite + "?name=Visitor"); err != nil {
		return 0, err
	}
	if _, err := host.Await(host.Started, func(e drive.Event) bool { return e.Event == "status" && len(e.Players) == cars }); err != nil {
		return 0, err
	}
	return took, seated(b)
}
