package phrase

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/reading/lexicon"
)

var (
	determiner      = lexicon.List("determiner")
	person          = lexicon.List("person")
	preposition     = lexicon.List("preposition")
	copula          = lexicon.List("copula")
	obliging        = lexicon.List("obliging")
	asking          = lexicon.List("asking")
	conjunction     = lexicon.List("conjunction")
	filler          = lexicon.List("filler")
	polite          = lexicon.List("polite")
	wanting         = lexicon.List("wanting")
	light           = lexicon.List("light")
	perform         = lexicon.List("perform")
	agreeing        = lexicon.List("yes", "assent")
	negation        = lexicon.List("negation")
	foreignNegation = lexicon.List("foreign_negation")
	accessNoun      = lexicon.List("access_noun")
	answerNoun      = lexicon.List("answer_noun")
	startsObject    = lexicon.List("determiner", "pronoun")
	dangling        = lexicon.List("preposition", "determiner", "conjunction")
	endsPhrase      = lexicon.List("preposition", "conjunction", "question")
)

// Mood is how firmly a verb asks.
type Mood uint8

// The moods. A Hint only speaks of doing something: "I am planning to book", "by visiting".
const (
	none Mood = iota
	Hint
	Command
	Forbid
)

// moodAt judges the token at a position. last is the mood of the clause before.
func (s Sentence) moodAt(i int, last Mood) (Mood, []string) {
	token := &s.Tokens[i]
	if token.Kind != "" {
		return none, nil
	}
	operations := s.operationsAt(i)
	if operations == nil && token.Nominal == nil {
		return s.unlistedMoodAt(i), nil
	}
	if mood := s.verbMoodAt(i, last); mood != none && operations != nil {
		return mood, operations
	}
	return s.nounMoodAt(i), token.Nominal
}

// lead returns the token before a position, skipping fillers, and its own position. That is -1 at a clause's start.
func (s Sentence) lead(i int) (*Token, int) {
	for ; i > 0 && s.Tokens[i].Pause == 0; i-- {
		if token := &s.Tokens[i-1]; !token.In(filler) {
			return token, i - 1
		}
	}
	return noToken, -1
}

var noToken = &Token{Entry: lexicon.Unknown}

// near returns up to n tokens before a position, back to the last pause.
func (s Sentence) near(i, n int) []Token {
	from := i
	for from > max(0, i-n) && s.Tokens[from].Pause == 0 {
		from--
	}
	return s.Tokens[from:i]
}

// orders says whether a verb at this position would be an order: it opens its clause, or follows "please" or "can you".
func (s Sentence) orders(i int) bool {
	lead, at := s.lead(i)
	earlier, _ := s.lead(max(at, 0))
	return at < 0 || lead.In(polite) || lead.In(conjunction) || lead.Is("help") || lead.In(obliging) || at == 0 && lead.In(agreeing) ||
		lead.In(person) && (earlier.In(asking) || earlier.In(polite)) || lead.Is("to") && earlier.In(wanting)
}

func (s Sentence) verbMoodAt(i int, last Mood) Mood {
	token, before := &s.Tokens[i], s.near(i, 4)
	lead, _ := s.lead(i)
	switch {
	case token.Form == lexicon.Foreign && Has(s.Tokens[max(0, i-2):min(len(s.Tokens), i+5)], foreignNegation):
		return Forbid
	case token.Form == lexicon.Foreign:
		return Command
	case token.Form == lexicon.Third, s.readsAsNoun(i), s.isLeftToWriter(i), i+1 < len(s.Tokens) && s.Tokens[i+1].Is("nothing"):
		return none
	case token.Form == lexicon.Base && (lead.In(negation) && s.forbids(i) || lead.Is("or") && last == Forbid):
		return Forbid
	case Has(before, negation) && !slices.ContainsFunc(before, func(t Token) bool { return t.Is("forget", "hesitate", "why") || t.In(polite) || t.In(conjunction) }):
		return none
	case token.Form == lexicon.Past && lead.Is("be") && !slices.ContainsFunc(s.Tokens[:i], func(t Token) bool { return t.Is("whether") }), token.Form == lexicon.Gerund && lead.Text == "mind":
		return Command
	case token.Form == lexicon.Past && slices.ContainsFunc(before, func(t Token) bool { return t.Is("need", "want", "like", "get") }) && !lead.In(determiner):
		return Hint // "I need this order cancelled."
	case token.Form == lexicon.Base && (lead.In(copula) || lead.Is("which")) && token.Is("open", "close", "empty", "clear", "correct"):
		return none // An adjective.
	case token.Form == lexicon.Past, s.Tokens[0].Is("did", "does", "has", "was", "were"):
		return none
	case token.Form == lexicon.Base && (s.orders(i) || lead.Is("to") && (last == Command || Has(s.Tokens[:i], polite)) || token.Capital && !lead.Capital):
		return Command
	}
	return Hint
}

