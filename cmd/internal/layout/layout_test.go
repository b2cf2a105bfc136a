// Package layout tests what docs/architecture.md promises of imports and of the exported API.
package layout

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/shunt/shunt/"

// mayUse gives, for a package and those under it, the trees of the project that it
// may depend on besides its own. The longest matching name counts.
var mayUse = map[string][]string{
	"game":          nil,
	"host":          {"game"},
	"peer":          {"game"},
	"peer/link":     nil,
	"peer/lan":      {"signal"},
	"peer/settings": {"signal", "game"},
	"peer/arenas":   {"game", "signal", "peer/settings"},
	"peer/myrooms":  {"game", "signal", "peer/settings"},
	"peer/doctor":   {"signal", "peer/link"},
	"peer/netsim":   {"game", "host", "peer"},
	"peer/script":   {"game", "host", "peer", "signal"},
	"peer/session":  {"game", "host", "peer", "signal"},
	"peer/ui":       {"game", "host", "peer", "signal"},
	"signal":        nil,
	"relay":         {"signal"},
	"cmd":           {"game", "host", "peer", "signal", "relay"},
}

// onlyIn gives the one tree that may import each of these directly.
var onlyIn = map[string]string{
	"github.com/pion/webrtc":        "peer/link",
	"github.com/hajimehoshi/ebiten": "peer/ui",
}

// notInBrowser lists what the browser's client must not depend on, since each would add much
// to its download. The browser has its own network stacks, text shaping and sound.
var notInBrowser = []string{
	"github.com/pion", "github.com/coder/websocket", "net/http", "crypto/tls", "crypto/x509",
	"github.com/go-text", "github.com/hajimehoshi/ebiten/v2/text", "github.com/ebitengine/oto",
	"github.com/leonelquinteros/gotext", "golang.org/x/text/language", "golang.org/x/text/collate", "golang.org/x/net",
	"github.com/alecthomas/kong", "github.com/andybalholm/brotli", "html/template", "encoding/xml", module + "relay",
}

// pure packages do no I/O and have no lock, goroutine or clock of their own.
var pure = map[string]bool{"game": true, "game/fixed": true, "game/room": true, "game/wire": true, "game/bot": true, "host": true, "peer": true}

func under(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

func underAny(path string, trees ...string) bool {
	for _, tree := range trees {
		if under(path, tree) {
			return true
		}
	}
	return false
}

func TestImportsKeepToTheLayout(t *testing.T) {
	for _, target := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, module+"...")
		list.Env, list.Stderr = append(os.Environ(), target...), t.Output()
		out, err := list.Output()
		if err != nil || !strings.Contains(string(out), module+"host|") {
			t.Fatalf("go list: %v", err)
		}
		for line := range strings.Lines(string(out)) {
			fields := strings.Split(line, "|")
			check(t, strings.TrimPrefix(fields[0], module), strings.Fields(fields[1]), strings.Fields(fields[2]))
		}
	}
}

func TestTheBrowsersClientStaysLight(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"cmd/shunt")
	list.Env, list.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), t.Output()
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), " syscall/js") {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		for _, path := range paths[1:] {
			if underAny(path, notInBrowser...) && !underAny(paths[0], notInBrowser...) {
				t.Errorf("%s brings %s into the browser's download; put its use in a file that is not built for js", paths[0], path)
			}
		}
	}
}

func check(t *testing.T, pkg string, imports, deps []string) {
	t.Helper()
	tree := ""
	for name := range mayUse {
		if under(pkg, name) && len(name) > len(tree) {
			tree = name
		}
	}
	if tree == "" {
		t.Errorf("%s is outside the layout", pkg)
	}
	for _, dep := range deps {
		dep, ours := strings.CutPrefix(dep, module)
		// The peer core lies above its folder's other packages, and uses none of them.
		own := under(dep, tree) && tree != "peer"
		if ours && !own && !underAny(dep, mayUse[tree]...) {
			t.Errorf("%s depends on %s", pkg, dep)
		}
	}
	for _, path := range imports {
		for library, tree := range onlyIn {
			if under(path, library) && !under(pkg, tree) {
				t.Errorf("%s imports %s, which belongs to %s", pkg, path, tree)
			}
		}
		if pure[pkg] && underAny(path, "os", "io", "net", "sync", "context", "log", "math/rand") {
			t.Errorf("%s imports %s", pkg, path)
		}
	}
}
