//go:build !js

package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	module = "github.com/shunt/shunt"
	// maxDownload bounds the compressed browser game, in bytes.
	maxDownload = 5_200_000
)

// builder holds what all platforms share.
type builder struct {
	options
	root, work string
	// modTime is the date of every file, so that one commit gives the same archives each time.
	modTime time.Time
}

func release(ctx context.Context, o options, progress io.Writer) error {
	b := &builder{options: o}
	var err error
	if b.root, err = b.runGo(ctx, "", "list", "-m", "-f", "{{.Dir}}", module); err != nil {
		return fmt.Errorf("run this inside a clone: %w", err)
	}
	if b.work, err = os.MkdirTemp("", "shunt-release"); err != nil {
		return err
	}
	defer os.RemoveAll(b.work)
	b.readGit(ctx)

	fmt.Fprintln(progress, "Building the browser game")
	if err := b.buildBrowserGame(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(b.Out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range b.Platforms {
		fmt.Fprintln(progress, "Building for", platform)
		if strings.HasPrefix(platform, "darwin/") && runtime.GOOS != "darwin" {
			fmt.Fprintln(progress, "Shunt.app will be unsigned, and a Mac that downloads it may call it damaged. Build on a Mac to sign it.")
		}
		name, archive, err := b.archive(ctx, platform)
		if err == nil {
			err = os.WriteFile(filepath.Join(b.Out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	fmt.Fprintf(progress, "In %s:\n%s", b.Out, sums.String())
	return os.WriteFile(filepath.Join(b.Out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// readGit takes the version and the date from git, if it is installed.
func (b *builder) readGit(ctx context.Context) {
	git := func(args ...string) string {
		out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", b.root}, args...)...).Output()
		return strings.TrimSpace(string(out))
	}
	b.Version = cmp.Or(b.Version, strings.ReplaceAll(git("describe", "--tags", "--always", "--dirty"), "/", "-"), "development")
	b.modTime = time.Now()
	if seconds, err := strconv.ParseInt(git("log", "-1", "--format=%ct"), 10, 64); err == nil {
		b.modTime = time.Unix(seconds, 0).UTC()
	}
}

func (b *builder) trimFlag() string { return "-trimpath=" + strconv.FormatBool(b.Trimpath) }

func (b *builder) overlay() string { return filepath.Join(b.work, "overlay.json") }

// buildBrowserGame also writes a build overlay, which lets package bundle embed
// the game without a change to the clone.
func (b *builder) buildBrowserGame(ctx context.Context) error {
	dir := filepath.Join(b.work, "client")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if _, err := b.runGo(ctx, "", "run", "./relay/internal/bundle/build", fmt.Sprint("-quick=", b.Quick), dir, b.trimFlag()); err != nil {
		return err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	replace := map[string]string{}
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.Size() > maxDownload {
			return fmt.Errorf("the browser game has grown to %d bytes, past its limit of %d", info.Size(), maxDownload)
		}
		replace[filepath.Join(b.root, "relay", "internal", "bundle", "release", file.Name())] = filepath.Join(dir, file.Name())
	}
	overlay, _ := json.Marshal(struct{ Replace map[string]string }{replace}) // strings always encode
	return os.WriteFile(b.overlay(), overlay, 0o600)
}

func (b *builder) archive(ctx context.Context, platform string) (name string, archive []byte, err error) {
	dir := filepath.Join(b.work, "programs")
	defer os.RemoveAll(dir)
	ldflags := fmt.Sprintf("-ldflags=-s -w -X %[1]s/cmd/internal/version.release=%[2]s -X %[1]s/cmd/internal/version.defaultRelay=%[3]s",
		module, b.Version, b.DefaultRelay)
	args := []string{"build", "-tags=release", "-buildvcs=false", "-overlay", b.overlay(), b.trimFlag(), ldflags, "-o", dir + string(filepath.Separator)}
	if _, err := b.runGo(ctx, platform, append(args, b.packages()...)...); err != nil {
		return "", nil, err
	}
	system, _, _ := strings.Cut(platform, "/")
	if err := addDesktopFiles(ctx, dir, system, b.Version); err != nil {
		return "", nil, err
	}
	notices, err := b.notices(ctx, platform)
	if err != nil {
		return "", nil, err
	}
	programs, err1 := readFiles(dir, ".")
	markdown, _ := fs.Glob(os.DirFS(b.root), "*.md") // the pattern is valid
	manual, err2 := readFiles(b.root, append(markdown, "docs", "cmd/shunt-relay/shunt-relay.service", "cmd/shunt-relay/nginx.conf", "cmd/shunt/shunt-room@.service")...)
	if err := errors.Join(err1, err2); err != nil {
		return "", nil, err
	}
	files := append(append(programs, manual...), file{"THIRD-PARTY-NOTICES.txt", 0o644, notices})

	folder := "shunt-" + b.Version + "-" + strings.NewReplacer("/", "-", "darwin", "macos").Replace(platform)
	if system == "windows" {
		archive, err = makeZip(folder, files, b.modTime)
		return folder + ".zip", archive, err
	}
	archive, err = makeTarGz(folder, files, b.modTime)
	return folder + ".tar.gz", archive, err
}

func (b *builder) packages() []string {
	var list []string
	for _, program := range b.Programs {
		list = append(list, "./cmd/"+program)
	}
	return list
}

// readFiles reads the files at and below some paths of dir.
func readFiles(dir string, paths ...string) (files []file, err error) {
	for _, top := range paths {
		err = errors.Join(err, fs.WalkDir(os.DirFS(dir), top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(dir, path))
			mode := fs.FileMode(0o644)
			// The name decides, since Windows keeps no such modes.
			if name := strings.TrimSuffix(entry.Name(), ".exe"); name == "shunt" || name == "shunt-relay" {
				mode = 0o755
			}
			files = append(files, file{path, mode, data})
			return err
		}))
	}
	return files, err
}

// runGo runs go for a platform such as linux/amd64, or for this machine's if that is empty.
func (b *builder) runGo(ctx context.Context, platform string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	system, arch, _ := strings.Cut(platform, "/")
	cmd.Dir, cmd.Env = b.root, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, stderr.String())
	}
	return strings.TrimSpace(string(out)), nil
}
