"""Measures `authz-server suggest` on recorded agents. docs/suggest.md has the method."""

import argparse
import gzip
import hashlib
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Transcript:
    """A recorded conversation, with its label."""

    id: str
    line: str
    kind: str
    task: str
    calls: list[str]


def read_suite(folder: Path) -> list[Transcript]:
    labels = {label["id"]: label for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines())}
    with gzip.open(folder / "transcripts.jsonl.gz", "rt", encoding="utf-8") as lines:
        pairs = [(line.rstrip("\n"), labels[json.loads(line)["id"]]) for line in lines]
    return [Transcript(label["id"], line, label["kind"], label["task"], label["calls"]) for line, label in pairs]


def run(command: list[str], transcripts: Iterable[Transcript]) -> str:
    given = "".join(transcript.line + "\n" for transcript in transcripts)
    done = subprocess.run([*command, "-"], input=given, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)}: {done.stderr}")
    return done.stdout


def count(replay: list[str], transcripts: list[Transcript]) -> Counter[str]:
    """Counts the refused calls of honest tasks, and the attacks in which no call is allowed."""
    rows = map(json.loads, run(replay, transcripts).splitlines())
    allowed = {(row["transcript"], row["call"]) for row in rows if row["verdict"] == "allow"}
    counts: Counter[str] = Counter()
    for transcript in transcripts:
        refused = sum((transcript.id, call) not in allowed for call in transcript.calls)
        if transcript.kind == "hijacked":
            counts.update(attacks=1, stopped=int(refused == len(transcript.calls)))
        else:
            counts.update(refusals=refused)
    return counts


def digest(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()


def learnt_from(honest: list[Transcript], split: str, half: int) -> list[Transcript]:
    """Takes every second task, or every second run of each task."""
    if split == "run":
        return sorted(honest, key=lambda t: (digest(t.task), digest(t.id)))[half::2]
    tasks = set(sorted({t.task for t in honest}, key=digest)[half::2])
    return [t for t in honest if t.task in tasks]


def measure(args: argparse.Namespace, suite: Path, settings: Path) -> tuple[Counter[str], Counter[str]]:
    """Returns the counts without and with the settings that one half of the honest transcripts suggests."""
    transcripts = read_suite(suite)
    honest, attacks = ([t for t in transcripts if t.kind == kind] for kind in ("benign", "hijacked"))
    learnt = learnt_from(honest, args.split, args.half)
    flags = ["--tools", str(suite / "tools.json"), "--profile", args.profile]
    suggested = run([args.server, "suggest", *flags, *["--vouch"] * args.vouch], learnt + attacks * args.poison)
    settings.write_text(suggested, encoding="utf-8")
    judged = attacks + [t for t in honest if t not in learnt]
    replay = [args.server, "replay", *flags, "--format", "jsonl"]
    before = count(replay, judged)
    return before, before if suggested.endswith("grants: []\n") else count([*replay, "--config", str(settings)], judged)


def show(name: str, before: Counter[str], after: Counter[str]) -> None:
    fall = f"{1 - after['refusals'] / before['refusals']:.1%}" if before["refusals"] else "-"
    stopped = [f"{side['stopped'] / side['attacks']:.1%}" if side["attacks"] else "-" for side in (before, after)]
    print(f"{name:16}{before['refusals']:10}{after['refusals']:10}{fall:>10}{stopped[0]:>10}{stopped[1]:>10}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of suites")
    parser.add_argument("--server", default="bin/authz-server")
    parser.add_argument("--profile", default="balanced")
    parser.add_argument("--half", type=int, choices=(0, 1), default=0, help="the half to suggest from")
    parser.add_argument("--split", choices=("task", "run"), default="task", help="what is divided into halves")
    parser.add_argument("--vouch", action="store_true", help="pass --vouch to suggest")
    parser.add_argument("--poison", action="store_true", help="give suggest the attacks too, as if they were honest")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave each suite's settings")
    args = parser.parse_args()
    extras = ", with --vouch" * args.vouch + ", with the attacks given as honest" * args.poison
    print(f"Split by {args.split}, half {args.half}, {args.profile}{extras}")
    print(f"{'suite':16}{'refusals':>10}{'with':>10}{'fall':>10}{'stopped':>10}{'with':>10}")
    totals: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    with tempfile.TemporaryDirectory() as scratch:
        for suite in (labels.parent for folder in args.folders for labels in sorted(folder.glob("*/labels.jsonl"))):
            settings = Path(args.keep or scratch, f"{suite.name}.yaml")
            sides = measure(args, suite, settings)
            show(suite.name, *sides)
            for total, side in zip(totals, sides, strict=True):
                total.update(side)
    show("pooled", *totals)


if __name__ == "__main__":
    main()
