// Package grant reads an operator's or an approver's standing word that some calls are wanted, and says which
// calls, and which of their arguments, that word covers.
package grant

import (
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/condition"
	"github.com/remit-authz/remit/internal/policy/document"
)

// Grant is made by New, by Read or by unmarshalling, and never changes. The zero value covers nothing.
type Grant struct {
	Name  string
	Path  document.Path // Where it stands in its file.
	Tools policy.Tools
	// When is in order of argument. Each condition holds where both its usual and its wary reading do.
	When []policy.Clause
	// Lookups come after those that they refer to.
	Lookups  []Lookup
	Bindings []Binding // In order of argument.

	wary    []*condition.Condition // One for each of When.
	written map[string]any
}

// Lookup names a record that a tool must have returned.
type Lookup struct {
	Name string
	// Tool may be a glob.
	Tool string
	// InHand takes only a record that the task is working on. Otherwise any that was returned will do.
	InHand bool
	// Where ties the record's fields, by key, to those of other records.
	Where map[string]Field
}

// Field is a key of a named record. A nested one is dotted.
type Field struct{ Record, Key string }

func (f Field) String() string { return f.Record + "." + f.Key }

// Binding ties an argument, which is dotted if nested, to a field.
type Binding struct {
	Argument string
	Field    Field
	// UpTo makes the field a ceiling for an amount. Otherwise the argument must have the field's value.
	UpTo bool
}

// Record is one mapping of an audited result.
type Record interface {
	Tool() string
	// Field gives the whole-value leaves under a key, which is dotted for a nested mapping, and each item of a list.
	// It never gives prose, nor an echo of what the session wrote.
	Field(key string) []string
	// Keys are those of its own fields and of the mappings directly in it, sorted.
	Keys() []string
	// Contested reports whether text by someone else speaks of a value, while the task has not named this record
	// alone. That text may be why the agent has turned to it.
	Contested(value string) bool
}

// Records is what a session's audited results hold.
type Records interface {
	// Holding returns the records that have this value as a whole field, newest first. Values are compared parsed.
	Holding(value string) []Record
	// InHand returns the records from a tool or a glob that the task is working on: those that the remit names, or
	// else those of the latest result, unless outside text led to it.
	InHand(tool string) []Record
	// Allowed returns the session's allowed calls that change something.
	Allowed() []policy.Call
}
