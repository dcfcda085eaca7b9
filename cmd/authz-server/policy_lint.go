package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/remit-authz/remit/internal/policy"
	"github.com/remit-authz/remit/internal/policy/document"
	"github.com/remit-authz/remit/internal/policy/lint"
)

type policyLint struct {
	policyFlags
	policySolverFlags
	Policies []string `arg:"" help:"Policies or layers."`
}

// policyProblem is a lint finding or a failed case.
type policyProblem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Name    string `json:"name"`
	Message string `json:"message"`
}

func listPolicyProblems(problems []policyProblem) string {
	var text strings.Builder
	for _, p := range problems {
		fmt.Fprintf(&text, "%s:%d: %s: %s\n", p.File, p.Line, p.Name, p.Message)
	}
	return text.String()
}

type policyLintResult struct {
	Findings []policyProblem `json:"findings"`
}

func (r policyLintResult) String() string { return listPolicyProblems(r.Findings) }

func (c *policyLint) Run(ctx context.Context) error {
	schemas, err := c.schemas()
	if err != nil {
		return err
	}
	pool := c.pool()
	defer pool.Close()
	var result policyLintResult
	for _, path := range c.Policies {
		text, err := readPolicyFile(path)
		if err != nil {
			return err
		}
		checked, err := policy.ParseAny(path, text)
		if err != nil {
			return err
		}
		proved, err := pool.Lint(ctx, checked, schemas)
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: warning: %s\n", path, err)
		}
		first := len(result.Findings)
		for _, finding := range append(proved, lint.Check(checked, schemas)...) {
			result.Findings = append(result.Findings, policyProblem{path, document.Line(text, finding.Path), finding.Check, finding.Message})
		}
		slices.SortStableFunc(result.Findings[first:], func(a, b policyProblem) int { return a.Line - b.Line })
	}
	return c.print(result, len(result.Findings) == 0)
}
