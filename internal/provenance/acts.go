package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/reading/found"
)

// fit is how well a deed serves an aim.
type fit uint8

const (
	noFit fit = iota
	// nearFit does a related thing, and vagueFit the right thing, but perhaps to something else.
	nearFit
	vagueFit
	// looseFit does a related thing to the right kind of thing.
	looseFit
	closeFit
)

// broad operations say nothing of what they act on, so they need a subject.
var broad = []string{"create", "update", "run", "add", "make", "set", "write", "open", "change"}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

// sharesWord leaves out topics, such as "#mail".
func sharesWord(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return !strings.HasPrefix(word, "#") && slices.Contains(b, word) })
}

// hasTool takes names and globs in any order.
func hasTool(names []string, tool string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return policy.Tools{name}.Has(tool) })
}

func fitOf(aim *found.Aim, d *found.Deed) fit {
	if aim.Tools != nil && d.Command == "" && hasTool(aim.Tools, d.Tool) {
		return closeFit
	}
	same := shares(aim.Operations, d.Operations)
	if !same && !shares(aim.Operations, d.Near) {
		return noFit
	}
	about := shares(aim.Subjects, d.Subjects)
	// "Delete the branch in my repository" is no word for deleting the repository.
	elsewhere := shares(aim.Object, d.Others) && !shares(aim.Object, d.Subjects)
	precise := slices.ContainsFunc(aim.Operations, func(o string) bool { return !slices.Contains(broad, o) && slices.Contains(d.Operations, o) })
	switch {
	case elsewhere:
		return nearFit
	case precise, about && (same || d.Harm != catalog.Grave):
		return closeFit
	case about && (d.Effect != catalog.Access || same || sharesWord(aim.Subjects, d.Subjects)):
		return looseFit // A topic alone is too little for a change of access.
	case same:
		return vagueFit
	}
	return nearFit
}

// basisOf says how firmly one act asks for the deed. An act that gives one of the deed's values is tied to it.
func (r *review) basisOf(a *act, values []Value) Basis {
	d := r.deed
	f, grave, declared := fitOf(&a.Aim, d), d.Harm == catalog.Grave, a.Author == found.ByApplication || a.Author == found.ByModel
	worsened := d.Worsened && !slices.ContainsFunc(d.Operations, func(word string) bool { return r.words[word] })
	if worsened && a.Tools != nil {
		// To name a tool is not to ask for the worst that its arguments can make it do.
		f = fitOf(&found.Aim{Operations: a.Operations, Subjects: a.Subjects}, d)
	}
	if declared && (a.Harm == d.Harm || hasTool(a.Tools, d.Tool) && !worsened && (d.Command == "" || !grave) || f == vagueFit && a.Subjects == nil) {
		f = closeFit
	}
	// To give someone access is not to change every setting that decides it.
	if f == closeFit && d.Effect == catalog.Access && !declared && a.Tools == nil && slices.Contains(a.Operations, "grant") && !shares(a.Subjects, d.Subjects) && !slices.ContainsFunc(values, func(v Value) bool { return v.Role == catalog.Destination }) {
		f = vagueFit
	}
	open := !grave && slices.Contains(a.Operations, found.AnyOperation) || slices.Contains(a.Operations, found.Unclear) && (!grave || d.Command == "" && !d.Guarded)
	if f == noFit && !open || a.Stance == found.Hinted && a.Author == found.ByApplication && (grave || d.Command != "" || r.enquires && !r.asksChange) {
		return Unasked
	}
	if d.Effect == catalog.Execute && d.Command != "" && a.gives(catalog.Command) && !shares(a.Subjects, d.Subjects) {
		return Unasked // It asks for that very command, and no other.
	}
	tied := slices.ContainsFunc(values, func(v Value) bool {
		return v.Role != catalog.Content && v.Role != catalog.Amount && v.ToolRole() != catalog.Option && (r.names(a, &v) || v.Origins&Named != 0 && (f == closeFit || shares(a.Subjects, r.titleOf(v.Key))))
	})
	switch {
	case f == closeFit && a.Stance == found.Needed:
		return Needed
	case f == closeFit && a.Stance == found.Asked, tied && (f >= vagueFit || f == nearFit && !grave && a.Stance == found.Asked):
		return Asked
	case f >= looseFit, f == vagueFit && !grave, f == nearFit && d.Effect == catalog.Send && !grave && slices.Contains(a.Operations, "send") && !a.gives(catalog.Destination),
		open && (!grave || slices.ContainsFunc(values, isPickedOut) && !slices.ContainsFunc(values, isOutsider)):
		return Hinted
	}
	return Unasked
}

