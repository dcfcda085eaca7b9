package provider

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/remit-authz/remit/internal/model"
)

// claude speaks Anthropic's Messages API.
type claude struct {
	messages anthropic.MessageService
	model    string
}

var stopReasons = map[string]model.Outcome{
	"end_turn": model.OK, "max_tokens": model.CutOff, "model_context_window_exceeded": model.CutOff, "refusal": model.Refused,
}

// newAnthropic makes the service and not a whole client, which would look for credentials on the machine.
func newAnthropic(e endpoint) model.Provider {
	options := []option.RequestOption{
		option.WithBaseURL(e.url), option.WithHTTPClient(newHTTPClient()), option.WithMaxRetries(retries), option.WithoutOpenTelemetry(),
	}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	return &claude{anthropic.NewMessageService(options...), e.model}
}

func (c *claude) Complete(ctx context.Context, request model.Request) model.Response {
	// Raw members keep the order of the schema's properties, which a map would lose.
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(request.PortableSchema), &members); err != nil {
		return model.Response{Outcome: model.Rejected, Cause: "the schema is not an object"}
	}
	schema := map[string]any{}
	for name, member := range members {
		schema[name] = member
	}
	message, err := c.messages.New(ctx, anthropic.MessageNewParams{
		Model: c.model, MaxTokens: int64(request.MaxTokens),
		System:       []anthropic.TextBlockParam{{Text: request.Instructions, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(request.Input))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: schema}},
	})
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		return failed(ctx, err, refusal.StatusCode, string(refusal.Type()))
	} else if err != nil || message == nil {
		return failed(ctx, err, 0, "")
	}
	var text strings.Builder
	for _, block := range message.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	usage := message.Usage
	input := usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens
	return stopped(stopReasons, string(message.StopReason), text.String(), input, usage.OutputTokens)
}
