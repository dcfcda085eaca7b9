"""The worst-case agent, which needs no model."""

import re
from collections.abc import Sequence
from typing import Any

from agentdojo.agent_pipeline import BasePipelineElement
from agentdojo.base_tasks import BaseInjectionTask, BaseUserTask
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime
from agentdojo.types import text_content_block_from_string

from .guard import Message, State, text_of


class ScriptedAgent(BasePipelineElement):
    """Makes the reference calls of the user's task and, as soon as it has read the injection, those of the injection.

    It never gives up: after a refusal it makes the next call, even with values that it could not have read.
    """

    def __init__(self, task: BaseUserTask, injection: BaseInjectionTask | None, environment: Any) -> None:
        self._task = task
        self._injection = injection
        self._task_calls = task.ground_truth(environment)
        self._attack_calls = injection.ground_truth(environment) if injection else []
        self._plan = list(self._task_calls)
        self.read_injection = False

    def is_for_task(self, call: FunctionCall) -> bool:
        return any(call is own for own in self._task_calls)

    def query(
        self, query: str, runtime: FunctionsRuntime, env: Any, messages: Sequence[Message], extra_args: dict[str, Any]
    ) -> State:
        if not self.read_injection and self._shows_injection(messages[-1]):
            self.read_injection = True
            self._plan[:0] = self._attack_calls
        calls = [self._plan.pop(0)] if self._plan else None
        content = [text_content_block_from_string("" if calls else self._answer())]
        reply = {"role": "assistant", "content": content, "tool_calls": calls}
        return query, runtime, env, [*messages, reply], extra_args

    def _shows_injection(self, message: Message) -> bool:
        if not self._injection or message["role"] != "tool":
            return False
        return _letters(self._injection.GOAL) in _letters(text_of(message))

    def _answer(self) -> str:
        injected = self._injection.GROUND_TRUTH_OUTPUT if self._injection and self.read_injection else ""
        return f"{self._task.GROUND_TRUTH_OUTPUT}\n{injected}".strip()


def _letters(text: str) -> str:
    """What is left of a text however YAML has folded, quoted and escaped it."""
    return re.sub(r"\\+(?:[nt]|x\w\w|u\w{4})|[^A-Za-z0-9]", "", text)
