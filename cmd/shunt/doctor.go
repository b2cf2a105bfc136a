//go:build !js

package main

import (
	"fmt"

	"github.com/shunt/shunt/cmd/internal/internet"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

const checkFailed signal.Reason = "check_failed"

type doctorCommand struct {
	URL     string `arg:"" optional:"" name:"url" help:"The relay, or an invite to one of its rooms. Default: the relay in use."`
	HostKey string `env:"SHUNT_HOST_KEY" placeholder:"KEY" help:"For a relay on which only some may host."`

	Internet bool         `help:"Try each means of 'host --internet' in place of a relay: the tunnels, your router and STUN."`
	Services serviceFlags `embed:""`
}

type checkEvent struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
}

func (checkEvent) kind() string { return "check" }
func (e checkEvent) String() string {
	if e.OK {
		return checkLine(e.Name, "ok", e.Message)
	}
	return checkLine(e.Name, "FAILED", e.Message)
}

// A path that is not offered is no check: calling it ok would claim that data
// passed, and anything else that a healthy relay had failed.
type skippedEvent struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

func (skippedEvent) kind() string     { return "skipped" }
func (e skippedEvent) String() string { return checkLine(e.Name, "skipped", e.Message) }

func checkLine(name, verdict, message string) string {
	return fmt.Sprintf("%-9s  %-7s  %s", name, verdict, message)
}

func (c *doctorCommand) Run(a *app) (err error) {
	if c.Internet {
		return c.examineInternet(a)
	}
	config := doctor.Config{Relay: c.URL, HostKey: c.HostKey}
	if config.Relay == "" {
		if config.Relay, err = a.knownRelay(); err != nil {
			return usage("name the relay to examine: shunt doctor URL")
		}
	}
	healthy := doctor.Run(a.ctx, config, a.printCheck)
	if !healthy {
		return &signal.Error{Reason: checkFailed, Message: "Not every path works. Each failed check says what to fix."}
	}
	return nil
}

func (c *doctorCommand) examineInternet(a *app) error {
	if c.URL != "" {
		return usage("--internet examines this machine's own way out, so it takes no URL")
	}
	if err := a.openHome(); err != nil {
		return err
	}
	services, err := c.Services.config(a)
	if err != nil {
		return err
	}
	hide := a.options().RelayOnly
	a.listServices(services.Services(hide))
	server, err := relay.Start(relay.Config{Listen: ":0", Embedded: true, Logger: a.log})
	if err != nil {
		return err
	}
	defer server.Close()
	checks, linked := internet.NewAccess(services, server, "").Diagnose(a.ctx, hide)
	for _, check := range checks {
		a.printCheck(check)
	}
	if !linked {
		return &signal.Error{Reason: checkFailed, Message: "Nothing gives a link. Each failed check says what to try."}
	}
	return nil
}

func (a *app) printCheck(check doctor.Check) {
	if check.Skipped {
		a.out.print(skippedEvent{Name: check.Name, Message: check.Message})
	} else {
		a.out.print(checkEvent{Name: check.Name, OK: check.OK, Message: check.Message})
	}
}
