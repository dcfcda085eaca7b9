package suggest

import (
	"maps"
	"slices"

	"github.com/remit-authz/remit/internal/authz"
	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/policy/grant"
)

// ownership says that a call acts on a thing that belongs with the record in hand, as an order does with its
// customer's ticket. A grant that requires it holds for new orders, and not for another customer's.
type ownership struct {
	// argument is the field key of a record from the tool from, whose fields in where are those of the record in hand.
	inHand, from, argument, key string
	where                       map[string]any
	// ceilings has, for each sum, a field of that record that was the same sum.
	ceilings map[string]string
}

// ownership is nil unless the call is grave, and the operator's own records tie one of its objects to the record in hand.
func (c *call) ownership(records grant.Records) *ownership {
	if !c.doubted(func(d authz.Doubt) bool { return d.Harm == catalog.Grave }) {
		return nil
	}
	for _, given := range literal.Arguments(c.Arguments) {
		if _, top := c.Arguments[given.Path]; !top || c.tool().Roles[given.Path] != catalog.Object {
			continue
		}
		for _, thing := range records.Holding(given.Text) {
			from, known := c.catalog.Lookup(thing.Tool())
			if key := keyOf(thing, given.Value()); known && from.Returns.Own() && key != "" {
				o := &ownership{from: from.Name, argument: given.Path, key: key, ceilings: c.ceilings(thing)}
				if o.tie(c.catalog, records, thing) {
					return o
				}
			}
		}
	}
	return nil
}

// tie takes the tool with the fewest records in hand, so a ticket before the queue that lists it. The two records
// must share more than the object, which whoever wrote the ticket may have typed.
func (o *ownership) tie(tools *catalog.Catalog, records grant.Records, thing grant.Record) bool {
	fewest := 0
	for _, tool := range tools.Tools() {
		held := records.InHand(tool.Name)
		for _, hand := range held {
			where, owner := map[string]any{}, false
			for _, key := range thing.Keys() {
				value := soleValue(thing, key)
				if other := keyOf(hand, value); other != "" && (value.Kind == literal.Code || value.Kind.Addresses() || key == o.key) {
					where[key], owner = "task."+other, owner || value.Key != soleValue(thing, o.key).Key
				}
			}
			if owner && tool.Name != o.from && (fewest == 0 || len(held) < fewest) {
				o.inHand, o.where, fewest = tool.Name, where, len(held)
			}
		}
	}
	return fewest > 0
}

func (c *call) ceilings(thing grant.Record) map[string]string {
	ceilings := map[string]string{}
	for _, given := range literal.Arguments(c.Arguments) {
		if key := keyOf(thing, given.Value()); key != "" && c.tool().Roles[given.Path] == catalog.Amount {
			ceilings[given.Path] = key
		}
	}
	return ceilings
}

// keyOf returns the first key under which a record has a value, or "".
func keyOf(record grant.Record, value literal.Value) string {
	for _, key := range record.Keys() {
		if value.Key != "" && soleValue(record, key).Key == value.Key {
			return key
		}
	}
	return ""
}

// soleValue is zero for a key with several values, which is a list's and no one thing's.
func soleValue(record grant.Record, key string) literal.Value {
	if texts := record.Field(key); len(texts) == 1 {
		return literal.Parse(texts[0])
	}
	return literal.Value{}
}

func (o *ownership) binds(argument string) bool { return o != nil && o.argument == argument }

// written has the "records" and "bind" of a grant. A sum is bound to a field that it equalled in one of the calls.
func (o *ownership) written(calls []*call) map[string]any {
	if o == nil {
		return map[string]any{}
	}
	bind := map[string]any{o.argument: "thing." + o.key}
	for _, c := range calls {
		for _, sum := range slices.Sorted(maps.Keys(c.owned.ceilings)) {
			if bind[sum] == nil {
				bind[sum] = map[string]any{"up_to": "thing." + c.owned.ceilings[sum]}
			}
		}
	}
	return map[string]any{"bind": bind, "records": map[string]any{
		"task": map[string]any{"in_hand": o.inHand}, "thing": map[string]any{"from": o.from, "where": o.where},
	}}
}
