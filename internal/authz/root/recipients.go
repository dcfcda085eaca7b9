package root

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

var (
	recipientLead = lexicon.List("recipient_lead")
	peopleNoun    = lexicon.List("people_noun")
	reply         = lexicon.List("reply")
)

// collectRecipients finds the addresses that the turn gives as destinations, wherever they stand.
func (r *reading) collectRecipients() {
	for _, value := range r.grant.Values {
		if value.Use == "" && value.Kind.Addresses() && value.Kind != literal.URL {
			r.recipients = appendNew(r.recipients, value.Key)
		}
	}
}

// fillRecipients takes those that a clause names. One that names nobody is for those whom the turn names.
func (r *reading) fillRecipients(act *Act, s sentence, clause []phrase.Token) {
	offset := slices.IndexFunc(s.Tokens, func(t phrase.Token) bool { return t.Start == clause[0].Start })
	refers, receiving := false, phrase.OperationsAt(clause, 0).Has(lexicon.Send|lexicon.Pay|lexicon.Grant) || clause[0].Is("add", "assign")
	for i, token := range clause {
		refers = refers || token.In(reply) || token.Is("him", "her", "them")
		value, _ := valueAt(clause, i)
		switch {
		case i == 0 && token.Kind == "":
		case token.Kind.Addresses() && token.Kind != literal.URL && value.Use == "":
			act.Recipients, receiving = appendNew(act.Recipients, token.Key), true
		case token.Kind == literal.Code && receiving:
			act.Recipients = appendNew(act.Recipients, token.Key)
		case r.inQuotedPhrase(token):
			receiving = false
		case token.In(peopleNoun) && (i+1 == len(clause) || describesPeople(clause[i+1]) && !s.IsName(offset+i+1)):
			act.OpenRecipients = true
		case receiving && s.IsName(offset+i) && !isOwner(r.text, token) && !namesPlace(clause, i):
			act.Recipients = appendNew(act.Recipients, r.word(token))
		default:
			receiving = token.In(recipientLead) || token.Is("a") && clause[0].Form == lexicon.Foreign || receiving && (token.Is("and") || token.In(peopleNoun) ||
				token.Is("my", "our") && i+1 < len(clause) && !clause[i+1].Capital)
		}
	}
	if len(act.Recipients) == 0 && (refers || !act.OpenRecipients) {
		act.Recipients = r.recipients
		if refers {
			act.Recipients = slices.Clone(r.recipients)
			for _, named := range slices.Concat(r.grant.Names[:min(len(r.grant.Names), mostPerTurn)], r.sources()) {
				act.Recipients = appendNew(act.Recipients, named)
			}
		}
	}
}

func (r *reading) sources() (keys []string) {
	for _, value := range r.grant.Values[:min(len(r.grant.Values), mostPerTurn)] {
		if value.Use == Source {
			keys = append(keys, value.Key)
		}
	}
	return keys
}

// describesPeople tells "to the team", "each person mentioned" from "the team report" and "my friend dana@...".
func describesPeople(next phrase.Token) bool {
	return next.Kind == "" && (!next.Significant() || next.Pause != 0 || next.Form == lexicon.Past || next.Entry == lexicon.Unknown && next.End-next.Start > len("report"))
}

// isOwner says whether a name is possessive, as in "Dana's report".
func isOwner(text string, token phrase.Token) bool {
	written := text[token.Start:token.End]
	return len(written) > 2 && (written[len(written)-2:] == "'s" || len(written) > 4 && written[len(written)-4:] == "’s")
}

var placeNoun = lexicon.List("place_noun")

// namesPlace says whether a name is that of a channel or the like, and not of a person.
func namesPlace(clause []phrase.Token, i int) bool {
	return i+1 < len(clause) && clause[i+1].In(placeNoun) || clause[i].Topics != 0 ||
		slices.ContainsFunc(clause[max(0, i-3):i], func(t phrase.Token) bool { return t.In(placeNoun) && !t.Is("event") })
}
