package store

import (
	"crypto/rand"
	"fmt"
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

// Secrets returns the folder's secrets, and makes them the first time.
func (d Dir) Secrets() (Secrets, error) {
	s := Secrets{Kept: true}
	switch found, err := read(d, secretsFile, &s); {
	case err != nil:
		return Secrets{}, err
	case !found:
		s = Secrets{header: header{version}, TURN: rand.Text(), Tickets: rand.Text()}
		return s, d.SaveSecrets(s)
	case min(len(s.TURN), len(s.Tickets)) < minSecret:
		return Secrets{}, unusable(filepath.Join(string(d), secretsFile), fmt.Errorf("a secret is missing or shorter than %d characters", minSecret))
	}
	return s, nil
}

// SaveSecrets replaces the secrets with a changed copy of what Secrets returned.
func (d Dir) SaveSecrets(s Secrets) error { return write(d, secretsFile, s) }
