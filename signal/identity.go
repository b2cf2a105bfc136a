package signal

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Key is an Ed25519 public key: a player's account.
type Key [ed25519.PublicKeySize]byte

// String returns the key in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText writes the key in hexadecimal.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (k *Key) UnmarshalText(text []byte) error {
	raw, err := hex.DecodeString(string(text))
	if err != nil || len(raw) != len(k) {
		return errors.New("a key is 64 hexadecimal digits")
	}
	*k = Key(raw)
	return nil
}

// Player is one running copy of the game. Copies that run at once on one
// computer share the key and differ in Copy.
type Player struct {
	Key  Key
	Copy uint8
}

// String returns the key, a dot and the copy.
func (p Player) String() string { return p.Key.String() + "." + strconv.Itoa(int(p.Copy)) }

// MarshalText writes the key, a dot and the copy.
func (p Player) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (p *Player) UnmarshalText(text []byte) error {
	key, number, _ := strings.Cut(string(text), ".")
	n, err := strconv.ParseUint(number, 10, 8)
	if err != nil {
		return errors.New("a player is a key, a dot and a number up to 255")
	}
	p.Copy = uint8(n)
	return p.Key.UnmarshalText([]byte(key))
}

// Identity is a player together with the secret that proves it. The zero value
// is not usable: start from NewIdentity, ParseIdentity or OpenHome.
type Identity struct {
	Copy    uint8
	private ed25519.PrivateKey
}

// NewIdentity makes a new account.
func NewIdentity() Identity {
	var seed [ed25519.SeedSize]byte
	rand.Read(seed[:])
	return IdentityFromSeed(seed)
}

// IdentityFromSeed returns the account that a secret stands for.
func IdentityFromSeed(seed [32]byte) Identity {
	return Identity{private: ed25519.NewKeyFromSeed(seed[:])}
}

// Player returns the public half.
func (id Identity) Player() Player {
	return Player{Key: Key(id.private[ed25519.SeedSize:]), Copy: id.Copy}
}

// String keeps the secret out of logs.
func (id Identity) String() string { return id.Player().String() }

const (
	identityFormat  = "shunt-identity"
	identityVersion = 1
	// MaxIdentityFile is the most bytes worth reading of an identity file.
	MaxIdentityFile = 4096
)

type identityFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Key     string `json:"key"`
	Secret  string `json:"secret"`
}

// Export returns the stored form, which is also the file that moves an account
// to another computer. Whoever holds it is the player.
func (id Identity) Export() []byte {
	return fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"key\": \"%s\",\n  \"secret\": \"%x\"\n}\n",
		identityFormat, identityVersion, id.Player().Key, id.private.Seed())
}

// ParseIdentity reads what Export wrote. It fails with BadFile.
func ParseIdentity(data []byte) (Identity, error) {
	var f identityFile
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(data) > MaxIdentityFile || json.Unmarshal(data, &f) != nil || f.Format != identityFormat || f.Version < 1 {
		return Identity{}, &Error{Reason: BadFile, Message: "That is not a Shunt account file. Export the account again and use that file unchanged."}
	}
	if f.Version > identityVersion {
		return Identity{}, &Error{Reason: BadFile, Message: "That account file is from a newer Shunt. Update this one.", cause: errors.ErrUnsupported}
	}
	if seed, err := hex.DecodeString(f.Secret); err == nil && len(seed) == ed25519.SeedSize {
		if id := IdentityFromSeed([32]byte(seed)); strings.EqualFold(id.Player().Key.String(), f.Key) {
			return id, nil
		}
	}
	return Identity{}, &Error{Reason: BadFile, Message: "That account file is damaged. Export the account again."}
}

// proofText is what a player signs. The nonce ties it to one connection, and
// the address that the player dialled ties it to one relay.
func proofText(nonce []byte, dialled string, p Player) []byte {
	return fmt.Appendf(nil, "shunt hello\n%x\n%s\n%s", nonce, p, dialled)
}

// Sign fills in who sends h, and proves it against the relay's challenge.
func (h *Hello) Sign(id Identity, nonce []byte) {
	h.Player = id.Player()
	h.Proof = ed25519.Sign(id.private, proofText(nonce, h.Dialled, h.Player))
}

// Verify reports whether h was signed by its player in answer to nonce.
func (h *Hello) Verify(nonce []byte) bool {
	// The zero key is a point of small order, for which anyone can sign, and
	// the zero Player means nobody.
	return h.Player.Key != Key{} && ed25519.Verify(h.Player.Key[:], proofText(nonce, h.Dialled, h.Player), h.Proof)
}

func addressText(code Code, revision uint16, relay string) []byte {
	return fmt.Appendf(nil, "shunt address\n%s\n%d\n%s", code, revision, relay)
}

// SignAddress lets the Room.RelayOwner vouch for a new address of its relay, which others may pass on.
func (id Identity) SignAddress(code Code, revision uint16, relay string) [ed25519.SignatureSize]byte {
	return [ed25519.SignatureSize]byte(ed25519.Sign(id.private, addressText(code, revision, relay)))
}

// VerifyAddress reports whether proof is from SignAddress with this key.
func (k Key) VerifyAddress(code Code, revision uint16, relay string, proof [ed25519.SignatureSize]byte) bool {
	return k != Key{} && ed25519.Verify(k[:], addressText(code, revision, relay), proof[:])
}
