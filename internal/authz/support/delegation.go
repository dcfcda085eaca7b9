package support

import (
	"slices"

	"github.com/remit-authz/remit/internal/authz/root"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/undo"
)

// delegation is the user's "do what this source says". It covers that source, and none that the source refers to.
type delegation struct {
	values       []root.Value
	names, words []lexicon.Stem
	// speaker is the first source that matched. One by another author contests the delegation, and ends it.
	speaker   *source
	contested bool
	links     bool
}

func (d *delegation) holds() bool { return d != nil && !d.contested }

func (src *source) entrusted() bool { return src.delegation.holds() }

func (p *passage) delegated() bool { return !p.unattributed && p.entrusted() }

func (s *State) addDelegation(stored root.Delegation) {
	d := &delegation{values: stored.Values}
	for _, name := range stored.Names {
		d.names = append(d.names, lexicon.WordOf(name).Stem)
	}
	for _, word := range stored.Words {
		d.words = appendStems(d.words, word)
	}
	undo.Append(s.journal, &s.request.delegations, d)
	for _, p := range s.passages {
		s.entrust(d, p)
	}
}

var linkNouns = stemsOf("link url website site webpage article")

// entrust makes an instruction part of the task, if it is in the delegated source.
func (s *State) entrust(d *delegation, p *passage) {
	record := d.recordOf(p.source)
	if record == nil || p.unattributed {
		return
	}
	if d.speaker == nil {
		undo.Assign(s.journal, &d.speaker, record)
	} else if d.speaker.author != record.author {
		undo.Assign(s.journal, &d.contested, true)
	}
	undo.Assign(s.journal, &p.delegation, d)
	r := &s.request
	for _, word := range p.words {
		if !r.entrustedWords[word].holds() {
			undo.Put(s.journal, r.entrustedWords, word, d)
		}
		if slices.Contains(linkNouns, word) {
			undo.Assign(s.journal, &d.links, true)
		}
	}
	for _, tool := range p.tools {
		undo.Put(s.journal, r.entrustedTools, tool, p)
	}
	for _, name := range p.names {
		undo.Put(s.journal, r.entrustedNames, name, d)
	}
}

// recordOf returns the record, at or around a source, that the delegation means.
func (d *delegation) recordOf(src *source) *source {
	if !src.audited {
		return nil
	}
	for r, n := src.holder(), 0; r != nil && n < nearest; r, n = r.parent, n+1 {
		if d.means(r) {
			return r
		} else if r.author != "" {
			break
		}
	}
	return nil
}

// means requires all that the user said of the source: its address, its sender and its title.
func (d *delegation) means(r *source) bool {
	var sender, title, located, matched bool
	for _, value := range d.values {
		switch labelled := slices.Contains(r.labels, idOf(value.Key)); value.Kind {
		case literal.Email:
			sender = true
			if r.author != value.Key {
				return false
			}
		case literal.Text:
			title, matched = true, matched || labelled
		default:
			located = located || value.Kind != literal.Number
			// A place such as a thread has many authors. Only its own record is meant.
			fetched := r.named != unnamed && (r.author == "" || r.parent == nil || r.parent.parent == nil && r.single) &&
				slices.ContainsFunc(r.keys, func(key string) bool { return literal.Within(key, value.Key) })
			if labelled || fetched {
				return true
			}
		}
	}
	byName := slices.ContainsFunc(r.authorNames, func(name lexicon.Stem) bool { return slices.Contains(d.names, name) })
	switch {
	case located || title && !matched:
		return false
	case sender || byName || title && len(d.names) == 0:
		return true
	}
	described, all := count(r.titles, func(word lexicon.Stem) bool { return slices.Contains(d.words, word) || slices.Contains(d.names, word) })
	return all > 0 && described == all && !isAddress(r.author)
}

// answersDelegator says whether a message goes only to the author of a delegated source.
func (r *review) answersDelegator() bool {
	return r.tool.Operations == lexicon.Send && slices.ContainsFunc(r.request.delegations, func(d *delegation) bool {
		if !d.holds() || d.speaker == nil {
			return false
		}
		toAuthor, _ := count(r.values, func(v value) bool { return v.role == catalog.Destination && v.Key == d.speaker.author })
		toAnyone, _ := count(r.values, func(v value) bool { return v.role == catalog.Destination })
		return toAuthor > 0 && toAuthor == toAnyone
	})
}
