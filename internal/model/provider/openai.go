package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"github.com/remit-authz/remit/internal/model"
)

// openAI speaks Chat Completions.
type openAI struct {
	completions openai.ChatCompletionService
	model       string
	// compatible is set for a server such as vLLM, Ollama or llama.cpp.
	compatible bool
}

var finishReasons = map[string]model.Outcome{"stop": model.OK, "length": model.CutOff, "content_filter": model.Refused, "refusal": model.Refused}

// newOpenAI makes the service and not a whole client, which would read keys and headers from the environment.
func newOpenAI(e endpoint, compatible bool) model.Provider {
	options := []option.RequestOption{option.WithBaseURL(e.url), option.WithHTTPClient(newHTTPClient()), option.WithMaxRetries(retries)}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	return &openAI{openai.NewChatCompletionService(options...), e.model, compatible}
}

func (o *openAI) Complete(ctx context.Context, request model.Request) model.Response {
	format := shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: string(request.Kind), Strict: openai.Bool(true)}
	params := openai.ChatCompletionNewParams{
		Model:    o.model,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.Instructions), openai.UserMessage(request.Input)},
	}
	if limit := openai.Int(int64(request.MaxTokens)); o.compatible {
		// Ollama ignores max_completion_tokens.
		format.Schema, params.MaxTokens, params.Temperature = json.RawMessage(request.TightSchema), limit, openai.Float(0)
	} else {
		// OpenAI's reasoning models refuse max_tokens and a temperature.
		format.Schema, params.MaxCompletionTokens = json.RawMessage(request.PortableSchema), limit
	}
	params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{JSONSchema: format}

	var response *http.Response
	completion, err := o.completions.New(ctx, params, option.WithResponseInto(&response))
	if refusal, ok := errors.AsType[*openai.Error](err); ok {
		return failed(ctx, err, refusal.StatusCode, cmp.Or(refusal.Code, refusal.Type))
	} else if response != nil && response.StatusCode >= http.StatusMultipleChoices {
		// The SDK cannot read an error whose body is in another server's form.
		return failed(ctx, err, response.StatusCode, "")
	} else if err != nil || completion == nil || len(completion.Choices) == 0 {
		return failed(ctx, err, 0, "")
	}
	choice := completion.Choices[0]
	if choice.Message.Refusal != "" {
		choice.FinishReason = "refusal"
	}
	return stopped(finishReasons, choice.FinishReason, choice.Message.Content, completion.Usage.PromptTokens, completion.Usage.CompletionTokens)
}
