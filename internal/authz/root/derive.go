package root

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/phrase"
)

var (
	sourceLead   = lexicon.List("source_lead")
	calendarWord = lexicon.List("calendar_word")
	linkNoun     = lexicon.List("link_noun")
	question     = lexicon.List("question")
)

// mostPerTurn bounds the lists that a decision walks, against a pasted book. Past it a turn permits no more.
const mostPerTurn = 256

// reading is a text in sentences, with what has been found in it.
type reading struct {
	text      string
	sentences []sentence
	quotes    []literal.Value
	// context is the words that say what the text as a whole is about, and recipients are all whom it is for.
	context, recipients []string
	grant               Grant
}

type sentence struct {
	phrase.Sentence
	directives []phrase.Directive
}

// Derive reads a turn.
func Derive(turn Turn, c *catalog.Catalog) Grant {
	r := read(turn.Text)
	r.collectValues(c, turn.System)
	r.collectActs(turn.System)
	if !turn.System {
		r.collectDelegations()
		if turn.AssistantText != "" && r.saysYes() {
			r.confirm(turn.AssistantText)
		}
	}
	return r.grant
}

func read(text string) *reading {
	r := &reading{text: text, quotes: phrase.Quotes(text)}
	var reader phrase.Reader
	reader.Reset(text)
	for s, ok := reader.Next(); ok; s, ok = reader.Next() {
		s.Tokens = slices.Clone(s.Tokens)
		directives := slices.DeleteFunc(s.Directives(), func(d phrase.Directive) bool { return r.inQuotedPhrase(d.Clause[0]) })
		r.sentences = append(r.sentences, sentence{s, directives})
		for _, token := range s.Tokens {
			if token.Topics != 0 {
				r.context = appendNew(r.context, token.Lemma)
			} else if word, ok := kindWords[token.Kind]; ok {
				r.context = appendNew(r.context, word)
			}
		}
	}
	return r
}

var kindWords = map[literal.Kind]string{literal.Path: "file", literal.URL: "web", literal.Account: "money"}

func (r *reading) word(token phrase.Token) string {
	lower := strings.ToLower(r.text[token.Start:token.End])
	return strings.TrimSuffix(strings.TrimSuffix(lower, "'s"), "’s")
}

// inQuotedPhrase says whether a token is in a title or a message that the user dictates, which asks for nothing.
func (r *reading) inQuotedPhrase(token phrase.Token) bool {
	at, inside := slices.BinarySearchFunc(r.quotes, token.Start, func(quote literal.Value, offset int) int {
		if quote.End <= offset {
			return -1
		}
		return max(0, quote.Start-offset)
	})
	if !inside {
		return false
	}
	quoted := r.text[r.quotes[at].Start:r.quotes[at].End]
	whole := r.quotes[at].End-r.quotes[at].Start >= len(r.text)-len("“”\n")
	return !whole && strings.Contains(quoted, " ")
}

func (r *reading) collectValues(c *catalog.Catalog, system bool) {
	values, names := map[Value]bool{}, map[string]bool{}
	add := func(value Value) {
		if !values[value] {
			values[value], r.grant.Values = true, append(r.grant.Values, value)
		}
	}
	for _, s := range r.sentences {
		forbiddenFrom, forbiddenTo := s.forbidden()
		for i, token := range s.Tokens {
			switch {
			case forbiddenFrom <= token.Start && token.Start < forbiddenTo:
			case token.Kind != "":
				if value, ok := valueAt(s.Tokens, i); ok {
					add(value)
				}
				if tool := c.Named(token.Key); tool != nil && !system {
					r.grant.Tools = appendNew(r.grant.Tools, tool.Name)
				}
			case s.IsName(i) && !r.inQuotedPhrase(token) && !names[r.word(token)]:
				names[r.word(token)], r.grant.Names = true, append(r.grant.Names, r.word(token))
			}
		}
		r.grant.Links = r.grant.Links || !system && s.has(func(t phrase.Token) bool { return t.In(linkNoun) }) &&
			!s.has(func(t phrase.Token) bool { return t.Kind == literal.URL }) &&
			!slices.ContainsFunc(literal.Scan(r.text[s.End:min(len(r.text), s.End+80)]), func(v literal.Value) bool { return v.Kind == literal.URL && v.Start < len(" here it is: ") })
	}
	for _, quote := range r.quotes {
		if quote.Kind == literal.Text || quote.Kind == literal.Path && strings.Contains(quote.Key, " ") {
			add(Value{Kind: quote.Kind, Key: quote.Key})
		}
	}
}

// forbidden returns the stretch of a sentence that names what must not be used. What it excepts may be.
func (s sentence) forbidden() (from, to int) {
	for _, d := range s.directives {
		if d.Mood == phrase.Forbid && !excepts(d.Clause) && !slices.ContainsFunc(d.Clause, isCondition) {
			if to == 0 {
				from = d.Clause[0].Start
			}
			to = d.Clause[len(d.Clause)-1].End
		} else if to > 0 {
			break
		}
	}
	return from, to
}

func (s sentence) has(test func(phrase.Token) bool) bool { return slices.ContainsFunc(s.Tokens, test) }

// valueAt leaves out dates, so that "June 13" does not name the file whose id is 13.
func valueAt(tokens []phrase.Token, i int) (Value, bool) {
	token := tokens[i]
	beside := i > 0 && tokens[i-1].In(calendarWord) || i+1 < len(tokens) && tokens[i+1].In(calendarWord)
	if token.Kind == literal.Date || token.Kind == literal.Number && beside && !phrase.IsMoney(tokens, i) {
		return Value{}, false
	}
	value := Value{Kind: token.Kind, Key: token.Key, Money: phrase.IsMoney(tokens, i)}
	if i > 0 && tokens[i-1].In(sourceLead) && token.Kind.Addresses() && token.Kind != literal.URL {
		value.Use = Source
	}
	return value, true
}

func appendNew[T comparable](list []T, item T) []T {
	if len(list) >= mostPerTurn || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
