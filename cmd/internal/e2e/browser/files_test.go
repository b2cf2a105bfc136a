//go:build linux

package browser

import (
	"os"
	"path/filepath"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/natlab"
)

// secureRelay serves https, with a certificate that the browser must be told to accept.
func (n *network) secureRelay() {
	n.Helper()
	certFile, keyFile, err := natlab.Certificate(n.dir)
	n.must(err)
	n.relay("--listen", ":443", "--tls-cert", certFile, "--tls-key", keyFile)
	n.url = "https://" + natlab.ServerIPv4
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

// exportAccount uses the settings' Account tab, and returns the file.
func (t *tab) exportAccount(downloads string) string {
	t.Helper()
	t.pressUntil("Export to a file", `!shunt.controls()["Export to a file"]`)
	file, account := filepath.Join(downloads, "shunt-account.json"), t.stored("identity.json")
	t.eventually("the export is downloaded", func() bool { data, _ := os.ReadFile(file); return string(data) == account })
	return file
}

// pick presses a control that opens the browser's file chooser, and chooses a file there.
func (t *tab) pick(id, file string) {
	t.Helper()
	call(t, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	t.until(`!document.getElementById("picker").addEventListener("click", () => { window.choosing = true; })`)
	t.pressUntil(id, "window.choosing")
	t.do(chromedp.SetUploadFiles("#picker", []string{file}))
}
