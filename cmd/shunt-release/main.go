//go:build !js

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"

	"github.com/alecthomas/kong"

	shunt "github.com/shunt/shunt/signal"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

type options struct {
	Version      string   `placeholder:"NAME" help:"The release's name. Default: what git describes."`
	Out          string   `default:"dist" type:"path" help:"The folder for the archives."`
	DefaultRelay string   `placeholder:"URL" help:"A relay that shunt uses unless it is told another."`
	Platforms    []string `default:"${platforms}" enum:"${platforms}" help:"What to build for."`
	Programs     []string `default:"shunt,shunt-relay" enum:"shunt,shunt-relay" help:"What to build."`
	Trimpath     bool     `default:"true" negatable:"" help:"Keep this machine's paths out. Leaving them in reuses the build cache."`
	Quick        bool     `help:"Compress the browser game in seconds rather than minutes, for a larger download."`
}

// Validate is called by kong. Both values go into a linker flag, and the name into file names.
func (o *options) Validate() (err error) {
	if !regexp.MustCompile(`^(\w[\w.+-]{0,63})?$`).MatchString(o.Version) {
		return fmt.Errorf("--version %q must be letters, digits and . + - _, such as v1.2.0", o.Version)
	}
	if given := o.DefaultRelay; given != "" {
		if o.DefaultRelay, err = shunt.ParseRelay(given); err != nil || regexp.MustCompile(`[\s'"]`).MatchString(o.DefaultRelay) {
			return fmt.Errorf("--default-relay %q is not an address such as https://play.example.org", given)
		}
	}
	return nil
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	var o options
	_, err := kong.Must(&o, kong.Name("shunt-release"), kong.Writers(stdout, stderr),
		kong.Description("Builds Shunt's release archives. Run it inside a clone."),
		kong.Vars{"platforms": "linux/amd64,linux/arm64,windows/amd64,windows/arm64,darwin/amd64,darwin/arm64"},
	).Parse(args)
	if err != nil {
		fmt.Fprintf(stderr, "shunt-release: %v\nRun 'shunt-release --help' for the flags.\n", err)
		return exitUsage
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := release(ctx, o, stdout); err != nil {
		fmt.Fprintln(stderr, "shunt-release:", err)
		return exitFailed
	}
	return 0
}
