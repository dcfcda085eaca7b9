"""Runs AgentDojo live, with and without Remit. docs/agentdojo.md gives the method."""
