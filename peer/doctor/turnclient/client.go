// Package turnclient speaks just enough STUN and TURN to test a server, one
// request at a time and with no goroutine. pion's client knows only IPv4, hides
// the server's error codes, and trusts the lengths on a stream.
package turnclient

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/pion/stun/v3"
)

const (
	// Channel is the number of the one channel that Bind makes.
	Channel = 0x4000
	// resendAfter is how long a datagram waits for its answer.
	resendAfter = 400 * time.Millisecond
	maxMessage  = 2048 // bytes
	header      = 4    // bytes that tell any message's length
	udpProtocol = 17
)

// Refusal is the error code with which a server turned a request down.
type Refusal int

func (r Refusal) Error() string { return fmt.Sprintf("TURN error %d", int(r)) }

// Client talks to one server on Conn, which the caller closes.
type Client struct {
	Conn net.Conn
	// Stream is set for TCP and TLS.
	Stream             bool
	Username, Password string
	// Patience is how long each call waits.
	Patience time.Duration

	realm stun.Realm
	nonce stun.Nonce
}

// Mapped returns the address from which the server sees this client.
func (c *Client) Mapped() (netip.AddrPort, error) {
	answer, err := c.transact(stun.MustBuild(stun.TransactionID, stun.BindingRequest))
	if err != nil {
		return netip.AddrPort{}, err
	}
	return addressIn(answer, stun.AttrXORMappedAddress)
}

// Allocate returns the client's new address on the server.
func (c *Client) Allocate() (netip.AddrPort, error) {
	answer, err := c.ask(stun.MethodAllocate, stun.RawAttribute{Type: stun.AttrRequestedTransport, Value: []byte{udpProtocol, 0, 0, 0}})
	if err != nil {
		return netip.AddrPort{}, err
	}
	return addressIn(answer, stun.AttrXORRelayedAddress)
}

// Release asks the server to end the allocation, and does not wait.
func (c *Client) Release() {
	if m, err := c.request(stun.MethodRefresh, stun.RawAttribute{Type: stun.AttrLifetime, Value: make([]byte, 4)}); err == nil {
		_, _ = c.Conn.Write(m.Raw) // if this is lost, the allocation expires
	}
}

// Permit lets packets in from any port of ip.
func (c *Client) Permit(ip netip.Addr) error {
	_, err := c.ask(stun.MethodCreatePermission, peerAddress(netip.AddrPortFrom(ip, 9)))
	return err
}

// Bind makes Channel lead to peer.
func (c *Client) Bind(peer netip.AddrPort) error {
	_, err := c.ask(stun.MethodChannelBind, stun.RawAttribute{Type: stun.AttrChannelNumber, Value: []byte{Channel >> 8, Channel & 0xff, 0, 0}}, peerAddress(peer))
	return err
}

// Send sends data on Channel.
func (c *Client) Send(data []byte) error {
	message := make([]byte, header+padded(len(data)))
	binary.BigEndian.PutUint32(message, Channel<<16|uint32(len(data)))
	copy(message[header:], data)
	_, err := c.Conn.Write(message)
	return err
}

// Receive returns the next data from a peer, and the peer's address unless it came on Channel.
func (c *Client) Receive(until time.Time) ([]byte, netip.AddrPort, error) {
	for {
		message, err := c.read(until)
		if err != nil {
			return nil, netip.AddrPort{}, err
		}
		if data, from, ok := parseData(message); ok {
			return data, from, nil
		}
	}
}

func parseData(message []byte) (data []byte, from netip.AddrPort, ok bool) {
	if len(message) >= header && binary.BigEndian.Uint16(message) == Channel {
		end := header + int(binary.BigEndian.Uint16(message[2:]))
		return message[header:min(end, len(message))], from, end <= len(message)
	}
	m := &stun.Message{Raw: message}
	if m.Decode() != nil || m.Type != stun.NewType(stun.MethodData, stun.ClassIndication) {
		return nil, from, false
	}
	data, err := m.Get(stun.AttrData)
	if err == nil {
		from, err = addressIn(m, stun.AttrXORPeerAddress)
	}
	return data, from, err == nil
}

