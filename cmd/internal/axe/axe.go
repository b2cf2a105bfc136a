//go:build !js

// Package axe checks a page in Chromium with axe-core, the accessibility
// checker. .ci/run installs axe-core; it is not part of the source.
package axe

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/need"
)

// installedAt is where .ci/run puts the checker, under the user's cache folder.
const installedAt = "shunt-ci/axe-4.14.1/node_modules/axe-core/axe.min.js"

// listViolations runs the default rules, and WCAG 2.2's rule for the size of
// controls. Preloading would fetch style sheets again, which only rules that are off need.
const listViolations = `;axe.run({ preload: false, rules: { "target-size": { enabled: true } } }).then((result) =>
	result.violations.flatMap((rule) => rule.nodes.map((node) => rule.id + " at " + node.target + ": " + node.failureSummary)))`

// Check fails a subtest for each rule that the page in a chromedp tab breaks.
// Without axe-core only that subtest is skipped.
func Check(tab context.Context, t *testing.T, page string) {
	t.Helper()
	t.Run("accessibility of "+page, func(t *testing.T) {
		cache, _ := os.UserCacheDir() // with none, the file is not found
		checker := need.File(t, filepath.Join(cache, installedAt))
		violations, err := chromedp.Run(tab, chromedp.Evaluate[[]string](string(checker)+"\n"+listViolations, chromedp.EvalAwaitPromise))
		if err != nil {
			t.Fatal(err)
		}
		for _, violation := range violations {
			t.Error(violation)
		}
	})
}
