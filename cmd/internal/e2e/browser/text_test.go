//go:build linux

package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestAJapaneseGuestWritesWithDeadKeysAndAnInputMethod(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	_, invite := n.host("--min-players", "16")
	bob := n.chromium("bob", chromedp.Flag("accept-lang", "ja")).tab("Bob").focus()
	name := "さくら👨\u200d🎨" + strings.Repeat("x", 20)
	for _, page := range []struct{ name, url, text string }{{"controller", n.url + "/phone", "スマホを追加"}, {"invite", invite + "?json", "名前"}} {
		bob.do(chromedp.Navigate(page.url))
		bob.shows(page.text)
		bob.until(`document.documentElement.lang === "ja"`)
		bob.do(chromedp.Focus("#name"))
		call(bob, input.InsertText, input.InsertTextParams{Text: name + "too long"})
		bob.until(`document.getElementById("name").value === %q`, name)
		bob.screenshot(page.name)
	}
	bob.inspect("invite")
	bob.enter(chromedp.Click("#join"))

	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).name === %q`, name)

	compose := func(composing, settled string) {
		call(bob, input.ImeSetComposition, input.ImeSetCompositionParams{Text: composing})
		bob.awaitFrames()
		call(bob, input.InsertText, input.InsertTextParams{Text: settled})
		bob.awaitFrames()
	}
	if keepingScreenshots() {
		bob.keyDown("KeyT", "t", 0)
		bob.keyUp("KeyT", "t")
		bob.until(`document.activeElement.id === "composer"`)
		compose("に", "日本語 김민준 สมชาย प्रिया Việt 👨\u200d🎨 مرحبا 😀 بالعالم שלום")
		bob.hit("Enter", 0)
		bob.screenshot("chat")
	}
	bob.hit("Escape", 0)
	bob.press("Settings", "Name")
	bob.write("jos")
	compose("´", "é")
	compose("にほんご", "日本語👨\u200d🎨")
	bob.hit("Backspace", 0)
	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).name === "josé日本語"`)
	bob.screenshot("settings")
}
