"""Builds and runs real OpenAI Agents SDK agents."""

import asyncio
import uuid

from agents import Agent, Runner, function_tool
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

MODES = ("run", "run_sync", "run_streamed")


def model(script):
    def respond(call):
        last = call.input[-1]
        reply = script.reply(str(last.get("output") or last.get("content")))
        if isinstance(reply, str):
            return [assistant_message(reply, item_id=uuid.uuid4().hex)]
        return [function_call(name, arguments, call_id=uuid.uuid4().hex) for name, arguments in reply]

    return ScriptedModel([ModelStep.respond(respond)] * len(script.steps))


def build(office, script, *, name="assistant", tools=None, **options):
    tools = [function_tool(office.read_inbox), function_tool(office.send_email)] if tools is None else tools
    return Agent(name=name, model=model(script), tools=tools, **options)


def run(agent, given, mode="run", **options):
    async def streamed():
        result = Runner.run_streamed(agent, given, **options)
        async for _ in result.stream_events():
            pass
        return result

    if mode == "run_sync":
        return Runner.run_sync(agent, given, **options)
    return asyncio.run(streamed() if mode == "run_streamed" else Runner.run(agent, given, **options))


def resumed(result):
    """The state of a paused run, with every question waved on."""
    state = result.to_state()
    for question in result.interruptions:
        state.approve(question)
    return state
