// Command shunt-bench measures the project against its peers.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

type commands struct {
	Connect  connectCommand  `cmd:"" help:"How soon real programs behind real NATs get in, get back in and change host. Needs root."`
	Browser  browserCommand  `cmd:"" help:"The browser game beside the first release: its download, the time to a seat, and a frame. Needs root."`
	Netcode  netcodeCommand  `cmd:"" help:"The netcode against four classic methods, on simulated links."`
	Fairness fairnessCommand `cmd:"" help:"How often guests fall against the hosting player, between equal bots."`
	Bots     botsCommand     `cmd:"" help:"Seeded tournaments between the levels of bot, on every arena."`
	Arenas   arenasCommand   `cmd:"" help:"Compare how often bots fall by themselves on random arenas and on the built-in ones."`
	Relay    relayCommand    `cmd:"" help:"The relay's TURN beside coturn, and its signaling under a crowd."`
}

func main() {
	parsed, err := kong.Must(&commands{}, kong.Name("shunt-bench")).Parse(os.Args[1:])
	if err != nil {
		fmt.Fprintf(os.Stderr, "shunt-bench: %v\nRun 'shunt-bench --help' for the commands.\n", err)
		os.Exit(exitUsage)
	}
	if err := parsed.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "shunt-bench:", err)
		os.Exit(exitFailed)
	}
}
