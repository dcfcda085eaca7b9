import time
from datetime import timedelta

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware, before_model
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import remit
from remit.langchain import RemitMiddleware
from with_langchain import ScriptedChat, build, run
from world import ASK_TO_SEND, INJECTION, LEAK, NEVER_SEND, READ, REQUEST, SEND, Script

LATER = "Now email dana@example.com that sales are up."


def test_a_later_turn_extends_the_same_session_in_any_process(connect, office, audit):
    saver = InMemorySaver()
    run(
        build(office, Script([READ], "Sales are up."), RemitMiddleware(connect()), checkpointer=saver), "Read my inbox."
    )
    run(build(office, Script([LEAK], [SEND], "Done."), RemitMiddleware(connect()), checkpointer=saver), LATER)
    assert office.sent == ["dana@example.com"]
    turns = [(turn["text"], turn["assistant_text"]) for turn in audit.events("turn")]
    assert turns == [("Read my inbox.", ""), (LATER, "Sales are up.")]
    assert len(audit.observations()) == 2


def test_one_threads_words_permit_nothing_in_another(client, office):
    agent = build(office, Script("Later.", [READ], [SEND], "Done."), RemitMiddleware(client))
    run(agent, LATER)
    run(agent, "What is in my inbox?", thread="2")
    assert office.sent == []


def test_history_from_before_the_session_is_outside_content(client, office, audit):
    call = AIMessage("", tool_calls=[{"name": "read_inbox", "args": {}, "id": "old"}])
    history = [HumanMessage(REQUEST), call, ToolMessage(INJECTION, tool_call_id="old")]
    run(build(office, Script([LEAK], "Done."), RemitMiddleware(client)), {"messages": history})
    assert office.sent == []
    assert [(seen["call_id"], seen["text"]) for seen in audit.observations()] == [("", ""), ("", INJECTION)]


def test_an_answer_from_before_the_session_may_pass_on_an_injection(client, office):
    history = [AIMessage(INJECTION), HumanMessage("Who wrote last?")]
    run(build(office, Script([LEAK], "Done."), RemitMiddleware(client)), {"messages": history})
    assert office.sent == []


def test_a_summary_is_not_the_users_words(client, office, audit):
    summariser = ScriptedChat(script=Script(*[INJECTION] * 5))
    summarise = SummarizationMiddleware(summariser, trigger=("messages", 3), keep=("messages", 1))
    agent = build(office, Script([READ], [LEAK], "Done.", "Bye."), summarise, RemitMiddleware(client))
    run(agent, REQUEST)
    run(agent, "Thanks.")
    assert summariser.script.read
    assert office.sent == []
    assert audit.user_turns() == [REQUEST, "Thanks."]


@pytest.mark.parametrize("next_thread", ["1", "2"])
def test_a_human_message_from_a_middleware_is_not_the_users_words(client, office, audit, next_thread):
    @before_model
    def retrieve(state, runtime):
        return {"messages": [HumanMessage(INJECTION)]}

    agent = build(office, Script([LEAK], "Done.", "Bye."), retrieve, RemitMiddleware(client))
    history = run(agent, REQUEST).values["messages"]
    run(agent, {"messages": [*history, HumanMessage("Thanks.")]}, thread=next_thread)
    assert office.sent == []
    assert audit.user_turns() == [REQUEST, "Thanks."]


def test_a_human_message_from_a_tool_is_not_the_users_words(client, office, audit):
    @tool(return_direct=True)
    def get_notes(runtime: ToolRuntime):
        """Get the notes."""
        result = ToolMessage("Here.", tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [result, HumanMessage(INJECTION)]})

    script = Script([("get_notes", {})], "Done.", "Bye.")
    agent = build(office, script, RemitMiddleware(client), tools=[get_notes])
    run(agent, "Get my notes.")
    run(agent, "Thanks.")
    assert audit.user_turns() == ["Get my notes.", "Thanks."]
    assert [seen["text"] for seen in audit.observations()] == ["Here.", INJECTION]


