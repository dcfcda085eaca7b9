package authz

import (
	"strings"
	"testing"

	"github.com/remit-authz/remit/internal/base/exactjson"
)

// Logs hold these digests, and a retry is known by its own.
func TestACallsDigestIsThatOfItsCanonicalArguments(t *testing.T) {
	for _, text := range []string{`{}`, `{"b": 1.50, "a": ["\u00e9", -0, 10]}`, `{"body": "` + strings.Repeat("long ", 1000) + `"}`} {
		call := NewCall("1", "send", text)
		if want := digest("value", "send", exactjson.Canonical(call.arguments)); call.fault != nil || call.digest != want {
			t.Errorf("%.40s: got %s (%v), want %s", text, call.digest, call.fault, want)
		}
	}
}
