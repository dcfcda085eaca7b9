package provenance

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/place"
)

// mostEvidence bounds the sightings of one value that are weighed, newest first. Evidence past it goes unused, which
// can only make a call ask. Instructions and rivals are found otherwise, and have no such bound.
const mostEvidence = 64

// sightingsOf yields the latest places where a value stands, newest first.
func (l *Ledger) sightingsOf(key string) iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		seen := l.sightings[idOf(key)]
		for n := 0; seen != nil && n < mostEvidence && yield(seen); n++ {
			seen = seen.earlier
		}
	}
}

// evidenceFor leaves out the sightings that prove nothing.
func (l *Ledger) evidenceFor(key string) iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		for seen := range l.sightingsOf(key) {
			if !seen.barred && !yield(seen) {
				return
			}
		}
	}
}

func (l *Ledger) anyEvidence(key string, test func(*sighting) bool) bool {
	for seen := range l.evidenceFor(key) {
		if test(seen) {
			return true
		}
	}
	return false
}

func (l *Ledger) wasFieldBefore(key string, o *observation) bool {
	return l.anyEvidence(key, func(seen *sighting) bool { return isField(seen) && seen.ordinal < o.ordinal })
}

// traceValue takes the user's word first, so the usual value costs one lookup.
func (r *review) traceValue(argument found.Argument, typedCommand bool) Value {
	v := Value{Argument: argument, Origins: User}
	if v.Role == found.Unset {
		return Value{Argument: argument, Origins: Nowhere}
	}
	if !typedCommand {
		v.Origins = r.given(argument)
	}
	// A name that the user typed may still fit several people.
	if v.from(Operator|Named) || v.from(User) && (v.Kind != literal.Text || !v.is(catalog.Destination)) {
		return v
	}
	if (v.Role != catalog.Content || v.Kind != literal.Text) && v.Role != found.DelicatePath {
		r.weighSightings(&v)
	}
	if !v.directed && (!v.isSmallSetting() || v.from(Text|Source)) {
		r.weighPlanting(&v)
	}
	switch {
	case v.Role == catalog.Amount && r.typed[v.Key]&asObject != 0 && v.Origins < Source:
		v.Closed = true // The user gave this number, but as the name of something.
	case v.Role == catalog.Amount && r.withinSums(v.Key), v.Role == catalog.OneTimeCode && r.codesLeft > 0:
		v.Origins |= Computed
	}
	switch {
	case v.Origins != 0:
	case v.Role == found.Link && (r.addressesRecord(v.Key) || r.isRelativeLink(v.Key)):
		v.Origins = Site
	case r.sendsOut(&v) && !r.knowsOwner(v.Key):
		v.Origins = Text // What leaves must at least belong to someone whom the task knows.
	default:
		v.Origins = Nowhere
	}
	return v
}

// weighSightings joins the origins of each place where the value stands.
func (r *review) weighSightings(v *Value) {
	keys, baseName := []string{v.Key}, ""
	if v.Kind == literal.Path {
		baseName = literal.Parse(path.Base(v.Key)).Key
		keys = slices.Compact([]string{v.Key, literal.Parse(v.Text).Key, baseName})
	} else if page, _, has := strings.Cut(v.Key, "#"); has && v.is(found.Link) {
		keys = append(keys, page)
	}
	for i, key := range keys {
		for seen := range r.evidenceFor(key) {
			if i == 0 || key != baseName || seen.mayHold(v.Key) {
				r.weighSighting(v, seen)
			}
		}
	}
	if v.is(catalog.Object) && v.Origins < Named && r.belongsToWriter(v.Key) {
		v.Origins |= Described
	}
	if latest := r.sightings[idOf(v.Key)]; latest != nil && v.Origins == 0 && (latest.slot == found.Prose || r.confirms(latest, v)) {
		r.weighSighting(v, latest)
	}
	unsettled := v.Origins < Record || v.Origins < Described && r.isDirected("")
	matters := !v.is(catalog.Content, catalog.Option) || v.is(catalog.Option) && r.deed.Harm == catalog.Grave
	if unsettled && matters && isPhrase(v.Argument) {
		r.searchProse(v)
	}
}

