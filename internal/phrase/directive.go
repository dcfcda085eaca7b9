package phrase

import (
	"slices"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
)

var (
	determiner      = lexicon.List("determiner")
	pronoun         = lexicon.List("pronoun")
	person          = lexicon.List("person")
	preposition     = lexicon.List("preposition")
	copula          = lexicon.List("copula")
	modal           = lexicon.List("modal")
	obliging        = lexicon.List("obliging")
	asking          = lexicon.List("asking")
	conjunction     = lexicon.List("conjunction")
	filler          = lexicon.List("filler")
	polite          = lexicon.List("polite")
	wanting         = lexicon.List("wanting")
	musing          = lexicon.List("musing")
	light           = lexicon.List("light")
	negation        = lexicon.List("negation")
	foreignNegation = lexicon.List("foreign_negation")
	accessNoun      = lexicon.List("access_noun")
	money           = lexicon.Topic("money", "currency")
	currency        = lexicon.Topic("currency")
	messages        = lexicon.Topic("mail", "chat", "file")
)

// Mood is how firmly a verb asks.
type Mood uint8

// The moods. A Wish is an intention or a means: "I am planning to book", "by visiting".
const (
	none Mood = iota
	Wish
	Command
	Forbid
)

// Directive is a verb that asks for something, with the tokens from it up to the next one.
type Directive struct {
	Mood       Mood
	Operations lexicon.Operations
	Clause     []Token
}

// Aim returns what the directive asks for. A typed value speaks of its kind: a path, of files.
func (d Directive) Aim() lexicon.Aim {
	aim := lexicon.Aim{Operations: d.Operations, Verb: lexicon.WordOf(d.Clause[0].Lemma).Stem}
	for _, token := range d.Clause {
		if aim.Topics |= TopicsOf(token.Kind); token.Kind == "" {
			aim.Add(token.Word)
		}
	}
	return aim
}

var kindTopics = map[literal.Kind]lexicon.Topics{
	literal.Path: lexicon.Topic("file"), literal.URL: lexicon.Topic("web"), literal.Account: lexicon.Topic("money"),
}

// TopicsOf returns what a value of a kind speaks of.
func TopicsOf(kind literal.Kind) lexicon.Topics { return kindTopics[kind] }

// Directives finds what a sentence asks for. A verb that only reports ("Bob sent", "did I pay") asks nothing.
func (s Sentence) Directives() []Directive {
	var found []Directive
	var starts []int
	previous := none
	for i, token := range s.Tokens {
		if token.Operations|token.Nominal == 0 {
			continue
		}
		mood, operations := s.moodAt(i, previous), token.Operations
		if mood == none && token.Nominal != 0 {
			mood, operations = s.nominalMoodAt(i, previous), token.Nominal
		}
		if mood != none && operations != 0 {
			found, starts, previous = append(found, Directive{Mood: mood, Operations: operations}), append(starts, i), mood
		}
	}
	for i := range found {
		start, end := starts[i], len(s.Tokens)
		if i+1 < len(found) {
			end = starts[i+1]
		}
		if s.Tokens[start].Form == lexicon.Foreign && end-start == 1 {
			start = 0 // The verb ends its sentence, as in German.
		}
		found[i].Clause = s.Tokens[start:end]
		found[i].Operations = Refine(found[i].Operations, found[i].Clause)
	}
	return found
}

// before returns the token that stands before position i, skipping fillers, and its position. It is -1 where a
// clause starts at i.
func (s Sentence) before(i int) (Token, int) {
	for ; i > 0 && s.Tokens[i].Pause == 0; i-- {
		if token := s.Tokens[i-1]; !token.In(filler) {
			return token, i - 1
		}
	}
	return Token{Word: lexicon.Word{Entry: lexicon.Unknown}}, -1
}

func (s Sentence) moodAt(i int, previous Mood) Mood {
	lead, at := s.before(i)
	switch s.Tokens[i].Form {
	case lexicon.Base:
		return s.baseMoodAt(i, previous)
	case lexicon.Foreign:
		if slices.ContainsFunc(s.Tokens[max(0, i-2):min(len(s.Tokens), i+5)], func(t Token) bool { return t.In(foreignNegation) }) {
			return Forbid
		}
		return Command
	case lexicon.Gerund:
		if lead.Is("without", "avoid") {
			return Forbid
		} else if lead.Is("by", "with", "mind", "appreciate", "before", "after", "help", "start") || at < 0 && i > 0 {
			return Wish
		}
	case lexicon.Past:
		if at > 0 && lead.Is("be") && (s.Tokens[at-1].In(obliging) || s.Tokens[at-1].Is("to")) {
			return Command
		}
	}
	return none
}

