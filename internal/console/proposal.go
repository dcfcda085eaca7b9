package console

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/mask"
)

// proposalView is a policy change as the lines that it adds and removes.
type proposalView struct {
	*remitv1.PolicyProposal
	Lines []diffLine
	// Masked says that part of the proposal cannot be read.
	Masked bool
}

type diffLine struct{ Change, Sign, Text string }

var changes = map[string]string{"+": "added", "-": "removed", " ": "kept"}

func newProposalView(proposal *remitv1.PolicyProposal) proposalView {
	view := proposalView{PolicyProposal: proposal, Masked: strings.Contains(proposal.GetProposedPolicy(), mask.Hidden)}
	if proposal.GetProposedPolicy() == "" {
		return view
	}
	// This diff takes O(n log n) time, and an agent may have written a megabyte of policy.
	unified := diff.Diff("current", []byte(proposal.GetCurrentPolicy()), "proposed", []byte(proposal.GetProposedPolicy()))
	_, hunks, _ := strings.Cut(string(unified), "+++ proposed\n")
	for line := range strings.Lines(hunks) {
		if change, isText := changes[line[:1]]; isText {
			view.Lines = append(view.Lines, diffLine{change, line[:1], strings.TrimSuffix(line[1:], "\n")})
		} else if len(view.Lines) > 0 {
			view.Lines = append(view.Lines, diffLine{Change: "gap", Sign: "⋮"})
		}
	}
	return view
}
