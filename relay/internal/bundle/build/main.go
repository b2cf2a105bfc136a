//go:build !js

// Command build compiles the browser client of the module in the working folder, for
// shunt-release to embed. It takes the folder to fill, and then flags for go build.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/shunt/shunt/relay/internal/bundle"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: build FOLDER [FLAG...]")
		os.Exit(2)
	}
	if err := bundle.Compile(context.Background(), ".", os.Args[1], func(float64) {}, os.Args[2:]...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
