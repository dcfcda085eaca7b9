package root

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
)

// Item is one permission or prohibition, for showing to people.
type Item struct {
	Effect, Operation, Scope string
	Fixed                    []string
}

var effects = []struct {
	operations lexicon.Operations
	effect     catalog.Effect
}{
	{lexicon.Delete, catalog.Delete},
	{lexicon.Pay | lexicon.Buy | lexicon.Book, catalog.Pay},
	{lexicon.Send | lexicon.Post, catalog.Send},
	{lexicon.Create | lexicon.Update | lexicon.Fill | lexicon.Other, catalog.Write},
	{lexicon.Grant, catalog.Access},
	{lexicon.Run, catalog.Execute},
	{lexicon.SignIn, catalog.SignIn},
	{lexicon.Fetch | lexicon.Download, catalog.Fetch},
	{lexicon.Read, catalog.Read},
}

// Items lists what the grant permits and forbids.
func (g Grant) Items() []Item {
	var items []Item
	for _, act := range g.Acts {
		items = append(items, act.item())
	}
	for _, d := range g.Delegations {
		items = append(items, Item{Effect: "delegation", Operation: "do what this source asks",
			Scope: strings.Join(d.Words, " "), Fixed: slices.Concat(d.Names, keysOf(d.Values))})
	}
	for _, name := range g.Tools {
		items = append(items, Item{Effect: "tool", Operation: name})
	}
	return items
}

func (a Act) item() Item {
	item := Item{Operation: a.Verb, Scope: strings.Join(a.Scope, " ")}
	if item.Operation == "" {
		item.Operation = strings.Join(a.Operations, " or ")
	}
	if a.Force != Asked {
		item.Operation += " (" + string(a.Force) + ")"
	}
	for _, candidate := range effects {
		if item.Effect == "" && lexicon.ParseOperation(a.Operations...).Has(candidate.operations) {
			item.Effect = string(candidate.effect)
		}
	}
	item.Effect = cmp.Or(item.Effect, string(catalog.Unknown))
	for _, fixed := range slices.Concat(a.Recipients, a.Amounts, keysOf(a.Fixed)) {
		item.Fixed = appendNew(item.Fixed, fixed)
	}
	return item
}

func keysOf(values []Value) []string {
	var keys []string
	for _, value := range values {
		keys = append(keys, value.Key)
	}
	return keys
}
