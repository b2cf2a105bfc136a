//go:build linux

package browsertest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

func TestABrowserMovesToAnotherRelayOfItsCluster(t *testing.T) {
	t.Parallel()
	w := newTown(t, "east=open", "west=open", "ada=cone", "bob=cone")
	nats, err := server.NewServer(&server.Options{Host: natlab.ServerIPv4, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true})
	w.must(err)
	w.must(w.lab.Inside(natlab.Server, func() error { nats.Start(); return nil }))
	t.Cleanup(func() { nats.Shutdown(); nats.WaitForShutdown() })
	for _, machine := range []string{"west", "east"} {
		w.url = "http://" + w.lab.Address(machine)
		cmd := w.lab.Command(machine, w.Relay, "--listen", ":80", "--data", filepath.Join(w.dir, machine), "--nats", natlab.ServerIPv4)
		_, err := w.start(machine, cmd).AwaitText(w.url)
		w.must(err)
	}
	ada, invite := w.host("--min-players", "1")
	bob := w.chromium("bob").tab("Bob")
	bob.join(invite)
	bob.stopDrawing()
	w.reach(bob.events, bob.events.Started, "direct")
	before := w.car(ada, "Bob", present)

	w.must(w.lab.Cut("east"))
	cut := time.Now()
	_, err = bob.events.AwaitText("back on the relay")
	w.must(err)
	t.Logf("the browser was on another relay %v after its own fell silent", time.Since(cut).Round(10*time.Millisecond))
	if after := w.car(ada, "Bob", present); after.Seat != before.Seat || w.hostOf(bob.events) != "Ada" {
		t.Errorf("the move turned %+v into %+v", before, after)
	}
	w.agree(ada, bob.events)

	// Only a member of the room on a living relay can be named its host.
	ada.Kill()
	if host := w.await(bob.events, cut, drive.Is("host_changed")).Host; host != "Bob" {
		t.Errorf("%s took over", host)
	}
}
