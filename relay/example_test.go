//go:build !js

package relay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

// A program can run a relay of its own. This one listens on a free port of this
// machine, keeps nothing on disk, and lets only those who know a key open rooms.
func Example() {
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0", HostKey: "open sesame"})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	ctx := context.Background()
	ada := signal.Config{Relay: server.URL(), Identity: signal.NewIdentity(), Name: "Ada"}
	_, err = signal.Open(ctx, ada, signal.Listing{})
	fmt.Println("without the key:", signal.ReasonOf(err))

	ada.HostKey = "open sesame"
	host, err := signal.Open(ctx, ada, signal.Listing{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer host.Close()
	fmt.Println("with the key:", host.Room().Members[0].Name, "hosts")

	// Output:
	// without the key: wrong_host_key
	// with the key: Ada hosts
}
