package signal

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"time"
)

// AccountAction is what an AccountRequest asks for.
type AccountAction string

// The things that a player can ask about their account.
const (
	AccountShow    AccountAction = "show"
	AccountReserve AccountAction = "reserve"
	AccountDelete  AccountAction = "delete"
	AccountOffer   AccountAction = "offer"
	AccountRedeem  AccountAction = "redeem"
	AccountRelease AccountAction = "release"
)

// LinkLife is how long a link code works.
const LinkLife = 10 * time.Minute

const (
	linkLength = 12     // 57 bits
	linkRounds = 50_000 // of PBKDF2, against a relay that tries every code
)

// AccountRequest is a hello that concerns the account and enters no room.
type AccountRequest struct {
	Action AccountAction `json:"action"`
	Name   string        `json:"name,omitempty"`
	Link   []byte        `json:"link,omitempty"`   // derived from the link code
	Sealed []byte        `json:"sealed,omitempty"` // the secret, encrypted under the link code
	Code   Code          `json:"code,omitempty"`   // to release
}

// Account is what a relay holds for a key.
type Account struct {
	Name    string `json:"name,omitempty"`    // the reserved name, if any
	Profile string `json:"profile,omitempty"` // the profile page's URL
	Sealed  []byte `json:"sealed,omitempty"`  // answers AccountRedeem
}

// LookUpAccount returns the account of cfg.Identity on cfg.Relay.
func LookUpAccount(ctx context.Context, cfg Config) (Account, error) {
	return askAccount(ctx, cfg, AccountRequest{Action: AccountShow})
}

// ReserveName keeps a name and its look-alikes for this account on this relay,
// in place of any it held. The empty name only releases that one.
func ReserveName(ctx context.Context, cfg Config, name string) (Account, error) {
	return askAccount(ctx, cfg, AccountRequest{Action: AccountReserve, Name: CleanText(name, MaxName)})
}

// DeleteAccount removes the account's name, career and held codes from the relay.
func DeleteAccount(ctx context.Context, cfg Config) error {
	_, err := askAccount(ctx, cfg, AccountRequest{Action: AccountDelete})
	return err
}

// OfferLink returns a code, such as "7KQ2-MX4D-9RWA", with which one other
// device can take on this account within LinkLife. The relay holds the secret
// meanwhile, encrypted under the code, which it never sees.
func OfferLink(ctx context.Context, cfg Config) (string, error) {
	code := randomText(linkLength)
	link, box, err := linkKeys(code)
	if err != nil {
		return "", err
	}
	sealed := box.Seal(nil, nil, cfg.Identity.private.Seed(), nil)
	if _, err := askAccount(ctx, cfg, AccountRequest{Action: AccountOffer, Link: link, Sealed: sealed}); err != nil {
		return "", err
	}
	return code[:4] + "-" + code[4:8] + "-" + code[8:], nil
}

// RedeemLink returns the account behind a link code or a recovery code, however it
// was typed, with its reserved name. The caller stores it in place of cfg.Identity.
func RedeemLink(ctx context.Context, cfg Config, typed string) (Identity, Account, error) {
	if id, ok := parseRecoveryCode(typed); ok {
		id.Copy, cfg.Identity = cfg.Identity.Copy, id
		account, err := LookUpAccount(ctx, cfg)
		return id, account, err
	}
	code, ok := foldCode(typed)
	if !ok || len(code) != linkLength {
		return Identity{}, Account{}, &Error{Reason: BadLinkCode, Message: "That code is mistyped. A link code has 12 characters, and a recovery code 56."}
	}
	link, box, err := linkKeys(code)
	if err != nil {
		return Identity{}, Account{}, err
	}
	account, err := askAccount(ctx, cfg, AccountRequest{Action: AccountRedeem, Link: link})
	if err != nil {
		return Identity{}, Account{}, err
	}
	seed, err := box.Open(nil, nil, account.Sealed, nil)
	if err != nil || len(seed) != 32 {
		return Identity{}, Account{}, BadLinkCode.Err()
	}
	id := IdentityFromSeed([32]byte(seed))
	id.Copy, account.Sealed = cfg.Identity.Copy, nil
	return id, account, nil
}

func linkKeys(code string) (link []byte, box cipher.AEAD, err error) {
	root, err := pbkdf2.Key(sha256.New, code, []byte("shunt link"), linkRounds, sha256.Size)
	if err != nil {
		return nil, nil, err
	}
	block, err := aes.NewCipher(root[16:])
	if err != nil {
		return nil, nil, err
	}
	box, err = cipher.NewGCMWithRandomNonce(block)
	return root[:16], box, err
}

func askAccount(ctx context.Context, cfg Config, req AccountRequest) (Account, error) {
	var err error
	if cfg.Relay, err = ParseRelay(cfg.Relay); err != nil {
		return Account{}, err
	}
	cfg.Pinned = true
	hs, err := connectNearest(ctx, cfg, Hello{Account: &req})
	if err != nil {
		return Account{}, err
	}
	hs.conn.Close()
	account := *hs.reply.Account
	account.Name = CleanText(account.Name, MaxName)
	if account.Profile != "" {
		account.Profile = cfg.Relay + CleanText(account.Profile, 200)
	}
	return account, nil
}
