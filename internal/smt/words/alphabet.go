package words

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	maxRune        = unicode.MaxRune
	afterSurrogate = 0xE000
	// readable comes first in the alphabet, because people read what is found.
	readable = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./@:+=,;!?#$%&'\"()*<>[\\]^`{|}~ é\n"
)

// alphabet returns one rune for each class of runes that neither an instruction nor an assertion tells apart.
func alphabet(ctx context.Context, program []syntax.Inst) ([]rune, error) {
	tests := distinctTests(program)
	edges := []rune{0, '\n' + 1, 0x7f, afterSurrogate}
	for _, inst := range tests {
		if len(inst.Rune) == 1 {
			for r := unicode.SimpleFold(inst.Rune[0]); r != inst.Rune[0]; r = unicode.SimpleFold(r) {
				edges = append(edges, r, r+1)
			}
		}
		for _, r := range inst.Rune {
			edges = append(edges, r, r+1)
		}
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	printable := slices.DeleteFunc(slices.Clone(edges), func(r rune) bool { return !unicode.IsPrint(r) })
	var letters []rune
	classes := map[string]bool{}
	var signature []byte
	for _, r := range slices.Concat([]rune(readable), printable, edges) {
		if ctx.Err() != nil {
			return nil, ErrTooHard
		}
		signature = append(signature[:0], byte(syntax.EmptyOpContext(r, -1)))
		for i, inst := range tests {
			if inst.MatchRune(r) {
				signature = binary.AppendUvarint(signature, uint64(i))
			}
		}
		if utf8.ValidRune(r) && !classes[string(signature)] {
			classes[string(signature)] = true
			letters = append(letters, r)
		}
	}
	return letters, nil
}

func distinctTests(program []syntax.Inst) []*syntax.Inst {
	var tests []*syntax.Inst
	seen := map[string]bool{}
	var key []byte
	for i := range program {
		inst := &program[i]
		key = binary.AppendUvarint(key[:0], uint64(inst.Arg))
		for _, r := range inst.Rune {
			key = binary.AppendUvarint(key, uint64(r))
		}
		if len(inst.Rune) > 0 && !seen[string(key)] {
			seen[string(key)] = true
			tests = append(tests, inst)
		}
	}
	return tests
}
