//go:build !js

package bundle

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	clientPackage = "./cmd/shunt"
	ebiten        = "github.com/hajimehoshi/ebiten/v2"
	// compileShare is the part of the progress bar that compiling takes; linking and compressing take the rest.
	compileShare = 0.85
)

// inlined lists the packages that run for each frame, tick or sample, or that hash a password or encode a clip.
// The rest are compiled without inlining, whose copies of code and tables of them would add a fifth to the download.
var inlined = []string{
	"runtime", "internal/runtime/...", "internal/abi", "internal/bytealg", "internal/byteorder", "internal/sync", "sync/...", "syscall/js",
	"math", "math/bits", "encoding/binary", "crypto/internal/...", "image", "image/color", "compress/lzw",
	ebiten, ebiten + "/internal/atlas", ebiten + "/internal/graphicscommand",
	"./game", "./game/fixed", "./game/bot", "./game/internal/...", "./peer",
	"./peer/ui/internal/paint", "./peer/ui/internal/scene", "./peer/ui/internal/sound", "./peer/ui/internal/animation",
}

// Compile builds the client of the module at root into dir, with any further flags for go build.
func Compile(ctx context.Context, root, dir string, effort Effort, progress func(float64), flags ...string) error {
	goroot, err := goOutput(ctx, root, "env", "GOROOT")
	if err != nil {
		return err
	}
	runtime, err := os.ReadFile(filepath.Join(goroot, "lib", "wasm", runtimeFile))
	if err != nil {
		return err
	}
	deps, err := goOutput(ctx, root, "list", "-buildvcs=false", "-deps", clientPackage)
	if err != nil {
		return err
	}
	order := map[string]int{}
	for i, name := range strings.Fields(deps) {
		order[name] = i
	}

	program := filepath.Join(dir, "shunt.wasm")
	defer os.Remove(program)
	args := []string{"build", "-v", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "-gcflags=all=-l"}
	for _, pattern := range inlined {
		args = append(args, "-gcflags="+pattern+"=") // The last flag that matches a package counts.
	}
	cmd, err := goCommand(ctx, root, slices.Concat(args, flags, []string{clientPackage})...)
	if err != nil {
		return err
	}
	output, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// go names each package as it compiles it, in about the order of the list, and skips those in its cache.
	var messages []string
	furthest := 0
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if i, ok := order[lines.Text()]; ok {
			furthest = max(furthest, i)
			progress(compileShare * float64(furthest+1) / float64(len(order)))
		} else {
			messages = append(messages, lines.Text())
		}
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("go build: %w: %s", err, strings.Join(messages, "\n"))
	}
	progress((1 + compileShare) / 2)
	wasm, err := os.ReadFile(program)
	if err == nil {
		wasm, err = joinData(wasm)
	}
	if err != nil {
		return err
	}
	if err := compress(ctx, wasm, dir, effort); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, runtimeFile), runtime, 0o644)
}

// goCommand runs the toolchain for wasm at a low priority, since this machine may be hosting a game.
func goCommand(ctx context.Context, dir string, args ...string) (*exec.Cmd, error) {
	program, err := exec.LookPath("go")
	if err != nil {
		return nil, errNoToolchain
	}
	if nice, err := exec.LookPath("nice"); err == nil && filepath.Ext(nice) == "" {
		program, args = nice, append([]string{program}, args...)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	cmd.WaitDelay = time.Second
	return cmd, nil
}

func goOutput(ctx context.Context, dir string, args ...string) (string, error) {
	cmd, err := goCommand(ctx, dir, args...)
	if err != nil {
		return "", err
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w: %s", args[0], err, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}
