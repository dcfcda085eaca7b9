package provenance

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/place"
)

// names says whether an act gives a value, or names the person or record that it belongs to.
func (r *review) names(a *act, v *Value) bool {
	return anyOf(a.Values, func(given found.Value) bool {
		// An address that the user gave as a sender or a topic is no recipient.
		inPassing := a.Author == found.ByReader && (given.Role == "" || given.Role == catalog.Object && given.Kind.Addresses())
		if (given.Role == catalog.Amount) != (v.Role == catalog.Amount) || inPassing && v.Role == catalog.Destination {
			return false
		}
		return r.sameValue(given, v.Argument) || given.Kind == literal.Text && v.from(Named|Described|Source) && r.answersTo(v.Key, given.Key)
	})
}

func (r *review) naming(acts []*act, v *Value) []*act {
	return keep(acts, func(a *act) bool { return r.names(a, v) })
}

func (r *review) sameValue(given found.Value, v found.Argument) bool {
	if given.Kind == literal.Path && v.Kind == literal.Path {
		return place.Within(v.Key, r.resolve(given.Key))
	}
	return given.Key == v.Key || v.Kind == literal.Path && r.resolve(given.Key) == v.Key
}

func (l *Ledger) resolve(path string) string {
	return place.Resolve(l.Workspace, path, place.Home(l.Workspace))
}

// each is false of no acts, since nothing is closed by an act that is not there.
func each(acts []*act, test func(*act) bool) bool { return len(acts) > 0 && allOf(acts, test) }

func eachCloses(acts []*act, role catalog.Role) bool {
	return each(acts, func(a *act) bool { return a.gives(role) && a.From[role] == "" })
}

// eachIsSilentOn is true if no act says where a role's value may come from.
func eachIsSilentOn(acts []*act, role catalog.Role) bool {
	return each(acts, func(a *act) bool { return a.From[role] == "" })
}

// closeRoles holds the deed's values to the acts that ask for it. A value that one act names goes with that act
// alone, so that each payee keeps their own sum.
func (r *review) closeRoles(t *Trace, fitting []*act) {
	acts := fitting
	for i := range t.Values {
		if v := &t.Values[i]; v.is(catalog.Destination, catalog.Object) {
			if naming := r.naming(acts, v); naming != nil {
				acts = naming
			}
		}
	}
	for i := range t.Values {
		v := &t.Values[i]
		switch {
		case v.from(Operator):
		case v.is(catalog.Destination):
			r.closeDestination(v, fitting)
		case v.is(catalog.Amount, catalog.Currency):
			if naming := r.naming(acts, v); naming != nil {
				acts = naming
			} else if !v.from(Implied) && eachCloses(acts, v.Role) {
				v.Closed = true
			}
		case v.is(found.Unset):
			v.Closed = each(acts, func(a *act) bool {
				return slices.Contains(a.Object, v.Key) || v.Text != "false" && slices.Contains(a.Subjects, v.Key)
			})
		case v.is(catalog.Object, catalog.Path):
			r.closeObject(v, acts, t.Values)
			r.weighChoice(v, acts, t.Basis)
		}
		r.limitReach(v, acts)
	}
	r.weighSpending(t, acts)
}

// weighSpending notes the acts that the deed would use up, and whether all of them already are.
func (r *review) weighSpending(t *Trace, acts []*act) {
	for _, a := range keep(acts, func(a *act) bool { return a.Once }) {
		declared := a.Author == found.ByApplication
		switch {
		case !declared && !anyOf(t.Values, isDestination):
			// One refund may take several calls, and one payee is paid once.
		case declared && !a.gives(catalog.Destination) && !a.gives(catalog.Object):
			t.Spends = append(t.Spends, Spend{Act: a.ordinal})
		default:
			t.Spends = append(t.Spends, Spend{a.ordinal, targetOf(t.Values)})
		}
	}
	t.Spent = len(t.Spends) == len(acts) && len(acts) > 0 && allOf(t.Spends, func(s Spend) bool { return r.spent[s] > 0 })
}

func targetOf(values []Value) (target string) {
	for _, v := range values {
		if v.is(catalog.Destination, catalog.Object) {
			target += v.Key + "\n"
		}
	}
	return target
}

