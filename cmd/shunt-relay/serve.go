//go:build !js

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/shunt/shunt/relay"
)

// serve runs a relay until a signal. SIGTERM drains it first, unless another follows.
func serve(cfg relay.Config, drain time.Duration, stdout io.Writer) error {
	stop := make(chan os.Signal, 2)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(stop)

	server, err := relay.Start(cfg)
	if err != nil {
		return err
	}
	printInstructions(stdout, server, cfg)
	if <-stop == syscall.SIGTERM {
		ctx, cancel := context.WithTimeout(context.Background(), drain)
		go func() {
			defer cancel()
			select {
			case <-stop:
			case <-ctx.Done():
			}
		}()
		server.Drain(ctx)
		cancel()
	}
	return server.Close()
}

// printInstructions tells the operator what to share and what to open.
func printInstructions(w io.Writer, server *relay.Server, cfg relay.Config) {
	ports := server.Ports()
	open := []string{fmt.Sprintf("%d/tcp", ports.Web)}
	if ports.UDP != 0 {
		open = append(open, fmt.Sprintf("%d/udp", ports.UDP))
	}
	if ports.TCP != 0 && ports.TCP != ports.Web {
		open = append(open, fmt.Sprintf("%d/tcp", ports.TCP))
	}
	if cfg.TURN.MaxPort != 0 {
		open = append(open, fmt.Sprintf("optionally %d-%d/udp", cfg.TURN.MinPort, cfg.TURN.MaxPort))
	}
	url := server.URL()
	fmt.Fprintf(w, "The relay is running at %s\n", url)
	fmt.Fprintf(w, "  Ports to open:  %s\n", strings.Join(open, ", "))
	fmt.Fprintf(w, "  Check it:       shunt doctor %s\n", url)
	fmt.Fprintf(w, "  Host a game:    shunt host --relay %s\n", url)
	if server.LANOnly() {
		fmt.Fprintln(w, "That address is private, so it works on this network only. For players elsewhere, forward the ports on")
		fmt.Fprintln(w, "your router and use its public address or name in those commands, or give it with --public-ip or --public-url.")
	}
}
