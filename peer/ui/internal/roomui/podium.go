package roomui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// drawPodium shows the end of a match: the podium, a card with its awards and the
// standings, and what comes next. The buttons are left out while a menu covers it.
func (p *Play) drawPodium(u *screen.UI, uncovered bool) {
	result, offer := p.Result(), p.view.Roster.Offer()
	records := len(result.Awards) > 0 || len(p.standingRows(false)) > 0
	stage, card := u.Screen, paint.Rect{}
	if !u.Portrait() && (records || len(offer) > 0) {
		card = stage.Trail(316, 0).Inset(screen.Margin, screen.Margin).Move(-2, -3)
		card.Top(u.Target(40), 0) // for the chat button
	}
	y := p.DrawPodium(u, stage.W)
	if !uncovered {
		return
	}
	var next paint.Rect
	switch {
	case card.W > 0:
		r := u.Panel(card).Inset(-5, -5)
		if len(offer) > 0 {
			next = r.Bottom(24+(u.Target(44)+5)*float32(len(offer)), 6)
		}
		r.Top(match.DrawAwards(u, r, result), 0)
		p.drawLeaders(u, r)
	case u.Portrait() && len(offer) > 0:
		next, y = paint.R(screen.Margin, y-38, u.Screen.W-2*screen.Margin, 24+u.Target(64)), y+16+u.Target(64)+u.Growth(0.2)
		fallthrough
	case u.Portrait():
		p.drawRecordsAbove(u, result, records)
	}
	u.PointerOnly(func() {
		p.drawOffer(u, next)
		p.drawRematch(u, paint.V(stage.W/2, y))
	})
}

// drawRecordsAbove puts the awards and the standings side by side, over a tall screen's podium.
func (p *Play) drawRecordsAbove(u *screen.UI, result *room.Result, records bool) {
	if !records {
		return
	}
	height := max(match.AwardHeight(u)*float32(len(result.Awards)), float32(leaderHeight*(min(len(p.standingRows(false)), 7)+1)))
	r := u.Panel(paint.R(screen.Margin, 18+u.Target(40), u.Screen.W-2*screen.Margin-4, height+24)).Inset(-5, -5)
	if len(result.Awards) > 0 && len(p.standingRows(false)) > 0 {
		match.DrawAwards(u, r.Lead(r.W*0.55, 10), result)
	} else {
		match.DrawAwards(u, r, result)
	}
	p.drawLeaders(u, r)
}

// drawOffer shows the next match, or those to vote on: one under another, or across a tall screen.
func (p *Play) drawOffer(u *screen.UI, r paint.Rect) {
	roster := &p.view.Roster
	offer := roster.Offer()
	if len(offer) == 0 {
		return
	}
	title, style := "Up next", paint.Label(16, paint.Grape)
	if len(offer) > 1 {
		title = "Vote for the next match"
	}
	if u.Portrait() {
		style.Colour = paint.White
	}
	head := r.Top(22, 2)
	if len(offer) > 1 && u.In.Last == input.Gamepad {
		u.KeyCap(head.Trail(u.KeyCapWidth("X"), 4).Left().Plus(0, -3), "X")
	}
	u.Text(title, head.Left(), style.Within(head.W))
	for i, item := range offer {
		tile := r.Column(i, len(offer), 6)
		if !u.Portrait() {
			tile = r.Top(u.Target(44), 5)
		}
		p.drawOffered(u, tile, i, item)
	}
}

