"""Remit for the OpenAI Agents SDK: `protect(agent)`, then run it inside `with client.session():`."""

from ._approvals import pending_decision
from ._protect import protect

__all__ = ["pending_decision", "protect"]
