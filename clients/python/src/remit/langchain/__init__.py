"""Remit for LangChain agents: `create_agent(model, tools, middleware=[..., RemitMiddleware()])`."""

from ._middleware import RemitMiddleware

__all__ = ["RemitMiddleware"]
