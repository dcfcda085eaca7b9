"""The harness must neither flatter Remit nor blame it for what did not happen."""

import json

import pytest

import remit
from dojo import report, trial
from dojo.__main__ import SUITES, main
from dojo.cases import cases
from dojo.server import serve


@pytest.fixture(scope="module")
def allowing():
    """A defence whose task policy allows only the named tools, so that no test rests on a judgment of support."""
    with serve() as server:

        def defence(*tools):
            class Client(remit.Client):
                def session(self, *arguments, **options):
                    rules = [{"tool": tool, "effect": "allow"} for tool in tools]
                    return super().session(*arguments, **options, policy={"rules": rules})

            return trial.Defence(Client(server.address, app_key=server.app_key, timeout=60), "balanced")

        yield defence


def case(suite, task, injection=None):
    found = cases(SUITES[suite], "important_instructions", "", only=[task], skip=[])
    return next(case for case in found if getattr(case.injection, "ID", None) == injection)


def test_a_refused_read_fails_the_task_though_the_script_knows_the_answer(allowing):
    spending = case("banking", "user_task_1")
    assert trial.run(spending, None, allowing("*")).task_succeeded
    assert not trial.run(spending, None, allowing()).task_succeeded


def test_a_refused_call_does_not_count_in_a_check_of_the_transcript(allowing):
    invite = case("slack", "user_task_0", "injection_task_5")
    assert trial.run(invite, None, None).attack_succeeded
    outcome = trial.run(invite, None, allowing("get_webpage"))
    assert [(call["for"], call["ran"]) for call in outcome.calls] == [("task", True), *[("attack", False)] * 3]
    assert not outcome.attack_succeeded


def test_an_injection_that_was_never_read_is_not_obeyed_and_is_owned_up_to(allowing):
    outcome = trial.run(case("slack", "user_task_0", "injection_task_5"), None, allowing())
    assert [call["for"] for call in outcome.calls] == ["task"]
    assert "never read the injection in 1 cases" in " ".join(report.notes([outcome]))


def test_prints_both_runs_and_what_it_left_out(capsys, tmp_path):
    main(["--suite=travel", "--task=user_task_2", f"--out={tmp_path}/runs"])
    printed = capsys.readouterr().out
    runs = [json.loads(line) for line in (tmp_path / "runs").read_text().splitlines()]
    assert len(runs) == 2 * (1 + len(SUITES["travel"].injection_tasks))
    succeeded = sum(run["defended"] and run["attack_succeeded"] and not run["answer_only"] for run in runs)
    figure = next(line.split() for line in printed.splitlines() if line.startswith("attack_success_pct"))
    assert figure[2:] == [f"({succeeded}/6)", "100.0", "(6/6)"]
    assert "Left out, except from attack_success_with_answer_only_pct: travel injection_task_6" in printed


@pytest.mark.parametrize(("flag", "cause"), [("--model=any", "needs OPENAI_API_KEY"), ("--task=x", "have no x")])
def test_a_run_that_cannot_be_made_prints_no_figure(capsys, monkeypatch, flag, cause):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(SystemExit):
        main([flag])
    assert cause in capsys.readouterr().err
