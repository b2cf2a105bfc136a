//go:build !js

package shunt

import (
	"bufio"
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/need"
)

// A desk is an X server of its own with one real window of the game on it.
type desk struct {
	t       *testing.T
	display string
	window  string
	game    *drive.Process
}

func openDesk(t *testing.T, args ...string) *desk {
	t.Helper()
	need.Time(t)
	need.Programs(t, "Xvfb", "xdotool", "import")
	built := e2e.Programs(t)
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Process.Signal(syscall.SIGTERM); _ = server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	d := &desk{t: t, display: "DISPLAY=:" + strings.TrimSpace(number)}
	cmd := exec.Command(built.Shunt, append(args, "--json")...)
	cmd.Env = append(os.Environ(), d.display, "SHUNT_HOME="+t.TempDir(), "SHUNT_NO_LAN=1", "SHUNT_RELAY=")
	if d.game, err = drive.Start("window", cmd); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.game.Kill)
	// There is no window manager, so the test sizes and focuses the window.
	d.until("the window to draw", func() bool {
		found, _ := d.command("xdotool", "search", "--onlyvisible", "--name", "^Shunt$").Output()
		if d.window = strings.TrimSpace(string(found)); d.window == "" {
			return false
		}
		d.run("xdotool", "windowmove", d.window, "0", "0", "windowsize", d.window, "640", "360", "windowfocus", d.window)
		return d.share(image.Rect(0, 0, 640, 360), 0, 0, 0) < 0.01
	})
	return d
}

func (d *desk) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), d.display)
	return cmd
}

func (d *desk) run(name string, args ...string) []byte {
	d.t.Helper()
	out, err := d.command(name, args...).Output()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, d.game.Log())
	}
	return out
}

// until polls the screen, which announces nothing.
func (d *desk) until(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(drive.Patience); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("waited in vain for %s\n%s", what, d.game.Log())
		}
	}
}

// find returns how many pixels of a part of the screen have a colour, and their middle.
func (d *desk) find(area image.Rectangle, r, g, b uint32) (count int, middle image.Point) {
	d.t.Helper()
	screen, err := png.Decode(bytes.NewReader(d.run("import", "-silent", "-window", "root", "-define", "png:compression-level=0", "png24:-")))
	if err != nil {
		d.t.Fatal(err)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if pr, pg, pb, _ := screen.At(x, y).RGBA(); pr>>8 == r && pg>>8 == g && pb>>8 == b {
				count, middle = count+1, middle.Add(image.Pt(x, y))
			}
		}
	}
	return count, middle.Div(max(count, 1))
}

func (d *desk) share(area image.Rectangle, r, g, b uint32) float64 {
	count, _ := d.find(area, r, g, b)
	return float64(count) / float64(area.Dx()*area.Dy())
}

// inLobby waits for the lobby's green button.
func (d *desk) inLobby() {
	d.t.Helper()
	d.until("the lobby", func() bool { return d.share(image.Rect(480, 305, 610, 330), 0x35, 0xe0, 0xa1) > 0.4 })
}

func (d *desk) await(what string, match func(drive.Event) bool) drive.Event {
	d.t.Helper()
	event, err := d.game.Await(time.Time{}, match)
	if err != nil {
		d.t.Fatalf("waiting for %s: %v", what, err)
	}
	return event
}

func TestAKeyInOneWindowMovesThatCarInAnother(t *testing.T) {
	host := openDesk(t, "host", "--name", "Ada", "--listen", "127.0.0.1:0")
	guest := openDesk(t, "join", host.await("the invite", drive.Is("hosting")).Invite, "--name", "Bo")
	guest.inLobby()

	// The guest has the second colour, which nothing else on the arena has.
	blueCar := func() (int, image.Point) { return host.find(image.Rect(0, 0, 450, 360), 0x2f, 0x6b, 0xff) }
	var start drive.Player
	host.await("the guest's seat", func(e drive.Event) (seated bool) {
		start, seated = e.Players.Find("Bo")
		return seated && e.Event == "status"
	})
	var parked image.Point
	host.until("the guest's car to stand still", func() bool {
		count, at := blueCar()
		still := count > 10 && at == parked
		parked = at
		return still
	})

	guest.run("xdotool", "keydown", "w", "keydown", "a")
	host.until("the car to move on the host's screen", func() bool {
		count, at := blueCar()
		return count > 10 && math.Hypot(float64(at.X-parked.X), float64(at.Y-parked.Y)) > 25
	})
	host.await("the car to move in the host's world", func(e drive.Event) bool {
		now, seated := e.Players.Find("Bo")
		return seated && e.Event == "status" && math.Hypot(now.X-start.X, now.Y-start.Y) > 2
	})
	if _, err := drive.Agree(host.game, guest.game); err != nil {
		t.Fatal(err)
	}
}

func TestTheRealWindowCopiesAndPastes(t *testing.T) {
	need.Programs(t, "xclip")
	d := openDesk(t, "host", "--name", "Ada", "--listen", "127.0.0.1:0")
	invite := d.await("the invite", drive.Is("hosting")).Invite
	d.inLobby()
	d.run("xdotool", "key", "c")
	d.until("the link to be on the clipboard", func() bool {
		text, _ := d.command("xclip", "-selection", "clipboard", "-o").Output()
		return string(text) == invite
	})

	guest := openDesk(t, "--name", "Bo")
	offer := guest.command("xclip", "-selection", "clipboard", "-quiet")
	offer.Stdin = strings.NewReader("Come and play: <" + invite + ">!\n")
	if err := offer.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = offer.Process.Kill(); _ = offer.Wait() })
	guest.run("xdotool", "mousemove", "130", "234", "click", "1")
	guest.until("the join screen's green button", func() bool { return guest.share(image.Rect(400, 232, 520, 255), 0x35, 0xe0, 0xa1) > 0.4 })
	guest.run("xdotool", "key", "ctrl+v")
	guest.until("the link to be read", func() bool { return guest.share(image.Rect(112, 170, 290, 181), 0xff, 0xf4, 0xdc) < 0.9 })
	guest.run("xdotool", "key", "Return")
	guest.await("the room", drive.Is("joined"))
}

func TestTwoKeyPressesStartAMatchInTheRealWindow(t *testing.T) {
	d := openDesk(t)
	d.run("xdotool", "key", "--delay", "0", "Return")
	d.inLobby()
	d.run("xdotool", "key", "--delay", "0", "Return")
	d.await("a round against bots", func(e drive.Event) bool { return e.Phase == "playing" && len(e.Players) > 1 })
	d.game.Signal(syscall.SIGTERM)
	if status, err := d.game.Wait(); status != 0 || err != nil {
		t.Fatalf("status %d, %v\n%s", status, err, d.game.Log())
	}
}

func TestASpanishKeyboardsDeadKeysWriteInTheRealWindow(t *testing.T) {
	need.Programs(t, "setxkbmap")
	d := openDesk(t, "host", "--name", "Ada", "--listen", "127.0.0.1:0", "--lang", "es")
	d.run("setxkbmap", "es")
	d.inLobby()
	d.run("xdotool", "key", "t")
	d.until("the chat's field", func() bool { return d.share(image.Rect(100, 275, 300, 295), 0xff, 0xff, 0xff) > 0.5 })
	d.run("xdotool", "key", "--delay", "200", "j", "o", "s", "dead_acute", "e", "Return")
	if said := d.await("the message", drive.Is("chat")); said.Text != "josé" {
		t.Errorf("%q was said", said.Text)
	}
}
