//go:build !js

package relay

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics serves Prometheus, to this machine and to those that the operator names.
func (s *Server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collector{s},
	)
	serve := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from := clientAddr(r, s.cfg.TrustedProxies)
		unknown := forwarded(r) && from == parseIP(r.RemoteAddr) // a proxy's own address says nothing of its client
		if !s.local(r) && (unknown || !containsIP(s.cfg.MetricsFrom, from)) {
			http.Error(w, "Metrics are for the relay's own machine. Its operator can admit others with --metrics-from.", http.StatusForbidden)
			return
		}
		serve.ServeHTTP(w, r)
	})
}

// collector reads the counters of the relay's parts at each scrape, so that no
// packet has to touch Prometheus.
type collector struct{ *Server }

// Describe lists no metrics, because their labels vary. Prometheus calls this an unchecked collector.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value uint64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("shunt_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	state := func(name, help string, good bool) { gauge(name, help, map[bool]uint64{true: 1}[good]) }
	counter := func(name, help string, value uint64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("shunt_"+name+"_total", help, nil, nil), prometheus.CounterValue, float64(value))
	}
	counters := func(name, help, label string, values map[string]uint64) {
		desc := prometheus.NewDesc("shunt_"+name+"_total", help, []string{label}, nil)
		for key, value := range values {
			out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), key)
		}
	}

	hub, tcp := c.hub.Counts(), c.mux.Stats()
	gauge("rooms", "Open rooms.", uint64(hub.Rooms))
	gauge("signaling_connections", "Open signaling WebSockets.", uint64(hub.Connections))
	gauge("tcp_connections", "Open TCP connections of every kind.", uint64(tcp.Open))
	gauge("month_sent_bytes", "Bytes sent in this calendar month.", c.meter.used.Load())
	gauge("month_limit_bytes", "The monthly cap, or 0 for none.", c.meter.limit)
	counter("tcp_refused", "TCP connections turned down by a limit.", tcp.Refused)
	counter("websocket_frames", "Frames forwarded between players.", hub.ForwardedFrames)
	counter("websocket_bytes", "Payload bytes forwarded between players.", hub.ForwardedBytes)
	counter("websocket_dropped", "Frames dropped.", hub.DroppedFrames)
	counter("migrations", "Changes of host.", hub.Migrations)
	if c.node != nil {
		sent, received := c.node.Messages()
		state("nats_connected", "1 while NATS is in reach and the cluster's stores in it work.", c.node.Healthy())
		counters("nats_messages", "NATS messages.", "direction", map[string]uint64{"sent": sent, "received": received})
	}
	queue := c.stats.Health()
	state("names_loaded", "1 once the reserved names have been read.", c.accounts.Loaded())
	state("holds_loaded", "1 once the codes of lasting rooms have been read.", c.holds.Loaded())
	state("stats_writable", "1 while the statistics can be stored.", !queue.Failing)
	gauge("stats_queued", "Events waiting for the statistics database.", uint64(queue.Queued))
	counter("stats_dropped", "Events that the statistics lost.", queue.Dropped)
	refusals := map[string]uint64{}
	for reason, n := range hub.Refusals {
		refusals[string(reason)] = n
	}
	counters("refusals", "Players turned away.", "reason", refusals)
	if c.turn == nil {
		return
	}
	turn := c.turn.Stats()
	gauge("turn_allocations", "Live TURN allocations.", uint64(turn.Allocations))
	counter("turn_packets", "Packets relayed.", turn.Packets)
	counter("turn_bytes", "Payload bytes relayed.", turn.Bytes)
	counter("turn_refused", "Allocations turned down by a limit.", turn.Refused)
	counters("turn_dropped", "Packets dropped.", "cause", map[string]uint64{
		"forbidden": turn.Forbidden, "over_rate": turn.OverRate, "queue_full": turn.QueueFull, "malformed": turn.Malformed,
	})
}
