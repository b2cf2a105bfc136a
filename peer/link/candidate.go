package link

import (
	"slices"
	"strings"
)

// A candidate is an address at which this end may be reached, as RFC 8839 writes it:
//
//	candidate:FOUNDATION COMPONENT PROTOCOL PRIORITY ADDRESS PORT typ KIND [raddr ADDRESS rport PORT] [EXTENSION...]
type candidate struct {
	address, port string
	kind          candidateKind
	// relatedPort is the local port that a NAT has mapped to port, if it is told.
	relatedPort string
	// text is what the other end is given.
	text string
}

type candidateKind string

const (
	hostCandidate  candidateKind = "host"
	relayCandidate candidateKind = "relay"
)

// parseCandidate fails for the empty line that ends a gathering.
func parseCandidate(line string) (candidate, bool) {
	const required = 8
	fields := strings.Fields(line)
	if len(fields) < required || fields[6] != "typ" {
		return candidate{}, false
	}
	c := candidate{address: fields[4], port: fields[5], kind: candidateKind(fields[7]), text: strings.Join(fields[:required], " ")}
	if i := slices.Index(fields[:len(fields)-1], "rport"); i >= 0 {
		c.relatedPort = fields[i+1]
	}
	// For a relay candidate, the related address is the one that relaying should hide.
	if c.kind != hostCandidate {
		c.text += " raddr 0.0.0.0 rport 9"
	}
	return c, true
}
