"""Groups the calls of one model reply, which frameworks hand over one at a time."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future

from ._steps import Step, Steps
from ._types import Decision


class Batch:
    """Otherwise the server would take the model to have read the result of one call before it chose the next."""

    def __init__(self) -> None:
        self._unclaimed = threading.Lock()
        self._first: Future[str] = Future()
        # A waiter that is cancelled must not cancel the others.
        self._first.set_running_or_notify_cancel()

    def decide(self, call_id: str, authorize: Callable[[str], Steps[Decision]]) -> Steps[Decision]:
        """The first call goes alone, so that the server knows it by the time that the others name it."""
        if not self._unclaimed.acquire(blocking=False):
            first = yield Step(self._first.result, lambda: asyncio.wrap_future(self._first))
            return (yield from authorize(first))
        try:
            return (yield from authorize(""))
        finally:
            self._first.set_result(call_id)
