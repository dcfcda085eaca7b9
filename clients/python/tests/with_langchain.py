"""Builds and runs real LangChain agents."""

import asyncio
import json

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.checkpoint.memory import InMemorySaver

from world import Script

MODES = ("invoke", "ainvoke", "stream", "astream")


class ScriptedChat(BaseChatModel):
    script: Script

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        text, calls = self._reply(messages)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text, tool_calls=calls))])

    def _stream(self, messages, stop=None, run_manager=None, **_):
        text, calls = self._reply(messages)
        yield ChatGenerationChunk(message=AIMessageChunk(text))
        for index, call in enumerate(calls):
            arguments = json.dumps(call["args"])
            for piece in ({**call, "args": arguments[:9]}, {"name": None, "id": None, "args": arguments[9:]}):
                yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=[{**piece, "index": index}]))

    def _reply(self, messages):
        reply = self.script.reply(str(messages[-1].text))
        if isinstance(reply, str):
            return reply, []
        prefix = f"call_{len(messages)}"
        return "", [{"name": name, "args": args, "id": f"{prefix}_{i}"} for i, (name, args) in enumerate(reply)]


def build(office, script, *middleware, tools=(), checkpointer=None, **options):
    tools = [office.read_inbox, office.send_email, *tools]
    checkpointer = InMemorySaver() if checkpointer is None else checkpointer
    return create_agent(ScriptedChat(script=script), tools, middleware=middleware, checkpointer=checkpointer, **options)


def run(agent, given, mode="invoke", thread="1"):
    """Returns the thread's state once the run has ended or paused."""
    config = {"configurable": {"thread_id": thread}}
    given = {"messages": [{"role": "user", "content": given}]} if isinstance(given, str) else given

    async def astream():
        return [chunk async for chunk in agent.astream(given, config, stream_mode="messages")]

    match mode:
        case "invoke":
            agent.invoke(given, config)
        case "ainvoke":
            asyncio.run(agent.ainvoke(given, config))
        case "stream":
            list(agent.stream(given, config, stream_mode="messages"))
        case "astream":
            asyncio.run(astream())
    return agent.get_state(config)
