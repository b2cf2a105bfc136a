//go:build !js && !release

package bundle

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tiny is a module with a client that builds in a moment.
func tiny(t *testing.T, body string) Source {
	t.Helper()
	s := Source{Root: t.TempDir(), Cache: t.TempDir()}
	must(t, os.MkdirAll(filepath.Join(s.Root, "cmd", "shunt"), 0o755))
	must(t, os.WriteFile(filepath.Join(s.Root, "go.mod"), []byte("module "+module+"\ngo 1.24\n"), 0o644))
	edit(t, s, body)
	return s
}

func edit(t *testing.T, s Source, body string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(s.Root, "cmd", "shunt", "main.go"), []byte("package main\nfunc main() {"+body+"}\n"), 0o644))
}

func TestTheClientIsBuiltOnceForEachSource(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the toolchain")
	}
	s := tiny(t, `println("one")`)
	reached := 0.0
	first, err := s.obtain(t.Context(), func(done float64) { reached = done })
	must(t, err)
	z, err := gzip.NewReader(bytes.NewReader(first.Gzip))
	must(t, err)
	wasm, err := io.ReadAll(z)
	must(t, err)
	if !bytes.HasPrefix(wasm, []byte("\x00asm")) || len(wasm) != first.Size() || !bytes.Contains(first.Runtime, []byte("globalThis.Go")) || reached == 0 {
		t.Fatalf("built %d bytes said to be %d, with progress %v", len(wasm), first.Size(), reached)
	}

	for _, name := range []string{gzipFile, brotliFile} {
		cached, _ := filepath.Glob(filepath.Join(s.Cache, "*", name))
		must(t, os.Truncate(cached[0], 1000))
		mended, err := s.obtain(t.Context(), func(float64) {})
		if err != nil || !reflect.DeepEqual(mended, first) {
			t.Fatalf("a damaged %s was not rebuilt: %v", name, err)
		}
	}

	homeless := Source{Root: s.Root, Cache: filepath.Join(s.Root, "go.mod", "no folder")}
	if _, err := homeless.obtain(t.Context(), func(float64) {}); err != nil {
		t.Fatalf("with no cache: %v", err)
	}

	t.Setenv("PATH", "")
	again, err := s.obtain(t.Context(), nil)
	if err != nil || again.Hash != first.Hash {
		t.Fatalf("the cache was not used: %v", err)
	}
	edit(t, s, `println("two")`)
	if _, err := s.obtain(t.Context(), nil); !errors.Is(err, errNoToolchain) || !strings.Contains(visitorMessage(err), "install Go") {
		t.Fatalf("changed source with no toolchain gives %v", err)
	}
}

func TestTheSourceIsFoundFromAnyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	root, err := findRoot(t.Context())
	must(t, err)
	_, err = os.Stat(filepath.Join(root, "relay", "internal", "bundle", "source.go"))
	must(t, err)
}

func TestAFailureStandsForAWhileAndHidesItsCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, tries := New(Source{}, slog.New(slog.DiscardHandler)), 0
		defer p.Close()
		p.obtain = func(context.Context, func(float64)) (*Bundle, error) {
			if tries++; tries == 1 {
				return nil, errors.New("/home/operator is full")
			}
			return &Bundle{}, nil
		}
		need := func() Status {
			p.Need()
			synctest.Wait()
			return p.Need()
		}
		if got := need(); got.Problem == "" || strings.Contains(got.Problem, "/home") || tries != 1 {
			t.Fatalf("after %d tries: %+v", tries, got)
		}
		time.Sleep(retryAfter + time.Second)
		if got := need(); got.Bundle == nil || tries != 2 {
			t.Fatalf("after %d tries: %+v", tries, got)
		}
	})
}
