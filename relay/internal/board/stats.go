//go:build !js

package board

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
)

const notice = "Results and game traffic are reported by the players' own machines. " +
	"The relay takes them only from a room's current host, about its members, and cannot check them further."

// report is /api/stats, and all that /stats shows.
type report struct {
	stats.Summary
	Now    *live        `json:"now"`
	Queue  stats.Health `json:"queue"`
	Notice string       `json:"notice"`
	// Unavailable means that the database could not be read: only Now and Queue hold.
	Unavailable bool `json:"unavailable,omitempty"`
}

func (b *board) gather() *report {
	ctx, cancel := readContext()
	defer cancel()
	sum, err := b.Stats.Summary(ctx)
	b.presentRounds(sum.Rounds)
	for _, careers := range [][]stats.Career{sum.MostWins, sum.MostKnockouts} {
		for i := range careers {
			b.present(&careers[i].Who)
		}
	}
	return &report{Summary: sum, Now: b.live.get(b.look), Queue: b.Stats.Health(), Notice: notice, Unavailable: err != nil}
}

func (b *board) statsJSON(w http.ResponseWriter, _ *http.Request) {
	rep, status := b.report.get(b.gather), http.StatusOK
	if rep.Unavailable {
		status = http.StatusServiceUnavailable // its zeros are not counts
	}
	writeJSON(w, status, rep)
}

type statsView struct {
	*report
	Range            string
	Ranges           []string
	Players, Traffic chart
	Shares           []share
	Refusals         []tally
}

type tally struct {
	Name  string
	Count int64
}

// share is one path's part of a bar, in per cent.
type share struct {
	Path, Name  string
	Start, Size float64
}

func (b *board) statsPage(w http.ResponseWriter, r *http.Request) {
	rep := b.report.get(b.gather)
	view := statsView{report: rep, Range: r.FormValue("range"), Ranges: []string{"hour", "day", "month"}, Shares: shares(rep)}
	points, layout := rep.Hour, "15:04"
	switch view.Range {
	case "day":
		points = rep.Day
	case "month":
		points, layout = rep.Month, "2 Jan"
	default:
		view.Range = "hour"
	}
	if !rep.Unavailable {
		view.Players, view.Traffic = playersChart(points, layout), trafficChart(points, layout)
	}
	for _, reason := range slices.Sorted(maps.Keys(rep.FailedJoins)) {
		view.Refusals = append(view.Refusals, tally{strings.ReplaceAll(reason, "_", " "), rep.FailedJoins[reason]})
	}
	slices.SortStableFunc(view.Refusals, func(x, y tally) int { return cmp.Compare(y.Count, x.Count) })
	writePage(b, w, r, "stats.html", view, page.Page{Title: "Statistics · Shunt", Description: "Who is playing on this relay, and who is winning."})
}

// shares covers guests past and present.
func shares(rep *report) []share {
	all := []share{
		{Path: "direct", Name: "Direct"}, {Path: "turn-udp", Name: "Relayed, UDP"}, {Path: "turn-tcp", Name: "Relayed, TCP"},
		{Path: "turn-tls", Name: "Relayed, TLS"}, {Path: "websocket", Name: "Relayed, WebSocket"},
	}
	var total, start float64
	for i := range all {
		all[i].Size = float64(rep.Paths[all[i].Path] + rep.Now.Paths[all[i].Path])
		total += all[i].Size
	}
	if total == 0 {
		return nil
	}
	for i := range all {
		all[i].Start, all[i].Size = start, 100*all[i].Size/total
		start += all[i].Size
	}
	return all
}

type profileView struct {
	stats.Career
	Recent []stats.Round
	Notice string
}

func (b *board) profilePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Robots-Tag", "noindex")
	ctx, cancel := readContext()
	defer cancel()
	var key signal.Key
	var err error
	view := profileView{Notice: notice}
	if key.UnmarshalText([]byte(r.PathValue("key"))) == nil {
		view.Career, view.Recent, err = b.Stats.Profile(ctx, key)
	}
	switch {
	case err != nil:
		b.Site.Problem(w, r, http.StatusServiceUnavailable, "Profiles cannot be read just now", "Games are not affected. Try again in a moment.")
	case view.First.IsZero() && b.Accounts.NameOf(key) == "":
		b.Site.Problem(w, r, http.StatusNotFound, "There is no such player here", "A profile appears once its player has joined a room or reserved a name on this relay.")
	default:
		view.Key = key
		b.present(&view.Who)
		b.presentRounds(view.Recent)
		writePage(b, w, r, "profile.html", view, page.Page{Title: view.Name + " · Shunt", Description: "A career in Shunt."})
	}
}
