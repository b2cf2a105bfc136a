//go:build !js

package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
	"golang.org/x/image/draw"
)

var (
	//go:embed desktop/shunt.png
	iconPNG []byte
	//go:embed desktop/shunt.desktop
	desktopEntry []byte
	//go:embed desktop/Info.plist
	infoPlist string
)

// addDesktopFiles gives the programs in dir what a system's desktop expects of them.
func addDesktopFiles(ctx context.Context, dir, system, release string) error {
	icon, err := png.Decode(bytes.NewReader(iconPNG))
	if err != nil {
		return err
	}
	if system == "windows" {
		return errors.Join(
			addWindowsResources(filepath.Join(dir, "shunt.exe"), "Shunt", release, icon),
			addWindowsResources(filepath.Join(dir, "shunt-relay.exe"), "Shunt relay", release, icon))
	}
	program, err := os.ReadFile(filepath.Join(dir, "shunt"))
	switch {
	case errors.Is(err, os.ErrNotExist): // --programs left the game out
		return nil
	case err != nil:
		return err
	case system == "darwin":
		return writeMacApp(ctx, filepath.Join(dir, "Shunt.app"), program, release, icon)
	}
	return writeFiles(dir, file{"shunt.desktop", 0o644, desktopEntry}, file{"shunt.png", 0o644, iconPNG})
}

// versionNumbers returns the numbers of a release such as v1.2.3-rc1. Those that it lacks are 0.
func versionNumbers(release string) (n [4]uint16) {
	if strings.Contains(release, ".") { // or it may be a commit's hash
		_, _ = fmt.Sscanf(strings.TrimPrefix(release, "v"), "%d.%d.%d", &n[0], &n[1], &n[2])
	}
	return n
}

func addWindowsResources(path, name, release string, picture image.Image) error {
	program, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) { // --programs left it out
		return nil
	} else if err != nil {
		return err
	}
	icon, err := winres.NewIconFromResizedImage(picture, nil)
	if err != nil {
		return err
	}
	info := version.Info{FileVersion: versionNumbers(release), ProductVersion: versionNumbers(release)}
	for key, value := range map[string]string{
		version.ProductName: "Shunt", version.FileDescription: name, version.OriginalFilename: filepath.Base(path),
		version.ProductVersion: release, version.FileVersion: release,
	} {
		err = errors.Join(err, info.Set(version.LangDefault, key, value))
	}
	var resources winres.ResourceSet
	var out bytes.Buffer
	resources.SetVersionInfo(info)
	if err := errors.Join(err, resources.SetIcon(winres.ID(1), icon), resources.WriteToEXE(&out, bytes.NewReader(program))); err != nil {
		return fmt.Errorf("adding the icon and version to %s: %w", filepath.Base(path), err)
	}
	return os.WriteFile(path, out.Bytes(), 0o755)
}

func writeMacApp(ctx context.Context, app string, program []byte, release string, icon image.Image) error {
	n := versionNumbers(release)
	plist := strings.ReplaceAll(infoPlist, "$VERSION", fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]))
	err := writeFiles(filepath.Join(app, "Contents"),
		file{"Info.plist", 0o644, []byte(plist)}, file{"MacOS/shunt", 0o755, program}, file{"Resources/shunt.icns", 0o644, icns(icon)})
	if err != nil || runtime.GOOS != "darwin" {
		return err
	}
	// Go signs only the program. macOS calls a downloaded app damaged, and offers no
	// Open Anyway, unless the signature covers all of it. This one needs no certificate.
	if out, err := exec.CommandContext(ctx, "codesign", "--force", "--sign", "-", app).CombinedOutput(); err != nil {
		return fmt.Errorf("codesign: %w\n%s", err, out)
	}
	return nil
}

// icns makes a macOS icon: a chunk that holds a chunk of PNG for each size.
func icns(icon image.Image) []byte {
	chunk := func(kind string, data []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(data))), data...)
	}
	var chunks []byte
	for i, kind := range [...]string{"ic07", "ic08", "ic09"} {
		scaled := image.NewNRGBA(image.Rect(0, 0, 128<<i, 128<<i))
		draw.CatmullRom.Scale(scaled, scaled.Rect, icon, icon.Bounds(), draw.Src, nil)
		var data bytes.Buffer
		_ = png.Encode(&data, scaled) // A buffer takes every write.
		chunks = append(chunks, chunk(kind, data.Bytes())...)
	}
	return chunk("icns", chunks)
}

func writeFiles(dir string, files ...file) (err error) {
	for _, f := range files {
		path := filepath.Join(dir, f.path)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, f.data, f.mode))
	}
	return err
}
