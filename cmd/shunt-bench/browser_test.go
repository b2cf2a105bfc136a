//go:build !js

package main

import (
	"strings"
	"testing"

	"github.com/shunt/shunt/cmd/internal/browserbench"
)

func TestTheBrowsersMediansAreHeldAgainstTheFirstRelease(t *testing.T) {
	first := browserbench.Figures{Download: 6e6, FirstVisit: 8000, SecondVisit: 3000, Script: 4, FrameRate: 60}
	now := browserbench.Figures{Download: 3e6, FirstVisit: 4400, SecondVisit: 1500, Script: 2, FrameRate: 60}
	stalled := browserbench.Figures{Download: 3e6, FirstVisit: 90000, SecondVisit: 90000, Script: 90, FrameRate: 1}
	var out strings.Builder
	if err := (browserResults{First: []browserbench.Figures{first}, Current: []browserbench.Figures{now, stalled, now}}).print(&out); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"6.00 3.00 0.50 3.80 Link", "8.00 4.40 0.55 4.00 OVER", "3.00 1.50 0.50 2.00 Script", "4.00 2.00 0.50 2.00 Frames"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, &out)
		}
	}
}
