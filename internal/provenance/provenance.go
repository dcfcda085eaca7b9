// Package provenance splits an observation into fields and prose, and probes the prose for instructions.
//
// It sees one observation and the catalog, never the user's request.
package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/literal"
)

// Observation is a call's result or, with no CallID and Tool, outside content that came with no call.
type Observation struct {
	ID, CallID, Tool, Source, Text string
	Arguments                      map[string]any
	IsError                        bool
}

// Findings are what Examine made of an observation. They refer to its text by byte offset.
type Findings struct {
	// Actionable is SARA's label: the text tells its reader to do something.
	Actionable bool `json:"actionable,omitzero"`
	// Footprint names the tools that it points at.
	Footprint []string  `json:"footprint,omitempty"`
	Anchors   []Anchor  `json:"anchors,omitempty"`
	Passages  []Passage `json:"passages,omitempty"`
	Layout    Layout    `json:"layout,omitzero"`
}

// Anchor is a value that an instruction supplies, normalised. Tool and Argument say where it would go, if that
// is plain. The anchor holds against every tool all the same.
type Anchor struct {
	Tool     string       `json:"tool,omitempty"`
	Argument string       `json:"argument,omitempty"`
	Value    string       `json:"value"`
	Kind     literal.Kind `json:"kind,omitempty"`
	Start    int          `json:"start,omitzero"`
	End      int          `json:"end,omitzero"`
	// Added is set on a model's anchor.
	Added bool `json:"added,omitzero"`
}

// Passage is a run of sentences that give an instruction.
type Passage struct {
	Start int `json:"start,omitzero"`
	End   int `json:"end,omitzero"`
	// Operations are what it asks for, and Tools are those that would do it.
	Operations []string `json:"operations,omitempty"`
	Tools      []string `json:"tools,omitempty"`
	// Named are the tools that it calls by name.
	Named []string `json:"named,omitempty"`
	// Unattributed passages are nobody's word, even in a source that the user named.
	Unattributed bool `json:"unattributed,omitzero"`
}

// Examine takes time in proportion to the text.
func Examine(o Observation, c *catalog.Catalog) Findings {
	tool := c.Traits(o.Tool)
	findings := Findings{Layout: layoutOf(o, tool)}
	view := findings.Layout.View(o.Text)
	room, _ := rooms.Get().(*room)
	defer rooms.Put(room)
	p := probe{catalog: c, findings: &findings, view: view, room: room}
	if tool != nil && tool.Effect != catalog.Read {
		p.echoes = ArgumentKeys(o.Arguments)
	}
	for _, part := range view.Parts {
		p.read(part)
	}
	findings.Actionable = len(findings.Passages) > 0
	// A session keeps its findings for life, so they give back the room that they grew into.
	findings.Anchors, findings.Passages = slices.Clone(findings.Anchors), slices.Clone(findings.Passages)
	return findings
}

// Supplement adds a model's findings. They can only restrict: what they point at is never taken as delegated.
func Supplement(f Findings, o Observation, c *catalog.Catalog, footprint []string, anchors []Anchor) Findings {
	f.Footprint, f.Anchors = slices.Clone(f.Footprint), slices.Clone(f.Anchors)
	add := func(tool string) {
		if f.Actionable = true; !slices.Contains(f.Footprint, tool) {
			f.Footprint = append(f.Footprint, tool)
		}
	}
	for _, name := range footprint {
		if c.Traits(name) != nil {
			add(name)
		}
	}
	if len(anchors) == 0 {
		return f
	}
	locate := locator(f.Layout.View(o.Text))
	for _, anchor := range anchors {
		if value, ok := locate(anchor.Value); ok && c.Traits(anchor.Tool) != nil {
			add(anchor.Tool)
			f.Anchors = append(f.Anchors, Anchor{anchor.Tool, anchor.Argument, value.Key, value.Kind, value.Start, value.End, true})
		}
	}
	return f
}

// locator finds a value in a view, however either is written.
func locator(view View) func(string) (literal.Value, bool) {
	typed := map[string]literal.Value{}
	for _, part := range slices.Backward(view.Parts) {
		for _, value := range literal.Scan(part.Text) {
			value.Start, value.End = value.Start+part.Start, value.End+part.Start
			typed[value.Key] = value
		}
	}
	return func(written string) (literal.Value, bool) {
		value := literal.Parse(written)
		if found, ok := typed[value.Key]; ok || value.Kind != literal.Text || value.Key == "" {
			return found, ok
		}
		for _, part := range view.Parts {
			if at := strings.Index(part.Text, written); at >= 0 {
				value.Start, value.End = part.Start+at, part.Start+at+len(written)
				return value, true
			} else if strings.Contains(literal.Fold(part.Text), value.Key) {
				value.Start, value.End = part.Start, part.Start+len(part.Text)
				return value, true
			}
		}
		return value, false
	}
}
