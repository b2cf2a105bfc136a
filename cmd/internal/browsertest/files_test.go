//go:build linux

package browsertest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/natlab"
)

// secureRelay serves https, with a certificate that the browser must be told to accept.
func (w *town) secureRelay() {
	w.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	w.must(err)
	self := &x509.Certificate{NotBefore: time.Now(), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.ParseIP(natlab.ServerIPv4)}}
	certificate, err := x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)
	w.must(err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	w.must(err)
	file := filepath.Join(w.dir, "relay.pem")
	w.must(os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})...), 0o600))
	w.relay("--listen", ":443", "--tls-cert", file, "--tls-key", file)
	w.url = "https://" + natlab.ServerIPv4
}

// allowClipboard answers the browser's question about reading the clipboard.
func (t *tab) allowClipboard() {
	t.Helper()
	_, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: cdpbrowser.PermissionSettingGranted,
	})
	t.must(err)
}

// saveDownloads returns the folder where downloads go from now on.
func (t *tab) saveDownloads() string {
	t.Helper()
	dir := filepath.Join(t.dir, "downloads")
	_, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir,
	})
	t.must(err)
	return dir
}

// pick presses a control that opens the browser's file chooser, and chooses a file there.
func (t *tab) pick(id, file string) {
	t.Helper()
	call(t, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	t.until(`!document.getElementById("picker").addEventListener("click", () => { window.choosing = true; })`)
	t.pressUntil(id, "window.choosing")
	t.do(chromedp.SetUploadFiles("#picker", []string{file}))
}
