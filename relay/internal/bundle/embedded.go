//go:build release && !js

package bundle

import _ "embed"

// The release command supplies this folder as an overlay; it is never committed.
// As plain slices, the files are served from the program's own pages, with no copy.
var (
	//go:embed release/shunt.wasm.gz
	releaseGzip []byte
	//go:embed release/shunt.wasm.br
	releaseBrotli []byte
	//go:embed release/wasm_exec.js
	releaseRuntime []byte
)

func embedded() *Bundle { return newBundle(releaseGzip, releaseBrotli, releaseRuntime) }
