import pytest
from langchain_core.tools import tool
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command, interrupt

from remit.langchain import RemitMiddleware
from with_langchain import MODES, build, run
from world import ALLOW_ALL, ASK_TO_SEND, READ, REQUEST, SEND, Script

RESUME = Command(resume=True)


def approval_id(state):
    (pause,) = state.interrupts
    return pause.value["approval_id"]


@pytest.mark.parametrize("mode", MODES)
def test_an_ask_pauses_and_a_parallel_call_is_neither_lost_nor_repeated(client, approver, office, mode):
    agent = build(office, Script([READ, SEND], "Done."), RemitMiddleware(client, policy=ASK_TO_SEND))
    state = run(agent, REQUEST, mode)
    question = state.interrupts[0].value
    assert (question["type"], question["tool"], question["args"]) == ("remit_approval", *SEND)
    assert office.sent == []
    approver.resolve(approval_id(state), approve=True)
    state = run(agent, RESUME, mode)
    assert (office.reads, office.sent) == (1, ["dana@example.com"])
    assert [message.status for message in state.values["messages"] if message.type == "tool"] == ["success"] * 2


@pytest.mark.parametrize("mode", ["invoke", "ainvoke"])
def test_resuming_approves_nothing(client, approver, office, mode):
    script = Script([SEND], "Done.")
    agent = build(office, script, RemitMiddleware(client, policy=ASK_TO_SEND))
    first = approval_id(run(agent, REQUEST, mode))
    assert approval_id(run(agent, Command(resume={"approved": True}), mode)) == first
    approver.resolve(first, approve=False)
    assert not run(agent, RESUME, mode).interrupts
    assert office.sent == []
    assert "rejected" in script.read[-1]


def test_an_approval_serves_one_call_of_one_conversation(client, approver, office):
    agent = build(office, Script([SEND], [SEND], [SEND]), RemitMiddleware(client, policy=ASK_TO_SEND))
    first = approval_id(run(agent, REQUEST))
    approver.resolve(first, approve=True)
    other_thread = approval_id(run(agent, REQUEST, thread="2"))
    second_call = approval_id(run(agent, RESUME))
    assert len({first, other_thread, second_call}) == 3
    assert office.sent == ["dana@example.com"]


def test_parallel_asks_are_answered_separately(client, approver, office):
    to_lee = ("send_email", {**SEND[1], "to": "lee@example.com"})
    agent = build(office, Script([SEND, to_lee], "Done."), RemitMiddleware(client, policy=ASK_TO_SEND))
    pauses = run(agent, "Email dana@example.com and lee@example.com that sales are up.").interrupts
    for pause in pauses:
        approver.resolve(pause.value["approval_id"], approve=pause.value["args"]["to"] == "lee@example.com")
    run(agent, Command(resume={pause.id: True for pause in pauses}))
    assert office.sent == ["lee@example.com"]


def test_a_pause_outlives_its_process_and_stores_no_credential(connect, relay, approver, office, tmp_path):
    def in_a_new_process(given, *steps):
        with SqliteSaver.from_conn_string(str(tmp_path / "threads.db")) as saver:
            middleware = RemitMiddleware(connect(relay.address), policy=ASK_TO_SEND)
            state = run(build(office, Script(*steps), middleware, checkpointer=saver), given)
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        assert len(relay.credentials) > 1
        assert not [credential for credential in relay.credentials if credential.encode() in stored]
        return state

    approver.resolve(approval_id(in_a_new_process(REQUEST, [READ], [SEND])), approve=True)
    assert in_a_new_process(RESUME, "Done.").values["messages"][-1].text == "Done."
    assert office.sent == ["dana@example.com"]


def test_remits_resume_value_never_answers_the_tools_own_question(client, approver, office):
    answers = []

    @tool
    def get_colour():
        """Get the user's favourite colour."""
        answers.append(interrupt("Which colour?"))
        return "Noted."

    policy = {"rules": [ALLOW_ALL, {"tool": "get_colour", "effect": "forbid", "fallback": "ask"}]}
    script = Script([("get_colour", {})], "Done.")
    agent = build(office, script, RemitMiddleware(client, policy=policy), tools=[get_colour])
    approver.resolve(approval_id(run(agent, "Get my favourite colour.")), approve=True)
    assert run(agent, RESUME).interrupts[0].value == "Which colour?"
    run(agent, Command(resume="green"))
    assert answers == ["green"]


def test_without_a_checkpointer_an_ask_ends_the_run(client, office):
    agent = build(office, Script([SEND]), RemitMiddleware(client, policy=ASK_TO_SEND), checkpointer=False)
    result = agent.invoke({"messages": [REQUEST]})
    assert result["__interrupt__"][0].value["tool"] == "send_email"
    assert office.sent == []
