//go:build !release && !js

package bundle

import "io/fs"

func embedded() (fs.FS, bool) { return nil, false }
