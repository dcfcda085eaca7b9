"""Remembers which calls wait for a person."""

from ._text import digest, json_text
from ._types import Call, Decision


class Pending:
    def __init__(self) -> None:
        self._by_id: dict[str, tuple[str, Decision]] = {}

    def note(self, call: Call, decision: Decision) -> None:
        if decision.waiting:
            self._by_id[call.id] = _subject(call), decision
            return
        # A call that is made again under a new id settles the approval that the old id waited for.
        for earlier in self.decisions():
            if earlier.call_id == call.id or earlier.approval_id == decision.approval_id:
                self._by_id.pop(earlier.call_id, None)

    def decisions(self) -> list[Decision]:
        return [decision for _, decision in list(self._by_id.values())]

    def with_id(self, call_id: str) -> Decision | None:
        return self._by_id.get(call_id, ("", None))[1]

    def like(self, call: Call) -> Decision | None:
        """The ask that holds this tool and these arguments, under any id."""
        subject = _subject(call)
        return next((decision for held, decision in list(self._by_id.values()) if held == subject), None)


def _subject(call: Call) -> str:
    return digest(call.tool, json_text(call.arguments))
