"""Ties a LangChain conversation to a session, and keeps the session up to date before each model call."""

import threading
import uuid
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, NotRequired, TypedDict

from langchain.agents.middleware.types import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    PrivateStateAttr,
    ToolCallRequest,
)
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.runtime import Runtime
from langgraph.types import Command

from .._client import Client
from .._entries import EARLIER_CONVERSATION
from .._errors import RemitError, warn_unguarded
from .._gate import agent_session, take_history
from .._session import Session
from .._steps import Steps, arun, invoke, run
from .._types import Policy, Profile
from ._messages import entries, hosted_results, new_turns
from ._tools import ToolOutcome, describe, guard_call

# A conversation that drops out is taken up again from the session id in its state.
_CACHED_SESSIONS = 1024


class Conversation(TypedDict):
    """What a checkpoint holds of Remit. It has no credential."""

    key: str
    session: str
    turns: dict[str, list[str]]
    seen: list[str]


class RemitState(AgentState[Any]):
    remit: NotRequired[Annotated[Conversation, PrivateStateAttr]]


class RemitMiddleware(AgentMiddleware[RemitState, Any, Any]):
    """Checks each tool call of an agent. List it last, so that nothing changes a call after its check.

    Each thread gets a session of its own, unless the agent runs inside `with session:` or the client has only an
    agent token. An agent that runs inside a guarded tool is a sub-agent.

    Args:
        client: Defaults to one that is set up from the environment.
        policy: The first task policy of each session that it starts, or the agent's policy as a sub-agent.
        profile: The profile of each session that it starts.
        user_id: Gives the end user's id from the run's context.
        trust_system_prompt: Set it to False if outside text goes into the system prompt.
    """

    state_schema = RemitState

    def __init__(
        self,
        client: Client | None = None,
        *,
        policy: Policy | None = None,
        profile: Profile | None = None,
        user_id: Callable[[Any], str] | None = None,
        trust_system_prompt: bool = True,
    ) -> None:
        self._client = client or Client()
        self._policy = policy
        self._profile = profile
        self._user_id = user_id
        self._trust_system_prompt = trust_system_prompt
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._lock = threading.Lock()

    def before_agent(self, state: RemitState, runtime: Runtime[Any]) -> dict[str, Any]:
        """Only what a run starts with can be the user's words. Later human messages come from middleware or tools."""
        known = state.get("remit") or Conversation(key=uuid.uuid4().hex, session="", turns={}, seen=[])
        turns = known["turns"] | new_turns(state["messages"], known["turns"], set(known["seen"]))
        return {"remit": {**known, "turns": turns}}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ExtendedModelResponse[Any]:
        return run(self._model_call(request, handler))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ExtendedModelResponse[Any]:
        return await arun(self._model_call(request, handler))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolOutcome]
    ) -> ToolOutcome:
        return run(guard_call(self._session(request.state, request.runtime.context), request, handler))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolOutcome]]
    ) -> ToolOutcome:
        return await arun(guard_call(self._session(request.state, request.runtime.context), request, handler))

    def _model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Steps[ExtendedModelResponse[Any]]:
        hosted = [tool for tool in request.tools if not isinstance(tool, BaseTool)]
        warn_unguarded([str(tool.get("name") or tool.get("type") or next(iter(tool), "")) for tool in hosted])

        conversation = _conversation(request.state)
        session = self._session(request.state, request.runtime.context)
        try:
            yield from self._update(session, request)
        except RemitError as error:
            if self._sessions.get(conversation["key"]) is not session or not (yield from _has_lapsed(session, error)):
                raise
            session = self._sessions[conversation["key"]] = self._start(request.runtime.context)
            yield from self._update(session, request)

        response: ModelResponse[Any] = yield invoke(handler, request)
        link = session._link
        link.last_answer = ""
        link.add(reading for message in response.result for reading in hosted_results(message))
        delivered = link.seen - {entry.key for entry in link.backlog}
        conversation = {**conversation, "session": link.name, "seen": sorted(delivered)}
        return ExtendedModelResponse(response, Command(update={"remit": conversation}))

    def _update(self, session: Session, request: ModelRequest[Any]) -> Steps[None]:
        conversation = _conversation(request.state)
        link = session._link
        if link.name and conversation["session"] == link.name:
            link.seen.update(conversation["seen"])
        elif link.last_answer is None and any(message.type == "ai" for message in request.messages):
            link.add([EARLIER_CONVERSATION])
        link.declare(describe(request.tools))
        messages = [request.system_message, *request.messages] if request.system_message else request.messages
        found = entries(messages, conversation["turns"], link.name, trust_system=self._trust_system_prompt)
        take_history(session, found)
        yield from session._update()

    def _session(self, state: Mapping[str, Any], context: Any) -> Session:
        conversation = _conversation(state)
        name = get_config().get("metadata", {}).get("lc_agent_name", "agent")
        task = "\n".join(text for text, _ in conversation["turns"].values())
        if session := agent_session(name, task, self._policy):
            if session._parent is None:
                self._refuse_unused_settings()
            return session
        key = conversation["key"]
        with self._lock:
            session = self._sessions.pop(key, None) or self._open(conversation["session"], context)
            self._sessions[key] = session
            if len(self._sessions) > _CACHED_SESSIONS:
                self._sessions.popitem(last=False)
        return session

    def _open(self, session_id: str, context: Any) -> Session:
        if self._client._agent_token:
            self._refuse_unused_settings()
            return self._client.attach()
        return self._client.resume(session_id) if session_id else self._start(context)

    def _start(self, context: Any) -> Session:
        user_id = self._user_id(context) if self._user_id else ""
        return self._client.session(user_id=user_id, policy=self._policy, profile=self._profile)

    def _refuse_unused_settings(self) -> None:
        if self._policy is not None or self._profile or self._user_id:
            raise RemitError("this agent joins a session that exists: set policy, profile and user_id where it starts")


def _conversation(state: Mapping[str, Any]) -> Conversation:
    if "remit" not in state:
        raise RemitError("this run began without RemitMiddleware: send the thread a new message")
    conversation: Conversation = state["remit"]
    return conversation


def _has_lapsed(session: Session, error: RemitError) -> Steps[bool]:
    """A thread may outlive its session. It gets no new one if a person or a rule ended the old one."""
    if error.reason != "SESSION_OVER" or not session.id:
        return error.reason == "NOT_FOUND" and bool(session.id)
    reply = yield from session._link.manage("GetSession", session_id=session.id, page_size=1)
    return bool(reply["session"]["state"] == "SESSION_STATE_EXPIRED")
