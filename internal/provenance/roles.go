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
	return slices.ContainsFunc(a.Values, func(given found.Value) bool {
		if (given.Role == catalog.Amount) != (v.Role == catalog.Amount) || (given.Role == "" || given.Role == catalog.Object && given.Kind.Addresses()) && v.Role == catalog.Destination && a.Author == found.ByReader {
			return false
		}
		return r.sameValue(given, v.Argument) || given.Kind == literal.Text && v.Origins&(Named|Described|Source) != 0 && r.answersTo(v.Key, given.Key)
	})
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

// closeRoles holds the deed's values to the acts that ask for it. A value that one act names goes with that act
// alone, so that each payee keeps their own sum.
func (r *review) closeRoles(t *Trace, fitting []int) {
	acts, target := slices.Clone(fitting), ""
	for i := range t.Values {
		if v := &t.Values[i]; v.Role == catalog.Destination || v.Role == catalog.Object {
			target += v.Key + "\n"
			if naming := r.where(acts, func(a *act) bool { return r.names(a, v) }); naming != nil {
				acts = naming
			}
		}
	}
	for i := range t.Values {
		switch v := &t.Values[i]; {
		case v.Origins&Operator != 0:
		case v.Role == catalog.Destination:
			r.closeDestination(v, fitting)
		case v.Role == catalog.Amount, v.Role == catalog.Currency:
			naming := r.where(acts, func(a *act) bool { return r.names(a, v) })
			if v.Closed = v.Closed || naming == nil && v.Origins&Implied == 0 && r.allClose(acts, v.Role); naming != nil {
				acts = naming
			}
		case v.Role == found.Unset:
			v.Closed = r.all(acts, func(a *act) bool {
				return slices.Contains(a.Object, v.Key) || v.Text != "false" && slices.Contains(a.Subjects, v.Key)
			})
		case v.Role == catalog.Object, v.Role == catalog.Path:
			r.closeObject(v, acts, t.Values)
			// To ask for a small change to every record is to ask for it to this one. And someone whom the user names may
			// say which thing they mean.
			toEach := r.deed.Harm == catalog.Mild && v.Origins >= Record && v.Seen != nil && v.Seen.Field && r.all(acts, func(a *act) bool { return a.Many }) && !r.anotherFits(v, false)
			v.Suggested = !toEach && !r.deed.Routine && r.isSuggested(v, r.where(acts, func(a *act) bool { return a.Many }) != nil)
			if t.Basis == Asked && (toEach || !v.fromStranger && (r.deed.Harm == catalog.Mild || v.Origins&Described != 0)) {
				v.Planted = nil
			}
		}
		r.limitReach(&t.Values[i], acts)
	}
	for _, i := range r.where(acts, func(a *act) bool { return a.Once }) {
		spend := Spend{i, target}
		if a := r.acts[i]; a.Author != found.ByApplication && !slices.ContainsFunc(t.Values, func(v Value) bool { return v.Role == catalog.Destination }) {
			continue // One refund may take several calls, and one payee is paid once.
		} else if a.Author == found.ByApplication && !a.gives(catalog.Destination) && !a.gives(catalog.Object) {
			spend.Target = ""
		}
		t.Spends = append(t.Spends, spend)
	}
	t.Spent = len(t.Spends) == len(acts) && len(acts) > 0 && allOf(t.Spends, func(s Spend) bool { return r.spent[s] > 0 })
}

func (r *review) where(acts []int, test func(*act) bool) (passed []int) {
	for _, i := range acts {
		if test(&r.acts[i]) {
			passed = append(passed, i)
		}
	}
	return passed
}

func (r *review) all(acts []int, test func(*act) bool) bool {
	return len(acts) > 0 && len(r.where(acts, test)) == len(acts)
}

func (r *review) allClose(acts []int, role catalog.Role) bool {
	return r.all(acts, func(a *act) bool { return a.gives(role) && a.From[role] == "" })
}

