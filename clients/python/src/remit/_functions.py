"""Describes a plain function as a tool."""

import inspect
import typing
from collections.abc import Callable, Iterable
from typing import Any

import pydantic

from ._types import Tool

ToolLike = Tool | Callable[..., Any]
"""A Tool, or a function under `guard`."""

TOOL_ATTRIBUTE = "__remit_tool__"


def as_tools(tools: Iterable[ToolLike]) -> list[Tool]:
    described = []
    for item in tools:
        tool = getattr(item, TOOL_ATTRIBUTE, item)
        if not isinstance(tool, Tool):
            raise TypeError(f"{item!r} is neither a remit.Tool nor a function under @remit.guard")
        described.append(tool)
    return described


def input_schema(function: Callable[..., Any], parameters: Iterable[inspect.Parameter]) -> dict[str, Any]:
    hints = typing.get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for index, parameter in enumerate(parameters):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(f"{function.__name__} takes {parameter}: a guarded function must name each argument")
        default = ... if parameter.default is parameter.empty else parameter.default
        # Aliases, because a model's fields cannot have every name that a parameter can.
        fields[f"field{index}"] = (hints.get(parameter.name, Any), pydantic.Field(default, alias=parameter.name))
    try:
        schema: dict[str, Any] = pydantic.create_model(function.__name__, **fields).model_json_schema()
    except pydantic.PydanticUserError as error:
        message = f"a parameter of {function.__name__} has no JSON form. If the model does not write it, exclude it"
        raise TypeError(message) from error
    return schema