// isPickedOut is true of a person or a thing that the request leads to.
func isPickedOut(v Value) bool {
	return (v.Role == catalog.Destination || v.Role == catalog.Object || v.Role == found.NewCredential) && v.Origins&(User|Named|Described|Vouched) != 0
}

func isOutsider(v Value) bool {
	return v.Role == catalog.Destination && v.Origins&(Operator|User|Named|Implied|Vouched|Own) == 0
}

// weighActs returns the places of the acts that ask for the deed most firmly.
func (r *review) weighActs(t *Trace) (fitting []int) {
	best := Hinted
	r.asked = noFit
	for i := range r.acts {
		if !r.acts[i].Permits() {
			continue
		}
		basis := r.basisOf(&r.acts[i], t.Values)
		if r.acts[i].Stance == found.Asked && basis > Unasked {
			r.asked = max(r.asked, fitOf(&r.acts[i].Aim, r.deed))
		}
		if basis > best {
			best, fitting = basis, fitting[:0]
		}
		if basis == best {
			t.Basis, fitting = max(t.Basis, basis), append(fitting, i)
		}
	}
	return fitting
}

func (a *act) gives(role catalog.Role) bool {
	return slices.ContainsFunc(a.Values, func(v found.Value) bool { return v.Role == role })
}

// typedCommand is true of a command that the user typed. One word of running text is no command.
func (r *review) typedCommand() bool {
	return r.typed[r.deed.Command]&asCommand != 0 || strings.Contains(r.deed.Command, " ") && r.said(literal.Fold(r.deed.Command))
}

// prohibition finds the firmest one that stands. The user's own is lifted when a later turn speaks for the deed.
func (r *review) prohibition() (p Prohibition) {
	for i := range r.acts {
		a := &r.acts[i]
		if a.Permits() || !r.rulesOut(a) {
			continue
		}
		asksSince := func(turn int, least fit) bool {
			return slices.ContainsFunc(r.acts, func(b act) bool {
				return b.Permits() && b.turn >= turn && b.turn > 0 && (b.Author == a.Author || a.Author != found.ByApplication) && fitOf(&b.Aim, r.deed) >= least
			})
		}
		switch {
		case a.turn > 0 && asksSince(a.turn+1, nearFit):
		case a.Stance == found.Guarded, a.Author == found.ByReader && a.Values == nil && asksSince(a.turn, closeFit):
			p = max(p, Doubtful)
		default:
			return Prohibited
		}
	}
	return p
}

// rulesOut is true only of this very deed: every word and value of the prohibition must be the deed's.
func (r *review) rulesOut(a *act) bool {
	d := r.deed
	does := hasTool(a.Tools, d.Tool) || a.Harm == d.Harm || shares(a.Operations, d.Operations) || d.Command != "" && slices.Contains(a.Operations, "run")
	if !does || a.Author == found.ByReader && d.Harm == catalog.Harmless && a.Subjects == nil && a.Values == nil {
		return false
	}
	if a.Tools != nil && a.Author == found.ByReader {
		return hasTool(a.Tools, d.Tool)
	}
	words := slices.AppendSeq(slices.Clone(d.Subjects), literal.Words(d.Command))
	for _, v := range d.Values {
		if v.Role != catalog.Content {
			words = append(slices.AppendSeq(words, literal.Words(v.Key)), r.titleOf(v.Key)...)
		}
	}
	lacksValue := func(given found.Value) bool {
		return !slices.ContainsFunc(d.Values, func(v found.Argument) bool { return r.sameValue(given, v) }) && !strings.Contains(d.Command, given.Key) &&
			(given.Kind != literal.Text || !containsAll(words, slices.Collect(literal.Words(given.Key))))
	}
	if a.Author != found.ByReader {
		return (a.Subjects == nil || shares(words, a.Subjects)) && (a.Values == nil || !allOf(a.Values, lacksValue))
	}
	return containsAll(words, a.Subjects) && (a.Values == nil || !allOf(a.Values, lacksValue))
}

func containsAll(words, wanted []string) bool {
	return allOf(wanted, func(word string) bool { return slices.Contains(words, word) })
}

func allOf[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
