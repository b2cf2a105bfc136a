//go:build !js

package shunt

import (
	"testing"

	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/cmd/internal/scenario"
)

// The scenarios check behaviour. Times depend on the machine, so they are only
// logged here; shunt-bench connect holds them against their targets.
func TestBehindRealNATs(t *testing.T) {
	need.Time(t)
	need.Root(t)
	need.Programs(t, scenario.Programs()...)
	built := e2e.Programs(t)
	for _, s := range scenario.All() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			for _, f := range s.Play(t, built) {
				t.Logf("%s: %d %s (target %d)", f.Name, f.Value, f.Unit, f.Target)
			}
		})
	}
}
