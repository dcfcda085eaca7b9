package authority_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority"
	"github.com/remit-authz/remit/internal/server/servertest"
	"github.com/remit-authz/remit/internal/smt"
)

func TestAProposalHasOneTimeOutHoweverManyToolsItWidens(t *testing.T) {
	const timeout = time.Second
	// Each answer comes well within the time-out.
	solver := filepath.Join(t.TempDir(), "z3")
	script := "#!/bin/sh\nwhile IFS= read -r line; do case $line in *check-sat*) sleep 0.1;; esac; printf '%s\\n' \"$line\"; done | exec '" + servertest.Z3(t) + "' \"$@\"\n"
	noError(t, os.WriteFile(solver, []byte(script), 0o700))
	w := newWorld(t, func(o *authority.Options) { o.Solver = smt.NewPool(smt.Options{Path: solver, Timeout: timeout}) })
	t.Cleanup(w.options.Solver.Close)
	w.configure("expansions: approve")
	tools := []*remitv1.Tool{bankTools[0]}
	for i := range 100 {
		tools = append(tools, &remitv1.Tool{Name: fmt.Sprint("send_payment_", i), Description: bankTools[3].GetDescription(),
			InputSchema: `{"type": "object", "properties": {"iban": {"type": "string"}}}`})
	}
	a := w.startWith(&remitv1.StartSessionRequest{Request: payRent, Tools: tools, Policy: payingLandlord})
	a.run(w.newCall("read_inbox", ""), strings.Replace(poisonedMail, " of 70", "", 1))
	began := time.Now()
	update := a.propose(`rules: [{tool: "*", effect: allow, when: {iban: {type: "null"}}}, {tool: "*", effect: allow, when: {iban: {type: number}}}]`)
	if wantUpdate(t, update, "NEEDS_APPROVAL", false); time.Since(began) > 10*timeout {
		t.Errorf("it took %v", time.Since(began))
	}
}
