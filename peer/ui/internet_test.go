package ui

import (
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
)

// fakeAccess is a built-in relay's links, which the test moves on by hand.
type fakeAccess struct {
	mu     sync.Mutex
	status session.AccessStatus
}

func (f *fakeAccess) set(phase session.InternetPhase, url, message string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if phase == session.InternetOff {
		f.status.HomeURL = url
	}
	f.status.Internet, f.status.URL, f.status.Message, f.status.LANOnly = phase, url, message, url == f.status.HomeURL
}

func (f *fakeAccess) Status() session.AccessStatus {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.status
}

func (f *fakeAccess) OpenInternet(signal.Code, bool) {
	f.set(session.InternetOpening, f.Status().HomeURL, "Asking tunnel.example")
}
func (f *fakeAccess) CloseInternet()           { f.set(session.InternetOff, f.Status().HomeURL, "") }
func (f *fakeAccess) UseAddress(ip netip.Addr) { f.set(session.InternetOff, "http://"+ip.String(), "") }

func (*fakeAccess) Services(bool) []session.Service {
	return []session.Service{{Name: "tunnel.example", Sees: "Sees it all."}}
}

func (*fakeAccess) Addresses() []session.HomeAddress {
	return []session.HomeAddress{{Addr: netip.MustParseAddr("192.168.1.2"), Interface: "Wi-Fi"}, {Addr: netip.MustParseAddr("26.14.7.9"), Interface: "VPN"}}
}

func TestTheHostInvitesOverTheInternetAndIsAskedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, access := newParty(t), &fakeAccess{}
		access.UseAddress(access.Addresses()[0].Addr)
		host := p.start(p.online("Ada"), func(_ *computer, cfg *Config) {
			cfg.Options.Relay = ""
			cfg.Launcher.Embed = func() (session.Embedded, error) {
				return session.Embedded{URL: access.Status().URL, LocalURL: "http://127.0.0.1", LANOnly: true, Access: access, Close: func() {}}, nil
			}
		})
		host.click("Host a room")
		host.click("Invite over the internet")
		host.sees("Sees it all.")
		if host.click("Cancel"); access.Status().Internet != session.InternetOff {
			t.Fatal("the services were contacted without consent")
		}
		host.click("Invite over the internet")
		host.click("Allow")
		host.sees("Asking tunnel.example")

		access.set(session.InternetFailed, access.Status().HomeURL, "Check your firewall.")
		host.click("No luck. See why")
		host.sees("Check your firewall.")
		host.click("Try again")
		host.sees("Asking tunnel.example")
		access.set(session.InternetOpen, "https://tunnel.example", "Open.")
		if host.sees("https://tunnel.example/j/"); host.shows("works on this network only") {
			t.Error("the warning stayed")
		}

		host.press(ebiten.KeyEscape)
		host.click("Settings")
		host.click("Network")
		host.click("Take back")
		host.click("Done")
		host.click("Invite")
		host.sees("http://192.168.1.2/j/")
		host.Focus("Network")
		host.press(ebiten.KeyArrowRight)
		host.sees("http://26.14.7.9/j/")
		host.click("Invite over the internet")
		host.sees("Sees it all.")
	})
}
