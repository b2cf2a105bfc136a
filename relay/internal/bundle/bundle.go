//go:build !js

// Package bundle provides the browser client: the one embedded in a release, or
// else one that it compiles from the project's source on first need and caches.
package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"sync"
	"time"
)

const (
	gzipFile    = "shunt.wasm.gz"
	brotliFile  = "shunt.wasm.br"
	runtimeFile = "wasm_exec.js"
	// retryAfter is the wait after a failed build, so that visitors cannot keep the compiler busy.
	retryAfter = 30 * time.Second
)

// Bundle is a built client.
type Bundle struct {
	// Hash names this content.
	Hash string
	// Gzip and Brotli are the program. Browsers accept Brotli only from secure origins.
	Gzip, Brotli []byte
	// Runtime is the wasm_exec.js of the toolchain that built it.
	Runtime []byte
}

// Size is the program's uncompressed length in bytes. A gzip file ends with that number.
func (b *Bundle) Size() int { return int(binary.LittleEndian.Uint32(b.Gzip[len(b.Gzip)-4:])) }

func load(dir fs.FS) (*Bundle, error) {
	gz, gzipErr := fs.ReadFile(dir, gzipFile)
	br, brotliErr := fs.ReadFile(dir, brotliFile)
	runtime, runtimeErr := fs.ReadFile(dir, runtimeFile)
	if err := errors.Join(gzipErr, brotliErr, runtimeErr); err != nil {
		return nil, err
	}
	b := newBundle(gz, br, runtime)
	if err := verify(b); err != nil {
		return nil, err
	}
	return b, nil
}

func newBundle(gz, br, runtime []byte) *Bundle {
	sum := sha256.New()
	sum.Write(gz)
	sum.Write(runtime)
	return &Bundle{Hash: hex.EncodeToString(sum.Sum(nil)[:10]), Gzip: gz, Brotli: br, Runtime: runtime}
}

// Status is the state of the client. With neither Bundle nor Problem, it is being built.
type Status struct {
	Bundle *Bundle
	// Problem tells a visitor why there is no client, and what to do.
	Problem string
	// Progress runs from 0 to 1.
	Progress float64
}

// Provider makes the client when it is first needed.
type Provider struct {
	obtain func(ctx context.Context, progress func(float64)) (*Bundle, error)
	log    *slog.Logger

	stopped context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	status   Status
	building bool
	failed   time.Time
}

// New returns a provider that has a release's client, and otherwise has done nothing yet.
func New(src Source, log *slog.Logger) *Provider {
	p := &Provider{obtain: src.obtain, log: log}
	p.stopped, p.stop = context.WithCancel(context.Background())
	if b := embedded(); b != nil {
		p.status = Status{Bundle: b, Progress: 1}
	}
	return p
}

// Built returns the client, or nil. It starts nothing.
func (p *Provider) Built() *Bundle {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status.Bundle
}

// Need starts to make the client if that is still to do, and does not wait.
func (p *Provider) Need() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.status.Bundle == nil && !p.building && time.Since(p.failed) > retryAfter && p.stopped.Err() == nil {
		p.building, p.status = true, Status{}
		p.running.Go(p.build)
	}
	return p.status
}

func (p *Provider) build() {
	began := time.Now()
	b, err := p.obtain(p.stopped, func(done float64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.status.Progress = done
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.building = false
	if err == nil {
		p.status = Status{Bundle: b, Progress: 1}
		p.log.Info("the browser game is ready", "bytes", len(b.Gzip), "took", time.Since(began).Round(time.Millisecond))
		return
	}
	p.failed, p.status = time.Now(), Status{Problem: visitorMessage(err)}
	if p.stopped.Err() == nil {
		p.log.Error("cannot provide the browser game", "error", err)
	}
}

// visitorMessage explains a failed build. It leaves out the error's own text, which names paths on this machine.
func visitorMessage(err error) string {
	const meanwhile = " Until then you can join with the Shunt program, using this same link."
	switch {
	case errors.Is(err, errNoToolchain):
		return "This relay builds the browser game with Go, and Go is not on its PATH. " +
			"Whoever runs it can install Go, or use a release build, which has the game inside." + meanwhile
	case errors.Is(err, errNoSource):
		return "This relay builds the browser game from Shunt's source, and cannot find it. " +
			"Whoever runs it can start it from a clone, or use a release build, which has the game inside." + meanwhile
	}
	return "This relay could not build the browser game. Whoever runs it will find the reason in its log." + meanwhile
}

// Close ends any build.
func (p *Provider) Close() {
	p.mu.Lock()
	p.stop()
	p.mu.Unlock()
	p.running.Wait()
}
