package support

import (
	"path"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
)

// object is chain support. A real record is not enough: the task, and not an instruction, must have led to it.
func (r *review) object(v value) finding {
	sightings := slices.Collect(r.fields(v.Key))
	if v.Kind == literal.Path && len(sightings) == 0 {
		sightings = slices.DeleteFunc(slices.Collect(r.fields(path.Base(v.Key))), func(seen *sighting) bool { return !seen.mayList(v.Key) })
	}
	for _, seen := range sightings {
		r.records = append(r.records, seen.source)
	}
	fixed := slices.ContainsFunc(r.goal.acts, func(a *act) bool {
		return slices.ContainsFunc(a.Fixed, func(fixed root.Value) bool { return r.isFixed(v, fixed) })
	})
	if !fixed && r.closedToObject(v) {
		return r.roleClosed(v, "The request says what to act on, and this is something else.")
	}
	if fixed || r.usersObject(v) {
		r.given = true
		r.tied = r.tied || fixed || slices.ContainsFunc(stemsOf(v.text), r.inScope) || r.leans()
		return fromUser("The user gave it.")
	}
	for _, seen := range sightings {
		if titles := titlesOf(seen.source); r.describes(seen.source, titles) {
			r.given, r.tied = true, r.tied || slices.ContainsFunc(titles, r.inScope)
			found := fromField(seen, "The request describes its record: ")
			found.support = UserBound
			return found
		}
	}
	if refusal, ok := r.inducedObject(v, sightings); ok {
		return refusal
	}
	if r.request.gave(v.Key, asShown) {
		r.given, r.tied = true, true
		return fromUser("The assistant showed it, and the user said yes.")
	}
	return r.reachedObject(v, sightings)
}

// titlesOf returns a record's title, with the key that it stands under.
func titlesOf(src *source) []lexicon.Stem {
	if src.parent == nil || src.parent.parent == nil || len(src.parent.titles) == 0 || src.parent.author != "" {
		return src.titles
	}
	titles := slices.Clone(src.titles)
	for _, word := range src.parent.titles {
		titles = appendOnce(titles, word)
	}
	return titles
}

// closedToObject says whether every granting act gives objects of this kind itself. It is asked only of calls
// that destroy or overwrite.
func (r *review) closedToObject(v value) bool {
	overwrites := r.tool.Effect == catalog.Write && v.Kind == literal.Path && !r.request.under(v.Key) && !r.request.gave(v.Key, asParent)
	if r.tool.Effect != catalog.Delete && r.tool.Effect != catalog.Access && !overwrites || r.goal.delegated || len(r.goal.acts) == 0 {
		return false
	}
	if v.Kind != literal.Path && (v.Kind != literal.Code || r.request.gave(v.Key, byUser|asShown)) {
		return false
	}
	return !slices.ContainsFunc(r.goal.acts, func(a *act) bool {
		return a.Leans || !slices.ContainsFunc(a.Fixed, func(fixed root.Value) bool {
			return fixed.Kind == v.Kind && (v.Kind == literal.Code && shapeOf(fixed.Key) == shapeOf(v.Key) || v.Kind == literal.Path && path.IsAbs(fixed.Key) == path.IsAbs(v.Key))
		})
	}) && !r.hasSeveral(catalog.Object)
}

// shapeOf returns what the ids of one kind of thing share: their punctuation.
func shapeOf(id string) [2]bool { return [2]bool{strings.Contains(id, "-"), strings.Contains(id, "_")} }

// hasSeveral says whether the call fills more than one argument of a role, as a move does.
func (r *review) hasSeveral(role catalog.Role) bool {
	at := slices.IndexFunc(r.values, func(v value) bool { return v.role == role })
	return slices.ContainsFunc(r.values, func(v value) bool { return v.role == role && v.path != r.values[at].path })
}

func (r *review) usersObject(v value) bool {
	if v.Kind == literal.Path {
		return r.request.under(v.Key) || r.request.gave(v.Key, bySystem) || r.request.gave(v.Key, asParent) && !r.grave() || r.isUsersOwn(v)
	}
	if r.request.gave(v.Key, byUser|asSource) || v.Kind != literal.Number && r.request.gave(v.Key, bySystem) {
		// A small number in the request may be a count or an hour, and is not enough against an instruction.
		return v.Kind != literal.Number || len(v.Key) > 2 && !r.request.gave(v.Key, asSource) || r.anchored[idOf(v.Key)] == nil
	}
	said, all := count(stemsOf(v.text), func(word lexicon.Stem) bool { return r.request.words[word]&byUser != 0 })
	return v.Kind == literal.Text && all > 0 && said == all
}

// describes says whether the request means a record, and means it more than any instruction does.
func (r *review) describes(src *source, titles []lexicon.Stem) bool {
	if r.titleScore(src) == exactTitle {
		return true
	}
	said, all := count(titles, r.request.said)
	planted, _ := r.plantedIn(titles, r.tool, false)
	return said > planted && (said == all || said > 1 && 2*said >= all) && (!r.grave() || slices.ContainsFunc(titles, r.inScope))
}
