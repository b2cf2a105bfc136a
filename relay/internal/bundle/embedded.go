//go:build release && !js

package bundle

import (
	"embed"
	"io/fs"
)

// The release command supplies this folder as an overlay; it is never committed.
//
//go:embed release
var release embed.FS

func embedded() (fs.FS, bool) {
	dir, err := fs.Sub(release, "release")
	return dir, err == nil
}
