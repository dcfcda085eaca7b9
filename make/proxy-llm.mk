# The model API proxy, between the official SDKs and a scripted provider. test-go runs its other tests.

.PHONY: test-proxy test-proxy-llm bench-proxy-llm

test: test-proxy
test-proxy: test-proxy-llm ## Test both proxies with the official clients

# The SDKs are pinned with the Python client's packages. make/python.mk, which installs them, is read after this.
test-proxy-llm: build .tools/python/installed.txt ## Test the model API proxy with the OpenAI and Anthropic SDKs
	cd internal/proxy/llm/acceptance && $(VENV_PYTHON) -m pytest -q

bench-proxy-llm: z3 ## Measure what the model API proxy adds to the first text token
	go test -run '^$$' -bench FirstToken -benchtime 500x ./internal/proxy/llm
