package provenance

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/policy"
)

func anyOf[T any](items []T, test func(T) bool) bool { return slices.ContainsFunc(items, test) }

func allOf[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func keep[T any](items []T, test func(T) bool) (kept []T) {
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func shares(a, b []string) bool {
	return anyOf(a, func(word string) bool { return slices.Contains(b, word) })
}

// sharesWord leaves out topics, such as "#mail".
func sharesWord(a, b []string) bool {
	return anyOf(a, func(word string) bool { return !strings.HasPrefix(word, "#") && slices.Contains(b, word) })
}

func containsAll(words, wanted []string) bool {
	return allOf(wanted, func(word string) bool { return slices.Contains(words, word) })
}

// hasTool takes names and globs in any order.
func hasTool(names []string, tool string) bool {
	return anyOf(names, func(name string) bool { return policy.Tools{name}.Has(tool) })
}
