//go:build linux

package browser

import (
	"testing"

	"github.com/shunt/shunt/signal"
)

func TestABrowserThatTakesAnotherAccountCanSwitchBack(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "bob=cone")
	n.relay()
	bob := n.chromium("bob").tab("Bob").focus()
	bob.menu()
	own, other := bob.stored("identity.json"), signal.NewIdentity()
	identity, err := signal.ParseIdentity([]byte(own))
	n.must(err)
	bob.press("Settings", "tab Account", "Reserve a name", "OK")
	bob.control("Copy")
	bob.press("OK", "Delete account")
	bob.control("Delete it")
	bob.screenshot("delete")
	bob.press("Cancel", "Enter a code")
	bob.control("Go on")
	bob.screenshot("warning")
	bob.press("Go on")
	bob.control("Code")
	bob.write(other.RecoveryCode())
	bob.press("OK")
	bob.until(`localStorage["shunt/identity.json"] === %q`, other.Export())
	bob.control("Switch back")
	bob.screenshot("account")
	bob.press("Switch back")
	bob.control(identity.Player().Key.String())
	bob.screenshot("switch")
	bob.press(identity.Player().Key.String())
	bob.until(`localStorage["shunt/identity.json"] === %q`, own)
}
