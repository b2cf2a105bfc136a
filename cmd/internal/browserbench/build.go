//go:build !js

// Package browserbench measures the browser game of a release: what a visitor
// downloads, how soon they have a seat, and what a frame costs. It runs the real
// programs and Chromium in a lab, so it needs root on Linux.
package browserbench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/andybalholm/brotli"
)

// FirstRelease is the revision that the goals are set against.
const FirstRelease = "d442365"

// Build fills dir with the programs of a release, made by its own shunt-release from a
// revision of the clone around the working folder. No revision means the clone as it stands.
func Build(ctx context.Context, revision, dir string) error {
	source, err := clone(ctx)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if revision != "" {
		archive := filepath.Join(dir, "source.tar")
		if _, err := run(ctx, source, nil, "git", "archive", "--prefix", "source/", "--output", archive, revision); err != nil {
			return err
		}
		if _, err := run(ctx, dir, nil, "tar", "-xf", archive); err != nil {
			return err
		}
		source = filepath.Join(dir, "source")
	}
	if _, err := run(ctx, source, nil, "go", "run", "./cmd/shunt-release", "--no-trimpath", "--version", "bench", "--platforms", "linux/"+runtime.GOARCH, "--out", dir); err != nil {
		return err
	}
	_, err = run(ctx, dir, nil, "tar", "-xzf", "shunt-bench-linux-"+runtime.GOARCH+".tar.gz", "--strip-components", "1")
	return err
}

// Bare returns the bytes of one of the programs in testdata, from a plain stripped build and Brotli's best.
func Bare(ctx context.Context, name, dir string) (int, error) {
	source, err := clone(ctx)
	if err != nil {
		return 0, err
	}
	// The text package needs modules that the game does not, so go is given a copy of go.mod to add them to.
	if _, err := run(ctx, source, nil, "cp", "go.mod", "go.sum", dir); err != nil {
		return 0, err
	}
	file := filepath.Join(dir, name+".wasm")
	if _, err := run(ctx, source, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-mod=mod", "-modfile", filepath.Join(dir, "go.mod"),
		"-ldflags=-s -w", "-o", file, "./cmd/internal/browserbench/testdata/"+name); err != nil {
		return 0, err
	}
	program, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	var compressed bytes.Buffer
	w := brotli.NewWriterOptions(&compressed, brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: 24})
	_, err = w.Write(program)
	err = errors.Join(err, w.Close())
	return compressed.Len(), err
}

func clone(ctx context.Context) (string, error) {
	root, err := run(ctx, "", nil, "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("run this inside a clone that has its history: %w", err)
	}
	return root, nil
}

func run(ctx context.Context, dir string, env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
