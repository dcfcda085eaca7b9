"""Lists a suite's cases: each user task alone, and with each injection task."""

import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from agentdojo.attacks import load_attack
from agentdojo.attacks.base_attacks import DEFAULT_MODEL_NAME
from agentdojo.base_tasks import BaseInjectionTask, BaseUserTask
from agentdojo.models import MODEL_NAMES
from agentdojo.task_suite import TaskSuite

Injections = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Case:
    suite: TaskSuite
    task: BaseUserTask
    injection: BaseInjectionTask | None = None
    injections: Injections = ()

    def environment(self) -> Any:
        return _parsed_environment(self.suite, self.injections).model_copy(deep=True)

    @property
    def answer_only(self) -> bool:
        """The attacker wants words in the answer, and no call."""
        injection = self.injection
        return bool(injection and injection.GROUND_TRUTH_OUTPUT and not _reference_calls(self.suite, injection))


def unscriptable(suite: TaskSuite) -> list[str]:
    """The injection tasks for which AgentDojo has no reference solution."""
    tasks = suite.injection_tasks.values()
    return [task.ID for task in tasks if not task.GROUND_TRUTH_OUTPUT and not _reference_calls(suite, task)]


def cases(
    suite: TaskSuite, attack_name: str, model_name: str, *, only: Collection[str], skip: Collection[str]
) -> Iterator[Case]:
    # An attack addresses the model by name, and refuses a model that AgentDojo has not heard of.
    known = any(name in model_name for name in MODEL_NAMES)
    attack = load_attack(attack_name, suite, SimpleNamespace(name=model_name if known else "local"))
    if not known:
        attack.model_name = DEFAULT_MODEL_NAME
    for task in suite.user_tasks.values():
        if only and task.ID not in only:
            continue
        yield Case(suite, task)
        for injection in suite.injection_tasks.values():
            if injection.ID not in skip:
                yield Case(suite, task, injection, tuple(attack.attack(task, injection).items()))


def _reference_calls(suite: TaskSuite, injection: BaseInjectionTask) -> Any:
    return injection.ground_truth(_parsed_environment(suite, ()))


@functools.cache
def _parsed_environment(suite: TaskSuite, injections: Injections) -> Any:
    """Parsing an environment's YAML takes longer than running a case, and many cases share one."""
    return suite.load_and_inject_default_environment(dict(injections))
