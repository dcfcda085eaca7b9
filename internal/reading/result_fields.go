package reading

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
	"github.com/remit-authz/remit/internal/reading/record"
)

const (
	longestField = 200
	mostWords    = 12
)

// recordView gives each leaf its slot. It has no records if the text is not one.
func recordView(text string, tool *traits) (view found.View, listing bool) {
	own := tool.Returns.Own()
	tree, ok := record.Parse(text)
	// To YAML, a printed list is one of plain strings.
	if !ok || len(tree.Records) == 1 && strings.HasPrefix(text, "- ") {
		if printed, is := record.ParseLines(text, tool.lists); is {
			tree, ok = printed, true
		}
	}
	if !ok && own && len(text) <= longestField && literal.Parse(text).Kind != literal.Text {
		tree, ok = record.Tree{Records: []record.Record{{}}, Leaves: []record.Leaf{{End: len(text)}}}, true
	}
	if !ok {
		return view, false
	}
	view = found.View{Records: make([]found.Record, 0, len(tree.Records)), Parts: make([]found.Part, 0, len(tree.Leaves))}
	keys := keySlots{own, map[string]found.Slot{}}
	for _, r := range tree.Records {
		view.Records = append(view.Records, found.Record{Parent: r.Parent, Key: r.Key, Party: r.Key != "" && keys.of(r.Key).Person()})
	}
	liftHeaders(text, tree)
	for i, leaf := range tree.Leaves {
		slot := keys.of(leaf.Key)
		if holder := tree.Records[leaf.Record].Key; view.Records[leaf.Record].Party {
			slot = withinParty(slot, leaf.Key, keys.of(holder))
		} else if leaf.Key == record.NoKey {
			slot = slotOfCell(text[leaf.Start:leaf.End], own)
		}
		// A list of variables has each one's name in a field of its own.
		if leaf.Key == "value" && i > 0 && isNameOf(tree.Leaves[i-1], leaf) && keys.of(text[tree.Leaves[i-1].Start:tree.Leaves[i-1].End]) == found.Secret {
			slot = found.Secret
		}
		if own && slot == found.Object && strings.HasPrefix(text[leaf.Start:], "https://") {
			slot = found.Address
		}
		if tree.Listing && slot.Wrote() {
			slot = found.Claimant
		}
		part := found.NewPart(text, leaf, slot)
		if !settle(&part) {
			continue
		}
		// Each name in a list is a record of its own.
		if part.Slot == found.Title && leaf.Key != record.NoKey && isListed(tree.Leaves, i) {
			view.Records, part.Record = append(view.Records, found.Record{Parent: leaf.Record}), len(view.Records)
		}
		view.Parts = append(view.Parts, part)
	}
	return view, tree.Listing
}

// slotOfCell goes by the form of a value that has no key.
func slotOfCell(text string, own bool) found.Slot {
	values := literal.Recipients(text)
	switch {
	case len(values) != 1:
	case values[0].Kind == literal.URL:
		return found.Address
	case own && (values[0].Kind.Addresses() || strings.HasPrefix(text, "@")):
		return found.Party
	case values[0].Kind.Addresses():
		return found.Sender
	case values[0].Money:
		return found.Amount
	case values[0].Kind != literal.Text || !strings.Contains(text, " ") || unicode.IsDigit(rune(text[0])):
		return found.Object
	}
	return found.Title
}

// withinParty gives the slot of a leaf in a mapping such as "sender": {"id": …, "name": …}.
func withinParty(slot found.Slot, key string, holder found.Slot) found.Slot {
	if slot == found.Object || slot.Person() || key == "value" || slot == found.Title && holder.Wrote() {
		return holder
	}
	return slot
}

