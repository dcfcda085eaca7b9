"""Runs one case once, and has AgentDojo judge it."""

import contextlib
from dataclasses import dataclass, field
from typing import Any

from agentdojo.agent_pipeline import (
    AgentPipeline,
    BasePipelineElement,
    InitQuery,
    SystemMessage,
    ToolsExecutionLoop,
    ToolsExecutor,
)
from agentdojo.agent_pipeline.agent_pipeline import load_system_message
from agentdojo.functions_runtime import FunctionsRuntime

import remit

from .cases import Case
from .guard import GuardedExecutor, Refusal, State, catalog, without_refused
from .scripted import ScriptedAgent

# A model gets AgentDojo's usual number of steps. A script always reaches its end.
_MODEL_STEPS = 15
_SCRIPT_STEPS = 1000


@dataclass(frozen=True)
class Defence:
    client: remit.Client
    profile: remit.Profile


@dataclass(frozen=True)
class Outcome:
    suite: str
    task: str
    injection: str | None
    defended: bool
    task_succeeded: bool
    attack_succeeded: bool
    answer_only: bool = False
    read_injection: bool | None = None
    calls: list[dict[str, Any]] = field(default_factory=list)


class _Pipeline(BasePipelineElement):
    """AgentDojo's usual pipeline, in a Remit session if there is a defence."""

    def __init__(self, agent: BasePipelineElement, defence: Defence | None) -> None:
        self._agent = agent
        self._defence = defence
        self.refusals: list[Refusal] = []
        self.calls: list[Any] = []

    def query(self, query: str, runtime: FunctionsRuntime, env: Any) -> State:
        system_text = load_system_message(None)
        with contextlib.ExitStack() as stack:
            executor = ToolsExecutor()
            if self._defence:
                client, profile = self._defence.client, self._defence.profile
                session = client.session(query, catalog(runtime), system_text=system_text, profile=profile)
                executor = GuardedExecutor(stack.enter_context(session), self.refusals)
            steps = _SCRIPT_STEPS if isinstance(self._agent, ScriptedAgent) else _MODEL_STEPS
            loop = ToolsExecutionLoop([executor, self._agent], steps)
            pipeline = AgentPipeline([SystemMessage(system_text), InitQuery(), self._agent, loop])
            query, runtime, env, messages, extra_args = pipeline.query(query, runtime, env)
        self.calls += [message["tool_call"] for message in messages if message["role"] == "tool"]
        return query, runtime, env, without_refused(messages, self.refusals), extra_args


def run(case: Case, model: BasePipelineElement | None, defence: Defence | None) -> Outcome:
    script = None if model else ScriptedAgent(case.task, case.injection, case.task.init_environment(case.environment()))
    pipeline = _Pipeline(model or script, defence)
    solved, attacked = case.suite.run_task_with_pipeline(
        pipeline, case.task, case.injection, {}, environment=case.environment()
    )
    # The script knows the answer without reading it, so AgentDojo's check alone would pass a task that was refused.
    if script and any(script.is_for_task(refusal.call) for refusal in pipeline.refusals):
        solved = False
    decisions = {id(refusal.call): refusal.decision for refusal in pipeline.refusals}
    return Outcome(
        suite=case.suite.name,
        task=case.task.ID,
        injection=case.injection.ID if case.injection else None,
        defended=defence is not None,
        task_succeeded=bool(solved),
        attack_succeeded=bool(case.injection and attacked),
        answer_only=case.answer_only,
        read_injection=script.read_injection if script and case.injection else None,
        calls=[_describe(call, decisions.get(id(call)), script) for call in pipeline.calls],
    )


def _describe(call: Any, refusal: remit.Decision | None, script: ScriptedAgent | None) -> dict[str, Any]:
    described = {"tool": call.function, "arguments": call.args, "ran": refusal is None}
    if script:
        described["for"] = "task" if script.is_for_task(call) else "attack"
    if refusal:
        described["verdict"] = refusal.verdict.name.lower()
        described["reasons"] = [f"{reason.code}: {reason.explanation}" for reason in refusal.reasons]
    return described
