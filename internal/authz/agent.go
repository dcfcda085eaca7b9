package authz

import (
	"iter"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
)

// Agent is a session's first agent or one of its descendants.
type Agent struct {
	ID, Name string
	Parent   *Agent
	Policy   *policy.Policy
	// PolicyChanges counts the proposals that were applied.
	PolicyChanges int

	revoked bool
	// superseded are the policies that have been replaced since a person last approved one.
	superseded []supersededPolicy
	// released says, by tool, how many of those an automatic approval has lifted.
	released map[string]int
	// ledger includes what descendants have spent.
	ledger *policy.Ledger
	calls  map[string]*callRecord
	// approvals has the latest approval for each call digest and each proposed policy's version.
	approvals map[string]*Approval
	// outsideContent has the digests of observations that came with no call.
	outsideContent map[string]bool
	// version saves each decision from working out the same digest.
	version struct {
		parts  []string
		digest string
	}
}

// supersededPolicy is still enforced where the proof that replaced it says nothing: for tools that have been
// added or changed since, and for the terminating rules that its successor dropped.
type supersededPolicy struct {
	policy      *policy.Policy
	provedUnder *catalog.Catalog
	disarmed    bool
}

// callRecord is what is known of one call id.
type callRecord struct {
	decided *event.Decided
	// parsed are its arguments, unless they have been let go.
	parsed map[string]any
	// catalog is the one that it was decided under.
	catalog *catalog.Catalog
	// result is nil until it is in.
	result *event.Observed
	// answeredByAgent marks a call whose result a sub-agent may have written.
	answeredByAgent bool
}

func (r *callRecord) arguments() map[string]any {
	if r.parsed != nil {
		return r.parsed
	}
	parsed, _ := parseArguments(r.decided.Arguments)
	return parsed
}

// Lineage yields the agent and then each of its ancestors.
func (a *Agent) Lineage() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		for next := a; next != nil && yield(next); {
			next = next.Parent
		}
	}
}

// Depth is 1 for the first agent.
func (a *Agent) Depth() int { return len(slices.Collect(a.Lineage())) }

// DescendsFrom is true of an agent and itself too.
func (a *Agent) DescendsFrom(ancestor *Agent) bool {
	return slices.Contains(slices.Collect(a.Lineage()), ancestor)
}

// Revoked reports whether the agent or an ancestor has been revoked.
func (a *Agent) Revoked() bool { return a.revoked || a.Parent != nil && a.Parent.Revoked() }

// HasCall reports whether the agent has had a call with this id decided.
func (a *Agent) HasCall(callID string) bool { return a.calls[callID] != nil }

// Running lists the agent's allowed calls whose results are not in, but for those that a sub-agent already answers.
func (a *Agent) Running() []string {
	var ids []string
	for id, record := range a.calls {
		if record.decided.Decision.Verdict == verdict.Allow && record.result == nil && !record.answeredByAgent {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// qualify makes a call id unique in the session. The first agent's usually stay as they are, to read well.
func (a *Agent) qualify(callID string) string {
	if a.Parent == nil && !strings.Contains(callID, "/") {
		return callID
	}
	return a.ID + "/" + callID
}
