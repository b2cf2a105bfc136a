// Command probe plays recorded matches from standard input and prints a checksum
// for each second. The determinism test builds it for each processor.
//
// The input is, for each match, a line with its checkpoint and a line with every
// seat's input for every tick, both in hexadecimal.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"log"
	"os"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/wire"
)

func main() {
	lines, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	lines.Buffer(nil, 1<<20)
	read := func() []byte {
		data, err := hex.DecodeString(lines.Text())
		if err != nil {
			log.Fatal(err)
		}
		return data
	}
	for lines.Scan() {
		start, err := wire.DecodeCheckpoint(read())
		if err != nil || !lines.Scan() {
			log.Fatal("a match needs a checkpoint and inputs: ", err)
		}
		w := &start.State.World
		for recorded := read(); len(recorded) >= game.Seats; recorded = recorded[game.Seats:] {
			var in game.Inputs
			for s := range in {
				in[s] = game.Input(recorded[s])
			}
			// Guess wrongly, rewind and replay, as a peer does.
			saved := *w
			game.Step(w, new(game.Inputs))
			*w = saved
			if game.Step(w, &in); w.Tick%game.Second == 0 {
				fmt.Fprintf(out, "%08x\n", w.Checksum())
			}
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
