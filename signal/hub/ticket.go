package hub

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/shunt/shunt/signal"
)

const ticketVersion = 1

// roomRecord is all that the hub must know to bring a room back.
type roomRecord struct {
	Code     signal.Code    `json:"code"`
	ID       RoomID         `json:"id"`
	Opened   time.Time      `json:"opened"`
	Game     int            `json:"game"`
	Epoch    signal.Epoch   `json:"epoch"`
	Host     signal.Player  `json:"host"`
	Revised  time.Time      `json:"revised"` // when the password, the public switch or Untitled last changed
	Password []byte         `json:"password,omitempty"`
	Listing  signal.Listing `json:"listing"`
	Trial    bool           `json:"trial,omitempty"`
	Author   signal.Key     `json:"author,omitzero"`    // of the listing's name
	Untitled bool           `json:"untitled,omitempty"` // the name is hidden, since Author has deleted their account
	Keeper   signal.Key     `json:"keeper,omitzero"`    // of a lasting room
}

func (c *roomRecord) lease() Lease {
	return Lease{Code: c.Code, Room: c.ID, Epoch: c.Epoch, Host: c.Host}
}

// ticket lets one member resume without the password or host key. Members hold
// their rooms' state in this way, sealed, so the hub need store nothing.
type ticket struct {
	Room    roomRecord    `json:"room"`
	Player  signal.Player `json:"player"`
	Name    string        `json:"name,omitempty"`
	Visit   uint64        `json:"visit"`
	Entered time.Time     `json:"entered"`
	Expires time.Time     `json:"expires"`
	Deleted bool          `json:"deleted,omitempty"` // as in member
}

// sealer holds the keys derived from the hub's secret.
type sealer struct {
	box       cipher.AEAD
	passwords []byte
}

func newSealer(secret []byte) sealer {
	block, _ := aes.NewCipher(mac(secret, "tickets")) // a 32-byte key is always valid
	box, _ := cipher.NewGCMWithRandomNonce(block)
	return sealer{box: box, passwords: mac(secret, "passwords")}
}

func mac(key []byte, text string) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(text))
	return h.Sum(nil)
}

func (s sealer) seal(t ticket) []byte {
	plain, _ := json.Marshal(t) // no field of a ticket can fail to encode
	return s.box.Seal([]byte{ticketVersion}, nil, plain, nil)
}

func (s sealer) open(sealed []byte, holder signal.Player) (t ticket, ok bool) {
	if len(sealed) == 0 || sealed[0] != ticketVersion {
		return t, false
	}
	plain, err := s.box.Open(nil, nil, sealed[1:], nil)
	ok = err == nil && json.Unmarshal(plain, &t) == nil && t.Player == holder && time.Now().Before(t.Expires)
	return t, ok
}

// verifier is all that is kept of a password. It is keyed, so it cannot be
// guessed at without the hub's secret.
func (s sealer) verifier(room RoomID, password string) []byte {
	if password == "" {
		return nil
	}
	return mac(s.passwords, fmt.Sprintf("%d\n%s", room, password))
}
