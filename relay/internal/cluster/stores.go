//go:build !js

package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/signal"
)

// The version in each name lets a later format live beside this one.
const (
	roomsBucket   = "shunt-v1-rooms"
	namesBucket   = "shunt-v1-names"
	linksBucket   = "shunt-v1-links"
	bansBucket    = "shunt-v1-bans"
	holdsBucket   = "shunt-v1-holds"
	secretsBucket = "shunt-v1-secrets"
	journalStream = "shunt-v1-statistics"

	secretKey = "tickets"
)

// bucketTTLs has each bucket, and how long it keeps a value; 0 is for ever.
var bucketTTLs = map[string]time.Duration{
	roomsBucket: leaseTTL, namesBucket: 0, linksBucket: signal.LinkLife, bansBucket: 0, secretsBucket: 0, holdsBucket: 0,
}

// creationTimes has when each store was made, in Unix nanoseconds. A store with
// another time than before has been lost and made again, perhaps by another relay.
type creationTimes map[string]int64

// ensureStores creates the stores that are missing. It leaves the others as they
// are, since the operator may have tuned them.
func (n *Node) ensureStores(ctx context.Context) (creationTimes, error) {
	replicas := 1
	if n.nc.ConnectedClusterName() != "" {
		replicas = 3
	}
	for name, ttl := range bucketTTLs {
		_, err := n.js.KeyValue(ctx, name)
		if errors.Is(err, jetstream.ErrBucketNotFound) {
			_, err = n.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: ttl, Replicas: replicas})
		}
		if err != nil {
			return nil, err
		}
	}
	_, err := n.js.Stream(ctx, journalStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = n.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: journalStream, Subjects: []string{journalSubject}, Replicas: replicas,
			MaxAge: journalMaxAge, MaxBytes: journalMaxBytes, Duplicates: time.Hour,
			// Each relay stores the sequence number that it has read up to. Counting
			// from the clock keeps a new stream's numbers above those of a lost one.
			FirstSeq: uint64(time.Now().UnixMicro()),
		})
	}
	if err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) { // another relay was faster
		return nil, err
	}
	return n.readCreationTimes(ctx)
}

func (n *Node) readCreationTimes(ctx context.Context) (creationTimes, error) {
	streams := map[string]string{journalStream: journalStream}
	for name := range bucketTTLs {
		streams[name] = bucketStream(name)
	}
	times := creationTimes{}
	for store, name := range streams {
		stream, err := n.js.Stream(ctx, name)
		if err != nil {
			return nil, err
		}
		times[store] = stream.CachedInfo().Created.UnixNano()
	}
	return times, nil
}

// openStores runs at the start. Its handles go by name, so they also work on
// stores that are made again later.
func (n *Node) openStores(savedSecret string) error {
	ctx, cancel := context.WithTimeout(n.ctx, openTimeout)
	defer cancel()
	leader, err := n.nc.JetStream()
	if err != nil {
		return err
	}
	if n.created, err = n.ensureStores(ctx); err != nil {
		return err
	}
	for name, b := range map[string]*bucket{roomsBucket: &n.rooms, namesBucket: &n.names, linksBucket: &n.links, bansBucket: &n.bans, secretsBucket: &n.secrets, holdsBucket: &n.holds} {
		b.leader = leader
		if b.KeyValue, err = n.js.KeyValue(ctx, name); err != nil {
			return err
		}
	}
	var wasEmpty bool
	secret, err := change(ctx, n.secrets, secretKey, func(stored *string) (*string, error) {
		wasEmpty = stored == nil
		return cmp.Or(stored, new(cmp.Or(savedSecret, rand.Text()))), nil
	})
	if err != nil {
		return err
	}
	if wasEmpty && savedSecret != "" {
		n.log.Error("NATS has lost the cluster's data: reserved names come back only from a relay that has kept running, or from a backup of NATS")
	}
	n.secret = *secret
	return nil
}
