package provider

import (
	"net/http"
	"strconv"
	"time"
)

// newHTTPClient follows no redirect, which would carry the key and the prompt to another host.
func newHTTPClient() *http.Client {
	base, _ := http.DefaultTransport.(*http.Transport)
	base = base.Clone()
	base.MaxIdleConnsPerHost = base.MaxIdleConns
	return &http.Client{
		Transport:     transport{base},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// transport bounds what a response can cost, in memory and in waiting.
type transport struct{ base http.RoundTripper }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	const largestBody = 4 << 20
	response, err := t.base.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, largestBody)
	seconds, err := strconv.ParseFloat(response.Header.Get("Retry-After"), 64)
	if deadline, has := request.Context().Deadline(); has && err == nil && seconds >= time.Until(deadline).Seconds() {
		// The SDKs would sleep until the deadline, for a retry that cannot come in time.
		response.Header.Set("X-Should-Retry", "false")
	}
	return response, nil
}
