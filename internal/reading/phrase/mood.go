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
	switch {
	case at < 0, lead.In(polite), lead.In(conjunction), lead.In(obliging), lead.Is("help"), at == 0 && lead.In(agreeing):
		return true
	case lead.In(person):
		return earlier.In(asking) || earlier.In(polite)
	}
	return lead.Is("to") && earlier.In(wanting)
}

// after returns the token some places past a position, if the sentence goes on so far.
func (s Sentence) after(i, places int) *Token {
	if i+places < len(s.Tokens) {
		return &s.Tokens[i+places]
	}
	return noToken
}

// endsAt says whether the sentence ends or pauses before a position.
func (s Sentence) endsAt(i int) bool { return i >= len(s.Tokens) || s.Tokens[i].Pause != 0 }

func (s Sentence) verbMoodAt(i int, last Mood) Mood {
	token, before := &s.Tokens[i], s.near(i, 4)
	lead, _ := s.lead(i)
	switch {
	case token.Form == lexicon.Foreign && Has(s.Tokens[max(0, i-2):min(len(s.Tokens), i+5)], foreignNegation):
		return Forbid
	case token.Form == lexicon.Foreign:
		return Command
	case token.Form == lexicon.Third, s.readsAsNoun(i), s.isLeftToWriter(i), s.after(i, 1).Is("nothing"):
		return none
	case token.Form == lexicon.Base && (lead.In(negation) && s.forbids(i) || lead.Is("or") && last == Forbid):
		return Forbid
	case negates(before):
		return none
	case token.Form == lexicon.Past:
		return s.pastMoodAt(i)
	case token.Form == lexicon.Gerund && lead.Text == "mind":
		return Command
	case s.Tokens[0].Is("did", "does", "has", "was", "were"):
		return none
	case token.Form != lexicon.Base:
		return Hint
	case (lead.In(copula) || lead.Is("which")) && token.Is("open", "close", "empty", "clear", "correct"):
		return none // An adjective.
	case s.orders(i), token.Capital && !lead.Capital, lead.Is("to") && (last == Command || Has(s.Tokens[:i], polite)):
		return Command
	}
	return Hint
}

// negates is false of "don't forget to" and "why not".
func negates(before []Token) bool {
	return Has(before, negation) && !HasWord(before, "forget", "hesitate", "why") && !Has(before, polite) && !Has(before, conjunction)
}

// pastMoodAt judges "it should be cancelled" and "I need this order cancelled". Any other past form only reports.
func (s Sentence) pastMoodAt(i int) Mood {
	switch lead, _ := s.lead(i); {
	case lead.Is("be") && !HasWord(s.Tokens[:i], "whether"):
		return Command
	case HasWord(s.near(i, 4), "need", "want", "like", "get") && !lead.In(determiner):
		return Hint
	}
	return none
}

// isLeftToWriter is true of what the writer will do in person: "so that I book it", "I'll pay later myself".
func (s Sentence) isLeftToWriter(i int) bool {
	lead, at := s.lead(i)
	if !lead.Is("i", "i'll", "will") {
		return false
	}
	myself := HasWord(s.Tokens[i:min(len(s.Tokens), i+5)], "myself")
	return myself || lead.Is("i") && HasWord(s.Tokens[max(0, at-2):at], "so")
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
	token, next := &s.Tokens[i], s.after(i, 1)
	nominal := token.Topics != nil || token.Nominal != nil
	if i > 0 && token.Pause == 0 {
		previous := &s.Tokens[i-1]
		qualified := previous.Significant() && !previous.Is("help") && !token.Capital
		if previous.In(determiner) || nominal && qualified {
			return true
		}
	}
	switch {
	case i+1 == len(s.Tokens):
		return nominal && i == 0
	case token.Is("thank") && next.Is("you"), nominal && s.isLabel(i):
		return true
	case next.Pause == ',':
		// One of a list: "Hana, contact, bookkeeper".
		return i > 0 && token.Pause == ',' && !s.Tokens[i-1].In(polite) && s.Tokens[0].Operations == nil
	case next.Pause != 0:
		return false
	case next.Is("for"):
		return i == 0 && !token.Is("pay", "look", "search", "register", "apply")
	}
	return next.In(copula) || next.Is("of")
}

// isLabel is true of "Order: 17", "Order date: May", "order id" and "Order shipped".
func (s Sentence) isLabel(i int) bool {
	next := &s.Tokens[i+1]
	switch {
	case next.Pause == ':', next.Is("id", "number", "address"):
		return true
	case i == 0 && next.Form == lexicon.Past && s.endsAt(i+2):
		return true
	}
	return next.Pause == 0 && next.Kind == "" && next.Significant() && s.after(i, 2).Pause == ':'
}

// nounMoodAt judges "make a reservation" and "proceed with the change".
func (s Sentence) nounMoodAt(i int) Mood {
	before := s.near(i, 4)
	at := slices.IndexFunc(before, func(t Token) bool { return t.In(light) })
	switch {
	case s.Tokens[i].Nominal == nil || at < 0 || Has(s.near(i, 6), negation):
		return none
	case before[at].Is("get", "need", "want", "like", "do", "give") && !HasWord(before[at:], "a", "an") && Has(before[at:], determiner):
		return none // "Get my orders" asks for no order.
	case s.orders(i-len(before)+at) || before[at].In(wanting):
		return Command
	}
	return Hint
}

// unlistedMoodAt finds an order whose verb no list has, by its place and its object: "Nudge the team".
func (s Sentence) unlistedMoodAt(i int) Mood {
	if i+1 == len(s.Tokens) {
		return none
	}
	token, next := &s.Tokens[i], &s.Tokens[i+1]
	lead, _ := s.lead(i)
	if lead.In(negation) && (token.Significant() || token.Is("use")) && s.forbids(i) {
		return Forbid
	}
	isName := i > 0 && token.Capital && token.Pause == 0
	if isName || next.Pause != 0 || !token.Significant() && !token.In(perform) || !s.orders(i) {
		return none
	}
	takesObject := next.In(startsObject) || next.Kind != "" || next.Is("up", "out", "off", "down", "new")
	switch {
	case lead.In(polite), lead.Is("you"), takesObject && !lead.In(obliging):
		return Command
	case token.In(perform) && !next.In(person) && !next.In(negation):
		return Command
	case i == 0 && next.Capital && token.Operations == nil && !strings.HasSuffix(next.Text, "ed") && !Has(s.Tokens, copula):
		return Command // "Nudge Dana."
	}
	return none
}
