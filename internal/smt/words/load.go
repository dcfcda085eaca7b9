package words

import (
	"context"
	"regexp/syntax"
	"slices"
)

func newMachine(ctx context.Context, problem Problem) (*machine, error) {
	m := &machine{budget: problem.MaxStates}
	var starts []uint32
	for _, pattern := range slices.Concat(problem.Match, problem.Avoid) {
		start, err := m.load(pattern)
		if err != nil || ctx.Err() != nil {
			return nil, ErrTooHard
		}
		starts = append(starts, start)
	}
	for _, text := range slices.Sorted(slices.Values(problem.Except)) {
		starts = append(starts, m.loadText(text))
	}
	m.start = newState(-1, starts[:len(problem.Match)], starts[len(problem.Match):])
	m.marks = make([]int, len(m.program))
	var err error
	m.alphabet, err = alphabet(ctx, m.program)
	return m, err
}

// load appends a pattern's program, and returns where it starts.
func (m *machine) load(pattern string) (uint32, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return 0, err
	}
	offset := uint32(len(m.program))
	for _, inst := range program.Inst {
		inst.Out += offset
		if inst.Op == syntax.InstAlt || inst.Op == syntax.InstAltMatch {
			inst.Arg += offset
		}
		if inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0 {
			m.looksBehind = true
		}
		m.program = append(m.program, inst)
	}
	start := offset + uint32(program.Start)
	if program.StartCond()&syntax.EmptyBeginText != 0 {
		return start, nil
	}
	skip := uint32(len(m.program))
	m.program = append(m.program,
		syntax.Inst{Op: syntax.InstAlt, Out: start, Arg: skip + 1},
		syntax.Inst{Op: syntax.InstRuneAny, Out: skip, Rune: []rune{0, maxRune}})
	return skip, nil
}

// loadText appends a program that matches one whole string.
func (m *machine) loadText(text string) uint32 {
	start := uint32(len(m.program))
	for _, r := range text {
		m.program = append(m.program, syntax.Inst{Op: syntax.InstRune1, Out: uint32(len(m.program) + 1), Rune: []rune{r}})
	}
	m.program = append(m.program,
		syntax.Inst{Op: syntax.InstEmptyWidth, Out: uint32(len(m.program) + 1), Arg: uint32(syntax.EmptyEndText)},
		syntax.Inst{Op: syntax.InstMatch})
	return start
}
