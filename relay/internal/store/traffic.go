package store

import "os"

const trafficFile = "traffic.json"

// Traffic is what has been relayed in one calendar month.
type Traffic struct {
	// Month is as in "2026-12", in UTC.
	Month string `json:"month"`
	Bytes uint64 `json:"bytes"`
}

type traffic struct {
	header
	Traffic
}

// Traffic returns the last count that was saved.
func (d Dir) Traffic() (Traffic, error) {
	var t traffic
	_, err := read(d, trafficFile, &t)
	return t.Traffic, err
}

// SaveTraffic replaces the count.
func (d Dir) SaveTraffic(t Traffic) error {
	return write(d, trafficFile, traffic{header{version}, t}, os.Rename)
}
