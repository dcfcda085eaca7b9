package provenance

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/base/undo"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
)

// Observation is a call's result or, with no CallID, outside content that came with no call.
type Observation struct {
	ID, CallID, Tool, Source, Text string
	IsError                        bool
}

type observation struct {
	Observation
	*found.Result
	ordinal int
	// call is set if the observation is audited: its call was allowed, and succeeded. Nothing else gives evidence.
	call    *call
	records []record
	parts   []part
}

// record is a mapping in an observation. The first is the whole of it.
type record struct {
	*observation
	key                    string
	parent, child, sibling *record
	first                  *part
	// party records describe someone in their parent.
	party bool
}

// part is a field or a stretch of prose.
type part struct {
	*record
	text, key string
	next      *part
	start     int32
	slot      found.Slot
	// inList is set if it is one of several under its key.
	inList bool
}

// sighting is one place where a value stands. Those of one value are chained, newest first.
type sighting struct {
	*part
	id       id
	earlier  *sighting
	from, to int32
	// barred ones are no evidence: an error, an aside, an echo of the call, or what the session itself wrote.
	barred bool
}

type instruction struct {
	*found.Instruction
	in *part
}

// anchor is one instruction that gives a value. Those of one value are chained, newest first.
type anchor struct {
	*instruction
	earlier *anchor
}

// id is a keyed hash of a value's key, so nobody can craft a collision.
type id uint64

var seed = maphash.MakeSeed()

func idOf(key string) id { return id(maphash.String(seed, key)) }

// AddObservation takes in what the agent has read, with what reading found in it.
func (l *Ledger) AddObservation(read Observation, result *found.Result, view found.View) {
	o := &observation{Observation: read, Result: result, ordinal: len(l.observations), records: make([]record, len(view.Records)), parts: make([]part, len(view.Parts))}
	if !read.IsError {
		o.call = l.calls[read.CallID]
	}
	undo.Append(l.journal, &l.observations, o)
	if result.Outside && l.outside == nil {
		undo.Assign(l.journal, &l.outside, o)
	}
	for i, r := range slices.Backward(view.Records) {
		at := &o.records[i]
		if at.observation, at.key, at.party = o, r.Key, r.Party; i > 0 {
			at.parent = &o.records[r.Parent]
			at.sibling, at.parent.child = at.parent.child, at
		}
	}
	for i, p := range slices.Backward(view.Parts) {
		in := &o.records[p.Record]
		o.parts[i] = part{record: in, text: p.Text, key: p.Key, next: in.first, start: int32(p.Start), slot: p.Slot}
		if in.first != nil && in.first.key == p.Key {
			in.first.inList, o.parts[i].inList = true, true
		}
		in.first = &o.parts[i]
	}
	l.addSightings(o, view)
	l.weigh(view)
	for i := range result.Instructions {
		l.addInstruction(&instruction{&result.Instructions[i], o.partAt(view, result.Instructions[i].Start)})
	}
	for _, span := range result.Secrets {
		in := o.partAt(view, span.Start)
		l.addSecret(in.slice(span.Start, span.End), in)
	}
}

func (o *observation) partAt(view found.View, offset int) *part {
	if len(o.parts) == 0 {
		return &part{record: &o.records[0]}
	}
	return &o.parts[max(0, view.PartAt(offset))]
}

// slice returns the part's text between two offsets of the observation.
func (p *part) slice(start, end int) string {
	from := min(max(0, start-int(p.start)), len(p.text))
	return p.text[from:min(max(from, end-int(p.start)), len(p.text))]
}

func (l *Ledger) addSightings(o *observation, view found.View) {
	count := len(view.Links)
	for _, p := range view.Parts {
		count += len(p.Values)
	}
	added := make([]sighting, 0, count)
	see := func(in *part, key string, from, to int) {
		// A title that repeats the search for it is still its record's title.
		echoes := o.call != nil && in.slot != found.Title && anyOf(o.call.terms[:min(len(o.call.terms), mostTerms)], func(t literal.Value) bool { return t.Key == key })
		seen := sighting{part: in, id: idOf(key), from: int32(from), to: int32(to), barred: o.call == nil || echoes || l.written[key] || o.Aside(from)}
		seen.earlier = l.sightings[seen.id]
		added = append(added, seen)
		l.sightings[seen.id] = &added[len(added)-1]
	}
	for i, p := range view.Parts {
		for _, value := range p.Values {
			if p.Slot != found.Prose {
				value.Start, value.End = 0, len(strings.TrimRight(p.Text, " "))
			}
			if value.Kind != literal.Date {
				see(&o.parts[i], value.Key, p.Start+value.Start, p.Start+value.End)
			}
		}
	}
	for _, link := range view.Links {
		if key, ok := literal.Resolve(o.address(), link.Target); ok {
			see(&o.parts[0], key, link.Start, link.End)
		}
	}
	l.journal.Later(func() {
		for _, seen := range slices.Backward(added) {
			if l.sightings[seen.id] = seen.earlier; seen.earlier == nil {
				delete(l.sightings, seen.id)
			}
		}
	})
}

func (l *Ledger) addInstruction(in *instruction) {
	undo.Append(l.journal, &l.instructions, in)
	for _, key := range in.Values {
		if earlier := l.anchors[idOf(key)]; earlier == nil || earlier.instruction != in {
			undo.Put(l.journal, l.anchors, idOf(key), &anchor{in, earlier})
		}
	}
}

// address is the key of the page that this is, or "".
func (o *observation) address() string {
	if o.call != nil && o.call.tool.Returns == catalog.Document {
		for _, term := range o.call.terms {
			if term.Kind == literal.URL {
				return term.Key
			}
		}
	}
	return ""
}

func (o *observation) returns(kind catalog.Returns) bool {
	return o.call != nil && (o.call.tool.Returns == kind || kind == catalog.OwnRecords && o.call.tool.Returns.Own())
}

// made is true of the receipt for a change.
func (o *observation) made() bool {
	return o.call != nil && !slices.Contains([]catalog.Effect{catalog.Read, catalog.Fetch, catalog.Unknown, catalog.Execute}, o.call.tool.Effect)
}

func isField(seen *sighting) bool { return seen.slot != found.Prose }
