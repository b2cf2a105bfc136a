package menus

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// entries lists the main menu's buttons: large ones, and small ones in rows beneath them.
func (m *Menus) entries() (large, small []screen.Entry) {
	large = []screen.Entry{
		{Label: "Play against bots", Act: m.playOffline},
		{Label: "Host a room", Act: func() { m.Prefs.WithName(func() { m.host(m.Prefs.Options()) }) }},
		{Label: "Join a friend", Act: func() { m.UI.Push(newJoinScreen(m)) }},
	}
	small = []screen.Entry{
		{Label: "Quick play", Act: func() { m.Prefs.WithRelay(func() { m.Prefs.WithName(m.quickPlay) }) }},
		{Label: "Room list", Act: func() { m.Prefs.WithRelay(func() { m.UI.Push(newRoomList(m)) }) }},
		{Label: "How to play", Act: m.learn},
		{Label: "Replays", Act: m.OpenReplays},
		{Label: "Arena editor", Act: m.OpenEditor},
		{Label: "Settings", Act: m.OpenSettings},
	}
	if m.MyRooms.Storage != nil {
		small = slices.Insert(small, 0, screen.Entry{Label: "My rooms", Act: func() { m.UI.Push(&myRooms{Menus: m}) }})
	}
	if !screen.InBrowser {
		small = append(small, screen.Entry{Label: "Quit", Act: m.Quit})
	}
	return large, small
}

// DrawTitle draws the main menu.
func (m *Menus) DrawTitle(u *screen.UI) {
	large, small := m.entries()
	const gap = 9
	tall, short, rows := u.Target(46), u.Target(32), 3
	// On a wide screen, the small buttons that a finger needs go beside the large ones.
	grown := short > 32
	if grown && !u.Portrait() {
		rows = 2
	}
	height, lower := float32(len(large))*(tall+gap), float32(rows)*(short+gap)
	if !grown || u.Portrait() {
		height += lower
	}
	menu := paint.R(38+(u.Screen.W-screen.LongSide)*0.2, u.Screen.H/2+236-height, 324, height)
	logo := paint.V(menu.Centre().X+8, (menu.Y+u.Screen.H/2-270)/2)
	if u.Portrait() {
		width := 400 + u.Growth(2)
		menu = paint.R((u.Screen.W-width)/2, u.Screen.H-height-50, width, height)
		if screen.InBrowser {
			menu.Y -= 44 // The page puts its links to rooms and statistics below.
		}
		logo = paint.V(u.Screen.W/2, 112)
	}
	drawLogo(u, logo)
	for _, e := range large {
		if u.Button(menu.Top(tall, gap), e.Label) {
			e.Act()
		}
	}
	if grown && !u.Portrait() {
		menu = paint.R(menu.X+menu.W+2*gap, menu.Y-lower, 540, lower)
	}
	for row := range rows {
		entries, line := small[len(small)*row/rows:len(small)*(row+1)/rows], menu.Top(short, gap)
		for i, e := range entries {
			if u.ColourButton(line.Column(i, len(entries), gap), e.Label, e.Label, paint.Grape) {
				e.Act()
			}
		}
	}
	if !screen.InBrowser || !u.Portrait() { // There the page's links take their place.
		u.DrawMenuHints(paint.V(u.Screen.W/2, u.Screen.H-22))
	}
}

func drawLogo(u *screen.UI, at paint.Vec) {
	flat := u.Use(u.Transform().At(at).Turned(-0.09).Scaled(0.93, 0.93))
	defer u.Use(flat)
	var middle paint.Vec
	level := u.Use(u.Transform().Scaled(1, 0.54))
	swell := 1 + 0.015*paint.Sin(u.Time*3)
	u.Star(paint.V(6, 14), 196*swell, 146*swell, 14, 0, 31, paint.Ink, 4)
	u.Star(middle, 196*swell, 146*swell, 14, 0, 31, paint.Red, 4)
	u.Star(middle, 160*swell, 124*swell, 14, 0, 31, paint.Orange, 0)
	u.Use(level)
	word := paint.Headline(100, paint.Yellow).Centred()
	word.Outline, word.Drop = 0.09, 0.07
	u.Text("Shunt", middle.Plus(-2, -8), word)
	ribbon := paint.Around(paint.V(14, 62), 262*u.TextSize(17)/17, 30)
	u.Slab(ribbon, paint.White, 3)
	u.Text("Shove your friends off", ribbon.Centre(), paint.Label(17, paint.Ink).Centred().Within(ribbon.W-14))
}
