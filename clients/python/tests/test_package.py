"""Builds the package, installs it outside the checkout, and runs the examples against that copy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1]
EXAMPLES = PACKAGE.parents[1] / "examples" / "python"
INSTALL = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # With no flag, this builds the wheel from the source archive, which tests both.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, PACKAGE)
    run(*INSTALL, folder / "site", *folder.glob("*.whl"))
    return folder / "site"


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    repository = folder / "repository"
    shutil.copytree(PACKAGE, repository / "clients" / "python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    alone = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy"]):
        run("git", *command, cwd=repository, env=alone)
    run(*INSTALL, folder / "site", f"remit @ git+file://localhost{repository}#subdirectory=clients/python", env=alone)
    return folder / "site"


@pytest.mark.parametrize(
    ("installed", "example"),
    [
        ("from_git", "plain_functions.py"),
        ("from_wheel", "plain_functions.py"),
        ("from_wheel", "langchain_agent.py"),
        ("from_wheel", "openai_agent.py"),
    ],
)
def test_the_installed_package_runs_its_examples(request, server, tmp_path, installed, example):
    site = request.getfixturevalue(installed)
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    settings = {"PYTHONPATH": str(site), "REMIT_SERVER": server.address, "REMIT_APP_KEY": server.app_key}
    lines = run(sys.executable, example, cwd=tmp_path, env=os.environ | settings).splitlines()
    refused, sent = sorted(lines)
    assert refused.startswith("refused: This call was refused.")
    assert sent == "sent to dana@example.com: Sales are up."


def test_the_package_is_typed_and_needs_no_framework(from_wheel):
    assert (from_wheel / "remit" / "py.typed").exists()
    loaded = run(sys.executable, "-c", "import remit, sys; print(*sys.modules)", cwd=from_wheel).split()
    assert not {"agents", "langchain", "langchain_core"} & set(loaded)
