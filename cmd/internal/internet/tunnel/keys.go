package tunnel

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/shunt/shunt/peer/settings"
)

// The files in Config.Dir, all in OpenSSH's formats.
const (
	keyFile        = "id_ed25519"
	publicKeyFile  = "id_ed25519.pub"
	knownHostsFile = "known_hosts"
)

// loadKey returns the key that is used for tunnels and nothing else. It makes one at first use.
func loadKey(dir string) (ssh.Signer, error) {
	path := filepath.Join(dir, keyFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := makeKey(dir); err != nil {
			return nil, fmt.Errorf("cannot save a key for tunnels: %w", err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParsePrivateKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); move it away to get a new key", path, err)
	}
	// It is only for the player to copy, so a folder that cannot be written is no failure.
	_ = os.WriteFile(filepath.Join(dir, publicKeyFile), ssh.MarshalAuthorizedKey(key.PublicKey()), 0o644)
	return key, nil
}

func makeKey(dir string) error {
	_, key, _ := ed25519.GenerateKey(nil)                  // the system's generator never fails
	block, _ := ssh.MarshalPrivateKey(key, "shunt tunnel") // it knows this type
	return settings.Dir(dir).Write(keyFile, pem.EncodeToMemory(block))
}

// A hostKeyError says that a server's key cannot be accepted.
type hostKeyError struct{ error }

// rememberHostKey accepts and stores the first key that a server shows, and only that key from then on.
func rememberHostKey(dir string) ssh.HostKeyCallback {
	return func(address string, remote net.Addr, key ssh.PublicKey) error {
		if err := checkHostKey(filepath.Join(dir, knownHostsFile), address, remote, key); err != nil {
			return hostKeyError{err}
		}
		return nil
	}
}

func checkHostKey(path, address string, remote net.Addr, key ssh.PublicKey) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	check, err := knownhosts.New(path)
	if err != nil {
		return err
	}
	err = check(address, remote, key)
	mismatch, ok := errors.AsType[*knownhosts.KeyError](err)
	if !ok {
		return err
	}
	if len(mismatch.Want) > 0 {
		return fmt.Errorf("its key has changed, so it may be an impostor; if you trust it, delete line %d of %s", mismatch.Want[0].Line, path)
	}
	// The leading newline is for a file whose last line has none.
	_, err = fmt.Fprintf(file, "\n%s\n", knownhosts.Line([]string{address}, key))
	return err
}