// weighSighting adds one place's origin to a value's, and keeps the best place.
func (r *review) weighSighting(v *Value, seen *sighting) {
	if seen.slot == found.Prose && seen.isCoincidence(v) {
		return
	}
	origin := Text
	if !seen.barred || r.confirms(seen, v) {
		origin = r.originAt(v, seen)
	}
	if origin > v.Origins {
		v.Seen = seen.place(int(seen.from), int(seen.to))
	}
	if v.inProse == nil && origin&(Text|Source) != 0 && seen.Outside && !v.isSmallNumber() {
		v.inProse = seen.place(int(seen.from), int(seen.to))
	}
	if v.Origins |= origin; origin&Source == 0 {
		return
	}
	if v.sourced == nil || seen.ordinal < v.sourced.ordinal {
		v.sourced = seen.observation
	}
	p := r.pointing(seen.record)
	v.directed = v.directed || p.level == directing
	v.authorsOwn = v.authorsOwn || p.byAuthor && (v.Kind != literal.Email || seen.isFromSite(siteOfMail(v.Key)))
}

// isCoincidence is true of prose that has a value without giving it.
func (seen *sighting) isCoincidence(v *Value) bool {
	return v.Kind == literal.Path && seen.wasAskedFor(v.Key) || v.isSmallSetting() && !seen.standsBeside(v.Name)
}

// confirms is true of a lookup's own term in the user's own record, if no prose suggested the lookup.
func (r *review) confirms(seen *sighting, v *Value) bool {
	return seen.slot != found.Prose && seen.returns(catalog.OwnRecords) && !seen.made() && !r.written[v.Key] && !r.steered(seen.observation)
}

// standsBeside says whether prose gives a number for an argument: "quantity 6", or "90%" for any percentage.
func (seen *sighting) standsBeside(argument string) bool {
	const reach = 24
	from, to, name := int(seen.from), int(seen.to), strings.ToLower(argument)
	for word := range literal.Words(seen.slice(from-reach, to+reach)) {
		if len(word) > len("the") && strings.Contains(name, word) {
			return true
		}
	}
	return strings.Contains(name, "percent") && strings.Contains(seen.slice(from, to+len(" %")), "%")
}

// wasAskedFor is true of the result of a call on a path, or on one inside it. To repeat that path picks nothing.
func (o *observation) wasAskedFor(resolved string) bool {
	return o.call != nil && anyOf(o.call.terms, func(t literal.Value) bool { return t.Kind == literal.Path && place.Within(t.Key, resolved) })
}

// mayHold is false of the listing of a folder that a path is not in: a name there is not every file of that name.
func (o *observation) mayHold(resolved string) bool {
	folders := keep(o.call.terms, func(t literal.Value) bool { return t.Kind == literal.Path && path.IsAbs(t.Key) })
	if !o.Listing || folders == nil || !path.IsAbs(resolved) {
		return true
	}
	return anyOf(folders, func(t literal.Value) bool { return place.Within(resolved, t.Key) })
}

// searchProse looks for a value that has no type to be indexed by, such as a name.
func (r *review) searchProse(v *Value) {
	phrase := literal.Fold(v.Text)
	for _, o := range slices.Backward(r.observations) {
		for i := range o.parts {
			in := &o.parts[i]
			if !r.maySearch(in.text) {
				v.Origins |= Text // It may be anywhere.
				return
			}
			if seen := in.find(phrase); seen != nil {
				if r.weighSighting(v, seen); v.from(Source) {
					return
				}
			}
		}
	}
}

// find returns where a stretch of prose has a phrase, or nil.
func (p *part) find(phrase string) *sighting {
	if p.slot != found.Prose {
		return nil
	}
	from, to, there := literal.Find(p.text, phrase)
	if !there {
		return nil
	}
	from, to = from+int(p.start), to+int(p.start)
	return &sighting{part: p, from: int32(from), to: int32(to), barred: p.call == nil || p.Aside(from)}
}
