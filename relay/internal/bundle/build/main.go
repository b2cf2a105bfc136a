//go:build !js

// Command build compiles the browser client of the module in the working folder, for
// shunt-release to embed. It takes the folder to fill, and then flags for go build.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/shunt/shunt/relay/internal/bundle"
)

func main() {
	quick := flag.Bool("quick", false, "compress in seconds, for a larger download")
	if flag.Parse(); flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: build [-quick] FOLDER [FLAG...]")
		os.Exit(2)
	}
	effort := bundle.Thorough
	if *quick {
		effort = bundle.Quick
	}
	if err := bundle.Compile(context.Background(), ".", flag.Arg(0), effort, func(float64) {}, flag.Args()[1:]...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
