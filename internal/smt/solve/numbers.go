package solve

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/limit"
	"github.com/remit-authz/remit/internal/policy/condition"
)

// defineNumbers counts in steps one decimal place finer than any constant. That loses nothing: all numbers
// between two neighbouring steps of the constants' own grid pass and fail the same tests.
func (f *formula) defineNumbers(n *node) {
	if len(n.numbers) == 0 {
		return
	}
	n.number = f.declare("Int")
	for _, t := range n.numbers {
		for _, constant := range constantsOf(t.Condition) {
			places, _ := constant.FloatPrec()
			n.places = max(n.places, places+1)
		}
	}
	scale := new(big.Rat).SetInt(powerOfTen(n.places))
	operators := map[condition.Op]string{condition.OpAbove: ">", condition.OpBelow: "<", condition.OpIn: "="}
	for _, t := range n.numbers {
		var options strings.Builder
		for _, constant := range constantsOf(t.Condition) {
			steps := new(big.Rat).Mul(constant, scale).Num().String()
			if magnitude, negative := strings.CutPrefix(steps, "-"); negative {
				steps = "(- " + magnitude + ")"
			}
			if t.Op == condition.OpMultiple {
				options.WriteString(" (= (mod " + n.number + " " + steps + ") 0)")
			} else {
				options.WriteString(" (" + operators[t.Op] + " " + n.number + " " + steps + ")")
			}
		}
		f.define(t.literal, "(or false%s)", options.String())
	}
}

func constantsOf(c *condition.Condition) []*big.Rat {
	if c.Op != condition.OpIn {
		return []*big.Rat{c.Number}
	}
	constants := make([]*big.Rat, len(c.Set.Values))
	for i, value := range c.Set.Values {
		constants[i] = condition.Exact(value.(exactjson.Number))
	}
	return constants
}

func powerOfTen(exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

// number rounds Z3's choice to the fewest digits that serve as well. The choice itself, such as one step
// above 1e308, may be too long for a call.
func (m *model) number(n *node) (exactjson.Number, bool) {
	if n.number == "" {
		return "0", true
	}
	steps, facts := m.values[n.number], m.facts(n.numbers)
	digits := len(steps.String())
	for kept := 1; kept <= min(digits, limit.NumberSize.Max); kept++ {
		below := new(big.Int).Div(steps, powerOfTen(digits-kept))
		for _, offset := range []int64{0, 1} {
			candidate, ok := decimal(new(big.Int).Add(below, big.NewInt(offset)), digits-kept-n.places)
			if ok && firstBroken(facts, candidate) < 0 {
				return candidate, true
			}
		}
	}
	return "", false
}

func decimal(digits *big.Int, exponent int) (exactjson.Number, bool) {
	scientific := exactjson.Number(digits.String() + "e" + strconv.Itoa(exponent))
	number := exactjson.Number(exactjson.Canonical(scientific))
	return number, exactjson.CheckNumber(number) == nil
}
