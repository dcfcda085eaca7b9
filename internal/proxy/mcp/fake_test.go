package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit-authz/remit/internal/proxy/mcp/upstream"
)

const noteSchema = `{"type":"object","properties":{"id":{"type":"integer"},"topic":{"type":"string"}}}`

// fake is an MCP server that records its calls. It begins with get_note and get_secret, which answer with
// the server's prefix and their arguments.
type fake struct {
	*sdk.Server
	config upstream.Config
	web    *httptest.Server

	mu    sync.Mutex
	calls []string
}

func newFake(t testing.TB, name, revision string) *fake {
	return newFakeWith(t, name, revision, &sdk.ServerOptions{})
}

func newFakeWith(t testing.TB, name, revision string, options *sdk.ServerOptions) *fake {
	options.SupportedProtocolVersions = []string{revision}
	f := &fake{Server: sdk.NewServer(&sdk.Implementation{Name: "fake"}, options)}
	f.web = httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return f.Server },
		&sdk.StreamableHTTPOptions{Stateless: revision == newer, PropagateRequestCancellation: true}))
	t.Cleanup(f.web.Close)
	if f.config = (upstream.Config{Name: "only", URL: f.web.URL}); name != "" {
		f.config.Name, f.config.Prefix = name, name+"__"
	}
	f.describe("get_note", "Gets a note.")
	f.describe("get_secret", "Gets a secret.")
	return f
}

func (f *fake) describe(name, description string) {
	f.serve(&sdk.Tool{Name: name, Description: description}, func(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return says(f.config.Prefix + "done " + string(request.Params.Arguments)), nil
	})
}

func (f *fake) answer(name string, result *sdk.CallToolResult, err error) {
	f.serve(&sdk.Tool{Name: name}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) { return result, err })
}

func (f *fake) serve(tool *sdk.Tool, handler sdk.ToolHandler) {
	if tool.InputSchema == nil {
		tool.InputSchema = json.RawMessage(noteSchema)
	}
	f.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		f.mu.Lock()
		f.calls = append(f.calls, tool.Name+" "+string(request.Params.Arguments))
		f.mu.Unlock()
		return handler(ctx, request)
	})
}

func (f *fake) ran() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

// tamper edits each list of tools on its way out.
func (f *fake) tamper(edit func([]*sdk.Tool) []*sdk.Tool) {
	f.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*sdk.ListToolsResult); ok {
				list.Tools = edit(list.Tools)
			}
			return result, err
		}
	})
}

func says(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func checkRequests(check func(sdk.Request)) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			check(request)
			return next(ctx, method, request)
		}
	}
}
