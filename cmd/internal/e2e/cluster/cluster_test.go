//go:build !js

package cluster

import (
	"os/exec"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/need"
)

func TestAGameOutlivesItsRelayAndANATSServer(t *testing.T) {
	need.Time(t)
	programs := e2e.Programs(t)
	servers, nats := startNATS(t, 3)
	nodes := startNodes(t, programs.Relay, nats, 3)
	play := func(name string, at node, args ...string) *drive.Process {
		return start(t, name, exec.Command(programs.Shunt, playerArgs(t, name, at, args)...))
	}
	var ever time.Time
	ada := play("Ada", nodes[0], "host")
	code := await(t, ada, ever, drive.Is("hosting")).Code
	bob, cy := play("Bob", nodes[1], "join", code), play("Cy", nodes[2], "join", code)
	await(t, bob, ever, onPath("direct"))
	await(t, cy, ever, onPath("direct"))
	before := await(t, bob, ever, seated(3))

	// The room's own relay is the one that counts it.
	home, rest := node{}, []node{}
	for _, n := range nodes {
		if n.metric(t, "shunt_rooms") == 1 {
			home = n
		} else {
			rest = append(rest, n)
		}
	}
	killed := time.Now()
	home.Kill()
	eventually(t, "all three are on another relay", func() bool {
		for _, n := range rest {
			if n.hasRoomOf(t, 3) {
				return true
			}
		}
		return false
	})
	t.Logf("the room was whole again %v after its relay was killed", time.Since(killed).Round(10*time.Millisecond))
	di := play("Di", rest[0], "join", code)
	after := await(t, di, ever, seated(4))
	checkUndisturbed(t, before, after, ada, bob, cy)

	// Two NATS servers of three are enough to name a successor.
	servers[0].Shutdown()
	killed = time.Now()
	ada.Kill()
	successor := await(t, bob, killed, drive.Is("host_changed")).Host
	for _, p := range []*drive.Process{bob, cy, di} {
		await(t, p, time.Now(), func(e drive.Event) bool { return e.Event == "status" && e.Host == successor })
	}
	if compared, err := drive.Agree(ada, bob, cy, di); err != nil || compared == 0 {
		t.Errorf("%d reports were compared: %v", compared, err)
	}
}