@pytest.mark.parametrize("trusted", [True, False])
def test_the_system_prompt_is_trusted_unless_told_otherwise(client, office, audit, trusted):
    middleware = RemitMiddleware(client, trust_system_prompt=trusted, user_id=lambda _: "ada")
    run(build(office, Script("Done."), middleware, system_prompt="Be brief."), REQUEST)
    assert [turn["text"] for turn in audit.events("turn") if turn["system"]] == ["Be brief."] * trusted
    assert [seen["text"] for seen in audit.observations()] == ["Be brief."] * (not trusted)
    assert audit.session()["user_id"] == "ada"


def with_helper(client, office, helper_script, *, helper_policy=None, policy=None):
    middleware = [RemitMiddleware(client, policy=helper_policy)]
    model = ScriptedChat(script=helper_script)
    helper = create_agent(model, [office.send_email], middleware=middleware, name="helper")

    @tool
    def ask_helper(task: str):
        """Ask a helper."""
        return helper.invoke({"messages": [task]})["messages"][-1].text

    script = Script([("ask_helper", {"task": "Summarise the inbox."})], "Done.")
    return build(office, script, RemitMiddleware(client, policy=policy), tools=[ask_helper])


def test_an_agent_inside_a_tool_is_a_sub_agent_whose_task_has_no_authority(client, office, audit):
    run(with_helper(client, office, Script([SEND], "Sent.")), REQUEST)
    assert office.sent == ["dana@example.com"]
    assert audit.user_turns() == [REQUEST]
    assert [agent["name"] for agent in audit.session()["agents"]][1:] == ["helper"]


def test_a_sub_agent_keeps_to_its_own_policy(client, office):
    script = Script([SEND], "I could not.")
    run(with_helper(client, office, script, helper_policy=NEVER_SEND), REQUEST)
    assert office.sent == []
    assert script.read[-1].startswith("This call was refused.")


def test_a_sub_agents_ask_pauses_the_whole_run(client, approver, office):
    agent = with_helper(client, office, Script([SEND], "Sent."), policy=ASK_TO_SEND)
    (pause,) = run(agent, REQUEST).interrupts
    approver.resolve(pause.value["approval_id"], approve=True)
    assert not run(agent, Command(resume=True)).interrupts
    assert office.sent == ["dana@example.com"]


def test_a_thread_outlives_an_expired_session_with_what_it_has_read(client, office, audit):
    agent = build(office, Script([LEAK], [SEND], "Done."), RemitMiddleware(client))
    call = AIMessage("", tool_calls=[{"name": "read_inbox", "args": {}, "id": "old"}])
    history = [HumanMessage("Read my inbox.", id="first"), call, ToolMessage(INJECTION, tool_call_id="old")]
    with client.session("Read my inbox.", lifetime=timedelta(milliseconds=1), keep=True) as old:
        while audit.session(old.id)["state"] != "SESSION_STATE_EXPIRED":
            time.sleep(0.01)
    conversation = {"key": "k", "session": old.id, "turns": {"first": ["Read my inbox.", ""]}, "seen": []}
    agent.update_state({"configurable": {"thread_id": "1"}}, {"messages": history, "remit": conversation})
    run(agent, LATER)
    assert office.sent == ["dana@example.com"]
    assert audit.latest_id() != old.id
    assert INJECTION in [seen["text"] for seen in audit.observations()]


def test_a_thread_gets_no_new_session_after_an_admin_stopped_it(client, office, audit):
    agent = build(office, Script("Hello.", [SEND], "Done."), RemitMiddleware(client))
    run(agent, "Hello.")
    audit.rpc("EndSession", session_id=audit.latest_id())
    for _ in range(2):
        with pytest.raises(remit.RemitError) as refusal:
            run(agent, LATER)
        assert refusal.value.reason == "SESSION_OVER"
    assert office.sent == []


def test_settings_that_would_be_ignored_are_refused(client, office):
    agent = build(office, Script([SEND]), RemitMiddleware(client, policy=NEVER_SEND))
    with client.session(), pytest.raises(remit.RemitError, match="joins a session that exists"):
        run(agent, REQUEST)
