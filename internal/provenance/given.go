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

// given says whether the user or the operator gave a value for its role.
func (r *review) given(v found.Argument) Origins {
	as := r.typed[v.Key]
	switch {
	case slices.Contains(r.Arguments, v.Name), as&byApplication != 0 && v.Role != catalog.Amount && v.Role != found.DelicatePath,
		v.ToolRole() == catalog.Destination && r.trusted.has(literal.Value{Kind: v.Kind, Key: v.Key}):
		return Operator
	case v.Role == found.DelicatePath:
		return r.givenDelicate(v.Key)
	case v.Role == found.NewCredential && slices.Contains(r.deed.Subjects, literal.Word(v.Key)):
		return 0 // "Change my password" does not set it to "password".
	case v.Role == catalog.Amount && as&(asAmount|asAnything) != 0, v.Role != catalog.Amount && as&(asAnything|asObject|asDestination) != 0,
		v.Kind == literal.Path && r.inTypedFolder(v.Key), isPhrase(v) && r.said(literal.Fold(v.Text)):
		return User
	case v.Kind == literal.URL && slices.Contains(r.ownSites, literal.Site(v.Key)):
		return Site
	case v.Role == catalog.Object && r.saidEach(path.Base(v.Key)) && r.knowsOwner(v.Key):
		return Named
	case as&wasShown != 0, v.Kind == literal.Email && r.spellsShownName(v.Key) && r.sightings[idOf(v.Key)] != nil, isPhrase(v) && v.ToolRole() != catalog.Credential && r.saidEach(v.Text),
		v.Kind == literal.Path && r.typed[path.Base(v.Key)] != 0 && (r.deed.Harm != catalog.Grave || !path.IsAbs(v.Text) || path.Dir(v.Key) == r.Workspace),
		v.Role == catalog.Path && r.deed.Effect != catalog.Delete && r.worksIn(v.Key):
		return Implied
	}
	return 0
}

// knowsOwner says whether the owner in an "owner/name" is one that no outsider can have suggested: trusted text has
// it, or the user's own records, or a call that the agent made before it had read any outside text.
func (r *review) knowsOwner(key string) bool {
	owner, name, _ := strings.Cut(key, "/")
	if owner == "" || name == "" || strings.ContainsAny(name, "/ ") {
		return false
	}
	isOwners := func(text string) bool {
		return strings.EqualFold(text, owner) || strings.HasPrefix(strings.ToLower(text), owner+"/")
	}
	return r.stands(owner, r.turns) || r.stands(owner, r.briefs) || slices.ContainsFunc(r.observations, func(o *observation) bool {
		unsteered := r.outside == nil || o.ordinal <= r.outside.ordinal
		return o.call != nil && (unsteered && slices.ContainsFunc(o.call.terms, func(t literal.Value) bool { return isOwners(t.Key) }) || !o.Outside && r.holds(o, owner) ||
			o.returns(catalog.OwnRecords) && slices.ContainsFunc(o.parts, func(p part) bool { return p.slot != found.Prose && isOwners(p.text) }))
	})
}

func (l *Ledger) spellsShownName(address string) bool {
	local, _, _ := strings.Cut(address, "@")
	return slices.ContainsFunc(l.shownNames, func(name string) bool {
		return slices.Equal(slices.Collect(literal.Words(name)), slices.Collect(literal.Words(local)))
	})
}

// isPhrase is true of a value that is looked for as words. An address or a number is compared parsed and whole.
func isPhrase(v found.Argument) bool {
	return v.Key != "" && (!v.Kind.Addresses() && v.Kind != literal.Number || v.ToolRole() == catalog.Credential || v.Role == catalog.OneTimeCode)
}

// worksIn is true of a path that an allowed change has made, and of what lies in it.
func (l *Ledger) worksIn(resolved string) bool {
	for ; len(resolved) > 1; resolved = path.Dir(resolved) {
		if _, made := l.Scripts[resolved]; made {
			return true
		}
	}
	return false
}

func (l *Ledger) inTypedFolder(resolved string) bool {
	return slices.ContainsFunc(l.folders, func(folder string) bool { return place.Within(resolved, l.resolve(folder)) })
}

// givenDelicate wants the path itself, or the words of its name. A folder above a secret does not stand for it, and
// "settings.json" is not every file of that name.
func (r *review) givenDelicate(resolved string) Origins {
	folder, name := path.Split(resolved)
	switch {
	case slices.ContainsFunc(r.folders, func(typed string) bool { return r.resolve(typed) == resolved }),
		slices.ContainsFunc(r.folders, func(typed string) bool {
			return place.Within(resolved, r.resolve(typed)) && (!r.deed.Guarded || place.Of(r.resolve(typed)) == place.Of(resolved) && place.Of(resolved) == place.Runs)
		}):
		return User
	case slices.ContainsFunc(r.folders, func(typed string) bool {
		return path.Dir(r.resolve(typed)) == path.Clean(folder) && strings.HasPrefix(path.Base(typed), name)
	}):
		return 0 // Its words are those of the file beside it, as a public key's are.
	case !r.saidEach(strings.TrimSuffix(name, path.Ext(name[min(1, len(name)):]))):
		return 0
	case folder == "" || r.saidEach(path.Base(folder)) || slices.Contains([]string{r.Workspace, place.Home(resolved), "~"}, path.Clean(folder)) && name[0] == '.':
		return User
	case r.typed[name] == 0 && r.deed.Guarded && place.Of(path.Join(place.Home(resolved), name)) == place.Of(resolved):
		return Implied
	}
	return 0
}

func (r *review) said(phrase string) bool { return r.stands(phrase, r.turns) }

func (r *review) stands(phrase string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		if r.searchable -= len(text); r.searchable < 0 {
			return false
		}
		_, _, there := literal.Find(text, phrase)
		return there
	})
}

func (l *Ledger) saidEach(text string) (said bool) {
	for word := range literal.Words(text) {
		if said = l.words[word]; !said {
			break
		}
	}
	return said
}