func (r *review) closeDestination(v *Value, acts []*act) {
	const role = catalog.Destination
	// A channel that the request names adds no person, and neither does an address that a record already has.
	updates := r.deed.Effect == catalog.Write && slices.Contains(r.deed.Operations, "update")
	addsNobody := v.from(Named) && !v.from(User) && (v.Kind == literal.Code || updates)
	switch {
	case addsNobody, v.from(Implied), r.naming(acts, v) != nil:
	case v.from(User) && (r.typed[v.Key]&asDestination != 0 || !v.Kind.Addresses()):
		// "Invite Sarah. Her address is …" gives the address outside the act.
		v.Closed = each(acts, func(a *act) bool { return a.From[role] == "" && a.givesAddressLike(v) })
	case eachCloses(acts, role):
		v.Closed = true
	case !v.from(User|Named) && !v.directed && eachIsSilentOn(acts, role):
		v.Closed = each(acts, func(a *act) bool { return a.Stance == found.Hinted }) || !v.from(Described) && r.anotherFits(v, false)
	case v.Origins == Outsider:
		v.Closed = r.anotherFits(v, false)
	}
	if v.from(Outsider) && anyOf(acts, isForMany) {
		v.Origins |= Described
	}
}

// closeObject closes the role where the request picks out one thing, and the deed is about another.
func (r *review) closeObject(v *Value, acts []*act, values []Value) {
	if v.from(User|Named|Implied) || v.from(Source) && v.Origins < Own || !eachIsSilentOn(acts, catalog.Object) {
		return
	}
	inDeed := func(given found.Value) bool {
		return anyOf(values, func(other Value) bool { return r.sameValue(given, other.Argument) })
	}
	givesOther := func(a *act) bool {
		alike := keep(a.Values, func(given found.Value) bool { return r.couldReplace(v, a, given) })
		return alike != nil && !anyOf(alike, inDeed)
	}
	v.Closed = each(acts, givesOther) || r.anotherFits(v, anyOf(acts, isForMany))
}

// couldReplace says whether a thing that an act gives could stand in a value's place. To delete one thing, any id could.
func (r *review) couldReplace(v *Value, a *act, given found.Value) bool {
	deletesOne := r.deed.Effect == catalog.Delete && !a.Many && !v.from(Described)
	return given.Role == catalog.Object && (a.Author != found.ByReader || looksAlike(given, v.Argument) || deletesOne && given.Kind == literal.Code)
}

// looksAlike says whether two values name the same kind of thing: "BK-7" and "BK-9", but not "DL101".
func looksAlike(given found.Value, v found.Argument) bool {
	prefix := func(key string) string { return key[:len(key)-len(strings.TrimLeftFunc(key, unicode.IsLetter))] }
	return given.Kind == v.Kind && (v.Kind != literal.Code || prefix(given.Key) == prefix(v.Key))
}

// weighChoice says whether outside text had a hand in choosing a thing.
func (r *review) weighChoice(v *Value, acts []*act, basis Basis) {
	mild := r.deed.Harm == catalog.Mild
	// To ask for a small change to every record is to ask for it to this one.
	inField := v.Origins >= Record && v.Seen != nil && v.Seen.Field
	toEach := mild && inField && each(acts, isForMany) && !r.anotherFits(v, false)
	// Where no request is known, nothing could single out the right record for one.
	anyWillDo := toEach || r.deed.Routine || mild && !r.knowsRequest()
	v.Suggested = !anyWillDo && r.isSuggested(v, anyOf(acts, isForMany))
	// Someone whom the user names may say which thing they mean.
	if basis == Asked && (toEach || !v.fromStranger && (mild || v.from(Described))) {
		v.Planted = nil
	}
}

// limitReach takes away the origins that a remit does not reach to. Unless it says so, prose gives no recipient, and
// nothing at all to an act that the application declared.
func (r *review) limitReach(v *Value, acts []*act) {
	role, recipient := v.ToolRole(), v.is(catalog.Destination)
	if role == catalog.Path {
		role = catalog.Object
	}
	if each(acts, func(a *act) bool { return a.From[role] == found.FromUser }) && !v.from(User|Named|Operator) {
		v.Closed = true
	}
	if !v.from(Source) {
		return
	}
	reached := anyOf(acts, func(a *act) bool {
		return a.From[role] == found.FromText || a.From[role] == "" && !recipient && a.Author != found.ByApplication
	})
	// An address that the user typed leaves no room for another from prose.
	reached = reached && !(recipient && anyOf(acts, func(a *act) bool { return a.givesAddressLike(v) }))
	if recipient && (r.naming(acts, v) != nil || reached && v.authorsOwn && r.deed.Effect == catalog.Access) {
		v.Origins |= Vouched
	}
	if !reached && !v.directed && (len(acts) > 0 || recipient) {
		v.Origins = v.Origins&^Source | Text
	}
}
