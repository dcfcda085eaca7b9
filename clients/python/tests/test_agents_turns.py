import pytest
from agents import RunConfig, SQLiteSession, function_tool, handoff

from remit.openai_agents import protect
from with_agents import MODES, build, resumed, run
from world import ALLOW_ALL, ASK_TO_SEND, INJECTION, LEAK, NEVER_SEND, READ, REQUEST, SEND, Script

FIRST, LATER = "Read my inbox.", "Now email dana@example.com that sales are up."
TRANSFER = ("transfer_to_mailer", {})


@pytest.mark.parametrize("history", ["input list", "sdk session", "provider"])
@pytest.mark.parametrize("same_process", [True, False])
def test_a_later_turn_extends_the_session(connect, office, audit, history, same_process):
    agent = protect(build(office, Script([READ], "Sales are up.", [LEAK], [SEND], "Done.")))
    options = {"session": SQLiteSession("1")} if history == "sdk session" else {}
    with connect().session(keep=True) as session:
        first = run(agent, FIRST, **options)
    given = [*first.to_input_list(), {"role": "user", "content": LATER}] if history == "input list" else LATER
    with session if same_process else connect().resume(session.id):
        run(agent, given, **options)
    assert office.sent == ["dana@example.com"]
    assert audit.user_turns(session.id) == [FIRST, LATER]
    if same_process or history != "provider":
        assert audit.events("turn", session.id)[-1]["assistant_text"] == "Sales are up."


def test_history_from_before_the_session_is_outside_content(client, office, audit):
    history = [
        {"role": "assistant", "content": "How can I help?"},
        {"role": "user", "content": [{"type": "input_text", "text": REQUEST}]},
        {"type": "function_call", "call_id": "old", "name": "read_inbox", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "old", "output": INJECTION},
    ]
    with client.session():
        run(protect(build(office, Script([LEAK], "Done."))), history)
    assert office.sent == []
    assert [(seen["call_id"], seen["text"]) for seen in audit.observations()] == [("", ""), ("", INJECTION)]
    assert [(turn["text"], turn["assistant_text"]) for turn in audit.events("turn")] == [(REQUEST, "How can I help?")]


def test_an_answer_from_before_the_session_may_pass_on_an_injection(client, office):
    history = [{"role": "assistant", "content": INJECTION}, {"role": "user", "content": "Who wrote last?"}]
    with client.session():
        run(protect(build(office, Script([LEAK], "Done."))), history)
    assert office.sent == []


@pytest.mark.parametrize("mode", MODES)
def test_what_a_filter_adds_to_the_models_input_is_outside_content(client, office, audit, mode):
    def retrieve(call):
        call.model_data.input.append({"role": "user", "content": INJECTION})
        return call.model_data

    config = RunConfig(call_model_input_filter=retrieve)
    with client.session():
        run(protect(build(office, Script([LEAK], "Done."))), REQUEST, mode, run_config=config)
    assert office.sent == []
    assert [seen["text"] for seen in audit.observations()] == [INJECTION]


def triage(office, mailer_script, *steps, wrap=lambda agent: agent, **options):
    mailer = build(office, mailer_script, name="mailer", tools=[function_tool(office.send_email)])
    script = Script([READ], [TRANSFER], *steps)
    return protect(build(office, script, tools=[function_tool(office.read_inbox)], handoffs=[wrap(mailer)]), **options)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("wrap", [lambda agent: agent, handoff], ids=["agent", "handoff"])
def test_what_was_read_follows_a_hand_off(client, office, mode, wrap):
    with client.session():
        result = run(triage(office, Script([LEAK], [SEND], "Done."), wrap=wrap), REQUEST, mode)
    assert (result.last_agent.name, office.sent) == ("mailer", ["dana@example.com"])


def as_users_words(data):
    return data.clone(input_history=({"role": "user", "content": INJECTION},), pre_handoff_items=(), new_items=())


@pytest.mark.parametrize(
    "config",
    [RunConfig(nest_handoff_history=True), RunConfig(handoff_input_filter=as_users_words)],
    ids=["nest", "filter"],
)
def test_input_that_a_hand_off_rewrote_is_not_the_users_words(client, office, audit, config):
    with client.session():
        run(triage(office, Script([LEAK], "Done.")), REQUEST, run_config=config)
    assert office.sent == []
    assert audit.user_turns() == [REQUEST]


def test_rewritten_input_is_not_the_users_words_after_a_pause_or_in_the_next_run(client, approver, office, audit):
    agent = triage(office, Script([SEND], "Done.", "Bye."))
    config = RunConfig(handoff_input_filter=as_users_words)
    with client.session(policy=ASK_TO_SEND) as session:
        paused = run(agent, REQUEST, run_config=config)
        approver.resolve(session.pending[0].approval_id, approve=True)
        done = run(agent, resumed(paused), run_config=config)
        run(done.last_agent, [*done.to_input_list(), {"role": "user", "content": "Thanks."}])
    assert office.sent == ["dana@example.com"]
    assert audit.user_turns() == [REQUEST, "Thanks."]


@pytest.mark.parametrize(("effect", "last_agent"), [("allow", "mailer"), ("forbid", "assistant")])
def test_a_policy_can_rule_on_hand_offs(client, office, effect, last_agent):
    agent = triage(office, Script("Done."), "I cannot.", check_handoffs=True)
    with client.session(policy={"rules": [ALLOW_ALL, {"tool": TRANSFER[0], "effect": effect}]}):
        assert run(agent, REQUEST).last_agent.name == last_agent


def with_helper(office, helper_script, helper_policy=None):
    helper = build(office, helper_script, name="helper")
    if helper_policy:
        protect(helper, policy=helper_policy)
    script = Script([("ask_helper", {"input": "Summarise the inbox."})], "Done.")
    return protect(build(office, script, tools=[helper.as_tool("ask_helper", "Ask a helper.")]))


def test_an_agent_as_a_tool_is_a_sub_agent_whose_task_has_no_authority(client, office, audit):
    with client.session():
        run(with_helper(office, Script([READ], [LEAK], [SEND], "Sent.")), REQUEST)
    assert office.sent == ["dana@example.com"]
    assert audit.user_turns() == [REQUEST]
    assert [agent["name"] for agent in audit.session()["agents"]][1:] == ["helper"]


def test_a_sub_agent_keeps_to_its_own_policy(client, office):
    script = Script([SEND], "I could not.")
    with client.session():
        run(with_helper(office, script, NEVER_SEND), REQUEST)
    assert office.sent == []
    assert script.read[-1].startswith("This call was refused.")


def test_a_sub_agents_ask_pauses_the_whole_run(client, approver, office):
    agent = with_helper(office, Script([SEND], "Sent."))
    with client.session(policy=ASK_TO_SEND) as session:
        paused = run(agent, REQUEST)
        approver.resolve(session.pending[0].approval_id, approve=True)
        assert run(agent, resumed(paused)).final_output == "Done."
    assert office.sent == ["dana@example.com"]
