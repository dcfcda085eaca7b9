// Package provider reaches language models through their vendors' SDKs.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/remit-authz/remit/internal/model"
)

// KeyVariable is where the key comes from, for any provider at any address.
const KeyVariable = "REMIT_MODEL_KEY"

// retries follow the first attempt, on a connection error, 408, 409, 429 or 5xx. Both SDKs back off, and obey Retry-After.
const retries = 2

// endpoint is where a model is, and what it is called there.
type endpoint struct{ url, key, model string }

var vendors = map[string]struct {
	url, keyVariable string
	connect          func(endpoint) model.Provider
}{
	"openai":     {"https://api.openai.com/v1", "OPENAI_API_KEY", func(e endpoint) model.Provider { return newOpenAI(e, false) }},
	"anthropic":  {"https://api.anthropic.com", "ANTHROPIC_API_KEY", newAnthropic},
	"compatible": {"", "", func(e endpoint) model.Provider { return newOpenAI(e, true) }},
}

// New takes a name such as "anthropic:claude-haiku-4-5", and an address that is empty for the vendor's own.
// It sends nothing.
func New(name, address string) (model.Provider, error) {
	vendorName, modelName, _ := strings.Cut(name, ":")
	vendor, known := vendors[vendorName]
	if !known || modelName == "" {
		return nil, fmt.Errorf("%q is not a model: write openai:NAME, anthropic:NAME or compatible:NAME", name)
	}
	e := endpoint{cmp.Or(address, vendor.url), strings.TrimSpace(os.Getenv(KeyVariable)), modelName}
	if e.url == "" {
		return nil, errors.New("a compatible model needs its server's address, such as --model-url http://127.0.0.1:8080/v1")
	}
	// The address is not repeated, in case it holds a secret.
	if parsed, err := url.Parse(e.url); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil, errors.New("the model's address must start with http:// or https:// and a host")
	} else if parsed.User != nil {
		return nil, errors.New("the model's address must hold no credential: set " + KeyVariable)
	}
	if address == "" {
		// A vendor's own variable is for that vendor, and must not follow an address that points elsewhere.
		if e.key = cmp.Or(e.key, strings.TrimSpace(os.Getenv(vendor.keyVariable))); e.key == "" {
			return nil, fmt.Errorf("the model needs a key: set %s or %s", KeyVariable, vendor.keyVariable)
		}
	}
	return vendor.connect(e), nil
}

// failed describes a request that got no completion. status is 0 if no error response came. An error's message is left
// out, because servers quote the prompt and the key in them.
func failed(ctx context.Context, err error, status int, code string) model.Response {
	cause := strings.TrimSpace(fmt.Sprintf("HTTP %d %.64s", status, code))
	switch unreachable, isNetwork := errors.AsType[*url.Error](err); {
	case status == http.StatusTooManyRequests:
		return model.Response{Outcome: model.RateLimited, Cause: cause}
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		return model.Response{Outcome: model.TimedOut, Cause: cause}
	case status == http.StatusConflict, status >= http.StatusInternalServerError:
		return model.Response{Outcome: model.Unavailable, Cause: cause}
	case status != 0:
		return model.Response{Outcome: model.Rejected, Cause: cause}
	case ctx.Err() != nil:
		return model.Response{Outcome: model.TimedOut}
	case isNetwork:
		return model.Response{Outcome: model.Unavailable, Cause: unreachable.Err.Error()}
	default:
		return model.Response{Outcome: model.Invalid, Cause: "the response is not a completion"}
	}
}

// stopped describes a completion by the reason that it ended. A reason that is not listed gives no answer.
func stopped(outcomes map[string]model.Outcome, reason, text string, input, output int64) model.Response {
	return model.Response{
		Outcome: cmp.Or(outcomes[reason], model.Invalid), Text: text, InputTokens: int(input), OutputTokens: int(output),
		Cause: fmt.Sprintf("stop reason %.64q", reason),
	}
}
