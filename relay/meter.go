//go:build !js

package relay

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/relay/internal/store"
)

const (
	// meterEvery bounds how far past the cap the relay can run.
	meterEvery = time.Second
	// saveEvery bounds how much of the count a crash loses.
	saveEvery = 30 * time.Second
)

// meter counts what the relay sends in each calendar month, and applies the cap.
type meter struct {
	limit uint64 // zero for none
	data  store.Dir
	log   *slog.Logger
	sent  func() uint64 // bytes since the relay started
	apply func(capped bool)

	capped  atomic.Bool
	used    atomic.Uint64
	stop    chan struct{}
	running sync.WaitGroup

	// Only run uses the rest, while it runs.
	month   string
	counted uint64 // how much of sent is already in used
	saved   store.Traffic
}

func (s *Server) startMeter() (*meter, error) {
	m := &meter{limit: s.cfg.MonthlyTraffic, data: s.data, log: s.log, sent: s.sentBytes, apply: func(capped bool) {
		s.hub.SetCapped(capped)
		if s.turn != nil {
			s.turn.Suspend(capped)
		}
	}}
	if s.cfg.Embedded && m.limit == 0 {
		m.data = ""
	}
	return m, m.start()
}

func (s *Server) sentBytes() uint64 {
	sent := s.mux.Stats().Sent
	if s.turn != nil {
		sent += s.turn.Stats().SentUDP
	}
	return sent
}

func (m *meter) start() (err error) {
	if m.saved, err = m.data.Traffic(); err != nil {
		return err
	}
	m.month, m.stop = m.saved.Month, make(chan struct{})
	m.used.Store(m.saved.Bytes)
	m.count()
	m.running.Go(m.run)
	return nil
}

func (m *meter) run() {
	count, save := time.NewTicker(meterEvery), time.NewTicker(saveEvery)
	defer count.Stop()
	defer save.Stop()
	for {
		select {
		case <-count.C:
			m.count()
		case <-save.C:
			if err := m.save(); err != nil {
				m.log.Error("cannot save the month's traffic", "error", err)
			}
		case <-m.stop:
			return
		}
	}
}

func (m *meter) count() {
	if month := time.Now().UTC().Format("2006-01"); month != m.month {
		m.month = month
		m.used.Store(0)
	}
	sent := m.sent()
	used := m.used.Add(sent - m.counted)
	m.counted = sent
	capped := m.limit != 0 && used >= m.limit
	if m.capped.Swap(capped) == capped {
		return
	}
	m.apply(capped)
	if capped {
		m.log.Warn("the month's traffic is used up: no relaying and no new rooms until next month, or a higher --monthly-traffic", "bytes", used)
	} else {
		m.log.Info("a new month has begun, so relaying is on again")
	}
}

func (m *meter) save() error {
	now := store.Traffic{Month: m.month, Bytes: m.used.Load()}
	if now == m.saved {
		return nil
	}
	err := m.data.SaveTraffic(now)
	if err == nil {
		m.saved = now
	}
	return err
}

func (m *meter) close() error {
	close(m.stop)
	m.running.Wait()
	m.count()
	return m.save()
}
