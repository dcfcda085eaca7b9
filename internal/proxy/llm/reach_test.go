package llm_test

import (
	"net/http"
	"strings"
	"testing"
)

func (w *world) statusOf(request *http.Request) int {
	response := must(http.DefaultTransport.RoundTrip(request)) //nolint:bodyclose // Closed below; the linter cannot see through must.
	defer response.Body.Close()
	return response.StatusCode
}

// A gateway may decode and resolve the path, and a stored response holds the calls that were refused.
func TestAModelsNameLeadsToNoOtherEndpoint(t *testing.T) {
	w := newWorld(t)
	for name, forwarded := range map[string]int{"..%2Fresponses%2Fresp_1": 0, "%2e%2e": 0, "a%5C..%5C..%5Cfiles": 0, "maker%2Fmodel-1.5": 1} {
		before := len(w.forwarded())
		w.statusOf(must(http.NewRequestWithContext(t.Context(), http.MethodGet, w.url+"/v1/models/"+name, nil)))
		want(t, name+" forwarded", len(w.forwarded())-before, forwarded)
	}
}

func TestAPageThatRebindsItsNameIsRefused(t *testing.T) {
	w := newWorld(t)
	for _, test := range []struct {
		host, origin string
		status       int
	}{
		{"page.example:7430", "http://page.example:7430", http.StatusForbidden},
		{"page.example", "null", http.StatusForbidden},
		{"localhost:7430", "app://editor", http.StatusOK},
		{"[::1]", "app://editor", http.StatusOK},
		{"gateway.example", "", http.StatusOK},
	} {
		w.play(says("Hello."))
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, w.url+chatPath, strings.NewReader(chatRequest(user(task)))))
		request.Host, request.Header = test.host, http.Header{"Content-Type": {"application/json"}, "Origin": {test.origin}}
		want(t, test.host, w.statusOf(request), test.status)
	}
}
