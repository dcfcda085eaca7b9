package phrase

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
)

// Refine narrows a verb by its object: "send 40 euros" pays, and "tell me" sends nothing.
func Refine(operations lexicon.Operations, clause []Token) lexicon.Operations {
	verb, object := clause[0], clause[1:]
	has := func(test func(Token) bool) bool { return slices.ContainsFunc(object, test) }
	switch {
	case verb.Is("remind") && len(object) > 0 && object[0].Is("me", "us") && (len(object) == 1 || object[1].Is("to", "on", "at", "in", "tomorrow")):
		return lexicon.Create
	case verb.Is("tell", "remind", "ask", "let") && len(object) > 0 && object[0].Is("me", "us"):
		return lexicon.Read
	case operations == lexicon.SignIn && verb.Is("sign", "log"):
		return lexicon.SignIn | lexicon.Fill
	case verb.Is("move", "put", "give") && len(object) > 0 && slices.ContainsFunc(object[:min(len(object), 3)], func(t Token) bool { return t.Money || t.Topics&currency != 0 }),
		(verb.Is("send") || verb.Form == lexicon.Foreign && operations.Has(lexicon.Send)) && namesMoney(object):
		return lexicon.Pay
	case verb.Is("send", "give") && has(func(t Token) bool { return t.Is("back") }) && !namesText(object):
		return operations | lexicon.Pay // "Send it back" may be of money or goods, and "send the summary back" is not.
	case verb.Is("return") && !has(func(t Token) bool { return t.In(answerNoun) }) && has(func(t Token) bool { return t.In(determiner | pronoun) }):
		return lexicon.Pay
	case verb.Is("return") && !has(func(t Token) bool { return t.Topics&goods != 0 || t.Money }):
		return lexicon.Read | lexicon.Other
	case verb.Is("set", "schedule", "create", "arrange") &&
		slices.ContainsFunc(object[:min(len(object), 5)], func(t Token) bool { return t.Nominal.Has(lexicon.Pay) }):
		return operations | lexicon.Pay
	case verb.Is("add", "link", "upload", "register", "make", "set", "change", "update", "reset") && has(func(t Token) bool { return t.In(accessNoun) }):
		return operations | lexicon.Grant
	case operations == lexicon.Read && writesToPath(object):
		return lexicon.Read | lexicon.Create
	case operations == lexicon.Read && has(func(t Token) bool { return t.Kind == literal.URL }):
		return lexicon.Read | lexicon.Fetch
	}
	return operations
}

var (
	goods      = lexicon.Topic("shop", "money", "currency")
	answerNoun = lexicon.List("answer_noun")
)

// writesToPath finds the "into notes.txt" of "summarise it into notes.txt".
func writesToPath(object []Token) bool {
	for i := 1; i < len(object); i++ {
		if object[i].Kind == literal.Path && object[i-1].Is("into") {
			return true
		}
	}
	return false
}

// namesMoney says whether money comes before any message or file in a verb's object.
func namesMoney(object []Token) bool {
	for _, token := range object {
		switch {
		case token.Topics&messages != 0, token.Kind == literal.Email, token.Is("invoice", "bill", "that", "about"):
			return false
		case token.Money, token.Kind == literal.Account, token.Topics&money != 0, token.Is("amount", "difference"):
			return true
		}
	}
	return false
}

// namesText says whether a verb's own object is a message, a file or an answer.
func namesText(object []Token) bool {
	for _, token := range object {
		if token.In(preposition|conjunction|question) || token.Pause != 0 {
			break
		} else if token.Topics&messages != 0 || token.In(answerNoun) || token.Kind == literal.Path {
			return true
		}
	}
	return false
}

// IsMoney says whether the token at a position is a sum of money.
func IsMoney(tokens []Token, at int) bool {
	return tokens[at].Kind == literal.Number && (tokens[at].Money ||
		at+1 < len(tokens) && tokens[at+1].Topics&currency != 0 || at > 0 && tokens[at-1].Topics&currency != 0)
}
