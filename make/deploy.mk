# Release archives, and checks of the chart, the image, the Compose file, the dashboard and the alerts.

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

.PHONY: dist deploy-tools test-deploy test-deployment lint-tagged

test: test-deploy
test-deploy: test-deployment ## Test the chart, dashboard, alerts, archive and console
lint: lint-tagged

dist: dist-clients ## Build archives for Linux and macOS into dist (or for PLATFORMS)
	CGO_ENABLED=0 GOFLAGS=-trimpath scripts/dist dist "$(VERSION)" $(Z3_VERSION) $(PLATFORMS)

deploy-tools:
	@scripts/install-deploy-tools "$(TOOLS)"

# These tests have a build tag, so that plain `go test` needs no helm or Prometheus.
test-deployment: build postgres deploy-tools
	promtool check rules helm/remit/files/alerts.yaml
	promtool test rules deploy/alerts_test.yaml
	Z3_VERSION=$(Z3_VERSION) go test -tags deploy -count 1 -timeout 15m ./deploy/deploytest

lint-tagged: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run --build-tags deploy,install ./deploy/... ./clients/installtest
