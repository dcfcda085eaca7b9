package mcp

import (
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

func TestAllOfAResultIsObserved(t *testing.T) {
	for name, c := range map[string]struct {
		result     string
		want       []string
		incomplete bool
	}{
		"nothing":   {result: `{"content":[]}`, want: []string{""}},
		"two texts": {result: `{"content":[{"type":"text","text":"a"},{"type":"text","text":"{}"}]}`, want: []string{"a\n{}"}},
		"a block for each record": {
			result: `{"content":[{"type":"text","text":"{\"id\":1}"},{"type":"text","text":"{\"id\":2}"}]}`, want: []string{`[{"id":1},{"id":2}]`},
		},
		"a wrapped document": {result: `{"content":[{"type":"text","text":"a\nb"}],"structuredContent":{"content":"a\nb"}}`, want: []string{"a\nb"}},
		"a record twice": {
			result: `{"content":[{"type":"text","text":"{\"b\": \"<\", \"a\": 9007199254740993}"}],"structuredContent":{"a":9007199254740993,"b":"<"}}`,
			want:   []string{`{"a":9007199254740993,"b":"<"}`},
		},
		"a wrapped list": {
			result: `{"content":[{"type":"text","text":"{\"id\":1}"},{"type":"text","text":"x"}],"structuredContent":{"result":[{"id":1},"x"]}}`,
			want:   []string{`{"result":[{"id":1},"x"]}`},
		},
		"text that the record lacks": {result: `{"content":[{"type":"text","text":"a"}],"structuredContent":{"id":1}}`, want: []string{`{"id":1}`, "a"}},
		"a link": {
			result: `{"content":[{"type":"resource_link","uri":"a://b","name":"c","description":"d"}]}`, want: []string{"", "a://b\nc\nd"},
		},
		"an embedded text": {result: `{"content":[{"type":"resource","resource":{"uri":"a://b","text":"c"}}]}`, want: []string{"c", "a://b"}},
		"metadata": {
			result: `{"content":[{"type":"text","text":"a","_meta":{"b":"c"}}],"_meta":{"d":"e","io.modelcontextprotocol/serverInfo":{"name":"f"}}}`,
			want:   []string{"a", "b\nc\nd\ne"},
		},
		"an image": {result: `{"content":[{"type":"image","data":"AA==","mimeType":"image/png"}]}`, want: []string{""}, incomplete: true},
		"a blob":   {result: `{"content":[{"type":"resource","resource":{"uri":"a://b","blob":"AA=="}}]}`, want: []string{"", "a://b"}, incomplete: true},
	} {
		t.Run(name, func(t *testing.T) {
			var result sdk.CallToolResult
			equal(t, json.Unmarshal([]byte(c.result), &result), nil)
			observations := observeResult(&remitv1.Call{Id: "c1"}, &result)
			var texts []string
			for i, observation := range observations {
				texts = append(texts, observation.GetText())
				equal(t, observation.GetCallId() == "c1", i == 0)
			}
			equal(t, texts, c.want)
			equal(t, observations[0].GetIncomplete(), c.incomplete)
		})
	}
}
