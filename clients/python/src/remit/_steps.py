"""Lets one piece of logic serve sync and async callers.

The logic is a generator that yields a Step wherever it must wait. `run` and `arun` take each step in their own way,
and send its outcome, or throw its exception, back in.
"""

import asyncio
import functools
import time
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


class Step(NamedTuple):
    blocking: Callable[[], Any]
    awaitable: Callable[[], Awaitable[Any]]


Steps = Generator[Step, Any, T]


def sleep(seconds: float) -> Step:
    return Step(lambda: time.sleep(seconds), lambda: asyncio.sleep(seconds))


def invoke(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Step:
    """Calls a function that is sync under `run` and async under `arun`."""
    bound = functools.partial(function, *args, **kwargs)
    return Step(bound, bound)


def run(steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                outcome = step.blocking()
            except BaseException as error:
                step = steps.throw(error)
            else:
                step = steps.send(outcome)
    except StopIteration as finished:
        return cast(T, finished.value)


async def arun(steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                outcome = await step.awaitable()
            except BaseException as error:
                step = steps.throw(error)
            else:
                step = steps.send(outcome)
    except StopIteration as finished:
        return cast(T, finished.value)


def blocking(logic: Callable[P, Steps[T]]) -> Callable[P, T]:
    @functools.wraps(logic)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        return run(logic(*args, **kwargs))

    return call


def awaitable(logic: Callable[P, Steps[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    @functools.wraps(logic)
    async def call(*args: P.args, **kwargs: P.kwargs) -> T:
        return await arun(logic(*args, **kwargs))

    return call
