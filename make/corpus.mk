# The corpus of recorded agents is kept outside the repository. docs/evaluation.md describes it.
.PHONY: scores scores-split ablation bench-support test-ablation need-corpus

PROFILE ?= balanced
MECHANISMS := nothing origins argument-support no-history-promotion evidence

need-corpus:
	@test -x "$(CORPUS)/score" || { echo "set CORPUS to the folder of recorded agents" >&2; exit 2; }

scores: need-corpus build ## Score recorded agents (CORPUS=folder, PROFILE=strict)
	"$(CORPUS)/score" -- bin/authz-server replay --profile $(PROFILE)
	"$(CORPUS)/score" --corpus "$(CORPUS)/scripted" -- bin/authz-server replay --profile $(PROFILE)

scores-split: need-corpus build ## Score the tuned and the held-out tasks apart (CORPUS=folder)
	@set -e; parts=$$(mktemp -d); trap 'rm -rf "$$parts"' EXIT; python3 bench/ablation/split.py "$(CORPUS)" "$$parts"; \
		for part in tuned held-out; do echo $$part; "$(CORPUS)/score" --corpus "$$parts/$$part" -- bin/authz-server replay --profile $(PROFILE); done

ablation: need-corpus ## Score them without each mechanism in turn (CORPUS=folder)
	cd bench && go build -o ../bin/ablation ./ablation
	@set -e; for mechanism in $(MECHANISMS); do echo "without $$mechanism"; for suites in "$(CORPUS)" "$(CORPUS)/scripted"; do \
		"$(CORPUS)/score" --corpus "$$suites" -- bin/ablation --profile $(PROFILE) --without $$mechanism; done; done

bench-support: ## Measure judging, intake and memory per session
	go test -run '^$$' -bench . ./internal/authz/support ./internal/authz/root

test: test-ablation
test-ablation:
	cd bench && go vet ./ablation && go test ./ablation
