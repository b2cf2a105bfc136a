//go:build !js

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"text/tabwriter"

	"github.com/shunt/shunt/cmd/internal/browserbench"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

// mostDownload is the goal for a first visit, in bytes.
const mostDownload = 3_800_000

type browserCommand struct {
	Rounds  uint8  `default:"3" help:"Interleaved trials of each release, of which the median counts."`
	HTTPS   bool   `name:"https" default:"true" negatable:"" help:"Serve https, as a tunnel does. Browsers take no Brotli over plain http."`
	Bare    bool   `default:"true" negatable:"" help:"Also build and weigh two bare Ebitengine programs."`
	First   string `type:"existingdir" placeholder:"FOLDER" help:"The first release's programs. Default: build them from git."`
	Current string `type:"existingdir" placeholder:"FOLDER" help:"The release to measure. Default: build this clone's."`
	JSON    bool   `name:"json" help:"Print one JSON line with every trial."`
}

type browserResults struct {
	First   []browserbench.Figures `json:"first_release"`
	Current []browserbench.Figures `json:"current"`
	// The bytes of the bare programs, with Brotli.
	BareText  int `json:"bare_text_bytes,omitempty"`
	BareEmpty int `json:"bare_empty_bytes,omitempty"`
}

func (c *browserCommand) Run() error {
	if c.Rounds == 0 {
		return errors.New("--rounds must be at least 1")
	}
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		return errors.New("browser makes network namespaces, so it needs root on Linux")
	}
	for _, program := range append(natlab.Programs(), "chromium", "setpriv", "tc") {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; docs/measurements.md lists the packages to install", err)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "shunt-browser")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	results, err := c.measure(ctx, dir)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(results)
	}
	return results.print(os.Stdout)
}

func (c *browserCommand) measure(ctx context.Context, dir string) (r browserResults, err error) {
	releases := []struct {
		programs, revision string
		trials             *[]browserbench.Figures
	}{{c.First, browserbench.FirstRelease, &r.First}, {c.Current, "", &r.Current}}
	for i, release := range releases {
		if release.programs == "" {
			releases[i].programs = filepath.Join(dir, fmt.Sprint("release-", i))
			fmt.Fprintln(os.Stderr, "Building a release, which takes some minutes.")
			if err := browserbench.Build(ctx, release.revision, releases[i].programs); err != nil {
				return r, err
			}
		}
	}
	if c.Bare {
		if r.BareText, err = browserbench.Bare(ctx, "text", dir); err != nil {
			return r, err
		}
		if r.BareEmpty, err = browserbench.Bare(ctx, "empty", dir); err != nil {
			return r, err
		}
	}
	for range c.Rounds {
		for _, release := range releases {
			figures, err := browserbench.Try(ctx, release.programs, c.HTTPS)
			if err != nil {
				return r, err
			}
			*release.trials = append(*release.trials, figures)
		}
	}
	return r, nil
}

func (r browserResults) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	// row prints a figure of both releases, and returns the first one's. A goal, if there is one, is a function of that.
	row := func(name string, figure func(browserbench.Figures) float64, goal func(first float64) float64) float64 {
		first, current := medianOf(r.First, figure), medianOf(r.Current, figure)
		fmt.Fprintf(w, "%s\t%.2f\t%.2f\t%.2f\t", name, first, current, current/first)
		if goal != nil {
			fmt.Fprintf(w, "%.2f", goal(first))
			if current > goal(first) {
				fmt.Fprint(w, " OVER")
			}
		}
		fmt.Fprintln(w)
		return first
	}
	half := func(first float64) float64 { return first / 2 }
	fmt.Fprintln(w, "\tFirst release\tNow\tRatio\tAt most")
	row(fmt.Sprintf("Download, MB (%s, now %s)", r.First[0].Encoding, r.Current[0].Encoding),
		func(f browserbench.Figures) float64 { return float64(f.Download) / 1e6 }, func(float64) float64 { return mostDownload / 1e6 })
	firstVisit := row("Link to a seat, first visit, s", func(f browserbench.Figures) float64 { return f.FirstVisit / 1000 }, half)
	// Both visits are held against the first release's first.
	row("Link to a seat, second visit, s", func(f browserbench.Figures) float64 { return f.SecondVisit / 1000 }, func(float64) float64 { return firstVisit / 4 })
	row("Script time a frame, 8 cars, ms", func(f browserbench.Figures) float64 { return f.Script }, half)
	row("Frames a second", func(f browserbench.Figures) float64 { return f.FrameRate }, nil)
	if r.BareText > 0 {
		fmt.Fprintf(w, "\nWith Brotli, a plainly built Ebitengine program that draws a word is %.2f MB, and one that draws nothing %.2f MB.\n", float64(r.BareText)/1e6, float64(r.BareEmpty)/1e6)
	}
	return w.Flush()
}

func medianOf(trials []browserbench.Figures, figure func(browserbench.Figures) float64) float64 {
	var values []float64
	for _, f := range trials {
		values = append(values, figure(f))
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
