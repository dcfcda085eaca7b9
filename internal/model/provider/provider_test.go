package provider_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit-authz/remit/internal/model"
	"github.com/remit-authz/remit/internal/model/provider"
)

const (
	portable = `{"type":"object","properties":{"z":{"type":"string"},"a":{"type":"string"}}}`
	tight    = `{"type":"object","properties":{"z":{"type":"string","maxLength":4},"a":{"type":"string"}}}`
)

var (
	vendors = []string{"openai", "compatible", "anthropic"}
	request = model.Request{
		Kind: model.AskProbe, Instructions: "the instructions", Input: "the input", PortableSchema: portable, TightSchema: tight, MaxTokens: 99,
	}
)

// standIn returns a provider that talks to a local server, and that server's count of requests.
func standIn(t *testing.T, vendor string, handle http.HandlerFunc) (model.Provider, *atomic.Int32) {
	t.Helper()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After-Ms", "1")
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	address := server.URL
	if vendor != "anthropic" {
		address += "/v1"
	}
	p, err := provider.New(vendor+":org/small:1b", address)
	if err != nil {
		t.Fatal(err)
	}
	return p, &requests
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func completion(vendor, reason string) string {
	if vendor == "anthropic" {
		return fmt.Sprintf(`{"type":"message","role":"assistant","stop_reason":%q,
			"content":[{"type":"thinking","thinking":"hmm","signature":"s"},{"type":"text","text":"{}"}],
			"usage":{"input_tokens":4,"cache_creation_input_tokens":2,"cache_read_input_tokens":1,"output_tokens":3}}`, reason)
	}
	return fmt.Sprintf(`{"object":"chat.completion","usage":{"prompt_tokens":7,"completion_tokens":3},
		"choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant","content":"{}","refusal":null}}]}`, reason)
}

func finished(vendor string) string {
	if vendor == "anthropic" {
		return completion(vendor, "end_turn")
	}
	return completion(vendor, "stop")
}

func TestWhatIsSent(t *testing.T) {
	const messages = `"messages":[{"role":"system","content":"the instructions"},{"role":"user","content":"the input"}]`
	const format = `"response_format":{"type":"json_schema","json_schema":{"name":"probe","strict":true,"schema":%s}}`
	t.Setenv(provider.KeyVariable, "the-key\n")
	for _, c := range []struct{ vendor, path, header, key, schema, body string }{
		{"openai", "/v1/chat/completions", "Authorization", "Bearer the-key", portable, messages + `,"max_completion_tokens":99,` + format},
		{"compatible", "/v1/chat/completions", "Authorization", "Bearer the-key", tight, messages + `,"max_tokens":99,"temperature":0,` + format},
		{"anthropic", "/v1/messages", "X-Api-Key", "the-key", portable, `"max_tokens":99,
			"system":[{"type":"text","text":"the instructions","cache_control":{"type":"ephemeral"}}],
			"messages":[{"role":"user","content":[{"type":"text","text":"the input"}]}],
			"output_config":{"format":{"type":"json_schema","schema":%s}}`},
	} {
		p, _ := standIn(t, c.vendor, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.URL.Path != c.path || r.Header.Get(c.header) != c.key {
				t.Errorf("%s: got %s with %v", c.vendor, r.URL, r.Header)
			}
			want := `{"model":"org/small:1b",` + fmt.Sprintf(c.body, c.schema) + `}`
			if sorted(t, string(body)) != sorted(t, want) || strings.Index(string(body), `"z"`) > strings.Index(string(body), `"a"`) {
				t.Errorf("%s: got %s, want %s", c.vendor, body, want)
			}
			_, _ = io.WriteString(w, finished(c.vendor))
		})
		if got := p.Complete(t.Context(), request); got.Outcome != model.OK || got.Text != "{}" {
			t.Errorf("%s: got %+v", c.vendor, got)
		}
	}
}

func sorted(t *testing.T, text string) string {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Error(err)
	}
	written, _ := json.Marshal(value)
	return string(written)
}

func TestAVendorsKeyDoesNotFollowAnotherAddress(t *testing.T) {
	t.Setenv(provider.KeyVariable, "")
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "for-the-vendor")
	}
	for _, vendor := range vendors {
		p, _ := standIn(t, vendor, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(fmt.Sprint(r.Header), "for-the-vendor") {
				t.Errorf("%s sent %v", vendor, r.Header)
			}
			_, _ = io.WriteString(w, finished(vendor))
		})
		if got := p.Complete(t.Context(), request); got.Outcome != model.OK {
			t.Errorf("%s with no key: got %+v", vendor, got)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	for _, vendor := range vendors {
		p, requests := standIn(t, vendor, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		})
		if got := p.Complete(t.Context(), request); got.Outcome == model.OK || requests.Load() != 1 {
			t.Errorf("%s: got %+v after %d requests", vendor, got, requests.Load())
		}
	}
}

func TestAServerThatHangsTimesOut(t *testing.T) {
	for _, vendor := range vendors {
		p, _ := standIn(t, vendor, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		})
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if got := p.Complete(ctx, request); got.Outcome != model.TimedOut {
			t.Errorf("%s: got %+v", vendor, got)
		}
		cancel()
	}
}

func TestSettingsThatCannotWork(t *testing.T) {
	for _, name := range []string{provider.KeyVariable, "OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		t.Setenv(name, "")
	}
	for _, c := range []struct{ name, address, want string }{
		{"small", "", "write openai:NAME"},
		{"llama3:8b", "", "compatible:NAME"},
		{"openai:", "", "write openai:NAME"},
		{"openai:small", "", "OPENAI_API_KEY"},
		{"anthropic:small", "", "ANTHROPIC_API_KEY"},
		{"compatible:small", "", "--model-url"},
		{"compatible:small", "localhost:8080/v1", "http://"},
		{"compatible:small", "http://me:secret@127.0.0.1/v1", provider.KeyVariable},
	} {
		if _, err := provider.New(c.name, c.address); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s at %q: got %v, want %q", c.name, c.address, err, c.want)
		}
	}
}
