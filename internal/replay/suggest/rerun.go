package suggest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
)

// rerun decides a session again, under the grants in force and some suggestions. Policies are left out, since no
// suggestion passes one: a call's fate says whether one objected.
func (s *study) rerun(one *session, suggestions []Suggestion) (calls []*call, err error) {
	fold, operator := authz.NewSession("suggest"), s.configuration.Operator(s.Application, one.user)
	operator.Layers, operator.Grants = nil, slices.Clip(operator.Grants)
	for _, suggestion := range suggestions {
		if suggestion.Grant != nil && (suggestion.User == "" || suggestion.User == one.user) {
			operator.Grants = append(operator.Grants, suggestion.Grant)
		}
	}
	for _, stored := range one.events {
		var again event.Event
		switch e := stored.(type) {
		case *event.Started, *event.Turn, *event.Unread:
			again = e
		case *event.Catalog:
			again, err = s.withFacts(e, suggestions)
		case *event.AgentStarted:
			unbound := *e
			unbound.Policy.Policy, again = policy.AllowAll(), &unbound
		case *event.Observed:
			again, err = s.observe(fold, e)
		case *event.Decided:
			if !e.Aside && !fold.Agent(e.AgentID).HasCall(e.CallID) {
				c, decided := one.decide(fold, operator, e)
				calls, again = append(calls, c), decided
			}
		}
		if err == nil && again != nil {
			err = fold.Apply(time.Time{}, again)
		}
		if err != nil {
			return nil, err
		}
	}
	distrust(calls)
	return calls, nil
}

func (s *study) observe(fold *authz.Session, e *event.Observed) (event.Event, error) {
	observed, err := fold.Observe(fold.Agent(e.AgentID), event.Observed{
		CallID: e.CallID, Source: e.Source, Text: e.Text, IsError: e.IsError, Incomplete: e.Incomplete,
	})
	if observed == nil {
		return nil, err
	}
	if observed.Found.Outside {
		s.writtenByOutsiders[fold.Provenance(observed).Tool] = true
	}
	return observed, nil
}

// decide goes on as if a person had said yes to an honest call that ran, so that one prompt does not cause the next.
func (s *session) decide(fold *authz.Session, operator authz.Operator, stored *event.Decided) (*call, *event.Decided) {
	parsed := authz.NewCall(stored.CallID, stored.Tool, stored.Arguments)
	decided := fold.Decide(operator, fold.Agent(stored.AgentID), parsed, stored.Batch)
	c := &call{session: s, fate: s.fates[callID{stored.AgentID, stored.CallID}], verdict: decided.Decision.Verdict}
	if decided.WellShaped {
		c.Call = policy.Call{Tool: stored.Tool, Arguments: decided.Parsed, Defaults: fold.Catalog.Defaults(stored.Tool)}
		c.catalog = fold.Catalog
	}
	if c.verdict != verdict.Allow {
		c.doubts = fold.Doubts(operator, parsed, decided)
		c.owned = c.ownership(fold.Ledger.Records())
	}
	switch c.cause = c.weigh(decided.Decision); {
	case c.refused:
		decided.Decision.Verdict = verdict.Deny
	case c.verdict == verdict.Ask && c.ran && !c.suspect():
		decided.Decision.Verdict = verdict.Allow
	}
	return c, decided
}

func (s *study) withFacts(stored *event.Catalog, suggestions []Suggestion) (*event.Catalog, error) {
	if !slices.ContainsFunc(suggestions, func(suggestion Suggestion) bool { return suggestion.Grant == nil }) {
		return stored, nil
	}
	tools := slices.Clone(stored.Tools())
	for i := range tools {
		tools[i].Facts = factsOf(tools[i].Name, tools[i].Facts, suggestions)
	}
	return s.codec.Catalog(tools)
}

// factsOf lays the suggested facts of a tool over those that it has.
func factsOf(tool string, facts catalog.Facts, suggestions []Suggestion) catalog.Facts {
	for _, s := range suggestions {
		if s.Tool == tool && s.Grant == nil {
			roles := map[string]catalog.Role{}
			maps.Copy(roles, facts.Roles)
			maps.Copy(roles, s.Facts.Roles)
			facts.Returns, facts.Roles = cmp.Or(s.Facts.Returns, facts.Returns), roles
		}
	}
	return facts
}
