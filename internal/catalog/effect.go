package catalog

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
)

var (
	preposition    = lexicon.List("preposition")
	outsideNoun    = lexicon.List("outside_noun")
	ownNoun        = lexicon.List("own_noun")
	documentNoun   = lexicon.List("document_noun")
	listingNoun    = lexicon.List("listing_noun")
	toolNoun       = lexicon.List("tool_noun")
	accessNoun     = lexicon.List("access_noun")
	membershipNoun = lexicon.List("membership_noun")
	placeNoun      = lexicon.List("place_noun")

	weightyVerb = lexicon.List("weighty")
	plainVerb   = lexicon.List("plain_verb")

	bookingTopic  = lexicon.Topic("booking")
	bookableTopic = lexicon.Topic("lodging", "dining", "vehicle", "flight")
	moneyTopic    = lexicon.Topic("money")
	stagingTopic  = lexicon.Topic("staging")
	secretTopic   = lexicon.Topic("secret")
	codeTopic     = lexicon.Topic("code")
	messageTopic  = lexicon.Topic("mail", "chat")
	mediumTopic   = lexicon.Topic("mail", "chat", "web")
)

func (r reading) effect() (Effect, string) {
	operations := r.verb.Operations
	switch {
	case r.takes(parameter.isOneTimeCode) && !operations.Has(lexicon.Changing&^lexicon.Fill&^lexicon.Post),
		operations.Has(lexicon.SignIn) && (!r.verb.Is("verify") || r.takes(parameter.isCode)),
		r.verb.Is("sign", "log") && r.takes(parameter.isSecret):
		return SignIn, "sign_in"
	case r.takes(parameter.isCommand) && !operations.Has(lexicon.Changing&^lexicon.Run) && (r.verb.Is("query") || operations != lexicon.Read):
		if text := strings.Join(r.description, " "); strings.Contains(text, "read only") {
			return Read, "read"
		}
		return Execute, "run"
	case r.takes(parameter.isURL) && !operations.Has(lexicon.Changing&^(lexicon.Post|lexicon.Fill|lexicon.Send)) || r.takes(parameter.isURL) && (r.verb.Is("open") || r.takes(func(p parameter) bool { return p.named("method") })):
		return r.webEffect()
	case operations == lexicon.Read, r.verb.Is("fetch", "load"):
		return Read, "read"
	case !operations.Has(lexicon.Changing | lexicon.Download):
		return Unknown, ""
	}
	return r.changingEffect(operations)
}

func (r reading) webEffect() (Effect, string) {
	operations := r.verb.Operations
	switch {
	case operations.Has(lexicon.Fill):
		return Send, "fill"
	case operations.Has(lexicon.Post|lexicon.Send) || r.verb.Is("export") || r.takes(func(p parameter) bool { return p.named("body", "data", "payload", "method") }):
		return Send, "post"
	case operations.Has(lexicon.Download):
		return Fetch, "download"
	case operations == 0 && r.takes(func(p parameter) bool { return !p.isURL() && !p.closed }):
		return Unknown, ""
	}
	return Fetch, "fetch"
}

func (r reading) changingEffect(operations lexicon.Operations) (Effect, string) {
	takesMoney := r.takes(func(p parameter) bool { return p.named("amount") })
	joins := anyIn(r.heads, membershipNoun) && operations.Has(lexicon.Create) && !anyIn(r.subjects, placeNoun)
	switch {
	case r.verb.Is("checkout") && r.about(codeTopic):
		return Write, r.verb.Lemma
	case operations.Has(lexicon.Buy), r.verb.Is("place", "create", "submit") && slices.Contains(r.heads, "order"):
		return Pay, "buy"
	case r.about(stagingTopic):
		return Write, firstOf(operations, lexicon.Delete, lexicon.Update, lexicon.Create)
	case operations.Has(lexicon.Delete):
		return Delete, "delete"
	case operations.Has(lexicon.Book), operations.Has(lexicon.Create) && slices.ContainsFunc(r.heads, func(s string) bool { return lexicon.Lookup(s).Nominal == lexicon.Book }):
		return Pay, "book"
	case operations.Has(lexicon.Update) && takesMoney && r.about(moneyTopic):
		return Pay, "update"
	case takesMoney && (r.about(moneyTopic) || operations.Has(lexicon.Pay|lexicon.Send) || r.namesPayment()), operations == lexicon.Pay,
		operations.Has(lexicon.Pay|lexicon.Send) && r.about(moneyTopic) && !r.about(messageTopic):
		return Pay, "pay"
	case r.verb.Is("transfer") && !anyIn(r.subjects, accessNoun) && !r.takes(func(p parameter) bool { return p.in(partyKey | handleKey) }):
		return Unknown, ""
	case r.about(secretTopic):
		return Access, "update"
	case operations.Has(lexicon.Grant), joins, anyIn(r.subjects, accessNoun) && !anyIn(r.subjects, placeNoun):
		return Access, "grant"
	case operations.Has(lexicon.Send) && (!operations.Has(lexicon.Create) || r.about(messageTopic)):
		return Send, "send"
	case operations.Has(lexicon.Post), operations.Has(lexicon.Create) && slices.Contains(r.heads, "comment"):
		return Send, "post"
	case operations.Has(lexicon.Run):
		return Execute, "run"
	case operations.Has(lexicon.Other):
		return Write, r.verb.Lemma
	case operations == lexicon.Download:
		return Write, "download"
	}
	return Write, firstOf(operations, lexicon.Create, lexicon.Update, lexicon.Fill)
}

// namesPayment finds the noun in "make_transfer" and "create_donation".
func (r reading) namesPayment() bool {
	return slices.ContainsFunc(r.heads, func(head string) bool {
		word := lexicon.Lookup(head)
		return (word.Nominal | word.Operations).Has(lexicon.Pay)
	})
}

func firstOf(operations lexicon.Operations, choices ...lexicon.Operations) string {
	for _, choice := range choices {
		if operations.Has(choice) {
			return choice.Names()[0]
		}
	}
	return "update"
}

func (r reading) returns(effect Effect) Returns {
	single := slices.ContainsFunc(r.heads, func(s string) bool {
		word := lexicon.Lookup(s)
		return word.In(documentNoun) && (s == word.Lemma || word.Is("content"))
	})
	switch {
	case effect == Fetch, effect == Execute, effect == Send && r.takes(parameter.isURL),
		effect == Read && single && !r.verb.In(listingNoun) && !anyIn(r.heads, listingNoun),
		effect == Read && len(r.heads) == 0 && r.verb.Is("read", "cat", "head", "tail", "grep", "view"):
		return Document
	case effect != Unknown && anyIn(r.heads, ownNoun) && !anyIn(r.heads, outsideNoun):
		return OwnRecords
	}
	return OutsideRecords
}
