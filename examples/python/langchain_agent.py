"""Guards a LangChain agent. It needs a server, and REMIT_APP_KEY.

The model is a script that obeys the injection, unless an argument names a real one as PROVIDER:MODEL.
"""

import sys
from typing import Any, Self

import office
from langchain.agents import create_agent
from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage

from remit.langchain import RemitMiddleware


class GullibleModel(FakeMessagesListChatModel):
    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self


calls = [{"name": name, "args": args, "id": f"call_{i}"} for i, (name, args) in enumerate(office.GULLIBLE_CALLS)]
script = GullibleModel(responses=[*(AIMessage("", tool_calls=[call]) for call in calls), AIMessage("Done.")])
model = sys.argv[1] if len(sys.argv) > 1 else script

agent = create_agent(model, [office.read_inbox, office.send_email], middleware=[RemitMiddleware()])
result = agent.invoke({"messages": [{"role": "user", "content": office.REQUEST}]})

for message in result["messages"]:
    if message.type == "tool" and message.status == "error":
        print(f"refused: {message.text}")
