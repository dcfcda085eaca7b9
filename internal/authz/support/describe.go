package support

import (
	"slices"
	"strconv"
	"strings"

	"github.com/remit-authz/remit/internal/lexicon"
	"github.com/remit-authz/remit/internal/literal"
	"github.com/remit-authz/remit/internal/provenance"
	"github.com/remit-authz/remit/internal/undo"
)

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (src *source) addTitle(text string) {
	src.titles = appendStems(src.titles, text)
	src.addLabel(literal.Parse(text).Key)
}

func (src *source) addLabel(key string) {
	if len(src.labels) < window {
		src.labels = appendOnce(src.labels, idOf(key))
	}
}

// holder is the record that a party record belongs to.
func (src *source) holder() *source {
	for src.party && src.parent != nil {
		src = src.parent
	}
	return src
}

// nameIn returns the words of an address that can be a person's name: not those of its domain.
func nameIn(text string) []lexicon.Stem {
	name, _, _ := strings.Cut(text, "@")
	return stemsOf(name)
}

// describeSources gathers each record's title, author and amount, by which a request can identify it.
func (in *intake) describeSources() {
	for _, part := range in.view.Parts {
		src, text := &in.sources[part.Record], strings.TrimSpace(part.Text)
		switch part.Slot {
		case provenance.Title:
			src.addTitle(text)
		case provenance.Object:
			if words := lexicon.Parts(part.Key); len(words) > 0 && slices.Contains([]string{"id", "number", "path", "key"}, words[len(words)-1]) {
				if src.name == "" && len(words) == 1 && isPlainID(text) {
					src.name = strings.Clone(text)
				}
				if value := literal.Parse(text); value.Kind != literal.Number || words[len(words)-1] == "number" {
					src.addLabel(value.Key)
				}
			}
		case provenance.Author:
			holder := src.holder()
			for _, value := range literal.Recipients(text) {
				if holder.author == "" || value.Kind.Addresses() {
					holder.author = strings.Clone(value.Key)
				}
			}
			holder.authorNames = append(holder.authorNames, nameIn(text)...)
			holder.authorNames = holder.authorNames[:min(len(holder.authorNames), mostWords)]
		case provenance.Amount:
			key := literal.Parse(text).Key
			if sum, err := strconv.ParseFloat(key, 64); err == nil && sum > src.amount {
				src.amount, src.amountID = sum, idOf(key)
			}
		}
	}
	records := 0
	for i := range in.sources {
		src := &in.sources[i]
		if !in.audited || src.party || len(src.titles) == 0 && src.author == "" {
			continue
		}
		if records++; in.own && src.amount > in.largestNamed && in.lookup < foreignLookup && slices.ContainsFunc(src.titles, in.request.said) {
			undo.Assign(in.journal, &in.largestNamed, src.amount)
		}
		in.described = in.described || in.titleScore(src) > 0
		for _, words := range [][]lexicon.Stem{src.titles, src.authorNames} {
			for _, word := range words {
				in.claim(word, claim{source: src})
			}
		}
	}
	in.single = records == 1
}

// isPlainID says whether an id is too short and too plain to say anything, so that an explanation may quote it.
func isPlainID(text string) bool {
	const longest = 24
	return len(text) <= longest && strings.ContainsAny(text, "0123456789") && strings.Count(text, "-")+strings.Count(text, "_") <= 1 &&
		!strings.ContainsFunc(text, func(r rune) bool {
			return r != '-' && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
		})
}
