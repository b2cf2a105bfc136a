//go:build !js

package shunt

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

// A scripted is a program whose standard input the test writes.
type scripted struct {
	*drive.Process
	t     *testing.T
	stdin io.Writer
}

func scriptTest(t *testing.T, programs ...string) (shunt, relayURL string) {
	t.Parallel()
	need.Time(t)
	need.Programs(t, programs...)
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send the signal that ends a script")
	}
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return e2e.Programs(t).Shunt, server.URL()
}

func startScripted(t *testing.T, name, home string, args ...string) scripted {
	cmd := exec.Command(args[0], append(args[1:], "--headless", "--no-lan", "--name", name, "--home", home)...)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	p, err := drive.Start(name, cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Signal(os.Interrupt)
		if _, err := p.Wait(); err != nil {
			t.Error(err)
		}
	})
	return scripted{p, t, stdin}
}

func (s scripted) prints(text string) string {
	s.t.Helper()
	line, err := s.AwaitText(text)
	if err != nil {
		s.t.Fatalf("awaiting %s: %v", text, err)
	}
	return line
}

func (s scripted) invite() string {
	_, invite, _ := strings.Cut(s.prints("Invite: "), "Invite: ")
	return invite
}

func (s scripted) send(line string) { fmt.Fprintln(s.stdin, line) }

func keyedHome(t *testing.T) (dir, key string) {
	dir = t.TempDir()
	home, err := signal.OpenHome(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer home.Close()
	return dir, home.Identity.Player().Key.String()
}

func TestTheAdminBotRunsARoom(t *testing.T) {
	shunt, url := scriptTest(t, "python3")
	home, key := keyedHome(t)
	bot := startScripted(t, "bot", t.TempDir(), "python3", filepath.Join(e2e.Checkout, "docs/scripts/admin_bot.py"), shunt, "host", "--relay", url, "--admin", key)
	bot.prints("Ready.")
	ada := startScripted(t, "ada", home, shunt, "join", bot.invite(), "--commands")
	bob := startScripted(t, "bøb", t.TempDir(), shunt, "join", bot.invite(), "--commands")
	startScripted(t, "The Admin", t.TempDir(), shunt, "join", bot.invite(), "--json").prints(`"reason":"not_approved"`)
	ada.prints("Welcome, ada.")
	bob.prints("Welcome, bøb.")
	bob.send(`{"command":"chat","text":"!kick ada"}`)
	bob.prints("That is for admins.")
	if _, err := ada.Await(time.Now(), drive.Is("status")); err != nil { // from which the bot learns who is an admin
		t.Fatal(err)
	}
	ada.send(`{"command":"chat","text":"!kick cy"}`)
	ada.prints("Nobody in the room is called")
	ada.send(`{"command":"chat","text":"!ban bøb"}`)
	ada.prints(`"reason":"banned"`)
	bob.prints(`"reason":"kicked"`)
	if strings.Contains(ada.Log(), "!kick ada") || strings.Contains(bob.Log(), "!kick cy") {
		t.Errorf("a line for the bot was shown to another player:\n%s%s", ada.Log(), bob.Log())
	}
}

func TestTheWinnerStaysOnAndTheResultIsPosted(t *testing.T) {
	shunt, url := scriptTest(t, "node")
	posts := make(chan string, 16)
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- string(body)
	}))
	t.Cleanup(chat.Close)
	home, key := keyedHome(t)
	bot := startScripted(t, "bot", t.TempDir(), "node", filepath.Join(e2e.Checkout, "docs/scripts/winner_stays.mjs"), shunt, "host",
		"--relay", url, "--admin", key, "--rounds", "1", "--round", "1s", "--webhook", chat.URL+"/SECRET", "--verbose")
	ada := startScripted(t, "ada", home, shunt, "join", bot.invite(), "--commands")
	ada.prints(`"joined"`)
	winner := startScripted(t, "@everyone", t.TempDir(), shunt, "join", bot.invite(), "--json")
	ada.prints("ada plays @everyone.")
	ada.prints(`"match_started"`)
	ada.send(`{"command":"score","player":"@everyone","score":5}`)
	cy := startScripted(t, "cy", t.TempDir(), shunt, "join", bot.invite(), "--json")
	ada.prints("@everyone stays on.")
	cy.prints("@everyone plays cy.")
	if started := cy.prints(`"match_started"`); strings.Contains(started, `"ada"`) {
		t.Errorf("the loser plays on: %s", started)
	}
	if post := <-posts; !strings.Contains(post, "@everyone wins.") || !strings.Contains(post, `"allowed_mentions":{"parse":[]}`) {
		t.Errorf("it posted %s", post)
	}
	if compared, err := drive.Agree(ada.Process, winner.Process, cy.Process); err != nil || compared == 0 || strings.Contains(bot.Log(), "SECRET") {
		t.Errorf("%d checksums compared, %v; the log:\n%s", compared, err, bot.Log())
	}
}

func TestARoomOutlivesItsScript(t *testing.T) {
	shunt, url := scriptTest(t, "sh", "head")
	// The reader ends after one line, and so closes the pipe.
	bot := startScripted(t, "bot", t.TempDir(), "sh", "-c", `mkfifo "$0" && { head -n 1 "$0" & exec "$@" >"$0" </dev/null; }`,
		filepath.Join(t.TempDir(), "pipe"), shunt, "host", "--relay", url, "--commands")
	hosting, err := bot.Await(bot.Started, drive.Is("hosting"))
	if err != nil {
		t.Fatal(err)
	}
	ada := startScripted(t, "ada", t.TempDir(), shunt, "join", hosting.Invite, "--json")
	if _, err := ada.Await(ada.Started, func(e drive.Event) bool { return e.Tick >= 180 && e.Host == "bot" }); err != nil {
		t.Error(err)
	}
}
