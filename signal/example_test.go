package signal_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// One player opens a room, and another joins it and sends the host a datagram.
func Example() {
	// A real program would name a running relay, such as "https://relay.example".
	signaling := hub.New(hub.Config{})
	defer signaling.Close()
	relay := httptest.NewServer(signaling)
	defer relay.Close()

	ctx := context.Background()
	host, err := signal.Open(ctx, signal.Config{Relay: relay.URL, Identity: signal.NewIdentity(), Name: "Ada"}, signal.Listing{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer host.Leave()
	guest, err := signal.Join(ctx, signal.Config{Relay: relay.URL, Identity: signal.NewIdentity(), Name: "Bob"}, host.Room().Invite.Code)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer guest.Leave()
	guest.Send(guest.Room().Host, []byte("hello"))

	for range host.Ready() {
		for event, ok := host.Next(); ok; event, ok = host.Next() {
			switch e := event.(type) {
			case signal.Joined:
				fmt.Println(e.Name, "joined")
			case signal.Datagram:
				fmt.Println("got", string(e.Data))
				return
			}
		}
	}
	// Output:
	// Bob joined
	// got hello
}

func ExampleParseInvite() {
	for _, text := range []string{"Come on: https://relay.example/j/K7Q25V!", "k7q-25v", "see you later"} {
		if invite, err := signal.ParseInvite(text); err != nil {
			fmt.Println(signal.ReasonOf(err))
		} else {
			fmt.Println(invite)
		}
	}
	// Output:
	// https://relay.example/j/K7Q25V
	// K7Q25V
	// bad_invite
}
