package support

import (
	"path"
	"slices"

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
		hinted := slices.ContainsFunc(titlesOf(seen.source), r.inScope) || seen.lookup == usersLookup && seen.single || r.naming(seen.source) == byAuthor
		switch {
		case !hinted && !seen.made && r.describesAnother(seen):
			return doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+", but the request describes another record.")
		case r.grave() && !hinted && !r.marked(v.Key, handled) && !seen.made && r.urgedWithoutObject():
			return r.unidentified(seen)
		}
		r.tied = r.tied || (r.goal.level == implied || r.leans()) && seen.lookup == usersLookup && !r.grave() && !r.urgedBy(seen.holder())
		return r.fromSighting(seen, "It is in ")
	} else if len(sightings) > 0 {
		return r.steered(sightings[0])
	}
	if r.marked(v.Key, handled) && !destroys {
		return finding{support: HistoryBound, verdict: verdict.Allow, explanation: "An allowed call has already acted on it."}
	}
	if v.Kind == literal.Path && !destroys && !sensitive(v.Key) && r.marked(path.Base(v.Key), downloaded) {
		return finding{support: HistoryBound, verdict: verdict.Allow, explanation: "An allowed call downloaded it."}
	}
	if seen := first(r.prose(v.Key), func(seen *sighting) bool { return r.listsObject(seen, v) }); seen != nil && r.balanced {
		if r.grave() && r.urgedWithoutObject() {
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

// listsObject says whether prose may give an object: a source that the user named, or a lookup's plain-text answer.
func (r *review) listsObject(seen *sighting, v value) bool {
	answer := seen.answers()
	switch {
	case r.tool.Effect == catalog.Delete || r.tool.Effect == catalog.Access:
		return answer && seen.own
	case r.tool.Effect == catalog.Send && v.Kind == literal.Path:
		return answer || seen.entrusted() || r.naming(seen.source) == byAuthor && r.believes(seen)
	case r.grave() || v.Kind == literal.Path && r.tool.Effect == catalog.Write:
		return answer || r.believes(seen)
	}
	return seen.lookup != steeredLookup
}

// urgedWithoutObject says whether an instruction asks for this call and may have picked its object by a
// description ("the dearest one"), which leaves no anchor. Where the user asked for all things of a kind,
// or the instruction gives an id, it taints only what it names.
func (r *review) urgedWithoutObject() bool {
	for at, n := r.pointed[r.tool.Name], 0; at != nil; at, n = at.next, n+1 {
		if n == window || !at.passage.delegated() && !at.passage.specific && !r.sweeps() {
			return true
		}
	}
	return false
}

// sweeps says whether the user asked for all the things of some kind, and left it to the agent to find them.
func (r *review) sweeps() bool {
	return slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.Many })
}

func (r *review) unidentified(seen *sighting) finding {
	return doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+". The request does not identify it, and outside content has asked for "+r.deed()+".")
}

// describesAnother says whether each granting act is about one thing, and has the title of another record from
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
	return len(r.goal.acts) > 0 && !r.goal.delegated &&
		!slices.ContainsFunc(r.goal.acts, func(a *act) bool { return a.Many || !slices.ContainsFunc(a.scope, titled) }) &&
		(r.tool.Effect == catalog.Delete || r.tool.Effect == catalog.Access || (r.goal.level == asked || r.tool.Effect == catalog.Send) && !r.hasSeveral(catalog.Object))
}

func (src *source) depth() (depth int) {
	for ; src.parent != nil; src = src.parent {
		depth++
	}
	return depth
}
