// Package browser holds the tests and benchmarks that play the browser game
// in Chromium. A browser speaks on every network that it sees, so each one runs
// in a natlab home.
package browser
