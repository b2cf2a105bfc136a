package session_test

import (
	"fmt"
	"net/http/httptest"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal/hub"
)

// A program hosts a room, and a second session joins it and chats.
func Example() {
	// A real program would name a running relay, such as "https://relay.example".
	signaling := hub.New(hub.Config{})
	defer signaling.Close()
	relay := httptest.NewServer(signaling)
	defer relay.Close()

	invites, heard := make(chan string, 1), make(chan room.Notice, 1)
	host := session.Launcher{Observe: func(event session.Event) { // it must not block
		switch e := event.(type) {
		case session.Opened:
			invites <- e.Invite.String()
		case session.Tick:
			for _, notice := range e.Notices {
				if notice.Kind == room.Said {
					heard <- notice
				}
			}
		}
	}}.Host(session.Options{Name: "Ada", Relay: relay.URL, Sit: room.Solo(0)})

	guest := session.Launcher{}.Join(<-invites, session.Options{Name: "Bob", Sit: room.Solo(1)})
	guest.Request(&room.Say{Text: "Hello!"})
	line := <-heard
	fmt.Printf("%s: %s\n", line.Name, line.Text)

	for _, s := range []*session.Session{guest, host} {
		s.Leave()
		<-s.Done()
	}
	// Output: Bob: Hello!
}

// An unattended session starts its matches by itself. Here a bot drives its seat too.
func ExampleLauncher_Offline() {
	settings := room.DefaultSettings()
	settings.Bots = 3
	seated := make(chan int, 1)
	s := session.Launcher{Observe: func(event session.Event) {
		if tick, ok := event.(session.Tick); ok && len(seated) == 0 {
			seated <- tick.State.World.Seated()
		}
	}}.Offline(session.Options{Name: "Ada", Sit: room.Solo(0), Settings: settings, Autopilot: true, Unattended: true})

	fmt.Println(<-seated, "cars")
	s.Leave()
	<-s.Done()
	// Output: 4 cars
}

// A failure shows in the State of a session that has ended.
func ExampleLauncher_Join() {
	s := session.Launcher{}.Join("what room?", session.Options{Name: "Bob"})
	<-s.Done()
	fmt.Println(s.State().Err.Reason)
	// Output: bad_invite
}