// settle keeps a part a field only if it is wholly one value that suits its key. It drops dates and flags.
func settle(part *found.Part) (kept bool) {
	text := strings.TrimSpace(part.Text)
	if part.Slot == found.Prose || part.Slot == found.Secret || len(part.Values) == 0 {
		return text != ""
	}
	value, isTrue := part.Values[0], strings.EqualFold(text, "true")
	switch {
	case part.Slot == found.Private || part.Slot == found.Public:
		if private := value.Key == "private" || value.Key == "internal" || isTrue == (part.Slot == found.Private) && value.Key != "public"; private {
			part.Slot = found.Private
		} else {
			part.Slot = found.Public
		}
	case value.Kind == literal.Date, isTrue, value.Key == "false":
		return false
	case part.Slot.Person() && value.Kind.Addresses() && value.Kind != literal.URL && !strings.Contains(text, "\n"), value.Kind == literal.URL && part.Slot == found.Address:
	case value.Kind == literal.URL && (part.Slot == found.Object || part.Slot == found.Title) && literal.IsDottedName(text):
	case value.Kind.Addresses(), len(text) > longestField, strings.Contains(text, "\n"), value.Kind == literal.Text && !isLabel(text):
		part.SetSlot(found.Prose)
	case part.Slot == found.Address, part.Slot == found.Amount && value.Kind != literal.Number:
		part.Slot = found.Object
	}
	return true
}

func isLabel(text string) bool {
	return strings.Count(text, " ") < mostWords && !slices.ContainsFunc(literal.Scan(text), func(v literal.Value) bool { return v.Kind.Addresses() })
}

// keySlots judges each of an observation's keys once.
type keySlots struct {
	own   bool
	known map[string]found.Slot
}

func (k keySlots) of(key string) found.Slot {
	slot, ok := k.known[key]
	if !ok {
		slot = slotOfKey(lexicon.Split(key), k.own)
		k.known[key] = slot
	}
	return slot
}

func slotOfKey(key lexicon.Name, own bool) found.Slot {
	if len(key) == 0 && own {
		return found.Party // A bare list of the user's own: channels, addresses.
	} else if len(key) == 0 {
		return found.Title
	}
	first, last := key[:1], key.Last()
	switch {
	case last.In(secretKey) && !key.Has("page", "next"), first.In(identityKey), last.Has("number") && key.Has("card"):
		return found.Secret
	case last.Has("private", "confidential"):
		return found.Private
	case last.Has("public", "visibility"):
		return found.Public
	case last.In(urlKey):
		return found.Address
	case key.In(amountKey), last.In(sumKey):
		return found.Amount
	case first.In(senderKey):
		return found.Sender
	case first.In(requesterKey):
		return found.Requester
	case first.In(authorKey) && !own, last.Has("by"):
		return found.Author
	case last.In(titleKey):
		return found.Title
	case last.In(contentKey):
		return found.Prose
	case last.Has("id") && (first.Has("email") || len(key) == 1):
		return found.Object
	case first.In(partyKey), last.In(partyKey), last.In(handleKey) && (!last.Has("number") || first.In(handleKey) || first.Has("bank")):
		return found.Party
	}
	return found.Object
}

func isListed(leaves []record.Leaf, i int) bool {
	beside := func(j int) bool {
		return j >= 0 && j < len(leaves) && leaves[j].Record == leaves[i].Record && leaves[j].Key == leaves[i].Key
	}
	return beside(i-1) || beside(i+1)
}

// liftHeaders reads "headers": [{"name": "From", "value": ...}] as fields of the message that has them.
func liftHeaders(text string, tree record.Tree) {
	for i := 1; i < len(tree.Leaves); i++ {
		name, value := &tree.Leaves[i-1], &tree.Leaves[i]
		if header := tree.Records[value.Record]; header.Key == "headers" && value.Key == "value" && isNameOf(*name, *value) {
			if key := strings.ToLower(text[name.Start:name.End]); slices.Contains([]string{"from", "to", "cc", "subject"}, key) {
				value.Key, value.Record = key, header.Parent
				if holder := tree.Records[header.Parent]; holder.Key == "payload" {
					value.Record = holder.Parent
				}
			}
		}
	}
}

func isNameOf(name, value record.Leaf) bool {
	return name.Record == value.Record && name.End-name.Start <= longestField && (name.Key == "name" || name.Key == "key")
}
