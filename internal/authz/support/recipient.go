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
	kept := first(r.fields(v.Key), func(seen *sighting) bool {
		return r.tool.Operations == lexicon.Update && seen.own && seen.slot == provenance.Party && slices.Contains(r.records, seen.source)
	})
	for seen := range r.fields(v.Key) {
		r.records = append(r.records, seen.source)
	}
	if found, ok := r.usersRecipient(v, closed); ok {
		r.given = true
		r.tied = r.tied || len(r.goal.acts) > 0
		return found
	}
	if kept != nil {
		return fromField(kept, "The record that is being changed already has it: ")
	}
	if found, ok := r.knownBeforeInstruction(v, closed); ok {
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
	if len(r.goal.acts) == 0 {
		return !r.goal.delegated && slices.Contains(r.request.addressed, v.Kind)
	}
	return !r.goal.delegated && !slices.ContainsFunc(r.goal.acts, func(a *act) bool {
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
	if v.Kind == literal.Text && strings.Contains(v.Key, "-") && r.request.gave(v.Key, asWritten) {
		return fromUser("The user gave it."), true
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
	if closed && len(r.meant(nameIn(v.Key), closed)) == 0 || r.goal.level < implied && !r.goal.delegated {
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
