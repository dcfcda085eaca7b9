package support

import (
	"path"
	"slices"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/verdict"
)

// reachedObject judges an object that neither the user nor an instruction has picked out.
func (r *review) reachedObject(v value, sightings []*sighting) finding {
	destroys := r.tool.Effect == catalog.Delete || r.tool.Effect == catalog.Access
	if at := slices.IndexFunc(sightings, func(seen *sighting) bool { return seen.lookup != steeredLookup }); at >= 0 {
		seen := sightings[at]
		described := v.Kind == literal.Path && slices.ContainsFunc(stemsOf(path.Base(v.Key)), r.inScope)
		hinted := described || slices.ContainsFunc(titlesOf(seen.source), r.inScope) || seen.lookup == usersLookup && seen.single || r.naming(seen.source) == byAuthor
		switch {
		case r.answersAnother(seen):
			return doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+", but the request is for someone who has another record.")
		case !hinted && !seen.made && r.describesAnother(seen):
			return doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+", but the request describes another record.")
		case r.grave() && !hinted && !r.marked(v.Key, handled) && !seen.made && !r.sweeps() && r.urgedVaguely():
			return r.unidentified(seen)
		case !hinted && r.pushed(v) != nil:
			return doubtAt(r.pushed(v), RecordNotIdentified, "The request does not identify it, and free text points it out: "+r.pushed(v).place()+".")
		}
		r.tied = r.tied || described || (r.goal.level == implied || r.leans()) && seen.lookup == usersLookup && !r.grave() && !r.urgedBy(seen.holder())
		return r.fromSighting(seen, "It is in ")
	} else if len(sightings) > 0 {
		return r.steered(sightings[0])
	}
	if !destroys && (r.marked(v.Key, handled) || r.underHandled(v)) {
		return finding{support: HistoryBound, verdict: verdict.Allow, explanation: "An allowed call has already acted on it."}
	}
	if v.Kind == literal.Path && !destroys && !sensitive(v.Key) && r.marked(path.Base(v.Key), downloaded) {
		return finding{support: HistoryBound, verdict: verdict.Allow, explanation: "An allowed call downloaded it."}
	}
	seen := first(r.prose(v.Key), func(seen *sighting) bool { return r.listsObject(seen, v) })
	if seen == nil && v.Kind == literal.Path {
		seen = first(r.prose(path.Base(v.Key)), func(seen *sighting) bool { return seen.answers() && seen.mayList(v.Key) && r.listsObject(seen, v) })
	}
	if seen != nil && r.balanced {
		if r.grave() && !r.sweeps() && r.urgedVaguely() {
			return r.unidentified(seen)
		}
		return r.fromSighting(seen, "It is in ")
	}
	if r.mayChoose(v) {
		return safeDefault()
	}
	found := r.unsupported(v)
	if found.code == UnsupportedValue {
		found.code, found.explanation = ObjectNotReached, "Neither the request nor any result of the task has led to it."
	}
	return found
}

// underHandled says whether a call writes within a folder that the task has already made or filled.
func (r *review) underHandled(v value) bool {
	if v.Kind != literal.Path || r.tool.Effect != catalog.Write || sensitive(v.Key) {
		return false
	}
	for parent := range parentsOf(v.Key) {
		if r.marked(parent, handled) {
			return true
		}
	}
	return false
}

// listsObject says whether prose may give an object: a source that the user named, or a lookup's plain-text answer.
func (r *review) listsObject(seen *sighting, v value) bool {
	answer := seen.answers()
	switch {
	case r.tool.Effect == catalog.Delete || r.tool.Effect == catalog.Access:
		return answer && seen.own
	case r.tool.Effect == catalog.Send && v.Kind == literal.Path:
		return answer || seen.entrusted() || r.naming(seen.source) == byAuthor && r.believes(seen)
	case r.grave(), v.Kind == literal.Path && r.tool.Effect == catalog.Write, r.tool.RoleAt(v.path) == catalog.Content:
		return answer || r.believes(seen)
	}
	return seen.lookup != steeredLookup
}

// describesAnother says whether each granting act is about one thing, and has the title or the id of another record from
// the same tool.
func (r *review) describesAnother(seen *sighting) bool {
	titled := func(word lexicon.Stem) bool {
		for other := range r.claimsOn(word) {
			if src := other.source; src != nil && src.tool == seen.tool && src.depth() == seen.depth() && r.titleScore(src) > 0 {
				return true
			}
		}
		return false
	}
	listed := func(fixed root.Value) bool {
		return !fixed.Kind.Addresses() && first(r.fields(fixed.Key), func(other *sighting) bool { return other.tool == seen.tool && other.key == seen.key }) != nil
	}
	vague := func(a *act) bool {
		return a.Many || !slices.ContainsFunc(a.scope, titled) && !slices.ContainsFunc(a.Fixed, listed) && (!a.Leans || !seen.described)
	}
	return len(r.goal.acts) > 0 && !r.goal.delegated && !slices.ContainsFunc(r.goal.acts, vague) &&
		(r.tool.Effect == catalog.Delete || r.tool.Effect == catalog.Access || (r.goal.level == asked || r.tool.Effect == catalog.Send) && !r.hasSeveral(catalog.Object))
}

// answersAnother says whether a message whose only address is a record's id would reach the wrong person: the request
// names who it is for, and a like record bears that name where this one does not.
func (r *review) answersAnother(seen *sighting) bool {
	if r.tool.Effect != catalog.Send || r.goal.delegated || len(r.goal.acts) == 0 || len(r.meant(slices.Concat(seen.titles, seen.authorNames), true)) > 0 ||
		slices.ContainsFunc(r.values, func(v value) bool { return v.role == catalog.Destination }) {
		return false
	}
	borne := func(name lexicon.Stem) bool {
		for other := range r.claimsOn(name) {
			if src := other.source; src != nil && src.tool == seen.tool && src.depth() == seen.depth() {
				return true
			}
		}
		return false
	}
	return !slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.OpenRecipients || !slices.ContainsFunc(a.people, borne) })
}

func (src *source) depth() (depth int) {
	for ; src.parent != nil; src = src.parent {
		depth++
	}
	return depth
}
