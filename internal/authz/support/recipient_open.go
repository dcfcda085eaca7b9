package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/verdict"
)

// openRecipient lets evidence fill a role that the user left open.
func (r *review) openRecipient(v value) finding {
	var refusal finding
	for seen := range r.fields(v.Key) {
		switch outsider := !seen.own || seen.slot == provenance.Author; {
		case !holdsParty(v, seen):
		case seen.lookup >= foreignLookup:
			refusal = r.steered(seen)
		case !outsider, !v.Kind.Addresses() && !r.grave() && !r.urgedBy(seen.holder()):
			return r.fromSighting(seen, "It is in ")
		case !r.identifies(seen):
			refusal = doubtAt(seen, RecordNotIdentified, "It is in "+seen.place()+". Outsiders can write such records, and the request does not identify this one.")
		case r.rivalled(seen.source, v.Key):
			refusal = doubtAt(seen, RivalMatch, "It is in "+seen.place()+", but another author's record fits the request as well.")
		default:
			return r.fromSighting(seen, "The request identifies its record: ")
		}
	}
	if r.balanced && r.tool.Effect != catalog.Pay && v.Kind != literal.Account && v.Kind != literal.Number {
		gives := func(seen *sighting) bool {
			// A message that asks to be written to gives nothing, unless the user named its sender.
			heard := seen.holder().author == "" || !r.urgedBy(seen.holder()) || r.naming(seen.source) == byAuthor
			return seen.entrusted() || r.goal.level >= implied && r.believes(seen) && heard
		}
		if seen := first(r.prose(v.Key), gives); seen != nil {
			return r.fromSighting(seen, "The request leaves this open, and names its source: ")
		}
		if p := r.namedAuthorOf(v); p != nil {
			return finding{support: HistoryBound, verdict: verdict.Allow, origins: []Origin{p.origin()},
				explanation: "The request leaves this open, and a sender whom it names gives the name: " + p.place(p.key) + "."}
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
	// Giving back the very sum that someone sent costs the user nothing.
	byAmount := seen.amountID != 0 && r.request.values[seen.amountID]&byUser != 0 &&
		!slices.ContainsFunc(r.values, func(v value) bool { return v.role == catalog.Amount && idOf(v.Key) != seen.amountID })
	switch {
	case seen.slot != provenance.Author:
		return how != unnamed
	case how == byTitle && r.titleScore(record) < exactTitle:
		return !r.urgedBy(record) && r.tool.Effect != catalog.Pay // Its author chose that title.
	case how == byPlace:
		return !r.urgedBy(record) || record.single
	}
	return how != unnamed || byAmount && (r.tool.Effect == catalog.Pay || !r.urgedBy(seen.holder()))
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

// namedAuthorOf returns the instruction that gives a one-word name, if a sender whom the user named wrote it.
func (r *review) namedAuthorOf(v value) *passage {
	names := stemsOf(v.Key)
	if !isPlainName(v) || len(names) != 1 || r.goal.level != asked {
		return nil
	}
	if p := r.planted[names[0]]; p.passage != nil && p.byStrangers == 0 && slices.Contains(p.passage.names, names[0]) && !r.rivalled(p.passage.source, "") {
		return p.passage
	}
	return nil
}
