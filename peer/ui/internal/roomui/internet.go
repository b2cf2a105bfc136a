package roomui

import (
	"net/url"
	"slices"
	"strings"

	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const internetLabel = "Invite over the internet"

// inviteOverInternet opens the room to other homes. It asks first, unless the
// player has agreed to the same services before.
func (p *Play) inviteOverInternet(u *screen.UI, access session.Access) {
	hide := p.Options.RelayOnly || p.Prefs.Options().RelayOnly
	services := access.Services(hide)
	var names []string
	for _, s := range services {
		names = append(names, s.Name)
	}
	open := func() { access.OpenInternet(p.state.Invite.Code, hide) }
	if p.Prefs.Settings.Allows(names) {
		open()
		return
	}
	u.Push(&internetConsent{services: services, agree: func() { p.Prefs.Settings.Allow(names); open() }})
}

// drawInternet cuts the button off the top of r, or the progress or result that
// follows it. The lobby's card is small, and leaves the details to the Invite tab.
func (p *Play) drawInternet(u *screen.UI, r *paint.Rect, access session.Access, small bool) {
	status, height, size := access.Status(), float32(screen.RowHeight), float32(14.5)
	if small {
		height, size = 30, 11
	}
	switch height = u.Target(height); status.Internet {
	case session.InternetOff:
		if u.ColourButton(r.Top(height, 4), internetLabel, internetLabel, paint.Yellow) {
			p.inviteOverInternet(u, access)
		}
	case session.InternetOpening, session.InternetReconnecting:
		line := r.Top(height, 4)
		u.Spinner(line.Lead(height, 4).Centre(), height/3)
		u.Text(status.Message, line.Left(), paint.Body(size+1, paint.Ink).Within(line.W))
	case session.InternetOpen:
		r.Top(u.Paragraph(status.Message, *r, paint.Body(size, paint.Ink).Centred()), 4)
	case session.InternetFailed:
		if u.ColourButton(r.Top(height, 4), internetLabel, "No luck. See why", paint.Yellow) {
			u.Push(&internetFailure{text: status.Message, retry: func() { p.inviteOverInternet(u, access) }})
		}
	}
}

// chooseAddress cuts the choice of the home link's address off the top of r, if there is one to make.
func chooseAddress(u *screen.UI, r *paint.Rect, access session.Access) {
	addresses, status := access.Addresses(), access.Status()
	if len(addresses) < 2 || status.URL != status.HomeURL {
		return
	}
	home, _ := url.Parse(status.HomeURL) // the relay made it
	chosen := max(0, slices.IndexFunc(addresses, func(h session.HomeAddress) bool { return h.Addr.String() == home.Hostname() }))
	if step := u.Choice(u.TargetRow(r), "Network", addresses[chosen].Interface); step != 0 {
		access.UseAddress(addresses[(chosen+step+len(addresses))%len(addresses)].Addr)
	}
}

// internetConsent lists the outside services, and asks whether to use them.
type internetConsent struct {
	services []session.Service
	agree    func()
}

func (c *internetConsent) Frame(u *screen.UI) {
	r := u.Sheet(internetLabel, 760, u.ByShape(470, 760)+u.Growth(3))
	buttons := r.Bottom(u.Target(44), screen.Gap)
	r.Top(u.Paragraph("To give you a link that works anywhere, Shunt may contact these. Settings can take your answer back.", r, paint.Body(16, paint.Ink)), 10)
	// Services that see the same stand together.
	for rest := c.services; len(rest) > 0; {
		var names []string
		sees := rest[0].Sees
		for len(rest) > 0 && rest[0].Sees == sees {
			names, rest = append(names, rest[0].Name), rest[1:]
		}
		u.Text(strings.Join(names, ", "), r.Top(22, 0).Left(), paint.Label(16, paint.Ink).Within(r.W))
		r.Top(u.Paragraph(sees, r, screen.Note()), 8)
	}
	agreed := u.ColourButton(buttons.Trail(220, 12), "Allow", "Allow", paint.Mint)
	if !u.BackButton(buttons.Lead(130, 0), "Cancel") && agreed {
		u.Pop()
		c.agree()
	}
}

// internetFailure says what failed and what to try.
type internetFailure struct {
	text  string
	retry func()
}

func (f *internetFailure) Frame(u *screen.UI) {
	style := paint.Body(14.5, paint.Ink)
	r := u.TextSheet("No luck", 760, 124+u.Growth(1), f.text, style)
	buttons := r.Bottom(u.Target(44), screen.Gap)
	u.Paragraph(f.text, r.Move(0, 4), style)
	retried := u.ColourButton(buttons.Trail(220, 12), "Try again", "Try again", paint.Mint)
	if !u.BackButton(buttons.Lead(130, 0), "Close") && retried {
		u.Pop()
		f.retry()
	}
}