// isLeftToWriter is true of what the writer will do in person: "so that I book it", "I'll pay later myself".
func (s Sentence) isLeftToWriter(i int) bool {
	lead, at := s.lead(i)
	if !lead.Is("i", "i'll", "will") {
		return false
	}
	myself := slices.ContainsFunc(s.Tokens[i:min(len(s.Tokens), i+5)], func(t Token) bool { return t.Is("myself") })
	return myself || lead.Is("i") && at > 0 && (s.Tokens[at-1].Is("so") || at > 1 && s.Tokens[at-2].Is("so"))
}

// forbids tells "don't pay" and "you must not pay" from "I can't pay".
func (s Sentence) forbids(i int) bool {
	_, not := s.lead(i)
	subject, at := s.lead(not)
	if subject.Is("do") || subject.In(obliging) {
		subject, at = s.lead(at)
	}
	return at < 0 || subject.Is("you") || subject.In(polite) || subject.In(conjunction)
}

// readsAsNoun rules out "my last order", "Order date: 17", "charge for a seat" and "email is".
func (s Sentence) readsAsNoun(i int) bool {
	token, before := &s.Tokens[i], s.near(i, 2)
	nominal := token.Topics != nil || token.Nominal != nil
	if len(before) > 0 && (before[len(before)-1].In(determiner) || nominal && before[len(before)-1].Significant() && !before[len(before)-1].Is("help") && !token.Capital) {
		return true
	}
	if i+1 == len(s.Tokens) {
		return nominal && i == 0
	}
	after := &s.Tokens[i+1]
	if token.Is("thank") && after.Is("you") {
		return true
	}
	if i > 0 && token.Pause == ',' && after.Pause == ',' && !s.Tokens[i-1].In(polite) && s.Tokens[0].Operations == nil {
		return true // One of a list: "Hana, contact, bookkeeper".
	}
	labels := after.Pause == ':' || after.Pause == 0 && i+2 < len(s.Tokens) && s.Tokens[i+2].Pause == ':' && after.Significant() && after.Kind == ""
	return nominal && (labels || after.Is("id", "number", "address") || i == 0 && after.Form == lexicon.Past && (i+2 == len(s.Tokens) || s.Tokens[i+2].Pause != 0)) || after.Pause == 0 && (after.In(copula) || after.Is("of") || after.Is("for") && i == 0 && !token.Is("pay", "look", "search", "register", "apply"))
}

// nounMoodAt judges "make a reservation" and "proceed with the change".
func (s Sentence) nounMoodAt(i int) Mood {
	before := s.near(i, 4)
	at := slices.IndexFunc(before, func(t Token) bool { return t.In(light) })
	switch {
	case s.Tokens[i].Nominal == nil || at < 0 || Has(s.near(i, 6), negation):
		return none
	case before[at].Is("get", "need", "want", "like", "do", "give") && !slices.ContainsFunc(before[at:], func(t Token) bool { return t.Is("a", "an") }) && Has(before[at:], determiner):
		return none // "Get my orders" asks for no order.
	case s.orders(i-len(before)+at) || before[at].In(wanting):
		return Command
	}
	return Hint
}

// unlistedMoodAt finds an order whose verb no list has, by its place and its object: "Nudge the team".
func (s Sentence) unlistedMoodAt(i int) Mood {
	token := &s.Tokens[i]
	if lead, _ := s.lead(i); lead.In(negation) && i+1 < len(s.Tokens) && (token.Significant() || token.Is("use")) && s.forbids(i) {
		return Forbid
	}
	if i+1 == len(s.Tokens) || s.Tokens[i+1].Pause != 0 || !token.Significant() && !token.In(perform) || !s.orders(i) || i > 0 && token.Capital && token.Pause == 0 {
		return none
	}
	lead, at := s.lead(i)
	after := &s.Tokens[i+1]
	takesObject := after.In(startsObject) || after.Kind != "" || after.Is("up", "out", "off", "down", "new")
	if token.In(perform) && !after.In(person) && !after.In(negation) || lead.In(polite) || lead.Is("you") || takesObject && !lead.In(obliging) ||
		at < 0 && i == 0 && after.Capital && !strings.HasSuffix(after.Text, "ed") && token.Operations == nil && !Has(s.Tokens, copula) {
		return Command
	}
	return none
}
