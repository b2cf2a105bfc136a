package peer

import "math/bits"

// loss tracks which of the host's last 64 updates arrived, by their serial numbers.
type loss struct {
	missing uint64 // bit n is the update n before the newest
	newest  uint8
	started bool
}

func (l *loss) arrived(serial uint8) {
	ahead := int8(serial - l.newest)
	switch {
	case !l.started:
		l.newest, l.started = serial, true
	case ahead > 0:
		l.missing, l.newest = l.missing<<ahead|(1<<ahead-2), serial
	default:
		l.missing &^= 1 << -int(ahead)
	}
}

func (l *loss) share() float64 { return float64(bits.OnesCount64(l.missing)) / 64 }
