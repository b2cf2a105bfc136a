package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/shunt/shunt/cmd/shunt-bench/internal/netcode"
	"github.com/shunt/shunt/game"
)

type netcodeCommand struct {
	Seed   uint64        `default:"1" help:"Seeds the drivers and the links."`
	Mode   string        `default:"sumo" help:"The game to play."`
	Length time.Duration `default:"100s" help:"Virtual play for each method on each link, from 10s to 30m."`
	Bots   bool          `help:"Let the game's bots drive the cars, in place of the model of a person."`
	JSON   bool          `help:"Print one JSON line for each link and method."`
	Chart  string        `type:"path" placeholder:"FILE" help:"Also draw the results as SVG."`
}

func (c *netcodeCommand) mode() (game.Mode, bool) {
	i := slices.IndexFunc(game.Modes(), func(m game.Mode) bool { return m.String() == c.Mode })
	return game.Modes()[max(i, 0)], i >= 0
}

func (c *netcodeCommand) Validate() error {
	if _, ok := c.mode(); !ok {
		return fmt.Errorf("--mode is one of %v", game.Modes())
	}
	if c.Length < 10*time.Second || c.Length > 30*time.Minute {
		return errors.New("--length is from 10s to 30m")
	}
	return nil
}

func (c *netcodeCommand) Run() error {
	mode, _ := c.mode()
	results := netcode.Run(netcode.Options{Mode: mode, Seed: c.Seed, Bots: c.Bots, Length: c.Length})
	if c.Chart != "" {
		if err := os.WriteFile(c.Chart, netcode.Chart(results), 0o644); err != nil {
			return fmt.Errorf("writing the chart: %w", err)
		}
	}
	if !c.JSON {
		goals := netcode.Goals(mode, results)
		if mode == game.Sumo {
			goals = append(goals, netcode.PredictionGoals(results)...)
		}
		return netcode.Print(os.Stdout, results, goals)
	}
	out := json.NewEncoder(os.Stdout)
	for _, r := range results {
		if err := out.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

type fairnessCommand struct {
	Seed  uint64 `default:"1" help:"Seeds the bots and the links."`
	Rooms uint16 `default:"24" help:"Rooms to play, of ten virtual minutes each."`
}

func (c *fairnessCommand) Validate() error {
	if c.Rooms == 0 {
		return errors.New("--rooms is at least 1")
	}
	return nil
}

func (c *fairnessCommand) Run() error {
	f := netcode.Fairness(c.Seed, int(c.Rooms), 10*time.Minute)
	_, err := fmt.Printf("On far, the hosting player fell %d times and the average guest %.0f: a ratio of %.3f, give or take %.3f.\n",
		f.HostFalls, f.GuestFalls, f.Ratio(), f.Noise())
	return err
}
