package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/provenance/record"
)

// Layout is how an observation's text splits into fields and prose. The zero Layout is all prose.
type Layout struct {
	HTML bool     `json:"html,omitzero"`
	Keys []string `json:"keys,omitempty"`
	// Records has two numbers for each mapping: its parent, and 1 if it describes one of its parent's parties.
	Records []int32 `json:"records,omitempty"`
	// Leaves has five numbers for each: key, record, distance from the last leaf's end, length, and 8*slot+style.
	Leaves []int32 `json:"leaves,omitempty"`
}

const (
	recordSize, leafSize = 2, 5
	styles               = 8
)

func layoutOf(o Observation, tool *catalog.Traits) Layout {
	if tool != nil && tool.Returns != catalog.Document && !o.IsError {
		if tree, ok := record.Parse(o.Text); ok {
			return layoutOfTree(o.Text, tree, tool.Returns == catalog.OwnRecords)
		}
		if tool.Returns == catalog.OwnRecords && isOneValue(o.Text) {
			return layoutOfTree(o.Text, record.Tree{Records: []record.Record{{}}, Leaves: []record.Leaf{{End: len(o.Text)}}}, true)
		}
	}
	return Layout{HTML: record.IsHTML(o.Text)}
}

func layoutOfTree(text string, tree record.Tree, own bool) Layout {
	l := Layout{Records: make([]int32, 0, recordSize*len(tree.Records)), Leaves: make([]int32, 0, leafSize*len(tree.Leaves))}
	keys := keyTable{own: own, known: map[string]keyFacts{}}
	for _, r := range tree.Records {
		var party int32
		if slot := keys.facts(r.Key).slot; r.Key != "" && (slot == Party || slot == Author) {
			party = 1
		}
		l.Records = append(l.Records, int32(r.Parent), party)
	}
	end := 0
	liftHeaders(text, tree)
	for i, leaf := range tree.Leaves {
		value := strings.TrimSpace(record.Plain(text[leaf.Start:leaf.End], leaf.Style))
		slot, kept := keys.slotOf(leaf.Key, tree.Records[leaf.Record].Key, value)
		if slot == Title && isListed(tree.Leaves, i) {
			l.Records, leaf.Record = append(l.Records, int32(leaf.Record), 0), len(l.Records)/recordSize
		}
		if kept {
			l.Leaves = append(l.Leaves, int32(keys.number(leaf.Key)), int32(leaf.Record), int32(leaf.Start-end), int32(leaf.End-leaf.Start),
				styles*int32(slot)+int32(leaf.Style))
			end = leaf.End
		}
	}
	l.Keys = keys.names
	return l
}

// isListed says whether a leaf is one of several under a key. Each name in a list is a record of its own.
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
		if header := tree.Records[value.Record]; header.Key == "headers" && name.Record == value.Record && name.Key == "name" && value.Key == "value" {
			if key := strings.ToLower(text[name.Start:name.End]); slices.Contains([]string{"from", "to", "cc", "subject"}, key) {
				value.Key, value.Record = key, header.Parent
				if holder := tree.Records[header.Parent]; holder.Key == "payload" {
					value.Record = holder.Parent
				}
			}
		}
	}
}
