package phrase

import (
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
	question        = lexicon.List("question")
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
		operations := OperationsAt(s.Tokens, i)
		if operations|token.Nominal == 0 {
			continue
		}
		mood := s.moodAt(i, previous)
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

// OperationsAt returns what the verb at a position can ask for, with any later word that completes it.
func OperationsAt(tokens []Token, i int) lexicon.Operations {
	const reach = 7
	verb := tokens[i]
	for at := i + 1; verb.Phrasal() && at < min(len(tokens), i+1+reach) && tokens[at].Pause != ',' && !tokens[at].In(conjunction); at++ {
		// Far from its verb, a preposition starts a phrase of its own: "log the hours in the sheet".
		ends := at+1 == len(tokens) || tokens[at+1].Pause != 0 || tokens[at+1].In(preposition|conjunction)
		if operations := verb.With(tokens[at].Entry); operations != 0 && (at == i+1 || ends || !tokens[at].In(preposition)) {
			return operations
		}
	}
	return verb.Operations
}
