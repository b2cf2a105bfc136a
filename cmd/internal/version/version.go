// Package version says which release a program is, and what was built into it.
package version

import "runtime/debug"

// The release command sets these through the linker, which can set only variables.
var release, defaultRelay string

// Release names this build: as the release command did, or else as Go did.
func Release() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development"
}

// DefaultRelay is the URL of a community's relay that was built in, or "".
func DefaultRelay() string { return defaultRelay }
