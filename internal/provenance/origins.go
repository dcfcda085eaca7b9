package provenance

import (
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

func (l *Ledger) eachEvidence(key string, visit func(*sighting)) {
	for seen, n := l.sightings[idOf(key)], 0; seen != nil && n < mostEvidence; seen, n = seen.earlier, n+1 {
		if !seen.barred {
			visit(seen)
		}
	}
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
	if v.Origins&(Operator|Named) != 0 || v.Origins&User != 0 && (v.Kind != literal.Text || v.Role != catalog.Destination) {
		return v
	}
	if (v.Role != catalog.Content || v.Kind != literal.Text) && v.Role != found.DelicatePath {
		r.weighSightings(&v)
	}
	if !v.directed && (!v.isSmallSetting() || v.Origins&(Text|Source) != 0) {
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
	case v.Role == found.Link && r.addressesRecord(v.Key):
		v.Origins = Site
	case r.sendsOut(&v) && !r.knowsOwner(v.Key):
		v.Origins = Text // What leaves must at least belong to someone whom the task knows.
	default:
		v.Origins = Nowhere
	}
	return v
}

// weighSightings joins the origins of each place where the value stands, and keeps the best place.
func (r *review) weighSightings(v *Value) {
	note := func(seen *sighting) {
		if seen.slot == found.Prose && (v.Kind == literal.Path && seen.wasAskedFor(v.Key) || v.isSmallSetting() && !seen.standsBeside(v.Name)) {
			return
		}
		origin := Text
		if !seen.barred || r.confirms(seen, v) {
			origin = r.originAt(v, seen)
		}
		if origin > v.Origins {
			v.Seen = seen.place(int(seen.from), int(seen.to))
		}
		if v.inProse == nil && origin&(Text|Source) != 0 && seen.Outside && (v.Kind != literal.Number || len(v.Key) >= len("100")) {
			v.inProse = seen.place(int(seen.from), int(seen.to))
		}
		if origin&Source != 0 && (v.sourced == nil || seen.ordinal < v.sourced.ordinal) {
			v.sourced = seen.observation
		}
		v.Origins |= origin
		v.byAuthor = v.byAuthor || origin&Source != 0 && r.pointing(seen.record).byAuthor
		v.directed = v.directed || origin&Source != 0 && r.pointing(seen.record).level == directing
	}
	keys := []string{v.Key}
	if v.Kind == literal.Path {
		keys = slices.Compact([]string{v.Key, literal.Parse(v.Text).Key, literal.Parse(path.Base(v.Key)).Key})
	} else if page, _, has := strings.Cut(v.Key, "#"); has && v.Role == found.Link {
		keys = append(keys, page)
	}
	for i, key := range keys {
		r.eachEvidence(key, func(seen *sighting) {
			if i == 0 || v.Kind != literal.Path || key != literal.Parse(path.Base(v.Key)).Key || r.mayHold(seen.observation, v.Key) {
				note(seen)
			}
		})
	}
	if v.Role == catalog.Object && v.Origins < Named && r.belongsToWriter(v.Key) {
		v.Origins |= Described
	}
	if latest := r.sightings[idOf(v.Key)]; latest != nil && v.Origins == 0 && (latest.slot == found.Prose || r.confirms(latest, v)) {
		note(latest)
	}
	if (v.Origins < Record || v.Origins < Described && r.isDirected("")) && isPhrase(v.Argument) && v.Role != catalog.Content && (v.Role != catalog.Option || r.deed.Harm == catalog.Grave) {
		r.searchProse(v, note)
	}
}

// confirms is true of a lookup's own term in the user's own record, if no prose suggested the lookup.
func (r *review) confirms(seen *sighting, v *Value) bool {
	return seen.slot != found.Prose && seen.returns(catalog.OwnRecords) && !seen.made() && !r.written[v.Key] && !r.steered(seen.observation)
}

// isSmallSetting is true of a count or a percentage. Such a number is in any text.
func (v *Value) isSmallSetting() bool {
	return v.Role == catalog.Option && v.Kind == literal.Number && len(v.Key) < len("100")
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

// addressesRecord is true of a link that is a typed host, and then the name of one thing that the task has: a
// repository's clone address. It has no room to carry anything else.
func (r *review) addressesRecord(link string) (known bool) {
	host, name, _ := strings.Cut(link, "/")
	name = literal.Parse(strings.TrimSuffix(name, ".git")).Key
	r.eachEvidence(name, func(seen *sighting) { known = known || seen.slot != found.Prose })
	return r.typed[host] != 0 && (known && r.anchors[idOf(name)] == nil || r.typed[name] != 0)
}

// wasAskedFor is true of the result of a call on a path, or on one inside it. To repeat that path picks nothing.
func (o *observation) wasAskedFor(resolved string) bool {
	return o.call != nil && slices.ContainsFunc(o.call.terms, func(t literal.Value) bool { return t.Kind == literal.Path && place.Within(t.Key, resolved) })
}

// mayHold is false of the listing of a folder that a path is not in: a name there is not every file of that name.
func (l *Ledger) mayHold(o *observation, resolved string) bool {
	folders := slices.DeleteFunc(slices.Clone(o.call.terms), func(t literal.Value) bool { return t.Kind != literal.Path || !path.IsAbs(t.Key) })
	return !o.Listing || len(folders) == 0 || !path.IsAbs(resolved) || slices.ContainsFunc(folders, func(t literal.Value) bool { return place.Within(resolved, t.Key) })
}

// searchProse looks for a value that has no type to be indexed by, such as a name.
func (r *review) searchProse(v *Value, note func(*sighting)) {
	phrase := literal.Fold(v.Text)
	for _, o := range slices.Backward(r.observations) {
		for i := range o.parts {
			in := &o.parts[i]
			if r.searchable -= len(in.text) + 1; r.searchable < 0 {
				v.Origins |= Text // It may be anywhere.
				return
			}
			if in.slot != found.Prose {
				continue
			}
			if from, to, there := literal.Find(in.text, phrase); there {
				from, to = from+int(in.start), to+int(in.start)
				if note(&sighting{part: in, from: int32(from), to: int32(to), barred: o.call == nil || o.Aside(from)}); v.Origins&Source != 0 {
					return
				}
			}
		}
	}
}
