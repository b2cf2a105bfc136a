package myrooms

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

// The forms in which the file holds the game's own types. They use the IDs of the
// command line, so that a file stays right when the game's tables change.

// pick sets *into to the choice with an ID, unless that is empty.
func pick[T any](into *T, what, id string, list []T, idOf func(T) string) error {
	id = strings.TrimSpace(id)
	var ids []string
	for _, choice := range list {
		if ids = append(ids, idOf(choice)); strings.EqualFold(idOf(choice), id) {
			*into = choice
			return nil
		}
	}
	if id == "" {
		return nil
	}
	return fmt.Errorf("%s %.40q is not one of: %s", what, id, strings.Join(ids, ", "))
}

func idOf[T interface{ About() game.About }](choice T) string { return choice.About().ID }

type seatsForm struct {
	Size  uint8  `json:"size"`
	Bots  uint8  `json:"bots"`
	Fill  bool   `json:"fill"`
	Skill string `json:"skill"`
}

func seatsOf(r *Room) seatsForm {
	return seatsForm{r.Settings.Size, r.Settings.Bots, r.Settings.Fill, r.Settings.Skill.String()}
}

func setSeats(r *Room, form seatsForm) error {
	s := room.DefaultSettings()
	s.Size, s.Bots, s.Fill = cmp.Or(form.Size, s.Size), form.Bots, form.Fill
	if err := pick(&s.Skill, "skill", form.Skill, []room.Skill{room.Easy, room.Normal, room.Hard}, room.Skill.String); err != nil {
		return err
	}
	if !s.Valid() {
		return fmt.Errorf("size and bots may each be at most %d", game.Seats)
	}
	r.Settings = s
	return nil
}

// rulesForm is game.Rules by the IDs of its choices. What is left out takes its default.
type rulesForm struct {
	Mode         string   `json:"mode"`
	Ruleset      string   `json:"rules"`
	Arena        string   `json:"arena"`
	CustomArena  []byte   `json:"custom_arena,omitempty"` // game.Map.Binary, which replaces Arena
	Tour         bool     `json:"tour"`
	Mutators     []string `json:"mutators,omitempty"`
	RoundSeconds float64  `json:"round_seconds"`
	Rounds       uint8    `json:"rounds"`
}

func formOf(r game.Rules) rulesForm {
	form := rulesForm{
		Mode: idOf(r.Mode), Ruleset: idOf(r.Ruleset), Arena: idOf(r.Arena), Tour: r.Tour,
		RoundSeconds: float64(r.Round) / float64(game.Second), Rounds: r.Rounds,
	}
	if r.Custom != nil {
		form.CustomArena = r.Custom.Binary()
	}
	for _, m := range r.Mode.Mutators() {
		if r.Mutators.Has(m) {
			form.Mutators = append(form.Mutators, idOf(m))
		}
	}
	return form
}

func (f rulesForm) rules() (r game.Rules, err error) {
	var mode game.Mode
	if err := pick(&mode, "mode", f.Mode, game.Modes(), idOf); err != nil {
		return r, err
	}
	r = game.DefaultRules(mode)
	ruleset := r.Ruleset
	if err := pick(&ruleset, "rules", f.Ruleset, mode.Rulesets(), idOf); err != nil {
		return r, err
	}
	if r = r.WithRuleset(ruleset); f.Arena != "" || f.CustomArena != nil {
		r.Tour = f.Tour
	}
	err = pick(&r.Arena, "arena", f.Arena, mode.Arenas(), idOf)
	if err == nil && len(f.CustomArena) > 0 {
		r.Custom, err = game.DecodeMap(f.CustomArena)
	}
	for _, id := range f.Mutators {
		var m game.Mutator
		if err = cmp.Or(err, pick(&m, "mutator", id, mode.Mutators(), idOf)); strings.TrimSpace(id) != "" {
			r.Mutators = r.Mutators.With(m, true)
		}
	}
	if f.RoundSeconds != 0 { // Check refuses what is out of range
		r.Round = game.Tick(math.Round(min(max(f.RoundSeconds, 0)*float64(game.Second), float64(game.MaxRound+1))))
	}
	r.Rounds = cmp.Or(f.Rounds, r.Rounds)
	if err != nil {
		return r, err
	}
	return r, r.Check()
}

type playlistForm struct {
	Order   string      `json:"order"`
	Matches []rulesForm `json:"matches"`
}

func playlistOf(r *Room) playlistForm {
	form := playlistForm{Order: idOf(r.Playlist.Order), Matches: []rulesForm{}}
	for _, rules := range r.Playlist.Items {
		form.Matches = append(form.Matches, formOf(rules))
	}
	return form
}

func setPlaylist(r *Room, form playlistForm) error {
	var list room.Playlist
	if err := cmp.Or(pick(&list.Order, "order", form.Order, room.Orders(), idOf), atMost(len(form.Matches), room.MaxPlaylist, "matches")); err != nil {
		return err
	}
	for i, match := range form.Matches {
		rules, err := match.rules()
		if err != nil {
			return fmt.Errorf("match %d: %w", i+1, err)
		}
		list.Items = append(list.Items, rules)
	}
	err := list.Check()
	if err == nil {
		r.Playlist = list
	}
	return err
}

type standingsForm struct {
	Matches uint32         `json:"matches"`
	Players []standingForm `json:"players"`
}

type standingForm struct {
	Person
	Slot    uint8     `json:"slot,omitempty"`
	Total   tallyForm `json:"total"`
	Evening tallyForm `json:"evening,omitzero"`
}

type tallyForm struct {
	Points  uint32 `json:"points"`
	Matches uint32 `json:"matches"`
	Wins    uint32 `json:"wins"`
}

func standingsOf(r *Room) standingsForm {
	form := standingsForm{Matches: r.Standings.Matches, Players: []standingForm{}}
	for _, line := range r.Standings.Lines {
		form.Players = append(form.Players, standingForm{Person{signal.Key(line.Key), line.Name}, line.Slot, tallyForm(line.Total), tallyForm(line.Evening)})
	}
	return form
}

func setStandings(r *Room, form standingsForm) error {
	var lines []room.Standing
	for _, p := range form.Players {
		lines = append(lines, room.Standing{Key: room.Key(p.Key), Slot: p.Slot, Name: p.Name, Total: room.Tally(p.Total), Evening: room.Tally(p.Evening)})
	}
	standings := room.NewStandings(form.Matches, lines)
	if len(standings.Lines) < len(lines) || slices.ContainsFunc(lines, func(line room.Standing) bool { return line.Key == room.Key{} }) {
		return fmt.Errorf("it may have %d players, each once, with a key, and with a slot below %d", room.MaxStandings, game.Seats)
	}
	r.Standings = standings
	return nil
}
