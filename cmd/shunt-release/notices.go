//go:build !js

package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// dependency is a module that goes into a program, with the folders of its packages that do.
type dependency struct {
	root    string
	folders []string
}

// notices gathers the licences of all that goes into the programs and the browser game.
func (b *builder) notices(ctx context.Context, platform string) ([]byte, error) {
	goroot, err := b.runGo(ctx, "", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	deps := map[string]dependency{"The Go standard library": {root: goroot}}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	for target, packages := range map[string][]string{platform: b.packages(), "js/wasm": {"./cmd/shunt"}} {
		list, err := b.runGo(ctx, target, append([]string{"list", "-deps", "-buildvcs=false", "-f", format}, packages...)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(list) {
			if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
				deps[fields[0]] = dependency{root: fields[1], folders: append(deps[fields[0]].folders, fields[2])}
			}
		}
	}

	out := bytes.NewBufferString("Shunt is built with the software below, under the terms that follow each name.\n")
	for _, name := range slices.Sorted(maps.Keys(deps)) {
		paths := deps[name].licences()
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no licence file", name)
		}
		for _, path := range paths {
			text, err := os.ReadFile(filepath.Join(deps[name].root, path))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(out, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 80), name, filepath.ToSlash(path), bytes.TrimSpace(text))
		}
	}
	return out.Bytes(), nil
}

// licences lists, relative to the module, the licence files in and above its packages in use.
func (d dependency) licences() []string {
	folders := map[string]bool{".": true}
	for _, folder := range d.folders {
		for rel, _ := filepath.Rel(d.root, folder); rel != "." && rel != ""; rel = filepath.Dir(rel) {
			folders[rel] = true
		}
	}
	licence := regexp.MustCompile(`(?i)^(\w+-)?(licen[cs]e|copying|copyright|notice|patents)([-_.][\w.-]*)?$`)
	var paths []string
	for folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(d.root, folder)) // go has just listed it
		for _, entry := range entries {
			if !entry.IsDir() && licence.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
		// The Go fonts keep their own terms under another name.
		if filepath.Base(folder) == "gofont" {
			paths = append(paths, filepath.Join(folder, "ttfs", "README"))
		}
	}
	slices.Sort(paths)
	return paths
}
