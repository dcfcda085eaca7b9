package reading

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
	"github.com/remit-authz/remit/internal/reading/phrase"
	"github.com/remit-authz/remit/internal/reading/secret"
)

// Turn is trusted text: the user's, or with System set the application's.
type Turn struct {
	Text   string
	System bool
	// AssistantText is what the turn answers. It has no authority of its own.
	AssistantText string
}

// passage is a trusted text in sentences.
type passage struct {
	text      string
	sentences []sentence
	quotes    []literal.Value
	// words are those that carry meaning, with their topics.
	words  []string
	people []found.Value
}

type sentence struct {
	phrase.Sentence
	clauses []phrase.Clause
	passage *passage
}

// workspaceLine is how agents' hosts tell a model where it works.
var workspaceLine = regexp.MustCompile(`(?im)(?:working directory|cwd|workspace)(?: is|:|>)[ \t]*((?:/|[a-z]:\\)[^\n<]*?)[ \t\r]*(?:<|$)`)

// Request is the built-in reader of a turn.
func (r *Reader) Request(turn Turn) found.Remit {
	p := readPassage(turn.Text)
	var remit found.Remit
	for _, s := range p.sentences {
		remit.Values = append(remit.Values, p.typedValues(s)...)
		for _, clause := range s.clauses {
			for _, act := range r.acts(p, s, clause, turn.System) {
				if len(remit.Acts) < mostListed || clause.Mood == phrase.Forbid && len(remit.Acts) < 2*mostListed {
					remit.Acts = append(remit.Acts, act)
				}
			}
		}
	}
	for _, span := range secret.Find(turn.Text) {
		remit.Values = append(remit.Values, found.Value{Role: catalog.Credential, Kind: literal.Text, Key: turn.Text[span.Start:span.End]})
	}
	if turn.System {
		if match := workspaceLine.FindStringSubmatch(turn.Text); match != nil {
			remit.Workspace = match[1]
		}
		// A full name, such as the user's own, is one that the application has shown.
		remit.Shown = slices.DeleteFunc(p.people, func(name found.Value) bool { return !strings.Contains(name.Key, " ") })
		remit.Shown = append(remit.Shown, p.handles()...)
		return remit
	}
	remit.Acts = append(remit.Acts, p.exceptions(remit.Acts)...)
	remit.Acts, remit.Sources = append(remit.Acts, r.impliedActs(p)...), r.sources(p)
	remit.Values = append(remit.Values, p.commands()...)
	for _, s := range p.sentences {
		for _, token := range s.Tokens {
			if token.Significant() && token.Kind != literal.Date {
				remit.Words = union(remit.Words, slices.Collect(literal.Words(token.Bare()))...)
			}
		}
	}
	if turn.AssistantText != "" && p.saysYes() {
		confirm(&remit, turn.AssistantText)
	} else if p.chooses() && strings.HasSuffix(strings.TrimSpace(turn.AssistantText), "?") {
		remit.Acts = append(remit.Acts, offered(readShown(turn.AssistantText), found.Hinted)...)
	} else if p.refersBack(remit.Acts) {
		remit.Shown = readShown(turn.AssistantText).shownValues()
	}
	remit.Changes = slices.ContainsFunc(p.sentences, sentence.mayChange) || slices.ContainsFunc(remit.Acts, func(a found.Act) bool { return a.Author == found.ByPerson })
	remit.Reads = slices.ContainsFunc(p.sentences, sentence.enquires)
	if p.isForeign() || slices.ContainsFunc(p.sentences, sentence.statesNeed) {
		remit.Changes = true
		remit.Acts = append(remit.Acts, found.Act{Aim: found.Aim{Operations: []string{found.Unclear}}, Stance: found.Hinted, Author: found.ByReader})
	}
	settleUnclear(remit.Acts)
	return remit
}

func readPassage(text string) *passage {
	p := &passage{text: text, quotes: literal.Quotes(text)}
	var reader phrase.Reader
	reader.Reset(text, literal.Scan(text))
	for s, ok := reader.Next(); ok; s, ok = reader.Next() {
		s.Tokens = slices.Clone(s.Tokens)
		clauses := slices.DeleteFunc(s.Clauses(), func(c phrase.Clause) bool { return p.dictated(c.Tokens[0]) })
		p.sentences, p.words = append(p.sentences, sentence{s, clauses, p}), meanings(p.words, s.Tokens)
	}
	p.people = p.names()
	for _, s := range p.sentences {
		for i, token := range s.Tokens {
			if token.Kind == literal.Email && i > 0 && s.Tokens[i-1].In(sourceLead) {
				p.people = union(p.people, found.Value{Role: catalog.Destination, Kind: token.Kind, Key: token.Key})
			}
		}
	}
	return p
}

