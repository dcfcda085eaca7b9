package reading

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/command"
	"github.com/remit-authz/remit/internal/reading/found"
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
