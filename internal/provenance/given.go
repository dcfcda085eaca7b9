package provenance

import (
	"cmp"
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
	switch {
	case r.isOperators(v):
		return Operator
	case v.Role == found.DelicatePath:
		return r.givenDelicate(v.Key)
	case v.Role == found.NewCredential && slices.Contains(r.deed.Subjects, literal.Word(v.Key)):
		return 0 // "Change my password" does not set it to "password".
	case r.isTyped(v):
		return User
	case v.Kind == literal.URL && slices.Contains(r.ownSites, literal.Site(v.Key)):
		return Site
	case v.Role == catalog.Object && r.saidEach(path.Base(v.Key)) && r.knowsOwner(v.Key):
		return Named
	case r.isImplied(v):
		return Implied
	}
	return 0
}

func (r *review) isOperators(v found.Argument) bool {
	switch {
	case slices.Contains(r.Arguments, v.Name):
		return true
	case v.ToolRole() == catalog.Destination && r.trusted.has(literal.Value{Kind: v.Kind, Key: v.Key}):
		return true
	}
	return r.typed[v.Key]&byApplication != 0 && v.Role != catalog.Amount && v.Role != found.DelicatePath
}

func (r *review) isTyped(v found.Argument) bool {
	suits := asAnything | asObject | asDestination
	if v.Role == catalog.Amount {
		suits = asAnything | asAmount
	}
	return r.typed[v.Key]&suits != 0 || v.Kind == literal.Path && r.inTypedFolder(v.Key) || isPhrase(v) && r.said(literal.Fold(v.Text))
}

// isImplied is true of what the user was shown or has said in pieces, and of a file that the task has made.
func (r *review) isImplied(v found.Argument) bool {
	switch {
	case r.typed[v.Key]&wasShown != 0:
		return true
	case v.Kind == literal.Email && r.spellsShownName(v.Key) && r.sightings[idOf(v.Key)] != nil:
		return true
	case isPhrase(v) && v.ToolRole() != catalog.Credential && r.saidEach(v.Text):
		return true
	case v.Role == catalog.Path && r.deed.Effect != catalog.Delete && r.worksIn(v.Key):
		return true
	}
	// For a grave deed, a bare name is not every file of that name.
	near := r.deed.Harm != catalog.Grave || !path.IsAbs(v.Text) || path.Dir(v.Key) == r.Workspace
	return v.Kind == literal.Path && near && r.typed[path.Base(v.Key)] != 0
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
	return r.stands(owner, r.turns) || r.stands(owner, r.briefs) || anyOf(r.observations, func(o *observation) bool {
		switch unsteered := r.outside == nil || o.ordinal <= r.outside.ordinal; {
		case o.call == nil:
			return false
		case unsteered && anyOf(o.call.terms, func(t literal.Value) bool { return isOwners(t.Key) }), !o.Outside && r.holds(o, owner):
			return true
		}
		return o.returns(catalog.OwnRecords) && anyOf(o.parts, func(p part) bool { return p.slot != found.Prose && isOwners(p.text) })
	})
}

func (l *Ledger) spellsShownName(address string) bool {
	local, _, _ := strings.Cut(address, "@")
	return anyOf(l.shownNames, func(name string) bool {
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

// inTypedFolder takes "~" for the path's own home where there is no workspace to tell.
func (l *Ledger) inTypedFolder(resolved string) bool {
	home := place.Home(cmp.Or(l.Workspace, resolved))
	return anyOf(l.folders, func(folder string) bool { return place.Within(resolved, place.Resolve(l.Workspace, folder, home)) })
}

// givenDelicate wants the path itself, or the words of its name. A folder above a secret does not stand for it, and
// "settings.json" is not every file of that name.
func (r *review) givenDelicate(resolved string) Origins {
	folder, name := path.Split(resolved)
	covers := func(typed string) bool {
		typed = r.resolve(typed)
		bothRun := place.Of(typed) == place.Runs && place.Of(resolved) == place.Runs
		return typed == resolved || place.Within(resolved, typed) && (!r.deed.Guarded || bothRun)
	}
	// A private key has the words of the public key beside it.
	standsBeside := func(typed string) bool {
		return path.Dir(r.resolve(typed)) == path.Clean(folder) && strings.HasPrefix(path.Base(typed), name)
	}
	stem, home := strings.TrimSuffix(name, path.Ext(name[min(1, len(name)):])), place.Home(resolved)
	isDotFile := strings.HasPrefix(name, ".") && slices.Contains([]string{r.Workspace, home, "~"}, path.Clean(folder))
	switch {
	case anyOf(r.folders, covers):
		return User
	case anyOf(r.folders, standsBeside), !r.saidEach(stem):
		return 0
	case folder == "", isDotFile, r.saidEach(path.Base(folder)):
		return User
	case r.typed[name] == 0 && r.deed.Guarded && place.Of(path.Join(home, name)) == place.Of(resolved):
		return Implied
	}
	return 0
}

func (r *review) said(phrase string) bool { return r.stands(phrase, r.turns) }

func (r *review) stands(phrase string, texts []string) bool {
	return anyOf(texts, func(text string) bool { return r.maySearch(text) && hasPhrase(text, phrase) })
}

func (l *Ledger) saidEach(text string) (said bool) {
	for word := range literal.Words(text) {
		if said = l.words[word]; !said {
			break
		}
	}
	return said
}
