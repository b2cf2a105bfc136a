//go:build !js

package cluster

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/need"
)

func TestAGameOutlivesTheLossOfAllDataInNATS(t *testing.T) {
	need.Time(t)
	t.Parallel()
	programs := e2e.Programs(t)
	servers, nats := startNATS(t, 3)
	nodes := startNodes(t, programs.Relay, nats, 2)
	play := func(name string, at node, args ...string) *drive.Process {
		return start(t, name, exec.Command(programs.Shunt, playerArgs(t, name, at, args)...))
	}
	reserve := func(at node) string {
		out, _ := exec.Command(programs.Shunt, "account", "reserve", "Milo", "--json", "--relay", at.url, "--home", t.TempDir()).Output()
		return string(out)
	}
	if out := reserve(nodes[0]); !strings.Contains(out, `"name":"Milo"`) {
		t.Fatalf("reserving gave %s", out)
	}
	var ever time.Time
	ada := play("Ada", nodes[0], "host")
	code := await(t, ada, ever, drive.Is("hosting")).Code
	bob := play("Bob", nodes[1], "join", code)
	before := await(t, bob, ever, seated(2))

	var ports []int
	for _, s := range servers {
		ports = append(ports, natsPort(s))
		s.Shutdown()
		s.WaitForShutdown()
	}
	startNATS(t, 3, ports...)
	restarted := time.Now()
	for _, n := range nodes {
		_, err := n.AwaitText("NATS has lost the cluster's data")
		must(t, err)
		eventually(t, "the relay is healthy again", func() bool { return n.metric(t, "shunt_nats_connected") == 1 })
	}
	t.Logf("the relays worked again %v after NATS did", time.Since(restarted).Round(10*time.Millisecond))

	// A new relay knows only what the others have put back.
	fresh := startNodes(t, programs.Relay, nats, 1)[0]
	if out := reserve(fresh); !strings.Contains(out, "name_reserved") {
		t.Errorf("reserving a taken name gave %s", out)
	}
	checkUndisturbed(t, before, await(t, play("Cy", fresh, "join", code), ever, seated(3)), ada, bob)
	eventually(t, "statistics go on", func() bool { return strings.Contains(nodes[1].get(t, "/api/stats"), `"joins":3,"leaves"`) })
	killed := time.Now()
	ada.Kill()
	await(t, bob, killed, drive.Is("host_changed"))
}
