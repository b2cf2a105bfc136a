//go:build !windows && !js

package main

import (
	"io"
	"os"
)

// withConsole runs the program on its standard output and error.
func withConsole(_ func(), run func(stdout, stderr io.Writer) int) int {
	return run(os.Stdout, os.Stderr)
}
