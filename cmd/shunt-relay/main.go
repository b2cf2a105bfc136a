//go:build !js

package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/shunt/shunt/cmd/internal/version"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

type commands struct {
	Flags flags `embed:""`

	Version kong.VersionFlag `env:"-" help:"Print the release and the protocol version."`

	Serve struct{}  `cmd:"" default:"1" help:"Run the relay (the default)."`
	Rooms listFlags `cmd:"" help:"List the running relay's rooms, with their members' keys."`
	Close struct {
		Code string `arg:"" help:"The room's code."`
	} `cmd:"" help:"Close a room on the running relay."`
	Ban struct {
		Player string `arg:"" help:"A name, a key as 'rooms' lists it, or the key's first digits."`
	} `cmd:"" help:"Remove a player from the running relay and keep them out."`
	Unban struct {
		Player string `arg:"" help:"A name or key as 'bans' lists it, or the key's first digits."`
	} `cmd:"" help:"Lift a ban."`
	Bans listFlags `cmd:"" help:"List the banned keys, with dates and names."`
}

type listFlags struct {
	JSON bool `env:"-" help:"Print a JSON array."`
}

func (f listFlags) format() string {
	if f.JSON {
		return "json"
	}
	return "text"
}

// argument is what relay.Order takes with a command.
func (c *commands) argument(command string) string {
	return map[string]string{
		"rooms": c.Rooms.format(), "close": c.Close.Code, "ban": c.Ban.Player, "unban": c.Unban.Player, "bans": c.Bans.format(),
	}[command]
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func newParser(c *commands, stdout, stderr io.Writer) *kong.Kong {
	return kong.Must(c,
		kong.Name("shunt-relay"),
		kong.Description("Lets Shunt players meet by code: signaling, STUN and TURN, and the browser game."),
		kong.DefaultEnvars("SHUNT_RELAY"),
		kong.Writers(stdout, stderr),
		kong.Vars{"version": fmt.Sprintf("shunt-relay %s, signaling protocol %d", version.Release(), signal.Version)},
	)
}

func run(args []string, stdout, stderr io.Writer) int {
	var c commands
	var cfg relay.Config
	parsed, err := newParser(&c, stdout, stderr).Parse(args)
	if err == nil {
		cfg, err = c.Flags.config()
	}
	if err != nil {
		fmt.Fprintf(stderr, "shunt-relay: %v\nRun 'shunt-relay --help' for the flags.\n", err)
		return exitUsage
	}
	if command := parsed.Selected().Name; command == "serve" {
		cfg.Logger = c.Flags.logger(stderr)
		err = serve(cfg, c.Flags.Drain, stdout)
	} else {
		var answer string
		answer, err = relay.Order(context.Background(), cfg.DataDir, command, c.argument(command))
		fmt.Fprint(stdout, answer)
	}
	if err != nil {
		fmt.Fprintln(stderr, "shunt-relay:", err)
		return exitFailed
	}
	return 0
}
