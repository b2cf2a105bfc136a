//go:build linux

package browser

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/need"
)

// firefoxPreferences print the console, allow WebGL in software and skip the welcome.
const firefoxPreferences = `
user_pref("devtools.console.stdout.content", true);
user_pref("webgl.force-enabled", true);
user_pref("layout.frame_rate", 10);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
`

func TestFirefoxPlaysDirectlyAndThroughTURN(t *testing.T) {
	if os.Getenv("SHUNT_TEST_FIREFOX") == "" {
		t.Skip("set SHUNT_TEST_FIREFOX=1 to run Firefox too")
	}
	need.Programs(t, "firefox-esr")
	for kind, path := range map[string]string{"cone": "direct", "symmetric": "turn-udp"} {
		t.Run(path, func(t *testing.T) {
			n := newNetwork(t, "ada=cone", "fox="+kind)
			n.relay()
			ada, invite := n.host("--bots", "3")
			display := n.display()
			fox := n.firefox("fox", display, invite+"?json&verbose&autopilot&name=Fox")
			n.awaitPath(fox, fox.Started, path)
			n.status(fox, func(e drive.Event) bool { return e.Phase == "playing" })
			start := n.car(ada, "Fox", present)
			n.car(ada, "Fox", func(car drive.Player) bool { return car.X != start.X })
			n.agree(ada, fox)
			// The picture is only for looking at.
			_ = exec.Command("import", "-display", display, "-window", "root", filepath.Join(t.ArtifactDir(), "firefox-"+path+".png")).Run()
		})
	}
}

// firefox opens a page and follows its console.
func (n *network) firefox(home, display, url string) *drive.Process {
	n.Helper()
	profile := filepath.Join(n.dir, home)
	n.must(os.MkdirAll(profile, 0o700))
	n.must(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	cmd := n.lab.Command(home, "firefox-esr", "--no-remote", "--profile", profile, "--width", "640", "--height", "480", url)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + profile, "DISPLAY=" + display}
	out, err := cmd.StdoutPipe()
	n.must(err)
	n.must(cmd.Start())
	r, console := io.Pipe()
	go func() {
		defer console.Close()
		for lines := bufio.NewScanner(out); lines.Scan(); {
			text, err := strconv.Unquote(strings.TrimPrefix(lines.Text(), "console.log: "))
			if err != nil {
				text = lines.Text()
			}
			fmt.Fprintln(console, text)
		}
	}()
	n.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return drive.Follow("Fox", r)
}
