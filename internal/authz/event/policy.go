package event

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/remit-authz/remit/internal/policy"
)

// Policy is stored in its canonical form.
type Policy struct{ *policy.Policy }

// MarshalJSON writes the canonical form.
func (p Policy) MarshalJSON() ([]byte, error) { return p.JSON(), nil }

// UnmarshalJSON compiles the policy.
func (p *Policy) UnmarshalJSON(text []byte) (err error) {
	p.Policy, err = SharedPolicy("stored policy", string(text))
	return err
}

const policiesKept, longestKept = 128, 32 << 10

var sharedPolicies, _ = lru.New[string, *policy.Policy](policiesKept) // Only a size below 1 fails.

// SharedPolicy is policy.Parse for text that many sessions have. A compiled policy takes more memory than a short session.
func SharedPolicy(name, text string) (*policy.Policy, error) {
	if known, ok := sharedPolicies.Get(text); ok {
		return known, nil
	}
	parsed, err := policy.Parse(name, []byte(text))
	if err == nil && len(text) <= longestKept && len(parsed.JSON()) <= longestKept {
		sharedPolicies.Add(text, parsed)
	}
	return parsed, err
}
