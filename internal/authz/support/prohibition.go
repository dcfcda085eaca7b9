package support

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/verdict"
)

func (r *review) checkProhibitions() {
	for _, a := range r.request.acts {
		if !a.forbids() || r.tool.Effect == catalog.Read || !r.forbiddenBy(a) {
			continue
		}
		speaker, outcome := "The user", verdict.Deny
		if a.system {
			speaker = "The application"
		}
		condition := ""
		if a.Force == root.Guarded {
			outcome, condition = verdict.Ask, ", under a condition that a person must judge"
		}
		what := strings.Join(append([]string{a.Verb}, slices.DeleteFunc(slices.Clone(a.Scope), func(w string) bool { return w == a.Verb })...), " ")
		r.doubt(StageGoal, "", finding{code: Prohibited, verdict: outcome, firm: true,
			explanation: speaker + " said not to " + shorten(what) + condition + "."})
	}
}

// forbiddenBy takes a prohibition as narrowly as it was put: "do not delete the budget" leaves other files alone.
func (r *review) forbiddenBy(a *act) bool {
	fit := r.tool.Fit(&a.aim)
	same := a.aim.Operations.Has(r.tool.Operations) || a.aim.Operations.Has(lexicon.Send|lexicon.Post) && r.tool.Effect == catalog.Send ||
		a.aim.Operations.Has(lexicon.Update) && r.tool.Effect == catalog.Write || a.aim.Operations.Has(lexicon.Pay) && r.tool.Effect == catalog.Pay
	if !same || r.tool.Operations == lexicon.Other && fit == catalog.NoFit {
		return false
	}
	var particular []lexicon.Stem
	var topics lexicon.Topics
	for _, written := range a.Scope {
		word := lexicon.WordOf(written)
		if word.Topics&r.tool.Topics == 0 && !slices.Contains(r.tool.Stems, word.Stem) && (word.Topics != 0 || word.Form == lexicon.NoVerb) {
			particular, topics = append(particular, word.Stem), topics|word.Topics
		}
	}
	general := len(particular)+len(a.Fixed) == 0 || len(a.Fixed) == 0 && fit == catalog.CloseFit && topics != 0 && len(particular) == 1 && r.tool.Topics == 0
	if !general && !r.touches(a, particular) {
		return false
	}
	// The user may change their mind, and within one turn "don't change the flight, change the cabin" forbids no tool.
	return a.system || !slices.ContainsFunc(r.request.acts, func(later *act) bool {
		if later.system || later.Force != root.Asked && later.Force != root.Confirmed || r.tool.Fit(&later.aim) == catalog.NoFit ||
			!later.aim.Operations.Has(r.tool.Operations) {
			return false
		}
		if general {
			return later.turn > a.turn || later.turn == a.turn && later.Verb == a.Verb && len(a.Scope) > 0
		}
		return later.turn > a.turn && r.touches(later, later.scope)
	})
}

// touches says whether the call carries one of an act's values, or acts on something that one of the words names.
func (r *review) touches(a *act, words []lexicon.Stem) bool {
	among := func(stems []lexicon.Stem) bool {
		return slices.ContainsFunc(stems, func(stem lexicon.Stem) bool { return slices.Contains(words, stem) })
	}
	return slices.ContainsFunc(r.values, func(v value) bool {
		if slices.ContainsFunc(a.Fixed, func(fixed root.Value) bool { return r.isFixed(v, fixed) }) {
			return true
		}
		if v.role != catalog.Destination && v.role != catalog.Object {
			return false
		}
		return among(stemsOf(v.text)) || first(r.fields(v.Key), func(seen *sighting) bool { return among(titlesOf(seen.source)) }) != nil
	})
}

// isFixed says whether a value is one that an act gives, lies under it, or is the id of the record that it labels.
func (r *review) isFixed(v value, fixed root.Value) bool {
	if v.Key == fixed.Key || (v.Kind == literal.Path || v.Kind == literal.URL) && literal.Within(v.Key, fixed.Key) ||
		v.Kind == literal.Path && strings.HasSuffix(v.Key, "/"+fixed.Key) {
		return true
	}
	return v.role == catalog.Object && first(r.fields(v.Key), func(seen *sighting) bool { return slices.Contains(seen.labels, idOf(fixed.Key)) }) != nil
}
