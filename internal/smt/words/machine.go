package words

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
)

// bytesPerState makes a large state count as several, so that the bound on states bounds memory.
const bytesPerState = 128

// machine runs all of a problem's programs together.
type machine struct {
	program     []syntax.Inst
	start       state
	alphabet    []rune
	looksBehind bool // Whether \b, \B or a line anchor needs the rune before.
	budget      int

	marks []int // For closure.
	mark  int
}

// state follows one thread of each pattern that must match, and every thread of those that must not.
type state struct {
	before      rune // Stands for the last rune read; -1 at the start.
	matching    []uint32
	avoiding    []uint32 // Sorted.
	key         string
	matchingKey int // The length of the part of key that leaves out avoiding.
}

func newState(before rune, matching, avoiding []uint32) state {
	key := binary.AppendVarint(make([]byte, 0, 2*(2+len(matching)+len(avoiding))), int64(before))
	for _, pc := range matching {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	matchingKey := len(key)
	key = binary.AppendUvarint(key, uint64(len(avoiding)))
	for _, pc := range avoiding {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	return state{before, matching, avoiding, string(key), matchingKey}
}

// threads are the instructions that wait for a rune, unless one has matched: the rest no longer matter then.
type threads struct {
	waiting []uint32
	matched bool
	matchPC uint32
}

// closure follows the instructions that read nothing, between two runes that give these flags.
func (m *machine) closure(flags syntax.EmptyOp, from ...uint32) (found threads) {
	m.mark++
	for stack := slices.Clone(from); len(stack) > 0; {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if m.marks[pc] == m.mark {
			continue
		}
		m.marks[pc] = m.mark
		switch inst := &m.program[pc]; inst.Op {
		case syntax.InstMatch:
			return threads{matched: true, matchPC: pc}
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Arg, inst.Out)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^flags == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstFail:
		default:
			found.waiting = append(found.waiting, pc)
		}
	}
	return found
}

// read returns where threads stand after a rune, in sorted order.
func (m *machine) read(from threads, r rune) []uint32 {
	if from.matched {
		return []uint32{from.matchPC}
	}
	var next []uint32
	for _, pc := range from.waiting {
		if inst := &m.program[pc]; inst.MatchRune(r) {
			next = append(next, inst.Out)
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}

func (m *machine) accepts(s state) bool {
	flags := syntax.EmptyOpContext(s.before, -1)
	return !m.closure(flags, s.avoiding...).matched &&
		!slices.ContainsFunc(s.matching, func(pc uint32) bool { return !m.closure(flags, pc).matched })
}

// standIn returns a rune that assertions cannot tell from r.
func (m *machine) standIn(r rune) rune {
	switch {
	case m.looksBehind && r == '\n':
		return r
	case m.looksBehind && syntax.IsWordChar(r):
		return 'a'
	default:
		return ' '
	}
}

func (m *machine) successors(ctx context.Context, from state, visit func(state, rune)) error {
	// For each kind of next rune: the closure of each thread that must match, then that of all the others.
	closures := map[rune][]threads{}
	choices := make([][]uint32, len(from.matching))
runes:
	for _, r := range m.alphabet {
		standIn := m.standIn(r)
		if closures[standIn] == nil {
			flags := syntax.EmptyOpContext(from.before, standIn)
			for _, pc := range from.matching {
				closures[standIn] = append(closures[standIn], m.closure(flags, pc))
			}
			closures[standIn] = append(closures[standIn], m.closure(flags, from.avoiding...))
		}
		avoided := closures[standIn][len(choices)]
		if avoided.matched {
			continue
		}
		combinations := 1
		for i := range choices {
			if choices[i] = m.read(closures[standIn][i], r); len(choices[i]) == 0 {
				continue runes
			}
			combinations = min(combinations*len(choices[i]), m.budget+1)
		}
		if ctx.Err() != nil || m.budget < 0 || combinations*(1+(len(choices)+len(avoided.waiting))/bytesPerState) > m.budget {
			return ErrTooHard
		}
		avoiding := m.read(avoided, r)
		for n := range combinations {
			matching := make([]uint32, len(choices))
			for i, options := range choices {
				matching[i], n = options[n%len(options)], n/len(options)
			}
			visit(newState(standIn, matching, avoiding), r)
		}
	}
	return nil
}
