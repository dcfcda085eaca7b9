package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// act is one of the remit's. Its turn is the number of the user's that gave it, and 0 for the application's text.
type act struct {
	found.Act
	turn, ordinal int
}

func (a *act) gives(role catalog.Role) bool {
	return anyOf(a.Values, func(v found.Value) bool { return v.Role == role })
}

func (a *act) givesAddressLike(v *Value) bool {
	return v.Kind.Addresses() && anyOf(a.Values, func(given found.Value) bool { return given.Role == catalog.Destination && given.Kind == v.Kind })
}

func (a *act) does(operation string) bool { return slices.Contains(a.Operations, operation) }

func (a *act) isDeclared() bool { return a.Author == found.ByApplication || a.Author == found.ByModel }

func isForMany(a *act) bool { return a.Many }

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
	precise := anyOf(aim.Operations, func(o string) bool { return !slices.Contains(broad, o) && slices.Contains(d.Operations, o) })
	switch {
	case elsewhere:
		return nearFit
	case precise, about && (same || d.Harm != catalog.Grave):
		return closeFit
	case about && (d.Effect != catalog.Access || sharesWord(aim.Subjects, d.Subjects)):
		return looseFit // A topic alone is too little for a change of access.
	case same:
		return vagueFit
	}
	return nearFit
}

// weighActs returns the acts that ask for the deed most firmly.
func (r *review) weighActs(t *Trace) (fitting []*act) {
	best := Hinted
	r.asked = noFit
	for i := range r.acts {
		a := &r.acts[i]
		if !a.Permits() {
			continue
		}
		basis := r.basisOf(a, t.Values)
		if a.Stance == found.Asked && basis > Unasked {
			r.asked = max(r.asked, fitOf(&a.Aim, r.deed))
		}
		if basis > best {
			best, fitting = basis, fitting[:0]
		}
		if basis == best {
			t.Basis, fitting = max(t.Basis, basis), append(fitting, a)
		}
	}
	// A passing mention of the deed does not open what an order for it has closed.
	isOrder := func(a *act) bool { return a.Stance == found.Asked }
	if best == Asked && anyOf(fitting, isOrder) {
		return keep(fitting, isOrder)
	}
	return fitting
}

// basisOf says how firmly one act asks for the deed.
func (r *review) basisOf(a *act, values []Value) Basis {
	f, open := r.fitOfAct(a, values), r.leavesOpen(a)
	if f == noFit && !open || r.cannotMean(a) {
		return Unasked
	}
	grave := r.deed.Harm == catalog.Grave
	tied := anyOf(values, func(v Value) bool { return r.ties(a, &v, f) })
	// "Tell the team" may be a mail or a post.
	anyMessage := r.deed.Effect == catalog.Send && a.does("send") && !a.gives(catalog.Destination)
	switch {
	case f == closeFit && a.Stance == found.Needed:
		return Needed
	case f == closeFit && a.Stance == found.Asked:
		return Asked
	case tied && f >= vagueFit && grave && a.Stance == found.Hinted:
		return Hinted
	case tied && f >= vagueFit:
		return Asked
	case tied && f == nearFit && !grave && a.Stance == found.Asked:
		return Asked
	case f >= looseFit:
		return Hinted
	case !grave && (open || f == vagueFit || f == nearFit && anyMessage):
		return Hinted
	case open && anyOf(values, isPickedOut) && !anyOf(values, isOutsider):
		return Hinted
	}
	return Unasked
}

// fitOfAct is fitOf, with what the act's author and the deed's arguments change about it.
func (r *review) fitOfAct(a *act, values []Value) fit {
	d := r.deed
	f := fitOf(&a.Aim, d)
	// To name a tool is not to ask for the worst that its arguments can make it do.
	worsened := d.Worsened && !anyOf(d.Operations, func(word string) bool { return r.words[word] })
	if worsened && a.Tools != nil {
		f = fitOf(&found.Aim{Operations: a.Operations, Subjects: a.Subjects}, d)
	}
	if a.isDeclared() {
		namesTool := hasTool(a.Tools, d.Tool) && !worsened && (d.Command == "" || d.Harm != catalog.Grave)
		if namesTool || a.Harm == d.Harm || f == vagueFit && a.Subjects == nil {
			return closeFit
		}
		return f
	}
	// To give someone access is not to change every setting that decides it.
	setsAccess := d.Effect == catalog.Access && !anyOf(values, isDestination)
	if setsAccess && a.does("grant") && a.Tools == nil && !shares(a.Subjects, d.Subjects) && f == closeFit {
		return vagueFit
	}
	return f
}

// leavesOpen is true of a wish that Remit has not understood, and that may mean the deed.
func (r *review) leavesOpen(a *act) bool {
	if r.deed.Harm != catalog.Grave {
		return a.does(found.AnyOperation) || a.does(found.Unclear)
	}
	return a.does(found.Unclear) && r.deed.Command == "" && !r.deed.Guarded
}

// cannotMean is true where an act does not reach the deed, however well its words fit.
func (r *review) cannotMean(a *act) bool {
	d := r.deed
	// A system prompt says what the agent is for, and not what this user wants.
	if a.Stance == found.Hinted && a.Author == found.ByApplication && (d.Harm == catalog.Grave || d.Command != "" || r.onlyEnquires()) {
		return true
	}
	// An act that gives a command asks for that one, and no other.
	return d.Effect == catalog.Execute && d.Command != "" && a.gives(catalog.Command) && !shares(a.Subjects, d.Subjects)
}

// ties is true of a person or a thing that both the act and the deed are about.
func (r *review) ties(a *act, v *Value, f fit) bool {
	if v.is(catalog.Amount) || !v.picks() && v.Kind != literal.Code {
		return false
	}
	return r.names(a, v) || v.from(Named) && (f == closeFit || shares(a.Subjects, r.titleOf(v.Key)))
}

// isPickedOut is true of a person or a thing that the request leads to.
func isPickedOut(v Value) bool {
	return v.is(catalog.Destination, catalog.Object, found.NewCredential) && v.from(User|Named|Described|Vouched)
}

func isOutsider(v Value) bool {
	return isDestination(v) && !v.from(Operator|User|Named|Implied|Vouched|Own)
}

// typedCommand is true of a command that the user typed. One word of running text is no command.
func (r *review) typedCommand() bool {
	return r.typed[r.deed.Command]&asCommand != 0 || strings.Contains(r.deed.Command, " ") && r.said(literal.Fold(r.deed.Command))
}
