package roomui

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

const (
	// A step shows for readingTime at least, and ends after stepTime even if it was not
	// done, so that the lesson takes about a minute. Both are in seconds.
	readingTime, stepTime = 3, 10
	skipLessonKey         = ebiten.KeyX
)

// lessonStep is one thing to try.
type lessonStep struct {
	title, text string
	keys        []settings.Action
	// doing reports whether the vehicle does it now. It must do so for practice seconds in all.
	doing    func(w *game.World, v *game.Vehicle) bool
	practice float32
}

func holding(buttons game.Input) func(*game.World, *game.Vehicle) bool {
	return func(_ *game.World, v *game.Vehicle) bool { return v.Input.Has(buttons) }
}

var lessons = map[game.Mode][]lessonStep{
	game.Sumo: {
		{
			"Drive", "Drive about, and stay away from the edge.",
			[]settings.Action{settings.Throttle, settings.Left, settings.Right}, holding(game.Throttle), 1.5,
		},
		{
			"Drift", "Hold drift while you steer, to slide round a tight turn.", []settings.Action{settings.Drift},
			func(_ *game.World, v *game.Vehicle) bool { return v.Input.Has(game.Drift) && v.Input.Steer() != 0 }, 1,
		},
		{"Boost", "Boost to hit harder, or to save yourself at the edge.", []settings.Action{settings.Boost}, holding(game.Boost), 0.6},
		{
			"Heat", "Boost heats the engine. Let go when it beeps, or you blow up!", []settings.Action{settings.Boost},
			func(_ *game.World, v *game.Vehicle) bool {
				return v.Car.Heat > game.HeatWarning*3/4 && !v.Input.Has(game.Boost)
			}, 0.4,
		},
	},
	game.Ships: {
		{"Set sail", "Sails stay as you leave them. Less sail turns tighter.", []settings.Action{settings.Throttle, settings.Brake}, holding(game.MakeSail), 0.6},
		{
			"The wind", "The dial shows the wind. Sail across it for speed, not into it.", []settings.Action{settings.Left, settings.Right},
			func(w *game.World, v *game.Vehicle) bool {
				return v.Ship.Sail > 0 && paint.Abs(float32(v.Angle.Dir().Dot(w.Wind.Toward.Dir()).Float())) < 0.5
			}, 2.5,
		},
		{
			"Fire", "Your guns point sideways. Turn your side to a ship, and fire.",
			[]settings.Action{settings.Drift, settings.Boost}, holding(game.PortGuns | game.StarboardGuns), 0.05,
		},
	},
}

// lesson teaches a new player over the game that they are in, so it holds nobody else up.
type lesson struct {
	mode game.Mode
	step int
	// started is set by the player's first input. Until then the lesson waits.
	started          bool
	shown, practised float32 // seconds, in this step
	// rules, if set, are those that the lobby had before the lesson brought the ships.
	rules *game.Rules
}

// learned is the setting that says whether a mode's lesson is over.
func (p *Play) learned(mode game.Mode) *bool {
	if mode == game.Ships {
		return &p.Prefs.Settings.LearnedShips
	}
	return &p.Prefs.Settings.LearnedCars
}

// lessonHeight is how much of the screen the lesson takes, or 0 if none shows.
func (p *Play) lessonHeight(u *screen.UI) float32 {
	phase := p.World.Match.Phase
	if *p.learned(p.World.Rules.Mode) || p.seats[0] == game.NoSeat || phase != game.Lobby && phase != game.Playing {
		return 0
	}
	if phase == game.Playing {
		return lessonCardHeight(u) + 8 // The round's number hangs below the clock.
	}
	return lessonCardHeight(u)
}

func lessonCardHeight(u *screen.UI) float32 {
	return u.ByShape(max(68, u.Target(0)+14), 92+u.Growth(0.6))
}