// statesNeed is true of a wish with no verb of its own: "She needs a login".
func (s sentence) statesNeed() bool {
	return s.clauses == nil && !s.enquires() && phrase.HasWord(s.Tokens, "need", "needs", "want", "wants", "should") && !phrase.Has(s.Tokens, no)
}

// isForeign is true of a turn with hardly any of the small words of English. What it asks for is not known.
func (p *passage) isForeign() bool {
	const fewest, share = 6, 7
	words, small := 0, 0
	for _, s := range p.sentences {
		for _, token := range s.Tokens {
			switch {
			case token.Kind != "" || len(token.Text) < 2:
			case !token.Significant() && token.Form != lexicon.Foreign && !token.In(foreignNegation):
				small++
			default:
				words += 1 + len(token.Text)/len("二十四字以上の語") // Some scripts have no spaces.
			}
		}
	}
	return words >= fewest && small*share < words
}

// enquires is true of a question, and of a request to read or explain.
func (s sentence) enquires() bool {
	return s.Question || s.Tokens[0].In(question) || s.clauses == nil && phrase.Has(s.Tokens, answerNoun) ||
		slices.ContainsFunc(s.clauses, func(c phrase.Clause) bool { return slices.Contains(c.Operations, "read") })
}

// mayChange is true unless every verb is known to ask for no change.
func (s sentence) mayChange() bool {
	return slices.ContainsFunc(s.clauses, func(c phrase.Clause) bool {
		return c.Mood != phrase.Forbid && (c.Operations == nil || slices.ContainsFunc(c.Operations, isChange))
	})
}

// quotesIn returns the quoted phrases that overlap some tokens.
func (p *passage) quotesIn(tokens []phrase.Token) []literal.Value {
	from, _ := slices.BinarySearchFunc(p.quotes, tokens[0].Start, func(q literal.Value, at int) int { return q.End - at - 1 })
	to, _ := slices.BinarySearchFunc(p.quotes, tokens[len(tokens)-1].End, func(q literal.Value, at int) int { return q.Start - at })
	return p.quotes[from:max(from, to)]
}

// dictated says whether a token is in a title or a message that the user quotes, which asks for nothing.
func (p *passage) dictated(token phrase.Token) bool {
	return slices.ContainsFunc(p.quotesIn([]phrase.Token{token}), func(q literal.Value) bool {
		return strings.Contains(q.Key, " ") && q.End-q.Start < len(p.text)-len("“”\n")
	})
}

// impliedActs are what a turn means without a verb for it.
func (r *Reader) impliedActs(p *passage) (acts []found.Act) {
	var tools []string
	for _, s := range p.sentences {
		if slices.ContainsFunc(s.clauses, isProhibition) {
			continue
		}
		tools = union(tools, r.toolsNamed(p.text, s.Tokens)...)
		// In a language that no list has, an address still shows what is wanted with it.
		addressed := p.valuesIn(phrase.Clause{Operations: []string{"pay"}}, s.Tokens)
		if s.isUnread() && slices.ContainsFunc(addressed, isDestination) && len(acts) < mostListed {
			acts = append(acts, found.Act{Aim: found.Aim{Operations: []string{"send", "pay"}}, Stance: found.Hinted, Values: addressed, Author: found.ByReader})
		}
	}
	if tools = union(tools, r.described(p.words, true)...); tools != nil {
		acts = append(acts, found.Act{Aim: found.Aim{Tools: tools}, Stance: found.Asked, Author: found.ByReader})
	}
	// To speak of a link without giving it is to ask for it to be found.
	speaksOfLink := func(s sentence) bool {
		return phrase.Has(s.Tokens, linkNoun) && !slices.ContainsFunc(s.Tokens, func(t phrase.Token) bool { return t.Kind == literal.URL })
	}
	if slices.ContainsFunc(p.sentences, speaksOfLink) {
		acts = append(acts, found.Act{Aim: found.Aim{Operations: []string{"fetch"}}, Stance: found.Needed, From: map[catalog.Role]found.Reach{found.Link: found.FromText}, Author: found.ByReader})
	}
	return acts
}

// isUnread is true of a sentence with no verb of change that a list has.
func (s sentence) isUnread() bool {
	return !s.Question && !phrase.Has(s.Tokens, copula) && !slices.ContainsFunc(s.clauses, func(c phrase.Clause) bool { return slices.ContainsFunc(c.Operations, isChange) })
}
