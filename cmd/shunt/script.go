//go:build !js

package main

import (
	"fmt"
	"os"
	ossignal "os/signal"
	"syscall"

	"github.com/shunt/shunt/cmd/internal/webhook"
	"github.com/shunt/shunt/peer/script"
)

// scriptFlags connect a room to other programs.
type scriptFlags struct {
	Commands bool   `help:"Carry out one JSON command a line from standard input. Implies --json."`
	Webhook  string `env:"SHUNT_WEBHOOK" placeholder:"URL" help:"Post results to this webhook of Discord or Slack."`
}

// startScripts must come before the first session.
func (a *app) startScripts() (err error) {
	if url := a.scriptFlags.Webhook; url != "" {
		if a.webhook, err = webhook.Start(url, func(problem string) { a.out.note("Webhook: %s.", problem) }); err != nil {
			return usageError{fmt.Errorf("--webhook: %w", err)}
		}
	}
	if a.scriptFlags.Commands {
		// Otherwise a script that dies would take the room with it, at the next line of output.
		ossignal.Ignore(syscall.SIGPIPE)
		a.script = script.New(a.arenas())
		// Nothing waits for this goroutine, since a read of standard input cannot be cancelled.
		go func() {
			err := a.script.Serve(a.ctx, os.Stdin, func(r script.Reply) { a.out.print(scriptEvent{r}) })
			if err != nil && a.ctx.Err() == nil {
				a.out.note("No more commands can be read: %v.", err)
			}
		}()
	}
	return nil
}

// postResults posts each round, and each match of several rounds that was played out.
func (a *app) postResults(events []script.Event) {
	for _, event := range events {
		switch e := event.(type) {
		case script.Result:
			if !e.Final {
				a.webhook.Post(fmt.Sprintf("Round %d of %s on %s: %s\n%s", e.Round, e.Ruleset, e.Arena, verdict(e.Winner), e))
			}
		case script.MatchEnded:
			if !e.Stopped && e.Round > 1 {
				a.webhook.Post(fmt.Sprintf("Match of %s: %s\n%s", e.Ruleset, verdict(e.Winner), e))
			}
		}
	}
}

func verdict(winner string) string {
	if winner == "" {
		return "a draw."
	}
	return winner + " wins."
}
