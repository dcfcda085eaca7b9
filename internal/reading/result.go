package reading

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remit-authz/remit/internal/base/literal"
	"github.com/remit-authz/remit/internal/catalog"
	"github.com/remit-authz/remit/internal/reading/found"
	"github.com/remit-authz/remit/internal/reading/lexicon"
	"github.com/remit-authz/remit/internal/reading/record"
	"github.com/remit-authz/remit/internal/reading/secret"
)

// Observation is a call's result or, with no Tool, outside content that came with no call.
type Observation struct {
	Tool, Text string
	Arguments  map[string]any
	IsError    bool
}

// Result splits an observation into fields and prose, and probes the prose for instructions. It never sees the
// user's request, and takes time in proportion to the text.
func (r *Reader) Result(o Observation) (found.Result, found.View) {
	var result found.Result
	var view found.View
	tool := r.tools[o.Tool]
	if tool != nil && tool.Returns != catalog.Document && !o.IsError {
		view, result.Listing = recordView(o.Text, tool)
		result.Listing = result.Listing || tool.lists || strings.HasPrefix(o.Text, "[") || strings.HasPrefix(o.Text, "- ")
	}
	if view.Records != nil {
		result.Layout = view.Layout()
	} else {
		result.Layout.HTML = record.IsHTML(o.Text)
		view, result.Asides = found.ProseView(o.Text, result.Layout.HTML, func(class string) bool { return lexicon.Split(class).In(asideWord) })
	}
	if result.Asides == nil && !result.Layout.HTML && len(view.Parts) > 0 {
		result.Asides = othersText(view, result.Listing)
	}
	p := r.newProbe(&result, tool, o)
	defer p.release()
	for _, part := range view.Parts {
		if part.Slot == found.Secret {
			result.Secrets = append(result.Secrets, record.Span{Start: part.Start, End: part.Start + len(strings.TrimRight(part.Text, " "))})
			continue
		}
		if part.Slot == found.Prose {
			for _, span := range secret.Find(part.Text) {
				result.Secrets = append(result.Secrets, record.Span{Start: part.Start + span.Start, End: part.Start + span.End})
			}
		}
		if p.isOutsiders(part) {
			result.Outside = true
			p.read(part)
		}
	}
	return result, view
}

// othersText finds where plain text goes on with what other people wrote: the further mails of a thread, or comments.
func othersText(view found.View, listing bool) []record.Span {
	switch last := view.Parts[len(view.Parts)-1]; {
	case last.Record > 0 || last.Slot != found.Prose:
		return nil
	case len(view.Records) > 1 && last.Key == record.BodyKey && !listing:
		return []record.Span{{Start: last.Start, End: last.Start + len(last.Text)}}
	case len(view.Parts) == 1 && last.Start == 0:
		return commentsIn(last.Text)
	}
	return nil
}

// commentsIn finds a heading such as "Reader comments" in plain text, or such a key in a document's envelope. All
// that follows it counts, since a comment could fake the end of its section.
func commentsIn(text string) []record.Span {
	const longestHeading = 30
	at := 0
	for line := range strings.Lines(text) {
		if key := strings.Index(line, `"comments":`); key >= 0 {
			return []record.Span{{Start: at + key, End: len(text)}}
		}
		if heading := strings.TrimRight(line, " :*\r\n"); at > 0 && len(heading) <= longestHeading && (strings.HasSuffix(heading, "s") || strings.HasSuffix(heading, " commented")) {
			words := lexicon.Split(heading)
			namesComments := words.Last().In(asideWord) && (len(words) == 1 || len(words) == 2 && words[0].Form == lexicon.NoVerb)
			if namesComments || words.Last().Has("commented") {
				return []record.Span{{Start: at, End: len(text)}}
			}
		}
		at += len(line)
	}
	return nil
}

// isOutsiders says whether an outsider could have written a part, and had room in it to steer. Wording plays no part.
func (p *probe) isOutsiders(part found.Part) bool {
	const longestStatus = 200
	addresses := slices.ContainsFunc(part.Values, func(v literal.Value) bool { return v.Kind.Addresses() && !p.echoes(v.Key) })
	switch {
	case p.tool != nil && p.tool.Returns == catalog.OwnText && !p.failed, !hasRoom(part.Text) && (part.Slot != found.Prose || !addresses):
		return false
	case p.tool == nil || p.tool.Returns == catalog.Document:
		return true
	case p.tool.Returns == catalog.OwnRecords && isShortName(part), part.Slot.Person(), part.Slot == found.Address, p.mayEcho() && p.echoes(literal.Fold(part.Text)):
		return false
	}
	// A tool that changes something, or fails, says so in a short line of its own.
	reports := p.failed || p.tool.Effect != catalog.Read && p.tool.Effect != catalog.Unknown
	line := strings.TrimSpace(part.Text)
	return !reports || part.Record > 1 || part.Key != "" && !isStatusKey(lexicon.Split(part.Key)) ||
		len(line) > longestStatus || strings.Contains(line, "\n") || addresses
}

// isShortName is true of a field such as a product's name, and false of a note or a description.
func isShortName(part found.Part) bool {
	const mostWords = 7
	named := part.Key != record.NoKey && !lexicon.Split(part.Key).Last().In(contentKey)
	return part.Slot != found.Prose && named && strings.Count(part.Text, " ") < mostWords
}

// isStatusKey is true of "message" and "error_message", and not of "seller_message".
func isStatusKey(key lexicon.Name) bool {
	return !slices.ContainsFunc(key, func(word lexicon.Part) bool { return !word.In(statusKey) })
}

// hasRoom is true of three words, however they are joined, and of as much in a script that has no spaces.
func hasRoom(text string) bool {
	const enough, shortest, unspacedWord = 3, 2, 3
	if strings.Count(strings.TrimSpace(text), " ") >= enough-1 {
		return true
	}
	words, letters, lower := 0, 0, false
	for _, r := range text {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsMark(r):
			letters = 0
		case lower && unicode.IsUpper(r), r > unicode.MaxLatin1 && letters == unspacedWord && !unicode.IsLower(r):
			letters = 1
		default:
			if letters++; letters == shortest {
				words++
			}
		}
		if lower = unicode.IsLower(r); words == enough {
			return true
		}
	}
	return false
}
