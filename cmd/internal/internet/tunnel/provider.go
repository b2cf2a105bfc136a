// Package tunnel gives a local port a public URL, through a reverse tunnel at
// one of several providers, and keeps it open. It contacts those providers, and
// the URLs that they hand out.
package tunnel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/signal"
)

// A Provider is a server that hands out public URLs.
type Provider struct {
	Name string
	// ShowsAddress says that the URL holds this machine's public address.
	ShowsAddress bool

	user, address string
	remotePort    uint16
	// emptyPassword is how this server lets in those who have no account.
	emptyPassword bool
	// command is run in place of a shell.
	command string
	// findLink returns the URL in a line of the server's output, or "".
	findLink func(line string) string
	// linkAPI, if set, is the address on the server that lists the URLs instead.
	linkAPI string
	// program, if set, is the path of cloudflared, which is run in place of SSH.
	program string
}

// publicProviders lists the public providers, best first. srv.us derives a name from the
// key and the port, so each copy of the game on one computer asks for its own port.
func publicProviders(copyNumber uint8) []Provider {
	return []Provider{
		{Name: "srv.us", user: "nomatch", address: "srv.us:22", remotePort: 1 + uint16(copyNumber), findLink: numberedLink},
		{Name: "localhost.run", user: "nokey", address: "localhost.run:22", remotePort: 80, command: "--output json", findLink: eventLink},
		{Name: "Pinggy", user: "shunt", address: "free.pinggy.io:443", emptyPassword: true, linkAPI: "localhost:4300", ShowsAddress: true},
	}
}

// Defaults returns the public providers, with cloudflared if it is on the PATH.
func Defaults(copyNumber uint8) []Provider {
	providers := publicProviders(copyNumber)
	if path, err := exec.LookPath("cloudflared"); err == nil {
		return slices.Insert(providers, len(providers)-1, Provider{Name: "Cloudflare", program: path, findLink: cloudflareLink})
	}
	return providers
}

// Parse reads ssh://USER@HOST:PORT/REMOTEPORT. The port defaults to 22 and the remote port to 80.
func Parse(text string) (Provider, error) {
	bad := func(why string) (Provider, error) {
		return Provider{}, fmt.Errorf("%.100q %s; write it as ssh://USER@HOST:PORT/REMOTEPORT", text, why)
	}
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "ssh" || u.RawQuery != "" || u.Fragment != "" {
		return bad("is not an ssh URL")
	}
	if _, has := u.User.Password(); has {
		return Provider{}, fmt.Errorf("the URL for %.100q holds a password, but tunnels log in with a key", u.Hostname())
	}
	if _, err := signal.ParseRelay("http://" + u.Host); err != nil {
		return bad("has no usable host and port")
	}
	if u.User.Username() == "" {
		return bad("names no user")
	}
	remotePort, err := strconv.ParseUint(cmp.Or(strings.Trim(u.Path, "/"), "80"), 10, 16)
	if err != nil {
		return bad("has a remote port that is not from 0 to 65535")
	}
	host := strings.ToLower(u.Hostname())
	p := Provider{Name: host, findLink: firstLink}
	// A public provider keeps its special settings when the player names it.
	for _, known := range publicProviders(0) {
		if strings.HasPrefix(known.address, host+":") {
			p = known
		}
	}
	p.user, p.address, p.remotePort = u.User.Username(), net.JoinHostPort(host, cmp.Or(u.Port(), "22")), uint16(remotePort)
	return p, nil
}

var (
	colourCode  = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`)
	webURL      = regexp.MustCompile(`(?i)https?://[^\s,"'<>|\x00-\x1f]+`)
	numberedURL = regexp.MustCompile(`^\d+: `)
)

// firstLink returns the first http or https URL in a line.
func firstLink(line string) string {
	found := webURL.FindString(colourCode.ReplaceAllString(line, ""))
	link, _ := signal.ParseRelay(strings.TrimRight(found, ".;!)")) // a bad one is no link
	return link
}

// numberedLink reads "1: https://NAME/", and passes over the support link that srv.us prints first.
func numberedLink(line string) string {
	if !numberedURL.MatchString(line) {
		return ""
	}
	return firstLink(line)
}

// eventLink reads the JSON events of localhost.run.
func eventLink(line string) string {
	var e struct{ Event, Address string }
	if json.Unmarshal([]byte(line), &e) != nil || e.Event != "tcpip-forward" {
		return ""
	}
	return firstLink("https://" + e.Address)
}

// cloudflareLink passes over the links to terms and help, and the API that errors name.
func cloudflareLink(line string) string {
	if link := firstLink(line); strings.HasSuffix(link, ".trycloudflare.com") && link != "https://api.trycloudflare.com" {
		return link
	}
	return ""
}
