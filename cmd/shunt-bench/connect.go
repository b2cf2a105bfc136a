package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/scenario"
)

type connectCommand struct {
	Only []string `arg:"" optional:"" name:"scenario" help:"Which to run, such as matrix, migration or wire-cost. Default: all."`
	JSON bool     `name:"json" help:"Print one JSON line for each figure."`
}

func (c *connectCommand) Run() error {
	scenarios, err := c.chosen()
	if err != nil {
		return err
	}
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		return errors.New("connect makes network namespaces, so it needs root on Linux")
	}
	for _, program := range scenario.Programs() {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; docs/measurements.md lists the packages to install", err)
		}
	}
	dir, err := os.MkdirTemp("", "shunt-connect")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	programs, err := drive.Build(dir)
	if err != nil {
		return err
	}

	// One at a time, so that none slows another down.
	var failures []error
	for _, s := range scenarios {
		figures, err := scenario.Alone(s, programs, dir)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.Name, err))
		}
		c.print(s.Name, figures, err)
		if errors.Is(err, scenario.ErrInterrupted) {
			break
		}
	}
	return errors.Join(failures...)
}

func (c *connectCommand) chosen() ([]scenario.Scenario, error) {
	all := scenario.All()
	var names []string
	for _, s := range all {
		names = append(names, s.Name)
	}
	for _, name := range c.Only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is not one of: %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(all, func(s scenario.Scenario) bool { return len(c.Only) > 0 && !slices.Contains(c.Only, s.Name) }), nil
}

func (c *connectCommand) print(name string, figures []scenario.Figure, failure error) {
	if c.JSON {
		for _, f := range figures {
			line, _ := json.Marshal(struct { // strings and numbers always encode
				Scenario string `json:"scenario"`
				scenario.Figure
			}{name, f})
			fmt.Printf("%s\n", line)
		}
		return
	}
	if failure != nil {
		fmt.Printf("%s: FAILED\n", name)
		return
	}
	fmt.Printf("%s: ok\n", name)
	for _, f := range figures {
		verdict := ""
		if f.Value > f.Target {
			verdict = "  OVER"
		}
		fmt.Printf("  %-62s %5d %-3s  (at most %d)%s\n", f.Name, f.Value, f.Unit, f.Target, verdict)
	}
}
