// Package reading turns tools, requests, results and calls into data. It is the only part of Remit that knows words.
//
// What it finds in requests and results is stored, so nothing here runs when a log is folded again. It can misread,
// so nothing that it finds in outside text ever allows a call by itself.
package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// Reader reads for one catalog. It never changes, so sessions share it.
type Reader struct {
	catalog *catalog.Catalog
	tools   map[string]*traits
	// byName has the tools' names in lower case, with no separators.
	byName       map[string]string
	unrecognised []*traits
}

// traits are a tool's facts in the form that is compared with words.
type traits struct {
	*catalog.Tool
	// verb is the one in its name: "reschedule", where its operation is "update".
	verb string
	// subjects have the topics too. others are what other tools do the same thing to.
	subjects, others []string
	// named and described are the words of an unrecognised tool's name and description.
	named, described []string
	// refers are the arguments that are named for a kind of record, such as "charge" beside a tool that lists charges.
	refers []string
	// credentials are the arguments that hold a password or a one-time code, in order.
	credentials []string
	// choices has the one-word choices of a grave tool's arguments.
	choices map[string][]string
	// stores is set if it adds an entry to a directory.
	lists, stores bool
}

// NewReader prepares to read for a catalog.
func NewReader(c *catalog.Catalog) *Reader {
	r := &Reader{catalog: c, tools: map[string]*traits{}, byName: map[string]string{}}
	heads := map[string][]string{}
	for _, listed := range c.Tools() {
		tool, _ := c.Lookup(listed.Name)
		name := readName(tool.Spec, len(tool.Roles) == 0)
		t := &traits{Tool: tool, verb: name.verb.Lemma, subjects: wordsOf(lexicon.Split(strings.Join(tool.Subjects, " ")), true), lists: name.lists()}
		t.stores = tool.Operation == "create" && name.heads.In(directoryNoun)
		if tool.Harm == catalog.Grave {
			t.choices = choicesOf(tool.Spec)
		}
		if tool.Effect == catalog.Unknown {
			t.named, t.described = wordsOf(name.subjects, false), wordsOf(slices.Concat(name.subjects, name.description), false)
			r.unrecognised = append(r.unrecognised, t)
		}
		heads[tool.Operation] = union(heads[tool.Operation], wordsOf(name.heads, false)...)
		r.tools[tool.Name], r.byName[squeeze(tool.Name)] = t, tool.Name
	}
	for _, t := range r.tools {
		for path, role := range t.Roles {
			name := lexicon.Split(path)
			guessedContent := role == catalog.Content && !name.In(contentKey) && t.From["roles."+path] == ""
			if guessedContent && len(name) == 1 && slices.Contains(heads["read"], literal.Word(name[0].Text)) {
				t.refers = append(t.refers, path)
			}
			if role == catalog.Credential || role == catalog.OneTimeCode {
				t.credentials = append(t.credentials, path)
			}
		}
		slices.Sort(t.credentials)
		t.others = slices.DeleteFunc(slices.Clone(heads[t.Operation]), func(word string) bool { return slices.Contains(t.subjects, word) })
	}
	return r
}

// CredentialPaths lists a tool's arguments that hold a password or a one-time code.
func (r *Reader) CredentialPaths(tool string) []string {
	if t := r.tools[tool]; t != nil {
		return slices.Clone(t.credentials)
	}
	return nil
}

func choicesOf(spec catalog.Spec) map[string][]string {
	const most = 16
	choices := map[string][]string{}
	for _, p := range spec.Parameters() {
		if len(p.Choices) <= most && !slices.ContainsFunc(p.Choices, func(choice string) bool { return len(lexicon.Split(choice)) != 1 }) {
			choices[p.Path] = p.Choices
		}
	}
	return choices
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func squeeze(name string) string { return strings.ToLower(separators.Replace(name)) }

// described returns the unrecognised tools that some words speak of: by all of a name, or best by a description.
// Such tools have no operation to be matched by.
func (r *Reader) described(words []string, byNameOnly bool) (names []string) {
	const fewest = 3
	lacks := func(word string) bool { return !slices.Contains(words, word) }
	shared, best := make([]int, len(r.unrecognised)), fewest
	for i, t := range r.unrecognised {
		for _, word := range t.described {
			if !lacks(word) {
				shared[i]++
			}
		}
		best = max(best, shared[i])
	}
	for i, t := range r.unrecognised {
		if shared[i] == best && !byNameOnly || len(t.named) > 0 && !slices.ContainsFunc(t.named, lacks) {
			names = append(names, t.Name)
		}
	}
	return names
}

// wordsOf gives the words of a name that carry meaning, as they are compared.
func wordsOf(name lexicon.Name, withTopics bool) (words []string) {
	for _, part := range name {
		if !part.Significant() || len(part.Text) < 2 {
			continue
		}
		if part.Same != "" {
			part.Text = part.Same
		}
		if words = union(words, literal.Word(part.Text)); withTopics {
			words = union(words, part.Topics...)
		}
	}
	return words
}

// AreCommonWords says whether every word of a text is one that the lists know.
func AreCommonWords(text string) bool {
	return !slices.ContainsFunc(lexicon.Split(text), func(p lexicon.Part) bool { return p.Entry == lexicon.Unknown })
}

// mostListed bounds each list that reading makes, against a pasted book.
const mostListed = 256

func union[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if len(list) < mostListed && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
