package catalog

import (
	"slices"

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
	// OwnVerb is the verb in its name, if that says much and no other tool has it: "reschedule", "refill".
	OwnVerb lexicon.Stem
	// spared are what other tools delete, and this one does not, among things of its kind.
	spared []lexicon.Stem
	// weighty operations must be asked for by their own verb: "fix it" is not "merge it".
	weighty bool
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
	t.weighty = lexicon.Lookup(tool.Operation).In(weightyVerb)
	name := nameParts(tool.Name)
	if at := verbPosition(name); at >= 0 && !lexicon.Lookup(name[at]).In(plainVerb) {
		t.OwnVerb = lexicon.WordOf(lexicon.Lookup(name[at]).Lemma).Stem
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
	near := same || (aim.Operations.Near()&^(aim.Operations&lexicon.Other)).Has(t.Operations) && !t.weighty
	otherKind := aim.Topics&^bookingTopic != 0 && t.Topics != 0 && aim.Topics&t.Topics == 0
	switch {
	case t.spares(aim):
		return NoFit
	case same && t.Operations.Has(selfDescribing) && !otherMedium,
		same && t.Operations == lexicon.Book && (aim.Topics&bookableTopic == 0 || t.Topics&bookableTopic == 0),
		t.OwnVerb != 0 && aim.Verb == t.OwnVerb && !otherKind && t.Effect != Delete && t.Effect != Read,
		aim.Operations.Has(lexicon.Buy) && t.Topics&stagingTopic != 0 && t.Effect == Write,
		near && t.IsAbout(aim):
		return CloseFit
	case same, near && (t.Effect == Write || t.Effect == Send && t.Returns != Document), aim.Operations.Has(lexicon.Pay) && t.Effect == Pay && t.Operations == lexicon.Update:
		return LooseFit
	}
	return NoFit
}

// spares says whether a deletion is of something else: "delete the branch in my repository" spares the repository.
func (t *Traits) spares(aim *lexicon.Aim) bool {
	for i := 0; len(t.spared) > 0 && i < len(aim.Stems); i++ {
		if slices.Contains(t.spared, aim.Stems[i]) {
			return true
		} else if aim.Stems[i] == t.Stems[len(t.Stems)-1] {
			break
		}
	}
	return false
}

// contrast works out what sets each tool apart from the others.
func (c *Catalog) contrast() {
	uses := map[lexicon.Stem]int{}
	var deleting []*Traits
	for i := range c.traits {
		t := &c.traits[i]
		if uses[t.OwnVerb]++; t.Effect == Delete && len(t.Stems) > 0 {
			deleting = append(deleting, t)
		}
	}
	for i := range c.traits {
		if uses[c.traits[i].OwnVerb] > 1 {
			c.traits[i].OwnVerb = 0
		}
	}
	for _, t := range deleting {
		for _, other := range deleting {
			if head := other.Stems[len(other.Stems)-1]; t.Topics&other.Topics != 0 && !slices.Contains(t.Stems, head) && !slices.Contains(t.spared, head) {
				t.spared = append(t.spared, head)
			}
		}
	}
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
