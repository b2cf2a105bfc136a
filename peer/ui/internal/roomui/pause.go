package roomui

import (
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

func (p *Play) togglePause() { p.Session.Request(&room.SetPause{On: p.World.Pause != game.Paused}) }

// pauseEntries are the menu's buttons for pausing and skipping. Offline, the menu itself pauses.
func (p *Play) pauseEntries() []screen.Entry {
	switch {
	case p.World.Pause == game.Paused && p.inCharge():
		return p.offer("Resume", &room.SetPause{})
	case p.online() && !p.betweenMatches() && p.inCharge():
		return p.offer("Pause", &room.SetPause{On: true})
	}
	return p.offer("Vote to skip", &room.Petition{})
}

// soundCountdown beeps each second before a pause ends, also behind a menu.
func (p *Play) soundCountdown(u *screen.UI) {
	switch seconds := p.World.Pause.Seconds(); {
	case seconds == p.resumingIn:
	case seconds > 0:
		u.Synth.Play(sound.Count, 1, 0)
	case p.World.Pause == 0:
		u.Synth.Play(sound.Go, 1, 0)
	}
	p.resumingIn = p.World.Pause.Seconds()
}

// drawPause keeps clear of the arena's middle, so that players see where they stand before it moves.
func (p *Play) drawPause(u *screen.UI) {
	if p.World.Pause == 0 {
		return
	}
	at := paint.V(p.Shown.Window.Centre().X, max(p.Shown.Window.Y, 60)+44)
	u.KeepToastsBelow(at.Y + 90)
	if p.World.Pause != game.Paused {
		u.Text(strconv.Itoa(p.World.Pause.Seconds()), at, paint.Headline(84, paint.Yellow).Centred())
		return
	}
	u.Text("Paused", at, paint.Headline(56, paint.Yellow).Centred())
	if !p.inCharge() {
		text := "An admin can resume"
		if p.may(&room.Petition{}) {
			text = "No admin is here. Vote to skip in the menu"
		}
		u.Text(text, at.Plus(0, 46), paint.Body(16, paint.White).Centred().Inked())
		return
	}
	button := paint.Around(at.Plus(0, 60), 170, u.Target(40))
	u.PointerOnly(func() {
		if u.ColourButton(button, "resume", "Resume", paint.Mint) {
			p.togglePause()
		}
	})
	if u.In.Last == input.Keyboard && !p.Prefs.Keys.Drives(pauseKey) {
		u.KeyCap(button.Right().Plus(-26, 18), u.In.Label(pauseKey))
	}
}

// benchText says why this player is marked or cannot play, if they are.
func (p *Play) benchText() string {
	switch me := p.me(); {
	case me.Benched:
		return "An admin has put you on the bench"
	case me.Activity == room.SittingOut:
		return "You were idle. Press a key or tap to play again"
	case me.Activity == room.Idle:
		return "Still there? Press a key or tap"
	case p.waitsForRound():
		return "You join in the next round, so that the sides stay even"
	}
	return ""
}

// drawBench shows benchText, and brings an idle player back on any key, not only one that drives.
func (p *Play) drawBench(u *screen.UI) {
	text := p.benchText()
	if text == "" {
		return
	}
	style := paint.Body(17, paint.Ink).Centred().Within(p.Shown.Window.W - 70)
	r := paint.Around(paint.V(p.Shown.Window.Centre().X, u.Screen.H*0.62), min(u.Measure(text, style), style.Width)+40, 40)
	u.Slab(r, paint.Sky, 4)
	u.Text(text, r.Centre(), style)
	if p.me().Activity != room.Active && (len(u.In.JustDown) > 0 || u.In.Pointer.Released) {
		p.Session.Request(new(p.sit))
	}
}
