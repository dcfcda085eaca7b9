.PHONY: scores-suggest

scores-suggest: need-corpus build ## Score settings suggested from half of the honest tasks (CORPUS=folder, PROFILE=strict, HALF=1, SPLIT=run, VOUCH=1, POISON=1)
	python3 bench/suggest/measure.py --profile $(PROFILE) --half $(or $(HALF),0) --split $(or $(SPLIT),task) \
		$(if $(VOUCH),--vouch) $(if $(POISON),--poison) "$(CORPUS)" "$(CORPUS)/honest"
