package policy

import (
	"math/big"
	"strconv"

	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/base/undo"
)

// Ledger records what a task has spent. It knows no policy, so a limit added later counts what came before.
type Ledger struct {
	journal   *undo.Journal
	allCalls  int
	calls     map[string]int
	sums      map[account]sum
	succeeded map[string]bool
}

type account struct{ tool, argument string }

// sum is replaced, never changed, so that the journal can restore it.
type sum struct {
	// whole has the small whole amounts, which most are, and rest the others, or is nil.
	whole int64
	rest  *big.Rat
	calls int // Those that gave an amount.
}

// NewLedger returns an empty ledger whose changes the journal can reverse.
func NewLedger(journal *undo.Journal) *Ledger {
	return &Ledger{journal: journal, calls: map[string]int{}, sums: map[account]sum{}, succeeded: map[string]bool{}}
}

// Charge records an allowed call.
func (l *Ledger) Charge(call Call) {
	undo.Assign(l.journal, &l.allCalls, l.allCalls+1)
	undo.Put(l.journal, l.calls, call.Tool, l.calls[call.Tool]+1)
	for argument, value := range call.Arguments {
		l.add(account{call.Tool, argument}, value)
	}
	for argument, value := range call.Defaults {
		if _, given := call.Arguments[argument]; !given {
			l.add(account{call.Tool, argument}, value)
		}
	}
}

func (l *Ledger) add(to account, value any) {
	number, isNumber := value.(exactjson.Number)
	if !isNumber {
		return
	}
	spent := l.sums[to]
	if small, err := strconv.ParseUint(string(number), 10, 32); err == nil {
		spent.whole += int64(small)
	} else if amount := amountOf(value); amount == nil {
		return
	} else if spent.rest == nil {
		spent.rest = amount
	} else {
		spent.rest = amount.Add(amount, spent.rest)
	}
	spent.calls++
	undo.Put(l.journal, l.sums, to, spent)
}

// Succeeded records that an allowed call of a tool was reported successful.
func (l *Ledger) Succeeded(tool string) {
	if !l.succeeded[tool] {
		undo.Put(l.journal, l.succeeded, tool, true)
	}
}

func (l *Ledger) count(tools Tools) int {
	if tools.All() {
		return l.allCalls
	}
	count := 0
	for tool, calls := range l.calls {
		if tools.Has(tool) {
			count += calls
		}
	}
	return count
}

// total returns nil if a call of one of the tools gave no amount.
func (l *Ledger) total(tools Tools, argument string) *big.Rat {
	total := new(big.Rat)
	for tool, calls := range l.calls {
		if !tools.Has(tool) {
			continue
		}
		spent := l.sums[account{tool, argument}]
		if spent.calls != calls {
			return nil
		}
		if total.Add(total, big.NewRat(spent.whole, 1)); spent.rest != nil {
			total.Add(total, spent.rest)
		}
	}
	return total
}
