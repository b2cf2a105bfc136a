// Package natlab builds a small internet of homes behind real kernel NATs, out
// of Linux network namespaces, for tests and benchmarks. Nothing leads out of a
// lab. The work is done by natlab.sh, which can also be run by hand.
package natlab

import (
	"bytes"
	"crypto/rand"
	_ "embed" // for the script
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

//go:embed natlab.sh
var script string

// The machine that every lab has, and its addresses.
const (
	Server     = "server"
	ServerIPv4 = "203.0.113.1"
	ServerIPv6 = "2001:db8::1"
)

// Programs lists what a lab needs on the PATH, besides root.
func Programs() []string {
	return []string{"bash", "ip", "nft", "sysctl", "conntrack", "vde_switch", "wirefilter", "tayga"}
}

// A Lab is a running set of homes. Labs are independent of each other.
type Lab struct {
	prefix    string
	addresses map[string]string
}

// Up builds a lab. Each home is NAME=KIND or NAME=KIND:MS, as natlab.sh explains.
func Up(homes ...string) (*Lab, error) {
	l := &Lab{prefix: "shunt-" + rand.Text()[:8], addresses: map[string]string{}}
	out, err := l.run(append([]string{"up"}, homes...)...)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(out) {
		name, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		l.addresses[name] = address
	}
	return l, nil
}

// Address is the public IPv4 address that a home has now.
func (l *Lab) Address(home string) string { return l.addresses[home] }

// Command prepares a program to run on a home's machine.
func (l *Lab) Command(home, program string, args ...string) *exec.Cmd {
	return exec.Command("ip", append([]string{"netns", "exec", l.prefix + "." + home, program}, args...)...)
}

// Cut silently drops everything on a home's line until Mend.
func (l *Lab) Cut(home string) error { return l.do("cut", home) }

// Mend ends a Cut.
func (l *Lab) Mend(home string) error { return l.do("mend", home) }

// Loss drops a share of a home's packets each way.
func (l *Lab) Loss(home string, percent int) error { return l.do("loss", home, strconv.Itoa(percent)) }

// Rebind gives a home a new public address and makes its NAT forget everything.
func (l *Lab) Rebind(home string) error {
	out, err := l.run("rebind", home)
	l.addresses[home] = strings.TrimSpace(strings.TrimPrefix(out, home))
	return err
}

// DNS makes a name lead to an IPv4 address. A program sees only the names of a lab that had one when it started.
func (l *Lab) DNS(name, address string) error { return l.do("dns", name, address) }

// Map lets a home's router map ports by "pcp", "natpmp" or "upnp". It needs
// miniupnpd, and changes the home's address. Leases by PCP last 4 s.
func (l *Lab) Map(home, protocol string) error {
	out, err := l.run("map", home, protocol)
	if address, moved := strings.CutPrefix(out, home+" "); moved {
		l.addresses[home] = strings.TrimSpace(address)
	}
	return err
}

// Mappings counts the ports that a home's router has mapped.
func (l *Lab) Mappings(home string) (int, error) {
	out, err := l.Command(home+".router", "nft", "list", "chain", "inet", "mapped", "pre").Output()
	return bytes.Count(out, []byte("dnat")), err
}

// Uplink limits what a home sends, behind a long queue such as modems have.
func (l *Lab) Uplink(home string, megabits int) error {
	return l.do("uplink", home, strconv.Itoa(megabits))
}

// Count returns the IP bytes that have crossed a home's line so far.
func (l *Lab) Count(home string) (down, up int, err error) {
	out, err := l.run("count", home)
	if err != nil {
		return 0, 0, err
	}
	if _, err := fmt.Sscan(out, &down, &up); err != nil {
		return 0, 0, fmt.Errorf("reading natlab's counters from %q: %w", out, err)
	}
	return down, up, nil
}

// Down ends every process in the lab and removes it.
func (l *Lab) Down() error { return l.do("down") }

func (l *Lab) do(args ...string) error {
	_, err := l.run(args...)
	return err
}

func (l *Lab) run(args ...string) (string, error) {
	cmd := exec.Command("bash", append([]string{"-c", script, "natlab"}, args...)...)
	cmd.Env = append(os.Environ(), "NATLAB_PREFIX="+l.prefix)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("natlab %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}