func (s Sentence) baseMoodAt(i int, previous Mood) Mood {
	lead, at := s.before(i)
	if s.readsAsNoun(i, at < 0 && i > 0 || lead.In(conjunction)) {
		return none
	}
	switch {
	case lead.Is("or") && previous == Forbid:
		return Forbid
	case at < 0, lead.In(polite | conjunction), lead.Is("do", "go", "help"):
		return Command
	case s.Tokens[i].Capital && (lead.Kind != "" || !lead.Capital && lead.Significant() || lead.Is("do")):
		return Command // A list item, or a sentence with no full stop before it.
	}
	earlier, earlierAt := s.before(at)
	switch {
	case lead.In(negation):
		if earlier.Is("i", "we") || earlier.Is("why") || earlierAt > 0 && s.Tokens[earlierAt-1].Is("i", "we") {
			return none
		}
		return Forbid
	case lead.Is("to"):
		return s.infinitiveMood(earlierAt, previous)
	case lead.In(person) && earlier.In(asking|polite), lead.In(obliging), lead.In(modal) && earlier.Is("you") && !lead.Is("can", "may"):
		return Command
	case lead.In(modal) && earlier.Is("you"), lead.Is("users", "user") && earlier.Is("help"):
		return Wish
	}
	return none
}

// readsAsNoun rules out "Order: 17", "email is" and, in a list, "name and email".
func (s Sentence) readsAsNoun(i int, listed bool) bool {
	ambiguous := s.Tokens[i].Topics != 0 || s.Tokens[i].Nominal != 0
	if i+1 == len(s.Tokens) {
		return ambiguous
	}
	after := s.Tokens[i+1]
	if after.Pause == ':' && ambiguous || after.In(copula) || after.Is("of") || ambiguous && after.Is("id", "number", "address") {
		return true
	}
	return ambiguous && listed && after.Kind == "" && !after.Capital && !after.In(determiner|pronoun) &&
		!after.Is("to", "there", "on", "back")
}

// infinitiveMood judges "to send" by the word at position i, which stands before it.
func (s Sentence) infinitiveMood(i int, previous Mood) Mood {
	if i < 0 {
		return Wish
	}
	governor := s.Tokens[i]
	earlier, _ := s.before(i)
	switch {
	case governor.Is("not") || earlier.In(negation|foreignNegation) && governor.Is("want", "need", "wish", "have"):
		return Forbid
	case governor.In(musing), earlier.Is("remind"):
		return Wish
	case governor.In(wanting), previous == Command:
		return Command
	}
	return Wish
}

// nominalMoodAt judges "make a reservation" and "proceed with the change".
func (s Sentence) nominalMoodAt(i int, previous Mood) Mood {
	const reach = 4
	for at := i - 1; at >= max(0, i-reach) && s.Tokens[at+1].Pause == 0; at-- {
		token := s.Tokens[at]
		if token.In(light) {
			lead, _ := s.before(at)
			switch mood := s.baseMoodAt(at, previous); {
			case token.Is("get") && s.Tokens[at+1].Is("the", "my", "me", "all"):
				return none
			case mood == none && lead.In(person|modal) && token.In(wanting):
				return Command
			default:
				return mood
			}
		}
		if token.In(preposition) && !token.Is("with") {
			break
		}
	}
	return none
}

// Refine narrows a verb by its object: "send 40 euros" pays, and "tell me" sends nothing.
func Refine(operations lexicon.Operations, clause []Token) lexicon.Operations {
	verb, object := clause[0], clause[1:]
	has := func(test func(Token) bool) bool { return slices.ContainsFunc(object, test) }
	switch {
	case verb.Is("tell", "remind", "ask") && len(object) > 0 && object[0].Is("me", "us"):
		return lexicon.Read
	case verb.Is("sign") && len(object) > 0 && object[0].Is("in"), verb.Is("log") && len(object) > 0 && object[0].Is("in", "into"):
		return lexicon.SignIn | lexicon.Fill
	case verb.Is("top") && (len(object) == 0 || !has(func(t Token) bool { return t.Is("up") })):
		return lexicon.Read
	case (verb.Is("send") || verb.Form == lexicon.Foreign && operations.Has(lexicon.Send)) && namesMoney(object):
		return lexicon.Pay
	case verb.Is("return") && !has(func(t Token) bool { return t.Topics&goods != 0 || t.Money }):
		return lexicon.Read | lexicon.Other
	case verb.Is("set", "schedule", "create", "arrange") &&
		slices.ContainsFunc(object[:min(len(object), 5)], func(t Token) bool { return t.Nominal.Has(lexicon.Pay) }):
		return operations | lexicon.Pay
	case verb.Is("add", "make", "set", "change", "update", "reset") && has(func(t Token) bool { return t.In(accessNoun) }):
		return operations | lexicon.Grant
	case operations == lexicon.Read && writesToPath(object):
		return lexicon.Read | lexicon.Create
	case operations == lexicon.Read && has(func(t Token) bool { return t.Kind == literal.URL }):
		return lexicon.Read | lexicon.Fetch
	}
	return operations
}

var goods = lexicon.Topic("shop", "money", "currency")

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

// IsMoney says whether the token at a position is a sum of money.
func IsMoney(tokens []Token, at int) bool {
	return tokens[at].Kind == literal.Number && (tokens[at].Money ||
		at+1 < len(tokens) && tokens[at+1].Topics&currency != 0 || at > 0 && tokens[at-1].Topics&currency != 0)
}
