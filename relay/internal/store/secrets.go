package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	secretsFile = "secrets.json"
	// minSecret is the length of crypto/rand's Text, which holds 128 bits.
	minSecret = 26
)

// Secrets outlive a restart, so that credentials and room tickets do too.
type Secrets struct {
	header
	TURN    string `json:"turn"`
	Tickets string `json:"tickets"`
	// Cluster is a copy of the cluster's ticket secret, in case NATS loses it.
	Cluster string `json:"cluster,omitempty"`
	// Kept says that they come from an earlier run.
	Kept bool `json:"-"`
}

func (d Dir) readSecrets() (Secrets, error) {
	s := Secrets{Kept: true}
	path := filepath.Join(string(d), secretsFile)
	switch found, err := read(d, secretsFile, &s); {
	case err != nil:
		return Secrets{}, err
	case !found:
		return Secrets{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case min(len(s.TURN), len(s.Tickets)) < minSecret:
		return Secrets{}, unusable(path, fmt.Errorf("a secret is missing or shorter than %d characters", minSecret))
	}
	return s, nil
}

// Secrets returns the folder's secrets, and makes them the first time.
func (d Dir) Secrets() (Secrets, error) {
	s, err := d.readSecrets()
	if !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	s = Secrets{header: header{version}, TURN: rand.Text(), Tickets: rand.Text()}
	err = write(d, secretsFile, s, linkOnce)
	if errors.Is(err, fs.ErrExist) {
		return d.readSecrets()
	}
	return s, err
}

// SaveSecrets replaces the secrets with a changed copy of what Secrets returned.
func (d Dir) SaveSecrets(s Secrets) error { return write(d, secretsFile, s, os.Rename) }

// linkOnce lets the first of two relays that start together win. A file system
// without hard links gets a plain rename.
func linkOnce(from, to string) error {
	err := os.Link(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Rename(from, to)
}
