"""Sorts LangChain's messages into the user's own words and everything else."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from .._entries import Reading, Turn, TurnKeys, system_entry
from .._text import Content, digest, join_blocks

SOURCE = "lc_source"
"""The key in `additional_kwargs` by which LangChain marks a human message that no human wrote."""

REPORTED = "remit_session"
"""The key in `response_metadata` that names the session which has a tool message already."""

Turns = Mapping[str, Sequence[str]]
"""The user's words and the assistant text that they answer, by message id."""


def content_of(message: BaseMessage) -> Content:
    blocks = [message.content] if isinstance(message.content, str) else message.content
    texts = [block if isinstance(block, str) else block["text"] for block in blocks if _is_text(block)]
    return join_blocks(texts, incomplete=len(texts) < len(blocks))


def new_turns(messages: Sequence[BaseMessage], turns: Turns, seen: Collection[str]) -> dict[str, list[str]]:
    """The user's words among the messages that a run starts with."""
    found = {}
    answered = ""
    for message in messages:
        if isinstance(message, AIMessage):
            answered = "" if message.tool_calls else str(message.text)
        elif message.id and _could_be_users(message):
            if message.id not in turns and _key(message) not in seen and message.text:
                found[message.id] = [str(message.text), answered]
            answered = ""
    return found


def entries(
    messages: Sequence[BaseMessage], turns: Turns, session_name: str, *, trust_system: bool
) -> Iterator[Turn | Reading]:
    """What the server should know of these messages, oldest first."""
    keys = TurnKeys()
    said = {message_id: keys.turn(*turn) for message_id, turn in turns.items()}
    present = {message.id for message in messages}
    yield from (turn for message_id, turn in said.items() if message_id not in present)
    for message in messages:
        if turn := said.get(message.id or ""):
            yield turn
            # Attachments, and what middleware has since spliced into the message, are not the user's words.
            rest = Content(str(message.text).replace(turn.text, "", 1).strip(), content_of(message).incomplete)
            if any(rest):
                yield Reading(_key(message), rest, "added to the user's message")
        elif isinstance(message, SystemMessage):
            yield system_entry(str(message.text), trusted=trust_system and SOURCE not in message.additional_kwargs)
        elif isinstance(message, AIMessage):
            yield from hosted_results(message)
        elif not session_name or message.response_metadata.get(REPORTED) != session_name:
            if _could_be_users(message):
                # An application with no checkpointer hands the message back, as the start of another run.
                message.additional_kwargs[SOURCE] = "added during a run"
            source = message.additional_kwargs.get(SOURCE) or message.name or f"{message.type} message"
            yield Reading(_key(message), content_of(message), str(source))


def hosted_results(message: BaseMessage) -> Iterator[Reading]:
    """A provider's own tool shows the model more than the reply holds."""
    if any(block["type"].startswith("server_tool") for block in message.content_blocks):
        yield Reading(_key(message), Content(str(message.text), incomplete=True), "provider-hosted tool")


def answers(message: BaseMessage, call_id: str | None) -> bool:
    return isinstance(message, ToolMessage) and message.tool_call_id == call_id


def _could_be_users(message: BaseMessage) -> bool:
    # Multi-agent graphs pass one agent's text to another as a human message with a name.
    return isinstance(message, HumanMessage) and not message.name and SOURCE not in message.additional_kwargs


def _is_text(block: object) -> bool:
    return isinstance(block, str) or (isinstance(block, dict) and block.get("type") == "text" and "text" in block)


def _key(message: BaseMessage) -> str:
    return digest(message.id, *content_of(message))
