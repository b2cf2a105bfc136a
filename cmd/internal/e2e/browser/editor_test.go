//go:build linux

package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/arenas"
)

func TestAnArenaComesByLinkOrDropAndItsEditsSurviveAReload(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone")
	n.relay()
	ada := n.chromium("ada").tab("Ada").focus()
	ada.phone(390, 844)
	ada.do(chromedp.Navigate(arenas.Link(n.url, game.Ring.Map())))
	ada.press("Symmetry+", "tool:Bumper")
	ada.finger(input.DispatchTouchEventTypeTouchStart, 130, 300)
	ada.lift(input.DispatchTouchEventTypeTouchEnd)
	bumpers := func() bool { return strings.Count(ada.stored("arenas/the-ring.json"), `"bumper"`) == 2 }
	n.eventually("a bumper and its twin to be saved", bumpers)
	ada.screenshot("editor upright")

	ada.do(chromedp.Reload())
	ada.phone(844, 390)
	ada.press("Arena editor")
	ada.screenshot("gallery")
	ada.press("file:the-ring.json")
	ada.screenshot("editor sideways")
	ada.press("Test drive")
	ada.screenshot("test drive")
	ada.press("Edit")

	path := filepath.Join(t.TempDir(), "dropped.json")
	n.must(os.WriteFile(path, game.Atoll.Map().Document().Encode(), 0o600))
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		call(ada, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: step, X: 400, Y: 200, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1},
		})
	}
	ada.control("tool:Island")
	ada.screenshot("dropped")
	if !bumpers() || ada.stored("arenas/the-atoll.json") == "" {
		t.Error("an arena is not kept")
	}
}
