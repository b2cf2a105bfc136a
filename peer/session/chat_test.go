package session

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game/room"
)

// chat gives the lines that a machine has been told since it was last asked.
func (m *machine) chat() (lines []string) {
	for _, n := range m.News().Notices {
		if n.Kind == room.Said {
			lines = append(lines, n.Text)
		}
	}
	return lines
}

func TestChatMissedInAnOutageArrivesOnceAndANewcomerHearsNone(t *testing.T) {
	playsMinutes(t)
	onTestNetwork(t, func(w *testNetwork) {
		ada := w.host(nil)
		bob := w.join("bob", ada)
		want := []string{"before", "during", "after"}
		ada.Request(&room.Say{Text: want[0]})
		time.Sleep(time.Second)
		bob.setCut(true)
		time.Sleep(10 * time.Second)
		ada.Request(&room.Say{Text: want[1]})
		time.Sleep(30 * time.Second)
		bob.setCut(false)
		w.until("a repair", func() bool { return bob.view().Stats.Repairs > 0 })
		eve := w.join("eve", ada)
		ada.Request(&room.Say{Text: want[2]})
		time.Sleep(time.Second)
		if late, newcomer := bob.chat(), eve.chat(); !slices.Equal(late, want) || !slices.Equal(newcomer, want[2:]) {
			w.t.Errorf("bob heard %q and eve %q", late, newcomer)
		}
	})
}

// The host dies at each moment of a line's journey, from a guest who hears of it late.
func TestChatInFlightAtAChangeOfHostIsSaidOnce(t *testing.T) {
	for after := 500 * time.Millisecond; after < 620*time.Millisecond; after += 10 * time.Millisecond {
		t.Run(fmt.Sprint(after), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newTestNetwork(t, 1)
				ada := w.host(nil)
				bob := w.join("bob", ada)
				eve := w.tryJoin(home{name: "eve", delay: 25 * time.Millisecond, lag: time.Second}, ada, nil)
				time.Sleep(3 * time.Second)
				eve.Request(&room.Say{Text: "hello"})
				time.Sleep(after)
				ada.Leave()
				time.Sleep(6 * time.Second)
				if near, far := bob.chat(), eve.chat(); len(near) != 1 || len(far) != 1 {
					t.Errorf("bob heard %q and eve %q", near, far)
				}
			})
		})
	}
}
