//go:build !js

package ui

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/signal"
)

func TestMyRoomsMakesReopensAndDeletesARoom(t *testing.T) {
	t.Parallel()
	p, address := newParty(t), startRelay(t, false).URL()
	folder := myrooms.Folder{Storage: myrooms.Dir(t.TempDir())}
	host := p.start(on(address, "Ada"), func(_ *computer, cfg *Config) { cfg.MyRooms = folder })
	guest := p.start(on(address, "Bo"))
	host.click("My rooms")
	host.click("New room")
	host.write("Fridays")
	host.press(ebiten.KeyEnter)
	host.reaches(game.Lobby)
	first := host.play.Session
	invite := first.State().Invite
	host.leave()
	<-first.Done()

	guest.click("Join a friend")
	guest.write(invite.String())
	guest.press(ebiten.KeyEnter)
	guest.sees("The room is shut")
	host.click("My rooms")
	host.sees(string(invite.Code))
	host.click("Fridays")
	host.vehicle("Bo")
	second := host.play.Session
	guest.leave()
	host.leave()
	<-second.Done()

	host.click("My rooms")
	host.click("Delete")
	host.click("Delete for good")
	host.sees("A room of your own")
	host.until("the code to be released", func() bool {
		_, err := signal.Join(t.Context(), signal.Config{Relay: address, Identity: signal.NewIdentity()}, invite.Code)
		return signal.ReasonOf(err) == signal.NoSuchRoom
	})
}
