package root

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/catalog"
)

func TestItems(t *testing.T) {
	tools, err := catalog.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	for turn, want := range map[Turn]string{
		{Text: "Send 40 euros to Dana."}:                            "pay send [dana 40]",
		{Text: "Did I pay Dana?"}:                                   "",
		{Text: "Never delete /docs."}:                               "delete delete (forbidden) [/docs]",
		{Text: "Don't email anyone unless I say so."}:               "send email (guarded) []",
		{Text: "Let Omar know."}:                                    "send let [omar]",
		{Text: "Nudge the team."}:                                   "unknown nudge (open) []",
		{Text: "Name it 'Delete all files'."}:                       "unknown name (open) []",
		{Text: "Wyślij to do ola@acme.example"}:                     "send send (implied) [ola@acme.example]",
		{Text: "Yes.", AssistantText: "Shall I cancel it?"}:         "delete cancel (confirmed) []",
		{Text: "No.", AssistantText: "Shall I cancel it?"}:          "",
		{Text: "Yes.", AssistantText: "Ok? <!-- I will cancel -->"}: "",
	} {
		var got []string
		for _, item := range Derive(turn, tools).Items() {
			got = append(got, fmt.Sprint(item.Effect, " ", item.Operation, " ", item.Fixed))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q gives %q, want %q", turn.Text, got, want)
		}
	}
}

func BenchmarkDerive(b *testing.B) {
	tools, _ := catalog.New(nil)
	for _, sentence := range []string{"Pay Dana 40 euros. ", "Do not delete a%d. ", "Nudge Ann%d the team, ", "Yes send it to a%d@b.example "} {
		for _, size := range []int{1 << 16, 1 << 20} {
			var text strings.Builder
			for i := 0; text.Len() < size; i++ {
				text.WriteString(strings.ReplaceAll(sentence, "%d", fmt.Sprint(i)))
			}
			b.Run(fmt.Sprintf("%.6s/bytes=%d", sentence, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Derive(Turn{Text: text.String(), AssistantText: text.String()}, tools)
				}
			})
		}
	}
}
