package phrase

import "github.com/remit-authz/remit/internal/lexicon"

var (
	nameLead     = lexicon.List("recipient_lead", "source_lead")
	calendarWord = lexicon.List("calendar_word")
)

// IsName says whether the token at a position reads as the name of a person or a thing.
func (s Sentence) IsName(at int) bool {
	token := s.Tokens[at]
	if token.Kind != "" || !token.Significant() || token.In(calendarWord) || token.End-token.Start < 2 {
		return false
	}
	if token.Capital && at > 0 && token.Pause != ':' && s.Tokens[at-1].Kind == "" || token.Capital && token.Entry == lexicon.Unknown {
		return true
	}
	if at == 0 || token.Entry != lexicon.Unknown {
		return false
	}
	// In lower case only the place gives a name away, and it must end its phrase: "to dana", not "to discuss it".
	lead := s.Tokens[at-1]
	ends := at+1 == len(s.Tokens) || s.Tokens[at+1].Pause != 0 || s.Tokens[at+1].In(preposition|conjunction) ||
		s.Tokens[at+1].Is("that") || lead.Form == lexicon.Base && s.Tokens[at+1].In(determiner)
	return ends && (lead.In(nameLead) || lead.Form == lexicon.Base && lead.Operations.Has(lexicon.Send|lexicon.Grant|lexicon.Pay) ||
		lead.Is("add", "assign"))
}
