//go:build !release && !js

package bundle

func embedded() *Bundle { return nil }
