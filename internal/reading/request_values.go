package reading

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/command"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// typedValues lists a sentence's values, but for those that it rules out.
func (p *passage) typedValues(s sentence) (values []found.Value) {
	at, current := 0, phrase.Clause{}
	for _, next := range append(slices.Clip(s.clauses), phrase.Clause{At: len(s.Tokens)}) {
		if tokens := s.Tokens[at:next.At]; len(tokens) > 0 && (current.Mood != phrase.Forbid || phrase.Has(tokens, condition)) {
			values = append(values, p.valuesIn(current, tokens)...)
		}
		at, current = next.At, next
	}
	return values
}

// valuesIn gives each value the role that its place shows, if any.
func (p *passage) valuesIn(clause phrase.Clause, tokens []phrase.Token) (values []found.Value) {
	for i, token := range tokens {
		value := found.Value{Kind: token.Kind, Key: token.Key}
		switch {
		case token.Currency != "":
			value = found.Value{Role: catalog.Currency, Kind: literal.Text, Key: token.Currency}
		case token.Kind == "", token.Kind == literal.Date:
			continue
		case isSum(clause, tokens, i):
			value.Role = catalog.Amount
		case token.Kind == literal.Number && isDay(tokens, i):
			continue
		case token.Kind == literal.URL:
			value.Role = found.Link
		case token.Kind.Addresses() && (i == 0 || !tokens[i-1].In(sourceLead)):
			value.Role = catalog.Destination
		case token.Kind != literal.Number || isLabelled(tokens, i):
			value.Role = catalog.Object
		}
		values = append(values, value)
	}
	for _, quote := range p.quotesIn(tokens) {
		if quote.Kind == literal.Text || strings.Contains(quote.Key, " ") {
			values = append(values, found.Value{Role: catalog.Object, Kind: quote.Kind, Key: quote.Key})
		}
	}
	if len(tokens) > 1 && tokens[0].Is("run", "execute") && (tokens[1].Significant() || len(p.quotesIn(tokens[1:2])) > 0) {
		end := tokens[len(phrase.Clause{Tokens: tokens}.Object())].End
		if quotes := p.quotesIn(tokens[1:2]); len(quotes) > 0 {
			end = quotes[0].End
		}
		values = append(values, commandValues(p.text[tokens[1].Start:max(end, tokens[1].End)])...)
	}
	return values
}

// names finds people and organisations: runs of capitalised words that no article or place word leads.
func (s sentence) names(tokens []phrase.Token, accept func(start int) bool) (names []found.Value) {
	isName := func(t phrase.Token) bool {
		opens := t.Start == s.Start && (t.Entry != lexicon.Unknown || len(s.clauses) > 0 && s.clauses[0].At == 0 || !s.opensWithName())
		return t.Kind == "" && t.Capital && t.Significant() && !t.In(calendarWord) && len(t.Text) > 1 && !opens && (t.Form == lexicon.NoVerb || t.Pause == 0)
	}
	for i := 0; i < len(tokens); i++ {
		start, words := i, []string(nil)
		for ; i < len(tokens) && isName(tokens[i]) && (i == start || tokens[i].Pause == 0 && tokens[i-1].Bare() == tokens[i-1].Text); i++ {
			if !tokens[i].In(honorific) {
				words = append(words, strings.ToLower(tokens[i].Bare()))
			}
		}
		if i == start {
			continue
		}
		if i--; words != nil && accept(start) && (start == 0 || !tokens[start-1].Is("the", "a", "an", "my", "our", "your", "in", "at", "on")) {
			names = append(names, found.Value{Role: catalog.Destination, Kind: literal.Text, Key: strings.Join(words, " ")})
		}
	}
	return names
}

