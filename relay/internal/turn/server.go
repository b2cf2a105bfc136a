// Package turn is the relay's STUN and TURN server. pion/turn answers every
// request and keeps allocations, permissions and channels. This package owns
// the sockets around it: it frames streams, applies limits and the peer policy,
// and forwards data itself. Between two allocations it does so in memory.
package turn

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/logging"
	"github.com/pion/stun/v3"
	pion "github.com/pion/turn/v4"

	"github.com/shunt/shunt/relay/internal/limit"
)

const (
	realm = "shunt"

	// maxPayload is the largest relayed datagram in bytes: an Ethernet frame's worth.
	maxPayload = 1500
	// maxMessage is the largest STUN or TURN message in bytes. pion drops 1,600 and up.
	maxMessage = 1596
	// maxPeers bounds one allocation's permissions, and its channels. ICE needs about ten.
	maxPeers = 64
	// addressRefresh is how often the machine's own addresses are read again.
	addressRefresh = 30 * time.Second
)

// Config describes a server. A limit of zero is no limit.
type Config struct {
	// Listen is the UDP address. The unspecified IPv6 address serves both families.
	Listen netip.AddrPort
	// RelayIP returns the address that a new allocation is said to have. It may change,
	// and need not lead to this machine: allocations reach each other in memory.
	RelayIP func() netip.Addr
	// MinPort and MaxPort bound the ports of allocations; zero lets the system
	// choose. Once they are all taken, further allocations get no socket and
	// reach only each other.
	MinPort, MaxPort uint16
	// Secret signs credentials.
	Secret string
	// AllowPeers lists addresses that may be reached although they are not public.
	AllowPeers []netip.Prefix
	// NoPublicPeers lets allocations reach only each other and AllowPeers, so that
	// no client can send to a third party from this machine.
	NoPublicPeers bool
	// MaxAllocations bounds all allocations, and MaxPerClient those of one
	// address or one user.
	MaxAllocations, MaxPerClient int
	// Bandwidth bounds the bytes a second through one allocation, each way.
	Bandwidth int
	// Logger is required.
	Logger *slog.Logger
}

// Server is a running STUN and TURN server.
type Server struct {
	cfg             Config
	started         time.Time
	policy          *policy
	addr            netip.AddrPort
	conns           []*net.UDPConn // all on addr
	udp             *listener
	streams         *listener
	pion            *pion.Server
	unallocatedRate *limit.ByAddress             // limits the requests of clients with no allocation
	probeID         [stun.TransactionIDSize]byte // a secret that exempts Probe from that limit
	counters        counters

	suspended atomic.Bool

	mu         sync.RWMutex // guards these maps and each listener's
	ports      map[uint16]*allocation
	perRelayIP map[netip.Addr]int
	perNetwork map[netip.Prefix]int
	perUser    map[string]int

	stopped   context.Context
	stop      context.CancelFunc
	closeOnce sync.Once
	tasks     sync.WaitGroup
}

// Start listens on UDP. Connections are brought to the server by ServeConn.
func Start(cfg Config) (*Server, error) {
	conns, err := listenPort(cfg.Listen)
	if err != nil {
		return nil, err
	}
	s := &Server{
		addr:       addrPort(conns[0].LocalAddr()),
		conns:      conns,
		cfg:        cfg,
		started:    time.Now(),
		policy:     newPolicy(cfg),
		probeID:    stun.NewTransactionID(),
		ports:      map[uint16]*allocation{},
		perRelayIP: map[netip.Addr]int{},
		perNetwork: map[netip.Prefix]int{},
		perUser:    map[string]int{},
	}
	if cfg.MaxPerClient != 0 {
		s.unallocatedRate = limit.NewByAddress(int(burst/requestCost), requestCost)
	}
	s.stopped, s.stop = context.WithCancel(context.Background())
	s.udp, s.streams = newListener(s), newListener(s)
	s.pion, err = pion.NewServer(pion.ServerConfig{
		Realm:             realm,
		LoggerFactory:     &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled},
		PacketConnConfigs: []pion.PacketConnConfig{s.udp.config(), s.streams.config()},
		AuthHandler:       s.authenticate,
		QuotaHandler:      s.withinQuota,
		EventHandler:      s.events(),
	})
	if err != nil {
		s.closeSockets()
		return nil, fmt.Errorf("start TURN: %w", err)
	}
	for _, conn := range conns {
		s.tasks.Go(func() { s.serveUDP(conn) })
	}
	s.tasks.Go(s.watchAddresses)
	return s, nil
}

// Addr is the UDP address that the server listens on.
func (s *Server) Addr() netip.AddrPort { return s.addr }

// RelayIP is the address of new allocations.
func (s *Server) RelayIP() netip.Addr { return s.cfg.RelayIP() }

// Suspend stops all relaying and allocating, or resumes it. STUN goes on.
func (s *Server) Suspend(on bool) { s.suspended.Store(on) }

// Close ends every allocation and connection.
func (s *Server) Close() {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.stop()
		s.mu.Unlock()
		_ = s.pion.Close() // only closes the listeners, which cannot fail
		s.closeSockets()
		s.tasks.Wait()
	})
}

func (s *Server) closeSockets() {
	for _, conn := range s.conns {
		_ = conn.Close()
	}
}

// addTask makes Close wait for one more call of tasks.Done. The caller holds mu.
func (s *Server) addTask() error {
	select {
	case <-s.stopped.Done():
		return errors.New("the TURN server has stopped")
	default:
		s.tasks.Add(1)
		return nil
	}
}

// now is the time since the start, which is cheaper to read and store than a time.Time.
func (s *Server) now() time.Duration { return time.Since(s.started) }

func (s *Server) watchAddresses() {
	tick := time.NewTicker(addressRefresh)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			s.policy.readOwnAddresses()
		case <-s.stopped.Done():
			return
		}
	}
}
