package reading

import (
	"slices"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/lexicon"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// splitAtSums cuts "pay Kit 40 and the landlord 2,500" so that each sum stays with its payee.
func splitAtSums(clause phrase.Clause) (parts [][]phrase.Token) {
	tokens, start, sums, cut := clause.Tokens, 0, 0, 0
	for i := range tokens {
		if sums > 0 && cut <= start && (tokens[i].Pause == ',' || tokens[i].In(conjunction)) {
			cut = i
		}
		if !isSum(clause, tokens, i) {
			continue
		}
		if sums++; sums > 1 && cut > start {
			parts, start, sums = append(parts, tokens[start:cut]), cut, 1
		}
	}
	return append(parts, tokens[start:])
}

// isSum takes a bare number for money only where it is paid, and no noun makes it a label or a count: not "invoice 4821".
func isSum(clause phrase.Clause, tokens []phrase.Token, i int) bool {
	switch {
	case phrase.IsMoney(tokens, i):
		return true
	case tokens[i].Kind != literal.Number, tokens[i].Percent, !slices.Contains(clause.Operations, "pay"), isDay(tokens, i):
		return false
	case i+1 < len(tokens) && tokens[i+1].Pause == 0 && tokens[i+1].Significant():
		return false
	}
	return !isLabelled(tokens, i) || tokens[i-1].In(peopleNoun) || tokens[i-1].Capital && tokens[i-1].Topics == nil
}

// isLabelled says whether a number follows a noun, and so names something.
func isLabelled(tokens []phrase.Token, i int) bool {
	if i == 0 || tokens[i-1].Kind != "" || !tokens[i-1].Significant() {
		return false
	}
	first := tokens[0]
	mayBeVerb := first.Operations != nil || first.Entry == lexicon.Unknown && first.Capital && len(first.Text) >= len("send")
	return i > 1 || !mayBeVerb
}

// isDay keeps "June 13" from naming the file whose id is 13.
func isDay(tokens []phrase.Token, i int) bool {
	return phrase.Has(tokens[max(0, i-1):min(len(tokens), i+2)], calendarWord)
}
