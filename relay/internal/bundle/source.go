//go:build !js

package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

const (
	module = "github.com/shunt/shunt"
	// keepBuilds is how many builds stay in the cache, and keepFor how long any does at least.
	keepBuilds = 4
	keepFor    = time.Hour
)

var (
	errNoToolchain = errors.New("no go command on the PATH")
	errNoSource    = errors.New("the source of " + module + " is not on this machine")
)

// Source says where to build from and to. Its zero value finds both.
type Source struct {
	// Root is a module whose ./cmd/shunt is the client.
	Root string
	// Cache keeps builds.
	Cache string
}

func (s Source) obtain(ctx context.Context, progress func(float64)) (*Bundle, error) {
	var err error
	if s.Root == "" {
		if s.Root, err = findRoot(ctx); err != nil {
			return nil, err
		}
	}
	if s.Cache == "" {
		if dir, err := os.UserCacheDir(); err == nil {
			s.Cache = filepath.Join(dir, "shunt", "browser")
		}
	}
	if os.MkdirAll(s.Cache, 0o700) != nil {
		// With nowhere to keep it, the build lasts as long as this process.
		if s.Cache, err = os.MkdirTemp("", "shunt-browser"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(s.Cache)
	}
	key, err := fingerprint(os.DirFS(s.Root))
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(s.Cache, key)
	if b, err := load(os.DirFS(dir)); err == nil {
		return b, nil
	}
	if err := s.build(ctx, dir, progress); err != nil {
		return nil, err
	}
	s.prune()
	return load(os.DirFS(dir))
}

// build fills dir in one step, since another relay may be building the same.
func (s Source) build(ctx context.Context, dir string, progress func(float64)) error {
	work, err := os.MkdirTemp(s.Cache, "building-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := Compile(ctx, s.Root, work, Quick, progress); err != nil {
		return err
	}
	if _, err := load(os.DirFS(dir)); err == nil {
		return nil
	}
	return errors.Join(os.RemoveAll(dir), os.Rename(work, dir))
}

// prune removes old builds. It ignores errors, since a build that stays only takes up disk space.
func (s Source) prune() {
	entries, _ := os.ReadDir(s.Cache)
	var builds []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			builds = append(builds, info)
		}
	}
	slices.SortFunc(builds, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range builds[min(len(builds), keepBuilds):] {
		if time.Since(old.ModTime()) > keepFor {
			_ = os.RemoveAll(filepath.Join(s.Cache, old.Name()))
		}
	}
}

// findRoot looks where this file was compiled from, which is a clone or the module
// cache. A build with -trimpath does not know that, so next come this release's
// place in the module cache, and a clone that contains the working directory.
func findRoot(ctx context.Context) (string, error) {
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		if root, ok := rootAbove(filepath.Dir(file)); ok {
			return root, nil
		}
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		if cache, err := goOutput(ctx, "", "env", "GOMODCACHE"); err == nil {
			if root, ok := rootAbove(filepath.Join(cache, module+"@"+info.Main.Version)); ok {
				return root, nil
			}
		}
	}
	if dir, err := os.Getwd(); err == nil {
		if root, ok := rootAbove(dir); ok {
			return root, nil
		}
	}
	return "", errNoSource
}

func rootAbove(dir string) (string, bool) {
	for {
		data, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // most folders have none
		if words := strings.Fields(string(data)); len(words) > 1 && words[1] == module {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// fingerprint hashes all that can go into the client, so that a cached build is
// found without running the toolchain.
func fingerprint(root fs.FS) (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, runtime.Version())
	for _, top := range []string{"go.mod", "go.sum", "cmd/shunt", "cmd/internal", "game", "host", "peer", "signal", "relay/internal/bundle"} {
		err := fs.WalkDir(root, top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case entry.IsDir() && entry.Name() == "testdata":
				return fs.SkipDir
			case !entry.Type().IsRegular() || strings.HasSuffix(path, "_test.go"):
				return nil
			}
			data, err := fs.ReadFile(root, path)
			fmt.Fprintln(sum, path, len(data))
			sum.Write(data)
			return err
		})
		if err != nil {
			return "", fmt.Errorf("read the source: %w", err)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:12]), nil
}
