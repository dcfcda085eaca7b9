package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit-authz/remit/internal/exactjson"
	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/smt"
)

type policyDiff struct {
	policyFlags
	policySolverFlags
	Old string `arg:"" help:"The policy or layer in force."`
	New string `arg:"" help:"The one proposed."`
}

type policyDiffResult struct {
	Result   string         `json:"result"`
	Reason   string         `json:"reason"`
	Witness  jsontext.Value `json:"witness,omitzero"`
	Limit    string         `json:"limit,omitempty"`
	Widened  []string       `json:"widened,omitempty"`
	Disarmed []string       `json:"disarmed,omitempty"`
}

func (c *policyDiff) Run(ctx context.Context) error {
	before, errBefore := parsePolicyFile(c.Old, policy.ParseAsLayer)
	after, errAfter := parsePolicyFile(c.New, policy.ParseAsLayer)
	schemas, errTools := c.schemas()
	if err := errors.Join(errBefore, errAfter, errTools); err != nil {
		return err
	}
	pool := c.pool()
	defer pool.Close()
	compared := pool.CompareLayers(ctx, before, after, schemas)
	result := policyDiffResult{
		Result: compared.Relation.String(), Reason: compared.Reason,
		Limit: compared.Limit, Widened: compared.Widened, Disarmed: compared.Disarmed,
	}
	if w := compared.Witness; w != nil {
		result.Witness = fmt.Appendf(nil, `{"tool":%s,"arguments":%s}`, exactjson.Canonical(w.Tool), exactjson.Canonical(w.Arguments))
	}
	return c.print(result, compared.Relation == smt.Narrowing)
}

func (r policyDiffResult) String() string {
	text := r.Result + ": " + r.Reason + "\n"
	for _, line := range [][2]string{
		{"witness", string(r.Witness)},
		{"limit raised or dropped", r.Limit},
		{"tools that may be wider", strings.Join(r.Widened, ", ")},
		{"old rules that no longer end the session as written", strings.Join(r.Disarmed, ", ")},
	} {
		if line[1] != "" {
			text += "  " + line[0] + ": " + line[1] + "\n"
		}
	}
	return text
}
