//go:build !js

package main

import (
	"fmt"

	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/signal"
)

const checkFailed signal.Reason = "check_failed"

type doctorCommand struct {
	URL     string `arg:"" optional:"" name:"url" help:"The relay, or an invite to one of its rooms. Default: the relay in use."`
	HostKey string `env:"SHUNT_HOST_KEY" placeholder:"KEY" help:"For a relay on which only some may host."`
}

type checkEvent struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Skipped bool   `json:"skipped,omitempty"`
	Message string `json:"message"`
}

func (checkEvent) kind() string { return "check" }

func (e checkEvent) String() string {
	verdict := "FAILED"
	if e.Skipped {
		verdict = "skipped"
	} else if e.OK {
		verdict = "ok"
	}
	return fmt.Sprintf("%-9s  %-7s  %s", e.Name, verdict, e.Message)
}

func (c *doctorCommand) Run(a *app) (err error) {
	config := doctor.Config{Relay: c.URL, HostKey: c.HostKey}
	if config.Relay == "" {
		if config.Relay, err = a.knownRelay(); err != nil {
			return usage("name the relay to examine: shunt doctor URL")
		}
	}
	healthy := doctor.Run(a.ctx, config, func(check doctor.Check) {
		a.out.print(checkEvent{Name: check.Name, OK: check.OK, Skipped: check.Skipped, Message: check.Message})
	})
	if !healthy {
		return &signal.Error{Reason: checkFailed, Message: "Not every path works. Each failed check says what to fix."}
	}
	return nil
}
