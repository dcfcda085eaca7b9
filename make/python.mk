# The Python client, and the live benchmark that is built on it.

# Relative, because make cannot name a target in a folder whose path has a space.
PYTHON_PACKAGES := .tools/python/installed.txt
VENV_PYTHON := "$(TOOLS)/python/bin/python"

.PHONY: test-clients test-python lint-python bench-agentdojo

test: test-clients
test-clients: test-python ## Test the clients against real frameworks and a real server
lint: lint-python

# The copy records what was installed, so that a fresh checkout's dates alone install nothing again.
$(PYTHON_PACKAGES): clients/python/requirements-dev.txt
	@cmp -s $< $@ || { echo "Installing the Python packages into $(@D)" && $(PYTHON) -m venv --clear "$(TOOLS)/python" && \
		$(VENV_PYTHON) -m pip install --quiet --no-deps --no-compile --requirement $<; }
	@cp $< $@

lint-python: $(PYTHON_PACKAGES)
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	cd clients/python && $(VENV_PYTHON) -m mypy

test-python: build lint-python
	cd clients/python && $(VENV_PYTHON) -m pytest -q

bench-agentdojo: build $(PYTHON_PACKAGES) ## Run AgentDojo live, with and without Remit (options in ARGS)
	PYTHONPATH=clients/python/src:bench/agentdojo $(VENV_PYTHON) -m dojo $(ARGS)
