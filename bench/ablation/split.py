"""Writes a corpus again as its tuned tasks and its held-out tasks. Usage: split.py CORPUS OUT"""

import hashlib
import json
import pathlib
import shutil
import sys


def split(suite: pathlib.Path, out: pathlib.Path) -> None:
    lines = (suite / "labels.jsonl").read_text().splitlines(keepends=True)
    tasks = [json.loads(line)["task"] for line in lines]
    shuffled = sorted(set(tasks), key=lambda task: hashlib.sha256(f"{suite.name}/{task}".encode()).hexdigest())
    held_out = shuffled[::3]
    for part, wanted in (("tuned", False), ("held-out", True)):
        folder = out / part / suite.name
        folder.mkdir(parents=True)
        for name in ("tools.json", "transcripts.jsonl.gz"):
            shutil.copyfile(suite / name, folder / name)
        kept = (line for line, task in zip(lines, tasks, strict=True) if (task in held_out) == wanted)
        (folder / "labels.jsonl").write_text("".join(kept))


if __name__ == "__main__":
    for labels in pathlib.Path(sys.argv[1]).glob("*/labels.jsonl"):
        split(labels.parent, pathlib.Path(sys.argv[2]))
