//go:build !linux && !js

package main

func dropStartupPages() error { return nil }
