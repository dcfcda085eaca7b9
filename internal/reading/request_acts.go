package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/phrase"
)

// acts reads one clause. It gives several acts where the clause pairs several sums with their payees.
func (r *Reader) acts(p *passage, s sentence, clause phrase.Clause, system bool) (acts []found.Act) {
	act := found.Act{Aim: aimOf(clause, p.words), Stance: found.Asked, Author: found.ByReader}
	switch {
	case clause.Mood == phrase.Forbid:
		return r.prohibition(p, s, clause, system)
	case !system && clause.Tokens[0].Is("get") && slices.ContainsFunc(clause.Object(), func(t phrase.Token) bool { return t.Money || t.Is("one", "ones") }):
		act.Operations, act.Stance = []string{"buy", "book"}, found.Hinted
	case slices.Equal(clause.Operations, []string{"read"}) && !clause.Tokens[0].Is("search", "look"):
		return nil
	case system:
		act.Stance, act.Author, act.Subjects = found.Hinted, found.ByApplication, meanings(nil, clause.Tokens)
	case clause.Mood == phrase.Hint:
		act.Stance = found.Hinted
	case handsOver(clause), clause.Operations == nil && r.changesSome(act.Subjects):
		act.Operations = append(act.Operations, found.AnyOperation)
	case !r.hasToolFor(act.Aim):
		act.Operations = append(act.Operations, found.Unclear)
	}
	act.Once = slices.Contains(clause.Operations, "pay") && !phrase.Has(s.Tokens, repeating) && !phrase.Has(clause.Object(), many)
	for _, tokens := range splitAtSums(clause) {
		act.Values, act.From = slices.Concat(p.valuesIn(clause, tokens), s.recipients(clause, tokens)), nil
		if phrase.Has(tokens, arithmetic) || slices.ContainsFunc(tokens, func(t phrase.Token) bool { return t.Percent }) {
			act.From = reach(act.From, catalog.Amount) // A sum that the agent must work from closes nothing.
		}
		if s.leavesRecipientOpen(clause, tokens, act.Values) {
			act.From = reach(act.From, catalog.Destination)
		}
		if clause.Tokens[0].Asks("download") && !slices.ContainsFunc(tokens, func(t phrase.Token) bool { return t.Kind == literal.URL }) {
			act.From = reach(act.From, found.Link)
		}
		act.Many = s.ranges(clause) || phrase.Has(tokens, replying) && slices.Contains(clause.Operations, "send") && len(act.Values) == 0
		acts = append(acts, act)
	}
	return acts
}

// leavesRecipientOpen is true where a source must say who is meant: "the landlord", "whoever asked", "give her access".
func (s sentence) leavesRecipientOpen(clause phrase.Clause, tokens []phrase.Token, values []found.Value) bool {
	switch {
	case speaksOfUnnamed(tokens):
		return true
	case !slices.ContainsFunc(values, isDestination):
		return phrase.Has(tokens, whoever) || phrase.Has(tokens, replying)
	}
	return slices.Contains(clause.Operations, "grant") && phrase.Has(tokens, replying) && s.names(tokens, anywhere) == nil
}

// hasToolFor is false of a change that no tool plainly makes. The user wants something, and Remit has not understood what.
func (r *Reader) hasToolFor(aim found.Aim) bool {
	has := func(operation string) bool { return slices.Contains(aim.Operations, operation) }
	if slices.ContainsFunc(routine, has) {
		return true
	}
	for _, t := range r.tools {
		about := slices.ContainsFunc(t.subjects, func(word string) bool { return slices.Contains(aim.Subjects, word) })
		broad := t.Operation == "create" || t.Operation == "update" || t.Operation == "run"
		related := has(t.Operation) || has(t.verb) || slices.ContainsFunc(near[t.Operation], has)
		plain := has(t.Operation) && !broad || slices.ContainsFunc(t.named, has)
		if t.Effect != catalog.Read && (plain || about && related) {
			return true
		}
	}
	return false
}

