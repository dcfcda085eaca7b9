package llm_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

var firstTokenStreams = map[string][]string{
	"chat/completions": {
		`{"id":"c","choices":[{"index":0,"delta":{"role":"assistant","content":"TOKEN"}}]}`,
		`{"id":"c","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`, `[DONE]`,
	},
	"responses": {
		`{"type":"response.created","response":{"id":"r"}}`,
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"message"}}`,
		`{"type":"response.output_text.delta","output_index":0,"delta":"TOKEN"}`,
		`{"type":"response.completed","response":{"id":"r"}}`,
	},
	"messages": {
		`{"type":"message_start","message":{}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"TOKEN"}}`, `{"type":"message_stop"}`,
	},
}

// benchRequest has ten tools, and a history of about this many kilobytes, in messages of one kilobyte.
func benchRequest(api string, kilobytes int) string {
	const schema = `{"type":"object","properties":{"path":{"type":"string"}}}`
	var tools, history []string
	for i := range 10 {
		tools = append(tools, fmt.Sprintf(map[string]string{
			"chat/completions": `{"type":"function","function":{"name":"read_%d","parameters":%s}}`,
			"responses":        `{"type":"function","name":"read_%d","parameters":%s}`,
			"messages":         `{"name":"read_%d","input_schema":%s}`,
		}[api], i, schema))
	}
	for i := range kilobytes {
		history = append(history, message([]string{"user", "assistant"}[i%2], fmt.Sprint(i, strings.Repeat(" A line of what was said.\n", 38))))
	}
	key := map[bool]string{true: "input", false: "messages"}[api == "responses"]
	return fmt.Sprintf(`{"stream":true,"tools":[%s],%q:[%s]}`, strings.Join(tools, ","), key, strings.Join(history, ","))
}

// BenchmarkFirstToken times each request to its first text, directly and through the proxy in turn, against a
// provider that answers at once. A history of one message starts a session each time. A longer one goes on in
// one conversation, which has a name or else is a past that the proxy must search in vain.
func BenchmarkFirstToken(b *testing.B) {
	for _, api := range []string{"chat/completions", "responses", "messages"} {
		for _, test := range []struct {
			kilobytes int
			name      string
		}{{1, ""}, {101, "named"}, {101, ""}, {801, "named"}} {
			b.Run(fmt.Sprintf("%s/%dKB%s", strings.TrimSuffix(api, "/completions"), test.kilobytes, test.name), func(b *testing.B) {
				w := newWorld(b)
				proxy, request, header := w.url, benchRequest(api, test.kilobytes), w.agent(test.name).header
				measure := func(url string) time.Duration {
					w.play("data: " + strings.Join(firstTokenStreams[api], "\n\ndata: ") + "\n\n")
					w.url, w.received = url, nil
					return firstToken(w, "/v1/"+api, request, header)
				}
				measure(proxy)
				var direct, added []time.Duration
				for b.Loop() {
					alone := measure(w.provider.URL)
					direct, added = append(direct, alone), append(added, measure(proxy)-alone)
				}
				report := func(times []time.Duration, percent int, unit string) {
					slices.Sort(times)
					b.ReportMetric(times[len(times)*percent/100].Seconds()*1000, unit)
				}
				b.ReportMetric(0, "ns/op")
				report(direct, 50, "direct-p50-ms")
				report(added, 50, "added-p50-ms")
				report(added, 95, "added-p95-ms")
			})
		}
	}
}

func firstToken(w *world, path, request string, header http.Header) time.Duration {
	began := time.Now()
	response := w.open(path, request, header)
	defer response.Body.Close()
	lines := bufio.NewReader(response.Body)
	for !strings.Contains(must(lines.ReadString('\n')), "TOKEN") {
		continue
	}
	elapsed := time.Since(began)
	if rest := string(must(io.ReadAll(lines))); strings.Contains(rest, "error") {
		w.t.Fatal(rest)
	}
	return elapsed
}
