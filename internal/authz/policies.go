package authz

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/grant"
	"github.com/remit-authz/remit/internal/reading/command"
)

// Operator is the operator's policy for one session.
type Operator struct {
	// Version is that of the whole configuration.
	Version string
	// Layers are highest priority first.
	Layers []Layer
	// Grants are those for everyone, then the application's, then the user's.
	Grants []*grant.Grant
	// Programs add to what Remit knows of commands.
	Programs command.Programs
	// Audiences has, by label, the destinations that a source with that label may reach.
	Audiences map[string][]string
	// Spending is what the layers' budgets have left. Without it, a call that falls under one is denied.
	Spending *policy.Spending
}

// Layer is one of the operator's policies.
type Layer struct {
	Name, Version string
	Policy        *policy.Policy
}

var causeCodes = map[policy.Cause]string{
	policy.Forbidden:    CodePolicyForbids,
	policy.Unmatched:    CodeNoRuleAllows,
	policy.LimitReached: CodeLimitReached,
	policy.Prerequisite: CodePrerequisiteUnmet,
}

// checkPolicies evaluates every policy over an agent, and also returns the first rule that allows the call.
// No policy's allow ends the search, so nothing below a layer can override it.
func (s *Session) checkPolicies(operator Operator, agent *Agent, call Call, withLimits bool) (allowedBy string, objections []objection) {
	subject := s.policyCall(call.Tool, call.arguments)
	subject.Catalog, subject.Touches = s.Catalog, s.touchesOnce(operator.Programs, call.Tool, call.arguments)
	note := func(owner string, outcome policy.Outcome) {
		if outcome.Verdict != verdict.Allow {
			objections = append(objections, forbids(owner, outcome))
		} else if allowedBy == "" && outcome.Rule != "" && outcome.Rule != policy.DefaultRule {
			allowedBy = owner + ": " + outcome.Rule
		}
	}
	check := func(owner string, p *policy.Policy, ledger *policy.Ledger) {
		note(owner, p.Evaluate(subject))
		if withLimits {
			note(owner, p.CheckLimits(subject, ledger))
			note(owner, p.CheckBudgets(subject, operator.Spending))
		}
	}
	for _, layer := range operator.Layers {
		check("layer "+layer.Name, layer.Policy, s.Agents[0].ledger)
	}
	for member := range agent.Lineage() {
		owner := "task"
		if member.Parent != nil {
			owner = "task of " + member.ID
		}
		check(owner, member.Policy, member.ledger)
		if outcome := s.checkSuperseded(member, subject, withLimits); outcome.Verdict != verdict.Allow {
			note("earlier "+owner, outcome)
		}
	}
	if len(objections) > 0 {
		allowedBy = ""
	}
	return allowedBy, objections
}

// touchesOnce reads a call when a rule first needs that, as few do.
func (s *Session) touchesOnce(programs command.Programs, tool string, arguments map[string]any) func() policy.Touches {
	var touches *policy.Touches
	return func() policy.Touches {
		if _, known := s.Catalog.Lookup(tool); !known {
			return policy.Touches{}
		} else if touches == nil {
			touches = new(TouchesOf(s.read(Operator{Programs: programs}, tool, arguments)))
		}
		return *touches
	}
}

// checkSuperseded returns only the strictest outcome, since an agent can have a thousand earlier policies.
func (s *Session) checkSuperseded(agent *Agent, subject policy.Call, withLimits bool) policy.Outcome {
	strictest := policy.Outcome{Verdict: verdict.Allow}
	for _, earlier := range agent.superseded[agent.released[subject.Tool]:] {
		unproved := s.unproved(earlier, subject.Tool)
		if !unproved && !earlier.disarmed {
			continue
		}
		outcome := earlier.policy.Evaluate(subject)
		if outcome.Terminate {
			return outcome
		}
		if unproved && withLimits && outcome.Verdict != verdict.Deny {
			if limited := earlier.policy.CheckLimits(subject, agent.ledger); limited.Verdict != verdict.Allow {
				outcome = limited
			}
		}
		if unproved && outcome.Verdict < strictest.Verdict {
			strictest = outcome
		}
	}
	return strictest
}

// unproved is true where the solver's proof does not reach: a tool that has changed, and what is inside a command.
func (s *Session) unproved(earlier supersededPolicy, tool string) bool {
	return !sameTool(earlier.provedUnder, s.Catalog, tool) || earlier.policy.SeesInside(s.Catalog, tool)
}

// Baseline is what an expansion of a tool is measured from: the agent's policy, or one that allows nothing if an
// earlier policy still applies to the tool, since an approval lifts that too.
func (s *Session) Baseline(agent *Agent, tool string) *policy.Policy {
	for _, earlier := range agent.superseded[agent.released[tool]:] {
		if s.unproved(earlier, tool) {
			return new(policy.Policy)
		}
	}
	return agent.Policy
}

func (s *Session) policyCall(tool string, arguments map[string]any) policy.Call {
	return policy.Call{Tool: tool, Arguments: arguments, Defaults: s.Catalog.Defaults(tool)}
}

func forbids(owner string, outcome policy.Outcome) objection {
	finding := sentence(outcome.Explanation)
	explanation := finding
	if outcome.Message != "" {
		explanation += " Its message: " + outcome.Message
	}
	return objection{
		Reason: event.Reason{
			Code: cmp.Or(causeCodes[outcome.Cause], CodeRuleUnevaluable), Stage: StagePolicy, Verdict: outcome.Verdict,
			Explanation: explanation, Rule: owner + ": " + outcome.Rule, Firm: true,
		},
		advice:    cmp.Or(outcome.Message, finding+" "+carryOn),
		terminate: outcome.Terminate,
	}
}

func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:] + "."
}

func sameTool(before, after *catalog.Catalog, name string) bool {
	if before == after {
		return true
	}
	old, had := before.Lookup(name)
	current, has := after.Lookup(name)
	return had == has && (!has || bytes.Equal(old.InputSchema, current.InputSchema))
}

// policyVersion changes whenever a policy over the agent does.
func policyVersion(operator Operator, agent *Agent) string {
	versions := make([]string, 0, 8)
	for _, layer := range operator.Layers {
		versions = append(versions, layer.Version)
	}
	for member := range agent.Lineage() {
		versions = append(versions, member.Policy.Version())
	}
	if !slices.Equal(versions, agent.version.parts) {
		agent.version.parts, agent.version.digest = append(agent.version.parts[:0], versions...), digest(versions...)
	}
	return agent.version.digest
}
