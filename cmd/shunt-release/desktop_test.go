//go:build !js

package main

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

// desktopFiles returns what an archive holds for a system, given the game's program.
func desktopFiles(t *testing.T, system string, program file) (data map[string][]byte, modes map[string]fs.FileMode) {
	t.Helper()
	dir := t.TempDir()
	if err := writeFiles(dir, program); err != nil {
		t.Fatal(err)
	}
	if err := addDesktopFiles(t.Context(), dir, system, "v1.20.3-rc1"); err != nil {
		t.Fatal(err)
	}
	files, err := readFiles(dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	data, modes = map[string][]byte{}, map[string]fs.FileMode{}
	for _, f := range files {
		data[f.path], modes[f.path] = f.data, f.mode
	}
	return data, modes
}

func TestLinuxGetsADesktopEntryAndItsIcon(t *testing.T) {
	_, modes := desktopFiles(t, "linux", file{"shunt", 0o755, []byte("program")})
	if want := map[string]fs.FileMode{"shunt": 0o755, "shunt.desktop": 0o644, "shunt.png": 0o644}; !maps.Equal(modes, want) {
		t.Fatal(modes)
	}
}

func TestAMacGetsAnApp(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("codesign needs a real program")
	}
	const contents = "Shunt.app/Contents/"
	data, modes := desktopFiles(t, "darwin", file{"shunt", 0o755, []byte("program")})
	want := map[string]fs.FileMode{"shunt": 0o755, contents + "MacOS/shunt": 0o755, contents + "Info.plist": 0o644, contents + "Resources/shunt.icns": 0o644}
	if !maps.Equal(modes, want) {
		t.Fatal(modes)
	}
	var plist struct {
		Keys    []string `xml:"dict>key"`
		Strings []string `xml:"dict>string"`
	}
	err := xml.Unmarshal(data[contents+"Info.plist"], &plist)
	for _, want := range []string{"NSLocalNetworkUsageDescription", "1.20.3", "shunt.icns"} {
		if all := strings.Join(append(plist.Keys, plist.Strings...), "\n"); !strings.Contains(all, want) {
			t.Errorf("Info.plist lacks %s (%v)", want, err)
		}
	}
	if icon := data[contents+"Resources/shunt.icns"]; string(icon[:4]) != "icns" || int(binary.BigEndian.Uint32(icon[4:])) != len(icon) {
		t.Errorf("the icon starts with %q", icon[:16])
	}
}

func TestAWindowsProgramGetsAnIconAndAVersion(t *testing.T) {
	// Go ships a small Windows program, which saves compiling one.
	root, err := (&builder{}).runGo(t.Context(), "", "env", "GOROOT")
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile(filepath.Join(root, "src/debug/pe/testdata/gcc-386-mingw-no-symbols-exec"))
	if err != nil {
		t.Skip("this copy of Go has no test data:", err)
	}
	data, _ := desktopFiles(t, "windows", file{"shunt.exe", 0o755, program})
	resources, err := winres.LoadFromEXE(bytes.NewReader(data["shunt.exe"]))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := resources.GetIcon(winres.ID(1)); err != nil {
		t.Error(err)
	}
	if info, err := version.FromBytes(resources.Get(winres.RT_VERSION, winres.ID(1), version.LangDefault)); err != nil || info.FileVersion != [4]uint16{1, 20, 3} {
		t.Errorf("%+v, %v", info, err)
	}
}
