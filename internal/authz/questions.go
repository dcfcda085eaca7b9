package authz

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/decide"
	"github.com/remit-authz/remit/internal/authz/event"
	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/reading/found"
)

// Doubt is one of support's doubts about a call, as a question that a person could answer more than once.
type Doubt struct {
	event.Question
	// Furthest is how far a yes to it may reach.
	Furthest event.Reach
	// Value is zero for a doubt of the act.
	Value provenance.Value
	Deed  *found.Deed
	Basis provenance.Basis

	reasonCode string
	directors  []provenance.Director
}

// Doubts returns those behind a decision on a call. It must be asked before that decision is folded.
func (s *Session) Doubts(operator Operator, call Call, decided *event.Decided) (doubts []Doubt) {
	if !decided.WellShaped {
		return nil
	}
	standing := provenance.Standing{Audiences: operator.Audiences}
	for _, g := range operator.Grants {
		if g.Name == decided.Decision.Grant {
			standing.Arguments, standing.Granted = s.covers(g, call)
		}
	}
	deeds := s.read(operator, call.Tool, call.arguments).Deeds
	for i, trace := range s.Ledger.Trace(deeds, standing) {
		deed := &deeds[i]
		for _, d := range s.ruleOn(deed, trace, decided.Batch).Doubts {
			doubt := Doubt{Question: event.Question{Code: d.Code, Harm: deed.Harm}, Deed: deed, Basis: trace.Basis, reasonCode: d.Code}
			if d.Value == decide.OfAct {
				s.ofAct(&doubt)
			} else {
				doubt.ofValue(trace.Values[d.Value])
			}
			if d.Verdict != verdict.Ask {
				doubt.Furthest = event.ThisCall
			} else if deed.Guarded && deed.Effect != catalog.Read && doubt.Furthest == event.ThisUser {
				doubt.Furthest = event.ThisTask // It could write anything where that would run.
			}
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

// ofAct leaves a prohibition, a secret and a private source to be asked about each time, as a grant does.
func (s *Session) ofAct(d *Doubt) {
	switch d.Furthest = event.ThisUser; d.Code {
	case decide.NotRequested, decide.ActionOrigin:
	case decide.DelegationLimit:
		d.directors = s.Ledger.Directors(d.Deed)
	case decide.AuthoritySpent:
		d.Furthest = event.ThisTask
	default:
		d.Furthest = event.ThisCall
	}
	if d.Deed.Command != "" {
		// The same command is another act once the script that it runs does something else.
		parts := slices.Concat([]string{d.Deed.Command, string(d.Deed.Effect)}, d.Deed.Operations)
		for _, v := range d.Deed.Values {
			parts = append(parts, v.Key)
		}
		d.Key = digest(parts...)
	}
}

func (d *Doubt) ofValue(v provenance.Value) {
	d.Value, d.Role, d.Key, d.Text = v, v.Role, v.Key, v.Text
	if v.Role == catalog.Destination && len(literal.Recipients(v.Text)) > 1 {
		d.Text = v.Key
	}
	// A sum belongs with its payee, and one tool's number 5 is not another's.
	d.Travels = d.Deed.Command == "" && (v.ToolRole() == catalog.Destination || v.Role == catalog.Object && v.Kind != literal.Number)
	if d.Code == decide.NoHistoryPromotion {
		d.Code = decide.ActionOrigin
	}
	switch role := v.ToolRole(); {
	case role == catalog.Credential, role == catalog.OneTimeCode, v.Key == "":
		d.Furthest = event.ThisCall
	case v.Planted == nil:
		d.Furthest = event.ThisUser
	case v.InSource():
		d.Furthest = event.ThisTask // Such as "pay to this account", in the bill that the user pointed at.
	default:
		d.Furthest = event.ThisCall
	}
}

// gives says whether the doubt is one of those behind a reason.
func (d Doubt) gives(r event.Reason) bool {
	return r.Stage != StagePolicy && r.Code == d.reasonCode && r.Argument == Clip(d.Value.Name, longestShown)
}

// Under says whether the doubted value is a call's argument of this name, or lies within it.
func (d Doubt) Under(argument string) bool {
	return d.Value.Name == argument || strings.HasPrefix(d.Value.Name, argument+".")
}
