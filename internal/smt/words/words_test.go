package words_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/remit-authz/remit/internal/smt/words"
)

var atoms = strings.Fields(`a b a b k . (?s:.) [^a] [ab] \w \W \n ^ $ ^ $ (?m:^) (?m:$) \b \B (?i:k) \x{212A} [^\x00-\x{10FFFF}]`)

func pattern(random *rand.Rand, depth int) string {
	if depth == 0 {
		return atoms[random.IntN(len(atoms))]
	}
	left, right := pattern(random, depth-1), pattern(random, random.IntN(depth))
	return []string{
		left + right, left + right, "^" + left + right + "$", "(?:" + left + "|" + right + ")",
		"(" + left + ")*", "(?:" + left + ")+?" + right, "(?:" + left + "){1,2}",
	}[random.IntN(7)]
}

func fitting(problem words.Problem) func(string) bool {
	var expressions []*regexp.Regexp
	for _, source := range slices.Concat(problem.Match, problem.Avoid) {
		expressions = append(expressions, regexp.MustCompile(source))
	}
	return func(text string) bool {
		for i, expression := range expressions {
			if expression.MatchString(text) != (i < len(problem.Match)) {
				return false
			}
		}
		length := utf8.RuneCountInString(text)
		return problem.MinLength <= length && length <= problem.MaxLength && !slices.Contains(problem.Except, text)
	}
}

func TestFindAgreesWithBruteForce(t *testing.T) {
	texts := []string{""} // Shortest first.
	for i := 0; utf8.RuneCountInString(texts[i]) < 4; i++ {
		for _, r := range "abk \n\u212A" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	outcomes := map[bool]int{}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		problem := words.Problem{MinLength: max(random.IntN(8)-3, 0), MaxLength: []int{2, 4, math.MaxInt}[random.IntN(3)], MaxStates: 100_000}
		for range random.IntN(3) {
			problem.Match = append(problem.Match, pattern(random, random.IntN(4)))
		}
		for range random.IntN(3) {
			problem.Avoid = append(problem.Avoid, pattern(random, random.IntN(4)))
			problem.Except = append(problem.Except, texts[random.IntN(12)])
		}
		text, found, err := words.Find(t.Context(), problem)
		fits := fitting(problem)
		shortest := slices.IndexFunc(texts, fits)
		switch outcomes[found]++; {
		case err != nil || found && !fits(text):
			t.Fatalf("%#v: got %q, %v", problem, text, err)
		case shortest >= 0 && (!found || utf8.RuneCountInString(text) > utf8.RuneCountInString(texts[shortest])):
			t.Fatalf("%#v: got %q, %t, and missed %q", problem, text, found, texts[shortest])
		}
	}
	if min(outcomes[true], outcomes[false]) < 100 {
		t.Errorf("the problems are too one-sided to test much: %v", outcomes)
	}
}

func TestLengthsFarPastAPeriod(t *testing.T) {
	for length := 100_000; length < 100_007; length++ {
		problem := words.Problem{Match: []string{`^x(abc)+$`}, Avoid: []string{`^(..)*$`}, MinLength: length, MaxLength: length, MaxStates: 1000}
		text, found, err := words.Find(t.Context(), problem)
		if err != nil || found != (length%6 == 1) || found && !fitting(problem)(text) {
			t.Errorf("length %d: got %t, %v", length, found, err)
		}
	}
}

func TestASearchPastItsBoundProvesNothing(t *testing.T) {
	problem := words.Problem{Match: []string{`^a{500}$`}, MaxLength: math.MaxInt, MaxStates: 100}
	if _, found, err := words.Find(t.Context(), problem); found || !errors.Is(err, words.ErrTooHard) {
		t.Errorf("got %t, %v", found, err)
	}
}
