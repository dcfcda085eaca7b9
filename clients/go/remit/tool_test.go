package remit_test

import (
	"context"
	"testing"

	"github.com/remit-authz/remit/clients/go/remit"
)

// Shadow mode and loose catalogs leave this to the tool's own decoding.
func TestAToolGetsTheValuesThatWereChecked(t *testing.T) {
	type input struct {
		To    string `json:"to,omitempty"`
		ID    int64  `json:"id,omitempty"`
		Extra any    `json:"extra,omitempty"`
	}
	echo := remit.NewTool("echo", "", func(_ context.Context, in input) (input, error) { return in, nil })
	for arguments, want := range map[string]string{
		``:                                   `{}`,
		`{"to":"a","To":"b"}`:                `{"to":"a"}`,
		`{"id":9007199254740993}`:            `{"id":9007199254740993}`,
		`{"extra":{"n":[9007199254740993]}}`: `{"extra":{"n":[9007199254740993]}}`,
		`{"to":"a","to":"b"}`:                ``,
		`{"extra":{"n":1,"n":2}}`:            ``,
		"{\"to\":\"\xff\"}":                  ``,
		`{"to":"a"} {"to":"b"}`:              ``,
	} {
		if got, err := echo.Run(t.Context(), arguments); got.Text != want || (err != nil) != (want == "") {
			t.Errorf("%s gives %s, %v", arguments, got.Text, err)
		}
	}
}

func TestMalformedArgumentsAreDenied(t *testing.T) {
	o := newOffice(t)
	session := o.start("")
	start := `{"to": "` + colleague + `", `
	for rest, want := range map[string]string{
		`"body": "", "To": "` + outsider + `"}`: "SCHEMA_MISMATCH",
		`"body": "", "to": "` + outsider + `"}`: "MALFORMED_ARGUMENTS",
		"\"body\": \"\xff\"}":                   "MALFORMED_ARGUMENTS",
		"\"body\": \"\\\xff\"}":                 "MALFORMED_ARGUMENTS",
	} {
		result := o.play(session, remit.Call{ID: "\xff\x00", Tool: "send_email", Arguments: start + rest})
		if reasons := result.Decision.GetReasons(); len(reasons) == 0 || reasons[0].GetCode() != want {
			t.Errorf("%q: %v", rest, reasons)
		}
	}
	o.wantSent()
}

func TestAnInputWithNoSchemaPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a string was taken for a tool's input")
		}
	}()
	remit.NewTool("echo", "", func(_ context.Context, in string) (string, error) { return in, nil })
}
