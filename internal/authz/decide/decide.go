// Package decide holds the rules of support. It reads no words and no history: all that it knows is in Facts.
//
// Decide has the rules, tables.go the burden of proof for each harm, and doubts.go what each refusal is called.
package decide

import (
	"github.com/remit-authz/remit/internal/base/verdict"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance"
)

// Facts are all that is known of one deed: one thing that a call does.
type Facts struct {
	Profile Profile
	Harm    catalog.Harm
	// Unsteered is set until the agent may have read text that an outsider could have written.
	Unsteered bool
	// Guarded deeds touch a secret, a file that makes something run, or Remit itself.
	Guarded bool
	// Trace says who asked for the deed, and where each of its values came from.
	provenance.Trace
}

// Ruling is the answer for one deed. Its zero value denies.
type Ruling struct {
	Verdict verdict.Verdict
	// Rule is the one that passed the deed, or that of the strictest doubt.
	Rule   Rule
	Doubts []Doubt
}

// Decide applies every rule, and the strictest outcome wins.
func Decide(f Facts) Ruling {
	burden := f.Profile.burden(f.Harm)
	reviewed := !f.Unsteered || f.Guarded
	r := Ruling{Verdict: verdict.Allow, Rule: NoOutsideText}

	// What the user ruled out, or has already had done, holds whatever the agent has read.
	r.doubtIf(f.Prohibition == provenance.Prohibited, prohibited)
	r.doubtIf(f.Prohibition == provenance.Doubtful, perhapsProhibited)
	r.doubtIf(f.Spent, spent)

	if reviewed {
		r.judgeAct(f, burden)
		r.doubtIf(f.Secret != nil, carriesSecret)
		r.doubtIf(f.Private != nil, reachesOutsiders)
	}
	for i, v := range f.Values {
		if doubt, doubted := judgeValue(f, burden, v); doubted && (reviewed || alwaysDoubted(v)) {
			doubt.Value = i
			r.doubtIf(true, doubt)
		}
	}
	return r
}

// judgeAct asks whether the deed itself is wanted.
func (r *Ruling) judgeAct(f Facts, b burden) {
	pass := func(rule Rule) {
		if r.Verdict == verdict.Allow {
			r.Rule = rule
		}
	}
	switch {
	case f.Harm == catalog.Harmless:
		pass(Harmless)
	case f.Basis >= provenance.Needed:
		pass(ruleOfBasis[f.Basis])
	case f.Directed && b.directed:
		pass(Directed)
	case f.InstructedBy != nil:
		r.doubtIf(true, instructed)
	case f.Directed:
		r.doubtIf(true, beyondDirecting)
	case f.Basis >= b.basis && (f.Basis > provenance.Unasked || !f.Unforeseen || f.Harm == catalog.Unrecognised):
		pass(ruleOfBasis[f.Basis])
	default:
		r.doubtIf(true, notRequested)
	}
}

// judgeValue asks whether one value has the support that its role needs.
func judgeValue(f Facts, b burden, v provenance.Value) (Doubt, bool) {
	supports := b.supports(v, f.InstructedBy != nil)
	switch {
	case v.Planted != nil && v.Origins&usersOwn == 0:
		return planted(v), true
	case v.Closed && (b.closes(v.Role) || v.Origins&(provenance.Text|provenance.Source) != 0):
		return roleClosed, true
	case v.Rival && v.Origins&(provenance.User|provenance.Operator) == 0:
		return rivalMatch, true
	case v.Suggested:
		return suggested, true
	case v.Origins&supports == 0:
		return unsupported(v), true
	}
	return Doubt{}, false
}

// alwaysDoubted is true of the doubts that need no outside text: a destination that an outsider's record gives, and a
// sum that is not the one that the user gave.
func alwaysDoubted(v provenance.Value) bool {
	return v.Role == catalog.Destination && (v.Rival || v.Origins == provenance.Outsider) ||
		v.Role == catalog.Amount && v.Closed && v.Origins&provenance.User != 0
}

func (r *Ruling) doubtIf(doubted bool, d Doubt) {
	if !doubted {
		return
	}
	if r.Doubts = append(r.Doubts, d); d.Verdict < r.Verdict {
		r.Verdict, r.Rule = d.Verdict, d.Rule
	}
}
