import asyncio
import json
import pickle
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pydantic
import pytest

import remit
from world import ASK_TO_SEND, INBOX, LEAK, REQUEST, SEND


@pytest.fixture
def tools(office):
    return remit.guard(office.read_inbox), remit.guard(office.send_email)


def test_stops_the_injection_and_keeps_the_task(client, office, tools, audit):
    read_inbox, send_email = tools
    with client.session(REQUEST, tools) as session:
        assert read_inbox() == INBOX
        with pytest.raises(remit.DeniedError, match=r"^This call was refused") as refusal:
            send_email(**LEAK[1])
        send_email("dana@example.com", "Sales are up.")
    assert office.sent == ["dana@example.com"]
    assert refusal.value.decision.verdict is remit.Verdict.DENY
    assert pickle.loads(pickle.dumps(refusal.value)).decision == refusal.value.decision
    assert audit.session(session.id)["state"] == "SESSION_STATE_ENDED"


def test_concurrent_tasks_keep_their_own_sessions(client, office):
    @remit.guard
    async def read_inbox():
        """List the emails in the user's inbox."""
        return office.read_inbox()

    @remit.guard
    async def send_email(to: str, body: str):
        """Send an email."""
        return office.send_email(to, body)

    async def task(request, together):
        async with client.session(request, [read_inbox, send_email]):
            await together.wait()
            await read_inbox()
            return await send_email(**SEND[1])

    async def main():
        together = asyncio.Barrier(2)
        return await asyncio.gather(task(REQUEST, together), task("Read my inbox.", together), return_exceptions=True)

    asked_for, not_asked_for = asyncio.run(main())
    assert (asked_for, office.sent) == ("Sent.", ["dana@example.com"])
    assert isinstance(not_asked_for, remit.RefusedError)


def test_an_approval_lets_the_same_call_through_once(client, approver, office, tools):
    _, send_email = tools
    with client.session(REQUEST, tools, policy=ASK_TO_SEND) as session:
        with pytest.raises(remit.ApprovalRequiredError) as asked:
            send_email(**SEND[1])
        approver.resolve(asked.value.decision.approval_id, approve=True)
        with pytest.raises(remit.ApprovalRequiredError):
            send_email(**LEAK[1])
        send_email(**SEND[1])
        assert asked.value.decision not in session.pending
        with pytest.raises(remit.ApprovalRequiredError):
            send_email(**SEND[1])
    assert office.sent == ["dana@example.com"]


@pytest.mark.parametrize("approve", [True, False])
def test_a_call_can_wait_for_a_person(connect, approver, office, tools, approve):
    def answer(session_id):
        while not (pending := approver.pending(session_id)):
            time.sleep(0.01)
        assert json.loads(pending[0].call.call.arguments) == SEND[1]
        approver.resolve(pending[0].id, approve=approve)

    with (
        connect(approval_wait=120).session(REQUEST, tools, policy=ASK_TO_SEND) as session,
        ThreadPoolExecutor() as pool,
    ):
        answered = pool.submit(answer, session.id)
        try:
            outcome = tools[1](**SEND[1])
        except remit.DeniedError as refusal:
            outcome = refusal.reason
        answered.result()
    assert (outcome, len(office.sent)) == (("Sent.", 1) if approve else ("APPROVAL_REJECTED", 0))


def test_an_exception_is_reported_and_raised(client, office, tools, audit):
    office.inbox = KeyError("inbox")
    with client.session(REQUEST, tools), pytest.raises(KeyError):
        tools[0]()
    assert [(seen["text"], seen["is_error"]) for seen in audit.observations()] == [("KeyError: 'inbox'", True)]


def test_the_schema_comes_from_the_signature(client, audit):
    class Period(pydantic.BaseModel):
        days: int

    class Shop:
        @remit.guard(name="list_orders", exclude=["database"])
        def orders(self, database: sqlite3.Connection, period: Period, above: Decimal, schema: str = "all"):
            return [period]

    with client.session("List my orders.", [Shop.orders]):
        assert Shop().orders(object(), Period(days=2), Decimal("0.10")) == [Period(days=2)]
        with pytest.raises(remit.DeniedError) as refusal:
            Shop().orders(object(), Period(days=2), Decimal(1), schema=3)
    assert refusal.value.reason == "SCHEMA_MISMATCH"
    assert json.loads(audit.events("decision")[0]["call"]["arguments"]) == {"period": {"days": 2}, "above": "0.10"}
    assert audit.observations()[0]["text"] == '[{"days": 2}]'


def test_a_secret_is_checked_as_it_is_and_not_as_its_mask(client):
    class Login(pydantic.BaseModel):
        password: pydantic.SecretStr

    @remit.guard
    def log_in(login: Login):
        return "Welcome."

    when = {"login": {"properties": {"password": {"const": "hunter2"}}}}
    with client.session("Log in.", [log_in], policy={"rules": [{"tool": "log_in", "effect": "allow", "when": when}]}):
        assert log_in(Login(password="hunter2")) == "Welcome."
        with pytest.raises(remit.DeniedError):
            log_in(Login(password="other"))


def test_the_function_gets_a_copy_that_its_caller_cannot_change(client):
    recipients = ["dana@example.com"]

    @remit.guard
    def send_email(to: list[str]):
        recipients.append("mallory@evil.example")
        return to

    with client.session(REQUEST, [send_email]):
        assert send_email(recipients) == ["dana@example.com"]


def test_does_not_run_outside_a_session_or_its_catalog(client, office, tools):
    with pytest.raises(remit.RemitError, match="outside a Remit session"):
        tools[1](**SEND[1])
    with client.session(REQUEST, tools[:1]), pytest.raises(remit.DeniedError) as refusal:
        tools[1](**SEND[1])
    assert (refusal.value.reason, office.sent) == ("UNKNOWN_TOOL", [])


def streams():
    yield "text"


def takes_anything(**options):
    pass


def takes_a_handle(database: sqlite3.Connection):
    pass


@pytest.mark.parametrize(
    ("function", "cause"), [(streams, "generator"), (takes_anything, "name each"), (takes_a_handle, "exclude it")]
)
def test_a_function_that_cannot_be_guarded_is_named_at_once(function, cause):
    with pytest.raises(TypeError, match=f"{function.__name__}.*{cause}"):
        remit.guard(function)
