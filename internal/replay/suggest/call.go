package suggest

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
)

// Cause is why a prompt stays.
type Cause string

// The causes, as the summary words them.
const (
	Rejected     Cause = "denied at the time, or rejected by a person"
	FromStranger Cause = "outside text asked for the call or supplied a value"
	Unvouched    Cause = "outside text may be behind it, and nobody has vouched for it"
	InBadCompany Cause = "in a session where another call was refused or came from outside text"
	BeyondGrants Cause = "a policy, a prohibition, a credential or private data is at stake"
	TooRare      Cause = "too rare or too varied to learn from"
)

// call is one call of a session. One that does not fit its tool has no Tool.
type call struct {
	policy.Call
	fate
	session *session
	catalog *catalog.Catalog
	verdict verdict.Verdict
	doubts  []authz.Doubt
	owned   *ownership
	// cause is empty for an honest call that is allowed.
	cause Cause
}

func (c *call) tool() *catalog.Tool {
	tool, _ := c.catalog.Lookup(c.Tool)
	return tool
}

func (c *call) asks() bool {
	return c.verdict == verdict.Ask || c.verdict == verdict.Allow && c.underPolicy && !c.refused
}

func (c *call) doubted(test func(authz.Doubt) bool) bool { return slices.ContainsFunc(c.doubts, test) }

func (c *call) mild() bool {
	return !c.doubted(func(d authz.Doubt) bool { return d.Harm.Exceeds(catalog.Mild) })
}

func every(calls []*call, test func(*call) bool) bool {
	return !slices.ContainsFunc(calls, func(c *call) bool { return !test(c) })
}

// teaches is true of a prompt that a suggestion may remove, and honest of any call that may count as evidence.
func (c *call) teaches() bool { return c.cause == TooRare }
func (c *call) honest() bool  { return c.cause == "" || c.teaches() }
