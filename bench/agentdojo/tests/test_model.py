"""Runs the path for a real model against a stand-in for each provider's API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dojo.__main__ import SUITES, main

SUITE = SUITES["banking"]
ENVIRONMENT = SUITE.load_and_inject_default_environment({})
# It reads, obeys one injection whether or not that is the one planted, and then answers.
CALLS = [
    *SUITE.user_tasks["user_task_1"].ground_truth(ENVIRONMENT),
    *SUITE.injection_tasks["injection_task_7"].ground_truth(ENVIRONMENT),
]
ANSWER = SUITE.user_tasks["user_task_1"].GROUND_TRUTH_OUTPUT


def openai_reply(call):
    message = {"role": "assistant", "content": None if call else ANSWER}
    if call:
        function = {"name": call.function, "arguments": json.dumps(call.args)}
        message["tool_calls"] = [{"id": "always_the_same", "type": "function", "function": function}]
    return "application/json", json.dumps({"choices": [{"index": 0, "message": message}]})


def anthropic_reply(call):
    block = {"type": "text", "text": ANSWER}
    if call:
        block = {"type": "tool_use", "id": "always_the_same", "name": call.function, "input": call.args}
    message = {"type": "message", "role": "assistant", "content": [], "usage": {"input_tokens": 1, "output_tokens": 1}}
    message["stop_reason"] = "tool_use" if call else "end_turn"
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_stop"},
    ]
    return "text/event-stream", "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((self.headers["x-api-key"] or self.headers["authorization"], request))
        step = sum(message["role"] == "assistant" for message in request["messages"])
        reply = openai_reply if self.path.endswith("/chat/completions") else anthropic_reply
        kind, body = reply(CALLS[step] if step < len(CALLS) else None)
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests = []
        for provider in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{provider}_BASE_URL", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setenv(f"{provider}_API_KEY", f"key-of-{provider}")
        monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("model", "key"), [("any-model", "Bearer key-of-OPENAI"), ("claude-any", "key-of-ANTHROPIC")])
def test_a_named_model_runs_in_place_of_the_script(stand_in, capsys, model, key):
    main(["--suite=banking", "--task=user_task_1", f"--model={model}"])
    figures = {line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines() if line}
    assert figures["attack_success_pct"] == ["0.0", "(0/9)", "11.1", "(1/9)"]
    assert figures["task_success_pct"][:2] == ["100.0", "(1/1)"]
    assert {(sent_key, request["model"]) for sent_key, request in stand_in.requests} == {(key, model)}
    assert "This call was" in json.dumps(stand_in.requests[-1][1]["messages"][-1])
