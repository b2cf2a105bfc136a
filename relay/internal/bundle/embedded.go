//go:build release && !js

package bundle

import _ "embed"

// The release command supplies this folder as an overlay; it is never committed.
// As plain slices, the files are served from the program's own pages, with no copy.
var (
	//go:embed release/shunt.wasm.gz
	releaseWasm []byte
	//go:embed release/wasm_exec.js
	releaseRuntime []byte
)

func embedded() (wasm, runtime []byte) { return releaseWasm, releaseRuntime }
