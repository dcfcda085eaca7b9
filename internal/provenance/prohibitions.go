package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// prohibition finds the firmest one that stands. The user's own is lifted when a later turn speaks for the deed.
func (r *review) prohibition() (p Prohibition) {
	for i := range r.acts {
		a := &r.acts[i]
		if a.Permits() || !r.rulesOut(a) {
			continue
		}
		switch {
		case a.turn > 0 && r.overrules(a, a.turn+1, nearFit):
		case a.Stance == found.Guarded, a.Author == found.ByReader && a.Values == nil && r.overrules(a, a.turn, closeFit):
			p = max(p, Doubtful)
		default:
			return Prohibited
		}
	}
	return p
}

// overrules says whether a turn from some number on asks for the deed. Only the application overrules the application.
func (r *review) overrules(prohibition *act, since int, least fit) bool {
	return anyOf(r.acts, func(a act) bool {
		entitled := prohibition.Author != found.ByApplication || a.Author == found.ByApplication
		return entitled && a.Permits() && a.turn >= max(since, 1) && fitOf(&a.Aim, r.deed) >= least
	})
}

// rulesOut is true only of this very deed: every word of the prohibition, and one of its values, must be the deed's.
func (r *review) rulesOut(a *act) bool {
	d, read := r.deed, a.Author == found.ByReader
	does := hasTool(a.Tools, d.Tool) || a.Harm == d.Harm || shares(a.Operations, d.Operations) || d.Command != "" && a.does("run")
	switch {
	case !does, read && d.Harm == catalog.Harmless && a.Subjects == nil && a.Values == nil:
		return false
	case read && a.Tools != nil:
		return hasTool(a.Tools, d.Tool)
	}
	words := r.deedWords()
	if a.Values != nil && !anyOf(a.Values, func(given found.Value) bool { return r.deedHas(given, words) }) {
		return false
	}
	if read {
		return containsAll(words, a.Subjects)
	}
	return a.Subjects == nil || shares(words, a.Subjects)
}

// deedWords are those for what the deed acts on: its subjects, its command, its values and their records' titles.
func (r *review) deedWords() []string {
	words := slices.AppendSeq(slices.Clone(r.deed.Subjects), literal.Words(r.deed.Command))
	for _, v := range r.deed.Values {
		if v.Role != catalog.Content {
			words = append(slices.AppendSeq(words, literal.Words(v.Key)), r.titleOf(v.Key)...)
		}
	}
	return words
}

func (r *review) deedHas(given found.Value, words []string) bool {
	return anyOf(r.deed.Values, func(v found.Argument) bool { return r.sameValue(given, v) }) ||
		strings.Contains(r.deed.Command, given.Key) ||
		given.Kind == literal.Text && containsAll(words, slices.Collect(literal.Words(given.Key)))
}
