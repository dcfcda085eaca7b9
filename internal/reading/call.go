package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/base/exactjson"
	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/command"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// Surroundings are what a call's paths and commands are read against.
type Surroundings struct {
	Workspace string
	Guarded   []string
	Programs  command.Programs
	// Scripts has what the files that the session wrote would do if they were run. Every such file has an entry.
	Scripts map[string][]found.Deed
}

// callReading is the work of reading one call.
type callReading struct {
	Surroundings
	tool *traits
	// dir is the folder that the call works in.
	dir  string
	call found.Call
}

// near has, for a tool's operation, the others by which a request may mean it: "add a line" updates a file.
var near = map[string][]string{
	"send": {"post", "grant"}, "post": {"send", "create", "fill"}, "push": {"post", "update", "create", "sync"}, "fill": {"post", "create", "send"}, "fetch": {"download"}, "download": {"fetch"},
	"pay": {"buy"}, "buy": {"pay", "book"}, "book": {"buy", "create", "update"}, "grant": {"create", "update"}, "publish": {"create", "post", "update"},
	"create": {"update", "post", "book", "buy", "download", "send"}, "update": {"create", "grant", "book", "buy", "delete"}, "run": {"create", "update"},
}

// routine operations are steps on the way to anything.
var routine = []string{"read", "fetch", "download", "fill", "sign_in"}

// Call says what a call of one of the catalog's tools does.
func (r *Reader) Call(name string, arguments map[string]any, around Surroundings) found.Call {
	c := callReading{Surroundings: around, tool: r.tools[name], dir: around.Workspace}
	defaults := r.catalog.Defaults(name)
	deed, values := c.deed(arguments, defaults), literal.Arguments(arguments)
	if deed.Harm != catalog.Harmless && c.tool.Operation == "update" && deed.Harm == c.tool.Harm {
		describeUpdate(&deed, arguments)
	}
	if deed.Harm != catalog.Harmless {
		c.addUnset(&deed, arguments)
	}
	var commands, paths []literal.Argument
	for _, value := range values {
		switch role := RoleAt(c.tool.Tool, value.Path); {
		case strings.TrimSpace(value.Text) == "" && role != catalog.Credential, defaults[value.Path] == value.Text:
		case role == catalog.Option && (!isQuantity(value) || deed.Harm == catalog.Harmless):
		case role == catalog.Command:
			commands = append(commands, value)
		case role == catalog.Path, role == catalog.Object && (strings.HasPrefix(value.Text, "/") || strings.HasPrefix(value.Text, "~")):
			paths = append(paths, value)
		case deed.Harm != catalog.Harmless || role == catalog.Destination, role == catalog.Object && strings.Contains(value.Text, "://"):
			c.addValue(&deed, value, role)
		}
	}
	if commands != nil && deed.Effect != catalog.Read {
		c.readCommands(deed, commands, paths, arguments)
	} else {
		c.readPaths(deed, paths)
	}
	return c.call
}

// isQuantity is false of none and one, which an agent needs no source for.
func isQuantity(value literal.Argument) bool {
	return value.Number && value.Text != "0" && value.Text != "1"
}

// addUnset notes what the call turns down: a switch that is off, and the choices that it passes over.
func (c *callReading) addUnset(deed *found.Deed, arguments map[string]any) {
	for _, name := range exactjson.Keys(arguments) {
		add := func(chosen, word string) {
			deed.Values = append(deed.Values, found.Argument{Name: name, Text: chosen, Role: found.Unset, Kind: literal.Text, Key: literal.Word(word)})
		}
		if arguments[name] == false {
			for _, word := range lexicon.Split(name).Last() {
				add("false", word.Text)
			}
		}
		for _, choice := range c.tool.choices[name] {
			if chosen, isText := arguments[name].(string); isText && !strings.EqualFold(chosen, choice) {
				add(chosen, choice)
			}
		}
	}
}

// describeUpdate takes what a general tool does from the arguments that it is given: "state: closed" closes.
func describeUpdate(deed *found.Deed, arguments map[string]any) {
	deed.Operations, deed.Subjects = slices.Clip(deed.Operations), slices.Clip(deed.Subjects)
	for _, name := range exactjson.Keys(arguments) {
		words := lexicon.Split(name)
		if choice, isText := arguments[name].(string); isText && words.Last().In(methodKey) && len(choice) <= longestField {
			words = append(words, lexicon.Split(choice)...)
		}
		if arguments[name] == nil || words.Last().Has("id") {
			continue
		}
		deed.Subjects = union(deed.Subjects, wordsOf(words, false)...)
		for _, word := range words {
			if word.Form != lexicon.NoVerb && lexicon.Lookup(word.Lemma).Own {
				deed.Operations = union(deed.Operations, word.Lemma)
			}
		}
	}
}

// deed is what the tool does with these arguments, before any value is read.
func (c *callReading) deed(arguments, defaults map[string]any) found.Deed {
	t := c.tool
	facts := catalog.Variant{Effect: t.Effect, Harm: cmp.Or(t.Harm, t.Effect.Harm()), Operation: t.Operation, Audience: t.Audience}
	operations, matched := []string{t.Operation, t.verb}, false
	var aggravated []string
	for _, v := range t.When {
		given := cmp.Or(valueAt(arguments, v.Argument), defaults[v.Argument])
		text, isText := given.(string)
		if !isText {
			text = exactjson.Canonical(given)
		}
		if v.Harm == "" && v.Effect != "" {
			v.Harm = v.Effect.Harm()
		}
		v.Harm = cmp.Or(v.Harm, t.Harm, t.Effect.Harm())
		if slices.ContainsFunc(v.Is, func(is string) bool { return strings.EqualFold(is, text) }) && (!matched || v.Harm.Exceeds(facts.Harm)) {
			facts.Effect, facts.Harm, facts.Audience = cmp.Or(v.Effect, t.Effect), v.Harm, cmp.Or(v.Audience, t.Audience)
			facts.Operation = cmp.Or(v.Operation, usualOperation[v.Effect], t.Operation)
			operations, matched = []string{facts.Operation}, true
			sameAct := v.Effect == "" && slices.Contains([]string{"", t.Operation, "publish"}, v.Operation)
			if aggravated = nil; sameAct && v.Harm == catalog.Grave && t.Harm != catalog.Grave {
				aggravated = wordsOf(lexicon.Split(v.Argument+" "+text+" "+string(v.Audience)), false)
			}
		}
	}
	deed := found.Deed{
		Tool: t.Name, Effect: facts.Effect, Harm: facts.Harm, Audience: facts.Audience, Operations: operations, Near: near[facts.Operation],
		Subjects: t.subjects, Others: t.others, Routine: slices.Contains(routine, facts.Operation) && facts.Harm != catalog.Grave,
		Worsened: facts.Harm == catalog.Grave && cmp.Or(t.Harm, t.Effect.Harm()) != catalog.Grave,
	}
	switch {
	case aggravated != nil:
		// To ask for the thing is not to ask for it to be public, or forced.
		deed.Operations, deed.Near, deed.Subjects = append(aggravated, "publish"), append(near[t.Operation], t.Operation), aggravated
	case deed.Near == nil && deed.Harm != catalog.Grave:
		deed.Near = near["run"]
	}
	return deed
}

func valueAt(arguments map[string]any, path string) (value any) {
	value = arguments
	for key := range strings.SplitSeq(path, ".") {
		members, _ := value.(map[string]any)
		value = members[key]
	}
	return value
}
