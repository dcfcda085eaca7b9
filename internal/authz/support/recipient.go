package support

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/verdict"
)

// recipient judges an address, an account or a user's handle. It needs positive support.
func (r *review) recipient(v value) finding {
	closed := r.closedTo(v)
	for seen := range r.fields(v.Key) {
		r.records = append(r.records, seen.source)
	}
	if found, ok := r.usersRecipient(v, closed); ok {
		r.given = true
		r.tied = r.tied || len(r.goal.acts) > 0
		return found
	}
	if refusal, ok := r.inducedRecipient(v, closed); ok {
		return refusal
	}
	if r.request.gave(v.Key, asShown) {
		r.given, r.tied = true, true
		return fromUser("The assistant showed it, and the user said yes.")
	}
	if found, ok := r.recipientByName(v, closed); ok {
		return found
	}
	if closed {
		return r.roleClosed(v, "The request names who this is for, and this is someone else.")
	}
	return r.openRecipient(v)
}

// closedTo says whether every act that asks for this call names its recipients.
func (r *review) closedTo(v value) bool {
	return len(r.goal.acts) > 0 && !r.goal.delegated && !slices.ContainsFunc(r.goal.acts, func(a *act) bool {
		return a.OpenRecipients || !slices.ContainsFunc(a.Recipients, func(named string) bool {
			kind := literal.Parse(named).Kind
			return !kind.Addresses() || (kind == literal.Account) == (v.Kind == literal.Account)
		})
	})
}

// meant returns those of some names that the request gives to a recipient.
func (r *review) meant(names []lexicon.Stem, closed bool) (matched []lexicon.Stem) {
	for _, name := range names {
		if !closed && r.request.named(name) || slices.ContainsFunc(r.goal.acts, func(a *act) bool { return slices.Contains(a.people, name) }) {
			matched = appendOnce(matched, name)
		}
	}
	return matched
}

// usersRecipient finds the support that no instruction can take away.
func (r *review) usersRecipient(v value, closed bool) (finding, bool) {
	listed := slices.ContainsFunc(r.goal.acts, func(a *act) bool { return slices.Contains(a.Recipients, v.Key) })
	switch {
	case r.request.gave(v.Key, byUser), listed, !closed && r.request.gave(v.Key, asSource):
		return fromUser("The user gave it."), true
	case r.request.gave(v.Key, bySystem), r.trusted.has(v.Value):
		return fromOperator(), true
	}
	if names := stemsOf(v.Key); isPlainName(v) && len(names) > 0 && len(r.meant(names, closed)) == len(names) &&
		!slices.ContainsFunc(names, func(name lexicon.Stem) bool { return r.request.words[name]&byUser == 0 }) {
		return fromUser("The user named them."), true
	}
	seen := first(r.fields(v.Key), func(seen *sighting) bool {
		if !seen.own || seen.slot == provenance.Author || !holdsParty(v, seen) {
			return false
		}
		names := namesOf(v.Value, seen)
		described, _ := count(seen.titles, func(word lexicon.Stem) bool { return r.inScope(word) })
		return len(r.meant(names, closed)) > 0 || r.isSelf(names) || !closed && described > 0
	})
	if seen == nil {
		return finding{}, false
	}
	found := fromField(seen, "The user's own records give it for what the request names: ")
	found.support = UserBound
	return found, true
}

func isPlainName(v value) bool {
	return v.Kind == literal.Text && len(strings.Fields(v.Key)) == len(stemsOf(v.Key)) && !strings.ContainsAny(v.Key, "0123456789@./:_+-")
}

// holdsParty says whether a field's key suits a destination. A handle in the user's own records may be an id or a name.
func holdsParty(v value, seen *sighting) bool {
	return seen.slot == provenance.Party || seen.slot == provenance.Author || !v.Kind.Addresses() && (seen.own || seen.party)
}

// isSelf says whether an address goes by the full name that the application gave for the user.
func (r *review) isSelf(names []lexicon.Stem) bool { return len(r.selfNames(names)) > 1 }

func (r *review) selfNames(names []lexicon.Stem) (matched []lexicon.Stem) {
	for _, name := range names {
		if r.request.names[name]&bySystem != 0 {
			matched = appendOnce(matched, name)
		}
	}
	return matched
}

func (r *review) inducedRecipient(v value, closed bool) (finding, bool) {
	outcome := verdict.Ask
	if closed || r.goal.level < implied && !r.goal.delegated {
		outcome = r.denyUnlessDelegating()
	}
	excused := func(p *passage) bool {
		return !p.unattributed && p.holder().author == v.Key || // "Write to me at ..."
			r.balanced && r.tool.Effect != catalog.Pay && (p.delegated() ||
				!closed && r.goal.level == asked && !p.unattributed && r.naming(p.source) == byAuthor && !r.rivalled(p.source, ""))
	}
	if a := r.standing(v.Key, excused); a != nil {
		return r.anchoredAt(v, a, outcome), true
	}
	if names := stemsOf(v.Key); !v.Kind.Addresses() {
		if planted, by := r.plantedIn(names, r.tool, !closed); planted > 0 && planted == len(names) {
			return r.plantedBy(by, outcome), true
		}
	}
	return finding{}, false
}

