//go:build !js

package signal

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// get fetches at most limit bytes. The round trip is timed from the request's
// last byte, leaving out the handshakes.
func get(ctx context.Context, address string, limit int64) (body []byte, rtt time.Duration, err error) {
	began := time.Now()
	var sent atomic.Int64
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteRequest: func(httptrace.WroteRequestInfo) { sent.Store(int64(time.Since(began))) },
	})
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, 0, err
	}
	resp, err := httpClient().Do(req)
	if err != nil {
		return nil, 0, err
	}
	defer resp.Body.Close()
	rtt = time.Since(began) - time.Duration(sent.Load())
	if resp.StatusCode != http.StatusOK {
		return nil, 0, fmt.Errorf("it answered %s", resp.Status)
	}
	body, err = io.ReadAll(io.LimitReader(resp.Body, limit))
	return body, rtt, err
}
