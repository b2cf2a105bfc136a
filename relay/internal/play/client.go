//go:build !js

package play

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/shunt/shunt/relay/internal/bundle"
	"github.com/shunt/shunt/relay/internal/page"
)

const quotaUsedUp = "This relay has used up its traffic for the month. Ask the host to use another relay."

// clientStatus is what the loader polls. Addresses are relative to the front page.
type clientStatus struct {
	Progress float64 `json:"progress"`
	Problem  string  `json:"problem,omitempty"`
	Wasm     string  `json:"wasm,omitempty"`
	Runtime  string  `json:"runtime,omitempty"`
	Size     int     `json:"size,omitempty"`
}

func ready(b *bundle.Bundle) clientStatus {
	return clientStatus{Progress: 1, Wasm: "client/" + b.Hash + "/shunt.wasm", Runtime: "client/" + b.Hash + "/wasm_exec.js", Size: b.Size()}
}

// known is the status for a page to carry, which saves asking. It is empty unless the client is ready.
func (p *pages) known() clientStatus {
	if b := p.Built(); b != nil && !p.Paused() {
		return ready(b)
	}
	return clientStatus{}
}

func (p *pages) status(w http.ResponseWriter, _ *http.Request) {
	out := clientStatus{Problem: quotaUsedUp}
	if !p.Paused() {
		status := p.Client()
		out = clientStatus{Progress: status.Progress, Problem: status.Problem}
		if b := status.Bundle; b != nil {
			out = ready(b)
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(out) // the visitor may have gone
}

// bundle returns the client that r names, or nil once it has answered that there is none.
func (p *pages) bundle(w http.ResponseWriter, r *http.Request, contentType string) *bundle.Bundle {
	if p.Paused() {
		http.Error(w, quotaUsedUp, http.StatusServiceUnavailable)
		return nil
	}
	b := p.Client().Bundle
	if b == nil || b.Hash != r.PathValue("hash") {
		w.Header().Set("Cache-Control", "no-store")
		http.Error(w, "The relay has another version of the game now. Reload the page.", http.StatusNotFound)
		return nil
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", page.Forever)
	return b
}

func (p *pages) runtime(w http.ResponseWriter, r *http.Request) {
	if b := p.bundle(w, r, "text/javascript; charset=utf-8"); b != nil {
		_, _ = w.Write(b.Runtime) // the visitor may have gone
	}
}

func (p *pages) wasm(w http.ResponseWriter, r *http.Request) {
	b := p.bundle(w, r, "application/wasm")
	if b == nil {
		return
	}
	var body io.Reader = bytes.NewReader(b.Gzip)
	size := len(b.Gzip)
	switch {
	case accepts(r, "br"):
		w.Header().Set("Content-Encoding", "br")
		body, size = bytes.NewReader(b.Brotli), len(b.Brotli)
	case accepts(r, "gzip"):
		w.Header().Set("Content-Encoding", "gzip")
	default:
		body, _ = gzip.NewReader(body) // the build made it
		size = b.Size()
	}
	w.Header().Set("Vary", "Accept-Encoding")
	w.Header().Set("Content-Length", strconv.Itoa(size))
	if r.Method != http.MethodHead {
		_, _ = io.Copy(w, body) // the visitor may have gone
	}
}

// accepts reports whether r names a content coding, and does not give it a weight of 0.
func accepts(r *http.Request, coding string) bool {
	for entry := range strings.SplitSeq(strings.Join(r.Header.Values("Accept-Encoding"), ","), ",") {
		if name, parameters, _ := mime.ParseMediaType(entry); name == coding {
			weight, err := strconv.ParseFloat(parameters["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}
