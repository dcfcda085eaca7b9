package upstream

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Caller takes what a server sends while one call runs.
type Caller struct {
	// Elicit puts the server's question to the user.
	Elicit   func(context.Context, *sdk.ElicitParams) (*sdk.ElicitResult, error)
	Progress func(done, total float64)
}

type callerKey struct{}

// Call sends a tool's name and arguments, and nothing else that the client wrote.
func (c *Connection) Call(ctx context.Context, tool string, arguments json.RawMessage, caller *Caller) (*sdk.CallToolResult, error) {
	token := rand.Text()
	c.mu.Lock()
	c.running[token] = caller
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		delete(c.running, token)
		c.mu.Unlock()
	}()
	params := &sdk.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken(token)
	return c.CallTool(context.WithValue(ctx, callerKey{}, caller), params)
}

// progress drops the message, which is text that Remit has not seen.
func (c *Connection) progress(_ context.Context, notice *sdk.ProgressNotificationClientRequest) {
	token, _ := notice.Params.ProgressToken.(string)
	c.mu.Lock()
	caller := c.running[token]
	c.mu.Unlock()
	if caller != nil {
		caller.Progress(notice.Params.Progress, notice.Params.Total)
	}
}

func (c *Connection) elicit(ctx context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	caller, _ := ctx.Value(callerKey{}).(*Caller)
	if caller == nil && request.ID.IsValid() {
		caller = c.onlyCaller()
	}
	if caller == nil {
		return nil, errors.New("the proxy cannot tell which tool call this question belongs to")
	}
	return caller.Elicit(ctx, request.Params)
}

// onlyCaller is for the older protocol, where a question does not name its call. A guess could show it to
// another user.
func (c *Connection) onlyCaller() (only *Caller) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.running) == 1 {
		for _, only = range c.running {
			break
		}
	}
	return only
}
