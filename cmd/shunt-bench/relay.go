package main

import "time"

type relayCommand struct {
	Only        string        `enum:"all,turn,signaling" default:"all" help:"Which part to run: ${enum}."`
	Allocations []int         `default:"200,600" help:"Sizes of the TURN load."`
	Connections []int         `default:"1000,10000" help:"Sizes of the signaling load."`
	Arrivals    int           `default:"500" help:"Players who connect each second."`
	Rounds      int           `default:"3" help:"Interleaved rounds for each TURN load."`
	Each        time.Duration `default:"3s" help:"How long each server is measured in a round."`
	Program     string        `type:"existingfile" help:"The shunt-relay to measure. Default: build this clone's."`
	JSON        bool          `help:"Print one JSON line for each load."`
}
