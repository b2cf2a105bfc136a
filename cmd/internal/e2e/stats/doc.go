// Package stats tests the relay's statistics and profile pages in Chromium.
// With -artifacts, go test keeps their screenshots.
package stats
