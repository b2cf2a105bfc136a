package ui

import (
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// entry is a button of a menu.
type entry struct {
	label string
	act   func()
}

// title is the main menu.
func (a *app) title() {
	large := []entry{
		{"Play against bots", a.playOffline},
		{"Host a room", func() { a.named(func() { a.host(a.options()) }) }},
		{"Join a friend", func() { a.push(newJoinScreen(a)) }},
	}
	small := []entry{
		{"Quick play", func() { a.withRelay(func() { a.named(a.quickPlay) }) }},
		{"Room list", func() { a.withRelay(func() { a.push(newRoomList()) }) }},
		{"Replays", func() { a.push(newShelf(a)) }},
		{"Settings", func() { a.push(newSettingsScreen(a)) }},
	}
	if !inBrowser {
		small = append(small, entry{"Quit", a.quit})
	}
	height := float32(len(large))*60 + 2*48
	menu := paint.R(38+(a.Screen.W-longSide)*0.2, a.Screen.H/2+236-height, 324, height)
	logo := paint.V(menu.Centre().X+8, (menu.Y+a.Screen.H/2-270)/2)
	if a.Portrait() {
		menu = paint.R(a.Screen.W/2-200, a.Screen.H-height-50, 400, height)
		if inBrowser {
			menu.Y -= 44 // The page puts its links to rooms and statistics below.
		}
		logo = paint.V(a.Screen.W/2, 112)
	}
	a.drawLogo(logo)
	for _, e := range large {
		if a.Button(menu.Top(50, 10), e.label) {
			e.act()
		}
	}
	for _, entries := range [...][]entry{small[:2], small[2:]} {
		line := menu.Top(38, 10)
		for i, e := range entries {
			if a.Tinted(line.Column(i, len(entries), 10), e.label, e.label, paint.Grape) {
				e.act()
			}
		}
	}
	a.drawMenuHints(paint.V(a.Screen.W/2, a.Screen.H-22))
}

func (a *app) drawLogo(at paint.Vec) {
	flat := a.Use(a.Transform().At(at).Turned(-0.09).Scaled(0.93, 0.93))
	defer a.Use(flat)
	var middle paint.Vec
	level := a.Use(a.Transform().Scaled(1, 0.54))
	swell := 1 + 0.015*paint.Sin(a.Time*3)
	a.Star(paint.V(6, 14), 196*swell, 146*swell, 14, 0, 31, paint.Ink, 4)
	a.Star(middle, 196*swell, 146*swell, 14, 0, 31, paint.Red, 4)
	a.Star(middle, 160*swell, 124*swell, 14, 0, 31, paint.Orange, 0)
	a.Use(level)
	word := paint.Headline(100, paint.Yellow).Centred()
	word.Outline, word.Drop = 0.09, 0.07
	a.Text("Shunt", middle.Plus(-2, -8), word)
	ribbon := paint.Around(paint.V(14, 62), 262, 30)
	a.Slab(ribbon, paint.White, 3)
	a.Text("Shove your friends off", ribbon.Centre(), paint.Label(17, paint.Ink).Centred())
}