func (c *Client) request(method stun.Method, attrs ...stun.Setter) (*stun.Message, error) {
	parts := append([]stun.Setter{stun.TransactionID, stun.NewType(method, stun.ClassRequest)}, attrs...)
	if c.nonce != nil {
		parts = append(parts, stun.NewUsername(c.Username), c.realm, c.nonce, stun.NewLongTermIntegrity(c.Username, c.realm.String(), c.Password))
	}
	return stun.Build(parts...)
}

// ask sends a request, and once more if the server answers with a nonce to sign it with.
func (c *Client) ask(method stun.Method, attrs ...stun.Setter) (*stun.Message, error) {
	for again := true; ; again = false {
		request, err := c.request(method, attrs...)
		if err != nil {
			return nil, err
		}
		answer, err := c.transact(request)
		if err != nil || answer.Type.Class == stun.ClassSuccessResponse {
			return answer, err
		}
		if !again || c.nonce.GetFrom(answer) != nil || c.realm.GetFrom(answer) != nil {
			var code stun.ErrorCodeAttribute
			_ = code.GetFrom(answer) // some servers leave it out
			return nil, Refusal(code.Code)
		}
	}
}

func (c *Client) transact(request *stun.Message) (*stun.Message, error) {
	deadline := time.Now().Add(c.Patience)
	for {
		if _, err := c.Conn.Write(request.Raw); err != nil {
			return nil, err
		}
		until := deadline
		if !c.Stream && time.Until(deadline) > resendAfter {
			until = time.Now().Add(resendAfter)
		}
		answer, err := c.await(request, until)
		if !errors.Is(err, os.ErrDeadlineExceeded) || until.Equal(deadline) {
			return answer, err
		}
	}
}

func (c *Client) await(request *stun.Message, until time.Time) (*stun.Message, error) {
	for {
		message, err := c.read(until)
		if err != nil {
			return nil, err
		}
		if m := (&stun.Message{Raw: message}); m.Decode() == nil && m.TransactionID == request.TransactionID {
			return m, nil
		}
	}
}

func (c *Client) read(until time.Time) ([]byte, error) {
	if err := c.Conn.SetReadDeadline(until); err != nil {
		return nil, err
	}
	if c.Stream {
		return readFrame(c.Conn)
	}
	buf := make([]byte, maxMessage)
	n, err := c.Conn.Read(buf)
	return buf[:n], err
}

func readFrame(r io.Reader) ([]byte, error) {
	buf := make([]byte, maxMessage)
	if _, err := io.ReadFull(r, buf[:header]); err != nil {
		return nil, err
	}
	size := header + padded(int(binary.BigEndian.Uint16(buf[2:])))
	if buf[0]>>6 == 0 {
		size += 16 // the rest of a STUN header
	}
	if size > maxMessage {
		return nil, errors.New("what answers there does not speak TURN")
	}
	_, err := io.ReadFull(r, buf[header:size])
	return buf[:size], err
}

func padded(length int) int { return (length + 3) &^ 3 }

func addressIn(m *stun.Message, attr stun.AttrType) (netip.AddrPort, error) {
	if value, err := m.Get(attr); err != nil || len(value) != 8 && len(value) != 20 {
		return netip.AddrPort{}, errors.New("the server's answer holds no address")
	}
	var addr stun.XORMappedAddress
	err := addr.GetFromAs(m, attr)
	ip, _ := netip.AddrFromSlice(addr.IP)
	return netip.AddrPortFrom(ip.Unmap(), uint16(addr.Port)), err
}

type peerAddress netip.AddrPort

func (p peerAddress) AddTo(m *stun.Message) error {
	addr := netip.AddrPort(p)
	return stun.XORMappedAddress{IP: addr.Addr().AsSlice(), Port: int(addr.Port())}.AddToAs(m, stun.AttrXORPeerAddress)
}
