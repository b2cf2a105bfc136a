//go:build !js

package cluster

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
	"github.com/shunt/shunt/cmd/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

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

// startNATS runs JetStream on one server or on a cluster, with empty stores,
// and returns their URLs. The servers take the given client ports, or else free ones.
func startNATS(tb testing.TB, count int, ports ...int) (servers []*server.Server, urls string) {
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
		if ports != nil {
			options.Port = ports[i]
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

func natsPort(s *server.Server) int { return s.Addr().(*net.TCPAddr).Port }

func start(tb testing.TB, name string, cmd *exec.Cmd) *drive.Process {
	p, err := drive.Start(name, cmd)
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
	web *http.Client
}

func startNodes(tb testing.TB, program, nats string, count int) []node {
	nodes := make([]node, count)
	for i := range nodes {
		nodes[i].Process = start(tb, fmt.Sprint("relay ", i), exec.Command(program,
			"--listen", "127.0.0.1:0", "--turn-listen", "127.0.0.1:0", "--data", tb.TempDir(), "--max-per-ip", "0", "--nats", nats))
	}
	for i := range nodes {
		line, err := nodes[i].AwaitText("running at http")
		must(tb, err)
		nodes[i].url = regexp.MustCompile(`http://[\d.:]+`).FindString(line)
		nodes[i].web = http.DefaultClient
	}
	return nodes
}

func (n node) get(tb testing.TB, path string) string {
	resp, err := n.web.Get(n.url + path)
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

// hasRoomOf reports whether the relay has a room, with so many players connected.
func (n node) hasRoomOf(tb testing.TB, players int) bool {
	return n.metric(tb, "shunt_rooms") == 1 && strings.Contains(n.get(tb, "/api/stats"), fmt.Sprintf(`"now":{"players":%d,`, players))
}

// playerArgs completes the arguments of a bot-driven player.
func playerArgs(tb testing.TB, name string, at node, args []string) []string {
	return append(args, "--relay", at.url, "--name", name, "--home", tb.TempDir(), "--headless", "--json", "--no-lan", "--autopilot")
}

func await(tb testing.TB, p *drive.Process, since time.Time, match func(drive.Event) bool) drive.Event {
	tb.Helper()
	e, err := p.Await(since, match)
	must(tb, err)
	return e
}

func seated(n int) func(drive.Event) bool {
	return func(e drive.Event) bool { return e.Event == "status" && len(e.Players) == n }
}

func onPath(path string) func(drive.Event) bool {
	return func(e drive.Event) bool { return e.Event == "path" && e.Path == path }
}

// checkUndisturbed checks that everyone has kept their seat, and the room its host.
func checkUndisturbed(tb testing.TB, before, after drive.Event, players ...*drive.Process) {
	tb.Helper()
	for _, was := range before.Players {
		if is, ok := after.Players.Find(was.Name); !ok || is.Seat != was.Seat || is.Away {
			tb.Errorf("%+v became %+v", was, is)
		}
	}
	for _, p := range players {
		if changes := p.Events("host_changed"); len(changes) > 0 {
			tb.Errorf("%s saw %+v", p.Name, changes)
		}
	}
}
