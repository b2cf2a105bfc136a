// Package determinism tests that the rules give the same bits on every processor.
package determinism

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/cmd/internal/randomarena"
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// record has bots play on every arena and a large custom one, going round the rule sets, with all
// mutators on every other one. It gives the probe's input and the output due.
func record() (matches []byte, checksums string) {
	var in, out bytes.Buffer
	for _, mode := range game.Modes() {
		maps := []*game.Map{randomarena.Largest(1, mode)}
		for _, arena := range mode.Arenas() {
			maps = append(maps, arena.Map())
		}
		for i, m := range maps {
			rules := game.DefaultRules(mode).WithMap(m)
			rules.Ruleset, rules.Round = mode.Rulesets()[i%len(mode.Rulesets())], 20*game.Second
			for _, m := range rules.Ruleset.Mutators() {
				rules.Mutators = rules.Mutators.With(m, i%2 == 1)
			}
			start := wire.Checkpoint{State: room.NewState(rules, room.DefaultSettings(), uint32(i))}
			w := &start.State.World
			var bots [10]*bot.Bot
			for s := range bots {
				bots[s] = bot.New(room.Normal, uint32(s))
				w.Enter(game.Seat(s), false)
			}
			w.StartMatch()
			fmt.Fprintf(&in, "%x\n", start.Encode())
			for range 30 * game.Second {
				var inputs game.Inputs
				for s, b := range bots {
					inputs[s] = b.Drive(w, game.Seat(s))
				}
				fmt.Fprintf(&in, "%x", inputs[:])
				if game.Step(w, &inputs); w.Tick%game.Second == 0 {
					fmt.Fprintf(&out, "%08x\n", w.Checksum())
				}
			}
			in.WriteByte('\n')
		}
	}
	return in.Bytes(), out.String()
}

func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestRecordedInputsGiveTheSameChecksumsEverywhere(t *testing.T) {
	need.Time(t)
	matches, want := record()
	for _, target := range []struct {
		os, arch string
		runner   []string
	}{
		{runtime.GOOS, runtime.GOARCH, nil},
		{"js", "wasm", []string{"node", filepath.Join(goTool(t, nil, "env", "GOROOT"), "lib", "wasm", "wasm_exec_node.js")}},
		{"linux", "arm64", []string{"qemu-aarch64-static"}},
	} {
		t.Run(target.os+"/"+target.arch, func(t *testing.T) {
			if target.runner != nil {
				need.Programs(t, target.runner[0])
			}
			t.Parallel()
			probe := filepath.Join(t.TempDir(), "probe.exe")
			goTool(t, []string{"GOOS=" + target.os, "GOARCH=" + target.arch, "CGO_ENABLED=0"}, "build", "-o", probe, "./probe")
			command := append(append([]string{}, target.runner...), probe)
			cmd := exec.Command(command[0], command[1:]...)
			// Go's wasm loader has room for only a small environment.
			cmd.Env, cmd.Stdin, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH")}, bytes.NewReader(matches), t.Output()
			got, err := cmd.Output()
			if err != nil || string(got) != want {
				t.Fatalf("%v: the checksums begin\n%.90s\nand here\n%.90s", err, got, want)
			}
		})
	}
}
