//go:build !js

package statspages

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
	// Unavailable means that the database could not be read: only Now and Queue are valid.
	Unavailable bool `json:"unavailable,omitempty"`
}

func (p *pages) reportFor(r *http.Request) *report {
	cache, everyone := &p.report, p.NameEveryone(r)
	if everyone {
		cache = &p.fullReport
	}
	return cache.get(func() *report { return p.readReport(everyone) })
}

func (p *pages) readReport(everyone bool) *report {
	ctx, cancel := readContext()
	defer cancel()
	sum, err := p.Stats.Summary(ctx)
	p.chooseNames(sum.Rounds, everyone)
	for _, careers := range [][]stats.Career{sum.MostWins, sum.MostKnockouts} {
		for i := range careers {
			p.chooseName(&careers[i].Who, everyone)
		}
	}
	now := *p.live.get(p.readLive)
	now.Busiest = p.describeRooms(ctx, now.busiest, everyone)
	return &report{Summary: sum, Now: &now, Queue: p.Stats.Health(), Notice: notice, Unavailable: err != nil}
}

func (p *pages) statsJSON(w http.ResponseWriter, r *http.Request) {
	rep, status := p.reportFor(r), http.StatusOK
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
	NamesUnknown     bool
	Shares           []pathShare
	Refusals         []refusalCount
}

type refusalCount struct {
	Name  string
	Count int64
}

// pathShare is one path's part of a bar, in per cent.
type pathShare struct {
	Path, Name  string
	Start, Size float64
}

func (p *pages) statsPage(w http.ResponseWriter, r *http.Request) {
	rep := p.reportFor(r)
	view := statsView{report: rep, Range: r.FormValue("range"), Ranges: []string{"hour", "day", "month"}, Shares: pathShares(rep), NamesUnknown: !p.Accounts.Loaded()}
	points, layout := rep.Hour, "15:04 UTC"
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
		view.Refusals = append(view.Refusals, refusalCount{strings.ReplaceAll(reason, "_", " "), rep.FailedJoins[reason]})
	}
	slices.SortStableFunc(view.Refusals, func(x, y refusalCount) int { return cmp.Compare(y.Count, x.Count) })
	writePage(p, w, r, "stats.html", view, page.Page{Title: "Statistics · Shunt", Description: "Who is playing on this relay, and who is winning."})
}

// pathShares counts both the guests who have left and those who are playing.
func pathShares(rep *report) []pathShare {
	all := []pathShare{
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
	Unnamed bool // the player has neither reserved a name nor played in public
	Recent  []stats.Round
	Notice  string
}

func (p *pages) profilePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Robots-Tag", "noindex")
	ctx, cancel := readContext()
	defer cancel()
	var key signal.Key
	var err error
	view := profileView{Notice: notice}
	if key.UnmarshalText([]byte(r.PathValue("key"))) == nil {
		view.Career, view.Recent, err = p.Stats.Profile(ctx, key)
	}
	switch {
	case err != nil:
		p.Site.Problem(w, r, http.StatusServiceUnavailable, "Profiles cannot be read just now", "Games are not affected. Try again in a moment.")
	case view.First.IsZero() && p.Accounts.NameOf(key) == "":
		p.Site.Problem(w, r, http.StatusNotFound, "There is no such player here", "A profile appears once its player has joined a room or reserved a name on this relay, and goes when they delete their account.")
	default:
		view.Key = key
		p.chooseName(&view.Who, p.NameEveryone(r))
		p.chooseNames(view.Recent, p.NameEveryone(r))
		view.Unnamed, view.Key = view.Key != key, key
		writePage(p, w, r, "profile.html", view, page.Page{Title: view.Name + " · Shunt", Description: "A career in Shunt."})
	}
}
