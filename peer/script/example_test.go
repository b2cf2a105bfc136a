package script_test

import (
	"context"
	"fmt"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/script"
	"github.com/shunt/shunt/peer/session"
)

// A script answers a line of chat by starting a game of football.
func Example() {
	ctx, s := context.Background(), script.New(arenas.Library{})
	// Host and Join work the same way.
	stay := session.Launcher{Observe: s.Observe}.Offline(session.Options{Name: "Ada", Sit: room.Solo(0)})
	defer stay.Leave()
	do := func(c script.Command) {
		if err := s.Do(ctx, c); err != nil {
			fmt.Println(err)
		}
	}

	do(script.Command{Name: "kick", Player: "Bob"})
	do(script.Command{Name: "chat", Text: "!football"})
	for {
		select {
		case <-stay.Done():
			return
		case event := <-s.Events():
			switch e := event.(type) {
			case script.Chat:
				fmt.Println(e.Name, "says", e.Text)
				do(script.Command{Name: "rules", Ruleset: "football", Bots: new(1)})
				do(script.Command{Name: "start"})
			case script.MatchStarted:
				fmt.Println(len(e.Players), "play", e.Ruleset)
				stay.Leave()
			}
		}
	}
	// Output:
	// Nobody in the room is called "Bob".
	// Ada says !football
	// 2 play football
}
