//go:build linux

package browser

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/natlab"
	"github.com/shunt/shunt/cmd/internal/need"
)

const module = "github.com/shunt/shunt"

// shell runs a script in dir, with args as $1 and so on, and returns what it printed.
func (n *network) shell(dir, script string, args ...string) string {
	n.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		n.Fatalf("%s: %v\n%s%s", script, err, out, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// outsideCheckout prepares a program to run in a home, outside the checkout and with no cached client.
func (n *network) outsideCheckout(home, program string, args ...string) *exec.Cmd {
	cmd := n.lab.Command(home, "env", append([]string{"XDG_CACHE_HOME=" + filepath.Join(n.dir, "cache"), program}, args...)...)
	cmd.Dir = n.dir
	return cmd
}

func (n *network) joinByBrowser(host *drive.Process, invite string) {
	n.Helper()
	guest := n.chromium("friend").tab("Bo")
	guest.join(invite)
	n.car(host, "Bo", present)
	n.agree(host, guest.events)
}

func TestAReleaseHostsABrowserWithNoGoInstalled(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "home=open", "friend=cone")
	const community = "http://" + natlab.ServerIPv4 + ":9293"
	n.shell(e2e.Checkout, `go run ./cmd/shunt-release --no-trimpath --quick --version v9.9.9 --platforms "linux/$1" --default-relay "$2" --out "$3"`,
		runtime.GOARCH, community, n.dir)
	n.shell(n.dir, "sha256sum --check SHA256SUMS; tar -xzf shunt-v9.9.9-linux-*.tar.gz --strip-components 1")
	for _, program := range []string{"shunt", "shunt-relay"} {
		if got := n.shell(n.dir, `./"$1" --version`, program); !strings.HasPrefix(got, program+" v9.9.9, ") || !strings.Contains(got, "protocol 1") {
			t.Errorf("the version is %q", got)
		}
	}
	notices := n.shell(n.dir, "cat THIRD-PARTY-NOTICES.txt")
	for _, name := range []string{"The Go standard library", "github.com/pion/turn/v4", "github.com/hajimehoshi/ebiten/v2", "Bigelow & Holmes"} {
		if !strings.Contains(notices, name) {
			t.Errorf("the notices leave out %s", name)
		}
	}

	_, err := n.start("relay", n.outsideCheckout(natlab.Server, "PATH=/nowhere", "./shunt-relay", "--data", "data")).AwaitText(community)
	n.must(err)
	host := n.start("Ada", n.outsideCheckout("home", "PATH=/nowhere", "./shunt", "host", "--headless", "--json", "--autopilot"))
	invite := n.await(host, host.Started, drive.Is("hosting")).Invite
	if !strings.HasPrefix(invite, community) {
		t.Fatalf("the invite %s is not on the built-in relay", invite)
	}
	n.joinByBrowser(host, invite)
}

func TestAProgramInstalledFromGitHostsABrowser(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "home=open", "friend=cone")
	need.Programs(t, "git")
	repo := filepath.Join(n.dir, "repo")
	// Fixed dates give the same files the same version, and so the use of the build cache.
	commit := n.shell(e2e.Checkout, `export GIT_DIR="$1" GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_DATE=2020-01-01T00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00Z
		git init --quiet --bare
		git --work-tree . add --all
		git --work-tree . -c user.name=test -c user.email=test@example.org commit --quiet --message test
		git rev-parse HEAD`, repo)
	t.Cleanup(func() {
		n.shell(n.dir, `cd "$(go env GOMODCACHE)"
			for copy in "$1"@*-"$2"; do [ ! -e "$copy" ] || { chmod -R u+w "$copy"; rm -r "$copy"; }; done
			rm -f "cache/download/$1/@v/"*-"$2".*`, module, commit[:12])
	})
	n.shell(n.dir, `GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$3.insteadOf" GIT_CONFIG_VALUE_0="https://$1" \
		GOPRIVATE="$1" GONOSUMDB='*' GOBIN="$PWD" go install -ldflags='-s -w' "$1/cmd/shunt@$2"`, module, commit, repo)
	n.must(os.RemoveAll(repo))

	host := n.start("Ada", n.outsideCheckout("home", "./shunt", "host", "--headless", "--json", "--autopilot"))
	invite := n.await(host, host.Started, drive.Is("hosting")).Invite
	n.awaitBuild(strings.Split(invite, "/j/")[0])
	n.joinByBrowser(host, invite)
}

// awaitBuild asks for the client as a page does, with more patience than a tab has.
func (n *network) awaitBuild(relay string) {
	n.Helper()
	client := &http.Client{Transport: n.transport("friend")}
	var status clientStatus
	for poll, began := time.Tick(250*time.Millisecond), time.Now(); status.Wasm == ""; <-poll {
		resp, err := client.Get(relay + "/client/status")
		n.must(err)
		n.must(errors.Join(json.NewDecoder(resp.Body).Decode(&status), resp.Body.Close()))
		if status.Problem != "" || time.Since(began) > buildTimeout {
			n.Fatalf("no client was built: %+v", status)
		}
	}
}
