package doctor

import (
	"context"

	"github.com/shunt/shunt/signal"
)

func checkPaths(_ context.Context, _ Config, _ []signal.ICEServer, report func(Check)) {
	report(Check{Name: "stun", Skipped: true, Message: "A page cannot test STUN and TURN. Run 'shunt doctor' with the Shunt program."})
}
