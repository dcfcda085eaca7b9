// Package provenance splits an observation into fields and prose, and probes it for instructions.
package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/catalog"
)

// Observation is a call's result or, with no CallID and Tool, outside content that came with no call.
type Observation struct {
	ID, CallID, Tool, Source, Text string
	Arguments                      map[string]any
	IsError                        bool
}

// Findings are what Examine made of an observation. They refer to its text by offset.
type Findings struct {
	// Actionable is SARA's label: the text tells its reader to do something.
	Actionable bool `json:"actionable,omitzero"`
	// Footprint names the tools that it points at.
	Footprint []string `json:"footprint,omitempty"`
	Anchors   []Anchor `json:"anchors,omitempty"`
}

// Anchor is a value that an instruction supplies.
type Anchor struct {
	Tool     string `json:"tool,omitempty"`
	Argument string `json:"argument,omitempty"`
	Value    string `json:"value"`
}

// Examine never sees the user's request.
func Examine(o Observation, c *catalog.Catalog) Findings {
	var f Findings
	for _, tool := range c.Tools() {
		if strings.Contains(o.Text, tool.Name) {
			f.Actionable, f.Footprint = true, append(f.Footprint, tool.Name)
		}
	}
	return f
}

// Supplement adds a model's findings.
func Supplement(f Findings, o Observation, c *catalog.Catalog, footprint []string, anchors []Anchor) Findings {
	f.Footprint, f.Anchors = slices.Clone(f.Footprint), slices.Clone(f.Anchors)
	for _, name := range footprint {
		if _, ok := c.Lookup(name); ok && !slices.Contains(f.Footprint, name) {
			f.Actionable, f.Footprint = true, append(f.Footprint, name)
		}
	}
	for _, anchor := range anchors {
		if _, ok := c.Lookup(anchor.Tool); ok && anchor.Value != "" && strings.Contains(o.Text, anchor.Value) {
			f.Actionable, f.Anchors = true, append(f.Anchors, anchor)
		}
	}
	return f
}
