//go:build linux

package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/shunt/shunt/cmd/internal/randomarena"
	"github.com/shunt/shunt/game"
)

func TestAGuestGetsTheHostsArenaAndKeepsIt(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	path, file := filepath.Join(t.TempDir(), "mine.json"), randomarena.New(8, game.Sumo).Document().Encode()
	n.must(os.WriteFile(path, file, 0o600))
	ada, invite := n.host("--arena", path, "--bots", "3")
	bob := n.chromium("bob").tab("Bob").focus()
	bob.join(invite)
	n.agree(ada, bob.events)
	bob.screenshot("custom arena")
	bob.hit("Escape", 0)
	bob.press("Keep this arena")
	n.eventually("the arena to be kept", func() bool { return bob.stored("arenas/random-8.json") == string(file) })
}
