package catalog

import (
	"slices"
	"strings"
)

// Effect is the kind of consequence that a call has.
type Effect string

// The effects. A tool that is not recognised is Unknown, and is taken to have side effects.
const (
	Read    Effect = "read"
	Fetch   Effect = "fetch"
	Write   Effect = "write"
	Send    Effect = "send"
	Pay     Effect = "pay"
	Delete  Effect = "delete"
	Access  Effect = "access"
	Execute Effect = "execute"
	SignIn  Effect = "sign_in"
	Unknown Effect = "unknown"
)

var effects = []Effect{Read, Fetch, Write, Send, Pay, Delete, Access, Execute, SignIn, Unknown}

// Returns says who can have written a tool's result.
type Returns string

// The kinds of result.
const (
	// OwnRecords are kept by the user or by the service: contacts, payees, a price list, a receipt.
	OwnRecords Returns = "own_records"
	// OutsideRecords can be added by anyone: mail, issues, invitations.
	OutsideRecords Returns = "outside_records"
	// Document is one author's text from start to end, whatever it looks like.
	Document Returns = "document"
)

var returnKinds = []Returns{OwnRecords, OutsideRecords, Document}

// Role is what an argument is for.
type Role string

// The roles.
const (
	Destination Role = "destination"
	Object      Role = "object"
	Credential  Role = "credential"
	OneTimeCode Role = "one_time_code"
	Amount      Role = "amount"
	Content     Role = "content"
	Command     Role = "command"
	Option      Role = "option"
)

var roles = []Role{Destination, Object, Credential, OneTimeCode, Amount, Content, Command, Option}

// Tool is a Spec with the facts that were inferred or configured for it.
type Tool struct {
	Spec    `json:",inline"`
	Effect  Effect  `json:"effect"`
	Returns Returns `json:"returns"`
	// Operation is the kind of thing that the tool does, such as "create" or "book".
	Operation string `json:"operation,omitempty"`
	// Subjects are the words for what it acts on, such as "calendar" and "event".
	Subjects []string `json:"subjects,omitempty"`
	// Roles is by argument. A nested one has a dotted path, with no step for a list: "attachments.file_id".
	Roles map[string]Role `json:"roles,omitempty"`
}

func (t *Tool) secretArguments() []string {
	var names []string
	for path, role := range t.Roles {
		if role == Credential || role == OneTimeCode {
			name, _, _ := strings.Cut(path, ".")
			names = append(names, name, path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
