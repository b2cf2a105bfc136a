package replay_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
)

// This lists the sinkings in a replay.
func ExampleOpen() {
	r, err := replay.Open("testdata/v1-ships.shunt")
	if err != nil {
		log.Fatal(err)
	}
	var state room.State
	for _, mark := range r.Marks {
		if mark.Kind == game.Out && mark.Other != game.NoSeat {
			r.At(mark.At, &state)
			fmt.Printf("%.0f s: %s sank %s\n", mark.At/replay.Time(game.Second), state.Drivers[mark.Other].Name, state.Drivers[mark.Seat].Name)
		}
	}
	// Output:
	// 23 s: Бот 1 sank Бот 0
	// 27 s: Бот 3 sank Бот 2
}

// This records a round in which Bo reverses off the edge, and reads its result
// back. A program in a room records the State of each session.Tick in the same way.
func ExampleRecorder() {
	dir, err := os.MkdirTemp("", "replays")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "round.shunt")

	rules := game.DefaultRules(game.Sumo)
	rules.Ruleset = game.LastCar
	state := room.NewState(rules, room.DefaultSettings(), 1)
	state.Apply(&room.SetDriver{Seat: 0, Driver: room.Driver{Name: "Ada", Member: 0}})
	state.Apply(&room.SetDriver{Seat: 1, Driver: room.Driver{Name: "Bo", Member: 1}})
	state.Apply(&room.SetMatch{Running: true})

	recorder := replay.NewRecorder(func() (io.WriteCloser, error) { return os.Create(path) })
	for state.World.Match.Phase != game.Scoreboard {
		state.Step([]room.Entry{{Tick: state.World.Tick + 1, Seat: 1, Input: game.Brake}}, nil)
		recorder.Add(&state)
	}
	if err := recorder.Close(); err != nil {
		fmt.Println(err)
		return
	}

	r, err := replay.Open(path)
	if err != nil {
		fmt.Println(err)
		return
	}
	r.At(r.Length, &state)
	for _, score := range state.Result().Scores {
		fmt.Println(score.Place, score.Name)
	}
	// Output:
	// 1 Ada
	// 2 Bo
}
