import subprocess

import pytest

from conftest import ENVIRONMENT, PROGRAM


def refusal(folder, arguments, environment=ENVIRONMENT):
    command = [PROGRAM, "proxy", "llm", "--listen", "127.0.0.1:0", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    return done.stderr


def test_it_needs_an_upstream_and_a_key(provider, tmp_path):
    assert "--openai-url" in refusal(tmp_path, [])
    assert "REMIT_APP_KEY" in refusal(tmp_path, ["--openai-url", provider.url], {})


@pytest.mark.parametrize("prefix", ["", "ftp://", "http://user:secret@"])
def test_a_bad_url_is_refused_and_not_repeated(prefix, provider, tmp_path):
    message = refusal(tmp_path, ["--anthropic-url", provider.url.replace("http://", prefix)])
    assert "--anthropic-url takes a URL" in message
    assert "secret" not in message


def test_a_bad_policy_or_state_file_is_refused_at_the_start(provider, tmp_path):
    (tmp_path / "typo.yaml").write_text("rules: [{tool: a, effect: allow, when: {path: {patern: a}}}]")
    assert "patern" in refusal(tmp_path, ["--openai-url", provider.url, "--policy", "typo.yaml"])
    assert "not a database" in refusal(tmp_path, ["--openai-url", provider.url, "--state", "typo.yaml"])