func (p *Play) drawOffered(u *screen.UI, r paint.Rect, place int, item room.Item) {
	roster := &p.view.Roster
	rules, voting, fill := roster.Playlist.Items[item], len(roster.Offer()) > 1, paint.White
	if voting {
		use := u.Area("vote "+strconv.Itoa(place+1), r)
		if use.Clicked {
			p.Session.Request(&room.Vote{Item: item})
		}
		if roster.VoteOf(p.view.Me) == item {
			fill = paint.Mint
		} else if use.Focused {
			fill = paint.Yellow
		}
	}
	u.InkBox(r, 9, fill, 2.5)
	if votes := roster.Votes(item); votes > 0 {
		corner := paint.V(r.X+r.W-8, r.Y+6)
		u.InkDisc(corner, 13, paint.Pink, 2.5)
		u.Text(strconv.Itoa(votes), corner, paint.Label(14, paint.White).Centred())
	}
	if voting && u.In.Last == input.Keyboard {
		u.KeyCap(paint.V(r.X-8, r.Y+r.H-12), strconv.Itoa(place+1))
	}
	r = r.Inset(8, 4)
	if r.Lead(max(12-u.Growth(0.5), 0), 0); r.W > 200+u.Growth(3) {
		p.Stage.Scene(rules.Mode).Portrait(u.Canvas, r.Lead(44, 4).Centre().Plus(0, 4), 38, -0.15, scene.LookOf(room.Colour(place)))
	}
	name, detail := offerText(rules)
	small := paint.Body(12, paint.Ink).Within(r.W)
	if u.Measure(name, paint.Label(small.Size, paint.Ink)) > r.W { // For a finger it takes both lines.
		u.Caption(name, r.Left(), paint.Label(16, paint.Ink).Within(r.W))
		return
	}
	u.Text(name, r.Left().Plus(0, -0.56*u.TextSize(16)), paint.Label(16, paint.Ink).Within(r.W-8))
	u.Text(detail, r.Left().Plus(0, 0.62*u.TextSize(16)), small)
}

// offerText tells a match from others in two short lines.
func offerText(r game.Rules) (name, detail string) {
	var twists []string
	for _, m := range r.Mode.Mutators() {
		if r.Mutators.Has(m) {
			twists = append(twists, lang.T(m.About().Name))
		}
	}
	if r.Custom != nil || !r.Tour {
		twists = append(twists, lang.T(screen.AboutArena(r.Map()).Name))
	}
	name = r.Mode.About().Name
	if r.Ruleset != r.Mode.Rulesets()[0] {
		name = r.Ruleset.About().Name
	}
	if len(twists) == 0 {
		twists = []string{lang.N(int(r.Rounds), "%d round of %s", "%d rounds of %s", screen.ClockText(r.Round))}
	}
	return name, strings.Join(twists, ", ")
}

// voteByKey acts on a number key, or on a gamepad's X, which goes through the offer. It reports whether one was pressed.
func (p *Play) voteByKey(u *screen.UI) bool {
	roster := &p.view.Roster
	offer := roster.Offer()
	if len(offer) < 2 || p.World.Match.Phase != game.Podium {
		return false
	}
	following := (slices.Index(offer, roster.VoteOf(p.view.Me)) + 1) % len(offer)
	for i, item := range offer {
		if u.In.KeyPressed(ebiten.KeyDigit1+input.Key(i)) || i == following && u.In.PadPressed(input.West) {
			p.Session.Request(&room.Vote{Item: item})
			return true
		}
	}
	return false
}

// lobbyNote says when an unattended host will start the match, or else that there is a playlist.
func (p *Play) lobbyNote() string {
	roster := &p.view.Roster
	wait := game.Tick(roster.Policy.Intermission) * game.Second
	state := room.State{World: p.World, Roster: *roster}
	automatic := roster.Host != room.NoMember && roster.Members[roster.Host].Unattended
	switch list := roster.Playlist; {
	case automatic && p.World.Match.Since < wait && state.People() >= int(roster.MinPlayers):
		return lang.F("The match starts in %s", screen.ClockText(wait-p.World.Match.Since))
	case list.Equal(room.PartyMix()):
		return "Party mix: after each match, vote for cars, football or ships"
	case len(list.Items) > 0:
		return lang.N(len(list.Items), "A playlist of %d match", "A playlist of %d matches")
	}
	return ""
}