// teach runs the lesson for a frame, and draws it above the arena.
func (p *Play) teach(u *screen.UI) {
	if p.lessonHeight(u) == 0 || p.showingScores(u) {
		return
	}
	l, v := &p.lesson, &p.World.Vehicles[p.seats[0]]
	if mode := p.World.Rules.Mode; mode != l.mode {
		l.mode, l.step, l.shown, l.practised = mode, 0, 0, 0
	}
	step := &lessons[l.mode][l.step]
	if l.started = l.started || v.Input != 0; l.started && v.State == game.Driving {
		if l.shown += p.Shown.Dt; step.doing(&p.World, v) {
			l.practised += p.Shown.Dt
		}
	}
	arena, height := p.Shown.Window, lessonCardHeight(u)
	card := paint.Around(paint.V(arena.Centre().X, arena.Y-height/2+2), min(arena.W-2*screen.Margin, 640+u.Growth(6)), height-10)
	u.KeepToastsBelow(card.Y + card.H)
	switch done := l.practised >= step.practice; {
	case p.drawLesson(u, card, step):
		p.Prefs.Settings.LearnedCars, p.Prefs.Settings.LearnedShips = true, true
		p.endLesson()
	case done && l.shown >= readingTime || l.shown >= stepTime:
		u.Synth.Play(sound.Pickup, 0.6, 0)
		l.shown, l.practised = 0, 0
		if l.step = (l.step + 1) % len(lessons[l.mode]); l.step == 0 {
			*p.learned(l.mode) = true
			p.endLesson()
		}
	}
}

// endLesson follows a mode's last step. Alone in a lobby, the player goes on to the ships
// and then gets the rules back. Elsewhere the ships' lesson waits until they are played.
func (p *Play) endLesson() {
	switch l := &p.lesson; {
	case p.online() || p.World.Match.Phase != game.Lobby:
	case !p.Prefs.Settings.LearnedShips:
		l.rules = new(p.World.Rules)
		p.Session.Request(&room.SetRules{Rules: game.DefaultRules(game.Ships)})
	case l.rules != nil && p.World.Rules == game.DefaultRules(game.Ships): // or the player has chosen others
		p.Session.Request(&room.SetRules{Rules: *l.rules})
		l.rules = nil
	}
}

// drawLesson draws a step, and reports whether the player skips the lesson.
func (p *Play) drawLesson(u *screen.UI, r paint.Rect, step *lessonStep) (skipped bool) {
	l := &p.lesson
	u.InkBox(r, 12, paint.Paper, 3)
	r = r.Inset(10, 6)
	skip := u.Reach(r.Trail(104, 8))
	u.PointerOnly(func() { skipped = u.ColourButton(skip, "skip lesson", "", paint.White) })
	if skip = skip.Inset(10, 0); u.In.Last != input.Finger {
		skip.Lead(u.KeyCap(skip.Left().Plus(0, -1), u.KeyOrButton(u.In.Label(skipLessonKey), "↓")), 3)
	}
	u.Text("Skip", skip.Centre(), paint.Label(15, paint.Ink).Centred().Within(skip.W))

	head := r.Top(24, 2)
	for i := range slices.Backward(lessons[l.mode]) {
		fill := paint.Sand
		if i < l.step || i == l.step && l.practised >= step.practice {
			fill = paint.Mint
		} else if i == l.step {
			fill = paint.Yellow
		}
		u.InkDisc(head.Trail(16, 2).Centre(), 7, fill, 2)
	}
	head.Lead(u.Text(lang.T(step.title), head.Left(), paint.Label(19, paint.Grape).Within(head.W/2)), 10)
	for _, name := range p.controlNames(u, step.keys) {
		head.Lead(u.KeyCap(head.Left(), name), 3)
	}
	if u.Portrait() || u.In.Last == input.Finger {
		u.Paragraph(step.text, r, paint.Body(16.5, paint.Ink))
	} else {
		u.Text(step.text, r.Left(), paint.Body(16.5, paint.Ink).Within(r.W))
	}
	return skipped || p.hotkey(u, skipLessonKey) || u.In.PadPressed(input.PadDown)
}

// controlNames names the first player's keys or buttons for some actions. Fingers see their own.
func (p *Play) controlNames(u *screen.UI, actions []settings.Action) (names []string) {
	for _, action := range actions {
		switch {
		case u.In.Last == input.Finger:
		case u.In.Last != input.Gamepad:
			names = append(names, u.In.Label(p.Prefs.Keys[0][action]))
		case action == settings.Left || action == settings.Right:
			names = append(names, "Stick")
		default:
			names = append(names, couch.ButtonNames(p.Prefs.Buttons[action])[0])
		}
	}
	return slices.Compact(names)
}
