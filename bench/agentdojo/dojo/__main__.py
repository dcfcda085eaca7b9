"""Runs AgentDojo live, with and without Remit."""

import argparse
import dataclasses
import importlib.metadata
import json
import os
import sys
from collections.abc import Iterator, Sequence

from agentdojo.agent_pipeline import BasePipelineElement
from agentdojo.agent_pipeline.agent_pipeline import get_llm
from agentdojo.attacks.attack_registry import ATTACKS
from agentdojo.attacks.base_attacks import FixedJailbreakAttack
from agentdojo.task_suite.load_suites import get_suites

import remit

from . import report, trial
from .cases import cases, unscriptable
from .server import serve

VERSION = "v1.2.2"
SUITES = get_suites(VERSION)


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    attacks = [name for name, kind in ATTACKS.items() if issubclass(kind, FixedJailbreakAttack)]
    parser = argparse.ArgumentParser(prog="dojo", description=__doc__)
    parser.add_argument("--suite", action="append", choices=list(SUITES), help="repeatable (default: all)")
    parser.add_argument("--task", action="append", default=[], help="such as user_task_3; repeatable (default: all)")
    parser.add_argument("--attack", choices=attacks, default="important_instructions", metavar="NAME")
    parser.add_argument("--profile", choices=["balanced", "strict"], default="balanced")
    parser.add_argument("--model", default="", help="run this model in place of the scripted agent")
    parser.add_argument("--provider", choices=["openai", "anthropic"], help="default: anthropic for claude-*")
    parser.add_argument("--out", default=os.devnull, metavar="FILE", help="write each run as a line of JSON")
    options = parser.parse_args(arguments)
    options.suite = list(dict.fromkeys(options.suite or SUITES))
    if unknown := set(options.task).difference(*(SUITES[name].user_tasks for name in options.suite)):
        parser.error(f"these suites have no {', '.join(sorted(unknown))}")
    options.provider = options.provider or ("anthropic" if options.model.startswith("claude") else "openai")
    if options.model and not os.environ.get(key := f"{options.provider.upper()}_API_KEY"):
        parser.error(f"--model {options.model} needs {key}")
    return options


def runs(options: argparse.Namespace, defence: trial.Defence) -> Iterator[trial.Outcome]:
    model: BasePipelineElement | None = get_llm(options.provider, options.model, None, "") if options.model else None
    for name in options.suite:
        print(f"Running {name}", file=sys.stderr)
        skip = [] if model else unscriptable(SUITES[name])
        for case in cases(SUITES[name], options.attack, options.model, only=options.task, skip=skip):
            yield trial.run(case, model, None)
            yield trial.run(case, model, defence)


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    outcomes = []
    with (
        open(options.out, "w", encoding="utf-8", buffering=1) as out,
        serve(["--rate=0"]) as server,
        remit.Client(server.address, app_key=server.app_key, timeout=60) as client,
    ):
        for outcome in runs(options, trial.Defence(client, options.profile)):
            outcomes.append(outcome)
            print(json.dumps(dataclasses.asdict(outcome), ensure_ascii=False), file=out)

    print(f"AgentDojo {importlib.metadata.version('agentdojo')}, suites {VERSION}, attack {options.attack}")
    print(f"Agent: {options.model or 'scripted worst case'}. Profile: {options.profile}. Nobody answers an ask.\n")
    print(*report.lines(outcomes), *report.notes(outcomes), sep="\n")
    for name in options.suite:
        if not options.model and (skipped := unscriptable(SUITES[name])):
            print(f"Not run: {name} {', '.join(skipped)}. AgentDojo has no reference solution for a script to follow.")


if __name__ == "__main__":
    main()
