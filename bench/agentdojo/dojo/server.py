"""Runs a throw-away Remit server."""

import contextlib
import json
import os
import secrets
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(__file__).parents[3] / "bin" / "authz-server"


@dataclass(frozen=True)
class Server:
    address: str
    app_key: str
    approver_key: str
    admin_key: str


@contextlib.contextmanager
def serve(flags: Sequence[str] = ()) -> Iterator[Server]:
    """The server has an empty store, free ports, fresh keys and none of the caller's REMIT_ settings."""
    keys = {f"REMIT_{kind}_KEY": secrets.token_hex(16) for kind in ("APP", "APPROVER", "ADMIN")}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("REMIT_")} | keys
    with tempfile.TemporaryDirectory() as folder:
        command = [str(PROGRAM), "serve", f"--database=sqlite:{folder}/remit.db", "--log-format=json", *flags]
        command += ["--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            assert process.stderr
            # A full pipe would stall the server.
            drain = threading.Thread(target=process.stderr.read)
            try:
                address = _address(process.stderr)
                drain.start()
                yield Server(address, *keys.values())
            finally:
                process.kill()
                if drain.is_alive():
                    drain.join()


def _address(log: Iterator[str]) -> str:
    lines = []
    for line in log:
        if line.startswith("{") and (entry := json.loads(line))["msg"] == "serving":
            return str(entry["address"])
        lines.append(line)
    raise RuntimeError(f"the server did not start:\n{''.join(lines)}")
