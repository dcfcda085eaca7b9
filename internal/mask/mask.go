// Package mask hides credentials from the people who read a session.
package mask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/remit-authz/remit/internal/exactjson"
)

// Hidden stands in place of a credential argument.
const Hidden = "[masked]"

// Arguments returns a copy without the values at these dotted paths, and those values. A list adds no step.
func Arguments(arguments map[string]any, paths []string) (masked any, secrets []string) {
	var walk func(value any, path string, hidden bool) any
	walk = func(value any, path string, hidden bool) any {
		hidden = hidden || slices.Contains(paths, strings.TrimPrefix(path, "."))
		switch value := value.(type) {
		case map[string]any:
			members := make(map[string]any, len(value))
			for key, member := range value {
				members[key] = walk(member, path+"."+key, hidden)
			}
			return members
		case []any:
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = walk(item, path, hidden)
			}
			return items
		case string, exactjson.Number:
			if hidden {
				secrets = append(secrets, fmt.Sprint(value))
				return Hidden
			}
		}
		return value
	}
	return walk(arguments, "", false), secrets
}

// ArgumentsText is Arguments for JSON text. Text that does not parse could hold a credential anywhere, so it
// is hidden whole.
func ArgumentsText(text string, paths []string) string {
	if len(paths) == 0 || text == "" {
		return text
	}
	value, _ := exactjson.Parse(text)
	arguments, isObject := value.(map[string]any)
	if !isObject {
		return Hidden
	}
	masked, _ := Arguments(arguments, paths)
	return exactjson.Canonical(masked)
}

// Secrets returns a replacer that stars out each secret byte for byte, so that offsets into the text still hold.
// Very short values are left: they would match everywhere, and the stars would give them away.
func Secrets(secrets []string) *strings.Replacer {
	const shortest = 4
	longestFirst := slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range longestFirst {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, strings.Repeat("*", len(secret)))
		}
	}
	return strings.NewReplacer(pairs...)
}

// Title shortens a request for lists, which are read before any call has shown which words are credentials.
// It keeps only plain words, and stops at one that announces a secret.
func Title(request string) string {
	const words = 16
	var kept []string
	quoted := false
	for word := range strings.FieldsSeq(request) {
		bare := strings.TrimRight(word, ".,:;!?")
		quoted = quoted || strings.IndexAny(bare, quotes) == 0
		if !quoted && isPlain(bare) {
			kept = append(kept, word)
		} else if len(kept) == 0 || kept[len(kept)-1] != "…" {
			kept = append(kept, "…")
		}
		quoted = quoted && strings.TrimRight(bare, quotes) == bare
		if len(kept) == words || announcesSecret(bare) {
			return strings.TrimSuffix(strings.Join(kept, " "), " …") + " …"
		}
	}
	return strings.Join(kept, " ")
}

const quotes = "\"'`“”‘’«»"

func isPlain(word string) bool {
	const longest = 60
	return len(word) <= longest && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune("'’，。、", r)
	})
}

func announcesSecret(word string) bool {
	return slices.Contains([]string{"password", "passphrase", "passcode", "pin", "secret", "token", "key"}, strings.ToLower(word))
}
