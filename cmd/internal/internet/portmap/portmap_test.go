package portmap

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A router is the HTTP half of a UPnP gateway on loopback, with the quirks of real ones.
type router struct {
	outside       string
	control       string // the URL that it gives for its service
	taken         string // a port that another machine holds
	onlyPermanent bool

	mu     sync.Mutex
	mapped []string
}

func (r *router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	body, _ := io.ReadAll(request.Body)
	field := func(name string) string {
		return regexp.MustCompile("<" + name + ">([^<]*)").FindStringSubmatch(string(body))[1]
	}
	answer := func(inside string) {
		fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>%s</s:Body></s:Envelope>`, inside)
	}
	refuse := func(code int) {
		w.WriteHeader(http.StatusInternalServerError)
		answer(fmt.Sprintf("<s:Fault><detail><UPnPError><errorCode>%d</errorCode></UPnPError></detail></s:Fault>", code))
	}
	switch _, action, _ := strings.Cut(strings.Trim(request.Header.Get("SOAPACTION"), `"`), "#"); {
	case action == "":
		fmt.Fprintf(w, `<root><device><serviceList><service><serviceType>urn:schemas-upnp-org:service:WANPPPConnection:1</serviceType>`+
			`<controlURL>%s</controlURL></service></serviceList></device></root>`, r.control)
	case action == "GetExternalIPAddress":
		answer("<R><NewExternalIPAddress>" + r.outside + "</NewExternalIPAddress></R>")
	case action == "DeletePortMapping":
		r.mapped = slices.DeleteFunc(r.mapped, func(m string) bool { return m == field("NewProtocol")+field("NewExternalPort") })
		answer("<R/>")
	case field("NewExternalPort") == r.taken:
		refuse(portTaken)
	case r.onlyPermanent && field("NewLeaseDuration") != "0":
		refuse(onlyPermanent)
	default:
		r.mapped = append(r.mapped, field("NewProtocol")+field("NewExternalPort"))
		answer("<R/>")
	}
}

func (r *router) mapPorts(t *testing.T) (*mappings, error) {
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	location, _ := url.Parse(server.URL)
	loopback := netip.MustParseAddr("127.0.0.1")
	cfg := Config{Router: loopback, Local: loopback, TCP: 9293, UDP: 3478}
	m := &mappings{protocol: describe(t.Context(), cfg, location)[0], ports: cfg.ports()}
	return m, m.add(t.Context())
}

func TestATakenPortAndARouterWithoutLeasesStillMap(t *testing.T) {
	r := &router{outside: " 203.0.113.9\n", control: "/ctl", taken: "9293", onlyPermanent: true}
	m, err := r.mapPorts(t)
	if err != nil {
		t.Fatal(err)
	}
	moved := m.ports[0].outside
	if want := []string{fmt.Sprint("TCP", moved.Port()), "UDP3478"}; !slices.Equal(r.mapped, want) || moved.Addr().String() != "203.0.113.9" {
		t.Fatalf("the router has %v, and the mappings are %+v", r.mapped, m.ports)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if m.remove(ended); len(r.mapped) > 0 {
		t.Fatalf("%v were left at exit", r.mapped)
	}
}

func TestOnlyAPublicOutsideAddressIsBelieved(t *testing.T) {
	for _, outside := range []string{"", "0.0.0.0", "192.168.0.2", "10.1.1.1", "100.72.0.9", "192.0.0.2", "127.0.0.1", "169.254.1.1", "255.255.255.255", "2001:db8::1", "&lt;b&gt;"} {
		r := &router{outside: outside, control: "/ctl"}
		if _, err := r.mapPorts(t); err == nil || !strings.Contains(err.Error(), "another router") || len(r.mapped) > 0 {
			t.Errorf("%q: got %v, and mappings %v", outside, err, r.mapped)
		}
	}
}

func TestADescriptionCannotSendRequestsToAnotherMachine(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was asked") }))
	defer other.Close()
	r := &router{outside: "203.0.113.9", control: strings.Replace(other.URL, "127.0.0.1", "localhost", 1)}
	if _, err := r.mapPorts(t); err == nil {
		t.Error("ports were mapped")
	}
}

func TestOnlyTheAnswerToARequestIsTaken(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		request := pcpMessage{Version: pcpVersion, Opcode: pcpMap, Protocol: 17, InsidePort: rapid.Uint16().Draw(t, "port")}
		copy(request.Nonce[:], rapid.SliceOfN(rapid.Byte(), 12, 12).Draw(t, "nonce"))
		answer := request
		answer.Opcode, answer.OutsidePort = pcpMap|pcpAnswer, rapid.Uint16().Draw(t, "outside")
		datagram, _ := binary.Append(nil, binary.BigEndian, answer)
		if got, ok := parsePCP(datagram, request); !ok || got != answer || len(datagram) != 60 {
			t.Fatalf("got %+v from %d bytes", got, len(datagram))
		}
		if _, ok := parsePCP(datagram[:rapid.IntRange(0, 59).Draw(t, "cut")], request); ok {
			t.Fatal("a short answer was taken")
		}
		datagram[rapid.IntRange(24, 36).Draw(t, "byte of the nonce or the protocol")]++
		if _, ok := parsePCP(datagram, request); ok {
			t.Fatal("the answer to another request was taken")
		}
	})
}

func FuzzPCP(f *testing.F) {
	f.Add(append([]byte{pcpVersion, pcpMap | pcpAnswer}, make([]byte, 58)...))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		if _, ok := parsePCP(datagram, pcpMessage{}); ok && (len(datagram) < 60 || datagram[0] != pcpVersion) {
			t.Fatal("it was taken")
		}
	})
}
