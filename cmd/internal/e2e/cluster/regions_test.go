//go:build !js

package cluster

import (
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/natlab"
	"github.com/shunt/shunt/cmd/internal/need"
)

// regions is two relays' machines, a round trip of 100 ms apart. Ada and NATS
// are near the eastern one, and Bob is near the western.
type regions struct {
	testing.TB
	lab        *natlab.Lab
	programs   drive.Programs
	east, west node
}

func newRegions(t testing.TB, homeKind string) *regions {
	need.Time(t)
	need.Root(t)
	need.Programs(t, natlab.Programs()...)
	programs := e2e.Programs(t)
	lab, err := natlab.Up("east=open", "ada="+homeKind, "ocean=region:50", "west=open", "bob="+homeKind)
	must(t, err)
	t.Cleanup(func() { must(t, lab.Down()) })
	nats, err := server.NewServer(&server.Options{Host: natlab.ServerIPv4, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true})
	must(t, err)
	must(t, lab.Inside(natlab.Server, func() error { nats.Start(); return nil }))
	t.Cleanup(func() { nats.Shutdown(); nats.WaitForShutdown() })
	c := &regions{TB: t, lab: lab, programs: programs}
	c.east, c.west = c.relay("east"), c.relay("west")
	eventually(t, "the relays know each other", func() bool { return c.east.knows(t, c.west) && c.west.knows(t, c.east) })
	return c
}

func (c *regions) relay(machine string) node {
	p := start(c, machine, c.lab.Command(machine, c.programs.Relay, "--listen", ":80", "--data", c.TempDir(), "--nats", natlab.ServerIPv4))
	_, err := p.AwaitText("running at http")
	must(c, err)
	dial := func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		err = c.lab.Inside(machine, func() (err error) {
			conn, err = new(net.Dialer).DialContext(ctx, network, address)
			return err
		})
		return conn, err
	}
	return node{Process: p, url: "http://" + c.lab.Address(machine), web: &http.Client{Transport: &http.Transport{DialContext: dial}}}
}

// knows reports whether the relay's pages may connect to another.
func (n node) knows(tb testing.TB, other node) bool {
	resp, err := n.web.Head(n.url + "/stats")
	must(tb, err)
	defer resp.Body.Close()
	return strings.Contains(resp.Header.Get("Content-Security-Policy"), "ws"+strings.TrimPrefix(other.url, "http")+" ")
}

func (c *regions) play(name string, at node, args ...string) *drive.Process {
	return start(c, name, c.lab.Command(strings.ToLower(name), c.programs.Shunt, playerArgs(c, name, at, args)...))
}

func TestPlayersMeetThroughTheTURNOfTheirNearestRelays(t *testing.T) {
	t.Parallel()
	c := newRegions(t, "tcponly")
	var ever time.Time
	ada := c.play("Ada", c.west, "host")
	invite := await(t, ada, ever, drive.Is("hosting")).Invite
	if !strings.HasPrefix(invite, c.east.url+"/") {
		t.Fatalf("Ada is not at her nearest relay: %s", invite)
	}
	bob := c.play("Bob", c.east, "join", invite)
	await(t, bob, ever, onPath("turn-tcp"))
	// Neither home lets UDP out, so a relay's TURN carries only what its own player sends or gets.
	const aFewSeconds = 20_000
	eventually(t, "the game crosses both relays", func() bool {
		return c.east.metric(t, "shunt_turn_bytes_total") > aFewSeconds && c.west.metric(t, "shunt_turn_bytes_total") > aFewSeconds
	})
	paths := bob.Events("path")
	if compared, err := drive.Agree(ada, bob); err != nil || compared == 0 || paths[len(paths)-1].Path != "turn-tcp" {
		t.Errorf("%d reports were compared (%v) on %+v", compared, err, paths)
	}
}

func TestAGameOutlivesItsRelaysLine(t *testing.T) {
	t.Parallel()
	for kind, path := range map[string]string{"cone": "direct", "tcponly": "turn-tcp"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			c := newRegions(t, kind)
			var ever time.Time
			ada := c.play("Ada", c.east, "host")
			bob := c.play("Bob", c.west, "join", await(t, ada, ever, drive.Is("hosting")).Code)
			await(t, bob, ever, onPath(path))
			before := await(t, bob, time.Now(), func(e drive.Event) bool { return seated(2)(e) && e.Phase == "playing" })

			time.Sleep(rand.N(2 * time.Second)) // to any point between two pings
			must(t, c.lab.Cut("east"))
			cut := time.Now()
			eventually(t, "both are on the other relay", func() bool { return c.west.hasRoomOf(t, 2) })
			t.Logf("the room was whole again %v after its relay fell silent", time.Since(cut).Round(10*time.Millisecond))
			after := await(t, bob, time.Now(), func(e drive.Event) bool { return seated(2)(e) && !e.Players[0].Away && !e.Players[1].Away })
			checkUndisturbed(t, before, after, ada, bob)
			if compared, err := drive.Agree(ada, bob); err != nil || compared == 0 {
				t.Errorf("%d reports were compared: %v", compared, err)
			}
		})
	}
}
