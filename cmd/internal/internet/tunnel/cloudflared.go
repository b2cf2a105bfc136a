package tunnel

import (
	"context"
	"fmt"
	"os/exec"
)

// runCloudflared runs a quick tunnel until the program or the attempt ends.
func (a *attempt) runCloudflared(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, a.provider.program, "tunnel", "--no-autoupdate", "--url", "http://"+a.cfg.Target.String())
	output, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	// A wrapper script's child may hold the pipe open after the script is killed.
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	a.readLinks(output)
	_ = cmd.Wait() // its state says the same
	return fmt.Errorf("cloudflared ended (%v)", cmd.ProcessState)
}
