package console

import (
	"cmp"
	"fmt"
	"slices"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

// timeline is a page of a session's events, with a line from each observation to the refused calls that it fed.
type timeline struct {
	Rows []*row
	// Lanes is how many lines run side by side.
	Lanes int
}

type row struct {
	*remitv1.Event
	Anchor string
	// Agent names a sub-agent, and Depth is how far below the first agent it is.
	Agent string
	Depth int
	// Led are the refused calls that took something from this observation, and Causes is the reverse.
	Led    []*row
	Causes []cause
	Wires  []wire

	index int
}

type cause struct {
	Address, Tool string
	// Sequence is zero for an observation on an earlier page.
	Sequence int64
}

// wire is the piece of a line that crosses one row: from, past, into or last.
type wire struct {
	Lane  int
	Shape string
}

// Refused is true of an ask or a deny.
func (r *row) Refused() bool {
	return r.GetDecision() != nil && r.GetDecision().GetDecision().GetVerdict() != remitv1.Verdict_VERDICT_ALLOW
}

func newTimeline(page *remitv1.GetSessionResponse) (t timeline) {
	const deepestIndent = 3
	agents, observations := map[string]row{}, map[string]*row{}
	for _, agent := range page.GetSession().GetAgents() {
		if agent.GetParentId() != "" {
			depth := min(agents[agent.GetParentId()].Depth+1, deepestIndent)
			agents[agent.GetId()] = row{Agent: cmp.Or(agent.GetName(), agent.GetId()), Depth: depth}
		}
	}
	for _, e := range page.GetEvents() {
		if e.GetKind() == "token_issued" {
			continue
		}
		r := agents[e.GetAgentId()]
		r.Event, r.Anchor, r.index = e, cmp.Or(e.GetObservation().GetId(), fmt.Sprint("event_", e.GetSequence())), len(t.Rows)
		t.Rows = append(t.Rows, &r)
		if e.GetObservation() != nil {
			observations[r.Anchor] = &r
		} else if r.Refused() {
			r.trace(observations, page.GetSession().GetId())
		}
	}
	t.drawLines()
	return t
}

// trace follows only the values that were doubted: a sound one did not lead to the refusal.
func (r *row) trace(observations map[string]*row, sessionID string) {
	seen := map[string]bool{"": true}
	for _, argument := range r.GetDecision().GetDecision().GetArguments() {
		for _, origin := range argument.GetOrigins() {
			id := origin.GetObservationId()
			if seen[id] || argument.GetSupport() != remitv1.Support_SUPPORT_UNSUPPORTED {
				continue
			}
			seen[id] = true
			found := cause{Address: sessionsPath + "/" + sessionID + "/observations/" + id, Tool: origin.GetTool()}
			if observation := observations[id]; observation != nil {
				observation.Led = append(observation.Led, r)
				found.Address, found.Sequence = "#"+id, observation.GetSequence()
			}
			r.Causes = append(r.Causes, found)
		}
	}
}

// drawLines gives each line the first lane that is free. One that finds none is left to its links.
func (t *timeline) drawLines() {
	busyUntil := []int{-1, -1, -1, -1}
	for _, from := range t.Rows {
		lane := slices.IndexFunc(busyUntil, func(last int) bool { return last < from.index })
		if len(from.Led) == 0 || lane < 0 {
			continue
		}
		last := from.Led[len(from.Led)-1]
		busyUntil[lane], t.Lanes = last.index, max(t.Lanes, lane+1)
		for _, r := range t.Rows[from.index : last.index+1] {
			shape := "past"
			switch {
			case r == from:
				shape = "from"
			case r == last:
				shape = "last"
			case slices.Contains(from.Led, r):
				shape = "into"
			}
			r.Wires = append(r.Wires, wire{lane, shape})
		}
	}
}
