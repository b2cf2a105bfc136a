package main

// The browser benchmark drives Chromium from outside, which a page cannot.
type browserCommand struct{}
