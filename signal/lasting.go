package signal

import "context"

// OpenLasting opens a room whose code the relay holds for this player's key, also
// while the room is shut. The first time the code is "", and the relay chooses one.
//
// If guests have kept the room going, this player enters it as a guest, and can then
// TakeOver. A relay that cannot hold codes opens an ordinary room under a new code,
// and Room.Keeper is zero. After RoomClosed or RelayUnavailable, try again.
func OpenLasting(ctx context.Context, cfg Config, code Code, listing Listing) (*Client, error) {
	cfg.Pinned = true // the invite names the relay, and must not change
	return start(ctx, cfg, Hello{Open: &listing, Lasting: true, Code: code, HostKey: cfg.HostKey})
}

// ReleaseCode ends the relay's hold on a code, if it holds it for this account. An open room goes on.
func ReleaseCode(ctx context.Context, cfg Config, code Code) error {
	_, err := askAccount(ctx, cfg, AccountRequest{Action: AccountRelease, Code: code})
	return err
}

// TakeOver lets the Room.Keeper ask to be the host, which needs the game's state.
// All members get HostChanged. The request can be lost, so repeat it each second.
func (c *Client) TakeOver() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendLocked(Message{TakeOver: c.room.Epoch}.Encode())
}
