"""Ties the SDK's interruptions to Remit's approvals."""

import json
from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakKeyDictionary

from agents import Agent, ModelResponse, RunContextWrapper, ToolApprovalItem
from agents.util._approvals import parse_function_tool_arguments

from .._errors import RemitError
from .._gate import Gate, calling_session
from .._types import Decision

PauseRule = Callable[[RunContextWrapper[Any], str, str], Awaitable[bool]]

pause_rules: WeakKeyDictionary[RunContextWrapper[Any], dict[str, PauseRule]] = WeakKeyDictionary()
"""For each run, by tool: whether a call with these arguments and this id must wait for a person."""


def pending_decision(interruption: ToolApprovalItem) -> Decision | None:
    """The ask that paused a run in this process, or None if only the tool's own `needs_approval` did."""
    if not (session := calling_session()):
        raise RemitError("call pending_decision inside the `with` block of the run's session")
    arguments = as_parsed(interruption.arguments or "")
    gate = Gate(session, interruption.qualified_name or "", arguments, interruption.call_id or "")
    return session._link.pending.with_id(gate.call.id)


def as_parsed(arguments: str) -> str:
    """The arguments as Python reads them. This text is both checked and run, so no two parsers can disagree."""
    try:
        return json.dumps(json.loads(arguments or "{}"))
    except (ValueError, RecursionError):
        return arguments


async def avoid_needless_pauses(context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
    """The SDK pauses, without asking the tool, for arguments that are empty or malformed. So the tool is asked here."""
    for item in response.output:
        if item.type == "function_call" and parse_function_tool_arguments(item.arguments) is None:
            question = ToolApprovalItem(agent, item)
            pauses = pause_rules.get(context, {}).get(question.qualified_name or "")
            if pauses and not await pauses(context, as_parsed(item.arguments), item.call_id):
                context.approve_tool(question)
