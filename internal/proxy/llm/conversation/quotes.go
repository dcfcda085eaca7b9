package conversation

import (
	"context"
	"regexp"
	"strings"

	"github.com/remit-authz/remit/internal/proxy/llm/wire"
)

// A summary that a model wrote can come back as the user message that opens a history, with nothing to tie it to
// its conversation. So the sentences of replies that may repeat outside content are marked.

var sentenceEnd = regexp.MustCompile(`[.:!?]\s+|\n|</?\w+>`)

func sentences(text string) []string {
	const shortest, most = 32, 256
	var long []string
	for _, sentence := range sentenceEnd.Split(text, 8*most) {
		if sentence = strings.Trim(sentence, " \t\r.:!?"); len(sentence) >= shortest && len(long) < most {
			long = append(long, sentence)
		}
	}
	return long
}

// sentenceMarks leaves out what the model repeats of the user's words, which another user may well say too.
func (v *Visit) sentenceMarks(reply string) (marks []mark) {
	var users strings.Builder
	for _, entry := range v.request.History {
		if entry.Role == wire.User {
			users.WriteString(entry.Text + "\n")
		}
	}
	for _, sentence := range sentences(reply) {
		if !strings.Contains(users.String(), sentence) {
			marks = append(marks, mark{key: v.key("sentence", sentence)})
		}
	}
	return marks
}

// quotes reports whether marked sentences are most of a text. If that cannot be told, they are.
func (v *Visit) quotes(ctx context.Context, text string) bool {
	quoted, all := 0, 0
	for _, sentence := range sentences(text) {
		m, err := v.keeper.options.Store.find(ctx, v.key("sentence", sentence))
		if all += len(sentence); err != nil || m.conversation != "" {
			quoted += len(sentence)
		}
	}
	return 2*quoted > all
}
