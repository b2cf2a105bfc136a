//go:build !js

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	ossignal "os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/shunt/shunt/cmd/internal/version"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/signal"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

type commands struct {
	Common commonFlags `embed:""`
	Script scriptFlags `embed:""`

	Version kong.VersionFlag `help:"Print the release and the protocol versions."`

	Menu    menuCommand    `cmd:"" default:"1" hidden:"" help:"Open the window at the main menu."`
	Host    hostCommand    `cmd:"" help:"Host a room."`
	Join    joinCommand    `cmd:"" help:"Join a room by link or code."`
	Replay  replayCommand  `cmd:"" help:"Play a replay, save part of it as a GIF, or with --headless print its results."`
	Arena   arenaCommand   `cmd:"" help:"Export, check or draw an arena."`
	Rooms   roomsCommand   `cmd:"" help:"List a relay's public rooms, or your own lasting ones."`
	Doctor  doctorCommand  `cmd:"" help:"Send real data through each path of a relay and say what is wrong."`
	Account accountCommand `cmd:"" help:"Reserve a name, or move or delete your account."`
}

// A usageError is a command line that cannot be right.
type usageError struct{ error }

func usage(advice string) error { return usageError{errors.New(advice)} }

func main() {
	leaveOn := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !ossignal.Ignored(syscall.SIGHUP) { // asking for it would undo nohup
		leaveOn = append(leaveOn, syscall.SIGHUP)
	}
	ctx, stop := ossignal.NotifyContext(context.Background(), leaveOn...)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(withConsole(stop, func(stdout, stderr io.Writer) int { return run(ctx, os.Args[1:], stdout, stderr) }))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var c commands
	parsed, err := kong.Must(&c,
		kong.Name("shunt"),
		kong.Description("A party game that one player hosts and friends join by code. With no command, opens the menu."),
		kong.Writers(stdout, stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Vars(choices()),
		kong.Vars{"version": fmt.Sprintf("shunt %s, game protocol %d, signaling protocol %d", version.Release(), wire.Version, signal.Version)},
	).Parse(args)
	if err != nil {
		return printUsageError(stderr, err)
	}
	if console, hidden := stderr.(hiddenConsole); hidden && !c.opensWindow(parsed.Command()) {
		console.show()
	}
	if c.Common.For > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Common.For)
		defer cancel()
	}

	c.Common.JSON = c.Common.JSON || c.Script.Commands
	a := newApp(ctx, c.Common, stdout, stderr)
	a.scriptFlags = c.Script
	defer a.close()
	err = parsed.Run(a)
	if misuse, ok := errors.AsType[usageError](err); ok {
		return printUsageError(a.out.stderr, misuse)
	}
	status := 0
	for _, err := range []error{err, a.endRecording()} {
		if err != nil {
			a.out.failure(err)
			status = exitFailed
		}
	}
	return status
}

// A hiddenConsole is an output that nobody sees until it is shown.
type hiddenConsole interface{ show() }

func (c *commands) opensWindow(command string) bool {
	name, _, _ := strings.Cut(command, " ")
	return !c.Common.Headless && c.Replay.GIF == "" && slices.Contains([]string{"menu", "host", "join", "replay"}, name)
}

func printUsageError(stderr io.Writer, err error) int {
	fmt.Fprintf(stderr, "shunt: %v\nRun 'shunt --help' for the commands and flags.\n", err)
	return exitUsage
}
