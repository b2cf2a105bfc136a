package portmap

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/huin/goupnp"
	igd "github.com/huin/goupnp/dcps/internetgateway2"
	"github.com/huin/goupnp/httpu"
	"github.com/huin/goupnp/soap"
	"github.com/huin/goupnp/ssdp"
)

const (
	// gatewayDevice is what routers of either version of the standard answer to.
	gatewayDevice = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
	// searchFor is just over the least that SSDP allows, a second.
	searchFor     = 1100 * time.Millisecond
	requestWithin = 2 * time.Second
	maxDocument   = 1 << 20 // bytes
	maxServices   = 4
	// portTries is how many outside ports are asked for, when others hold them.
	portTries = 4
)

// UPnP's error codes.
const (
	portTaken     = 718
	onlyPermanent = 725
)

// connection is what the three kinds of WAN connection service have in common.
type connection interface {
	GetServiceClient() *goupnp.ServiceClient
	GetExternalIPAddressCtx(ctx context.Context) (string, error)
	AddPortMappingCtx(ctx context.Context, remoteHost string, outside uint16, transport string,
		inside uint16, client string, enabled bool, description string, seconds uint32) error
	DeletePortMappingCtx(ctx context.Context, remoteHost string, outside uint16, transport string) error
}

type upnp struct {
	service connection
	local   netip.Addr
}

// findUPnP returns the router's WAN connections. Many list one that is not in use.
func findUPnP(ctx context.Context, cfg Config) []protocol {
	socket, err := httpu.NewHTTPUClientAddr(cfg.Local.String())
	if err != nil {
		return nil
	}
	defer socket.Close()
	searching, cancel := context.WithTimeout(ctx, searchFor)
	defer cancel()
	answers, _ := ssdp.RawSearch(searching, socket, gatewayDevice, 2) //nolint:bodyclose // they are datagrams, and an error leaves none
	for _, answer := range answers {
		if location, err := answer.Location(); err == nil && location.Hostname() == cfg.Router.String() {
			return describe(ctx, cfg, location)
		}
	}
	return nil
}

func describe(ctx context.Context, cfg Config, location *url.URL) (found []protocol) {
	web := http.Client{Transport: routerOnly{cfg.Router}, Timeout: requestWithin}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil
	}
	response, err := web.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	var root goupnp.RootDevice
	if xml.NewDecoder(response.Body).Decode(&root) != nil {
		return nil
	}
	if base, err := url.Parse(root.URLBaseStr); err == nil {
		location = location.ResolveReference(base)
	}
	root.SetURLBase(location)
	services := connections(igd.NewWANIPConnection2ClientsFromRootDevice(&root, location))
	services = append(services, connections(igd.NewWANIPConnection1ClientsFromRootDevice(&root, location))...)
	services = append(services, connections(igd.NewWANPPPConnection1ClientsFromRootDevice(&root, location))...)
	for _, service := range services[:min(len(services), maxServices)] {
		service.GetServiceClient().SOAPClient.HTTPClient = web
		found = append(found, upnp{service, cfg.Local})
	}
	return found
}

// connections ignores the error, which says that there is no service of one kind.
func connections[C connection](clients []C, _ error) (list []connection) {
	for _, c := range clients {
		list = append(list, c)
	}
	return list
}

// routerOnly sends requests to the router alone, whatever its documents name, and bounds the answers.
type routerOnly struct{ router netip.Addr }

func (t routerOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Hostname() != t.router.String() {
		return nil, errors.New("it points to another machine")
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxDocument)
	}
	return response, err
}

func (upnp) name() string { return "UPnP" }

func (c upnp) add(ctx context.Context, p *port) error {
	// A request that is cut short may leave a mapping that nobody knows of.
	ctx = context.WithoutCancel(ctx)
	text, err := c.service.GetExternalIPAddressCtx(ctx)
	if err != nil {
		return refusal(err)
	}
	address, err := netip.ParseAddr(strings.TrimSpace(text))
	if err != nil {
		return errors.New("it knows no public address of its own, so another router may stand before it")
	}
	if err := checkPublic(address); err != nil {
		return err
	}
	outside, seconds := p.outside.Port(), uint32(lease.Seconds())
	for range portTries {
		err = c.service.AddPortMappingCtx(ctx, "", outside, strings.ToUpper(string(p.transport)), p.inside, c.local.String(), true, "Shunt", seconds)
		switch {
		case err == nil:
			p.outside, p.lease = netip.AddrPortFrom(address, outside), lease
			return nil
		case errorCode(err) == onlyPermanent:
			seconds = 0
		case errorCode(err) == portTaken:
			outside = 20000 + rand.N[uint16](20000)
		default:
			return refusal(err)
		}
	}
	return refusal(err)
}

func (c upnp) remove(ctx context.Context, p port) {
	_ = c.service.DeletePortMappingCtx(ctx, "", p.outside.Port(), strings.ToUpper(string(p.transport))) // if this fails, the lease ends
}

func errorCode(err error) int {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return fault.Detail.UPnPError.Errorcode
	}
	return 0
}

func refusal(err error) error {
	if code := errorCode(err); code != 0 {
		return fmt.Errorf("it refused, with UPnP error %d", code)
	}
	return errors.New("its UPnP service does not work")
}
