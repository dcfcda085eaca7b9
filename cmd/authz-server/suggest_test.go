package main

import (
	"testing"

	"github.com/remit-authz/remit/internal/server/sampletest"
)

const suggestTools, suggestTranscripts = "--tools=../../examples/suggest/tools.json", "../../examples/suggest/transcripts.jsonl"

func TestSuggestedSettingsWorkUnedited(t *testing.T) {
	shell := newOperatorShell(t)
	shell.expect(0, "4 asked about", "replay", suggestTools, suggestTranscripts)
	_, settings := shell.expect(0, "3 would go and 1 would stay", "suggest", suggestTools, suggestTranscripts)
	shell.expect(0, "1 asked about", "replay", suggestTools, "--config", settings, suggestTranscripts)
	shell.expect(0, "With 0 suggestions", "suggest", suggestTools, "--config", settings, suggestTranscripts)
	shell.expect(0, "With 0 suggestions", "suggest", suggestTools, "--min-sessions=4", suggestTranscripts)
}

func TestVouchedRefundsAreBoundToTheTicket(t *testing.T) {
	const tools, refunds = "--tools=../../examples/helpdesk/tools.json", "../../examples/suggest/refunds.jsonl"
	shell := newOperatorShell(t)
	shell.expect(0, "3: outside text may be behind it", "suggest", tools, refunds)
	_, settings := shell.expect(0, "customer: task.requester", "suggest", "--vouch", tools, refunds)
	shell.expect(0, "0 asked about", "replay", tools, "--config", settings, refunds)
	shell.expect(0, "", "policy", "lint", tools, settings)
}

func TestSuggestReadsStoredSessions(t *testing.T) {
	shell := newOperatorShell(t)
	shell.expect(2, "no stored session", "suggest", "--application=default")
	sampletest.Finished(t, shell.Server)
	sampletest.Injection(t, shell.Server)
	sampletest.SignIn(t, shell.Server)
	shell.expect(0, "# 3 sessions with", "suggest", "--application=default")
	shell.expect(0, "# 1 session with", "suggest", "--application=default", "--sessions=1")
}

func TestSuggestRefusesMistakes(t *testing.T) {
	shell := newOperatorShell(t)
	shell.expect(2, "give either", "suggest")
	shell.expect(2, "give either", "suggest", suggestTranscripts)
	shell.expect(2, "give either", "suggest", "--application=default", suggestTools, suggestTranscripts)
	shell.expect(2, "2 or more", "suggest", "--min-sessions=1", suggestTools, suggestTranscripts)
	shell.expect(2, "holds no transcript", "suggest", suggestTools, "suggest_test.go")
}