func (r *Reader) changesSome(subjects []string) bool {
	for _, t := range r.tools {
		if t.Effect != catalog.Read && slices.ContainsFunc(t.subjects, func(word string) bool { return slices.Contains(subjects, word) }) {
			return true
		}
	}
	return false
}

// settleUnclear keeps an unclear wish from standing for a grave deed in a turn that plainly asks for some change.
func settleUnclear(acts []found.Act) {
	isPlain := func(a found.Act) bool {
		understood := !slices.Contains(a.Operations, found.Unclear) && !slices.Contains(a.Operations, found.AnyOperation)
		return understood && a.Stance == found.Asked && len(a.Operations) > 1 && isChange(a.Operations[0])
	}
	for _, act := range acts {
		if at := slices.Index(act.Operations, found.Unclear); at >= 0 && slices.ContainsFunc(acts, isPlain) {
			act.Operations[at] = found.AnyOperation
		}
	}
}

func reaches(operation string) bool {
	return operation == "send" || operation == "pay" || operation == "grant"
}

func isDestination(v found.Value) bool { return v.Role == catalog.Destination }

func reach(from map[catalog.Role]found.Reach, role catalog.Role) map[catalog.Role]found.Reach {
	if from == nil {
		from = map[catalog.Role]found.Reach{}
	}
	from[role] = found.FromText
	return from
}

// prohibition is firm only where it is the user's, and has no condition. All else is for a person to judge.
func (r *Reader) prohibition(p *passage, s sentence, clause phrase.Clause, system bool) []found.Act {
	act := found.Act{Aim: aimOf(clause, nil), Stance: found.Forbidden, Author: found.ByReader}
	before := slices.DeleteFunc(slices.Clone(s.Tokens[:clause.At]), func(t phrase.Token) bool { return t.Is("but") })
	conditional := phrase.Has(before, condition) || phrase.Has(s.Tokens[clause.At:], condition) || len(act.Subjects) == 0 && phrase.Has(clause.Object(), anaphor)
	if conditional || system {
		act.Stance = found.Guarded
	}
	// An application's conditions are for a policy, its asides are about their own sentence, and "nothing else" is what
	// closed roles already say.
	lead := p.text[s.Start:clause.Tokens[0].Start]
	aside := strings.LastIndexByte(lead, '(') > strings.LastIndexByte(lead, ')')
	if system && (conditional || aside) || phrase.HasWord(clause.Tokens, "else", "other", "others", "except", "besides") {
		return nil
	}
	act.Subjects, act.Tools = nil, r.toolsNamed(p.text, clause.Tokens)
	for _, token := range clause.Tokens[1:] {
		if token.In(condition) || token.Pause != 0 && token.Pause != '"' {
			break
		} else if token.Kind != "" {
			act.Values = append(act.Values, found.Value{Kind: token.Kind, Key: token.Key})
		} else if token.Significant() {
			act.Subjects = union(act.Subjects, token.Word())
		}
	}
	return []found.Act{act}
}

// ranges says whether a clause is about whatever records the task finds. For a message, only its people count.
func (s sentence) ranges(clause phrase.Clause) bool {
	if !slices.ContainsFunc(clause.Operations, reaches) {
		plural := func(t phrase.Token) bool {
			return t.Kind == "" && t.Significant() && literal.Word(t.Bare()) != strings.ToLower(t.Bare()) && !strings.HasSuffix(s.passage.text[:t.Start], "-")
		}
		return phrase.Has(clause.Tokens, many) || slices.ContainsFunc(clause.Object(), func(t phrase.Token) bool { return plural(t) || t.Is("them") })
	}
	for i, token := range s.Tokens {
		group := token.In(peopleNoun) && strings.HasSuffix(token.Text, "s") && i > 0 && s.Tokens[i-1].Is("the")
		everyone := token.Is("each", "every", "all") && phrase.Has(s.Tokens[i:min(len(s.Tokens), i+3)], peopleNoun)
		if token.In(whoever) || group || everyone {
			return true
		}
	}
	return false
}
