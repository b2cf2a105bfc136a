//go:build !release && !js

package bundle

func embedded() (wasm, runtime []byte) { return nil, nil }
