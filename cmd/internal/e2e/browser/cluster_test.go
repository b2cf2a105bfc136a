//go:build linux

package browser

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
	n := newNetwork(t, "east=open", "west=open", "ada=cone", "bob=cone")
	nats, err := server.NewServer(&server.Options{Host: natlab.ServerIPv4, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true})
	n.must(err)
	n.must(n.lab.Inside(natlab.Server, func() error { nats.Start(); return nil }))
	t.Cleanup(func() { nats.Shutdown(); nats.WaitForShutdown() })
	for _, machine := range []string{"west", "east"} {
		n.url = "http://" + n.lab.Address(machine)
		cmd := n.lab.Command(machine, n.Relay, "--listen", ":80", "--data", filepath.Join(n.dir, machine), "--nats", natlab.ServerIPv4)
		_, err := n.start(machine, cmd).AwaitText(n.url)
		n.must(err)
	}
	ada, invite := n.host("--min-players", "1")
	bob := n.chromium("bob").tab("Bob")
	bob.join(invite)
	bob.stopDrawing()
	n.awaitPath(bob.events, bob.events.Started, "direct")
	before := n.car(ada, "Bob", present)

	n.must(n.lab.Cut("east"))
	cut := time.Now()
	_, err = bob.events.AwaitText("back on the relay")
	n.must(err)
	t.Logf("the browser was on another relay %v after its own fell silent", time.Since(cut).Round(10*time.Millisecond))
	if after := n.car(ada, "Bob", present); after.Seat != before.Seat || n.hostOf(bob.events) != "Ada" {
		t.Errorf("the move turned %+v into %+v", before, after)
	}
	n.agree(ada, bob.events)

	// Only a member of the room on a living relay can be named its host.
	ada.Kill()
	if host := n.await(bob.events, cut, drive.Is("host_changed")).Host; host != "Bob" {
		t.Errorf("%s took over", host)
	}
}
