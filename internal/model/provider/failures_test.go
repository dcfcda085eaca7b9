package provider_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit-authz/remit/internal/model"
)

func TestStopReasons(t *testing.T) {
	for vendor, reasons := range map[string]map[string]model.Outcome{
		"openai": {
			"stop": model.OK, "length": model.CutOff, "content_filter": model.Refused,
			"tool_calls": model.Invalid, "function_call": model.Invalid, "": model.Invalid,
		},
		"anthropic": {
			"end_turn": model.OK, "max_tokens": model.CutOff, "model_context_window_exceeded": model.CutOff, "refusal": model.Refused,
			"stop_sequence": model.Invalid, "tool_use": model.Invalid, "pause_turn": model.Invalid, "a_later_one": model.Invalid,
		},
	} {
		for reason, want := range reasons {
			p, requests := standIn(t, vendor, replying(http.StatusOK, completion(vendor, reason)))
			if got := p.Complete(t.Context(), request); got.Outcome != want || got.InputTokens != 7 || got.OutputTokens != 3 || requests.Load() != 1 {
				t.Errorf("%s %q: got %+v, want %s", vendor, reason, got, want)
			}
		}
	}
	refusal := strings.Replace(finished("openai"), `"content":"{}","refusal":null`, `"content":null,"refusal":"I cannot."`, 1)
	if p, _ := standIn(t, "openai", replying(http.StatusOK, refusal)); p.Complete(t.Context(), request).Outcome != model.Refused {
		t.Error("a message with a refusal was not taken as one")
	}
}

func TestDocumentedErrors(t *testing.T) {
	bodies := map[string]string{
		"openai":    `{"error":{"message":"It quotes the input.","type":"error","param":null,"code":%q}}`,
		"anthropic": `{"type":"error","error":{"type":%q,"message":"It quotes the input."},"request_id":"req_1"}`,
	}
	for _, c := range []struct {
		vendor   string
		status   int
		code     string
		want     model.Outcome
		attempts int32
	}{
		{"openai", 400, "context_length_exceeded", model.Rejected, 1},
		{"openai", 401, "invalid_api_key", model.Rejected, 1},
		{"openai", 403, "unsupported_country_region_territory", model.Rejected, 1},
		{"openai", 404, "model_not_found", model.Rejected, 1},
		{"openai", 408, "timeout", model.TimedOut, 3},
		{"openai", 409, "conflict", model.Unavailable, 3},
		{"openai", 422, "unprocessable", model.Rejected, 1},
		{"openai", 429, "rate_limit_exceeded", model.RateLimited, 3},
		{"openai", 429, "insufficient_quota", model.RateLimited, 3},
		{"openai", 500, "server_error", model.Unavailable, 3},
		{"openai", 503, "slow_down", model.Unavailable, 3},
		{"anthropic", 400, "invalid_request_error", model.Rejected, 1},
		{"anthropic", 401, "authentication_error", model.Rejected, 1},
		{"anthropic", 402, "billing_error", model.Rejected, 1},
		{"anthropic", 403, "permission_error", model.Rejected, 1},
		{"anthropic", 404, "not_found_error", model.Rejected, 1},
		{"anthropic", 413, "request_too_large", model.Rejected, 1},
		{"anthropic", 429, "rate_limit_error", model.RateLimited, 3},
		{"anthropic", 500, "api_error", model.Unavailable, 3},
		{"anthropic", 504, "timeout_error", model.TimedOut, 3},
		{"anthropic", 529, "overloaded_error", model.Unavailable, 3},
	} {
		p, requests := standIn(t, c.vendor, replying(c.status, fmt.Sprintf(bodies[c.vendor], c.code)))
		want := model.Response{Outcome: c.want, Cause: fmt.Sprintf("HTTP %d %s", c.status, c.code)}
		if got := p.Complete(t.Context(), request); got != want || requests.Load() != c.attempts {
			t.Errorf("%s: got %+v after %d requests, want %+v after %d", c.vendor, got, requests.Load(), want, c.attempts)
		}
	}
}

func TestResponsesThatAreNoCompletion(t *testing.T) {
	for _, vendor := range vendors {
		for _, c := range []struct {
			status int
			body   string
			want   model.Outcome
		}{
			{502, "<html>Bad Gateway</html>", model.Unavailable},
			{404, "404 page not found", model.Rejected},
			{404, `{"error":"model not found"}`, model.Rejected},
			{429, "", model.RateLimited},
			{200, "", model.Invalid},
			{200, "null", model.Invalid},
			{200, "{}", model.Invalid},
			{200, "<html>Sign in</html>", model.Invalid},
			{200, finished(vendor)[:60], model.Invalid},
			{200, strings.Repeat(" ", 5<<20) + finished(vendor), model.Invalid},
		} {
			p, _ := standIn(t, vendor, replying(c.status, c.body))
			if got := p.Complete(t.Context(), request); got.Outcome != c.want {
				t.Errorf("%s, %d %.40q: got %+v, want %s", vendor, c.status, c.body, got, c.want)
			}
		}
	}
}

func TestRetries(t *testing.T) {
	for _, vendor := range vendors {
		t.Run(vendor+" recovers", func(t *testing.T) {
			var failed atomic.Bool
			p, requests := standIn(t, vendor, func(w http.ResponseWriter, _ *http.Request) {
				if !failed.Swap(true) {
					w.WriteHeader(http.StatusTooManyRequests)
				}
				_, _ = io.WriteString(w, finished(vendor))
			})
			if got := p.Complete(t.Context(), request); got.Outcome != model.OK || requests.Load() != 2 {
				t.Errorf("got %+v after %d requests", got, requests.Load())
			}
		})
		t.Run(vendor+" does not wait for a retry past the deadline", func(t *testing.T) {
			p, requests := standIn(t, vendor, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Del("Retry-After-Ms")
				w.Header().Set("Retry-After", "50")
				w.WriteHeader(http.StatusTooManyRequests)
			})
			ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
			defer cancel()
			if got := p.Complete(ctx, request); got.Outcome != model.RateLimited || requests.Load() != 1 || ctx.Err() != nil {
				t.Errorf("got %+v after %d requests", got, requests.Load())
			}
		})
		t.Run(vendor+" gives up on a dropped connection", func(t *testing.T) {
			t.Parallel()
			p, requests := standIn(t, vendor, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
			if got := p.Complete(t.Context(), request); got.Outcome != model.Unavailable || requests.Load() != 3 {
				t.Errorf("got %+v after %d requests", got, requests.Load())
			}
		})
	}
}
