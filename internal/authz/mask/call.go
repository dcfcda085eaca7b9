package mask

import (
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/reading/secret"
)

// Arguments returns a copy without the values at these dotted paths, and those values. A list adds no step.
func Arguments(arguments map[string]any, paths []string) (masked any, secrets []string) {
	w := walker{copies: true}
	masked = w.walk(arguments, "", paths, false)
	return masked, w.hidden
}

// Call is a tool call as a log holds it.
type Call struct {
	// Arguments is the text that was sent, and Credentials are the dotted paths of the credentials in it.
	Arguments   string
	Credentials []string
	// Misshapen calls may not fit the catalog, so any name that speaks of a credential is taken for one.
	Misshapen bool
}

// Given returns the arguments that are credentials as a whole. They are hidden in their call however short or common they are.
func (c Call) Given() []string {
	value, _ := exactjson.Parse(c.Arguments)
	w := walker{byName: true, misshapen: c.Misshapen}
	w.walk(value, "", c.Credentials, false)
	return w.hidden
}

// Secrets returns what is Given, and the secrets within the other arguments.
func (c Call) Secrets() []Secret {
	value, err := exactjson.Parse(c.Arguments)
	if err != nil {
		return InText(c.Arguments)
	}
	return c.SecretsOf(value)
}

// SecretsOf is Secrets for a caller that has parsed the arguments.
func (c Call) SecretsOf(value any) (secrets []Secret) {
	var within []Secret
	w := walker{byName: true, misshapen: c.Misshapen, other: func(name, text string) {
		// A name can make a secret of a part of its value, as in "Authorization": "Bearer …".
		if within = append(within, InText(text)...); secret.Named(name) != "" {
			within = append(within, InText(name+": "+exactjson.Canonical(text))...)
		}
	}}
	w.walk(value, "", c.Credentials, false)
	for _, given := range w.hidden {
		secrets = append(secrets, Secret{Value: given})
	}
	return append(secrets, within...)
}

// walker copies arguments without their credentials.
type walker struct {
	// copies is unset by callers that want only what is hidden.
	copies bool
	// byName also hides what stands under the name of a password or a PIN, wherever that is.
	byName, misshapen bool
	// other, if set, is given each string that stays.
	other  func(name, text string)
	hidden []string
}

func (w *walker) walk(value any, name string, paths []string, hide bool) any {
	switch value := value.(type) {
	case map[string]any:
		var members map[string]any
		if w.copies {
			members = make(map[string]any, len(value))
		}
		for _, key := range exactjson.Keys(value) {
			named := slices.Contains(paths, key) || w.misshapen && NamesSecret(key)
			if member := w.walk(value[key], nameOf(key, value), below(paths, key), hide || named); w.copies {
				members[key] = member
			}
		}
		return members
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = w.walk(item, name, paths, hide)
		}
		return items
	case string, exactjson.Number:
		text, isString := value.(string)
		if number, isNumber := value.(exactjson.Number); isNumber {
			text = string(number)
		}
		if hide || w.byName && secret.Is(name, text) {
			w.hidden = append(w.hidden, text)
			return Hidden
		}
		if isString && w.other != nil {
			w.other(name, text)
		}
	}
	return value
}

// nameOf reads a pair such as {"name": "Authorization", "value": …} as one member.
func nameOf(key string, object map[string]any) string {
	if key == "value" {
		for _, label := range []string{"name", "key"} {
			if name, isString := object[label].(string); isString {
				return name
			}
		}
	}
	return key
}

// below returns what is left of the paths that lead through a key.
func below(paths []string, key string) (rests []string) {
	for _, path := range paths {
		if rest, through := strings.CutPrefix(path, key+"."); through {
			rests = append(rests, rest)
		}
	}
	return rests
}
