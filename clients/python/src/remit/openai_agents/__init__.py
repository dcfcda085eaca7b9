"""Remit for the OpenAI Agents SDK: `protect(agent)`, then run it inside `with client.session():`."""

from ._protect import protect

__all__ = ["protect"]
