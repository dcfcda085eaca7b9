// Package lexicon knows words: which operation a verb asks for, what a noun speaks of, and the function words.
//
// The lists are in words/. A line is "list: word word ...", and an indented line continues it.
package lexicon

import (
	"embed"
	"slices"
	"strings"
)

//go:embed words/*.txt
var files embed.FS

// Form is the form of a verb.
type Form uint8

// The forms. Foreign verbs are listed in the forms that make a request, wherever in a sentence they stand.
const (
	NoVerb Form = iota
	Base
	Third
	Past
	Gerund
	Foreign
)

// Entry is what is known of one written word.
type Entry struct {
	// Lemma is the listed word that this one is a form of. It is empty for an unknown word.
	Lemma string
	Form  Form
	// Operations are those of the word as a verb, and Nominal those of the word as a noun.
	Operations, Nominal Operations
	Topics              Topics
	lists               Lists
	// same is the stem of the word that this one is compared as, if it is not its own.
	same      Stem
	particles []particle
}

// particle gives a verb another meaning: "get rid".
type particle struct {
	lemma      string
	operations Operations
}

// Phrasal says whether a later word can change what this one asks for.
func (e *Entry) Phrasal() bool { return len(e.particles) > 0 }

// With returns what the word asks for when another follows it, if that is something new.
func (e *Entry) With(later *Entry) (operations Operations) {
	for _, p := range e.particles {
		if p.lemma == later.Lemma {
			operations |= p.operations
		}
	}
	return operations
}

// Lists is a set of the lists in grammar.txt and names.txt.
type Lists uint64

// Topics is a set of the lists in topics.txt.
type Topics uint64

// In says whether the word is in any of the lists.
func (e *Entry) In(lists Lists) bool { return e.lists&lists != 0 }

// Is says whether the word is a form of one of the lemmas.
func (e *Entry) Is(lemmas ...string) bool { return slices.Contains(lemmas, e.Lemma) }

// Significant words carry meaning of their own.
func (e *Entry) Significant() bool { return !e.In(functionWords) }

// Unknown is the entry of every word that is in no list.
var Unknown = &Entry{}

var known = load()

var functionWords = List("determiner", "pronoun", "person", "preposition", "copula", "modal", "conjunction",
	"question", "filler", "polite", "negation", "stop")

// List returns the named lists. It is for package variables, and panics on a name that the files lack.
func List(names ...string) Lists { return Lists(bits(known.lists, names)) }

// Topic returns the named topics, as List does lists.
func Topic(names ...string) Topics { return Topics(bits(known.topics, names)) }

// Lookup finds a word that is in lower case.
func Lookup(word string) *Entry {
	if entry, ok := known.entries[word]; ok {
		return entry
	}
	return Unknown
}

func bits(all, names []string) (set uint64) {
	for _, name := range names {
		at := slices.Index(all, name)
		if at < 0 || at >= 64 {
			panic("lexicon: no room for, or no list named, " + name)
		}
		set |= 1 << at
	}
	return set
}

type dictionary struct {
	entries       map[string]*Entry
	lists, topics []string
}

func load() *dictionary {
	d := &dictionary{entries: map[string]*Entry{}}
	eachWord("grammar", func(list, word string) { d.entry(word, word).lists |= Lists(bitOf(&d.lists, list)) })
	eachWord("verbs", d.addVerb)
	eachWord("forms", func(list, word string) {
		if form, operation, _ := strings.Cut(list, "."); form == "noun" {
			d.entry(word, word).Nominal |= ParseOperation(operation)
		} else {
			d.setVerb(word, word, Past, ParseOperation(operation))
		}
	})
	eachWord("foreign", func(list, word string) { d.setVerb(word, word, Foreign, ParseOperation(list)) })
	eachWord("topics", func(list, word string) {
		for _, form := range []string{word, plural(word)} {
			d.entry(form, word).Topics |= Topics(bitOf(&d.topics, list))
		}
	})
	eachWord("names", func(list, word string) {
		for _, form := range []string{word, plural(word)} {
			d.entry(form, word).lists |= Lists(bitOf(&d.lists, list))
		}
	})
	eachWord("phrasal", d.addPhrasal)
	eachWord("same", func(usual, word string) {
		for _, form := range []string{word, plural(word)} {
			d.entry(form, word).same = stemOf([]byte(usual))
		}
	})
	eachWord("verbs", d.addRepetition)
	return d
}

func (d *dictionary) addPhrasal(list, phrase string) {
	verb, later, _ := strings.Cut(phrase, "+")
	d.setVerb(verb, verb, Base, 0)
	d.entries[verb].particles = append(d.entries[verb].particles, particle{d.entry(later, later).Lemma, ParseOperation(list)})
}

// addRepetition derives "rebuy" and "re-send". Some verbs would make other words: "recall", "resign".
func (d *dictionary) addRepetition(list, verb string) {
	for _, again := range []string{"re" + verb, "re-" + verb} {
		if known := d.entries[again]; list != "read" && list != "fill" && verb != "call" && (known == nil || known.Lemma == verb) {
			d.setVerb(again, verb, Base, ParseOperation(list))
		}
	}
}

func bitOf(all *[]string, name string) uint64 {
	if !slices.Contains(*all, name) {
		*all = append(*all, name)
	}
	return bits(*all, []string{name})
}

func (d *dictionary) entry(word, lemma string) *Entry {
	if d.entries[word] == nil {
		d.entries[word] = &Entry{Lemma: lemma}
	}
	return d.entries[word]
}

func (d *dictionary) addVerb(list, verb string) {
	operation := ParseOperation(list)
	d.setVerb(verb, verb, Base, operation)
	d.setVerb(plural(verb), verb, Third, operation)
	// Some of these are misspelt, which is harmless: nobody writes them.
	trunk := strings.TrimSuffix(verb, "e")
	for _, trunk := range []string{trunk, verb + verb[len(verb)-1:]} {
		d.setVerb(trunk+"ed", verb, Past, operation)
		d.setVerb(trunk+"ing", verb, Gerund, operation)
	}
	if trunk, ok := strings.CutSuffix(verb, "y"); ok {
		d.setVerb(trunk+"ied", verb, Past, operation)
	}
}

func (d *dictionary) setVerb(word, lemma string, form Form, operation Operations) {
	entry := d.entry(word, lemma)
	if entry.Form == NoVerb || form == Base {
		entry.Form = form
	}
	entry.Operations |= operation
}

func plural(word string) string {
	last := len(word) - 1
	switch {
	case last > 0 && word[last] == 'y' && !strings.ContainsRune("aeiou", rune(word[last-1])):
		return word[:last] + "ies"
	case strings.ContainsRune("sx", rune(word[last])) || strings.HasSuffix(word, "ch") || strings.HasSuffix(word, "sh"):
		return word + "es"
	}
	return word + "s"
}

func eachWord(file string, visit func(list, word string)) {
	text, err := files.ReadFile("words/" + file + ".txt")
	if err != nil {
		panic(err)
	}
	var list string
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if name, words, ok := strings.Cut(line, ":"); ok {
			list, line = name, words
		}
		for word := range strings.FieldsSeq(line) {
			visit(list, word)
		}
	}
}