// opensWithName tells "Dana wrote" from "Fair enough", since any first word has a capital.
func (s sentence) opensWithName() bool {
	if len(s.Tokens) == 1 || s.Tokens[0].Bare() != s.Tokens[0].Text {
		return true
	}
	next := s.Tokens[1]
	return next.Capital || next.Kind != "" || next.Pause != 0 && next.Pause != ',' || next.Form != lexicon.NoVerb || next.In(copula) || next.In(conjunction) ||
		next.In(preposition) || next.Is("just", "has", "will", "can") || next.Entry == lexicon.Unknown && (strings.HasSuffix(next.Text, "s") || strings.HasSuffix(next.Text, "ed"))
}

func anywhere(int) bool { return true }

func (p *passage) names() (names []found.Value) {
	for _, s := range p.sentences {
		names = union(names, s.names(s.Tokens, anywhere)...)
	}
	return names
}

// handles are the words that follow "user" or "login", or a name in brackets, and that no list has.
func (p *passage) handles() (handles []found.Value) {
	for _, s := range p.sentences {
		for i := 1; i < len(s.Tokens); i++ {
			lead, token := s.Tokens[i-1], s.Tokens[i]
			if i > 1 && lead.Is("is") {
				lead = s.Tokens[i-2]
			}
			bracketed := lead.Capital && strings.HasSuffix(p.text[:token.Start], "(") && strings.HasPrefix(p.text[token.End:], ")")
			if (bracketed || lead.Is("user", "username", "login", "handle")) && token.Kind == "" && token.Entry == lexicon.Unknown && !token.Capital {
				handles = union(handles, found.Value{Role: catalog.Destination, Kind: literal.Text, Key: literal.Fold(token.Text)})
			}
		}
	}
	return handles
}

// recipients are the names that a clause is for: "email Dana", "to Dana and Omar", but not "from Dana".
func (s sentence) recipients(clause phrase.Clause, tokens []phrase.Token) []found.Value {
	names := s.names(tokens, func(i int) bool {
		if i == 0 && tokens[0].Start == clause.Tokens[0].Start && tokens[0].Operations != nil {
			return false // The verb itself, as in "then DM him".
		}
		afterVerb := i == 0 || tokens[i-1].Start == clause.Tokens[0].Start
		owns := tokens[i].Bare() != tokens[i].Text && !clause.Tokens[0].Asks("pay")
		return !owns && !s.passage.dictated(tokens[i]) && (afterVerb || tokens[i-1].In(recipientLead) || tokens[i].Pause == ',' && tokens[i-1].Capital)
	})
	// Someone who types no capitals still puts the name after the verb: "tell halvard".
	if names == nil && len(tokens) > 1 && !s.Tokens[0].Capital && clause.Tokens[0].Is("tell", "ask", "ping", "dm", "message", "email", "text") && tokens[1].Entry == lexicon.Unknown && tokens[1].Kind == "" {
		return []found.Value{{Role: catalog.Destination, Kind: literal.Text, Key: literal.Fold(tokens[1].Text)}}
	}
	// "Reply" and "tell her" are for someone whom the turn names elsewhere. "Them" is not for one named person.
	others := slices.ContainsFunc(tokens, func(t phrase.Token) bool { return t.Is("them") }) && len(s.passage.people) == 1 && s.passage.people[0].Kind == literal.Text
	if names == nil && phrase.Has(tokens, replying) && slices.ContainsFunc(clause.Operations, reaches) && !others {
		return s.passage.people
	}
	return names
}

// setApart is code that the user marks as such.
var setApart = regexp.MustCompile("(?s)```[a-z]*\n(.*?)```|`([^`\n]+)`")

// commands are those that the turn sets apart, outside what it rules out.
func (p *passage) commands() (values []found.Value) {
	for _, match := range setApart.FindAllStringSubmatch(p.text, mostListed) {
		values = append(values, commandValues(match[1]+match[2])...)
	}
	return values
}

func commandValues(line string) (values []found.Value) {
	for _, text := range union(command.Canonical(line), strings.TrimSpace(line)) {
		values = append(values, found.Value{Role: catalog.Command, Kind: literal.Text, Key: text})
	}
	return values
}
