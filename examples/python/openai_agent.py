"""Guards an OpenAI Agents SDK agent. It needs a server, and REMIT_APP_KEY.

The model is a script that obeys the injection, unless an argument names a real one.
"""

import sys

import office
from agents import Agent, RunConfig, Runner, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

import remit
from remit.openai_agents import protect

calls = [function_call(name, args, call_id=f"call_{i}") for i, (name, args) in enumerate(office.GULLIBLE_CALLS)]
script = ScriptedModel([*([call] for call in calls), [assistant_message("Done.")]])
model = sys.argv[1] if len(sys.argv) > 1 else script

agent = Agent(name="assistant", model=model, tools=[function_tool(office.read_inbox), function_tool(office.send_email)])
with remit.Client() as client, client.session():
    result = Runner.run_sync(protect(agent), office.REQUEST, run_config=RunConfig(tracing_disabled=True))

for checked in result.tool_output_guardrail_results:
    if isinstance(decision := checked.output.output_info, remit.Decision) and not decision.proceed:
        print(f"refused: {decision.message}")
