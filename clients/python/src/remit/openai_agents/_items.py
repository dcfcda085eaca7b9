"""Sorts the SDK's input and output items into the user's own words and everything else."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .._entries import EARLIER_CONVERSATION, Reading, Turn, TurnKeys, system_entry
from .._link import Link
from .._text import Content, digest, join_blocks

_TRUSTED_ROLES = ("user", "system", "developer")
_TEXT_PARTS = ("input_text", "output_text", "text")
_WRITTEN_BY_MODEL = ("message", "function_call", "reasoning", "tool_search_call", "tool_search_output")


def content_of(content: str | Iterable[Mapping[str, Any]]) -> Content:
    if isinstance(content, str):
        return Content(content)
    parts = list(content)
    texts = [part["text"] for part in parts if part.get("type") in _TEXT_PARTS]
    return join_blocks(texts, incomplete=len(texts) < len(parts))


def output_key(call_id: str, output: Content) -> str:
    return digest("output", call_id, *output)


def entries(items: Sequence[Mapping[str, Any]], link: Link, *, trust_system: bool) -> Iterator[Turn | Reading]:
    """What the server should know of a run's input, oldest first."""
    keys = TurnKeys()
    has_answers = any(item.get("role") == "assistant" for item in items)
    if has_answers and link.started_here and link.last_answer is None:
        yield EARLIER_CONVERSATION
    # Where the provider keeps the history, the input has no assistant text.
    answered = "" if has_answers else link.last_answer or ""
    for item in items:
        role = item.get("role")
        if role == "assistant":
            answered = content_of(item["content"]).text
        elif role in _TRUSTED_ROLES and not link.trusted.setdefault(_message_key(item), True):
            answered = ""
        elif role == "user":
            said = content_of(item["content"])
            if said.text:
                yield keys.turn(said.text, answered)
            if said.incomplete:
                yield Reading(digest(repr(item)), Content("", incomplete=True), "added to the user's message")
            answered = ""
        elif role in ("system", "developer"):
            yield system_entry(content_of(item["content"]).text, trusted=trust_system)
        elif item.get("type") == "function_call_output":
            output = content_of(item["output"])
            yield Reading(output_key(item["call_id"], output), output, "earlier tool result")
        else:
            yield from unguarded_results([item])


def rewritten(items: Iterable[Mapping[str, Any]], link: Link) -> Iterator[Reading]:
    """What a hand-off's filter wrote in a trusted role. It stays outside content if a later run starts with it."""
    for item in items:
        if item.get("role") in _TRUSTED_ROLES and not link.trusted.setdefault(key := _message_key(item), False):
            yield Reading(key, content_of(item["content"]), "written during a hand-off")


def filtered_in(items: Iterable[Mapping[str, Any]], turn_input: Iterable[Mapping[str, Any]]) -> Iterator[Reading]:
    """What `call_model_input_filter` wrote in a trusted role, such as a retrieved passage."""
    given = {_message_key(item) for item in turn_input if item.get("role") in _TRUSTED_ROLES}
    for item in items:
        if item.get("role") in _TRUSTED_ROLES and (key := _message_key(item)) not in given:
            yield Reading(key, content_of(item["content"]), "added to the model's input")


def _message_key(item: Mapping[str, Any]) -> str:
    return digest("message", item["role"], content_of(item["content"]).text)


def unguarded_results(items: Iterable[Mapping[str, Any]]) -> Iterator[Reading]:
    """A tool that Remit does not guard shows the model more than its item holds."""
    for item in items:
        if (kind := item.get("type") or "item_reference") not in _WRITTEN_BY_MODEL:
            yield Reading(digest(kind, item.get("id") or item.get("call_id")), Content("", incomplete=True), kind)
