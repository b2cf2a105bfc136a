//go:build linux

package browser

import (
	"crypto/tls"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
	"github.com/shunt/shunt/cmd/internal/need"
)

func TestATabJoinsThroughATunnelAndFollowsItsNewName(t *testing.T) {
	t.Parallel()
	need.Programs(t, "turnserver")
	n := newNetwork(t, append(natlab.ProviderHomes(), "ada=cone", "bob=cone")...)
	certFile, keyFile, err := natlab.Certificate(n.dir, natlab.ProviderNames()...)
	n.must(err)
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	n.must(err)
	providers, err := n.lab.StartProviders(certificate)
	t.Cleanup(providers.Close)
	n.must(err)
	providers.SrvUS.SetDown(true)
	n.start("coturn", n.lab.Command(natlab.Server, "turnserver", natlab.STUNFlags(n.dir)...))

	ada := n.start("Ada", n.lab.Command("ada", "env", "SSL_CERT_FILE="+certFile, n.Shunt, "host", "--internet", "--headless", "--json", "--round", "10m"))
	hosting := n.await(ada, ada.Started, drive.Is("hosting"))
	// Chromium does not look for a STUN server's name in the hosts file.
	bob := n.chromium("bob", chromedp.IgnoreCertErrors, chromedp.Flag("host-resolver-rules", "MAP stun.* "+natlab.ServerIPv4)).tab("Bob")
	bob.join(hosting.Invite)
	n.awaitPath(bob.events, bob.events.Started, "direct")
	n.agree(ada, bob.events)

	dropped := time.Now()
	providers.LocalhostRun.SetDown(true)
	providers.LocalhostRun.SetDown(false)
	if link := n.await(bob.events, dropped, drive.Is("invite")).Invite; link != "https://n2.lhr.life/j/"+hosting.Code {
		t.Fatalf("the tab's link is %s", link)
	}
	_, err = bob.events.AwaitText("back on the relay")
	n.must(err)
	n.agree(ada, bob.events)
}
