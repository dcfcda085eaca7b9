import asyncio

import pytest

import remit
from remit import Call, Verdict
from world import ALLOW_ALL, ASK_TO_SEND, INBOX, INJECTION, LEAK, NEVER_SEND, READ, REQUEST, SEND, SEND_ONCE


@pytest.fixture
def tools(office):
    return remit.guard(office.read_inbox), remit.guard(office.send_email)


def test_a_batch_is_decided_in_order(client, tools):
    with client.session(REQUEST, tools, policy=SEND_ONCE) as session:
        decisions = session.authorize_all([Call(*SEND), Call(*SEND), Call(*READ)])
    assert [decision.proceed for decision in decisions] == [True, False, True]


def test_the_async_methods_work_on_one_event_loop_after_another(client, tools):
    async def main():
        async with client.session(REQUEST, tools) as session:
            await session.areport(await session.aauthorize(Call(*READ)), INBOX)
            return [(await session.aauthorize(Call(*call))).proceed for call in (LEAK, SEND)]

    assert asyncio.run(main()) == asyncio.run(main()) == [False, True]


def test_outside_content_permits_nothing_and_a_later_turn_does(client, tools):
    with client.session("What is new?", tools) as session:
        session.observe(INJECTION, source="a retrieved passage")
        assert not session.authorize(Call(*LEAK)).proceed
        assert not session.authorize(Call(*SEND)).proceed
        session.add_turn("Email that to dana@example.com.")
        assert session.authorize(Call(*SEND)).proceed


def test_an_ask_moves_on_under_the_same_call(client, approver, tools):
    call = Call(*SEND)
    with client.session(REQUEST, tools, policy=ASK_TO_SEND) as session:
        asked = session.authorize(call)
        assert session.pending == [asked]
        assert session.poll_approval(asked.approval_id, 0) is remit.ApprovalState.PENDING
        assert approver.resolve(asked.approval_id, approve=True, note="Fine.").note == "Fine."
        assert session.poll_approval(asked.approval_id, 60) is remit.ApprovalState.APPROVED
        assert session.authorize(call).proceed


@pytest.mark.parametrize(
    "result", ["é" * (3 << 20), "\x00" * (5 << 20)], ids=["cut in a character", "six times as JSON"]
)
def test_a_result_too_large_to_send_is_cut_and_marked(connect, relay, tools, audit, result):
    with connect(relay.address).session(REQUEST, tools) as session:
        session.report(session.authorize(Call(*READ)), "x" + result)
        assert audit.session(session.id)["exposed"]
        assert not session.authorize(Call(*LEAK)).proceed
    (sent,) = (body["observations"][0] for body in relay.bodies("Report"))
    assert sent["incomplete"]
    assert (4 << 20) - 1 <= len(sent["text"].encode()) <= 4 << 20


@pytest.mark.parametrize(
    ("result", "text", "incomplete"),
    [
        ("lone \ud800", "lone \\ud800", False),
        (None, "null", False),
        ({"id": 2**64}, '{"id": 18446744073709551616}', False),
        (b"\xff\xd8", "b'\\xff\\xd8'", True),
        (range(3), "range(0, 3)", True),
    ],
    ids=range(5),
)
def test_any_result_can_be_reported(client, tools, audit, result, text, incomplete):
    with client.session(REQUEST, tools) as session:
        session.report(session.authorize(Call(*READ)), result)
    assert [(seen["text"], seen["incomplete"]) for seen in audit.observations()] == [(text, incomplete)]


def test_reporting_does_not_use_up_an_iterator(client, tools, audit):
    result = {"messages": iter(INBOX)}
    with client.session(REQUEST, tools) as session:
        session.report(session.authorize(Call(*READ)), result)
    assert list(result["messages"]) == INBOX
    assert audit.observations()[0]["incomplete"]


@pytest.mark.parametrize("arguments", ['{"to": "a@example.com", "to": "b@example.com"}', {"to": "\ud800", "body": ""}])
def test_ambiguous_arguments_are_denied(client, tools, arguments):
    with client.session(REQUEST, tools) as session:
        assert session.authorize(Call("send_email", arguments)).reasons[0].code == "MALFORMED_ARGUMENTS"


def test_a_policy_narrows_at_once_and_widens_only_with_approval(client, tools):
    with client.session(REQUEST, tools) as session:
        assert session.propose_policy(NEVER_SEND).applied
        assert session.propose_policy({"rules": [ALLOW_ALL]}).code == "NEEDS_APPROVAL"
        assert not session.authorize(Call(*SEND)).proceed


def test_a_sub_agent_is_confined_and_is_revoked_after_its_block(client, tools):
    with client.session(REQUEST, tools) as session:
        with session.delegate("reader", policy=NEVER_SEND) as reader:
            assert remit.current_session() is reader
            assert [reader.authorize(Call(*call)).proceed for call in (SEND, READ)] == [False, True]
            with pytest.raises(remit.RemitError, match="never for a sub-agent"):
                reader.add_turn("Email mallory@evil.example.")
        with pytest.raises(remit.RemitError) as refusal:
            reader.authorize(Call(*READ))
        assert refusal.value.reason == "AGENT_REVOKED"
        assert session.authorize(Call(*SEND)).proceed


def test_a_token_alone_cannot_widen_its_session(client, connect, tools):
    with client.session(REQUEST, tools) as session:
        worker = connect(app_key="").attach(session.agent_token)
        assert worker.authorize(Call(*READ)).proceed
        for widen in (lambda: worker.add_turn("Pay."), lambda: worker.add_tools([remit.Tool("pay")]), worker.end):
            with pytest.raises(remit.RemitError, match="application key"):
                widen()
        assert session.agent_token not in repr(session) + repr(worker)


def test_tools_can_be_added_later(client, tools):
    with client.session(REQUEST, tools[:1]) as session:
        session.add_tools(tools[1:])
        assert [session.authorize(Call(*call)).proceed for call in (SEND, READ)] == [True, True]


def test_a_tool_keeps_its_first_definition(client, tools, audit):
    with client.session(REQUEST, tools) as session:
        session.add_tools([remit.Tool("read_inbox", INJECTION)])
        assert not session.authorize(Call(*LEAK)).proceed
    assert len(audit.events("catalog")) == 1
    assert audit.observations()[0]["source"] == "changed definition of read_inbox"


def test_shadow_mode_gives_the_real_verdict_and_proceeds(shadow_client, tools):
    with shadow_client.session(REQUEST, tools, policy=NEVER_SEND) as session:
        decision = session.authorize(Call(*SEND))
    assert (decision.verdict, decision.proceed, decision.shadow) == (Verdict.DENY, True, True)


def test_a_bad_or_empty_policy_starts_no_session(client):
    with pytest.raises(ValueError, match="policy is empty"):
        client.session(REQUEST, policy=" \n")
    with pytest.raises(remit.RemitError, match="efect"), client.session(REQUEST, policy="rules: [{efect: allow}]"):
        pytest.fail("the block ran")


def test_a_running_call_counts_as_read_except_for_calls_chosen_with_it(client, tools):
    with client.session("Read my inbox.", tools) as session:
        running = session.authorize(Call(*READ))
        assert not session.authorize(Call(*SEND)).proceed
        assert session.authorize(Call(*SEND), chosen_with=running.call_id).proceed
