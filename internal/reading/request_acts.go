package reading

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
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
		if phrase.Has(tokens, peopleNoun) || (phrase.Has(tokens, whoever) || phrase.Has(tokens, replying)) && !slices.ContainsFunc(act.Values, isDestination) ||
			slices.Contains(clause.Operations, "grant") && phrase.Has(tokens, replying) && s.names(tokens, anywhere) == nil {
			act.From = reach(act.From, catalog.Destination)
		}
		if clause.Tokens[0].Asks("download") && !slices.ContainsFunc(tokens, func(t phrase.Token) bool { return t.Kind == literal.URL }) {
			act.From = reach(act.From, found.Link)
		}
		act.Many = s.ranges(clause) || phrase.Has(tokens, replying) && slices.ContainsFunc(clause.Operations, reaches) && len(act.Values) == 0
		acts = append(acts, act)
	}
	return acts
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
		if t.Effect != catalog.Read && (has(t.Operation) && (about || !broad) || slices.ContainsFunc(t.named, has) || about && (has(t.verb) || slices.ContainsFunc(near[t.Operation], has))) {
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
		return a.Stance == found.Asked && len(a.Operations) > 1 && isChange(a.Operations[0]) && !slices.Contains(a.Operations, found.Unclear) && !slices.Contains(a.Operations, found.AnyOperation)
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
	if system && (conditional || strings.LastIndexByte(lead, '(') > strings.LastIndexByte(lead, ')')) || slices.ContainsFunc(clause.Tokens, func(t phrase.Token) bool { return t.Is("else", "other", "others", "except", "besides") }) {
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
		if token.In(whoever) || token.In(peopleNoun) && strings.HasSuffix(token.Text, "s") && i > 0 && s.Tokens[i-1].Is("the") || token.Is("each", "every", "all") && phrase.Has(s.Tokens[i:min(len(s.Tokens), i+3)], peopleNoun) {
			return true
		}
	}
	return false
}

// splitAtSums cuts "pay Kit 40 and the landlord 2,500" so that each sum stays with its payee.
func splitAtSums(clause phrase.Clause) (parts [][]phrase.Token) {
	tokens, start, sums, cut := clause.Tokens, 0, 0, 0
	for i := range tokens {
		if sums > 0 && cut <= start && (tokens[i].Pause == ',' || tokens[i].In(conjunction)) {
			cut = i
		}
		if !isSum(clause, tokens, i) {
			continue
		}
		if sums++; sums > 1 && cut > start {
			parts, start, sums = append(parts, tokens[start:cut]), cut, 1
		}
	}
	return append(parts, tokens[start:])
}

// isSum takes a bare number for money only where it is paid, and no noun makes it a label: not "invoice 4821".
func isSum(clause phrase.Clause, tokens []phrase.Token, i int) bool {
	return phrase.IsMoney(tokens, i) || tokens[i].Kind == literal.Number && slices.Contains(clause.Operations, "pay") && !tokens[i].Percent &&
		(i == 0 || !isLabelled(tokens, i) || tokens[i-1].Capital && tokens[i-1].Topics == nil || tokens[i-1].In(peopleNoun)) &&
		(i+1 == len(tokens) || tokens[i+1].Pause != 0 || !tokens[i+1].Significant()) && !isDay(tokens, i)
}

// isLabelled says whether a number follows a noun, and so names something.
func isLabelled(tokens []phrase.Token, i int) bool {
	return i > 0 && tokens[i-1].Kind == "" && tokens[i-1].Significant() && (i > 1 || tokens[0].Operations == nil && (tokens[0].Entry != lexicon.Unknown || !tokens[0].Capital || len(tokens[0].Text) < 4))
}

// isDay keeps "June 13" from naming the file whose id is 13.
func isDay(tokens []phrase.Token, i int) bool {
	return phrase.Has(tokens[max(0, i-1):min(len(tokens), i+2)], calendarWord)
}
