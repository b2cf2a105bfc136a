package session

import (
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/room"
)

// rulesOnLargeArena has an arena of over 7 kB.
func rulesOnLargeArena(t *testing.T, name string) game.Rules {
	d := game.Ring.Map().Document()
	d.Name = name
	for i := range arena.MaxPieces - 1 {
		at := arena.Point{X: 30 + float64(i%16), Y: 30 + float64(i/16)}
		d.Pieces = append(d.Pieces, arena.Piece{Kind: arena.Wall, At: at, Radius: 1, Spin: 10, Path: arena.Path{Stops: []arena.Point{{X: 9, Y: 9}}, Speed: 1}})
	}
	m, err := game.Compile(d)
	if err != nil {
		t.Fatal(err)
	}
	return game.DefaultRules(game.Sumo).WithMap(m)
}

func TestCustomArenasSurviveAChangeOfHost(t *testing.T) {
	first, second := rulesOnLargeArena(t, "First"), rulesOnLargeArena(t, "Second")
	onTestNetwork(t, func(w *testNetwork) {
		plays := func(rules game.Rules, machines ...*machine) {
			for _, m := range machines {
				w.until(m.name+" on "+rules.Custom.About().Name, func() bool {
					shown := m.view().World.Layout
					return shown.Map().ID() == rules.Custom.ID() && len(shown.Pieces()) == arena.MaxPieces
				})
			}
		}
		ada := w.host(func(o *Options) { o.Rules = first })
		bo, cy := w.join("bo", ada), w.join("cy", ada)
		ada.Request(&room.SetPlaylist{Playlist: room.Playlist{Items: []game.Rules{first, second}}})
		ada.Request(&room.SetMatch{Running: true})
		w.until("the match", func() bool { return cy.view().World.Match.Phase == game.Playing })
		ada.setCut(true)
		w.until("a new host", func() bool { return cy.view().Roster.HostName() != ada.name && bo.view().Roster.HostName() != ada.name })
		time.Sleep(time.Second)
		di := w.join("di", bo)
		if plays(first, bo, cy, di); di.view().World.Match.Phase != game.Playing {
			w.t.Error("the match did not go on")
		}
		bo.Request(&room.SetMatch{})
		bo.Request(&room.PlayItem{Item: 1})
		plays(second, bo, cy, di)
	})
}
