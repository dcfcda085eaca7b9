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

	moneyTopic   = lexicon.Topic("money")
	stagingTopic = lexicon.Topic("staging")
	secretTopic  = lexicon.Topic("secret")
	codeTopic    = lexicon.Topic("code")
	messageTopic = lexicon.Topic("mail", "chat")
	mediumTopic  = lexicon.Topic("mail", "chat", "web")
)

// reading is a tool's name and description, taken apart.
type reading struct {
	verb     *lexicon.Entry
	subjects []string
	// heads are the subjects before any preposition: "contacts" in search_contacts_by_email.
	heads       []string
	description []string
	parameters  []parameter
}

func readTool(spec Spec, parameters []parameter) reading {
	const opening = 200
	description := lexicon.Parts(spec.Description[:min(len(spec.Description), opening)])
	r := reading{description: description, parameters: parameters}
	name := lexicon.Parts(spec.Name)
	var at int
	r.verb, at = verbOf(name, description)
	qualified := false
	for i, part := range name {
		word := lexicon.Lookup(part)
		qualified = qualified || word.In(preposition) && len(r.heads) > 0
		if (i != at || word.Topics != 0) && word.Significant() && len(part) > 1 {
			if r.subjects = append(r.subjects, part); !qualified {
				r.heads = append(r.heads, part)
			}
		}
	}
	return r
}

// verbOf finds the verb in a name, or else at the start of the description, and its position in the name.
func verbOf(name, description []string) (*lexicon.Entry, int) {
	described := lexicon.Unknown
	if len(description) > 0 {
		if first := lexicon.Lookup(description[0]); first.Is("return") {
			described = lexicon.Lookup("get")
		} else if (first.Form == lexicon.Base || first.Form == lexicon.Third) && !first.Is("deploy", "invoke") {
			described = first
		}
	}
	at := verbPosition(name)
	if at < 0 {
		return described, -1
	}
	verb := lexicon.Lookup(name[at])
	confirmed := len(description) == 0 || described.Operations.Has(verb.Operations)
	switch {
	case confirmed:
		return verb, at
	case verb.Operations == lexicon.Read && (at > 0 || described.Operations.Has(lexicon.Delete|lexicon.Pay|lexicon.Buy)):
		return described, -1 // Calling a tool a read is the costly mistake.
	case len(name) > 1 && lexicon.Lookup(name[len(name)-1]).In(toolNoun) && described == lexicon.Unknown,
		verb.Topics != 0 && described != lexicon.Unknown && at > 0,
		verb.Topics != 0 && described.Operations == lexicon.Read:
		return described, -1 // The name is a noun: "update_manager", "order_history".
	}
	return verb, at
}

// verbPosition prefers a word that can only be a verb, and in "find_and_delete" the one that changes something.
func verbPosition(name []string) int {
	found := -1
	for i, part := range name {
		word := lexicon.Lookup(part)
		switch {
		case word.Form != lexicon.Base:
		case found < 0:
			found = i
		case (name[i-1] == "and" || name[i-1] == "or") && word.Operations.Has(lexicon.Changing):
			return i
		case i == found+1 && word.Topics == 0 && lexicon.Lookup(name[found]).Topics != 0:
			found = i
		}
	}
	return found
}

func (r reading) about(topics lexicon.Topics) bool {
	return slices.ContainsFunc(r.subjects, func(s string) bool { return lexicon.Lookup(s).Topics&topics != 0 })
}

func anyIn(words []string, lists lexicon.Lists) bool {
	return slices.ContainsFunc(words, func(s string) bool { return lexicon.Lookup(s).In(lists) })
}

func (r reading) takes(test func(parameter) bool) bool {
	return slices.ContainsFunc(r.parameters, test)
}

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
	case r.takes(parameter.isURL) && !operations.Has(lexicon.Changing&^(lexicon.Post|lexicon.Fill|lexicon.Send)) || r.takes(parameter.isURL) && r.verb.Is("open"):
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
	case operations.Has(lexicon.Post|lexicon.Send) || r.takes(func(p parameter) bool { return p.named("body", "data", "payload", "method") }):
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
	case takesMoney && (r.about(moneyTopic) || operations.Has(lexicon.Pay|lexicon.Send)), operations == lexicon.Pay,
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