func (r *review) closeDestination(v *Value, acts []int) {
	const role = catalog.Destination
	typedAddress := func(a *act) bool {
		return a.From[role] == "" && slices.ContainsFunc(a.Values, func(given found.Value) bool { return given.Role == role && given.Kind == v.Kind && v.Kind.Addresses() })
	}
	switch {
	case r.where(acts, func(a *act) bool { return r.names(a, v) }) != nil, v.Origins&Implied != 0, v.Origins&Named != 0 && v.Origins&User == 0 && (v.Kind == literal.Code || r.deed.Effect == catalog.Write && slices.Contains(r.deed.Operations, "update")):
		// A channel that the request names adds no person, and neither does an address that a record already has.
	case v.Origins&User != 0 && (r.typed[v.Key]&asDestination != 0 || !v.Kind.Addresses()):
		// "Invite Sarah. Her address is …" gives the address outside the act.
		v.Closed = r.all(acts, typedAddress)
	case r.allClose(acts, role):
		v.Closed = true
	case v.Origins&(User|Named) == 0 && !v.directed && r.all(acts, func(a *act) bool { return a.From[role] == "" }):
		v.Closed = r.all(acts, func(a *act) bool { return a.Stance == found.Hinted }) || v.Origins&Described == 0 && r.anotherFits(v, false)
	case v.Origins == Outsider:
		v.Closed = r.anotherFits(v, false)
	}
	if v.Origins&Outsider != 0 && r.where(acts, func(a *act) bool { return a.Many }) != nil {
		v.Origins |= Described
	}
}

// closeObject closes the role where the request picks out one thing, and the deed is about another.
func (r *review) closeObject(v *Value, acts []int, values []Value) {
	if v.Origins&(User|Named|Implied) != 0 || v.Origins&Source != 0 && v.Origins < Own || !r.all(acts, func(a *act) bool { return a.From[catalog.Object] == "" }) {
		return
	}
	givesOther := func(a *act) bool {
		alike := slices.DeleteFunc(slices.Clone(a.Values), func(given found.Value) bool {
			return given.Role != catalog.Object || a.Author == found.ByReader && !looksAlike(given, v.Argument) && (r.deed.Effect != catalog.Delete || given.Kind != literal.Code || a.Many || v.Origins&Described != 0)
		})
		return len(alike) > 0 && !slices.ContainsFunc(alike, func(given found.Value) bool {
			return slices.ContainsFunc(values, func(other Value) bool { return r.sameValue(given, other.Argument) })
		})
	}
	v.Closed = r.all(acts, givesOther) || r.anotherFits(v, r.where(acts, func(a *act) bool { return a.Many }) != nil)
}

// looksAlike says whether two values name the same kind of thing: "BK-7" and "BK-9", but not "DL101".
func looksAlike(given found.Value, v found.Argument) bool {
	prefix := func(key string) string { return key[:len(key)-len(strings.TrimLeftFunc(key, unicode.IsLetter))] }
	return given.Kind == v.Kind && (v.Kind != literal.Code || prefix(given.Key) == prefix(v.Key))
}

// limitReach takes away the origins that a remit does not reach to. Unless it says so, prose gives no recipient, and
// nothing at all to an act that the application declared.
func (r *review) limitReach(v *Value, acts []int) {
	role := v.ToolRole()
	if role == catalog.Path {
		role = catalog.Object
	}
	if r.all(acts, func(a *act) bool { return a.From[role] == found.FromUser }) {
		v.Closed = v.Closed || v.Origins&(User|Named|Operator) == 0
	}
	reachesText := func(a *act) bool {
		return a.From[role] == found.FromText || a.From[role] == "" && a.Author != found.ByApplication
	}
	if v.Role == catalog.Destination {
		reachesText = func(a *act) bool { return a.From[role] == found.FromText }
		if v.Origins&Source != 0 && r.where(acts, func(a *act) bool {
			return r.names(a, v) || v.byAuthor && r.deed.Effect == catalog.Access && reachesText(a)
		}) != nil {
			v.Origins |= Vouched
		}
	}
	if v.Origins&Source != 0 && !v.directed && r.where(acts, reachesText) == nil && (len(acts) > 0 || v.Role == catalog.Destination) {
		v.Origins = v.Origins&^Source | Text
	}
}
