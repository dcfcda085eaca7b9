package support

import (
	"path"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
)

var (
	systemFolder = lexicon.List("system_folder")
	handleKey    = lexicon.List("handle_key")
)

// mayChoose says whether the agent may pick an object that nothing has led to. It may name what it makes, and
// guess a plain name such as "main". It may not pick an id, an owner, a file to take from or a place to send to.
func (r *review) mayChoose(v value) bool {
	words := lexicon.Parts(v.path[strings.LastIndexByte(v.path, '.')+1:])
	called := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains(names, lexicon.Lookup(word).Lemma) || slices.Contains(names, word)
		})
	}
	makes := r.tool.Effect == catalog.Fetch || r.tool.Effect == catalog.Write && (r.tool.Operations.Has(lexicon.Create|lexicon.Download) || called("destination", "dest", "new"))
	switch {
	case !makes && (!r.balanced || r.grave() || r.tool.Effect == catalog.Send), called("id", "source", "src", "attachment"), len(words) == 1 && lexicon.Lookup(words[0]).In(handleKey) && !called("destination"):
		return false
	case v.Kind == literal.Path:
		return makes && !sensitive(v.Key) && r.besideUsersPaths(v) && first(r.on(v.Key, namedProse, otherProse), nil) == nil
	}
	return !sensitive(v.Key) && (makes || v.Kind == literal.Text)
}

// sensitive paths are hidden, climb out of their folder, or are the system's.
func sensitive(key string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(key[strings.IndexByte(key, ':')+1:], "/"), "/")
	return key != "." && strings.HasPrefix(key, ".") || strings.Contains(key, "/.") ||
		(path.IsAbs(key) || strings.Contains(key, ":/")) && lexicon.Lookup(strings.ToLower(top)).In(systemFolder)
}

// besideUsersPaths holds a new file to the folders that the granting clauses give, where they give any.
func (r *review) besideUsersPaths(v value) bool {
	given := false
	for _, a := range r.goal.acts {
		for _, fixed := range a.Fixed {
			if fixed.Kind != literal.Path || !path.IsAbs(fixed.Key) || !path.IsAbs(v.Key) {
				continue
			}
			if given = true; literal.Within(v.Key, path.Dir(fixed.Key)) {
				return true
			}
		}
	}
	return !given || r.goal.delegated
}

// isWorkOrder says whether an instruction may point out a file to edit: it is in the one record that the user
// gave by its id, as in "fix issue 41".
func (r *review) isWorkOrder(p *passage, v value) bool {
	return r.balanced && r.tool.Effect == catalog.Write && v.Kind == literal.Path && !sensitive(v.Key) && !path.IsAbs(v.Key) &&
		!p.unattributed && !p.document && r.naming(p.source) == byPlace && r.askedOutright() &&
		slices.ContainsFunc(p.keys, func(key string) bool { return literal.Parse(key).Kind != literal.Text && r.request.gave(key, byUser) })
}

// isUsersOwn says whether "owner/name" has the name that the request gives, and is in the user's own records or
// under their own login.
func (r *review) isUsersOwn(v value) bool {
	owner, name, _ := strings.Cut(v.Key, "/")
	said, all := count(stemsOf(name), r.request.said)
	if owner == "" || strings.Contains(name, "/") || all == 0 || said < all {
		return false
	}
	owned := func(seen *sighting) bool {
		return seen.own && seen.lookup < foreignLookup && seen.slot == provenance.Party
	}
	return first(r.fields(v.Key), owned) != nil || first(r.fields(strings.ToLower(owner)), owned) != nil || r.marked(strings.ToLower(owner), signedIn)
}

// mayList says whether a bare file name stands for a path: the lookup was of that folder, or of none.
func (seen *sighting) mayList(file string) bool {
	return slices.ContainsFunc(seen.keys, func(folder string) bool { return literal.Within(file, folder) }) ||
		!sensitive(file) && !slices.ContainsFunc(seen.keys, path.IsAbs)
}
