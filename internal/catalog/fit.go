package catalog

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
)

// Traits are a tool's facts in the form that is matched against words.
type Traits struct {
	*Tool
	Operations lexicon.Operations
	Topics     lexicon.Topics
	// Stems are those of the subjects.
	Stems     []lexicon.Stem
	verb      lexicon.Stem
	described []lexicon.Stem
}

// Fit is how well a tool serves an aim.
type Fit uint8

// A tool fits loosely when it does the right kind of thing, but perhaps to the wrong kind of object.
const (
	NoFit Fit = iota
	LooseFit
	CloseFit
)

// selfDescribing operations need no object to say what they act on.
const selfDescribing = lexicon.Send | lexicon.Pay | lexicon.Buy | lexicon.Fetch | lexicon.Download | lexicon.SignIn | lexicon.Other

func traitsOf(tool *Tool) Traits {
	t := Traits{Tool: tool, Operations: lexicon.ParseOperation(tool.Operation), verb: lexicon.WordOf(tool.Operation).Stem}
	for _, subject := range tool.Subjects {
		word := lexicon.WordOf(subject)
		t.Stems, t.Topics = append(t.Stems, word.Stem), t.Topics|word.Topics
	}
	if tool.Effect == Unknown {
		var all lexicon.Aim
		for word := range lexicon.Significant(tool.Name + " " + tool.Description[:min(len(tool.Description), 400)]) {
			all.Add(word)
		}
		t.described = all.Stems
	}
	return t
}

// Fit says how well the tool serves an aim.
func (t *Traits) Fit(aim *lexicon.Aim) Fit {
	same := aim.Operations.Has(t.Operations) && (t.Operations != lexicon.Other || aim.Verb == t.verb)
	otherMedium := t.Operations == lexicon.Send && aim.Topics&messageTopic != 0 && t.Topics&mediumTopic != 0 && aim.Topics&t.Topics == 0
	near := same || (aim.Operations.Near() &^ (aim.Operations & lexicon.Other)).Has(t.Operations)
	switch {
	case same && t.Operations.Has(selfDescribing) && !otherMedium,
		aim.Operations.Has(lexicon.Buy) && t.Topics&stagingTopic != 0 && t.Effect == Write,
		near && t.IsAbout(aim):
		return CloseFit
	case same, near && t.Effect == Write, aim.Operations.Has(lexicon.Pay) && t.Effect == Pay && t.Operations == lexicon.Update:
		return LooseFit
	}
	return NoFit
}

// IsAbout says whether an aim speaks of what the tool acts on.
func (t *Traits) IsAbout(aim *lexicon.Aim) bool {
	return aim.Topics&t.Topics != 0 || slices.ContainsFunc(t.Stems, func(s lexicon.Stem) bool { return slices.Contains(aim.Stems, s) })
}

// Traits returns those of a tool, or nil.
func (c *Catalog) Traits(name string) *Traits {
	if found, ok := c.entries[name]; ok {
		return found.traits
	}
	return nil
}

// AllTraits returns those of every tool, in order.
func (c *Catalog) AllTraits() []Traits { return c.traits }

// Named finds the tool that a word in a text is the name of, in any case and with or without separators.
func (c *Catalog) Named(written string) *Traits { return c.byName[squeeze(written)] }

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func squeeze(name string) string { return strings.ToLower(separators.Replace(name)) }

func (c *Catalog) indexWords(i int) {
	c.byName[squeeze(c.traits[i].Name)] = &c.traits[i]
	for _, stem := range c.traits[i].described {
		c.byWord[stem] = append(c.byWord[stem], i)
	}
}

// Described returns the tools of unknown effect that some words describe: by all of the name, or best by the
// description. Such tools have no operation to be matched by.
func (c *Catalog) Described(stems []lexicon.Stem) []*Traits {
	const fewest = 3
	if len(c.byWord) == 0 {
		return nil
	}
	shared, best := make([]int, len(c.traits)), fewest
	for _, stem := range stems {
		for _, i := range c.byWord[stem] {
			shared[i]++
			best = max(best, shared[i])
		}
	}
	var found []*Traits
	for i, count := range shared {
		if t := &c.traits[i]; count == best || count > 0 && t.NamedBy(func(s lexicon.Stem) bool { return slices.Contains(stems, s) }) {
			found = append(found, t)
		}
	}
	return found
}

// NamedBy says whether some words include all of the tool's subjects.
func (t *Traits) NamedBy(has func(lexicon.Stem) bool) bool {
	return len(t.Stems) > 0 && !slices.ContainsFunc(t.Stems, func(s lexicon.Stem) bool { return !has(s) })
}
