package store

import "os"

const (
	bansFile    = "bans.json"
	trafficFile = "traffic.json"
)

type bans struct {
	header
	Keys []string `json:"keys"`
}

// Bans returns the banned players' keys.
func (d Dir) Bans() ([]string, error) {
	var b bans
	_, err := read(d, bansFile, &b)
	return b.Keys, err
}

// SaveBans replaces the banned players' keys.
func (d Dir) SaveBans(keys []string) error {
	return write(d, bansFile, bans{header{version}, keys}, os.Rename)
}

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
