package host

import "github.com/shunt/shunt/game/wire"

// NumberLogFrom renumbers the log, as if the host had run for long. It is for before anyone has joined.
func (h *Host) NumberLogFrom(first wire.Seq) { h.log.first = first }

// Held gives the number of the log's next entry, and how many entries and guests are kept.
func (h *Host) Held() (next wire.Seq, entries, guests int) {
	return h.log.next(), len(h.log.entries) + len(h.log.future), len(h.guests)
}
