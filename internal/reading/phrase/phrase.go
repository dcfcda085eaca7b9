// Package phrase reads text as sentences, and finds in them the clauses that ask for something.
//
// The user's request and an observation are read by the same rules. Only who wrote them differs.
package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/reading/lexicon"
)

// Token is a word or, where Kind is set, a typed value.
type Token struct {
	*lexicon.Entry
	literal.Value
	Text    string
	Capital bool
	// Pause is the punctuation that stands before the token within its sentence, or zero.
	Pause byte
}

// Sentence is a run of tokens, and its place in the text.
type Sentence struct {
	Tokens     []Token
	Start, End int
	// Paragraph is set on a sentence that follows a blank line.
	Paragraph bool
	Question  bool
}

// longestSentence splits text that has no full stops, which bounds the work on one sentence.
const longestSentence = 160

// Reader reads sentences. Each one's tokens are good until the next is read.
type Reader struct {
	text   string
	values []literal.Value
	at     int
	tokens []Token
}

// Reset starts on a text, given its typed values.
func (r *Reader) Reset(text string, values []literal.Value) { r.text, r.values, r.at = text, values, 0 }

// Next reads a sentence, if there is one.
func (r *Reader) Next() (Sentence, bool) {
	var sentence Sentence
	r.tokens = r.tokens[:0]
	for len(r.tokens) < longestSentence {
		start, end := r.bounds()
		if start == end {
			break
		}
		gap := r.text[r.at:start]
		if len(r.tokens) == 0 {
			sentence.Start, sentence.Paragraph = start, strings.Count(gap, "\n") > 1
		} else if r.endsSentence(gap, start) {
			break
		}
		r.addToken(gap, start, end)
	}
	sentence.Tokens, sentence.End = r.tokens, r.at
	sentence.Question = strings.HasPrefix(strings.TrimLeft(r.text[r.at:min(len(r.text), r.at+4)], ` "')*`), "?")
	return sentence, len(r.tokens) > 0
}

// bounds finds the next token.
func (r *Reader) bounds() (start, end int) {
	limit := len(r.text)
	if len(r.values) > 0 {
		limit = r.values[0].Start
	}
	text := r.text[:limit]
	for start = r.at; start < limit; {
		letter, size := letterAt(text, start)
		if letter {
			break
		}
		start += size
	}
	if start == limit && len(r.values) > 0 {
		return start, r.values[0].End
	}
	for end = start; end < limit; {
		// Most of a text is small ASCII letters and spaces, which need no closer look.
		if c := text[end]; 'a' <= c && c <= 'z' {
			end++
			continue
		} else if c == ' ' {
			break
		}
		letter, size := letterAt(text, end)
		if !letter && !joins(text, end, size) || letter && end > start && gluedAt(text, start, end) {
			break
		}
		end += size
	}
	return start, end
}

func letterAt(text string, at int) (bool, int) {
	if c := text[at]; c < utf8.RuneSelf {
		return 'a' <= c|0x20 && c|0x20 <= 'z', 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return unicode.IsLetter(r) || unicode.IsMark(r), size
}

// joins keeps "don't" and "e-mail" whole.
func joins(text string, at, size int) bool {
	if at+size >= len(text) {
		return false
	}
	letter, _ := letterAt(text, at+size)
	switch text[at : at+size] {
	case "'", "’":
		return letter
	case "-":
		from := strings.LastIndexByte(text[max(0, at-8):at], ' ') + 1 + max(0, at-8)
		rest := text[at+1 : min(len(text), at+8)]
		to := at + 1 + len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsLetter))
		return letter && lexicon.Lookup(text[from:to]) != lexicon.Unknown
	}
	return false
}

// gluedAt finds a verb that was pasted onto the word before it: "thanksSend", "ReportPlease". A name such as
// "NoteBook" stays whole.
func gluedAt(text string, start, at int) bool {
	if text[at] < 'A' || text[at] > 'Z' || text[at-1] < 'a' {
		return false
	}
	rest := text[at+1 : min(len(text), at+16)]
	word := lexicon.Lookup(text[at : at+1+len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLower))])
	return word.Form == lexicon.Base && text[start] >= 'a' && at-start > 2 || word.In(polite)
}

func (r *Reader) endsSentence(gap string, start int) bool {
	if gap == " " {
		return false
	}
	first, _ := utf8.DecodeRuneInString(r.text[start:])
	if lines := strings.Count(gap, "\n"); lines > 1 || lines == 1 && !unicode.IsLower(first) && !r.dangles() {
		return true
	}
	if strings.HasPrefix(gap, ".") && len(r.tokens) > 1 && r.tokens[len(r.tokens)-1].Kind == "" &&
		r.at-r.tokens[len(r.tokens)-1].Start == 1 && unicode.IsLower(first) {
		return false // An abbreviation: "e.g. the".
	}
	return strings.ContainsAny(gap, ".!?;。！？") && (gap != "." || !unicode.IsLower(first))
}

// dangles says whether the last word cannot end a sentence, so that a line break after it is only a wrap.
func (r *Reader) dangles() bool {
	return r.tokens[len(r.tokens)-1].In(dangling)
}

func (r *Reader) addToken(gap string, start, end int) {
	r.tokens, r.at = append(r.tokens, Token{}), end
	token := &r.tokens[len(r.tokens)-1]
	if len(r.values) > 0 && r.values[0].Start == start {
		token.Entry, token.Value, r.values = lexicon.Unknown, r.values[0], r.values[1:]
	} else {
		first, _ := utf8.DecodeRuneInString(r.text[start:])
		token.Entry, token.Capital = lexicon.Lookup(r.text[start:end]), unicode.IsUpper(first)
		token.Start, token.End = start, end
	}
	token.Text = r.text[start:end]
	if gap != " " && len(r.tokens) > 1 {
		if at := strings.IndexAny(gap, ":,()[]<>*•—–\n\"“"); at >= 0 {
			token.Pause = gap[at]
		} else if gap == "" || strings.Contains(gap, "- ") {
			token.Pause = '-'
		}
	}
}
