package catalog

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
)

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
