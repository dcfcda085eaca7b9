import contextlib
import os

import pytest

import remit
from dojo.server import serve
from relay import Relay
from world import Audit, Office

# Nothing may leave the machine, or reach a server that the tests did not start.
for name in [name for name in os.environ if name.startswith(("REMIT_", "LANGSMITH_", "LANGCHAIN_", "OPENAI_"))]:
    del os.environ[name]
os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "1"


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture(scope="session")
def shadow_client(tmp_path_factory):
    configuration = tmp_path_factory.mktemp("shadow") / "remit.yaml"
    configuration.write_text("shadow: true\n")
    with serve([f"--config={configuration}"]) as server, remit.Client(server.address, app_key=server.app_key) as client:
        yield client


@pytest.fixture
def connect(server):
    with contextlib.ExitStack() as clients:

        def connect(address=server.address, **options):
            return clients.enter_context(remit.Client(address, **{"app_key": server.app_key, "timeout": 60, **options}))

        yield connect


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def approver(server):
    with remit.Approver(server.address, key=server.approver_key, timeout=60) as approver:
        yield approver


@pytest.fixture
def relay(server):
    with Relay(server.address) as relay:
        yield relay


@pytest.fixture
def audit(server):
    return Audit(server)


@pytest.fixture
def office():
    return Office()
