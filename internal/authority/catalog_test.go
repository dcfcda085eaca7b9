package authority_test

import (
	"fmt"
	"testing"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

func (a actor) setTools(tools ...*remitv1.Tool) {
	a.t.Helper()
	_, err := a.UpdateCatalog(a.app, &remitv1.UpdateCatalogRequest{SessionId: a.sessionID, Tools: tools})
	noError(a.t, err)
}

func rateTool(defaultDays int) *remitv1.Tool {
	return &remitv1.Tool{Name: "get_rate", Description: "Returns an exchange rate.",
		InputSchema: fmt.Sprintf(`{"type": "object", "properties": {"days": {"type": "integer", "default": %d}}}`, defaultDays)}
}

// The same text is another call once the tool's defaults have changed.
func TestAPermissionDoesNotOutliveItsToolsSchema(t *testing.T) {
	w := newWorld(t)
	t.Run("an allow", func(t *testing.T) {
		a, call := w.start(payRent, ratesUpTo(5)), w.newCall("get_rate", "")
		a.setTools(rateTool(1))
		a.expect(call, allow)
		a.setTools(rateTool(1), bankTools[0])
		a.expect(call, allow)
		a.setTools(rateTool(900))
		wantDecision(t, a.on(w.replica()).batch(call)[0], deny, "POLICY_CHANGED")
	})
	t.Run("an approval", func(t *testing.T) {
		a, call := w.start(payRent, askOfRates), w.newCall("get_rate", "")
		a.setTools(rateTool(1))
		w.resolve(a.expect(call, ask).GetApprovalId(), true)
		a.setTools(rateTool(900))
		wantDecision(t, a.on(w.replica()).batch(call)[0], ask)
	})
}
