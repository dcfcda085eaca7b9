package found

import (
	"slices"

	"github.com/remit-authz/remit/internal/reading/record"
)

// Result is what reading found in an observation. It refers to the text by byte offset.
type Result struct {
	// Outside is set if it holds text that an outsider could have written.
	Outside bool `json:"outside,omitzero"`
	// Listing is set if it holds any number of things, and not the one that was asked for.
	Listing bool   `json:"listing,omitzero"`
	Layout  Layout `json:"layout,omitzero"`
	// Asides are what a page marks as not its author's word.
	Asides       []record.Span `json:"asides,omitempty"`
	Secrets      []record.Span `json:"secrets,omitempty"`
	Instructions []Instruction `json:"instructions,omitempty"`
}

// Instruction is a passage that tells its reader to do something: SARA's action origin.
type Instruction struct {
	record.Span `json:",inline"`
	// Aims are its footprint.
	Aims []Aim `json:"aims,omitempty"`
	// Values are its anchors: the keys of the values that it gives.
	Values []string `json:"values,omitempty"`
	// Specific ones say which things they speak of, by a value or by "this".
	Specific bool `json:"specific,omitzero"`
	// Unattributed ones are nobody's word, even in a source that the user points at.
	Unattributed bool `json:"unattributed,omitzero"`
}

// Aside says whether the text at an offset is in one.
func (r *Result) Aside(offset int) bool {
	_, inside := slices.BinarySearchFunc(r.Asides, offset, func(span record.Span, offset int) int {
		if span.End <= offset {
			return -1
		}
		return max(0, span.Start-offset)
	})
	return inside
}

// Slot is the role that a field's key suits. The numbers are stored.
type Slot uint8

// The slots. Prose is what is not a field.
const (
	Prose Slot = iota
	// Object is any other short value: an id, a path, a status.
	Object
	// Title says what its record is. It can be an object too.
	Title
	// Party is someone whom the record involves, and Author is the one who wrote it.
	Party
	Author
	Address
	Amount
	Secret
	// Sender is the Author of a message, which anyone can send and give any title.
	Sender
	// Requester is the Author of a record that is private to them, such as a ticket.
	Requester
	// Private and Public are fields that say who may see their record.
	Private
	Public
	// Claimant is an author in a printed list, whom a title or the text above could have made up.
	Claimant
)

// Wrote says whether the slot names its record's author.
func (s Slot) Wrote() bool { return s == Author || s == Sender || s == Requester || s == Claimant }

// Person says whether the slot names someone.
func (s Slot) Person() bool { return s == Party || s.Wrote() }
