"""The tools that a session has been given in this process."""

from collections import Counter
from collections.abc import Iterable

from ._errors import RemitError
from ._text import json_text
from ._types import Tool


class Catalog:
    def __init__(self) -> None:
        self._tools: dict[str, Tool] = {}

    def __len__(self) -> int:
        return len(self._tools)

    def extend(self, tools: Iterable[Tool]) -> list[Tool]:
        """Returns the tools that were left out, because their names have other definitions."""
        tools = list(tools)
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise RemitError(f"more than one tool is named {', '.join(twice)}: give each its own name")
        return [tool for tool in tools if self._tools.setdefault(tool.name, tool) != tool]

    def as_json(self) -> list[dict[str, str]]:
        return [
            {
                "name": tool.name,
                "description": tool.description,
                "input_schema": json_text(tool.input_schema) if tool.input_schema else "",
            }
            for tool in list(self._tools.values())
        ]