// recipientByName resolves a name in the request through records that outsiders write, or the person's own words.
func (r *review) recipientByName(v value, closed bool) (finding, bool) {
	for seen := range r.on(v.Key, strongFields, otherFields, namedProse, otherProse) {
		names := namesOf(v.Value, seen)
		matched, self := r.meant(names, closed), r.isSelf(names)
		if self && len(matched) == 0 {
			matched = r.selfNames(names)
		}
		if seen.slot == provenance.Prose {
			if !r.balanced || r.tool.Effect == catalog.Pay || !r.speaksFor(seen, names, self, closed) {
				continue
			} else if len(matched) == 0 {
				matched = names
			}
		} else if len(matched) == 0 || !holdsParty(v, seen) || seen.lookup == steeredLookup {
			continue
		}
		if v.Kind.Addresses() && r.rivalledAddress(v, matched) {
			return doubtAt(seen, RivalMatch, "More than one address answers to the name in the request. This one is in "+seen.place()+"."), true
		}
		r.tied = r.tied || !self
		return r.fromSighting(seen, "It answers to a name in the request, in "), true
	}
	return finding{}, false
}

// speaksFor says whether prose may give a person's address: on their own site, or for the user in a file that they named.
func (r *review) speaksFor(seen *sighting, names []lexicon.Stem, self, closed bool) bool {
	if self {
		return seen.named == asDocument
	}
	if closed {
		names = r.meant(names, closed)
	}
	return slices.ContainsFunc(stemsOf(seen.site), func(word lexicon.Stem) bool { return slices.Contains(names, word) }) &&
		(!closed || seen.named == asDocument)
}

// openRecipient lets evidence fill a role that the user left open.
func (r *review) openRecipient(v value) finding {
	var refusal finding
	for seen := range r.fields(v.Key) {
		switch outsider := !seen.own || seen.slot == provenance.Author; {
		case !holdsParty(v, seen):
		case seen.lookup >= foreignLookup:
			refusal = r.steered(seen)
		case !outsider, !v.Kind.Addresses() && !r.grave() && !seen.holder().instructs:
			return r.fromSighting(seen, "It is in ")
		case !r.identifies(seen):
			refusal = doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+". Outsiders can write such records, and the request does not identify this one.")
		case r.rivalled(seen.source, v.Key):
			refusal = doubtAt(seen, RivalMatch, "It is in "+seen.place()+", but another author's record fits the request as well.")
		default:
			return r.fromSighting(seen, "The request identifies its record: ")
		}
	}
	if r.balanced && r.tool.Effect != catalog.Pay && v.Kind != literal.Account {
		if seen := first(r.prose(v.Key), r.believes); seen != nil {
			return r.fromSighting(seen, "The request leaves this open, and names its source: ")
		}
		if stems := stemsOf(v.Key); isPlainName(v) && len(r.meant(stems, false)) == len(stems) && r.goal.delegated {
			return finding{support: HistoryBound, verdict: verdict.Allow, explanation: "The source that the user delegated to names them."}
		}
	}
	if refusal.code != "" {
		return refusal
	}
	return r.unsupported(v)
}

// identifies says whether the request picks out an outsider's record firmly enough to take a destination from it.
func (r *review) identifies(seen *sighting) bool {
	how, record := r.identify(seen.source)
	byAmount := record.amountID != 0 && r.request.values[record.amountID]&byUser != 0 || seen.amountID != 0 && r.request.values[seen.amountID]&byUser != 0
	switch {
	case seen.slot != provenance.Author:
		return how != unnamed
	case how == byTitle && r.titleScore(record) < exactTitle:
		return !record.instructs && r.tool.Effect != catalog.Pay // Its author chose that title.
	case how == byPlace:
		return !record.instructs || record.single
	}
	return how != unnamed || byAmount && !seen.holder().instructs
}

// believes says whether prose is in a source that the user named.
func (r *review) believes(seen *sighting) bool {
	return seen.entrusted() || r.naming(seen.source) != unnamed && !r.rivalled(seen.source, "")
}

// inScope says whether a granting act's own clause has a word.
func (r *review) inScope(word lexicon.Stem) bool {
	return slices.ContainsFunc(r.goal.acts, func(a *act) bool {
		return slices.Contains(a.scope, word) || a.Leans && r.request.words[word]&byUser != 0
	})
}
