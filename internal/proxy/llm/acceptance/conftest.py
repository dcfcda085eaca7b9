"""Starts the built program as a server and as a proxy, in front of the scripted provider."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from agents_under_test import Chat, Messages, Responses, StoredResponses
from provider import Provider

PROGRAM = Path(__file__).parents[4] / "bin" / "authz-server"
ENVIRONMENT = {"PATH": os.environ["PATH"], "REMIT_APP_KEY": "application-key-for-tests"}


@contextmanager
def running(folder, name, *arguments):
    """Yields the address that the command listens on."""
    path = folder / f"{name}.log"
    flags = ["--listen", "127.0.0.1:0", "--log-format", "json", "--log-level", "debug"]
    with path.open("w") as log:
        process = subprocess.Popen([PROGRAM, *arguments, *flags], cwd=folder, env=ENVIRONMENT, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not (found := [line for line in path.read_text().split("\n")[:-1] if '"msg":"serving' in line]):
            assert process.poll() is None, path.read_text()
            assert time.monotonic() < deadline
            time.sleep(0.02)
        yield json.loads(found[0])["address"]
    finally:
        process.terminate()
        status = process.wait(60)
    assert status == 0


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    folder, provider = tmp_path_factory.mktemp("stack"), Provider()
    upstreams = ["--openai-url", f"{provider.url}/v1", "--anthropic-url", provider.url]
    with (
        running(folder, "server", "serve", "--metrics-listen", "127.0.0.1:0") as server,
        running(folder, "proxy", "proxy", "llm", "--server", server, "--approval-wait", "0s", *upstreams) as proxy,
    ):
        yield SimpleNamespace(folder=folder, provider=provider, url=f"http://{proxy}")
    provider.shutdown()


@pytest.fixture
def provider(stack):
    stack.provider.play()
    return stack.provider


@pytest.fixture(params=[Chat, Responses, StoredResponses, Messages])
def api(request):
    return request.param


@pytest.fixture(params=["whole", "streamed"])
def agent(request, api, stack, tmp_path):
    return api(stack.url, request.param == "streamed", tmp_path)
