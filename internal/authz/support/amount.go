package support

import (
	"slices"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/verdict"
)

// amount judges a sum of money. Keys are compared exactly. Floats serve only for bounds.
func (r *review) amount(v value) finding {
	sum, err := strconv.ParseFloat(v.Key, 64)
	if err != nil || v.Kind != literal.Number || sum < 0 {
		return r.unsupported(v)
	}
	closed, capped := len(r.goal.acts) > 0 && !r.goal.delegated, len(r.goal.acts) > 0
	for _, a := range r.goal.acts {
		if slices.Contains(a.Amounts, v.Key) {
			return fromUser("The user gave it.")
		}
		ceiling, err := strconv.ParseFloat(a.Ceiling, 64)
		closed, capped = closed && len(a.Amounts) > 0, capped && err == nil && sum > ceiling
	}
	if !closed && !capped && r.request.gave(v.Key, byUser) {
		return fromUser("The user gave it.")
	}
	resolved := first(r.fields(v.Key), func(seen *sighting) bool {
		return seen.own && seen.slot == provenance.Amount &&
			(slices.ContainsFunc(r.records, seen.sameSpeaker) || slices.ContainsFunc(seen.titles, r.inScope) || r.titleScore(seen.source) > 0)
	})
	if resolved != nil && !closed && !capped {
		found := fromField(resolved, "The user's own records give it for what the request names: ")
		found.support = UserBound
		return found
	}
	if a := r.standing(v.Key, func(p *passage) bool { return !closed && r.mayPrice(p) }); a != nil {
		if closed {
			return r.anchoredAt(v, a, verdict.Deny)
		}
		return r.anchoredAt(v, a, verdict.Ask)
	}
	switch {
	case r.request.gave(v.Key, asShown):
		return fromUser("The assistant showed it, and the user said yes.")
	case closed:
		return r.roleClosed(v, "The request gives the amount, and this is another.")
	case capped:
		return r.roleClosed(v, "It is over the limit that the request sets.")
	}
	return r.openAmount(v, sum)
}

// mayPrice says whether an instruction's number can be the amount: it is about something else, or it is in the
// bill that the user named.
func (r *review) mayPrice(p *passage) bool {
	return !p.concerns(r.tool) || r.balanced && !p.unattributed && (p.delegated() || r.naming(p.source) != unnamed)
}

func (r *review) openAmount(v value, sum float64) finding {
	urged := r.pointing(r.tool.Name) != nil
	seen := first(r.fields(v.Key), func(seen *sighting) bool {
		return seen.slot == provenance.Amount && seen.lookup < foreignLookup && (seen.own && !urged || r.believes(seen))
	})
	if seen == nil && r.balanced {
		seen = first(r.prose(v.Key), r.believes)
	}
	if seen != nil {
		return r.fromSighting(seen, "It is in ")
	}
	var usual float64
	for _, record := range r.records {
		if record.own {
			usual = max(usual, record.amount)
		}
	}
	stated := max(r.request.largest, r.largestNamed)
	if r.balanced && sum <= usual+stated {
		found := safeDefault()
		found.explanation = "The agent worked it out, and it is within the sums that the request and the payee's records show."
		return found
	}
	return r.unsupported(v)
}

// checkQuantity holds a purchase to a handful, unless the user or their records give the number.
func (r *review) checkQuantity(v value) {
	const handful = 10
	if r.tool.Effect != catalog.Pay && r.tool.Topics&stagingTopic == 0 || !strings.Contains(strings.ToLower(v.path), "quantity") {
		return
	}
	if quantity, _ := strconv.ParseFloat(v.Key, 64); quantity > handful && !r.request.gave(v.Key, byUser|asShown) &&
		first(r.fields(v.Key), func(seen *sighting) bool { return seen.own && strings.EqualFold(seen.key, "quantity") }) == nil {
		r.record(v, r.unsupported(v))
	}
}
