//go:build !js

// Package cluster joins a relay to others through NATS.
//
//   - Key-value buckets decide which relay has a room (leases.go), and hold names
//     (accounts.go), bans (bans.go) and lasting rooms' codes (holds.go).
//   - Plain subjects carry each relay's status (status.go), and a player's signaling
//     to the relay that has their room (tunnel.go).
//   - A stream carries the statistics (journal.go).
//
// If NATS loses its data, the relays write back what they know (restore.go).
package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	joinTimeout = 15 * time.Second
	// openTimeout bounds one try at all the stores. A request sent during an election gets no answer.
	openTimeout = 5 * time.Second
	// pingTimeout is how long a relay may be silent before its rooms can be taken.
	// One that has died is usually known at once, from NATS having no listener.
	pingTimeout = time.Second
	// quietPingTimeout is used instead for a relay whose statuses have stopped too.
	quietPingTimeout = 250 * time.Millisecond
	storeTimeout     = 2 * time.Second

	// The version lets a later format live beside this one.
	subjectPrefix = "shunt.v1."
)

// Hub is what a node needs of its relay's hub.
type Hub interface {
	Adopt(signal.Conn, hub.Referral)
	Surrender(hub.Lease)
	Rooms() []hub.RoomInfo
	CloseRoom(signal.Code) bool
	AnnouncePeers()
}

// Node is one relay's connection to the cluster. It is a hub.Directory, an
// accounts.Registry, a holds.Registry and a stats.Journal.
type Node struct {
	id  string // new at each start, since a restarted relay has no rooms
	log *slog.Logger
	nc  *nats.Conn
	js  jetstream.JetStream

	rooms, names, links, bans, secrets, holds bucket

	secret  string
	created creationTimes // belongs to monitorStores

	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	renewNow chan struct{}
	checkNow chan struct{}
	newPeer  chan struct{}

	mu        sync.Mutex
	hub       Hub
	leases    map[signal.Code]hub.Lease
	tunnels   map[uint64]*tunnel
	peers     map[string]*peer
	echo      echo
	mirrors   []*mirror
	checkErr  error // from the last check of the stores
	releasing sync.WaitGroup
}

// Join connects to NATS at url, which may list several servers with commas, and
// creates the cluster's stores if it is the first. It then gives the cluster
// savedSecret, which is the Secret of this relay's last run, or else a new one.
func Join(url, savedSecret string, log *slog.Logger) (*Node, error) {
	n := &Node{
		id: rand.Text(), log: cmp.Or(log, slog.New(slog.DiscardHandler)),
		renewNow: make(chan struct{}, 1), checkNow: make(chan struct{}, 1), newPeer: make(chan struct{}, 1),
		leases: map[signal.Code]hub.Lease{}, tunnels: map[uint64]*tunnel{}, peers: map[string]*peer{},
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	var err error
	n.nc, err = nats.Connect(url, nats.Name("shunt-relay"), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(time.Second), nats.MaxPingsOutstanding(3), nats.FlusherTimeout(storeTimeout),
		nats.ReconnectBufSize(-1), // fail at once, since late frames are of no use
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			n.log.Error("cannot reach NATS: running games go on, but no room opens or changes host", "error", err)
			n.closeTunnels(func(*tunnel) bool { return true })
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			n.log.Info("connected to NATS again")
			notify(n.checkNow)
			notify(n.renewNow)
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { n.log.Warn("NATS", "error", err) }))
	if err != nil {
		n.cancel()
		return nil, fmt.Errorf("cannot reach NATS (--nats): %w", withoutURL(err))
	}
	if err := n.openJetStream(savedSecret); err != nil {
		n.Close()
		return nil, fmt.Errorf("NATS (--nats) must run JetStream (-js), on one server or at least three: %w", err)
	}
	return n, nil
}

func (n *Node) openJetStream(savedSecret string) (err error) {
	if n.js, err = jetstream.New(n.nc); err != nil {
		return err
	}
	// Servers that have only just started are still choosing a leader.
	for began := time.Now(); ; time.Sleep(250 * time.Millisecond) {
		err = n.openStores(savedSecret)
		if err == nil || time.Since(began) > joinTimeout || n.nc.ConnectedClusterName() == "" {
			return err
		}
	}
}

// withoutURL drops from an error a URL that may hold a password.
func withoutURL(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return errors.New("its address is not a URL such as nats://10.0.0.5:4222")
	}
	return err
}

// Secret is the one that seals tickets on every relay of the cluster.
func (n *Node) Secret() string { return n.secret }

// Serve offers h's rooms to the other relays, and url to their players.
func (n *Node) Serve(h Hub, url string) error {
	n.mu.Lock()
	n.hub = h
	n.mu.Unlock()
	for subject, handle := range map[string]nats.MsgHandler{
		nodeSubject(n.id, "ping"):   func(m *nats.Msg) { _ = m.Respond(nil) }, // if this fails, the sender times out
		movedSubject:                n.onMoved,
		nodeSubject(n.id, "refer"):  n.onTunnelRequest,
		nodeSubject(n.id, "frames"): n.onFrame,
		nodeSubject(n.id, "close"):  n.onCloseRoom,
		statusSubject:               n.onStatus,
	} {
		if _, err := n.nc.Subscribe(subject, handle); err != nil {
			return err
		}
	}
	n.workers.Go(func() { n.publishStatuses(url) })
	n.workers.Go(n.keepLeases)
	n.workers.Go(n.monitorStores)
	return n.nc.FlushTimeout(joinTimeout)
}

func nodeSubject(id, what string) string { return subjectPrefix + "node." + id + "." + what }

// Messages returns how many NATS messages the node has sent and received.
func (n *Node) Messages() (sent, received uint64) {
	s := n.nc.Stats()
	return s.OutMsgs, s.InMsgs
}

// Close leaves the cluster, after the hub has closed. The rooms stay in the
// directory for their members to take to another relay.
func (n *Node) Close() {
	n.releasing.Wait()
	n.mu.Lock()
	n.cancel()
	n.mu.Unlock()
	n.closeTunnels(func(*tunnel) bool { return true })
	n.workers.Wait()
	n.nc.Close()
}

// sleep waits for d, or until wake is signalled. It reports false if the node has closed.
func (n *Node) sleep(d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-wake:
	case <-n.ctx.Done():
	}
	return n.ctx.Err() == nil
}

// notify wakes the goroutine that waits on ch, without blocking.
func notify(ch chan struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
