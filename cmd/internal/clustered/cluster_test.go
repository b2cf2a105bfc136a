//go:build !js

package clustered

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/need"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for began := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > drive.Patience {
			tb.Fatal("never happened: ", what)
		}
	}
}

// startNATS runs JetStream on one server or on a cluster, and returns their URLs.
func startNATS(tb testing.TB, count int) (servers []*server.Server, urls string) {
	var routes []string
	for range count {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		must(tb, err)
		routes = append(routes, "nats://"+l.Addr().String())
		must(tb, l.Close())
	}
	for i, route := range server.RoutesFromStr(strings.Join(routes, ",")) {
		options := &server.Options{
			ServerName: fmt.Sprint("n", i), Host: "127.0.0.1", Port: server.RANDOM_PORT,
			JetStream: true, StoreDir: tb.TempDir(), NoSigs: true, NoLog: true,
		}
		if count > 1 {
			port, _ := strconv.Atoi(route.Port())
			options.Cluster = server.ClusterOpts{Name: "shunt", Host: "127.0.0.1", Port: port}
			options.Routes = server.RoutesFromStr(strings.Join(routes, ","))
		}
		s, err := server.NewServer(options)
		must(tb, err)
		s.Start()
		tb.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
		servers = append(servers, s)
	}
	for _, s := range servers {
		if !s.ReadyForConnections(drive.Patience) {
			tb.Fatal("NATS did not start")
		}
		urls += "," + s.ClientURL()
	}
	eventually(tb, "NATS has a leader", func() bool {
		return count == 1 || servers[0].JetStreamIsCurrent() && len(servers[0].JetStreamClusterPeers())+len(servers[1].JetStreamClusterPeers())+len(servers[2].JetStreamClusterPeers()) == count
	})
	return servers, urls[1:]
}

func start(tb testing.TB, name, program string, args ...string) *drive.Process {
	p, err := drive.Start(name, exec.Command(program, args...))
	must(tb, err)
	tb.Cleanup(func() {
		if p.Kill(); tb.Failed() {
			tb.Log(p.Log())
		}
	})
	return p
}

type node struct {
	*drive.Process
	url string
}

func startNodes(tb testing.TB, program, nats string, count int) []node {
	nodes := make([]node, count)
	for i := range nodes {
		nodes[i].Process = start(tb, fmt.Sprint("relay ", i), program,
			"--listen", "127.0.0.1:0", "--turn-listen", "127.0.0.1:0", "--data", tb.TempDir(), "--max-per-ip", "0", "--nats", nats)
	}
	for i := range nodes {
		line, err := nodes[i].AwaitText("running at http")
		must(tb, err)
		nodes[i].url = regexp.MustCompile(`http://[\d.:]+`).FindString(line)
	}
	return nodes
}

func (n node) get(tb testing.TB, path string) string {
	resp, err := http.Get(n.url + path)
	must(tb, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(tb, err)
	return string(body)
}

func (n node) metric(tb testing.TB, name string) float64 {
	_, rest, found := strings.Cut(n.get(tb, "/metrics"), "\n"+name+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	if !found || err != nil {
		tb.Fatalf("no metric %s", name)
	}
	return value
}

func TestAGameOutlivesItsRelayAndANATSServer(t *testing.T) {
	need.Time(t)
	programs, err := drive.Build(t.TempDir())
	must(t, err)
	servers, nats := startNATS(t, 3)
	nodes := startNodes(t, programs.Relay, nats, 3)
	play := func(name string, at node, args ...string) *drive.Process {
		return start(t, name, programs.Shunt, append(args, "--relay", at.url, "--name", name, "--home", t.TempDir(), "--headless", "--json", "--no-lan", "--autopilot")...)
	}
	await := func(p *drive.Process, since time.Time, match func(drive.Event) bool) drive.Event {
		t.Helper()
		e, err := p.Await(since, match)
		must(t, err)
		return e
	}
	seated := func(n int) func(drive.Event) bool {
		return func(e drive.Event) bool { return e.Event == "status" && len(e.Players) == n }
	}
	direct := func(e drive.Event) bool { return e.Event == "path" && e.Path == "direct" }

	var ever time.Time
	ada := play("Ada", nodes[0], "host")
	code := await(ada, ever, drive.Is("hosting")).Code
	bob, cy := play("Bob", nodes[1], "join", code), play("Cy", nodes[2], "join", code)
	await(bob, ever, direct)
	await(cy, ever, direct)
	before := await(bob, ever, seated(3))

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
			if n.metric(t, "shunt_rooms") == 1 && strings.Contains(n.get(t, "/api/stats"), `"now":{"players":3,`) {
				return true
			}
		}
		return false
	})
	t.Logf("the room was whole again %v after its relay was killed", time.Since(killed).Round(10*time.Millisecond))
	di := play("Di", rest[0], "join", code)
	after := await(di, ever, seated(4))
	for _, was := range before.Players {
		if is, _ := after.Players.Find(was.Name); is.Seat != was.Seat || is.Away {
			t.Errorf("%+v became %+v", was, is)
		}
	}
	for _, p := range []*drive.Process{ada, bob, cy} {
		if changes := p.Events("host_changed"); len(changes) > 0 {
			t.Errorf("%s saw %+v", p.Name, changes)
		}
	}

	// Two NATS servers of three are enough to name a successor.
	servers[0].Shutdown()
	killed = time.Now()
	ada.Kill()
	successor := await(bob, killed, drive.Is("host_changed")).Host
	for _, p := range []*drive.Process{bob, cy, di} {
		await(p, time.Now(), func(e drive.Event) bool { return e.Event == "status" && e.Host == successor })
	}
	if compared, err := drive.Agree(ada, bob, cy, di); err != nil || compared == 0 {
		t.Errorf("%d reports were compared: %v", compared, err)
	}
}
